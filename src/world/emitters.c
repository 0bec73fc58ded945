#include "world/emitters.h"

#include "base/mix.h"
#include "objects/agent.h"
#include "objects/effect.h"
#include "objects/emitter.h"
#include "objects/material.h"
#include "solver/solver.h"
#include "step/emit/capacity.h"
#include "step/emit/flow.h"
#include "step/emit/owners.h"
#include "step/emit/sub_emitters.h"
#include "step/solve/members.h"
#include "step/workspace.h"
#include "world/governor/throttle.h"
#include "world/opening.h"
#include "world/rules/rules.h"
#include "world/state.h"

enum {
    MAX_GENERATIONS = 100 /* planning a sub-emitter's capacity walks through all its ancestors */
};

static motes_status check_parent(const motes_emitter_state *parent, const motes_emitter_def *def) {
    if (parent && parent->def.effect.id != def->effect.id) {
        return motes_refuse("emitter", "effect", "must be that of its parent");
    }
    if (def->parent.id != 0 && !parent) {
        return motes_refuse("emitter", "parent", "must be an emitter of this world");
    }
    for (int generations = 1; parent; parent = parent->parent) {
        if (++generations > MAX_GENERATIONS) {
            return motes_refuse("emitter", "parent", "makes more than the limit of %d generations",
                                MAX_GENERATIONS);
        }
    }
    return MOTES_OK;
}

static motes_status check_change(const motes_emitter_def *old, const motes_emitter_def *def) {
    if (def->agent.type != old->agent.type || def->agent.goal_type != old->agent.goal_type) {
        return motes_refuse("emitter", "agent.type", "and agent.goal_type cannot be changed");
    }
    if (def->effect.id != old->effect.id) {
        return motes_refuse("emitter", "effect", "cannot be changed");
    }
    return def->parent.id == old->parent.id
               ? MOTES_OK
               : motes_refuse("emitter", "parent", "cannot be changed");
}

motes_status motes_emitter_check(const motes_world *world, const motes_emitter_state *emitter,
                                 const motes_emitter_def *def,
                                 const motes_geometry_record **geometry,
                                 motes_emitter_state **parent) {
    MOTES_TRY(emitter->object.id != 0 ? check_change(&emitter->def, def) : MOTES_OK);
    MOTES_TRY(motes_check_emitter_def(&world->context.objects[MOTES_GEOMETRIES], def, geometry));
    if (emitter->object.id != 0 && emitter->effect && emitter->effect->instance_count > 0 &&
        def->time_scale != emitter->def.time_scale) {
        /* Its births follow from each instance's age, so they would be skipped or repeated. */
        return motes_refuse(
            "emitter", "time_scale",
            "cannot change while its effect is playing; set the instances' time_scale");
    }
    *parent =
        (motes_emitter_state *)motes_object_lookup(&world->context, MOTES_EMITTERS, def->parent.id);
    MOTES_TRY(emitter->object.id == 0 ? check_parent(*parent, def) : MOTES_OK);
    MOTES_TRY(motes_check_rules_of(world, def));
    const char *interaction = def->agent.type != MOTES_AGENT_NONE ? "agents"
                              : def->parent.id != 0               ? "sub-emitters"
                              : def->capacity != 0 ? "an emitter's capacity (set it to 0)"
                                                   : NULL;
    return interaction ? motes_refuse_shard(&world->context, interaction) : MOTES_OK;
}

/* The `count` components from `first`, unless every particle would have their uniform values. */
static uint64_t if_varying(const motes_pool *pool, int first, int count, const void *min,
                           const void *max) {
    size_t size = (size_t)count * sizeof(float);
    bool same = memcmp(min, max, size) == 0 && memcmp(min, &pool->uniform[first], size) == 0;
    return same ? 0 : MOTES_COMPONENT_BITS(first, count);
}

static uint64_t range_components(const motes_pool *pool, const motes_emitter_def *def) {
    uint64_t components = 0;
    MOTES_FOR_STORED(info) {
        const float *min = motes_attribute_range(info, def);
        components |= info->is_shared ? if_varying(pool, (int)info->component, (int)info->words,
                                                   min, min + info->words)
                                      : 0;
    }
    return components;
}

/* What a pool needs for the colliders on its layers. */
static uint64_t collider_components(const motes_world *world, uint64_t layers) {
    uint64_t components = 0;
    for (uint32_t c = 0; c < motes_count_of(&world->context, MOTES_COLLIDERS); c++) {
        const motes_collider_record *collider = motes_collider_at(&world->context, c);
        components |= collider->def.layers & layers
                          ? motes_collider_components(&collider->def, collider->mesh)
                          : 0;
    }
    return components;
}

