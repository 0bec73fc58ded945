#include "glue.h"

#include "io/scene.h"
#include "platform/timer.h"

#include <math.h>

enum {
    /* Room is made at the same steps as in `motes run`, since an emitter's capacity can decide
     * which births are refused. */
    STEPS_RESERVED = 16
};

static const double longest_call = 0.2; /* s */

motes_status motes_python_revive(const motes_scene *scene, const motes_world_def *host,
                                 const void *bytes, size_t size, motes_world **world) {
    motes_world_def def;
    MOTES_TRY(motes_scene_world_def(scene, host, &def));
    return motes_snapshot_create_world(bytes, size, &def, world);
}

static double wall_clock(void) {
    const motes_timer system_timer = {0};
    return 1e-9 * (double)motes_timer_now(&system_timer);
}

static motes_time_def time_of(const motes_world *world) {
    motes_time_def time;
    motes_time_def_init(&time, sizeof time);
    (void)motes_world_get_time(world, &time); /* the call that follows reports a null world */
    return time;
}

static double seconds_in(const motes_time_def *time, double steps) {
    return steps * ((double)time->step_rate.denominator / time->step_rate.numerator);
}

static motes_status make_room(motes_world *world) {
    const motes_time_def time = time_of(world);
    return motes_world_reserve(world, seconds_in(&time, STEPS_RESERVED));
}

motes_status motes_python_step(motes_world *world, motes_python_run *run) {
    double now = wall_clock();
    for (const double deadline = now + longest_call / 4; run->steps_left > 0 && now < deadline;) {
        motes_world_stats stats = {.size = sizeof stats};
        MOTES_TRY(motes_world_get_stats(world, &stats));
        const uint64_t with_room = STEPS_RESERVED - stats.steps % STEPS_RESERVED;
        MOTES_TRY(with_room == STEPS_RESERVED ? make_room(world) : MOTES_OK);

        const double affordable = run->step_cost > 0 ? ceil(longest_call / run->step_cost) : 1;
        const double steps = fmin(fmin((double)with_room, (double)run->steps_left), affordable);
        MOTES_TRY(motes_world_step(world, (uint64_t)steps));
        run->steps_left -= (uint64_t)steps;

        const double started = now;
        now = wall_clock();
        run->step_cost = (now - started) / steps;
    }
    return MOTES_OK;
}

motes_status motes_python_advance(motes_world *world, double frame_time, motes_frame *frame) {
    if (isfinite(frame_time) && frame_time >= 0) {
        const motes_time_def time = time_of(world);
        const double accepted = time.max_frame > 0 ? fmin(frame_time, time.max_frame) : frame_time;
        const double owed = (accepted + time.smoothing) * time.scale + time.catch_up;
        const double most =
            time.max_substeps > 0 ? fmin(owed, seconds_in(&time, time.max_substeps)) : owed;
        /* The extra lasts until motes_python_step, if that comes next, makes room itself. */
        MOTES_TRY(motes_world_reserve(world, most + seconds_in(&time, STEPS_RESERVED + 2)));
    }
    return motes_world_advance(world, frame_time, frame);
}

motes_status motes_python_add(motes_world *world, uint64_t emitter, uint64_t count,
                              const motes_column *columns, size_t column_count,
                              uint64_t *first_id) {
    MOTES_TRY(motes_particles_add(world, (motes_emitter){emitter}, count, columns, column_count,
                                  first_id));
    (void)make_room(world); /* they are added either way, and the next step will try again */
    return MOTES_OK;
}

uint64_t motes_python_count(const motes_world *world, uint64_t emitter) {
    if (emitter != 0) {
        motes_emitter_stats stats = {.size = sizeof stats};
        (void)motes_emitter_get_stats(world, (motes_emitter){emitter}, &stats);
        return stats.particles;
    }
    motes_world_stats stats = {.size = sizeof stats};
    (void)motes_world_get_stats(world, &stats);
    return stats.particles;
}

static motes_query query_of(uint64_t emitter, const void *ids, uint64_t count) {
    motes_query query;
    motes_query_init(&query, sizeof query);
    query.emitter.id = emitter;
    query.ids = ids;
    query.count = count;
    return query;
}

motes_status motes_python_read(const motes_world *world, uint64_t emitter, const void *ids,
                               uint64_t count, uint32_t attribute, uint32_t stride, void *data,
                               uint32_t draw_mode, double alpha) {
    motes_query query = query_of(emitter, ids, count);
    query.draw_mode = draw_mode;
    query.alpha = alpha;
    return motes_particles_read(world, &query, &(motes_column){attribute, stride, data}, 1, NULL);
}

motes_status motes_python_write(motes_world *world, uint64_t emitter, const void *ids,
                                uint64_t count, uint32_t attribute, uint32_t stride, void *data) {
    const motes_query query = query_of(emitter, ids, count);
    return motes_particles_write(world, &query, &(motes_column){attribute, stride, data}, 1);
}

motes_status motes_python_remove(motes_world *world, const void *ids, uint64_t count) {
    const motes_query query = query_of(0, ids, count);
    return motes_particles_remove(world, &query);
}
