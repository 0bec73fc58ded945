#include "world/particles/store.h"

#include "particles/progress.h"
#include "particles/spin.h"
#include "particles/turns.h"
#include "world/particles/columns.h"
#include "world/state.h"

static motes_status refuse_first_outside(const motes_column *column, uint64_t first, uint64_t end) {
    const motes_attribute_info *info = motes_attribute_info_of(column->attribute);
    for (uint64_t row = first; row < end; row++) {
        for (uint32_t w = 0; w < info->words; w++) {
            float value;
            memcpy(&value, motes_column_row(column, row) + w * sizeof value, sizeof value);
            if (!(value >= info->write.min && value <= info->write.max) &&
                !(column->attribute == MOTES_LIFE && value == INFINITY)) {
                return motes_refuse(
                    "particles", info->name, "in row %llu must be between %g and %g, not %.9g",
                    (unsigned long long)row, info->write.min, info->write.max, value);
            }
        }
    }
    return MOTES_OK;
}

motes_status motes_check_values(const motes_kernels *kernels, const motes_column *column,
                                uint64_t rows) {
    const motes_attribute_info *info = motes_attribute_info_of(column->attribute);
    float gathered[4 * MOTES_BATCH];
    for (uint64_t first = 0; first < rows; first += MOTES_BATCH) {
        size_t count = rows - first < MOTES_BATCH ? (size_t)(rows - first) : MOTES_BATCH;
        const char *floats = motes_column_row(column, first);
        if (column->stride != info->words * sizeof(float)) {
            float *parts[4] = {gathered, gathered + count, gathered + 2 * count,
                               gathered + 3 * count};
            kernels->deinterleave(floats, column->stride, info->words, (uint32_t)count, parts);
            floats = (const char *)gathered;
        }
        if (!kernels->all_within(floats, count * info->words, info->write.min, info->write.max)) {
            MOTES_TRY(refuse_first_outside(column, first, first + count));
        }
    }
    return MOTES_OK;
}

/* A value for each slot of a block, and the slots to write. */
typedef struct patch {
    const motes_block *block;
    motes_pool *pool;
    uint64_t lanes[MOTES_BATCH_WORDS];
    float value[4][MOTES_BATCH];
} patch;

static void begin_patch(patch *p, const motes_block *block) {
    p->block = block;
    p->pool = block->pool;
    for (uint32_t word = 0; word < MOTES_BATCH_WORDS; word++) {
        bool used = word < motes_mask_words(block->count);
        p->lanes[word] = used ? ~block->skipped[word] & motes_bits_below(block->count, word) : 0;
    }
}

/* The caller's rows have no gaps. Moves each value up to its slot's lane. */
static void spread(const patch *p, float *values) {
    for (uint32_t lane = p->block->count, left = p->block->kept; lane-- > left;) {
        bool kept = motes_bit(p->lanes, lane);
        left -= kept;
        values[lane] = kept ? values[left] : 0;
    }
}

static void put(const patch *p, int component, uint32_t words) {
    for (uint32_t w = 0; w < words; w++) {
        float *column = p->pool->column[component + (int)w] + p->block->slot;
        for (size_t word = 0; word < MOTES_BATCH_WORDS; word++) {
            uint64_t bits = p->lanes[word];
            if (bits == ~(uint64_t)0) {
                memcpy(column + word * 64, p->value[w] + word * 64, 64 * sizeof(float));
                continue;
            }
            while (bits) {
                size_t lane = word * 64 + motes_take_bit(&bits);
                memcpy(column + lane, p->value[w] + lane, sizeof(float));
            }
        }
    }
}

/* Stores the patch as its particles' starts, which frames are drawn from. The shifts are for a
 * block of a single slot, which may lie anywhere in a mask word. */
static void draw_from(const patch *p) {
    size_t slot = p->block->slot;
    put(p, MOTES_C_START, 3);
    for (uint32_t word = 0; word < motes_mask_words(p->block->count); word++) {
        p->pool->start_kept[slot / 64 + word] |= p->lanes[word] << slot % 64;
        p->pool->turned[slot / 64 + word] &= ~(p->lanes[word] << slot % 64);
    }
    motes_block_tile(p->block)->keeps_starts = true;
}

/* The last step's start is derived from what is about to change, so store it first. */
static void pin_starts(const motes_kernels *kernels, const motes_block *block) {
    patch p;
    begin_patch(&p, block);
    for (uint32_t word = 0; word < motes_mask_words(block->count); word++) {
        uint64_t turned =
            p.lanes[word] & p.pool->turned[block->slot / 64 + word] >> block->slot % 64;
        while (turned) {
            motes_pin_turn(p.pool, block->slot + (size_t)word * 64 + motes_take_bit(&turned),
                           motes_emitter_of(block)->last_dt);
        }
        p.lanes[word] &= ~(p.pool->start_kept[block->slot / 64 + word] >> block->slot % 64);
    }
    motes_rewind rewind = motes_block_rewind(block, motes_emitter_of(block)->last_dt, 1);
    kernels->rewind(&rewind, block->count, (float *[3]){p.value[0], p.value[1], p.value[2]});
    draw_from(&p);
}

static void unstick(patch *p) {
    if (p->pool->column[MOTES_C_STUCK_TO]) {
        motes_fill(p->value[0], 0, p->block->count);
        put(p, MOTES_C_STUCK_TO, 1);
    }
}

/* A particle that the host moves no longer counts as having come in under a heightfield. */
static void forget_beneath(const patch *p) {
    float *const *column = p->pool->column;
    for (uint32_t i = 0; column[MOTES_C_BENEATH] && i < p->block->count; i++) {
        size_t slot = p->block->slot + i;
        if (motes_bit(p->lanes, i) &&
            vec3_largest(vec3_sub(VEC3_AT(p->value, i), VEC3_AT(column + MOTES_C_X, slot))) > 0) {
            motes_set_word(column[MOTES_C_BENEATH], slot, 0);
        }
    }
}

