/* Giving new agents their first goals and headings. */
#ifndef MOTES_STEP_EMIT_AGENTS_H
#define MOTES_STEP_EMIT_AGENTS_H

#include "step/emitter_state.h"

/* Gives a new agent its first goal and its heading. */
void motes_agent_start(const motes_agent_def *def, const motes_geometry_def *route,
                       motes_pool *pool, size_t slot, motes_vec3 birthplace, motes_vec3 velocity);

/* Starts the emitter's last `count` agents again, which a host has just added, from the positions,
 * velocities and goals that it wrote in `columns`. */
void motes_agents_restart(motes_emitter_state *emitter, uint64_t count, const motes_column *columns,
                          size_t column_count);

#endif
