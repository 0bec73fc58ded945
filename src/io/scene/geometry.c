/* Loads the geometry that an emitter, force or collider names or lists. */
#include "base/quat.h"
#include "io/import/grid_files.h"
#include "io/scene/passes.h"

#include <motes/io/mesh.h>

#include <float.h>
#include <string.h>
#include <zlib.h>

/* By motes_geometry_type. */
static const char *const needs[] = {"a shape of type points needs either `file` or `points`",
                                    "a mesh needs the key `file`",
                                    "a hull needs either `file` or `points`",
                                    "a heightfield needs either `file` or `heights`",
                                    "a vector grid needs either `file` or `vectors`",
                                    "a walkable surface needs the key `file`"};

typedef struct loader {
    motes_scene *scene;
    const motes_scene_object *object;
    const motes_geometry_source *source;
    const char *path; /* or null */
    motes_scene_geometry *made;
} loader;

static motes_status allocate(const loader *l, size_t count, size_t size, void *pointer) {
    void *memory = motes_arena_allocate(&l->scene->arena, count * size);
    memcpy(pointer, (const void *)&memory, sizeof memory);
    return memory ? MOTES_OK : MOTES_FAIL_MEMORY("geometry");
}

static motes_vec3 times(motes_vec3 a, motes_vec3 b) {
    return vec3(a.x * b.x, a.y * b.y, a.z * b.z);
}

static motes_vec3 scale_of(const loader *l) {
    const double *scale = l->source->scale;
    return vec3((float)scale[0], (float)scale[1], (float)scale[2]);
}

static motes_vec3 place_point(const loader *l, const double *point) {
    float placed[3];
    for (int axis = 0; axis < 3; axis++) {
        const double origin = l->source->world_space ? l->scene->world.origin[axis] : 0;
        const double wide = point[axis] * l->source->scale[axis] - origin;
        placed[axis] = (float)fmin(fmax(wide, -FLT_MAX), FLT_MAX);
    }
    return vec3(placed[0], placed[1], placed[2]);
}

static motes_status take_triangles(const loader *l, const motes_mesh_file *file) {
    if (file->triangle_count == 0) {
        return MOTES_FAIL(MOTES_ERROR_FORMAT, "%s has no faces", l->path);
    }
    uint32_t *triangles;
    MOTES_TRY(allocate(l, (size_t)file->triangle_count, 3 * sizeof *triangles, (void *)&triangles));
    const motes_vec3 scale = scale_of(l);
    const bool is_mirrored = ((scale.x < 0) != (scale.y < 0)) != (scale.z < 0);
    for (size_t i = 0; i < 3 * file->triangle_count; i++) {
        triangles[i] = file->triangles[is_mirrored ? i + 2 - 2 * (i % 3) : i];
    }
    l->made->def.triangles = triangles;
    l->made->def.triangle_count = file->triangle_count;
    return MOTES_OK;
}

static motes_status take_attributes(const loader *l, const motes_mesh_file *file) {
    const size_t count = (size_t)file->point_count;
    const motes_vec3 size = vec3_abs(scale_of(l));
    motes_vec3 *velocities = NULL;
    motes_vec3 *colors = NULL;
    float *radii = NULL;
    MOTES_TRY(file->velocities ? allocate(l, count, sizeof *velocities, (void *)&velocities)
                               : MOTES_OK);
    MOTES_TRY(file->colors ? allocate(l, count, sizeof *colors, (void *)&colors) : MOTES_OK);
    MOTES_TRY(file->radii ? allocate(l, count, sizeof *radii, (void *)&radii) : MOTES_OK);
    for (size_t i = 0; i < count; i++) {
        if (velocities) {
            velocities[i] = times(file->velocities[i], scale_of(l));
        }
        if (colors) {
            colors[i] = vec3_max(file->colors[i], vec3_all(0));
        }
        if (radii) {
            radii[i] = fabsf(file->radii[i]) * fmaxf(size.x, fmaxf(size.y, size.z));
        }
    }
    l->made->def.vectors = velocities;
    l->made->colors = colors;
    l->made->radii = radii;
    return MOTES_OK;
}

