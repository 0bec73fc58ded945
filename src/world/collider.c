#include "platform/error.h"
#include "platform/sized.h"
#include "world/anchor.h"
#include "world/capacity.h"
#include "world/contacts.h"
#include "world/geometry.h"
#include "world/track.h"

static const motes_collider_def defaults = {.size = sizeof defaults,
                                            .rotation = {0, 0, 0, 1},
                                            .normal = {0, 1, 0},
                                            .extent = {1, 1, 1},
                                            .radius = 1,
                                            .height = 1,
                                            .layers = UINT64_MAX};

static const motes_property properties[] = {
    MOTES_PROPERTY(motes_collider_def, type, MOTES_P_CHOICE, 0, MOTES_COLLIDER_GEOMETRY),
    MOTES_PROPERTY(motes_collider_def, position, MOTES_P_FLOATS, -MOTES_HUGE, MOTES_HUGE),
    MOTES_PROPERTY(motes_collider_def, rotation, MOTES_P_FLOATS, -1e6, 1e6),
    MOTES_PROPERTY(motes_collider_def, normal, MOTES_P_FLOATS, -MOTES_HUGE, MOTES_HUGE),
    MOTES_PROPERTY(motes_collider_def, extent, MOTES_P_FLOATS, 0, MOTES_HUGE),
    MOTES_PROPERTY(motes_collider_def, radius, MOTES_P_FLOATS, 0, MOTES_HUGE),
    MOTES_PROPERTY(motes_collider_def, height, MOTES_P_FLOATS, 0, MOTES_HUGE),
    MOTES_PROPERTY(motes_collider_def, container, MOTES_P_CHOICE, 0, 1),
    MOTES_FIXED_PROPERTY(motes_collider_def, velocity, MOTES_P_FLOATS, -1e9, 1e9),
    MOTES_FIXED_PROPERTY(motes_collider_def, angular_velocity, MOTES_P_FLOATS, -1e9, 1e9),
    MOTES_PROPERTY(motes_collider_def, response, MOTES_P_CHOICE, 0, MOTES_RESPONSE_KILL),
    MOTES_PROPERTY(motes_collider_def, restitution, MOTES_P_FLOATS, 0, 1),
    MOTES_PROPERTY(motes_collider_def, friction, MOTES_P_FLOATS, 0, MOTES_HUGE),
    MOTES_PROPERTY(motes_collider_def, reserved, MOTES_P_CHOICE, 0, 0),
    {0}};

static motes_status check(const motes_world *world, const motes_collider_def *def,
                          const motes_mesh **mesh) {
    if (vec3_largest(def->normal) == 0) {
        return motes_refuse("collider", "normal", "must not be zero");
    }
    if (quat_dot(def->rotation, def->rotation) == 0) {
        return motes_refuse("collider", "rotation", "must not be zero");
    }
    const motes_geometry_record *geometry = NULL;
    if (def->type == MOTES_COLLIDER_GEOMETRY) {
        MOTES_TRY(motes_geometry_require(world, "collider", def->geometry, MOTES_SURFACE_TYPES,
                                         "a mesh, hull or heightfield", &geometry));
        *mesh = geometry->mesh;
    }
    bool is_open = def->type == MOTES_COLLIDER_PLANE ||
                   (geometry && geometry->def.type == MOTES_GEOMETRY_HEIGHTFIELD);
    return def->container && is_open
               ? motes_refuse("collider", "container", "must be 0 for a plane or heightfield")
               : MOTES_OK;
}

static void present(const motes_world *world, const motes_object *object, void *def) {
    *(motes_collider_def *)def =
        motes_collider_def_at((const motes_collider_record *)object, motes_world_time(world));
}

static void refresh(motes_world *world, motes_object *object) {
    motes_collider_record *collider = (motes_collider_record *)object;
    collider->bounded = motes_collider_is_bounded(&collider->def, collider->mesh);
    collider->sheet = collider->mesh && motes_mesh_is_sheet(collider->mesh);
    collider->changing = motes_collider_drifts(&collider->def) ||
                         motes_tracks_go_on(object, motes_world_time(world));
    world->animated |= collider->changing;
    float friction = collider->placed.surface.friction;
    motes_collider_place(world, collider, world->steps, &collider->placed);
    if (collider->placed.surface.friction < friction) {
        motes_wake_all(world);
    }
}

static motes_status apply(motes_world *world, motes_object *object, const void *given) {
    const motes_collider_def *def = given;
    const motes_mesh *mesh = NULL;
    MOTES_TRY(check(world, def, &mesh));
    uint64_t needs =
        (def->response == MOTES_RESPONSE_STICK ? MOTES_COMPONENT_BIT(MOTES_C_ANCHOR) : 0) |
        (motes_mesh_is_heightfield(mesh) ? MOTES_COMPONENT_BIT(MOTES_C_BENEATH) : 0);
    for (uint32_t e = 0; needs != 0 && e < motes_count_of(world, MOTES_EMITTERS); e++) {
        motes_source *source = motes_source_at(world, e);
        if (source->def.layers & def->layers) {
            MOTES_TRY(motes_provide(world, source, &source->def, source->capacity, needs));
        }
    }
    motes_collider_record *collider = (motes_collider_record *)object;
    collider->def = *def;
    collider->pose_time = motes_world_time(world);
    collider->mesh = mesh;
    refresh(world, object);
    return MOTES_OK;
}

static void release(motes_world *world, motes_object *object) {
    if (object->id != 0) {
        motes_release_anchors(world, object->id);
    }
}

const motes_kind motes_collider_kind = {.name = "collider",
                                        .def_name = "motes_collider_def",
                                        .def_size = sizeof defaults,
                                        .record_size = sizeof(motes_collider_record),
                                        .defaults = &defaults,
                                        .properties = properties,
                                        .apply = apply,
                                        .present = present,
                                        .refresh = refresh,
                                        .release = release};

void motes_collider_def_init(motes_collider_def *def, size_t size) {
    motes_sized_init(def, size, &defaults, sizeof defaults);
}

motes_status motes_collider_add(motes_world *world, const motes_collider_def *def,
                                motes_collider *collider) {
    return motes_object_add(world, MOTES_COLLIDERS, def, collider ? &collider->id : NULL);
}

motes_status motes_collider_get(const motes_world *world, motes_collider collider,
                                motes_collider_def *def) {
    return motes_object_get(world, MOTES_COLLIDERS, collider.id, def);
}

motes_status motes_collider_set(motes_world *world, motes_collider collider,
                                const motes_collider_def *def) {
    return motes_object_set(world, MOTES_COLLIDERS, collider.id, def);
}

motes_status motes_collider_remove(motes_world *world, motes_collider collider) {
    return motes_object_remove(world, MOTES_COLLIDERS, collider.id);
}
