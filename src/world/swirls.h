/* Curl noise as a short list of layers: one for each octave, or two while it evolves. */
#ifndef MOTES_WORLD_SWIRLS_H
#define MOTES_WORLD_SWIRLS_H

#include "kernels/field.h"

#define MOTES_MIN_SCALE 1e-6f

enum {
    MOTES_MAX_OCTAVES = 8,
    MOTES_MAX_SWIRLS = 2 * MOTES_MAX_OCTAVES
};

typedef struct motes_swirls {
    motes_swirl first; /* the largest octave, without its seed and offset */
    uint32_t octaves, seed;
    float roughness;
} motes_swirls;

motes_swirls motes_swirls_of(const motes_force_def *def, motes_falloff falloff, int locked_axis);

/* Returns how many layers there are once `phase` patterns have gone by. */
uint32_t motes_swirls_at(const motes_swirls *swirls, double phase,
                         motes_swirl layers[MOTES_MAX_SWIRLS]);

#endif
