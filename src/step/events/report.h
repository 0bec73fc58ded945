/* Reporting an emitter's events to the host. */
#ifndef MOTES_STEP_EVENTS_REPORT_H
#define MOTES_STEP_EVENTS_REPORT_H

#include "step/context.h"

/* Adds the emitter's events of the step that has just been taken; see motes_read_step_events. */
void motes_events_report(motes_context *ctx, const motes_plan *plan,
                         const motes_emitter_state *emitter);

/* Adds the births of a new emitter's first particles. */
void motes_events_report_opening(motes_context *ctx, motes_emitter_state *emitter, uint32_t count);

/* Takes those births back, when the emitter is about to be emptied or prewarmed. */
void motes_events_forget(motes_context *ctx, const motes_emitter_state *emitter);

#endif
