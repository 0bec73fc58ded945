/* A hull's planes. Each spreads from one triangle over the neighbours that lie in it. */
#include "base/memory.h"
#include "geometry/parts.h"

#define UNCLAIMED UINT32_MAX
#define END_OF_QUEUE (UINT32_MAX - 1)

static bool lies_in(const motes_triangle *triangle, dvec normal, motes_vec3 point,
                    double tolerance) {
    bool within = true;
    for (int k = 0; k < 3; k++) {
        within &= fabs(dvec_dot(normal, dvec_between(point, triangle->corners[k]))) <= tolerance;
    }
    return within;
}

static void add_wall(motes_mesh *mesh, uint32_t seed, const uint32_t *neighbours, double tolerance,
                     uint32_t *queue) {
    dvec inward = dvec_scale(triangle_normal(&mesh->triangles[seed]), -1);
    motes_vec3 point = mesh->triangles[seed].corners[0], normal = dvec_rounded(inward);
    mesh->walls[mesh->wall_count++] =
        (motes_half_space){normal, (float)dvec_dot(dvec_of(normal), dvec_of(point))};
    queue[seed] = END_OF_QUEUE;
    for (uint32_t t = seed, last = seed; t != END_OF_QUEUE; t = queue[t]) {
        for (size_t k = 0; k < 3; k++) {
            uint32_t other = neighbours[(size_t)t * 3 + k];
            if (queue[other] == UNCLAIMED &&
                lies_in(&mesh->triangles[other], inward, point, tolerance)) {
                queue[last] = other;
                queue[other] = END_OF_QUEUE;
                last = other;
            }
        }
    }
}

motes_status motes_walls_build(motes_mesh *mesh, const uint32_t *neighbours, double tolerance,
                               const motes_allocator *allocator) {
    uint32_t count = mesh->triangle_count;
    mesh->walls = motes_allocate(allocator, count, sizeof *mesh->walls, "a hull");
    uint32_t *queue =
        mesh->walls ? motes_allocate(allocator, count, sizeof *queue, "a hull") : NULL;
    if (!queue) {
        return MOTES_ERROR_MEMORY;
    }
    memset(queue, 0xff, count * sizeof *queue);
    /* Large triangles go first, because rounding tilts them least. */
    for (double least = INFINITY; least > 0;) {
        double largest_left = 0;
        for (uint32_t t = 0; t < count; t++) {
            double size =
                queue[t] == UNCLAIMED ? dvec_length(triangle_cross(&mesh->triangles[t])) : 0;
            if (size >= least) {
                add_wall(mesh, t, neighbours, tolerance, queue);
            } else {
                largest_left = fmax(largest_left, size);
            }
        }
        least = largest_left / 2;
    }
    motes_release(allocator, queue, count, sizeof *queue);
    return MOTES_OK;
}
