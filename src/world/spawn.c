#include "world/spawn.h"

#include "kernels/vec3.h"
#include "world/batch.h"
#include "world/mix.h"
#include "world/state.h"
#include "world/tasks.h"

/* Each value has its own stream of random numbers, so adding one never changes another. */
enum purpose {
    DRAW_POSITION = 0,
    DRAW_VELOCITY = 3,
    DRAW_LIFE = 6,
    DRAW_RADIUS,
    DRAW_MASS
};

typedef struct litter {
    const motes_world *world;
    const motes_source *source;
    uint32_t count;
    uint64_t first_id, first_draw;
    float moment[MOTES_BATCH]; /* of each birth, as a share of the step */
    float length[MOTES_BATCH]; /* of the rest of the step */
    float values[MOTES_COMPONENTS][MOTES_BATCH];
} litter;

static void draw(litter *l, int purpose, float min, float max, float *values) {
    if (min == max) {
        motes_fill(values, min, l->count);
        return;
    }
    uint64_t key = motes_mix64(l->source->key + (l->first_draw >> 32 << 8) + (uint64_t)purpose);
    motes_draw request = {
        {(uint32_t)key, (uint32_t)(key >> 32)}, (uint32_t)l->first_draw, 1, min, max - min};
    l->world->kernels->draw(&request, l->count, values);
}

static void draw_motion(litter *l) {
    const motes_emitter_def *def = &l->source->def;
    for (int axis = 0; axis < 3; axis++) {
        float center = vec3_axis(def->position, axis);
        float half = def->shape == MOTES_SHAPE_BOX ? vec3_axis(def->extent, axis) / 2 : 0;
        draw(l, DRAW_POSITION + axis, center - half, center + half, l->values[MOTES_C_X + axis]);
        draw(l, DRAW_VELOCITY + axis, vec3_axis(def->velocity.min, axis),
             vec3_axis(def->velocity.max, axis), l->values[MOTES_C_V + axis]);
    }
}

static void draw_life(litter *l, uint64_t ticks_before, uint64_t ticks_after) {
    float *birth = l->values[MOTES_C_BIRTH], *expiry = l->values[MOTES_C_EXPIRY];
    double ticks = (double)(ticks_after - ticks_before);
    for (uint32_t i = 0; i < l->count; i++) {
        motes_set_word(birth, i,
                       (uint32_t)ticks_before + (uint32_t)(int32_t)(l->moment[i] * ticks + 0.5));
    }
    motes_range life = l->source->def.life;
    if (isinf(life.max)) {
        memset(expiry, MOTES_NEVER, l->count * sizeof *expiry);
        return;
    }
    draw(l, DRAW_LIFE, life.min, life.max, expiry);
    for (uint32_t i = 0; i < l->count; i++) {
        motes_set_word(expiry, i, motes_expiry(motes_word_at(birth, i), expiry[i]));
    }
}

static void draw_all(litter *l, uint64_t ticks_before, uint64_t ticks_after) {
    const motes_emitter_def *def = &l->source->def;
    const motes_pool *pool = &l->source->pool;
    draw_motion(l);
    draw_life(l, ticks_before, ticks_after);
    for (uint32_t i = 0; i < l->count; i++) {
        motes_set_word(l->values[MOTES_C_ID], i, (uint32_t)(l->first_id + i));
        motes_set_word(l->values[MOTES_C_ID + 1], i, (uint32_t)((l->first_id + i) >> 32));
    }
    for (int c = MOTES_C_RADIUS; c < MOTES_COMPONENTS; c++) {
        if (!pool->column[c]) {
            continue;
        }
        if (c == MOTES_C_RADIUS) {
            draw(l, DRAW_RADIUS, def->radius.min, def->radius.max, l->values[c]);
        } else if (c == MOTES_C_MASS) {
            draw(l, DRAW_MASS, def->mass.min, def->mass.max, l->values[c]);
        } else {
            motes_fill(l->values[c], pool->uniform[c], l->count);
        }
    }
}

static motes_lanes litter_lanes(const litter *l, int component) {
    const motes_pool *pool = &l->source->pool;
    return pool->column[component] ? (motes_lanes){l->values[component], true}
                                   : motes_pool_lanes(pool, component, 0);
}

static void take_rest_of_step(litter *l, uint64_t step, uint64_t non_finite[MOTES_BATCH_WORDS]) {
    static const float never_stepped = 0;
    const motes_dynamics *dynamics = &l->source->dynamics;
    for (uint32_t i = 0; i < motes_padded(l->count); i++) {
        l->length[i] = (1 - l->moment[i]) * dynamics->length;
    }
    motes_batch batch = {.count = l->count,
                         .step = step,
                         .length = {l->length, true},
                         .last_length = {&never_stepped, false},
                         .radius = litter_lanes(l, MOTES_C_RADIUS)};
    for (int axis = 0; axis < 3; axis++) {
        batch.state.x[axis] = l->values[MOTES_C_X + axis];
        batch.state.v[axis] = l->values[MOTES_C_V + axis];
        batch.state.start[axis] = l->values[MOTES_C_START + axis];
    }
    motes_batch_step(&batch, l->world, dynamics);
    memcpy(non_finite, batch.non_finite, sizeof batch.non_finite);
    if (dynamics->method->remembers) {
        memcpy(l->values[MOTES_C_LAST_LENGTH], l->length, l->count * sizeof(float));
    }
}

