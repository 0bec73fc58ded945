#include "kernels/kernels.h"
#include "kernels/reference/births/circle.h"

static motes_vec3 spread_in_plane(motes_vec3 direction, float spread, int locked_axis, float u) {
    const motes_vec3 axis = vec3_sub(vec3_all(1), vec3_without(vec3_all(1), locked_axis));
    direction = vec3_unit(vec3_without(direction, locked_axis));
    if (vec3_largest(direction) == 0) {
        direction = vec3(axis.z, axis.x, axis.y);
    }
    double sine, cosine;
    motes_sin_cos(spread * (2.0 * u - 1) / (2 * MOTES_PI), &sine, &cosine);
    return vec3_along(vec3_scale(direction, (float)cosine), vec3_cross(axis, direction),
                      (float)sine);
}

static motes_vec3 spread_in_cone(motes_vec3 direction, double cosine, float u, float v) {
    float sign = copysignf(1, direction.z), a = -1 / (sign + direction.z),
          b = direction.x * direction.y * a;
    motes_basis frame = {
        vec3(1 + sign * direction.x * direction.x * a, sign * b, -sign * direction.x), direction,
        vec3(b, sign + direction.y * direction.y * a, -direction.y)};
    return basis_apply(&frame, on_cap(cosine, u, v));
}

static motes_vec3 birth_heading(const motes_placement *p, const motes_shape_frame *frame,
                                uint32_t i) {
    const motes_vec3 heading =
        basis_apply(&frame->basis, vec3_largest(frame->direction) > 0 ? frame->direction
                                                                      : vec3_lanes(p->normal, i));
    const float spread = motes_lane(p->spread, i);
    if (p->locked_axis >= 0) {
        return spread_in_plane(heading, spread, p->locked_axis, p->random[0][i]);
    }
    return spread == 0 ? heading
                       : spread_in_cone(heading, p->spread_cosine[p->spread.varies ? i : 0],
                                        p->random[0][i], p->random[1][i]);
}

static void kernel_place(const motes_placement *p, uint32_t count, const motes_state *state) {
    for (uint32_t i = 0; i < count; i++) {
        motes_shape_frame frame = p->frames[p->frame_of[i]];
        if (p->parents) {
            const float *row = p->parents + i * p->parent_words;
            frame.position = vec3_add(frame.position, vec3(row[0], row[1], row[2]));
            frame.velocity = vec3_add(frame.velocity, vec3(row[3], row[4], row[5]));
        }
        motes_vec3 v = basis_apply(&frame.basis,
                                   vec3_add(VEC3_AT(state->v, i), vec3_lanes(p->site_velocity, i)));
        if (p->speed && p->speed[i] != 0) {
            v = vec3_along(v, birth_heading(p, &frame, i), p->speed[i]);
        }
        const motes_vec3 offset = basis_apply(&frame.basis, vec3_lanes(p->point, i));
        if (p->spins) {
            frame.velocity = vec3_add(frame.velocity, vec3_cross(frame.spin, offset));
        }
        v = vec3_along(v, frame.velocity, frame.inherit_velocity);
        VEC3_PUT(state->v, i, vec3_without(v, p->locked_axis));
        VEC3_PUT(state->x, i, vec3_add(frame.position, vec3_without(offset, p->locked_axis)));
    }
}
