#include "crowd/routes/navigator.h"

#include "base/memory.h"
#include "base/mix.h"

enum {
    FIELD_BYTES = 1 << 24, /* for all of them, unless that leaves too few */
    FEWEST_FIELDS = 32
};

static const motes_nav_spot nowhere = {MOTES_NAV_NONE, {0, 0}};

uint32_t motes_navigator_fields(uint32_t triangles) {
    const uint32_t fit =
        FIELD_BYTES / triangles > FEWEST_FIELDS ? FIELD_BYTES / triangles : FEWEST_FIELDS;
    return fit < triangles ? fit : triangles;
}

static size_t lay_out(motes_navigator *nav, size_t triangles, char *block) {
    const size_t words = triangles * sizeof(uint32_t),
                 fields = motes_navigator_fields((uint32_t)triangles);
    size_t used = 0;
    nav->accounts = motes_carve(block, &used, words);
    nav->closed = motes_carve(block, &used, triangles);
    nav->regions = motes_carve(block, &used, words);
    nav->members = motes_carve(block, &used, words);
    nav->region_sizes = motes_carve(block, &used, words);
    nav->search.exits = motes_carve(block, &used, triangles);
    nav->search.nodes = motes_carve(block, &used, triangles * sizeof(motes_search_node));
    nav->search.heap = motes_carve(block, &used, (3 * triangles + 1) * sizeof(uint64_t));
    nav->search.touched = motes_carve(block, &used, words);
    nav->owners = motes_carve(block, &used, fields * sizeof(uint32_t));
    nav->tabled = motes_carve(block, &used, fields * sizeof(uint32_t));
    nav->tables = motes_carve(block, &used, fields * triangles);
    nav->field_count = (uint32_t)fields;
    return used;
}

size_t motes_navigator_size(uint32_t triangles) {
    motes_navigator nav;
    return lay_out(&nav, triangles, NULL);
}

static void label_regions(motes_navigator *nav) {
    const motes_navmesh *mesh = nav->mesh;
    memset(nav->regions, 0xff, mesh->count * sizeof *nav->regions);
    for (uint32_t seed = 0, count = 0; seed < mesh->count; seed++) {
        if (nav->regions[seed] != MOTES_NAV_NONE) {
            continue;
        }
        const uint32_t region = nav->regions[seed] = count;
        nav->members[count++] = seed;
        for (uint32_t next = region; next < count; next++) {
            const uint32_t index = nav->members[next];
            for (uint32_t k = 0; k < 3; k++) {
                const uint32_t link = mesh->triangles[index].links[k];
                if (link != MOTES_NAV_NONE && !(nav->closed[index] >> k & 1) &&
                    nav->regions[link / 4] == MOTES_NAV_NONE) {
                    nav->regions[link / 4] = region;
                    nav->members[count++] = link / 4;
                }
            }
        }
        nav->region_sizes[region] = count - region;
    }
    memset(nav->tabled, 0xff, nav->field_count * sizeof *nav->tabled);
    motes_search_begin(&nav->search, nowhere, nowhere);
}

static void forget_routes(motes_navigator *nav) {
    memset(nav->accounts, 0, nav->mesh->count * sizeof *nav->accounts);
    memset(nav->owners, 0xff, nav->field_count * sizeof *nav->owners);
    nav->state.next_field = 0;
    nav->state.search = (motes_search_order){nowhere, nowhere, 0};
}

void motes_navigator_begin(motes_navigator *nav, const motes_navmesh *mesh, void *block) {
    *nav = (motes_navigator){.mesh = mesh, .search.mesh = mesh};
    lay_out(nav, mesh->count, block);
    nav->search.closed = memset(nav->closed, 0, mesh->count);
    memset(nav->search.exits, MOTES_NO_EXIT, mesh->count);
    label_regions(nav);
    forget_routes(nav);
}

void motes_navigator_open_all(motes_navigator *nav) {
    memset(nav->closed, 0, nav->closed_count > 0 ? nav->mesh->count : 0);
    nav->closed_count = 0;
    nav->closing = 0;
}

void motes_navigator_close(motes_navigator *nav, uint32_t triangle, uint32_t edge) {
    const uint32_t link = nav->mesh->triangles[triangle].links[edge];
    nav->closed[triangle] |= (uint8_t)(1 << edge);
    nav->closed[link / 4] |= (uint8_t)(1 << link % 4);
    nav->closed_count++;
    nav->closing += motes_mix64((uint64_t)link + triangle * 4 + edge +
                                ((uint64_t)(link ^ (triangle * 4 + edge)) << 32));
}

