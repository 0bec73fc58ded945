/* An emitter's particles: one array a component, cut into a ring of tiles.
 *
 * Births go on at the tail and a death only sets a bit. Gaps are closed in order, and only once
 * they are worth it. So particles always lie in order of id, whatever the threads or the
 * grouping. */
#ifndef MOTES_PARTICLES_POOL_H
#define MOTES_PARTICLES_POOL_H

#include "particles/attributes.h"

enum {
    MOTES_TILE = 4096, /* the most slots in a tile */
    MOTES_TILE_WORDS = MOTES_TILE / 64,
    MOTES_MAX_LEAD = 8 /* the most steps that a tile can be ahead of the world */
};

/* In a set of components, this bit asks for the pool's `impacts` array. */
#define MOTES_WITH_IMPACTS ((uint64_t)1 << 63)

typedef struct motes_tile {
    uint64_t next_expiry; /* nothing in it dies of age before this tick */
    uint32_t used;        /* slots, from its first; some may be dead */
    uint32_t live;
    uint32_t events; /* while they are reported: how many it has, and then how many come before */
    /* Only while it leads (step/plan/lead.h); otherwise 0. */
    uint32_t first_page;   /* the offset of its next events in the pool's list */
    int32_t impacts_moved; /* how many tiles further on its impacts are kept */
    /* Its living particles after each step that it has taken, from the world's next on. The pool
     * counts by these, so that it grows as it would with single steps. */
    uint16_t live_after[MOTES_MAX_LEAD];
    uint16_t dying;   /* alive in the world's present, but not in its own */
    uint8_t lead;     /* the steps that it has taken and the world has not */
    uint8_t listed;   /* how many of those have their events in the list */
    uint8_t sprinted; /* the steps that all but its `stragglers` have taken beyond those */
    bool keeps_starts, has_turned; /* some slot may have a `start_kept` bit, or a `turned` bit */
    bool has_recent_deaths;        /* some may have died in the latest pass */
    bool has_mixed_dts; /* position Verlet: some particles' last dt is not the emitter's */
    /* Hints, with no effect on results. */
    bool mostly_hits;    /* most of it hits something at every step */
    bool mostly_bounces; /* on the ground, so that fused flight would gain nothing */
    bool had_fallbacks;  /* more than a few left the free region in the last pass */
} motes_tile;

typedef struct motes_pool {
    uint32_t tile_slots, tile_count;
    uint32_t head, span; /* the tiles in use are head, head + 1, ... around the ring */
    uint32_t live;
    bool has_recent_deaths; /* as in a tile; births between steps clear it */
    uint8_t column_count;   /* the arrays, which lie evenly spaced from the first */
    uint64_t components;    /* those with an array */
    motes_tile *tiles;
    uint32_t *before;     /* for each tile, the live particles in the tiles ahead of it */
    uint64_t *dead;       /* like each mask, a bit a slot, and clear beyond a tile's `used` */
    uint64_t *start_kept; /* MOTES_C_START holds where its last step began */
    uint64_t *turned;     /* it has a turn too; see turns.h */
    /* A particle that died in the latest step keeps its values until the next, because a frame
     * between the two steps may still show it. These bits do not move with the particles. */
    uint64_t *dead_before; /* dead before the latest step, so it is not drawn and has no event */
    uint64_t *killed;      /* by a collider */
    /* The impacts of the latest step, if the host or a sub-emitter wants this pool's events. */
    uint64_t *impacted;
    motes_impact *impacts; /* may be null */
    uint64_t *stragglers;  /* valid only in a tile that has `sprinted`; see step/sprint.h */
    float *column[MOTES_COMPONENTS];
    float uniform[MOTES_COMPONENTS]; /* the value of a component that has no array */
    /* The rows of motes_attributes that have arrays, and from which a birth takes its values. */
    uint8_t born_from_table[MOTES_COMPONENTS], born_from_table_count;
    /* Events of the pass under way (step/events/step_events.h), in a pool with impacts and several
     * tiles. */
    char *event_list;
    uint64_t event_list_size, event_list_used; /* bytes; the second counts what did not fit too */
    void *block;
    size_t block_size;
} motes_pool;

/* The tile `ordinal` places after the head. */
static inline uint32_t motes_pool_tile_index(const motes_pool *pool, uint32_t ordinal) {
    uint32_t index = pool->head + ordinal;
    return index < pool->tile_count ? index : index - pool->tile_count;
}

static inline size_t motes_pool_first_slot(const motes_pool *pool, uint32_t tile_index) {
    return (size_t)tile_index * pool->tile_slots;
}

static inline uint64_t motes_pool_slots(const motes_pool *pool) {
    return (uint64_t)pool->tile_slots * pool->tile_count;
}

