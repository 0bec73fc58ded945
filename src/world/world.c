/* Creating and destroying a world, and its settings. */
#include "base/float_mode.h"
#include "base/memory.h"
#include "base/sized.h"
#include "base/threads.h"
#include "solver/links.h"
#include "step/emit/capacity.h"
#include "step/emit/owners.h"
#include "step/plan/keyframes.h"
#include "step/workspace.h"
#include "world/log/writer.h"
#include "world/navigation.h"
#include "world/objects.h"
#include "world/state.h"

enum {
    HOST_THREADS = 8 /* assumed of a host's pool when it does not say */
};

static const motes_world_def defaults = {
    .size = sizeof defaults, .event_capacity = 4096, .shard_count = 1};

void motes_world_def_init(motes_world_def *def, size_t size) {
    motes_sized_init(def, size, &defaults, sizeof defaults);
}

static uint32_t choose_threads(const motes_world_def *def) {
    if (def->parallel_for.run) {
        return def->threads ? def->threads : HOST_THREADS;
    }
    return def->threads ? motes_threads_allowed(def->threads) : motes_default_threads();
}

static motes_time_def time_of(const motes_world *world) {
    motes_time_def time = {.size = sizeof time};
    (void)motes_scheduler_get(world->scheduler, &time);
    return time;
}

static motes_status describe(const motes_world_def *def, motes_world *world) {
    MOTES_TRY(motes_check_properties("world", motes_world_properties, def));
    MOTES_TRY(motes_check_range("world", "shard_index", def->shard_index, 0, def->shard_count - 1));
    const motes_kernels *kernels = motes_kernels_for((motes_isa)def->isa);
    *world = (motes_world){.context = {.kernels = kernels,
                                       .runner = {kernels, def->parallel_for, choose_threads(def)},
                                       .integrator = (motes_integrator)def->integrator,
                                       .capacity = def->capacity ? def->capacity : UINT64_MAX,
                                       .locked_axis = (int)def->lock - 1,
                                       .shard_index = def->shard_index,
                                       .shard_count = def->shard_count,
                                       .origin = {def->origin[0], def->origin[1], def->origin[2]},
                                       .revision = 1,
                                       .events = {.capacity = def->event_capacity}},
                           .seed = def->seed,
                           .timer = def->timer,
                           .alpha = 1,
                           .log_sink = def->record};
    if (!world->context.kernels) {
        return motes_error_set(
            MOTES_ERROR_UNSUPPORTED, "this CPU or build has no %s; its best is %s",
            motes_isa_name((motes_isa)def->isa), motes_isa_name(motes_isa_best()));
    }
    if (def->capacity != 0) {
        MOTES_TRY(motes_refuse_shard(&world->context, "a capacity (set it to 0)"));
    }
    return motes_allocator_choose(&def->allocator, &world->context.allocator);
}

motes_status motes_world_create(const motes_world_def *def, motes_world **world) {
    MOTES_REQUIRE(world);
    motes_world_def ours = defaults;
    if (def) {
        MOTES_TRY(motes_sized_read("motes_world_def", &ours, sizeof ours, def));
    }
    motes_world described;
    MOTES_TRY(describe(&ours, &described));
    MOTES_TRY(
        motes_scheduler_create(ours.time, &described.context.allocator, &described.scheduler));
    motes_world *made = motes_allocate(&described.context.allocator, 1, sizeof *made, "a world");
    if (!made) {
        motes_scheduler_destroy(described.scheduler);
        return MOTES_ERROR_MEMORY;
    }
    *made = described;
    motes_time_def time = time_of(made);
    made->context.step_rate = time.step_rate;
    made->context.clock = motes_clock_from(0, 0, time.step_rate, 1);
    motes_log_begin(made, &ours, &time);
    *world = made;
    return MOTES_OK;
}

void motes_world_destroy(motes_world *world) {
    if (!world) {
        return;
    }
    motes_log_end(world);
    motes_objects_release(world);
    motes_links_release(world->context.links, &world->context.allocator);
    motes_owners_release(&world->context);
    motes_events_release(&world->context.events, &world->context.allocator);
    motes_navigation_release(world->context.navigation, &world->context.allocator);
    motes_steering_release(&world->context);
    motes_bodies_release(&world->context);
    motes_scheduler_destroy(world->scheduler);
    motes_allocator allocator = world->context.allocator;
    motes_release(&allocator, world, 1, sizeof *world);
}

