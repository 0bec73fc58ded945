/* The links' part in the solver's substeps. They work on link bodies, which are copies of the
 * bodies that keep their order from step to step, so that the bundles need not be rewritten. */
#include "solver/links.h"

enum {
    BODY_EFFORT = 3,
    BUNDLE_EFFORT = 8 * MOTES_BUNDLE
};

typedef struct sweep {
    const motes_link_step *step;
    motes_solver *solver;
    bool solves; /* false to relax */
    motes_distance_bundle *bundles;
    const motes_kernels *kernels;
} sweep;

static float time_scale_of(const motes_links *links, const motes_solver *solver,
                           uint32_t link_body) {
    return solver->time_scaled ? solver->time_scales[links->owners[link_body]] : 1;
}

static void load_bodies(void *context, uint64_t first, uint64_t end, uint32_t task) {
    const sweep *s = context;
    const motes_links *links = s->step->links;
    const motes_solver *solver = s->solver;
    (void)task;
    for (uint64_t link_body = first + 1; link_body <= end; link_body++) {
        uint32_t member = links->owners[link_body], body = solver->body_of[member];
        links->bodies[link_body] = (motes_link_body){
            .position = vec3_add(VEC3_AT(solver->position, member), solver->travel[body].way),
            .velocity = solver->bodies[body].velocity,
            .inverse_mass = solver->bodies[body].inverse_mass};
    }
    for (uint64_t link_body = first + 1; links->time_scaled && link_body <= end; link_body++) {
        float time_scale = motes_min(time_scale_of(links, solver, (uint32_t)link_body), 1);
        links->bodies[link_body].lag =
            solver->displacing ? time_scale * time_scale : 1 - time_scale * time_scale;
    }
}

/* The share of an anchor's way that is velocity: less if its particle is slowed, or if the host's
 * frame has lost steps. */
static float anchor_time_scale(const motes_link_step *step, const motes_solver *solver,
                               uint32_t link_body) {
    const motes_links *links = step->links;
    return motes_min(time_scale_of(links, solver, links->ends[links->owners[link_body]][0]), 1) *
           solver->host_time_scale;
}

static motes_vec3 anchor_way(const motes_link_step *step, const motes_link_record *record) {
    return vec3_scale(vec3_sub(record->def.anchor, record->last_anchor), step->anchor_share);
}

/* An anchor covers the share anchor_time_scale of its way in the step, and the rest in the
 * displacement pass. */
static void load_anchors(const motes_link_step *step, const motes_solver *solver) {
    const motes_links *links = step->links;
    float done = (float)step->substeps_done / (float)solver->substeps;
    for (uint32_t link_body = links->first_anchor; link_body < links->body_count; link_body++) {
        const motes_link_record *record = &links->records[links->owners[link_body]];
        motes_vec3 way = anchor_way(step, record);
        float time_scale = anchor_time_scale(step, solver, link_body);
        float from = solver->displacing ? time_scale : 0,
              share = solver->displacing ? 1 - time_scale : time_scale;
        links->bodies[link_body] =
            (motes_link_body){.position = vec3_along(record->last_anchor, way, from + done * share),
                              .lag = 1,
                              .velocity = vec3_scale(way, share / solver->dt)};
    }
}

static void store_bodies(void *context, uint64_t first, uint64_t end, uint32_t task) {
    const sweep *s = context;
    const motes_links *links = s->step->links;
    const int locked_axis = s->step->locked_axis;
    (void)task;
    for (uint64_t link_body = first + 1; link_body <= end; link_body++) {
        s->solver->bodies[s->solver->body_of[links->owners[link_body]]].velocity =
            vec3_without(links->bodies[link_body].velocity, locked_axis);
    }
}

