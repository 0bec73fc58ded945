/* The route of particles that only a `force` rule, gravity and uniform drag act on, with nothing to
 * hit. It gives the bits that the stages would, without their cost for each batch. */
#ifndef MOTES_STEP_RULES_FLIGHT_H
#define MOTES_STEP_RULES_FLIGHT_H

#include "step/span.h"

static inline bool motes_flies_by_rule(const motes_step_constants *constants,
                                       const motes_plan *plan) {
    return constants->has_rule_force && !constants->has_fields && !constants->has_drags &&
           !constants->collides && constants->method->scheme == MOTES_KICK_DRIFT &&
           !constants->method->needs_last_dt && plan->locked_axis < 0 && constants->dt > 0;
}

/* Takes `count` of the pool's slots from `first` through one step of the pass. */
void motes_fly_by_rule(motes_span *span, size_t first, uint32_t count, uint32_t step,
                       bool looks_ahead);

#endif
