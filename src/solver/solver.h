/* The constraint solver: sequential impulses with warm starts (Catto, "Iterative dynamics with
 * temporal coherence", 2005), over a few substeps (Macklin et al., "Small steps in physics
 * simulation", 2019).
 *
 * The caller fills in the members, in any repeatable order. The solver sorts them into bodies, so
 * that neighbours in space are neighbours in memory, and leaves each one's velocity and travel.
 * Members that are on the shelf (shelf.h) get no body. */
#ifndef MOTES_SOLVER_SOLVER_H
#define MOTES_SOLVER_SOLVER_H

#include "solver/cache.h"
#include "solver/colliders/surfaces.h"
#include "solver/fast/movers.h"
#include "solver/liquid/liquid.h"
#include "spatial/grid.h"

#include <motes/contacts.h>

#define MOTES_EARTH_GRAVITY 9.81f /* m/s^2: the scale that defaults and presets assume */

enum {
    MOTES_MOST_LEVELS = 4
};

/* The bodies of about one size, from `first` on. */
typedef struct motes_level {
    uint32_t first;
    motes_grid grid;
} motes_level;

typedef struct motes_pair_impact {
    motes_vec3 position, normal, velocity; /* as in motes_event */
    float moment;                          /* a share of the step */
    uint32_t other;                        /* a member */
    /* The solver's caller fills these in. */
    uint32_t place;
    uint64_t id, emitter;
} motes_pair_impact;

/* Each member's hardest in the latest step. */
typedef struct motes_pair_impacts {
    motes_pair_impact *at; /* valid only where the speed is above 0 */
    float *speeds;
    uint32_t capacity;
    bool listening; /* in this step; only then may they be noted */
} motes_pair_impacts;

typedef struct motes_solver {
    uint32_t capacity, member_count;
    uint32_t count;   /* of bodies */
    uint32_t no_body; /* a body of zeros, after all the others and the dummies */
    uint64_t step;
    float dt;
    uint32_t substeps;
    float substep;      /* dt / substeps */
    float least_radius; /* of any body with contacts; it may be infinite */
    float mass_ratio;   /* of the heaviest of them to the lightest */
    motes_contacts_def settings;
    bool has_contacts;       /* bodies collide with each other */
    bool filtered;           /* some pairs may be ruled out by group and mask */
    int locked_axis;         /* 0 to 2, or -1 */
    float host_time_scale;   /* below 1 if the host's frame has dropped steps */
    bool time_scaled;        /* only then are the two arrays of time scales set */
    bool needs_displacement; /* something moves bodies farther than its velocity does */
    bool displacing;         /* the displacement pass is running */
    /* Null if no member has a material. Else it fills `grips`, once the bodies are in order. */
    void (*set_grips)(const void *context, struct motes_solver *solver);
    const void *grips_context;
    bool bouncy; /* some pair of bodies has restitution, or very unequal masses */

    const motes_solver_surface *surfaces; /* by the collider's row */
    bool surfaces_move;

    /* By member. */
    motes_member *members;
    float *position[3]; /* where the step began */
    float *reach;
    float *time_scales;
    motes_collider_plane *collider_planes[MOTES_MAX_COLLIDER_CONTACTS];
    uint32_t *body_of;

    /* By body. */
    uint32_t *member_of;
    motes_body *bodies;
    motes_travel *travel;
    motes_body *deltas;      /* what forces and contacts added to each in the last substep */
    motes_body *solved;      /* `bodies`, set aside while displacing */
    float *body_time_scales; /* as in motes_solve_params */
    motes_sphere *spheres;   /* as the step begins */
    motes_sphere *places;    /* in the present substep; before the first, each one's kick in it */
    motes_grip *grips;
    float *brakes;
    motes_reaches reaches;
    uint8_t *collider_counts;
    uint32_t *scratch;
    uint32_t *disturbed; /* by island, while choosing which sleep */
    uint32_t *entrants;  /* beside a shelf, the members that are to be bodies */

    motes_body_cache *rows;
    uint32_t *successors;      /* by row, as in motes_carrying */
    motes_contact_cache cache; /* of the latest step. It lies after the shelf's */
    motes_shelf shelf;
    motes_contact_cache old_caches[2]; /* the shelf's and the other, as the step began */
    uint32_t first_row;                /* of body 0 */
    bool had_sleepers;                 /* among its bodies, in the step before */
    bool draws_on_shelf;               /* some body's old row is in the first of `old_caches` */
    motes_contact_stats stats;         /* of the latest step */

    motes_level levels[MOTES_MOST_LEVELS]; /* the smallest first */
    uint32_t level_count;
    uint32_t *keys, *starts;            /* of their grids, whose positions are those of `reaches` */
    struct motes_partition *partitions; /* and after them, one for the pairs that span partitions */
    uint32_t partition_count;
    motes_entries entries;
    uint32_t *spare; /* the entries' memory, for use before the broadphase and while displacing */
    motes_bundle *bundles;
    motes_bundle_colliders *end_of_bundles;
    motes_movers movers;

    motes_pair_impacts impacts; /* not in the block, since few worlds want them */

    motes_liquid *liquid; /* null until some pool can hold one */
    bool flows;           /* the liquid has particles in this step */

    void *block;
    size_t block_size;
} motes_solver;

