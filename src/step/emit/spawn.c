#include "step/emit/spawn.h"

#include "particles/turns.h"
#include "step/deaths.h"
#include "step/emit/agents.h"
#include "step/emit/birthplace.h"
#include "step/emit/flow.h"
#include "step/emit/shape.h"
#include "step/integrate.h"

/* Where a litter goes. */
typedef struct destination {
    motes_pool *pool;
    size_t slot;
    uint32_t count;
    bool roomy; /* whole groups fit: they are quicker to copy, and leave tidy padding */
} destination;

static void put(const destination *b, int component, const float *values) {
    float *to = b->pool->column[component];
    if (!to) {
        return;
    }
    if (b->roomy && b->count <= MOTES_GROUP) {
        memcpy(to + b->slot, values, MOTES_GROUP * sizeof(float));
    } else {
        memcpy(to + b->slot, values,
               (b->roomy ? motes_padded(b->count) : b->count) * sizeof(float));
    }
}

static void put_range(motes_spawn_batch *l, const destination *b, int component, int stream,
                      const float *min, const float *max) {
    if (b->pool->column[component]) {
        float values[MOTES_BATCH];
        motes_spawn_batch_range(l, stream, min, max, values);
        put(b, component, values);
    }
}

static void put_value(const destination *b, int component, float value) {
    if (b->pool->column[component]) {
        float values[MOTES_BATCH];
        motes_fill(values, value, b->count);
        put(b, component, values);
    }
}

static void put_ids(const motes_spawn_batch *l, const destination *b) {
    float low[MOTES_BATCH], high[MOTES_BATCH];
    uint32_t stride = l->plan->shard_count;
    uint32_t first_low = (uint32_t)l->first_id, first_high = (uint32_t)(l->first_id >> 32);
    for (uint32_t i = 0; i < motes_padded(l->count); i++) {
        uint32_t word = first_low + i * stride;
        motes_set_word(low, i, word);
        motes_set_word(high, i, first_high + (word < first_low));
    }
    put(b, MOTES_C_ID, low);
    put(b, MOTES_C_ID + 1, high);
}

static void put_life(motes_spawn_batch *l, const destination *b, motes_tile *tile) {
    const motes_step_clock *clock = &l->emitter->emission.clock;
    uint64_t before = motes_clock_ticks(clock, l->step);
    double ticks = (double)(uint32_t)(motes_clock_ticks(clock, l->step + 1) - before);
    float birth[MOTES_BATCH], life[MOTES_BATCH], expiry[MOTES_BATCH];
    for (uint32_t i = 0; i < motes_padded(l->count); i++) {
        motes_set_word(birth, i,
                       (uint32_t)before + (uint32_t)(int32_t)(l->moment[i] * ticks + 0.5));
    }
    put(b, MOTES_C_BIRTH, birth);
    if (isinf(l->def->life.max)) {
        put_value(b, MOTES_C_EXPIRY, MOTES_NEVER);
        return;
    }
    motes_spawn_batch_range(l, MOTES_RANDOM_LIFE, &l->def->life.min, &l->def->life.max, life);
    for (uint32_t i = 0; i < motes_padded(l->count); i++) {
        motes_set_word(expiry, i, motes_expiry(motes_word_at(birth, i), life[i]));
    }
    put(b, MOTES_C_EXPIRY, expiry);
    uint64_t soonest =
        before +
        motes_expiry(0, motes_spawn_batch_changing(l, &l->def->life) ? 0 : l->def->life.min);
    tile->next_expiry = soonest < tile->next_expiry ? soonest : tile->next_expiry;
}

/* Multiplies one part of each colour by what the parent showed at that moment. */
static void tint(const motes_spawn_batch *l, int part, float *values) {
    const motes_curve *curve = &l->emitter->parent->def.color_over_life[part];
    float shares[MOTES_BATCH], shown[MOTES_BATCH];
    const uint32_t lanes = motes_padded(l->count);
    for (uint32_t i = 0; i < lanes; i++) {
        const motes_parent_sample *origin = &l->origins[i < l->count ? i : 0];
        shares[i] = origin->life_share;
        shown[i] = vec3_axis(origin->color, part);
    }
    if (curve->count > 0) {
        l->plan->kernels->curve(curve, shares, (motes_lanes){shown, true}, l->count, shown);
    }
    for (uint32_t i = 0; i < lanes; i++) {
        values[i] = motes_min(motes_max(values[i] * shown[i], 0), (float)MOTES_HUGE);
    }
}

/* One purpose for all three, so that colours lie on the line between the two ends. */
static void put_color(motes_spawn_batch *l, const destination *b) {
    float values[MOTES_BATCH];
    for (int part = 0; part < 3; part++) {
        motes_spawn_batch_range(l, MOTES_RANDOM_COLOR, motes_part_of(&l->def->color.min, part),
                                motes_part_of(&l->def->color.max, part), values);
        if (l->origins && l->def->inherit_color) {
            tint(l, part, values);
        }
        put(b, MOTES_C_COLOR + part, values);
    }
}

