/* Running one block of an emitter's rules over some of its particles. */
#ifndef MOTES_STEP_RULES_RUN_H
#define MOTES_STEP_RULES_RUN_H

#include "step/emitter_state.h"

enum {
    MOTES_REMEMBERED_INPUTS = 32
};

/* The inputs of one block, at one moment, that are the same for all of an emitter's particles. */
typedef struct motes_rule_memo {
    MOTES_ALIGNED float values[MOTES_REMEMBERED_INPUTS][MOTES_GROUP];
    uint32_t known; /* a bit for each */
} motes_rule_memo;

/* Neighbouring particles at one moment, as a rule sees them. Each array here starts with the
 * first of them, and is padded. Whatever is left null comes from the pool. */
typedef struct motes_rule_view {
    const motes_plan *plan;
    const motes_emitter_state *emitter;
    motes_rule_block block;
    size_t slot;
    uint32_t count;
    bool reads_exactly;    /* another thread may be writing the slots after these */
    motes_rule_memo *memo; /* may be null */

    /* The moment is this share of the way through a step of the world's, or before it began. */
    uint64_t step;
    double moment;
    const float *moments; /* each lane's own, in place of `moment` */
    motes_lanes dt;       /* by default the emitter's, times each one's time scale */
    motes_lanes age;
    /* Without `age`, ages are those as `step` begins, less these of the emitter's seconds. */
    float seconds_back;

    const float *position[3], *velocity[3];
    const float *radius, *color[3], *opacity;
    const float *normal[3], *impact_velocity[3];
} motes_rule_view;

/* A program takes a view a batch at a time, or less if it has many registers. */
typedef struct motes_rule_part {
    const motes_rule_view *view;
    const motes_program *program;
    uint32_t first, count; /* lanes of the view */
    const motes_register *outputs;
    const uint16_t *ports; /* of the outputs, in rising order */
} motes_rule_part;

typedef void motes_rule_reader(void *context, const motes_rule_part *part);

/* The block must exist. It hands each part's results to `reader`. */
void motes_run_rule(const motes_rule_view *view, motes_rule_reader *reader, void *context);

/* The same, but output k goes straight into columns[k]. */
void motes_run_rule_into(const motes_rule_view *view, float *const *columns);

#endif
