/* Whole vertices for a renderer, with their bounds, and in order of distance if that is wanted. */
#include "base/float_mode.h"
#include "base/radix_sort.h"
#include "query/values.h"
#include "query/vertex.h"
#include "query/vertex_stream.h"
#include "world/state.h"

typedef struct exporting {
    motes_selection selection;
    motes_vertex_layout layout; /* with no fields, for bounds alone */
    char *vertices;
    bool wants_bounds;
    /* To sort: the vertices as listed, and for each a sort key in the high word and its row in the
     * low. */
    char *unsorted;
    uint64_t *items;
    const uint64_t *order;
    motes_bounds found[MOTES_MAX_TASKS];
} exporting;

typedef struct export_task {
    const exporting *whole;
    motes_reach reach;
    motes_vertex_stream stream;
} export_task;

/* What the bounds and the sort have read already, and a vertex may want too. */
typedef struct known_values {
    const motes_values *positions, *radii; /* either may be null */
} known_values;

static void widen(export_task *s, motes_block_reader *reader, known_values *known,
                  motes_values *radii) {
    const motes_block *block = reader->block;
    motes_lanes radius = motes_pool_lanes(block->pool, MOTES_C_RADIUS, block->slot);
    const motes_emitter_state *emitter = motes_emitter_of(block);
    if (radius.varies || emitter->def.radius_over_life.count > 0 ||
        motes_rule_writes(emitter->rules, MOTES_RULE_DRAW, MOTES_C_RADIUS, 1)) {
        motes_read_attribute(reader, MOTES_DRAW_RADIUS, radii);
        radius = (motes_lanes){radii->at[0], true};
        known->radii = radii;
    }
    s->whole->selection.world->context.kernels->widen(&s->reach, known->positions->at, radius,
                                                      block->kept);
}

static void note_depths(const exporting *e, const motes_block *block,
                        const motes_values *positions) {
    float keys[MOTES_BATCH];
    e->selection.world->context.kernels->depth_keys(positions->at, e->layout.def.eye, block->kept,
                                                    keys);
    uint64_t *items = e->items + block->row;
    for (uint64_t i = 0, row = block->row; i < block->kept; i++) {
        items[i] = (uint64_t)motes_word_at(keys, i) << 32 | (row + i);
    }
}

static void build_vertices(const exporting *e, motes_block_reader *reader, known_values known,
                           char *rows) {
    const motes_block *block = reader->block;
    const motes_export_def *def = &e->layout.def;
    if (e->layout.has_gaps) {
        memset(rows, 0, (size_t)block->kept * def->stride);
    }
    motes_values other;
    for (uint32_t f = 0; f < def->field_count; f++) {
        motes_vertex_field field = def->fields[f];
        const motes_values *values = field.attribute == MOTES_DRAW_POSITION ? known.positions
                                     : field.attribute == MOTES_DRAW_RADIUS ? known.radii
                                                                            : NULL;
        if (!values) {
            motes_read_attribute(reader, field.attribute, &other);
            values = &other;
        }
        e->selection.world->context.kernels->interleave(
            values->at, motes_attribute_info_of(field.attribute)->words, block->kept,
            rows + field.offset, def->stride);
    }
}

/* The short cut for bare positions from a block with no gaps. False if it does not apply. */
static bool stream_points(export_task *s, const motes_block *block) {
    const motes_export_def *def = &s->whole->layout.def;
    if (def->stride != sizeof(motes_vec3) || def->fields->attribute != MOTES_DRAW_POSITION ||
        block->kept != block->count || block->count % MOTES_GROUP != 0 ||
        motes_block_has_part_steps(&s->whole->selection, block)) {
        return false;
    }
    motes_rewind rewind = motes_block_draw_rewind(&s->whole->selection, block);
    char *rows = rewind.share == 0
                     ? NULL
                     : motes_vertex_stream_bypass(&s->stream, block->count * sizeof(motes_vec3));
    if (rows) {
        s->stream.kernels->stream_points(&rewind, block->count, rows);
    }
    return rows != NULL;
}

static void export_block(void *context, const motes_block *block) {
    export_task *s = context;
    const exporting *e = s->whole;
    bool placed = e->wants_bounds || e->items;
    if (!placed && stream_points(s, block)) {
        return;
    }
    motes_block_reader reader;
    motes_begin_reading(&reader, &e->selection, block);
    motes_values positions, radii;
    known_values known = {placed ? &positions : NULL, NULL};
    if (placed) {
        motes_read_attribute(&reader, MOTES_DRAW_POSITION, &positions);
    }
    if (e->wants_bounds) {
        widen(s, &reader, &known, &radii);
    }
    if (e->items) {
        note_depths(e, block, &positions);
        build_vertices(e, &reader, known, e->unsorted + block->row * e->layout.def.stride);
    } else if (e->vertices) {
        build_vertices(e, &reader, known, motes_vertex_stream_buffer(&s->stream));
        motes_vertex_stream_send(&s->stream, (size_t)block->kept * e->layout.def.stride);
    }
}

static void export_rows(void *context, uint64_t first, uint64_t end, uint32_t task) {
    exporting *e = context;
    export_task s;
    s.whole = e;
    for (int axis = 0; axis < 3; axis++) {
        motes_fill(s.reach.min[axis], FLT_MAX, MOTES_GROUP);
        motes_fill(s.reach.max[axis], -FLT_MAX, MOTES_GROUP);
    }
    motes_vertex_stream_open(&s.stream, e->selection.world->context.kernels,
                             e->vertices ? e->vertices + first * e->layout.def.stride : NULL);
    motes_visit(&e->selection, first, end, export_block, &s);
    motes_vertex_stream_close(&s.stream);
    motes_bounds found = {VEC3_AT(s.reach.min, 0), VEC3_AT(s.reach.max, 0)};
    for (uint32_t lane = 1; lane < MOTES_GROUP; lane++) {
        found.min = vec3_min(found.min, VEC3_AT(s.reach.min, lane));
        found.max = vec3_max(found.max, VEC3_AT(s.reach.max, lane));
    }
    e->found[task] = found;
}

