#include "query/values.h"

#include "particles/turns.h"
#include "step/emit/flow.h"
#include "world/state.h"

typedef motes_block_reader reader;

/* How many steps before the latest the query looks; negative for ahead. */
static double steps_back(const motes_query *query) {
    return query->draw_mode == MOTES_DRAW_EXTRAPOLATE ? -query->alpha
           : query->draw_mode == MOTES_DRAW_NONE      ? 0
                                                      : 1 - query->alpha;
}

/* The same, as a share of `dt`. */
static float look_back(const motes_query *query, const motes_emitter_state *emitter, float *dt) {
    *dt = query->draw_mode == MOTES_DRAW_EXTRAPOLATE
              ? (float)motes_clock_dt(&emitter->emission.clock)
              : emitter->last_dt;
    return (float)steps_back(query);
}

static void stored_word(reader *r, int component, int word) {
    motes_lanes lanes = motes_block_lanes(r->block, component);
    if (lanes.varies) {
        r->out->at[word] = lanes.at;
    } else {
        motes_fill(r->out->scratch[word], *lanes.at, r->block->count);
    }
}

static void stored(reader *r, int component, int words) {
    for (int word = 0; word < words; word++) {
        stored_word(r, component + word, word);
    }
}

motes_rewind motes_block_draw_rewind(const motes_selection *selection, const motes_block *block) {
    float dt, share = look_back(&selection->query, motes_emitter_of(block), &dt);
    return motes_block_rewind(block, dt, share);
}

bool motes_block_has_part_steps(const motes_selection *selection, const motes_block *block) {
    const motes_emitter_state *emitter = motes_emitter_of(block);
    const motes_pool *pool = &emitter->pool;
    for (uint32_t word = 0;
         selection->query.alive == MOTES_ALIVE_AT_ALPHA && word < motes_mask_words(block->count);
         word++) {
        if (pool->killed[block->slot / 64 + word]) {
            return true;
        }
    }
    if (pool->column[MOTES_C_LAST_LEG] && motes_block_tile(block)->has_turned) {
        return true;
    }
    if (!pool->column[MOTES_C_BIRTH] || !motes_block_tile(block)->keeps_starts) {
        return false;
    }
    const motes_presence presence =
        motes_presence_at(emitter, selection->world->context.steps, 1, false);
    return motes_is_newborn(&presence, block->slot + block->count - 1);
}

/* Where on its stored path a particle is at `alpha`. One that is not born yet waits at its
 * birthplace. */
static motes_vec3 point_of_path(const motes_emitter_state *emitter, size_t slot, motes_range span,
                                float alpha) {
    const motes_pool *pool = &emitter->pool;
    motes_vec3 from = VEC3_AT(pool->column + MOTES_C_START, slot),
               to = VEC3_AT(pool->column + MOTES_C_X, slot);
    const float turn = motes_bit(pool->turned, slot) ? 1 - motes_turn_share(pool, slot) : 1;
    if (turn > span.min && turn < 1) {
        *(alpha < turn ? &to : &from) = motes_turn_point(pool, slot, emitter->last_dt);
        *(alpha < turn ? &span.max : &span.min) = turn;
    }
    const float share = (alpha - span.min) / (span.max - span.min);
    return vec3_along(from, vec3_sub(to, from), motes_min(motes_max(share, 0), 1));
}

static void draw_part_steps(const reader *r, float *const drawn[3]) {
    const motes_pool *pool = r->block->pool;
    const float alpha = (float)r->selection->query.alpha;
    const motes_presence presence = motes_presence_at(
        motes_emitter_of(r->block), r->selection->world->context.steps, alpha, false);
    const uint64_t *start_kept = motes_block_bits(r->block, pool->start_kept);
    const uint32_t count = r->block->count;
    MOTES_FOR_LANES(
        i, word < motes_mask_words(count) ? start_kept[word] & motes_bits_below(count, word) : 0) {
        const size_t slot = r->block->slot + i;
        const motes_range span = motes_path_moments(&presence, slot);
        const bool pinned = motes_bit(pool->turned, slot) && pool->column[MOTES_C_TURN][slot] < 0;
        if (span.min > 0 || span.max < 1 || pinned) {
            VEC3_PUT(drawn, i, point_of_path(motes_emitter_of(r->block), slot, span, alpha));
        }
    }
}

