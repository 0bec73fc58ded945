#include "platform/sized.h"
#include "world/state.h"

static const motes_force_def defaults = {
    .size = sizeof defaults, .acceleration = {0, -9.81f, 0}, .strength = 1, .layers = UINT64_MAX};

static const motes_property properties[] = {
    MOTES_PROPERTY(motes_force_def, type, MOTES_P_CHOICE, 0, MOTES_FORCE_SPRING),
    MOTES_PROPERTY(motes_force_def, acceleration, MOTES_P_FLOATS, -MOTES_HUGE, MOTES_HUGE),
    MOTES_PROPERTY(motes_force_def, rate, MOTES_P_FLOATS, 0, MOTES_HUGE),
    MOTES_PROPERTY(motes_force_def, wind, MOTES_P_FLOATS, -MOTES_HUGE, MOTES_HUGE),
    MOTES_PROPERTY(motes_force_def, position, MOTES_P_FLOATS, -MOTES_HUGE, MOTES_HUGE),
    MOTES_PROPERTY(motes_force_def, strength, MOTES_P_FLOATS, -MOTES_HUGE, MOTES_HUGE),
    {0}};

static motes_status apply(motes_world *world, motes_object *object, const void *given) {
    (void)world;
    const motes_force_def *def = given;
    ((motes_force_record *)object)->def = *def;
    ((motes_force_record *)object)->field =
        (motes_field){(motes_force_type)def->type, def->position, def->strength};
    return MOTES_OK;
}

const motes_kind motes_force_kind = {
    "force",   "motes_force_def", sizeof defaults, sizeof(motes_force_record),
    &defaults, properties,        apply,           NULL,
    NULL};

void motes_force_def_init(motes_force_def *def, size_t size) {
    motes_sized_init(def, size, &defaults, sizeof defaults);
}

motes_status motes_force_add(motes_world *world, const motes_force_def *def, motes_force *force) {
    return motes_object_add(world, MOTES_FORCES, def, force ? &force->id : NULL);
}

motes_status motes_force_get(const motes_world *world, motes_force force, motes_force_def *def) {
    return motes_object_get(world, MOTES_FORCES, force.id, def);
}

motes_status motes_force_set(motes_world *world, motes_force force, const motes_force_def *def) {
    return motes_object_set(world, MOTES_FORCES, force.id, def);
}

motes_status motes_force_remove(motes_world *world, motes_force force) {
    return motes_object_remove(world, MOTES_FORCES, force.id);
}
