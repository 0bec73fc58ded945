
#include "io/scene/passes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A world hands out its handles in order: here the effect's, its parameters', its rules', its
 * emitters' and then its forces'. It marks those of an effect's emitters with this bit, which lists
 * them after its other emitters. */
static const uint64_t listed_last = (uint64_t)1 << 48;

static uint64_t first_part(const motes_scene *scene, motes_effect effect) {
    return effect.id + 1 + scene->parameters.count + scene->ruled_count;
}

uint64_t motes_effect_emitter_handle(const motes_scene *scene, motes_effect effect, size_t place) {
    return (first_part(scene, effect) + place) | listed_last;
}

static motes_status refuse(const motes_node *map, const char *key, const char *way_out) {
    const motes_node *entry = motes_node_find(map, key);
    return MOTES_FAIL_AT((entry ? entry : map)->place, "an effect cannot have `%s`: %s", key,
                         way_out);
}

motes_status motes_refuse_nested_effects(const motes_scene *scene) {
    return scene->effects.count > 0
               ? refuse(scene->root, "effects", "list them in the scene that plays it")
               : MOTES_OK;
}

static motes_status check_emitter(const motes_scene_emitter *emitter) {
    const motes_emitter_def *def = &emitter->def;
    const motes_node *map = emitter->object.item.node;
    if (def->capacity != 0) {
        return refuse(map, "capacity", "all its instances share one pool; leave the key out");
    }
    if (def->prewarm > 0) {
        return refuse(map, "prewarm",
                      "an instance starts when it is spawned; leave the key out, and use `count` "
                      "for particles that are there at once");
    }
    if (def->agent.type != MOTES_AGENT_NONE) {
        return refuse(map, "agent", "move this emitter to the scene that plays the effect");
    }
    if (motes_find_track(&emitter->object.item, "time_scale")) {
        return MOTES_FAIL_AT(motes_node_find(map, "time_scale")->place,
                             "`time_scale` cannot have keys in an effect: give it one value, and "
                             "change each instance's time scale instead");
    }
    const motes_scene_geometry *points =
        motes_fills_its_shape(emitter) ? emitter->object.geometry : NULL;
    const char *lost = !points                                            ? NULL
                       : points->colors && !motes_node_find(map, "color") ? "color"
                       : points->radii && !motes_node_find(map, "radius") ? "radius"
                                                                          : NULL;
    return lost ? MOTES_FAIL_AT(map->place,
                                "an effect cannot take each point's `%s` from %s: give the emitter "
                                "a `%s`",
                                lost, points->path, lost)
                : MOTES_OK;
}

/* A floor that only stands in for the ground of whatever world plays the effect. */
static bool is_ground(const motes_scene_collider *collider) {
    const motes_collider_def *def = &collider->def;
    const motes_node *map = collider->object.item.node;
    return def->type == MOTES_COLLIDER_PLANE && def->normal.x == 0 && def->normal.y > 0 &&
           def->normal.z == 0 && def->rotation.x == 0 && def->rotation.z == 0 &&
           !collider->object.item.tracks && !collider->object.emitters &&
           !motes_node_find(map, "velocity") && !motes_node_find(map, "angular_velocity") &&
           (def->response == MOTES_RESPONSE_BOUNCE || def->response == MOTES_RESPONSE_SLIDE);
}

static motes_status check_scene(const motes_scene *scene, const motes_world *world) {
    const motes_node *root = scene->root;
    MOTES_TRY(motes_refuse_nested_effects(scene));
    if (scene->emitters.count > MOTES_MAX_EFFECT_EMITTERS) {
        return MOTES_FAIL_AT(motes_node_find(root, "emitters")->place,
                             "an effect has at most %d `emitters`: split this one in two",
                             MOTES_MAX_EFFECT_EMITTERS);
    }
    if (scene->links.count > 0) {
        return refuse(root, "links", "move them and their emitters to the scene that plays it");
    }
    if (scene->navigation.surface.item.node) {
        return refuse(root, "navigation", "move it to the scene that plays the effect");
    }
    motes_world_stats stats = {.size = sizeof stats};
    MOTES_TRY(motes_world_get_stats(world, &stats));
    if (scene->world.lock != MOTES_LOCK_NONE && scene->world.lock != stats.lock) {
        return MOTES_FAIL_AT(motes_node_find(root, "lock")->place,
                             "an effect with a `lock` needs a world with the same one: lock that "
                             "world, or leave the key out");
    }
    if (motes_node_find(root, "integrator") && scene->world.integrator != stats.integrator) {
        return MOTES_FAIL_AT(motes_node_find(root, "integrator")->place,
                             "an effect with an `integrator` needs a world with the same one: "
                             "choose it there, or leave the key out");
    }
    motes_contacts_def contacts = {.size = sizeof contacts};
    if (scene->has_contacts && motes_world_get_contacts(world, &contacts) != MOTES_OK) {
        const motes_node *given = motes_node_find(root, "contacts");
        return given ? MOTES_FAIL_AT(
                           given->place,
                           "an effect with `contacts` needs a world that has them: turn them on "
                           "there first, or leave the key out")
                     : MOTES_FAIL_AT(
                           motes_first_material(scene)->place,
                           "an effect with a `material` needs a world that has `contacts`: turn "
                           "them on there first");
    }
    const motes_scene_collider *colliders = scene->colliders.items;
    for (size_t i = 0; i < scene->colliders.count; i++) {
        if (!is_ground(&colliders[i])) {
            return MOTES_FAIL_AT(colliders[i].object.item.node->place,
                                 "an effect cannot have `colliders`, but for a still, level plane "
                                 "that all its particles bounce or slide on in a preview: move "
                                 "this one to the world that plays it");
        }
    }
    for (const motes_scene_emitter *e = scene->first_emitter; e; e = e->next) {
        MOTES_TRY(check_emitter(e));
    }
    return MOTES_OK;
}

