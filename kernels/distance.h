/* Distance constraints: the links that act along the line between their ends. */
#ifndef MOTES_KERNELS_DISTANCE_H
#define MOTES_KERNELS_DISTANCE_H

#include "kernels/body.h"

/* An impulse along a constraint's present direction keeps energy, and one along its coming
 * direction is always stable. The first is used while it moves and gives less than this share of
 * its length. */
#define MOTES_CALM_SHARE 0.1f
/* A spring's force is taken this far into the substep for each unit of k h^2 / m, up to the end. So
 * a soft one loses no energy, and a stiff one cannot blow up. */
#define MOTES_SPRING_LEAD 4.0f

/* An end of some links: a particle, or an anchor. */
typedef struct motes_link_body {
    motes_vec3 position;
    /* The share of a link's error that a substep leaves, by the lesser of its ends'. At 1 less the
     * square of the time scale, a slowed link is as stiff in its own time as any other. */
    float lag;
    motes_vec3 velocity;
    float inverse_mass;
} motes_link_body;

/* Distance constraints of one graph colour: no two share a body that can move, unless the reference
 * kernels solve them. */
typedef struct motes_distance_bundle {
    uint32_t a[MOTES_BUNDLE], b[MOTES_BUNDLE];
    float shortest[MOTES_BUNDLE], longest[MOTES_BUNDLE];
    float held[MOTES_BUNDLE];    /* the impulse of those limits in this substep */
    float impulse[MOTES_BUNDLE]; /* summed over the step; positive pushes the ends apart */
    float length[MOTES_BUNDLE], stiffness[MOTES_BUNDLE], damping[MOTES_BUNDLE];
} motes_distance_bundle;

#endif
