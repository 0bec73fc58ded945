#include "world/rules/parameters.h"

#include "base/float_mode.h"
#include "rules/names.h"
#include "world/state.h"

static motes_parameter_record *lookup(const motes_world *world, motes_parameter parameter) {
    return (motes_parameter_record *)motes_object_lookup(&world->context, MOTES_PARAMETERS,
                                                         parameter.id);
}

/* Null if there is none. `count` gets how many the effect, or the world, has. */
static const motes_parameter_record *named(const motes_world *world, motes_effect effect,
                                           const char *name, uint32_t *count) {
    const motes_parameter_record *found = NULL;
    *count = 0;
    for (uint32_t n = 0; n < motes_count_of(&world->context, MOTES_PARAMETERS); n++) {
        const motes_parameter_record *other = motes_parameter_record_at(&world->context, n);
        if (other->def.effect.id == effect.id) {
            found = strcmp(other->def.name, name) == 0 ? other : found;
            ++*count;
        }
    }
    return found;
}

static motes_status check_new(const motes_world *world, const motes_parameter_def *def) {
    uint32_t count;
    if (named(world, def->effect, def->name, &count)) {
        return motes_refuse("parameter", "name", "'%s' is taken", def->name);
    }
    if (motes_is_reserved(def->name)) {
        return motes_refuse("parameter", "name", "'%s' has a meaning in rules already", def->name);
    }
    if (def->effect.id != 0 &&
        !motes_object_lookup(&world->context, MOTES_EFFECTS, def->effect.id)) {
        return motes_refuse("parameter", "effect", "must be an effect of this world");
    }
    return count < MOTES_MAX_PARAMETERS
               ? MOTES_OK
               : motes_error_set(MOTES_ERROR_CAPACITY,
                                 "a world or an effect has at most %d parameters",
                                 MOTES_MAX_PARAMETERS);
}

motes_status motes_parameter_apply(motes_world *world, motes_object *object, const void *given) {
    const motes_parameter_def *def = given;
    motes_parameter_record *parameter = (motes_parameter_record *)object;
    motes_vector_grid grid;
    MOTES_TRY(motes_check_parameter_def(&world->context.objects[MOTES_GEOMETRIES], def, &grid));
    MOTES_TRY(object->id == 0 ? check_new(world, def) : MOTES_OK);
    if (object->id != 0 && !motes_is_same_parameter(&parameter->def, def)) {
        return motes_refuse("parameter", "name", "cannot be changed, nor can its type or effect");
    }
    parameter->def = *def;
    parameter->grid = grid;
    return MOTES_OK;
}

void motes_parameter_drop(motes_world *world, motes_object *object) {
    motes_parameter_release((motes_parameter_record *)object, &world->context.allocator);
}

motes_status motes_parameter_find(const motes_world *world, motes_effect effect, const char *name,
                                  motes_parameter *parameter) {
    MOTES_REQUIRE(world);
    MOTES_REQUIRE(name);
    MOTES_REQUIRE(parameter);
    const motes_parameter_record *found = named(world, effect, name, &(uint32_t){0});
    if (!found) {
        return motes_error_set(MOTES_ERROR_NOT_FOUND, "%s has no parameter named '%.60s'",
                               effect.id ? "that effect" : "this world", name);
    }
    parameter->id = found->object.id;
    return MOTES_OK;
}

motes_parameter motes_world_parameter(const motes_world *world, uint32_t place) {
    const bool exists = world && place < motes_count_of(&world->context, MOTES_PARAMETERS);
    return (motes_parameter){exists ? motes_parameter_record_at(&world->context, place)->object.id
                                    : 0};
}

motes_status motes_provide_own_values(motes_world *world, const motes_effect_record *effect,
                                      const motes_instance_def *def) {
    if (def->parameter_count > 0 && !def->parameters) {
        return motes_refuse("instance", "parameters", "is null");
    }
    for (uint64_t n = 0; n < def->parameter_count; n++) {
        motes_parameter_record *parameter = lookup(world, def->parameters[n].parameter);
        if (!parameter || parameter->def.effect.id != effect->object.id) {
            return motes_refuse("instance", "parameters", "must be those of its effect");
        }
        if (parameter->def.type == MOTES_PARAMETER_CURVE ||
            parameter->def.type == MOTES_PARAMETER_VEC3_CURVE) {
            return motes_refuse("instance", "parameters", "cannot include the curve '%s'",
                                parameter->def.name);
        }
        MOTES_TRY(motes_check_properties("parameter", motes_parameter_value_properties,
                                         &def->parameters[n]));
        MOTES_TRY(motes_parameter_reserve(parameter, &world->context.allocator,
                                          world->context.instances.capacity));
    }
    return MOTES_OK;
}

void motes_give_own_values(motes_world *world, const motes_instance_state *instance,
                           const motes_instance_def *def) {
    for (uint64_t n = 0; n < def->parameter_count; n++) {
        motes_own_value *own =
            &lookup(world, def->parameters[n].parameter)->own[motes_instance_slot(instance)];
        own->instance = instance->object.id;
        own->value = def->parameters[n].value;
    }
}

motes_status motes_instance_get_parameter(const motes_world *world, motes_instance instance,
                                          motes_parameter parameter, motes_vec3 *value) {
    MOTES_REQUIRE(world);
    MOTES_REQUIRE(value);
    const motes_instance_state *state =
        motes_instance_lookup(&world->context.instances, instance.id);
    const motes_parameter_record *record = lookup(world, parameter);
    if (!state || !record || record->def.effect.id != state->effect->object.id) {
        return motes_error_set(MOTES_ERROR_NOT_FOUND,
                               "no instance that is alive has that handle and that parameter");
    }
    const motes_vec3 *own = motes_own_value_of(record, instance.id);
    motes_float_mode host_mode = motes_float_mode_enter();
    *value =
        own ? *own
            : motes_parameter_at(record, motes_clock_time(&state->clock, world->context.steps));
    motes_float_mode_leave(host_mode);
    return MOTES_OK;
}
