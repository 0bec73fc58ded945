#include "step/routes.h"

#include "step/rules/blocks.h"
#include "step/rules/flight.h"

enum {
    /* A fallback lane takes all of a fused flight's steps again by stages, so flights are short
     * near colliders. */
    STEPS_NEAR_COLLIDERS = 4,
    /* A pool this large is out of the cache before it is drawn. */
    STREAMED_PARTICLES = 1 << 19
};

/* Whether a bounce in any step leaves a record, which the fused bounce keeps only of its last. */
static bool records_every_bounce(const motes_span *span) {
    return motes_records_impacts(span->emitter) || span->emitter->pool.column[MOTES_C_SPIN];
}

static bool has_any(const uint64_t *mask, uint32_t count) {
    uint64_t any = 0;
    for (uint32_t word = 0; word < motes_mask_words(count); word++) {
        any |= mask[word];
    }
    return any != 0;
}

/* Clears the bits of the `lanes` that the fused ground bounce could take through the steps. */
MOTES_OWN_FRAME static void bounce(motes_span *span, size_t first, uint32_t count, uint64_t *lanes,
                                   uint32_t from, uint32_t to) {
    motes_pool *pool = &span->emitter->pool;
    motes_bouncing particles = {.state = motes_pool_state(pool, first),
                                .radius = motes_pool_lanes(pool, MOTES_C_RADIUS, first),
                                .count = count,
                                .steps = to - from};
    particles.next_offset = (uintptr_t)span->next - (uintptr_t)particles.state.x[0];
    if (motes_keeps_path(span, to)) {
        particles.start_kept = pool->start_kept + first / 64;
        particles.turned = pool->turned + first / 64;
        particles.share_left = pool->column[MOTES_C_TURN] + first;
        span->tile->keeps_starts = span->tile->has_turned = true;
        particles.streams = pool->live >= STREAMED_PARTICLES;
    }
    if (motes_records_impacts(span->emitter)) {
        particles.impacts = motes_pool_impact(pool, first);
        particles.impacted = pool->impacted + first / 64;
    }
    uint64_t hit[MOTES_TILE_WORDS];
    float speed_in[MOTES_TILE];
    if (pool->column[MOTES_C_SPIN]) {
        particles.hit = memset(hit, 0, sizeof hit);
        particles.speed_in = speed_in;
    }
    span->plan->kernels->bounce_on_ground(&span->constants->ground_bounce, &particles, lanes);
    for (uint32_t word = 0; particles.hit && word < motes_mask_words(count); word++) {
        for (uint64_t bits = particles.hit[word]; bits;) {
            const uint32_t lane = word * 64 + motes_take_bit(&bits);
            motes_slow_spin(span, first + lane, vec3_length(VEC3_AT(particles.state.v, lane)),
                            speed_in[lane], from);
        }
    }
}

/* Takes the living `lanes` through the steps by the fused bounce, and what is left by stages. */
static void fall_back(motes_span *span, size_t first, uint32_t count, uint64_t *lanes,
                      uint32_t from, uint32_t to) {
    const uint64_t *dead = span->emitter->pool.dead + first / 64;
    const size_t words = motes_mask_words(count);
    uint32_t busy_words = 0, by_stages = 0;
    for (size_t word = 0; word < words; word++) {
        lanes[word] &= ~dead[word];
        busy_words += lanes[word] != 0;
    }
    span->tile->had_fallbacks = busy_words > count / 512;
    if (busy_words > 0 && span->constants->bounces_on_ground) {
        /* A sample is enough for a hint. */
        const uint32_t sample = motes_count_bits(lanes[0]) + motes_count_bits(lanes[words / 2]);
        span->tile->mostly_bounces = sample > 100 && !motes_tries_again(span, from, to);
        bounce(span, first, count, lanes, from, to);
    }
    if (busy_words > 0 && has_any(lanes, count)) {
        by_stages = motes_step_lanes(span, first, count, lanes, from, to);
    }
    span->tile->mostly_hits = by_stages > count / 2;
}

/* Fills in the flight's hints, and returns whether it has any `fallbacks`. */
static inline bool take_flight(const motes_span *span, motes_flight *flight, size_t first,
                               uint32_t count, uint64_t *fallbacks) {
    const motes_state state = motes_pool_state(&span->emitter->pool, first);
    flight->expects_fallbacks = span->tile->had_fallbacks;
    flight->next_offset = (uintptr_t)span->next - (uintptr_t)state.x[0];
    return span->plan->kernels->fly(flight, &state, count, fallbacks);
}

