/* Ties: the links that act along the line between their ends. */
#ifndef MOTES_KERNELS_DISTANCE_H
#define MOTES_KERNELS_DISTANCE_H

#include <motes/base.h>

#include <stdbool.h>

/* A push along a tie's present direction keeps energy, and one along its coming direction is always
 * stable. The first is used while the tie moves and gives less than this share of its length. */
#define MOTES_CALM_SHARE 0.1f
/* A spring's force is taken this far into the substep for each unit of k h^2 / m, up to the end. So
 * a soft one loses no energy, and a stiff one cannot blow up. */
#define MOTES_SPRING_LEAD 4.0f

/* An end of some links: a particle, or an anchor. */
typedef struct motes_knot {
    motes_vec3 position;
    /* The share of a link's error that a substep leaves, by the lesser of its ends'. At 1 less the
     * square of the time scale, a slowed link is as stiff in its own time as any other. */
    float lag;
    motes_vec3 velocity;
    float inverse_mass;
} motes_knot;

/* Eight ties. No knot that can move is in two of them, except for the scalar kernels. */
enum {
    MOTES_TIES = 8
};

typedef struct motes_ties {
    uint32_t a[MOTES_TIES], b[MOTES_TIES];
    float shortest[MOTES_TIES], longest[MOTES_TIES];
    float held[MOTES_TIES];    /* the impulse of those limits in this substep */
    float impulse[MOTES_TIES]; /* summed over the step; positive pushes the ends apart */
    float length[MOTES_TIES], stiffness[MOTES_TIES], damping[MOTES_TIES];
} motes_ties;

#endif
