/* Finding the first surface on each particle's way. */
#include "kernels/kernels.h"
#include "kernels/vector/vec3.h"

#include <float.h>

static void kernel_sweep(const motes_surface *surface, motes_contacts *c) {
    const v3 normal = v3_set(surface->plane.normal);
    for (uint32_t i = 0; i < c->count; i += LANES) {
        vf level = v_add(v_set(surface->plane.level), v_lanes(c->radius, i));
        v3 to = V3_AT(c->state.x, i);
        vf end_gap = v_sub(v3_dot(normal, to), level);
        if (!c->pressing_hits && !v_bits(end_gap)) {
            continue;
        }
        v3 from = V3_AT(c->from, i);
        vf gap = v_sub(v3_dot(normal, from), level);
        vf reach = v3_dot(v3_abs(normal), v3_add(v3_abs(from), v3_abs(to)));
        vf touch =
            v_add(v_mul(v_add(reach, v_abs(level)), v_set(MOTES_TOUCH)), v_set(MOTES_LEAST_TOUCH));
        vf hit = v_less(end_gap, v_mul(v_set(c->slack), touch));
        if (c->pressing_hits) {
            v3 v = V3_AT(c->state.v, i);
            vf presses = v_less(v3_dot(normal, v), v_mul(v_set(-MOTES_PRESSING), v3_length(v)));
            hit = v_or(hit, v_and(v_less(end_gap, touch), presses));
        }
        if (!v_bits(hit)) {
            continue;
        }
        gap = v_unless(v_at_most(v_abs(gap), touch), gap);
        vf ahead = v_max(gap, v_zero());
        vf fraction = v_div(ahead, v_max(v_sub(ahead, v_min(end_gap, v_zero())), v_set(FLT_MIN)));
        hit = v_and(hit, v_less(fraction, v_load(c->fraction + i)));

        mask_add(c->hit, i, v_bits(hit));
        v_store_where(hit, c->fraction + i, fraction);
        v_store_where(hit, c->gap + i, gap);
        V3_PUT_WHERE(hit, c->normal, i, normal);
        v_store_where(hit, c->restitution + i, v_set(surface->restitution));
        v_store_where(hit, c->friction + i, v_set(surface->friction));
        v_store_where(hit, c->surface + i, v_of(vi_set(c->surface_index)));
    }
}
