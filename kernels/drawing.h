/* Arguments of the kernels that work out what is drawn but not stored. */
#ifndef MOTES_KERNELS_DRAWING_H
#define MOTES_KERNELS_DRAWING_H

#include "base/lanes.h"

#include <motes/emitter.h>

/* An age is the ticks since birth, less `back` * time_scale. At MOTES_MAX_LIFE it stands still. */
typedef struct motes_lifetimes {
    motes_lanes birth, expiry; /* ticks */
    motes_lanes time_scale;
    uint32_t now;
    float back; /* s; negative for ahead */
    /* The results, of which any may be null. */
    float *age, *life; /* s */
    float *share;      /* age / life, at most 1 */
} motes_lifetimes;

/* The orientation is the turn that `spin` makes in `age`, after `base`. */
typedef struct motes_spinning {
    motes_lanes base[4], spin[3];
    const float *age;
} motes_spinning;

/* Bounds in the making: the least and greatest over all the lanes of each axis. */
typedef struct motes_reach {
    float min[3][MOTES_GROUP], max[3][MOTES_GROUP];
} motes_reach;

enum {
    MOTES_STREAM_LINE = 64, /* bytes */
    MOTES_STREAM_UNIT = 16
};

/* Keys that are closer than this make a jump, so that no slope overflows. */
#define MOTES_CURVE_MIN_WIDTH 1e-9f

/* A quaternion goes once round in 4 pi radians. Beyond 2^22 rounds a float holds no fraction. */
#define MOTES_ROUNDS_PER_RADIAN 0.0795774715f
#define MOTES_MOST_ROUNDS 4194304.0f

/* The Taylor series of sin(pi r) / r and cos(pi r) in r^2, highest power first, for |r| <= 1/2. */
enum {
    MOTES_SPIN_TERMS = 7
};
static const float motes_spin_sine[MOTES_SPIN_TERMS] = {
    4.66302806e-4f, -7.37043095e-3f, 8.21458866e-2f, -0.599264529f,
    2.55016404f,    -5.16771278f,    3.14159265f};
static const float motes_spin_cosine[MOTES_SPIN_TERMS] = {
    1.92957431e-3f, -2.58068914e-2f, 0.235330630f, -1.33526277f, 4.05871213f, -4.93480220f, 1};

#endif
