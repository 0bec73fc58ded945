#include "world/values.h"

#include "world/attributes.h"
#include "world/presence.h"
#include "world/state.h"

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

/* How far before the latest step the query looks: a share of `length`, negative for ahead. */
static float look_back(const motes_query *query, const motes_source *source, float *length) {
    if (query->draw_mode == MOTES_DRAW_EXTRAPOLATE) {
        *length = (float)motes_clock_length(&source->emission.clock);
        return (float)-query->alpha;
    }
    *length = source->last_length;
    return query->draw_mode == MOTES_DRAW_NONE ? 0 : (float)(1 - query->alpha);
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

motes_rewind motes_block_rewind(const motes_block *block, float length, float share) {
    const motes_pool *pool = &block->source->pool;
    motes_rewind rewind = {
        .time_scale = lanes_of(block, MOTES_C_TIME_SCALE), .length = length, .share = share};
    for (int axis = 0; axis < 3; axis++) {
        rewind.x[axis] = pool->column[MOTES_C_X + axis] + block->slot;
        rewind.v[axis] = pool->column[MOTES_C_V + axis] + block->slot;
        rewind.start[axis] = pool->column[MOTES_C_START + axis] + block->slot;
    }
    static const uint64_t lone_bits[2] = {0, 1};
    if (share > 0) {
        rewind.bent = block->count == 1 ? &lone_bits[motes_bit(pool->bent, block->slot)]
                                        : pool->bent + block->slot / 64;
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
    if (!pool->column[MOTES_C_BIRTH] ||
        !pool->tiles[(uint32_t)block->slot / pool->tile_slots].has_bent) {
        return false;
    }
    const motes_presence presence = motes_presence_at(selection->world, source, 1, false);
    return motes_is_newborn(&presence, block->slot + block->count - 1);
}

/* One that is not born yet waits at its birthplace. */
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
        if (span.min > 0 || span.max < 1) {
            const motes_vec3 start = VEC3_AT(pool->column + MOTES_C_START, slot);
            const motes_vec3 way = vec3_sub(VEC3_AT(pool->column + MOTES_C_X, slot), start);
            const float share = (alpha - span.min) / (span.max - span.min);
            VEC3_PUT(drawn, i, vec3_along(start, way, motes_min(motes_max(share, 0), 1)));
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

static void draw_velocities(reader *r, float *const scratch[3]) {
    const motes_source *source = r->block->source;
    const motes_pacing pacing = {.time_scale = lanes_of(r->block, MOTES_C_TIME_SCALE),
                                 .anchor = lanes_of(r->block, MOTES_C_ANCHOR),
                                 .emitter_scale =
                                     (float)(motes_clock_length(&source->emission.clock) /
                                             motes_clock_length(&r->selection->world->clock))};
    stored(r, MOTES_C_V, 3);
    if (pacing.time_scale.varies || *pacing.time_scale.at * pacing.emitter_scale != 1) {
        r->selection->world->kernels->scale_velocities(&pacing, r->out->at, r->block->count,
                                                       scratch);
        memcpy(r->out->at, scratch, 3 * sizeof *scratch);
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