static motes_status take_mesh(const loader *l, const motes_mesh_file *file) {
    motes_geometry_def *def = &l->made->def;
    motes_vec3 *points;
    MOTES_TRY(allocate(l, (size_t)file->point_count, sizeof *points, (void *)&points));
    for (size_t i = 0; i < file->point_count; i++) {
        points[i] = place_point(l, file->points + 3 * i);
    }
    def->points = points;
    def->point_count = file->point_count;
    if (def->type == MOTES_GEOMETRY_MESH || def->type == MOTES_GEOMETRY_WALKABLE) {
        return take_triangles(l, file);
    }
    return def->type == MOTES_GEOMETRY_POINTS ? take_attributes(l, file) : MOTES_OK;
}

static motes_status read_mesh(const loader *l) {
    motes_mesh_file *file;
    MOTES_TRY(motes_mesh_file_load(l->path, &file));
    motes_status status = take_mesh(l, file);
    motes_mesh_file_destroy(file);
    return status;
}

static motes_status list_vectors(const loader *l, bool are_points, const motes_vec3 **list) {
    const motes_node *values = l->source->values;
    if (values->kind != MOTES_NODE_LIST) {
        return MOTES_FAIL_KIND(values, values->key, "a list of [x, y, z]");
    }
    motes_vec3 *next;
    MOTES_TRY(allocate(l, values->count, sizeof *next, (void *)&next));
    *list = next;
    for (const motes_node *node = values->first; node; node = node->next, next++) {
        double point[3];
        MOTES_TRY(are_points ? motes_bind_as(MOTES_KIND_DOUBLES, "a point", node, point)
                             : motes_bind_as(MOTES_KIND_VEC3, "a vector", node, next));
        if (are_points) {
            *next = place_point(l, point);
        }
    }
    return MOTES_OK;
}

static motes_status list_heights(const loader *l, float **heights) {
    const motes_node *rows = l->source->values;
    if (rows->kind != MOTES_NODE_LIST || rows->count < 2) {
        return MOTES_FAIL_KIND(rows, "heights", "a list of two or more rows");
    }
    const uint32_t width = l->made->def.counts[0] = rows->first->count;
    l->made->def.counts[2] = rows->count;
    for (const motes_node *row = rows->first; row; row = row->next) {
        if (row->kind != MOTES_NODE_LIST || row->count != width || width < 2) {
            return MOTES_FAIL_KIND(row, "a row of heights",
                                   "a list of two or more numbers, as long as the first row");
        }
    }
    MOTES_TRY(allocate(l, (size_t)width * rows->count, sizeof **heights, (void *)heights));
    float *next = *heights;
    for (const motes_node *row = rows->first; row; row = row->next) {
        for (const motes_node *node = row->first; node; node = node->next) {
            MOTES_TRY(motes_bind_as(MOTES_KIND_FLOAT, "a height", node, next++));
        }
    }
    return MOTES_OK;
}

/* A height may be turned over or flattened, but the box of a grid may not. */
static motes_status check_grid_scale(const loader *l, bool has_heights) {
    const motes_node *node = motes_node_find(l->object->item.node, "scale");
    for (int axis = 0; axis < 3; axis += has_heights ? 2 : 1) {
        if (l->source->scale[axis] <= 0) {
            return MOTES_FAIL_AT((node ? node : l->object->item.node)->place,
                                 "scale must be above 0 along %c, not %g, as a grid cannot be "
                                 "mirrored or flattened",
                                 "xyz"[axis], l -> source -> scale[axis]);
        }
    }
    return MOTES_OK;
}

static motes_status load_heightfield(const loader *l) {
    MOTES_TRY(check_grid_scale(l, true));
    motes_geometry_def *def = &l->made->def;
    float *heights;
    MOTES_TRY(l->path ? motes_read_height_map(&l->scene->arena, l->path, def, &heights)
                      : list_heights(l, &heights));
    def->extent = times(l->source->size, scale_of(l));
    for (size_t i = 0; i < (size_t)def->counts[0] * def->counts[2]; i++) {
        heights[i] *= def->extent.y;
    }
    def->extent.y = 1;
    def->heights = heights;
    return MOTES_OK;
}

