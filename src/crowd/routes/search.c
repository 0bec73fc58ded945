#include "crowd/routes/search.h"

/* An entry is an estimate's bits and then a triangle, so that no two are equal. */
static void push(motes_search *s, uint32_t triangle, float estimate) {
    const uint64_t entry = (uint64_t)motes_word_at(&estimate, 0) << 32 | triangle;
    uint32_t at = s->heap_count++;
    for (; at > 0 && s->heap[(at - 1) / 2] > entry; at = (at - 1) / 2) {
        s->heap[at] = s->heap[(at - 1) / 2];
    }
    s->heap[at] = entry;
}

static uint32_t pop(motes_search *s) {
    uint64_t *heap = s->heap;
    const uint32_t first = (uint32_t)heap[0], count = --s->heap_count;
    const uint64_t last = heap[count];
    uint32_t at = 0;
    for (uint32_t child = 1; child < count; at = child, child = 2 * child + 1) {
        child += heap[child + 1] < heap[child];
        if (last <= heap[child]) {
            break;
        }
        heap[at] = heap[child];
    }
    heap[at] = last;
    return first;
}

static void offer(motes_search *s, uint32_t triangle, uint32_t exit,
                  const motes_search_node *node) {
    if (s->exits[triangle] == MOTES_NO_EXIT) {
        s->touched[s->touched_count++] = triangle;
    } else if (!(node->estimate < s->nodes[triangle].estimate)) {
        return;
    }
    s->exits[triangle] = (uint8_t)(exit + MOTES_TENTATIVE);
    s->nodes[triangle] = *node;
    push(s, triangle, node->estimate);
}

/* The string of `from`, led on through a portal. */
static motes_search_node through(const motes_search_node *from, motes_xz left, motes_xz right) {
    const motes_xz to_left = xz_sub(left, from->root), to_right = xz_sub(right, from->root);
    const motes_xz left_ray = xz_sub(from->left, from->root),
                   right_ray = xz_sub(from->right, from->root);
    motes_search_node node = {from->root, left, right, from->length, 0};
    if (xz_cross(left_ray, to_right) < 0 ||
        (xz_cross(left_ray, to_right) == 0 && xz_cross(left_ray, to_left) < 0)) {
        node.root = from->left;
        node.length += xz_length(left_ray);
    } else if (xz_cross(right_ray, to_left) > 0 ||
               (xz_cross(right_ray, to_left) == 0 && xz_cross(right_ray, to_right) > 0)) {
        node.root = from->right;
        node.length += xz_length(right_ray);
    } else {
        node.left = xz_cross(left_ray, to_left) < 0 ? from->left : left;
        node.right = xz_cross(right_ray, to_right) > 0 ? from->right : right;
    }
    return node;
}

/* The shortest way from `root` through the portal, and on to the walker if there is one. */
static float least_way(const motes_search *s, motes_xz root, motes_xz left, motes_xz right) {
    if (s->order.walker.triangle == MOTES_NAV_NONE) {
        return xz_distance(root, xz_on_segment(left, right, root));
    }
    const motes_xz way = xz_sub(right, left), walker = s->order.walker.at;
    const motes_xz a = xz_sub(root, left), b = xz_sub(walker, left);
    const float before = fabsf(xz_cross(way, a)), after = fabsf(xz_cross(way, b));
    const float share =
        (xz_dot(way, a) * after + xz_dot(way, b) * before) / (xz_dot(way, way) * (before + after));
    const motes_xz crossing = xz_along(left, way, motes_min(motes_max(share, 0), 1));
    return xz_distance(root, crossing) + xz_distance(crossing, walker);
}

static void visit(motes_search *s, uint32_t index) {
    const motes_nav_triangle *t = &s->mesh->triangles[index];
    for (uint32_t k = 0; k < 3; k++) {
        const uint32_t link = t->links[k];
        if (link == MOTES_NAV_NONE || s->exits[link / 4] <= MOTES_AT_GOAL ||
            s->closed[index] >> k & 1) {
            continue;
        }
        const motes_xz left = motes_left_end(t, k), right = motes_right_end(t, k);
        motes_search_node node = through(&s->nodes[index], left, right);
        node.estimate = node.length + least_way(s, node.root, left, right);
        offer(s, link / 4, link % 4, &node);
    }
}

void motes_search_begin(motes_search *s, motes_nav_spot goal, motes_nav_spot walker) {
    while (s->touched_count > 0) {
        s->exits[s->touched[--s->touched_count]] = MOTES_NO_EXIT;
    }
    s->heap_count = 0;
    s->order = (motes_search_order){goal, walker, 0};
    if (goal.triangle != MOTES_NAV_NONE) {
        /* A wedge whose sides have no length hides nothing. */
        offer(s, goal.triangle, MOTES_AT_GOAL,
              &(motes_search_node){goal.at, goal.at, goal.at, 0, 0});
    }
}

uint32_t motes_search_continue(motes_search *s, uint32_t most) {
    uint32_t count = 0;
    while (count < most && !motes_search_is_over(s)) {
        const uint32_t index = pop(s);
        if (s->exits[index] > MOTES_AT_GOAL) {
            s->exits[index] = (uint8_t)(s->exits[index] - MOTES_TENTATIVE);
            visit(s, index);
            count++;
        }
    }
    s->order.visited += count;
    return count;
}
