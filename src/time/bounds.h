/* fmin and fmax for numbers that are never NaN. Those are library calls, which would cost a small
 * world's frame more than its particles do. */
#ifndef MOTES_TIME_BOUNDS_H
#define MOTES_TIME_BOUNDS_H

static inline double motes_lesser(double a, double b) {
    return a < b ? a : b;
}

static inline double motes_greater(double a, double b) {
    return a > b ? a : b;
}

#endif
