#include "step/rules/run.h"

#include "base/quat.h"

typedef struct machine {
    const motes_rule_view *view;
    const motes_pool *pool;
    const motes_program *program;
    uint32_t first, count;
    size_t slot; /* of lane `first` */
    motes_register registers[MOTES_MAX_REGISTERS];
    float *homes[MOTES_MAX_REGISTERS];
    MOTES_ALIGNED float floats[MOTES_REGISTER_FLOATS];
} machine;

static motes_register uniform(float *home, float value) {
    motes_fill(home, value, 1);
    return (motes_register){home, false};
}

static motes_register uniform_word(float *home, uint32_t word) {
    for (size_t i = 0; i < MOTES_GROUP; i++) {
        motes_set_word(home, i, word);
    }
    return (motes_register){home, false};
}

static motes_register given(const machine *m, motes_lanes lanes, float *home) {
    return lanes.varies ? (motes_register){lanes.at + m->first, true} : uniform(home, *lanes.at);
}

static motes_register stored(const machine *m, int component, float *home) {
    const motes_lanes lanes = motes_pool_lanes(m->pool, component, m->slot);
    if (!lanes.varies) {
        return uniform_word(home, motes_word_at(lanes.at, 0));
    }
    if (!m->view->reads_exactly) {
        return lanes;
    }
    motes_fill(home + motes_padded(m->count) - MOTES_GROUP, 0, 1);
    return (motes_register){memcpy(home, lanes.at, m->count * sizeof(float)), true};
}

static motes_register given_or_stored(const machine *m, const float *column, int component,
                                      float *home) {
    return column ? (motes_register){column + m->first, true} : stored(m, component, home);
}

/* A particle is never seen older than its life, so that age / life is at most 1. */
MOTES_OWN_FRAME static motes_register age_or_life(const machine *m, bool is_age, float *home) {
    const motes_rule_view *view = m->view;
    if (is_age && view->age.at && !view->age.varies) {
        return uniform(home, *view->age.at);
    }
    float copies[3][MOTES_BATCH], lives[MOTES_BATCH];
    const bool may_outlive =
        is_age && (view->seconds_back != 0 || view->age.at || view->block == MOTES_RULE_DRAW);
    const motes_lifetimes wanted = {
        .birth = stored(m, MOTES_C_BIRTH, copies[0]),
        .expiry = stored(m, MOTES_C_EXPIRY, copies[1]),
        .time_scale = stored(m, MOTES_C_TIME_SCALE, copies[2]),
        .now = (uint32_t)motes_clock_ticks(&view->emitter->emission.clock, view->step),
        .back = view->seconds_back,
        .age = is_age ? home : NULL,
        .life = !is_age       ? home
                : may_outlive ? lives
                              : NULL};
    const bool varies = wanted.birth.varies || wanted.expiry.varies || wanted.time_scale.varies ||
                        (is_age && view->age.at);
    const uint32_t count = varies ? motes_padded(m->count) : MOTES_GROUP;
    view->plan->kernels->lifetimes(&wanted, count);
    const float *ages = view->age.at ? view->age.at + m->first : home;
    for (uint32_t i = 0; may_outlive && i < count; i++) {
        home[i] = motes_min(ages[i], lives[i]);
    }
    return (motes_register){home, varies};
}

MOTES_OWN_FRAME static motes_register orientation(const machine *m, int part, float *home) {
    if (!m->pool->column[MOTES_C_SPIN]) {
        return stored(m, MOTES_C_ORIENTATION + part, home);
    }
    float copies[7][MOTES_BATCH], ages[MOTES_BATCH], parts[4][MOTES_BATCH];
    motes_spread(age_or_life(m, true, parts[0]), m->count, ages);
    motes_spinning spinning = {.age = ages};
    for (int k = 0; k < 7; k++) {
        *(k < 4 ? &spinning.base[k] : &spinning.spin[k - 4]) =
            stored(m, MOTES_C_ORIENTATION + k, copies[k]);
    }
    float *results[4] = {parts[0], parts[1], parts[2], parts[3]};
    results[part] = home;
    m->view->plan->kernels->orient(&spinning, motes_padded(m->count), results);
    return (motes_register){home, true};
}

