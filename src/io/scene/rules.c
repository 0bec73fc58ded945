/* Gives a world a scene's parameters and rules, and says where in the file a rule is at fault. */
#include "io/scene/passes.h"
#include "io/scene/yaml/place.h"

#include <string.h>

motes_status motes_scene_add_parameter(motes_world *world, const motes_scene_parameter *parameter,
                                       motes_effect effect, motes_geometry geometry) {
    motes_parameter_def def = parameter->def;
    def.effect = effect;
    def.geometry = geometry;
    motes_parameter handle;
    motes_status status = motes_parameter_add(world, &def, &handle);
    status = status == MOTES_OK ? motes_scene_animate(world, handle.id, &parameter->object.item)
                                : status;
    return motes_locate_error(&motes_parameter_section, parameter->object.item.node, status);
}

bool motes_has_rules(const motes_scene_emitter *emitter) {
    bool found = false;
    for (int block = 0; block < MOTES_RULE_BLOCKS; block++) {
        found = found || emitter->blocks[block];
    }
    return found;
}

static motes_status check_text(const motes_node *node) {
    if (node->kind != MOTES_NODE_SCALAR) {
        return MOTES_FAIL_AT(node->place,
                             "%s must be the text of a rule: put it in quotes, or on the lines "
                             "below `%s: |`",
                             node->key, node->key);
    }
    if (node->written.is_folded && strstr(node->text, "//")) {
        return MOTES_FAIL_AT(node->place,
                             "YAML joins the lines of this rule, so its // comment would hide what "
                             "follows; write it below `%s: |`",
                             node->key);
    }
    return MOTES_OK;
}

/* The core's message is "rules: <block> <line>:<column>: <cause>", and then its quote. */
static motes_status locate_fault(const motes_scene_emitter *emitter) {
    const char *const message = motes_error_message();
    const motes_node *node = NULL;
    for (int block = 0; block < MOTES_RULE_BLOCKS; block++) {
        if (strcmp(motes_error_field(), motes_rule_block_name((motes_rule_block)block)) == 0) {
            node = emitter->blocks[block];
        }
    }
    motes_text_place place;
    if (!node || motes_error_offset() == SIZE_MAX || node->place.line == 0 ||
        !motes_find_in_file(node, motes_error_offset(), &place)) {
        return MOTES_FAIL_AT((node ? node : emitter->object.item.node)->place, "%s", message);
    }
    const char *const cause = strstr(message + strlen("rules: "), ": ") + 2;
    motes_error_set(MOTES_ERROR_FORMAT, "%s:%u:%u: in the %s rule: %.*s", node->place.source,
                    place.line, place.column, node->key, (int)strcspn(cause, "\n"), cause);
    motes_error_quote(node->written.file, place.offset);
    return MOTES_ERROR_FORMAT;
}

motes_status motes_scene_add_rules(motes_world *world, const motes_scene_emitter *emitter,
                                   motes_effect effect, motes_rules *rules) {
    *rules = (motes_rules){0};
    if (!motes_has_rules(emitter)) {
        return MOTES_OK;
    }
    motes_rules_def def;
    motes_rules_def_init(&def, sizeof def);
    def.effect = effect;
    const char **const texts[] = {&def.birth, &def.force, &def.step, &def.collision, &def.draw};
    for (int block = 0; block < MOTES_RULE_BLOCKS; block++) {
        if (emitter->blocks[block]) {
            MOTES_TRY(check_text(emitter->blocks[block]));
            *texts[block] = emitter->blocks[block]->text;
        }
    }
    const motes_status status = motes_rules_add(world, &def, rules);
    return status == MOTES_ERROR_ARGUMENT ? locate_fault(emitter) : status;
}
