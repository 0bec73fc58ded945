#include "kernels/kernels.h"
#include "kernels/vec3.h"

#include <float.h>

static void kernel_sweep(const motes_surface *surface, motes_contacts *c) {
    motes_vec3 normal = surface->plane.normal;
    for (uint32_t i = 0; i < c->count; i++) {
        motes_vec3 from = VEC3_AT(c->from, i), to = VEC3_AT(c->state.x, i);
        float level = surface->plane.level + motes_lane(c->radius, i);
        float gap = vec3_dot(normal, from) - level, end_gap = vec3_dot(normal, to) - level;
        motes_vec3 reach = vec3_add(vec3_abs(from), vec3_abs(to)), v = VEC3_AT(c->state.v, i);
        float touch =
            (vec3_dot(vec3_abs(normal), reach) + fabsf(level)) * MOTES_TOUCH + MOTES_LEAST_TOUCH;
        bool presses = c->pressing_hits && end_gap < touch &&
                       vec3_dot(normal, v) < -MOTES_PRESSING * vec3_length(v);
        if (!(end_gap < c->slack * touch) && !presses) {
            continue;
        }
        gap = fabsf(gap) <= touch ? 0 : gap;
        float fraction = gap > 0 ? gap / motes_max(gap - motes_min(end_gap, 0), FLT_MIN) : 0;
        if (fraction < c->fraction[i]) {
            motes_set_bit(c->hit, i);
            c->fraction[i] = fraction;
            c->gap[i] = gap;
            VEC3_PUT(c->normal, i, normal);
            c->restitution[i] = surface->restitution;
            c->friction[i] = surface->friction;
            motes_set_word(c->surface, i, c->surface_index);
        }
    }
}
