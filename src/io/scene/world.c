/* Makes a world from a scene: the real one, or one that only checks it. */
#include "io/scene/passes.h"

#include <math.h>
#include <stdlib.h>

enum {
    EMITTER_ALLOWANCE = 64 * 1024 /* bytes, while checking */
};

typedef struct builder {
    const motes_scene *scene;
    motes_world *world;
    motes_emitter_adder *add_emitter;
    void *context;
    double weight; /* real instances for each one that is spawned */
    bool is_check; /* only then is the scene written to */
} builder;

static motes_emitter_adder add_whole;

static motes_geometry geometry_of(const motes_scene_object *object) {
    return object->geometry ? object->geometry->handle : (motes_geometry){0};
}

static motes_status adopt(const builder *b, motes_scene_object *object, uint64_t handle) {
    if (b->is_check) {
        object->handle = handle;
    }
    return motes_scene_animate(b->world, handle, &object->item);
}

static motes_status add_force(const builder *b, motes_scene_force *force) {
    motes_force_def def = force->def;
    def.geometry = geometry_of(&force->object);
    motes_force handle;
    MOTES_TRY(motes_force_add(b->world, &def, &handle));
    return adopt(b, &force->object, handle.id);
}

static motes_status add_collider(const builder *b, motes_scene_collider *collider) {
    motes_collider_def def = collider->def;
    def.geometry = geometry_of(&collider->object);
    motes_collider handle;
    MOTES_TRY(motes_collider_add(b->world, &def, &handle));
    return adopt(b, &collider->object, handle.id);
}

/* Whether one emitter's particles can depend on another's, or on links, which are added last. */
static bool interacts(const motes_scene *scene) {
    bool found = scene->has_contacts || scene->links.count > 0;
    for (const motes_scene_emitter *e = scene->first_emitter; e; e = e->next) {
        found = found || e->parent || e->def.agent.type != MOTES_AGENT_NONE;
    }
    return found;
}

/* Linked particles cannot be born again when their prewarm begins. Until then their emitter has no
 * keyframes, or they would inherit its velocity at time 0. */
static bool keyframes_wait(const motes_scene_emitter *emitter) {
    return emitter->is_linked && emitter->def.prewarm > 0;
}

static motes_status prewarm_together(const builder *b) {
    const motes_scene *scene = b->scene;
    for (const motes_scene_emitter *e = scene->first_emitter; e; e = e->next) {
        if (b->add_emitter == add_whole && keyframes_wait(e)) {
            MOTES_TRY(motes_scene_animate(b->world, e->object.handle, &e->object.item));
        }
    }
    motes_prewarm *items = malloc((scene->emitters.count + 1) * sizeof *items);
    MOTES_REQUIRE_MEMORY(items, "a prewarm");
    size_t count = 0;
    for (const motes_scene_emitter *e = scene->first_emitter; e; e = e->next) {
        items[count] = (motes_prewarm){{e->object.handle}, e->def.prewarm};
        count += e->def.prewarm > 0;
    }
    motes_status status = motes_emitters_prewarm(b->world, items, count);
    free(items);
    return status;
}

/* The core would say so only once it had made room for their particles. */
static motes_status count_agents(const motes_emitter_def *def, double *agents) {
    if (def->agent.type != MOTES_AGENT_NONE) {
        *agents += (double)(def->capacity ? def->capacity : def->count);
    }
    return *agents > MOTES_MAX_AGENTS
               ? MOTES_FAIL(MOTES_ERROR_ARGUMENT,
                            "the emitters need room for %.0f agents, and the most is %u", *agents,
                            MOTES_MAX_AGENTS)
               : MOTES_OK;
}

/* A prewarm waits until the emitter has its keyframes and its points' colours. */
static motes_status add_emitters(const builder *b) {
    const motes_scene *scene = b->scene;
    const bool together = interacts(scene);
    double agents = 0;
    for (const motes_scene_emitter *e = scene->first_emitter; e; e = e->next) {
        motes_emitter_def def = e->def;
        def.geometry = geometry_of(&e->object);
        def.agent.geometry = geometry_of(&e->agent.route);
        def.parent.id = e->parent ? e->parent->object.handle : 0;
        def.prewarm = b->is_check ? def.prewarm : 0;
        motes_status status = count_agents(&def, &agents);
        status = status == MOTES_OK ? b->add_emitter(b->world, e, &def, b->context) : status;
        if (status == MOTES_OK && !b->is_check && !together && e->def.prewarm > 0) {
            status = motes_emitters_prewarm(
                b->world, &(motes_prewarm){{e->object.handle}, e->def.prewarm}, 1);
        }
        MOTES_TRY(motes_locate_error(&motes_emitter_section, e->object.item.node, status));
    }
    MOTES_TRY(motes_scene_add_links(scene, b->world,
                                    b->is_check                   ? MOTES_BUILD_CHECK
                                    : b->add_emitter == add_whole ? MOTES_BUILD_REAL
                                                                  : MOTES_BUILD_THINNED));
    return together && !b->is_check ? prewarm_together(b) : MOTES_OK;
}

