#include "objects/parameter.h"

#include "base/memory.h"
#include "base/sized.h"
#include "objects/track.h"

static const motes_parameter_def defaults = {.size = sizeof defaults};

#define UNCHECKED(number, name) MOTES_UNCHECKED(number, motes_parameter_def, name)
#define FIXED(number, name)                                                                        \
    MOTES_STORED_FIXED(number, motes_parameter_def, name, FLOATS, -MOTES_HUGE, MOTES_HUGE)
#define CURVE(first, n)                                                                            \
    MOTES_STORED(first, motes_parameter_def, curves[n].count, CHOICE, 0, MOTES_MAX_CURVE_KEYS),    \
        FIXED((first) + 1, curves[n].at), FIXED((first) + 2, curves[n].value)

static const motes_property properties[] = {
    MOTES_STORED(1, motes_parameter_def, type, CHOICE, 0, MOTES_PARAMETER_GRID),
    UNCHECKED(2, name),
    MOTES_STORED(3, motes_parameter_def, value, FLOATS, -MOTES_HUGE, MOTES_HUGE),
    UNCHECKED(4, geometry),
    UNCHECKED(5, effect),
    CURVE(6, 0),
    CURVE(9, 1),
    CURVE(12, 2),
    {0}};

const motes_kind motes_parameter_kind = {"parameter", "motes_parameter_def", sizeof defaults,
                                         &defaults, properties};

const motes_property motes_parameter_value_properties[] = {
    MOTES_UNCHECKED(1, motes_parameter_value, parameter),
    MOTES_STORED(2, motes_parameter_value, value, FLOATS, -MOTES_HUGE, MOTES_HUGE),
    {0}};

const motes_property motes_own_value_properties[] = {
    MOTES_UNCHECKED(1, motes_own_value, instance),
    MOTES_STORED(2, motes_own_value, value, FLOATS, -MOTES_HUGE, MOTES_HUGE),
    {0}};

void motes_parameter_def_init(motes_parameter_def *def, size_t size) {
    motes_sized_init(def, size, &defaults, sizeof defaults);
}

static motes_status check_curve(const motes_curve *curve) {
    if (curve->count == 0) {
        return motes_refuse("parameter", "curves", "need at least one key");
    }
    for (uint32_t k = 1; k < curve->count; k++) {
        if (curve->at[k] < curve->at[k - 1]) {
            return motes_refuse("parameter", "curves", "must have rising keys, but %g follows %g",
                                curve->at[k], curve->at[k - 1]);
        }
    }
    return MOTES_OK;
}

motes_status motes_check_parameter_def(const motes_object_list *geometries,
                                       const motes_parameter_def *def, motes_vector_grid *grid) {
    MOTES_TRY(motes_check_name("parameter", def->name));
    const int curves =
        def->type == MOTES_PARAMETER_VEC3_CURVE ? 3 : def->type == MOTES_PARAMETER_CURVE;
    for (int n = 0; n < curves; n++) {
        MOTES_TRY(check_curve(&def->curves[n]));
    }
    *grid = (motes_vector_grid){0};
    if (def->type == MOTES_PARAMETER_GRID) {
        const motes_geometry_record *geometry;
        MOTES_TRY(motes_geometry_require(geometries, "parameter", def->geometry,
                                         1u << MOTES_GEOMETRY_VECTOR_GRID, "a vector grid",
                                         &geometry));
        *grid = motes_vector_grid_of(&geometry->def);
    }
    return MOTES_OK;
}

bool motes_is_same_parameter(const motes_parameter_def *a, const motes_parameter_def *b) {
    return a->type == b->type && a->effect.id == b->effect.id && strcmp(a->name, b->name) == 0;
}

motes_status motes_parameter_reserve(motes_parameter_record *parameter,
                                     const motes_allocator *allocator, uint32_t slots) {
    if (slots <= parameter->own_capacity) {
        return MOTES_OK;
    }
    motes_own_value *own = motes_allocate(allocator, slots, sizeof *own, "instances' parameters");
    if (!own) {
        return MOTES_ERROR_MEMORY;
    }
    memset(own, 0, slots * sizeof *own);
    if (parameter->own) {
        memcpy(own, parameter->own, parameter->own_capacity * sizeof *own);
    }
    motes_parameter_release(parameter, allocator);
    parameter->own = own;
    parameter->own_capacity = slots;
    return MOTES_OK;
}

void motes_parameter_release(motes_parameter_record *parameter, const motes_allocator *allocator) {
    motes_release(allocator, parameter->own, parameter->own_capacity, sizeof *parameter->own);
}

motes_vec3 motes_parameter_at(const motes_parameter_record *parameter, double time) {
    if (!parameter->object.tracks) {
        return parameter->def.value;
    }
    float value[7];
    motes_track_value(parameter->object.tracks, time, value);
    return (motes_vec3){value[0], value[1], value[2]};
}
