#include "solver/stages.h"

#include "solver/colliders/follow.h"

enum {
    MEASURE_DELTAS = 1, /* find what this substep's forces and contacts have added */
    INTEGRATE_POSITIONS = 2,
    WARM_START = 4, /* add the same again, which applies both the forces and the warm start */
    PREPARE = 8,
    LIMIT_PUSHES = 16,
    MARK_STRAYS = 32
};

static void update_bodies(const motes_visit_job *job, motes_run run) {
    motes_solver *solver = job->solver;
    const motes_kernels *kernels = job->runner->kernels;
    const motes_body_arrays all = motes_arrays_of(solver);
    for (uint32_t first = run.first; first < run.end; first += MOTES_BODIES_AT_ONCE) {
        const motes_run some = {
            first, run.end - first < MOTES_BODIES_AT_ONCE ? run.end : first + MOTES_BODIES_AT_ONCE};
        if (job->pending & PREPARE) {
            motes_prepare_bodies(solver, kernels, some, job->pending & LIMIT_PUSHES);
        }
        if (job->pending & (PREPARE | INTEGRATE_POSITIONS)) {
            kernels->move_bodies(&all, some, job->pending & PREPARE ? 0 : solver->substep);
        }
        if (job->pending & MARK_STRAYS) {
            motes_mark_strays(solver, kernels, some, job->params->elapsed);
        }
        if (job->pending & (MEASURE_DELTAS | WARM_START)) {
            kernels->repeat_deltas(&all, some, job->pending & MEASURE_DELTAS,
                                   job->pending & WARM_START);
        }
        if (job->pending & WARM_START && solver->has_contacts && !solver->displacing) {
            kernels->brake_bodies(&all, some);
        }
    }
}

static void update_range(void *context, uint64_t first, uint64_t end, uint32_t task) {
    (void)task;
    update_bodies(context, (motes_run){(uint32_t)first, (uint32_t)end});
}

/* Updates are put off until something needs the bodies, so that one pass over them does several. */
static void flush_updates(motes_visit_job *job) {
    if (job->pending) {
        motes_parallel_loop(job->runner, job->solver->count, job->solver->count * (uint64_t)2,
                            update_range, job);
    }
    job->pending = 0;
}

static void update_and_visit(motes_visit_job *job,
                             void (*task)(const motes_visit_job *, motes_partition *)) {
    job->task = task;
    motes_visit_partitions(job);
    job->pending = 0;
}

/* An overlap is a soft constraint. Each substep undoes BIAS_SHARE of it, and lets SOFTNESS of its
 * impulse go. A tall stack is stable only while the first is below the second. */
#define BIAS_SHARE 0.06f
#define SOFTNESS 0.08f
/* The displacement pass discards its velocities, so it can undo overlaps faster. */
#define DISPLACEMENT_BIAS_SHARE 0.3f

/* m/s. Slower than this against each other, bodies do not slump. So what is built at rest stands.
 */
#define STILL_SPEED 0.05f

/* m/s for the root of a metre: a fifteenth of the speed of a fall through the smallest diameter. */
#define SPARE_BIAS 0.15f
/* Of the parting speed. The speeds of a row of overlaps add up. */
#define SPARE_SHARE 0.1f

/* Above this ratio of masses, impacts with no restitution are looked at one by one too. */
#define HEAVY 16

/* On Earth, a body under twenty others should sink at most 2% of its diameter. A light one that
 * bears a heavy one is the same to the solver as one under many. */
uint32_t motes_enough_substeps(float dt, float radius, float mass_ratio, bool linked) {
    const float sinking = MOTES_EARTH_GRAVITY * SOFTNESS /
                          ((1 - SOFTNESS) * BIAS_SHARE); /* times a substep squared */
    const float load = 2 * 20, needed = dt * sqrtf(load * sinking / (0.02f * 2 * radius));
    const float for_masses = needed * sqrtf(mass_ratio / load);
    const float enough = motes_max(motes_min(needed, 64), motes_min(for_masses, 128));
    return (uint32_t)ceilf(motes_max(enough, linked ? 4 : 2));
}

