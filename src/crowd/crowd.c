/* The first grid has cells as wide as the range. Agents with few enough others about them choose
 * there, and the rest wait for a grid with cells half as wide, where they see half as far. So the
 * cost of an agent does not grow with the density, and a lone one loses nothing by a distant crush.
 */
#include "crowd/crowd.h"

#include "base/memory.h"
#include "spatial/grid.h"

enum {
    MOST_GRIDS = 8,
    /* With this many candidates for each neighbour wanted, the next grid still has them in sight.
     */
    PLENTY_IN_A_PLANE = 14,
    PLENTY_IN_SPACE = 50,
    EFFORT = 64 /* of one agent */
};

_Static_assert(sizeof(motes_agent) == sizeof(float) << MOTES_ROW_SHIFT, "an agent is one row");

typedef struct steering_pass {
    const motes_crowd *crowd;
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

static size_t padded_count(uint32_t capacity) {
    return ((size_t)capacity / MOTES_CACHE_LINE + 1) * MOTES_CACHE_LINE;
}

size_t motes_crowd_workspace(uint32_t capacity) {
    return padded_count(capacity) * (sizeof(motes_agent) + 3 * sizeof(float) + sizeof(bool)) +
           motes_grid_workspace(capacity);
}

void motes_crowd_place(motes_crowd *crowd, void *workspace, uint32_t capacity) {
    size_t count = padded_count(capacity);
    crowd->agents = workspace;
    float *columns = (float *)(crowd->agents + count);
    for (size_t axis = 0; axis < 3; axis++) {
        crowd->position[axis] = columns + axis * count;
    }
    crowd->waiting = (bool *)(columns + 3 * count);
    crowd->grid_space = crowd->waiting + count;
}

static void put_wall(motes_agent_batch *batch, uint32_t i, uint32_t w,
                     const motes_wall_query *query, float braking_time, float time_scale) {
    motes_vec3 normal = vec3_all(0);
    float least = -1;
    if (w < query->count) {
        const motes_near_wall *wall = &query->walls[w];
        normal = vec3_without(wall->normal, query->upright ? 1 : -1);
        float scale = 1 / motes_max(vec3_length(normal), 0.5f);
        float gap = motes_max(wall->distance - query->radius, 0);
        normal = vec3_scale(normal, scale);
        float advance = wall->advance * motes_min(time_scale, 1);
        least = motes_min((advance / batch->dt - gap / braking_time) * scale,
                          batch->max_speed[i] * MOTES_MOST_ASKED);
    }
    VEC3_PUT(batch->wall_normal[w], i, normal);
    batch->wall_least[w][i] = least;
}

static void add_walls(const motes_crowd *crowd, motes_agent_batch *batch) {
    motes_wall_query queries[MOTES_AGENT_BATCH];
    uint64_t layers[MOTES_AGENT_BATCH];
    float braking_times[MOTES_AGENT_BATCH];
    for (uint32_t i = 0; i < batch->count; i++) {
        const motes_agent *agent = &crowd->agents[batch->self[i]];
        braking_times[i] =
            motes_max(motes_braking_time(agent->settings.def) / agent->time_scale, crowd->dt);
        layers[i] = agent->layers;
        queries[i].position = agent->position;
        queries[i].radius = agent->radius;
        queries[i].range = agent->radius + batch->max_speed[i] * braking_times[i];
        queries[i].upright = crowd->type == MOTES_AGENT_WALKER;
        queries[i].count = 0;
    }
    crowd->find_walls(crowd->wall_context, queries, layers, batch->count);
    for (uint32_t i = 0; i < batch->count; i++) {
        batch->wall_count =
            queries[i].count > batch->wall_count ? queries[i].count : batch->wall_count;
    }
    for (uint32_t w = 0; w < batch->wall_count; w++) {
        for (uint32_t i = 0; i < batch->count; i++) {
            put_wall(batch, i, w, &queries[i], braking_times[i],
                     crowd->agents[batch->self[i]].time_scale);
        }
    }
}

static void describe(motes_agent_batch *batch, uint32_t i, const motes_agent *agent) {
    const motes_agent_def *def = agent->settings.def;
    float scale = agent->time_scale, own_dt = batch->dt * scale;
    VEC3_PUT(batch->preferred_velocity, i, agent->preferred_velocity);
    batch->max_speed[i] = motes_top_speed(def) * scale;
    batch->max_change[i] = def->max_acceleration * own_dt * scale;
    if (def->type == MOTES_AGENT_WALKER) {
        batch->horizon[i] = def->horizon / scale;
        batch->sidestep[i] = agent->sidestep;
        return;
    }
    batch->spacing[i] = def->spacing;
    batch->separation[i] = def->separation * own_dt * scale;
    batch->cohesion[i] = def->cohesion * own_dt * scale;
    /* Together they never overshoot, however long the step. */
    float alignment = def->alignment * own_dt, response = own_dt / def->response_time;
    batch->alignment[i] = alignment / (1 + alignment + response);
    batch->response[i] = response / (1 + alignment + response);
}

static void choose_for(const steering_pass *c, kernel_inputs *p) {
    const motes_crowd *crowd = c->crowd;
    motes_agent_batch *batch = &p->batch;
    c->kernels->k_nearest(&p->search, batch);
    if (crowd->find_walls) {
        add_walls(crowd, batch);
    }
    (crowd->type == MOTES_AGENT_WALKER ? c->kernels->avoid : c->kernels->flock)(batch);
    for (uint32_t i = 0; i < batch->count; i++) {
        crowd->agents[batch->self[i]].preferred_velocity = VEC3_AT(batch->chosen, i);
    }
    batch->count = batch->neighbor_count = batch->wall_count = 0;
}

/* The runs about the latest cell, which its other agents share. */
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

/* False if the agent has to wait for a finer grid. */
static bool add_to_batch(const steering_pass *c, kernel_inputs *p, uint32_t place,
                         const vicinity *near) {
    uint32_t row = c->grid.index[place], i = p->batch.count;
    const motes_agent *agent = &c->crowd->agents[row];
    const motes_agent_def *def = agent->settings.def;
    uint32_t plenty = (def->neighbors + 1) *
                      (def->type == MOTES_AGENT_WALKER ? PLENTY_IN_A_PLANE : PLENTY_IN_SPACE);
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
    describe(&p->batch, p->batch.count++, agent);
    return true;
}

static void choose_in_range(void *context, uint64_t first, uint64_t end, uint32_t task) {
    steering_pass *c = context;
    const motes_grid *grid = &c->grid;
    const motes_crowd *crowd = c->crowd;
    kernel_inputs p = {
        .batch = {.rows = &crowd->agents->position.x, .dt = crowd->dt},
        .search = {.position = {grid->position[0], grid->position[1], grid->position[2]},
                   .row = grid->index}};
    vicinity near = {.key = UINT64_MAX};
    bool left_some = false;
    for (uint32_t place = (uint32_t)first; place < end; place++) {
        uint32_t row = grid->index[place];
        motes_prefetch(&crowd->agents[grid->index[place + MOTES_GROUP]]);
        if (c->is_first ? crowd->agents[row].time_scale == 0 : !crowd->waiting[row]) {
            continue;
        }
        if (near.key != grid->keys[place]) {
            find_runs(grid, grid->keys[place], &near);
        }
        bool waits = !add_to_batch(c, &p, place, &near);
        if (waits == c->is_first) {
            crowd->waiting[row] = waits;
        }
        left_some = left_some || waits;
        if (p.batch.count == MOTES_AGENT_BATCH) {
            choose_for(c, &p);
        }
    }
    choose_for(c, &p);
    c->left_some[task] = left_some;
}

void motes_crowd_choose(const motes_crowd *crowd, const motes_runner *runner) {
    bool walks = crowd->type == MOTES_AGENT_WALKER, left_some = true;
    steering_pass c = {.crowd = crowd, .kernels = runner->kernels};
    memset(crowd->waiting, 0, crowd->count * sizeof *crowd->waiting);
    for (uint32_t made = 1; left_some; made++) {
        c.cell = made == 1 ? crowd->range : c.cell / 2;
        /* A walker must always see those that it could touch. */
        c.is_first = made == 1;
        c.is_last = made == MOST_GRIDS || (walks && c.cell / 2 < 3 * crowd->largest_radius);
        motes_grid_def def = {
            .position = {crowd->position[0], crowd->position[1], crowd->position[2]},
            .count = crowd->count,
            .cell = c.cell,
            .reach = 1,
            .flat = walks};
        motes_grid_build(&c.grid, &def, crowd->grid_space, runner);
        uint32_t tasks = motes_parallel_loop(runner, crowd->count, (uint64_t)crowd->count * EFFORT,
                                             choose_in_range, &c);
        left_some = false;
        for (uint32_t task = 0; task < tasks; task++) {
            left_some = left_some || c.left_some[task];
        }
    }
}
