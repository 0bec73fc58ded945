/* A collider's def, and the pose that its keyframes and its constant velocities give it at any
 * time. */
#ifndef MOTES_OBJECTS_COLLIDER_H
#define MOTES_OBJECTS_COLLIDER_H

#include "geometry/mesh.h"
#include "objects/object.h"

typedef struct motes_collider_record {
    motes_object object;
    motes_collider_def def;
    double pose_time;       /* when it had the def's pose; its velocities count from then */
    const motes_mesh *mesh; /* or null */
    uint32_t row;           /* in the table of step/plan/tables.h */
    uint32_t baked;         /* 1 if the walkable surface stands for it */
} motes_collider_record;

extern const motes_kind motes_collider_kind;

/* Checks what the table of properties cannot, and finds the def's mesh, which may be null. */
motes_status motes_check_collider_def(const motes_object_list *geometries,
                                      const motes_collider_def *def, const motes_mesh **mesh);

/* The components that the pools on the collider's layers need. */
uint64_t motes_collider_components(const motes_collider_def *def, const motes_mesh *mesh);

/* Whether the def has a velocity or an angular velocity. */
static inline bool motes_collider_drifts(const motes_collider_def *def) {
    return vec3_largest(def->velocity) > 0 || vec3_largest(def->angular_velocity) > 0;
}

/* Whether the collider drifts, or has keyframes after `time`. */
bool motes_collider_changes(const motes_collider_record *collider, double time);

/* The collider's def at any time, with its keyframes and velocities applied. */
motes_collider_def motes_collider_def_at(const motes_collider_record *collider, double time);

/* Stores the pose at `time` in the def, so that its velocities count from then. */
void motes_collider_rebase(motes_collider_record *collider, double time);

#endif
