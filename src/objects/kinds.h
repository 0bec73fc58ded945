/* Finding the description of a kind of object by its number, for code that treats all kinds
 * alike. */
#ifndef MOTES_OBJECTS_KINDS_H
#define MOTES_OBJECTS_KINDS_H

#include "objects/object.h"

#include <motes/collider.h>
#include <motes/force.h>
#include <motes/rules.h>

/* Large enough for the def of any kind. */
typedef union motes_any_def {
    motes_geometry_def geometry;
    motes_emitter_def emitter;
    motes_force_def force;
    motes_collider_def collider;
    motes_effect_def effect;
    motes_instance_def instance;
    motes_parameter_def parameter;
    motes_rules_def rules;
} motes_any_def;

const motes_kind *motes_kind_of(motes_kind_number kind);

#endif
