/* The frames of one --out, with their manifest and index, which only ever describe one shot. Any
 * number of jobs of that shot may add to it at once. */
#ifndef MOTES_CLI_OUTPUT_CACHE_H
#define MOTES_CLI_OUTPUT_CACHE_H

#include "cli/output/cache_state.h"
#include "cli/output/job_files.h"
#include "cli/run/timeline.h"

/* Touches no file. Release it also after a failure. */
motes_status motes_cache_init(motes_cache *cache, const char *pattern, motes_frames frames,
                              uint32_t shard_index, uint32_t shard_count);
void motes_cache_release(motes_cache *cache);

/* Lists the manifest and the index among the job's files, and reads the manifest. */
motes_status motes_cache_list(motes_cache *cache, motes_job_files *job);

/* Once all else is listed, checks that the frames can be written. With `keeps`, those that match
 * the manifest will not be. `unlisted` gets one that exists and does not match it, or "".
 */
motes_status motes_cache_check_frames(const motes_cache *cache, const motes_job_files *job,
                                      bool keeps, char unlisted[MOTES_PATH_SIZE]);

/* Errors: ARGUMENT if a running job of another shot has it, or another pattern does, and IO. */
motes_status motes_cache_claim(motes_cache *cache);

/* Comes before the first frame. It replaces an earlier shot's manifest with an empty one and
 * removes its index, so that a kill cannot leave them describing our frames. */
motes_status motes_cache_begin(motes_cache *cache);

/* Merges what was added to the manifest with what its file holds now. */
motes_status motes_cache_save(motes_cache *cache);

/* Writes the index from the manifest, and warns of frames that an earlier shot has left. */
motes_status motes_cache_finish(motes_cache *cache, const motes_shot *shot);

#endif
