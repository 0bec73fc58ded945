#include "step/events/step_events.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "particles/progress.h"
#include "solver/solver.h"

#include <float.h>

enum {
    LIST_AHEAD = 2048 /* bytes to prefetch; the list is too long for the cache */
};

/* One tile's events in one step: this, then its collisions, and then its deaths. */
typedef struct page {
    uint32_t next; /* the offset of its page for a later step, or 0 */
    uint32_t step; /* the low bits of the world's */
    uint32_t counts[2];
} page;

typedef struct source {
    const motes_plan *plan;
    const motes_emitter_state *emitter;
    motes_step_ticks ticks;
} source;

static size_t event_size(const motes_emitter_state *emitter) {
    return emitter->first_child ? sizeof(motes_parent_event) : sizeof(motes_step_event);
}

static motes_parent_sample sample_of(const motes_pool *pool, const motes_path *path,
                                     motes_event_kind kind, size_t slot, motes_vec3 *arrival) {
    motes_parent_sample sample = motes_path_at(
        path,
        kind == MOTES_EVENT_DEATH ? path->death : path->moments[kind == MOTES_EVENT_COLLISION]);
    *arrival = sample.velocity;
    if (kind == MOTES_EVENT_BIRTH) {
        sample.position = path->points[0];
    } else if (kind == MOTES_EVENT_COLLISION) {
        sample.normal = motes_pool_impact(pool, slot)->normal;
        sample.velocity = motes_pool_impact(pool, slot)->rebound;
    } else if (kind == MOTES_EVENT_DEATH && path->killed && pool->impacts) {
        sample.position = path->at_the_end.position;
        *arrival = path->at_the_end.velocity;
        sample.velocity = motes_pool_impact(pool, slot)->last_rebound;
    }
    return sample;
}

static void describe_impact(const source *s, const motes_impact *impact, motes_step_event *event) {
    event->collider = s->plan->colliders[impact->collider].id;
    event->position = impact->position;
    event->normal = impact->normal;
    event->velocity = impact->velocity;
}

/* Writes event_size bytes. False for an impact that came after the particle's life had ended. */
static bool describe(const source *s, motes_event_kind kind, size_t slot, motes_step_event *event) {
    const motes_pool *pool = &s->emitter->pool;
    event->id = motes_pool_id(pool, slot);
    event->instance = motes_pool_word(pool, MOTES_C_INSTANCE, slot);
    event->kind = kind;
    event->collider = 0;
    if (kind == MOTES_EVENT_COLLISION) {
        /* The commonest event needs no path, unless it has children. */
        const motes_impact *impact = motes_pool_impact(pool, slot);
        const motes_lifetime life = motes_lifetime_of(pool, s->ticks, slot);
        describe_impact(s, impact, event);
        event->moment = motes_impact_moment(&life, impact);
        if (event->moment > life.death || !s->emitter->first_child) {
            return event->moment <= life.death;
        }
    }
    const motes_path path = motes_path_of(s->plan, s->emitter, slot);
    motes_vec3 arrival;
    const motes_parent_sample sample = sample_of(pool, &path, kind, slot, &arrival);
    if (kind != MOTES_EVENT_COLLISION) {
        event->position = sample.position;
        event->normal = sample.normal;
        event->velocity = arrival;
        event->moment = sample.moment;
    }
    if (s->emitter->first_child) {
        ((motes_parent_event *)event)->birth = motes_pool_word(pool, MOTES_C_BIRTH, slot);
        ((motes_parent_event *)event)->sample = sample;
    }
    return sample.moment <= path.death;
}

/* As `describe`, for a particle that lived through the whole step and has no children. */
static void describe_plain_impact(const source *s, size_t slot, motes_step_event *event) {
    const motes_pool *pool = &s->emitter->pool;
    const motes_impact *impact = motes_pool_impact(pool, slot);
    event->id = motes_pool_id(pool, slot);
    event->instance = motes_pool_word(pool, MOTES_C_INSTANCE, slot);
    event->kind = MOTES_EVENT_COLLISION;
    event->moment = motes_impact_moment(&(motes_lifetime){.last = 1}, impact);
    describe_impact(s, impact, event);
}

