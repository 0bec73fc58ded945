#include "persist/load.h"

#include "world/state.h"

static uint32_t word_in(const char *bytes, size_t i) {
    uint32_t word;
    memcpy(&word, bytes + i * sizeof word, sizeof word);
    return word;
}

static motes_status take_columns(motes_bytes *from, int first, int width, uint32_t count,
                                 motes_saved_particles *saved) {
    for (int c = first; c < first + width; c++) {
        motes_bytes values;
        MOTES_TRY(motes_take_span(from, (uint64_t)count * sizeof(float), &values));
        saved->column[c] = values.at;
    }
    saved->components |= MOTES_COMPONENT_BITS(first, width);
    return MOTES_OK;
}

static motes_status take_component(motes_bytes from, bool *seen, motes_saved_particles *saved) {
    motes_stored_component head;
    MOTES_TRY(motes_take(&from, &head, sizeof head));
    const motes_attribute_info *group = NULL;
    MOTES_FOR_STORED(info) {
        group = info->tag == head.number ? info : group;
    }
    if (!group) {
        return motes_refuse_later("component", head.number);
    }
    if (seen[group->component]) {
        return motes_refuse("component", "number", "%u is there twice", (unsigned)head.number);
    }
    seen[group->component] = true;
    MOTES_TRY(motes_check_range("component", "varies", head.varies,
                                (int)group->component < MOTES_C_BIRTH, 1));
    MOTES_TRY(motes_take(&from, &saved->uniform[group->component], group->words * sizeof(float)));
    MOTES_TRY(take_columns(&from, (int)group->component, head.varies ? (int)group->words : 0,
                           saved->count, saved));
    return motes_take_end(&from);
}

static uint32_t start_words(const motes_saved_particles *saved) {
    return (saved->count + 31) / 32;
}

static motes_status take_starts(motes_bytes from, motes_saved_particles *saved) {
    motes_bytes mask;
    MOTES_TRY(motes_take_span(&from, start_words(saved) * sizeof(uint32_t), &mask));
    saved->start_kept = mask.at;
    uint32_t count = 0, spare = saved->count % 32;
    for (uint32_t word = 0; word < start_words(saved); word++) {
        count += motes_count_bits(word_in(mask.at, word));
    }
    if (spare > 0 && word_in(mask.at, start_words(saved) - 1) >> spare != 0) {
        return motes_refuse("particles", "starts", "are given for more than there are");
    }
    MOTES_TRY(take_columns(&from, MOTES_C_START, 3, count, saved));
    return motes_take_end(&from);
}

static motes_stored_mark mark_at(const motes_saved_marks *marks, size_t i) {
    motes_stored_mark mark;
    memcpy(&mark, marks->at + i * sizeof mark, sizeof mark);
    return mark;
}

static motes_status take_marks(motes_bytes from, const char *name, uint32_t particles,
                               motes_range shares, motes_saved_marks *marks) {
    const size_t count = from.left / sizeof(motes_stored_mark);
    *marks = (motes_saved_marks){from.at, (uint32_t)count};
    for (size_t i = 0; i < count; i++) {
        const motes_stored_mark mark = mark_at(marks, i);
        MOTES_TRY(motes_check_range(name, "place", mark.place,
                                    i > 0 ? mark_at(marks, i - 1).place + 1.0 : 0,
                                    particles - 1.0));
        MOTES_TRY(motes_check_range(name, "moment", mark.share, shares.min, shares.max));
    }
    from.left %= sizeof(motes_stored_mark);
    return motes_take_end(&from);
}

static motes_status take_turns(motes_bytes from, motes_saved_particles *saved) {
    const motes_range shares = {saved->column[MOTES_C_LAST_LEG] ? -MOTES_EARLIEST_TURN : 0,
                                MOTES_EARLIEST_TURN};
    MOTES_TRY(take_marks(from, "turns", saved->count, shares, &saved->turns));
    for (size_t i = 0; i < saved->turns.count; i++) {
        const uint32_t place = mark_at(&saved->turns, i).place;
        if (!(word_in(saved->start_kept, place / 32) >> place % 32 & 1)) {
            return motes_refuse("particles", "turns", "are given for one that has no start");
        }
    }
    return MOTES_OK;
}

