/* What the commands that take a scene share: its options, its world and the report on it. */
#ifndef MOTES_CLI_LOADED_SCENE_H
#define MOTES_CLI_LOADED_SCENE_H

#include "cli/util/options.h"
#include "cli/util/profile.h"

#include <motes/io/scene.h>

typedef struct motes_stage {
    const char *path;
    motes_texts overrides;
    motes_world_def host; /* the ISA and threads asked for */
    bool profile;
    motes_scene *scene;
    motes_world *world;
    motes_time_def time; /* the world's */
} motes_stage;

/* Reads the command's `own` options along with --set, --threads and --isa. Zero `stage` first. */
motes_status motes_stage_parse(motes_stage *stage, const motes_command *command, int argc,
                               char **argv, const motes_option *own);

motes_status motes_stage_load(motes_stage *stage);
motes_status motes_stage_create_world(motes_stage *stage);
motes_status motes_stage_resume_world(motes_stage *stage, const char *checkpoint);
void motes_stage_release(motes_stage *stage);

/* Makes room for the births of the next `steps` steps. */
motes_status motes_stage_reserve(const motes_stage *stage, double steps);

/* The particles that a frame at this alpha holds. */
uint64_t motes_count_at(const motes_world *world, double alpha);

/* Runs some of `*steps_left`, few enough to stay responsive, and counts them off. */
motes_status motes_stage_step_some(const motes_stage *stage, uint64_t *steps_left);

motes_world_stats motes_stats_of(const motes_world *world);

typedef struct motes_summary {
    motes_world_stats stats;
    uint64_t hash;
    motes_profile profile;
} motes_summary;

motes_summary motes_summarize(const motes_world *world);

/* Warns of refused births and non-finite particles. */
void motes_warn_of_losses(motes_world_stats stats);

/* Adds the counts, hash, ISA and threads to the open report. */
void motes_report_summary(const motes_summary *summary);

#endif
