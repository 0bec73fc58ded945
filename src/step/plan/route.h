/* Choosing how a pool is stepped: by fused flight, by a fused bounce off the ground, or stage by
 * stage. All three give the same bits. */
#ifndef MOTES_STEP_PLAN_ROUTE_H
#define MOTES_STEP_PLAN_ROUTE_H

#include "step/emitter_state.h"

/* Works out the constants, and with them the route, for particles on these layers. The free region
 * is made as large as it can be around `position`. */
void motes_derive_constants(motes_step_constants *constants, const motes_plan *plan,
                            motes_audience audience, float dt, float max_radius,
                            motes_vec3 position);

/* Does so for an emitter, unless its constants are up to date. */
void motes_route_emitter(const motes_plan *plan, motes_emitter_state *emitter);

#endif
