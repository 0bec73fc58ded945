/* Adding, changing and removing particles between steps. */
#include "kernels/vec3.h"
#include "platform/error.h"
#include "platform/float_mode.h"
#include "world/attributes.h"
#include "world/capacity.h"
#include "world/journal.h"
#include "world/selection.h"
#include "world/spawn.h"
#include "world/state.h"

typedef struct writing {
    motes_world *world;
    motes_column columns[MOTES_MAX_COLUMNS];
    size_t column_count;
    uint64_t needs; /* components */
} writing;

static motes_status check_values(const motes_column *column, uint64_t rows) {
    const motes_attribute_info *info = motes_attribute_info_of(column->attribute);
    for (uint64_t row = 0; row < rows; row++) {
        for (uint32_t w = 0; w < info->words; w++) {
            float value;
            memcpy(&value, motes_column_row(column, row) + w * sizeof value, sizeof value);
            if (!(value >= info->min && value <= info->max) &&
                !(column->attribute == MOTES_LIFE && value == INFINITY)) {
                return motes_refuse("particles", info->name,
                                    "in row %llu must be between %g and %g, not %g",
                                    (unsigned long long)row, info->min, info->max, value);
            }
        }
    }
    return MOTES_OK;
}

static motes_status begin_writing(writing *w, motes_world *world, const motes_column *columns,
                                  size_t column_count, uint64_t rows) {
    MOTES_TRY(motes_check_columns(columns, column_count, rows, MOTES_WRITABLE, w->columns));
    w->world = world;
    w->column_count = column_count;
    w->needs = 0;
    for (size_t c = 0; c < column_count; c++) {
        MOTES_TRY(check_values(&w->columns[c], rows));
        w->needs |= motes_attribute_info_of(columns[c].attribute)->needs;
    }
    return MOTES_OK;
}

static motes_tile *tile_of(const motes_pool *pool, size_t slot) {
    return &pool->tiles[(uint32_t)slot / pool->tile_slots];
}

static void draw_from(motes_pool *pool, size_t slot, motes_vec3 start) {
    VEC3_PUT(pool->column + MOTES_C_START, slot, start);
    motes_set_bit(pool->bent, slot);
}

/* The last step's start is derived from what is about to change, so store it first. */
static void pin_start(motes_source *source, size_t slot) {
    motes_pool *pool = &source->pool;
    if (!motes_bit(pool->bent, slot)) {
        float length = source->last_length * motes_pool_value(pool, MOTES_C_TIME_SCALE, slot);
        draw_from(pool, slot,
                  vec3_along(VEC3_AT(pool->column + MOTES_C_X, slot),
                             VEC3_AT(pool->column + MOTES_C_V, slot), -length));
    }
}

/* One that is already older dies in its next step. */
static void set_life(const motes_world *world, motes_source *source, size_t slot, float life) {
    motes_pool *pool = &source->pool;
    uint32_t expiry = MOTES_NEVER;
    if (!isinf(life)) {
        uint32_t now = (uint32_t)motes_clock_ticks(&source->emission.clock, world->steps);
        uint32_t birth = motes_pool_word(pool, MOTES_C_BIRTH, slot);
        expiry = motes_expiry(birth, life);
        expiry = expiry - birth > now - birth ? expiry : motes_expiry(now, 0);
    }
    motes_set_word(pool->column[MOTES_C_EXPIRY], slot, expiry);
    tile_of(pool, slot)->next_expiry = 0;
}

static void write_value(const motes_world *world, motes_source *source, size_t slot,
                        uint32_t attribute, const motes_attribute_info *info, float *value) {
    motes_pool *pool = &source->pool;
    switch (attribute) {
    case MOTES_POSITION:
        draw_from(pool, slot, vec3(value[0], value[1], value[2]));
        break;
    case MOTES_IMPULSE:
        for (int axis = 0; axis < 3; axis++) {
            value[axis] = pool->column[MOTES_C_V + axis][slot] +
                          value[axis] / motes_pool_value(pool, MOTES_C_MASS, slot);
        }
        pin_start(source, slot);
        break;
    case MOTES_VELOCITY:
    case MOTES_TIME_SCALE:
        pin_start(source, slot);
        break;
    case MOTES_RADIUS:
        source->max_radius = motes_max(source->max_radius, value[0]);
        source->dynamics.revision = 0;
        break;
    case MOTES_LIFE:
        set_life(world, source, slot, value[0]);
        return;
    default:
        break;
    }
    for (uint32_t w = 0; w < info->words; w++) {
        pool->column[info->component + w][slot] = value[w];
    }
}

static void write_block(void *context, const motes_block *block) {
    const writing *w = context;
    tile_of(&block->source->pool, block->slot)->has_bent = true;
    for (size_t c = 0; c < w->column_count; c++) {
        const motes_column *column = &w->columns[c];
        const motes_attribute_info *info = motes_attribute_info_of(column->attribute);
        const char *row = motes_column_row(column, block->row);
        for (uint32_t i = 0; i < block->count; i++) {
            if (!motes_bit(block->skipped, i)) {
                float value[4] = {0};
                for (size_t word = 0; word < info->words; word++) {
                    memcpy(&value[word], row + word * sizeof(float), sizeof(float));
                }
                write_value(w->world, block->source, block->slot + i, column->attribute, info,
                            value);
                row += column->stride;
            }
        }
    }
}

