/* The particles that go through the constraint solver: taking them out of their pools before the
 * tiles are stepped, and putting them back in place of the tiles' own motion. */
#ifndef MOTES_WORLD_BODIES_H
#define MOTES_WORLD_BODIES_H

#include "interact/solver.h"
#include "world/batch.h"
#include "world/span_step.h"

/* What a pool needs for its particles to be bodies. */
#define MOTES_BODY_COMPONENTS                                                                      \
    (MOTES_COMPONENT_BIT(MOTES_C_MEMO) | MOTES_COMPONENT_BITS(MOTES_C_ORIENTATION, 4) |            \
     MOTES_COMPONENT_BITS(MOTES_C_SPIN, 3))

/* The solver lets bodies sink a little into colliders. The sweep that follows, to stop what it has
 * missed, uses this share of the radius so as not to fight it. */
#define MOTES_CORE_SHARE 0.8f

/* The solver takes a smaller time scale, other than 0, as this one, or masses would overflow. */
#define MOTES_LEAST_PACE 1e-8f

/* Whether its particles are bodies. They can be once motes_provide has given the pool
 * MOTES_BODY_COMPONENTS, which also makes room for them in the solver. */
bool motes_wants_bodies(const motes_world *world, const motes_source *source);

/* Makes room in the solver for `slots` particles in all. */
motes_status motes_bodies_reserve(motes_world *world, uint64_t slots);
/* The same for every pool that can have bodies, and `source`, which may not be listed yet. */
motes_status motes_bodies_provide(motes_world *world, const motes_source *source);
void motes_bodies_release(motes_world *world);

/* Sets each emitter's `solved`, and solves the step that is about to be taken. Its dynamics must be
 * up to date. Returns whether there was anything to solve for. */
bool motes_solve_bodies(motes_world *world);

/* The member number of the particle in a slot of a `solved` emitter, while the solver runs. */
uint32_t motes_member_in(const motes_source *source, size_t slot);

/* Fills in an emitter's members. Its pool must have no gaps. */
void motes_gather_bodies(const motes_world *world, const motes_source *source);

/* Gives the batch at slot `first` the paths and spins that the solver found. */
void motes_scatter_bodies(const motes_span *span, motes_batch *batch, size_t first);

/* After the batch's step: the impacts on colliders that the solver took. */
void motes_note_wall_impacts(const motes_span *span, motes_batch *batch, size_t first);

#endif
