/* The grid that tells, in one look-up, that a path is nowhere near the mesh. */
#include "base/memory.h"
#include "geometry/mesh.h"
#include "geometry/parts.h"

enum {
    CELLS_PER_TRIANGLE = 8,
    FEWEST_CELLS = 4096,
    MOST_CELLS = 1 << 21, /* so that a float holds a cell's place exactly */
    MOST_CELLS_ACROSS = 1024,
    MARKS_PER_CELL = 4, /* bounds the work for a mesh of many long triangles */
    CLEAREST = 254
};

/* The cells have a border one deep, so that each has all its neighbours. */
typedef struct layout {
    dvec origin;
    double scale; /* cells a metre */
    size_t counts[3], strides[3];
} layout;

typedef struct block {
    size_t first[3], last[3];
} block;

static block block_of(const layout *grid, motes_aabb bounds) {
    dvec a = dvec_scale(dvec_sub(dvec_of(bounds.min), grid->origin), grid->scale);
    dvec b = dvec_scale(dvec_sub(dvec_of(bounds.max), grid->origin), grid->scale);
    return (block){{(uint32_t)a.x, (uint32_t)a.y, (uint32_t)a.z},
                   {(uint32_t)b.x, (uint32_t)b.y, (uint32_t)b.z}};
}

static double volume(block cells, size_t border) {
    double product = 1;
    for (int axis = 0; axis < 3; axis++) {
        product *= (double)(cells.last[axis] - cells.first[axis] + 1 + 2 * border);
    }
    return product;
}

static double marks_needed(const motes_mesh *mesh, const layout *grid) {
    double marks = 0;
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        marks += volume(block_of(grid, triangle_bounds(&mesh->triangles[i])), 0);
    }
    return marks;
}

static layout choose_layout(const motes_mesh *mesh) {
    dvec size = dvec_between(mesh->bounds.min, mesh->bounds.max);
    double longest = fmax(fmax(size.x, size.y), fmax(size.z, 1e-9));
    double wanted = (double)mesh->triangle_count * CELLS_PER_TRIANGLE + FEWEST_CELLS;
    layout grid = {.origin = dvec_of(mesh->bounds.min),
                   .scale = (float)(MOST_CELLS_ACROSS / longest)};
    while (volume(block_of(&grid, mesh->bounds), 1) > fmin(wanted, MOST_CELLS)) {
        grid.scale = (float)(grid.scale * 0.95);
    }
    while (marks_needed(mesh, &grid) > MARKS_PER_CELL * wanted) {
        grid.scale = (float)(grid.scale * 0.75);
    }
    block all = block_of(&grid, mesh->bounds);
    for (int axis = 0; axis < 3; axis++) {
        grid.counts[axis] = all.last[axis] + 1;
        grid.strides[axis] = axis == 0 ? 1 : grid.strides[axis - 1] * (grid.counts[axis - 1] + 2);
    }
    return grid;
}

/* Zeroes the cells within the triangle's bounds that its plane passes through. */
static void mark(uint8_t *cells, const layout *grid, const motes_triangle *triangle) {
    block in = block_of(grid, triangle_bounds(triangle));
    dvec normal = triangle_cross(triangle);
    dvec corner = dvec_scale(dvec_sub(dvec_of(triangle->corners[0]), grid->origin), grid->scale);
    double reach = dvec_taxicab(normal) * MOTES_CELL_MARGIN;
    for (size_t z = in.first[2]; z <= in.last[2]; z++) {
        for (size_t y = in.first[1]; y <= in.last[1]; y++) {
            for (size_t x = in.first[0]; x <= in.last[0]; x++) {
                dvec middle = {(double)x + 0.5, (double)y + 0.5, (double)z + 0.5};
                if (fabs(dvec_dot(normal, dvec_sub(middle, corner))) <= reach) {
                    cells[x + y * grid->strides[1] + z * grid->strides[2]] = 0;
                }
            }
        }
    }
}

