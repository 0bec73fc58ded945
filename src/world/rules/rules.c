#include "world/rules/rules.h"

#include "base/memory.h"
#include "objects/agent.h"
#include "objects/rules_def.h"
#include "rules/compile.h"
#include "world/state.h"

typedef struct visible {
    const motes_parameter_record *records[2 * MOTES_MAX_PARAMETERS];
    const motes_parameter_def *defs[2 * MOTES_MAX_PARAMETERS];
    bool uses[2 * MOTES_MAX_PARAMETERS];
    uint32_t count;
} visible;

static void list_parameters(const motes_context *ctx, uint64_t effect, uint64_t before,
                            visible *v) {
    const uint32_t most = v->count + MOTES_MAX_PARAMETERS;
    for (uint32_t n = 0; n < motes_count_of(ctx, MOTES_PARAMETERS) && v->count < most; n++) {
        const motes_parameter_record *parameter = motes_parameter_record_at(ctx, n);
        if (parameter->def.effect.id == effect && parameter->object.id < before) {
            v->records[v->count] = parameter;
            v->uses[v->count] = false;
            v->defs[v->count++] = &parameter->def;
        }
    }
}

static void sum_up(motes_rules_record *rules) {
    for (int block = 0; block < MOTES_RULE_BLOCKS; block++) {
        const motes_program *program = &rules->programs[block];
        rules->components |=
            motes_bit(program->reads, MOTES_C_SEED) ? MOTES_COMPONENT_BIT(MOTES_C_SEED) : 0;
        MOTES_FOR_STORED(info) {
            if (block != MOTES_RULE_DRAW &&
                motes_any_port(program->writes, (int)info->component, (int)info->words)) {
                rules->stored_writes |= MOTES_COMPONENT_BITS(info->component, info->words);
                rules->components |= motes_attribute_components(info);
            }
        }
    }
    const bool hears_impacts = motes_program_of(rules, MOTES_RULE_COLLISION) != NULL;
    rules->components |= hears_impacts ? MOTES_WITH_IMPACTS : 0;
    rules->components |= motes_steps_write(rules, MOTES_C_TIME_SCALE, 1)
                             ? MOTES_COMPONENT_BIT(MOTES_C_LAST_SCALE)
                             : 0;
    rules->follows_steps = hears_impacts || motes_program_of(rules, MOTES_RULE_STEP);
    rules->kills = motes_steps_write(rules, MOTES_PORT_KILL, 1);
}

static motes_status compile_blocks(const motes_world *world, motes_rules_record *rules) {
    const motes_context *ctx = &world->context;
    const uint64_t before = rules->object.id != 0 ? rules->object.id : UINT64_MAX;
    visible v;
    v.count = 0;
    if (rules->def.effect.id != 0) {
        list_parameters(ctx, rules->def.effect.id, before, &v);
    }
    list_parameters(ctx, 0, before, &v);
    motes_rule_scope scope = {v.defs, v.uses, v.count, rules->channel_count, {0}};
    for (uint32_t channel = 0; channel < MOTES_MAX_CHANNELS; channel++) {
        scope.channels[channel] = world->channel_names[channel];
    }
    for (int block = 0; block < MOTES_RULE_BLOCKS; block++) {
        const char *text = *motes_text_of(&rules->def, (motes_rule_block)block);
        MOTES_TRY(text ? motes_compile(text, (motes_rule_block)block, &scope, &ctx->allocator,
                                       &rules->programs[block])
                       : MOTES_OK);
    }
    rules->parameters = motes_allocate(&ctx->allocator, v.count + 1, sizeof(void *), "rules");
    if (!rules->parameters) {
        return MOTES_ERROR_MEMORY;
    }
    rules->parameter_count = v.count;
    for (uint32_t n = 0; n < v.count; n++) {
        rules->parameters[n] = v.uses[n] ? v.records[n] : NULL;
    }
    return MOTES_OK;
}

motes_status motes_rules_build(const motes_world *world, motes_rules_record *rules,
                               const motes_rules_def *def) {
    if (def->effect.id != 0 &&
        !motes_object_lookup(&world->context, MOTES_EFFECTS, def->effect.id)) {
        return motes_refuse("rules", "effect", "must be an effect of this world");
    }
    MOTES_TRY(motes_measure_texts(*def, &rules->texts_size));
    rules->texts = motes_allocate(&world->context.allocator, rules->texts_size, 1, "rules");
    if (!rules->texts) {
        return MOTES_ERROR_MEMORY;
    }
    rules->def = *def;
    motes_pack_texts(&rules->def, rules->texts, rules->texts_size);
    MOTES_TRY(compile_blocks(world, rules));
    sum_up(rules);
    return MOTES_OK;
}

motes_status motes_rules_apply(motes_world *world, motes_object *object, const void *given) {
    motes_rules_record *rules = (motes_rules_record *)object;
    while (motes_world_channel_name(world, rules->channel_count)) {
        rules->channel_count++;
    }
    return motes_rules_build(world, rules, given);
}

void motes_rules_release(motes_world *world, motes_object *object) {
    motes_rules_record *rules = (motes_rules_record *)object;
    const motes_allocator *allocator = &world->context.allocator;
    for (int block = 0; block < MOTES_RULE_BLOCKS; block++) {
        motes_program_release(&rules->programs[block], allocator);
    }
    motes_release(allocator, (void *)rules->parameters, rules->parameter_count + 1, sizeof(void *));
    motes_release(allocator, rules->texts, rules->texts_size, 1);
}

const motes_rules_record *motes_rules_of(const motes_world *world, const motes_emitter_def *def) {
    return (const motes_rules_record *)motes_object_lookup(&world->context, MOTES_RULES,
                                                           def->rules.id);
}

motes_status motes_check_rules_of(const motes_world *world, const motes_emitter_def *def) {
    const motes_rules_record *rules = motes_rules_of(world, def);
    if (!rules) {
        return def->rules.id == 0 ? MOTES_OK
                                  : motes_refuse("emitter", "rules", "must be rules of this world");
    }
    if (rules->def.effect.id != 0 && rules->def.effect.id != def->effect.id) {
        return motes_refuse("emitter", "rules", "were made for another effect");
    }
    if (def->effect.id != 0 && (rules->stored_writes & MOTES_COMPONENT_BIT(MOTES_C_TIME_SCALE))) {
        return motes_refuse("emitter", "rules",
                            "cannot change `time_scale` in an effect, where it is the instance's");
    }
    if (rules->stored_writes & MOTES_COMPONENT_BITS(MOTES_C_GOAL, 3) &&
        !motes_has_goal_point(&def->agent)) {
        return motes_refuse("emitter", "rules",
                            "write `goal`, so the emitter needs an agent whose goal is a point, an "
                            "offset or waypoints");
    }
    return MOTES_OK;
}

int motes_rules_write(const motes_world *world, motes_rules rules, uint32_t attribute) {
    const motes_attribute_info *info = motes_attribute_info_of(attribute);
    const motes_rules_record *record = world ? (const motes_rules_record *)motes_object_lookup(
                                                   &world->context, MOTES_RULES, rules.id)
                                             : NULL;
    const int words = attribute == MOTES_DRAW_RGBA8 ? 4 : info ? (int)info->words : 0;
    bool writes = false;
    for (int block = 0; info && block < MOTES_RULE_BLOCKS; block++) {
        writes = writes ||
                 ((block != MOTES_RULE_DRAW || !info->is_stored) &&
                  motes_rule_writes(record, (motes_rule_block)block, (int)info->component, words));
    }
    return writes;
}
