/* An emitter's `material`, and the contacts that it brings. */
#include "io/scene/passes.h"

motes_status motes_spell_out_materials(motes_arena *arena, const motes_node *root) {
    const motes_node *emitters = motes_node_find(root, "emitters");
    for (const motes_node *item = emitters ? emitters->first : NULL; item; item = item->next) {
        motes_node *material = motes_node_find(item, "material"), *preset;
        if (material && material->kind == MOTES_NODE_SCALAR) {
            MOTES_TRY(motes_node_create(arena, MOTES_NODE_SCALAR, material->place, &preset));
            preset->key = "preset";
            preset->text = material->text;
            preset->is_string = material->is_string;
            material->kind = MOTES_NODE_MAP;
            material->text = "";
            motes_node_append(material, preset);
        }
    }
    return MOTES_OK;
}

static const motes_node *material_of(const motes_scene_emitter *emitter) {
    return motes_node_find(emitter->object.item.node, "material");
}

/* An emitter with no births is for the host, which may give each particle its own. */
static bool lacks_radius(const motes_scene_emitter *emitter) {
    const motes_emitter_def *def = &emitter->def;
    const motes_scene_geometry *points =
        motes_fills_its_shape(emitter) ? emitter->object.geometry : NULL;
    const bool has_births = def->count > 0 || def->rate > 0 || def->density > 0 ||
                            emitter->bursts.count > 0 ||
                            motes_find_track(&emitter->object.item, "rate") ||
                            motes_find_track(&emitter->object.item, "density");
    return has_births && !motes_node_find(emitter->object.item.node, "radius") &&
           !(points && points->radii);
}

static motes_status check_liquid(const motes_node *map) {
    static const char *const of_solids[] = {"restitution", "friction", "rolling_resistance",
                                            "cohesion"};
    for (size_t k = 0; k < MOTES_COUNT_OF(of_solids); k++) {
        const motes_node *key = motes_node_find(map, of_solids[k]);
        if (key) {
            return MOTES_FAIL_AT(key->place, "`%s` is for a solid: a liquid has only `viscosity`",
                                 of_solids[k]);
        }
    }
    return MOTES_OK;
}

static motes_status finish_material(motes_scene *scene, motes_scene_emitter *emitter) {
    const motes_node *map = material_of(emitter);
    if (motes_node_find(map, "preset")) {
        /* The other keys change the preset, wherever they stand in the map. */
        MOTES_TRY(motes_material_preset(motes_material_section.keys->choices[emitter->preset],
                                        &emitter->def.material));
        MOTES_TRY(motes_bind(&scene->arena, &motes_material_section, map, emitter));
    }
    const motes_node *viscosity = motes_node_find(map, "viscosity");
    if (viscosity && !emitter->def.material.liquid && !motes_node_find(map, "liquid")) {
        return MOTES_FAIL_AT(viscosity->place, "`viscosity` is for a liquid: add `liquid: true`");
    }
    if (emitter->def.material.liquid) {
        MOTES_TRY(check_liquid(map));
    }
    return map && lacks_radius(emitter)
               ? MOTES_FAIL_AT(map->place, "an emitter with a `material` needs a `radius`, or its "
                                           "particles would never touch")
               : MOTES_OK;
}

const motes_node *motes_first_material(const motes_scene *scene) {
    const motes_scene_emitter *emitters = scene->emitters.items;
    for (size_t i = 0; i < scene->emitters.count; i++) {
        if (material_of(&emitters[i])) {
            return material_of(&emitters[i]);
        }
    }
    return NULL;
}

static void choose_contacts(motes_scene *scene) {
    const bool are_for_all = motes_node_find(scene->root, "contacts") != NULL;
    const motes_scene_effect *effects = scene->effects.items;
    scene->has_contacts = are_for_all || motes_first_material(scene);
    for (size_t i = 0; i < scene->effects.count; i++) {
        scene->has_contacts = scene->has_contacts || motes_first_material(effects[i].scene);
    }
    /* A material must not make the smoke beside it solid. */
    motes_scene_emitter *emitters = scene->emitters.items;
    for (size_t i = 0; scene->has_contacts && !are_for_all && i < scene->emitters.count; i++) {
        if (!material_of(&emitters[i]) &&
            !motes_node_find(emitters[i].object.item.node, "contact_group")) {
            emitters[i].def.contact_group = 0;
        }
    }
}

motes_status motes_scene_finish_materials(motes_scene *scene) {
    for (size_t i = 0; i < scene->emitters.count; i++) {
        MOTES_TRY(finish_material(scene, (motes_scene_emitter *)scene->emitters.items + i));
    }
    choose_contacts(scene);
    return MOTES_OK;
}