static motes_register step_length(const machine *m, float *home) {
    if (m->view->dt.at) {
        return given(m, m->view->dt, home);
    }
    const float dt = (float)motes_clock_dt(&m->view->emitter->emission.clock);
    const motes_register scale = stored(m, MOTES_C_TIME_SCALE, home);
    for (uint32_t i = 0, count = motes_padded(scale.varies ? m->count : 1); i < count; i++) {
        home[i] = dt * scale.at[i];
    }
    return (motes_register){home, scale.varies};
}

static double time_on(const motes_step_clock *clock, uint64_t step, double moment) {
    return moment == 1 ? motes_clock_time(clock, step + 1)
                       : motes_clock_time(clock, step) + moment * motes_clock_dt(clock);
}

/* A value that follows from the moment and the instance, which is null outside an effect. */
static float timed_value(const machine *m, int port, const motes_instance_state *instance,
                         double moment) {
    const motes_rule_view *view = m->view;
    const motes_step_clock *world = &view->plan->clock, *own = instance ? &instance->clock : world;
    if (port == MOTES_PORT_TIME) {
        return (float)time_on(own, view->step, moment);
    }
    if (port < MOTES_PORT_PARAMETER) {
        const motes_instance_pose pose =
            instance ? motes_instance_pose_at(instance, time_on(world, view->step, moment))
                     : (motes_instance_pose){.rotation = {0, 0, 0, 1}};
        const motes_quat q = quat_unit(pose.rotation);
        return (float[7]){pose.position.x, pose.position.y, pose.position.z, q.x, q.y, q.z, q.w}
            [port - MOTES_PORT_INSTANCE_POSITION];
    }
    const motes_parameter_record *parameter =
        view->emitter->rules->parameters[(port - MOTES_PORT_PARAMETER) / 3];
    const motes_vec3 *value = instance ? motes_own_value_of(parameter, instance->latest_id) : NULL;
    const motes_step_clock *clock = parameter->def.effect.id != 0 ? own : world;
    return vec3_axis(value ? *value
                     : parameter->object.tracks
                         ? motes_parameter_at(parameter, time_on(clock, view->step, moment))
                         : parameter->def.value,
                     (port - MOTES_PORT_PARAMETER) % 3);
}

/* Neighbours often share an instance, and then one value. */
static motes_register timed(const machine *m, int port, float *home) {
    const motes_rule_view *view = m->view;
    const motes_parameter_record *parameter =
        port >= MOTES_PORT_PARAMETER
            ? view->emitter->rules->parameters[(port - MOTES_PORT_PARAMETER) / 3]
            : NULL;
    const bool is_keyed = !parameter || parameter->object.tracks;
    const bool is_shared =
        parameter && (parameter->def.effect.id == 0 || !(is_keyed || parameter->own));
    const float *slots =
        view->emitter->effect && !is_shared ? m->pool->column[MOTES_C_INSTANCE] + m->slot : NULL;
    const float *moments = is_keyed && view->moments ? view->moments + m->first : NULL;
    if (!slots && !moments) {
        return uniform(home, timed_value(m, port, NULL, view->moment));
    }
    motes_fill(home + motes_padded(m->count) - MOTES_GROUP, 0, 1);
    for (uint32_t i = 0; i < m->count; i++) {
        const bool repeats = i > 0 && (!moments || moments[i] == moments[i - 1]) &&
                             (!slots || motes_slot_at(slots, i) == motes_slot_at(slots, i - 1));
        home[i] = repeats
                      ? home[i - 1]
                      : timed_value(m, port,
                                    slots ? &view->plan->instances[motes_slot_at(slots, i)] : NULL,
                                    moments ? moments[i] : view->moment);
    }
    return (motes_register){home, true};
}

static motes_register attribute(const machine *m, int port, float *home) {
    const motes_rule_view *view = m->view;
    if (port < MOTES_C_START) {
        return given_or_stored(
            m, port < MOTES_C_V ? view->position[port] : view->velocity[port - MOTES_C_V], port,
            home);
    }
    if (port == MOTES_C_BIRTH || port == MOTES_C_EXPIRY) {
        return age_or_life(m, port == MOTES_C_BIRTH, home);
    }
    if (port >= MOTES_C_ORIENTATION && port < MOTES_C_SPIN) {
        return orientation(m, port - MOTES_C_ORIENTATION, home);
    }
    const bool is_color = port >= MOTES_C_COLOR && port < MOTES_C_OPACITY;
    return given_or_stored(m,
                           is_color                  ? view->color[port - MOTES_C_COLOR]
                           : port == MOTES_C_OPACITY ? view->opacity
                           : port == MOTES_C_RADIUS  ? view->radius
                                                     : NULL,
                           port, home);
}