/* The slots in one word of a tile, from `first` on, that may have an event of this kind. Any may be
 * a birth, so the caller picks those by their place. A particle that overflowed has no events. */
static uint64_t marks_in(const motes_pool *pool, uint32_t tile_index, motes_event_kind kind,
                         uint32_t first, uint32_t word) {
    const size_t at = motes_pool_first_slot(pool, tile_index) / 64 + word;
    const uint64_t marks = kind == MOTES_EVENT_BIRTH
                               ? ~(uint64_t)0 << (word == first / 64 ? first % 64 : 0)
                           : kind == MOTES_EVENT_DEATH ? pool->dead[at]
                                                       : pool->impacted[at];
    return marks & ~pool->dead_before[at] & motes_bits_below(pool->tiles[tile_index].used, word);
}

static uint32_t find_slots(const motes_pool *pool, uint32_t tile_index, motes_event_kind kind,
                           uint32_t first, bool reads_births, uint16_t *offsets) {
    const size_t base = motes_pool_first_slot(pool, tile_index);
    const uint32_t words = motes_mask_words(pool->tiles[tile_index].used);
    uint32_t count = 0;
    for (uint32_t word = first / 64; word < words; word++) {
        for (uint64_t bits = marks_in(pool, tile_index, kind, first, word); bits;) {
            const uint32_t offset = word * 64 + motes_take_bit(&bits);
            offsets[count++] = (uint16_t)offset;
            /* Stepping has left these out of the cache. */
            motes_prefetch(pool->column[MOTES_C_ID] + base + offset);
            motes_prefetch(pool->column[MOTES_C_ID + 1] + base + offset);
            if (reads_births) {
                motes_prefetch(motes_pool_lanes(pool, MOTES_C_BIRTH, base + offset).at);
            }
        }
    }
    return count;
}

static const page *page_for(const motes_pool *pool, const motes_tile *tile, uint64_t step) {
    const page *first = tile->first_page ? (page *)(pool->event_list + tile->first_page) : NULL;
    return first && first->step == (uint32_t)step ? first : NULL;
}

static void read_page(const source *s, const page *p, motes_event_kind kind,
                      motes_step_event_reader *reader, void *context) {
    const size_t size = event_size(s->emitter), is_death = kind == MOTES_EVENT_DEATH;
    const char *events = (const char *)(p + 1) + is_death * p->counts[0] * size;
    for (size_t i = 0; i < p->counts[is_death]; i++) {
        motes_prefetch_past(events, i * size + LIST_AHEAD);
        reader(context, (const motes_step_event *)(events + i * size));
    }
}

/* The first of the tile's slots that may have such an event, or one beyond them all. */
static uint32_t first_candidate(const motes_emitter_state *emitter, motes_event_kind kind,
                                uint32_t ordinal) {
    if (kind != MOTES_EVENT_BIRTH) {
        return 0;
    }
    const uint32_t start = ordinal * emitter->pool.tile_slots, first = emitter->births.first_place;
    return emitter->births.count == 0 ? MOTES_TILE : first > start ? first - start : 0;
}

void motes_read_tile_events(const motes_plan *plan, const motes_emitter_state *emitter,
                            motes_event_kind kind, uint32_t ordinal,
                            motes_step_event_reader *reader, void *context) {
    const motes_pool *pool = &emitter->pool;
    const uint32_t first = first_candidate(emitter, kind, ordinal);
    if (first >= pool->tile_slots) {
        return;
    }
    const source s = {plan, emitter, motes_step_ticks_of(plan, emitter)};
    const uint32_t tile_index = motes_pool_tile_index(pool, ordinal);
    if (pool->tiles[tile_index].listed > 0) {
        const page *p = page_for(pool, &pool->tiles[tile_index], plan->step);
        if (p && kind != MOTES_EVENT_BIRTH) {
            read_page(&s, p, kind, reader, context);
        }
        return;
    }
    uint16_t offsets[MOTES_TILE];
    const uint32_t count = find_slots(pool, tile_index, kind, first, true, offsets);
    for (uint32_t i = 0; i < count; i++) {
        motes_parent_event found;
        if (describe(&s, kind, motes_pool_first_slot(pool, tile_index) + offsets[i],
                     &found.event)) {
            reader(context, &found.event);
        }
    }
}

