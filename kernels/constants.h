/* Numbers that the vector kernels and the reference must agree on. */
#ifndef MOTES_KERNELS_CONSTANTS_H
#define MOTES_KERNELS_CONSTANTS_H

/* exp(-x) = 2^-n * exp(-(x - n ln 2)), with ln 2 split so that n * high is exact. */
#define MOTES_LOG2_E 1.44269504f
#define MOTES_LN2_HIGH 0.693359375f
#define MOTES_LN2_LOW (-2.12194440e-4f)
/* Beyond this nothing of a velocity is left, and products would turn subnormal. */
#define MOTES_MAX_DECAY 40.0f
/* The Taylor series of (exp(r) - 1 - r) / r^2, highest power first. */
static const float motes_exp_series[6] = {1.0f / 5040, 1.0f / 720, 1.0f / 120,
                                          1.0f / 24,   1.0f / 6,   1.0f / 2};

/* Multipliers of a two-round 32-bit mixer with low bias, from Chris Wellons's hash prospector. */
#define MOTES_MIX_FIRST 0x7feb352du
#define MOTES_MIX_SECOND 0x846ca68bu
#define MOTES_HASH_LOW 0x9e3779b9u
#define MOTES_HASH_HIGH 0x85ebca6bu

#endif
