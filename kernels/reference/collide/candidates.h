#include "base/vec3.h"
#include "kernels/kernels.h"

static float taxicab_at(const float columns[3][MOTES_BATCH], uint32_t i) {
    return fabsf(columns[0][i]) + fabsf(columns[1][i]) + fabsf(columns[2][i]);
}

/* Fills the lane's `ends` and box, and finds the node to start from. False if it is unlisted. */
static bool start_walk(const motes_tree *tree, const motes_paths *paths, uint32_t i, float ends[8],
                       float box[6], uint32_t *node) {
    const float size = taxicab_at(paths->from, i) + taxicab_at(paths->to, i);
    const float error = size * MOTES_PLANE_ERROR + tree->least_tolerance;
    const float pad = motes_lane(paths->radius, i) +
                      (paths->tolerance[i] + tree->least_tolerance) * MOTES_MESH_MARGIN;
    const float reach = pad * (1 + 0x1p-18f) + 2 * error;
    if (!(size + pad < MOTES_LISTED_RANGE)) {
        return false;
    }
    ends[3] = reach;
    ends[7] = error;
    size_t place = 0;
    bool fits = true;
    for (int axis = 0; axis < 3; axis++) {
        const float a = ends[axis] = paths->from[axis][i], b = ends[axis + 4] = paths->to[axis][i];
        box[axis] = motes_min(a, b) - reach;
        box[axis + 3] = motes_max(a, b) + reach;
        const float min = tree->min[axis];
        const float first = (motes_max(box[axis], min) - min) * tree->cells_per_metre;
        const float end = (motes_min(box[axis + 3], tree->max[axis]) - min) * tree->cells_per_metre;
        if (end - first > MOTES_LISTED_SPAN) {
            return false;
        }
        const float cell = floorf(motes_min(first, tree->last[axis]));
        fits = fits && !(end - cell > MOTES_SHORTCUT_SPAN);
        place += (size_t)cell * (size_t)tree->strides[axis];
    }
    *node = fits ? motes_word_at(tree->shortcuts, place) : 0;
    return true;
}

static bool meets_child(const motes_tree *tree, const motes_packed_node *node, uint32_t child,
                        const float box[6]) {
    for (int axis = 0; axis < 3; axis++) {
        const uint32_t span = node->spans[axis][child];
        if ((span & 0xffff) > motes_tree_step(tree, axis, box[axis + 3]) ||
            (span >> 16) > MOTES_LAST_STEP - motes_tree_step(tree, axis, box[axis])) {
            return false;
        }
    }
    return true;
}

static void kernel_list_candidates(const motes_tree *tree, const motes_paths *paths,
                                   const uint64_t *lanes, motes_candidates *out) {
    uint32_t queue[MOTES_MOST_CANDIDATES], queued = 0;
    float boxes[MOTES_LISTED_LANES][6];
    memset(out->unlisted, 0, sizeof out->unlisted);
    out->count = 0;
    for (uint32_t i = 0, node = 0; i < paths->count; i++) {
        if (!motes_bit(lanes, i)) {
            continue;
        }
        if (start_walk(tree, paths, i, out->ends[i % MOTES_LISTED_LANES],
                       boxes[i % MOTES_LISTED_LANES], &node)) {
            queue[queued++] = node | i << MOTES_PAIR_SHIFT;
        } else {
            motes_set_bit(out->unlisted, i);
        }
    }
    for (uint32_t next = 0; next < queued; next++) {
        const uint32_t lane = motes_pair_lane(queue[next]);
        if (queued + MOTES_BRANCHES > MOTES_MOST_CANDIDATES ||
            out->count + MOTES_BRANCHES > MOTES_MOST_CANDIDATES) {
            motes_set_bit(out->unlisted, lane);
            continue;
        }
        const motes_packed_node *node = &tree->nodes[queue[next] & MOTES_PAIR_INDEX];
        for (uint32_t k = 0; k < MOTES_BRANCHES; k++) {
            if (!meets_child(tree, node, k, boxes[lane % MOTES_LISTED_LANES])) {
                continue;
            }
            const uint32_t pair = (node->children[k] & MOTES_PAIR_INDEX) | lane << MOTES_PAIR_SHIFT;
            if (node->children[k] & MOTES_LEAF) {
                out->pairs[out->count++] = pair;
            } else {
                queue[queued++] = pair;
            }
        }
    }
}

static float along_normal(const float plane[4], const float point[3]) {
    return plane[0] * point[0] + plane[1] * point[1] + plane[2] * point[2];
}

static void kernel_cull_candidates(const motes_tree *tree, motes_candidates *c) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < c->count; i++) {
        const uint32_t pair = c->pairs[i];
        const float *ends = c->ends[motes_pair_lane(pair) % MOTES_LISTED_LANES], reach = ends[3],
                    error = ends[7];
        float off = 0, beside = 0;
        bool over = true;
        for (int k = 0; k < 4; k++) {
            const float *plane = tree->prisms[pair & MOTES_PAIR_INDEX].planes[k];
            const float a = along_normal(plane, ends), b = along_normal(plane, ends + 4);
            const float least = motes_min(a, b) - plane[3], most = motes_max(a, b) - plane[3];
            if (k == 0) {
                off = motes_max(motes_max(least, -most), 0);
            } else {
                beside = motes_max(least, beside);
                over = over && most + error < 0;
            }
        }
        if (off * off + beside * beside <= reach * reach) {
            c->pairs[kept++] = over ? pair | MOTES_OVER_FACE : pair;
        }
    }
    c->count = kept;
}