/* A component from `slot` on, whether it has an array or one uniform value. */
static inline motes_lanes motes_pool_lanes(const motes_pool *pool, int component, size_t slot) {
    const float *column = pool->column[component];
    return column ? (motes_lanes){column + slot, true}
                  : (motes_lanes){&pool->uniform[component], false};
}

static inline float motes_pool_value(const motes_pool *pool, int component, size_t slot) {
    return *motes_pool_lanes(pool, component, slot).at;
}

/* The component that holds the time scale at which the latest step was taken. */
static inline int motes_last_scale_component(const motes_pool *pool) {
    return pool->column[MOTES_C_LAST_SCALE] ? MOTES_C_LAST_SCALE : MOTES_C_TIME_SCALE;
}

static inline float motes_last_scale(const motes_pool *pool, size_t slot) {
    return motes_pool_value(pool, motes_last_scale_component(pool), slot);
}

static inline motes_vec3 motes_pool_vec3(const motes_pool *pool, int component, size_t slot) {
    const float *uniform = pool->uniform + component;
    return pool->column[component] ? VEC3_AT(pool->column + component, slot)
                                   : vec3(uniform[0], uniform[1], uniform[2]);
}

/* For a component that holds an integer. */
static inline uint32_t motes_pool_word(const motes_pool *pool, int component, size_t slot) {
    return motes_word_at(motes_pool_lanes(pool, component, slot).at, 0);
}

static inline uint64_t motes_pool_id(const motes_pool *pool, size_t slot) {
    return (uint64_t)motes_word_at(pool->column[MOTES_C_ID + 1], slot) << 32 |
           motes_word_at(pool->column[MOTES_C_ID], slot);
}

/* The record for a slot, and those for the rest of its tile after it. */
static inline motes_impact *motes_pool_impact(const motes_pool *pool, size_t slot) {
    /* Only a pool of one tile has a smaller one. */
    return pool->impacts + slot +
           (ptrdiff_t)pool->tiles[slot / MOTES_TILE].impacts_moved * MOTES_TILE;
}

/* The positions, velocities and starts from `slot` on, as kernels take them. */
static inline motes_state motes_pool_state(const motes_pool *pool, size_t slot) {
    float *const *x = pool->column + MOTES_C_X, *const *v = pool->column + MOTES_C_V,
                 *const *start = pool->column + MOTES_C_START;
    return (motes_state){{x[0] + slot, x[1] + slot, x[2] + slot},
                         {v[0] + slot, v[1] + slot, v[2] + slot},
                         {start[0] + slot, start[1] + slot, start[2] + slot}};
}

/* Grows the pool, which may be all zeros, to at least these slots and components. A new array is
 * filled with the uniform value. Each slot keeps its place from the head, and all that is known of
 * it. On failure nothing changes. */
motes_status motes_pool_grow(motes_pool *pool, const motes_allocator *allocator, uint64_t slots,
                             uint64_t components);
void motes_pool_release(motes_pool *pool, const motes_allocator *allocator);

/* Whether the pool's memory could hold exactly these components, in at least these slots. */
bool motes_pool_fits(const motes_pool *pool, uint64_t slots, uint64_t components);

/* Starts afresh with components that fit, and `count` particles from slot 0 for the caller to
 * write. */
void motes_pool_refill(motes_pool *pool, uint64_t components, uint32_t count);

/* The place after the last slot in use, counted from the start of the head tile. */
uint32_t motes_pool_end(const motes_pool *pool);

/* Closes every gap if that is what it takes for `count` more particles to fit. */
void motes_pool_make_room(motes_pool *pool, const motes_kernels *kernels, uint32_t count);

/* Opens the tiles for `count` births, for which the pool must be large enough. Returns the place of
 * the first, counted in slots from the start of the head tile. */
uint32_t motes_pool_open(motes_pool *pool, const motes_kernels *kernels, uint32_t count);

/* Zeroes the slots from `slot` to the end of its group. Kernels step these lanes beyond the last
 * particle, so they must not be uninitialised, nor hold leftover subnormals, which are slow. */
void motes_pool_clear_padding(motes_pool *pool, size_t slot);

/* Moves a tile's living particles together, in order. Its dead can then no longer be drawn. */
void motes_pool_close_gaps(motes_pool *pool, const motes_kernels *kernels, uint32_t tile_index);

/* Sets a tile's `live` from its `dead` bits. */
void motes_pool_recount(motes_pool *pool, uint32_t tile_index);

/* Clears a tile's stored starts and turns, which describe only the step that has just been
 * taken. */
void motes_pool_forget_starts(motes_pool *pool, uint32_t tile_index);

/* Brings the counts up to date after tiles have changed, and frees the tiles at the head that
 * hold nothing. */
void motes_pool_settle(motes_pool *pool);

/* As motes_pool_settle, and much quicker, if only this tile has lost particles. */
void motes_pool_settle_tile(motes_pool *pool, uint32_t tile_index);

#endif