/* Only a particle that has died can have a mark for an event that did not happen. */
uint32_t motes_count_tile_events(const motes_plan *plan, const motes_emitter_state *emitter,
                                 motes_event_kind kind, uint32_t ordinal) {
    const motes_pool *pool = &emitter->pool;
    const source s = {plan, emitter, motes_step_ticks_of(plan, emitter)};
    const uint32_t tile_index = motes_pool_tile_index(pool, ordinal);
    const motes_tile *tile = &pool->tiles[tile_index];
    if (tile->listed > 0) {
        const page *p = page_for(pool, tile, plan->step);
        return p && kind != MOTES_EVENT_BIRTH ? p->counts[kind == MOTES_EVENT_DEATH] : 0;
    }
    const size_t base = motes_pool_first_slot(pool, tile_index);
    const uint32_t first = first_candidate(emitter, kind, ordinal);
    uint32_t count = 0;
    for (uint32_t word = first / 64; word < motes_mask_words(tile->used); word++) {
        const uint64_t marked = marks_in(pool, tile_index, kind, first, word);
        count += motes_count_bits(marked);
        for (uint64_t dead = marked & pool->dead[base / 64 + word]; dead;) {
            motes_parent_event found;
            count -=
                !describe(&s, kind, base + (size_t)word * 64 + motes_take_bit(&dead), &found.event);
        }
    }
    return count;
}

/* False if the particle had died by then, or has overflowed. */
static bool describe_contact(const source *s, uint32_t member, motes_contact_event *found) {
    const motes_pair_impacts *impacts = &s->plan->solver->impacts;
    const motes_pair_impact *impact = &impacts->at[member], *other = &impacts->at[impact->other];
    const motes_pool *pool = &s->emitter->pool;
    const size_t slot =
        motes_pool_first_slot(pool, motes_pool_tile_index(pool, impact->place / pool->tile_slots)) +
        impact->place % pool->tile_slots;
    const motes_path path = motes_path_of(s->plan, s->emitter, slot);
    motes_parent_sample sample = motes_path_at(&path, impact->moment);
    sample.position = impact->position;
    sample.normal = impact->normal;
    const motes_step_event event = {.id = impact->id,
                                    .position = impact->position,
                                    .normal = impact->normal,
                                    .velocity = impact->velocity,
                                    .moment = impact->moment,
                                    .instance = sample.instance,
                                    .kind = MOTES_EVENT_CONTACT};
    *found = (motes_contact_event){{event, motes_pool_word(pool, MOTES_C_BIRTH, slot), sample},
                                   other->id,
                                   other->emitter,
                                   impacts->speeds[member]};
    return !motes_bit(pool->dead_before, slot) && impact->moment <= path.death;
}

/* A reader may make the solver grow, so no pointer into its arrays is kept. */
static void read_contacts(const source *s, motes_step_event_reader *reader, void *context) {
    if (!s->emitter->solved || !s->plan->solver->impacts.listening) {
        return;
    }
    for (uint32_t member = s->emitter->first_member; member < s->emitter->end_member; member++) {
        motes_contact_event found;
        if (s->plan->solver->impacts.speeds[member] > 0 && describe_contact(s, member, &found)) {
            reader(context, &found.parent.event);
        }
    }
}

