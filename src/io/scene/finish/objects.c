/* Turns what was bound for each emitter, force and collider into the def that the core takes. */
#include "base/quat.h"
#include "io/scene/passes.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* The core's line starts at the emitter's position. */
static motes_status place_line(motes_scene_emitter *emitter) {
    const motes_item *item = &emitter->object.item;
    const motes_vec3 from = emitter->line_from;
    if (from.x == 0 && from.y == 0 && from.z == 0) {
        return MOTES_OK;
    }
    if (motes_find_track(item, "rotation")) {
        return MOTES_FAIL_AT(item->node->place, "a line whose rotation has keys turns about its "
                                                "end, so leave `from` out and set `position`");
    }
    const motes_basis basis = quat_basis(emitter->def.rotation);
    motes_shift_field(item, "position", &emitter->def.position, basis_apply(&basis, from));
    motes_shift_field(item, "reach", &emitter->def.reach, vec3_scale(from, -1));
    return MOTES_OK;
}

static motes_status copy_bursts(motes_scene_emitter *emitter) {
    const motes_scene_burst *bursts = emitter->bursts.items;
    for (size_t i = 0; i < emitter->bursts.count; i++) {
        const motes_location place = bursts[i].item.node->place;
        if (i == MOTES_MAX_BURSTS) {
            return MOTES_FAIL_AT(place, "an emitter has at most %d bursts", MOTES_MAX_BURSTS);
        }
        if (bursts[i].def.times > 1 && bursts[i].def.interval == 0) {
            return MOTES_FAIL_AT(place, "a burst with `times` needs an `interval`");
        }
        emitter->def.bursts[i] = bursts[i].def;
    }
    return MOTES_OK;
}

static motes_status bind_channel(motes_scene *scene, motes_scene_emitter *emitter,
                                 const motes_node *entry) {
    size_t i = 0;
    while (scene->channels[i] && strcmp(scene->channels[i]->key, entry->key) != 0) {
        if (++i == MOTES_MAX_CHANNELS) {
            return MOTES_FAIL_AT(entry->place,
                                 "a scene has at most %d channels, and a vector takes 3",
                                 MOTES_MAX_CHANNELS);
        }
    }
    scene->channels[i] = scene->channels[i] ? scene->channels[i] : entry;
    return motes_bind_as(MOTES_KIND_RANGE, entry->key, entry, &emitter->def.channels[i]);
}

/* A vector is three channels, whose names end in _x, _y and _z. */
static motes_status bind_vector_channel(motes_scene *scene, motes_scene_emitter *emitter,
                                        const motes_node *entry) {
    const size_t size = strlen(entry->key) + sizeof "_x";
    int axis = 0;
    for (const motes_node *part = entry->first; part; part = part->next) {
        motes_node *named = motes_arena_allocate(&scene->arena, sizeof *named + size);
        MOTES_REQUIRE_MEMORY(named, "channels");
        (void)snprintf((char *)(named + 1), size, "%s_%c", entry->key, "xyz"[axis++]);
        *named = *part;
        named->key = (const char *)(named + 1);
        MOTES_TRY(bind_channel(scene, emitter, named));
    }
    return MOTES_OK;
}

/* A channel's number picks its random stream, so it must not depend on the order of the keys. */
static motes_status bind_channels(motes_scene *scene, motes_scene_emitter *emitter) {
    const motes_node *map = emitter->channels;
    if (map && map->kind != MOTES_NODE_MAP) {
        return MOTES_FAIL_KIND(map, "channels", "a map of names and values");
    }
    for (const motes_node *entry = motes_next_by_name(map, NULL); entry;
         entry = motes_next_by_name(map, entry)) {
        if (entry->kind == MOTES_NODE_LIST && entry->count == 3) {
            MOTES_TRY(bind_vector_channel(scene, emitter, entry));
        } else if (entry->text[0] == '\0' || !motes_node_is_null(entry)) {
            MOTES_TRY(bind_channel(scene, emitter, entry));
        }
    }
    return MOTES_OK;
}

bool motes_fills_its_shape(const motes_scene_emitter *emitter) {
    const motes_emitter_def *def = &emitter->def;
    static const char *const birth_keys[] = {"count", "rate", "per_meter", "bursts", "parent"};
    bool has_births = false;
    for (size_t i = 0; i < sizeof birth_keys / sizeof *birth_keys; i++) {
        has_births = has_births || motes_node_find(emitter->object.item.node, birth_keys[i]);
    }
    return !has_births && (def->shape == MOTES_SHAPE_GRID || def->shape == MOTES_SHAPE_POINTS);
}

double motes_point_count(const motes_scene_emitter *emitter, const uint32_t counts[3]) {
    return emitter->object.geometry ? (double)emitter->object.geometry->def.point_count
                                    : (double)counts[0] * counts[1] * counts[2];
}

