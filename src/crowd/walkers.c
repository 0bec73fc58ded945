/* Walkers are sorted by cell and taken a party at a time. A party shares one list of the others
 * about it, so the kernel has a walker in each lane and needs no gathers. */
#include "crowd/walkers.h"

/* Of the usual sight. */
#define CELL 1.3f

enum {
    EFFORT = 32 /* of one walker */
};

_Static_assert(sizeof(motes_walker) == sizeof(float) << MOTES_ROW_SHIFT, "a walker is one row");

typedef struct choosing {
    const motes_walkers *walkers;
    const motes_kernels *kernels;
    motes_grid grid;
} choosing;

static float area_of(const motes_box *box) {
    return (box->max.x - box->min.x) * (box->max.z - box->min.z);
}

/* The ground that a walker looks over. A far view holds those who are close, too. */
static motes_box box_about(const choosing *c, const motes_walker_batch *batch, uint32_t lane,
                           bool is_far) {
    const motes_walker *walker = &batch->rows[batch->self[lane]];
    const float close = c->walkers->least_sight + walker->radius * (1 + MOTES_CLOSE);
    const float side = is_far ? motes_max(batch->sight[lane], close) : close;
    const motes_vec3 half = {side, batch->gaits[lane].height, side};
    return (motes_box){vec3_sub(walker->position, half), vec3_add(walker->position, half)};
}

/* Adds the walkers in the box as a part of the view, or returns false if there are more than
 * `most`. With a `place`, it looks at no more than that, about the walker which is there. */
static bool add_part(const choosing *c, const motes_box *box, uint32_t lanes, const uint32_t *place,
                     motes_party_view *view) {
    const motes_grid *grid = &c->grid;
    const motes_lattice *lattice = &grid->lattice;
    const uint64_t size = (uint64_t)lattice->mask + 1, stride = lattice->strides[2];
    const int64_t x = motes_grid_cell(lattice, box->min.x),
                  z = motes_grid_cell(lattice, box->min.z);
    uint64_t length = (uint64_t)(motes_grid_cell(lattice, box->max.x) - x) + 1;
    uint64_t rows = (uint64_t)(motes_grid_cell(lattice, box->max.z) - z) + 1;
    if (length > stride || rows > size || rows * stride > size) { /* rows would overlap */
        length = rows > size || length > size ? size : (rows - 1) * stride + length;
        length = length < size ? length : size;
        rows = 1;
    }
    const uint32_t first = view->part_count > 0 ? view->ends[view->part_count - 1] : 0;
    const uint32_t most = MOTES_IN_VIEW_EACH / 2 * (motes_count_bits(lanes) + 1);
    uint32_t key = lattice->offset + (uint32_t)x + (uint32_t)z * (uint32_t)stride, count = 0;
    for (uint32_t row = 0; row < rows; row++, key += (uint32_t)stride) {
        motes_run runs[2];
        for (uint32_t r = 0, end = motes_grid_row(grid, key, (uint32_t)length, runs); r < end;
             r++) {
            const uint32_t share = most / ((uint32_t)rows + 1);
            count +=
                c->kernels->within_box(box, (const float *const *)grid->position, grid->index,
                                       place ? motes_run_around(runs[r], *place, share) : runs[r],
                                       most - count, view->others + first + count);
            if (count > most) {
                return false;
            }
        }
    }
    view->lanes[view->part_count] = (uint8_t)lanes;
    view->ends[view->part_count++] = first + count;
    return true;
}

/* For a walker that has too many in view: it looks less far, and in the end at only some. */
static void add_alone(const choosing *c, motes_walker_batch *batch, uint32_t lane, uint32_t place,
                      motes_party_view *view) {
    const float least = c->walkers->least_sight + batch->rows[batch->self[lane]].radius;
    for (bool is_last = false;;) {
        const motes_box box = box_about(c, batch, lane, view->is_far);
        if (add_part(c, &box, 1u << lane % MOTES_PARTY, is_last ? &place : NULL, view) || is_last) {
            return;
        }
        is_last = !(view->is_far && batch->sight[lane] > least);
        batch->sight[lane] = motes_max(batch->sight[lane] / 2, least);
    }
}

/* A walker shares the list of those before it, if that makes for less ground to look over. */
static void look_in_parts(const choosing *c, motes_walker_batch *batch, uint32_t first,
                          uint32_t count, uint32_t place, motes_party_view *view) {
    const float cell = 1 / c->grid.lattice.cells_per_metre;
    for (uint32_t i = 0, end; i < count; i = end) {
        motes_box box = box_about(c, batch, first + i, view->is_far);
        for (end = i + 1; end < count; end++) {
            const motes_box next = box_about(c, batch, first + end, view->is_far);
            const motes_box both = {vec3_min(box.min, next.min), vec3_max(box.max, next.max)};
            if (!(area_of(&both) <= area_of(&box) + 1.5f * area_of(&next) + 4 * cell * cell)) {
                break;
            }
            box = both;
        }
        const bool fits = add_part(c, &box, (1u << end) - (1u << i), NULL, view);
        for (uint32_t k = i; k < end && !fits; k++) {
            add_alone(c, batch, first + k, place + k, view);
        }
    }
}