/* An agent notices these as it chooses its velocity, so they happen as the step begins. */
static void read_goal_events(const source *s, motes_event_kind kind,
                             motes_step_event_reader *reader, void *context) {
    const motes_pool *pool = &s->emitter->pool;
    for (uint32_t ordinal = 0; pool->column[MOTES_C_PROGRESS] && ordinal < pool->span; ordinal++) {
        const uint32_t tile_index = motes_pool_tile_index(pool, ordinal);
        const size_t base = motes_pool_first_slot(pool, tile_index);
        for (size_t slot = base; slot < base + pool->tiles[tile_index].used; slot++) {
            motes_parent_event found;
            if ((motes_progress(pool, slot) & kind) && !motes_bit(pool->dead_before, slot) &&
                describe(s, kind, slot, &found.event)) {
                reader(context, &found.event);
            }
        }
    }
}

void motes_read_step_events(const motes_plan *plan, const motes_emitter_state *emitter,
                            uint32_t kinds, motes_step_event_reader *reader, void *context) {
    const source s = {plan, emitter, motes_step_ticks_of(plan, emitter)};
    for (uint32_t kind = MOTES_EVENT_BIRTH; kind <= MOTES_EVENT_DEATH; kind *= 2) {
        for (uint32_t ordinal = 0; kinds & kind && ordinal < emitter->pool.span; ordinal++) {
            motes_read_tile_events(plan, emitter, (motes_event_kind)kind, ordinal, reader, context);
        }
    }
    if (kinds & MOTES_EVENT_CONTACT) {
        read_contacts(&s, reader, context);
    }
    for (uint32_t kind = MOTES_EVENT_ARRIVAL; kind <= MOTES_EVENT_UNREACHABLE; kind *= 2) {
        if (kinds & kind) {
            read_goal_events(&s, (motes_event_kind)kind, reader, context);
        }
    }
}

bool motes_list_tile_events(const motes_plan *plan, motes_emitter_state *emitter,
                            uint32_t tile_index, uint32_t **last_link) {
    static const motes_event_kind kinds[2] = {MOTES_EVENT_COLLISION, MOTES_EVENT_DEATH};
    motes_pool *pool = &emitter->pool;
    const source s = {plan, emitter, motes_step_ticks_of(plan, emitter)};
    /* A leading tile has no births, so its living particles were there for the whole step. Their
     * ages say otherwise only by rounding, which takes a time scale or a very long step. */
    const bool is_plain = !emitter->first_child && !pool->column[MOTES_C_TIME_SCALE] &&
                          s.ticks.length <= 1 << FLT_MANT_DIG;
    uint16_t offsets[2][MOTES_TILE];
    uint32_t found[2] = {0, 0};
    for (int k = 0; k < 2; k++) {
        if (emitter->event_mask & kinds[k]) {
            found[k] = find_slots(pool, tile_index, kinds[k], 0, k > 0 || !is_plain, offsets[k]);
        }
    }
    if (found[0] + found[1] == 0) {
        return true;
    }
    const size_t size = event_size(emitter), bytes = sizeof(page) + (found[0] + found[1]) * size;
    /* No page starts at 0, which names none. */
    const uint64_t at = sizeof(page) + motes_shared_add(&pool->event_list_used, bytes);
    if (at + bytes > pool->event_list_size) {
        return false;
    }
    page *p = (page *)(pool->event_list + at);
    *p = (page){.step = (uint32_t)plan->step};
    **last_link = (uint32_t)at;
    *last_link = &p->next;

    char *next = (char *)(p + 1);
    for (int k = 0; k < 2; k++) {
        for (uint32_t i = 0; i < found[k]; i++) {
            const size_t slot = motes_pool_first_slot(pool, tile_index) + offsets[k][i];
            motes_step_event *event = (motes_step_event *)next;
            motes_prefetch_past(next, LIST_AHEAD);
            const bool is_whole = k == 0 && is_plain && !motes_bit(pool->dead, slot);
            if (is_whole) {
                describe_plain_impact(&s, slot, event);
            }
            if (is_whole || describe(&s, kinds[k], slot, event)) {
                p->counts[k]++;
                next += size;
            }
        }
    }
    return true;
}

void motes_drop_listed_events(const motes_pool *pool, motes_tile *tile, uint64_t step) {
    const page *p = page_for(pool, tile, step);
    if (p) {
        tile->first_page = p->next;
    }
}