motes_style motes_natural_style(const motes_world *world, const motes_scene_emitter *emitter) {
    const motes_rules rules = emitter->def.rules;
    const motes_item *item = &emitter->object.item;
    const motes_scene_geometry *points =
        motes_fills_its_shape(emitter) ? emitter->object.geometry : NULL;
    if (emitter->def.radius.max > 0 || motes_find_track(item, "radius") ||
        (points && points->radii) || motes_rules_write(world, rules, MOTES_DRAW_RADIUS)) {
        return emitter->def.opacity.min < 1 || emitter->def.opacity_over_life.count > 0 ||
                       motes_rules_write(world, rules, MOTES_DRAW_OPACITY)
                   ? MOTES_STYLE_SMOKE
                   : MOTES_STYLE_SPHERE;
    }
    const bool has_color = motes_node_find(item->node, "color") || emitter->def.inherit_color ||
                           emitter->def.color_over_life->count > 0 || (points && points->colors) ||
                           motes_rules_write(world, rules, MOTES_DRAW_COLOR);
    return has_color ? MOTES_STYLE_GLOW : MOTES_STYLE_SPEED;
}

static motes_status finish_shape(motes_scene *scene, motes_scene_emitter *emitter) {
    const uint32_t shape = emitter->def.shape;
    if (shape == MOTES_SHAPE_MESH || shape == MOTES_SHAPE_POINTS) {
        MOTES_TRY(motes_scene_load_geometry(scene, &emitter->object,
                                            shape == MOTES_SHAPE_MESH ? MOTES_GEOMETRY_MESH
                                                                      : MOTES_GEOMETRY_POINTS));
    }
    MOTES_TRY(place_line(emitter));
    if (motes_fills_its_shape(emitter)) {
        /* A grid too large is refused by its counts. */
        emitter->def.count =
            (uint64_t)fmin(motes_point_count(emitter, emitter->def.counts), MOTES_MAX_CAPACITY);
    }
    return MOTES_OK;
}

static motes_status finish_emitter(motes_scene *scene, motes_scene_emitter *emitter) {
    MOTES_TRY(finish_shape(scene, emitter));
    MOTES_TRY(copy_bursts(emitter));
    MOTES_TRY(motes_scene_finish_agent(scene, emitter));
    return bind_channels(scene, emitter);
}

static motes_status check_times(const motes_item *item, const char *key, motes_range times) {
    if (times.min >= 0 &&
        (times.min == times.max || (times.min < times.max && times.max < INFINITY))) {
        return MOTES_OK;
    }
    return MOTES_FAIL_AT(motes_node_find(item->node, key)->place,
                         "`%s` must be at least 0, and as a range must rise to a finite `max`",
                         key);
}

static motes_status finish_effects(motes_scene *scene) {
    uint64_t instances = 0;
    for (size_t i = 0; i < scene->effects.count; i++) {
        motes_scene_effect *effect = (motes_scene_effect *)scene->effects.items + i;
        motes_scene_emitter *placer = &effect->placer;
        const motes_item *item = &placer->object.item;
        if (item->tracks) {
            return MOTES_FAIL_AT(motes_node_find(item->node, "shape")->place,
                                 "the `shape` of an effect cannot have keys, as it places its "
                                 "instances once: put the keys in the effect's file");
        }
        MOTES_TRY(check_times(item, "delay", effect->delay));
        MOTES_TRY(check_times(item, "duration", effect->duration));
        MOTES_TRY(finish_shape(scene, placer));
        MOTES_TRY(motes_scene_finish_own_ranges(scene, effect));
        instances += placer->def.count;
        if (instances > MOTES_MAX_INSTANCES) {
            return MOTES_FAIL_AT(item->node->place,
                                 "`effects` may have at most %d instances in all: lower `count`",
                                 MOTES_MAX_INSTANCES);
        }
    }
    return MOTES_OK;
}

motes_status motes_scene_finish_objects(motes_scene *scene) {
    size_t turns = 0;
    for (size_t i = 0; i < scene->emitters.count; i++) {
        motes_scene_emitter *emitter = (motes_scene_emitter *)scene->emitters.items + i;
        MOTES_TRY(motes_convert_rotation_tracks(&scene->arena, &emitter->object.item, &turns));
        MOTES_TRY(finish_emitter(scene, emitter));
    }
    for (size_t i = 0; i < scene->forces.count; i++) {
        motes_scene_force *force = (motes_scene_force *)scene->forces.items + i;
        if (force->def.type == MOTES_FORCE_VECTOR_GRID) {
            MOTES_TRY(motes_scene_load_geometry(scene, &force->object, MOTES_GEOMETRY_VECTOR_GRID));
            motes_shift_field(&force->object.item, "position", &force->def.position,
                              force->object.geometry->middle);
        }
    }
    for (size_t i = 0; i < scene->colliders.count; i++) {
        motes_scene_collider *collider = (motes_scene_collider *)scene->colliders.items + i;
        MOTES_TRY(motes_convert_rotation_tracks(&scene->arena, &collider->object.item, &turns));
        const motes_scene_shape shape = motes_scene_shapes[collider->shape];
        collider->def.type = shape.type;
        if (shape.type == MOTES_COLLIDER_GEOMETRY) {
            MOTES_TRY(motes_scene_load_geometry(scene, &collider->object, shape.geometry));
        }
    }
    MOTES_TRY(motes_scene_finish_parameters(scene));
    return finish_effects(scene);
}
