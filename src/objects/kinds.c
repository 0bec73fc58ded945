#include "objects/kinds.h"

#include "objects/collider.h"
#include "objects/effect.h"
#include "objects/emitter.h"
#include "objects/force.h"
#include "objects/parameter.h"
#include "objects/rules_def.h"

const motes_kind *motes_kind_of(motes_kind_number kind) {
    static const motes_kind *const kinds[] = {
        &motes_emitter_kind, &motes_force_kind,     &motes_collider_kind, &motes_geometry_kind,
        &motes_effect_kind,  &motes_parameter_kind, &motes_rules_kind,    &motes_instance_kind};
    return kinds[kind];
}