static void set_bits(uint64_t *mask, size_t first, uint32_t count) {
    for (size_t i = first, end = first + count; i < end; i = (i / 64 + 1) * 64) {
        mask[i / 64] |= motes_bits_below((uint32_t)(end - i), 0) << (i % 64);
    }
}

static void append(const litter *l, motes_pool *pool, uint32_t tile_index, bool drawn) {
    motes_tile *tile = &pool->tiles[tile_index];
    size_t slot = (size_t)tile_index * pool->tile_slots + tile->used;
    /* Whole groups where there is room: they are quicker to copy, and leave tidy padding. */
    bool roomy = tile->used + motes_padded(l->count) <= pool->tile_slots;
    uint64_t unwanted = drawn ? 0 : MOTES_COMPONENT_BITS(MOTES_C_START, 3);
    for (uint64_t components = pool->components & ~unwanted; components;) {
        uint32_t c = motes_take_bit(&components);
        if (roomy && l->count <= MOTES_GROUP) {
            memcpy(pool->column[c] + slot, l->values[c], MOTES_GROUP * sizeof(float));
        } else {
            memcpy(pool->column[c] + slot, l->values[c],
                   (roomy ? motes_padded(l->count) : l->count) * sizeof(float));
        }
    }
    if (drawn) {
        set_bits(pool->bent, slot, l->count);
        tile->has_bent = true;
    }
    tile->used += l->count;
    tile->live += l->count;
    tile->uneven = true;
}

static void expect_deaths(motes_tile *tile, const motes_emitter_def *def, uint64_t ticks) {
    if (!isinf(def->life.max)) {
        uint64_t soonest = ticks + motes_expiry(0, def->life.min);
        tile->next_expiry = soonest < tile->next_expiry ? soonest : tile->next_expiry;
    }
}

/* Takes the next births of a run that fit in a batch and the tile, and share a random key. */
static void begin_litter(litter *l, const motes_birth_run *run, uint32_t first, uint32_t room) {
    l->first_id = run->first_id + first;
    l->first_draw = run->first_draw + first;
    uint64_t count = run->count - first, same_key = ((uint64_t)1 << 32) - (uint32_t)l->first_draw;
    count = count < same_key ? count : same_key;
    count = count < room ? count : room;
    l->count = count < MOTES_BATCH ? (uint32_t)count : MOTES_BATCH;
    for (int32_t i = 0; i < (int32_t)motes_padded(l->count); i++) {
        float moment = (float)(run->first_moment + ((double)first + i) * run->spacing);
        l->moment[i] = motes_min(moment, 1);
    }
}

uint32_t motes_spawn(const motes_world *world, motes_source *source, uint32_t tile_index,
                     const motes_birth_run *run, uint32_t first, uint64_t step, bool drawn,
                     uint64_t *non_finite) {
    motes_pool *pool = &source->pool;
    motes_tile *tile = &pool->tiles[tile_index];
    bool stepped = non_finite != NULL;
    uint64_t ticks_before = motes_clock_ticks(&source->emission.clock, step);
    uint64_t ticks_after = motes_clock_ticks(&source->emission.clock, step + stepped);
    expect_deaths(tile, &source->def, ticks_before);

    litter l;
    l.world = world;
    l.source = source;
    uint32_t next = first;
    for (; next < run->count && tile->used < pool->tile_slots; next += l.count) {
        begin_litter(&l, run, next, pool->tile_slots - tile->used);
        draw_all(&l, ticks_before, ticks_after);
        uint64_t lost[MOTES_BATCH_WORDS] = {0};
        if (stepped) {
            take_rest_of_step(&l, step, lost);
        } else {
            memcpy(l.values[MOTES_C_START], l.values[MOTES_C_X], 3 * sizeof l.values[0]);
        }
        size_t slot = (size_t)tile_index * pool->tile_slots + tile->used;
        append(&l, pool, tile_index, drawn);
        for (uint32_t word = 0; stepped && word < MOTES_BATCH_WORDS; word++) {
            while (lost[word]) {
                motes_set_bit(pool->dead, slot + (size_t)word * 64 + motes_take_bit(&lost[word]));
                tile->live--;
                ++*non_finite;
            }
        }
    }
    return next - first;
}

typedef struct sudden_births {
    const motes_world *world;
    motes_source *source;
    motes_birth_run run;
    uint32_t first_place;
} sudden_births;

static void spawn_tiles(void *context, uint64_t first, uint64_t end, uint32_t task) {
    (void)task;
    const sudden_births *births = context;
    const motes_pool *pool = &births->source->pool;
    uint32_t first_ordinal = births->first_place / pool->tile_slots;
    for (uint32_t ordinal = first_ordinal + (uint32_t)first; ordinal < first_ordinal + end;
         ordinal++) {
        uint32_t tile_index = motes_pool_tile_index(pool, ordinal);
        uint32_t place = ordinal * pool->tile_slots + pool->tiles[tile_index].used;
        motes_spawn(births->world, births->source, tile_index, &births->run,
                    place - births->first_place, births->world->steps, true, NULL);
    }
}

void motes_spawn_now(motes_world *world, motes_source *source, uint64_t count, uint64_t room) {
    sudden_births births = {world, source, {.count = count}, 0};
    motes_admit_births(world, source, &births.run, room);
    if (births.run.count == 0) {
        return;
    }
    motes_pool *pool = &source->pool;
    births.first_place = motes_pool_open(pool, world->kernels, (uint32_t)births.run.count);
    uint32_t tiles = pool->span - births.first_place / pool->tile_slots;
    motes_share_out(world, tiles, 8 * births.run.count, spawn_tiles, &births);
    motes_pool_settle(pool);
}
