#include "step/events/report.h"

#include "step/events/step_events.h"

enum {
    SLOTS_PER_EFFORT = 16, /* to count events */
    EVENT_EFFORT = 40
};

typedef struct report {
    motes_context *ctx;
    const motes_emitter_state *emitter;
    double time, duration;
    uint64_t next; /* the place in the ring, which may be beyond its end */
} report;

static void close_report(const report *r) {
    motes_event_ring *ring = &r->ctx->events;
    ring->count = r->next < ring->capacity ? (uint32_t)r->next : ring->capacity;
    ring->lost += r->next - ring->count;
}

static void add_event(void *context, const motes_step_event *event) {
    report *r = context;
    const uint64_t place = r->next++;
    if (place >= r->ctx->events.capacity) {
        return;
    }
    motes_event *added = motes_event_at(&r->ctx->events, (uint32_t)place);
    *added = (motes_event){
        .id = event->id,
        .time = r->time + r->duration * event->moment,
        .emitter = {r->emitter->object.id},
        .instance = {r->emitter->effect ? r->ctx->instances.at[event->instance].object.id : 0},
        .collider = {event->collider},
        .position = event->position,
        .normal = event->normal,
        .velocity = event->velocity,
        .kind = event->kind};
    if (event->kind == MOTES_EVENT_CONTACT) {
        const motes_contact_event *contact = (const motes_contact_event *)event;
        added->other = contact->other;
        added->other_emitter.id = contact->other_emitter;
        added->speed = contact->speed;
    }
}

/* Threads write one kind of event side by side, once each tile's place in the ring is known. */
typedef struct shared_report {
    report whole;
    const motes_plan *plan;
    motes_event_kind kind;
} shared_report;

static motes_tile *tile_at(const motes_pool *pool, uint64_t ordinal) {
    return &pool->tiles[motes_pool_tile_index(pool, (uint32_t)ordinal)];
}

static void count_tiles(void *context, uint64_t first, uint64_t end, uint32_t task) {
    const shared_report *s = context;
    (void)task;
    for (; first < end; first++) {
        tile_at(&s->whole.emitter->pool, first)->events =
            motes_count_tile_events(s->plan, s->whole.emitter, s->kind, (uint32_t)first);
    }
}

/* A task takes the tiles whose first events are among its own, since a few tiles may have most. */
static void report_tiles(void *context, uint64_t first, uint64_t end, uint32_t task) {
    const shared_report *s = context;
    const motes_pool *pool = &s->whole.emitter->pool;
    report part = s->whole;
    (void)task;
    uint32_t low = 0;
    for (uint32_t high = pool->span; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (tile_at(pool, middle)->events < first) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    for (; low < pool->span && tile_at(pool, low)->events < end; low++) {
        part.next = s->whole.next + tile_at(pool, low)->events;
        motes_read_tile_events(s->plan, part.emitter, s->kind, low, add_event, &part);
    }
}

static void report_in_parallel(shared_report *s) {
    const motes_runner *runner = &s->whole.ctx->runner;
    const motes_pool *pool = &s->whole.emitter->pool;
    motes_parallel_loop(runner, pool->span, pool->live / SLOTS_PER_EFFORT, count_tiles, s);
    uint64_t total = 0;
    for (uint32_t ordinal = 0; ordinal < pool->span; ordinal++) {
        const uint32_t count = tile_at(pool, ordinal)->events;
        tile_at(pool, ordinal)->events = (uint32_t)total;
        total += count;
    }
    const uint64_t capacity = s->whole.ctx->events.capacity;
    const uint64_t room = s->whole.next < capacity ? capacity - s->whole.next : 0;
    const uint64_t kept = total < room ? total : room;
    motes_parallel_loop(runner, kept, kept * EVENT_EFFORT, report_tiles, s);
    s->whole.next += total;
}

void motes_events_report(motes_context *ctx, const motes_plan *plan,
                         const motes_emitter_state *emitter) {
    shared_report s = {
        {ctx, emitter, motes_world_time(ctx), motes_clock_dt(&ctx->clock), ctx->events.count},
        plan,
        MOTES_EVENT_BIRTH};
    uint32_t kinds = emitter->def.events;
    for (; s.kind <= MOTES_EVENT_DEATH && motes_is_shared(&ctx->runner, emitter->pool.live);
         s.kind = (motes_event_kind)(2 * s.kind)) {
        if (kinds & s.kind) {
            report_in_parallel(&s);
            kinds -= s.kind;
        }
    }
    motes_read_step_events(plan, emitter, kinds, add_event, &s.whole);
    close_report(&s.whole);
}

static void add_births(void *context, const motes_block *block) {
    for (size_t slot = block->slot; slot < block->slot + block->count; slot++) {
        if (motes_bit(block->skipped, slot - block->slot)) {
            continue;
        }
        const motes_pool *pool = block->pool;
        add_event(context,
                  &(motes_step_event){.id = motes_pool_id(pool, slot),
                                      .position = motes_pool_vec3(pool, MOTES_C_X, slot),
                                      .velocity = motes_pool_vec3(pool, MOTES_C_V, slot),
                                      .instance = motes_pool_word(pool, MOTES_C_INSTANCE, slot),
                                      .kind = MOTES_EVENT_BIRTH});
    }
}

void motes_events_report_opening(motes_context *ctx, motes_emitter_state *emitter, uint32_t count) {
    if (emitter->def.events & MOTES_EVENT_BIRTH) {
        report r = {ctx, emitter, motes_world_time(ctx), 0, ctx->events.count};
        motes_pool_visit(&emitter->pool, emitter->pool.live - count, emitter->pool.live, add_births,
                         &r);
        close_report(&r);
    }
}

void motes_events_forget(motes_context *ctx, const motes_emitter_state *emitter) {
    motes_event_ring *ring = &ctx->events;
    if (!(emitter->def.events & MOTES_EVENT_BIRTH)) {
        return;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < ring->count; i++) {
        const motes_event *event = motes_event_at(ring, i);
        if (event->emitter.id != emitter->object.id) {
            *motes_event_at(ring, kept++) = *event;
        }
    }
    uint64_t lost = emitter->pool.live - (uint64_t)(ring->count - kept);
    ring->lost -= lost < ring->lost ? lost : ring->lost;
    ring->count = kept;
}
