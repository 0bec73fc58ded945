#include "step/emit/trails.h"

#include "step/effects/instance_flow.h"

/* Metres. An odometer starts again here, so that a float keeps its precision. */
#define ODOMETER_LAP 1024.0f

/* Tell apart a parent's series of children. One at an event has the parent's age as its cause. */
#define BY_RATE UINT64_MAX
#define BY_DISTANCE (UINT64_MAX - 1)

motes_interval motes_child_window(const motes_birth_queue *queue, uint32_t instance) {
    const motes_plan *plan = &queue->plan;
    return queue->emitter->effect
               ? motes_instance_window(queue->emitter, &plan->instances[instance], plan->step)
               : motes_window_in(&plan->clock, queue->emitter, plan->step);
}

/* A step's trails, by rate and by distance. */
typedef struct trails {
    motes_interval window;
    motes_flow flow;
    motes_warp warp;
    double density;
    motes_step_ticks ticks; /* on the parent's clock */
} trails;

/* Each parent has its own phase, or they would all give birth in unison. */
static double phase_of(const motes_birth_queue *queue, size_t slot, uint64_t salt) {
    const motes_pool *parents = &queue->emitter->parent->pool;
    uint64_t id = queue->emitter->effect ? motes_pool_word(parents, MOTES_C_SEED, slot)
                                         : motes_pool_id(parents, slot);
    return (double)(motes_mix64((queue->emitter->random_key ^ salt) + id) >> 40) * 0x1p-24;
}

static double accrued_by(const trails *t, float moment) {
    if (moment <= 0 || moment >= 1) {
        return moment <= 0 ? t->flow.before : t->flow.after;
    }
    double since = fmax(motes_warp_undo(&t->warp, moment) - t->flow.first, 0);
    return fmin(t->flow.before + since / t->flow.spacing, t->flow.after);
}

/* A parent's births by rate, if it lives through the step. */
typedef struct due_births {
    double phase, done;
    uint64_t count;
} due_births;

static due_births due_for(const motes_birth_queue *queue, const trails *t, size_t slot) {
    const double phase = phase_of(queue, slot, 0),
                 done = motes_whole_births(t->flow.before + phase);
    const double count = motes_whole_births(t->flow.after + phase) - done;
    return (due_births){phase, done, (uint64_t)(int64_t)(count < 1e18 ? count : 1e18)};
}

/* Of the birth that brings a parent's count up to `number`. */
static float moment_of(const trails *t, double number, double phase) {
    float moment =
        motes_min((float)(t->flow.first + (number - t->flow.before - phase) * t->flow.spacing), 1);
    if (t->warp.count > 0) {
        motes_warp_apply(&t->warp, &moment, 1);
    }
    return moment;
}

/* Most parents live through the step on one straight leg. This gives their children what
 * motes_path_at would, without building a path. */
static void trail_straight(motes_birth_queue *queue, const trails *t, size_t slot,
                           const motes_lifetime *life, due_births due) {
    const motes_emitter_state *parent = queue->emitter->parent;
    const motes_pool *pool = &parent->pool;
    const double done = due.done, phase = due.phase;
    const uint64_t count = motes_queue_afford(queue, due.count);
    if (queue->emitter->effect) {
        motes_queue_series(queue, motes_pool_word(pool, MOTES_C_SEED, slot), BY_RATE,
                           (uint64_t)fmin(done, 1e18));
    }
    const motes_vec3 end = VEC3_AT(pool->column + MOTES_C_X, slot),
                     velocity = VEC3_AT(pool->column + MOTES_C_V, slot);
    const motes_vec3 start =
        vec3_along(end, velocity, -(parent->constants.dt * motes_last_scale(pool, slot)));
    const motes_vec3 back = vec3_sub(start, end),
                     color = motes_pool_vec3(pool, MOTES_C_COLOR, slot);
    const float radius = motes_pool_value(pool, MOTES_C_RADIUS, slot);
    const uint32_t beneath = motes_pool_word(pool, MOTES_C_BENEATH, slot),
                   instance = motes_pool_word(pool, MOTES_C_INSTANCE, slot);
    for (int64_t i = 1; i <= (int64_t)count; i++) {
        const float moment = moment_of(t, done + (double)i, phase), left = 1 - moment;
        motes_parent_sample *sample = motes_queue_next(queue);
        sample->position = left >= 1 ? start : vec3_along(end, back, left);
        sample->velocity = velocity;
        sample->end = end;
        sample->normal = vec3_all(0);
        sample->color = color;
        sample->life_share =
            motes_min(motes_max((life->age + moment * life->ageing) / life->life, 0), 1);
        sample->radius = radius;
        sample->moment = moment;
        sample->beneath = beneath;
        sample->instance = instance;
        motes_queue_commit(queue);
    }
}

