/* Sorting points into cells, and picking out those near a place. */
#include "kernels/kernels.h"
#include "kernels/vector/vec3.h"

static void kernel_cell_keys(const motes_lattice *lattice, const float *const position[3],
                             uint32_t count, uint32_t *keys) {
    const motes_lattice l = *lattice;
    for (uint32_t i = 0; i < count; i += LANES) {
        vi key = vi_set(l.offset);
        for (int axis = 0; axis < 3; axis++) {
            vf cells = v_mul(v_load(position[axis] + i), v_set(l.cells_per_metre));
            cells = v_min(v_max(cells, v_set(-MOTES_FARTHEST_CELL)), v_set(MOTES_FARTHEST_CELL));
            vi whole = vi_truncate(cells);
            /* A true comparison is -1. */
            whole = vi_add(whole, vi_of(v_less(cells, v_from_int(whole))));
            key = vi_add(key, vi_mul(whole, vi_set(l.strides[axis])));
        }
        vi_store(keys + i, vi_and(key, vi_set(l.mask)));
    }
}

static uint32_t kernel_within_ball(const motes_ball *ball, const float *const position[3],
                                   motes_run run, uint32_t *places, float *squared_distances) {
    const motes_ball b = *ball;
    uint32_t found = 0;
    for (uint32_t i = run.first; i < run.end; i += LANES) {
        vf x = v_sub(v_load(position[0] + i), v_set(b.centre[0]));
        vf y = v_sub(v_load(position[1] + i), v_set(b.centre[1]));
        vf z = v_sub(v_load(position[2] + i), v_set(b.centre[2]));
        vf squared = v_add(v_add(v_mul(x, x), v_mul(y, y)), v_mul(z, z));
        uint32_t inside =
            v_bits(v_at_most(squared, v_set(b.squared_radius))) & lanes_below(run.end, i);
        v_store(squared_distances + found, v_pack(squared, inside));
        vi_store(places + found, vi_of(v_pack(v_of(vi_add(vi_set(i), vi_lane_numbers())), inside)));
        found += motes_count_bits(inside);
    }
    return found;
}

static uint32_t kernel_within_box(const motes_box *box, const float *const position[3],
                                  const uint32_t *labels, motes_run run, uint32_t most,
                                  uint32_t *found) {
    const v3 min = v3_set(box->min), max = v3_set(box->max);
    uint32_t count = 0;
    for (uint32_t i = run.first; i < run.end && count <= most; i += LANES) {
        const v3 p = v3_load(position[0] + i, position[1] + i, position[2] + i);
        const vf above =
            v_and(v_and(v_at_most(min.x, p.x), v_at_most(min.y, p.y)), v_at_most(min.z, p.z));
        const vf below =
            v_and(v_and(v_at_most(p.x, max.x), v_at_most(p.y, max.y)), v_at_most(p.z, max.z));
        const uint32_t inside = v_bits(v_and(above, below)) & lanes_below(run.end, i);
        vi_store(found + count, vi_of(v_pack(v_of(vi_load(labels + i)), inside)));
        count += motes_count_bits(inside);
    }
    return count;
}
