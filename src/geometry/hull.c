/* Quickhull (Barber, Dobkin and Huhdanpaa 1996). Its one predicate is exact, so repeated, collinear
 * and coplanar points need no special care. */
#include "base/error.h"
#include "base/memory.h"
#include "geometry/parts.h"

#define NONE UINT32_MAX

typedef struct face {
    uint32_t corners[3];
    uint32_t neighbours[3]; /* across the edge that starts at each corner */
    uint32_t outside;       /* the first of a list of points in front of it */
    uint32_t next;          /* in the list of faces that the new point sees, or of unused ones */
    bool gone;
} face;

typedef struct link {
    uint32_t next_outside;
    /* For a point on the horizon: the next one, the face beyond that edge, and the new face. */
    uint32_t onward, beyond, made;
} link;

typedef struct hull {
    const motes_vec3 *points;
    uint32_t point_count;
    link *links;
    face *faces; /* a hull of n points has fewer than 2n */
    uint32_t face_count, unused;
} hull;

static motes_triangle triangle_of(const hull *h, const uint32_t corners[3]) {
    return (motes_triangle){{h->points[corners[0]], h->points[corners[1]], h->points[corners[2]]}};
}

static bool sees(const hull *h, uint32_t point, uint32_t f) {
    motes_triangle triangle = triangle_of(h, h->faces[f].corners);
    return motes_in_front(&triangle, h->points[point]);
}

static bool offer(hull *h, uint32_t point, uint32_t f) {
    if (!sees(h, point, f)) {
        return false;
    }
    h->links[point].next_outside = h->faces[f].outside;
    h->faces[f].outside = point;
    return true;
}

/* Finds the point farthest from `origin`, leaving out distance along the unit `axes`, and gives
 * what is left of its offset. */
static dvec farthest(const hull *h, uint32_t origin, const dvec *axes, int axis_count,
                     uint32_t *found) {
    dvec longest = {0, 0, 0};
    *found = origin;
    for (uint32_t p = 0; p < h->point_count; p++) {
        dvec offset = dvec_between(h->points[origin], h->points[p]);
        for (int a = 0; a < axis_count; a++) {
            offset = dvec_along(offset, axes[a], -dvec_dot(offset, axes[a]));
        }
        if (dvec_dot(offset, offset) > dvec_dot(longest, longest)) {
            longest = offset;
            *found = p;
        }
    }
    return longest;
}

/* False if the points are within `tolerance` of a plane. */
static bool begin_with_tetrahedron(hull *h, double tolerance, dvec *centre) {
    uint32_t tips[4];
    dvec axes[3];
    farthest(h, 0, NULL, 0, &tips[0]);
    *centre = dvec_scale(dvec_of(h->points[tips[0]]), 0.25);
    for (int a = 0; a < 3; a++) {
        dvec offset = farthest(h, tips[0], axes, a, &tips[a + 1]);
        if (!(dvec_length(offset) > tolerance)) {
            return false;
        }
        axes[a] = dvec_unit(offset);
        *centre = dvec_along(*centre, dvec_of(h->points[tips[a + 1]]), 0.25);
    }
    motes_triangle base = triangle_of(h, tips);
    bool flip = motes_in_front(&base, h->points[tips[3]]);
    uint32_t a = tips[flip], b = tips[!flip], c = tips[2], d = tips[3];
    h->faces[0] = (face){{a, b, c}, {1, 2, 3}, NONE, NONE, false};
    h->faces[1] = (face){{b, a, d}, {0, 3, 2}, NONE, NONE, false};
    h->faces[2] = (face){{c, b, d}, {0, 1, 3}, NONE, NONE, false};
    h->faces[3] = (face){{a, c, d}, {0, 2, 1}, NONE, NONE, false};
    h->face_count = 4;
    for (uint32_t p = 0; p < h->point_count; p++) {
        for (uint32_t f = 0; f < 4 && !offer(h, p, f);) {
            f++;
        }
    }
    return true;
}

static uint32_t highest_outside(const hull *h, const face *f) {
    motes_triangle triangle = triangle_of(h, f->corners);
    dvec normal = triangle_cross(&triangle);
    uint32_t highest = f->outside;
    for (uint32_t p = f->outside; p != NONE; p = h->links[p].next_outside) {
        highest =
            dvec_dot(normal, dvec_between(h->points[highest], h->points[p])) > 0 ? p : highest;
    }
    return highest;
}

/* Lists the faces that `eye` sees, from `first` on, links their horizon, and gives a point on it.
 */
static uint32_t find_horizon(hull *h, uint32_t eye, uint32_t first) {
    uint32_t last = first, start = NONE;
    h->faces[first].gone = true;
    h->faces[first].next = NONE;
    for (uint32_t f = first; f != NONE; f = h->faces[f].next) {
        for (int edge = 0; edge < 3; edge++) {
            uint32_t other = h->faces[f].neighbours[edge];
            if (h->faces[other].gone) {
                continue;
            }
            if (sees(h, eye, other)) {
                h->faces[other].gone = true;
                h->faces[other].next = NONE;
                h->faces[last].next = other;
                last = other;
                continue;
            }
            start = h->faces[f].corners[edge];
            h->links[start].onward = h->faces[f].corners[(edge + 1) % 3];
            h->links[start].beyond = other;
        }
    }
    return start;
}

