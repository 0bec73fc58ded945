/* A stretch of one tile on its way through a pass, and the route that takes it stage by stage. */
#ifndef MOTES_STEP_SPAN_H
#define MOTES_STEP_SPAN_H

#include "step/emitter_state.h"

enum {
    MOTES_STEPS_BETWEEN_TRIES = 16
};

typedef struct motes_span {
    const motes_plan *plan;
    motes_emitter_state *emitter;
    const motes_step_constants *constants; /* the emitter's, for these steps */
    motes_tile *tile;
    uint32_t tile_index;
    size_t base;         /* the tile's first slot */
    uint32_t steps;      /* in the pass */
    bool expects_deaths; /* a hint for prefetching: the last pass had some */
    bool skips_paths;    /* as in motes_leg */
    bool has_mixed_dts;  /* as in motes_tile */
    bool has_new_radii;  /* from a `birth` rule, which may be larger than the constants allow for */
    const float *next;   /* the first x of the tile that will be stepped after this one */
    const float *wanted; /* these two are as in motes_leg */
    const motes_flight *sprint;
    uint64_t non_finite;
} motes_span;

/* Whether to store the starts and turns of the step that ends at `to`. */
static inline bool motes_keeps_path(const motes_span *span, uint32_t to) {
    return to == span->steps && !span->skips_paths;
}

static inline bool motes_keeps_every_start(const motes_span *span) {
    return motes_solver_has_moved(span->emitter) ||
           span->constants->method->scheme != MOTES_KICK_DRIFT;
}

/* A slower route cannot tell whether a faster one would do, so that is tried now and then. */
static inline bool motes_tries_again(const motes_span *span, uint32_t from, uint32_t to) {
    return (span->plan->step + to) % MOTES_STEPS_BETWEEN_TRIES < to - from;
}

/* A hint: the bytes from a slot's state to that of the slot two batches later in the pass. */
static inline uintptr_t motes_offset_ahead(const motes_span *span, size_t slot) {
    const size_t ahead = slot + 2 * MOTES_BATCH - span->base;
    return ahead < span->tile->used || !span->next
               ? 2 * MOTES_BATCH * sizeof(float)
               : (uintptr_t)span->next + (ahead - span->tile->used) * sizeof(float) -
                     (uintptr_t)(span->emitter->pool.column[MOTES_C_X] + slot);
}

/* Removes a particle that overflowed during `step`, unless it had died of age by then. */
void motes_lose_particle(motes_span *span, size_t slot, uint32_t step, bool by_rule);

/* A contact slows a particle's spin as much as it slows the particle. */
void motes_slow_spin(motes_span *span, size_t slot, float speed_out, float speed_in, uint32_t step);

/* Takes `count` of the pool's slots from `first` through steps `from` to `to` of the pass. */
void motes_step_by_stages(motes_span *span, size_t first, uint32_t count, uint32_t from,
                          uint32_t to);

/* The same for only the `lanes` among them. Returns how many those are. */
uint32_t motes_step_lanes(motes_span *span, size_t first, uint32_t count, const uint64_t *lanes,
                          uint32_t from, uint32_t to);

#endif
