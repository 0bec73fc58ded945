#include "world/effects.h"

#include "base/float_mode.h"
#include "base/mix.h"
#include "base/sized.h"
#include "objects/effect.h"
#include "objects/track_list.h"
#include "step/effects/instance_births.h"
#include "step/effects/population.h"
#include "step/emit/capacity.h"
#include "step/solve/linked.h"
#include "world/log/writer.h"
#include "world/objects.h"
#include "world/rules/parameters.h"
#include "world/state.h"

motes_status motes_effect_add(motes_world *world, const motes_effect_def *def,
                              motes_effect *effect) {
    MOTES_REQUIRE(effect);
    return motes_object_add(world, MOTES_EFFECTS, def ? def : motes_effect_kind.defaults,
                            &effect->id);
}

static motes_status find_effect(const motes_world *world, motes_effect handle,
                                motes_effect_record **effect) {
    MOTES_REQUIRE(world);
    *effect = (motes_effect_record *)motes_object_find(&world->context, MOTES_EFFECTS, handle.id);
    return *effect ? MOTES_OK : MOTES_ERROR_NOT_FOUND;
}

motes_status motes_find_instance(const motes_world *world, uint64_t id,
                                 motes_instance_state **instance) {
    MOTES_REQUIRE(world);
    *instance = motes_instance_lookup(&world->context.instances, id);
    return *instance ? MOTES_OK
                     : motes_error_set(MOTES_ERROR_NOT_FOUND,
                                       "no instance with handle %llu is alive in this world",
                                       (unsigned long long)id);
}

static motes_status remove_part(motes_world *world, const motes_effect_record *effect,
                                motes_kind_number kind, uint64_t id, motes_geometry geometry) {
    MOTES_TRY(motes_object_remove(world, kind, id));
    return effect->def.owns_geometry && geometry.id != 0 &&
                   !motes_geometry_is_used(world, geometry.id)
               ? motes_object_remove(world, MOTES_GEOMETRIES, geometry.id)
               : MOTES_OK;
}

static motes_status remove_rules(motes_world *world, const motes_effect_record *effect) {
    for (uint32_t r = motes_count_of(&world->context, MOTES_RULES); r-- > 0;) {
        const motes_rules_record *rules = motes_rules_at(&world->context, r);
        if (rules->def.effect.id == effect->object.id) {
            MOTES_TRY(motes_object_remove(world, MOTES_RULES, rules->object.id));
        }
    }
    for (uint32_t n = motes_count_of(&world->context, MOTES_PARAMETERS); n-- > 0;) {
        const motes_parameter_record *parameter = motes_parameter_record_at(&world->context, n);
        if (parameter->def.effect.id == effect->object.id) {
            MOTES_TRY(remove_part(world, effect, MOTES_PARAMETERS, parameter->object.id,
                                  parameter->def.geometry));
        }
    }
    return MOTES_OK;
}

/* Each part is removed, and logged, as if by a call of its own. */
motes_status motes_effect_remove(motes_world *world, motes_effect effect) {
    motes_effect_record *record;
    MOTES_TRY(find_effect(world, effect, &record));
    while (record->first_emitter) {
        const motes_emitter_state *emitter = record->first_emitter;
        MOTES_TRY(
            remove_part(world, record, MOTES_EMITTERS, emitter->object.id, emitter->def.geometry));
    }
    for (uint32_t f = motes_count_of(&world->context, MOTES_FORCES); f-- > 0;) {
        const motes_force_record *force = motes_force_at(&world->context, f);
        if (force->def.effect.id == effect.id) {
            MOTES_TRY(
                remove_part(world, record, MOTES_FORCES, force->object.id, force->def.geometry));
        }
    }
    MOTES_TRY(remove_rules(world, record));
    motes_instance_state *instance;
    MOTES_FOR_INSTANCES(instance, &world->context.instances, record) {
        motes_instance_free(&world->context.instances, instance);
    }
    return motes_object_remove(world, MOTES_EFFECTS, effect.id);
}

