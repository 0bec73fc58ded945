/* Edges are joined by where they lie and not by their indices, since a surface that was made in
 * tiles has its own points in each. An edge that runs along several others is cut to match them. */
#include "geometry/navmesh/build.h"

#include "base/error.h"
#include "base/memory.h"
#include "geometry/navmesh/cells.h"

#include <motes/navigation.h>

/* A share of the largest coordinate: 8 to 16 units in the last place. */
#define SKIN 0x1p-20f
#define LEAST_SKIN 2e-5f

enum {
    /* Joining may look at this many triangles for each one, and at MOST_LOOKS_BEYOND more. */
    MOST_LOOKS_EACH = 2000,
    MOST_LOOKS_BEYOND = 200000000,
    MOST_NESTED_CUTS = 40
};

typedef struct joining {
    motes_navmesh *mesh;
    float seam;
    int64_t looks_left;
    motes_nav_triangle *pieces; /* null while they are only counted */
    uint64_t piece_count;
} joining;

/* False for one that has no area when it is seen from above. */
static bool make_triangle(motes_vec3 a, motes_vec3 b, motes_vec3 c, motes_nav_triangle *made) {
    const motes_vec3 normal = vec3_cross(vec3_sub(b, a), vec3_sub(c, a));
    const bool is_wound_back = normal.y > 0;
    *made = (motes_nav_triangle){{a, is_wound_back ? c : b, is_wound_back ? b : c},
                                 {0, 0},
                                 {MOTES_NAV_NONE, MOTES_NAV_NONE, MOTES_NAV_NONE},
                                 {0}};
    if (normal.y != 0) {
        made->slope = xz(-normal.x / normal.y, -normal.z / normal.y);
    }
    return normal.y != 0;
}

static bool is_sliver(const motes_nav_triangle *t, float skin) {
    bool is_thin = false;
    for (uint32_t k = 0; k < 3; k++) {
        const float length = xz_distance(motes_left_end(t, k), motes_right_end(t, k));
        is_thin |= !(motes_side_of(t, k, motes_right_end(t, motes_next_corner(k))) > skin * length);
    }
    return is_thin;
}

static void take_triangles(motes_navmesh *mesh, const motes_geometry_def *def) {
    float largest = 0;
    for (uint64_t i = 0; i < 3 * def->triangle_count; i++) {
        largest = motes_max(vec3_largest(vec3_without(def->points[def->triangles[i]], 1)), largest);
    }
    mesh->skin = motes_max(largest * SKIN, LEAST_SKIN);
    for (uint64_t t = 0; t < def->triangle_count; t++) {
        const uint32_t *index = def->triangles + 3 * t;
        motes_nav_triangle *next = &mesh->triangles[mesh->count];
        mesh->count += make_triangle(def->points[index[0]], def->points[index[1]],
                                     def->points[index[2]], next) &&
                       !is_sliver(next, mesh->skin / 2);
    }
}

static bool is_at(const joining *j, motes_vec3 a, motes_vec3 b) {
    return fabsf(a.x - b.x) <= j->mesh->skin && fabsf(a.z - b.z) <= j->mesh->skin &&
           fabsf(a.y - b.y) <= j->seam;
}

/* Of the free edges that run back along this one, it takes the nearest in height. */
static void join_edge(joining *j, uint32_t index, uint32_t edge) {
    const motes_nav_grid *grid = &j->mesh->grid;
    motes_nav_triangle *const all = j->mesh->triangles;
    const motes_vec3 a = all[index].corners[edge], b = all[index].corners[motes_next_corner(edge)];
    const motes_xz middle = xz_scale(xz_of(vec3_add(a, b)), 0.5f);
    const motes_nav_cells cell = motes_nav_cells_of(grid, middle, middle);
    uint32_t best = MOTES_NAV_NONE;
    float least = INFINITY;
    MOTES_FOR_NAV_ROW(other, grid, cell.x, cell.x, cell.z) {
        j->looks_left--;
        for (uint32_t k = 0; k < 3 && *other != index; k++) {
            const motes_vec3 c = all[*other].corners[k],
                             d = all[*other].corners[motes_next_corner(k)];
            const float apart = fabsf(a.y - d.y) + fabsf(b.y - c.y);
            if (is_at(j, b, c) && is_at(j, a, d) && all[*other].links[k] == MOTES_NAV_NONE &&
                apart < least) {
                least = apart;
                best = *other * 4 + k;
            }
        }
    }
    if (best != MOTES_NAV_NONE) {
        all[index].links[edge] = best;
        all[best / 4].links[best % 4] = index * 4 + edge;
    }
}

