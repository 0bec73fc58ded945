#include "time/pacer.h"

#include "time/bounds.h"

#include <math.h>

/* Steps that should take under this share of the budget need no planning. */
static const double TRIFLING = 1.0 / 16;
/* A pass is cut into parts of this share of the budget, if each adds at most the second share. */
static const double PART = 1.0 / 8;
static const double SPLITTING_COST = 0.05;
/* A step this cheap waits for memory, so that a second one in the same pass is almost free. */
static const double MEMORY_BOUND_SECONDS = 4e-9; /* for each particle */

static uint64_t whole_steps(double steps, uint64_t most) {
    /* The small term keeps rounding from losing a step that fits exactly. */
    return steps < 1 ? 1 : steps + 1e-6 < (double)most ? (uint64_t)(steps + 1e-6) : most;
}

static uint64_t steps_within(motes_cost_curve curve, double seconds, uint64_t most) {
    return whole_steps(motes_cost_fit_steps_for(curve.fit, seconds / curve.factor), most);
}

/* The planner may probe beyond the budget. Unless extra steps are sure to be cheap, a probe must
 * stay within one step of it. */
static uint64_t plan_frame(motes_pacer *pacer, const motes_work *work, motes_cost_curve curve,
                           double budget, uint64_t wanted) {
    double target = motes_planner_target(curve, budget);
    if (pacer->prices.unfused_for > 0) {
        return steps_within(curve, target, wanted);
    }
    double one_step = motes_cost_curve_seconds(curve, 1);
    if (one_step > MEMORY_BOUND_SECONDS * work->of[MOTES_WORK_FREE]) {
        wanted = steps_within(curve, target + one_step, wanted);
    }
    return motes_planner_choose(&pacer->planner, curve, budget, wanted);
}

/* Cost can rise with no change in the work, as when rain reaches the ground. Short passes catch
 * that in time, and are worth it where fusing is known to gain little. */
static uint64_t longest_pass(motes_cost_curve curve, double budget, uint64_t most) {
    double overhead = curve.fit->pass + 2 * sqrt(curve.fit->pass_variance);
    double affordable = SPLITTING_COST * curve.fit->step;
    if (overhead >= affordable * (double)most) {
        return most;
    }
    uint64_t part = steps_within(curve, PART * budget, most);
    uint64_t shortest = whole_steps(overhead / affordable, most);
    return part > shortest ? part : shortest;
}

/* A timing that was set aside as too costly may yet prove true. */
static motes_cost_curve feared_curve(const motes_prices *prices, double total) {
    return motes_prices_curve(prices, total * motes_greater(prices->fit.surprise, 1));
}

motes_stretch motes_pacer_next(motes_pacer *pacer, const motes_frame_progress *frame,
                               const motes_work *work, motes_quote quote) {
    const uint64_t left = frame->steps_left;
    const bool is_first = frame->steps_done == 0;
    if (frame->def->budget == 0 || (is_first && left == 1)) {
        return (motes_stretch){left, left, INFINITY};
    }
    const bool is_auto = frame->def->budget == MOTES_BUDGET_AUTO;
    const double budget = is_auto ? MOTES_MAX_AUTO_BUDGET : frame->def->budget;
    const double room = budget - frame->spent;
    const motes_cost_curve curve = motes_prices_curve(&pacer->prices, quote.total);
    const motes_cost_curve feared = feared_curve(&pacer->prices, quote.total);
    /* The steps to come must be too costly as well: a costly step of births may be followed by
     * cheap ones. */
    const bool holds =
        !is_auto || (pacer->overload.confirmed && motes_overloads(feared, frame->def, left));
    if (holds && !is_first && motes_cost_curve_seconds(curve, 1) > room * (1 + 1e-6)) {
        return (motes_stretch){0};
    }
    if (quote.is_new) {
        return (motes_stretch){left, 1, 0};
    }
    if (motes_cost_curve_seconds(feared, 1) * (double)left < TRIFLING * room) {
        return (motes_stretch){left, left, 2 * TRIFLING * room};
    }

    /* Steps are given up ahead of time only on the strength of more than one timing. */
    const bool is_sure = curve.fit->timings > 1 && feared.factor == curve.factor;
    uint64_t allowed = left;
    if (holds && is_sure) {
        allowed = is_first ? plan_frame(pacer, work, curve, budget, left)
                           : steps_within(curve, room, left);
    }
    uint64_t steps = allowed;
    if (holds ? !is_sure || !is_first : motes_overloads(feared, frame->def, left)) {
        steps = steps_within(feared, motes_planner_target(curve, room), allowed);
    }
    return (motes_stretch){allowed, longest_pass(curve, budget, steps), 0};
}

void motes_pacer_learn(motes_pacer *pacer, const motes_time_def *def, const motes_work *work,
                       motes_quote quote, motes_timing timing) {
    motes_prices *prices = &pacer->prices;
    const double passes = (double)timing.passes;
    bool is_dear = timing.seconds > (double)timing.steps * motes_affordable_step(def);
    const bool expected =
        is_dear && motes_overloads(motes_prices_curve(prices, quote.total), def, timing.steps);
    motes_prices_learn(prices, work, quote, (double)timing.steps / passes, timing.seconds / passes);
    if (prices->fit.timings <= 1) {
        pacer->planner = (motes_planner){0}; /* the load is new, so probe soon */
    }
    /* The model has the last word, since it sees through noise and knows what fusing gains. */
    is_dear =
        is_dear && motes_overloads(feared_curve(prices, motes_prices_quote(prices, work).total),
                                   def, timing.steps);
    motes_overload_note(&pacer->overload, is_dear, expected);
}
