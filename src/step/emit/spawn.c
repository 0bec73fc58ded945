#include "step/emit/spawn.h"

#include "step/emit/first_step.h"
#include "step/emit/flow.h"

static void put_value(const motes_destination *dest, int component, float value) {
    if (dest->pool->column[component]) {
        float values[MOTES_BATCH];
        motes_fill(values, value, dest->count);
        motes_put_column(dest, component, values);
    }
}

MOTES_OWN_FRAME static void put_ids(const motes_spawn_batch *spawn, const motes_destination *dest) {
    float low[MOTES_BATCH], high[MOTES_BATCH];
    uint32_t stride = spawn->plan->shard_count;
    uint32_t first_low = (uint32_t)spawn->first_id, first_high = (uint32_t)(spawn->first_id >> 32);
    for (uint32_t i = 0; i < motes_padded(spawn->count); i++) {
        uint32_t word = first_low + i * stride;
        motes_set_word(low, i, word);
        motes_set_word(high, i, first_high + (word < first_low));
    }
    motes_put_column(dest, MOTES_C_ID, low);
    motes_put_column(dest, MOTES_C_ID + 1, high);
}

/* Outside an effect, a rule's random numbers follow from the number of the birth. While no rule
 * asks for any, seeds are those that would be given later, so that a spare array changes nothing.
 */
static void put_seeds(motes_spawn_batch *spawn, const motes_destination *dest) {
    const motes_rules_record *rules = spawn->emitter->rules;
    const bool is_asked = rules && (rules->components & MOTES_COMPONENT_BIT(MOTES_C_SEED));
    for (uint32_t i = 0; i < motes_padded(spawn->count); i++) {
        const uint32_t offset = i * spawn->plan->shard_count;
        motes_set_word(spawn->seeds, i,
                       is_asked ? (uint32_t)spawn->first_counter + offset
                                : ~((uint32_t)spawn->first_id + offset));
    }
    motes_put_column(dest, MOTES_C_SEED, spawn->seeds);
}

/* Comes first, since the random values of an effect's particles follow from their seeds. */
static void put_instances(motes_spawn_batch *spawn, const motes_destination *dest) {
    const motes_parent_sample *samples = spawn->parent_samples;
    const uint32_t count = spawn->count, last_group = motes_padded(count) - MOTES_GROUP,
                   padding = samples->instance;
    for (size_t i = last_group; i < last_group + (size_t)MOTES_GROUP; i++) {
        motes_set_word(spawn->instances, i, padding);
        motes_set_word(spawn->seeds, i, 0);
    }
    for (uint32_t i = 0; i < count; i++) {
        motes_set_word(spawn->instances, i, samples[i].instance);
        motes_set_word(spawn->seeds, i, samples[i].seed);
    }
    for (uint32_t i = 0; motes_has_own_time_scales(spawn) && i < motes_padded(count); i++) {
        spawn->time_scales[i] = motes_instance_of_birth(spawn, i < count ? i : 0)->def.time_scale;
    }
    motes_put_column(dest, MOTES_C_INSTANCE, spawn->instances);
    motes_put_column(dest, MOTES_C_SEED, spawn->seeds);
}

