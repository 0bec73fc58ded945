/* Solving distance constraints, a lane each. */
#include "kernels/kernels.h"
#include "kernels/vector/vec3.h"

enum {
    LINK_BODY_WORDS = sizeof(motes_link_body) / sizeof(float),
    VELOCITY_WORD = offsetof(motes_link_body, velocity) / sizeof(float)
};

typedef struct link_body_lanes {
    v3 position, velocity;
    vf lag, inverse_mass;
} link_body_lanes;

VECTOR link_body_lanes load_link_bodies(const motes_link_body *bodies, const uint32_t *index) {
    vf first[4], second[4];
    v_load_quads((const float *)bodies, LINK_BODY_WORDS, index, first);
    v_load_quads((const float *)bodies + VELOCITY_WORD, LINK_BODY_WORDS, index, second);
    return (link_body_lanes){
        {first[0], first[1], first[2]}, {second[0], second[1], second[2]}, first[3], second[3]};
}

/* Link bodies that cannot move are never written, so that threads may share them. */
VECTOR void push_end(motes_link_body *bodies, const uint32_t *index, const link_body_lanes *end,
                     vf pushed, v3 line, vf per_metre) {
    uint32_t lanes = v_bits(v_and(pushed, v_less(v_zero(), end->inverse_mass)));
    if (lanes) {
        v3 velocity = v3_along(end->velocity, line, v_mul(per_metre, end->inverse_mass));
        const vf columns[4] = {velocity.x, velocity.y, velocity.z, end->inverse_mass};
        v_store_quads((float *)bodies + VELOCITY_WORD, LINK_BODY_WORDS, index, lanes, columns);
    }
}

VECTOR void push_ends(motes_link_body *bodies, motes_distance_bundle *bundle, uint32_t i,
                      const link_body_lanes ends[2], v3 line, vf length, vf impulse) {
    vf per_metre = v_div(impulse, length), size = v_abs(per_metre);
    vf pushed = v_and(v_less(v_zero(), size), v_less(size, v_set(INFINITY)));
    v_store_where(pushed, bundle->impulse + i, v_add(v_load(bundle->impulse + i), impulse));
    push_end(bodies, bundle->a + i, &ends[0], pushed, line, per_metre);
    push_end(bodies, bundle->b + i, &ends[1], pushed, line, v_neg(per_metre));
}

VECTOR vf spring_impulse(const motes_distance_bundle *bundle, uint32_t i, vf h, vf give, vf length,
                         vf next_length) {
    vf stiffness = v_mul(v_load(bundle->stiffness + i), h), damping = v_load(bundle->damping + i);
    vf sprung = v_less(v_zero(), v_add(stiffness, damping));
    if (!v_bits(sprung)) {
        return v_zero();
    }
    vf lead = v_min(v_mul(v_mul(stiffness, give), v_set(MOTES_SPRING_LEAD)), v_set(1));
    vf drag = v_add(v_mul(lead, stiffness), damping);
    vf impulse = v_sub(v_mul(stiffness, v_sub(v_load(bundle->length + i), length)),
                       v_mul(drag, v_sub(next_length, length)));
    return v_and(sprung, v_div(impulse, v_add(v_set(1), v_mul(give, drag))));
}

VECTOR vf within_span(const motes_distance_bundle *bundle, uint32_t i, vf length) {
    return v_min(v_max(length, v_load(bundle->shortest + i)), v_load(bundle->longest + i));
}

VECTOR void pull_as(motes_distance_bundle *bundles, size_t count, motes_link_body *bodies,
                    float substep, bool lagging) {
    const vf h = v_set(substep);
    for (motes_distance_bundle *bundle = bundles; bundle < bundles + count; bundle++) {
        for (uint32_t i = 0; i < MOTES_BUNDLE; i += LANES) {
            const link_body_lanes ends[2] = {load_link_bodies(bodies, bundle->a + i),
                                             load_link_bodies(bodies, bundle->b + i)};
            v3 line = v3_sub(ends[0].position, ends[1].position);
            v3 move = v3_scale(v3_sub(ends[0].velocity, ends[1].velocity), h);
            v3 next_line = v3_add(line, move);
            vf length = v3_length(line), next_length = v3_length(next_line);
            vf give = v_mul(v_add(ends[0].inverse_mass, ends[1].inverse_mass), h);
            vf sprung = spring_impulse(bundle, i, h, give, length, next_length);
            vf reached = v_add(next_length, v_mul(give, sprung));
            if (lagging) {
                vf lag = v_min(ends[0].lag, ends[1].lag), lags = v_less(v_zero(), lag);
                vf error = v_sub(length, within_span(bundle, i, length));
                reached = v_select(lags, v_sub(reached, v_mul(error, lag)), reached);
            }
            vf allowed = within_span(bundle, i, reached);
            vf held = v_and(v_less(v_zero(), give), v_div(v_sub(allowed, reached), give));
            v_store(bundle->held + i, held);
            vf impulse = v_add(sprung, held), bound = v_mul(length, v_set(MOTES_CALM_SHARE));
            vf calm = v_and(v_less(v3_dot(move, move), v_mul(bound, bound)),
                            v_less(v_abs(v_mul(impulse, give)), bound));
            push_ends(bodies, bundle, i, ends, v3_select(calm, line, next_line),
                      v_select(calm, length, next_length), impulse);
        }
    }
}

static void kernel_solve_distances(motes_distance_bundle *bundles, size_t count,
                                   motes_link_body *bodies, float substep, bool lagging) {
    if (lagging) {
        pull_as(bundles, count, bodies, substep, true);
    } else {
        pull_as(bundles, count, bodies, substep, false);
    }
}

static void kernel_relax_distances(motes_distance_bundle *bundles, size_t count,
                                   motes_link_body *bodies) {
    for (motes_distance_bundle *bundle = bundles; bundle < bundles + count; bundle++) {
        for (uint32_t i = 0; i < MOTES_BUNDLE; i += LANES) {
            vf held = v_load(bundle->held + i), taut = v_less(v_zero(), v_abs(held));
            if (!v_bits(taut)) {
                continue;
            }
            const link_body_lanes ends[2] = {load_link_bodies(bodies, bundle->a + i),
                                             load_link_bodies(bodies, bundle->b + i)};
            v3 line = v3_sub(ends[0].position, ends[1].position);
            vf length = v3_length(line);
            vf impulse = v_div(v3_dot(v3_sub(ends[1].velocity, ends[0].velocity), line),
                               v_mul(length, v_add(ends[0].inverse_mass, ends[1].inverse_mass)));
            /* A limit can take back its impulse, but not act the other way. */
            vf reverses = v_and(v_less(v_load(bundle->shortest + i), v_load(bundle->longest + i)),
                                v_less(v_mul(v_add(held, impulse), held), v_zero()));
            push_ends(bodies, bundle, i, ends, line, length,
                      v_and(taut, v_select(reverses, v_neg(held), impulse)));
        }
    }
}
