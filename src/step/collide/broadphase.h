/* Finding which lanes of a batch come near which colliders. */
#ifndef MOTES_STEP_COLLIDE_BROADPHASE_H
#define MOTES_STEP_COLLIDE_BROADPHASE_H

#include "step/collide/sweep_state.h"

void motes_add_nearby(motes_nearby *nearby, uint32_t row, const motes_box *bounds);

/* Spreads the steps over the part of `reach` that has colliders, with one to spare at each end. */
void motes_choose_steps(motes_nearby *nearby, const motes_box *reach);

/* Lists the next colliders in `sweeping->nearby`, from the row at `*place` on, and moves that past
 * them. Returns a bit for each that is to be swept. */
uint32_t motes_find_nearby(motes_sweeping *sweeping, uint32_t *place);

/* Finds the living lanes whose paths, from state.start to state.x, may meet any collider. It is far
 * cheaper than a sweep. False if it cannot tell. Pressing on a surface must not count as a hit. */
bool motes_screen(const motes_batch *batch, const motes_plan *plan,
                  const motes_step_constants *constants, uint64_t suspects[MOTES_BATCH_WORDS]);

/* Adds those of them that may meet a bounded collider to `suspects`. */
void motes_screen_bounded(const motes_batch *batch, const motes_plan *plan,
                          const motes_step_constants *constants, uint64_t *suspects);

/* Whether the sweep takes account of the collider at all. */
static inline bool motes_sweep_heeds(const motes_sweeping *sweeping,
                                     const motes_collider_row *collider) {
    return (collider->layers & sweeping->constants->audience.layers) &&
           !(collider->traits & sweeping->constants->ignored_traits) &&
           (!sweeping->only_killers || collider->response == MOTES_RESPONSE_KILL) &&
           (!sweeping->visitor ||
            sweeping->visitor->wants(sweeping->visitor->context,
                                     (uint32_t)(collider - sweeping->plan->colliders)));
}

#endif