MOTES_OWN_FRAME static void put_life(motes_spawn_batch *spawn, bool immediate,
                                     const motes_destination *dest, motes_tile *tile) {
    const motes_step_clock *clock = &spawn->emitter->emission.clock;
    uint64_t before = motes_clock_ticks(clock, spawn->step);
    double ticks = (double)(uint32_t)(motes_clock_ticks(clock, spawn->step + 1) - before);
    float birth[MOTES_BATCH], life[MOTES_BATCH], expiry[MOTES_BATCH];
    for (uint32_t i = 0; i < motes_padded(spawn->count); i++) {
        motes_set_word(birth, i,
                       (uint32_t)before + (uint32_t)(int32_t)(spawn->moment[i] * ticks + 0.5));
    }
    /* A particle with its own time scale ages by having its birth shifted. */
    for (uint32_t i = 0; !immediate && motes_has_own_time_scales(spawn) && i < spawn->count; i++) {
        const double age = (1 - spawn->moment[i]) * ticks * spawn->time_scales[i];
        motes_set_word(birth, i,
                       (uint32_t)before + (uint32_t)ticks -
                           (uint32_t)fmin(age + 0.5, MOTES_MAX_PASS_TICKS));
    }
    motes_put_column(dest, MOTES_C_BIRTH, birth);
    if (isinf(spawn->def->life.max)) {
        put_value(dest, MOTES_C_EXPIRY, MOTES_NEVER);
        return;
    }
    motes_spawn_batch_range(spawn, MOTES_RANDOM_LIFE, &spawn->def->life.min, &spawn->def->life.max,
                            life);
    for (uint32_t i = 0; i < motes_padded(spawn->count); i++) {
        motes_set_word(expiry, i, motes_expiry(motes_word_at(birth, i), life[i]));
    }
    motes_put_column(dest, MOTES_C_EXPIRY, expiry);
    uint64_t soonest = before + motes_expiry(0, motes_spawn_batch_changing(spawn, &spawn->def->life)
                                                    ? 0
                                                    : spawn->def->life.min);
    tile->next_expiry = soonest < tile->next_expiry ? soonest : tile->next_expiry;
}

/* The colour that each parent showed at the moment of its child's birth. */
static void find_tints(const motes_spawn_batch *spawn, float tints[3][MOTES_BATCH]) {
    float shares[MOTES_BATCH];
    for (uint32_t i = 0; i < motes_padded(spawn->count); i++) {
        const motes_parent_sample *sample = &spawn->parent_samples[i < spawn->count ? i : 0];
        shares[i] = sample->life_share;
        VEC3_PUT(tints, i, sample->color);
    }
    for (int part = 0; !motes_draws_color(spawn->emitter->parent) && part < 3; part++) {
        const motes_curve *curve = &spawn->emitter->parent->def.color_over_life[part];
        if (curve->count > 0) {
            spawn->plan->kernels->curve(curve, shares, (motes_lanes){tints[part], true},
                                        spawn->count, tints[part]);
        }
    }
}

/* Red, green and blue share one random stream, so that colours lie on the line between the two
 * ends. */
MOTES_OWN_FRAME static void put_color(motes_spawn_batch *spawn, const motes_destination *dest) {
    float values[MOTES_BATCH], tints[3][MOTES_BATCH];
    const bool inherits =
        spawn->emitter->parent && spawn->parent_samples && spawn->def->inherit_color;
    const size_t tinted = inherits ? motes_padded(spawn->count) : 0;
    if (inherits) {
        find_tints(spawn, tints);
    }
    for (int part = 0; part < 3; part++) {
        motes_spawn_batch_range(spawn, MOTES_RANDOM_COLOR,
                                motes_part_of(&spawn->def->color.min, part),
                                motes_part_of(&spawn->def->color.max, part), values);
        for (size_t i = 0; i < tinted; i++) {
            values[i] = motes_min(motes_max(values[i] * tints[part][i], 0), (float)MOTES_HUGE);
        }
        motes_put_column(dest, MOTES_C_COLOR + part, values);
    }
}

/* Shoemake's uniform random rotation is two points of the unit disc, whose squared radii add up to
 * 1. This gives its vector part. */
static void pick_tumbles(const motes_spawn_batch *spawn, float parts[3][MOTES_BATCH]) {
    static const float zero = 0, one = 1;
    float random[3][MOTES_BATCH], rest[MOTES_BATCH], unused[MOTES_BATCH];
    for (int r = 0; r < 3; r++) {
        motes_spawn_batch_random(spawn, MOTES_RANDOM_TUMBLE + r, 0, 1, random[r]);
    }
    for (size_t i = 0; i < motes_padded(spawn->count); i++) {
        rest[i] = 1 - random[0][i];
    }
    float *const normals[3] = {unused, unused, unused};
    motes_site_request disc = {.law = MOTES_SITES_DISC,
                               .size = {{&one, false}, {&zero, false}, {&zero, false}},
                               .random = {rest, random[1], rest}};
    spawn->plan->kernels->sites(&disc, spawn->count, (float *[3]){parts[0], unused, parts[1]},
                                normals);
    disc.random[0] = random[0];
    disc.random[1] = random[2];
    spawn->plan->kernels->sites(&disc, spawn->count, (float *[3]){parts[2], unused, unused},
                                normals);
}