static motes_solve_params params_of(const motes_solver *solver) {
    return (motes_solve_params){
        .bodies = solver->bodies,
        .travel = solver->travel,
        .places = solver->places,
        .grips = solver->set_grips ? solver->grips : NULL,
        .time_scales = solver->time_scaled ? solver->body_time_scales : NULL,
        .substep = solver->substep,
        .per_substep = 1 / solver->substep,
        .friction = solver->settings.friction,
        .restitution = solver->settings.restitution,
        .bounce_speed = solver->settings.bounce_speed,
        .bias_rate = BIAS_SHARE / solver->substep,
        .spare_speed = motes_min(SPARE_BIAS * sqrtf(2 * solver->least_radius),
                                 SPARE_SHARE * solver->settings.parting_speed),
        .softness = SOFTNESS,
        .slump = solver->settings.slump / solver->substep,
        .still_speed = STILL_SPEED,
        .rolls = solver->settings.rolling != 0};
}

static void solve_colours(const motes_visit_job *job, motes_bundles bundles,
                          const uint32_t *sizes) {
    for (const motes_bundle *end = bundles.at + bundles.count; bundles.at < end; sizes++) {
        bundles.count = motes_bundles_for(*sizes);
        job->runner->kernels->solve_bundles(bundles, job->params);
        bundles.at += bundles.count;
        bundles.colliders = bundles.colliders ? bundles.colliders + bundles.count : NULL;
    }
}

static void solve_partition(const motes_visit_job *job, motes_partition *partition) {
    solve_colours(job, partition->pairs, partition->colour_sizes);
    motes_kernels_for(MOTES_ISA_SCALAR)->solve_bundles(partition->overflow, job->params);
    if (partition->colliders_vary && !job->params->displacing) {
        motes_follow_surfaces(job, partition);
    }
    solve_colours(job, partition->colliders, partition->colour_sizes + MOTES_COLOURS);
}

static motes_solve_params params_at_end(const motes_solver *solver) {
    motes_solve_params params = params_of(solver);
    params.elapsed = solver->dt;
    return params;
}

static void limit_warm_starts(const motes_visit_job *job, motes_partition *partition) {
    const motes_solve_params springs = params_at_end(job->solver);
    job->runner->kernels->limit_warm_starts(partition->pairs, &springs);
    job->runner->kernels->limit_warm_starts(partition->overflow, &springs);
    job->runner->kernels->limit_warm_starts(partition->colliders, &springs);
}

/* The contacts, and then the impacts. */
static void solve_contacts(motes_visit_job *job, const motes_constraints *constraints,
                           bool is_first) {
    motes_solver *solver = job->solver;
    const motes_solve_params *params = job->params;
    const bool has_pairs = solver->level_count > 0 && !solver->displacing;
    if (solver->impacts.listening && !solver->displacing) {
        update_and_visit(job, motes_note_soft_impacts);
    }
    job->pending |= WARM_START | (has_pairs && !is_first ? MARK_STRAYS : 0);
    if (has_pairs && constraints) {
        flush_updates(job);
        constraints->anticipate(constraints->context, solver, 1);
    }
    update_and_visit(job, solve_partition);
    if (has_pairs && !is_first) {
        motes_kernels_for(MOTES_ISA_SCALAR)->solve_bundles(solver->movers.late, params);
        motes_follow_strays(solver, job->runner->kernels, params->elapsed);
    }
    if (has_pairs) {
        motes_strike_fast_pairs(solver, job->runner->kernels, params);
    }
    if (params->bounces) {
        update_and_visit(job, motes_bounce);
    }
    if (has_pairs && constraints) {
        constraints->anticipate(constraints->context, solver, -1);
    }
    job->pending = MEASURE_DELTAS;
}

