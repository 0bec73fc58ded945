/* Copying particles out, and working out the attributes that are not stored. */
#include "kernels/vec3.h"
#include "platform/error.h"
#include "world/attributes.h"
#include "world/selection.h"
#include "world/state.h"
#include "world/tasks.h"

typedef struct reading {
    motes_selection selection;
    motes_column columns[MOTES_MAX_COLUMNS];
    size_t column_count;
} reading;

/* One attribute of one block: its words lie in the pool, or else in `scratch`. */
typedef struct values {
    const float *at[4];
    float scratch[4][MOTES_BATCH];
} values;

/* How far before the latest step the query looks: a share of `length`, negative for ahead. */
static float look_back(const motes_query *query, const motes_source *source, float *length) {
    if (query->draw_mode == MOTES_DRAW_EXTRAPOLATE) {
        *length = (float)motes_clock_length(&source->emission.clock);
        return (float)-query->alpha;
    }
    *length = source->last_length;
    return query->draw_mode == MOTES_DRAW_NONE ? 0 : (float)(1 - query->alpha);
}

static void stored(const motes_block *block, int component, uint32_t words, values *out) {
    for (uint32_t w = 0; w < words; w++) {
        motes_lanes lanes = motes_pool_lanes(&block->source->pool, component + (int)w, block->slot);
        out->at[w] = lanes.varies ? lanes.at : out->scratch[w];
        if (!lanes.varies) {
            motes_fill(out->scratch[w], *lanes.at, block->count);
        }
    }
}

static void draw_positions(const motes_selection *selection, const motes_block *block,
                           values *out) {
    const motes_pool *pool = &block->source->pool;
    motes_rewind rewind = {.time_scale = motes_pool_lanes(pool, MOTES_C_TIME_SCALE, block->slot)};
    rewind.share = look_back(&selection->query, block->source, &rewind.length);
    if (rewind.share == 0) {
        stored(block, MOTES_C_X, 3, out);
        return;
    }
    for (int axis = 0; axis < 3; axis++) {
        rewind.x[axis] = pool->column[MOTES_C_X + axis] + block->slot;
        rewind.v[axis] = pool->column[MOTES_C_V + axis] + block->slot;
        rewind.start[axis] = pool->column[MOTES_C_START + axis] + block->slot;
        out->at[axis] = out->scratch[axis];
    }
    uint64_t lone_bit = motes_bit(pool->bent, block->slot);
    if (rewind.share > 0) {
        rewind.bent = block->count == 1 ? &lone_bit : pool->bent + block->slot / 64;
    }
    selection->world->kernels->rewind(
        &rewind, block->count, (float *[3]){out->scratch[0], out->scratch[1], out->scratch[2]});
}

static void ages(const motes_selection *selection, const motes_block *block, values *out) {
    const motes_source *source = block->source;
    uint32_t now = (uint32_t)motes_clock_ticks(&source->emission.clock, selection->world->steps);
    float length, back = look_back(&selection->query, source, &length);
    back *= length;
    motes_lanes birth = motes_pool_lanes(&source->pool, MOTES_C_BIRTH, block->slot);
    motes_lanes scale = motes_pool_lanes(&source->pool, MOTES_C_TIME_SCALE, block->slot);
    for (uint32_t i = 0; i < block->count; i++) {
        uint32_t ticks = now - motes_word_at(birth.at, birth.varies ? i : 0);
        float age = (float)(int32_t)(ticks < MOTES_MAX_AGE ? ticks : MOTES_MAX_AGE) /
                    MOTES_TICKS_PER_SECOND;
        out->scratch[0][i] = motes_max(age - back * motes_lane(scale, i), 0);
    }
    out->at[0] = out->scratch[0];
}

static void lives(const motes_block *block, values *out) {
    for (uint32_t i = 0; i < block->count; i++) {
        uint32_t expiry = motes_pool_word(&block->source->pool, MOTES_C_EXPIRY, block->slot + i);
        uint32_t ticks =
            expiry - motes_pool_word(&block->source->pool, MOTES_C_BIRTH, block->slot + i);
        out->scratch[0][i] =
            expiry == MOTES_NEVER ? INFINITY : (float)ticks / MOTES_TICKS_PER_SECOND;
    }
    out->at[0] = out->scratch[0];
}

static void read_block(void *context, const motes_block *block) {
    const reading *r = context;
    const motes_kernels *kernels = r->selection.world->kernels;
    values out;
    for (size_t c = 0; c < r->column_count; c++) {
        const motes_column *column = &r->columns[c];
        const motes_attribute_info *info = motes_attribute_info_of(column->attribute);
        if (column->attribute == MOTES_DRAW_POSITION) {
            draw_positions(&r->selection, block, &out);
        } else if (column->attribute == MOTES_AGE) {
            ages(&r->selection, block, &out);
        } else if (column->attribute == MOTES_LIFE) {
            lives(block, &out);
        } else {
            stored(block, (int)info->component, info->words, &out);
        }
        if (block->kept < block->count) {
            float *packed[4] = {out.scratch[0], out.scratch[1], out.scratch[2], out.scratch[3]};
            kernels->pack(packed, out.at, info->words, block->count, block->skipped);
            memcpy(out.at, packed, sizeof packed);
        }
        kernels->interleave(out.at, info->words, block->kept, motes_column_row(column, block->row),
                            column->stride);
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
    motes_share_out(world, rows, rows * column_count, read_rows, &r);
    if (count) {
        *count = rows;
    }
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
