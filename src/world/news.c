#include "world/news.h"

#include "world/path.h"
#include "world/state.h"

/* False for an impact that came after the particle's life had ended. */
static bool describe(const motes_world *world, const motes_source *source, motes_event_kind kind,
                     size_t slot, motes_news *news) {
    const motes_path path = motes_path_of(world, source, slot);
    const float moment =
        kind == MOTES_EVENT_DEATH ? path.death : path.moments[kind == MOTES_EVENT_COLLISION];
    *news = (motes_news){.slot = slot, .kind = kind, .origin = motes_path_at(&path, moment)};
    news->velocity = news->origin.velocity;
    if (kind == MOTES_EVENT_BIRTH) {
        news->origin.position = path.points[0];
    } else if (kind == MOTES_EVENT_COLLISION) {
        const motes_impact *impact = &source->pool.impacts[slot];
        news->origin.normal = impact->normal;
        news->origin.velocity = impact->rebound;
        news->collider = motes_collider_at(world, impact->collider)->object.id;
    } else if (path.killed && source->pool.impacts) {
        news->origin.position = path.at_the_end.position;
        news->velocity = path.at_the_end.velocity;
        news->origin.velocity = source->pool.impacts[slot].last_rebound;
    }
    return moment <= path.death;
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
                motes_news news;
                if (ordinal * pool->tile_slots + offset >= first_place &&
                    describe(world, source, kind, base + offset, &news)) {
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
