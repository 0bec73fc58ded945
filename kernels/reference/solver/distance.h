#include "base/vec3.h"
#include "kernels/kernels.h"

/* A push that is not finite is dropped, so that one bad particle does not spoil its cloth. */
static void apply_impulse(motes_link_body *bodies, motes_distance_bundle *bundle, int i,
                          motes_vec3 line, float length, float impulse) {
    float per_metre = impulse / length;
    if (!(fabsf(per_metre) > 0 && fabsf(per_metre) < INFINITY)) {
        return;
    }
    motes_link_body *a = &bodies[bundle->a[i]], *b = &bodies[bundle->b[i]];
    bundle->impulse[i] += impulse;
    if (a->inverse_mass > 0) {
        a->velocity = vec3_along(a->velocity, line, per_metre * a->inverse_mass);
    }
    if (b->inverse_mass > 0) {
        b->velocity = vec3_along(b->velocity, line, -(per_metre * b->inverse_mass));
    }
}

static void solve_distance(motes_link_body *bodies, motes_distance_bundle *bundle, int i, float h,
                           bool lagging) {
    const motes_link_body *a = &bodies[bundle->a[i]], *b = &bodies[bundle->b[i]];
    motes_vec3 line = vec3_sub(a->position, b->position);
    motes_vec3 move = vec3_scale(vec3_sub(a->velocity, b->velocity), h);
    motes_vec3 next_line = vec3_add(line, move);
    float length = vec3_length(line), next_length = vec3_length(next_line);
    float give = (a->inverse_mass + b->inverse_mass) * h, sprung = 0;
    float stiffness = bundle->stiffness[i] * h, damping = bundle->damping[i];
    if (stiffness + damping > 0) {
        float lead = motes_min(stiffness * give * MOTES_SPRING_LEAD, 1);
        float drag = lead * stiffness + damping;
        sprung = (stiffness * (bundle->length[i] - length) - drag * (next_length - length)) /
                 (1 + give * drag);
    }
    float reached = next_length + give * sprung, lag = motes_min(a->lag, b->lag);
    if (lagging && lag > 0) {
        reached -=
            (length - motes_min(motes_max(length, bundle->shortest[i]), bundle->longest[i])) * lag;
    }
    float allowed = motes_min(motes_max(reached, bundle->shortest[i]), bundle->longest[i]);
    bundle->held[i] = give > 0 ? (allowed - reached) / give : 0;
    float impulse = sprung + bundle->held[i], calm = length * MOTES_CALM_SHARE;
    if (vec3_dot(move, move) < calm * calm && fabsf(impulse * give) < calm) {
        apply_impulse(bodies, bundle, i, line, length, impulse);
    } else {
        apply_impulse(bodies, bundle, i, next_line, next_length, impulse);
    }
}

static void kernel_solve_distances(motes_distance_bundle *bundles, size_t count,
                                   motes_link_body *bodies, float substep, bool lagging) {
    for (size_t index = 0; index < count * MOTES_BUNDLE; index++) {
        solve_distance(bodies, &bundles[index / MOTES_BUNDLE], (int)(index % MOTES_BUNDLE), substep,
                       lagging);
    }
}

static void kernel_relax_distances(motes_distance_bundle *bundles, size_t count,
                                   motes_link_body *bodies) {
    for (motes_distance_bundle *bundle = bundles; bundle < bundles + count; bundle++) {
        for (int i = 0; i < MOTES_BUNDLE; i++) {
            const motes_link_body *a = &bodies[bundle->a[i]], *b = &bodies[bundle->b[i]];
            float held = bundle->held[i];
            if (!(fabsf(held) > 0)) {
                continue;
            }
            motes_vec3 line = vec3_sub(a->position, b->position);
            float length = vec3_length(line);
            float impulse = vec3_dot(vec3_sub(b->velocity, a->velocity), line) /
                            (length * (a->inverse_mass + b->inverse_mass));
            if (bundle->shortest[i] < bundle->longest[i] && (held + impulse) * held < 0) {
                impulse = -held;
            }
            apply_impulse(bodies, bundle, i, line, length, impulse);
        }
    }
}
