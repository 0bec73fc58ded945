/* The first grid has cells as wide as the range. Birds with few enough others about them choose
 * there, and the rest wait for a grid with cells half as wide, where they see half as far. So the
 * cost of a bird does not grow with the density, and a lone one loses nothing by a distant crush.
 */
#include "crowd/flock.h"

#include "crowd/stature.h"

enum {
    MOST_GRIDS = 8,
    /* With this many candidates for each neighbour wanted, the next grid still has them in sight.
     */
    PLENTY = 50,
    EFFORT = 64 /* of one bird */
};

_Static_assert(sizeof(motes_bird) == sizeof(float) << MOTES_ROW_SHIFT, "a bird is one row");

typedef struct steering_pass {
    const motes_flock *flock;
    motes_bird *birds;
    bool *waiting;
    const motes_kernels *kernels;
    motes_grid grid;
    float cell;
    bool is_first, is_last;
    bool left_some[MOTES_MAX_TASKS];
} steering_pass;

typedef struct kernel_inputs {
    motes_agent_batch batch;
    motes_k_nearest_search search;
} kernel_inputs;

static void add_walls(const motes_flock *flock, motes_agent_batch *batch) {
    motes_wall_query queries[MOTES_AGENT_BATCH];
    for (uint32_t i = 0; i < batch->count; i++) {
        const motes_bird *bird = (const motes_bird *)flock->crowd.rows + batch->self[i];
        motes_begin_wall_query(
            &queries[i], bird->position, bird->radius, batch->max_speed[i],
            motes_max(motes_braking_time(bird->settings.def) / bird->time_scale, batch->dt));
        queries[i].layers = bird->layers;
        queries[i].time_scale = bird->time_scale;
    }
    flock->find_walls(flock->wall_context, queries, batch->count);
    for (uint32_t i = 0; i < batch->count; i++) {
        motes_put_walls(&batch->walls, i, 0, &queries[i], batch->dt);
    }
}

static void describe(motes_agent_batch *batch, uint32_t i, const motes_bird *bird) {
    const motes_agent_def *def = bird->settings.def;
    float scale = bird->time_scale, own_dt = batch->dt * scale;
    VEC3_PUT(batch->preferred_velocity, i, bird->preferred_velocity);
    batch->max_speed[i] = motes_top_speed(def) * scale;
    batch->max_change[i] = def->max_acceleration * own_dt * scale;
    batch->spacing[i] = def->spacing;
    batch->separation[i] = def->separation * own_dt * scale;
    batch->cohesion[i] = def->cohesion * own_dt * scale;
    /* Together they never overshoot, however long the step. */
    float alignment = def->alignment * own_dt, response = own_dt / def->response_time;
    batch->alignment[i] = alignment / (1 + alignment + response);
    batch->response[i] = response / (1 + alignment + response);
}

static void choose_for(const steering_pass *c, kernel_inputs *p) {
    motes_agent_batch *batch = &p->batch;
    c->kernels->k_nearest(&p->search, batch);
    if (c->flock->find_walls) {
        add_walls(c->flock, batch);
    }
    c->kernels->flock(batch);
    for (uint32_t i = 0; i < batch->count; i++) {
        c->birds[batch->self[i]].preferred_velocity = VEC3_AT(batch->chosen, i);
    }
    batch->count = batch->neighbor_count = batch->walls.count = 0;
}

/* The runs about the latest cell, which its other birds share. */
typedef struct vicinity {
    uint64_t key;
    uint32_t run_count, points;
    motes_run runs[MOTES_GRID_RUNS];
} vicinity;

static void find_runs(const motes_grid *grid, uint32_t key, vicinity *near) {
    near->key = key;
    near->run_count = motes_grid_near(grid, key, 1, near->runs);
    near->points = 0;
    for (uint32_t r = 0; r < near->run_count; r++) {
        near->points += near->runs[r].end - near->runs[r].first;
    }
}

/* False if the bird has to wait for a finer grid. */
static bool add_to_batch(const steering_pass *c, kernel_inputs *p, uint32_t place,
                         const vicinity *near) {
    uint32_t row = c->grid.index[place], i = p->batch.count;
    const motes_bird *bird = &c->birds[row];
    const motes_agent_def *def = bird->settings.def;
    uint32_t plenty = (def->neighbors + 1) * PLENTY;
    bool too_many = near->points > MOTES_MAX_CANDIDATES;
    if ((too_many || near->points > plenty) && !c->is_last) {
        return false;
    }
    float range = motes_min(def->range, c->cell);
    p->search.place[i] = place;
    p->search.wanted[i] = def->neighbors;
    p->search.range_squared[i] = range * range;
    p->search.run_count[i] = near->run_count;
    memcpy(p->search.runs[i], near->runs, sizeof near->runs);
    for (uint32_t r = 0; too_many && r < near->run_count; r++) {
        p->search.runs[i][r] =
            motes_run_around(near->runs[r], place, MOTES_MAX_CANDIDATES / near->run_count);
    }
    if (def->neighbors > p->batch.neighbor_count) {
        p->batch.neighbor_count = def->neighbors;
    }
    p->batch.self[i] = row;
    describe(&p->batch, p->batch.count++, bird);
    return true;
}

static void choose_in_range(void *context, uint64_t first, uint64_t end, uint32_t task) {
    steering_pass *c = context;
    const motes_grid *grid = &c->grid;
    kernel_inputs p = {
        .batch = {.rows = &c->birds->position.x, .dt = c->flock->crowd.dt},
        .search = {.position = {grid->position[0], grid->position[1], grid->position[2]},
                   .row = grid->index}};
    vicinity near = {.key = UINT64_MAX};
    bool left_some = false;
    for (uint32_t place = (uint32_t)first; place < end; place++) {
        uint32_t row = grid->index[place];
        motes_prefetch(&c->birds[grid->index[place + MOTES_GROUP]]);
        if (c->is_first ? c->birds[row].time_scale == 0 : !c->waiting[row]) {
            continue;
        }
        if (near.key != grid->keys[place]) {
            find_runs(grid, grid->keys[place], &near);
        }
        bool waits = !add_to_batch(c, &p, place, &near);
        if (waits == c->is_first) {
            c->waiting[row] = waits;
        }
        left_some = left_some || waits;
        if (p.batch.count == MOTES_AGENT_BATCH) {
            choose_for(c, &p);
        }
    }
    choose_for(c, &p);
    c->left_some[task] = left_some;
}

void motes_flock_choose(const motes_flock *flock, const motes_runner *runner) {
    const motes_crowd *crowd = &flock->crowd;
    bool left_some = true;
    steering_pass c = {.flock = flock,
                       .birds = crowd->rows,
                       .waiting = crowd->choices,
                       .kernels = runner->kernels};
    memset(c.waiting, 0, crowd->count * sizeof *c.waiting);
    for (uint32_t made = 1; left_some; made++) {
        c.cell = made == 1 ? flock->range : c.cell / 2;
        c.is_first = made == 1;
        c.is_last = made == MOST_GRIDS;
        motes_grid_def def = {
            .position = {crowd->position[0], crowd->position[1], crowd->position[2]},
            .count = crowd->count,
            .cell = c.cell,
            .reach = 1};
        motes_grid_build(&c.grid, &def, crowd->grid_space, runner);
        uint32_t tasks = motes_parallel_loop(runner, crowd->count, (uint64_t)crowd->count * EFFORT,
                                             choose_in_range, &c);
        left_some = false;
        for (uint32_t task = 0; task < tasks; task++) {
            left_some = left_some || c.left_some[task];
        }
    }
}
