/* Ruling out the parts of a mesh that a path cannot reach. */
#include "kernels/kernels.h"
#include "kernels/vector.h"

static void kernel_find_near(const motes_clearance *grid, const motes_paths *paths,
                             uint64_t *found) {
    const vf scale = v_set(grid->cells_per_metre), half = v_set(0.5f);
    for (uint32_t i = 0; i < paths->count; i += LANES) {
        vf open = v_less(v_zero(), v_load(paths->fraction + i));
        if (!v_bits(open)) {
            continue;
        }
        vf tolerance = v_add(v_load(paths->tolerance + i), v_set(grid->least_tolerance));
        vf pad = v_add(v_lanes(paths->radius, i), v_mul(tolerance, v_set(MOTES_MESH_MARGIN)));
        vf low[3], high[3];
        for (int axis = 0; axis < 3; axis++) {
            vf from = v_load(paths->from[axis] + i), to = v_load(paths->to[axis] + i);
            low[axis] = v_sub(v_min(from, to), pad);
            high[axis] = v_add(v_max(from, to), pad);
            open = v_and(open, v_and(v_at_most(low[axis], v_set(grid->max[axis])),
                                     v_at_most(v_set(grid->min[axis]), high[axis])));
        }
        if (!v_bits(open)) {
            continue;
        }
        vf place = v_zero(), reach = v_zero();
        for (int axis = 0; axis < 3; axis++) {
            vf origin = v_set(grid->origin[axis]), end = v_set(grid->last[axis] + 1);
            vf a = v_min(v_max(v_mul(v_sub(low[axis], origin), scale), v_zero()), end);
            vf b = v_min(v_max(v_mul(v_sub(high[axis], origin), scale), v_zero()), end);
            vf cell =
                v_from_int(vi_truncate(v_min(v_mul(v_add(a, b), half), v_set(grid->last[axis]))));
            vf middle = v_add(cell, half);
            reach = v_max(reach, v_max(v_sub(middle, a), v_sub(b, middle)));
            place = v_add(place, v_mul(cell, v_set(grid->strides[axis])));
        }
        vf clear = v_from_int(vi_gather_bytes(grid->cells, vi_truncate(place)));
        open = v_and(open, v_at_most(clear, v_add(reach, v_set(MOTES_CELL_MARGIN))));
        mask_add(found, i, v_bits(open) & lanes_below(paths->count, i));
    }
}

static uint32_t kernel_cross_boxes(const motes_boxes *boxes, const motes_ray *ray, float *entries) {
    uint32_t crossed = 0;
    for (uint32_t i = 0; i < MOTES_BRANCHES; i += LANES) {
        vf entry = v_zero(), leave = v_set(ray->limit);
        for (int axis = 0; axis < 3; axis++) {
            vf front = v_load(boxes->planes[ray->front[axis]] + i);
            vf back = v_load(boxes->planes[ray->back[axis]] + i);
            vf inverse = v_set(ray->inverse[axis]);
            entry = v_max(v_mul(v_sub(front, v_set(ray->front_origin[axis])), inverse), entry);
            leave = v_min(v_mul(v_sub(back, v_set(ray->back_origin[axis])), inverse), leave);
        }
        v_store(entries + i, entry);
        crossed |= v_bits(v_at_most(entry, leave)) << i;
    }
    return crossed;
}
