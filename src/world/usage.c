/* What a world holds, for those who save or draw it. */
#include "world/attributes.h"
#include "world/state.h"

motes_emitter motes_world_emitter(const motes_world *world, uint32_t place) {
    bool exists = world && place < motes_count_of(world, MOTES_EMITTERS);
    return (motes_emitter){exists ? motes_source_at(world, place)->object.id : 0};
}

static bool has_curve(const motes_emitter_def *def, uint32_t component) {
    if (component >= MOTES_C_COLOR && component < MOTES_C_COLOR + 3) {
        return def->color_over_life[component - MOTES_C_COLOR].count > 0;
    }
    return component == MOTES_C_OPACITY && def->opacity_over_life.count > 0;
}

static float default_of(uint32_t component) {
    bool is_one = component == MOTES_C_MASS || component == MOTES_C_TIME_SCALE ||
                  (component >= MOTES_C_COLOR && component <= MOTES_C_OPACITY) ||
                  component == MOTES_C_ORIENTATION + 3;
    return is_one ? 1.0F : 0.0F;
}

static bool source_uses(const motes_source *source, uint32_t component) {
    if (source->pool.components & MOTES_COMPONENT_BIT(component) || component < MOTES_C_BIRTH) {
        return true;
    }
    bool counts_ticks = component == MOTES_C_BIRTH || component == MOTES_C_EXPIRY;
    return !counts_ticks && (source->pool.uniform[component] != default_of(component) ||
                             has_curve(&source->def, component));
}

int motes_world_uses(const motes_world *world, uint32_t attribute) {
    const motes_attribute_info *info = motes_attribute_info_of(attribute);
    for (uint32_t e = 0; world && info && e < motes_count_of(world, MOTES_EMITTERS); e++) {
        uint32_t words = attribute == MOTES_DRAW_RGBA8 ? 4 : info->words;
        for (uint32_t word = 0; word < words; word++) {
            if (source_uses(motes_source_at(world, e), (uint32_t)info->component + word)) {
                return 1;
            }
        }
    }
    return 0;
}