/* An agent that is given a new goal or place sets out afresh, and one that is thrown up takes off.
 */
static void redirect_agents(const patch *p, int component) {
    for (uint32_t i = 0; i < p->block->count; i++) {
        const size_t slot = p->block->slot + i;
        if (!motes_bit(p->lanes, i) ||
            vec3_equal(VEC3_AT(p->value, i), VEC3_AT(p->pool->column + component, slot))) {
            continue;
        }
        if (component == MOTES_C_GOAL) {
            motes_change_goal(p->pool, slot, VEC3_AT(p->value, i));
        } else if (component != MOTES_C_V) {
            motes_set_out(p->pool, slot);
        }
        if (component == MOTES_C_X ||
            (component == MOTES_C_V &&
             p->value[1][i] > motes_max(p->pool->column[MOTES_C_V + 1][slot], 0))) {
            motes_change_progress(p->pool, slot, MOTES_FOOTING | MOTES_ROUTE, 0);
        }
    }
}

static void turn_impulses_into_velocities(patch *p) {
    float mass[MOTES_BATCH];
    motes_lanes masses = motes_pool_lanes(p->pool, MOTES_C_MASS, p->block->slot);
    if (!masses.varies) {
        motes_fill(mass, *masses.at, p->block->count);
        masses.at = mass;
    }
    for (int axis = 0; axis < 3; axis++) {
        const float *velocity = p->pool->column[MOTES_C_V + axis] + p->block->slot;
        for (uint32_t i = 0; i < p->block->count; i++) {
            float sum = velocity[i] + p->value[axis][i] / masses.at[i];
            p->value[axis][i] = motes_max(motes_min(sum, FLT_MAX), -FLT_MAX);
        }
    }
}

static void note_radii(const patch *p) {
    motes_emitter_state *emitter = motes_emitter_of(p->block);
    float largest = emitter->max_radius;
    for (uint32_t i = 0; i < p->block->count; i++) {
        largest = motes_max(p->value[0][i], largest);
    }
    emitter->max_radius = largest;
    emitter->constants.revision = 0;
}

/* A particle that is already older than its new life dies in its next step. */
static void turn_lives_into_expiries(patch *p, uint32_t now) {
    for (uint32_t i = 0; i < p->block->count; i++) {
        uint32_t birth = motes_pool_word(p->pool, MOTES_C_BIRTH, p->block->slot + i);
        uint32_t expiry = MOTES_NEVER;
        if (!isinf(p->value[0][i])) {
            expiry = motes_expiry(birth, p->value[0][i]);
            expiry = expiry - birth > now - birth ? expiry : motes_expiry(now, 0);
        }
        motes_set_word(p->value[0], i, expiry);
    }
    motes_block_tile(p->block)->next_expiry = 0;
}

static void turn(const patch *p, uint32_t attribute, uint32_t now) {
    for (uint32_t i = 0; i < p->block->count; i++) {
        if (!motes_bit(p->lanes, i)) {
            continue;
        }
        motes_vec3 part = VEC3_AT(p->value, i);
        if (attribute == MOTES_SPIN) {
            motes_change_spin(p->pool, p->block->slot + i, now, part);
        } else {
            motes_change_orientation(p->pool, p->block->slot + i, now,
                                     quat(part.x, part.y, part.z, p->value[3][i]));
        }
    }
}

void motes_store_block(const motes_world *world, const motes_block *block,
                       const motes_column *column) {
    const uint32_t attribute = column->attribute;
    const motes_attribute_info *info = motes_attribute_info_of(attribute);
    uint32_t now =
        (uint32_t)motes_clock_ticks(&motes_emitter_of(block)->emission.clock, world->context.steps);
    motes_emitter_of(block)->constants.calm_steps = 0;
    patch p;
    begin_patch(&p, block);
    world->context.kernels->deinterleave(
        motes_column_row(column, block->row), column->stride, info->words, block->kept,
        (float *[4]){p.value[0], p.value[1], p.value[2], p.value[3]});
    for (uint32_t w = 0; w < info->words; w++) {
        spread(&p, p.value[w]);
    }
    if (world->context.locked_axis >= 0 &&
        (info->component == MOTES_C_V || info->component == MOTES_C_FORCE)) {
        motes_fill(p.value[world->context.locked_axis], 0, block->count);
    }
    if (attribute == MOTES_ORIENTATION || attribute == MOTES_SPIN) {
        turn(&p, attribute, now);
        return;
    }
    /* Some attributes are stored in another form, or have others derived from them. */
    if (attribute == MOTES_POSITION) {
        forget_beneath(&p);
        draw_from(&p);
    } else if (attribute == MOTES_IMPULSE) {
        turn_impulses_into_velocities(&p);
    } else if (attribute == MOTES_RADIUS) {
        note_radii(&p);
    } else if (attribute == MOTES_LIFE) {
        turn_lives_into_expiries(&p, now);
    }
    if (info->component == MOTES_C_V || info->component == MOTES_C_TIME_SCALE) {
        pin_starts(world->context.kernels, block);
    }
    if (p.pool->column[MOTES_C_PROGRESS] &&
        (attribute == MOTES_POSITION || attribute == MOTES_GOAL || info->component == MOTES_C_V)) {
        redirect_agents(&p, (int)info->component);
    }
    put(&p, (int)info->component, info->words);
    if (info->component == MOTES_C_X || info->component == MOTES_C_V) {
        unstick(&p);
    }
}
