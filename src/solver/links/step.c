/* The links' part in the solver's substeps. They work on link bodies, which are copies of the
 * bodies that keep their order from step to step, so that the bundles need not be rewritten. */
#include "solver/links.h"

enum {
    /* A link body begins as a sphere does, and ends as a body begins. */
    HALF_A_BODY = sizeof(motes_link_body) / 2,
    BODY_EFFORT = 3,
    STRIP_EFFORT = 2 * MOTES_LINK_LANES,
    TIE_EFFORT = 100,
    BUNDLE_EFFORT = 4 * MOTES_LINK_LANES
};

typedef struct sweep {
    const motes_link_step *step;
    motes_solver *solver;
    bool solves; /* false to relax */
    uint32_t first_bundle, first_patch;
    const motes_kernels *kernels;
} sweep;

static void load_bodies(void *context, uint64_t first, uint64_t end, uint32_t task) {
    const sweep *s = context;
    const motes_links *links = s->step->links;
    const motes_solver *solver = s->solver;
    (void)task;
    const uint32_t *owners = links->owners, *body_of = solver->body_of;
    const motes_sphere *places = solver->places;
    const motes_body *bodies = solver->bodies;
    motes_link_body *const all = links->bodies;
    for (size_t link_body = first + 1; link_body <= end; link_body++) {
        const uint32_t body = body_of[owners[link_body]];
        memcpy(&all[link_body], &places[body], HALF_A_BODY);
        memcpy((char *)&all[link_body] + HALF_A_BODY, &bodies[body], HALF_A_BODY);
        all[link_body].lag = 0;
    }
    /* The solver's places are flat. */
    for (size_t link_body = first + 1; solver->locked_axis >= 0 && link_body <= end; link_body++) {
        const uint32_t member = owners[link_body];
        all[link_body].position =
            vec3_add(VEC3_AT(solver->position, member), solver->travel[body_of[member]].way);
    }
    for (uint64_t link_body = first + 1; links->time_scaled && link_body <= end; link_body++) {
        float time_scale =
            motes_min(motes_link_body_time_scale(links, solver, (uint32_t)link_body), 1);
        links->bodies[link_body].lag =
            solver->displacing ? time_scale * time_scale : 1 - time_scale * time_scale;
    }
}

/* The share of an anchor's way that is velocity: less if its particle is slowed, or if the host's
 * frame has lost steps. */
