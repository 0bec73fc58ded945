#include "particles/pool.h"

#include "base/memory.h"

enum {
    /* Arrays start this many floats further round the cache each, so that the same particle's
     * components fall in different sets. It also pads each array for the kernels. */
    STAGGER = 9 * MOTES_GROUP,
    PAGE_FLOATS = 1024,
    MASKS = 7,
    /* Bytes of event list for a slot: enough if a fifth of the particles have an event in a pass.
     */
    LISTED_EACH = 32,
    LONGEST_LIST = 1 << 30
};

static size_t round_up(size_t value, size_t unit) {
    return (value + unit - 1) / unit * unit;
}

static void clear_mask(const motes_pool *pool, uint64_t *mask, uint32_t tile_index) {
    memset(mask + motes_pool_first_slot(pool, tile_index) / 64, 0, pool->tile_slots / 8);
}

void motes_pool_forget_starts(motes_pool *pool, uint32_t tile_index) {
    if (pool->tiles[tile_index].keeps_starts) {
        clear_mask(pool, pool->start_kept, tile_index);
        pool->tiles[tile_index].keeps_starts = false;
    }
    if (pool->tiles[tile_index].has_turned) {
        clear_mask(pool, pool->turned, tile_index);
        pool->tiles[tile_index].has_turned = false;
    }
}

void motes_pool_recount(motes_pool *pool, uint32_t tile_index) {
    motes_tile *tile = &pool->tiles[tile_index];
    const uint64_t *dead = pool->dead + motes_pool_first_slot(pool, tile_index) / 64;
    uint32_t gaps = 0;
    for (uint32_t word = 0; word < motes_mask_words(tile->used); word++) {
        gaps += motes_count_bits(dead[word]);
    }
    tile->live = tile->used - gaps;
}

static void reset_tile(motes_pool *pool, uint32_t tile_index) {
    pool->tiles[tile_index] = (motes_tile){.next_expiry = UINT64_MAX};
    pool->before[tile_index] = pool->live;
    clear_mask(pool, pool->dead, tile_index);
    clear_mask(pool, pool->start_kept, tile_index);
    clear_mask(pool, pool->turned, tile_index);
    clear_mask(pool, pool->dead_before, tile_index);
    clear_mask(pool, pool->killed, tile_index);
    clear_mask(pool, pool->impacted, tile_index);
}

/* Starts and turns mean nothing in a tile that has no bits for them, so they need no copy. */
static bool worth_moving(const motes_pool *pool, int component, const motes_tile *tile) {
    bool is_start = component >= MOTES_C_START && component < MOTES_C_START + 3;
    return pool->column[component] && (tile->keeps_starts || !is_start) &&
           (tile->has_turned || component != MOTES_C_TURN);
}

/* Closes the gaps in a mask, as the `pack` kernel does in a column. */
static void pack_bits(uint64_t *mask, const uint64_t *dead, uint32_t count) {
    uint32_t kept_before = 0;
    for (uint32_t word = 0; word < motes_mask_words(count); word++) {
        uint64_t alive = ~dead[word], bits = mask[word] & alive;
        mask[word] = 0;
        while (bits) {
            uint64_t below = ((uint64_t)1 << motes_take_bit(&bits)) - 1;
            motes_set_bit(mask, kept_before + motes_count_bits(alive & below));
        }
        kept_before += motes_count_bits(alive);
    }
}

void motes_pool_close_gaps(motes_pool *pool, const motes_kernels *kernels, uint32_t tile_index) {
    motes_tile *tile = &pool->tiles[tile_index];
    if (tile->live == tile->used) {
        return;
    }
    size_t base = motes_pool_first_slot(pool, tile_index);
    float *columns[MOTES_COMPONENTS];
    uint32_t count = 0;
    for (int c = 0; c < MOTES_COMPONENTS; c++) {
        if (worth_moving(pool, c, tile)) {
            columns[count++] = pool->column[c] + base;
        }
    }
    kernels->pack(columns, (const float *const *)columns, count, tile->used,
                  pool->dead + base / 64);
    if (tile->keeps_starts) {
        pack_bits(pool->start_kept + base / 64, pool->dead + base / 64, tile->used);
    }
    if (tile->has_turned) {
        pack_bits(pool->turned + base / 64, pool->dead + base / 64, tile->used);
    }
    clear_mask(pool, pool->dead, tile_index);
    clear_mask(pool, pool->dead_before, tile_index);
    clear_mask(pool, pool->killed, tile_index);
    tile->has_recent_deaths = false;
    tile->used = tile->live;
}

