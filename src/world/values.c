#include "world/values.h"

#include "world/attributes.h"
#include "world/presence.h"
#include "world/state.h"
#include "world/turn.h"

/* A block that is being read, and its lifetimes once something has needed them. */
typedef struct reader {
    const motes_selection *selection;
    const motes_block *block;
    motes_values *out;
    bool has_shares;
    float shares[MOTES_BATCH];
} reader;

/* A read takes a little of many columns in turn, which the CPU's own prefetcher follows badly. */
static void prefetch_ahead(const motes_block *block, int component) {
    const motes_pool *pool = &block->source->pool;
    const float *column = pool->column[component];
    size_t ahead = block->slot + (size_t)2 * MOTES_BATCH;
    if (column && block->count == MOTES_BATCH && ahead + MOTES_BATCH <= motes_pool_slots(pool)) {
        for (size_t i = 0; i < MOTES_BATCH; i += MOTES_GROUP) {
            motes_prefetch(column + ahead + i);
        }
    }
}

static motes_lanes lanes_of(const motes_block *block, int component) {
    prefetch_ahead(block, component);
    return motes_pool_lanes(&block->source->pool, component, block->slot);
}

/* How many steps before the latest the query looks; negative for ahead. */
static double steps_back(const motes_query *query) {
    return query->draw_mode == MOTES_DRAW_EXTRAPOLATE ? -query->alpha
           : query->draw_mode == MOTES_DRAW_NONE      ? 0
                                                      : 1 - query->alpha;
}

/* The same, as a share of `length`. */
static float look_back(const motes_query *query, const motes_source *source, float *length) {
    *length = query->draw_mode == MOTES_DRAW_EXTRAPOLATE
                  ? (float)motes_clock_length(&source->emission.clock)
                  : source->last_length;
    return (float)steps_back(query);
}

