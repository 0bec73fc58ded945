#include "cli/run/frame_loop.h"
#include "cli/util/process.h"
#include "cli/util/progress.h"
#include "cli/util/ranks.h"
#include "cli/util/report.h"

#include <signal.h>

enum {
    STEPS_PER_FILE = 30,          /* roughly what writing costs, for the progress bar */
    MICROSECONDS_A_BATCH = 500000 /* how long to step before looking for a signal */
};

/* These are the same in every rank, so that all make the same MPI calls. */
typedef struct loop_state {
    motes_frame_loop *run;
    uint64_t steps;       /* that every rank has reached */
    uint64_t batch_steps; /* the most steps to run before the ranks next synchronise */
    bool interrupted;
    double work_done, work;
    motes_progress progress;
} loop_state;

motes_moment motes_moment_of_frame(const motes_frame_loop *loop, int64_t frame) {
    return motes_moment_of((uint64_t)(frame - motes_scene_start_frame(loop->loaded.scene)),
                           loop->fps, loop->loaded.time.step_rate);
}

/* The checkpoint goes last: whoever resumes counts on the frames before it, and on their list. */
static motes_status save_all(motes_frame_loop *s) {
    const double started = motes_wall_clock();
    if (s->restart.checkpoint) {
        MOTES_TRY(motes_ranks_agree(motes_outputs_sync(&s->outputs)));
    }
    MOTES_TRY(motes_ranks_agree(motes_outputs_save(&s->outputs)));
    MOTES_TRY(motes_ranks_agree(motes_restart_save(&s->restart, &s->loaded)));
    *(s->restart.checkpoint ? &s->times.checkpoints : &s->times.frames) +=
        motes_wall_clock() - started;
    return MOTES_OK;
}

/* After each piece of work, the ranks agree on signals, failures and whether to save a checkpoint.
 * `step_cost` is in microseconds, or 0 if it was not stepping. */
static motes_status sync_ranks(loop_state *l, motes_status status, uint64_t step_cost) {
    motes_frame_loop *s = l->run;
    const int own_signal = motes_interruption(); /* it also makes work fail */
    status = status == MOTES_OK ? motes_outputs_save_if_due(&s->outputs) : status;
    uint64_t votes[] = {(uint64_t)own_signal, motes_restart_is_due(&s->restart), step_cost};
    motes_ranks_max(votes, MOTES_COUNT_OF(votes));
    if (votes[0] != 0) {
        l->interrupted = true;
        (void)raise((int)votes[0]);
        return motes_check_interruption();
    }
    MOTES_TRY(motes_ranks_agree(status));
    if (votes[2] != 0) {
        l->batch_steps = MICROSECONDS_A_BATCH / votes[2] + 1;
    }
    if (motes_rank() == 0) {
        motes_progress_show(&l->progress, l->work_done / l->work);
    }
    return votes[1] ? save_all(s) : MOTES_OK;
}

static motes_status step_until(const motes_loaded_scene *loaded, uint64_t steps) {
    const uint64_t done = motes_stats_of(loaded->world).steps;
    for (uint64_t left = steps > done ? steps - done : 0; left > 0;) {
        MOTES_TRY(motes_step_some(loaded, &left));
    }
    return MOTES_OK;
}

static motes_status advance(loop_state *l, uint64_t steps) {
    while (l->steps < steps) {
        /* A batch of steps may at most double, since steps cost little until the particles are
         * born. */
        const uint64_t count =
            steps - l->steps < l->batch_steps ? steps - l->steps : l->batch_steps;
        const uint64_t longest = count == l->batch_steps ? 2 * l->batch_steps : l->batch_steps;
        const double started = motes_wall_clock();
        l->steps += count;
        l->work_done += (double)count;
        const motes_status status = step_until(&l->run->loaded, l->steps);
        const double cost = 1e6 * (motes_wall_clock() - started) / (double)count;
        MOTES_TRY(sync_ranks(l, status, (uint64_t)cost + 1));
        l->batch_steps = l->batch_steps < longest ? l->batch_steps : longest;
    }
    return MOTES_OK;
}

static motes_status make_frames(loop_state *l) {
    motes_frame_loop *s = l->run;
    const size_t patterns = s->outputs.patterns.count;
    /* With nothing to write, the steps need not stop at each frame. */
    for (int64_t frame = patterns ? s->frames.first : s->frames.last; frame <= s->frames.last;
         frame += s->frames.stride) {
        const motes_moment moment = motes_moment_of_frame(s, frame);
        MOTES_TRY(advance(l, moment.steps));
        for (size_t i = 0; i < patterns; i++) {
            l->work_done += STEPS_PER_FILE;
            const double started = motes_wall_clock();
            const motes_status status =
                motes_outputs_write(&s->outputs, i, s->loaded.world, (int32_t)frame, moment.alpha);
            s->times.frames += motes_wall_clock() - started;
            MOTES_TRY(sync_ranks(l, status, 0));
        }
    }
    return MOTES_OK;
}

static motes_status finish(motes_frame_loop *s) {
    MOTES_TRY(save_all(s));
    return motes_ranks_agree(motes_outputs_write_indexes(&s->outputs));
}

/* Lists the frames that were made, if it can, and keeps the message. */
static motes_status give_up(motes_frame_loop *s, motes_status status) {
    char message[1024];
    (void)snprintf(message, sizeof message, "%s", motes_error_message());
    (void)motes_outputs_save(&s->outputs);
    return MOTES_FAIL(status, "%s", message);
}

motes_status motes_frame_loop_run(motes_frame_loop *loop) {
    uint64_t least_steps = ~motes_stats_of(loop->loaded.world).steps;
    motes_ranks_max(&least_steps, 1);
    loop_state l = {
        .run = loop, .steps = ~least_steps, .batch_steps = 1, .progress = motes_progress_start()};
    const double files =
        (double)motes_frames_count(loop->frames) * (double)loop->outputs.patterns.count;
    l.work = (double)(motes_moment_of_frame(loop, loop->frames.last).steps - l.steps) +
             STEPS_PER_FILE * files;

    const motes_status status = make_frames(&l);
    motes_progress_end(&l.progress);
    if (!l.interrupted) {
        return status == MOTES_OK ? finish(loop) : give_up(loop, status);
    }
    if (finish(loop) != MOTES_OK && motes_rank() == 0) {
        motes_warn("%s", motes_error_message());
    }
    return motes_check_interruption();
}
