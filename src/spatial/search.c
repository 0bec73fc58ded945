#include "spatial/search.h"

#include "base/vec3.h"

/* The best so far are a heap with the farthest on top. Distances stay squared until the end. */
typedef struct search {
    const motes_grid *grid;
    const motes_kernels *kernels;
    motes_vec3 centre;
    motes_neighbor *heap;
    uint32_t most, kept;
    uint32_t inside, scanned;
} search;

static bool is_nearer(const motes_neighbor *a, const motes_neighbor *b) {
    return a->distance < b->distance || (a->distance == b->distance && a->place < b->place);
}

static void replace_top(motes_neighbor *heap, size_t count, motes_neighbor item) {
    size_t at = 0;
    for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && is_nearer(&heap[child], &heap[child + 1]);
        if (!is_nearer(&item, &heap[child])) {
            break;
        }
        heap[at] = heap[child];
    }
    heap[at] = item;
}

static void offer(search *s, motes_neighbor item) {
    if (s->kept < s->most) {
        size_t at = s->kept++;
        for (; at > 0 && is_nearer(&s->heap[(at - 1) / 2], &item); at = (at - 1) / 2) {
            s->heap[at] = s->heap[(at - 1) / 2];
        }
        s->heap[at] = item;
    } else if (is_nearer(&item, &s->heap[0])) {
        replace_top(s->heap, s->kept, item);
    }
}

static void scan_run(search *s, motes_ball *ball, motes_run run) {
    uint32_t places[MOTES_BATCH + MOTES_GROUP];
    float squares[MOTES_BATCH + MOTES_GROUP];
    s->scanned += run.end - run.first;
    for (uint32_t first = run.first; first < run.end; first += MOTES_BATCH) {
        motes_run part = {first, run.end - first < MOTES_BATCH ? run.end : first + MOTES_BATCH};
        uint32_t count = s->kernels->within_ball(ball, (const float *const *)s->grid->position,
                                                 part, places, squares);
        s->inside += count;
        for (uint32_t i = 0; s->most > 0 && i < count; i++) {
            offer(s, (motes_neighbor){0, squares[i], s->grid->index[places[i]]});
        }
        if (s->most > 0 && s->kept == s->most) {
            ball->squared_radius = s->heap[0].distance;
        }
    }
}

static void scan(search *s, float radius) {
    motes_ball ball = {{s->centre.x, s->centre.y, s->centre.z}, radius * radius};
    /* The box allows for the rounding, underflow and overflow of squares. */
    float half = ball.squared_radius < INFINITY ? radius * 1.000001f + 1e-18f : INFINITY;
    float low[3], high[3];
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = ball.centre[axis] - half;
        high[axis] = ball.centre[axis] + half;
    }
    motes_run runs[MOTES_GRID_MOST_RUNS];
    s->kept = s->inside = s->scanned = 0;
    for (uint32_t r = 0, count = motes_grid_box(s->grid, low, high, runs); r < count; r++) {
        scan_run(s, &ball, runs[r]);
    }
}

uint32_t motes_count_within(const motes_grid *grid, const motes_kernels *kernels, motes_vec3 centre,
                            float radius) {
    search s = {.grid = grid, .kernels = kernels, .centre = centre};
    scan(&s, radius);
    return s.inside;
}

uint32_t motes_find_nearest(const motes_grid *grid, const motes_kernels *kernels, motes_vec3 centre,
                            motes_range radius, uint32_t most, motes_neighbor *found) {
    search s = {.grid = grid, .kernels = kernels, .centre = centre, .heap = found, .most = most};
    float tried = motes_min(radius.min, radius.max);
    while (most > 0) {
        scan(&s, tried);
        if (s.kept == most || tried == radius.max) {
            break;
        }
        tried = s.scanned == grid->count ? radius.max : motes_min(2 * tried, radius.max);
    }
    for (uint32_t left = s.kept; left-- > 0;) {
        motes_neighbor farthest = found[0];
        replace_top(found, left, found[left]);
        found[left] = farthest;
        found[left].distance = sqrtf(farthest.distance);
    }
    return s.kept;
}