static void mark_block(void *context, const motes_block *block) {
    block->source->marked |= (*(const uint64_t *)context & ~block->source->pool.components) != 0;
}

/* Growing a pool moves its particles, so the walk only marks the ones to grow. */
static motes_status provide_components(writing *w, const motes_selection *selection) {
    motes_status status = MOTES_OK;
    if (w->needs == 0) {
        return status;
    }
    motes_visit(selection, 0, selection->query.count, mark_block, &w->needs);
    for (uint32_t e = 0; e < motes_count_of(w->world, MOTES_EMITTERS); e++) {
        motes_source *source = motes_source_at(w->world, e);
        if (source->marked && status == MOTES_OK) {
            status = motes_provide(w->world, source, &source->def, source->capacity, w->needs);
        }
        source->marked = false;
    }
    return status;
}

static void write_all(writing *w, const motes_selection *selection) {
    motes_float_mode host_mode = motes_float_mode_enter();
    motes_visit(selection, 0, selection->query.count, write_block, w);
    motes_float_mode_leave(host_mode);
}

motes_status motes_particles_write(motes_world *world, const motes_query *query,
                                   const motes_column *columns, size_t column_count) {
    motes_selection selection;
    writing w;
    MOTES_TRY(motes_select(world, query, &selection));
    MOTES_TRY(begin_writing(&w, world, columns, column_count, selection.query.count));
    MOTES_TRY(provide_components(&w, &selection));
    write_all(&w, &selection);
    motes_journal_particles(world, MOTES_LOG_WRITE, &selection.query, w.columns, column_count);
    return MOTES_OK;
}

static motes_status give_birth(const writing *w, motes_source *source, uint64_t count) {
    motes_world *world = w->world;
    double needed = source->pool.live + (double)count;
    if (needed > (double)source->capacity) {
        needed += motes_steady_count(world, &source->def, world->step_rate);
    }
    uint64_t capacity = source->capacity;
    if (motes_choose_capacity(world, source, &source->def, needed, &capacity) != MOTES_OK ||
        motes_room(world, source, capacity) < count) {
        return motes_error_set(
            MOTES_ERROR_CAPACITY, "%llu particles do not fit: there is room for %llu",
            (unsigned long long)count, (unsigned long long)motes_room(world, source, capacity));
    }
    MOTES_TRY(motes_provide(world, source, &source->def, capacity,
                            w->needs | MOTES_COMPONENT_BIT(MOTES_C_BIRTH)));
    source->capacity = capacity;
    motes_spawn_now(world, source, count, count);
    return MOTES_OK;
}

motes_status motes_particles_add(motes_world *world, motes_emitter emitter, uint64_t count,
                                 const motes_column *columns, size_t column_count,
                                 uint64_t *first_id) {
    MOTES_REQUIRE(world);
    motes_source *source = motes_source_find(world, emitter);
    if (!source) {
        return MOTES_ERROR_NOT_FOUND;
    }
    MOTES_TRY(motes_check_range("particles", "count", (double)count, 0, MOTES_MAX_CAPACITY));
    writing w;
    MOTES_TRY(begin_writing(&w, world, columns, column_count, count));
    motes_selection newborn = {
        world, {.emitter = emitter, .first = source->pool.live, .count = count}, source};
    motes_float_mode host_mode = motes_float_mode_enter();
    motes_status status = give_birth(&w, source, count);
    motes_float_mode_leave(host_mode);
    MOTES_TRY(status);
    write_all(&w, &newborn);
    motes_journal_particles(world, MOTES_LOG_ADD, &newborn.query, w.columns, column_count);
    if (first_id) {
        *first_id = world->born - count;
    }
    return MOTES_OK;
}

/* The counts wait until the walk is over, because it steers by them. */
static void remove_block(void *context, const motes_block *block) {
    (void)context;
    for (uint32_t i = 0; i < block->count; i++) {
        if (!motes_bit(block->skipped, i)) {
            motes_set_bit(block->source->pool.dead, block->slot + i);
        }
    }
    block->source->marked = true;
}

motes_status motes_particles_remove(motes_world *world, const motes_query *query) {
    motes_selection selection;
    MOTES_TRY(motes_select(world, query, &selection));
    motes_visit(&selection, 0, selection.query.count, remove_block, NULL);
    for (uint32_t e = 0; e < motes_count_of(world, MOTES_EMITTERS); e++) {
        motes_source *source = motes_source_at(world, e);
        for (uint32_t ordinal = 0; source->marked && ordinal < source->pool.span; ordinal++) {
            motes_pool_recount(&source->pool, motes_pool_tile_index(&source->pool, ordinal));
        }
        motes_pool_settle(&source->pool);
        source->marked = false;
    }
    motes_journal_particles(world, MOTES_LOG_KILL, &selection.query, NULL, 0);
    return MOTES_OK;
}
