#include "geometry/navmesh/cells.h"

#include "base/error.h"
#include "base/memory.h"

enum {
    MOST_CELLS_ALONG = 4096,
    /* With more than this for each triangle, they are mostly slivers, and cells are made larger. */
    MOST_ITEMS_EACH = 24
};

static uint32_t cell_along(float metres, float cell, uint32_t count) {
    return (uint32_t)motes_min(motes_max(metres / cell, 0), (float)(count - 1));
}

motes_nav_cells motes_nav_cells_of(const motes_nav_grid *grid, motes_xz min, motes_xz max) {
    min = xz_sub(min, grid->origin);
    max = xz_sub(max, grid->origin);
    return (motes_nav_cells){
        cell_along(min.x, grid->cell, grid->width), cell_along(min.z, grid->cell, grid->depth),
        cell_along(max.x, grid->cell, grid->width), cell_along(max.z, grid->cell, grid->depth)};
}

/* The least and greatest x of the triangle's part between two values of z. */
static motes_range span_between(const motes_nav_triangle *t, float low, float high) {
    motes_range span = {INFINITY, -INFINITY};
    for (uint32_t k = 0; k < 3; k++) {
        const motes_xz a = motes_left_end(t, k), b = motes_right_end(t, k);
        if (motes_max(a.z, b.z) < low || motes_min(a.z, b.z) > high) {
            continue;
        }
        for (int end = 0; end < 2; end++) {
            const motes_xz from = end ? b : a, way = xz_sub(end ? a : b, from);
            const float rise = motes_min(motes_max(from.z, low), high) - from.z;
            const float x = rise == 0 ? from.x : from.x + way.x * (rise / way.z);
            span = (motes_range){motes_min(span.min, x), motes_max(span.max, x)};
        }
    }
    return span;
}

/* Counts the triangle in its cells, or with `items` lists it there. Returns how many they are. */
static uint32_t enter_cells(const motes_navmesh *mesh, uint32_t index, uint32_t *items) {
    const motes_nav_grid *grid = &mesh->grid;
    const motes_nav_triangle *t = &mesh->triangles[index];
    const float skin = 2 * mesh->skin;
    const motes_vec3 min = vec3_min(vec3_min(t->corners[0], t->corners[1]), t->corners[2]),
                     max = vec3_max(vec3_max(t->corners[0], t->corners[1]), t->corners[2]);
    const motes_nav_cells rows = motes_nav_cells_of(grid, xz(0, min.z - skin), xz(0, max.z + skin));
    uint32_t count = 0;
    for (uint32_t z = rows.z; z <= rows.last_z; z++) {
        const float low = grid->origin.z + (float)z * grid->cell;
        const motes_range span = span_between(t, low - skin, low + grid->cell + skin);
        const motes_nav_cells row =
            motes_nav_cells_of(grid, xz(span.min - skin, 0), xz(span.max + skin, 0));
        for (uint32_t x = row.x; x <= row.last_x; x++, count++) {
            if (items) {
                items[--grid->starts[z * grid->width + x]] = index;
            } else if (grid->starts) {
                grid->starts[z * grid->width + x]++;
            }
        }
    }
    return count;
}

/* Returns whether cells of this size have few enough items. */
static bool try_cell(motes_navmesh *mesh, motes_xz size, float cell) {
    motes_nav_grid *grid = &mesh->grid;
    grid->cell = cell;
    grid->width = (uint32_t)(size.x / cell) + 1;
    grid->depth = (uint32_t)(size.z / cell) + 1;
    grid->item_count = 0;
    const uint32_t most = MOST_ITEMS_EACH * mesh->count;
    for (uint32_t t = 0; t < mesh->count && grid->item_count <= most; t++) {
        grid->item_count += enter_cells(mesh, t, NULL);
    }
    return grid->item_count <= most;
}

static size_t cell_count(const motes_nav_grid *grid) {
    return (size_t)grid->width * grid->depth;
}

motes_status motes_nav_grid_build(motes_navmesh *mesh, const motes_allocator *allocator) {
    motes_nav_grid *grid = &mesh->grid;
    motes_vec3 min = vec3_all(INFINITY), max = vec3_all(-INFINITY);
    for (uint32_t t = 0; t < mesh->count; t++) {
        for (int k = 0; k < 3; k++) {
            min = vec3_min(min, mesh->triangles[t].corners[k]);
            max = vec3_max(max, mesh->triangles[t].corners[k]);
        }
    }
    grid->origin = xz_of(min);
    const motes_xz size = xz_of(vec3_sub(max, min));
    float cell = motes_max(sqrtf(size.x * size.z / (float)mesh->count),
                           motes_max(size.x, size.z) / MOST_CELLS_ALONG);
    while (!try_cell(mesh, size, cell)) {
        cell *= 2;
    }
    grid->starts = motes_allocate(allocator, cell_count(grid) + 1, sizeof(uint32_t), "a surface");
    grid->items = motes_allocate(allocator, grid->item_count, sizeof(uint32_t), "a surface");
    if (!grid->starts || !grid->items) {
        return MOTES_ERROR_MEMORY;
    }
    memset(grid->starts, 0, (cell_count(grid) + 1) * sizeof(uint32_t));
    for (uint32_t t = 0; t < mesh->count; t++) {
        enter_cells(mesh, t, NULL);
    }
    for (size_t c = 0; c < cell_count(grid); c++) {
        grid->starts[c + 1] += grid->starts[c];
    }
    for (uint32_t t = mesh->count; t-- > 0;) {
        enter_cells(mesh, t, grid->items);
    }
    return MOTES_OK;
}

void motes_nav_grid_release(motes_nav_grid *grid, const motes_allocator *allocator) {
    motes_release(allocator, grid->starts, cell_count(grid) + 1, sizeof(uint32_t));
    motes_release(allocator, grid->items, grid->item_count, sizeof(uint32_t));
    *grid = (motes_nav_grid){0};
}