/* Takes the slots through the steps by fused flight, and its fallback lanes by other routes. */
static void fly(motes_span *span, size_t first, uint32_t count, uint32_t from, uint32_t to) {
    motes_pool *pool = &span->emitter->pool;
    motes_tile *tile = span->tile;
    uint64_t fallbacks[MOTES_TILE_WORDS];
    if (tile->mostly_bounces && span->constants->bounces_on_ground) {
        tile->mostly_bounces = false;
        for (uint32_t word = 0; word < motes_mask_words(count); word++) {
            fallbacks[word] = motes_bits_below(count, word);
        }
        fall_back(span, first, count, fallbacks, from, to);
        return;
    }
    motes_flight flight = span->constants->flight;
    flight.free_region = &span->constants->free_region;
    flight.steps = to - from;
    flight.keep_start = motes_keeps_every_start(span) && motes_keeps_path(span, to);
    flight.streams = flight.keep_start && pool->live >= STREAMED_PARTICLES;
    flight.wanted_next = span->wanted;
    if (!span->wanted && to == span->steps && span->expects_deaths) {
        flight.wanted_next = pool->column[MOTES_C_EXPIRY] + first;
    }
    const bool has_fallbacks = take_flight(span, &flight, first, count, fallbacks);
    for (uint32_t word = 0; flight.keep_start && word < motes_mask_words(count); word++) {
        pool->start_kept[first / 64 + word] = motes_bits_below(count, word);
        tile->keeps_starts = true;
    }
    tile->had_fallbacks = false;
    if (has_fallbacks) {
        fall_back(span, first, count, fallbacks, from, to);
    }
}

static void begin_sprint(motes_span *span, size_t first, uint32_t count) {
    motes_flight flight = *span->sprint;
    take_flight(span, &flight, first, count, span->emitter->pool.stragglers + first / 64);
    span->tile->sprinted = (uint8_t)flight.steps;
}

static void step_stragglers(motes_span *span, size_t first, uint32_t count, uint32_t step) {
    uint64_t lanes[MOTES_TILE_WORDS];
    memcpy(lanes, span->emitter->pool.stragglers + first / 64,
           motes_mask_words(count) * sizeof *lanes);
    fall_back(span, first, count, lanes, step, step + 1);
    span->tile->sprinted--;
}

static bool moves_alike(const motes_span *span) {
    uint64_t per_particle =
        MOTES_COMPONENT_BIT(MOTES_C_TIME_SCALE) | MOTES_COMPONENT_BIT(MOTES_C_FORCE) |
        MOTES_COMPONENT_BIT(MOTES_C_STUCK_TO) | MOTES_COMPONENT_BIT(MOTES_C_WALKED);
    return !motes_solver_has_moved(span->emitter) &&
           !(span->emitter->pool.components & per_particle);
}

static bool can_fly(const motes_span *span) {
    return span->constants->flies && !span->tile->mostly_hits && !span->has_new_radii &&
           moves_alike(span);
}

static uint32_t length_of_flight(const motes_span *span, uint32_t steps) {
    const uint32_t most = span->constants->bounces_on_ground && records_every_bounce(span) ? 1
                          : span->constants->collides ? STEPS_NEAR_COLLIDERS
                                                      : steps;
    return steps < most ? steps : most;
}

static void follow_rules(motes_span *span, size_t first, uint32_t count, uint32_t step) {
    span->non_finite +=
        motes_rule_step(&(motes_ruled_slots){.plan = span->plan,
                                             .emitter = span->emitter,
                                             .constants = span->constants,
                                             .first = first,
                                             .count = count,
                                             .step = span->plan->step + step,
                                             .is_last = step + 1 == span->steps,
                                             .keeps_path = motes_keeps_path(span, step + 1)});
}

MOTES_OWN_FRAME static void take_steps(motes_span *span, uint32_t first, uint32_t count,
                                       uint32_t from, uint32_t to) {
    const motes_step_constants *constants = span->constants;
    const uint32_t start = from;
    size_t slot = span->base + first;
    bool has_mixed_dts = span->has_mixed_dts && constants->method->needs_last_dt;
    const bool has_rules = span->emitter->rules && span->emitter->rules->follows_steps;
    if (span->sprint && !has_rules && can_fly(span) && !span->tile->had_fallbacks) {
        begin_sprint(span, slot, count);
    }
    while (from < to) {
        uint32_t to_snap =
            MOTES_SNAP_PERIOD - (uint32_t)((span->plan->step + from) % MOTES_SNAP_PERIOD);
        uint32_t steps = to - from < to_snap ? to - from : to_snap;
        if (has_rules) {
            steps = 1;
            motes_forget_impacts(span->emitter, slot, count);
        }
        if (span->tile->sprinted > 0) {
            steps = 1;
            step_stragglers(span, slot, count, from);
        } else if (motes_flies_by_rule(constants, span->plan) && moves_alike(span)) {
            steps = 1;
            motes_fly_by_rule(span, slot, count, from, from == start);
        } else if (!can_fly(span)) {
            motes_step_by_stages(span, slot, count, from, from + steps);
        } else if (has_mixed_dts) {
            steps = 1;
            motes_step_by_stages(span, slot, count, from, from + steps);
        } else {
            steps = length_of_flight(span, steps);
            fly(span, slot, count, from, from + steps);
        }
        if (has_rules) {
            follow_rules(span, slot, count, from);
        }
        if (steps == to_snap) {
            motes_state state = motes_pool_state(&span->emitter->pool, slot);
            span->plan->kernels->snap(state.v, count);
        }
        has_mixed_dts = false;
        from += steps;
    }
}

void motes_step_span(motes_span *span, uint32_t first, uint32_t count, uint32_t from, uint32_t to) {
    if (count > 0 && from < to) { /* a tile that takes births asks for several empty spans */
        take_steps(span, first, count, from, to);
    }
}
