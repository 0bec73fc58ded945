#include "step/effects/instance_births.h"

#include "step/effects/instance_flow.h"
#include "step/emit/birth_queue.h"
#include "step/emit/sub_emitters.h"
#include "step/events/report.h"

/* Tell apart an instance's series of births. */
enum {
    AT_SPAWN,
    BY_RATE,
    BY_DISTANCE,
    BY_BURST
};

static bool has_births(motes_flow flow) {
    return motes_whole_births(flow.after) > motes_whole_births(flow.before);
}

static void add_flow(motes_birth_queue *queue, const motes_instance_state *instance, uint64_t cause,
                     motes_flow flow, const motes_track *warped_by, motes_interval window) {
    const double done = floor(flow.before);
    const uint64_t count =
        motes_queue_afford(queue, (uint64_t)fmin(floor(flow.after) - done, 1e18));
    motes_warp warp;
    motes_warp_init(&warp, warped_by, window);
    motes_queue_series(queue, instance->random_key, cause, (uint64_t)fmin(done, 1e18));
    motes_parent_sample sample = {.instance = motes_instance_slot(instance)};
    for (uint64_t i = 0; i < count; i++) {
        sample.moment = motes_min(
            (float)(flow.first + (done + (double)(i + 1) - flow.before) * flow.spacing), 1);
        motes_warp_apply(&warp, &sample.moment, 1);
        motes_queue_add(queue, &sample);
    }
}

static const motes_track *path_of(const motes_instance_state *instance) {
    return motes_track_of(&instance->object, offsetof(motes_instance_def, position));
}

/* The way that the host moves the instance and the way that keyframes move the emitter add up. */
static void add_travel(motes_birth_queue *queue, const motes_instance_state *instance,
                       motes_interval window) {
    const motes_track *moved = path_of(instance),
                      *own = motes_track_of(&queue->emitter->object,
                                            offsetof(motes_emitter_def, position));
    const double density = moved || own ? motes_density_in(queue->emitter, window) : 0;
    if (!(density > 0)) {
        return;
    }
    const double begins = motes_clock_time(&queue->plan.clock, queue->plan.step),
                 ends = motes_clock_time(&queue->plan.clock, queue->plan.step + 1);
    const motes_interval in_world = {window.first, window.last,
                                     begins + (ends - begins) * window.first,
                                     ends - (ends - begins) * (1 - window.last)};
    const double before = instance->odometer +
                          (moved ? motes_track_distance(moved, begins, in_world.from) : 0) +
                          (own ? motes_track_distance(own, 0, window.from) : 0);
    const double after = instance->odometer +
                         (moved ? motes_track_distance(moved, begins, in_world.to) : 0) +
                         (own ? motes_track_distance(own, 0, window.to) : 0);
    const double each_metre = density * (1 + 0x1p-40);
    const motes_flow flow = {before * each_metre, after * each_metre, window.first,
                             (window.last - window.first) / ((after - before) * each_metre), NULL};
    if (has_births(flow)) {
        add_flow(queue, instance, BY_DISTANCE, flow, moved ? moved : own,
                 moved ? in_world : window);
    }
}

static void add_flows(motes_birth_queue *queue, const motes_instance_state *instance) {
    const motes_emitter_state *emitter = queue->emitter;
    const motes_interval window = motes_instance_window(emitter, instance, queue->plan.step);
    if (!(window.last > window.first)) {
        return;
    }
    const motes_flow flow = motes_instance_flow(emitter, window);
    if (has_births(flow)) {
        add_flow(queue, instance, BY_RATE, flow, flow.warped_by, window);
    }
    if (instance->object.tracks || emitter->object.tracks) {
        add_travel(queue, instance, window);
    }
}

static void add_bursts(motes_birth_queue *queue, const motes_instance_state *instance, uint32_t b) {
    const motes_emitter_def *def = &queue->emitter->def;
    const motes_burst *burst = &def->bursts[b];
    const double from = motes_clock_time(&instance->clock, queue->plan.step) * def->time_scale,
                 to = motes_clock_time(&instance->clock, queue->plan.step + 1) * def->time_scale;
    const double last =
        def->time_scale > 0 ? motes_lesser(to, instance->def.duration * def->time_scale) : 0;
    motes_parent_sample sample = {.instance = motes_instance_slot(instance)};
    /* Those at time 0 are among its first births. */
    for (uint64_t n = (uint64_t)motes_bursts_by(burst, motes_greater(from, 0)),
                  end = (uint64_t)motes_bursts_by(burst, last);
         n < end; n++) {
        sample.moment = (float)((burst->time + (double)n * burst->interval - from) / (to - from));
        motes_queue_series(queue, instance->random_key, BY_BURST + b, n * burst->count);
        motes_queue_add_many(queue, &sample, burst->count, queue->series + n);
    }
}

