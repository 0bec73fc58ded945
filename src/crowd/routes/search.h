/* The search for routes, outward from a goal over the triangles of a walkable surface.
 *
 * It is A* toward one walker, or Dijkstra's algorithm over the whole surface. Distances are those
 * of taut strings: each triangle keeps the last corner that its string bends round, and the wedge
 * that is in sight from there, as in Polyanya (Cui, Harabor and Grastien, 2017) but with one entry
 * for each triangle. */
#ifndef MOTES_CROWD_ROUTES_SEARCH_H
#define MOTES_CROWD_ROUTES_SEARCH_H

#include "geometry/navmesh/navmesh.h"

/* A table of exits has a byte for each triangle: the edge that leads to the goal, or one of these.
 */
enum {
    MOTES_AT_GOAL = 3,
    MOTES_TENTATIVE = 4, /* added to an exit that the search may still change */
    MOTES_NO_EXIT = 0xff
};

/* All that a search follows from, beside the closed edges. */
typedef struct motes_search_order {
    motes_nav_spot goal;   /* its triangle is MOTES_NAV_NONE if there is no search */
    motes_nav_spot walker; /* its triangle is MOTES_NAV_NONE for the whole surface */
    uint32_t visited;      /* so far */
} motes_search_order;

typedef struct motes_search_node {
    motes_xz root, left, right;
    float length; /* from the goal to `root` */
    float estimate;
} motes_search_node;

typedef struct motes_search {
    const motes_navmesh *mesh;
    const uint8_t *closed;
    motes_search_order order;
    uint8_t *exits; /* all MOTES_NO_EXIT at first */
    motes_search_node *nodes;
    uint64_t *heap;    /* with room for 3 entries a triangle, and one more */
    uint32_t *touched; /* the triangles that have an exit */
    uint32_t heap_count, touched_count;
} motes_search;

void motes_search_begin(motes_search *search, motes_nav_spot goal, motes_nav_spot walker);

/* Visits up to `most` triangles, and returns how many. */
uint32_t motes_search_continue(motes_search *search, uint32_t most);

static inline bool motes_search_is_over(const motes_search *search) {
    const uint32_t wanted = search->order.walker.triangle;
    return search->heap_count == 0 ||
           (wanted != MOTES_NAV_NONE && search->exits[wanted] <= MOTES_AT_GOAL);
}

#endif