static void draw_positions(reader *r, float *const scratch[4]) {
    motes_rewind rewind = motes_block_draw_rewind(r->selection, r->block);
    if (rewind.share == 0) {
        stored(r, MOTES_C_X, 3);
    } else {
        for (int axis = 0; axis < 3; axis++) {
            motes_block_prefetch(r->block, MOTES_C_X + axis);
            motes_block_prefetch(r->block, MOTES_C_V + axis);
        }
        r->selection->world->context.kernels->rewind(&rewind, r->block->count, scratch);
    }
    if (rewind.share > 0 && motes_block_has_part_steps(r->selection, r->block)) {
        draw_part_steps(r, scratch);
    }
}

/* The world's step, as the latest one was taken unless the step rate has changed since. */
static float world_dt(const motes_world *world) {
    return (float)motes_clock_dt(&world->context.clock);
}

static bool keyframes_made_last_step(const motes_world *world, const motes_emitter_state *emitter) {
    const motes_step_clock clock = motes_clock_from(
        0, 0, world->context.step_rate,
        motes_time_scale_in(&world->context.clock, emitter, world->context.steps - 1));
    return (float)motes_clock_dt(&clock) == emitter->last_dt;
}

/* The emitter's time scale at `back` steps before the latest. Its clock has that of the next. */
static float time_scale_at(const motes_world *world, const motes_emitter_state *emitter,
                           double back) {
    const motes_track *track =
        motes_track_of(&emitter->object, offsetof(motes_emitter_def, time_scale));
    const bool looks_into_step = back > 0 &&
                                 world->context.clock.epoch_step != world->context.steps &&
                                 !motes_is_fresh(&world->context, emitter);
    if (looks_into_step && !(track && keyframes_made_last_step(world, emitter))) {
        return emitter->last_dt / world_dt(world);
    }
    const double step = motes_clock_dt(&world->context.clock);
    if (!track) {
        return (float)(motes_clock_dt(&emitter->emission.clock) / step);
    }
    float value[7];
    /* A hair later, so that rounding cannot put a frame before a keyframe of the same time. */
    motes_track_value(track, motes_world_time(&world->context) + (1e-7 - back) * step, value);
    return value[0];
}

/* Before a turn, and for a particle that a collider carries, the velocity is that of the leg from
 * the start. */
static void draw_first_legs(reader *r, float back, float emitter_scale, float *const drawn[3]) {
    const motes_world *world = r->selection->world;
    const motes_emitter_state *emitter = motes_emitter_of(r->block);
    const motes_pool *pool = &emitter->pool;
    const uint64_t *turned = motes_block_bits(r->block, pool->turned);
    const motes_presence presence = motes_presence_at(emitter, world->context.steps, 1, false);
    const uint32_t count = r->block->count;
    MOTES_FOR_LANES(i, word < motes_mask_words(count) ? turned[word] & motes_bits_below(count, word)
                                                      : 0) {
        const size_t slot = r->block->slot + i;
        const float left = motes_turn_share(pool, slot);
        const float share = 1 - left - motes_path_moments(&presence, slot).min;
        const float seconds =
            share * (left > 0 ? emitter->last_dt / emitter_scale : world_dt(world));
        if ((left > 0 && back <= left) || !(share > 1 - MOTES_EARLIEST_TURN && seconds > 0) ||
            motes_pool_value(pool, MOTES_C_TIME_SCALE, slot) == 0) {
            continue;
        }
        for (int axis = 0; axis < 3; axis++) {
            if (r->out->at[axis] != drawn[axis]) {
                r->out->at[axis] = memcpy(drawn[axis], r->out->at[axis], count * sizeof(float));
            }
        }
        const motes_vec3 leg = vec3_sub(motes_turn_point(pool, slot, emitter->last_dt),
                                        VEC3_AT(pool->column + MOTES_C_START, slot));
        VEC3_PUT(drawn, i, vec3_scale(leg, 1 / seconds));
    }
}

