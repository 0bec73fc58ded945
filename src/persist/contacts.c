#include "persist/contacts.h"

#include "objects/contact_settings.h"
#include "solver/stages.h"
#include "step/workspace.h"
#include "world/state.h"

/* A body is stored as a row, then its partners, then its impulses for warm starting. The row leaves
 * out `first`, which depends on how the solver's work was shared out. */
#define ROW_START offsetof(motes_body_cache, count)
#define ROW_SIZE (sizeof(motes_body_cache) - ROW_START)
#define STORED_ENTRY (sizeof(uint32_t) + sizeof(motes_vec3))

static void put_section(motes_byte_writer *out, const void *subject) {
    const motes_world *world = subject;
    const motes_contact_cache none = {0}, *cache = world->context.solver
                                                       ? &world->context.solver->old_cache
                                                       : &none;
    uint32_t on = world->context.has_contacts;
    motes_put(out, &on, sizeof on);
    motes_put_fields(out, motes_contacts_properties,
                     on ? &world->context.contacts : &motes_default_contacts);
    motes_put_layout(out, motes_body_fields, ROW_SIZE, -(int)ROW_START);
    for (uint32_t body = 0; body < cache->count; body++) {
        const motes_body_cache *row = &cache->bodies[body];
        motes_put(out, (const char *)row + ROW_START, ROW_SIZE);
        motes_put(out, cache->partners + row->first, row->count * sizeof(uint32_t));
        motes_put(out, cache->impulses + row->first, row->count * sizeof(motes_vec3));
    }
}

void motes_put_contacts(motes_byte_writer *out, const motes_world *world) {
    if (world->context.has_contacts ||
        (world->context.solver && world->context.solver->old_cache.count > 0)) {
        motes_put_section(out, MOTES_SECTION_CONTACTS, put_section, world);
    }
}

static inline motes_status take_body(motes_saved_contacts *from, motes_body_cache *row,
                                     motes_bytes *entries) {
    const size_t stride = from->layout.stride;
    if (from->bodies.left >= stride) {
        motes_read_row(&from->layout, from->bodies.at, 0, row);
        *entries = (motes_bytes){from->bodies.at + stride, row->count * STORED_ENTRY};
        if (row->count <= MOTES_MOST_PAIRS + MOTES_MAX_COLLIDER_CONTACTS &&
            entries->left <= from->bodies.left - stride) {
            from->bodies = (motes_bytes){entries->at + entries->left,
                                         from->bodies.left - stride - entries->left};
            return MOTES_OK;
        }
    }
    (void)motes_refuse("contacts", "count", "is more than a body can have, or than is stored");
    return MOTES_ERROR_ARGUMENT;
}

motes_status motes_take_contacts(motes_bytes *from, motes_world *view,
                                 motes_saved_contacts *saved) {
    motes_bytes *section = &saved->bodies;
    *section = (motes_bytes){0};
    view->context.has_contacts = false;
    if (!motes_next_is(from, MOTES_SECTION_CONTACTS)) {
        return MOTES_OK;
    }
    uint32_t on;
    MOTES_TRY(motes_take_section(from, MOTES_SECTION_CONTACTS, section));
    MOTES_TRY(motes_take(section, &on, sizeof on));
    MOTES_TRY(motes_check_range("contacts", "on", on, 0, 1));
    MOTES_TRY(motes_take_def(section, motes_contacts_properties, &view->context.contacts,
                             sizeof view->context.contacts));
    MOTES_TRY(motes_check_contacts_def(&view->context.contacts));
    MOTES_TRY(motes_refuse_shard(&view->context, "contacts"));
    view->context.has_contacts = on != 0;
    MOTES_TRY(motes_take_layout(section, motes_body_fields, &saved->layout));

    uint64_t bodies = 0, all_entries = 0;
    for (motes_saved_contacts rest = *saved; rest.bodies.left > 0; bodies++) {
        motes_body_cache row = {0};
        motes_bytes entries;
        MOTES_TRY(take_body(&rest, &row, &entries));
        all_entries += row.count;
    }
    /* The solver's arrays hold this many, with one body's worth to spare in each partition. */
    if (all_entries >
        motes_entries_before((uint32_t)bodies, motes_most_partitions((uint32_t)bodies))) {
        return motes_refuse("contacts", "count", "is more than its bodies can have");
    }
    return bodies > 0 ? motes_bodies_reserve(&view->context, bodies) : MOTES_OK;
}

void motes_fill_contacts(motes_world *view, motes_saved_contacts saved) {
    if (!view->context.solver) {
        return;
    }
    motes_contact_cache *cache = &view->context.solver->old_cache;
    motes_body_cache row = {0};
    view->context.solver->stats = (motes_contact_stats){0};
    cache->count = cache->asleep = 0;
    for (motes_bytes entries;
         saved.bodies.left > 0 && take_body(&saved, &row, &entries) == MOTES_OK;) {
        size_t partner_bytes = row.count * sizeof(uint32_t);
        memcpy(cache->partners + row.first, entries.at, partner_bytes);
        memcpy(cache->impulses + row.first, entries.at + partner_bytes,
               entries.left - partner_bytes);
        cache->bodies[cache->count++] = row;
        cache->asleep += row.asleep != 0;
        row.first += row.count;
    }
}
