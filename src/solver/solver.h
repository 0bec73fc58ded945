/* The constraint solver: sequential impulses over a few substeps.
 *
 * The caller fills in the members, in any repeatable order. The solver sorts them into bodies, so
 * that neighbours in space are neighbours in memory, and leaves each one's velocity and travel. */
#ifndef MOTES_SOLVER_SOLVER_H
#define MOTES_SOLVER_SOLVER_H

#include "spatial/grid.h"

#include <motes/contacts.h>

/* A particle as it enters a step. The solver has one clock, the world's. To it, a particle with a
 * time scale s moves s times as fast and has 1 / s^2 of its mass. So contacts conserve the kinetic
 * energy that particles have in their own time, loads stay the same, and a frozen one is fixed. */
typedef struct motes_member {
    motes_body body;
    motes_vec3 kick; /* what the forces add to its velocity over the whole step */
    float radius;
    uint32_t group, mask; /* a group of 0 touches no other body */
    uint32_t memo;        /* 1 + its body in the previous step, or 0 */
    uint16_t walls;       /* how many are near it */
    bool restless;        /* it never sleeps: it has a link, or only seems still in slow motion */
} motes_member;
_Static_assert(sizeof(motes_member) == 64, "members are read out of order, a cache line each");

enum {
    MOTES_MOST_WALLS = 4, /* for each body; the nearest are kept */
    MOTES_PAIRS_EACH = 8, /* on average, so that a body may have twice as many neighbours */
    MOTES_ENTRIES_EACH = MOTES_PAIRS_EACH + MOTES_MOST_WALLS,
    MOTES_MOST_LEVELS = 4
};

/* Even a body at rest reaches this share of its radius beyond itself. */
#define MOTES_SKIN 0.03f

/* A collider near a member, as a plane. */
typedef struct motes_wall {
    motes_vec3 normal, velocity; /* the velocity that it hands over: see motes_handover */
    float gap, friction, restitution;
    float lag;               /* 1 less its handover */
    float shove;             /* how far it moves the member beyond what that velocity does */
    uint32_t collider, side; /* these tell it from the member's others in the next step */
} motes_wall;

/* The bodies of about one size, from `first` on. */
typedef struct motes_level {
    uint32_t first;
    motes_grid grid;
} motes_level;

typedef struct motes_solver {
    uint32_t room, count;
    uint64_t step;
    float length; /* of the step */
    uint32_t substeps;
    float substep; /* its length */
    motes_contacts_def settings;
    bool touching;   /* bodies collide with each other */
    bool filtered;   /* some groups and masks keep them from it */
    int locked_axis; /* 0 to 2, or -1 */
    float
        host_pace; /* the share of the host's time that the step covers; less than 1 after a drop */
    bool paced;    /* some member may have a time scale; only then are the two arrays of them set */
    bool outrun;   /* something moves bodies farther in this step than its velocity does */
    bool shoving;  /* the step is solved, and these substeps make up that difference */

    /* By member. */
    motes_member *members;
    float *position[3]; /* where the step began */
    float *reach;
    float *time_scales;
    motes_wall *walls[MOTES_MOST_WALLS];
    uint32_t *body_of;

    /* By body. */
    uint32_t *member_of;
    motes_body *bodies;
    motes_travel *travel;
    motes_body *pushes; /* what forces and contacts added to each in the last substep */
    motes_body *solved; /* `bodies`, set aside while shoving */
    float *paces;       /* as in motes_solving */
    motes_sphere *spheres;
    motes_reaches reaches;
    uint32_t *memo_of; /* as in motes_member */
    uint8_t *wall_counts;
    uint32_t *scratch[2];

    motes_contact_cache ledger, past; /* between steps, only `past` means anything */
    motes_contact_stats stats;        /* of the latest step */

    motes_level levels[MOTES_MOST_LEVELS]; /* the smallest first */
    uint32_t level_count;
    char *grids;
    struct motes_district *districts; /* and after them, one for the pairs that span districts */
    uint32_t district_count;
    uint32_t *owners; /* by entry: its body */
    uint8_t *colours;
    motes_bundle *bundles;
    motes_bundle_walls *bundle_walls;

    void *block;
    size_t block_size;
} motes_solver;

/* Another kind of constraint. It reads `position` and `travel`, and changes only the velocities in
 * `bodies`. Impulses are per substep. */
typedef struct motes_constraints {
    void *context;
    /* When the bodies are in order, and again before shoving. It may set `outrun`. */
    void (*prepare)(void *context, motes_solver *solver);
    void (*solve)(void *context, motes_solver *solver); /* last before the bodies travel */
    void (*relax)(void *context, motes_solver *solver); /* after they have, with no bias */
    void (*store)(void *context, motes_solver *solver); /* when the step's impulses are known */
    /* Calls motes_join_bodies for those that can force a velocity on each other. */
    void (*join)(void *context, const motes_solver *solver, uint32_t *parents);
    /* Calls motes_note_shove for the bodies that it is about to shove. */
    void (*note_shoves)(void *context, motes_solver *solver);
    void (*finish)(void *context, motes_solver *solver); /* once, at the end */
} motes_constraints;

/* Grows a solver, which may be all zeros. What it remembers stays, and on failure everything does.
 */
motes_status motes_solver_grow(motes_solver *solver, const motes_allocator *allocator,
                               uint64_t room);
void motes_solver_release(motes_solver *solver, const motes_allocator *allocator);

/* For a change that a sleeping body would not notice, such as one of friction. `solver` may be
 * null. */
void motes_solver_wake_all(motes_solver *solver);

/* Islands are a forest in `parents`, in which body b is node b + 1. */
void motes_join_bodies(uint32_t *parents, uint32_t a, uint32_t b);

/* What acts on a body's island while the solver is shoving. */
typedef struct motes_shove {
    motes_vec3 velocity; /* the mean of its shoves */
    float load;          /* the sum of the forces on its bodies, N */
} motes_shove;

void motes_note_shove(motes_solver *solver, uint32_t body, motes_vec3 velocity);
motes_shove motes_shove_on(const motes_solver *solver, uint32_t body);

/* For a step of `length` with bodies of `radius`, which may be infinite. */
uint32_t motes_enough_substeps(float length, float radius, bool linked);

/* `others` may be null. */
void motes_solver_step(motes_solver *solver, const motes_runner *runner,
                       const motes_constraints *others);

#endif
