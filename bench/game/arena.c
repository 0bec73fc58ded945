#include "arena.h"

#include <math.h>

enum {
    CELLS = 150, /* along each side of the ground */
    SIDE = CELLS + 1,
    BLOCKS = 300,
    POINTS = SIDE * SIDE + 8 * BLOCKS,
    INDICES = 6 * (CELLS * CELLS + 5 * BLOCKS)
};

static const float half_width = 60; /* m */

typedef struct mesh {
    motes_vec3 points[POINTS];
    uint32_t indices[INDICES];
    uint32_t point_count, index_count;
} mesh;

static void add_face(mesh *m, uint32_t first, const uint32_t corners[4]) {
    static const int fan[] = {0, 1, 2, 2, 3, 0};
    for (int i = 0; i < 6; i++) {
        m->indices[m->index_count++] = first + corners[fan[i]];
    }
}

static void add_ground(mesh *m, float ripple) {
    for (uint32_t row = 0; row < SIDE; row++) {
        for (uint32_t column = 0; column < SIDE; column++) {
            if (row < CELLS && column < CELLS) {
                add_face(m, m->point_count, (const uint32_t[]){0, SIDE, SIDE + 1, 1});
            }
            const float x = half_width * (2.0F * (float)column / CELLS - 1);
            const float z = half_width * (2.0F * (float)row / CELLS - 1);
            m->points[m->point_count++] =
                (motes_vec3){x, ripple * cosf(0.9F * x) * sinf(0.6F * z), z};
        }
    }
}

/* It is sunk into the ground, so it needs no bottom. A corner's bits are its x, y and z. */
static void add_block(mesh *m, uint64_t *random) {
    static const uint32_t faces[5][4] = {
        {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}, {0, 4, 6, 2}, {1, 3, 7, 5}};
    float middle[2], size[3];
    for (int axis = 0; axis < 2; axis++) {
        middle[axis] = draw(random, 5 - half_width, half_width - 5);
    }
    for (int axis = 0; axis < 3; axis++) {
        size[axis] = draw(random, 1, axis == 1 ? 4 : 3);
    }
    for (int face = 0; face < 5; face++) {
        add_face(m, m->point_count, faces[face]);
    }
    for (int corner = 0; corner < 8; corner++) {
        m->points[m->point_count++] = (motes_vec3){
            middle[0] + size[0] * (corner & 1 ? 0.5F : -0.5F), corner & 2 ? size[1] : -0.5F,
            middle[1] + size[2] * (corner & 4 ? 0.5F : -0.5F)};
    }
}

static void add_level(motes_world *world, uint64_t *random, float ripple) {
    static mesh level;
    add_ground(&level, ripple);
    for (int block = 0; block < BLOCKS; block++) {
        add_block(&level, random);
    }
    motes_geometry_def geometry;
    motes_geometry_def_init(&geometry, sizeof geometry);
    geometry.type = MOTES_GEOMETRY_MESH;
    geometry.points = level.points;
    geometry.point_count = level.point_count;
    geometry.triangles = level.indices;
    geometry.triangle_count = level.index_count / 3;
    motes_collider_def collider;
    motes_collider_def_init(&collider, sizeof collider);
    collider.type = MOTES_COLLIDER_GEOMETRY;
    collider.restitution = 0.4F;
    collider.friction = 0.3F;
    require(motes_geometry_add(world, &geometry, &collider.geometry));
    require(motes_collider_add(world, &collider, NULL));
}

/* Each runs a circle at 5 m/s, about a point of a sunflower's spiral. */
motes_vec3 runner_position(int runner, double time) {
    const double out = 8.5 * sqrt(runner + 0.5), bearing = 2.39996 * runner;
    const double lap = 1.25 * time + bearing;
    return (motes_vec3){(float)(out * cos(bearing) + 4 * sin(lap)), 1,
                        (float)(out * sin(bearing) + 4 * cos(lap))};
}

arena arena_build(motes_world *world, uint64_t *random, float ripple) {
    add_level(world, random, ripple);
    motes_collider_def capsule;
    motes_collider_def_init(&capsule, sizeof capsule);
    capsule.type = MOTES_COLLIDER_CAPSULE;
    capsule.radius = 0.35F;
    capsule.height = 1.2F;
    capsule.restitution = 0.3F;
    arena a;
    for (int runner = 0; runner < RUNNERS; runner++) {
        capsule.position = runner_position(runner, 0);
        require(motes_collider_add(world, &capsule, &a.runners[runner]));
    }
    return a;
}

void arena_move(const arena *a, motes_world *world, double time, double seconds) {
    for (int runner = 0; runner < RUNNERS; runner++) {
        require(
            motes_move(world, a->runners[runner].id, runner_position(runner, time), NULL, seconds));
    }
}