/* Hooks for constraints other than contacts. They read `position` and `travel`, and change only the
 * velocities in `bodies`. Impulses are per substep. */
typedef struct motes_constraints {
    void *context;
    /* When the bodies are in order, and again before displacing. It may set `needs_displacement`.
     */
    void (*prepare)(void *context, motes_solver *solver);
    /* Adds `sign` times what `solve` is expected to add. Contacts are solved with that in place, or
     * a body that links hold would seem to give way to them, and they could bear no load. */
    void (*anticipate)(void *context, motes_solver *solver, float sign);
    void (*solve)(void *context, motes_solver *solver); /* last before the bodies travel */
    void (*relax)(void *context, motes_solver *solver); /* after they have, with no bias */
    void (*store)(void *context, motes_solver *solver); /* when the step's impulses are known */
    /* Calls motes_join_bodies for those that can force a velocity on each other. */
    void (*join)(void *context, const motes_solver *solver, uint32_t *parents);
    /* Calls motes_note_displacement for the bodies that it is about to displace. */
    void (*note_displacements)(void *context, motes_solver *solver);
    void (*finish)(void *context, motes_solver *solver); /* once, at the end */
} motes_constraints;

/* Grows a solver, which may be all zeros, and keeps its contact cache. A failure changes
 * nothing. */
motes_status motes_solver_grow(motes_solver *solver, const motes_allocator *allocator,
                               uint64_t capacity);
void motes_solver_release(motes_solver *solver, const motes_allocator *allocator);

/* For a change that a sleeping body would not notice, such as one of friction. `solver` may be
 * null. */
void motes_solver_wake_all(motes_solver *solver);

/* Makes `cache` an empty one, after the shelf's. */
void motes_open_cache(motes_solver *solver);

/* Islands are a forest in `parents`, in which body b is node b + 1. */
void motes_join_bodies(uint32_t *parents, uint32_t a, uint32_t b);

/* What acts on a body's island while the solver is displacing. */
typedef struct motes_displacement {
    motes_vec3 velocity; /* the mean of its displacements */
    float load;          /* the sum of the forces on its bodies, N */
} motes_displacement;

void motes_note_displacement(motes_solver *solver, uint32_t body, motes_vec3 velocity);
motes_displacement motes_displacement_of(const motes_solver *solver, uint32_t body);

/* The substeps for a step of `dt`. `radius` is the smallest of any body with contacts, and may be
 * infinite. `mass_ratio` is that of the heaviest of them to the lightest. */
uint32_t motes_enough_substeps(float dt, float radius, float mass_ratio, bool linked);

/* `constraints` may be null. */
void motes_solver_step(motes_solver *solver, const motes_runner *runner,
                       const motes_constraints *constraints);

#endif