motes_status motes_take_particles(motes_bytes *from, motes_saved_particles *saved) {
    motes_bytes all, body;
    motes_stored_pool head;
    MOTES_TRY(motes_take_section(from, MOTES_SECTION_PARTICLES, &all));
    MOTES_TRY(motes_take(&all, &head, sizeof head));
    MOTES_TRY(motes_check_range("particles", "count", head.count, 0, MOTES_MAX_CAPACITY));
    MOTES_TRY(motes_check_range("particles", "keeps_impacts", head.keeps_impacts, 0, 1));
    *saved = (motes_saved_particles){.count = head.count,
                                     .components = MOTES_BASE_COMPONENTS |
                                                   (head.keeps_impacts ? MOTES_WITH_IMPACTS : 0)};
    MOTES_FOR_STORED(info) { /* for the attributes that the snapshot is too old to have */
        memcpy(&saved->uniform[info->component], info->initial, info->words * sizeof(float));
    }
    bool seen[MOTES_COMPONENTS] = {false};
    while (motes_next_is(&all, MOTES_SECTION_COMPONENT)) {
        MOTES_TRY(motes_take_section(&all, MOTES_SECTION_COMPONENT, &body));
        MOTES_TRY(take_component(body, seen, saved));
    }
    if (!saved->column[MOTES_C_ID] || !saved->column[MOTES_C_X] || !saved->column[MOTES_C_V]) {
        return motes_refuse("particles", "components", "lack ids, positions or velocities");
    }
    MOTES_TRY(motes_take_section(&all, MOTES_SECTION_STARTS, &body));
    MOTES_TRY(take_starts(body, saved));
    if (motes_next_is(&all, MOTES_SECTION_DEPARTED)) {
        MOTES_TRY(motes_take_section(&all, MOTES_SECTION_DEPARTED, &body));
        MOTES_TRY(
            take_marks(body, "departed", saved->count, (motes_range){-1, 1}, &saved->departures));
    }
    if (motes_next_is(&all, MOTES_SECTION_TURNS)) {
        MOTES_TRY(motes_take_section(&all, MOTES_SECTION_TURNS, &body));
        MOTES_TRY(take_turns(body, saved));
    }
    return motes_take_end(&all);
}

static motes_status check_group(const motes_kernels *kernels, const motes_saved_particles *saved,
                                const motes_attribute_info *group) {
    size_t width = group->words;
    const char *values = saved->column[group->component];
    bool good = kernels->all_within((const char *)&saved->uniform[group->component], width,
                                    group->stored.min, group->stored.max) &&
                (!values || kernels->all_within(values, width * saved->count, group->stored.min,
                                                group->stored.max));
    return good ? MOTES_OK
                : motes_refuse("particles", group->name, "must be between %g and %g",
                               group->stored.min, group->stored.max);
}

static motes_status check_ids(const motes_world *view, const motes_saved_particles *saved) {
    uint64_t next = 0;
    bool good = true;
    for (uint32_t i = 0; i < saved->count; i++) {
        uint64_t id = (uint64_t)word_in(saved->column[MOTES_C_ID + 1], i) << 32 |
                      word_in(saved->column[MOTES_C_ID], i);
        good &= (id >= next) & (id < view->context.born);
        next = id + 1;
    }
    return good ? MOTES_OK : motes_refuse("particles", "id", "must rise, and have been given out");
}

/* A step reads these from their arrays alone, so the shared values must be the defaults. */
static motes_status check_defaults(const motes_saved_particles *saved) {
    const char *uniform = (const char *)saved->uniform;
    bool good = word_in(uniform, MOTES_C_EXPIRY) == MOTES_NEVER &&
                word_in(uniform, MOTES_C_STUCK_TO) == 0 &&
                word_in(uniform, MOTES_C_LAST_BODY) == 0 &&
                word_in(uniform, MOTES_C_WAYPOINT) == 0 && saved->uniform[MOTES_C_TIME_SCALE] == 1;
    return good ? MOTES_OK
                : motes_refuse("particles", "components", "share a value that only one may have");
}

