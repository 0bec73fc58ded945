/* A particle while the constraint solver has it. */
#ifndef MOTES_KERNELS_BODY_H
#define MOTES_KERNELS_BODY_H

#include "kernels/vec3.h"

/* A solid sphere has I = 2/5 m r^2, so a push on its surface turns it this much more readily than
 * it moves it. */
#define MOTES_ROLL_EASE 2.5f

/* Eight floats, so that a vector of bodies is loaded by transposing. */
typedef struct motes_body {
    motes_vec3 velocity;
    float inverse_mass; /* 0 if nothing can move it */
    motes_vec3 roll;    /* its spin times its radius */
    float inverse_roll_mass;
} motes_body;

/* How far a body has come since the step began. */
typedef struct motes_travel {
    motes_vec3 way;
    float padding;
} motes_travel;

#endif
