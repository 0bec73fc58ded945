#include "step/events/path.h"

#include "step/rules/draw.h"

static bool lends_drawn_color(const motes_emitter_state *emitter) {
    const motes_emitter_state *child = motes_draws_color(emitter) ? emitter->first_child : NULL;
    while (child && !child->def.inherit_color) {
        child = child->next_sibling;
    }
    return child != NULL;
}

motes_parent_sample motes_parent_sample_at(const motes_plan *plan,
                                           const motes_emitter_state *emitter, size_t slot,
                                           uint64_t step) {
    const motes_pool *pool = &emitter->pool;
    const motes_vec3 position = VEC3_AT(pool->column + MOTES_C_X, slot);
    return (motes_parent_sample){.position = position,
                                 .end = position,
                                 .velocity = VEC3_AT(pool->column + MOTES_C_V, slot),
                                 .color = lends_drawn_color(emitter)
                                              ? motes_shown_color(plan, emitter, slot, step)
                                              : motes_pool_vec3(pool, MOTES_C_COLOR, slot),
                                 .radius = motes_pool_value(pool, MOTES_C_RADIUS, slot),
                                 .beneath = motes_pool_word(pool, MOTES_C_BENEATH, slot),
                                 .instance = motes_pool_word(pool, MOTES_C_INSTANCE, slot),
                                 .seed = motes_pool_word(pool, MOTES_C_SEED, slot)};
}

static float within(float value, float min, float max) {
    return motes_min(motes_max(value, min), max);
}

motes_step_ticks motes_step_ticks_of(const motes_plan *plan, const motes_emitter_state *emitter) {
    const uint32_t end = (uint32_t)motes_clock_ticks(&emitter->emission.clock, plan->step + 1);
    return (motes_step_ticks){
        end, end - (uint32_t)motes_clock_ticks(&emitter->emission.clock, plan->step)};
}

motes_path motes_path_of(const motes_plan *plan, const motes_emitter_state *emitter, size_t slot) {
    const motes_pool *pool = &emitter->pool;
    const motes_lifetime life = motes_lifetime_of(pool, motes_step_ticks_of(plan, emitter), slot);
    motes_path path = {.moments = {life.first, life.last, life.last},
                       .death = life.death,
                       .killed = life.killed,
                       .age = life.age,
                       .ageing = life.ageing,
                       .life = life.life,
                       .at_the_end = motes_parent_sample_at(plan, emitter, slot, plan->step + 1)};
    const motes_vec3 end = path.at_the_end.position, velocity = path.at_the_end.velocity;
    const float dt = emitter->constants.dt * motes_last_scale(pool, slot);
    path.points[0] = motes_bit(pool->start_kept, slot) ? VEC3_AT(pool->column + MOTES_C_START, slot)
                                                       : vec3_along(end, velocity, -dt);
    path.points[1] = path.points[2] = end;
    if (motes_bit(pool->killed, slot) && pool->impacts) {
        path.at_the_end.end = motes_pool_impact(pool, slot)->carried;
    }
    path.velocities[0] = path.velocities[1] = velocity;
    if (motes_bit(pool->impacted, slot) && pool->impacts) {
        const motes_impact *impact = motes_pool_impact(pool, slot);
        path.moments[1] = motes_impact_moment(&life, impact);
        path.points[1] = impact->position;
        path.velocities[0] = impact->velocity;
    }
    return path;
}

motes_parent_sample motes_path_at(const motes_path *path, float moment) {
    const int leg = moment > path->moments[1] && path->moments[2] > path->moments[1];
    const float *times = path->moments + leg;
    const motes_vec3 *points = path->points + leg;
    const float left = times[1] > times[0] ? (times[1] - moment) / (times[1] - times[0]) : 0;
    motes_parent_sample sample = path->at_the_end;
    sample.position =
        left >= 1 ? points[0]
                  : vec3_along(points[1], vec3_sub(points[0], points[1]), motes_max(left, 0));
    sample.velocity = path->velocities[leg];
    sample.moment = moment;
    sample.life_share = within((path->age + moment * path->ageing) / path->life, 0, 1);
    return sample;
}

static float leg_length(const motes_path *path, int leg) {
    return vec3_length(vec3_sub(path->points[leg + 1], path->points[leg]));
}

float motes_path_length(const motes_path *path, float moment) {
    float length = 0;
    for (int leg = 0; leg < 2; leg++) {
        const float *times = path->moments + leg;
        const float share = moment >= times[1]  ? 1
                            : moment > times[0] ? (moment - times[0]) / (times[1] - times[0])
                                                : 0;
        length += leg_length(path, leg) * share;
    }
    return length;
}

float motes_path_moment(const motes_path *path, float length) {
    const float first = leg_length(path, 0);
    const int leg = length > first;
    const float share = leg ? (length - first) / leg_length(path, 1) : length / first;
    return path->moments[leg] + (path->moments[leg + 1] - path->moments[leg]) * within(share, 0, 1);
}
