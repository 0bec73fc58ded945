#include "kernels/kernels.h"

static void kernel_cell_keys(const motes_lattice *lattice, const float *const position[3],
                             uint32_t count, uint32_t *keys) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t key = lattice->offset;
        for (int axis = 0; axis < 3; axis++) {
            key += (uint32_t)motes_grid_cell(lattice, position[axis][i]) * lattice->strides[axis];
        }
        keys[i] = key & lattice->mask;
    }
}

static uint32_t kernel_within_ball(const motes_ball *ball, const float *const position[3],
                                   motes_run run, uint32_t *places, float *squared_distances) {
    uint32_t found = 0;
    for (uint32_t i = run.first; i < run.end; i++) {
        float x = position[0][i] - ball->centre[0], y = position[1][i] - ball->centre[1];
        float z = position[2][i] - ball->centre[2];
        float squared = x * x + y * y + z * z;
        if (squared <= ball->squared_radius) {
            places[found] = i;
            squared_distances[found++] = squared;
        }
    }
    return found;
}

static uint32_t kernel_within_box(const motes_box *box, const float *const position[3],
                                  const uint32_t *labels, motes_run run, uint32_t most,
                                  uint32_t *found) {
    uint32_t count = 0;
    for (uint32_t i = run.first; i < run.end && count <= most; i++) {
        const motes_vec3 p = VEC3_AT(position, i);
        found[count] = labels[i];
        count += box->min.x <= p.x && box->min.y <= p.y && box->min.z <= p.z && p.x <= box->max.x &&
                 p.y <= box->max.y && p.z <= box->max.z;
    }
    return count;
}