static void put_orientation(motes_spawn_batch *l, const destination *b) {
    float random[3][MOTES_BATCH];
    for (int r = 0; r < 3; r++) {
        motes_spawn_batch_random(l, MOTES_RANDOM_TUMBLE + r, 0, 1, random[r]);
    }
    motes_quat rotation = quat_unit(l->def->rotation);
    const motes_track *turning = motes_spawn_batch_changing(l, &l->def->rotation),
                      *tumbling = motes_spawn_batch_changing(l, &l->def->tumble);
    float *const *to = b->pool->column + MOTES_C_ORIENTATION;
    for (uint32_t i = 0; i < l->count; i++) {
        motes_spawn_batch_key(l, turning, i);
        motes_spawn_batch_key(l, tumbling, i);
        rotation = turning ? quat_unit(l->def->rotation) : rotation;
        motes_quat q = l->def->tumble > 0
                           ? quat_mul(rotation, motes_tumbled(l->def->tumble, random[0][i],
                                                              random[1][i], random[2][i]))
                           : rotation;
        VEC3_PUT(to, b->slot + i, vec3(q.x, q.y, q.z));
        to[3][b->slot + i] = q.w;
    }
}

/* The attributes that need nothing but their row of the table. */
static void put_from_table(motes_spawn_batch *l, const destination *b) {
    for (uint32_t row = 0; row < b->pool->born_from_table_count; row++) {
        const motes_attribute_info *info = &motes_attributes[b->pool->born_from_table[row]];
        const float *min = motes_attribute_range(info, l->def);
        for (uint32_t word = 0; word < info->words; word++) {
            const int component = (int)(info->component + word);
            if (info->birth == MOTES_BORN_IN_RANGE) {
                put_range(l, b, component, (int)(info->stream + word), min + word,
                          min + info->words + word);
            } else {
                put_value(b, component, info->initial[word]);
            }
        }
    }
}

static void put_agents(motes_spawn_batch *l, const destination *b) {
    const motes_agent_def *def = &l->def->agent;

    put_range(l, b, MOTES_C_PREFERRED_SPEED, MOTES_RANDOM_PREFERRED_SPEED, &def->speed.min,
              &def->speed.max);

    for (uint32_t i = 0; i < l->count; i++) {
        motes_agent_start(def, l->emitter->route, b->pool, b->slot + i, VEC3_AT(l->store.x, i),
                          VEC3_AT(l->store.v, i));
    }
}

static void note_first_step(motes_spawning *s, const destination *b, motes_batch *batch,
                            motes_tile *tile) {
    motes_pool *pool = b->pool;
    MOTES_FOR_LANES(i, batch->non_finite[word] | batch->killed[word]) {
        if (!motes_bit(batch->non_finite, i)) {
            motes_note_kill(s->emitter, b->slot + i, batch, i, s->drawn);
            continue;
        }
        motes_set_bit(pool->dead, b->slot + i);
        motes_set_bit(pool->dead_before, b->slot + i);
        tile->live--;
        s->non_finite++;
    }
    MOTES_FOR_LANES(i, batch->impacted[word]) {
        motes_set_bit(pool->impacted, b->slot + i);
    }
}

static void put_motion(motes_spawning *s, motes_spawn_batch *l, const destination *b,
                       motes_tile *tile) {
    static const float never_stepped = 0;
    const motes_step_constants *constants = &s->emitter->constants;
    float dt[MOTES_BATCH], radius[MOTES_BATCH], stuck_to[MOTES_BATCH];
    motes_spawn_batch_place(l);
    motes_spawn_batch_range(l, MOTES_RANDOM_RADIUS, &l->def->radius.min, &l->def->radius.max,
                            radius);
    float beneath[MOTES_BATCH];
    if (b->pool->column[MOTES_C_BENEATH]) {
        motes_beneath_at_birth(s->plan, l->step, l->origins, l->count, beneath);
    }
    if (l->origins && constants->collides) {
        motes_clear_birthplaces(l, s->sudden, radius,
                                b->pool->column[MOTES_C_BENEATH] ? beneath : NULL);
    }
    if (l->def->agent.type != MOTES_AGENT_NONE) {
        put_agents(l, b);
    }
    for (uint32_t i = 0; i < motes_padded(l->count); i++) {
        dt[i] = s->sudden ? 0 : (1 - l->moment[i]) * constants->dt;
        stuck_to[i] = 0;
    }
    if (!s->sudden) {
        motes_kill kills[MOTES_BATCH];
        motes_turns turns;
        memset(turns.lanes, 0, sizeof turns.lanes);
        motes_batch batch = {.count = l->count,
                             .step = l->step,
                             .state = motes_batch_state(&l->store),
                             .dt = {dt, true},
                             .last_dt = {&never_stepped, false},
                             .radius = {radius, true},
                             .stuck_to = b->pool->column[MOTES_C_STUCK_TO] ? stuck_to : NULL,
                             .beneath = b->pool->column[MOTES_C_BENEATH] ? beneath : NULL,
                             .newborn = true,
                             .impacts = motes_watches_paths(s->emitter) ? b->pool->impacts + b->slot
                                                                        : NULL,
                             .kills = kills,
                             .turns = s->drawn && constants->collides ? &turns : NULL};
        motes_batch_step(&batch, s->plan, constants);
        motes_keep_turns(b->pool, &turns, b->slot, NULL);
        note_first_step(s, b, &batch, tile);
    }
    for (int axis = 0; axis < 3; axis++) {
        put(b, MOTES_C_X + axis, l->store.x[axis]);
        put(b, MOTES_C_V + axis, l->store.v[axis]);
        if (s->drawn) {
            put(b, MOTES_C_START + axis, s->sudden ? l->store.x[axis] : l->store.start[axis]);
        }
    }
    put(b, MOTES_C_RADIUS, radius);
    put(b, MOTES_C_LAST_DT, dt);
    put(b, MOTES_C_STUCK_TO, stuck_to);
    put(b, MOTES_C_BENEATH, beneath);
}

