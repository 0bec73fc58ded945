/* A set of links, and the plan by which the solver takes them.
 *
 * The plan follows from the links and the order of their particles, and nothing is carried from
 * step to step, so the links alone are the state. Distance constraints are coloured so that no two
 * of a colour share a link body. Pins, hinges and sliders are joints, which are solved last, one by
 * one.
 *
 * One pass a substep would let a long chain sag. So each particle that hangs from an anchor by
 * links that cannot stretch or break is also tethered to it, by a rope as long as the shortest such
 * path (Kim, Chentanez and Mueller, "Long range attachments", 2012). */
#ifndef MOTES_SOLVER_LINKS_H
#define MOTES_SOLVER_LINKS_H

#include "solver/solver.h"

#include <motes/links.h>

enum {
    /* A round is a graph colour, the overflow that found no colour free, or the tethers. */
    MOTES_LINK_COLOURS = 32,
    MOTES_LINK_OVERFLOW = MOTES_LINK_COLOURS,
    MOTES_TETHERS,
    MOTES_LINK_ROUNDS
};

typedef struct motes_link_record {
    uint64_t id;
    motes_vec3 offset;      /* of `a` from the other end, when it was added */
    motes_vec3 last_anchor; /* after the latest step */
    motes_link_def def;     /* with its length filled in, and a unit axis */
} motes_link_record;

typedef struct motes_joint {
    uint32_t link;
    bool stopped;       /* by a limit, in this substep */
    motes_vec3 impulse; /* summed over the step */
} motes_joint;

typedef struct motes_link_body_entry {
    uint64_t id;
    uint32_t link_body, used;
} motes_link_body_entry;

/* A link body while the plan is made. */
typedef struct motes_link_body_note {
    uint32_t colours; /* a bit for each that is taken */
    uint32_t root;    /* the nearest anchor's link body */
    float reach;      /* from it, along the links */
    bool direct;      /* by one link */
} motes_link_body_note;

typedef struct motes_links {
    uint32_t capacity, count;
    uint64_t last_id;
    motes_link_record *records; /* by rising id */
    motes_link_break *breaks;
    uint32_t first_break, break_count; /* a ring of `capacity` */
    uint64_t lost_breaks;
    uint64_t deaths; /* the world's, when the plan was last checked */
    bool stale;      /* the links have changed since the plan was made */

    /* Link body 0 is a dummy for empty lanes. Particles follow, and from `first_anchor` on,
     * anchors. */
    uint32_t first_anchor, body_count, joint_count;
    uint32_t rounds[MOTES_LINK_ROUNDS + 1]; /* the first bundle of each */
    bool breakable;
    bool time_scaled; /* link bodies may lag, and the springs in the bundles are not those of the
                         defs */
    motes_link_body *bodies;
    uint64_t *ids;       /* of each particle's link body */
    uint32_t *owners;    /* a particle's member, or an anchor's link */
    uint32_t (*ends)[2]; /* each link's two bodies */
    uint32_t *places;    /* each link's place among the distance constraints, or the joints */
    uint32_t *first_end, *body_ends; /* the ends at each link body, as 2 * link + side */
    motes_distance_bundle *bundles;
    motes_joint *joints;

    motes_link_body_entry *table; /* from ids to link bodies */
    uint32_t table_mask;
    motes_link_body_note *notes;
    uint64_t *queue;

    size_t size; /* of the one block, which begins with this struct */
} motes_links;

static inline bool motes_is_joint(const motes_link_def *def) {
    return def->type >= MOTES_LINK_PIN;
}

/* A copy of `links`, which may be null, with room for `capacity`; null if there is no memory. */
motes_links *motes_links_copy(const motes_links *links, const motes_allocator *allocator,
                              uint32_t capacity);
void motes_links_release(motes_links *links, const motes_allocator *allocator);

/* Drops the records whose id has been set to 0. */
void motes_links_sweep(motes_links *links);

/* To plan: begin, offer the live particles in the order of their members, and finish. `offer` tells
 * whether the particle has a link. `finish` fails if it had to drop links: then begin again. */
void motes_plan_begin(motes_links *links);
bool motes_plan_offer(motes_links *links, uint64_t id);
bool motes_plan_finish(motes_links *links);

/* The lengths between which a link keeps its ends. */
motes_range motes_link_span(const motes_link_record *record);

/* A part of `finish`: writes the tethers, and returns how many. */
uint32_t motes_plan_tethers(motes_links *links, motes_distance_bundle *bundles);

/* For a joint, what the kernels solve_distances and relax_distances do for a bundle. */
void motes_solve_joint(motes_links *links, motes_joint *joint, float substep);
void motes_relax_joint(motes_links *links, motes_joint *joint);

/* One step of a planned set whose `owners` are up to date. Broken links are dropped
 * at its end. */
typedef struct motes_link_step {
    motes_links *links;
    const motes_runner *runner;
    int locked_axis;
    double end_time;
    float anchor_share; /* of the way that the anchors have still to go */
    uint32_t substeps_done;
} motes_link_step;

motes_constraints motes_link_constraints(motes_link_step *step);

#endif