static void trail_by_rate(motes_birth_queue *queue, const trails *t, size_t slot, due_births due) {
    const motes_pool *pool = &queue->emitter->parent->pool;
    const double phase = due.phase;
    if (!motes_bit(pool->dead, slot) && !motes_bit(pool->start_kept, slot) &&
        !motes_bit(pool->impacted, slot)) {
        const motes_lifetime life = motes_lifetime_of(pool, t->ticks, slot);
        if (life.first == 0) {
            trail_straight(queue, t, slot, &life, due);
            return;
        }
    }
    const motes_path path = motes_path_of(&queue->plan, queue->emitter->parent, slot);
    const double done = floor(accrued_by(t, path.moments[0]) + phase);
    const uint64_t count =
        motes_queue_afford(queue, (uint64_t)(floor(accrued_by(t, path.death) + phase) - done));
    motes_queue_series(queue, path.at_the_end.seed, BY_RATE, (uint64_t)fmin(done, 1e18));
    for (uint64_t i = 0; i < count; i++) {
        *motes_queue_next(queue) =
            motes_path_at(&path, moment_of(t, done + (double)(i + 1), phase));
        motes_queue_commit(queue);
    }
}

static void trail_by_distance(motes_birth_queue *queue, const trails *t, size_t slot) {
    const motes_emitter_state *parent = queue->emitter->parent;
    const motes_path path = motes_path_of(&queue->plan, parent, slot);
    const float last = motes_min((float)t->window.last, path.death);
    const float before = parent->pool.column[MOTES_C_ODOMETER][slot];
    /* Sums in floats, as the odometer's is, so that no birth falls between two steps. */
    const float from =
        before + (t->window.first > 0 ? motes_path_length(&path, (float)t->window.first) : 0);
    const float to = before + motes_path_length(&path, last);
    const double phase = phase_of(queue, slot, UINT32_MAX), done = floor(from * t->density + phase);
    const double due = floor(to * t->density + phase) - done;
    const uint64_t count = due > 0 ? motes_queue_afford(queue, (uint64_t)fmin(due, 1e18)) : 0;
    motes_queue_series(queue, path.at_the_end.seed, BY_DISTANCE, (uint64_t)fmin(done, 1e18));
    for (uint64_t i = 0; i < count; i++) {
        float length = (float)((done + (double)(i + 1) - phase) / t->density - before);
        const motes_parent_sample sample =
            motes_path_at(&path, motes_min(motes_path_moment(&path, length), last));
        motes_queue_add(queue, &sample);
    }
}

/* Fills in the trails of the emitter, or of one instance. Returns whether there are any. */
static bool find_trails(const motes_birth_queue *queue, uint32_t instance, trails *t) {
    motes_emitter_state *child = queue->emitter;
    const motes_plan *plan = &queue->plan;
    t->window = motes_child_window(queue, instance);
    t->flow = child->effect
                  ? motes_instance_flow(child, t->window)
                  : motes_accrue(&plan->clock, child, plan->step, &child->emission.accrual);
    t->density = child->parent->pool.column[MOTES_C_ODOMETER] && t->window.last > t->window.first
                     ? motes_density_in(child, t->window)
                     : 0;
    motes_warp_init(&t->warp, t->flow.warped_by, t->window);
    return t->flow.after > t->flow.before || t->density > 0;
}