static void sweep_bundles(void *context, uint64_t first, uint64_t end, uint32_t task) {
    const sweep *s = context;
    const motes_kernels *kernels = s->kernels;
    (void)task;
    if (s->solves) {
        kernels->solve_distances(s->bundles + first, end - first, s->step->links->bodies,
                                 s->solver->substep, s->step->links->time_scaled);
    } else {
        kernels->relax_distances(s->bundles + first, end - first, s->step->links->bodies);
    }
}

static void sweep_links(const motes_link_step *step, motes_solver *solver, bool solves) {
    motes_links *links = step->links;
    sweep s = {step, solver, solves, NULL, NULL};
    uint64_t particles = links->first_anchor - 1;
    motes_parallel_loop(step->runner, particles, particles * BODY_EFFORT, load_bodies, &s);
    load_anchors(step, solver);
    for (int round = 0; round < MOTES_LINK_ROUNDS; round++) {
        uint64_t count = links->rounds[round + 1] - links->rounds[round];
        s.bundles = links->bundles + links->rounds[round];
        if (count > 0) {
            /* Overflow constraints share bodies, so they are solved in turn on one thread. */
            bool overflow = round == MOTES_LINK_OVERFLOW;
            s.kernels = overflow ? motes_kernels_for(MOTES_ISA_SCALAR) : step->runner->kernels;
            motes_parallel_loop(step->runner, count, overflow ? 0 : count * BUNDLE_EFFORT,
                                sweep_bundles, &s);
        }
    }
    for (motes_joint *joint = links->joints; joint < links->joints + links->joint_count; joint++) {
        if (solves) {
            motes_solve_joint(links, joint, solver->substep);
        } else {
            motes_relax_joint(links, joint);
        }
    }
    motes_parallel_loop(step->runner, particles, particles * BODY_EFFORT, store_bodies, &s);
}

/* A link keeps the time of its faster particle. */
static float link_time_scale(const motes_links *links, const motes_solver *solver, uint32_t link) {
    const uint32_t *ends = links->ends[link];
    return motes_max(time_scale_of(links, solver, ends[0]),
                     ends[1] < links->first_anchor ? time_scale_of(links, solver, ends[1]) : 0);
}

/* The displacement pass takes none of a spring's time, so it must not wind the spring up. The
 * spring becomes a damper that holds its length, apart from its time scale's share. Limits keep it
 * within the stretch that its island's load and a blow at the displacement's speed could cause. */
static void brace_spring(const motes_links *links, const motes_solver *solver, uint32_t link,
                         motes_distance_bundle *bundle, uint32_t i) {
    const uint32_t *ends = links->ends[link];
    const motes_link_def *def = &links->records[link].def;
    const motes_displacement displacement =
        motes_displacement_of(solver, solver->body_of[links->owners[ends[0]]]);
    const float time_scale = link_time_scale(links, solver, link),
                speed = vec3_length(displacement.velocity);
    float inverse_mass = 0;
    for (const uint32_t *end = ends; end < ends + 2 && *end < links->first_anchor; end++) {
        inverse_mass += solver->members[links->owners[*end]].body.inverse_mass;
    }
    bundle->stiffness[i] = bundle->damping[i] = 0;
    if (!(time_scale < 1 && inverse_mass > 0 && def->stiffness > 0)) {
        return;
    }
    bundle->damping[i] = (1 - time_scale) /
                         motes_max(time_scale * inverse_mass * solver->substep, MOTES_LEAST_FLOAT);
    if (speed > 0) {
        float blow = speed * time_scale / sqrtf(inverse_mass * def->stiffness);
        float stretch = (displacement.load / def->stiffness + blow) / (1 - time_scale);
        float shortest = bundle->shortest[i], longest = bundle->longest[i];
        bundle->shortest[i] = motes_min(motes_max(def->length - stretch, shortest), longest);
        bundle->longest[i] = motes_max(motes_min(def->length + stretch, longest), shortest);
    }
}

/* A spring's force is the same at any time scale, but its damper sees the speeds in its own time.
 */
