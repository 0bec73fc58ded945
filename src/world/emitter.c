#include "platform/error.h"
#include "platform/mix.h"
#include "platform/sized.h"
#include "world/agents.h"
#include "world/beneath.h"
#include "world/bodies.h"
#include "world/capacity.h"
#include "world/contacts.h"
#include "world/emitter_check.h"
#include "world/offspring.h"
#include "world/opening.h"
#include "world/throttle.h"
#include "world/track.h"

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
                                           .layers = 1,
                                           .agent = {.reach = 1,
                                                     .speed = {1, 1},
                                                     .max_acceleration = INFINITY,
                                                     .response_time = 0.5f,
                                                     .neighbors = 10,
                                                     .range = 15,
                                                     .horizon = 5,
                                                     .spacing = 1,
                                                     .separation = 10,
                                                     .alignment = 2,
                                                     .cohesion = 1,
                                                     .seeking = 0.5f},
                                           .contact_group = 1,
                                           .contact_mask = UINT32_MAX};

/* The `count` components from `first`, unless every particle would have their uniform values. */
static uint64_t if_varying(const motes_pool *pool, int first, int count, const void *min,
                           const void *max) {
    size_t size = (size_t)count * sizeof(float);
    bool same = memcmp(min, max, size) == 0 && memcmp(min, &pool->uniform[first], size) == 0;
    return same ? 0 : MOTES_COMPONENT_BITS(first, count);
}

static uint64_t range_components(const motes_pool *pool, const motes_emitter_def *def) {
    uint64_t components =
        if_varying(pool, MOTES_C_RADIUS, 1, &def->radius.min, &def->radius.max) |
        if_varying(pool, MOTES_C_MASS, 1, &def->mass.min, &def->mass.max) |
        if_varying(pool, MOTES_C_OPACITY, 1, &def->opacity.min, &def->opacity.max) |
        if_varying(pool, MOTES_C_COLOR, 3, &def->color.min, &def->color.max);
    for (int c = 0; c < MOTES_MAX_CHANNELS; c++) {
        components |=
            if_varying(pool, MOTES_C_CHANNEL + c, 1, &def->channels[c].min, &def->channels[c].max);
    }
    return components;
}

static bool may_stick(const motes_world *world, uint64_t layers) {
    bool sticks = false;
    for (uint32_t c = 0; c < motes_count_of(world, MOTES_COLLIDERS); c++) {
        const motes_collider_def *collider = &motes_collider_at(world, c)->def;
        sticks =
            sticks || (collider->response == MOTES_RESPONSE_STICK && (collider->layers & layers));
    }
    return sticks;
}

uint64_t motes_components_for(const motes_world *world, const motes_source *source,
                              const motes_emitter_def *peak, bool born_later) {
    motes_quat rotation = quat_unit(peak->rotation);
    bool spins = vec3_largest(peak->spin.min) > 0 || vec3_largest(peak->spin.max) > 0;
    bool turns = spins || peak->tumble > 0 ||
                 motes_track_of(&source->object, offsetof(motes_emitter_def, rotation)) ||
                 if_varying(&source->pool, MOTES_C_ORIENTATION, 4, &rotation, &rotation);
    bool tinted =
        peak->inherit_color || motes_track_of(&source->object, offsetof(motes_emitter_def, color));
    const struct {
        bool wanted;
        uint64_t components;
    } rules[] = {
        {born_later, MOTES_COMPONENT_BIT(MOTES_C_BIRTH)},
        {!isinf(peak->life.max), MOTES_COMPONENT_BIT(MOTES_C_EXPIRY)},
        {motes_method_of(world->integrator)->remembers, MOTES_COMPONENT_BIT(MOTES_C_LAST_LENGTH)},
        {may_stick(world, peak->layers), MOTES_COMPONENT_BIT(MOTES_C_ANCHOR)},
        {true, motes_beneath_components(world, peak->layers)},
        {motes_touches(world, peak), MOTES_BODY_COMPONENTS},
        {spins, MOTES_COMPONENT_BITS(MOTES_C_SPIN, 3)},
        {turns, MOTES_COMPONENT_BITS(MOTES_C_ORIENTATION, 4)},
        {tinted, MOTES_COMPONENT_BITS(MOTES_C_COLOR, 3)},
        {peak->events != 0, MOTES_WITH_IMPACTS}};
    uint64_t components =
        range_components(&source->pool, peak) | motes_agent_components(&peak->agent);
    for (size_t r = 0; r < sizeof rules / sizeof *rules; r++) {
        components |= rules[r].wanted ? rules[r].components : 0;
    }
    return components;
}

/* Gives the pool all that `def` can need, with room for `others` beside those that it keeps alive.
 */
static motes_status fit(motes_world *world, motes_source *source, const motes_emitter_def *def,
                        double others) {
    motes_emitter_def peak = motes_peak_def(source, def);
    double steady = motes_first_room(world, source, &peak, world->step_rate);
    uint64_t capacity;
    MOTES_TRY(motes_choose_capacity(world, source, def, steady + others, &capacity));
    motes_source *parent = source->parent;
    if (parent) {
        MOTES_TRY(motes_provide(world, parent, &parent->def, parent->capacity,
                                motes_parent_components(&peak)));
    }
    bool born_later = steady > 0 || def->parent.id != 0;
    MOTES_TRY(motes_provide(world, source, def, capacity,
                            motes_components_for(world, source, &peak, born_later)));
    MOTES_TRY(motes_set_capacity(world, source, &peak, capacity, 0));
    if (peak.radius.max > source->max_radius) {
        source->max_radius = peak.radius.max;
        source->dynamics.revision = 0;
    }
    return MOTES_OK;
}

