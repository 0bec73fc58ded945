#include "step/events/step_events.h"

/* False for an impact that came after the particle's life had ended. */
static bool describe(const motes_plan *plan, const motes_emitter_state *emitter,
                     motes_event_kind kind, size_t slot, motes_step_event *event) {
    const motes_path path = motes_path_of(plan, emitter, slot);
    const float moment =
        kind == MOTES_EVENT_DEATH ? path.death : path.moments[kind == MOTES_EVENT_COLLISION];
    *event = (motes_step_event){.slot = slot, .kind = kind, .sample = motes_path_at(&path, moment)};
    event->velocity = event->sample.velocity;
    if (kind == MOTES_EVENT_BIRTH) {
        event->sample.position = path.points[0];
    } else if (kind == MOTES_EVENT_COLLISION) {
        const motes_impact *impact = &emitter->pool.impacts[slot];
        event->sample.normal = impact->normal;
        event->sample.velocity = impact->rebound;
        event->collider = plan->colliders[impact->collider].id;
    } else if (path.killed && emitter->pool.impacts) {
        event->sample.position = path.at_the_end.position;
        event->velocity = path.at_the_end.velocity;
        event->sample.velocity = emitter->pool.impacts[slot].last_rebound;
    }
    return moment <= path.death;
}

/* The lanes of a mask word that may have an event of this kind. Any may be a birth, so the caller
 * picks those by their place. A particle that overflowed has no events. */
static uint64_t lanes_with(const motes_pool *pool, motes_event_kind kind, size_t word) {
    uint64_t marked = kind == MOTES_EVENT_BIRTH   ? ~(uint64_t)0
                      : kind == MOTES_EVENT_DEATH ? pool->dead[word]
                                                  : pool->impacted[word];
    return marked & ~pool->dead_before[word];
}

static void read_kind(const motes_plan *plan, const motes_emitter_state *emitter,
                      motes_event_kind kind, motes_step_event_reader *reader, void *context) {
    const motes_pool *pool = &emitter->pool;
    if (kind == MOTES_EVENT_BIRTH && emitter->births.count == 0) {
        return;
    }
    uint32_t first_place = kind == MOTES_EVENT_BIRTH ? emitter->births.first_place : 0;
    for (uint32_t ordinal = first_place / pool->tile_slots; ordinal < pool->span; ordinal++) {
        size_t tile_index = motes_pool_tile_index(pool, ordinal),
               base = tile_index * pool->tile_slots;
        uint32_t used = pool->tiles[tile_index].used;
        for (uint32_t word = 0; word < motes_mask_words(used); word++) {
            uint64_t bits = lanes_with(pool, kind, base / 64 + word) & motes_bits_below(used, word);
            while (bits) {
                uint32_t offset = word * 64 + motes_take_bit(&bits);
                motes_step_event event;
                if (ordinal * pool->tile_slots + offset >= first_place &&
                    describe(plan, emitter, kind, base + offset, &event)) {
                    reader(context, &event);
                }
            }
        }
    }
}

void motes_read_step_events(const motes_plan *plan, const motes_emitter_state *emitter,
                            uint32_t kinds, motes_step_event_reader *reader, void *context) {
    for (uint32_t kind = MOTES_EVENT_BIRTH; kind <= MOTES_EVENT_DEATH; kind *= 2) {
        if (kinds & kind) {
            read_kind(plan, emitter, (motes_event_kind)kind, reader, context);
        }
    }
}
