/* Immediate births, which happen between steps: an emitter's first particles, those that a host
 * adds, and the children that they set off.
 *
 * A family is an emitter with no parent, its sub-emitters, and theirs. */
#ifndef MOTES_STEP_EMIT_IMMEDIATE_H
#define MOTES_STEP_EMIT_IMMEDIATE_H

#include "step/context.h"

static inline motes_emitter_state *motes_family_root(motes_emitter_state *emitter) {
    while (emitter->parent) {
        emitter = emitter->parent;
    }
    return emitter;
}

/* Runs a block for each emitter of the family, parents first. */
#define MOTES_FOR_FAMILY(member, ctx, root)                                                        \
    for (uint32_t place = motes_object_place(ctx, MOTES_EMITTERS, (root)->object.id);              \
         place < motes_count_of(ctx, MOTES_EMITTERS); place++)                                     \
        if (((member) = motes_emitter_at(ctx, place)), motes_family_root(member) == (root))

typedef struct motes_instant {
    uint64_t step;
    double time;
} motes_instant;

/* Gives birth to `count` particles at once, between steps, as far as `room` allows. With
 * `skips_rule`, follow it with motes_rule_newest. */
void motes_spawn_now(motes_context *ctx, motes_emitter_state *emitter, uint64_t count,
                     uint64_t room, bool skips_rule);

/* Runs any `birth` rule on the particles that have just been born. Returns how many are left. */
uint32_t motes_rule_newest(motes_context *ctx, motes_emitter_state *emitter, uint32_t count);

/* Gives a new emitter its `count` and its bursts at time 0, or a sub-emitter the children of its
 * parent's newborn particles. */
void motes_give_first_births(motes_context *ctx, motes_emitter_state *emitter);

/* Undoes all the emitter's births. `returns_ids` lets the world give their ids out again, which is
 * right only if no other particle has been born since. */
void motes_empty_emitter(motes_context *ctx, motes_emitter_state *emitter, bool returns_ids);

/* Empties each member, and returns their ids to the world if it can. */
void motes_empty_family(motes_context *ctx, motes_emitter_state *root);

/* Whether births at `time`, or before it, need more of these keyframes than their first value. */
bool motes_keyframes_affect_births(const motes_emitter_state *emitter, const motes_track *track,
                                   double time);

/* Makes a family's first births again as its prewarm begins, with the same ids, since keyframes had
 * other values then. Particles that have been touched by the `present` are left alone. */
void motes_backdate_opening(motes_context *ctx, motes_emitter_state *root, motes_instant present);

/* Fires the `birth` triggers of the emitter's descendants, for its last `count` particles. */
void motes_open_descendants(motes_context *ctx, motes_emitter_state *emitter, uint32_t count);

#endif
