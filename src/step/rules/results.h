/* Storing what a `birth`, `step` or `collision` rule has made of some particles. */
#ifndef MOTES_STEP_RULES_RESULTS_H
#define MOTES_STEP_RULES_RESULTS_H

#include "step/rules/run.h"

/* The masks have a bit for each lane of the view, whose slot must be a multiple of 64. */
typedef struct motes_rule_results {
    motes_emitter_state *emitter;
    uint32_t now;                       /* the emitter's clock, in ticks */
    bool keeps_path;                    /* the latest step will be drawn, or followed */
    uint64_t lanes[MOTES_BATCH_WORDS];  /* those that the rule is for */
    uint64_t frozen[MOTES_BATCH_WORDS]; /* others, which it may only give a time scale */
    /* For a `collision` rule, whose changes of motion go into these and not the pool; else null. */
    const motes_state *at_impact;

    /* Set by motes_apply_rule. */
    uint64_t faulty[MOTES_BATCH_WORDS], killed[MOTES_BATCH_WORDS];
    uint64_t turned[MOTES_BATCH_WORDS], moved[MOTES_BATCH_WORDS]; /* the changes to `at_impact` */
} motes_rule_results;

/* Runs the view's block, and writes the attributes. It leaves the deaths to the caller. */
void motes_apply_rule(const motes_rule_view *view, motes_rule_results *results);

/* Removes the living among the `faulty`, with no event, and counts them against the block. Returns
 * how many they are. */
uint32_t motes_remove_faulty(const motes_rule_view *view, motes_rule_results *results);

#endif
