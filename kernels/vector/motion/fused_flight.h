/* Whole steps under uniform forces, with the particles held in registers. */
#include "kernels/kernels.h"
#include "kernels/vector/motion/axis_flight.h"

#include <math.h>

typedef struct flight_lanes {
    v3 x, v;
    v3 low, high; /* the bounds of the path so far; over a floor, only low.y */
    vf inside;    /* the planes */
} flight_lanes;

/* The arguments that are constant in each compiled copy of the loop. */
typedef struct variant {
    motes_scheme scheme;
    motes_free_region_kind free_region;
    bool one_step;
} variant;

VECTOR flight_lanes flight_load(const motes_state *state, size_t i,
                                const motes_free_region *free_region, variant as) {
    const v3 x = V3_AT(state->x, i);
    flight_lanes g = {x, V3_AT(state->v, i), x, x, v_of(vi_set(~0u))};
    if (as.free_region == MOTES_FREE_REGION_FLOOR) {
        g.low.y = v_set(INFINITY);
    } else if (as.free_region == MOTES_FREE_REGION_FULL) {
        g.inside = inside_planes(x, free_region, g.inside);
    }
    return g;
}

VECTOR flight_lanes flight_step(flight_lanes g, const motes_flight *flight,
                                const motes_free_region *free_region, variant as) {
    if (as.scheme != MOTES_DRIFT_KICK) {
        g.v = uniform_kick(g.v, &flight->before);
    }
    g.x = v3_along(g.x, g.v, v_set(flight->dt));
    if (as.scheme != MOTES_KICK_DRIFT) {
        g.v = uniform_kick(g.v, &flight->after);
    }
    if (as.free_region == MOTES_FREE_REGION_FLOOR) {
        g.low.y = as.one_step ? g.x.y : v_min(g.low.y, g.x.y);
    } else if (as.free_region != MOTES_FREE_REGION_NONE) {
        g.low = v3_min(g.low, g.x);
        g.high = v3_max(g.high, g.x);
    }
    if (as.free_region == MOTES_FREE_REGION_FULL) {
        g.inside = inside_planes(g.x, free_region, g.inside);
    }
    return g;
}

/* Stores the lanes that stayed inside, and returns their bits. */
VECTOR uint32_t flight_store(flight_lanes g, const motes_flight *flight, const motes_state *state,
                             size_t i, const motes_free_region *free_region, variant as) {
    vf sum = v_add(v_add(g.x.x, g.x.y), g.x.z);
    if (as.scheme != MOTES_KICK_DRIFT) {
        sum = v_add(sum, v_add(v_add(g.v.x, g.v.y), g.v.z));
    }
    vf inside = is_finite(sum);
    if (as.free_region == MOTES_FREE_REGION_FLOOR) {
        /* sum - sum is 0, or NaN if the sum is not finite. */
        inside = v_at_most(v_add(v_set(free_region->min.y), v_sub(sum, sum)), g.low.y);
    } else if (as.free_region != MOTES_FREE_REGION_NONE) {
        inside =
            v_and(v_and(inside, g.inside), box_is_free(g.low, g.high, free_region,
                                                       as.free_region == MOTES_FREE_REGION_FULL));
    }
    /* Fallbacks come too randomly for a branch, so where they are expected the shift makes it
     * always blend. */
    uint32_t bits = v_bits(inside);
    if ((as.free_region == MOTES_FREE_REGION_NONE ? bits : bits >> flight->expects_fallbacks) !=
        ALL_LANES) {
        V3_PUT_WHERE(inside, state->x, i, g.x);
        V3_PUT_WHERE(inside, state->v, i, g.v);
    } else {
        V3_PUT(state->x, i, g.x);
        V3_PUT(state->v, i, g.v);
    }
    return bits;
}

/* Copies lanes of `from`, which begins at lane `i`, into the starts. An axis at a time, because a
 * streamed cache line that is left half written is slow. */
VECTOR void keep_starts(const motes_flight *flight, const motes_state *state, size_t i,
                        const v3 *from, size_t vectors) {
    for (size_t axis = 0; axis < 3; axis++) {
        for (size_t k = 0; k < vectors; k++) {
            vf x = axis == 0 ? from[k].x : axis == 1 ? from[k].y : from[k].z;
            float *to = state->start[axis] + i + k * LANES;
            if (flight->streams) {
                vi_stream(to, vi_of(x));
            } else {
                v_store(to, x);
            }
        }
    }
}

/* Returns the bits of the lanes that stayed inside. */
VECTOR uint32_t fly_group(const motes_flight *flight, const motes_free_region *free_region,
                          const motes_state *state, size_t group, variant as) {
    const bool keeps_start = as.scheme != MOTES_KICK_DRIFT && flight->keep_start;
    uint32_t inside = 0;
    if (as.one_step && keeps_start) {
        v3 from[MOTES_GROUP / LANES];
        for (size_t k = 0; k < MOTES_GROUP / LANES; k++) {
            from[k] = V3_AT(state->x, group + k * LANES);
        }
        keep_starts(flight, state, group, from, MOTES_GROUP / LANES);
    }
    for (size_t lane = 0; as.one_step && lane < MOTES_GROUP; lane += LANES) {
        flight_lanes g = flight_load(state, group + lane, free_region, as);
        inside |= flight_store(flight_step(g, flight, free_region, as), flight, state, group + lane,
                               free_region, as)
                  << lane;
    }
    /* Two vectors at a time hide some latency, and three would not fit in the registers. */
    const size_t vectors = LANES < MOTES_GROUP ? 2 : 1;
    for (size_t lane = 0; !as.one_step && lane < MOTES_GROUP; lane += vectors * LANES) {
        const size_t i = group + lane, second = (vectors - 1) * LANES;
        flight_lanes a = flight_load(state, i, free_region, as),
                     b = flight_load(state, i + second, free_region, as);
        for (uint32_t step = keeps_start; step < flight->steps; step++) {
            a = flight_step(a, flight, free_region, as);
            b = flight_step(b, flight, free_region, as);
        }
        if (keeps_start) {
            keep_starts(flight, state, i, (const v3[2]){a.x, b.x}, vectors);
            a = flight_step(a, flight, free_region, as);
        }
        inside |= flight_store(a, flight, state, i, free_region, as) << lane;
        if (vectors == 2) {
            b = keeps_start ? flight_step(b, flight, free_region, as) : b;
            inside |= flight_store(b, flight, state, i + second, free_region, as)
                      << (lane + second);
        }
    }
    return inside;
}

