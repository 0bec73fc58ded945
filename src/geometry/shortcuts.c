/* The tree as the kernels walk it: packed, and with a coarse grid over it. Each cell has a node of
 * its own, whose children are the lowest parts of the tree that hold all the triangles in and just
 * beyond the cell, so a short path skips the upper levels. */
#include "base/memory.h"
#include "geometry/parts.h"

enum {
    TRIANGLES_PER_CELL = 4,
    FEWEST_CELLS = 64,
    MOST_CELLS_ACROSS = 1024
};

#define ROUNDING 0.01 /* cells: more than that of a position in floats */

typedef struct branch {
    motes_aabb bounds;
    uint32_t child;
    bool is_final;
} branch;

/* Parts of the tree that do not overlap. */
typedef struct cut {
    branch branches[2 * MOTES_BRANCHES];
    uint32_t count;
} cut;

typedef struct region {
    double min[3], max[3];
} region;

static double cells_across(const motes_tree *tree, int axis) {
    return floor(((double)tree->max[axis] - tree->min[axis]) * tree->cells_per_metre) + 1;
}

static size_t lay_out(motes_mesh *mesh) {
    motes_tree *tree = &mesh->tree;
    double longest = 0;
    for (int axis = 0; axis < 3; axis++) {
        tree->min[axis] = vec3_axis(mesh->bounds.min, axis);
        tree->max[axis] = vec3_axis(mesh->bounds.max, axis);
        const double size = fmax((double)tree->max[axis] - tree->min[axis], 1e-9);
        tree->steps_per_metre[axis] = (float)(MOTES_LAST_STEP / size);
        longest = fmax(longest, size);
    }
    const uint32_t wanted = mesh->triangle_count / TRIANGLES_PER_CELL + FEWEST_CELLS;
    tree->cells_per_metre = (float)(MOST_CELLS_ACROSS / longest);
    while (cells_across(tree, 0) * cells_across(tree, 1) * cells_across(tree, 2) > wanted) {
        tree->cells_per_metre *= 0.95f;
    }
    size_t cells = 1;
    for (int axis = 0; axis < 3; axis++) {
        tree->last[axis] = (float)(cells_across(tree, axis) - 1);
        tree->strides[axis] = (float)cells;
        cells *= (size_t)cells_across(tree, axis);
    }
    return cells;
}

static region region_of(const motes_tree *tree, size_t place) {
    region made;
    for (int axis = 0; axis < 3; axis++) {
        const size_t cell = place / (size_t)tree->strides[axis] % ((size_t)tree->last[axis] + 1);
        const double size = 1.0 / tree->cells_per_metre;
        made.min[axis] = tree->min[axis] + ((double)cell - ROUNDING) * size;
        made.max[axis] = tree->min[axis] + ((double)cell + MOTES_SHORTCUT_SPAN + ROUNDING) * size;
    }
    return made;
}

static void add_children(cut *c, const motes_node *node, const region *r) {
    for (uint32_t k = 0; k < MOTES_BRANCHES; k++) {
        bool meets = true;
        for (int axis = 0; axis < 3; axis++) {
            meets &= node->boxes.planes[axis][k] <= r->max[axis];
            meets &= node->boxes.planes[axis + 3][k] >= r->min[axis];
        }
        if (meets) {
            c->branches[c->count++] =
                (branch){{VEC3_AT(node->boxes.planes, k), VEC3_AT(node->boxes.planes + 3, k)},
                         node->children[k],
                         (node->children[k] & MOTES_LEAF) != 0};
        }
    }
}

/* Opens the branch with the most triangles, for as long as its children fit in one node. */
static void find_cut(const motes_node *nodes, const region *r, cut *c) {
    c->count = 0;
    add_children(c, nodes, r);
    for (;;) {
        branch *fullest = NULL;
        for (branch *b = c->branches; b < c->branches + c->count; b++) {
            if (!b->is_final && (!fullest || nodes[b->child].count > nodes[fullest->child].count)) {
                fullest = b;
            }
        }
        if (!fullest) {
            return;
        }
        const uint32_t before = c->count;
        add_children(c, &nodes[fullest->child], r);
        if (c->count - 1 <= MOTES_BRANCHES) {
            *fullest = c->branches[--c->count];
        } else {
            c->count = before;
            fullest->is_final = true;
        }
    }
}

static motes_packed_node packed(const motes_tree *tree, const cut *c) {
    motes_packed_node node;
    for (uint32_t k = 0; k < MOTES_BRANCHES; k++) {
        node.children[k] = k < c->count ? c->branches[k].child : 0;
        for (int axis = 0; axis < 3; axis++) {
            node.spans[axis][k] = MOTES_NO_SPAN;
        }
        for (int axis = 0; k < c->count && axis < 3; axis++) {
            const motes_aabb *bounds = &c->branches[k].bounds;
            const uint32_t first = motes_tree_step(tree, axis, vec3_axis(bounds->min, axis));
            const uint32_t last = motes_tree_step(tree, axis, vec3_axis(bounds->max, axis));
            node.spans[axis][k] = first | (MOTES_LAST_STEP - last) << 16;
        }
    }
    return node;
}

motes_status motes_shortcuts_build(motes_mesh *mesh, const motes_allocator *allocator) {
    motes_tree *tree = &mesh->tree;
    mesh->shortcut_count = lay_out(mesh);
    mesh->shortcuts =
        motes_allocate(allocator, mesh->shortcut_count, sizeof(float), "a mesh's grid");
    if (!mesh->shortcuts) {
        return MOTES_ERROR_MEMORY;
    }
    mesh->packed_capacity = mesh->node_count + 1 + mesh->shortcut_count;
    motes_packed_node *nodes = mesh->packed_nodes =
        motes_allocate(allocator, mesh->packed_capacity, sizeof *nodes, "a mesh's tree");
    if (!nodes) {
        return MOTES_ERROR_MEMORY;
    }
    const region everywhere = {{-FLT_MAX, -FLT_MAX, -FLT_MAX}, {FLT_MAX, FLT_MAX, FLT_MAX}};
    cut c = {.count = 0};
    const uint32_t empty = mesh->node_count;
    nodes[empty] = packed(tree, &c);
    for (uint32_t n = 0; n < mesh->node_count; n++) {
        c.count = 0;
        add_children(&c, &mesh->nodes[n], &everywhere);
        nodes[n] = packed(tree, &c);
    }
    uint32_t count = empty + 1;
    for (size_t place = 0; place < mesh->shortcut_count; place++) {
        const region r = region_of(tree, place);
        find_cut(mesh->nodes, &r, &c);
        motes_set_word(mesh->shortcuts, place, c.count > 0 ? count : empty);
        if (c.count > 0) {
            nodes[count++] = packed(tree, &c);
        }
    }
    tree->nodes = nodes;
    tree->shortcuts = mesh->shortcuts;
    return MOTES_OK;
}
