/* The sRGB transfer curve, without pow(), whose last bits differ between C libraries. */
#ifndef MOTES_IO_UTIL_SRGB_H
#define MOTES_IO_UTIL_SRGB_H

#include <math.h>

/* For values from 0 to 1. */
static inline float motes_srgb_to_linear(double encoded) {
    if (encoded <= 0.04045) {
        return (float)(encoded / 12.92);
    }
    const double base = (encoded + 0.055) / 1.055;
    const double square = base * base;
    double root = sqrt(base); /* Newton's method takes it to the fifth root of the square */
    for (int i = 0; i < 6; i++) {
        root = (4 * root + square / (root * root * root * root)) / 5;
    }
    return (float)(square * root);
}

#endif