MOTES_OWN_FRAME static void put_orientation(motes_spawn_batch *spawn,
                                            const motes_destination *dest) {
    motes_quat rotation = quat_unit(spawn->def->rotation), instance_rotation = rotation;
    const motes_track *turning = motes_spawn_batch_changing(spawn, &spawn->def->rotation),
                      *tumbling = motes_spawn_batch_changing(spawn, &spawn->def->tumble);
    float parts[3][MOTES_BATCH];
    const bool tumbles = tumbling || spawn->def->tumble > 0;
    if (tumbles) {
        pick_tumbles(spawn, parts);
    }
    float *const *to = dest->pool->column + MOTES_C_ORIENTATION;
    double limit = 0, cosine; /* the sine of the half angle is scaled down to this */
    for (uint32_t i = 0; i < spawn->count; i++) {
        if (turning) {
            motes_spawn_batch_sample(spawn, turning, i);
            rotation = quat_unit(spawn->def->rotation);
        }
        if (i == 0 || tumbling) {
            motes_spawn_batch_sample(spawn, tumbling, i);
            motes_sin_cos(spawn->def->tumble / (4 * MOTES_PI), &limit, &cosine);
        }
        motes_quat q = rotation;
        if (tumbles && spawn->def->tumble > 0) {
            const motes_vec3 part = vec3_scale(VEC3_AT(parts, i), (float)limit);
            q = quat_mul(
                q, quat(part.x, part.y, part.z, sqrtf(motes_max(1 - vec3_dot(part, part), 0))));
        }
        if (spawn->emitter->effect) {
            const motes_instance_state *instance = motes_instance_of_birth(spawn, i);
            if (i == 0 || instance->object.tracks ||
                instance != motes_instance_of_birth(spawn, i - 1)) {
                instance_rotation = quat_unit(motes_instance_pose_of_birth(spawn, i).rotation);
            }
            q = quat_mul(instance_rotation, q);
        }
        VEC3_PUT(to, dest->slot + i, vec3(q.x, q.y, q.z));
        to[3][dest->slot + i] = q.w;
    }
}

/* The attributes that need nothing but their row of the table. */
MOTES_OWN_FRAME static void put_from_table(motes_spawn_batch *spawn,
                                           const motes_destination *dest) {
    for (uint32_t row = 0; row < dest->pool->born_from_table_count; row++) {
        const motes_attribute_info *info = &motes_attributes[dest->pool->born_from_table[row]];
        const float *min = motes_attribute_range(info, spawn->def);
        for (uint32_t word = 0; word < info->words; word++) {
            const int component = (int)(info->component + word);
            if (info->birth == MOTES_BORN_IN_RANGE) {
                motes_put_range(spawn, dest, component, (int)(info->stream + word), min + word,
                                min + info->words + word);
            } else {
                put_value(dest, component, info->initial[word]);
            }
        }
    }
}

static void append(motes_spawning *s, motes_spawn_batch *spawn, uint32_t tile_index) {

    motes_pool *pool = &s->emitter->pool;
    motes_tile *tile = &pool->tiles[tile_index];
    motes_destination dest = {pool, (size_t)tile_index * pool->tile_slots + tile->used,
                              spawn->count,
                              tile->used + motes_padded(spawn->count) <= pool->tile_slots};
    if (motes_padded(tile->used + spawn->count) > motes_padded(tile->used)) {
        motes_pool_clear_padding(pool, dest.slot + spawn->count);
    }
    tile->used += spawn->count;
    tile->live += spawn->count;
    tile->has_mixed_dts = true;
    if (s->emitter->effect) {
        put_instances(spawn, &dest);
    } else if (pool->column[MOTES_C_SEED]) {
        put_seeds(spawn, &dest);
    }
    put_from_table(spawn, &dest);
    if (s->emitter->effect) {
        motes_put_column(&dest, MOTES_C_TIME_SCALE, spawn->time_scales);
    }
    put_ids(spawn, &dest);
    put_life(spawn, s->immediate, &dest, tile);
    if (pool->column[MOTES_C_COLOR]) {
        put_color(spawn, &dest);
    }
    if (pool->column[MOTES_C_ORIENTATION]) {
        put_orientation(spawn, &dest);
    }
    motes_put_motion(s, spawn, &dest, tile);
}

