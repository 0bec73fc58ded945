/* All that a run writes for its --out patterns: frames, manifests and indexes. Each rank writes its
 * own frames, and the first rank writes the rest. */
#ifndef MOTES_CLI_OUTPUT_OUTPUTS_H
#define MOTES_CLI_OUTPUT_OUTPUTS_H

#include "cli/loaded_scene.h"
#include "cli/output/cache.h"
#include "cli/run/timeline.h"

typedef struct motes_outputs {
    /* The caller sets these, and zeroes the rest. */
    motes_texts patterns;
    bool skip_existing;
    bool is_durable; /* checkpoints will count on the frames */

    uint64_t written, skipped, replaced; /* files, by this rank */
    struct motes_destination *destinations;
    uint32_t shard_index, shard_count;
    motes_writer_def def;
    uint64_t *records; /* what each rank says of its latest file */
    double next_save;
    bool has_begun, warned_of_ids;
} motes_outputs;

/* Lists and checks the files, and writes nothing. `def` is for every pattern. With `is_retry`, the
 * frames on disk may have lost their manifest in a crash. Release it also after a failure. */
motes_status motes_outputs_list(motes_outputs *outputs, motes_writer_def def, motes_frames frames,
                                bool is_retry, motes_job_files *job);

/* Whether that scene has written to one of the patterns, in any format. */
bool motes_outputs_mention(const motes_outputs *outputs, uint64_t fingerprint);

motes_status motes_outputs_claim(motes_outputs *outputs);
motes_status motes_outputs_open(motes_outputs *outputs, const motes_world *world);
void motes_outputs_release(motes_outputs *outputs);

/* Makes the manifests this shot's, as the first write would. Every rank must call it. */
motes_status motes_outputs_begin(motes_outputs *outputs);

/* Whether the manifests list, at their present sizes, all of this frame's files. */
bool motes_outputs_have(const motes_outputs *outputs, int32_t frame);

/* Writes one pattern's file. Every rank must call it, and the caller shares any failure. */
motes_status motes_outputs_write(motes_outputs *outputs, size_t pattern, const motes_world *world,
                                 int32_t frame, double alpha);

/* Brings the manifests up to date: now, or only if that has not been done lately. */
motes_status motes_outputs_save(motes_outputs *outputs);
motes_status motes_outputs_save_if_due(motes_outputs *outputs);

/* Returns once the frames so far are on the disk itself. */
motes_status motes_outputs_sync(motes_outputs *outputs);

motes_status motes_outputs_write_indexes(motes_outputs *outputs);

/* Whether every manifest is this shot's already. */
bool motes_outputs_are_ours(const motes_outputs *outputs);

/* Whether a file of the frame lies under another shot's manifest. */
bool motes_outputs_have_foreign(const motes_outputs *outputs, int32_t frame);

#endif