typedef struct effect_builder {
    const motes_scene *scene;
    motes_world *world;
    uint64_t layers;
    motes_effect effect;
    motes_geometry *geometries;                        /* by number */
    motes_emitter emitters[MOTES_MAX_EFFECT_EMITTERS]; /* in the order of the file */
    motes_rules rules[MOTES_MAX_EFFECT_EMITTERS];      /* likewise */
    uint32_t channels[MOTES_MAX_CHANNELS];             /* the world's number for each */
} effect_builder;

/* A world cannot forget a channel, so the numbers are worked out first and claimed as late as can
 * be. */
static motes_status number_channels(effect_builder *b) {
    const motes_node *const *wanted = b->scene->channels;
    uint32_t known = 0;
    while (motes_world_channel_name(b->world, known)) {
        known++;
    }
    for (uint32_t i = 0, next = known; i < MOTES_MAX_CHANNELS && wanted[i]; i++) {
        uint32_t number = 0;
        while (number < known &&
               strcmp(motes_world_channel_name(b->world, number), wanted[i]->key) != 0) {
            number++;
        }
        b->channels[i] = number < known ? number : next++;
        if (next > MOTES_MAX_CHANNELS) {
            motes_explain_at(wanted[i]->place,
                             "a world has at most %d `channels`, so there is no room for '%s': use "
                             "a name that it has already",
                             MOTES_MAX_CHANNELS, wanted[i]->key);
            return MOTES_ERROR_CAPACITY;
        }
    }
    return MOTES_OK;
}

static motes_geometry geometry_of(const effect_builder *b, const motes_scene_object *object) {
    return object->geometry ? b->geometries[object->geometry->number] : (motes_geometry){0};
}

static motes_status add_emitter(effect_builder *b, const motes_scene_emitter *emitter) {
    const motes_scene_emitter *first = b->scene->emitters.items;
    motes_emitter_def def = emitter->def;
    def.effect = b->effect;
    def.layers = b->layers;
    def.rules = b->rules[emitter - first];
    def.geometry = geometry_of(b, &emitter->object);
    def.parent = emitter->parent ? b->emitters[emitter->parent - first] : (motes_emitter){0};
    memset(def.channels, 0, sizeof def.channels);
    for (size_t i = 0; i < MOTES_MAX_CHANNELS && b->scene->channels[i]; i++) {
        def.channels[b->channels[i]] = emitter->def.channels[i];
    }
    /* Particles that pass through each other in the file do so in a world with contacts too. */
    if (!b->scene->has_contacts && !motes_node_find(emitter->object.item.node, "contact_group")) {
        def.contact_group = 0;
    }
    motes_emitter *handle = &b->emitters[emitter - first];
    MOTES_TRY(motes_emitter_add(b->world, &def, handle));
    return motes_scene_animate(b->world, handle->id, &emitter->object.item);
}

/* The file's layers mean nothing in the world, so they become bits for the effect's emitters. */
static motes_status add_force(const effect_builder *b, const motes_scene_force *force) {
    motes_force_def def = force->def;
    def.effect = b->effect;
    def.layers = UINT64_MAX;
    def.geometry = geometry_of(b, &force->object);
    uint64_t bit = 1;
    for (const motes_scene_emitter *e = b->scene->first_emitter; e; e = e->next, bit <<= 1) {
        def.effect_emitters &= e->def.layers & force->def.layers ? UINT64_MAX : ~bit;
    }
    motes_force handle;
    MOTES_TRY(motes_force_add(b->world, &def, &handle));
    return motes_scene_animate(b->world, handle.id, &force->object.item);
}

static motes_status claim_channels(const effect_builder *b) {
    for (uint32_t i = 0, channel; i < MOTES_MAX_CHANNELS && b->scene->channels[i]; i++) {
        MOTES_TRY(motes_world_channel(b->world, b->scene->channels[i]->key, &channel));
    }
    return MOTES_OK;
}

