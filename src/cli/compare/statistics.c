#include "cli/compare/statistics.h"

#include <math.h>
#include <stdlib.h>

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double motes_median(double *samples, size_t count) {
    qsort(samples, count, sizeof *samples, ascending);
    return samples[(count - 1) / 2] / 2 + samples[count / 2] / 2;
}

motes_estimate motes_trimmed_mean(double *samples, size_t count) {
    /* Sums are taken about the median, so that equal samples have a variance of exactly 0. */
    const double middle = motes_median(samples, count);
    const size_t cut = count / 5;
    double kept_sum = 0, sum = 0, squares = 0;
    for (size_t i = 0; i < count; i++) {
        const double clamped = fmin(fmax(samples[i], samples[cut]), samples[count - 1 - cut]);
        const double offset = clamped - middle;
        kept_sum += i >= cut && i < count - cut ? offset : 0;
        sum += offset;
        squares += offset * offset;
    }
    const double kept = (double)(count - 2 * cut);
    const double spread = fmax(squares - sum * sum / (double)count, 0);
    return (motes_estimate){middle + kept_sum / kept,
                            kept > 1 ? spread / (kept * (kept - 1)) : (double)NAN, kept - 1};
}

motes_estimate motes_difference(motes_estimate a, motes_estimate b) {
    const double variance = a.variance + b.variance;
    const double share = variance > 0 ? a.variance / variance : 0.5;
    return (motes_estimate){
        a.value - b.value, variance,
        1 / (share * share / a.freedom + (1 - share) * (1 - share) / b.freedom)};
}

/* The regularised incomplete beta function, by its hypergeometric series. */
static double incomplete_beta(double x, double a, double b) {
    if (x > (a + 1) / (a + b + 2)) {
        return 1 - incomplete_beta(1 - x, b, a);
    }
    double sum = 0, term = 1;
    for (int k = 0; term > 1e-16 * sum; k++) {
        sum += term;
        term *= x * (a + b + k) / (a + 1 + k);
    }
    return exp(a * log(x) + b * log1p(-x) + lgamma(a + b) - lgamma(a + 1) - lgamma(b)) * sum;
}

/* Of Student's t. The series is slow with many degrees of freedom, where more change little. */
static double both_tails(double t, double freedom) {
    const double capped = fmin(freedom, 500);
    return incomplete_beta(capped / (capped + t * t), capped / 2, 0.5);
}

double motes_p_value(motes_estimate estimate) {
    if (estimate.variance == 0) {
        return estimate.value == 0 ? 1 : 0;
    }
    return both_tails(estimate.value / sqrt(estimate.variance), estimate.freedom);
}

double motes_margin(motes_estimate estimate, double risk) {
    double low = 1e-3, high = 1e15;
    for (int i = 0; i < 40; i++) {
        const double t = sqrt(low * high);
        *(both_tails(t, estimate.freedom) > risk ? &low : &high) = t;
    }
    return high * sqrt(estimate.variance);
}
