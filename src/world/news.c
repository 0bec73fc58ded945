#include "world/news.h"

#include "world/state.h"

motes_origin motes_origin_at(const motes_pool *pool, size_t slot) {
    return (motes_origin){.position = VEC3_AT(pool->column + MOTES_C_X, slot),
                          .velocity = VEC3_AT(pool->column + MOTES_C_V, slot),
                          .color = vec3(motes_pool_value(pool, MOTES_C_COLOR, slot),
                                        motes_pool_value(pool, MOTES_C_COLOR + 1, slot),
                                        motes_pool_value(pool, MOTES_C_COLOR + 2, slot)),
                          .beneath = motes_pool_word(pool, MOTES_C_BENEATH, slot),
                          .moment = 1};
}

static float birth_moment(const motes_world *world, const motes_source *source, size_t slot) {
    uint32_t before = (uint32_t)motes_clock_ticks(&source->emission.clock, world->steps);
    uint32_t ticks =
        (uint32_t)motes_clock_ticks(&source->emission.clock, world->steps + 1) - before;
    return ticks ? (float)(motes_pool_word(&source->pool, MOTES_C_BIRTH, slot) - before) /
                       (float)ticks
                 : 1;
}

static motes_news describe(const motes_world *world, const motes_source *source,
                           motes_event_kind kind, size_t slot) {
    const motes_pool *pool = &source->pool;
    motes_news news = {slot, kind, motes_origin_at(pool, slot), 0};
    if (kind == MOTES_EVENT_BIRTH) {
        news.origin.position = VEC3_AT(pool->column + MOTES_C_START, slot);
        news.origin.moment = birth_moment(world, source, slot);
    } else if (kind == MOTES_EVENT_COLLISION) {
        const motes_impact *impact = &pool->impacts[slot];
        news.origin =
            (motes_origin){impact->position,  impact->velocity,       impact->normal,
                           news.origin.color, 1 - impact->share_left, news.origin.beneath};
        news.collider = motes_collider_at(world, impact->collider)->object.id;
    }
    return news;
}

/* Newborn particles are the last in the pool; one that overflowed at once is no news. */
static uint64_t lanes_with(const motes_pool *pool, motes_event_kind kind, size_t word) {
    uint64_t marked = kind == MOTES_EVENT_BIRTH   ? ~(uint64_t)0
                      : kind == MOTES_EVENT_DEATH ? pool->dead[word]
                                                  : pool->struck[word];
    return marked & ~pool->mourned[word];
}

static void read_kind(const motes_world *world, const motes_source *source, motes_event_kind kind,
                      motes_news_reader *reader, void *context) {
    const motes_pool *pool = &source->pool;
    if (kind == MOTES_EVENT_BIRTH && source->births.count == 0) {
        return;
    }
    uint32_t first_place = kind == MOTES_EVENT_BIRTH ? source->births.first_place : 0;
    for (uint32_t ordinal = first_place / pool->tile_slots; ordinal < pool->span; ordinal++) {
        size_t tile_index = motes_pool_tile_index(pool, ordinal),
               base = tile_index * pool->tile_slots;
        uint32_t used = pool->tiles[tile_index].used;
        for (uint32_t word = 0; word < motes_mask_words(used); word++) {
            uint64_t bits = lanes_with(pool, kind, base / 64 + word) & motes_bits_below(used, word);
            while (bits) {
                uint32_t offset = word * 64 + motes_take_bit(&bits);
                if (ordinal * pool->tile_slots + offset >= first_place) {
                    motes_news news = describe(world, source, kind, base + offset);
                    reader(context, &news);
                }
            }
        }
    }
}

void motes_read_news(const motes_world *world, const motes_source *source, uint32_t kinds,
                     motes_news_reader *reader, void *context) {
    for (uint32_t kind = MOTES_EVENT_BIRTH; kind <= MOTES_EVENT_DEATH; kind *= 2) {
        if (kinds & kind) {
            read_kind(world, source, (motes_event_kind)kind, reader, context);
        }
    }
}