/* Of births that were queued, or that come in groups. `place` is the first one's in its run. */
static void find_uneven_moments(const motes_birth_run *run, uint64_t place,
                                motes_spawn_batch *spawn) {
    const motes_parent_sample *samples = spawn->parent_samples;
    const uint32_t count = spawn->count;
    for (uint32_t i = 0; samples && i < count; i++) {
        spawn->moment[i] = samples[i].moment;
    }
    float moment = 0;
    for (uint64_t i = 0, group_end = 0; !samples && run->group > 0 && i < count;
         i++, place += spawn->plan->shard_count) {
        if (place >= group_end) {
            const uint64_t repeat = place / run->group;
            group_end = (repeat + 1) * run->group;
            moment = (float)(run->first_moment + (double)repeat * run->spacing);
        }
        spawn->moment[i] = moment;
    }
    for (size_t i = 0; i < motes_padded(count); i++) {
        spawn->moment[i] = motes_max(motes_min(spawn->moment[i], 1), 0);
    }
}

/* Takes the next births of the run that fit in a batch and the tile, and share a random key. */
static void begin_spawn_batch(const motes_spawning *s, motes_spawn_batch *spawn, uint32_t first,
                              uint32_t room) {
    const motes_birth_run *run = s->run;
    uint64_t stride = s->plan->shard_count, place = run->skipped + first * stride;
    spawn->first_id = run->first_id + first * stride;
    spawn->first_counter = run->first_counter + first * stride;
    spawn->parent_samples = s->parent_samples ? s->parent_samples + first : NULL;
    uint64_t count = run->count - first,
             same_key = ((uint64_t)1 << 32) - (uint32_t)spawn->first_counter;
    count = count * stride <= same_key ? count : (same_key + stride - 1) / stride;
    count = count < room ? count : room;
    count -= motes_has_pushes(s->emitter) && count > MOTES_GROUP ? count % MOTES_GROUP : 0;
    spawn->count = count < MOTES_BATCH ? (uint32_t)count : MOTES_BATCH;
    if (spawn->parent_samples || run->group > 0) {
        motes_fill(spawn->moment, 0, spawn->count);
        if (!s->immediate) {
            find_uneven_moments(run, place, spawn);
        }
        return;
    }
    for (int32_t i = 0; i < (int32_t)motes_padded(spawn->count); i++) {
        spawn->moment[i] = motes_min(
            (float)(run->first_moment + ((double)place + i * (double)stride) * run->spacing), 1);
    }
}

uint32_t motes_spawn(motes_spawning *s, uint32_t tile_index, uint32_t first) {
    const motes_pool *pool = &s->emitter->pool;
    const motes_tile *tile = &pool->tiles[tile_index];
    motes_spawn_batch spawn;
    spawn.plan = s->plan;
    spawn.emitter = s->emitter;
    spawn.step = s->plan->step + s->run->step;
    spawn.in_order = s->run->group > 0;
    motes_spawn_batch_read_keyframes(&spawn, s->immediate);
    motes_warp warp;
    warp.count = 0;
    if (s->run->warped_by) {
        motes_warp_init(&warp, s->run->warped_by,
                        motes_window_in(&s->plan->clock, s->emitter, spawn.step));
    }
    uint32_t next = first;
    for (; next < s->run->count && tile->used < pool->tile_slots; next += spawn.count) {
        begin_spawn_batch(s, &spawn, next, pool->tile_slots - tile->used);
        motes_warp_apply(&warp, spawn.moment, spawn.count);
        append(s, &spawn, tile_index);
    }
    return next - first;
}