static uint64_t first_births(const motes_emitter_def *def) {
    return def->count + motes_opening_bursts(def);
}

static void add_first_births(motes_birth_queue *queue, const motes_instance_state *instance,
                             float moment) {
    const motes_parent_sample sample = {.instance = motes_instance_slot(instance),
                                        .moment = moment};
    motes_queue_series(queue, instance->random_key, AT_SPAWN, 0);
    motes_queue_add_many(queue, &sample, first_births(&queue->emitter->def), queue->series);
}

static void open_after_delay(motes_birth_queue *queue, const motes_instance_state *instance) {
    const uint64_t step = queue->plan.step;
    if (!instance->stopped && motes_instance_waits(instance, step) &&
        !motes_instance_waits(instance, step + 1)) {
        const double left = -motes_clock_time(&instance->clock, step);
        add_first_births(queue, instance,
                         motes_min((float)(left / motes_clock_dt(&instance->clock)), 1));
    }
}

void motes_spawn_for_instances(motes_context *ctx, motes_emitter_state *emitter,
                               uint64_t *world_room) {
    motes_birth_queue queue;
    const motes_instance_state *instance;
    motes_queue_begin(&queue, ctx, emitter, world_room);
    if (emitter->effect->has_waiting && first_births(&emitter->def) > 0) {
        MOTES_FOR_INSTANCES(instance, &ctx->instances, emitter->effect) {
            open_after_delay(&queue, instance);
        }
    }
    for (uint32_t b = 0; b < MOTES_MAX_BURSTS; b++) {
        if (emitter->def.bursts[b].count > 0) {
            MOTES_FOR_INSTANCES(instance, &ctx->instances, emitter->effect) {
                if (!instance->stopped) {
                    add_bursts(&queue, instance, b);
                }
            }
        }
    }
    motes_queue_flush(&queue);
    queue.in_order = false;
    if (emitter->def.rate > 0 || emitter->def.density > 0 || emitter->object.tracks) {
        MOTES_FOR_INSTANCES(instance, &ctx->instances, emitter->effect) {
            if (!instance->stopped) {
                add_flows(&queue, instance);
            }
        }
    }
    motes_queue_end(&queue);
}

void motes_count_instance_travel(motes_context *ctx, const motes_effect_record *effect,
                                 uint64_t step) {
    if (!motes_any_instance_moved(&ctx->instances)) {
        return;
    }
    motes_instance_state *instance;
    MOTES_FOR_INSTANCES(instance, &ctx->instances, effect) {
        if (path_of(instance)) {
            instance->odometer +=
                motes_track_distance(path_of(instance), motes_clock_time(&ctx->clock, step),
                                     motes_clock_time(&ctx->clock, step + 1));
        }
    }
}

static uint32_t spawn_first(motes_context *ctx, motes_emitter_state *emitter,
                            const motes_instance_state *instance) {
    if (first_births(&emitter->def) == 0) {
        return 0;
    }
    motes_birth_queue queue;
    motes_queue_begin_now(&queue, ctx, emitter);
    add_first_births(&queue, instance, 0);
    return motes_queue_end(&queue);
}

void motes_open_instance(motes_context *ctx, const motes_instance_state *instance) {
    if (motes_instance_waits(instance, ctx->steps)) {
        instance->effect->has_waiting = true;
        return;
    }
    motes_emitter_state *const first = instance->effect->first_emitter;
    for (motes_emitter_state *emitter = first; emitter; emitter = emitter->next_in_effect) {
        if (emitter->parent) {
            emitter->newborn = motes_spawn_children_now(ctx, emitter, emitter->parent->newborn);
        } else if (emitter->def.parent.id == 0) {
            emitter->newborn = spawn_first(ctx, emitter, instance);
        }
        motes_events_report_opening(ctx, emitter, emitter->newborn);
    }
    for (motes_emitter_state *emitter = first; emitter; emitter = emitter->next_in_effect) {
        emitter->newborn = 0;
    }
}
