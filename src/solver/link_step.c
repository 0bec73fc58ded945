/* The links' part in the solver's substeps. They work on knots, which are copies of the bodies that
 * keep their order from step to step, so that the bundles need not be rewritten. */
#include "solver/links.h"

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

static float time_scale_of(const motes_links *links, const motes_solver *solver, uint32_t knot) {
    return solver->paced ? solver->time_scales[links->owners[knot]] : 1;
}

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
    for (uint64_t knot = first + 1; links->paced && knot <= end; knot++) {
        float pace = motes_min(time_scale_of(links, solver, (uint32_t)knot), 1);
        links->knots[knot].lag = solver->shoving ? pace * pace : 1 - pace * pace;
    }
}

/* The share of an anchor's way that is velocity: less if its particle is slowed, or if the host's
 * frame has lost steps. */
static float anchor_pace(const motes_link_step *step, const motes_solver *solver, uint32_t knot) {
    const motes_links *links = step->links;
    return motes_min(time_scale_of(links, solver, links->ends[links->owners[knot]][0]), 1) *
           solver->host_pace;
}

static motes_vec3 anchor_way(const motes_link_step *step, const motes_link_record *record) {
    return vec3_scale(vec3_sub(record->def.anchor, record->last_anchor), step->anchor_share);
}

/* Like a collider, an anchor goes that share in the step, and shoves for the rest. */
static void load_anchors(const motes_link_step *step, const motes_solver *solver) {
    const motes_links *links = step->links;
    float done = (float)step->substeps_done / (float)solver->substeps;
    for (uint32_t knot = links->first_anchor; knot < links->knot_count; knot++) {
        const motes_link_record *record = &links->records[links->owners[knot]];
        motes_vec3 way = anchor_way(step, record);
        float pace = anchor_pace(step, solver, knot);
        float from = solver->shoving ? pace : 0, share = solver->shoving ? 1 - pace : pace;
        links->knots[knot] =
            (motes_knot){.position = vec3_along(record->last_anchor, way, from + done * share),
                         .lag = 1,
                         .velocity = vec3_scale(way, share / solver->length)};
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
                           s->solver->substep, s->step->links->paced);
    } else {
        kernels->still_ties(s->bundles + first, end - first, s->step->links->knots);
    }
}

static void sweep_links(const motes_link_step *step, motes_solver *solver, bool pulls) {
    motes_links *links = step->links;
    sweep s = {step, solver, pulls, NULL, NULL};
    uint64_t particles = links->first_anchor - 1;
    motes_parallel_loop(step->runner, particles, particles * KNOT_EFFORT, load_knots, &s);
    load_anchors(step, solver);
    for (int round = 0; round < MOTES_TIE_ROUNDS; round++) {
        uint64_t count = links->rounds[round + 1] - links->rounds[round];
        s.bundles = links->bundles + links->rounds[round];
        if (count > 0) {
            /* The spares share knots, so they get one lane of one thread. */
            bool spares = round == MOTES_TIE_SPARES;
            s.kernels = spares ? motes_kernels_for(MOTES_ISA_SCALAR) : step->runner->kernels;
            motes_parallel_loop(step->runner, count, spares ? 0 : count * BUNDLE_EFFORT,
                                sweep_bundles, &s);
        }
    }
    for (motes_joint *joint = links->joints; joint < links->joints + links->joint_count; joint++) {
        if (pulls) {
            motes_pull_joint(links, joint, solver->substep);
        } else {
            motes_still_joint(links, joint);
        }
    }
    motes_parallel_loop(step->runner, particles, particles * KNOT_EFFORT, store_knots, &s);
}

/* A link keeps the time of its faster particle. */
static float pace_of(const motes_links *links, const motes_solver *solver, uint32_t link) {
    const uint32_t *ends = links->ends[link];
    return motes_max(time_scale_of(links, solver, ends[0]),
                     ends[1] < links->first_anchor ? time_scale_of(links, solver, ends[1]) : 0);
}

/* A shove takes none of a spring's time, so it must not wind the spring up. A damper holds its
 * length, but for its pace's share. What slips past that is kept within the stretch that its
 * island's load and a blow at the shove's speed could cause. */
static void brace_spring(const motes_links *links, const motes_solver *solver, uint32_t link,
                         motes_ties *ties, uint32_t i) {
    const uint32_t *ends = links->ends[link];
    const motes_link_def *def = &links->records[link].def;
    const motes_shove shove = motes_shove_on(solver, solver->body_of[links->owners[ends[0]]]);
    const float pace = pace_of(links, solver, link), speed = vec3_length(shove.velocity);
    float inverse_mass = 0;
    for (const uint32_t *end = ends; end < ends + 2 && *end < links->first_anchor; end++) {
        inverse_mass += solver->members[links->owners[*end]].body.inverse_mass;
    }
    ties->stiffness[i] = ties->damping[i] = 0;
    if (!(pace < 1 && inverse_mass > 0 && def->stiffness > 0)) {
        return;
    }
    ties->damping[i] =
        (1 - pace) / motes_max(pace * inverse_mass * solver->substep, MOTES_LEAST_FLOAT);
    if (speed > 0) {
        float blow = speed * pace / sqrtf(inverse_mass * def->stiffness);
        float stretch = (shove.load / def->stiffness + blow) / (1 - pace);
        float shortest = ties->shortest[i], longest = ties->longest[i];
        ties->shortest[i] = motes_min(motes_max(def->length - stretch, shortest), longest);
        ties->longest[i] = motes_max(motes_min(def->length + stretch, longest), shortest);
    }
}