VECTOR void fly_as(const motes_flight *given, const motes_state *columns, uint32_t count,
                   uint64_t *fallbacks, variant as) {
    /* Copies, which the stores below cannot be taken to alias. */
    const motes_flight flight = *given;
    const motes_state state = *columns;
    motes_free_region free_region;
    memcpy(&free_region, flight.free_region,
           as.free_region > MOTES_FREE_REGION_FLOOR ? sizeof free_region
                                                    : offsetof(motes_free_region, max));

    const size_t near_end = count > PREFETCH_LANES ? count - PREFETCH_LANES : 0;
    const uintptr_t nearby = PREFETCH_LANES * sizeof(float),
                    onward = flight.next_offset - near_end * sizeof(float);
    const uintptr_t wanted = (uintptr_t)(flight.wanted_next ? flight.wanted_next : state.x[0]);
    size_t group = 0;
    if (!as.one_step && as.scheme == MOTES_KICK_DRIFT &&
        as.free_region <= MOTES_FREE_REGION_FLOOR) {
        const float *floor = as.free_region == MOTES_FREE_REGION_FLOOR ? &free_region.min.y : NULL;
        _Alignas(vf) float old[3][2][BLOCK_LANES];
        uint64_t below;
        for (; group + BLOCK_LANES <= count &&
               fly_block(&flight, &state, group, floor, group < near_end ? nearby : onward, old,
                         &below);
             group += BLOCK_LANES) {
            for (size_t line = 0; flight.wanted_next && line < BLOCK_LANES; line += MOTES_GROUP) {
                v_prefetch(wanted + (group + line) * sizeof(float));
            }
            /* Every target with these kernels is little-endian. */
            memcpy((char *)fallbacks + group / 8, &below, BLOCK_LANES / 8);
        }
    }
    for (; group < count; group += MOTES_GROUP) {
        const uintptr_t offset = group * sizeof(float) + (group < near_end ? nearby : onward);
        if (!flight.is_cached) {
            V3_PREFETCH(state.x, offset);
            V3_PREFETCH(state.v, offset);
            v_prefetch(wanted + group * sizeof(float));
        }
        uint16_t had_fallbacks = (uint16_t)~fly_group(&flight, &free_region, &state, group, as);
        memcpy((char *)fallbacks + group / 8, &had_fallbacks, sizeof had_fallbacks);
    }
}

VECTOR void fly_steps(const motes_flight *flight, const motes_state *state, uint32_t count,
                      uint64_t *fallbacks, motes_scheme scheme,
                      motes_free_region_kind free_region) {
    if (flight->steps == 1) {
        fly_as(flight, state, count, fallbacks, (variant){scheme, free_region, true});
    } else {
        fly_as(flight, state, count, fallbacks, (variant){scheme, free_region, false});
    }
}

VECTOR void fly_in_free_region(const motes_flight *flight, const motes_state *state, uint32_t count,
                               uint64_t *fallbacks, motes_scheme scheme) {
    if (flight->free_region->kind == MOTES_FREE_REGION_NONE) {
        fly_steps(flight, state, count, fallbacks, scheme, MOTES_FREE_REGION_NONE);
    } else if (flight->free_region->kind == MOTES_FREE_REGION_FLOOR) {
        fly_steps(flight, state, count, fallbacks, scheme, MOTES_FREE_REGION_FLOOR);
    } else if (flight->free_region->kind == MOTES_FREE_REGION_OPEN) {
        fly_steps(flight, state, count, fallbacks, scheme, MOTES_FREE_REGION_OPEN);
    } else {
        fly_steps(flight, state, count, fallbacks, scheme, MOTES_FREE_REGION_FULL);
    }
}

WIDE_KERNEL void kernel_fly(const motes_flight *flight, const motes_state *state, uint32_t count,
                            uint64_t *fallbacks) {
    uint32_t words = motes_mask_words(count);
    if (words == 0) {
        return;
    }
    fallbacks[words - 1] = 0;
    if (flight->scheme == MOTES_KICK_DRIFT) {
        fly_in_free_region(flight, state, count, fallbacks, MOTES_KICK_DRIFT);
    } else if (flight->scheme == MOTES_DRIFT_KICK) {
        fly_in_free_region(flight, state, count, fallbacks, MOTES_DRIFT_KICK);
    } else {
        fly_in_free_region(flight, state, count, fallbacks, MOTES_KICK_DRIFT_KICK);
    }
    fallbacks[words - 1] &= motes_bits_below(count, words - 1);
    if (flight->streams) {
        v_end_stream();
    }
}
