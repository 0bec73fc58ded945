#include "time/planner.h"

#include "time/bounds.h"

#include <math.h>
#include <stdbool.h>

/* Steps are as good as free while they add less than this to a first that breaks the budget. */
static const double NEARLY_FREE = 0.1;
static const double HARMLESS_OVERRUN = 1.2;

enum {
    HARMLESS_PROBE_GAP = 3,
    LONGEST_PROBE_GAP = 32 /* so that costly probes spoil at most 3% of frames */
};

double motes_planner_target(motes_cost_curve curve, double budget) {
    /* A quiet machine gets the whole budget; at 30% noise the mean frame takes 0.7 of it. */
    return budget / motes_greater(1, 0.95 + 1.5 * curve.fit->noise);
}

/* A frame of another size is the only way to learn what a step adds. Returns `steps` if none would
 * change the plan. */
static double worthwhile_probe(const motes_cost_fit *fit, double steps, double allowance,
                               bool over_budget) {
    if (over_budget && sqrt(fit->step_variance) * (steps - 1) > NEARLY_FREE / 2 * allowance &&
        steps > 2) {
        return 1; /* the allowance rests on the cost of one step, which nothing else times */
    }
    double more = ceil(steps / 4);
    double best_case =
        motes_cost_fit_predict(fit, steps) + more * motes_cost_fit_cheapest_step(fit);
    return best_case <= allowance ? steps + more : steps;
}

/* Noise takes many probes to average out, so those that promise to be cheap may come often. */
static bool harmless_probe(const motes_cost_fit *fit, double steps, double probe,
                           double allowance) {
    return probe > steps && fit->noise > NEARLY_FREE / 2 && fit->step * steps < fit->pass &&
           motes_cost_fit_predict(fit, probe) <= HARMLESS_OVERRUN * allowance;
}

static bool take_turn(motes_planner *planner, bool wanted, bool harmless) {
    planner->since_probe += planner->since_probe <= LONGEST_PROBE_GAP;
    bool waited = planner->since_probe > planner->probe_gap ||
                  (harmless && planner->since_probe > HARMLESS_PROBE_GAP);
    if (!wanted || !waited) {
        return false;
    }
    uint32_t gap = 2 * planner->probe_gap + 1;
    *planner = (motes_planner){.probe_gap = gap < LONGEST_PROBE_GAP ? gap : LONGEST_PROBE_GAP};
    return true;
}

uint64_t motes_planner_choose(motes_planner *planner, motes_cost_curve curve, double budget,
                              uint64_t wanted) {
    const motes_cost_fit *fit = curve.fit;
    double allowance = motes_planner_target(curve, budget) / curve.factor;
    double first = motes_cost_fit_predict(fit, 1);
    bool over_budget = first > allowance;
    if (over_budget) {
        allowance = first * (1 + NEARLY_FREE);
    }
    /* The small term keeps rounding from losing a step that fits exactly. */
    double steps = motes_greater(floor(motes_cost_fit_steps_for(fit, allowance) + 1e-6), 1);
    if (steps >= (double)wanted) {
        return wanted;
    }

    if (fit->timings <= 1) {
        *planner = (motes_planner){0}; /* the load is new: time it again, then probe soon */
        return (uint64_t)steps;
    }
    double probe =
        motes_lesser(worthwhile_probe(fit, steps, allowance, over_budget), (double)wanted);
    bool harmless = harmless_probe(fit, steps, probe, allowance);
    return (uint64_t)(take_turn(planner, probe != steps, harmless) ? probe : steps);
}
