/* Which attributes a world's particles use, for those who save or draw them. */
#include "world/state.h"

static bool has_curve(const motes_emitter_def *def, uint32_t component) {
    if (component >= MOTES_C_COLOR && component < MOTES_C_COLOR + 3) {
        return def->color_over_life[component - MOTES_C_COLOR].count > 0;
    }
    return component == MOTES_C_OPACITY && def->opacity_over_life.count > 0;
}

static bool emitter_uses(const motes_emitter_state *emitter, uint32_t component, float initial) {
    if (emitter->pool.components & MOTES_COMPONENT_BIT(component) || component < MOTES_C_BIRTH) {
        return true;
    }
    bool counts_ticks = component == MOTES_C_BIRTH || component == MOTES_C_EXPIRY;
    return !counts_ticks &&
           (emitter->pool.uniform[component] != initial || has_curve(&emitter->def, component) ||
            motes_rule_writes(emitter->rules, MOTES_RULE_DRAW, (int)component, 1));
}

int motes_world_uses(const motes_world *world, uint32_t attribute) {
    const motes_attribute_info *asked = motes_attribute_info_of(attribute);
    if (!world || !asked) {
        return 0;
    }
    const uint32_t words = attribute == MOTES_DRAW_RGBA8 ? 4 : asked->words;
    MOTES_FOR_STORED(info) {
        const bool is_part = (uint32_t)(info->component - asked->component) < words;
        for (uint32_t word = 0; is_part && word < info->words; word++) {
            for (uint32_t e = 0; e < motes_count_of(&world->context, MOTES_EMITTERS); e++) {
                if (emitter_uses(motes_emitter_at(&world->context, e), info->component + word,
                                 info->initial[word])) {
                    return 1;
                }
            }
        }
    }
    return 0;
}
