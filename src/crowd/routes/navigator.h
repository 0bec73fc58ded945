/* What is known about the routes over one walkable surface, in one block of memory.
 *
 * A goal's triangle gets a field, which is a table of exits for the whole surface, once the
 * searches to it have cost as much as one would. So neither a shared goal nor a private one costs
 * more than twice what the better choice would have. */
#ifndef MOTES_CROWD_ROUTES_NAVIGATOR_H
#define MOTES_CROWD_ROUTES_NAVIGATOR_H

#include "crowd/routes/search.h"

/* In an account, this marks the number of a field. */
#define MOTES_HAS_FIELD 0x80000000u

/* The part that decides which routes are found in which step, and so goes into snapshots with the
 * accounts. Everything else can be worked out again from it. */
typedef struct motes_route_state {
    uint64_t doors; /* a hash of the closed edges */
    uint32_t epoch; /* counts their changes */
    uint32_t next_field;
    motes_search_order search;
} motes_route_state;

typedef struct motes_navigator {
    const motes_navmesh *mesh;
    motes_route_state state;
    uint32_t *accounts; /* for each triangle as a goal: the work spent on it, or its field */

    uint8_t *closed; /* a bit for each edge of each triangle */
    uint32_t closed_count;
    uint64_t closing, labelled; /* their hash, and that for which the regions and tables hold */
    /* A region is the triangles that can be reached from each other. They lie together in
     * `members`, and a region is named by the place of its first. */
    uint32_t *regions, *members, *region_sizes;

    motes_search search;
    uint32_t field_count;
    uint32_t *owners; /* the goal that has each field, or MOTES_NAV_NONE */
    uint32_t *tabled; /* the goal whose exits each table holds, or MOTES_NAV_NONE */
    uint8_t *tables;

    uint32_t work; /* done since the caller last cleared it */
} motes_navigator;

/* In bytes: about 80 a triangle, and the fields. */
size_t motes_navigator_size(uint32_t triangles);
uint32_t motes_navigator_fields(uint32_t triangles);

/* Starts afresh in `block`, with every edge open. */
void motes_navigator_begin(motes_navigator *nav, const motes_navmesh *mesh, void *block);

/* To change the closed edges, open all, close some, and then settle. */
void motes_navigator_open_all(motes_navigator *nav);
void motes_navigator_close(motes_navigator *nav, uint32_t triangle, uint32_t edge);
void motes_navigator_settle(motes_navigator *nav);

/* After `state` and the accounts have been replaced by ones that are in range. */
void motes_navigator_resume(motes_navigator *nav);

/* Goes on with any search that is under way, until `work` reaches `budget`. True if none is left.
 */
bool motes_navigator_catch_up(motes_navigator *nav, uint32_t budget);

/* A table of exits that leads from the walker to the goal, which lie in one region. Null if the
 * budget ran out first. No search may be under way. */
const uint8_t *motes_navigator_exits(motes_navigator *nav, motes_nav_spot walker,
                                     motes_nav_spot goal, uint32_t budget);

#endif
