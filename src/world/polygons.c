/* Geometry that is given as convex polygons. */
#include "base/memory.h"
#include "base/sized.h"
#include "objects/geometry.h"
#include "world/state.h"

static motes_status count_triangles(const uint32_t *sizes, size_t polygon_count, uint64_t *count) {
    *count = 0;
    for (size_t p = 0; p < polygon_count; p++) {
        if (sizes[p] < 3) {
            return motes_refuse("geometry", "sizes", "must be at least 3, but entry %zu is %u", p,
                                (unsigned)sizes[p]);
        }
        *count += sizes[p] - 2;
        MOTES_TRY(
            motes_check_range("geometry", "triangle_count", (double)*count, 0, MOTES_MAX_ELEMENTS));
    }
    return *count > 0 ? MOTES_OK
                      : motes_refuse("geometry", "sizes", "must give at least one polygon");
}

motes_status motes_geometry_add_polygons(motes_world *world, const motes_geometry_def *given,
                                         const uint32_t *sizes, size_t polygon_count,
                                         motes_geometry *geometry) {
    MOTES_REQUIRE(world);
    MOTES_REQUIRE(sizes);
    motes_geometry_def def;
    MOTES_TRY(motes_sized_read("motes_geometry_def", &def, sizeof def, given));
    if (!motes_has_triangles(&def) || !def.triangles) {
        return motes_refuse("geometry", "triangles",
                            "must be given, for a mesh or a walkable surface");
    }
    MOTES_TRY(count_triangles(sizes, polygon_count, &def.triangle_count));
    const size_t count = (size_t)def.triangle_count;
    uint32_t *fans = motes_allocate(&world->context.allocator, count, 3 * sizeof *fans, "polygons");
    if (!fans) {
        return MOTES_ERROR_MEMORY;
    }
    uint32_t *next = fans;
    for (size_t p = 0; p < polygon_count; def.triangles += sizes[p++]) {
        for (uint32_t k = 2; k < sizes[p]; k++) {
            *next++ = def.triangles[0];
            *next++ = def.triangles[k - 1];
            *next++ = def.triangles[k];
        }
    }
    def.triangles = fans;
    const motes_status status = motes_geometry_add(world, &def, geometry);
    motes_release(&world->context.allocator, fans, count, 3 * sizeof *fans);
    return status;
}
