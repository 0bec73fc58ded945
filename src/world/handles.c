/* The public calls that add, read, change and remove objects by their handles. */
#include "base/float_mode.h"
#include "base/sized.h"
#include "step/agents/navigation.h"
#include "step/plan/keyframes.h"
#include "world/log/writer.h"
#include "world/objects.h"
#include "world/state.h"

motes_status motes_emitter_add(motes_world *world, const motes_emitter_def *def,
                               motes_emitter *emitter) {
    return motes_object_add(world, MOTES_EMITTERS, def, emitter ? &emitter->id : NULL);
}

motes_status motes_emitter_get(const motes_world *world, motes_emitter emitter,
                               motes_emitter_def *def) {
    return motes_object_get(world, MOTES_EMITTERS, emitter.id, def);
}

motes_status motes_emitter_set(motes_world *world, motes_emitter emitter,
                               const motes_emitter_def *def) {
    return motes_object_set(world, MOTES_EMITTERS, emitter.id, def);
}

motes_status motes_emitter_remove(motes_world *world, motes_emitter emitter) {
    return motes_object_remove(world, MOTES_EMITTERS, emitter.id);
}

motes_status motes_emitter_get_stats(const motes_world *world, motes_emitter emitter,
                                     motes_emitter_stats *stats) {
    MOTES_REQUIRE(world);
    const motes_emitter_state *state = motes_emitter_find(&world->context, emitter);
    if (!state) {
        return MOTES_ERROR_NOT_FOUND;
    }
    motes_emitter_stats ours = {.throttle = state->emission.throttle,
                                .particles = state->pool.live,
                                .capacity = state->capacity,
                                .born = state->born,
                                .refused = state->refused};
    memcpy(ours.rule_faults, state->rule_faults, sizeof ours.rule_faults);
    return motes_sized_write("motes_emitter_stats", stats, &ours, sizeof ours);
}

motes_emitter motes_world_emitter(const motes_world *world, uint32_t place) {
    bool exists = world && place < motes_count_of(&world->context, MOTES_EMITTERS);
    return (motes_emitter){exists ? motes_emitter_at(&world->context, place)->object.id : 0};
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

motes_status motes_force_set_callback(motes_world *world, motes_force force,
                                      motes_force_callback *callback, void *user) {
    MOTES_REQUIRE(world);
    motes_force_record *record =
        (motes_force_record *)motes_object_find(&world->context, MOTES_FORCES, force.id);
    if (!record) {
        return MOTES_ERROR_NOT_FOUND;
    }
    if (record->def.type != MOTES_FORCE_CUSTOM) {
        return motes_refuse("force", "type", "must be MOTES_FORCE_CUSTOM to take a callback");
    }
    record->callback = callback;
    record->user = user;
    motes_float_mode host_mode = motes_float_mode_enter();
    motes_refresh(&world->context, MOTES_FORCES, &record->object);
    motes_float_mode_leave(host_mode);
    if (callback) {
        motes_log_bytes(world, MOTES_LOG_CALLBACK, force.id, NULL, 0);
    }
    return MOTES_OK;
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

motes_status motes_geometry_add(motes_world *world, const motes_geometry_def *def,
                                motes_geometry *geometry) {
    MOTES_REQUIRE(geometry);
    return motes_object_add(world, MOTES_GEOMETRIES, def, &geometry->id);
}

bool motes_geometry_is_used(const motes_world *world, uint64_t id) {
    bool used = world->context.navigation && world->context.navigation->def.surface.id == id;
    for (uint32_t e = 0; e < motes_count_of(&world->context, MOTES_EMITTERS); e++) {
        const motes_emitter_def *def = &motes_emitter_at(&world->context, e)->def;
        used = used || def->geometry.id == id || def->agent.geometry.id == id;
    }
    for (uint32_t f = 0; f < motes_count_of(&world->context, MOTES_FORCES); f++) {
        used = used || motes_force_at(&world->context, f)->def.geometry.id == id;
    }
    for (uint32_t c = 0; c < motes_count_of(&world->context, MOTES_COLLIDERS); c++) {
        used = used || motes_collider_at(&world->context, c)->def.geometry.id == id;
    }
    for (uint32_t n = 0; n < motes_count_of(&world->context, MOTES_PARAMETERS); n++) {
        used = used || motes_parameter_record_at(&world->context, n)->def.geometry.id == id;
    }
    return used && id != 0;
}

motes_status motes_geometry_remove(motes_world *world, motes_geometry geometry) {
    MOTES_REQUIRE(world);
    if (motes_geometry_is_used(world, geometry.id)) {
        return motes_error_set(
            MOTES_ERROR_STATE,
            "an emitter, force, collider, parameter or navigation still uses that geometry");
    }
    return motes_object_remove(world, MOTES_GEOMETRIES, geometry.id);
}

motes_status motes_parameter_add(motes_world *world, const motes_parameter_def *def,
                                 motes_parameter *parameter) {
    return motes_object_add(world, MOTES_PARAMETERS, def, parameter ? &parameter->id : NULL);
}

motes_status motes_parameter_get(const motes_world *world, motes_parameter parameter,
                                 motes_parameter_def *def) {
    return motes_object_get(world, MOTES_PARAMETERS, parameter.id, def);
}

motes_status motes_parameter_set(motes_world *world, motes_parameter parameter,
                                 const motes_parameter_def *def) {
    return motes_object_set(world, MOTES_PARAMETERS, parameter.id, def);
}

motes_status motes_parameter_remove(motes_world *world, motes_parameter parameter) {
    MOTES_REQUIRE(world);
    for (uint32_t r = 0; r < motes_count_of(&world->context, MOTES_RULES); r++) {
        const motes_rules_record *rules = motes_rules_at(&world->context, r);
        for (uint32_t n = 0; n < rules->parameter_count; n++) {
            if (rules->parameters[n] && rules->parameters[n]->object.id == parameter.id) {
                return motes_error_set(MOTES_ERROR_STATE, "some rules still name that parameter");
            }
        }
    }
    return motes_object_remove(world, MOTES_PARAMETERS, parameter.id);
}

motes_status motes_rules_add(motes_world *world, const motes_rules_def *def, motes_rules *rules) {
    MOTES_REQUIRE(rules);
    return motes_object_add(world, MOTES_RULES, def, &rules->id);
}

motes_status motes_rules_get(const motes_world *world, motes_rules rules, motes_rules_def *def) {
    return motes_object_get(world, MOTES_RULES, rules.id, def);
}

motes_status motes_rules_remove(motes_world *world, motes_rules rules) {
    MOTES_REQUIRE(world);
    for (uint32_t e = 0; rules.id != 0 && e < motes_count_of(&world->context, MOTES_EMITTERS);
         e++) {
        if (motes_emitter_at(&world->context, e)->def.rules.id == rules.id) {
            return motes_error_set(MOTES_ERROR_STATE, "an emitter still has those rules");
        }
    }
    return motes_object_remove(world, MOTES_RULES, rules.id);
}