uint64_t motes_components_for(const motes_world *world, const motes_emitter_state *emitter,
                              const motes_emitter_def *peak, bool born_later) {
    motes_quat rotation = quat_unit(peak->rotation);
    bool spins = vec3_largest(peak->spin.min) > 0 || vec3_largest(peak->spin.max) > 0;
    bool turns = spins || peak->tumble > 0 ||
                 motes_track_of(&emitter->object, offsetof(motes_emitter_def, rotation)) ||
                 if_varying(&emitter->pool, MOTES_C_ORIENTATION, 4, &rotation, &rotation);
    bool tinted =
        peak->inherit_color || motes_track_of(&emitter->object, offsetof(motes_emitter_def, color));
    const motes_rules_record *own_rules = motes_rules_of(world, peak);
    const struct {
        bool wanted;
        uint64_t components;
    } needs[] = {
        {born_later, MOTES_COMPONENT_BIT(MOTES_C_BIRTH)},
        {!isinf(peak->life.max), MOTES_COMPONENT_BIT(MOTES_C_EXPIRY)},
        {motes_method_of(world->context.integrator)->needs_last_dt,
         MOTES_COMPONENT_BIT(MOTES_C_LAST_DT)},

        {motes_has_contacts(world->context.has_contacts, peak), motes_contact_components(peak)},
        {spins, MOTES_COMPONENT_BITS(MOTES_C_SPIN, 3)},
        {turns, MOTES_COMPONENT_BITS(MOTES_C_ORIENTATION, 4)},
        {tinted, MOTES_COMPONENT_BITS(MOTES_C_COLOR, 3)},
        {peak->effect.id != 0, MOTES_COMPONENT_BIT(MOTES_C_INSTANCE)},
        {peak->events != 0, MOTES_WITH_IMPACTS},
        {own_rules != NULL, own_rules ? own_rules->components : 0}};
    uint64_t components =
        range_components(&emitter->pool, peak) | motes_agent_components(&peak->agent) |
        motes_progress_components(&peak->agent, world->context.navigation != NULL) |
        collider_components(world, peak->layers);
    for (size_t r = 0; r < sizeof needs / sizeof *needs; r++) {
        components |= needs[r].wanted ? needs[r].components : 0;
    }
    return components;
}

/* Gives the pool all that `def` can need, with room for `others` beside those that it keeps
 * alive. */
static motes_status fit(motes_world *world, motes_emitter_state *emitter,
                        const motes_emitter_def *def, double others) {
    motes_emitter_def peak = motes_peak_def(emitter, def);
    double steady =
        motes_initial_capacity(&world->context, emitter, &peak, world->context.step_rate);
    uint64_t capacity;
    MOTES_TRY(motes_choose_capacity(&world->context, emitter, def, steady + others, &capacity));
    motes_emitter_state *parent = emitter->parent;
    if (parent) {
        MOTES_TRY(motes_provide(&world->context, parent, &parent->def, parent->capacity,
                                motes_parent_components(&peak)));
    }
    bool born_later = steady > 0 || motes_has_late_births(def);
    MOTES_TRY(motes_provide(&world->context, emitter, def, capacity,
                            motes_components_for(world, emitter, &peak, born_later)));
    MOTES_TRY(motes_set_capacity(&world->context, emitter, &peak, capacity, 0));
    if (peak.radius.max > emitter->max_radius) {
        emitter->max_radius = peak.radius.max;
        emitter->constants.revision = 0;
    }
    return MOTES_OK;
}

motes_status motes_emitter_fit_keyframes(motes_world *world, motes_emitter_state *emitter) {
    /* A path is planned only as far as its keyframes go, so what it has already left counts too. */
    uint64_t live = emitter->pool.live;
    bool all_count = emitter->def.density > 0 ||
                     motes_track_of(&emitter->object, offsetof(motes_emitter_def, life)) ||
                     live < emitter->immediate_count;
    return fit(world, emitter, &emitter->def,
               (double)(all_count ? live : emitter->immediate_count));
}

/* Seeds a new emitter, and sets the values that its particles share while they do not vary. */
static void begin(const motes_world *world, motes_emitter_state *emitter,
                  const motes_emitter_def *def) {
    float *uniform = emitter->pool.uniform;
    motes_quat rotation = quat_unit(def->rotation);
    emitter->random_key =
        motes_mix64(motes_mix64(world->seed) + motes_mix64(~world->emitters_made));
    emitter->emission.throttle = motes_first_throttle(world, emitter->parent, def->priority);
    MOTES_FOR_STORED(info) {
        memcpy(&uniform[info->component],
               info->is_shared ? motes_attribute_range(info, def) : info->initial,
               info->words * sizeof(float));
    }
    memcpy(&uniform[MOTES_C_ORIENTATION], &rotation, sizeof rotation);
}

/* The extra capacity for bursts at time 0. The initial capacity covers all but very large ones. */
static double opening_bursts(const motes_world *world, const motes_emitter_def *def) {
    double count = ceil((double)motes_opening_bursts(def) / world->context.shard_count);
    return count > MOTES_SMALL_POOL ? count : 0;
}

/* The extra capacity for a change of births or life: the particles that are alive now may outlast
 * it. */