static motes_status check_effort(const joining *j) {
    return j->looks_left >= 0
               ? MOTES_OK
               : motes_refuse("geometry", "triangles", "lie too many over one spot to be joined");
}

static motes_status join_edges(joining *j, const motes_allocator *allocator) {
    motes_nav_grid_release(&j->mesh->grid, allocator);
    MOTES_TRY(motes_nav_grid_build(j->mesh, allocator));
    for (uint32_t t = 0; t < j->mesh->count && j->looks_left >= 0; t++) {
        for (uint32_t k = 0; k < 3; k++) {
            if (j->mesh->triangles[t].links[k] == MOTES_NAV_NONE) {
                join_edge(j, t, k);
            }
        }
    }
    return check_effort(j);
}

typedef struct cut {
    motes_vec3 a, b, at;
    float off_centre; /* of `at`, as a share of the edge; 1 while there is none */
} cut;

/* Notes the ends of another free edge that lie within the cut's, if it runs back along that. */
static void try_cuts_at(const joining *j, cut *c, const motes_vec3 ends[2]) {
    const motes_xz way = xz_of(vec3_sub(c->b, c->a)), back = xz_of(vec3_sub(ends[1], ends[0]));
    const float length = xz_length(way), skin = j->mesh->skin;
    if (!(xz_dot(way, back) < 0) ||
        fabsf(xz_cross(way, back)) > 2 * skin * (length + xz_length(back))) {
        return;
    }
    for (int e = 0; e < 2; e++) {
        const motes_xz offset = xz_of(vec3_sub(ends[e], c->a));
        const float along = xz_dot(offset, way) / length, share = along / length;
        const float y = c->a.y + (c->b.y - c->a.y) * share;
        if (along > 2 * skin && along < length - 2 * skin &&
            fabsf(xz_cross(way, offset)) <= skin * length && fabsf(ends[e].y - y) <= j->seam &&
            fabsf(share - 0.5f) < c->off_centre) {
            c->off_centre = fabsf(share - 0.5f);
            c->at = vec3(ends[e].x, y, ends[e].z);
        }
    }
}

static cut find_cut(joining *j, motes_vec3 a, motes_vec3 b) {
    const motes_nav_grid *grid = &j->mesh->grid;
    const motes_nav_cells cells =
        motes_nav_cells_of(grid, xz_of(vec3_min(a, b)), xz_of(vec3_max(a, b)));
    cut c = {a, b, a, 1};
    for (uint32_t z = cells.z; z <= cells.last_z && j->looks_left >= 0; z++) {
        MOTES_FOR_NAV_ROW(other, grid, cells.x, cells.last_x, z) {
            const motes_nav_triangle *t = &j->mesh->triangles[*other];
            j->looks_left--;
            for (uint32_t k = 0; k < 3; k++) {
                if (t->links[k] == MOTES_NAV_NONE) {
                    try_cuts_at(j, &c,
                                (motes_vec3[2]){t->corners[k], t->corners[motes_next_corner(k)]});
                }
            }
        }
    }
    return c;
}