/* A solid fills a column from its highest marked cell down to its lowest, or to the bottom. */
static void fill_column(uint8_t *column, const layout *grid, bool to_bottom) {
    size_t stride = grid->strides[1], first = 0, end = grid->counts[1];
    while (end > 0 && column[(end - 1) * stride] != 0) {
        end--;
    }
    while (!to_bottom && first < end && column[first * stride] != 0) {
        first++;
    }
    for (size_t y = first; y < end; y++) {
        column[y * stride] = 0;
    }
}

static uint8_t lesser(uint8_t a, uint8_t b) {
    return a < b ? a : b;
}

static void spread_from_row(uint8_t *restrict row, const uint8_t *restrict other, ptrdiff_t count) {
    for (ptrdiff_t x = 0; x < count; x++) {
        uint8_t least = lesser(lesser(other[x - 1], other[x]), other[x + 1]);
        row[x] = lesser(row[x], (uint8_t)(least + 1));
    }
}

/* One of the two passes of a chessboard distance transform (Rosenfeld and Pfaltz 1966). */
static void spread(uint8_t *cells, const layout *grid, ptrdiff_t way) {
    ptrdiff_t count = (ptrdiff_t)grid->counts[0];
    ptrdiff_t up = way * (ptrdiff_t)grid->strides[1], on = way * (ptrdiff_t)grid->strides[2];
    if (way < 0) {
        cells +=
            (grid->counts[1] - 1) * grid->strides[1] + (grid->counts[2] - 1) * grid->strides[2];
    }
    for (ptrdiff_t z = 0; z < (ptrdiff_t)grid->counts[2]; z++) {
        for (ptrdiff_t y = 0; y < (ptrdiff_t)grid->counts[1]; y++) {
            uint8_t *row = cells + z * on + y * up;
            spread_from_row(row, row - up, count);
            for (ptrdiff_t side = -1; side <= 1; side++) {
                spread_from_row(row, row - on + side * up, count);
            }
            uint8_t *cell = way > 0 ? row : row + count - 1, before = CLEAREST;
            for (ptrdiff_t x = 0; x < count; x++, cell += way) {
                before = *cell = lesser(*cell, (uint8_t)(before + 1));
            }
        }
    }
}

static void describe(motes_mesh *mesh, const layout *grid, const uint8_t *cells) {
    motes_clearance *out = &mesh->clearance;
    motes_vec3 min, max;
    motes_mesh_bounds(mesh, &min, &max);
    for (int axis = 0; axis < 3; axis++) {
        out->min[axis] = vec3_axis(min, axis);
        out->max[axis] = vec3_axis(max, axis);
        out->origin[axis] = vec3_axis(mesh->bounds.min, axis);
        out->last[axis] = (float)(grid->counts[axis] - 1);
        out->strides[axis] = (float)grid->strides[axis];
    }
    out->cells_per_metre = (float)grid->scale;
    /* Doubles round too, which matters to a particle near the origin of a vast triangle. */
    out->least_tolerance = 0x1p-42f * bounds_magnitude(mesh->bounds);
    out->cells = cells;
}

motes_status motes_clearance_build(motes_mesh *mesh, const motes_allocator *allocator) {
    layout grid = choose_layout(mesh);
    mesh->cell_count = grid.strides[2] * (grid.counts[2] + 2);
    mesh->cells = motes_allocate(allocator, mesh->cell_count, 1, "a mesh's grid");
    if (!mesh->cells) {
        return MOTES_ERROR_MEMORY;
    }
    memset(mesh->cells, CLEAREST, mesh->cell_count);
    uint8_t *cells = mesh->cells + 1 + grid.strides[1] + grid.strides[2];
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        mark(cells, &grid, &mesh->triangles[i]);
    }
    for (size_t z = 0; mesh->def.type != MOTES_GEOMETRY_MESH && z < grid.counts[2]; z++) {
        for (size_t x = 0; x < grid.counts[0]; x++) {
            fill_column(cells + x + z * grid.strides[2], &grid,
                        mesh->def.type == MOTES_GEOMETRY_HEIGHTFIELD);
        }
    }
    spread(cells, &grid, 1);
    spread(cells, &grid, -1);
    describe(mesh, &grid, cells);
    return MOTES_OK;
}
