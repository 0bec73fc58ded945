/* Listing the triangles that a batch's paths may meet. */
#ifndef MOTES_KERNELS_VECTOR_COLLIDE_CANDIDATES_H
#define MOTES_KERNELS_VECTOR_COLLIDE_CANDIDATES_H

#include "kernels/kernels.h"
#include "kernels/vector/collide/octets.h"
#include "kernels/vector/vec3.h"

VECTOR vf v3_taxicab(v3 a) {
    return v_add(v_add(v_abs(a.x), v_abs(a.y)), v_abs(a.z));
}

/* Appends the lanes that have a bit, and may overwrite a vector's room. Returns the new count. */
VECTOR uint32_t append_lanes(uint32_t *list, uint32_t count, vi words, uint32_t bits) {
    vi_store(list + count, vi_of(v_pack(v_of(words), bits)));
    return count + v_count(bits);
}

/* motes_tree_step for a vector of lanes. */
VECTOR vi tree_step(const motes_tree *tree, int axis, vf metres) {
    const vf steps =
        v_mul(v_sub(metres, v_set(tree->min[axis])), v_set(tree->steps_per_metre[axis]));
    return vi_truncate(v_min(v_max(steps, v_zero()), v_set(MOTES_LAST_STEP)));
}

/* The starts, ends, radii and tolerances of the rows' paths. */
typedef struct row_columns {
    MOTES_ALIGNED float at[8][MOTES_ROWS + MOTES_GROUP];
} row_columns;

VECTOR uint32_t take_rows(const motes_paths *paths, uint64_t *lanes, row_columns *rows,
                          uint32_t *path_of_row) {
    uint32_t count = 0;
    FOR_VECTORS(i, octets_of(lanes), paths->count) {
        uint32_t bits = mask_get(lanes, i);
        while (count + v_count(bits) > MOTES_ROWS) {
            uint32_t last = bits;
            while (last & (last - 1)) {
                last &= last - 1;
            }
            bits ^= last;
        }
        for (int axis = 0; axis < 3; axis++) {
            v_store(rows->at[axis] + count, v_pack(v_load(paths->from[axis] + i), bits));
            v_store(rows->at[axis + 3] + count, v_pack(v_load(paths->to[axis] + i), bits));
        }
        v_store(rows->at[6] + count, v_pack(v_lanes(paths->radius, i), bits));
        v_store(rows->at[7] + count, v_pack(v_load(paths->tolerance + i), bits));
        count = append_lanes(path_of_row, count, vi_add(vi_set(i), vi_lane_numbers()), bits);
        lanes[i / 64] ^= (uint64_t)bits << i % 64;
        if (count == MOTES_ROWS) {
            return count;
        }
    }
    for (int column = 0; column < 8; column++) {
        v_store(rows->at[column] + count, v_zero());
    }
    return count;
}

VECTOR void start_rows(const motes_tree *tree, const row_columns *rows, uint32_t i,
                       motes_candidates *out) {
    const v3 from = V3_AT(rows->at, i), to = V3_AT(rows->at + 3, i);
    const vf size = v_add(v3_taxicab(from), v3_taxicab(to));
    const vf error = v_add(v_mul(size, v_set(MOTES_PLANE_ERROR)), v_set(tree->least_tolerance));
    const vf tolerance = v_add(v_load(rows->at[7] + i), v_set(tree->least_tolerance));
    const vf pad = v_add(v_load(rows->at[6] + i), v_mul(tolerance, v_set(MOTES_MESH_MARGIN)));
    const vf reach = v_add(v_mul(pad, v_set(1 + 0x1p-18f)), v_add(error, error));
    v_store_quads(out->ends[i], 8, lanes_in_order, ALL_LANES,
                  (const vf[4]){from.x, from.y, from.z, reach});
    v_store_quads(out->ends[i] + 4, 8, lanes_in_order, ALL_LANES,
                  (const vf[4]){to.x, to.y, to.z, error});

    const vf scale = v_set(tree->cells_per_metre);
    vf place = v_zero(), span = v_zero(), overhang = v_zero();
    for (int axis = 0; axis < 3; axis++) {
        const vf a = v_load(rows->at[axis] + i), b = v_load(rows->at[axis + 3] + i);
        const vf low = v_sub(v_min(a, b), reach), high = v_add(v_max(a, b), reach);
        const vi after = vi_sub(vi_set(MOTES_LAST_STEP), tree_step(tree, axis, low));
        vi_store(out->spans[axis] + i,
                 vi_add(vi_add(tree_step(tree, axis, high), vi_left(after, 16)),
                        vi_set(MOTES_SPAN_GUARDS)));
        const vf min = v_set(tree->min[axis]);
        const vf first = v_mul(v_sub(v_max(low, min), min), scale);
        const vf end = v_mul(v_sub(v_min(high, v_set(tree->max[axis])), min), scale);
        const vf cell = v_from_int(vi_truncate(v_min(first, v_set(tree->last[axis]))));
        span = v_max(v_sub(end, first), span);
        overhang = v_max(v_sub(end, cell), overhang);
        place = v_add(place, v_mul(cell, v_set(tree->strides[axis])));
    }
    const vf shortcut =
        v_and(v_at_most(overhang, v_set(MOTES_SHORTCUT_SPAN)), v_add(place, v_set(1)));
    const uint32_t listed = v_bits(v_and(v_at_most(span, v_set(MOTES_LISTED_SPAN)),
                                         v_less(v_add(size, pad), v_set(MOTES_LISTED_RANGE))));
    const uint32_t bits = lanes_below(out->row_count, i);
    const vi numbers = vi_left(vi_add(vi_set(i), vi_lane_numbers()), MOTES_PAIR_SHIFT);
    mask_add(out->unlisted, i, bits & ~listed);
    out->count =
        append_lanes(out->pairs, out->count, vi_add(vi_truncate(shortcut), numbers), bits & listed);
}

