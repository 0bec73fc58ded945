#include "persist/rules.h"

#include "objects/rules_def.h"
#include "world/rules/rules.h"
#include "world/state.h"

static size_t encode_head(const motes_rules_record *rules, char *head) {
    memcpy(head, &rules->channel_count, sizeof rules->channel_count);
    return (size_t)(motes_encode_fields(head + sizeof rules->channel_count,
                                        motes_rules_kind.properties, &rules->def) -
                    head);
}

void motes_put_rules(motes_byte_writer *out, const motes_rules_record *rules) {
    char head[MOTES_MOST_ENCODED];
    motes_put(out, head, encode_head(rules, head));
    motes_put(out, rules->texts, rules->texts_size);
}

bool motes_rules_fit(const motes_rules_record *rules, motes_bytes body, const motes_world *live,
                     const motes_world *view) {
    char head[MOTES_MOST_ENCODED];
    const size_t size = encode_head(rules, head);
    bool fits = body.left == size + rules->texts_size && memcmp(body.at, head, size) == 0 &&
                memcmp(body.at + size, rules->texts, rules->texts_size) == 0 &&
                memcmp(live->channel_names, view->channel_names,
                       rules->channel_count * sizeof *live->channel_names) == 0;
    for (uint32_t n = 0; fits && n < rules->parameter_count; n++) {
        const motes_object *parameter = (const motes_object *)rules->parameters[n];
        fits = !parameter ||
               motes_object_lookup(&view->context, MOTES_PARAMETERS, parameter->id) == parameter;
    }
    return fits;
}

motes_status motes_take_rules(motes_bytes body, const motes_world *view,
                              motes_rules_record *rules) {
    MOTES_TRY(motes_take(&body, &rules->channel_count, sizeof rules->channel_count));
    if (rules->channel_count > 0 && !motes_world_channel_name(view, rules->channel_count - 1)) {
        return motes_refuse("rules", "channels", "are more than the world has");
    }
    motes_rules_def def;
    MOTES_TRY(motes_take_rules_def(body, &def));
    return motes_rules_build(view, rules, &def);
}

typedef struct own_values {
    const motes_world *world;
    const motes_parameter_record *parameter;
} own_values;

static void put_rows(motes_byte_writer *out, const void *subject) {
    const own_values *values = subject;
    const size_t size = offsetof(motes_own_value, value) + sizeof(motes_vec3);
    motes_put_layout(out, motes_own_value_properties, size, 0);
    for (uint32_t slot = 0; slot < values->parameter->own_capacity; slot++) {
        const motes_own_value *own = &values->parameter->own[slot];
        if (motes_instance_lookup(&values->world->context.instances, own->instance)) {
            motes_put(out, own, size);
        }
    }
}

void motes_put_own_values(motes_byte_writer *out, const motes_world *world,
                          const motes_parameter_record *parameter) {
    motes_put_section(out, MOTES_SECTION_OWN_VALUES, put_rows, &(own_values){world, parameter});
}

motes_status motes_take_own_values(motes_bytes *from, motes_saved_values *saved) {
    motes_bytes body;
    MOTES_TRY(motes_take_section(from, MOTES_SECTION_OWN_VALUES, &body));
    MOTES_TRY(motes_take_layout(&body, motes_own_value_properties, &saved->layout));
    MOTES_TRY(motes_count_rows(&saved->layout, body, &saved->count));
    saved->rows = body.at;
    saved->slots = 0;
    for (size_t row = 0; row < saved->count; row++) {
        motes_own_value own;
        motes_read_row(&saved->layout, saved->rows, row, &own);
        MOTES_TRY(motes_check_properties("parameter", motes_own_value_properties, &own));
        const uint32_t slot = (uint32_t)(own.instance % MOTES_MAX_INSTANCES);
        saved->slots = slot < saved->slots ? saved->slots : slot + 1;
    }
    return MOTES_OK;
}

void motes_fill_own_values(const motes_saved_values *saved, motes_parameter_record *parameter) {
    for (uint32_t slot = 0; slot < parameter->own_capacity; slot++) {
        parameter->own[slot].instance = 0;
    }
    for (size_t row = 0; row < saved->count; row++) {
        motes_own_value own = {0};
        motes_read_row(&saved->layout, saved->rows, row, &own);
        parameter->own[own.instance % MOTES_MAX_INSTANCES] = own;
    }
}
