/* An impact as a `collision` rule sees it, and the rest of the step after the rule has changed it.
 *
 * An impact's record has the velocities that the particle would end the step with. The rule is
 * given those at the impact itself, so that a bounce that it works out keeps its energy. */
#ifndef MOTES_STEP_RULES_REBOUND_H
#define MOTES_STEP_RULES_REBOUND_H

#include "step/rules/slots.h"

typedef struct motes_rebound {
    motes_vec3 incoming, outgoing;
    motes_vec3 acceleration;
    motes_vec3 gain; /* what that adds to the velocity by the end of the step */
    float seconds;   /* from the impact to that end */
} motes_rebound;

motes_rebound motes_rebound_of(const motes_ruled_slots *slots, size_t slot);

/* Whether the rest of the step can be taken again. It cannot if the solver, the ground under a
 * walker or a moving collider has a say in where the particle is. */
bool motes_can_resume(const motes_ruled_slots *slots, size_t slot);

/* Takes the `lanes` from `first` through the rest of the step, and the colliders. The pool holds
 * their positions and velocities at the impact. */
void motes_resume(const motes_ruled_slots *slots, size_t first,
                  const uint64_t lanes[MOTES_BATCH_WORDS]);

#endif
