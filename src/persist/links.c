#include "persist/links.h"

#include "step/solve/linked.h"
#include "world/links.h"
#include "world/state.h"

_Static_assert(sizeof(motes_link_record) == 104, "a change to the record is a change of format");

static const motes_property record_fields[] = {
    MOTES_PROPERTY(motes_link_record, offset, MOTES_P_FLOATS, -INFINITY, INFINITY),
    MOTES_PROPERTY(motes_link_record, last_anchor, MOTES_P_FLOATS, -MOTES_HUGE, MOTES_HUGE),
    MOTES_PROPERTY(motes_link_record, def.size, MOTES_P_CHOICE, sizeof(motes_link_def),
                   sizeof(motes_link_def)),
    MOTES_PROPERTY(motes_link_record, def.length, MOTES_P_FLOATS, 0, MOTES_HUGE),
    {0}};

static void put_body(motes_byte_writer *out, const void *subject) {
    const motes_links *links = subject;
    motes_put(out, &links->last_id, sizeof links->last_id);
    motes_put(out, links->records, links->count * sizeof *links->records);
}

void motes_put_links(motes_byte_writer *out, const motes_world *world) {
    if (world->context.links && world->context.links->last_id > 0) {
        motes_put_section(out, MOTES_SECTION_LINKS, put_body, world->context.links);
    }
}

motes_status motes_take_links(motes_bytes *from, motes_world *view, motes_bytes *body) {
    *body = (motes_bytes){0};
    if (!motes_next_is(from, MOTES_SECTION_LINKS)) {
        return MOTES_OK;
    }
    MOTES_TRY(motes_refuse_shard(&view->context, "links"));
    MOTES_TRY(motes_take_section(from, MOTES_SECTION_LINKS, body));
    motes_bytes rest = *body;
    uint64_t last_id, count = 0;
    MOTES_TRY(motes_take(&rest, &last_id, sizeof last_id));
    MOTES_TRY(motes_check_range("link", "handle", (double)last_id, 1, MOTES_HUGE));
    for (uint64_t previous = 0; rest.left > 0; count++) {
        motes_link_record record;
        MOTES_TRY(motes_take(&rest, &record, sizeof record));
        MOTES_TRY(motes_check_properties("link", record_fields, &record));
        MOTES_TRY(motes_check_link(&record.def));
        if (record.id <= previous || record.id > last_id || count == MOTES_MAX_LINKS) {
            return motes_refuse("link", "handle", "%llu is out of order",
                                (unsigned long long)record.id);
        }
        previous = record.id;
    }
    if (!view->context.links || view->context.links->capacity < count) {
        view->context.links = motes_links_copy(NULL, &view->context.allocator, (uint32_t)count + 1);
    }
    return view->context.links ? MOTES_OK : MOTES_ERROR_MEMORY;
}

void motes_fill_links(motes_world *world, motes_bytes body) {
    motes_links *links = world->context.links;
    if (!links) {
        return;
    }
    links->last_id = links->lost_breaks = 0;
    links->count = links->break_count = 0;
    if (body.left > 0) {
        (void)motes_take(&body, &links->last_id, sizeof links->last_id);
        links->count = (uint32_t)(body.left / sizeof *links->records);
        (void)motes_take(&body, links->records, body.left);
    }
    links->stale = true;
    motes_links_plan(&world->context);
}
