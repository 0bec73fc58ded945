/* The stages of the solver's step, which step.c runs in this order. */
#ifndef MOTES_SOLVER_STAGES_H
#define MOTES_SOLVER_STAGES_H

#include "solver/partitions.h"

static inline const motes_collider_contact *motes_collider_contact_of(const motes_solver *solver,
                                                                      uint32_t body, uint32_t k) {
    return &solver->collider_contacts[k][solver->member_of[body]];
}

/* The entries of a body that are pairs. */
static inline motes_run motes_pairs_of(const motes_solver *solver, uint32_t body) {
    const motes_body_cache *cached = &solver->cache.bodies[body];
    return (motes_run){cached->first,
                       cached->first + cached->count - solver->collider_counts[body]};
}

/* Sorts the members into levels, bodies and partitions. */
void motes_sort_bodies(motes_solver *solver, const motes_runner *runner);

/* The broadphase. Fills the contact cache, with the previous step's impulses as warm starts. */
void motes_find_pairs(motes_solver *solver, const motes_runner *runner);

/* Joins the bodies of every pair, and leaves every node pointing at its root. */
void motes_join_pairs(const motes_solver *solver, uint32_t *parents);

/* The islands that pairs and `constraints` make, in `scratch[0]`. */
const uint32_t *motes_find_islands(motes_solver *solver, const motes_constraints *constraints);

void motes_sleep_islands(motes_solver *solver);

/* Graph colouring, and then the narrowphase, which finds each normal and gap. Leaves out sleeping
 * bodies. Returns whether any contact can bounce. */
bool motes_bundle_contacts(motes_solver *solver, const motes_runner *runner);

/* Brings a span into the CPU's cache. These are real loads, since a CPU drops most of a burst of
 * prefetches. */
static inline void motes_fetch_span(const void *from, const void *to) {
    for (const char *line = from; line < (const char *)to; line += 64) {
        (void)*(const volatile char *)line;
    }
}

/* Takes the impacts of the coming substep one pair at a time, which keeps energy and momentum. */
void motes_bounce(const motes_visit_job *job, motes_partition *partition);

void motes_record_impulses(motes_solver *solver, const motes_partition *partition);

/* Takes from bodies in slow motion the speed that they owe to a faster clock. May set
 * `needs_displacement`. */
void motes_limit_slowed(motes_solver *solver, const motes_runner *runner,
                        const motes_constraints *constraints);

/* Sets the solved velocities aside, and leaves only the motion that colliders and stuck bodies have
 * still to make. `params` is as the step ended. */
void motes_begin_displacement(motes_solver *solver, const motes_runner *runner,
                              const motes_constraints *constraints,
                              const motes_solve_params *params);
void motes_end_displacement(motes_solver *solver);

#endif
