/* The survey estimates each emitter's demand: what it would keep alive with nothing thinned, from
 * what has been seen of its particles.
 *
 * After its share changes, an emitter's population is a mix of old and new for a lifetime, and its
 * descendants' for longer. Going by it then is what would make the governor swing. So the figures
 * are held until the particles from before the change have died.
 *
 * All this is the host's measurement: it is in no snapshot or log. */
#ifndef MOTES_WORLD_GOVERNOR_SURVEY_H
#define MOTES_WORLD_GOVERNOR_SURVEY_H

#include "step/emitter_state.h"

/* Brings the demand of every emitter up to date. A particle's step costs `markup` times its
 * price. */
void motes_survey_demand(motes_world *world, double markup);

/* Whether a surveyed emitter that has lost all its births still has particles that will go. */
bool motes_demand_lingers(const motes_emitter_state *emitter);

/* Returns the throttle with which a surveyed emitter keeps at most `share` of its population, and
 * notes the change. Its parent must have been through this first. */
float motes_demand_keep(const motes_world *world, motes_emitter_state *emitter, double share);

#endif