/* Frees a list of faces, and gives a list of the points that were outside them. */
static uint32_t remove_faces(hull *h, uint32_t first) {
    uint32_t orphans = NONE;
    for (uint32_t f = first, next_face; f != NONE; f = next_face) {
        for (uint32_t p = h->faces[f].outside, next; p != NONE; p = next) {
            next = h->links[p].next_outside;
            h->links[p].next_outside = orphans;
            orphans = p;
        }
        next_face = h->faces[f].next;
        h->faces[f].outside = NONE;
        h->faces[f].next = h->unused;
        h->unused = f;
    }
    return orphans;
}

static void raise_cone(hull *h, uint32_t eye, uint32_t start) {
    uint32_t p = start;
    do {
        link *edge = &h->links[p];
        if (h->unused == NONE) {
            edge->made = h->face_count++;
        } else {
            edge->made = h->unused;
            h->unused = h->faces[h->unused].next;
        }
        h->faces[edge->made] = (face){{p, edge->onward, eye}, {edge->beyond}, NONE, NONE, false};
        face *beyond = &h->faces[edge->beyond];
        for (int k = 0; k < 3; k++) {
            if (beyond->corners[k] == edge->onward) {
                beyond->neighbours[k] = edge->made;
            }
        }
        p = edge->onward;
    } while (p != start);
    do {
        const link *edge = &h->links[p];
        h->faces[edge->made].neighbours[1] = h->links[edge->onward].made;
        h->faces[h->links[edge->onward].made].neighbours[2] = edge->made;
        p = edge->onward;
    } while (p != start);
}

static void extend(hull *h, uint32_t f) {
    uint32_t eye = highest_outside(h, &h->faces[f]);
    uint32_t start = find_horizon(h, eye, f);
    uint32_t orphans = remove_faces(h, f);
    raise_cone(h, eye, start);
    for (uint32_t p = orphans, next; p != NONE; p = next) {
        next = h->links[p].next_outside;
        uint32_t at = start;
        while (p != eye && !offer(h, p, h->links[at].made) && h->links[at].onward != start) {
            at = h->links[at].onward;
        }
    }
}

static motes_status hand_over(hull *h, motes_mesh *mesh, double tolerance,
                              const motes_allocator *allocator) {
    uint32_t count = 0;
    for (uint32_t f = 0; f < h->face_count; f++) {
        h->faces[f].next = h->faces[f].gone ? NONE : count++;
    }
    mesh->triangle_count = mesh->triangle_capacity = count;
    mesh->triangles = motes_allocate(allocator, count, sizeof *mesh->triangles, "a hull");
    uint32_t *neighbours = motes_allocate(allocator, count, 3 * sizeof *neighbours, "a hull");
    motes_status status = MOTES_ERROR_MEMORY;
    if (mesh->triangles && neighbours) {
        for (const face *f = h->faces; f < h->faces + h->face_count; f++) {
            for (size_t k = 0; !f->gone && k < 3; k++) {
                mesh->triangles[f->next].corners[k] = h->points[f->corners[k]];
                neighbours[(size_t)f->next * 3 + k] = h->faces[f->neighbours[k]].next;
            }
        }
        status = motes_walls_build(mesh, neighbours, tolerance, allocator);
    }
    motes_release(allocator, neighbours, count, 3 * sizeof *neighbours);
    return status;
}

static motes_status wrap(hull *h, motes_mesh *mesh, const motes_allocator *allocator) {
    motes_aabb bounds = bounds_empty();
    for (uint32_t p = 0; p < h->point_count; p++) {
        bounds = bounds_joined(bounds, (motes_aabb){h->points[p], h->points[p]});
    }
    /* How far rounding to floats can move points that were meant to share a plane. */
    double tolerance = 0x1p-21 * bounds_magnitude(bounds);
    if (h->point_count < 4 || !begin_with_tetrahedron(h, tolerance, &mesh->centre)) {
        return motes_refuse("geometry", "points", "of a hull must not all lie in one plane");
    }
    for (bool grew = true; grew;) {
        grew = false;
        for (uint32_t f = 0; f < h->face_count; f++) {
            if (h->faces[f].outside != NONE) {
                extend(h, f);
                grew = true;
            }
        }
    }
    return hand_over(h, mesh, tolerance, allocator);
}

motes_status motes_hull_build(motes_mesh *mesh, const motes_allocator *allocator) {
    hull h = {mesh->def.points, (uint32_t)mesh->def.point_count, NULL, NULL, 0, NONE};
    h.links = motes_allocate(allocator, h.point_count, sizeof *h.links, "a hull");
    h.faces = motes_allocate(allocator, h.point_count, 2 * sizeof *h.faces, "a hull");
    motes_status status = h.links && h.faces ? wrap(&h, mesh, allocator) : MOTES_ERROR_MEMORY;
    motes_release(allocator, h.links, h.point_count, sizeof *h.links);
    motes_release(allocator, h.faces, h.point_count, 2 * sizeof *h.faces);
    return status;
}
