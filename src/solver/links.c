/* The memory of a set of links. */
#include "solver/links.h"

#include "base/memory.h"

static size_t lay_out(motes_links *links, char *block) {
    size_t used = 0, capacity = links->capacity, bodies = 2 * capacity + 2, table = 1;
    while (table < 3 * capacity) {
        table *= 2;
    }
    motes_carve(block, &used, sizeof *links);
    links->records = motes_carve(block, &used, capacity * sizeof *links->records);
    links->breaks = motes_carve(block, &used, capacity * sizeof *links->breaks);
    links->bodies = motes_carve(block, &used, bodies * sizeof *links->bodies);
    links->ids = motes_carve(block, &used, bodies * sizeof *links->ids);
    links->owners = motes_carve(block, &used, bodies * sizeof *links->owners);
    links->ends = motes_carve(block, &used, capacity * sizeof *links->ends);
    links->places = motes_carve(block, &used, capacity * sizeof *links->places);
    links->first_end = motes_carve(block, &used, bodies * sizeof *links->first_end);
    links->body_ends = motes_carve(block, &used, 2 * capacity * sizeof *links->body_ends);
    /* There are fewer tethers than links. */
    size_t bundles = 2 * capacity / MOTES_BUNDLE + MOTES_LINK_ROUNDS;
    links->bundles = motes_carve(block, &used, bundles * sizeof *links->bundles);
    links->joints = motes_carve(block, &used, capacity * sizeof *links->joints);
    links->table = motes_carve(block, &used, table * sizeof *links->table);
    links->notes = motes_carve(block, &used, bodies * sizeof *links->notes);
    links->queue = motes_carve(block, &used, 3 * capacity * sizeof *links->queue);
    return used;
}

motes_links *motes_links_copy(const motes_links *links, const motes_allocator *allocator,
                              uint32_t capacity) {
    motes_links copy = {.capacity = capacity, .stale = true};
    copy.size = lay_out(&copy, NULL);
    motes_links *block = motes_allocate(allocator, copy.size, 1, "links");
    if (!block) {
        return NULL;
    }
    lay_out(&copy, (char *)block);
    if (links) {
        copy.count = links->count;
        copy.last_id = links->last_id;
        copy.lost_breaks = links->lost_breaks;
        memcpy(copy.records, links->records, links->count * sizeof *links->records);
        for (; copy.break_count < links->break_count; copy.break_count++) {
            copy.breaks[copy.break_count] =
                links->breaks[(links->first_break + copy.break_count) % links->capacity];
        }
    }
    *block = copy;
    return block;
}

void motes_links_release(motes_links *links, const motes_allocator *allocator) {
    if (links) {
        motes_release(allocator, links, links->size, 1);
    }
}

void motes_links_sweep(motes_links *links) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < links->count; i++) {
        if (links->records[i].id != 0 && kept++ != i) {
            links->records[kept - 1] = links->records[i];
        }
    }
    links->stale |= kept < links->count;
    links->count = kept;
}

motes_range motes_link_span(const motes_link_record *record) {
    const motes_link_def *def = &record->def;
    float offset = vec3_length(record->offset);
    switch ((motes_link_type)def->type) {
    case MOTES_LINK_DISTANCE:
        return (motes_range){def->length, def->length};
    case MOTES_LINK_ROPE:
        return (motes_range){0, def->length};
    case MOTES_LINK_SPRING:
        return def->limits;
    case MOTES_LINK_SLIDER:
        return (motes_range){0, INFINITY};
    case MOTES_LINK_PIN:
    case MOTES_LINK_HINGE:
        break;
    }
    return (motes_range){offset, offset};
}
