/* The stages of the solver's step, which step.c runs in this order. */
#ifndef MOTES_SOLVER_STAGES_H
#define MOTES_SOLVER_STAGES_H

#include "solver/colliders/contact.h"
#include "solver/partitions.h"

enum {
    MOTES_BODIES_AT_ONCE = 128 /* stay in L1 from one stage to the next */
};

/* The entries of a body that are pairs. */
static inline motes_run motes_pairs_of(const motes_solver *solver, uint32_t body) {
    const motes_run all = solver->entries.of[body];
    return (motes_run){all.first, all.end - solver->collider_counts[body]};
}

static inline bool motes_may_touch(const motes_solver *solver, uint32_t first, uint32_t second) {
    const motes_member *a = &solver->members[solver->member_of[first]],
                       *b = &solver->members[solver->member_of[second]];
    return !solver->filtered || ((a->group & b->mask) && (b->group & a->mask));
}

/* Whether the broadphase has made a contact of them, if it had room. */
static inline bool motes_are_within_reach(const motes_solver *solver, uint32_t a, uint32_t b) {
    const motes_vec3 between = vec3_sub(solver->spheres[a].centre, solver->spheres[b].centre);
    const float reach = solver->reaches.reach[a] + solver->reaches.reach[b];
    return vec3_dot(between, between) < reach * reach;
}

/* Whether a body can be a mover. */
static inline bool motes_can_strike(const motes_solver *solver, uint32_t body) {
    return !solver->filtered || solver->members[solver->member_of[body]].group != 0;
}

/* Sorts the members into levels, bodies and partitions. */
void motes_sort_bodies(motes_solver *solver, const motes_runner *runner);

/* The broadphase, which fills the entries. */
void motes_find_pairs(motes_solver *solver, const motes_runner *runner);

/* Joins the bodies of every pair, and leaves every node pointing at its root. */
void motes_join_pairs(const motes_solver *solver, uint32_t *parents);

/* The islands that pairs and `constraints` make, in `scratch`. */
const uint32_t *motes_find_islands(motes_solver *solver, const motes_constraints *constraints);

enum {
    MOTES_STEPS_BETWEEN_CHECKS = 8 /* for sleep, while nothing sleeps. A check takes two steps */
};

static inline bool motes_may_sleep(const motes_solver *solver) {
    return solver->has_contacts && solver->settings.sleep_speed > 0;
}

/* Makes the bodies' new rows in `rows`, from the old ones that `old_rows` names as members do. */
void motes_time_rests(const motes_solver *solver, motes_run run, const uint32_t *old_rows,
                      motes_body_cache *rows);

void motes_sleep_islands(motes_solver *solver);

/* Ends a step. It adds the shelf to the statistics, and may make one. */
void motes_shelve_sleepers(motes_solver *solver);

/* Graph colouring, warm starts and the narrowphase. Leaves out sleeping
 * bodies. Returns whether any contact can bounce. */
bool motes_bundle_contacts(motes_solver *solver, const motes_runner *runner,
                           const motes_solve_params *params);

/* The narrowphase, for bundles that have their bodies and warm starts. It leaves in each body's
 * travel the push that its deep overlaps give it. */
void motes_prepare_contacts(const motes_visit_job *job, motes_partition *partition);

/* Once all partitions are prepared: limits those pushes, and lets each body's load act on its spin.
 */
void motes_prepare_bodies(motes_solver *solver, const motes_kernels *kernels, motes_run run,
                          bool has_pushes);

static inline motes_body_arrays motes_arrays_of(const motes_solver *solver) {
    return (motes_body_arrays){solver->bodies, solver->deltas,
                               solver->travel, solver->spheres,
                               solver->places, solver->set_grips ? solver->grips : NULL,
                               solver->brakes};
}

/* Pairs the bodies that begin the step as movers, and keeps what they will hit from sleeping. */
void motes_find_movers(motes_solver *solver, const motes_kernels *kernels);

/* Marks those of a run of at most MOTES_BODIES_AT_ONCE that will leave their corridors in the
 * substep that begins at `elapsed`. */
void motes_mark_strays(motes_solver *solver, const motes_kernels *kernels, motes_run run,
                       float elapsed);
/* Gives each of those a new corridor, and adds its pairs to the list. */
void motes_follow_strays(motes_solver *solver, const motes_kernels *kernels, float elapsed);
/* Both, for one that has just been struck. */
void motes_follow_struck(motes_solver *solver, const motes_kernels *kernels, uint32_t body,
                         float elapsed);

/* The first time from `time` on at which their corridors meet, or INFINITY if they do not. */
float motes_time_of_meeting(const motes_solver *solver, uint32_t a, uint32_t b, float time);

/* Once the other contacts are in their bundles. */
void motes_open_late_contacts(motes_solver *solver);
void motes_add_late_contact(motes_solver *solver, uint32_t a, uint32_t b);

/* Takes the impacts of fast pairs in the coming substep, in order of time. */
void motes_strike_fast_pairs(motes_solver *solver, const motes_kernels *kernels,
                             const motes_solve_params *params);

/* Brings a span into the CPU's cache. These are real loads, since a CPU drops most of a burst of
 * prefetches. */
static inline void motes_fetch_span(const void *from, const void *to) {
    for (const char *line = from; line < (const char *)to; line += 64) {
        (void)*(const volatile char *)line;
    }
}

/* Takes the impacts of the coming substep one pair at a time, which keeps energy and momentum. */
void motes_bounce(const motes_visit_job *job, motes_partition *partition);

/* Notes the impacts that the contacts of the coming substep will absorb. It changes no body. */
void motes_note_soft_impacts(const motes_visit_job *job, motes_partition *partition);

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