static motes_status add_rules(const builder *b) {
    motes_scene *scene = (motes_scene *)b->scene;
    const motes_scene_parameter *parameters = scene->parameters.items;
    for (size_t i = 0; i < scene->parameters.count; i++) {
        MOTES_TRY(motes_scene_add_parameter(b->world, &parameters[i], (motes_effect){0},
                                            geometry_of(&parameters[i].object)));
    }
    for (motes_scene_emitter *e = scene->first_emitter; e; e = e->next) {
        motes_rules rules;
        MOTES_TRY(motes_scene_add_rules(b->world, e, (motes_effect){0}, &rules));
        if (b->is_check) {
            e->def.rules = rules;
            scene->ruled_count += rules.id != 0;
            e->look.style = e->look.style == MOTES_STYLE_AUTO ? motes_natural_style(b->world, e)
                                                              : e->look.style;
        }
    }
    return MOTES_OK;
}

/* Emitters come last, so that a prewarm meets the forces and colliders. */
static motes_status populate(const builder *b) {
    const motes_scene *scene = b->scene;
    if (scene->governor) {
        MOTES_TRY(motes_world_set_governor(b->world, 1));
    }
    const motes_node *contacts = motes_node_find(scene->root, "contacts");
    if (scene->has_contacts) {
        MOTES_TRY(motes_locate_error(&motes_contacts_section, contacts ? contacts : scene->root,
                                     motes_world_set_contacts(b->world, &scene->contacts)));
    }
    for (uint32_t i = 0, channel; i < MOTES_MAX_CHANNELS && scene->channels[i]; i++) {
        if (motes_world_channel(b->world, scene->channels[i]->key, &channel) != MOTES_OK) {
            return MOTES_FAIL_AT(scene->channels[i]->place, "%s", motes_error_message());
        }
    }
    for (motes_scene_geometry *geometry = scene->geometries; geometry; geometry = geometry->next) {
        motes_geometry handle;
        MOTES_TRY(motes_scene_add_geometry(b->world, geometry,
                                           b->is_check && !scene->navigation.surface.item.node,
                                           b->is_check ? &geometry->handle : &handle));
    }
    for (size_t i = 0; i < scene->forces.count; i++) {
        motes_scene_force *force = (motes_scene_force *)scene->forces.items + i;
        MOTES_TRY(
            motes_locate_error(&motes_force_section, force->object.item.node, add_force(b, force)));
    }
    for (size_t i = 0; i < scene->colliders.count; i++) {
        motes_scene_collider *collider = (motes_scene_collider *)scene->colliders.items + i;
        MOTES_TRY(motes_locate_error(&motes_collider_section, collider->object.item.node,
                                     add_collider(b, collider)));
    }
    MOTES_TRY(motes_scene_add_navigation(scene, b->world, b->is_check));
    MOTES_TRY(add_rules(b));
    MOTES_TRY(add_emitters(b));
    return b->is_check ? motes_scene_check_effects((motes_scene *)scene, b->world)
                       : motes_scene_play_effects(scene, b->world, b->weight);
}

static motes_status build(builder b, motes_world_def def, motes_world **world) {
    def.time = &b.scene->time;
    MOTES_TRY(motes_locate_error(&motes_scene_section, b.scene->root,
                                 motes_world_create(&def, &b.world)));
    motes_status status = populate(&b);
    if (status != MOTES_OK) {
        motes_world_destroy(b.world);
        return status;
    }
    *world = b.world;
    return MOTES_OK;
}

motes_status motes_scene_build(const motes_scene *scene, motes_world_def def,
                               motes_emitter_adder *add, void *context, double weight,
                               motes_world **world) {
    return build((builder){scene, NULL, add, context, weight, false}, def, world);
}

/* Each particle's colour and radius from its point, unless the scene has its own. A shard has every
 * nth point. Returns how many of the two there are. */
static size_t point_attributes(const motes_scene_emitter *emitter, const motes_world_def *host,
                               motes_column columns[2]) {
    const motes_scene_geometry *points = emitter->object.geometry;
    const motes_node *map = emitter->object.item.node;
    if (!points || !motes_fills_its_shape(emitter)) {
        return 0;
    }
    const uint32_t first = host->shard_index < points->def.point_count ? host->shard_index : 0;
    const uint32_t step = host->shard_count;
    size_t count = 0;
    if (points->colors && !motes_node_find(map, "color")) {
        columns[count++] = (motes_column){MOTES_COLOR, step * (uint32_t)sizeof *points->colors,
                                          (void *)(points->colors + first)};
    }
    if (points->radii && !motes_node_find(map, "radius")) {
        columns[count++] = (motes_column){MOTES_RADIUS, step * (uint32_t)sizeof *points->radii,
                                          (void *)(points->radii + first)};
    }
    return count;
}

