/* Taking particles out of a tile, during a pass. */
#ifndef MOTES_STEP_DEATHS_H
#define MOTES_STEP_DEATHS_H

#include "step/batch.h"
#include "step/emitter_state.h"

/* Records that a collider has killed the batch's lane, which lies in `slot`. */
void motes_note_kill(motes_emitter_state *emitter, size_t slot, motes_batch *batch, uint32_t lane,
                     bool in_last_step);

/* Marks as dead the particles whose life has ended within the world's next `steps` steps, which the
 * tile has taken. Nothing else depends on a particle, so it can be stepped past its death and
 * dropped here. */
void motes_expire_tile(const motes_plan *plan, motes_emitter_state *emitter, uint32_t tile_index,
                       uint32_t steps);

#endif
