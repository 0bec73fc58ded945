#include "kernels/vec3.h"
#include "platform/error.h"
#include "platform/sized.h"
#include "world/state.h"

static const motes_collider_def defaults = {.size = sizeof defaults,
                                            .rotation = {0, 0, 0, 1},
                                            .normal = {0, 1, 0},
                                            .extent = {1, 1, 1},
                                            .radius = 1,
                                            .height = 1,
                                            .layers = UINT64_MAX};

static const motes_property properties[] = {
    MOTES_PROPERTY(motes_collider_def, type, MOTES_P_CHOICE, 0, MOTES_COLLIDER_PLANE),
    MOTES_PROPERTY(motes_collider_def, position, MOTES_P_FLOATS, -MOTES_HUGE, MOTES_HUGE),
    MOTES_PROPERTY(motes_collider_def, normal, MOTES_P_FLOATS, -MOTES_HUGE, MOTES_HUGE),
    MOTES_PROPERTY(motes_collider_def, restitution, MOTES_P_FLOATS, 0, 1),
    MOTES_PROPERTY(motes_collider_def, friction, MOTES_P_FLOATS, 0, MOTES_HUGE),
    {0}};

static motes_status apply(motes_world *world, motes_object *object, const void *given) {
    (void)world;
    const motes_collider_def *def = given;
    motes_vec3 normal = vec3_unit(def->normal);
    if (vec3_dot(normal, normal) == 0) {
        return motes_refuse("collider", "normal", "must not be zero");
    }
    ((motes_collider_record *)object)->def = *def;
    ((motes_collider_record *)object)->surface =
        (motes_surface){(motes_collider_type)def->type,
                        def->restitution,
                        def->friction,
                        {normal, vec3_dot(normal, def->position)}};
    return MOTES_OK;
}

const motes_kind motes_collider_kind = {
    "collider", "motes_collider_def", sizeof defaults, sizeof(motes_collider_record),
    &defaults,  properties,           apply,           NULL,
    NULL};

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
