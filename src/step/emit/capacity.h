/* Planning each emitter's capacity ahead of need, so that a step seldom has to allocate. */
#ifndef MOTES_STEP_EMIT_CAPACITY_H
#define MOTES_STEP_EMIT_CAPACITY_H

#include "step/context.h"

enum {
    MOTES_ENDLESS_SECONDS = 10, /* of births, planned for when lives are longer than that */
    MOTES_SMALL_POOL = 1 << 16  /* up to this many particles are planned for at any life */
};

/* A peak def: the def with each animated field at its widest, so that it stands for every
 * moment. */
motes_emitter_def motes_peak_def(const motes_emitter_state *emitter, const motes_emitter_def *def);

/* The capacity that an emitter is given ahead of need: the most particles that its births keep
 * alive, unless that is both large and far off. Ordinary effects then never grow, and memory still
 * follows what can be alive. */
double motes_initial_capacity(const motes_context *ctx, const motes_emitter_state *emitter,
                              const motes_emitter_def *peak, motes_ratio step_rate);

/* The capacity for `needed` particles under `def`: its own if it has one, else at least the present
 * one, with some to spare if that has to grow. */
motes_status motes_choose_capacity(const motes_context *ctx, const motes_emitter_state *emitter,
                                   const motes_emitter_def *def, double needed, uint64_t *capacity);

/* Gives the pool the memory for `capacity` and the components. No particle or limit changes. */
motes_status motes_provide(motes_context *ctx, motes_emitter_state *emitter,
                           const motes_emitter_def *def, uint64_t capacity, uint64_t components);

/* Takes up a capacity that has been provided for, and makes room in the emitter's sub-emitters for
 * what `peak` and `immediate_count` particles at once will bring them. All of that, or nothing. */
motes_status motes_set_capacity(motes_context *ctx, motes_emitter_state *emitter,
                                const motes_emitter_def *peak, uint64_t capacity,
                                uint64_t immediate_count);

/* Makes room for the next `seconds` at this step rate, in every emitter or in none. */
motes_status motes_reserve(motes_context *ctx, double seconds, motes_ratio step_rate, bool *grew);

/* Makes room for `needed` particles, unless the def sets a limit. Every particle keeps its place,
 * so a step may be under way. A failure is left for motes_take_shortage. */
void motes_grow_for(motes_context *ctx, motes_emitter_state *emitter, uint64_t needed);

/* Reports, once, that births were refused because a pool could not grow. */
motes_status motes_take_shortage(motes_context *ctx);

/* How many more particles the emitter's present capacity holds. */
uint64_t motes_spare_room(const motes_emitter_state *emitter);

/* How many more particles fit in both `capacity` and the world's limit. */
uint64_t motes_room(const motes_context *ctx, const motes_emitter_state *emitter,
                    uint64_t capacity);

/* Makes room for `births` without moving any particle, for a pool whose tiles are at different
 * steps. Returns how many fit, which is all of them unless there is a shortage. */
uint64_t motes_extend_tail(motes_context *ctx, motes_emitter_state *emitter, uint64_t births);

#endif
