#include "solver/stages.h"

enum {
    BODIES_AT_ONCE = 128 /* stay in L1 from one stage to the next */
};

enum {
    LEARN = 1, /* work out what this substep's forces and contacts have added */
    TRAVEL = 2,
    PUSH = 4 /* add that again, which is both the forces and the contacts' warm start */
};

/* Between PUSH and LEARN, `pushes` holds the bodies as they were before the push. */
static void learn(float *pushes, const float *bodies, size_t count) {
    for (size_t i = 0; i < count; i++) {
        pushes[i] = bodies[i] - pushes[i];
    }
}

static void push(float *pushes, float *bodies, size_t count) {
    for (size_t i = 0; i < count; i++) {
        float before = bodies[i];
        bodies[i] = before + pushes[i];
        pushes[i] = before;
    }
}

static void travel(float *ways, const float *bodies, size_t count, float time) {
    for (size_t b = 0; b < count; b++) {
        for (size_t k = 0; k < 4; k++) {
            ways[4 * b + k] += bodies[8 * b + k] * time;
        }
    }
}

static void turn_bodies(const motes_visit_job *job, motes_run run) {
    const motes_solver *solver = job->solver;
    for (size_t first = run.first; first < run.end; first += BODIES_AT_ONCE) {
        size_t count = run.end - first < BODIES_AT_ONCE ? run.end - first : BODIES_AT_ONCE;
        float *bodies = (float *)(solver->bodies + first),
              *pushes = (float *)(solver->pushes + first);
        if (job->turns & LEARN) {
            learn(pushes, bodies, 8 * count);
        }
        if (job->turns & TRAVEL) {
            travel((float *)(solver->travel + first), bodies, count, solver->substep);
        } else {
            motes_fetch_span(solver->travel + first, solver->travel + first + count);
        }
        if (job->turns & PUSH) {
            push(pushes, bodies, 8 * count);
        }
    }
}

static void turn_range(void *context, uint64_t first, uint64_t end, uint32_t task) {
    (void)task;
    turn_bodies(context, (motes_run){(uint32_t)first, (uint32_t)end});
}

/* Turns are owed until something needs the bodies, so that one pass over them does several. */
static void pay(motes_visit_job *job) {
    motes_parallel_loop(job->runner, job->solver->count, job->solver->count * (uint64_t)2,
                        turn_range, job);
    job->turns = 0;
}

static void pay_and_visit(motes_visit_job *job,
                          void (*task)(const motes_visit_job *, motes_district *)) {
    job->task = task;
    motes_visit_districts(job);
    job->turns = 0;
}

/* The spring of an overlap, in terms of the substep. A tall stack stays stable only while the share
 * of an overlap that is undone is below the share of an impulse that leaks. */
#define RECOVERY 0.06f
#define LEAK 0.08f
/* The velocities of a shove do not last, so it may undo overlaps more briskly. */
#define SHOVE_RECOVERY 0.3f

/* m/s. Slower than this against each other, bodies do not slump. So what is built at rest stands.
 */
#define STILL_SPEED 0.05f

/* On Earth, a body under ten others should sink at most 2% of its diameter. */
uint32_t motes_enough_substeps(float length, float radius, bool linked) {
    const float sinking =
        10 * 9.81f * 2 * LEAK / ((1 - LEAK) * RECOVERY); /* times a substep squared */
    float needed = length * sqrtf(sinking / (0.02f * 2 * radius));
    return (uint32_t)ceilf(motes_min(motes_max(needed, linked ? 4 : 2), 16));
}

static motes_solving solving_of(const motes_solver *solver) {
    return (motes_solving){.bodies = solver->bodies,
                           .travel = solver->travel,
                           .paces = solver->paced ? solver->paces : NULL,
                           .substep = solver->substep,
                           .per_substep = 1 / solver->substep,
                           .friction = solver->settings.friction,
                           .restitution = solver->settings.restitution,
                           .bounce_speed = solver->settings.bounce_speed,
                           .recovery = RECOVERY / solver->substep,
                           .most_speed = solver->settings.parting_speed,
                           .leak = LEAK,
                           .slump = solver->settings.slump / solver->substep,
                           .still_speed = STILL_SPEED,
                           .wakes = true};
}

