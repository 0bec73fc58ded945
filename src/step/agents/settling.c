#include "step/agents/settling.h"

#include "base/mix.h"
#include "particles/progress.h"

/* The impatience at which a walker stops pressing on those who stand at its goal: within their
 * disc, and beyond it if they can make no room. */
#define SETTLING 0.02f
#define GIVING_UP 0.12f
/* The share of its speed below which it then stands still, and the seconds that it stays once the
 * others have gone. */
#define STANDING 0.02f
#define LINGERING 1.5f
/* In walkers' radii: the disc's radius over the root of their number, how far beyond that one still
 * belongs to them, and how far beyond it they notice one who comes. */
#define PACKING 1.3f
#define FRINGE 2.0f
#define NOTICE 10.0f
#define FANNING 2.0f  /* how much they spread sideways as they make room */
#define FLOWING 0.15f /* they make room while so many, over the root of their number, move on */
#define TICKS 1024.0f /* to 1, in the sums */

enum {
    FEWEST_GATHERED = 3,
    EFFORT = 2
};

static motes_walker *walker_at(const motes_crowd *crowd, size_t row) {
    return (motes_walker *)crowd->rows + row;
}

static motes_xz stop_of(const motes_crowd *crowd, size_t row) {
    return xz(crowd->stops[0][row], crowd->stops[1][row]);
}

static bool has_stop(const motes_crowd *crowd, size_t row) {
    return fabsf(crowd->stops[0][row] + crowd->stops[1][row]) < INFINITY;
}

/* The offset keeps round numbers off the lines between cells, which are 0.5 m wide. */
static uint64_t key_of(const motes_crowd *crowd, size_t row) {
    const motes_xz stop = stop_of(crowd, row);
    const float cell[2] = {floorf(2 * stop.x + 0.37f), floorf(2 * stop.z + 0.37f)};
    return motes_mix64((uint64_t)motes_word_at(cell, 0) << 32 | motes_word_at(cell, 1));
}

static motes_gathering *place_for(const motes_crowd *crowd, uint64_t key) {
    return &crowd->gatherings[(key >> 32) * motes_gathering_count(crowd->count) >> 32];
}

/* Null if there is none at its goal, or if another shares its place in the table. */
static motes_gathering *gathering_of(const motes_crowd *crowd, size_t row) {
    if (!has_stop(crowd, row)) {
        return NULL;
    }
    const uint64_t key = key_of(crowd, row);
    motes_gathering *gathering = place_for(crowd, key);
    return gathering->settled > 0 && gathering->keys == key * gathering->settled ? gathering : NULL;
}

/* One more stands on the goal itself. */
static float disc_of(const motes_gathering *gathering) {
    return PACKING * sqrtf((float)gathering->settled + 1);
}

/* From its goal, in its radii. */
static motes_xz offset_of(const motes_crowd *crowd, size_t row) {
    const motes_walker *walker = walker_at(crowd, row);
    return xz_scale(xz_sub(xz_of(walker->position), stop_of(crowd, row)),
                    1 / motes_max(walker->radius, 1e-6f));
}

static void add_share(uint64_t *sum, float share) {
    motes_shared_add(sum, (uint64_t)(int64_t)(motes_max(motes_min(share, 1), -1) * TICKS));
}

static float shares_in(uint64_t sum) {
    return (float)(int64_t)sum / TICKS;
}

static void add_run(const motes_crowd *crowd, uint64_t key, uint64_t count) {
    if (count > 0) {
        motes_shared_add(&place_for(crowd, key)->settled, count);
        motes_shared_add(&place_for(crowd, key)->keys, key * count);
    }
}

void motes_count_settled(const motes_transfer *t, const motes_block *block) {
    const float *progress = block->pool->column[MOTES_C_PROGRESS] + block->slot;
    uint32_t any = 0;
    for (size_t i = 0; i < block->count; i++) {
        any |= motes_word_at(progress, i) & MOTES_SETTLED;
    }
    /* Neighbours in a pool mostly share a goal, so threads seldom meet at a sum. */
    uint64_t last = 0, run = 0;
    size_t row = t->first_row + (size_t)block->row;
    for (uint32_t i = 0; any && i < block->count; row += !motes_bit(block->skipped, i++)) {
        if (!motes_bit(block->skipped, i) && (motes_word_at(progress, i) & MOTES_SETTLED) &&
            has_stop(t->crowd, row)) {
            const uint64_t key = key_of(t->crowd, row);
            add_run(t->crowd, last, key == last ? 0 : run);
            run = key == last ? run + 1 : 1;
            last = key;
        }
    }
    add_run(t->crowd, last, run);
}

static void notice_comers(void *context, uint64_t first, uint64_t end, uint32_t task) {
    const motes_crowd *crowd = ((const motes_transfer *)context)->crowd;
    (void)task;
    for (size_t row = (size_t)first; row < end; row++) {
        motes_gathering *gathering = gathering_of(crowd, row);
        if (!gathering || gathering->settled + 1 < FEWEST_GATHERED ||
            walker_at(crowd, row)->impatience == MOTES_AT_REST) {
            continue;
        }
        const motes_xz offset = offset_of(crowd, row);
        const float distance = xz_length(offset), disc = disc_of(gathering);
        if (distance > disc && distance < disc + NOTICE) {
            motes_shared_add(&gathering->comers, 1);
            add_share(&gathering->onward[0], -offset.x / distance);
            add_share(&gathering->onward[1], -offset.z / distance);
        }
    }
}

