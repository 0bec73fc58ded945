/* A world's links, and how they keep up with its particles. */
#ifndef MOTES_WORLD_LINKS_H
#define MOTES_WORLD_LINKS_H

#include "interact/links.h"
#include "world/emission.h"
#include "world/log_format.h"

/* Checks all but whether its particles are alive. */
motes_status motes_check_link(const motes_link_def *def);

/* Makes room for `more` links, and lets an emitter's particles have some. */
motes_status motes_links_reserve(motes_world *world, uint64_t more);
motes_status motes_links_allow(motes_world *world, motes_source *source);

/* False if none of its particles has a link. */
bool motes_may_be_linked(const motes_world *world, const motes_source *source);

/* Drops the links of particles that have died. Call it wherever some may have. */
void motes_links_mourn(motes_world *world);

/* Brings the plan and each emitter's `linked` up to date, before the bodies are gathered. */
void motes_links_plan(motes_world *world);

/* Once they have been: readies a step, and tells whether there are links to solve. */
bool motes_links_seat(motes_world *world, const motes_runner *runner, float anchor_share,
                      motes_link_step *step);

/* Makes again the call that a record of the replay log describes. */
motes_status motes_links_replay(motes_world *world, motes_log_header header, const char *body);

#endif
