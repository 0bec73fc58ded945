/* A line, cost = pass + steps * step, fitted to noisy timings by a Kalman filter.
 *
 * Most frames run the same number of steps, which fixes the line's height there and says nothing of
 * its slope. The filter keeps the two apart: the height follows the load, and the slope is held
 * until a frame with another step count tells more. */
#ifndef MOTES_TIME_COST_FIT_H
#define MOTES_TIME_COST_FIT_H

#include "base/rounding.h"

#include <stdint.h>

/* All zeros is a fit that has seen nothing. */
typedef struct motes_cost_fit {
    double pass, step;
    double pass_variance, step_variance, covariance;
    double noise;    /* standard deviation of a timing, as a fraction of it */
    double surprise; /* measured / expected for the latest timing if it was set aside, or 0 */
    double reach;    /* the most steps timed lately */
    uint32_t noise_timings; /* that `noise` is the mean of */
    uint32_t timings;       /* since the latest lasting change: 0, 1, or 2 for more */
} motes_cost_fit;

/* `steps` is at least 1 and `cost` is positive. */
void motes_cost_fit_add(motes_cost_fit *fit, double steps, double cost);

/* Believes this timing outright, and keeps the line's old shape only as a first guess. */
void motes_cost_fit_restart(motes_cost_fit *fit, double steps, double cost);

/* Changes the unit of cost. */
void motes_cost_fit_scale(motes_cost_fit *fit, double factor);

double motes_cost_fit_predict(const motes_cost_fit *fit, double steps);

/* The inverse of predict: the steps, not rounded and perhaps under 1, that `cost` pays for. */
double motes_cost_fit_steps_for(const motes_cost_fit *fit, double cost);

/* The least that one more step might plausibly add. */
double motes_cost_fit_cheapest_step(const motes_cost_fit *fit);

#endif
