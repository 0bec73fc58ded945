/* The spatial sort, which orders members into bodies: by size into levels, and by grid cell within
 * each. The result is then cut into partitions. */
#include "solver/stages.h"

/* The most by which reaches differ within a level, but for the last. */
#define LEVEL_RATIO 2.5f
/* So that rounding cannot put two bodies that touch two cells apart. */
#define CELL_SLACK 1.002f

enum {
    LOOK_AHEAD = 24 /* bodies */
};

/* A level is the members with a reach above `low` and up to `high`. */
typedef struct band {
    float low, high;
} band;

/* The members that are to be bodies. */
typedef struct entrants {
    uint32_t count;
    const uint32_t *members; /* null for all */
    const float *reach;
} entrants;

static uint32_t member_at(entrants all, uint32_t k) {
    return all.members ? all.members[k] : k;
}

/* Reaches are never negative, so their bits are in the same order; compilers vectorise that. */
static band span_up_to(entrants all, float most) {
    int32_t bound = (int32_t)motes_word_at(&most, 0), low = bound, high = 0;
    for (uint32_t m = 0; m < all.count; m++) {
        int32_t reach = (int32_t)motes_word_at(all.reach, m);
        int32_t within = reach & -(int32_t)(reach <= bound);
        low = reach < low ? reach : low;
        high = within > high ? within : high;
    }
    band found;
    motes_set_word(&found.low, 0, (uint32_t)low);
    motes_set_word(&found.high, 0, (uint32_t)high);
    return found;
}

/* Chooses the band of reaches for each level, the largest first, and returns how many. */
static uint32_t choose_bands(entrants all, band bands[MOTES_MOST_LEVELS]) {
    float most = INFINITY;
    for (uint32_t count = 0;; count++) {
        band rest = span_up_to(all, most);
        bool points = !(rest.high > 0);
        if (points && count == 0) {
            return 0;
        }
        rest.high = points ? most / 16 : rest.high; /* they have no size to choose a cell by */
        most = rest.high / LEVEL_RATIO;
        bool last = points || rest.low > most || count + 1 == MOTES_MOST_LEVELS;
        bands[count] = (band){last ? -1 : most, rest.high};
        if (last) {
            return count + 1;
        }
    }
}

/* In 2D, bodies meet as discs in one plane. */
static motes_vec3 centre_of(const motes_solver *solver, uint32_t member) {
    return vec3_without(VEC3_AT(solver->position, member), solver->locked_axis);
}

