/* Obstacles that are low enough to stand on, such as a lift that rests on the walkable surface. */
#ifndef MOTES_STEP_AGENTS_PLATFORMS_H
#define MOTES_STEP_AGENTS_PLATFORMS_H

#include "step/agents/stride.h"

/* Raises the walkers of `on_surface` onto any that is under their feet. They keep their routes over
 * one that rests, and leave the surface with one that moves. */
void motes_board_platforms(const motes_striding *s, const uint64_t *on_surface);

#endif
