#include "persist/links.h"

#include "step/solve/linked.h"
#include "world/links.h"
#include "world/state.h"

static void put_body(motes_byte_writer *out, const void *subject) {
    const motes_links *links = subject;
    motes_put(out, &links->last_id, sizeof links->last_id);
    motes_put_layout(out, motes_link_fields, sizeof *links->records, 0);
    motes_put_layout(out, motes_link_properties, sizeof *links->records,
                     offsetof(motes_link_record, def));
    motes_put(out, links->records, links->count * sizeof *links->records);
}

void motes_put_links(motes_byte_writer *out, const motes_world *world) {
    if (world->context.links && world->context.links->last_id > 0) {
        motes_put_section(out, MOTES_SECTION_LINKS, put_body, world->context.links);
    }
}

static void read_link(const motes_saved_links *saved, size_t row, motes_link_record *record) {
    motes_read_row(&saved->state, saved->rows.at, row, record);
    motes_read_row(&saved->def, saved->rows.at, row, &record->def);
    record->def.size = sizeof record->def;
}

static motes_status check_links(const motes_saved_links *saved) {
    MOTES_TRY(motes_check_range("link", "handle", (double)saved->last_id, 1, MOTES_HUGE));
    MOTES_TRY(motes_check_range("link", "count", (double)saved->count, 0, MOTES_MAX_LINKS));
    motes_link_record record = {0};
    for (size_t row = 0; row < saved->count; row++) {
        const uint64_t previous = record.id;
        read_link(saved, row, &record);
        MOTES_TRY(motes_check_properties("link", motes_link_fields, &record));
        MOTES_TRY(motes_check_link(&record.def));
        if (record.def.length < 0) {
            return motes_refuse("link", "length", "must not be negative once it has been added");
        }
        if (record.id <= previous || record.id > saved->last_id) {
            return motes_refuse("link", "handle", "%llu is out of order",
                                (unsigned long long)record.id);
        }
    }
    return MOTES_OK;
}

motes_status motes_take_links(motes_bytes *from, motes_world *view, motes_saved_links *saved) {
    *saved = (motes_saved_links){0};
    if (!motes_next_is(from, MOTES_SECTION_LINKS)) {
        return MOTES_OK;
    }
    MOTES_TRY(motes_refuse_shard(&view->context, "links"));
    MOTES_TRY(motes_take_section(from, MOTES_SECTION_LINKS, &saved->rows));
    MOTES_TRY(motes_take(&saved->rows, &saved->last_id, sizeof saved->last_id));
    MOTES_TRY(motes_take_layout(&saved->rows, motes_link_fields, &saved->state));
    MOTES_TRY(motes_take_layout(&saved->rows, motes_link_properties, &saved->def));
    MOTES_TRY(motes_check_range("link", "stride", saved->def.stride, saved->state.stride,
                                saved->state.stride));
    MOTES_TRY(motes_count_rows(&saved->state, saved->rows, &saved->count));
    MOTES_TRY(check_links(saved));
    if (!view->context.links || view->context.links->capacity < saved->count) {
        view->context.links =
            motes_links_copy(NULL, &view->context.allocator, (uint32_t)saved->count + 1);
    }
    return view->context.links ? MOTES_OK : MOTES_ERROR_MEMORY;
}

void motes_fill_links(motes_world *world, const motes_saved_links *saved) {
    motes_links *links = world->context.links;
    if (!links) {
        return;
    }
    links->last_id = saved->last_id;
    links->count = (uint32_t)saved->count;
    links->lost_breaks = links->break_count = 0;
    for (size_t row = 0; row < saved->count; row++) {
        read_link(saved, row, &links->records[row]);
    }
    links->stale = true;
    motes_links_plan(&world->context);
}