static void run_substeps(motes_solver *solver, const motes_runner *runner,
                         motes_solve_params *params, const motes_constraints *constraints,
                         unsigned pending) {
    motes_visit_job job = {solver, runner, .before = update_bodies, .params = params,
                           .pending = pending};
    if (constraints) {
        flush_updates(&job);
        constraints->prepare(constraints->context, solver);
    }
    for (uint32_t substep = 0; substep < solver->substeps; substep++) {
        params->elapsed = (float)substep * solver->substep;
        solve_contacts(&job, constraints, substep == 0);
        if (solver->flows && !solver->displacing) {
            flush_updates(&job);
            motes_liquid_substep(solver, runner, substep);
        }
        if (constraints) {
            flush_updates(&job);
            constraints->solve(constraints->context, solver);
        }
        job.pending |= INTEGRATE_POSITIONS;
        if (constraints) {
            flush_updates(&job);
            constraints->relax(constraints->context, solver);
        }
    }
    job.pending &= INTEGRATE_POSITIONS;
    flush_updates(&job);
}

static void solve(motes_solver *solver, const motes_runner *runner,
                  const motes_constraints *constraints, bool bouncy) {
    motes_solve_params params = params_of(solver);
    params.bounces = bouncy;
    unsigned pending = PREPARE;
    for (uint32_t number = 0; number <= solver->partition_count; number++) {
        pending |= solver->partitions[number].has_deep_overlaps ? LIMIT_PUSHES : 0;
    }
    run_substeps(solver, runner, &params, constraints, pending);
    if (solver->time_scaled) {
        motes_visit_partitions(&(motes_visit_job){solver, runner, .task = limit_warm_starts});
    }
    if (constraints) {
        constraints->store(constraints->context, solver);
    }
}

/* Moves bodies out of the way of colliders and anchors, without giving them speed. */
static void displace(motes_solver *solver, const motes_runner *runner,
                     const motes_constraints *constraints) {
    motes_solve_params params = params_at_end(solver);
    motes_begin_displacement(solver, runner, constraints, &params);
    params.time_scales = NULL;
    params.grips = NULL;
    params.displacing = true;
    params.rolls = false;
    params.bias_rate = DISPLACEMENT_BIAS_SHARE / solver->substep;
    params.spare_speed = 1 / MOTES_LEAST_FLOAT;
    run_substeps(solver, runner, &params, constraints, 0);
    motes_end_displacement(solver);
}

static void begin_step(motes_solver *solver) {
    solver->substep = solver->dt / (float)solver->substeps;
    solver->cache.substep = solver->substep;
    solver->stats = (motes_contact_stats){0};
    solver->needs_displacement = false;
}

static void find_materials(motes_solver *solver) {
    const size_t dummies = (solver->partition_count + (size_t)1) * MOTES_DUMMY_BODIES;
    memset(solver->places + solver->count, 0, dummies * sizeof *solver->places);
    memset(solver->grips + solver->count, 0, dummies * sizeof *solver->grips);
    solver->bouncy = solver->has_contacts && solver->settings.restitution > 0;
    if (solver->set_grips) {
        solver->set_grips(solver->grips_context, solver);
    }
    solver->bouncy |= solver->has_contacts && solver->mass_ratio > HEAVY;
}

static void end_step(motes_solver *solver, const motes_constraints *constraints) {
    if (constraints) {
        constraints->finish(constraints->context, solver);
    }
    motes_shelve_sleepers(solver);
}

void motes_solver_step(motes_solver *solver, const motes_runner *runner,
                       const motes_constraints *constraints) {
    begin_step(solver);
    motes_sort_bodies(solver, runner);
    find_materials(solver);
    motes_find_pairs(solver, runner);
    motes_find_movers(solver, runner->kernels);
    motes_sleep_islands(solver);
    motes_solve_params at_start = params_of(solver);
    at_start.places = solver->spheres;
    const bool bouncy = motes_bundle_contacts(solver, runner, &at_start);
    motes_open_late_contacts(solver);
    solve(solver, runner, constraints, bouncy);
    if (solver->flows) {
        motes_liquid_finish(solver, runner);
    }
    if (solver->time_scaled) {
        motes_limit_slowed(solver, runner, constraints);
    }
    if (solver->needs_displacement) {
        displace(solver, runner, constraints);
    }
    end_step(solver, constraints);
}