static motes_status add_rules(effect_builder *b) {
    const motes_scene *scene = b->scene;
    const motes_scene_parameter *parameters = scene->parameters.items;
    for (size_t i = 0; i < scene->parameters.count; i++) {
        MOTES_TRY(motes_scene_add_parameter(b->world, &parameters[i], b->effect,
                                            geometry_of(b, &parameters[i].object)));
    }
    MOTES_TRY(scene->ruled_count > 0 ? claim_channels(b) : MOTES_OK);
    const motes_scene_emitter *emitters = scene->emitters.items;
    for (size_t i = 0; i < scene->emitters.count; i++) {
        MOTES_TRY(motes_scene_add_rules(b->world, &emitters[i], b->effect, &b->rules[i]));
    }
    return MOTES_OK;
}

static motes_status build(effect_builder *b) {
    const motes_scene *scene = b->scene;
    for (const motes_scene_geometry *g = scene->geometries; g; g = g->next) {
        MOTES_TRY(motes_scene_add_geometry(b->world, g, false, &b->geometries[g->number]));
    }
    motes_effect_def def;
    motes_effect_def_init(&def, sizeof def);
    def.seed = scene->world.seed;
    def.owns_geometry = 1;
    MOTES_TRY(motes_effect_add(b->world, &def, &b->effect));
    MOTES_TRY(add_rules(b));
    for (const motes_scene_emitter *e = scene->first_emitter; e; e = e->next) {
        MOTES_TRY(
            motes_locate_error(&motes_emitter_section, e->object.item.node, add_emitter(b, e)));
    }
    const motes_scene_force *forces = scene->forces.items;
    for (size_t i = 0; i < scene->forces.count; i++) {
        MOTES_TRY(motes_locate_error(&motes_force_section, forces[i].object.item.node,
                                     add_force(b, &forces[i])));
    }
    return claim_channels(b);
}

/* The effect takes along only the geometry that its parts had come to use. Not finding that again
 * would replace the message of the failure. */
static void undo(const effect_builder *b, size_t geometry_count, motes_status failure) {
    char message[1024];
    (void)snprintf(message, sizeof message, "%s", motes_error_message());
    if (b->effect.id != 0) {
        (void)motes_effect_remove(b->world, b->effect);
    }
    for (size_t i = 0; i < geometry_count; i++) {
        if (b->geometries[i].id != 0) {
            (void)motes_geometry_remove(b->world, b->geometries[i]);
        }
    }
    (void)MOTES_FAIL(failure, "%s", message);
}

motes_status motes_scene_add_effect_on(const motes_scene *scene, motes_world *world,
                                       uint64_t layers, motes_effect *effect) {
    effect_builder b = {.scene = scene, .world = world, .layers = layers};
    MOTES_TRY(check_scene(scene, world));
    MOTES_TRY(number_channels(&b));
    const size_t geometry_count = scene->geometries ? scene->geometries->number + 1 : 0;
    b.geometries = calloc(geometry_count + 1, sizeof *b.geometries);
    MOTES_REQUIRE_MEMORY(b.geometries, "an effect");
    const motes_status status = build(&b);
    if (status == MOTES_OK) {
        *effect = b.effect;
    } else {
        undo(&b, geometry_count, status);
    }
    free(b.geometries);
    return status;
}

motes_status motes_scene_add_effect(const motes_scene *scene, motes_world *world,
                                    motes_effect *effect) {
    MOTES_REQUIRE(scene);
    MOTES_REQUIRE(world);
    MOTES_REQUIRE(effect);
    motes_emitter_def defaults;
    motes_emitter_def_init(&defaults, sizeof defaults);
    return motes_scene_add_effect_on(scene, world, defaults.layers, effect);
}

/* The scene's emitter or force that was added at `place`, or null. */
static const motes_item *part_at(const motes_scene *scene, uint64_t place) {
    if (place >= scene->emitters.count) {
        place -= scene->emitters.count;
        const motes_scene_force *forces = scene->forces.items;
        return place < scene->forces.count ? &forces[place].object.item : NULL;
    }
    const motes_scene_emitter *emitter = scene->first_emitter;
    while (place-- > 0) {
        emitter = emitter->next;
    }
    return &emitter->object.item;
}

motes_status motes_scene_find_in_effect(const motes_scene *scene, motes_effect effect,
                                        const char *list, const char *name, uint64_t *handle) {
    MOTES_REQUIRE(scene);
    MOTES_REQUIRE(list);
    MOTES_REQUIRE(name);
    MOTES_REQUIRE(handle);
    const motes_item *item;
    for (size_t place = 0; (item = part_at(scene, place)) != NULL; place++) {
        const bool is_emitter = place < scene->emitters.count;
        if (item->name && strcmp(item->name, name) == 0 &&
            strcmp(list, is_emitter ? "emitters" : "forces") == 0) {
            *handle = is_emitter ? motes_effect_emitter_handle(scene, effect, place)
                                 : first_part(scene, effect) + place;
            return MOTES_OK;
        }
    }
    return MOTES_FAIL(MOTES_ERROR_NOT_FOUND, "%s: none of its effect's %.60s is named '%.60s'",
                      scene->path, list, name);
}

const char *motes_scene_name_in_effect(const motes_scene *scene, motes_effect effect,
                                       uint64_t handle) {
    const motes_item *item =
        scene ? part_at(scene, (handle & ~listed_last) - first_part(scene, effect)) : NULL;
    return item ? item->name : NULL;
}
