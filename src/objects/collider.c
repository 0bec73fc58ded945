#include "objects/collider.h"

#include "base/sized.h"
#include "geometry/shapes.h"
#include "objects/geometry.h"
#include "objects/track.h"
#include "particles/attributes.h"

static const motes_collider_def defaults = {.size = sizeof defaults,
                                            .rotation = {0, 0, 0, 1},
                                            .normal = {0, 1, 0},
                                            .extent = {1, 1, 1},
                                            .radius = 1,
                                            .height = 1,
                                            .layers = UINT64_MAX};

static const motes_property properties[] = {
    MOTES_UNCHECKED(1, motes_collider_def, type),
    MOTES_STORED(2, motes_collider_def, position, FLOATS, -MOTES_HUGE, MOTES_HUGE),
    MOTES_STORED(3, motes_collider_def, rotation, FLOATS, -1e6, 1e6),
    MOTES_STORED(4, motes_collider_def, normal, FLOATS, -MOTES_HUGE, MOTES_HUGE),
    MOTES_STORED(5, motes_collider_def, extent, FLOATS, 0, MOTES_HUGE),
    MOTES_STORED(6, motes_collider_def, radius, FLOATS, 0, MOTES_HUGE),
    MOTES_STORED(7, motes_collider_def, height, FLOATS, 0, MOTES_HUGE),
    MOTES_STORED(8, motes_collider_def, container, CHOICE, 0, 1),
    MOTES_STORED_FIXED(10, motes_collider_def, velocity, FLOATS, -1e9, 1e9),
    MOTES_STORED_FIXED(11, motes_collider_def, angular_velocity, FLOATS, -1e9, 1e9),
    MOTES_STORED(12, motes_collider_def, response, CHOICE, 0, MOTES_RESPONSE_KILL),
    MOTES_STORED(13, motes_collider_def, restitution, FLOATS, 0, 1),
    MOTES_STORED(14, motes_collider_def, friction, FLOATS, 0, MOTES_HUGE),
    MOTES_STORED(16, motes_collider_def, movable, CHOICE, 0, 1),
    MOTES_UNCHECKED(9, motes_collider_def, geometry),
    MOTES_UNCHECKED(15, motes_collider_def, layers),
    {0}};

motes_status motes_check_collider_def(const motes_object_list *geometries,
                                      const motes_collider_def *def, const motes_mesh **mesh) {
    MOTES_TRY(motes_check_range("collider", "type", def->type, 0, motes_collider_shape_count - 1));
    if (vec3_largest(def->normal) == 0) {
        return motes_refuse("collider", "normal", "must not be zero");
    }
    if (quat_dot(def->rotation, def->rotation) == 0) {
        return motes_refuse("collider", "rotation", "must not be zero");
    }
    const motes_collider_shape *shape = &motes_collider_shapes[def->type];
    *mesh = NULL;
    if (shape->has_mesh) {
        const motes_geometry_record *geometry;
        MOTES_TRY(motes_geometry_require(geometries, "collider", def->geometry, MOTES_SURFACE_TYPES,
                                         "a mesh, hull or heightfield", &geometry));
        *mesh = geometry->mesh;
    }
    return def->container && (shape->is_endless || motes_mesh_is_heightfield(*mesh))
               ? motes_refuse("collider", "container", "must be 0 for a plane or heightfield")
               : MOTES_OK;
}

void motes_collider_def_init(motes_collider_def *def, size_t size) {
    motes_sized_init(def, size, &defaults, sizeof defaults);
}

const motes_kind motes_collider_kind = {"collider", "motes_collider_def", sizeof defaults,
                                        &defaults, properties};

/* The seconds of drift to add to the field at `offset`. A pose from motes_move gets none, because
 * the host has given all of it. */
static double drift_time(const motes_collider_record *collider, size_t offset, double time) {
    const motes_track *track = motes_track_of(&collider->object, offset);
    return motes_track_is_move(track) ? 0
                                      : time - (track ? track->keys[0].time : collider->pose_time);
}

motes_collider_def motes_collider_def_at(const motes_collider_record *collider, double time) {
    motes_collider_def def = collider->def;
    motes_tracks_write(&collider->object, time, &def);
    if (!motes_collider_drifts(&def)) {
        return def;
    }
    const double moved = drift_time(collider, offsetof(motes_collider_def, position), time),
                 turned = drift_time(collider, offsetof(motes_collider_def, rotation), time);
    if (moved != 0) {
        def.position = vec3((float)(def.position.x + def.velocity.x * moved),
                            (float)(def.position.y + def.velocity.y * moved),
                            (float)(def.position.z + def.velocity.z * moved));
    }
    if (turned != 0) {
        def.rotation = quat_mul(quat_spun(def.angular_velocity, turned), def.rotation);
    }
    return def;
}

void motes_collider_rebase(motes_collider_record *collider, double time) {
    collider->def = motes_collider_def_at(collider, time);
    collider->pose_time = time;
}

bool motes_collider_changes(const motes_collider_record *collider, double time) {
    return motes_collider_drifts(&collider->def) || motes_tracks_go_on(&collider->object, time);
}

uint64_t motes_collider_components(const motes_collider_def *def, const motes_mesh *mesh) {
    return (def->response == MOTES_RESPONSE_STICK ? MOTES_COMPONENT_BIT(MOTES_C_STUCK_TO) : 0) |
           (motes_mesh_is_heightfield(mesh) ? MOTES_COMPONENT_BIT(MOTES_C_BENEATH) : 0);
}
