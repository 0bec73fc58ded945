/* Turns a scene's `parameters` into defs. A parameter's type follows from the form of its value. */
#include "io/scene/passes.h"

#include "base/spelling.h"
#include "base/vec3.h"
#include "io/util/names.h"

#include <string.h>

static bool is_color(const motes_node *value) {
    return value->text[0] == '#';
}

static bool is_in_name(char c) {
    return c == '_' || (c >= '0' && c <= '9') ||
           (motes_lower_case(c) >= 'a' && motes_lower_case(c) <= 'z');
}

static bool is_vector(const motes_node *value) {
    return value->kind == MOTES_NODE_LIST || is_color(value);
}

static motes_scene_key key_for(const char *name, const motes_node *sample) {
    return (motes_scene_key){.name = name,
                             .field = "value",
                             .kind = is_color(sample)    ? MOTES_KIND_COLOR
                                     : is_vector(sample) ? MOTES_KIND_VEC3
                                                         : MOTES_KIND_FLOAT,
                             .offset = offsetof(motes_scene_parameter, def.value)};
}

/* The value of the first of some [x, value] pairs, or else anything that is no vector. */
static const motes_node *first_value(const motes_node *pairs) {
    return pairs->first && pairs->first->count > 1 ? pairs->first->first->next : pairs;
}

static motes_status bind_curve(motes_scene_parameter *parameter) {
    const motes_node *pairs = parameter->curve;
    const char *const wanted = "a list of up to 8 [x, value]";
    if (parameter->object.item.node->count > 1) {
        return MOTES_FAIL_AT(pairs->place, "a parameter with a `curve` takes no other key");
    }
    if (pairs->kind != MOTES_NODE_LIST || pairs->count > MOTES_MAX_CURVE_KEYS) {
        return MOTES_FAIL_KIND(pairs, "curve", wanted);
    }
    const bool has_vectors = is_vector(first_value(pairs));
    parameter->def.type = has_vectors ? MOTES_PARAMETER_VEC3_CURVE : MOTES_PARAMETER_CURVE;
    for (const motes_node *pair = pairs->first; pair; pair = pair->next) {
        if (pair->kind != MOTES_NODE_LIST || pair->count != 2) {
            return MOTES_FAIL_KIND(pair, "curve", wanted);
        }
        float at;
        motes_vec3 value = {0};
        MOTES_TRY(motes_bind_as(MOTES_KIND_FLOAT, "a curve's x", pair->first, &at));
        MOTES_TRY(motes_bind_as(!has_vectors           ? MOTES_KIND_FLOAT
                                : is_color(pair->last) ? MOTES_KIND_COLOR
                                                       : MOTES_KIND_VEC3,
                                "a curve's value", pair->last, &value));
        for (int part = 0; part < (has_vectors ? 3 : 1); part++) {
            motes_curve *curve = &parameter->def.curves[part];
            curve->at[curve->count] = at;
            curve->value[curve->count++] = vec3_axis(value, part);
        }
    }
    return MOTES_OK;
}

static motes_status bind_table(motes_scene *scene, motes_scene_parameter *parameter) {
    motes_scene_object *object = &parameter->object;
    if (motes_node_entry(object->item.node, "min")) {
        return MOTES_FAIL_AT(object->item.node->place,
                             "all particles share a parameter, so it has no range; use a channel, "
                             "or the `parameters` of an item of `effects`");
    }
    MOTES_TRY(motes_bind(&scene->arena, &motes_parameter_section, object->item.node, parameter));
    if (parameter->curve) {
        return bind_curve(parameter);
    }
    if (!object->source.file && !object->source.values) {
        return MOTES_FAIL_AT(object->item.node->place,
                             "%s must be a number or [x, y, z], or a map with `keys`, `curve`, "
                             "`file` or `vectors`",
                             parameter->def.name);
    }
    parameter->def.type = MOTES_PARAMETER_GRID;
    MOTES_TRY(motes_scene_load_geometry(scene, object, MOTES_GEOMETRY_VECTOR_GRID));
    motes_shift_field(&object->item, "value", &parameter->def.value, object->geometry->middle);
    return MOTES_OK;
}

static motes_status bind_parameter(motes_scene *scene, const motes_node *entry,
                                   motes_scene_parameter *parameter) {
    motes_parameter_section.init(parameter);
    parameter->object.item = (motes_item){entry, entry->key, NULL};
    /* One that is too long is left without its null, for the core to refuse. */
    memcpy(parameter->def.name, entry->key, strnlen(entry->key, sizeof parameter->def.name));
    const motes_node *keys = motes_node_find(entry, "keys");
    if (entry->kind == MOTES_NODE_MAP && !keys) {
        return bind_table(scene, parameter);
    }
    if (entry->first && entry->first->kind == MOTES_NODE_LIST && !keys) {
        return MOTES_FAIL_AT(entry->place, "write a curve as `%s: {curve: [...]}`", entry->key);
    }
    const motes_scene_key key = key_for(entry->key, keys ? first_value(keys) : entry);
    parameter->def.type =
        key.kind == MOTES_KIND_FLOAT ? MOTES_PARAMETER_FLOAT : MOTES_PARAMETER_VEC3;
    if (!keys) {
        return motes_bind_value(&key, entry, &parameter->def.value);
    }
    motes_keyframe_map given = {.keys = entry};
    MOTES_TRY(motes_bind(&scene->arena, &motes_keyframe_section, entry, &given));
    return motes_add_track(&scene->arena, &key, entry, given, &parameter->object.item);
}

