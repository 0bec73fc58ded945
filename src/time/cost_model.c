#include "time/cost_model.h"

#include "time/bounds.h"

#include <stdbool.h>

/* A figure per unit of work carries over to this many times more or less work. */
static const double SIMILAR_WORK = 4;
/* A step that takes less may be all overhead, and says little about much more work. */
static const double OVERHEAD_SECONDS = 250e-6;

/* Before any timing: several times what a particle costs, plus a microsecond a step. */
static const motes_cost_fit GUESS = {.step = 10e-9, .reach = 1};
static const double GUESS_EXTRA_WORK = 100;

/* Bounds that keep squares and quotients finite. */
static double bounded_work(double work) {
    return motes_lesser(motes_greater(work, 1e-9), 1e18);
}

static double bounded_seconds(double seconds) {
    return motes_lesser(motes_greater(seconds, 1e-9), 1e9);
}

static bool similar(double work, double other) {
    return work <= other * SIMILAR_WORK && other <= work * SIMILAR_WORK;
}

static bool mostly_overhead(const motes_cost_record *record) {
    return record->work <= bounded_work(0) ||
           motes_cost_fit_predict(&record->fit, 1) * record->work < OVERHEAD_SECONDS;
}

void motes_cost_model_add(motes_cost_model *model, uint64_t steps, double work, double seconds) {
    motes_cost_record *latest = &model->latest;
    work = bounded_work(work);
    double cost = bounded_seconds(seconds) / work;
    if (!similar(work, latest->work) && similar(work, model->busy.work)) {
        *latest = model->busy;
    } else if (work * SIMILAR_WORK < latest->work && !mostly_overhead(latest)) {
        model->busy = *latest; /* work that vanishes at a stroke is the likeliest to return */
    }
    if (similar(work, latest->work)) {
        motes_cost_fit_add(&latest->fit, (double)steps, cost);
    } else {
        latest->fit.timings = 0;
        motes_cost_fit_restart(&latest->fit, (double)steps, cost);
    }
    latest->work = work;
    if (work * 2 >= model->busy.work) {
        model->busy.fit = latest->fit;
        model->busy.work = motes_greater(work, model->busy.work);
    }
}

double motes_cost_curve_seconds(motes_cost_curve curve, uint64_t steps) {
    return steps ? motes_cost_fit_predict(curve.fit, (double)steps) * curve.factor : 0;
}

static double one_step(motes_cost_curve curve) {
    return motes_cost_curve_seconds(curve, 1);
}

static motes_cost_curve dearer(motes_cost_curve a, motes_cost_curve b) {
    return one_step(a) >= one_step(b) ? a : b;
}

static motes_cost_curve cheaper(motes_cost_curve a, motes_cost_curve b) {
    return one_step(a) <= one_step(b) ? a : b;
}

motes_cost_curve motes_cost_model_curve(const motes_cost_model *model, double work) {
    work = bounded_work(work);
    motes_cost_curve scaled = {&model->latest.fit, work};
    if (similar(work, model->latest.work)) {
        return scaled;
    }
    motes_cost_curve guess = {&GUESS, work + GUESS_EXTRA_WORK};
    if (model->latest.fit.timings == 0) {
        return guess;
    }
    motes_cost_curve unscaled = {&model->latest.fit, model->latest.work};
    if (work < model->latest.work) {
        motes_cost_curve overhead = {&GUESS, GUESS_EXTRA_WORK};
        return dearer(scaled, cheaper(overhead, unscaled));
    }
    /* Much more work costs no less than the latest did, and no more than in proportion. */
    const motes_cost_record *busy = &model->busy;
    motes_cost_curve estimate = {&busy->fit, work};
    if (mostly_overhead(busy) && !similar(work, busy->work)) {
        estimate = cheaper(estimate, guess);
    }
    return dearer(unscaled, cheaper(estimate, scaled));
}