/* A spring's force is the same at any pace, but its damper sees the speeds in its own time. */
static void pace_springs(motes_links *links, const motes_solver *solver) {
    for (uint32_t link = 0; link < links->count; link++) {
        const motes_link_record *record = &links->records[link];
        if (record->def.type != MOTES_LINK_SPRING) {
            continue;
        }
        motes_ties *ties = &links->bundles[links->seats[link] / MOTES_TIES];
        uint32_t i = links->seats[link] % MOTES_TIES;
        float pace = pace_of(links, solver, link);
        motes_range span = motes_link_span(record);
        ties->stiffness[i] = record->def.stiffness;
        ties->damping[i] = pace > 0 ? record->def.damping / pace : 0;
        ties->shortest[i] = span.min;
        ties->longest[i] = span.max;
        if (solver->shoving) {
            brace_spring(links, solver, link, ties, i);
        }
    }
}

static motes_vec3 anchor_shove(const motes_link_step *step, const motes_solver *solver,
                               uint32_t knot) {
    const motes_links *links = step->links;
    return vec3_scale(anchor_way(step, &links->records[links->owners[knot]]),
                      (1 - anchor_pace(step, solver, knot)) / solver->length);
}

static void note_shoves(void *context, motes_solver *solver) {
    const motes_link_step *step = context;
    const motes_links *links = step->links;
    for (uint32_t knot = links->first_anchor; knot < links->knot_count; knot++) {
        uint32_t member = links->owners[links->ends[links->owners[knot]][0]];
        motes_note_shove(solver, solver->body_of[member], anchor_shove(step, solver, knot));
    }
}

static void prepare(void *context, motes_solver *solver) {
    motes_link_step *step = context;
    motes_links *links = step->links;
    step->substeps_done = 0;
    if (links->paced || solver->paced || solver->shoving) {
        pace_springs(links, solver);
    }
    links->paced = solver->paced || solver->shoving;
    const bool may_shove = solver->paced || solver->host_pace < 1;
    for (uint32_t knot = links->first_anchor; may_shove && knot < links->knot_count; knot++) {
        solver->outrun |= vec3_largest(anchor_shove(step, solver, knot)) > 0;
    }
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

static void break_if_overloaded(motes_links *links, const motes_solver *solver, uint32_t link,
                                double time) {
    motes_link_record *record = &links->records[link];
    const motes_link_def *def = &record->def;
    uint32_t seat = links->seats[link];
    float impulse = motes_is_joint(def)
                        ? vec3_length(links->joints[seat].impulse)
                        : fabsf(links->bundles[seat / MOTES_TIES].impulse[seat % MOTES_TIES]);
    impulse *= pace_of(links, solver, link);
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

static void break_overloaded(void *context, motes_solver *solver) {
    const motes_link_step *step = context;
    for (uint32_t link = 0; step->links->breakable && link < step->links->count; link++) {
        break_if_overloaded(step->links, solver, link, step->end_time);
    }
}

static void join(void *context, const motes_solver *solver, uint32_t *parents) {
    const motes_links *links = ((const motes_link_step *)context)->links;
    for (uint32_t link = 0; link < links->count; link++) {
        const uint32_t *ends = links->ends[link];
        bool yields = links->records[link].def.type == MOTES_LINK_SPRING && !solver->shoving;
        if (ends[1] < links->first_anchor && !yields) {
            motes_join_bodies(parents, solver->body_of[links->owners[ends[0]]],
                              solver->body_of[links->owners[ends[1]]]);
        }
    }
}

static void finish(void *context, motes_solver *solver) {
    const motes_link_step *step = context;
    motes_links *links = step->links;
    (void)solver;
    for (uint32_t knot = links->first_anchor; knot < links->knot_count; knot++) {
        motes_link_record *record = &links->records[links->owners[knot]];
        record->last_anchor = step->anchor_share < 1
                                  ? vec3_add(record->last_anchor, anchor_way(step, record))
                                  : record->def.anchor;
    }
    if (links->stale) {
        motes_links_sweep(links);
    }
}

motes_constraints motes_link_constraints(motes_link_step *step) {
    return (motes_constraints){.context = step,
                               .prepare = prepare,
                               .solve = pull,
                               .relax = still,
                               .store = break_overloaded,
                               .join = join,
                               .note_shoves = note_shoves,
                               .finish = finish};
}