/* Lists a level's members and their positions. */
static uint32_t pick_members(const motes_solver *solver, entrants all, band within,
                             uint32_t *members, float *const position[3]) {
    uint32_t count = 0;
    for (uint32_t k = 0; k < all.count; k++) {
        if (all.reach[k] > within.low && all.reach[k] <= within.high) {
            members[count] = member_at(all, k);
            VEC3_PUT(position, count, centre_of(solver, members[count]));
            count++;
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        memset(position[axis] + count, 0, MOTES_GROUP * sizeof(float));
    }
    return count;
}

static entrants list_entrants(const motes_solver *solver, float *reach) {
    if (solver->count == solver->member_count) {
        return (entrants){solver->count, NULL, solver->reach};
    }
    for (uint32_t k = 0; k < solver->count; k++) {
        reach[k] = solver->reach[solver->entrants[k]];
    }
    return (entrants){solver->count, solver->entrants, reach};
}

/* Without contacts, bodies keep the order of their members. */
typedef struct unsorted {
    motes_solver *solver;
    entrants all;
} unsorted;

static void place_unsorted(void *context, uint64_t first, uint64_t end, uint32_t task) {
    const unsorted u = *(const unsorted *)context;
    (void)task;
    for (uint32_t body = (uint32_t)first; body < end; body++) {
        u.solver->member_of[body] = member_at(u.all, body);
        VEC3_PUT(u.solver->reaches.centre, body, centre_of(u.solver, member_at(u.all, body)));
    }
}

/* Sets `member_of`, and the centres of `reaches`. */
static void sort_levels(motes_solver *solver, const motes_runner *runner) {
    const size_t column = (size_t)motes_padded(solver->count) + MOTES_GROUP;
    float *const spare = (float *)(void *)solver->spare;
    float *const picked[3] = {spare, spare + column, spare + 2 * column};
    const entrants all = list_entrants(solver, spare + 3 * column);
    band bands[MOTES_MOST_LEVELS];
    solver->level_count = solver->has_contacts ? choose_bands(all, bands) : 0;
    const bool alone = solver->level_count == 1 && solver->locked_axis < 0 && !all.members;
    uint32_t first = 0, *starts = solver->starts;
    for (uint32_t l = 0; l < solver->level_count; l++) {
        motes_level *level = &solver->levels[l];
        band within = bands[solver->level_count - 1 - l];
        motes_grid_def def = {
            .count = alone ? all.count : pick_members(solver, all, within, solver->scratch, picked),
            .cell = motes_max(2 * CELL_SLACK * within.high, MOTES_LEAST_PARTING),
            .reach = 1};
        *level = (motes_level){
            first,
            {.index = solver->member_of + first, .keys = solver->keys + first, .starts = starts}};
        for (int axis = 0; axis < 3; axis++) {
            def.position[axis] = alone ? solver->position[axis] : picked[axis];
            level->grid.position[axis] = solver->reaches.centre[axis] + first;
        }
        motes_grid_sort(&level->grid, &def, solver->spare + 4 * column, runner);
        for (uint32_t i = 0; !alone && i < def.count; i++) {
            level->grid.index[i] = solver->scratch[level->grid.index[i]];
        }
        starts += motes_grid_table_words(def.count);
        first += def.count;
    }
    if (solver->level_count == 0) {
        motes_parallel_loop(runner, all.count, 2 * (uint64_t)all.count, place_unsorted,
                            &(unsorted){solver, all});
    }
}

/* The end of the bodies that those before `body` can find ahead of them in its level. */
static uint32_t end_of_neighbours(const motes_level *level, uint32_t body) {
    const motes_lattice *lattice = &level->grid.lattice;
    uint32_t key =
        level->grid.keys[body - 1 - level->first] + lattice->strides[2] + lattice->strides[1] + 2;
    return level->first + level->grid.starts[key <= lattice->mask ? key : lattice->mask + 1];
}

static void cut_partitions(motes_solver *solver) {
    uint32_t count = 0, l = 0;
    for (uint32_t first = 0, end; first < solver->count; first = end) {
        while (l + 1 < solver->level_count && first >= solver->levels[l + 1].first) {
            l++;
        }
        uint32_t most = l + 1 < solver->level_count ? solver->levels[l + 1].first : solver->count;
        end = first + MOTES_LEAST_PARTITION;
        if (solver->level_count > 0 && first > solver->levels[l].first) {
            uint32_t needed = end_of_neighbours(&solver->levels[l], first);
            end = needed > end ? needed : end;
        }
        end = end < most ? end : most;
        if (count > 0) {
            solver->partitions[count - 1].limit = end;
        }
        solver->partitions[count++] =
            (motes_partition){.first = first, .end = end, .limit = end, .level = l};
    }
    solver->partitions[count] = (motes_partition){0};
    solver->partition_count = count;
}

_Static_assert(sizeof(motes_member) == 64, "members are read out of order, a cache line each");

static void load_run(const motes_solver *given, motes_run run) {
    const motes_solver s = *given; /* which the stores below cannot be taken to alias */
    const uint32_t old_rows = s.old_caches[0].count + s.old_caches[1].count;
    const float share = 1 / (float)s.substeps;
    memset(s.travel + run.first, 0, (run.end - run.first) * sizeof *s.travel);
    for (size_t body = run.first; body < run.end; body++) {
        const uint32_t m = s.member_of[body],
                       later = s.member_of[body + LOOK_AHEAD < s.count ? body + LOOK_AHEAD : body];
        motes_prefetch(&s.members[later]);
        motes_prefetch(&s.reach[later]);
        motes_prefetch(&s.body_of[later]);
        motes_prefetch_past(&s.bodies[body], LOOK_AHEAD * sizeof *s.bodies);
        motes_prefetch_past(&s.deltas[body], LOOK_AHEAD * sizeof *s.deltas);
        const motes_member *member = &s.members[m];
        const uint32_t row = member->last_body <= old_rows ? member->last_body : 0;
        motes_prefetch(&s.rows[row - (row > 0)]);
        s.scratch[body] = row;
        s.body_of[m] = (uint32_t)body;
        s.bodies[body] = member->body;
        const motes_vec3 kick = vec3_scale(member->kick, share);
        s.deltas[body] = (motes_body){.velocity = kick};
        s.places[body] = (motes_sphere){kick, 0};
        s.spheres[body] = (motes_sphere){VEC3_AT(s.reaches.centre, body), member->radius};
        s.reaches.reach[body] = s.reach[m];
        s.collider_counts[body] = (uint8_t)member->collider_count;
    }
    for (size_t body = run.first; s.time_scaled && body < run.end; body++) {
        s.body_time_scales[body] = motes_min(s.time_scales[s.member_of[body]], 1);
    }
}

static motes_body_cache *new_rows(const motes_solver *solver) {
    return (motes_body_cache *)(void *)solver->spare;
}

static void load_bodies(void *context, uint64_t first, uint64_t end, uint32_t task) {
    const motes_solver *solver = context;
    (void)task;
    for (; first < end; first += MOTES_BODIES_AT_ONCE) {
        const motes_run run = {
            (uint32_t)first,
            (uint32_t)(end - first < MOTES_BODIES_AT_ONCE ? end : first + MOTES_BODIES_AT_ONCE)};
        load_run(solver, run);
        motes_time_rests(solver, run, solver->scratch, new_rows(solver));
    }
}

static void replace_rows(void *context, uint64_t first, uint64_t end, uint32_t task) {
    const motes_solver *solver = context;
    (void)task;
    memcpy(solver->cache.bodies + first, new_rows(solver) + first,
           (size_t)(end - first) * sizeof *solver->rows);
}

/* On one thread, since a particle that was left out of some steps may name another's row. */
static void find_successors(motes_solver *solver) {
    const uint32_t shelved = solver->old_caches[0].count, *old_rows = solver->scratch,
                   count = solver->count;
    uint32_t *const successors = solver->successors, any = 0;
    for (size_t body = 0; body < count; body++) {
        any |= old_rows[body] - 1 < shelved;
    }
    solver->draws_on_shelf = any;
    if (solver->old_caches[0].bundle_count + solver->old_caches[1].bundle_count == 0) {
        return; /* there is no impulse to carry */
    }
    memset(successors + (any ? 0 : shelved), 0xff,
           ((any ? shelved : 0) + (size_t)solver->old_caches[1].count) * sizeof *successors);
    for (uint32_t body = 0; body < count; body++) {
        if (old_rows[body] > 0) {
            successors[old_rows[body] - 1] = body;
        }
    }
}

void motes_sort_bodies(motes_solver *solver, const motes_runner *runner) {
    sort_levels(solver, runner);
    cut_partitions(solver);
    motes_parallel_loop(runner, solver->count, solver->count * (uint64_t)8, load_bodies, solver);
    motes_parallel_loop(runner, solver->count, solver->count, replace_rows, solver);
    find_successors(solver);

    size_t dummies = (solver->partition_count + (size_t)1) * MOTES_DUMMY_BODIES,
           first = solver->count;
    memset(solver->bodies + first, 0, dummies * sizeof(motes_body));
    memset(solver->deltas + first, 0, dummies * sizeof(motes_body));
    memset(solver->travel + first, 0, dummies * sizeof(motes_travel));
    memset(solver->body_time_scales + first, 0, dummies * sizeof(float));
    memset(solver->spheres + first, 0, dummies * sizeof(motes_sphere));
    for (int column = 0; column < 4; column++) {
        motes_fill((column < 3 ? solver->reaches.centre[column] : solver->reaches.reach) + first, 0,
                   MOTES_GROUP);
    }
}