motes_status motes_world_get_time(const motes_world *world, motes_time_def *def) {
    MOTES_REQUIRE(world);
    return motes_scheduler_get(world->scheduler, def);
}

static void change_step_rate(motes_world *world, motes_ratio rate) {
    world->context.step_rate = rate;
    world->context.clock =
        motes_clock_from(world->context.steps,
                         motes_clock_time(&world->context.clock, world->context.steps), rate, 1);
    world->context.revision++;
    for (uint32_t slot = 0; slot < world->context.instances.capacity; slot++) {
        if (world->context.instances.at[slot].effect) {
            motes_instance_retime(&world->context.instances.at[slot], rate, world->context.steps);
        }
    }
    for (int kind = 0; kind < MOTES_GEOMETRIES; kind++) {
        for (uint32_t i = 0; i < world->context.objects[kind].count; i++) {
            motes_refresh(&world->context, (motes_kind_number)kind,
                          world->context.objects[kind].items[i]);
        }
    }
}

static motes_status set_time(motes_world *world, const motes_time_def *def) {
    motes_time_def before = time_of(world);
    MOTES_TRY(motes_scheduler_set(world->scheduler, def));
    motes_time_def time = time_of(world);
    if (memcmp(&time.step_rate, &world->context.step_rate, sizeof time.step_rate) != 0) {
        bool grew;
        motes_status status = motes_reserve(&world->context, 0, time.step_rate, &grew);
        if (status != MOTES_OK) {
            (void)motes_scheduler_set(world->scheduler, &before);
            return status;
        }
        change_step_rate(world, time.step_rate);
    }
    motes_log_record(world, MOTES_LOG_TIME, 0, &time);
    return MOTES_OK;
}

motes_status motes_world_set_time(motes_world *world, const motes_time_def *def) {
    MOTES_REQUIRE(world);
    motes_float_mode host_mode = motes_float_mode_enter();
    return motes_float_mode_end(host_mode, set_time(world, def));
}

motes_status motes_world_get_stats(const motes_world *world, motes_world_stats *stats) {
    MOTES_REQUIRE(world);
    motes_world_stats ours = {
        .isa = world->context.kernels->isa,
        .threads = world->context.runner.threads,
        .steps = world->context.steps,
        .time = motes_clock_time(&world->context.clock, world->context.steps),
        .alpha = world->alpha,
        .particles = motes_particle_count(&world->context),
        .born = world->context.born - world->context.born_elsewhere,
        .refused = world->context.refused,
        .non_finite = world->context.non_finite,
        .integrator = world->context.integrator,
        .lock = (uint32_t)(world->context.locked_axis + 1),
        .instances = world->context.instances.count,
        .origin = {world->context.origin[0], world->context.origin[1], world->context.origin[2]}};
    return motes_sized_write("motes_world_stats", stats, &ours, sizeof ours);
}

motes_status motes_world_reserve(motes_world *world, double seconds) {
    MOTES_REQUIRE(world);
    MOTES_TRY(motes_check_range("reserve", "seconds", seconds, 0, MOTES_HUGE));
    bool grew;
    motes_float_mode host_mode = motes_float_mode_enter();
    MOTES_TRY(motes_float_mode_end(
        host_mode, motes_reserve(&world->context, seconds, world->context.step_rate, &grew)));
    if (grew) {
        motes_log_bytes(world, MOTES_LOG_RESERVE, 0, &seconds, sizeof seconds);
    }
    return MOTES_OK;
}

void motes_world_run_tasks(const motes_world *world, motes_task *task, void *context,
                           uint32_t count) {
    motes_run_tasks(world ? &world->context.runner.parallel_for : NULL, motes_world_threads(world),
                    task, context, task ? count : 0);
}

uint32_t motes_world_threads(const motes_world *world) {
    return world ? world->context.runner.threads : 1;
}
