/* The part of the step just taken for which a particle was alive. Moments are shares of the step.
 */
#ifndef MOTES_STEP_EVENTS_LIFETIME_H
#define MOTES_STEP_EVENTS_LIFETIME_H

#include "particles/pool.h"

/* The step on the emitter's clock. */
typedef struct motes_step_ticks {
    uint32_t end, length;
} motes_step_ticks;

typedef struct motes_lifetime {
    float first, last;       /* its birth or 0; and the moment that a collider killed it, or 1 */
    float death;             /* INFINITY if it lives on */
    bool killed;             /* by a collider, and not by age */
    float age, ageing, life; /* ticks: at moment 0, in the step, and in all */
} motes_lifetime;

static inline motes_lifetime motes_lifetime_of(const motes_pool *pool, motes_step_ticks ticks,
                                               size_t slot) {
    const uint32_t birth = motes_pool_word(pool, MOTES_C_BIRTH, slot),
                   expiry = motes_pool_word(pool, MOTES_C_EXPIRY, slot);
    motes_lifetime t = {.last = 1, .death = INFINITY};
    t.ageing = (float)ticks.length * motes_last_scale(pool, slot);
    t.age = (float)((double)(ticks.end - birth) - t.ageing);
    t.life = expiry == MOTES_NEVER ? INFINITY : (float)(expiry - birth);
    t.first = t.age < 0 ? -t.age / t.ageing : 0;
    if (!motes_bit(pool->dead, slot)) {
        return t;
    }
    if (expiry != MOTES_NEVER && (int32_t)(ticks.end - expiry) >= 0) {
        t.death = motes_min(motes_max(1 - (float)(ticks.end - expiry) / t.ageing, t.first), 1);
    }
    if (motes_bit(pool->killed, slot)) {
        t.last = motes_max(pool->column[MOTES_C_KILL_MOMENT][slot], t.first);
        t.killed = t.last <= t.death;
    }
    t.death = motes_min(t.last, t.death);
    return t;
}

static inline float motes_impact_moment(const motes_lifetime *life, const motes_impact *impact) {
    return motes_min(motes_max(1 - impact->share_left, life->first), life->last);
}

#endif