static void draw_velocities(reader *r, float *const scratch[4]) {
    const double back = steps_back(&r->selection->query);
    const motes_time_scaling scaling = {
        .time_scale = motes_block_lanes(r->block, MOTES_C_TIME_SCALE),
        .stuck_to = motes_block_lanes(r->block, MOTES_C_STUCK_TO),
        .emitter_scale = time_scale_at(r->selection->world, motes_emitter_of(r->block), back)};
    stored(r, MOTES_C_V, 3);
    if (scaling.time_scale.varies || *scaling.time_scale.at * scaling.emitter_scale != 1) {
        r->selection->world->context.kernels->scale_velocities(&scaling, r->out->at,
                                                               r->block->count, scratch);
        memcpy(r->out->at, scratch, 3 * sizeof *scratch);
    }
    if (scaling.emitter_scale > 0 && motes_block_tile(r->block)->has_turned) {
        draw_first_legs(r, (float)back, scaling.emitter_scale, scratch);
    }
}

/* Fills the outputs that `wanted` names. */
static void lifetimes(const reader *r, motes_lifetimes wanted) {
    const motes_world *world = r->selection->world;
    float dt, share = look_back(&r->selection->query, motes_emitter_of(r->block), &dt);
    wanted.birth = motes_block_lanes(r->block, MOTES_C_BIRTH);
    wanted.expiry = motes_block_lanes(r->block, MOTES_C_EXPIRY);
    wanted.time_scale =
        motes_block_lanes(r->block, motes_last_scale_component(&motes_emitter_of(r->block)->pool));
    wanted.now = (uint32_t)motes_clock_ticks(&motes_emitter_of(r->block)->emission.clock,
                                             world->context.steps);
    wanted.back = share * dt;
    world->context.kernels->lifetimes(&wanted, r->block->count);
}

static void find_shares(reader *r) {
    if (!r->has_shares) {
        lifetimes(r, (motes_lifetimes){.share = r->shares});
        r->has_shares = true;
    }
}

/* A `draw` rule sees the particles where they are drawn, and at that time. */
MOTES_OWN_FRAME static void find_looks(reader *r) {
    const motes_context *ctx = &r->selection->world->context;
    const motes_emitter_state *emitter = motes_emitter_of(r->block);
    const motes_plan plan = motes_plan_of(ctx);
    float dt;
    const float back = look_back(&r->selection->query, emitter, &dt);
    motes_rule_view view = {.plan = &plan,
                            .emitter = emitter,
                            .slot = r->block->slot,
                            .count = r->block->count,
                            .step = ctx->steps,
                            .moment = dt > 0 ? -back : 0,
                            .seconds_back = back * dt};
    motes_values positions, *const out = r->out;
    if (motes_any_port(emitter->rules->programs[MOTES_RULE_DRAW].reads, MOTES_C_X, 3)) {
        float *const scratch[4] = {positions.scratch[0], positions.scratch[1],
                                   positions.scratch[2]};
        memcpy(positions.at, scratch, sizeof scratch);
        r->out = &positions;
        draw_positions(r, scratch);
        r->out = out;
        memcpy(view.position, positions.at, sizeof view.position);
    }
    find_shares(r);
    motes_find_looks(view, r->shares, &r->looks);
    r->has_looks = true;
}

static void over_life(reader *r, int component, const motes_curve *curve, int word) {
    if (motes_rule_writes(motes_emitter_of(r->block)->rules, MOTES_RULE_DRAW, component, 1)) {
        if (!r->has_looks) {
            find_looks(r);
        }
        r->out->at[word] = component == MOTES_C_RADIUS ? r->looks.radius
                                                       : r->looks.rgba[component - MOTES_C_COLOR];
        return;
    }
    if (curve->count == 0) {
        stored_word(r, component, word);
        return;
    }
    find_shares(r);
    r->selection->world->context.kernels->curve(curve, r->shares,
                                                motes_block_lanes(r->block, component),
                                                r->block->count, r->out->scratch[word]);
}

static void draw_colors(reader *r, float *const scratch[4]) {
    (void)scratch;
    for (int part = 0; part < 3; part++) {
        over_life(r, MOTES_C_COLOR + part, &motes_emitter_of(r->block)->def.color_over_life[part],
                  part);
    }
}