static float anchor_time_scale(const motes_link_step *step, const motes_solver *solver,
                               uint32_t link_body) {
    const motes_links *links = step->links;
    return motes_min(
               motes_link_body_time_scale(links, solver, links->ends[links->owners[link_body]][0]),
               1) *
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

/* After solving, the link bodies travel as their bodies will, and so are ready to be relaxed. */
static void store_bodies(void *context, uint64_t first, uint64_t end, uint32_t task) {
    const sweep *s = context;
    const motes_links *links = s->step->links;
    const int locked_axis = s->step->locked_axis;
    (void)task;
    const uint32_t *owners = links->owners, *body_of = s->solver->body_of;
    motes_body *const bodies = s->solver->bodies;
    motes_link_body *const all = links->bodies;
    for (size_t link_body = first + 1; locked_axis >= 0 && link_body <= end; link_body++) {
        all[link_body].velocity = vec3_without(all[link_body].velocity, locked_axis);
    }
    for (size_t link_body = first + 1; s->solves && s->solver->level_count > 0 && link_body <= end;
         link_body++) {
        links->pulls[link_body] =
            vec3_sub(all[link_body].velocity, bodies[body_of[owners[link_body]]].velocity);
    }
    const float time = s->solves ? s->solver->substep : 0;
    for (size_t link_body = first + 1; link_body <= end; link_body++) {
        motes_link_body *body = &all[link_body];
        memcpy(&bodies[body_of[owners[link_body]]], (char *)body + HALF_A_BODY, HALF_A_BODY);
        if (time > 0) {
            body->position = vec3_along(body->position, body->velocity, time);
        }
    }
}

static void sweep_run(const sweep *s, uint64_t first, uint64_t count, const motes_patch *patch) {
    const motes_links *links = s->step->links;
    const motes_distance_pass pass = {.bundles = links->bundles + first,
                                      .parts = links->parts + first,
                                      .count = count,
                                      .patch = patch,
                                      .strips = patch ? links->strips + first : NULL,
                                      .bodies = links->bodies,
                                      .substep = s->solver->substep,
                                      .lagging = links->time_scaled,
                                      .sums = links->breakable};
    (s->solves ? s->kernels->solve_distances : s->kernels->relax_distances)(&pass);
}

static void sweep_bundles(void *context, uint64_t first, uint64_t end, uint32_t task) {
    const sweep *s = context;
    (void)task;
    sweep_run(s, s->first_bundle + first, end - first, NULL);
}

static void sweep_patches(void *context, uint64_t first, uint64_t end, uint32_t task) {
    const sweep *s = context;
    const motes_links *links = s->step->links;
    (void)task;
    for (; first < end; first++) {
        const motes_patch *patch = links->patches + s->first_patch + first * links->patch_phases;
        sweep_run(s, patch->first, patch->count, patch);
    }
}

/* The next substep's solve takes back what this one's leaves along the links, so a system needs
 * relaxing only at the end, or when it has been undoing errors. */
static void sweep_systems(void *context, uint64_t first, uint64_t end, uint32_t task) {
    const sweep *s = context;
    motes_links *links = s->step->links;
    (void)task;
    for (motes_system *system = links->systems.at + first; first < end; first++, system++) {
        if (s->solves) {
            motes_solve_system(links, system, s->solver->substep, s->step->locked_axis);
        } else if (system->strained || s->step->substeps_done == s->solver->substeps) {
            motes_relax_system(links, system, s->step->locked_axis);
        }
    }
}

static void sweep_links(const motes_link_step *step, motes_solver *solver, bool solves) {
    motes_links *links = step->links;
    sweep s = {step, solver, solves, 0, 0, step->runner->kernels};
    uint64_t particles = links->first_anchor - 1;
    if (solves) {
        motes_parallel_loop(step->runner, particles, particles * BODY_EFFORT, load_bodies, &s);
    }
    load_anchors(step, solver);
    for (const uint32_t phases = links->patch_phases; s.first_patch < phases; s.first_patch++) {
        motes_parallel_loop(step->runner,
                            (links->patch_count + phases - 1 - s.first_patch) / phases,
                            (uint64_t)links->rounds[0] * STRIP_EFFORT / phases, sweep_patches, &s);
    }
    for (int round = 0; round < MOTES_LINK_ROUNDS; round++) {
        uint64_t count = links->rounds[round + 1] - links->rounds[round];
        s.first_bundle = links->rounds[round];
        if (count > 0 && round != MOTES_TIES) {
            /* Overflow constraints share bodies, so they are solved in turn on one thread. */
            bool overflow = round == MOTES_LINK_OVERFLOW;
            s.kernels = overflow ? motes_kernels_for(MOTES_ISA_SCALAR) : step->runner->kernels;
            motes_parallel_loop(step->runner, count, overflow ? 0 : count * BUNDLE_EFFORT,
                                sweep_bundles, &s);
        }
    }
    for (motes_joint *joint = links->joints; joint < links->joints + links->joint_count; joint++) {
        if (joint->tied) {
            continue;
        }
        if (solves) {
            motes_solve_joint(links, joint, solver->substep);
        } else {
            motes_relax_joint(links, joint);
        }
    }
    motes_parallel_loop(step->runner, links->systems.count,
                        links->systems.tie_count * (uint64_t)TIE_EFFORT, sweep_systems, &s);
    motes_parallel_loop(step->runner, particles, particles * BODY_EFFORT, store_bodies, &s);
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
    /* At first they are expected to balance all else. */
    for (uint32_t link_body = 1; solver->level_count > 0 && link_body < links->first_anchor;
         link_body++) {
        links->pulls[link_body] =
            vec3_scale(solver->deltas[solver->body_of[links->owners[link_body]]].velocity, -1);
    }
    motes_prepare_springs(links, solver);
    for (uint32_t i = 0; i < links->systems.count; i++) {
        motes_begin_system(links, &links->systems.at[i], solver);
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

typedef struct anticipation {
    const motes_links *links;
    const motes_solver *solver;
    float sign;
} anticipation;

static void add_pulls(void *context, uint64_t first, uint64_t end, uint32_t task) {
    const anticipation a = *(const anticipation *)context;
    (void)task;
    for (size_t link_body = first + 1; link_body <= end; link_body++) {
        motes_body *body = &a.solver->bodies[a.solver->body_of[a.links->owners[link_body]]];
        body->velocity = vec3_along(body->velocity, a.links->pulls[link_body], a.sign);
    }
}

static void anticipate(void *context, motes_solver *solver, float sign) {
    const motes_link_step *step = context;
    const uint64_t particles = step->links->first_anchor - 1;
    motes_parallel_loop(step->runner, particles, 2 * particles, add_pulls,
                        &(anticipation){step->links, solver, sign});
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
    float impulse =
        motes_is_joint(def)
            ? vec3_length(links->joints[place].impulse)
            : fabsf(links->bundles[place / MOTES_LINK_LANES].impulse[place % MOTES_LINK_LANES]);
    impulse *= motes_link_time_scale(links, solver, link);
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

static void store(void *context, motes_solver *solver) {
    const motes_link_step *step = context;
    for (uint32_t i = 0; i < step->links->systems.count; i++) {
        motes_end_system(step->links, &step->links->systems.at[i], solver->substep);
    }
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
                               .anticipate = anticipate,
                               .solve = solve,
                               .relax = relax,
                               .store = store,
                               .join = join,
                               .note_displacements = note_displacements,
                               .finish = finish};
}