/* A component that has no array in `from` is filled with its uniform value. */
static void move_column(motes_pool *to, size_t to_slot, const motes_pool *from, size_t from_slot,
                        int component, uint32_t count) {
    if (from->column[component]) {
        memmove(to->column[component] + to_slot, from->column[component] + from_slot,
                count * sizeof(float));
        return;
    }
    for (uint32_t i = 0; i < motes_padded(count); i++) {
        motes_set_word(to->column[component], to_slot + i,
                       motes_word_at(from->uniform, (size_t)component));
    }
}

/* Puts a tile's particles on the end of `to`, which may share its storage with `from`. */
static void append_tile(motes_pool *to, motes_pool *from, uint32_t tile_index) {
    const motes_tile source = from->tiles[tile_index];
    size_t base = motes_pool_first_slot(from, tile_index);
    uint64_t start_kept[MOTES_TILE_WORDS], turned[MOTES_TILE_WORDS];
    memcpy(start_kept, from->start_kept + base / 64, from->tile_slots / 8);
    memcpy(turned, from->turned + base / 64, from->tile_slots / 8);

    for (uint32_t moved = 0; moved < source.used;) {
        if (to->span == 0 ||
            to->tiles[motes_pool_tile_index(to, to->span - 1)].used == to->tile_slots) {
            reset_tile(to, motes_pool_tile_index(to, to->span++));
        }
        uint32_t target_index = motes_pool_tile_index(to, to->span - 1);
        motes_tile *target = &to->tiles[target_index];
        uint32_t room = to->tile_slots - target->used;
        uint32_t count = source.used - moved < room ? source.used - moved : room;
        size_t slot = motes_pool_first_slot(to, target_index) + target->used;
        for (int c = 0; c < MOTES_COMPONENTS; c++) {
            if (worth_moving(to, c, &source)) {
                move_column(to, slot, from, base + moved, c, count);
            }
        }
        for (uint32_t i = 0; source.keeps_starts && i < count; i++) {
            if (motes_bit(start_kept, moved + i)) {
                motes_set_bit(to->start_kept, slot + i);
            }
            if (motes_bit(turned, moved + i)) {
                motes_set_bit(to->turned, slot + i);
            }
        }
        target->used += count;
        target->live += count;
        target->keeps_starts |= source.keeps_starts;
        target->has_turned |= source.has_turned;
        target->has_mixed_dts |= source.has_mixed_dts;
        if (source.next_expiry < target->next_expiry) {
            target->next_expiry = source.next_expiry;
        }
        moved += count;
    }
}

static void append_all(motes_pool *to, motes_pool *from, const motes_kernels *kernels) {
    to->span = 0;
    for (uint32_t ordinal = 0; ordinal < from->span; ordinal++) {
        uint32_t tile_index = motes_pool_tile_index(from, ordinal);
        motes_pool_close_gaps(from, kernels, tile_index);
        append_tile(to, from, tile_index);
    }
    motes_pool_settle(to);
}

static size_t column_pitch(const motes_pool *pool) {
    size_t slots = motes_pool_slots(pool);
    return slots < PAGE_FLOATS ? slots + MOTES_GROUP : round_up(slots, PAGE_FLOATS) + STAGGER;
}

void motes_pool_clear_padding(motes_pool *pool, size_t slot) {
    for (size_t c = 0; slot % MOTES_GROUP && c < pool->column_count; c++) {
        memset(pool->column[0] + c * column_pitch(pool) + slot, 0,
               (MOTES_GROUP - slot % MOTES_GROUP) * sizeof(float));
    }
}

static void clear_padding(motes_pool *pool, uint32_t place) {
    uint32_t tile_index = motes_pool_tile_index(pool, place / pool->tile_slots);
    motes_pool_clear_padding(pool,
                             motes_pool_first_slot(pool, tile_index) + place % pool->tile_slots);
}

uint32_t motes_pool_end(const motes_pool *pool) {
    if (pool->span == 0) {
        return 0;
    }
    uint32_t last = pool->span - 1;
    return last * pool->tile_slots + pool->tiles[motes_pool_tile_index(pool, last)].used;
}

static size_t tiles_size(const motes_pool *pool) {
    return round_up(pool->tile_count * (sizeof(motes_tile) + sizeof *pool->before),
                    sizeof(uint64_t));
}

static size_t index_size(const motes_pool *pool) {
    return round_up(tiles_size(pool) + MASKS * (motes_pool_slots(pool) / 8), MOTES_CACHE_LINE);
}

static size_t event_list_size(const motes_pool *pool) {
    const uint64_t bytes = pool->tile_count > 1 ? motes_pool_slots(pool) * LISTED_EACH : 0;
    return bytes < LONGEST_LIST ? (size_t)bytes : LONGEST_LIST;
}

