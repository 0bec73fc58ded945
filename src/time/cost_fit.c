#include "time/cost_fit.h"

#include "time/bounds.h"

#include <math.h>
#include <stdbool.h>

/* Standard deviations, as fractions of the cost. */
static const double FIRST_NOISE = 0.15;
static const double LEAST_NOISE = 0.04; /* assumed even of a perfect timer */
static const double UNKNOWN_SHAPE = 0.7;
static const double LEAST_SHAPE_DRIFT = 0.002;
/* Drift a frame, as fractions of the noise. */
static const double HEIGHT_DRIFT = 0.25;
static const double SHAPE_DRIFT = 0.05;

static const double OUTLIER_DEVIATIONS = 3;
static const double DEVIATION_PER_MEAN_ERROR = 1.25; /* sqrt(pi / 2), for a normal distribution */
static const double REACH_DECAY = 0.99;

enum {
    NOISE_MEMORY = 32 /* timings */
};

static double line(const motes_cost_fit *fit, double steps) {
    return fit->pass + steps * fit->step;
}

/* Real cost is flat while memory limits it and then climbs, so the line holds only near the step
 * counts seen. Further out, rely on this alone: twice the steps cost at most twice as much. */
static double trusted_steps(const motes_cost_fit *fit) {
    return (double)(int64_t)(1.5 * fit->reach + 0.5);
}

double motes_cost_fit_predict(const motes_cost_fit *fit, double steps) {
    double trusted = trusted_steps(fit);
    return steps <= trusted ? line(fit, steps) : line(fit, trusted) * steps / trusted;
}

double motes_cost_fit_steps_for(const motes_cost_fit *fit, double cost) {
    double trusted = trusted_steps(fit);
    if (cost >= line(fit, trusted)) {
        return trusted * cost / line(fit, trusted);
    }
    return cost > fit->pass ? (cost - fit->pass) / fit->step : 0;
}

double motes_cost_fit_cheapest_step(const motes_cost_fit *fit) {
    return motes_greater(fit->step - 2 * sqrt(fit->step_variance), 0);
}

void motes_cost_fit_scale(motes_cost_fit *fit, double factor) {
    fit->pass *= factor;
    fit->step *= factor;
    fit->pass_variance *= factor * factor;
    fit->step_variance *= factor * factor;
    fit->covariance *= factor * factor;
}

/* Adds one standard deviation of doubt along (pass, step). */
static void doubt(motes_cost_fit *fit, double pass, double step) {
    fit->pass_variance += pass * pass;
    fit->step_variance += step * step;
    fit->covariance += pass * step;
}

static void doubt_height(motes_cost_fit *fit, double fraction) {
    doubt(fit, fraction * fit->pass, fraction * fit->step);
}

/* Lets the line turn about its value at `steps`. */
static void doubt_shape(motes_cost_fit *fit, double steps, double fraction) {
    double cost = line(fit, steps);
    if (fit->pass_variance < UNKNOWN_SHAPE * UNKNOWN_SHAPE * cost * cost) {
        doubt(fit, fraction * cost, -fraction * cost / steps);
    }
}

void motes_cost_fit_restart(motes_cost_fit *fit, double steps, double cost) {
    if (fit->timings == 0) {
        /* Start from the costliest shape, in which no step is cheaper than the first. */
        *fit = (motes_cost_fit){.step = 1, .noise = FIRST_NOISE, .noise_timings = 1};
    }
    double ratio = cost / line(fit, steps);
    *fit = (motes_cost_fit){.pass = fit->pass * ratio,
                            .step = fit->step * ratio,
                            .noise = fit->noise,
                            .noise_timings = fit->noise_timings,
                            .reach = steps,
                            .timings = 1};
    doubt_height(fit, motes_greater(fit->noise, LEAST_NOISE));
    doubt_shape(fit, steps, UNKNOWN_SHAPE);
}

