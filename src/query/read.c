/* Counting particles, and copying their attributes into a host's columns. */
#include "query/values.h"
#include "world/particles/columns.h"
#include "world/state.h"

typedef struct reading {
    motes_selection selection;
    motes_column columns[MOTES_MAX_COLUMNS];
    size_t column_count;
} reading;

static void read_block(void *context, const motes_block *block) {
    const reading *r = context;
    motes_block_reader reader;
    motes_begin_reading(&reader, &r->selection, block);
    motes_values values;
    for (size_t c = 0; c < r->column_count; c++) {
        const motes_column *column = &r->columns[c];
        motes_read_attribute(&reader, column->attribute, &values);
        r->selection.world->context.kernels->interleave(
            values.at, motes_attribute_info_of(column->attribute)->words, block->kept,
            motes_column_row(column, block->row), column->stride);
    }
}

static void read_rows(void *context, uint64_t first, uint64_t end, uint32_t task) {
    (void)task;
    motes_visit(&((reading *)context)->selection, first, end, read_block, context);
}

motes_status motes_particles_read(const motes_world *world, const motes_query *query,
                                  const motes_column *columns, size_t column_count,
                                  uint64_t *count) {
    reading r;
    MOTES_TRY(motes_select(world, query, &r.selection));
    uint64_t rows = r.selection.query.count;
    MOTES_TRY(motes_check_columns(columns, column_count, rows, MOTES_READABLE, r.columns));
    r.column_count = column_count;
    motes_parallel_loop(&world->context.runner, rows, rows * column_count, read_rows, &r);
    if (count) {
        *count = rows;
    }
    return MOTES_OK;
}

motes_status motes_particles_count(const motes_world *world, const motes_query *query,
                                   uint64_t *count) {
    motes_selection selection;
    MOTES_REQUIRE(count);
    MOTES_TRY(motes_select(world, query, &selection));
    *count = selection.query.count;
    return MOTES_OK;
}

motes_status motes_particles_draw(const motes_world *world, void *positions, uint32_t stride,
                                  uint64_t capacity, uint64_t *count) {
    motes_query query;
    motes_query_init(&query, sizeof query);
    query.count = capacity;
    motes_column column = {MOTES_DRAW_POSITION, stride, positions};
    return motes_particles_read(world, &query, &column, 1, count);
}
