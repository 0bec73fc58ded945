/* Taking particles out of a tile, during a pass. */
#ifndef MOTES_STEP_DEATHS_H
#define MOTES_STEP_DEATHS_H

#include "step/batch.h"
#include "step/emitter_state.h"

/* Where a batch notes the kills of a pass's last step, for the slots from `first` on. A velocity
 * waits in the slot's start, which is not stored until motes_note_kill has taken it. */
static inline motes_kills motes_kills_in(const motes_pool *pool, size_t first) {
    float *const *start = pool->column + MOTES_C_START, *moment = pool->column[MOTES_C_KILL_MOMENT];
    return (motes_kills){moment ? moment + first : NULL,
                         {start[0] + first, start[1] + first, start[2] + first}};
}

/* Only one that is killed in the last step of its leg is kept for events and frames. */
void motes_mark_killed(motes_pool *pool, size_t slot, bool in_last_step);

/* Records that a collider has killed the batch's lane, which lies in `slot`. */
void motes_note_kill(motes_emitter_state *emitter, size_t slot, motes_batch *batch, uint32_t lane,
                     bool in_last_step);

/* Marks as dead the particles whose life has ended within the world's next `steps` steps, which the
 * tile has taken. Nothing else depends on a particle, so it can be stepped past its death and
 * dropped here. */
void motes_expire_tile(const motes_plan *plan, motes_emitter_state *emitter, uint32_t tile_index,
                       uint32_t steps);

#endif