/* From the parents at `first` and after that have a bit in `lanes`. Their phases are random, so
 * they are all found before any branch depends on one. */
static void trail_from(motes_birth_queue *queue, const trails *t, size_t first, uint64_t lanes) {
    due_births due[64];
    uint64_t by_rate = 0;
    for (uint64_t left = t->flow.after > t->flow.before ? lanes : 0; left;) {
        const uint32_t lane = motes_take_bit(&left);
        due[lane] = due_for(queue, t, first + lane);
        by_rate |= (uint64_t)(due[lane].count > 0) << lane;
    }
    for (uint64_t left = t->density > 0 ? lanes : by_rate; left;) {
        const uint32_t lane = motes_take_bit(&left);
        if (by_rate >> lane & 1) {
            trail_by_rate(queue, t, first + lane, due[lane]);
        }
        if (t->density > 0) {
            trail_by_distance(queue, t, first + lane);
        }
    }
}

/* Cuts `lanes` off where the instance first changes, and returns the instance. */
static uint32_t take_run(const float *instances, uint64_t *lanes) {
    uint64_t left = *lanes;
    const uint32_t instance = motes_slot_at(instances, motes_take_bit(&left));
    while (left) {
        const uint32_t lane = motes_take_bit(&left);
        if (motes_slot_at(instances, lane) != instance) {
            *lanes &= ((uint64_t)1 << lane) - 1;
            break;
        }
    }
    return instance;
}

void motes_queue_trails(motes_birth_queue *queue) {
    const motes_pool *pool = &queue->emitter->parent->pool;
    const float *instances = queue->emitter->effect ? pool->column[MOTES_C_INSTANCE] : NULL;
    uint32_t instance = MOTES_NO_SLOT;
    trails t;
    t.flow = (motes_flow){0};
    t.density = 0;
    t.ticks = motes_step_ticks_of(&queue->plan, queue->emitter->parent);
    if (!instances && !find_trails(queue, instance, &t)) {
        return;
    }
    for (uint32_t ordinal = 0; ordinal < pool->span; ordinal++) {
        const uint32_t tile_index = motes_pool_tile_index(pool, ordinal),
                       used = pool->tiles[tile_index].used;
        for (uint32_t word = 0; word < motes_mask_words(used); word++) {
            const size_t first = motes_pool_first_slot(pool, tile_index) + (size_t)word * 64;
            uint64_t left = ~pool->dead_before[first / 64] & motes_bits_below(used, word);
            while (left) {
                uint64_t lanes = left;
                if (instances) {
                    const uint32_t next = take_run(instances + first, &lanes);
                    if (next != instance) {
                        instance = next;
                        find_trails(queue, instance, &t);
                    }
                }
                left &= ~lanes;
                trail_from(queue, &t, first, lanes);
            }
        }
    }
}

void motes_count_travel(const motes_plan *plan, motes_emitter_state *parent) {
    const motes_pool *pool = &parent->pool;
    float *odometer = pool->column[MOTES_C_ODOMETER];
    for (uint32_t ordinal = 0; odometer && ordinal < pool->span; ordinal++) {
        size_t tile_index = motes_pool_tile_index(pool, ordinal),
               base = tile_index * pool->tile_slots;
        for (size_t slot = base; slot < base + pool->tiles[tile_index].used; slot++) {
            if (!motes_bit(pool->dead, slot)) {
                const motes_path path = motes_path_of(plan, parent, slot);
                float sum = odometer[slot] + motes_path_length(&path, 1);
                odometer[slot] = sum < ODOMETER_LAP       ? sum
                                 : sum < 2 * ODOMETER_LAP ? sum - ODOMETER_LAP
                                                          : 0;
            }
        }
    }
}