static void solve_colours(const motes_visit_job *job, motes_bundles bundles,
                          const uint32_t *sizes) {
    for (const motes_bundle *end = bundles.at + bundles.count; bundles.at < end; sizes++) {
        bundles.count = (*sizes + MOTES_BUNDLE - 1) / MOTES_BUNDLE;
        job->runner->kernels->solve_bundles(bundles, job->solving);
        bundles.at += bundles.count;
        bundles.walls = bundles.walls ? bundles.walls + bundles.count : NULL;
    }
}

static void solve_district(const motes_visit_job *job, motes_district *district) {
    solve_colours(job, district->pairs, district->colour_sizes);
    motes_kernels_for(MOTES_ISA_SCALAR)->solve_bundles(district->crowded, job->solving);
    solve_colours(job, district->walls, district->colour_sizes + MOTES_COLOURS);
}

static motes_solving solving_at_end(const motes_solver *solver) {
    motes_solving solving = solving_of(solver);
    solving.elapsed = solver->length;
    return solving;
}

static void finish_district(const motes_visit_job *job, motes_district *district) {
    solve_district(job, district);
    if (job->solver->paced) {
        const motes_solving springs = solving_at_end(job->solver);
        job->runner->kernels->limit_warm_starts(district->pairs, &springs);
        job->runner->kernels->limit_warm_starts(district->crowded, &springs);
        job->runner->kernels->limit_warm_starts(district->walls, &springs);
    }
    motes_record_impulses(job->solver, district);
}

/* The last substep's travel is left owing in the job that it returns. */
static motes_visit_job run_substeps(motes_solver *solver, const motes_runner *runner,
                                    motes_solving *solving, const motes_constraints *others,
                                    bool bouncy) {
    motes_visit_job job = {solver, runner, .before = turn_bodies, .solving = solving};
    if (others) {
        others->prepare(others->context, solver);
    }
    for (uint32_t substep = 0; substep < solver->substeps; substep++) {
        solving->elapsed = (float)substep * solver->substep;
        if (bouncy) {
            pay_and_visit(&job, motes_bounce);
        }
        job.turns |= PUSH;
        pay_and_visit(&job, solve_district);
        job.turns = LEARN;
        if (others) {
            pay(&job);
            others->solve(others->context, solver);
        }
        job.turns |= TRAVEL;
        if (others) {
            pay(&job);
            others->relax(others->context, solver);
        }
    }
    job.turns &= TRAVEL;
    return job;
}

static void solve(motes_solver *solver, const motes_runner *runner, const motes_constraints *others,
                  bool bouncy) {
    motes_solving solving = solving_of(solver);
    motes_visit_job job = run_substeps(solver, runner, &solving, others, bouncy);

    /* The speed that undid overlaps must not last. */
    solving.elapsed = solver->length;
    solving.recovery = solving.leak = 0;
    solving.wakes = false;
    pay_and_visit(&job, finish_district);
    if (others) {
        others->store(others->context, solver);
    }
}

/* shove.c gives the reason. */
static void shove(motes_solver *solver, const motes_runner *runner,
                  const motes_constraints *others) {
    motes_solving solving = solving_at_end(solver);
    motes_begin_shove(solver, runner, others, &solving);
    solving.paces = NULL;
    solving.friction = 0;
    solving.recovery = SHOVE_RECOVERY / solver->substep;
    solving.most_speed = INFINITY;
    motes_visit_job job = run_substeps(solver, runner, &solving, others, false);
    pay(&job);
    motes_end_shove(solver);
}

void motes_solver_step(motes_solver *solver, const motes_runner *runner,
                       const motes_constraints *others) {
    solver->substep = solver->length / (float)solver->substeps;
    solver->stats = (motes_contact_stats){0};
    solver->ledger.count = solver->count;
    solver->ledger.asleep = 0;
    motes_seat_bodies(solver, runner);
    motes_find_pairs(solver, runner);
    motes_put_to_sleep(solver);
    solver->stats.asleep = solver->ledger.asleep;
    solver->outrun = false;
    solve(solver, runner, others, motes_bundle_contacts(solver, runner));
    if (solver->paced) {
        motes_limit_slowed(solver, runner, others);
    }
    if (solver->outrun) {
        shove(solver, runner, others);
    }
    if (others) {
        others->finish(others->context, solver);
    }
    motes_contact_cache spare = solver->past;
    solver->past = solver->ledger;
    solver->ledger = spare;
}