static void stored_word(reader *r, int component, int word) {
    motes_lanes lanes = lanes_of(r->block, component);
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

static const motes_tile *tile_of(const motes_block *block) {
    const motes_pool *pool = &block->source->pool;
    return &pool->tiles[(uint32_t)block->slot / pool->tile_slots];
}

/* A block of several slots begins on a word of the masks, and one of a single slot anywhere. */
static const uint64_t *bits_of(const motes_block *block, const uint64_t *mask) {
    static const uint64_t lone_bits[2] = {0, 1};
    return block->count == 1 ? &lone_bits[motes_bit(mask, block->slot)] : mask + block->slot / 64;
}

motes_rewind motes_block_rewind(const motes_block *block, float length, float share) {
    const motes_pool *pool = &block->source->pool;
    motes_rewind rewind = {
        .time_scale = lanes_of(block, MOTES_C_TIME_SCALE), .length = length, .share = share};
    for (int axis = 0; axis < 3; axis++) {
        rewind.x[axis] = pool->column[MOTES_C_X + axis] + block->slot;
        rewind.v[axis] = pool->column[MOTES_C_V + axis] + block->slot;
        rewind.start[axis] = pool->column[MOTES_C_START + axis] + block->slot;
    }
    if (share > 0 && tile_of(block)->has_bent) {
        rewind.bent = bits_of(block, pool->bent);
        rewind.turned = tile_of(block)->has_turned ? bits_of(block, pool->turned) : NULL;
        rewind.share_left = pool->column[MOTES_C_TURN] + block->slot;
    }
    return rewind;
}

motes_rewind motes_block_draw_rewind(const motes_selection *selection, const motes_block *block) {
    float length, share = look_back(&selection->query, block->source, &length);
    return motes_block_rewind(block, length, share);
}

bool motes_block_has_part_steps(const motes_selection *selection, const motes_block *block) {
    const motes_source *source = block->source;
    const motes_pool *pool = &source->pool;
    for (uint32_t word = 0;
         selection->query.alive == MOTES_ALIVE_AT_ALPHA && word < motes_mask_words(block->count);
         word++) {
        if (pool->killed[block->slot / 64 + word]) {
            return true;
        }
    }
    if (pool->column[MOTES_C_LAST_LEG] && tile_of(block)->has_turned) {
        return true;
    }
    if (!pool->column[MOTES_C_BIRTH] || !tile_of(block)->has_bent) {
        return false;
    }
    const motes_presence presence = motes_presence_at(selection->world, source, 1, false);
    return motes_is_newborn(&presence, block->slot + block->count - 1);
}

/* One that is not born yet waits at its birthplace. */
static motes_vec3 point_of_path(const motes_source *source, size_t slot, motes_range span,
                                float alpha) {
    const motes_pool *pool = &source->pool;
    motes_vec3 from = VEC3_AT(pool->column + MOTES_C_START, slot),
               to = VEC3_AT(pool->column + MOTES_C_X, slot);
    const float turn = motes_bit(pool->turned, slot) ? 1 - motes_turn_share(pool, slot) : 1;
    if (turn > span.min && turn < 1) {
        *(alpha < turn ? &to : &from) = motes_turn_point(pool, slot, source->last_length);
        *(alpha < turn ? &span.max : &span.min) = turn;
    }
    const float share = (alpha - span.min) / (span.max - span.min);
    return vec3_along(from, vec3_sub(to, from), motes_min(motes_max(share, 0), 1));
}

static void draw_part_steps(const reader *r, float *const drawn[3]) {
    const motes_pool *pool = &r->block->source->pool;
    const float alpha = (float)r->selection->query.alpha;
    const motes_presence presence =
        motes_presence_at(r->selection->world, r->block->source, alpha, false);
    for (uint32_t i = 0; i < r->block->count; i++) {
        const size_t slot = r->block->slot + i;
        if (!motes_bit(pool->bent, slot)) {
            continue;
        }
        const motes_range span = motes_span_of_path(&presence, slot);
        const bool pinned = motes_bit(pool->turned, slot) && pool->column[MOTES_C_TURN][slot] < 0;
        if (span.min > 0 || span.max < 1 || pinned) {
            VEC3_PUT(drawn, i, point_of_path(r->block->source, slot, span, alpha));
        }
    }
}

static void draw_positions(reader *r, float *const scratch[3]) {
    motes_rewind rewind = motes_block_draw_rewind(r->selection, r->block);
    if (rewind.share == 0) {
        stored(r, MOTES_C_X, 3);
    } else {
        for (int axis = 0; axis < 3; axis++) {
            prefetch_ahead(r->block, MOTES_C_X + axis);
            prefetch_ahead(r->block, MOTES_C_V + axis);
        }
        r->selection->world->kernels->rewind(&rewind, r->block->count, scratch);
    }
    if (rewind.share > 0 && motes_block_has_part_steps(r->selection, r->block)) {
        draw_part_steps(r, scratch);
    }
}

/* The world's step, as the latest one was taken unless the step rate has changed since. */
static float world_length(const motes_world *world) {
    return (float)motes_clock_length(&world->clock);
}

static bool keys_made_last_step(const motes_world *world, const motes_source *source) {
    const motes_step_clock clock = motes_clock_from(
        0, 0, world->step_rate, motes_time_scale_in(world, source, world->steps - 1));
    return (float)motes_clock_length(&clock) == source->last_length;
}

/* The emitter's time scale at `back` steps before the latest. Its clock has that of the next. */
static float time_scale_at(const motes_world *world, const motes_source *source, double back) {
    const motes_track *keys =
        motes_track_of(&source->object, offsetof(motes_emitter_def, time_scale));
    const bool looks_into_step =
        back > 0 && world->clock.epoch_step != world->steps && !motes_is_fresh(world, source);
    if (looks_into_step && !(keys && keys_made_last_step(world, source))) {
        return source->last_length / world_length(world);
    }
    const double step = motes_clock_length(&world->clock);
    if (!keys) {
        return (float)(motes_clock_length(&source->emission.clock) / step);
    }
    float value[7];
    /* A hair later, so that rounding cannot put a frame before a key of the same time. */
    motes_track_value(keys, motes_world_time(world) + (1e-7 - back) * step, value);
    return value[0];
}

/* Before a turn, and for one that is carried, the velocity is that of the leg from the start. */
static void draw_first_legs(reader *r, float back, float emitter_scale, float *const drawn[3]) {
    const motes_world *world = r->selection->world;
    const motes_source *source = r->block->source;
    const motes_pool *pool = &source->pool;
    const uint64_t *turned = bits_of(r->block, pool->turned);
    const motes_presence presence = motes_presence_at(world, source, 1, false);
    const uint32_t count = r->block->count;
    MOTES_FOR_LANES(i, word < motes_mask_words(count) ? turned[word] & motes_bits_below(count, word)
                                                      : 0) {
        const size_t slot = r->block->slot + i;
        const float left = motes_turn_share(pool, slot);
        const float share = 1 - left - motes_span_of_path(&presence, slot).min;
        const float seconds =
            share * (left > 0 ? source->last_length / emitter_scale : world_length(world));
        if ((left > 0 && back <= left) || !(share > 1 - MOTES_EARLIEST_TURN && seconds > 0) ||
            motes_pool_value(pool, MOTES_C_TIME_SCALE, slot) == 0) {
            continue;
        }
        for (int axis = 0; axis < 3; axis++) {
            if (r->out->at[axis] != drawn[axis]) {
                r->out->at[axis] = memcpy(drawn[axis], r->out->at[axis], count * sizeof(float));
            }
        }
        const motes_vec3 leg = vec3_sub(motes_turn_point(pool, slot, source->last_length),
                                        VEC3_AT(pool->column + MOTES_C_START, slot));
        VEC3_PUT(drawn, i, vec3_scale(leg, 1 / seconds));
    }
}

static void draw_velocities(reader *r, float *const scratch[3]) {
    const double back = steps_back(&r->selection->query);
    const motes_pacing pacing = {.time_scale = lanes_of(r->block, MOTES_C_TIME_SCALE),
                                 .anchor = lanes_of(r->block, MOTES_C_ANCHOR),
                                 .emitter_scale =
                                     time_scale_at(r->selection->world, r->block->source, back)};
    stored(r, MOTES_C_V, 3);
    if (pacing.time_scale.varies || *pacing.time_scale.at * pacing.emitter_scale != 1) {
        r->selection->world->kernels->scale_velocities(&pacing, r->out->at, r->block->count,
                                                       scratch);
        memcpy(r->out->at, scratch, 3 * sizeof *scratch);
    }
    if (pacing.emitter_scale > 0 && tile_of(r->block)->has_turned) {
        draw_first_legs(r, (float)back, pacing.emitter_scale, scratch);
    }
}

/* Fills the outputs that `wanted` names. */
static void lifetimes(const reader *r, motes_lifetimes wanted) {
    const motes_world *world = r->selection->world;
    float length, share = look_back(&r->selection->query, r->block->source, &length);
    wanted.birth = lanes_of(r->block, MOTES_C_BIRTH);
    wanted.expiry = lanes_of(r->block, MOTES_C_EXPIRY);
    wanted.time_scale = lanes_of(r->block, MOTES_C_TIME_SCALE);
    wanted.now = (uint32_t)motes_clock_ticks(&r->block->source->emission.clock, world->steps);
    wanted.back = share * length;
    world->kernels->lifetimes(&wanted, r->block->count);
}

static void over_life(reader *r, int component, const motes_curve *curve, int word) {
    if (curve->count == 0) {
        stored_word(r, component, word);
        return;
    }
    if (!r->has_shares) {
        lifetimes(r, (motes_lifetimes){.share = r->shares});
        r->has_shares = true;
    }
    r->selection->world->kernels->curve(curve, r->shares, lanes_of(r->block, component),
                                        r->block->count, r->out->scratch[word]);
}

static void draw_colors(reader *r) {
    for (int part = 0; part < 3; part++) {
        over_life(r, MOTES_C_COLOR + part, &r->block->source->def.color_over_life[part], part);
    }
}

static void orientations(reader *r, float *const scratch[4]) {
    float age[MOTES_BATCH];
    motes_spinning spinning = {.age = age};
    bool spins = false;
    for (int axis = 0; axis < 3; axis++) {
        spinning.spin[axis] = lanes_of(r->block, MOTES_C_SPIN + axis);
        spins = spins || spinning.spin[axis].varies || *spinning.spin[axis].at != 0;
    }
    if (!spins) {
        stored(r, MOTES_C_ORIENTATION, 4);
        return;
    }
    for (int part = 0; part < 4; part++) {
        spinning.base[part] = lanes_of(r->block, MOTES_C_ORIENTATION + part);
    }
    lifetimes(r, (motes_lifetimes){.age = age});
    r->selection->world->kernels->orient(&spinning, r->block->count, scratch);
}

void motes_block_values(const motes_selection *selection, const motes_block *block,
                        uint32_t attribute, motes_values *values) {
    const motes_kernels *kernels = selection->world->kernels;
    const motes_attribute_info *info = motes_attribute_info_of(attribute);
    const motes_emitter_def *def = &block->source->def;
    float *scratch[4] = {values->scratch[0], values->scratch[1], values->scratch[2],
                         values->scratch[3]};
    memcpy(values->at, scratch, sizeof scratch);
    reader r;
    r.selection = selection;
    r.block = block;
    r.out = values;
    r.has_shares = false;
    switch (attribute) {
    case MOTES_DRAW_POSITION:
        draw_positions(&r, scratch);
        break;
    case MOTES_DRAW_VELOCITY:
        draw_velocities(&r, scratch);
        break;
    case MOTES_AGE:
        lifetimes(&r, (motes_lifetimes){.age = scratch[0]});
        break;
    case MOTES_LIFE:
        lifetimes(&r, (motes_lifetimes){.life = scratch[0]});
        break;
    case MOTES_ORIENTATION:
        orientations(&r, scratch);
        break;
    case MOTES_DRAW_RADIUS:
        over_life(&r, MOTES_C_RADIUS, &def->radius_over_life, 0);
        break;
    case MOTES_DRAW_OPACITY:
        over_life(&r, MOTES_C_OPACITY, &def->opacity_over_life, 0);
        break;
    case MOTES_DRAW_COLOR:
        draw_colors(&r);
        break;
    case MOTES_DRAW_RGBA8:
        draw_colors(&r);
        over_life(&r, MOTES_C_OPACITY, &def->opacity_over_life, 3);
        kernels->rgba8(values->at, block->count, scratch[0]);
        values->at[0] = scratch[0];
        break;
    default:
        stored(&r, (int)info->component, (int)info->words);
        break;
    }
    if (block->kept < block->count) {
        kernels->pack(scratch, values->at, info->words, block->count, block->skipped);
        memcpy(values->at, scratch, sizeof scratch);
    }
}