motes_status motes_emitter_fit_keys(motes_world *world, motes_source *source) {
    /* A path is planned only as far as its keys go, so what it has already left counts too. */
    uint64_t live = source->pool.live;
    bool all_count = source->def.density > 0 ||
                     motes_track_of(&source->object, offsetof(motes_emitter_def, life)) ||
                     live < source->sudden_count;
    return fit(world, source, &source->def, (double)(all_count ? live : source->sudden_count));
}

static void begin(const motes_world *world, motes_source *source, const motes_emitter_def *def) {
    float *uniform = source->pool.uniform;
    motes_quat rotation = quat_unit(def->rotation);
    source->key = motes_mix64(motes_mix64(world->seed) + motes_mix64(~world->emitters_made));
    source->emission.throttle = motes_first_throttle(world, source->parent, def->priority);
    uniform[MOTES_C_RADIUS] = def->radius.min;
    uniform[MOTES_C_MASS] = def->mass.min;
    uniform[MOTES_C_TIME_SCALE] = 1;
    uniform[MOTES_C_OPACITY] = def->opacity.min;
    memcpy(&uniform[MOTES_C_COLOR], &def->color.min, sizeof def->color.min);
    memcpy(&uniform[MOTES_C_ORIENTATION], &rotation, sizeof rotation);
    for (int c = 0; c < MOTES_MAX_CHANNELS; c++) {
        uniform[MOTES_C_CHANNEL + c] = def->channels[c].min;
    }
}

/* The first room covers bursts that are not very large. */
static double opening_bursts(const motes_world *world, const motes_emitter_def *def) {
    double count = ceil((double)motes_opening_bursts(def) / world->shard_count);
    return count > MOTES_SMALL_POOL ? count : 0;
}

/* Those alive now may outlast a flow that has changed. */
static double outlasting(const motes_source *source, const motes_emitter_def *def) {
    const motes_emitter_def *old = &source->def;
    bool same = def->rate == old->rate && def->life.max == old->life.max &&
                def->count == old->count && def->density == old->density;
    for (int b = 0; b < MOTES_MAX_BURSTS; b++) {
        const motes_burst *burst = &def->bursts[b], *was = &old->bursts[b];
        same = same && burst->time == was->time && burst->interval == was->interval &&
               burst->count == was->count && burst->times == was->times;
    }
    return same ? 0 : source->pool.live;
}

static void refresh(motes_world *world, motes_object *object) {
    motes_source *source = (motes_source *)object;
    motes_emission_retime(world, source);
    if (source->parent && !source->sibling_link) {
        source->sibling_link = &source->parent->first_child;
        source->next_sibling = source->parent->first_child;
        source->parent->first_child = source;
        if (source->next_sibling) {
            source->next_sibling->sibling_link = &source->next_sibling;
        }
    }
    if (source->dynamics.has_bounded) {
        source->dynamics.revision = 0; /* its clear box follows it */
    }
}

static motes_status apply(motes_world *world, motes_object *object, const void *given) {
    const motes_emitter_def *def = given;
    motes_source *source = (motes_source *)object;
    const motes_geometry_record *geometry;
    bool is_new = object->id == 0;
    MOTES_TRY(motes_emitter_check(world, source, def, &geometry, &source->parent));
    uint64_t opening = is_new && def->parent.id == 0 ? def->count : 0;
    if (is_new) {
        begin(world, source, def);
        source->sudden_count = opening;
    }
    if (def->events != 0) {
        MOTES_TRY(motes_events_provide(world));
    }
    MOTES_TRY(fit(world, source, def,
                  is_new ? ceil((double)opening / world->shard_count) + opening_bursts(world, def)
                         : outlasting(source, def)));

    source->def = *def;
    source->geometry = geometry;
    source->dynamics.revision = 0;
    refresh(world, object);
    source->fresh_until = is_new ? world->steps + 1 : 0;
    return MOTES_OK;
}

static motes_status open_new(motes_world *world, motes_object *object) {
    MOTES_TRY(motes_open(world, (motes_source *)object));
    world->emitters_made++;
    motes_owners_provide(world, false);
    return MOTES_OK;
}

void motes_leave_parent(motes_source *source) {
    if (source->sibling_link) {
        *source->sibling_link = source->next_sibling;
    }
    if (source->next_sibling) {
        source->next_sibling->sibling_link = source->sibling_link;
    }
    source->parent = source->next_sibling = NULL;
    source->sibling_link = NULL;
}

static void release(motes_world *world, motes_object *object) {
    motes_source *source = (motes_source *)object;
    motes_leave_parent(source);
    while (source->first_child) {
        motes_leave_parent(source->first_child);
    }
    motes_pool_release(&source->pool, &world->allocator);
}

const motes_kind motes_emitter_kind = {.name = "emitter",
                                       .def_name = "motes_emitter_def",
                                       .def_size = sizeof defaults,
                                       .record_size = sizeof(motes_source),
                                       .defaults = &defaults,
                                       .properties = motes_emitter_properties,
                                       .apply = apply,
                                       .open = open_new,
                                       .refresh = refresh,
                                       .release = release};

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