/* Most parties lie together, and can share one near view without more ado. */
static bool look_as_one(const choosing *c, const motes_walker_batch *batch, uint32_t first,
                        uint32_t place, motes_party_view *view) {
    motes_box box = {vec3_all(INFINITY), vec3_all(-INFINITY)};
    float radius = 0, height = 0;
    for (uint32_t i = 0; i < MOTES_PARTY; i++) {
        const motes_vec3 position = VEC3_AT(c->grid.position, place + i);
        box = (motes_box){vec3_min(position, box.min), vec3_max(position, box.max)};
        radius = motes_max(batch->rows[batch->self[first + i]].radius, radius);
        height = motes_max(batch->gaits[first + i].height, height);
    }
    const float side = c->walkers->least_sight + radius * (1 + MOTES_CLOSE),
                cells = c->grid.lattice.cells_per_metre;
    if (!((box.max.x - box.min.x) * cells < 8 && (box.max.z - box.min.z) * cells < 1)) {
        return false;
    }
    box = (motes_box){vec3_sub(box.min, vec3(side, height, side)),
                      vec3_add(box.max, vec3(side, height, side))};
    return add_part(c, &box, (1u << MOTES_PARTY) - 1, NULL, view);
}

/* Rows of cells take turns to look far, so that every step costs the same. */
static void look_about(const choosing *c, motes_walker_batch *batch, uint32_t first, uint32_t place,
                       motes_party_view *view) {
    const uint32_t count = batch->count - first < MOTES_PARTY ? batch->count - first : MOTES_PARTY;
    const uint32_t row = (uint32_t)motes_grid_cell(&c->grid.lattice, c->grid.position[2][place]);
    view->is_far = (row + c->walkers->step) % c->walkers->period == 0;
    for (uint32_t i = first; i < first + MOTES_PARTY; i++) {
        const motes_walker *walker = &batch->rows[batch->self[i]];
        batch->sight[i] = walker->sight;
        view->is_far |= walker->pace == 0 && walker->time_scale > 0;
    }
    view->part_count = 0;
    if (view->is_far || count < MOTES_PARTY || !look_as_one(c, batch, first, place, view)) {
        look_in_parts(c, batch, first, count, place, view);
    }
}

static void prefetch_for(const choosing *c, const motes_walker_batch *batch, uint32_t first,
                         uint32_t place, const motes_party_view *view) {
    for (uint32_t k = 0, end = view->ends[view->part_count - 1]; k < end; k++) {
        motes_prefetch(&batch->rows[view->others[k]]);
    }
    for (uint32_t i = first; i < first + MOTES_PARTY; i++) {
        const uint32_t next = place + MOTES_AGENT_BATCH + i;
        motes_prefetch(&batch->rows[c->grid.index[next < c->grid.count ? next : place]]);
        motes_prefetch(&batch->choices[batch->self[i]]);
    }
}

static void choose_for_batch(const choosing *c, motes_walker_batch *batch, uint32_t place) {
    const uint32_t *index = c->grid.index + place;
    for (uint32_t i = 0; i < MOTES_AGENT_BATCH; i++) {
        batch->self[i] = index[i < batch->count ? i : batch->count - 1];
    }
    c->walkers->brief(c->walkers->context, batch);
    /* Each view is made a turn early, so that its rows are in the cache when the kernel comes. */
    motes_party_view views[2];
    for (uint32_t first = 0, turn = 0; first < batch->count + MOTES_PARTY;
         first += MOTES_PARTY, turn ^= 1) {
        if (first < batch->count) {
            look_about(c, batch, first, place + first, &views[turn]);
            prefetch_for(c, batch, first, place, &views[turn]);
        }
        if (first > 0) {
            c->kernels->walk(batch, first - MOTES_PARTY, &views[turn ^ 1]);
        }
    }
}

static void choose_in_range(void *context, uint64_t party, uint64_t end, uint32_t task) {
    const choosing *c = context;
    const motes_crowd *crowd = &c->walkers->crowd;
    motes_walker_batch batch = {.rows = crowd->rows, .dt = crowd->dt, .choices = crowd->choices};
    const uint32_t last =
        end * MOTES_PARTY < crowd->count ? (uint32_t)end * MOTES_PARTY : crowd->count;
    (void)task;
    for (uint32_t place = (uint32_t)party * MOTES_PARTY; place < last; place += batch.count) {
        batch.count = last - place < MOTES_AGENT_BATCH ? last - place : MOTES_AGENT_BATCH;
        choose_for_batch(c, &batch, place);
    }
}

void motes_walkers_choose(const motes_walkers *walkers, const motes_runner *runner) {
    const motes_crowd *crowd = &walkers->crowd;
    choosing c = {.walkers = walkers, .kernels = runner->kernels};
    const motes_grid_def def = {
        .position = {crowd->position[0], crowd->position[1], crowd->position[2]},
        .count = crowd->count,
        .cell = CELL * walkers->usual_sight,
        .reach = 1,
        .flat = true};
    motes_grid_build(&c.grid, &def, crowd->grid_space, runner);
    motes_parallel_loop(runner, (crowd->count + MOTES_PARTY - 1) / MOTES_PARTY,
                        (uint64_t)crowd->count * EFFORT, choose_in_range, &c);
}
