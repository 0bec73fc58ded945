/* What the commands that take a scene share: its options, its world and the report on it. */
#ifndef MOTES_CLI_LOADED_SCENE_H
#define MOTES_CLI_LOADED_SCENE_H

#include "cli/util/options.h"
#include "cli/util/profile.h"

#include <motes/io/scene.h>

typedef struct motes_loaded_scene {
    const char *path;
    motes_texts overrides;
    motes_world_def host; /* the ISA and threads asked for */
    bool profile;
    motes_scene *scene;
    motes_world *world;
    motes_time_def time; /* the world's */
} motes_loaded_scene;

/* Reads the command's `own` options along with --set, --threads and --isa. Zero `loaded` first. */
motes_status motes_parse_scene_options(motes_loaded_scene *loaded, const motes_command *command,
                                       int argc, char **argv, const motes_option *own);

motes_status motes_load_scene_file(motes_loaded_scene *loaded);
motes_status motes_create_world_for(motes_loaded_scene *loaded);
motes_status motes_resume_world_for(motes_loaded_scene *loaded, const char *checkpoint);
void motes_loaded_scene_release(motes_loaded_scene *loaded);

/* Makes room for the births of the next `steps` steps. */
motes_status motes_reserve_for_steps(const motes_loaded_scene *loaded, double steps);

/* The particles that a frame at this alpha holds. */
uint64_t motes_count_at(const motes_world *world, double alpha);

/* Runs some of `*steps_left`, few enough to stay responsive, and counts them off. */
motes_status motes_step_some(const motes_loaded_scene *loaded, uint64_t *steps_left);

motes_world_stats motes_stats_of(const motes_world *world);

/* A rule that has given some particles a value that is not finite. */
typedef struct motes_rule_fault {
    char emitter[64];
    const char *block;
    uint64_t particles;
} motes_rule_fault;

enum {
    MOTES_LISTED_FAULTS = 16
};

typedef struct motes_summary {
    motes_world_stats stats;
    uint64_t hash;
    motes_profile profile;
    uint32_t fault_count;
    motes_rule_fault faults[MOTES_LISTED_FAULTS];
} motes_summary;

motes_summary motes_summarize(const motes_world *world);

/* Lists the first of the rules that are at fault. `sum`, which may be null,
 * adds counts up over the ranks. */
void motes_blame_rules(motes_summary *summary, const motes_world *world, const motes_scene *scene,
                       void (*sum)(uint64_t *counts, size_t count));

/* Warns of refused births and non-finite particles. */
void motes_warn_of_losses(const motes_summary *summary);

/* Adds the counts, hash, ISA and threads to the open report. */
void motes_report_summary(const motes_summary *summary);

#endif
