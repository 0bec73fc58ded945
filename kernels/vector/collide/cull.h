/* Ruling out the parts of a mesh that a path cannot reach. */
#include "kernels/kernels.h"
#include "kernels/vector/vec3.h"

/* The cell that holds `at`, along x or z, and how far into it that is. */
VECTOR vf height_cell(const motes_heights *field, int axis, vf at, vf *share) {
    const vf cells =
        v_mul(v_add(at, v_set(field->half[axis])), v_set(field->cells_per_metre[axis]));
    const vf cell =
        v_from_int(vi_truncate(v_min(v_max(cells, v_zero()), v_set(field->last[axis]))));
    *share = v_sub(cells, cell);
    return cell;
}

VECTOR vf height_under(const motes_heights *field, v3 point) {
    vf u, w;
    const vf x = height_cell(field, 0, point.x, &u), z = height_cell(field, 1, point.z, &w);
    const uint32_t row = (uint32_t)field->last[0] + 2;
    const vi place = vi_truncate(v_add(x, v_mul(z, v_set((float)row))));
    const vf low = v_gather(field->heights, place),
             high = v_gather(field->heights + row + 1, place);
    const vf side =
        v_gather(field->heights, vi_add(place, vi_select(v_less(w, u), vi_set(1), vi_set(row))));
    return v_add(v_add(low, v_mul(v_sub(side, low), v_max(u, w))),
                 v_mul(v_sub(high, side), v_min(u, w)));
}

static void kernel_find_above(const motes_heights *field, const motes_paths *paths, uint64_t *above,
                              uint64_t *clear) {
    for (uint32_t i = 0; i < paths->count; i += LANES) {
        const vf open = v_and(v_less(v_zero(), v_load(paths->fraction + i)),
                              v_mask(lanes_below(paths->count, i)));
        if (!v_bits(open)) {
            continue;
        }
        const v3 from = V3_AT(paths->from, i), travel = v3_sub(V3_AT(paths->to, i), from);
        const vf height = v_sub(v_sub(from.y, height_under(field, from)), v_set(field->error));
        const vf over = v_and(v_and(open, v_less(v_zero(), height)),
                              v_and(v_at_most(v_abs(from.x), v_set(field->half[0])),
                                    v_at_most(v_abs(from.z), v_set(field->half[1]))));
        const vf tolerance = v_add(v_load(paths->tolerance + i), v_set(field->least_tolerance));
        const vf pad = v_add(v_lanes(paths->radius, i), v_mul(tolerance, v_set(MOTES_MESH_MARGIN)));
        const vf climb = v_mul(v_add(v_abs(travel.x), v_abs(travel.z)), v_set(field->slope));
        const vf loss = v_max(v_zero(), v_sub(climb, travel.y));
        const vf needed = v_add(v_mul(pad, v_set(field->secant)), loss);
        mask_add(above, i, v_bits(over));
        mask_add(clear, i, v_bits(v_and(over, v_less(needed, height))));
        if (paths->beneath) {
            const vf words = v_load(paths->beneath + i);
            const vf taken = v_and(v_and(over, words), v_of(vi_set(paths->beneath_bit)));
            if (v_bits(vi_equal(vi_of(taken), vi_set(0))) != ALL_LANES) {
                v_store(paths->beneath + i, v_xor(words, taken));
            }
        }
    }
}

static void kernel_find_near(const motes_clearance *grid, const motes_paths *paths,
                             const uint64_t *skipped, uint64_t *found) {
    const vf scale = v_set(grid->cells_per_metre), half = v_set(0.5f);
    for (uint32_t i = 0; i < paths->count; i += LANES) {
        vf open =
            v_unless(v_mask(mask_get(skipped, i)), v_less(v_zero(), v_load(paths->fraction + i)));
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
