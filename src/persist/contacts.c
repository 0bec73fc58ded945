#include "persist/contacts.h"

#include "objects/contact_settings.h"
#include "solver/stages.h"
#include "step/workspace.h"
#include "world/state.h"

/* A body is stored as its memo without `first`, then its partners, then its impulses. */
#define STORED_MEMO (sizeof(motes_body_cache) - offsetof(motes_body_cache, count))
#define STORED_ENTRY (sizeof(uint32_t) + sizeof(motes_vec3))

static void put_section(motes_byte_writer *out, const void *subject) {
    const motes_world *world = subject;
    const motes_contact_cache none = {0}, *ledger = world->context.solver
                                                        ? &world->context.solver->old_cache
                                                        : &none;
    uint32_t on = world->context.has_contacts;
    motes_put(out, &on, sizeof on);
    motes_put(out, on ? &world->context.contacts : &motes_default_contacts,
              sizeof world->context.contacts);
    for (uint32_t body = 0; body < ledger->count; body++) {
        const motes_body_cache *memo = &ledger->bodies[body];
        motes_put(out, (const char *)memo + offsetof(motes_body_cache, count), STORED_MEMO);
        motes_put(out, ledger->partners + memo->first, memo->count * sizeof(uint32_t));
        motes_put(out, ledger->impulses + memo->first, memo->count * sizeof(motes_vec3));
    }
}

void motes_put_contacts(motes_byte_writer *out, const motes_world *world) {
    if (world->context.has_contacts ||
        (world->context.solver && world->context.solver->old_cache.count > 0)) {
        motes_put_section(out, MOTES_SECTION_CONTACTS, put_section, world);
    }
}

static motes_status take_body(motes_bytes *from, motes_body_cache *memo, motes_bytes *entries) {
    MOTES_TRY(motes_take(from, (char *)memo + offsetof(motes_body_cache, count), STORED_MEMO));
    MOTES_TRY(motes_check_range("contacts", "count", memo->count, 0,
                                MOTES_MOST_PAIRS + MOTES_MAX_COLLIDER_CONTACTS));
    return motes_take_span(from, memo->count * STORED_ENTRY, entries);
}

motes_status motes_take_contacts(motes_bytes *from, motes_world *view, motes_bytes *ledger) {
    *ledger = (motes_bytes){0};
    view->context.has_contacts = false;
    if (!motes_next_is(from, MOTES_SECTION_CONTACTS)) {
        return MOTES_OK;
    }
    uint32_t on;
    view->context.contacts = motes_default_contacts;
    MOTES_TRY(motes_take_section(from, MOTES_SECTION_CONTACTS, ledger));
    MOTES_TRY(motes_take(ledger, &on, sizeof on));
    MOTES_TRY(motes_check_range("contacts", "on", on, 0, 1));
    MOTES_TRY(motes_take_def(ledger, &view->context.contacts, sizeof view->context.contacts));
    MOTES_TRY(motes_check_contacts_def(&view->context.contacts));
    MOTES_TRY(motes_refuse_shard(&view->context, "contacts"));
    view->context.has_contacts = on != 0;

    uint64_t bodies = 0, all_entries = 0;
    for (motes_bytes rest = *ledger, entries; rest.left > 0; bodies++) {
        motes_body_cache memo;
        MOTES_TRY(take_body(&rest, &memo, &entries));
        all_entries += memo.count;
    }
    /* Each district may be over its share by one body's worth, and the solver allows for that. */
    if (all_entries >
        motes_entries_before((uint32_t)bodies, motes_most_partitions((uint32_t)bodies))) {
        return motes_refuse("contacts", "count", "is more than its bodies can have");
    }
    return bodies > 0 ? motes_bodies_reserve(&view->context, bodies) : MOTES_OK;
}

void motes_fill_contacts(motes_world *view, motes_bytes ledger) {
    if (!view->context.solver) {
        return;
    }
    motes_contact_cache *past = &view->context.solver->old_cache;
    motes_body_cache memo = {0};
    view->context.solver->stats = (motes_contact_stats){0};
    past->count = past->asleep = 0;
    for (motes_bytes entries; ledger.left > 0 && take_body(&ledger, &memo, &entries) == MOTES_OK;) {
        size_t names = memo.count * sizeof(uint32_t);
        memcpy(past->partners + memo.first, entries.at, names);
        memcpy(past->impulses + memo.first, entries.at + names, entries.left - names);
        past->bodies[past->count++] = memo;
        past->asleep += memo.asleep != 0;
        memo.first += memo.count;
    }
}