static double outlasting(const motes_emitter_state *emitter, const motes_emitter_def *def) {
    const motes_emitter_def *old = &emitter->def;
    bool same = def->rate == old->rate && def->life.max == old->life.max &&
                def->count == old->count && def->density == old->density;
    for (int b = 0; b < MOTES_MAX_BURSTS; b++) {
        const motes_burst *burst = &def->bursts[b], *was = &old->bursts[b];
        same = same && burst->time == was->time && burst->interval == was->interval &&
               burst->count == was->count && burst->times == was->times;
    }
    return same ? 0 : emitter->pool.live;
}

/* A new emitter of an effect needs what its instances have made the others need. */
static motes_status enter_effect(motes_world *world, motes_emitter_state *emitter,
                                 const motes_emitter_def *def) {
    motes_effect_record *effect =
        (motes_effect_record *)motes_object_lookup(&world->context, MOTES_EFFECTS, def->effect.id);
    if (!effect) {
        return motes_refuse("emitter", "effect", "must be an effect of this world");
    }
    if (effect->emitters_made == MOTES_MAX_EFFECT_EMITTERS) {
        return motes_error_set(MOTES_ERROR_CAPACITY, "an effect can be given at most %d emitters",
                               MOTES_MAX_EFFECT_EMITTERS);
    }
    emitter->effect = effect;
    emitter->effect_ordinal = effect->emitters_made;
    emitter->random_key = motes_mix64(motes_mix64(effect->def.seed) + effect->emitters_made);
    uint64_t needs = 0;
    const motes_instance_state *instance;
    MOTES_FOR_INSTANCES(instance, &world->context.instances, effect) {
        needs |= motes_instance_components(
            &instance->def,
            motes_track_of(&instance->object, offsetof(motes_instance_def, rotation)) != NULL);
    }
    return motes_provide(&world->context, emitter, def, 0, needs);
}

/* For particles that were born before any rule asked for a random number. */
static void seed_by_ids(motes_pool *pool) {
    for (uint32_t ordinal = 0; ordinal < pool->span; ordinal++) {
        const uint32_t tile_index = motes_pool_tile_index(pool, ordinal);
        const size_t base = motes_pool_first_slot(pool, tile_index);
        for (size_t slot = base; slot < base + pool->tiles[tile_index].used; slot++) {
            /* Flipped, so that no later birth has the same. */
            motes_set_word(pool->column[MOTES_C_SEED], slot, ~(uint32_t)motes_pool_id(pool, slot));
        }
    }
}

motes_status motes_emitter_apply(motes_world *world, motes_object *object, const void *given) {
    const motes_emitter_def *def = given;
    motes_emitter_state *emitter = (motes_emitter_state *)object;
    const motes_geometry_record *geometry;
    bool is_new = object->id == 0;
    MOTES_TRY(motes_emitter_check(world, emitter, def, &geometry, &emitter->parent));
    const bool opens = is_new && !motes_has_late_births(def);
    uint64_t opening = opens ? def->count : 0;
    if (is_new) {
        begin(world, emitter, def);
        emitter->immediate_count = opening;
        MOTES_TRY(def->effect.id != 0 ? enter_effect(world, emitter, def) : MOTES_OK);
    }
    if (def->events != 0) {
        MOTES_TRY(motes_events_provide(&world->context.events, &world->context.allocator));
    }
    MOTES_TRY(motes_contact_events_provide(&world->context, def));
    const bool had_seeds = emitter->pool.column[MOTES_C_SEED] != NULL;
    const motes_status status =
        fit(world, emitter, def,
            opens ? ceil((double)opening / world->context.shard_count) + opening_bursts(world, def)
                  : outlasting(emitter, def));
    if (!had_seeds && emitter->pool.column[MOTES_C_SEED]) {
        seed_by_ids(&emitter->pool);
    }
    MOTES_TRY(status);
    if (!is_new && !motes_same_material(&emitter->def.material, &def->material)) {
        motes_solver_wake_all(world->context.solver);
    }
    emitter->def = *def;
    if (def->agent.type != MOTES_AGENT_NONE) {
        emitter->def.agent.speed = motes_agent_speed(&def->agent);
    }
    emitter->geometry = geometry;
    emitter->rules = motes_rules_of(world, def);
    emitter->route = motes_agent_route(&world->context.objects[MOTES_GEOMETRIES], &def->agent);
    emitter->constants.revision = 0;
    motes_join_parent(emitter);
    emitter->fresh_until = is_new && !emitter->effect ? world->context.steps + 1 : 0;
    return MOTES_OK;
}

motes_status motes_emitter_open(motes_world *world, motes_object *object) {
    motes_emitter_state *emitter = (motes_emitter_state *)object;
    if (emitter->effect) {
        motes_join_effect(emitter);
        emitter->effect->emitters_made++;
        return MOTES_OK;
    }
    MOTES_TRY(motes_open(world, emitter));
    world->emitters_made++;
    motes_owners_provide(&world->context, false);
    return MOTES_OK;
}

void motes_emitter_release(motes_world *world, motes_object *object) {
    motes_emitter_state *emitter = (motes_emitter_state *)object;
    motes_leave_parent(emitter);
    while (emitter->first_child) {
        motes_leave_parent(emitter->first_child);
    }
    motes_pool_release(&emitter->pool, &world->context.allocator);
}
