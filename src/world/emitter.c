#include "platform/error.h"
#include "platform/sized.h"
#include "world/capacity.h"
#include "world/mix.h"
#include "world/spawn.h"
#include "world/state.h"

#include <math.h>

static const motes_emitter_def defaults = {.size = sizeof defaults,
                                           .extent = {1, 1, 1},
                                           .life = {INFINITY, INFINITY},
                                           .mass = {1, 1},
                                           .rotation = {0, 0, 0, 1},
                                           .outer_radius = 1,
                                           .height = 1,
                                           .reach = {1, 0, 0},
                                           .counts = {1, 1, 1},
                                           .spacing = {1, 1, 1},
                                           .stop = INFINITY,
                                           .opacity = {1, 1},
                                           .color = {{1, 1, 1}, {1, 1, 1}},
                                           .time_scale = 1,
                                           .layers = 1};

static const motes_property properties[] = {
    MOTES_PROPERTY(motes_emitter_def, shape, MOTES_P_CHOICE, 0, MOTES_SHAPE_BOX),
    MOTES_PROPERTY(motes_emitter_def, position, MOTES_P_FLOATS, -MOTES_HUGE, MOTES_HUGE),
    MOTES_PROPERTY(motes_emitter_def, extent, MOTES_P_FLOATS, 0, MOTES_HUGE),
    MOTES_PROPERTY(motes_emitter_def, count, MOTES_P_COUNT, 0, MOTES_MAX_CAPACITY),
    MOTES_PROPERTY(motes_emitter_def, rate, MOTES_P_DOUBLE, 0, 1e12),
    MOTES_PROPERTY(motes_emitter_def, capacity, MOTES_P_COUNT, 0, MOTES_MAX_CAPACITY),
    MOTES_PROPERTY(motes_emitter_def, velocity, MOTES_P_RANGE, -MOTES_HUGE, MOTES_HUGE),
    MOTES_PROPERTY(motes_emitter_def, life, MOTES_P_RANGE, 0, INFINITY),
    MOTES_PROPERTY(motes_emitter_def, radius, MOTES_P_RANGE, 0, MOTES_HUGE),
    MOTES_PROPERTY(motes_emitter_def, mass, MOTES_P_RANGE, MOTES_MIN_MASS, MOTES_HUGE),
    MOTES_PROPERTY(motes_emitter_def, time_scale, MOTES_P_FLOATS, 0, MOTES_MAX_TIME_SCALE),
    {0}};

static motes_status check_life(motes_range life) {
    if (life.max > 0 && (life.max <= MOTES_MAX_LIFE || isinf(life.min))) {
        return MOTES_OK;
    }
    return motes_refuse("emitter", "life", "must be above 0 and at most %g s, or endless, not %g",
                        MOTES_MAX_LIFE, life.max);
}

static uint64_t if_varying(const motes_pool *pool, motes_component component, motes_range range) {
    bool same = range.min == range.max && range.min == pool->uniform[component];
    return same ? 0 : MOTES_COMPONENT_BIT(component);
}

static uint64_t components_for(const motes_world *world, const motes_pool *pool,
                               const motes_emitter_def *def) {
    return (def->rate > 0 ? MOTES_COMPONENT_BIT(MOTES_C_BIRTH) : 0) |
           (isinf(def->life.max) ? 0 : MOTES_COMPONENT_BIT(MOTES_C_EXPIRY)) |
           (motes_method_of(world->integrator)->remembers ? MOTES_COMPONENT_BIT(MOTES_C_LAST_LENGTH)
                                                          : 0) |
           if_varying(pool, MOTES_C_RADIUS, def->radius) |
           if_varying(pool, MOTES_C_MASS, def->mass);
}

static void begin(const motes_world *world, motes_source *source, const motes_emitter_def *def) {
    source->key = motes_mix64(motes_mix64(world->seed) + motes_mix64(~world->emitters_made));
    source->emission.throttle = 1;
    source->pool.uniform[MOTES_C_RADIUS] = def->radius.min;
    source->pool.uniform[MOTES_C_MASS] = def->mass.min;
    source->pool.uniform[MOTES_C_TIME_SCALE] = 1;
    source->pool.uniform[MOTES_C_OPACITY] = def->opacity.min;
    memcpy(&source->pool.uniform[MOTES_C_COLOR], &def->color.min, sizeof def->color.min);
    source->pool.uniform[MOTES_C_ORIENTATION + 3] = 1;
}

static motes_status apply(motes_world *world, motes_object *object, const void *given) {
    const motes_emitter_def *def = given;
    motes_source *source = (motes_source *)object;
    bool is_new = object->id == 0;
    MOTES_TRY(check_life(def->life));
    if (is_new) {
        begin(world, source, def);
    }

    double steady = motes_steady_count(world, def, world->step_rate);
    bool same_flow =
        !is_new && def->rate == source->def.rate && def->life.max == source->def.life.max;
    double others = is_new ? (double)def->count : source->pool.live;
    uint64_t capacity;
    MOTES_TRY(
        motes_choose_capacity(world, source, def, same_flow ? steady : steady + others, &capacity));
    MOTES_TRY(
        motes_provide(world, source, def, capacity, components_for(world, &source->pool, def)));

    source->def = *def;
    source->capacity = capacity;
    source->max_radius = fmaxf(source->max_radius, def->radius.max);
    source->dynamics.revision = 0;
    motes_emission_retime(&source->emission, def, world->step_rate, world->steps);
    if (is_new) {
        world->emitters_made++;
        motes_spawn_now(world, source, def->count, motes_room(world, source, capacity));
    }
    return MOTES_OK;
}

static void release(motes_world *world, motes_object *object) {
    motes_pool_release(&((motes_source *)object)->pool, &world->allocator);
}

const motes_kind motes_emitter_kind = {
    "emitter", "motes_emitter_def", sizeof defaults, sizeof(motes_source),
    &defaults, properties,          apply,           NULL,
    release};

void motes_emitter_def_init(motes_emitter_def *def, size_t size) {
    motes_sized_init(def, size, &defaults, sizeof defaults);
}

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
    const motes_source *source = motes_source_find(world, emitter);
    if (!source) {
        return MOTES_ERROR_NOT_FOUND;
    }
    motes_emitter_stats ours = {.throttle = source->emission.throttle,
                                .particles = source->pool.live,
                                .capacity = source->capacity,
                                .born = source->born,
                                .refused = source->refused};
    return motes_sized_write("motes_emitter_stats", stats, &ours, sizeof ours);
}
