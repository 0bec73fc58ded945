/* Listing the triangles that a batch's paths may meet. */
#ifndef MOTES_KERNELS_VECTOR_COLLIDE_CANDIDATES_H
#define MOTES_KERNELS_VECTOR_COLLIDE_CANDIDATES_H

#include "kernels/kernels.h"
#include "kernels/vector/collide/octets.h"
#include "kernels/vector/vec3.h"

#define SPAN_GUARDS 0x80008000u

/* Pairs of a lane and a node that are still to be visited, and the box around each lane's path. */
typedef struct tree_walk {
    uint32_t count;
    uint32_t pairs[MOTES_MOST_CANDIDATES + MOTES_GROUP];
    uint32_t spans[3][MOTES_LISTED_LANES]; /* to take a node's from: the last step, and those after
                                              the first */
} tree_walk;

VECTOR vf v3_taxicab(v3 a) {
    return v_add(v_add(v_abs(a.x), v_abs(a.y)), v_abs(a.z));
}

/* Appends the lanes that have a bit, and may overwrite a vector's room. Returns the new count. */
VECTOR uint32_t append_lanes(uint32_t *list, uint32_t count, vi words, uint32_t bits) {
    float lanes[LANES];
    vi_store(lanes, words);
    vi_store(list + count, vi_of(v_load_ordered(lanes, pack_order(bits))));
    return count + v_count(bits);
}

/* motes_tree_step for a vector of lanes. */
VECTOR vi tree_step(const motes_tree *tree, int axis, vf metres) {
    const vf steps =
        v_mul(v_sub(metres, v_set(tree->min[axis])), v_set(tree->steps_per_metre[axis]));
    return vi_truncate(v_min(v_max(steps, v_zero()), v_set(MOTES_LAST_STEP)));
}

VECTOR void start_walks(const motes_tree *tree, const motes_paths *paths, uint32_t i, uint32_t bits,
                        tree_walk *walk, motes_candidates *out) {
    const v3 from = V3_AT(paths->from, i), to = V3_AT(paths->to, i);
    const vf size = v_add(v3_taxicab(from), v3_taxicab(to));
    const vf error = v_add(v_mul(size, v_set(MOTES_PLANE_ERROR)), v_set(tree->least_tolerance));
    const vf tolerance = v_add(v_load(paths->tolerance + i), v_set(tree->least_tolerance));
    const vf pad = v_add(v_lanes(paths->radius, i), v_mul(tolerance, v_set(MOTES_MESH_MARGIN)));
    const vf reach = v_add(v_mul(pad, v_set(1 + 0x1p-18f)), v_add(error, error));
    const vi lanes = vi_add(vi_set(i), vi_lane_numbers());
    uint32_t rows[LANES];
    vi_store(rows, vi_and(lanes, vi_set(MOTES_LISTED_LANES - 1)));
    v_store_quads(out->ends[0], 8, rows, ALL_LANES, (const vf[4]){from.x, from.y, from.z, reach});
    v_store_quads(out->ends[0] + 4, 8, rows, ALL_LANES, (const vf[4]){to.x, to.y, to.z, error});

    const vf scale = v_set(tree->cells_per_metre);
    vf place = v_zero(), span = v_zero(), overhang = v_zero();
    for (int axis = 0; axis < 3; axis++) {
        const vf a = v_load(paths->from[axis] + i), b = v_load(paths->to[axis] + i);
        const vf low = v_sub(v_min(a, b), reach), high = v_add(v_max(a, b), reach);
        const vi after = vi_sub(vi_set(MOTES_LAST_STEP), tree_step(tree, axis, low));
        vi_store(
            walk->spans[axis] + i % MOTES_LISTED_LANES,
            vi_add(vi_add(tree_step(tree, axis, high), vi_left(after, 16)), vi_set(SPAN_GUARDS)));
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
    mask_add(out->unlisted, i, bits & ~listed);
    walk->count = append_lanes(walk->pairs, walk->count,
                               vi_add(vi_truncate(shortcut), vi_left(lanes, MOTES_PAIR_SHIFT)),
                               bits & listed);
}

/* Goes breadth first for all lanes at once, so that no branch depends on what a node holds and the
 * cache misses overlap. */
static void kernel_list_candidates(const motes_tree *tree, const motes_paths *paths,
                                   const uint64_t *lanes, motes_candidates *out) {
    tree_walk walk;
    walk.count = 0;
    memset(out->unlisted, 0, sizeof out->unlisted);
    FOR_VECTORS(i, octets_of(lanes), paths->count) {
        const uint32_t bits = mask_get(lanes, i);
        if (bits) {
            start_walks(tree, paths, i, bits, &walk, out);
        }
    }
    /* Until now a pair has held 1 + its cell, or 0. In a short loop, the cache misses overlap. */
    for (uint32_t k = 0; k < walk.count; k++) {
        const uint32_t cell = walk.pairs[k] & MOTES_PAIR_INDEX;
        walk.pairs[k] += (cell > 0 ? motes_word_at(tree->shortcuts, cell - 1) : 0) - cell;
    }
    const motes_packed_node *const nodes = tree->nodes;
    const uint32_t room = MOTES_MOST_CANDIDATES - MOTES_BRANCHES;
    uint32_t next = 0, queued = walk.count, found = 0;
    for (uint32_t fetched = 0; next < queued && queued <= room && found <= room; next++) {
        if (next == fetched) { /* a level begins */
            for (; fetched < queued; fetched++) {
                const motes_packed_node *node = &nodes[walk.pairs[fetched] & MOTES_PAIR_INDEX];
                v_prefetch((uintptr_t)node->spans);
                v_prefetch((uintptr_t)node->children);
            }
        }
        const uint32_t pair = walk.pairs[next],
                       row = (pair >> MOTES_PAIR_SHIFT) % MOTES_LISTED_LANES;
        const motes_packed_node *node = &nodes[pair & MOTES_PAIR_INDEX];
        for (uint32_t i = 0; i < MOTES_BRANCHES; i += LANES) {
            vi guards = vi_set(SPAN_GUARDS);
            for (int axis = 0; axis < 3; axis++) {
                guards = vi_and(
                    guards, vi_sub(vi_set(walk.spans[axis][row]), vi_load(node->spans[axis] + i)));
            }
            const uint32_t met = v_bits(vi_equal(guards, vi_set(SPAN_GUARDS)));
            const vi children = vi_load(node->children + i);
            const vi pairs = vi_add(vi_and(children, vi_set(MOTES_PAIR_INDEX)),
                                    vi_set(pair & ~(uint32_t)MOTES_PAIR_INDEX));
            const uint32_t leaves = v_bits(v_of(children));
            queued = append_lanes(walk.pairs, queued, pairs, met & ~leaves);
            found = append_lanes(out->pairs, found, pairs, met & leaves);
        }
    }
    for (; next < queued; next++) {
        motes_set_bit(out->unlisted, motes_pair_lane(walk.pairs[next]));
    }
    out->count = found;
}

/* Loads the pairs from `i` on, and finds their rows of `ends`. Lanes past the count repeat the
 * first. */
VECTOR vi load_pairs(const uint32_t *pairs, uint32_t count, uint32_t i, uint32_t rows[LANES],
                     uint32_t triangles[LANES]) {
    const vi loaded =
        vi_select(v_mask(lanes_below(count, i)), vi_load(pairs + i), vi_set(pairs[i]));
    vi_store(rows, vi_and(vi_right(loaded, MOTES_PAIR_SHIFT), vi_set(MOTES_LISTED_LANES - 1)));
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

static void kernel_cull_candidates(const motes_tree *tree, motes_candidates *c) {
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
