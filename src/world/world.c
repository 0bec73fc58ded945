/* Making and unmaking a world, and its settings. */
#include "platform/error.h"
#include "platform/float_mode.h"
#include "platform/memory.h"
#include "platform/sized.h"
#include "platform/threads.h"
#include "world/bodies.h"
#include "world/capacity.h"
#include "world/journal.h"
#include "world/links.h"
#include "world/state.h"
#include "world/steer.h"

enum {
    HOST_THREADS = 8 /* assumed of a host's pool when it does not say */
};

static const motes_world_def defaults = {
    .size = sizeof defaults, .event_capacity = 4096, .shard_count = 1};

static const motes_property properties[] = {
    MOTES_PROPERTY(motes_world_def, integrator, MOTES_P_CHOICE, 0, MOTES_POSITION_VERLET),
    MOTES_PROPERTY(motes_world_def, capacity, MOTES_P_COUNT, 0, 1e15),
    MOTES_PROPERTY(motes_world_def, isa, MOTES_P_CHOICE, 0, MOTES_ISA_NEON),
    MOTES_PROPERTY(motes_world_def, threads, MOTES_P_CHOICE, 0, MOTES_MAX_THREADS),
    MOTES_PROPERTY(motes_world_def, origin, MOTES_P_DOUBLE, -MOTES_HUGE, MOTES_HUGE),
    MOTES_PROPERTY(motes_world_def, lock, MOTES_P_CHOICE, 0, MOTES_LOCK_Z),
    MOTES_PROPERTY(motes_world_def, event_capacity, MOTES_P_CHOICE, 0, 1e8),
    MOTES_PROPERTY(motes_world_def, shard_count, MOTES_P_CHOICE, 1, 65536),
    {0}};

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

motes_status motes_refuse_shard(const motes_world *world, const char *feature) {
    if (world->shard_count == 1) {
        return MOTES_OK;
    }
    return motes_error_set(
        MOTES_ERROR_UNSUPPORTED,
        "a world with %s cannot be split into shards: its particles depend on each other", feature);
}

static motes_status describe(const motes_world_def *def, motes_world *world) {
    MOTES_TRY(motes_check_properties("world", properties, def));
    MOTES_TRY(motes_check_range("world", "shard_index", def->shard_index, 0, def->shard_count - 1));
    *world = (motes_world){.kernels = motes_kernels_for((motes_isa)def->isa),
                           .timer = def->timer,
                           .parallel_for = def->parallel_for,
                           .threads = choose_threads(def),
                           .integrator = (motes_integrator)def->integrator,
                           .seed = def->seed,
                           .capacity = def->capacity ? def->capacity : UINT64_MAX,
                           .origin = {def->origin[0], def->origin[1], def->origin[2]},
                           .locked_axis = (int)def->lock - 1,
                           .events = {.capacity = def->event_capacity},
                           .shard_index = def->shard_index,
                           .shard_count = def->shard_count,
                           .revision = 1,
                           .alpha = 1,
                           .journal = def->record};
    if (!world->kernels) {
        return motes_error_set(
            MOTES_ERROR_UNSUPPORTED, "this CPU or build has no %s; its best is %s",
            motes_isa_name((motes_isa)def->isa), motes_isa_name(motes_isa_best()));
    }
    if (def->capacity != 0) {
        MOTES_TRY(motes_refuse_shard(world, "a capacity (set it to 0)"));
    }
    return motes_allocator_choose(&def->allocator, &world->allocator);
}

motes_status motes_world_create(const motes_world_def *def, motes_world **world) {
    MOTES_REQUIRE(world);
    motes_world_def ours = defaults;
    if (def) {
        MOTES_TRY(motes_sized_read("motes_world_def", &ours, sizeof ours, def));
    }
    motes_world described;
    MOTES_TRY(describe(&ours, &described));
    MOTES_TRY(motes_scheduler_create(ours.time, &described.allocator, &described.scheduler));
    motes_world *made = motes_allocate(&described.allocator, 1, sizeof *made, "a world");
    if (!made) {
        motes_scheduler_destroy(described.scheduler);
        return MOTES_ERROR_MEMORY;
    }
    *made = described;
    motes_time_def time = time_of(made);
    made->step_rate = time.step_rate;
    made->clock = motes_clock_from(0, 0, time.step_rate, 1);
    motes_journal_begin(made, &ours, &time);
    *world = made;
    return MOTES_OK;
}

void motes_world_destroy(motes_world *world) {
    if (!world) {
        return;
    }
    motes_journal_end(world);
    motes_objects_release(world);
    motes_links_release(world->links, &world->allocator);
    motes_owners_release(world);
    motes_events_release(world);
    motes_steering_release(world);
    motes_bodies_release(world);
    motes_scheduler_destroy(world->scheduler);
    motes_allocator allocator = world->allocator;
    motes_release(&allocator, world, 1, sizeof *world);
}

motes_status motes_world_get_time(const motes_world *world, motes_time_def *def) {
    MOTES_REQUIRE(world);
    return motes_scheduler_get(world->scheduler, def);
}

static void change_step_rate(motes_world *world, motes_ratio rate) {
    world->step_rate = rate;
    world->clock =
        motes_clock_from(world->steps, motes_clock_time(&world->clock, world->steps), rate, 1);
    world->revision++;
    for (uint32_t c = 0; c < motes_count_of(world, MOTES_COLLIDERS); c++) {
        motes_collider_kind.refresh(world, world->objects[MOTES_COLLIDERS].items[c]);
    }
    for (uint32_t e = 0; e < motes_count_of(world, MOTES_EMITTERS); e++) {
        motes_emission_retime(world, motes_source_at(world, e));
    }
}

static motes_status set_time(motes_world *world, const motes_time_def *def) {
    motes_time_def before = time_of(world);
    MOTES_TRY(motes_scheduler_set(world->scheduler, def));
    motes_time_def time = time_of(world);
    if (memcmp(&time.step_rate, &world->step_rate, sizeof time.step_rate) != 0) {
        bool grew;
        motes_status status = motes_reserve(world, 0, time.step_rate, &grew);
        if (status != MOTES_OK) {
            (void)motes_scheduler_set(world->scheduler, &before);
            return status;
        }
        change_step_rate(world, time.step_rate);
    }
    motes_journal_time(world, &time);
    return MOTES_OK;
}

motes_status motes_world_set_time(motes_world *world, const motes_time_def *def) {
    MOTES_REQUIRE(world);
    motes_float_mode host_mode = motes_float_mode_enter();
    motes_status status = set_time(world, def);
    motes_float_mode_leave(host_mode);
    return status;
}

motes_status motes_world_get_stats(const motes_world *world, motes_world_stats *stats) {
    MOTES_REQUIRE(world);
    motes_world_stats ours = {.isa = world->kernels->isa,
                              .threads = world->threads,
                              .steps = world->steps,
                              .time = motes_clock_time(&world->clock, world->steps),
                              .alpha = world->alpha,
                              .particles = motes_particle_count(world),
                              .born = world->born - world->born_elsewhere,
                              .refused = world->refused,
                              .non_finite = world->non_finite,
                              .origin = {world->origin[0], world->origin[1], world->origin[2]}};
    return motes_sized_write("motes_world_stats", stats, &ours, sizeof ours);
}