/* Cuts a triangle in two at each point where others meet one of its free edges. */
static void cut_up(joining *j, const motes_nav_triangle *whole) {
    motes_nav_triangle stack[MOST_NESTED_CUTS];
    stack[0] = *whole;
    for (uint32_t count = 1; count > 0;) {
        motes_nav_triangle *t = &stack[count - 1];
        uint32_t k = 0;
        while (k < 3 && t->links[k] != MOTES_NAV_NONE) {
            k++;
        }
        if (k == 3 || count == MOST_NESTED_CUTS) {
            if (j->pieces) {
                j->pieces[j->piece_count] = *t;
                memset(j->pieces[j->piece_count].links, 0xff, sizeof t->links);
            }
            j->piece_count++;
            count--;
            continue;
        }
        const uint32_t next = motes_next_corner(k);
        const cut c = find_cut(j, t->corners[k], t->corners[next]);
        if (c.off_centre == 1) {
            t->links[k] = 0; /* done with */
            continue;
        }
        motes_nav_triangle *half = &stack[count++];
        *half = *t;
        t->corners[next] = half->corners[k] = c.at;
        t->links[next] = half->links[motes_next_corner(next)] = 0;
    }
}

static void cut_all(joining *j, motes_nav_triangle *pieces) {
    j->pieces = pieces;
    j->piece_count = 0;
    for (uint32_t t = 0; t < j->mesh->count; t++) {
        cut_up(j, &j->mesh->triangles[t]);
    }
}

static motes_status check_count(uint64_t count) {
    return count <= MOTES_MAX_WALKABLE_TRIANGLES
               ? MOTES_OK
               : motes_refuse("geometry", "triangles",
                              "number %llu, and the most in a walkable surface is %u",
                              (unsigned long long)count, MOTES_MAX_WALKABLE_TRIANGLES);
}

static motes_status join(motes_navmesh *mesh, float seam, const motes_allocator *allocator) {
    joining j = {mesh, seam, (int64_t)MOST_LOOKS_EACH * mesh->count + MOST_LOOKS_BEYOND, NULL, 0};
    MOTES_TRY(join_edges(&j, allocator));
    const int64_t looks = j.looks_left;
    cut_all(&j, NULL);
    MOTES_TRY(check_effort(&j));
    MOTES_TRY(check_count(j.piece_count));
    if (j.piece_count == mesh->count) {
        return MOTES_OK;
    }
    motes_nav_triangle *pieces =
        motes_allocate(allocator, (size_t)j.piece_count, sizeof *pieces, "a surface");
    if (!pieces) {
        return MOTES_ERROR_MEMORY;
    }
    j.looks_left = looks;
    cut_all(&j, pieces);
    motes_release(allocator, mesh->triangles, mesh->capacity, sizeof *pieces);
    mesh->triangles = pieces;
    mesh->count = mesh->capacity = (uint32_t)j.piece_count;
    return join_edges(&j, allocator);
}

motes_status motes_navmesh_create(const motes_geometry_def *def, const motes_allocator *allocator,
                                  motes_navmesh **made) {
    MOTES_TRY(check_count(def->triangle_count));
    motes_navmesh *mesh = *made = motes_allocate(allocator, 1, sizeof *mesh, "a surface");
    if (!mesh) {
        return MOTES_ERROR_MEMORY;
    }
    *mesh = (motes_navmesh){.capacity = (uint32_t)def->triangle_count + 1};
    mesh->triangles =
        motes_allocate(allocator, mesh->capacity, sizeof *mesh->triangles, "a surface");
    if (!mesh->triangles) {
        return MOTES_ERROR_MEMORY;
    }
    take_triangles(mesh, def);
    if (mesh->count == 0) {
        return motes_refuse("geometry", "triangles", "have no area to walk on, seen from above");
    }
    return join(mesh, def->seam, allocator);
}

void motes_navmesh_destroy(motes_navmesh *mesh, const motes_allocator *allocator) {
    if (mesh) {
        motes_nav_grid_release(&mesh->grid, allocator);
        motes_release(allocator, mesh->triangles, mesh->capacity, sizeof *mesh->triangles);
        motes_release(allocator, mesh, 1, sizeof *mesh);
    }
}
