/* Which particles go through the constraint solver, and under which numbers. */
#ifndef MOTES_STEP_SOLVE_MEMBERS_H
#define MOTES_STEP_SOLVE_MEMBERS_H

#include "base/parallel.h"
#include "step/emitter_state.h"

/* What a pool needs for its particles to be bodies. */
#define MOTES_BODY_COMPONENTS                                                                      \
    (MOTES_COMPONENT_BIT(MOTES_C_LAST_BODY) | MOTES_COMPONENT_BITS(MOTES_C_ORIENTATION, 4) |       \
     MOTES_COMPONENT_BITS(MOTES_C_SPIN, 3))

/* Whether an emitter's particles collide with others, in a world that has contacts or not. */
static inline bool motes_has_contacts(bool has_contacts, const motes_emitter_def *def) {
    return has_contacts && def->contact_group != 0;
}

/* Whether its particles are bodies. They can be once motes_provide has given the pool
 * MOTES_BODY_COMPONENTS, which also makes room for them in the solver. */
static inline bool motes_wants_bodies(bool has_contacts, const motes_emitter_state *emitter) {
    return emitter->linked || motes_has_contacts(has_contacts, &emitter->def);
}

/* What a pool needs for its particles to have contacts. */
static inline uint64_t motes_contact_components(const motes_emitter_def *def) {
    return def->material.liquid ? MOTES_COMPONENT_BIT(MOTES_C_LOAD) : MOTES_BODY_COMPONENTS;
}

/* Whether its particles go to the solver's liquid, in place of its bodies. Links need bodies. */
static inline bool motes_is_liquid(bool has_contacts, const motes_emitter_state *emitter) {
    return emitter->def.material.liquid && !emitter->linked &&
           motes_has_contacts(has_contacts, &emitter->def);
}

static inline bool motes_can_have_bodies(const motes_emitter_state *emitter) {
    return (emitter->pool.components & MOTES_BODY_COMPONENTS) == MOTES_BODY_COMPONENTS;
}

/* While its sleepers are excused from steps, an emitter is taken this many slots at a time. */
enum {
    MOTES_EXCUSED_BATCH = 64
};

/* The member number of the particle in a slot of a `solved` emitter, while the solver runs. */
static inline uint32_t motes_member_in(const motes_emitter_state *emitter, size_t slot) {
    const motes_pool *pool = &emitter->pool;
    return emitter->first_member + pool->before[slot / pool->tile_slots] +
           (uint32_t)(slot % pool->tile_slots);
}

/* Closes the pool's gaps, so that a particle's member number follows from its slot. */
void motes_line_up_members(const motes_runner *runner, motes_pool *pool);

#endif