static size_t size_with(const motes_pool *pool, uint64_t components) {
    size_t columns = 0;
    for (int c = 0; c < MOTES_COMPONENTS; c++) {
        columns += (components & MOTES_COMPONENT_BIT(c)) != 0;
    }
    size_t impacts = components & MOTES_WITH_IMPACTS ? motes_pool_slots(pool) : 0;
    return index_size(pool) + columns * column_pitch(pool) * sizeof(float) +
           impacts * sizeof(motes_impact) + (impacts ? event_list_size(pool) : 0);
}

/* Divides the block into the tiles, the masks, the columns, the impacts and the event list. */
static void lay_out(motes_pool *pool, bool with_impacts) {
    size_t slots = motes_pool_slots(pool), pitch = column_pitch(pool);
    pool->tiles = pool->block;
    pool->before = (uint32_t *)(pool->tiles + pool->tile_count);
    pool->dead = (uint64_t *)pool->block + tiles_size(pool) / sizeof(uint64_t);
    pool->start_kept = pool->dead + slots / 64;
    pool->turned = pool->start_kept + slots / 64;
    pool->dead_before = pool->turned + slots / 64;
    pool->killed = pool->dead_before + slots / 64;
    pool->impacted = pool->killed + slots / 64;
    pool->stragglers = pool->impacted + slots / 64;
    float *next = (float *)pool->block + index_size(pool) / sizeof(float);
    pool->column_count = 0;
    for (int c = 0; c < MOTES_COMPONENTS; c++) {
        pool->column[c] = pool->components & MOTES_COMPONENT_BIT(c) ? next : NULL;
        pool->column_count = (uint8_t)(pool->column_count + (pool->column[c] != NULL));
        next += pool->column[c] ? pitch : 0;
    }
    pool->born_from_table_count = 0;
    MOTES_FOR_STORED(info) {
        if (info->birth != MOTES_BORN_BY_CODE && pool->column[info->component]) {
            pool->born_from_table[pool->born_from_table_count++] =
                (uint8_t)(info - motes_attributes);
        }
    }
    pool->impacts = with_impacts ? (motes_impact *)next : NULL;
    pool->event_list = with_impacts ? (char *)(pool->impacts + slots) : NULL;
    pool->event_list_size = with_impacts ? event_list_size(pool) : 0;
}

static motes_status allocate_block(motes_pool *pool, const motes_allocator *allocator,
                                   bool with_impacts) {
    pool->block_size = size_with(pool, pool->components | (with_impacts ? MOTES_WITH_IMPACTS : 0));
    pool->block = motes_allocate(allocator, pool->block_size, 1, "particles");
    if (!pool->block) {
        return MOTES_ERROR_MEMORY;
    }
    lay_out(pool, with_impacts);
    return MOTES_OK;
}

/* Only a pool's one tile can change its size, so a tile's particles always fit in the new one. */
static void copy_tile(motes_pool *to, const motes_pool *from, uint32_t ordinal) {
    const uint32_t tile_index = motes_pool_tile_index(from, ordinal);
    const motes_tile *tile = &from->tiles[tile_index];
    const size_t base = motes_pool_first_slot(from, tile_index),
                 slot = motes_pool_first_slot(to, ordinal);
    reset_tile(to, ordinal);
    to->tiles[ordinal] = *tile;
    to->before[ordinal] = from->before[tile_index];
    uint64_t *const masks[MASKS][2] = {{to->dead, from->dead},
                                       {to->start_kept, from->start_kept},
                                       {to->turned, from->turned},
                                       {to->dead_before, from->dead_before},
                                       {to->killed, from->killed},
                                       {to->impacted, from->impacted},
                                       {to->stragglers, from->stragglers}};
    for (size_t m = 0; m < MASKS; m++) {
        memcpy(masks[m][0] + slot / 64, masks[m][1] + base / 64, from->tile_slots / 8);
    }
    for (int c = 0; c < MOTES_COMPONENTS; c++) {
        if (worth_moving(to, c, tile) || (c == MOTES_C_KILL_MOMENT && tile->has_recent_deaths)) {
            move_column(to, slot, from, base, c, tile->used);
        }
    }
    for (uint32_t i = 0; from->impacts && i < tile->used; i++) {
        if (motes_bit(from->impacted, base + i) || motes_bit(from->killed, base + i)) {
            to->impacts[slot + i] = from->impacts[base + i];
        }
    }
    clear_padding(to, (uint32_t)slot + tile->used);
}

