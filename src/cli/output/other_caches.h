/* What the manifests of other --out patterns, in the same folder or above it, say about a cache. */
#ifndef MOTES_CLI_OUTPUT_OTHER_CACHES_H
#define MOTES_CLI_OUTPUT_OTHER_CACHES_H

#include "cli/output/cache_state.h"

/* Refuses to replace a frame of another sequence, as f.00##.ply might one of f.####.ply. */
motes_status motes_other_caches_protect(const motes_cache *cache);

/* Removes the manifests that would mistake our frames for their own, and have nothing else to
 * lose: a still's, or one whose frames are all gone. */
motes_status motes_other_caches_remove_stale(const motes_cache *cache);

/* Whether that scene has written frames of the cache's name, in any format. */
bool motes_other_caches_mention(const motes_cache *cache, uint64_t fingerprint);

/* Whether a scene that the cache's manifest mentions has left a checkpoint, beside the frames or in
 * the working folder. */
bool motes_has_earlier_checkpoint(const motes_cache *cache);

#endif
