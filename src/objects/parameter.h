/* A parameter of rules, with the values that instances have of their own. */
#ifndef MOTES_OBJECTS_PARAMETER_H
#define MOTES_OBJECTS_PARAMETER_H

#include "objects/geometry.h"

#include <motes/rules.h>

typedef struct motes_own_value {
    uint64_t instance; /* another instance in the same slot does not have this value */
    motes_vec3 value;
} motes_own_value;

typedef struct motes_parameter_record {
    motes_object object;
    motes_parameter_def def; /* with keyframes, its value is not kept up to date */
    motes_vector_grid grid;
    motes_own_value *own; /* by the instance's slot */
    uint32_t own_capacity;
} motes_parameter_record;

extern const motes_kind motes_parameter_kind;
extern const motes_property motes_parameter_value_properties[], motes_own_value_properties[];

/* Checks what the table of properties cannot, and finds the grid of a def that has one. */
motes_status motes_check_parameter_def(const motes_object_list *geometries,
                                       const motes_parameter_def *def, motes_vector_grid *grid);

/* Whether rules that were compiled for one def serve for the other. */
bool motes_is_same_parameter(const motes_parameter_def *a, const motes_parameter_def *b);

/* Makes room for the values of instances in this many slots. */
motes_status motes_parameter_reserve(motes_parameter_record *parameter,
                                     const motes_allocator *allocator, uint32_t slots);

void motes_parameter_release(motes_parameter_record *parameter, const motes_allocator *allocator);

/* The value at a time of its keyframes. */
motes_vec3 motes_parameter_at(const motes_parameter_record *parameter, double time);

/* Null unless the instance with this handle has a value of its own. */
static inline const motes_vec3 *motes_own_value_of(const motes_parameter_record *parameter,
                                                   uint64_t instance) {
    const uint64_t slot = instance % MOTES_MAX_INSTANCES;
    return instance != 0 && slot < parameter->own_capacity &&
                   parameter->own[slot].instance == instance
               ? &parameter->own[slot].value
               : NULL;
}

#endif