motes_status motes_pool_grow(motes_pool *pool, const motes_allocator *allocator, uint64_t slots,
                             uint64_t components) {
    bool with_impacts = pool->impacts || (components & MOTES_WITH_IMPACTS);
    components &= ~MOTES_WITH_IMPACTS;
    if (pool->block && slots <= motes_pool_slots(pool) && !(components & ~pool->components) &&
        with_impacts == (pool->impacts != NULL)) {
        return MOTES_OK;
    }
    size_t wanted = slots > motes_pool_slots(pool) ? (size_t)slots : motes_pool_slots(pool);
    wanted = round_up(wanted ? wanted : 1, 64);
    motes_pool grown = *pool;
    grown.components |= components | MOTES_BASE_COMPONENTS;
    grown.tile_slots = wanted < MOTES_TILE ? (uint32_t)wanted : MOTES_TILE;
    grown.tile_count = (uint32_t)((wanted + grown.tile_slots - 1) / grown.tile_slots);
    grown.head = 0;
    if (allocate_block(&grown, allocator, with_impacts) != MOTES_OK) {
        return MOTES_ERROR_MEMORY;
    }
    for (uint32_t ordinal = 0; ordinal < pool->span; ordinal++) {
        copy_tile(&grown, pool, ordinal);
    }
    if (pool->event_list_used > 0 && pool->event_list) {
        const uint64_t end =
            pool->event_list_used + MOTES_CACHE_LINE; /* past the first page's offset */
        memcpy(grown.event_list, pool->event_list,
               end < pool->event_list_size ? end : pool->event_list_size);
    }
    motes_pool_release(pool, allocator);
    *pool = grown;
    return MOTES_OK;
}

bool motes_pool_fits(const motes_pool *pool, uint64_t slots, uint64_t components) {
    return slots <= motes_pool_slots(pool) && size_with(pool, components) <= pool->block_size;
}

void motes_pool_refill(motes_pool *pool, uint64_t components, uint32_t count) {
    pool->components = components & ~MOTES_WITH_IMPACTS;
    lay_out(pool, (components & MOTES_WITH_IMPACTS) != 0);
    pool->head = pool->span = 0;
    for (uint32_t left = count; left > 0;) {
        reset_tile(pool, pool->span);
        motes_tile *tile = &pool->tiles[pool->span++];
        tile->used = tile->live = left < pool->tile_slots ? left : pool->tile_slots;
        tile->has_mixed_dts = true;
        tile->next_expiry = pool->column[MOTES_C_EXPIRY] ? 0 : UINT64_MAX;
        left -= tile->used;
    }
    clear_padding(pool, count);
    motes_pool_settle(pool);
}

void motes_pool_release(motes_pool *pool, const motes_allocator *allocator) {
    motes_release(allocator, pool->block, pool->block_size, 1);
    pool->block = NULL;
}

void motes_pool_make_room(motes_pool *pool, const motes_kernels *kernels, uint32_t count) {
    if (count > motes_pool_slots(pool) - motes_pool_end(pool)) {
        motes_pool before = *pool;
        append_all(pool, &before, kernels);
        clear_padding(pool, pool->live);
    }
}

uint32_t motes_pool_open(motes_pool *pool, const motes_kernels *kernels, uint32_t count) {
    motes_pool_make_room(pool, kernels, count);
    uint32_t first = motes_pool_end(pool);
    while ((size_t)pool->span * pool->tile_slots < (size_t)first + count) {
        reset_tile(pool, motes_pool_tile_index(pool, pool->span++));
    }
    return first;
}

void motes_pool_settle(motes_pool *pool) {
    while (pool->span > 0 && pool->tiles[pool->head].live == 0 &&
           !pool->tiles[pool->head].has_recent_deaths && pool->tiles[pool->head].lead == 0) {
        pool->head = motes_pool_tile_index(pool, 1);
        pool->span--;
    }
    uint32_t live = 0;
    for (uint32_t ordinal = 0; ordinal < pool->span; ordinal++) {
        uint32_t tile_index = motes_pool_tile_index(pool, ordinal);
        pool->before[tile_index] = live;
        live += pool->tiles[tile_index].live + pool->tiles[tile_index].dying;
    }
    pool->live = live;
}

static void lower(uint32_t *before, uint32_t first, uint32_t end, uint32_t amount) {
    for (size_t t = first; t < end; t++) {
        before[t] -= amount;
    }
}

void motes_pool_settle_tile(motes_pool *pool, uint32_t tile_index) {
    const uint32_t live = pool->tiles[tile_index].live, end = pool->head + pool->span;
    const bool is_last = tile_index == motes_pool_tile_index(pool, pool->span - 1);
    const uint32_t after = is_last ? pool->live : pool->before[(tile_index + 1) % pool->tile_count];
    const uint32_t lost = after - pool->before[tile_index] - live;
    const uint32_t wrapped = end > pool->tile_count ? end - pool->tile_count : 0;
    const bool is_wrapped = tile_index < pool->head;
    lower(pool->before, tile_index + 1, is_wrapped ? 0 : end - wrapped, lost);
    lower(pool->before, is_wrapped ? tile_index + 1 : 0, wrapped, lost);
    pool->live -= lost;
    if (live == 0) {
        motes_pool_settle(pool);
    }
}
