/* A tree with eight boxes a node and one triangle a leaf, built breadth first by the binned
 * surface area heuristic (Wald 2007). */
#include "base/error.h"
#include "base/memory.h"
#include "geometry/parts.h"

enum {
    BINS = 16,
    /* From here on parts are halved, which divides any count down to one in the levels left. */
    BALANCED_DEPTH = MOTES_MAX_DEPTH - 12
};

typedef struct item {
    motes_aabb bounds;
    uint32_t triangle;
} item;

typedef struct part {
    motes_aabb bounds;
    uint32_t first, count;
} part;

static double half_area(motes_aabb bounds) {
    dvec size = dvec_between(bounds.min, bounds.max);
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

static part part_of(const item *items, uint32_t first, uint32_t count) {
    part made = {bounds_empty(), first, count};
    for (uint32_t i = first; i < first + count; i++) {
        made.bounds = bounds_joined(made.bounds, items[i].bounds);
    }
    return made;
}

static void merge(part *into, const part *other) {
    into->bounds = bounds_joined(into->bounds, other->bounds);
    into->count += other->count;
}

typedef struct binning {
    int axis;
    double start, scale;
} binning;

static motes_vec3 twice_centre(const item *it) {
    return vec3_add(it->bounds.min, it->bounds.max);
}

static binning binning_of(const item *items, uint32_t count) {
    motes_aabb centres = bounds_empty();
    for (uint32_t i = 0; i < count; i++) {
        motes_vec3 centre = twice_centre(&items[i]);
        centres = bounds_joined(centres, (motes_aabb){centre, centre});
    }
    motes_vec3 size = vec3_sub(centres.max, centres.min);
    int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    double width = vec3_axis(size, axis);
    return (binning){axis, vec3_axis(centres.min, axis), width > 0 ? (BINS - 0.01) / width : 0};
}

static int bin_of(const binning *bins, const item *it) {
    return (int)((vec3_axis(twice_centre(it), bins->axis) - bins->start) * bins->scale);
}

/* Gives the first bin of the upper half, or 0 if all is in one bin. */
static int cheapest_cut(const part bins[BINS], part halves[2]) {
    part above[BINS], below = bins[0];
    above[BINS - 1] = bins[BINS - 1];
    for (int b = BINS - 2; b > 0; b--) {
        above[b] = above[b + 1];
        merge(&above[b], &bins[b]);
    }
    int cut = 0;
    double least = INFINITY;
    for (int b = 1; b < BINS && above[b].count > 0; b++) {
        double cost =
            half_area(below.bounds) * below.count + half_area(above[b].bounds) * above[b].count;
        if (cost < least) {
            least = cost;
            cut = b;
            halves[0] = below;
            halves[1] = above[b];
        }
        merge(&below, &bins[b]);
    }
    return cut;
}

static bool split_by_area(item *items, part whole, part halves[2]) {
    items += whole.first;
    binning rule = binning_of(items, whole.count);
    part bins[BINS];
    for (int b = 0; b < BINS; b++) {
        bins[b] = (part){bounds_empty(), whole.first, 0};
    }
    for (uint32_t i = 0; i < whole.count; i++) {
        merge(&bins[bin_of(&rule, &items[i])], &(part){items[i].bounds, 0, 1});
    }
    int cut = cheapest_cut(bins, halves);
    if (cut == 0) {
        return false;
    }
    for (uint32_t i = 0, lower = 0; i < whole.count; i++) {
        item moved = items[i];
        items[i] = items[lower];
        items[lower] = moved;
        lower += bin_of(&rule, &moved) < cut;
    }
    halves[1].first += halves[0].count;
    return true;
}

/* Splits the fullest part until there are eight, or each fits a node of its own. */
static uint32_t divide(item *items, const motes_node *node, part parts[MOTES_BRANCHES]) {
    if (node->count <= MOTES_BRANCHES) {
        for (uint32_t i = 0; i < node->count; i++) {
            parts[i] = part_of(items, node->first + i, 1);
        }
        return node->count;
    }
    uint32_t count = 1;
    parts[0] = (part){bounds_empty(), node->first, node->count};
    while (count < MOTES_BRANCHES) {
        part *fullest = parts, halves[2];
        for (uint32_t p = 1; p < count; p++) {
            fullest = parts[p].count > fullest->count ? &parts[p] : fullest;
        }
        if (fullest->count <= MOTES_BRANCHES) {
            break;
        }
        if (node->depth >= BALANCED_DEPTH || !split_by_area(items, *fullest, halves)) {
            uint32_t half = fullest->count / 2;
            halves[0] = part_of(items, fullest->first, half);
            halves[1] = part_of(items, fullest->first + half, fullest->count - half);
        }
        *fullest = halves[0];
        parts[count++] = halves[1];
    }
    return count;
}

static motes_status resize(motes_mesh *mesh, uint32_t capacity, const motes_allocator *allocator) {
    motes_node *nodes = motes_allocate(allocator, capacity, sizeof *nodes, "a mesh's tree");
    if (!nodes) {
        return MOTES_ERROR_MEMORY;
    }
    if (mesh->nodes) {
        memcpy(nodes, mesh->nodes, mesh->node_count * sizeof *nodes);
    }
    motes_release(allocator, mesh->nodes, mesh->node_capacity, sizeof *nodes);
    mesh->nodes = nodes;
    mesh->node_capacity = capacity;
    return MOTES_OK;
}

static void fill_node(motes_mesh *mesh, motes_node *node, item *items) {
    part parts[MOTES_BRANCHES];
    uint32_t count = divide(items, node, parts);
    for (uint32_t p = 0; p < MOTES_BRANCHES; p++) {
        motes_aabb bounds = p < count ? parts[p].bounds : bounds_empty();
        VEC3_PUT(node->boxes.planes, p, bounds.min);
        VEC3_PUT(node->boxes.planes + 3, p, bounds.max);
    }
    for (uint32_t p = 0; p < count; p++) {
        if (parts[p].count == 1) {
            node->children[p] = items[parts[p].first].triangle | MOTES_LEAF;
            continue;
        }
        node->children[p] = mesh->node_count;
        mesh->nodes[mesh->node_count++] = (motes_node){
            .first = parts[p].first, .count = parts[p].count, .depth = node->depth + 1};
    }
}

static motes_status grow_tree(motes_mesh *mesh, item *items, const motes_allocator *allocator) {
    MOTES_TRY(resize(mesh, mesh->triangle_count / 4 + 1 + MOTES_BRANCHES, allocator));
    mesh->nodes[mesh->node_count++] = (motes_node){.count = mesh->triangle_count};
    for (uint32_t n = 0; n < mesh->node_count; n++) {
        if (mesh->node_count + MOTES_BRANCHES > mesh->node_capacity) {
            MOTES_TRY(resize(mesh, mesh->node_capacity / 2 * 3 + MOTES_BRANCHES, allocator));
        }
        fill_node(mesh, &mesh->nodes[n], items);
    }
    return MOTES_OK;
}

motes_status motes_bvh_build(motes_mesh *mesh, const motes_allocator *allocator) {
    item *items = motes_allocate(allocator, mesh->triangle_count, sizeof *items, "a mesh's tree");
    if (!items) {
        return MOTES_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        items[i] = (item){triangle_bounds(&mesh->triangles[i]), i};
    }
    motes_status status = grow_tree(mesh, items, allocator);
    motes_release(allocator, items, mesh->triangle_count, sizeof *items);
    return status;
}