static motes_status load_vector_grid(const loader *l) {
    MOTES_TRY(check_grid_scale(l, false));
    motes_geometry_def *def = &l->made->def;
    const motes_node *map = l->object->item.node;
    if (l->path) {
        MOTES_TRY(motes_read_fga(&l->scene->arena, l->path, def, &l->made->middle));
    } else {
        const uint32_t *counts = memcpy(def->counts, l->source->counts, sizeof def->counts);
        MOTES_TRY(list_vectors(l, false, &def->vectors));
        if ((double)counts[0] * counts[1] * counts[2] != l->source->values->count) {
            return MOTES_FAIL_AT(map->place, "`counts` must multiply to the number of vectors, %u",
                                 (unsigned)l->source->values->count);
        }
    }
    if (motes_node_find(map, "size")) {
        def->extent = l->source->size;
        l->made->middle = vec3_all(0);
    }
    def->extent = times(def->extent, scale_of(l));
    l->made->middle = times(l->made->middle, scale_of(l));
    if (motes_node_find(map, "rotation")) {
        const motes_basis basis = quat_basis(l->source->rotation);
        l->made->middle = basis_apply(&basis, l->made->middle);
    }
    return MOTES_OK;
}

static motes_status load(const loader *l) {
    motes_geometry_def *def = &l->made->def;
    if (def->type == MOTES_GEOMETRY_HEIGHTFIELD) {
        return load_heightfield(l);
    }
    if (def->type == MOTES_GEOMETRY_VECTOR_GRID) {
        return load_vector_grid(l);
    }
    if (l->path) {
        return read_mesh(l);
    }
    def->point_count = l->source->values->count;
    return list_vectors(l, true, &def->points);
}

static bool same_turn(motes_quat a, motes_quat b) {
    return a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w;
}

static bool is_same_file(const motes_scene_object *a, const motes_scene_object *b) {
    const motes_geometry_source *one = &a->source;
    const motes_geometry_source *other = &b->source;
    return strcmp(one->file->text, other->file->text) == 0 && one->scale[0] == other->scale[0] &&
           one->scale[1] == other->scale[1] && one->scale[2] == other->scale[2] &&
           vec3_equal(one->size, other->size) && same_turn(one->rotation, other->rotation) &&
           !motes_node_find(a->item.node, "size") == !motes_node_find(b->item.node, "size") &&
           one->world_space == other->world_space;
}

static motes_scene_geometry **bucket_for(motes_scene *scene, const motes_geometry_source *source) {
    const char *name = source->file->text;
    const uLong hash = crc32_z(crc32_z(0, (const Bytef *)source->scale, sizeof source->scale),
                               (const Bytef *)name, strlen(name));
    return &scene->buckets[hash % MOTES_GEOMETRY_BUCKETS];
}

motes_status motes_scene_load_geometry(motes_scene *scene, motes_scene_object *object,
                                       motes_geometry_type type) {
    loader l = {.scene = scene, .object = object, .source = &object->source};
    const motes_node *file = l.source->file;
    if (!file == !l.source->values) {
        return MOTES_FAIL_AT(object->item.node->place, "%s", needs[type]);
    }
    motes_scene_geometry *none = NULL, **bucket = file ? bucket_for(scene, l.source) : &none;
    for (const motes_scene_geometry *old = *bucket; old; old = old->next_in_bucket) {
        if (old->def.type == type && is_same_file(old->first_user, object)) {
            object->geometry = old;
            return MOTES_OK;
        }
    }
    MOTES_TRY(file ? motes_scene_find_path(scene, file, &l.path) : MOTES_OK);
    MOTES_TRY(allocate(&l, 1, sizeof *l.made, (void *)&l.made));
    *l.made = (motes_scene_geometry){
        .next = scene->geometries, .next_in_bucket = *bucket, .first_user = object, .path = l.path};
    l.made->number = scene->geometries ? scene->geometries->number + 1 : 0;
    motes_geometry_def_init(&l.made->def, sizeof l.made->def);
    l.made->def.type = type;
    object->geometry = scene->geometries = *bucket = l.made;
    motes_status status = load(&l);
    if (status != MOTES_OK && file) {
        motes_scene_explain_file(file, status);
    }
    return status;
}
