/* Matching the bodies of links with the particles in the pools. */
#ifndef MOTES_STEP_SOLVE_LINKED_H
#define MOTES_STEP_SOLVE_LINKED_H

#include "solver/links.h"
#include "step/context.h"

/* Brings the plan and each emitter's `linked` up to date, before the bodies are gathered. */
void motes_links_plan(motes_context *ctx);

/* False if none of its particles has a link. */
bool motes_may_be_linked(const motes_context *ctx, const motes_emitter_state *emitter);

/* Drops the links of particles that have died. Call it wherever some may have. */
void motes_links_drop_dead(motes_context *ctx);

/* After the bodies are gathered: readies a step, and returns whether there are links to solve. */
bool motes_links_begin_step(motes_context *ctx, const motes_runner *runner, float anchor_share,
                            motes_link_step *step);

#endif