static bool rules_mention(const motes_scene *scene, const char *name) {
    const motes_scene_emitter *emitters = scene->emitters.items;
    bool found = false;
    for (size_t n = 0; n < scene->emitters.count * MOTES_RULE_BLOCKS; n++) {
        const motes_node *block = emitters[n / MOTES_RULE_BLOCKS].blocks[n % MOTES_RULE_BLOCKS];
        for (const char *at = block ? strstr(block->text, name) : NULL; at && *at && !found;
             at = strstr(at + 1, name)) {
            found = !is_in_name(at[strlen(name)]) && (at == block->text || !is_in_name(at[-1]));
        }
    }
    return found;
}

/* Any name makes a parameter, so a mistyped `--set` would change nothing without a word. */
static motes_status check_is_read(const motes_scene *scene, const motes_node *entry) {
    const motes_scene_effect *effects = scene->effects.items;
    bool is_read =
        strncmp(entry->place.source, "--set parameters.", strlen("--set parameters.")) != 0 ||
        rules_mention(scene, entry->key);
    for (size_t n = 0; n < scene->effects.count && !is_read; n++) {
        is_read = !motes_node_find(effects[n].scene->parameter_map, entry->key) &&
                  rules_mention(effects[n].scene, entry->key);
    }
    if (is_read) {
        return MOTES_OK;
    }
    motes_names names = {.typed = entry->key};
    for (const motes_node *other = scene->parameter_map->first; other; other = other->next) {
        if (other != entry) {
            motes_names_add(&names, other->key);
        }
    }
    return names.nearest
               ? MOTES_FAIL_AT(entry->place, "no rule reads '%.60s'; did you mean '%s'?",
                               entry->key, names.nearest)
               : MOTES_FAIL_AT(entry->place, "no rule reads '%.60s' of this scene's parameters",
                               entry->key);
}

motes_status motes_scene_finish_parameters(motes_scene *scene) {
    const motes_node *map = scene->parameter_map;
    if (map && map->kind != MOTES_NODE_MAP) {
        return MOTES_FAIL_KIND(map, "parameters", "a map of names and values");
    }
    motes_scene_parameter *parameters = scene->parameters.items =
        motes_arena_allocate(&scene->arena, (map ? map->count : 0) * sizeof *parameters);
    MOTES_REQUIRE_MEMORY(parameters, "parameters");
    for (const motes_node *entry = motes_next_by_name(map, NULL); entry;
         entry = motes_next_by_name(map, entry)) {
        if (entry->text[0] != '\0' && motes_node_is_null(entry)) {
            continue;
        }
        for (size_t i = 0; i < MOTES_MAX_CHANNELS && scene->channels[i]; i++) {
            if (strcmp(scene->channels[i]->key, entry->key) == 0) {
                return MOTES_FAIL_AT(entry->place, "a parameter and a channel are both named '%s'",
                                     entry->key);
            }
        }
        MOTES_TRY(check_is_read(scene, entry));
        MOTES_TRY(bind_parameter(scene, entry, &parameters[scene->parameters.count++]));
    }
    return MOTES_OK;
}

static motes_status bind_own_range(const motes_scene_effect *effect, const motes_node *entry,
                                   motes_scene_own_range *own) {
    const motes_scene_parameter *parameters = effect->scene->parameters.items;
    motes_names names = {.typed = entry->key};
    for (size_t n = 0; n < effect->scene->parameters.count; n++) {
        const motes_parameter_def *def = &parameters[n].def;
        motes_names_add(&names, def->name);
        if (strcmp(def->name, entry->key) != 0) {
            continue;
        }
        if (def->type > MOTES_PARAMETER_VEC3) {
            return MOTES_FAIL_AT(entry->place,
                                 "only a number or a vector can be set here, and "
                                 "'%s' is a curve or a grid",
                                 def->name);
        }
        own->name = def->name;
        const motes_node *min = motes_node_find(entry, "min");
        if (def->type == MOTES_PARAMETER_VEC3) {
            own->is_color = is_color(min ? min : entry);
            return motes_bind_as(own->is_color ? MOTES_KIND_COLOR_RANGE : MOTES_KIND_VEC3_RANGE,
                                 def->name, entry, &own->range);
        }
        motes_range range;
        MOTES_TRY(motes_bind_as(MOTES_KIND_RANGE, def->name, entry, &range));
        own->range = (motes_vec3_range){{range.min, 0, 0}, {range.max, 0, 0}};
        return MOTES_OK;
    }
    return names.nearest
               ? MOTES_FAIL_AT(entry->place, "%s has no parameter '%.60s'; did you mean '%s'?",
                               effect->scene->path, entry->key, names.nearest)
               : MOTES_FAIL_AT(entry->place, "%s has no `parameters`", effect->scene->path);
}

motes_status motes_scene_finish_own_ranges(motes_scene *scene, motes_scene_effect *effect) {
    const motes_node *map = effect->parameter_map;
    if (map && map->kind != MOTES_NODE_MAP) {
        return MOTES_FAIL_KIND(map, "parameters", "a map of names and values");
    }
    motes_scene_own_range *ranges = effect->own_ranges.items =
        motes_arena_allocate(&scene->arena, (map ? map->count : 0) * sizeof *ranges);
    MOTES_REQUIRE_MEMORY(ranges, "parameters");
    for (const motes_node *entry = motes_next_by_name(map, NULL); entry;
         entry = motes_next_by_name(map, entry)) {
        if (entry->text[0] == '\0' || !motes_node_is_null(entry)) {
            MOTES_TRY(bind_own_range(effect, entry, &ranges[effect->own_ranges.count++]));
        }
    }
    return MOTES_OK;
}