/* An attribute's array must come with those that its row of the table `needs`. */
static motes_status check_companions(const motes_saved_particles *saved) {
    MOTES_FOR_STORED(info) {
        if (saved->column[info->component] && (info->needs & ~saved->components)) {
            return motes_refuse("particles", info->name, "lacks the components that go with it");
        }
    }
    return MOTES_OK;
}

motes_status motes_check_particles(const motes_world *view, const motes_saved_particles *saved) {
    MOTES_FOR_STORED(group) {
        if (group->stored.min < group->stored.max) {
            MOTES_TRY(check_group(view->context.kernels, saved, group));
        }
    }
    const char *const *starts = saved->column + MOTES_C_START;
    size_t count = 3 * (size_t)(starts[1] - starts[0]) / sizeof(float);
    if (!view->context.kernels->all_within(starts[0], count, -INFINITY, INFINITY)) {
        return motes_refuse("particles", "starts", "must be numbers");
    }
    MOTES_TRY(check_defaults(saved));
    MOTES_TRY(check_companions(saved));
    return check_ids(view, saved);
}

static void fill_starts(const motes_saved_particles *saved, motes_pool *pool) {
    size_t taken = 0;
    memcpy(pool->start_kept, saved->start_kept, start_words(saved) * sizeof(uint32_t));
    for (size_t first = 0; first < saved->count; first += 64) {
        uint64_t start_kept = pool->start_kept[first / 64];
        pool->tiles[first / pool->tile_slots].keeps_starts |= start_kept != 0;
        for (int c = MOTES_C_START; start_kept && c < MOTES_C_START + 3; c++) {
            const char *next = saved->column[c] + taken * sizeof(float);
            if (start_kept == ~(uint64_t)0) {
                memcpy(pool->column[c] + first, next, 64 * sizeof(float));
                continue;
            }
            for (uint64_t left = start_kept; left; next += sizeof(float)) {
                memcpy(pool->column[c] + first + motes_take_bit(&left), next, sizeof(float));
            }
        }
        taken += motes_count_bits(start_kept);
    }
}

static void fill_departed(const motes_saved_particles *saved, motes_pool *pool) {
    pool->has_recent_deaths = saved->departures.count > 0;
    for (size_t i = 0; i < saved->departures.count; i++) {
        const motes_stored_mark departure = mark_at(&saved->departures, i);
        motes_tile *tile = &pool->tiles[departure.place / pool->tile_slots];
        tile->has_recent_deaths = true;
        tile->live--;
        motes_set_bit(pool->dead, departure.place);
        if (departure.share >= 0) {
            motes_set_bit(pool->killed, departure.place);
            pool->column[MOTES_C_KILL_MOMENT][departure.place] = departure.share;
        }
    }
    motes_pool_settle(pool);
}

static void fill_turns(const motes_saved_particles *saved, motes_pool *pool) {
    for (size_t i = 0; i < saved->turns.count; i++) {
        const motes_stored_mark turn = mark_at(&saved->turns, i);
        if (!motes_bit(pool->killed, turn.place)) {
            pool->tiles[turn.place / pool->tile_slots].has_turned = true;
            motes_set_bit(pool->turned, turn.place);
            pool->column[MOTES_C_TURN][turn.place] = turn.share;
        }
    }
}

void motes_fill_particles(const motes_saved_particles *saved, motes_pool *pool) {
    motes_pool_refill(pool, saved->components, saved->count);
    memcpy(pool->uniform, saved->uniform, sizeof pool->uniform);
    MOTES_FOR_STORED(group) {
        const int first = (int)group->component;
        for (int c = first; pool->column[first] && c < first + (int)group->words; c++) {
            if (saved->column[c]) {
                memcpy(pool->column[c], saved->column[c], saved->count * sizeof(float));
            } else { /* the snapshot is too old to have it */
                motes_fill(pool->column[c], group->initial[c - first], saved->count);
            }
        }
    }
    fill_starts(saved, pool);
    fill_departed(saved, pool);
    fill_turns(saved, pool);
}
