/* The fixed-step scheduler: frame time in, a plan out, measured cost back in.
 *
 * It knows nothing of particles, so it can drive any engine's step. Every world has one built in
 * (motes_world_advance). Use a scheduler from one thread at a time. */
#ifndef MOTES_SCHEDULER_H
#define MOTES_SCHEDULER_H

#include <motes/base.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct motes_scheduler motes_scheduler;

/* A budget that holds no step back while the steps keep real time with room to spare. Under
 * overload it keeps a frame's steps near MOTES_MAX_AUTO_BUDGET, or to one step if that costs more.
 */
#define MOTES_BUDGET_AUTO (-2)
#define MOTES_MAX_AUTO_BUDGET (1.0 / 30)

typedef struct motes_time_def {
    uint32_t size;
    uint32_t max_substeps; /* most steps in a frame; 0 for no limit. Default 8 */
    motes_ratio step_rate; /* steps a second, from 1/1000 to 100,000. Default {60, 1} */
    double max_frame;      /* longest frame accepted, real s; 0 for no limit. Default 0.25 */
    double budget;         /* wall s for a frame's steps; 0 for none. Default MOTES_BUDGET_AUTO */
    double scale;          /* simulated seconds a real second, 0 (paused) to 1,000. Default 1 */
    double smoothing;      /* frame-time jitter to absorb, s; 0 (default) for none */
    double catch_up;       /* most simulated s kept from a hitch to repay; 0 (default) for none */
} motes_time_def;

MOTES_API void motes_time_def_init(motes_time_def *def, size_t size);

/* Bits of motes_frame.guards. */
typedef enum motes_guard {
    MOTES_GUARD_MAX_FRAME = 1,
    MOTES_GUARD_MAX_SUBSTEPS = 2,
    MOTES_GUARD_BUDGET = 4
} motes_guard;

/* What one frame did. */
typedef struct motes_frame {
    uint32_t size;
    uint32_t guards;       /* the motes_guard bits of those that held steps back */
    uint64_t steps_due;    /* whole steps owed before any guard */
    uint64_t steps_run;    /* steps to run; from a world, those that were run */
    double dropped_time;   /* simulated seconds given up */
    double alpha;          /* where to draw between the last two steps: 0 <= alpha < 1 */
    double predicted_cost; /* wall seconds that the steps were expected to take */
    double measured_cost;  /* wall seconds that they took; 0 from motes_scheduler_plan */
} motes_frame;

/* `def` and `allocator` may be null for the defaults. Errors: ARGUMENT, MEMORY. */
MOTES_API motes_status motes_scheduler_create(const motes_time_def *def,
                                              const motes_allocator *allocator,
                                              motes_scheduler **scheduler);
MOTES_API void motes_scheduler_destroy(motes_scheduler *scheduler);

/* Reads or changes the settings between frames. Banked time is kept. Errors: ARGUMENT. */
MOTES_API motes_status motes_scheduler_get(const motes_scheduler *scheduler, motes_time_def *def);
MOTES_API motes_status motes_scheduler_set(motes_scheduler *scheduler, const motes_time_def *def);

/* Plans a frame that took `frame_time` real seconds. `work` is anything that a step's cost grows
 * with, such as the number of bodies. Run frame->steps_run steps, then call motes_scheduler_report.
 * Errors: ARGUMENT for a negative or non-finite time or work. */
MOTES_API motes_status motes_scheduler_plan(motes_scheduler *scheduler, double frame_time,
                                            double work, motes_frame *frame);

/* Tells the cost model how many wall seconds the latest plan's steps took. It is ignored if that
 * plan ran no step or has been reported already. Errors: ARGUMENT. */
MOTES_API motes_status motes_scheduler_report(motes_scheduler *scheduler, double measured_cost);

/* Where the simulated time has gone: received = stepped + banked + dropped, exactly (modulo 2^64,
 * which is 584 years). One frame counts for at most 10^9 s. */
typedef struct motes_time_totals {
    uint32_t size;
    uint64_t steps;       /* planned so far */
    uint64_t received_ns; /* frame times, each multiplied by the scale in force */
    uint64_t stepped_ns;
    uint64_t dropped_ns;
    int64_t banked_ns; /* includes what catch-up owes; negative while smoothing runs a step early */
} motes_time_totals;

/* Errors: ARGUMENT. */
MOTES_API motes_status motes_scheduler_get_totals(const motes_scheduler *scheduler,
                                                  motes_time_totals *totals);

#ifdef __cplusplus
}
#endif
#endif
