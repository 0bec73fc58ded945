/* Solving ties, a lane each. */
#include "kernels/kernels.h"
#include "kernels/vector/vec3.h"

enum {
    KNOT_WORDS = sizeof(motes_knot) / sizeof(float),
    VELOCITY_WORD = offsetof(motes_knot, velocity) / sizeof(float)
};

typedef struct knot_lanes {
    v3 position, velocity;
    vf lag, inverse_mass;
} knot_lanes;

VECTOR knot_lanes load_knots(const motes_knot *knots, const uint32_t *index) {
    vf first[4], second[4];
    v_load_quads((const float *)knots, KNOT_WORDS, index, first);
    v_load_quads((const float *)knots + VELOCITY_WORD, KNOT_WORDS, index, second);
    return (knot_lanes){
        {first[0], first[1], first[2]}, {second[0], second[1], second[2]}, first[3], second[3]};
}

/* Knots that cannot move are never written, so that threads may share them. */
VECTOR void push_end(motes_knot *knots, const uint32_t *index, const knot_lanes *end, vf pushed,
                     v3 line, vf per_metre) {
    uint32_t lanes = v_bits(v_and(pushed, v_less(v_zero(), end->inverse_mass)));
    if (lanes) {
        v3 velocity = v3_along(end->velocity, line, v_mul(per_metre, end->inverse_mass));
        const vf columns[4] = {velocity.x, velocity.y, velocity.z, end->inverse_mass};
        v_store_quads((float *)knots + VELOCITY_WORD, KNOT_WORDS, index, lanes, columns);
    }
}

VECTOR void push_ends(motes_knot *knots, motes_ties *ties, uint32_t i, const knot_lanes ends[2],
                      v3 line, vf length, vf impulse) {
    vf per_metre = v_div(impulse, length), size = v_abs(per_metre);
    vf pushed = v_and(v_less(v_zero(), size), v_less(size, v_set(INFINITY)));
    v_store_where(pushed, ties->impulse + i, v_add(v_load(ties->impulse + i), impulse));
    push_end(knots, ties->a + i, &ends[0], pushed, line, per_metre);
    push_end(knots, ties->b + i, &ends[1], pushed, line, v_neg(per_metre));
}

VECTOR vf spring_impulse(const motes_ties *ties, uint32_t i, vf h, vf give, vf length,
                         vf next_length) {
    vf stiffness = v_mul(v_load(ties->stiffness + i), h), damping = v_load(ties->damping + i);
    vf sprung = v_less(v_zero(), v_add(stiffness, damping));
    if (!v_bits(sprung)) {
        return v_zero();
    }
    vf lead = v_min(v_mul(v_mul(stiffness, give), v_set(MOTES_SPRING_LEAD)), v_set(1));
    vf drag = v_add(v_mul(lead, stiffness), damping);
    vf impulse = v_sub(v_mul(stiffness, v_sub(v_load(ties->length + i), length)),
                       v_mul(drag, v_sub(next_length, length)));
    return v_and(sprung, v_div(impulse, v_add(v_set(1), v_mul(give, drag))));
}

VECTOR vf within_span(const motes_ties *ties, uint32_t i, vf length) {
    return v_min(v_max(length, v_load(ties->shortest + i)), v_load(ties->longest + i));
}

VECTOR void pull_as(motes_ties *bundles, size_t count, motes_knot *knots, float substep,
                    bool lagging) {
    const vf h = v_set(substep);
    for (motes_ties *ties = bundles; ties < bundles + count; ties++) {
        for (uint32_t i = 0; i < MOTES_TIES; i += LANES) {
            const knot_lanes ends[2] = {load_knots(knots, ties->a + i),
                                        load_knots(knots, ties->b + i)};
            v3 line = v3_sub(ends[0].position, ends[1].position);
            v3 move = v3_scale(v3_sub(ends[0].velocity, ends[1].velocity), h);
            v3 next_line = v3_add(line, move);
            vf length = v3_length(line), next_length = v3_length(next_line);
            vf give = v_mul(v_add(ends[0].inverse_mass, ends[1].inverse_mass), h);
            vf sprung = spring_impulse(ties, i, h, give, length, next_length);
            vf reached = v_add(next_length, v_mul(give, sprung));
            if (lagging) {
                vf lag = v_min(ends[0].lag, ends[1].lag), lags = v_less(v_zero(), lag);
                vf error = v_sub(length, within_span(ties, i, length));
                reached = v_select(lags, v_sub(reached, v_mul(error, lag)), reached);
            }
            vf allowed = within_span(ties, i, reached);
            vf held = v_and(v_less(v_zero(), give), v_div(v_sub(allowed, reached), give));
            v_store(ties->held + i, held);
            vf impulse = v_add(sprung, held), bound = v_mul(length, v_set(MOTES_CALM_SHARE));
            vf calm = v_and(v_less(v3_dot(move, move), v_mul(bound, bound)),
                            v_less(v_abs(v_mul(impulse, give)), bound));
            push_ends(knots, ties, i, ends, v3_select(calm, line, next_line),
                      v_select(calm, length, next_length), impulse);
        }
    }
}

static void kernel_pull_ties(motes_ties *bundles, size_t count, motes_knot *knots, float substep,
                             bool lagging) {
    if (lagging) {
        pull_as(bundles, count, knots, substep, true);
    } else {
        pull_as(bundles, count, knots, substep, false);
    }
}

static void kernel_still_ties(motes_ties *bundles, size_t count, motes_knot *knots) {
    for (motes_ties *ties = bundles; ties < bundles + count; ties++) {
        for (uint32_t i = 0; i < MOTES_TIES; i += LANES) {
            vf held = v_load(ties->held + i), taut = v_less(v_zero(), v_abs(held));
            if (!v_bits(taut)) {
                continue;
            }
            const knot_lanes ends[2] = {load_knots(knots, ties->a + i),
                                        load_knots(knots, ties->b + i)};
            v3 line = v3_sub(ends[0].position, ends[1].position);
            vf length = v3_length(line);
            vf impulse = v_div(v3_dot(v3_sub(ends[1].velocity, ends[0].velocity), line),
                               v_mul(length, v_add(ends[0].inverse_mass, ends[1].inverse_mass)));
            /* A limit can take back its impulse, but not act the other way. */
            vf reverses = v_and(v_less(v_load(ties->shortest + i), v_load(ties->longest + i)),
                                v_less(v_mul(v_add(held, impulse), held), v_zero()));
            push_ends(knots, ties, i, ends, line, length,
                      v_and(taut, v_select(reverses, v_neg(held), impulse)));
        }
    }
}