static void move_on(void *context, uint64_t first, uint64_t end, uint32_t task) {
    const motes_transfer *t = context;
    (void)task;
    for (size_t row = (size_t)first; row < end; row++) {
        motes_walker *walker = walker_at(t->crowd, row);
        motes_gathering *gathering = gathering_of(t->crowd, row);
        if (!gathering || gathering->comers == 0 || walker->impatience != MOTES_AT_REST) {
            continue;
        }
        const motes_xz sum = {shares_in(gathering->onward[0]), shares_in(gathering->onward[1])};
        const motes_xz offset = offset_of(t->crowd, row), onward = xz_unit(sum),
                       side = xz_right(onward);
        const float disc = disc_of(gathering), inside = (disc - xz_length(offset)) / FRINGE;
        const motes_xz way = xz_unit(xz_along(onward, side, FANNING * xz_dot(offset, side) / disc));
        const float room = xz_dot(way, offset) > 0 ? motes_min(inside, 1) : 1;
        const float speed =
            motes_emitter_at(t->ctx, walker->owner >> MOTES_OWNER_SHIFT)->stature.gait.speed *
            walker->time_scale;
        /* If they come from all sides, there is no far one. */
        if (room > 0 && inside > -1 && speed > 0 && 2 * xz_length(sum) > (float)gathering->comers) {
            walker->preferred_velocity = xz_scale(way, speed * room);
            add_share(&gathering->flow, xz_dot(walker->velocity, onward) / speed);
        }
    }
}

static bool any_has(const motes_crowd *crowd, uint64_t comers) {
    bool any = false;
    for (size_t i = 0; i < motes_gathering_count(crowd->count); i++) {
        any |= crowd->gatherings[i].settled + 1 >= FEWEST_GATHERED &&
               crowd->gatherings[i].comers >= comers;
    }
    return any;
}

void motes_make_room(const motes_transfer *t) {
    const uint64_t count = t->crowd->count;
    if (any_has(t->crowd, 0)) {
        motes_parallel_loop(&t->ctx->runner, count, count * EFFORT, notice_comers, (void *)t);
    }
    if (any_has(t->crowd, 1)) {
        motes_parallel_loop(&t->ctx->runner, count, count * EFFORT, move_on, (void *)t);
    }
}

static bool share_a_goal(const motes_crowd *crowd, size_t a, size_t b) {
    return xz_distance(stop_of(crowd, a), stop_of(crowd, b)) <=
           0.9f * (walker_at(crowd, a)->radius + walker_at(crowd, b)->radius);
}

/* A walker settles behind one that is at rest at the same goal, and stays so while it is in the
 * disc. */
static bool has_its_place(const motes_crowd *crowd, size_t row, bool was_settled,
                          float impatience) {
    const uint32_t blocker = ((const motes_walker_choice *)crowd->choices)[row].blocker;
    const bool is_behind = blocker != MOTES_NO_WALKER && share_a_goal(crowd, row, blocker);
    if (!is_behind && !was_settled) {
        return false;
    }
    const motes_gathering *gathering = gathering_of(crowd, row);
    if (gathering && xz_length(offset_of(crowd, row)) < disc_of(gathering) + FRINGE &&
        (is_behind || gathering->settled > 1)) {
        return was_settled || impatience > SETTLING;
    }
    const bool makes_room =
        gathering && shares_in(gathering->flow) > FLOWING * sqrtf((float)gathering->settled);
    return is_behind && !makes_room &&
           (was_settled || impatience > (gathering ? GIVING_UP : SETTLING));
}

/* Once it has settled, its impatience counts down the time until it sets off again. */
void motes_settle(const motes_transfer *t, const motes_pool *pool, size_t slot, size_t row,
                  float time_scale) {
    const motes_walker_choice *choice = (const motes_walker_choice *)t->crowd->choices + row;
    const bool was_settled = (motes_progress(pool, slot) & MOTES_SETTLED) != 0;
    float *impatience = &pool->column[MOTES_C_IMPATIENCE][slot];
    if (has_its_place(t->crowd, row, was_settled, *impatience)) {
        *impatience = 1;
    } else if (was_settled) {
        *impatience = motes_max(*impatience - t->crowd->dt * time_scale / LINGERING, 0);
    } else {
        return;
    }
    motes_change_progress(pool, slot, MOTES_SETTLED, *impatience > 0 ? MOTES_SETTLED : 0);
    if (xz_length(choice->velocity) <
        STANDING * time_scale * pool->column[MOTES_C_PREFERRED_SPEED][slot]) {
        pool->column[MOTES_C_V][slot] = pool->column[MOTES_C_V + 2][slot] = 0;
    }
}
