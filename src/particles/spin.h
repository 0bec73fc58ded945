/* Changing a particle's spin or orientation.
 *
 * Orientation is never stepped. A pool holds it as it would have been at age 0, with the spin, so
 * both calls work out the orientation at age 0 that leads to the present one.
 *
 * `now_ticks` is the emitter's clock. The pool must have arrays for what is changed. */
#ifndef MOTES_PARTICLES_SPIN_H
#define MOTES_PARTICLES_SPIN_H

#include "particles/pool.h"

/* Changes the spin, and with it the stored orientation, so that the present one stays. */
void motes_change_spin(motes_pool *pool, size_t slot, uint32_t now_ticks, motes_vec3 spin);

/* Sets the present orientation, and keeps the spin. */
void motes_change_orientation(motes_pool *pool, size_t slot, uint32_t now_ticks,
                              motes_quat orientation);

#endif
