#include "objects/geometry.h"

#include "base/memory.h"
#include "base/sized.h"
#include "geometry/mesh.h"
#include "geometry/navmesh/build.h"

static const motes_geometry_def defaults = {
    .size = sizeof defaults, .extent = {1, 1, 1}, .seam = 0.5f};

static const motes_property properties[] = {
    MOTES_STORED(1, motes_geometry_def, type, CHOICE, 0, MOTES_GEOMETRY_WALKABLE),
    MOTES_STORED(2, motes_geometry_def, counts, CHOICE, 0, MOTES_MAX_ELEMENTS),
    MOTES_STORED(3, motes_geometry_def, extent, FLOATS, 0, MOTES_HUGE),
    MOTES_STORED(4, motes_geometry_def, point_count, COUNT, 0, MOTES_MAX_ELEMENTS),
    MOTES_STORED(5, motes_geometry_def, triangle_count, COUNT, 0, MOTES_MAX_ELEMENTS),
    MOTES_STORED(6, motes_geometry_def, seam, FLOATS, 0, MOTES_HUGE),
    {0}};

static const char *const array_names[MOTES_GEOMETRY_ARRAYS] = {"points", "vectors", "triangles",
                                                               "heights"};

static bool is_grid(const motes_geometry_def *def) {
    return def->type == MOTES_GEOMETRY_HEIGHTFIELD || def->type == MOTES_GEOMETRY_VECTOR_GRID;
}

static double node_count(const motes_geometry_def *def) {
    return (double)def->counts[0] * (def->type == MOTES_GEOMETRY_VECTOR_GRID ? def->counts[1] : 1) *
           def->counts[2];
}

void motes_geometry_arrays(const motes_geometry_def *def, const void *arrays[MOTES_GEOMETRY_ARRAYS],
                           uint64_t sizes[MOTES_GEOMETRY_ARRAYS]) {
    arrays[0] = def->points;
    arrays[1] = def->vectors;
    arrays[2] = def->triangles;
    arrays[3] = def->heights;
    uint64_t count = is_grid(def) ? (uint64_t)fmin(node_count(def), UINT32_MAX) : def->point_count;
    bool has_vectors = def->type == MOTES_GEOMETRY_VECTOR_GRID ||
                       (def->type == MOTES_GEOMETRY_POINTS && def->vectors);
    sizes[0] = is_grid(def) ? 0 : count * sizeof(motes_vec3);
    sizes[1] = has_vectors ? count * sizeof(motes_vec3) : 0;
    sizes[2] = motes_has_triangles(def) ? def->triangle_count * 3 * sizeof(uint32_t) : 0;
    sizes[3] = def->type == MOTES_GEOMETRY_HEIGHTFIELD ? count * sizeof(float) : 0;
}

void motes_geometry_place(motes_geometry_def *def, const char *block,
                          const uint64_t sizes[MOTES_GEOMETRY_ARRAYS]) {
    const void *arrays[MOTES_GEOMETRY_ARRAYS];
    for (int a = 0; a < MOTES_GEOMETRY_ARRAYS; a++) {
        arrays[a] = sizes[a] ? block : NULL;
        block += sizes[a];
    }
    def->points = arrays[0];
    def->vectors = arrays[1];
    def->triangles = arrays[2];
    def->heights = arrays[3];
}

static motes_status check_grid(const motes_geometry_def *def) {
    const float extent[3] = {def->extent.x, def->extent.y, def->extent.z};
    for (int axis = 0; axis < 3; axis += def->type == MOTES_GEOMETRY_HEIGHTFIELD ? 2 : 1) {
        MOTES_TRY(
            motes_check_range("geometry", "counts", def->counts[axis], 2, MOTES_MAX_ELEMENTS));
        MOTES_TRY(motes_check_range("geometry", "extent", extent[axis], 1e-9, 2 * MOTES_HUGE));
    }
    if (node_count(def) > MOTES_MAX_ELEMENTS) {
        return motes_refuse("geometry", "counts", "make %.0f nodes, and the limit is %u",
                            node_count(def), MOTES_MAX_ELEMENTS);
    }
    return MOTES_OK;
}

static motes_status check_array(const motes_geometry_def *def, int which, const void *array,
                                uint64_t size) {
    if (size > 0 && !array) {
        return motes_refuse("geometry", array_names[which], "is null");
    }
    bool indices = which == 2;
    double min = indices ? 0 : -MOTES_HUGE,
           max = indices ? (double)def->point_count - 1 : MOTES_HUGE;
    for (uint64_t i = 0; i < size / sizeof(float); i++) {
        double value = indices ? (double)((const uint32_t *)array)[i] : ((const float *)array)[i];
        if (!(value >= min && value <= max)) {
            return motes_refuse("geometry", array_names[which],
                                "must be between %.10g and %.10g, but entry %llu has %.9g", min,
                                max, (unsigned long long)(which == 3 ? i : i / 3), value);
        }
    }
    return MOTES_OK;
}

motes_status motes_geometry_build(motes_geometry_record *record, const motes_geometry_def *def,
                                  const motes_allocator *allocator) {
    if (is_grid(def)) {
        MOTES_TRY(check_grid(def));
    }
    const void *arrays[MOTES_GEOMETRY_ARRAYS];
    uint64_t sizes[MOTES_GEOMETRY_ARRAYS];
    motes_geometry_arrays(def, arrays, sizes);
    for (int a = 0; a < MOTES_GEOMETRY_ARRAYS; a++) {
        MOTES_TRY(check_array(def, a, arrays[a], sizes[a]));
        record->block_size += (size_t)sizes[a];
    }
    char *next = motes_allocate(allocator, record->block_size, 1, "geometry");
    if (!next) {
        return MOTES_ERROR_MEMORY;
    }
    record->block = next;
    for (int a = 0; a < MOTES_GEOMETRY_ARRAYS; a++) {
        if (sizes[a] > 0) {
            memcpy(next, arrays[a], (size_t)sizes[a]);
            next += sizes[a];
        }
    }
    record->def = *def;
    motes_geometry_place(&record->def, record->block, sizes);
    if (def->type == MOTES_GEOMETRY_WALKABLE) {
        return motes_navmesh_create(&record->def, allocator, &record->navmesh);
    }
    return MOTES_SURFACE_TYPES >> def->type & 1
               ? motes_mesh_create(&record->def, allocator, &record->mesh)
               : MOTES_OK;
}

void motes_geometry_release(motes_geometry_record *record, const motes_allocator *allocator) {
    if (record->mesh) {
        motes_mesh_destroy(record->mesh, allocator);
    }
    motes_navmesh_destroy(record->navmesh, allocator);
    motes_release(allocator, record->block, record->block_size, 1);
}

motes_status motes_geometry_require(const motes_object_list *geometries, const char *owner,
                                    motes_geometry geometry, uint32_t types, const char *wanted,
                                    const motes_geometry_record **record) {
    const motes_geometry_record *found =
        (const motes_geometry_record *)motes_list_lookup(geometries, geometry.id);
    if (!found || !(types >> found->def.type & 1)) {
        return motes_refuse(owner, "geometry", "must be %s of this world", wanted);
    }
    *record = found;
    return MOTES_OK;
}

void motes_geometry_def_init(motes_geometry_def *def, size_t size) {
    motes_sized_init(def, size, &defaults, sizeof defaults);
}

const motes_kind motes_geometry_kind = {"geometry", "motes_geometry_def", sizeof defaults,
                                        &defaults, properties};
