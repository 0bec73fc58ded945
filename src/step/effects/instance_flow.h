/* When an effect's emitter gives birth for one instance. It all follows from the instance's
 * time, so an instance keeps no counters.
 *
 * Keyframes and a window's `from` and `to` are in the instance's time. The emitter's own runs
 * `time_scale` times as fast. */
#ifndef MOTES_STEP_EFFECTS_INSTANCE_FLOW_H
#define MOTES_STEP_EFFECTS_INSTANCE_FLOW_H

#include "step/emit/flow.h"

/* As motes_window_in. */
motes_interval motes_instance_window(const motes_emitter_state *emitter,
                                     const motes_instance_state *instance, uint64_t step);

/* The births by rate in a window from motes_instance_window. */
motes_flow motes_instance_flow(const motes_emitter_state *emitter, motes_interval window);

/* Whether an emitter with no parent has births after this time of an instance's. */
bool motes_has_births_after(const motes_emitter_state *emitter, double time);

#endif