static motes_register input(const machine *m, int port, float *home) {
    const motes_rule_view *view = m->view;
    if (port < MOTES_COMPONENTS) {
        return attribute(m, port, home);
    }
    if (port == MOTES_PORT_TIME || port >= MOTES_PORT_INSTANCE_POSITION) {
        return timed(m, port, home);
    }
    if (port == MOTES_PORT_DT) {
        return step_length(m, home);
    }
    if (port < MOTES_PORT_NORMAL) {
        return uniform_word(home,
                            (uint32_t)(view->emitter->random_key >> 32 * (port - MOTES_PORT_KEY)));
    }
    if (port >= MOTES_PORT_WORLD_ORIGIN) {
        return uniform(home, (float)view->plan->origin[port - MOTES_PORT_WORLD_ORIGIN]);
    }
    return given_or_stored(m,
                           port < MOTES_PORT_IMPACT_VELOCITY
                               ? view->normal[port - MOTES_PORT_NORMAL]
                               : view->impact_velocity[port - MOTES_PORT_IMPACT_VELOCITY],
                           0, home);
}

static void read_inputs(machine *m) {
    motes_rule_memo *memo = m->view->memo;
    for (uint32_t k = 0; k < m->program->input_count; k++) {
        const uint32_t bit = memo && k < MOTES_REMEMBERED_INPUTS ? 1U << k : 0;
        if (bit && memo->known & bit) {
            m->registers[k] = (motes_register){memo->values[k], false};
            continue;
        }
        m->registers[k] = input(m, m->program->ports[k], m->floats + (size_t)k * m->program->lanes);
        if (bit && !m->registers[k].varies) {
            memcpy(memo->values[k], m->registers[k].at, sizeof memo->values[k]);
            memo->known |= bit;
        }
    }
}

static void run_part(machine *m, const motes_rule_table *tables, float *const *columns) {
    const motes_program *program = m->program;
    read_inputs(m);
    for (uint32_t k = 0; columns && k < program->output_count; k++) {
        m->homes[program->input_count + k] = columns[k] + m->first;
    }
    m->view->plan->kernels->run_rule(
        &(motes_rule_call){program->instructions, program->instruction_count, program->constants,
                           tables, m->registers, m->homes},
        m->count);
    for (uint32_t k = 0; columns && k < program->output_count; k++) {
        const motes_register output = m->registers[program->input_count + k];
        if (!output.varies) {
            motes_fill(columns[k] + m->first, *output.at, m->count);
        }
    }
}

MOTES_OWN_FRAME static void run(const motes_rule_view *view, motes_rule_reader *reader,
                                void *context, float *const *columns) {
    const motes_rules_record *rules = view->emitter->rules;
    const motes_program *program = &rules->programs[view->block];
    motes_rule_table tables[MOTES_MAX_RULE_TABLES];
    for (uint32_t t = 0; t < program->table_count; t++) {
        const motes_parameter_record *parameter = rules->parameters[program->tables[t].parameter];
        tables[t] =
            parameter->def.type == MOTES_PARAMETER_GRID
                ? (motes_rule_table){.grid = &parameter->grid}
                : (motes_rule_table){.curve = &parameter->def.curves[program->tables[t].part]};
    }
    machine m;
    m.view = view;
    m.pool = &view->emitter->pool;
    m.program = program;
    for (size_t k = 0, lanes = program->lanes; k < program->register_count; k++) {
        m.homes[k] = m.floats + k * lanes;
    }
    for (m.first = 0; m.first < view->count; m.first += program->lanes) {
        m.count = view->count - m.first < program->lanes ? view->count - m.first : program->lanes;
        m.slot = view->slot + m.first;
        run_part(&m, tables, columns);
        if (reader) {
            reader(context, &(motes_rule_part){view, program, m.first, m.count,
                                               m.registers + program->input_count,
                                               program->ports + program->input_count});
        }
    }
}

void motes_run_rule(const motes_rule_view *view, motes_rule_reader *reader, void *context) {
    run(view, reader, context, NULL);
}

void motes_run_rule_into(const motes_rule_view *view, float *const *columns) {
    run(view, NULL, NULL, columns);
}
