#include "base/vec3.h"
#include "kernels/kernels.h"

/* A push that is not finite is dropped, so that one bad particle does not spoil its cloth. */
static void push_knots(motes_knot *knots, motes_ties *ties, int i, motes_vec3 line, float length,
                       float impulse) {
    float per_metre = impulse / length;
    if (!(fabsf(per_metre) > 0 && fabsf(per_metre) < INFINITY)) {
        return;
    }
    motes_knot *a = &knots[ties->a[i]], *b = &knots[ties->b[i]];
    ties->impulse[i] += impulse;
    if (a->inverse_mass > 0) {
        a->velocity = vec3_along(a->velocity, line, per_metre * a->inverse_mass);
    }
    if (b->inverse_mass > 0) {
        b->velocity = vec3_along(b->velocity, line, -(per_metre * b->inverse_mass));
    }
}

static void pull_tie(motes_knot *knots, motes_ties *ties, int i, float h, bool lagging) {
    const motes_knot *a = &knots[ties->a[i]], *b = &knots[ties->b[i]];
    motes_vec3 line = vec3_sub(a->position, b->position);
    motes_vec3 move = vec3_scale(vec3_sub(a->velocity, b->velocity), h);
    motes_vec3 next_line = vec3_add(line, move);
    float length = vec3_length(line), next_length = vec3_length(next_line);
    float give = (a->inverse_mass + b->inverse_mass) * h, sprung = 0;
    float stiffness = ties->stiffness[i] * h, damping = ties->damping[i];
    if (stiffness + damping > 0) {
        float lead = motes_min(stiffness * give * MOTES_SPRING_LEAD, 1);
        float drag = lead * stiffness + damping;
        sprung = (stiffness * (ties->length[i] - length) - drag * (next_length - length)) /
                 (1 + give * drag);
    }
    float reached = next_length + give * sprung, lag = motes_min(a->lag, b->lag);
    if (lagging && lag > 0) {
        reached -=
            (length - motes_min(motes_max(length, ties->shortest[i]), ties->longest[i])) * lag;
    }
    float allowed = motes_min(motes_max(reached, ties->shortest[i]), ties->longest[i]);
    ties->held[i] = give > 0 ? (allowed - reached) / give : 0;
    float impulse = sprung + ties->held[i], calm = length * MOTES_CALM_SHARE;
    if (vec3_dot(move, move) < calm * calm && fabsf(impulse * give) < calm) {
        push_knots(knots, ties, i, line, length, impulse);
    } else {
        push_knots(knots, ties, i, next_line, next_length, impulse);
    }
}

static void kernel_pull_ties(motes_ties *bundles, size_t count, motes_knot *knots, float substep,
                             bool lagging) {
    for (size_t tie = 0; tie < count * MOTES_TIES; tie++) {
        pull_tie(knots, &bundles[tie / MOTES_TIES], (int)(tie % MOTES_TIES), substep, lagging);
    }
}

static void kernel_still_ties(motes_ties *bundles, size_t count, motes_knot *knots) {
    for (motes_ties *ties = bundles; ties < bundles + count; ties++) {
        for (int i = 0; i < MOTES_TIES; i++) {
            const motes_knot *a = &knots[ties->a[i]], *b = &knots[ties->b[i]];
            float held = ties->held[i];
            if (!(fabsf(held) > 0)) {
                continue;
            }
            motes_vec3 line = vec3_sub(a->position, b->position);
            float length = vec3_length(line);
            float impulse = vec3_dot(vec3_sub(b->velocity, a->velocity), line) /
                            (length * (a->inverse_mass + b->inverse_mass));
            if (ties->shortest[i] < ties->longest[i] && (held + impulse) * held < 0) {
                impulse = -held;
            }
            push_knots(knots, ties, i, line, length, impulse);
        }
    }
}
