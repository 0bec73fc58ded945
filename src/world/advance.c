/* Running a world: under its scheduler, or by an exact number of steps. */
#include "world/advance.h"

#include "platform/error.h"
#include "platform/float_mode.h"
#include "platform/sized.h"
#include "platform/timer.h"
#include "time/scheduler_state.h"
#include "world/capacity.h"
#include "world/journal.h"
#include "world/moves.h"
#include "world/pass.h"
#include "world/state.h"
#include "world/throttle.h"

motes_status motes_run_steps(motes_world *world, uint64_t steps) {
    world->stepping = true;
    while (steps > 0) {
        bool singly = world->before_step || world->after_step;
        if (world->before_step) {
            world->before_step(world->callback_user, world, world->steps);
        }
        motes_float_mode host_mode = motes_float_mode_enter();
        uint32_t taken = motes_run_pass(world, singly ? 1 : steps);
        motes_float_mode_leave(host_mode);
        motes_journal_steps(world, taken);
        steps -= taken;
        if (world->after_step) {
            world->after_step(world->callback_user, world, world->steps);
        }
    }
    world->stepping = false;
    return motes_take_shortage(world);
}

static motes_status check_idle(const motes_world *world) {
    MOTES_REQUIRE(world);
    return world->stepping
               ? motes_error_set(MOTES_ERROR_STATE, "a step callback cannot step its own world")
               : MOTES_OK;
}

motes_status motes_world_step(motes_world *world, uint64_t steps) {
    MOTES_TRY(check_idle(world));
    world->alpha = 1;
    motes_status status = motes_run_steps(world, steps);
    motes_frame frame = {.size = sizeof frame, .steps_due = steps, .steps_run = steps, .alpha = 1};
    motes_journal_frame(world, 0, &frame);
    return status;
}

static void learn_cost(motes_world *world, motes_frame *frame, uint64_t nanoseconds) {
    motes_float_mode host_mode = motes_float_mode_enter();
    frame->measured_cost = (double)nanoseconds * 1e-9;
    (void)motes_scheduler_report(world->scheduler, frame->measured_cost);
    if (world->governed) {
        motes_govern(world);
    }
    motes_float_mode_leave(host_mode);
}

motes_status motes_world_advance(motes_world *world, double frame_time, motes_frame *frame) {
    MOTES_TRY(check_idle(world));
    motes_frame plan = {.size = sizeof plan};
    if (frame) {
        MOTES_TRY(motes_sized_check("motes_frame", frame, sizeof plan));
    }
    motes_float_mode host_mode = motes_float_mode_enter();
    double start = motes_host_time(world);
    motes_status status = motes_scheduler_plan(world->scheduler, frame_time,
                                               (double)motes_particle_count(world), &plan);
    if (status == MOTES_OK) {
        motes_moves_scale(world, start, frame_time, frame_time * world->scheduler->def.scale);
        motes_moves_drop(world, plan.steps_run, plan.dropped_time);
    }
    motes_float_mode_leave(host_mode);
    MOTES_TRY(status);

    uint64_t cost = 0;
    if (plan.steps_run > 0) {
        world->alpha = 1; /* callbacks see whole steps */
        uint64_t started = motes_timer_now(&world->timer);
        status = motes_run_steps(world, plan.steps_run);
        uint64_t finished = motes_timer_now(&world->timer);
        cost = finished > started ? finished - started : 0;
    }
    learn_cost(world, &plan, cost);
    world->alpha = plan.alpha;
    motes_journal_frame(world, frame_time, &plan);
    MOTES_TRY(frame ? motes_sized_write("motes_frame", frame, &plan, sizeof plan) : MOTES_OK);
    return status;
}

motes_status motes_world_set_step_callbacks(motes_world *world, motes_step_callback *before,
                                            motes_step_callback *after, void *user) {
    MOTES_REQUIRE(world);
    world->before_step = before;
    world->after_step = after;
    world->callback_user = user;
    return MOTES_OK;
}