/* Moves a line with a negative term to the likeliest one without. */
static void keep_positive(motes_cost_fit *fit) {
    if (fit->pass < 0) {
        fit->step -= fit->pass * fit->covariance / fit->pass_variance;
        fit->pass = 0;
    } else if (fit->step < 0) {
        fit->pass -= fit->step * fit->covariance / fit->step_variance;
        fit->step = 0;
    }
}

static void learn_noise(motes_cost_fit *fit, double error, uint32_t memory) {
    fit->noise += (DEVIATION_PER_MEAN_ERROR * error - fit->noise) / memory;
}

/* What a count of deviations misses while the noise or the doubt is large: a deep fall, and a rise
 * beyond what the extra steps could cost. */
static bool implausible(const motes_cost_fit *fit, double steps, double cost, double deviations) {
    double costliest = line(fit, fit->reach) * motes_greater(steps / fit->reach, 1);
    return deviations * line(fit, steps) > 2 * OUTLIER_DEVIATIONS * cost ||
           cost >
               costliest * (1 + (OUTLIER_DEVIATIONS + 1) * motes_greater(fit->noise, LEAST_NOISE));
}

/* One outlier is a preempted frame. Two on the same side are a change of load, of which the milder
 * is believed. So is a fall from a lone timing, which cold caches often spoil. */
static void weigh_outlier(motes_cost_fit *fit, double steps, double cost, bool lone_timing) {
    double expected = line(fit, steps);
    double ratio = cost / expected;
    if (ratio > 1 && fit->surprise > 1) {
        motes_cost_fit_restart(fit, steps, expected * motes_lesser(ratio, fit->surprise));
    } else if (ratio < 1 && (lone_timing || (fit->surprise > 0 && fit->surprise < 1))) {
        motes_cost_fit_restart(fit, steps, expected * motes_greater(ratio, fit->surprise));
    } else {
        fit->surprise = ratio;
    }
}

void motes_cost_fit_add(motes_cost_fit *fit, double steps, double cost) {
    if (fit->timings == 0) {
        motes_cost_fit_restart(fit, steps, cost);
        return;
    }
    double noise = motes_greater(fit->noise, LEAST_NOISE);
    doubt_height(fit, HEIGHT_DRIFT * noise);
    doubt_shape(fit, steps, motes_greater(SHAPE_DRIFT * fit->noise, LEAST_SHAPE_DRIFT));

    double expected = line(fit, steps);
    double error = cost - expected;
    double pass_share = fit->pass_variance + steps * fit->covariance;
    double step_share = fit->covariance + steps * fit->step_variance;
    double variance =
        motes_greater(pass_share + steps * step_share, 0) + noise * noise * expected * expected;
    double deviations = fabs(error) / sqrt(variance);
    bool lone_timing = fit->timings == 1;
    fit->timings = 2;
    if (deviations > OUTLIER_DEVIATIONS || implausible(fit, steps, cost, deviations)) {
        /* It counts a little, in case the machine has become noisier. */
        learn_noise(fit, noise * OUTLIER_DEVIATIONS, NOISE_MEMORY);
        weigh_outlier(fit, steps, cost, lone_timing);
        return;
    }

    fit->noise_timings += fit->noise_timings < NOISE_MEMORY;
    learn_noise(fit, noise * deviations, fit->noise_timings);
    fit->surprise = 0;
    fit->reach = motes_greater(steps, fit->reach * REACH_DECAY);
    fit->pass += pass_share * error / variance;
    fit->step += step_share * error / variance;
    fit->pass_variance -= pass_share * pass_share / variance;
    fit->step_variance -= step_share * step_share / variance;
    fit->covariance -= pass_share * step_share / variance;
    keep_positive(fit);
    /* Timings that no line explains, or rounding, can leave the filter without a valid state. */
    if (!(fit->pass >= 0 && fit->step >= 0 && line(fit, 1) > 0 && fit->pass_variance > 0 &&
          fit->step_variance > 0)) {
        fit->timings = 0;
        motes_cost_fit_restart(fit, steps, cost);
    }
}