static void scale_springs(motes_links *links, const motes_solver *solver) {
    for (uint32_t link = 0; link < links->count; link++) {
        const motes_link_record *record = &links->records[link];
        if (record->def.type != MOTES_LINK_SPRING) {
            continue;
        }
        motes_distance_bundle *bundle = &links->bundles[links->places[link] / MOTES_BUNDLE];
        uint32_t i = links->places[link] % MOTES_BUNDLE;
        float time_scale = link_time_scale(links, solver, link);
        motes_range span = motes_link_span(record);
        bundle->stiffness[i] = record->def.stiffness;
        bundle->damping[i] = time_scale > 0 ? record->def.damping / time_scale : 0;
        bundle->shortest[i] = span.min;
        bundle->longest[i] = span.max;
        if (solver->displacing) {
            brace_spring(links, solver, link, bundle, i);
        }
    }
}

static motes_vec3 anchor_displacement(const motes_link_step *step, const motes_solver *solver,
                                      uint32_t link_body) {
    const motes_links *links = step->links;
    return vec3_scale(anchor_way(step, &links->records[links->owners[link_body]]),
                      (1 - anchor_time_scale(step, solver, link_body)) / solver->dt);
}

static void note_displacements(void *context, motes_solver *solver) {
    const motes_link_step *step = context;
    const motes_links *links = step->links;
    for (uint32_t link_body = links->first_anchor; link_body < links->body_count; link_body++) {
        uint32_t member = links->owners[links->ends[links->owners[link_body]][0]];
        motes_note_displacement(solver, solver->body_of[member],
                                anchor_displacement(step, solver, link_body));
    }
}

static void prepare(void *context, motes_solver *solver) {
    motes_link_step *step = context;
    motes_links *links = step->links;
    step->substeps_done = 0;
    if (links->time_scaled || solver->time_scaled || solver->displacing) {
        scale_springs(links, solver);
    }
    links->time_scaled = solver->time_scaled || solver->displacing;
    const bool may_displace = solver->time_scaled || solver->host_time_scale < 1;
    for (uint32_t link_body = links->first_anchor; may_displace && link_body < links->body_count;
         link_body++) {
        solver->needs_displacement |=
            vec3_largest(anchor_displacement(step, solver, link_body)) > 0;
    }
    for (uint32_t i = 0; links->breakable && i < links->rounds[MOTES_TETHERS]; i++) {
        memset(links->bundles[i].impulse, 0, sizeof links->bundles[i].impulse);
    }
    for (uint32_t i = 0; i < links->joint_count; i++) {
        links->joints[i].impulse = vec3_all(0);
    }
}

static void solve(void *context, motes_solver *solver) {
    sweep_links(context, solver, true);
}

static void relax(void *context, motes_solver *solver) {
    ((motes_link_step *)context)->substeps_done++;
    sweep_links(context, solver, false);
}

static void break_if_overloaded(motes_links *links, const motes_solver *solver, uint32_t link,
                                double time) {
    motes_link_record *record = &links->records[link];
    const motes_link_def *def = &record->def;
    uint32_t place = links->places[link];
    float impulse = motes_is_joint(def)
                        ? vec3_length(links->joints[place].impulse)
                        : fabsf(links->bundles[place / MOTES_BUNDLE].impulse[place % MOTES_BUNDLE]);
    impulse *= link_time_scale(links, solver, link);
    if (!(impulse > def->break_impulse)) {
        return;
    }
    if (links->break_count < links->capacity) {
        links->breaks[(links->first_break + links->break_count++) % links->capacity] =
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
        bool yields = links->records[link].def.type == MOTES_LINK_SPRING && !solver->displacing;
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
    for (uint32_t link_body = links->first_anchor; link_body < links->body_count; link_body++) {
        motes_link_record *record = &links->records[links->owners[link_body]];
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
                               .solve = solve,
                               .relax = relax,
                               .store = break_overloaded,
                               .join = join,
                               .note_displacements = note_displacements,
                               .finish = finish};
}