static void orientations(reader *r, float *const scratch[4]) {
    float age[MOTES_BATCH];
    motes_spinning spinning = {.age = age};
    bool spins = false;
    for (int axis = 0; axis < 3; axis++) {
        spinning.spin[axis] = motes_block_lanes(r->block, MOTES_C_SPIN + axis);
        spins = spins || spinning.spin[axis].varies || *spinning.spin[axis].at != 0;
    }
    if (!spins) {
        stored(r, MOTES_C_ORIENTATION, 4);
        return;
    }
    for (int part = 0; part < 4; part++) {
        spinning.base[part] = motes_block_lanes(r->block, MOTES_C_ORIENTATION + part);
    }
    lifetimes(r, (motes_lifetimes){.age = age});
    r->selection->world->context.kernels->orient(&spinning, r->block->count, scratch);
}

/* A particle that has just died may have outlasted its instance, whose slot another may have taken
 * since. */
static uint64_t handle_of(const motes_context *ctx, const float *slots, size_t slot) {
    const motes_instance_state *instance = &ctx->instances.at[motes_slot_at(slots, slot)];
    const bool is_new = instance->clock.epoch_step == ctx->steps && instance->clock.epoch_time == 0;
    return is_new && motes_word_at(slots, slot) >= MOTES_UNCOUNTED ? 0 : instance->object.id;
}

static void instance_handles(reader *r, float *const scratch[4]) {
    const float *slots = r->block->pool->column[MOTES_C_INSTANCE];
    for (uint32_t i = 0; i < motes_padded(r->block->count); i++) {
        const uint64_t id = slots && i < r->block->count ? handle_of(&r->selection->world->context,
                                                                     slots, r->block->slot + i)
                                                         : 0;
        motes_set_word(scratch[0], i, (uint32_t)id);
        motes_set_word(scratch[1], i, (uint32_t)(id >> 32));
    }
}

static void ages(reader *r, float *const scratch[4]) {
    lifetimes(r, (motes_lifetimes){.age = scratch[0]});
}

static void lives(reader *r, float *const scratch[4]) {
    lifetimes(r, (motes_lifetimes){.life = scratch[0]});
}

static void draw_radii(reader *r, float *const scratch[4]) {
    (void)scratch;
    over_life(r, MOTES_C_RADIUS, &motes_emitter_of(r->block)->def.radius_over_life, 0);
}

static void draw_opacities(reader *r, float *const scratch[4]) {
    (void)scratch;
    over_life(r, MOTES_C_OPACITY, &motes_emitter_of(r->block)->def.opacity_over_life, 0);
}

static void draw_rgba8(reader *r, float *const scratch[4]) {
    draw_colors(r, scratch);
    over_life(r, MOTES_C_OPACITY, &motes_emitter_of(r->block)->def.opacity_over_life, 3);
    r->selection->world->context.kernels->rgba8(r->out->at, r->block->count, scratch[0]);
    r->out->at[0] = scratch[0];
}

/* How to work out the attributes that are not read as they are stored. */
static void (*const derivations[])(reader *r, float *const scratch[4]) = {
    [MOTES_DRAW_POSITION] = draw_positions,
    [MOTES_DRAW_VELOCITY] = draw_velocities,
    [MOTES_AGE] = ages,
    [MOTES_INSTANCE] = instance_handles,
    [MOTES_LIFE] = lives,
    [MOTES_ORIENTATION] = orientations,
    [MOTES_DRAW_RADIUS] = draw_radii,
    [MOTES_DRAW_OPACITY] = draw_opacities,
    [MOTES_DRAW_COLOR] = draw_colors,
    [MOTES_DRAW_RGBA8] = draw_rgba8};

void motes_read_attribute(motes_block_reader *r, uint32_t attribute, motes_values *values) {
    const motes_block *block = r->block;
    const motes_attribute_info *info = motes_attribute_info_of(attribute);
    float *scratch[4];
    for (int word = 0; word < 4; word++) {
        values->at[word] = scratch[word] = values->scratch[word];
    }
    r->out = values;
    if (attribute < sizeof derivations / sizeof *derivations && derivations[attribute]) {
        derivations[attribute](r, scratch);
    } else {
        stored(r, (int)info->component, (int)info->words);
    }
    if (block->kept < block->count) {
        r->selection->world->context.kernels->pack(scratch, values->at, info->words, block->count,
                                                   block->skipped);
        memcpy(values->at, scratch, sizeof scratch);
    }
}
