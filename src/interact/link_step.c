/* The links' part in the solver's substeps. They work on knots, which are copies of the bodies that
 * keep their order from step to step, so that the bundles need not be rewritten. */
#include "interact/links.h"

enum {
    KNOT_EFFORT = 3,
    BUNDLE_EFFORT = 8 * MOTES_TIES
};

typedef struct sweep {
    const motes_link_step *step;
    motes_solver *solver;
    bool pulls; /* or else stills */
    motes_ties *bundles;
    const motes_kernels *kernels;
} sweep;

static void load_knots(void *context, uint64_t first, uint64_t end, uint32_t task) {
    const sweep *s = context;
    const motes_links *links = s->step->links;
    const motes_solver *solver = s->solver;
    (void)task;
    for (uint64_t knot = first + 1; knot <= end; knot++) {
        uint32_t member = links->owners[knot], body = solver->body_of[member];
        links->knots[knot] = (motes_knot){
            .position = vec3_add(VEC3_AT(solver->position, member), solver->travel[body].way),
            .velocity = solver->bodies[body].velocity,
            .inverse_mass = solver->bodies[body].inverse_mass};
    }
}

static void load_anchors(const motes_link_step *step, const motes_solver *solver) {
    const motes_links *links = step->links;
    float done = (float)step->substeps_done / (float)solver->substeps;
    for (uint32_t knot = links->first_anchor; knot < links->knot_count; knot++) {
        const motes_link_record *record = &links->records[links->owners[knot]];
        motes_vec3 way = vec3_sub(record->def.anchor, record->last_anchor);
        links->knots[knot] = (motes_knot){.position = vec3_along(record->last_anchor, way, done),
                                          .velocity = vec3_scale(way, 1 / solver->length)};
    }
}

static void store_knots(void *context, uint64_t first, uint64_t end, uint32_t task) {
    const sweep *s = context;
    const motes_links *links = s->step->links;
    const int locked_axis = s->step->locked_axis;
    (void)task;
    for (uint64_t knot = first + 1; knot <= end; knot++) {
        s->solver->bodies[s->solver->body_of[links->owners[knot]]].velocity =
            vec3_without(links->knots[knot].velocity, locked_axis);
    }
}

static void sweep_bundles(void *context, uint64_t first, uint64_t end, uint32_t task) {
    const sweep *s = context;
    const motes_kernels *kernels = s->kernels;
    (void)task;
    if (s->pulls) {
        kernels->pull_ties(s->bundles + first, end - first, s->step->links->knots,
                           s->solver->substep);
    } else {
        kernels->still_ties(s->bundles + first, end - first, s->step->links->knots);
    }
}

static void sweep_links(const motes_link_step *step, motes_solver *solver, bool pulls) {
    motes_links *links = step->links;
    sweep s = {step, solver, pulls, NULL, NULL};
    uint64_t particles = links->first_anchor - 1;
    motes_run_ranges(step->runner, particles, particles * KNOT_EFFORT, load_knots, &s);
    load_anchors(step, solver);
    for (int round = 0; round < MOTES_TIE_ROUNDS; round++) {
        uint64_t count = links->rounds[round + 1] - links->rounds[round];
        s.bundles = links->bundles + links->rounds[round];
        if (count > 0) {
            /* The spares share knots, so they get one lane of one thread. */
            bool spares = round == MOTES_TIE_SPARES;
            s.kernels = spares ? motes_kernels_for(MOTES_ISA_SCALAR) : step->runner->kernels;
            motes_run_ranges(step->runner, count, spares ? 0 : count * BUNDLE_EFFORT, sweep_bundles,
                             &s);
        }
    }
    for (motes_joint *joint = links->joints; joint < links->joints + links->joint_count; joint++) {
        if (pulls) {
            motes_pull_joint(links, joint, solver->substep);
        } else {
            motes_still_joint(links, joint);
        }
    }
    motes_run_ranges(step->runner, particles, particles * KNOT_EFFORT, store_knots, &s);
}

/* A link keeps the time of its faster particle. */
static float pace_of(const motes_links *links, uint32_t link) {
    const uint32_t *ends = links->ends[link];
    return motes_max(links->paces[ends[0]],
                     ends[1] < links->first_anchor ? links->paces[ends[1]] : 0);
}

/* The solver has one clock, so to it a spring on a slower one is a softer spring. */
static void pace_springs(motes_links *links) {
    for (uint32_t link = 0; link < links->count; link++) {
        const motes_link_def *def = &links->records[link].def;
        if (def->type == MOTES_LINK_SPRING) {
            uint32_t seat = links->seats[link];
            float pace = pace_of(links, link);
            motes_ties *ties = &links->bundles[seat / MOTES_TIES];
            ties->stiffness[seat % MOTES_TIES] = def->stiffness * pace * pace;
            ties->damping[seat % MOTES_TIES] = def->damping * pace;
        }
    }
}

static void prepare(void *context, motes_solver *solver) {
    motes_links *links = ((motes_link_step *)context)->links;
    (void)solver;
    if (links->paced || links->was_paced) {
        pace_springs(links);
    }
    links->was_paced = links->paced;
    for (uint32_t i = 0; links->breakable && i < links->rounds[MOTES_TETHERS]; i++) {
        memset(links->bundles[i].impulse, 0, sizeof links->bundles[i].impulse);
    }
    for (uint32_t i = 0; i < links->joint_count; i++) {
        links->joints[i].impulse = vec3_all(0);
    }
}

static void pull(void *context, motes_solver *solver) {
    sweep_links(context, solver, true);
}

static void still(void *context, motes_solver *solver) {
    ((motes_link_step *)context)->substeps_done++;
    sweep_links(context, solver, false);
}

static void break_if_overloaded(motes_links *links, uint32_t link, double time) {
    motes_link_record *record = &links->records[link];
    const motes_link_def *def = &record->def;
    uint32_t seat = links->seats[link];
    float impulse = motes_is_joint(def)
                        ? vec3_length(links->joints[seat].impulse)
                        : fabsf(links->bundles[seat / MOTES_TIES].impulse[seat % MOTES_TIES]);
    if (links->paced && impulse > 0) {
        impulse /= pace_of(links, link);
    }
    if (!(impulse > def->break_impulse)) {
        return;
    }
    if (links->break_count < links->room) {
        links->breaks[(links->first_break + links->break_count++) % links->room] =
            (motes_link_break){{record->id}, def->a, def->b, time, impulse, def->type};
    } else {
        links->lost_breaks++;
    }
    record->id = 0;
    links->stale = true;
}

static void finish(void *context, motes_solver *solver) {
    const motes_link_step *step = context;
    motes_links *links = step->links;
    (void)solver;
    for (uint32_t knot = links->first_anchor; knot < links->knot_count; knot++) {
        motes_link_record *record = &links->records[links->owners[knot]];
        record->last_anchor = record->def.anchor;
    }
    for (uint32_t link = 0; links->breakable && link < links->count; link++) {
        break_if_overloaded(links, link, step->end_time);
    }
    if (links->stale) {
        motes_links_sweep(links);
    }
}

motes_constraints motes_link_constraints(motes_link_step *step) {
    return (motes_constraints){
        .context = step, .prepare = prepare, .solve = pull, .relax = still, .store = finish};
}
