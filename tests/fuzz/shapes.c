/* The readers of meshes, points and grids. */
#include "fuzz/exercise.h"
#include "fuzz/readers.h"
#include "fuzz/sandbox.h"
#include "fuzz/seals.h"
#include "io/import/grid_files.h"
#include "io/import/vector_grid.h"

#include <motes/io/mesh.h>
#include <motes/motes.h>

#include <math.h>
#include <stdlib.h>

enum {
    FEW_POINTS = 64
};

/* Rains on the geometry, or through it. */
static void use(const motes_geometry_def *def) {
    const motes_world_def host = sandbox_host();
    motes_world *world;
    EXPECT(motes_world_create(&host, &world) == MOTES_OK);
    motes_emitter_def rain;
    motes_emitter_def_init(&rain, sizeof rain);
    rain.count = 8;
    rain.position.y = 1;
    rain.velocity = (motes_vec3_range){{-30, -60, -30}, {30, 0, 30}};
    motes_collider_def collider;
    motes_collider_def_init(&collider, sizeof collider);
    collider.type = MOTES_COLLIDER_GEOMETRY;
    motes_force_def force;
    motes_force_def_init(&force, sizeof force);
    force.type = MOTES_FORCE_VECTOR_GRID;
    const bool is_flow = def->type == MOTES_GEOMETRY_VECTOR_GRID;
    if (succeeded(motes_geometry_add(world, def, is_flow ? &force.geometry : &collider.geometry)) &&
        succeeded(is_flow ? motes_force_add(world, &force, NULL)
                          : motes_collider_add(world, &collider, NULL)) &&
        succeeded(motes_emitter_add(world, &rain, NULL))) {
        exercise(world);
    } else {
        motes_world_destroy(world);
    }
}

static motes_geometry_def geometry_of(motes_geometry_type type) {
    motes_geometry_def def;
    motes_geometry_def_init(&def, sizeof def);
    def.type = type;
    return def;
}

static void use_faces(const motes_mesh_file *file, motes_geometry_type type) {
    motes_vec3 points[FEW_POINTS];
    for (size_t i = 0; i < file->point_count; i++) {
        const double *point = file->points + 3 * i;
        points[i] = (motes_vec3){(float)point[0], (float)point[1], (float)point[2]};
    }
    motes_geometry_def def = geometry_of(type);
    def.points = points;
    def.point_count = file->point_count;
    def.triangles = file->triangles;
    def.triangle_count = file->triangle_count;
    use(&def);
}

void fuzz_mesh(const char *name, char *bytes, size_t size) {
    motes_mesh_file *file;
    if (!succeeded(motes_mesh_file_load(sandbox_write(name, bytes, size), &file))) {
        return;
    }
    for (size_t i = 0; i < 3 * file->triangle_count; i++) {
        EXPECT(file->triangles[i] < file->point_count);
    }
    for (size_t i = 0; i < file->point_count; i++) {
        EXPECT(isfinite(file->points[3 * i + 2]) && (!file->radii || isfinite(file->radii[i])));
        EXPECT(!file->colors || isfinite(file->colors[i].z));
        EXPECT(!file->velocities || isfinite(file->velocities[i].z));
    }
    EXPECT(isfinite(file->area));
    if (file->triangle_count > 0 && file->point_count <= FEW_POINTS) {
        use_faces(file, size % 2 ? MOTES_GEOMETRY_MESH : MOTES_GEOMETRY_HULL);
    }
    motes_mesh_file_destroy(file);
}

void fuzz_vector_grid(const char *name, char *bytes, size_t size) {
    motes_arena arena = {0};
    motes_geometry_def def = geometry_of(MOTES_GEOMETRY_VECTOR_GRID);
    motes_vec3 middle;
    motes_vec3 *aligned = NULL;
    const motes_quat turn = {size % 2 ? 1 : 0, 0, 0, 1}; /* a quarter, or none */
    if (succeeded(motes_read_fga(&arena, sandbox_write(name, bytes, size), &def, &middle)) &&
        succeeded(motes_align_vector_grid(&def, true, turn, &aligned))) {
        use(&def);
    }
    free(aligned);
    motes_arena_release(&arena);
}

void fuzz_height_map(const char *name, char *bytes, size_t size) {
    seal_png(bytes, size);
    motes_arena arena = {0};
    motes_geometry_def def = geometry_of(MOTES_GEOMETRY_HEIGHTFIELD);
    float *heights;
    if (succeeded(
            motes_read_height_map(&arena, sandbox_write(name, bytes, size), &def, &heights))) {
        def.heights = heights;
        def.extent = (motes_vec3){4, 1, 4};
        use(&def);
    }
    motes_arena_release(&arena);
}