WIDE_KERNEL void kernel_start_walks(const motes_tree *tree, const motes_paths *paths,
                                    uint64_t *lanes, motes_candidates *out) {
    row_columns rows;
    out->row_count = take_rows(paths, lanes, &rows, out->paths);
    out->count = 0;
    memset(out->unlisted, 0, sizeof out->unlisted);
    for (uint32_t i = 0; i < out->row_count; i += LANES) {
        start_rows(tree, &rows, i, out);
    }
}

/* Loads the pairs from `i` on, and finds their rows of `ends`. Lanes past the count repeat the
 * first. */
VECTOR vi load_pairs(const uint32_t *pairs, uint32_t count, uint32_t i, uint32_t rows[LANES],
                     uint32_t triangles[LANES]) {
    const vi loaded =
        vi_select(v_mask(lanes_below(count, i)), vi_load(pairs + i), vi_set(pairs[i]));
    vi_store(rows, vi_and(vi_right(loaded, MOTES_PAIR_SHIFT), vi_set(MOTES_ROWS - 1)));
    vi_store(triangles, vi_and(loaded, vi_set(MOTES_PAIR_INDEX)));
    return loaded;
}

/* The least and the most by which a path lies in front of a plane. */
VECTOR void span_from_plane(const float *planes, const uint32_t *triangles, v3 from, v3 to,
                            vf *least, vf *most) {
    const quad plane = load_quad(planes, sizeof(motes_prism) / sizeof(float), triangles);
    const vf a = v3_dot(plane.part, from), b = v3_dot(plane.part, to);
    *least = v_sub(v_min(a, b), plane.last);
    *most = v_sub(v_max(a, b), plane.last);
}

WIDE_KERNEL void kernel_cull_candidates(const motes_tree *tree, motes_candidates *c) {
    const uint32_t count = c->count;
    const motes_prism *const prisms = tree->prisms;
    uint32_t kept = 0;
    for (uint32_t k = 0; k < count; k++) {
        v_prefetch((uintptr_t)&prisms[c->pairs[k] & MOTES_PAIR_INDEX]);
    }
    for (uint32_t i = 0; i < count; i += LANES) {
        uint32_t rows[LANES], triangles[LANES];
        const vi pairs = load_pairs(c->pairs, count, i, rows, triangles);
        const quad from = load_quad(c->ends[0], 8, rows), to = load_quad(c->ends[0] + 4, 8, rows);
        vf least, most;
        span_from_plane(prisms->planes[0], triangles, from.part, to.part, &least, &most);
        const vf off = v_max(v_max(least, v_neg(most)), v_zero());
        vf beside = v_zero(), over = v_of(vi_set(MOTES_OVER_FACE));
        for (int edge = 1; edge <= 3; edge++) {
            span_from_plane(prisms->planes[edge], triangles, from.part, to.part, &least, &most);
            beside = v_max(least, beside);
            over = v_and(over, v_less(v_add(most, to.last), v_zero()));
        }
        const vf near =
            v_at_most(v_add(v_mul(off, off), v_mul(beside, beside)), v_mul(from.last, from.last));
        kept = append_lanes(c->pairs, kept, vi_add(pairs, vi_of(over)),
                            v_bits(near) & lanes_below(count, i));
    }
    c->count = kept;
}

#endif
