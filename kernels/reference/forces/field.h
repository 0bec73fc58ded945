#ifndef MOTES_KERNELS_REFERENCE_FORCES_FIELD_H
#define MOTES_KERNELS_REFERENCE_FORCES_FIELD_H

#include "kernels/kernels.h"
#include "kernels/reference/forces/falloff.h"

typedef struct field_point {
    motes_vec3 x;
    const motes_state *state;
    uint32_t i;
} field_point;

typedef motes_vec3 field_law(const motes_force_field *field, field_point at);

static void add_field(field_law *law, const motes_force_field *field, const motes_state *state,
                      uint32_t count, float *const sum[3]) {
    for (uint32_t i = 0; i < count; i++) {
        const field_point at = {VEC3_AT(state->x, i), state, i};
        float weight = falloff_weight(&field->falloff, at.x);
        if (weight > 0) {
            VEC3_PUT(sum, i, vec3_along(VEC3_AT(sum, i), law(field, at), weight));
        }
    }
}

static motes_vec3 gravity_law(const motes_force_field *field, field_point at) {
    (void)at;
    return field->direction;
}
FIELD_KERNEL(gravity)

static motes_vec3 custom_law(const motes_force_field *field, field_point at) {
    return VEC3_AT(field->custom, at.i);
}
FIELD_KERNEL(custom)

static motes_vec3 spring_law(const motes_force_field *field, field_point at) {
    return vec3_scale(vec3_sub(field->position, at.x), field->strength);
}
FIELD_KERNEL(spring)

typedef struct power_law {
    float inverse; /* of the softened distance */
    float size;
} power_law;

static power_law power_law_at(const motes_force_field *field, motes_vec3 way) {
    float inverse = 1 / sqrtf(vec3_dot(way, way) + field->softening_squared);
    const float sizes[3] = {field->strength, field->strength * inverse,
                            field->strength * inverse * inverse};
    return (power_law){inverse, sizes[field->decay]};
}

static float core_stiffness(const motes_core *core, power_law law, uint32_t i) {
    float step = motes_max(motes_lane(core->dt, i), core->least_step);
    return (fabsf(law.size) * law.inverse) * (step * step * MOTES_CORE_STIFFNESS);
}

static motes_vec3 field_decayed(const motes_force_field *field, motes_vec3 way, uint32_t i) {
    power_law law = power_law_at(field, way);
    if (field->core.least_step > 0) {
        float q = 1 / motes_max(core_stiffness(&field->core, law, i), 1);
        law.size *= q * (4 - q * (6 - q * (4 - q)));
    }
    return vec3_scale(vec3_scale(way, law.inverse), law.size);
}

static motes_vec3 attractor_law(const motes_force_field *field, field_point at) {
    motes_vec3 way = vec3_sub(field->position, at.x);
    if (field->core.looks_ahead) {
        float stiffness = core_stiffness(&field->core, power_law_at(field, way), at.i);
        float share = motes_min(motes_max(stiffness * MOTES_CORE_FORESIGHT - 1, 0), 1);
        way = vec3_sub(
            way, vec3_scale(VEC3_AT(at.state->v, at.i), share * motes_lane(field->core.dt, at.i)));
    }
    return field_decayed(field, way, at.i);
}
FIELD_KERNEL(attractor)

static motes_vec3 vortex_law(const motes_force_field *field, field_point at) {
    const motes_vec3 away = vec3_sub(at.x, field->position);
    return field_decayed(field, vec3_cross(field->direction, away), at.i);
}
FIELD_KERNEL(vortex)

static motes_vec3 grid_sample(const motes_vector_grid *grid, motes_vec3 offset) {
    size_t first = 0, strides[3], stride = 3;
    float shares[3];
    for (int axis = 0; axis < 3; axis++) {
        uint32_t cells = grid->counts[axis] - 1;
        float place =
            vec3_axis(offset, axis) * vec3_axis(grid->cells_per_meter, axis) + (float)cells / 2;
        if (!(place >= 0 && place <= (float)cells)) {
            return vec3_all(0);
        }
        uint32_t cell = (uint32_t)place < cells ? (uint32_t)place : cells - 1;
        shares[axis] = place - (float)cell;
        first += cell * stride;
        strides[axis] = stride;
        stride *= grid->counts[axis];
    }
    motes_vec3 values[8];
    for (size_t n = 0; n < 8; n++) {
        const float *node = grid->vectors + first + n % 2 * strides[0] + n / 2 % 2 * strides[1] +
                            n / 4 * strides[2];
        values[n] = vec3(node[0], node[1], node[2]);
    }
    for (size_t axis = 0, left = 4; axis < 3; axis++, left /= 2) {
        for (size_t n = 0; n < left; n++) {
            values[n] =
                vec3_along(values[2 * n], vec3_sub(values[2 * n + 1], values[2 * n]), shares[axis]);
        }
    }
    return values[0];
}

static motes_vec3 vector_grid_law(const motes_force_field *field, field_point at) {
    const motes_vec3 away = vec3_sub(at.x, field->position);
    return vec3_scale(grid_sample(&field->grid, away), field->strength);
}
FIELD_KERNEL(vector_grid)

#endif
