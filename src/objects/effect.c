#include "objects/effect.h"

#include "base/sized.h"
#include "particles/attributes.h"

static const motes_effect_def effect_defaults = {.size = sizeof effect_defaults};

static const motes_property effect_properties[] = {
    MOTES_UNCHECKED(1, motes_effect_def, seed),
    MOTES_STORED_FIXED(2, motes_effect_def, owns_geometry, CHOICE, 0, 1),
    {0}};

const motes_kind motes_effect_kind = {"effect", "motes_effect_def", sizeof effect_defaults,
                                      &effect_defaults, effect_properties};

static const motes_instance_def instance_defaults = {.size = sizeof instance_defaults,
                                                     .rotation = {0, 0, 0, 1},
                                                     .time_scale = 1,
                                                     .duration = INFINITY};

const motes_property motes_instance_properties[] = {
    MOTES_STORED(1, motes_instance_def, position, FLOATS, -MOTES_HUGE, MOTES_HUGE),
    MOTES_STORED(2, motes_instance_def, rotation, FLOATS, -1e6, 1e6),
    MOTES_STORED_FIXED(3, motes_instance_def, time_scale, FLOATS, 0, MOTES_MAX_TIME_SCALE),
    MOTES_UNCHECKED(4, motes_instance_def, seed),
    MOTES_STORED_FIXED(5, motes_instance_def, delay, DOUBLE, 0, 1e9),
    MOTES_STORED_FIXED(6, motes_instance_def, duration, DOUBLE, 0, INFINITY),
    {0}};

const motes_kind motes_instance_kind = {"instance", "motes_instance_def", sizeof instance_defaults,
                                        &instance_defaults, motes_instance_properties};

void motes_effect_def_init(motes_effect_def *def, size_t size) {
    motes_sized_init(def, size, &effect_defaults, sizeof effect_defaults);
}

void motes_instance_def_init(motes_instance_def *def, size_t size) {
    motes_sized_init(def, size, &instance_defaults, sizeof instance_defaults);
}

motes_status motes_check_instance_def(const motes_instance_def *def) {
    MOTES_TRY(motes_check_properties("instance", motes_instance_properties, def));
    return quat_dot(def->rotation, def->rotation) > 0
               ? MOTES_OK
               : motes_refuse("instance", "rotation", "must not be zero");
}

uint64_t motes_instance_components(const motes_instance_def *def, bool turns) {
    turns = turns || def->rotation.x != 0 || def->rotation.y != 0 || def->rotation.z != 0;
    return (turns ? MOTES_COMPONENT_BITS(MOTES_C_ORIENTATION, 4) : 0) |
           (def->time_scale != 1 ? motes_attribute_components(&motes_attributes[MOTES_TIME_SCALE])
                                 : 0);
}