void motes_navigator_settle(motes_navigator *nav) {
    if (nav->labelled != nav->closing) {
        nav->labelled = nav->closing;
        label_regions(nav);
    }
    if (nav->state.doors != nav->closing) {
        nav->state.doors = nav->closing;
        nav->state.epoch++;
        forget_routes(nav);
    }
}

void motes_navigator_resume(motes_navigator *nav) {
    memset(nav->owners, 0xff, nav->field_count * sizeof *nav->owners);
    for (uint32_t t = 0; t < nav->mesh->count; t++) {
        if (nav->accounts[t] & MOTES_HAS_FIELD) {
            uint32_t *owner = &nav->owners[nav->accounts[t] & ~MOTES_HAS_FIELD];
            nav->accounts[t] = *owner == MOTES_NAV_NONE ? nav->accounts[t] : 0;
            *owner = *owner == MOTES_NAV_NONE ? t : *owner;
        }
    }
}

/* A restore, or the rebuilding of a field after one, leaves the arrays to another search. */
static void recall_search(motes_navigator *nav) {
    const motes_search_order *order = &nav->state.search;
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the same bits are meant */
    if (memcmp(&nav->search.order, order, sizeof *order) != 0) {
        motes_search_begin(&nav->search, order->goal, order->walker);
        motes_search_continue(&nav->search, order->visited);
    }
}

static uint8_t *table_of(const motes_navigator *nav, uint32_t field) {
    return nav->tables + (size_t)field * nav->mesh->count;
}

static void fill_table(motes_navigator *nav, uint32_t field) {
    memcpy(table_of(nav, field), nav->search.exits, nav->mesh->count);
    nav->tabled[field] = nav->search.order.goal.triangle;
}

/* The oldest field makes way. */
static void keep_field(motes_navigator *nav, uint32_t goal) {
    const uint32_t field = nav->state.next_field;
    nav->state.next_field = (field + 1) % nav->field_count;
    if (nav->owners[field] != MOTES_NAV_NONE) {
        nav->accounts[nav->owners[field]] = 0;
    }
    nav->owners[field] = goal;
    nav->accounts[goal] = MOTES_HAS_FIELD | field;
    fill_table(nav, field);
}

bool motes_navigator_catch_up(motes_navigator *nav, uint32_t budget) {
    recall_search(nav);
    motes_search *search = &nav->search;
    const uint32_t goal = search->order.goal.triangle;
    if (motes_search_is_over(search)) {
        return true;
    }
    const uint32_t work =
        motes_search_continue(search, budget > nav->work ? budget - nav->work : 0);
    nav->work += work;
    nav->state.search = search->order;
    if (nav->accounts[goal] < nav->mesh->count) {
        nav->accounts[goal] += work;
    }
    if (motes_search_is_over(search) && search->order.walker.triangle == MOTES_NAV_NONE) {
        keep_field(nav, goal);
        nav->state.search = (motes_search_order){nowhere, nowhere, 0};
    }
    return motes_search_is_over(search);
}

/* A field begins in the middle of its triangle, since it serves all the goals there. */
static void begin_field(motes_navigator *nav, uint32_t goal) {
    motes_search_begin(&nav->search,
                       (motes_nav_spot){goal, motes_nav_middle(&nav->mesh->triangles[goal])},
                       nowhere);
}

static const uint8_t *known_exits(motes_navigator *nav, uint32_t walker, uint32_t goal) {
    if (nav->accounts[goal] & MOTES_HAS_FIELD) {
        const uint32_t field = nav->accounts[goal] & ~MOTES_HAS_FIELD;
        /* Only after a restore. It is not counted, since the saved world did not have to do it. */
        if (nav->tabled[field] != goal) {
            begin_field(nav, goal);
            motes_search_continue(&nav->search, UINT32_MAX);
            fill_table(nav, field);
        }
        return table_of(nav, field);
    }
    if (nav->state.search.goal.triangle != goal) {
        return NULL;
    }
    recall_search(nav);
    return nav->search.exits[walker] <= MOTES_AT_GOAL ? nav->search.exits : NULL;
}

const uint8_t *motes_navigator_exits(motes_navigator *nav, motes_nav_spot walker,
                                     motes_nav_spot goal, uint32_t budget) {
    const uint8_t *exits = known_exits(nav, walker.triangle, goal.triangle);
    if (exits) {
        return exits;
    }
    if (nav->accounts[goal.triangle] >= nav->region_sizes[nav->regions[goal.triangle]]) {
        begin_field(nav, goal.triangle);
    } else {
        motes_search_begin(&nav->search, goal, walker);
    }
    nav->state.search = nav->search.order;
    return motes_navigator_catch_up(nav, budget) ? known_exits(nav, walker.triangle, goal.triangle)
                                                 : NULL;
}