/* A `birth` rule must see the points' attributes, so its particles are added together with them. */
static motes_status add_whole(motes_world *world, const motes_scene_emitter *emitter,
                              motes_emitter_def *def, void *context) {
    motes_column columns[2];
    const size_t count = point_attributes(emitter, context, columns);
    const uint64_t waiting = count > 0 && emitter->blocks[MOTES_RULE_BIRTH] ? def->count : 0;
    def->count -= waiting;
    motes_query query;
    motes_query_init(&query, sizeof query);
    MOTES_TRY(motes_emitter_add(world, def, &query.emitter));
    if (!keyframes_wait(emitter)) {
        MOTES_TRY(motes_scene_animate(world, emitter->object.handle, &emitter->object.item));
    }
    if (waiting > 0) {
        return motes_particles_add(world, query.emitter, waiting, columns, count, NULL);
    }
    motes_emitter_stats stats = {.size = sizeof stats};
    MOTES_TRY(motes_emitter_get_stats(world, query.emitter, &stats));
    query.count = stats.particles;
    return count > 0 ? motes_particles_write(world, &query, columns, count) : MOTES_OK;
}

motes_status motes_scene_world_def(const motes_scene *scene, const motes_world_def *host,
                                   motes_world_def *def) {
    *def = scene->world;
    if (host) {
        if (host->size != sizeof *host) {
            return MOTES_FAIL(
                MOTES_ERROR_ARGUMENT,
                "fill `host` with motes_world_def_init, and rebuild the program for this release");
        }
        def->isa = host->isa;
        def->threads = host->threads;
        def->allocator = host->allocator;
        def->timer = host->timer;
        def->parallel_for = host->parallel_for;
        def->record = host->record;
        def->shard_index = host->shard_index;
        def->shard_count = host->shard_count;
    }
    return MOTES_OK;
}

motes_status motes_scene_create_world(const motes_scene *scene, const motes_world_def *host,
                                      motes_world **world) {
    MOTES_REQUIRE(scene);
    MOTES_REQUIRE(world);
    motes_world_def def;
    MOTES_TRY(motes_scene_world_def(scene, host, &def));
    return motes_scene_build(scene, def, add_whole, &def, 1, world);
}

static void *allocate_within(void *context, size_t size, size_t alignment) {
    size_t *allowance = context;
    void *memory = NULL;
    alignment = alignment < sizeof memory ? sizeof memory : alignment;
    if (size > *allowance || posix_memalign(&memory, alignment, size) != 0) {
        return NULL;
    }
    *allowance -= size;
    return memory;
}

static void release(void *context, void *memory, size_t size) {
    (void)context;
    (void)size;
    free(memory);
}

/* The room that sub-emitters need depends on their parent's, so a parent gets its whole pool. That
 * costs only addresses while nothing is born, so its first births are put off as a burst. */
static motes_status add_unborn(motes_world *world, const motes_scene_emitter *emitter,
                               motes_emitter_def def, motes_emitter *handle) {
    if (!emitter->parent) {
        const double count = (double)def.count;
        motes_burst *spare = def.bursts;
        while (spare->count > 0 && spare < def.bursts + MOTES_MAX_BURSTS - 1) {
            spare++;
        }
        *spare = (motes_burst){.time = 1, .count = (uint32_t)fmin(count, MOTES_MAX_CAPACITY)};
        def.count = 0;
    }
    return motes_emitter_add(world, &def, handle);
}

/* The core checks a def before it asks for a pool. So on a small allowance it judges the real
 * counts by its own rules, and makes few particles or none. If the allowance runs out, an emitter
 * with room for one particle shows that this hid no other fault. */
static motes_status try_emitter(motes_world *world, const motes_scene_emitter *emitter,
                                motes_emitter_def *def, void *context) {
    size_t *allowance = context;
    if (def->prewarm > 0 && def->prewarm <= MOTES_MAX_PREWARM) {
        def->prewarm = 0;
    }
    motes_emitter handle;
    *allowance = EMITTER_ALLOWANCE;
    motes_status status = motes_emitter_add(world, def, &handle);
    *allowance = SIZE_MAX;
    if (status == MOTES_ERROR_MEMORY && emitter->has_children) {
        status = add_unborn(world, emitter, *def, &handle);
    }
    if (status == MOTES_ERROR_MEMORY) {
        def->count = def->count > 0;
        def->capacity = 1;
        status = motes_emitter_add(world, def, &handle);
    }
    MOTES_TRY(status);
    ((motes_scene_emitter *)emitter)->object.handle = handle.id;
    for (const motes_scene_track *track = emitter->object.item.tracks; track; track = track->next) {
        *allowance = emitter->has_children
                         ? SIZE_MAX
                         : EMITTER_ALLOWANCE + track->count * sizeof *track->keyframes;
        status = motes_animate(world, handle.id, track->field, track->keyframes, track->count);
        *allowance = SIZE_MAX;
        MOTES_TRY(status == MOTES_ERROR_MEMORY ? MOTES_OK : status);
    }
    return MOTES_OK;
}

motes_status motes_scene_check_world(motes_scene *scene) {
    size_t allowance = SIZE_MAX;
    motes_world_def def = scene->world;
    def.threads = 1;
    def.allocator = (motes_allocator){allocate_within, release, &allowance};
    motes_world *world;
    MOTES_TRY(build((builder){scene, NULL, try_emitter, &allowance, 1, true}, def, &world));
    motes_world_destroy(world);
    return MOTES_OK;
}