static void send_sorted(void *context, uint64_t first, uint64_t end, uint32_t task) {
    const exporting *e = context;
    const size_t stride = e->layout.def.stride;
    motes_vertex_stream stream;
    (void)task;
    motes_vertex_stream_open(&stream, e->selection.world->context.kernels,
                             e->vertices + first * stride);
    for (; first < end; first += MOTES_BATCH) {
        uint32_t count = end - first < MOTES_BATCH ? (uint32_t)(end - first) : MOTES_BATCH;
        stream.kernels->pick_rows(e->unsorted, stride, e->order + first, count,
                                  motes_vertex_stream_buffer(&stream));
        motes_vertex_stream_send(&stream, count * stride);
    }
    motes_vertex_stream_close(&stream);
}

/* Adding 0 gives a zero one sign, whichever lane or task met it first. */
static motes_vec3 made_finite(motes_vec3 corner) {
    return vec3_add(vec3_min(vec3_max(corner, vec3_all(-FLT_MAX)), vec3_all(FLT_MAX)), vec3_all(0));
}

static void join_bounds(const motes_bounds *found, uint32_t tasks, motes_bounds *bounds) {
    motes_bounds all = {vec3_all(0), vec3_all(0)};
    for (uint32_t task = 0; task < tasks; task++) {
        all.min = task ? vec3_min(all.min, found[task].min) : found[task].min;
        all.max = task ? vec3_max(all.max, found[task].max) : found[task].max;
    }
    *bounds = (motes_bounds){made_finite(all.min), made_finite(all.max)};
}

static void run(exporting *e, motes_bounds *bounds) {
    const motes_world *world = e->selection.world;
    uint64_t rows = e->selection.query.count, effort = rows * (1 + e->layout.def.stride / 16);
    e->wants_bounds = bounds != NULL;
    uint32_t tasks = motes_parallel_loop(&world->context.runner, rows, effort, export_rows, e);
    if (e->items) {
        e->order = motes_radix_sort(&world->context.runner, e->items, (uint32_t)rows);
        motes_parallel_loop(&world->context.runner, rows, effort, send_sorted, e);
    }
    if (bounds) {
        motes_float_mode host_mode = motes_float_mode_enter();
        join_bounds(e->found, tasks, bounds);
        motes_float_mode_leave(host_mode);
    }
}

static motes_status scratch_for(const motes_export_def *def, uint64_t count, uint64_t *size) {
    *size = 0;
    if (def->order != MOTES_ORDER_LISTED && count > 0) {
        MOTES_TRY(motes_check_range("export", "count", (double)count, 0, UINT32_MAX));
        uint64_t items = count + motes_radix_spare((uint32_t)count) + 1; /* one to align them */
        *size = items * sizeof(uint64_t) + count * def->stride;
    }
    return MOTES_OK;
}

motes_status motes_export_scratch_size(const motes_export_def *def, uint64_t count,
                                       uint64_t *size) {
    MOTES_REQUIRE(size);
    motes_vertex_layout layout;
    MOTES_TRY(motes_vertex_layout_of(def, &layout));
    return scratch_for(&layout.def, count, size);
}

static motes_status divide_scratch(exporting *e) {
    const motes_export_def *def = &e->layout.def;
    uint64_t rows = e->selection.query.count, needed;
    MOTES_TRY(scratch_for(def, rows, &needed));
    uint64_t given = def->scratch ? def->scratch_size : 0;
    if (given < needed) {
        return motes_refuse(
            "export", "scratch", "has %llu bytes, and sorting %llu particles needs %llu",
            (unsigned long long)given, (unsigned long long)rows, (unsigned long long)needed);
    }
    e->items = NULL;
    if (needed > 0) {
        size_t misalignment = (uintptr_t)def->scratch % sizeof(uint64_t);
        e->items = (void *)((char *)def->scratch + (sizeof(uint64_t) - misalignment));
        e->unsorted = (char *)def->scratch + (needed - rows * def->stride);
    }
    return MOTES_OK;
}

motes_status motes_particles_export(const motes_world *world, const motes_query *query,
                                    const motes_export_def *def, void *vertices, uint64_t *count,
                                    motes_bounds *bounds) {
    exporting e;
    MOTES_TRY(motes_select(world, query, &e.selection));
    MOTES_TRY(motes_vertex_layout_of(def, &e.layout));
    if (e.selection.query.count > 0) {
        MOTES_REQUIRE(vertices);
    }
    MOTES_TRY(divide_scratch(&e));
    e.vertices = vertices;
    run(&e, bounds);
    if (count) {
        *count = e.selection.query.count;
    }
    return MOTES_OK;
}

motes_status motes_particles_bounds(const motes_world *world, const motes_query *query,
                                    motes_bounds *bounds) {
    MOTES_REQUIRE(bounds);
    motes_query all;
    motes_query_init(&all, sizeof all);
    all.count = UINT64_MAX;
    exporting e;
    MOTES_TRY(motes_select(world, query ? query : &all, &e.selection));
    e.layout = (motes_vertex_layout){0};
    e.vertices = NULL;
    e.items = NULL;
    run(&e, bounds);
    return MOTES_OK;
}
