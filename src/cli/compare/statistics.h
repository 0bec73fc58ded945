/* Yuen's test: Welch's t-test on trimmed means, so that a few outliers cost it almost nothing.
 * Unlike a rank test's, its p-values have no floor, so they survive a correction for a large suite.
 */
#ifndef MOTES_CLI_COMPARE_STATISTICS_H
#define MOTES_CLI_COMPARE_STATISTICS_H

#include <stddef.h>

typedef struct motes_estimate {
    double value;
    double variance; /* of `value`, not of the samples */
    double freedom;  /* degrees of it */
} motes_estimate;

/* Both sort the samples, of which there must be at least one. The first drops the lowest and the
 * highest fifth, and from one sample gives a variance that is NaN. */
motes_estimate motes_trimmed_mean(double *samples, size_t count);
double motes_median(double *samples, size_t count);

/* a - b, for independent estimates. */
motes_estimate motes_difference(motes_estimate a, motes_estimate b);

/* The chance of a value this far from 0, either way, if the truth is 0. */
double motes_p_value(motes_estimate estimate);

/* Half the width of the interval that misses the truth with a chance of `risk`. */
double motes_margin(motes_estimate estimate, double risk);

#endif
