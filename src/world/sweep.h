/* Finding where a batch's paths meet the colliders. */
#ifndef MOTES_WORLD_SWEEP_H
#define MOTES_WORLD_SWEEP_H

#include "world/batch.h"
#include "world/surface.h"

/* `side` tells apart the walls of one container. */
typedef void motes_surface_visitor(void *context, const motes_contacts *hits, uint32_t side);

/* Which piece of which collider's step a lane has hit; see pieces.h. */
typedef struct motes_piece_hit {
    uint32_t collider; /* its place; not that of the lane's hit, if that is on one with no pieces */
    float left_before, left_after;
    /* Whether the hit has a turning surface's true normal and velocity, and not those of the piece.
     * The next round must still start from the piece's own `ride`. */
    bool is_true;
    motes_vec3 ride;
} motes_piece_hit;

typedef struct motes_sweeping {
    motes_batch *batch;
    const motes_world *world;
    const motes_dynamics *dynamics;
    motes_contacts contacts;
    motes_paths paths;
    float margin; /* no radius is larger */
    bool
        instant; /* the paths take no time, so a moving collider stands where it is as they start */
    /* Each path runs from its end, as the step ends, to its start. */
    bool backwards;
    bool only_killers;
    bool met_pieces; /* a path has come near a collider in pieces; only then are these two set */
    motes_piece_hit hit_piece[MOTES_BATCH];
    float ridden_piece[MOTES_BATCH]; /* `left_after` of the piece that the lane hit last round */
    /* If set, it is told of each surface that lanes meet, and then they go on to the next. */
    motes_surface_visitor *visitor;
    void *context;
} motes_sweeping;

void motes_sweep_begin(motes_sweeping *c, motes_batch *batch, const motes_world *world,
                       const motes_dynamics *dynamics, const motes_lanes acceleration[3]);

/* Whether a backward sweep meets the collider: a sheet that moves or a solid that turns, if its
 * step is taken whole. */
bool motes_sweeps_backwards(const motes_collider_record *collider, const motes_placed *placed);

/* Leaves each lane's first hit in `contacts`. Returns whether there is any. */
bool motes_sweep(motes_sweeping *c);

/* Reports every surface that the paths meet, and not only the first. Changes no path. */
void motes_visit_surfaces(motes_batch *batch, const motes_world *world,
                          const motes_dynamics *dynamics, float largest_radius,
                          motes_surface_visitor *visitor, void *context);

#endif