motes_status motes_effect_provide(motes_context *ctx, const motes_effect_record *effect,
                                  uint64_t components) {
    for (motes_emitter_state *emitter = effect->first_emitter; components != 0 && emitter;
         emitter = emitter->next_in_effect) {
        if (components & ~emitter->pool.components) {
            MOTES_TRY(motes_provide(ctx, emitter, &emitter->def, emitter->capacity, components));
        }
    }
    return MOTES_OK;
}

static motes_status read_def(const motes_instance_def *given, motes_instance_def *def) {
    MOTES_TRY(motes_sized_read("motes_instance_def", def, sizeof *def, given));
    return motes_check_instance_def(def);
}

static void take_def(motes_world *world, motes_instance_state *instance,
                     const motes_instance_def *def) {
    instance->def = *def;
    instance->def.parameters = NULL;
    instance->def.parameter_count = 0;
    motes_give_own_values(world, instance, def);
}

static motes_status spawn(motes_world *world, motes_effect_record *effect,
                          const motes_instance_def *given, motes_instance *handle) {
    motes_context *ctx = &world->context;
    motes_instances *instances = &ctx->instances;
    motes_instance_def def;
    MOTES_TRY(read_def(given, &def));
    MOTES_TRY(motes_instances_reserve(instances, &ctx->allocator, instances->count + (uint64_t)1));
    MOTES_TRY(motes_effect_provide(ctx, effect, motes_instance_components(&def, false)));
    MOTES_TRY(def.parameter_count > 0 ? motes_provide_own_values(world, effect, &def) : MOTES_OK);

    motes_instance_state *instance =
        motes_instance_place(instances, effect, motes_next_instance_handle(instances));
    take_def(world, instance, &def);
    instance->particle_time_scale = def.time_scale;
    if (def.seed == 0) {
        instance->def.seed = motes_mix64(~world->seed) + instances->spawned;
    }
    instance->random_key = motes_mix64(instance->def.seed);
    instances->spawned++;
    motes_instance_retime(instance, ctx->step_rate, ctx->steps);
    motes_open_instance(ctx, instance);
    motes_log_instance(world, MOTES_LOG_SPAWN, effect->object.id, &def);
    const motes_status status = motes_take_shortage(ctx);
    if (status != MOTES_OK) {
        /* The host will keep no handle, so nothing else could ever stop it. */
        (void)motes_instance_kill(world, (motes_instance){instance->object.id});
    } else if (handle) {
        handle->id = instance->object.id;
    }
    return status;
}

motes_status motes_effect_spawn(motes_world *world, motes_effect effect,
                                const motes_instance_def *def, motes_instance *instance) {
    motes_effect_record *record;
    MOTES_TRY(find_effect(world, effect, &record));
    motes_float_mode host_mode = motes_float_mode_enter();
    return motes_float_mode_end(
        host_mode, spawn(world, record, def ? def : motes_instance_kind.defaults, instance));
}

int motes_instance_alive(const motes_world *world, motes_instance instance) {
    return world && motes_instance_lookup(&world->context.instances, instance.id);
}

static motes_instance_def present_def(const motes_world *world,
                                      const motes_instance_state *instance) {
    motes_instance_def def = instance->def;
    motes_float_mode host_mode = motes_float_mode_enter();
    motes_tracks_write(&instance->object, motes_world_time(&world->context), &def);
    motes_float_mode_leave(host_mode);
    return def;
}

motes_status motes_instance_get(const motes_world *world, motes_instance instance,
                                motes_instance_def *def) {
    motes_instance_state *state;
    MOTES_TRY(motes_find_instance(world, instance.id, &state));
    const motes_instance_def present = present_def(world, state);
    return motes_sized_write("motes_instance_def", def, &present, sizeof present);
}

