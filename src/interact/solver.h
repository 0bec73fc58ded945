/* The constraint solver: sequential impulses over a few substeps.
 *
 * The caller fills in the members, in any repeatable order. The solver sorts them into bodies, so
 * that neighbours in space are neighbours in memory, and leaves each one's velocity and travel. */
#ifndef MOTES_INTERACT_SOLVER_H
#define MOTES_INTERACT_SOLVER_H

#include "interact/runner.h"
#include "kernels/body.h"
#include "kernels/kernels.h"

/* A particle as it enters a step. */
typedef struct motes_member {
    motes_body body;
    motes_vec3 kick; /* what the forces add to its velocity over the whole step */
    float radius;
    uint32_t group, mask; /* a group of 0 touches no other body */
    uint32_t memo;        /* 1 + its body in the previous step, or 0 */
    uint16_t walls;       /* how many are near it */
    bool restless;        /* it never sleeps. Set it for a particle that has a link */
} motes_member;

typedef struct motes_solver {
    uint32_t room, count;
    float length; /* of the step */
    uint32_t substeps;
    float substep; /* its length */

    /* By member. */
    motes_member *members;
    float *position[3]; /* where the step began */
    uint32_t *body_of;

    /* By body. */
    uint32_t *member_of;
    motes_body *bodies;
    motes_travel *travel;
    motes_body *pushes; /* what forces and contacts added to each in the last substep */

    void *block;
    size_t block_size;
} motes_solver;

/* Another kind of constraint. It reads `position` and `travel`, and changes only the velocities in
 * `bodies`. Impulses are per substep. */
typedef struct motes_constraints {
    void *context;
    void (*prepare)(void *context, motes_solver *solver); /* once, when the bodies are in order */
    void (*warm_start)(void *context, motes_solver *solver); /* first in each substep */
    void (*solve)(void *context, motes_solver *solver);      /* last before the bodies travel */
    void (*relax)(void *context, motes_solver *solver);      /* after they have, with no bias */
    void (*store)(void *context, motes_solver *solver);      /* once, at the end */
} motes_constraints;

/* Grows a solver, which may be all zeros. What it remembers stays, and on failure everything does.
 */
motes_status motes_solver_grow(motes_solver *solver, const motes_allocator *allocator,
                               uint64_t room);
void motes_solver_release(motes_solver *solver, const motes_allocator *allocator);

/* `others` may be null. */
void motes_solver_step(motes_solver *solver, const motes_runner *runner,
                       const motes_constraints *others);

#endif