static void set_bits(uint64_t *mask, size_t first, uint32_t count) {
    for (size_t i = first, end = first + count; i < end; i = (i / 64 + 1) * 64) {
        mask[i / 64] |= motes_bits_below((uint32_t)(end - i), 0) << (i % 64);
    }
}

static void append(motes_spawning *s, motes_spawn_batch *l, uint32_t tile_index) {

    motes_pool *pool = &s->emitter->pool;
    motes_tile *tile = &pool->tiles[tile_index];
    destination b = {pool, (size_t)tile_index * pool->tile_slots + tile->used, l->count,
                     tile->used + motes_padded(l->count) <= pool->tile_slots};
    if (motes_padded(tile->used + l->count) > motes_padded(tile->used)) {
        motes_pool_clear_padding(pool, b.slot + l->count);
    }
    tile->used += l->count;
    tile->live += l->count;
    tile->has_mixed_dts = true;
    put_from_table(l, &b);
    put_motion(s, l, &b, tile);
    put_ids(l, &b);
    put_life(l, &b, tile);
    if (pool->column[MOTES_C_COLOR]) {
        put_color(l, &b);
    }
    if (pool->column[MOTES_C_ORIENTATION]) {
        put_orientation(l, &b);
    }
    if (s->drawn) {
        set_bits(pool->start_kept, b.slot, l->count);
        tile->keeps_starts = true;
    }
}

/* Takes the next births of the run that fit in a batch and the tile, and share a random key. */
static void begin_spawn_batch(const motes_spawning *s, motes_spawn_batch *l, uint32_t first,
                              uint32_t room) {
    const motes_birth_run *run = s->run;
    uint64_t stride = s->plan->shard_count, place = run->skipped + first * stride;
    l->first_id = run->first_id + first * stride;
    l->first_counter = run->first_counter + first * stride;
    l->origins = s->origins ? s->origins + first : NULL;
    uint64_t count = run->count - first,
             same_key = ((uint64_t)1 << 32) - (uint32_t)l->first_counter;
    count = count * stride <= same_key ? count : (same_key + stride - 1) / stride;
    count = count < room ? count : room;
    l->count = count < MOTES_BATCH ? (uint32_t)count : MOTES_BATCH;
    if (l->origins || run->group > 0) {
        motes_fill(l->moment, 0, l->count);
        for (uint32_t i = 0; !s->sudden && i < l->count; i++) {
            uint64_t repeat = l->origins ? 0 : (place + i * stride) / run->group;
            double moment = l->origins ? l->origins[i].moment
                                       : run->first_moment + (double)repeat * run->spacing;
            l->moment[i] = motes_max(motes_min((float)moment, 1), 0);
        }
        return;
    }
    for (int32_t i = 0; i < (int32_t)motes_padded(l->count); i++) {
        l->moment[i] = motes_min(
            (float)(run->first_moment + ((double)place + i * (double)stride) * run->spacing), 1);
    }
}

uint32_t motes_spawn(motes_spawning *s, uint32_t tile_index, uint32_t first) {
    const motes_pool *pool = &s->emitter->pool;
    const motes_tile *tile = &pool->tiles[tile_index];
    motes_spawn_batch l;
    l.plan = s->plan;
    l.emitter = s->emitter;
    l.step = s->plan->step + s->run->step;
    l.in_turn = s->run->group > 0;
    motes_spawn_batch_read_keys(&l, s->sudden);
    motes_warp warp;
    warp.count = 0;
    if (s->run->warped_by) {
        motes_warp_init(&warp, s->run->warped_by,
                        motes_window_in(&s->plan->clock, s->emitter, l.step));
    }
    uint32_t next = first;
    for (; next < s->run->count && tile->used < pool->tile_slots; next += l.count) {
        begin_spawn_batch(s, &l, next, pool->tile_slots - tile->used);
        motes_warp_apply(&warp, l.moment, l.count);
        append(s, &l, tile_index);
    }
    return next - first;
}
