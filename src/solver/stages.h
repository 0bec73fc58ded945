/* The stages of the solver's step, in order.
 *
 * Bodies in cell order are cut into districts, each so long that nearly all its pairs end in it or
 * in the next. So the even districts can be solved side by side, and then the odd ones, each within
 * the cache. The few pairs that go farther are solved last, on one thread. */
#ifndef MOTES_SOLVER_STAGES_H
#define MOTES_SOLVER_STAGES_H

#include "solver/solver.h"

enum {
    MOTES_LEAST_DISTRICT = 1024, /* bodies, unless it ends a level */
    MOTES_MOST_PAIRS = 24,       /* in one body's entries */
    MOTES_COLOURS = 32,          /* the last is for contacts that fit no other */
    /* Each district has bodies of its own for its empty lanes, a cache line from the next's. */
    MOTES_BLANKS = 2
};

typedef struct motes_district {
    uint32_t first, end; /* its bodies */
    uint32_t limit;      /* its pairs are those with a partner below this */
    uint32_t level;
    motes_run entries;
    uint32_t pair_count, far_count, crowded_count;
    uint32_t colour_sizes[MOTES_COLOURS + MOTES_MOST_WALLS]; /* a body's nth wall is a colour too */
    bool bouncy_walls, shoving_walls;
    motes_bundles pairs, crowded, walls;
} motes_district;

static inline uint32_t motes_most_districts(uint32_t bodies) {
    return bodies / MOTES_LEAST_DISTRICT + MOTES_MOST_LEVELS + 1;
}

/* Where the entries of a district begin. */
static inline size_t motes_entries_before(uint32_t body, uint32_t district) {
    return (size_t)body * MOTES_ENTRIES_EACH +
           (size_t)district * (MOTES_MOST_PAIRS + MOTES_PAIRS_EACH);
}

static inline const motes_wall *motes_wall_of(const motes_solver *solver, uint32_t body,
                                              uint32_t k) {
    return &solver->walls[k][solver->member_of[body]];
}

/* The entries of a body that are pairs. */
static inline motes_run motes_pairs_of(const motes_solver *solver, uint32_t body) {
    const motes_body_cache *memo = &solver->ledger.memos[body];
    return (motes_run){memo->first, memo->first + memo->count - solver->wall_counts[body]};
}

/* Sorts the members into levels, bodies and districts. */
void motes_seat_bodies(motes_solver *solver, const motes_runner *runner);

/* Fills the ledger, with the impulses that its contacts had in the previous step. */
void motes_find_pairs(motes_solver *solver, const motes_runner *runner);

/* Joins the bodies of every pair, and leaves every node pointing at its root. */
void motes_join_pairs(const motes_solver *solver, uint32_t *parents);

/* The islands that pairs and `others` make, in `scratch[0]`. */
const uint32_t *motes_find_islands(motes_solver *solver, const motes_constraints *others);

void motes_put_to_sleep(motes_solver *solver);

/* Colours and prepares the contacts of the bodies that are awake. Returns whether any can bounce.
 */
bool motes_bundle_contacts(motes_solver *solver, const motes_runner *runner);

typedef struct motes_visit_job motes_visit_job;

struct motes_visit_job {
    motes_solver *solver;
    const motes_runner *runner;
    /* May be null. It has each body once, just before the first `task` that can reach it, and so
     * also brings it into the cache. */
    void (*before)(const motes_visit_job *job, motes_run bodies);
    void (*task)(const motes_visit_job *job, motes_district *district);
    const motes_solving *solving;
    unsigned turns; /* for `before` */
};

/* Runs the task for every district, and never for two at once that share a body. */
void motes_visit_districts(const motes_visit_job *job);

/* Ahead of scattered reads. They are real loads, since a CPU drops most of a burst of prefetches.
 */
static inline void motes_fetch_span(const void *from, const void *to) {
    for (const char *line = from; line < (const char *)to; line += 64) {
        (void)*(const volatile char *)line;
    }
}

/* Takes the impacts of the coming substep one pair at a time, which keeps energy and momentum. */
void motes_bounce(const motes_visit_job *job, motes_district *district);

void motes_record_impulses(motes_solver *solver, const motes_district *district);

/* Takes from bodies in slow motion the speed that they owe to a faster clock. May set `outrun`. */
void motes_limit_slowed(motes_solver *solver, const motes_runner *runner,
                        const motes_constraints *others);

/* Sets the solved step's velocities aside, and leaves only the motion that walls and stuck bodies
 * have still to make. `solving` is as the step ended. */
void motes_begin_shove(motes_solver *solver, const motes_runner *runner,
                       const motes_constraints *others, const motes_solving *solving);
void motes_end_shove(motes_solver *solver);

#endif