static motes_status set(motes_world *world, motes_instance_state *instance,
                        const motes_instance_def *given) {
    motes_context *ctx = &world->context;
    const motes_instance_def old = present_def(world, instance);
    motes_instance_def def;
    MOTES_TRY(read_def(given, &def));
    def.seed = def.seed == 0 ? old.seed : def.seed;
    if (def.seed != old.seed || def.delay != old.delay) {
        return motes_refuse("instance", def.seed != old.seed ? "seed" : "delay",
                            "cannot be changed");
    }
    MOTES_TRY(motes_effect_provide(ctx, instance->effect, motes_instance_components(&def, false)));
    MOTES_TRY(motes_provide_own_values(world, instance->effect, &def));
    motes_tracks_drop_changed(&ctx->allocator, &instance->object, &old, &def);
    take_def(world, instance, &def);
    if (def.time_scale != old.time_scale) {
        motes_instance_retime(instance, ctx->step_rate, ctx->steps);
    }
    motes_log_instance(world, MOTES_LOG_INSTANCE, instance->object.id, &def);
    return MOTES_OK;
}

motes_status motes_instance_set(motes_world *world, motes_instance instance,
                                const motes_instance_def *def) {
    motes_instance_state *state;
    MOTES_TRY(motes_find_instance(world, instance.id, &state));
    motes_float_mode host_mode = motes_float_mode_enter();
    return motes_float_mode_end(host_mode, set(world, state, def));
}

motes_status motes_instance_stop(motes_world *world, motes_instance instance) {
    motes_instance_state *state;
    MOTES_TRY(motes_find_instance(world, instance.id, &state));
    state->stopped = 1;
    motes_log_bytes(world, MOTES_LOG_STOP, instance.id, NULL, 0);
    return MOTES_OK;
}

motes_status motes_instance_kill(motes_world *world, motes_instance instance) {
    motes_instance_state *state;
    MOTES_TRY(motes_find_instance(world, instance.id, &state));
    motes_context *ctx = &world->context;
    bool linked = false;
    for (motes_emitter_state *emitter = state->effect->first_emitter;
         emitter && state->particles > 0; emitter = emitter->next_in_effect) {
        motes_remove_instance_particles(&ctx->instances, &emitter->pool, state);
        linked = linked || motes_may_be_linked(ctx, emitter);
    }
    for (motes_emitter_state *emitter = state->effect->first_emitter; emitter;
         emitter = emitter->next_in_effect) {
        motes_hide_drawn_dead(emitter, state);
    }
    motes_instance_free(&ctx->instances, state);
    if (linked) {
        motes_links_drop_dead(ctx);
    }
    motes_log_bytes(world, MOTES_LOG_KILL_INSTANCE, instance.id, NULL, 0);
    return MOTES_OK;
}

motes_status motes_instance_get_stats(const motes_world *world, motes_instance instance,
                                      motes_instance_stats *stats) {
    motes_instance_state *state;
    MOTES_TRY(motes_find_instance(world, instance.id, &state));
    const motes_instance_stats ours = {.size = sizeof ours,
                                       .stopped = state->stopped,
                                       .effect = {state->effect->object.id},
                                       .time =
                                           motes_clock_time(&state->clock, world->context.steps),
                                       .particles = state->particles};
    return motes_sized_write("motes_instance_stats", stats, &ours, sizeof ours);
}

motes_status motes_effect_instances(const motes_world *world, motes_effect effect,
                                    motes_instance *instances, uint64_t capacity, uint64_t *count) {
    motes_effect_record *record;
    MOTES_TRY(find_effect(world, effect, &record));
    MOTES_REQUIRE(count);
    if (capacity > 0) {
        MOTES_REQUIRE(instances);
    }
    uint32_t slot = record->oldest;
    for (uint64_t i = 0; i < capacity && i < record->instance_count; i++) {
        instances[i].id = world->context.instances.at[slot].object.id;
        slot = world->context.instances.at[slot].newer;
    }
    *count = record->instance_count;
    return MOTES_OK;
}
