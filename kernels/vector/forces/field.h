/* Forces that depend on position. */
#ifndef MOTES_KERNELS_VECTOR_FORCES_FIELD_H
#define MOTES_KERNELS_VECTOR_FORCES_FIELD_H

#include "kernels/kernels.h"
#include "kernels/vector/forces/falloff.h"

typedef struct field_point {
    v3 x;
    const motes_state *state;
    uint32_t i;
} field_point;

typedef v3 field_law(const motes_force_field *field, field_point at);

VECTOR void add_field(field_law *law, const motes_force_field *given, const motes_state *columns,
                      uint32_t count, float *const acceleration[3]) {
    /* Copies, which the stores below cannot be taken to alias. */
    const motes_force_field field = *given;
    const motes_state state = *columns;
    float *const sum[3] = {acceleration[0], acceleration[1], acceleration[2]};
    for (uint32_t i = 0; i < count; i += LANES) {
        const field_point at = {V3_AT(state.x, i), &state, i};
        vf weight = falloff_weight(&field.falloff, at.x), reached = v_less(v_zero(), weight);
        if (v_bits(reached) != 0) {
            V3_PUT_WHERE(reached, sum, i, v3_along(V3_AT(sum, i), law(&field, at), weight));
        }
    }
}

static inline v3 gravity_law(const motes_force_field *field, field_point at) {
    (void)at;
    return v3_set(field->direction);
}
FIELD_KERNEL(gravity)

static inline v3 custom_law(const motes_force_field *field, field_point at) {
    return V3_AT(field->custom, at.i);
}
FIELD_KERNEL(custom)

static inline v3 spring_law(const motes_force_field *field, field_point at) {
    return v3_scale(v3_sub(v3_set(field->position), at.x), v_set(field->strength));
}
FIELD_KERNEL(spring)

typedef struct power_law {
    vf inverse; /* of the softened distance */
    vf size;
} power_law;

VECTOR power_law power_law_at(const motes_force_field *field, v3 way) {
    vf inverse = v_div(v_set(1), v_sqrt(v_add(v3_dot(way, way), v_set(field->softening_squared))));
    vf size = v_set(field->strength);
    for (uint32_t power = 0; power < field->decay; power++) {
        size = v_mul(size, inverse);
    }
    return (power_law){inverse, size};
}

VECTOR vf core_stiffness(const motes_core *core, power_law law, uint32_t i) {
    vf step = v_max(v_lanes(core->dt, i), v_set(core->least_step));
    return v_mul(v_mul(v_abs(law.size), law.inverse),
                 v_mul(v_mul(step, step), v_set(MOTES_CORE_STIFFNESS)));
}

/* Along `way`, and weaker the longer that is. */
VECTOR v3 field_decayed(const motes_force_field *field, v3 way, uint32_t i) {
    power_law law = power_law_at(field, way);
    const vf one = v_set(1), four = v_set(4);
    vf stiffness = field->core.least_step > 0 ? core_stiffness(&field->core, law, i) : one;
    /* Outside the core the factor is exactly 1. */
    if (v_bits(v_less(one, stiffness)) != 0) {
        vf q = v_div(one, v_max(stiffness, one));
        vf inner = v_sub(v_set(6), v_mul(q, v_sub(four, q)));
        law.size = v_mul(law.size, v_mul(q, v_sub(four, v_mul(q, inner))));
    }
    return v3_scale(v3_scale(way, law.inverse), law.size);
}

static inline v3 attractor_law(const motes_force_field *field, field_point at) {
    v3 way = v3_sub(v3_set(field->position), at.x);
    if (field->core.looks_ahead) {
        vf stiffness = core_stiffness(&field->core, power_law_at(field, way), at.i);
        vf share = v_sub(v_mul(stiffness, v_set(MOTES_CORE_FORESIGHT)), v_set(1));
        share = v_min(v_max(share, v_zero()), v_set(1));
        way = v3_sub(
            way, v3_scale(V3_AT(at.state->v, at.i), v_mul(share, v_lanes(field->core.dt, at.i))));
    }
    return field_decayed(field, way, at.i);
}
FIELD_KERNEL(attractor)

static inline v3 vortex_law(const motes_force_field *field, field_point at) {
    const v3 away = v3_sub(at.x, v3_set(field->position));
    return field_decayed(field, v3_cross(v3_set(field->direction), away), at.i);
}
FIELD_KERNEL(vortex)

typedef struct grid_place {
    vi cell;
    vf share, inside;
} grid_place;

VECTOR grid_place grid_locate(vf offset, float cells_per_meter, uint32_t nodes) {
    float cells = (float)(nodes - 1);
    vf wanted = v_add(v_mul(offset, v_set(cells_per_meter)), v_set(cells / 2));
    vf held = v_min(v_max(wanted, v_zero()), v_set(cells));
    vi cell = vi_min(vi_truncate(held), vi_set(nodes - 2));
    return (grid_place){cell, v_sub(held, v_from_int(cell)), v_equal(held, wanted)};
}

VECTOR v3 grid_mix(v3 from, v3 to, vf share) {
    return v3_along(from, v3_sub(to, from), share);
}

/* Between a node and the next. The two reads overlap, so that neither passes the grid's end. */
VECTOR v3 grid_edge(const float *vectors, const uint32_t *index, vf share) {
    quad front = load_quad(vectors, 1, index), back = load_quad(vectors + 2, 1, index);
    return grid_mix(front.part, (v3){back.part.y, back.part.z, back.last}, share);
}

VECTOR v3 grid_sample(const motes_vector_grid *grid, v3 offset) {
    grid_place x = grid_locate(offset.x, grid->cells_per_meter.x, grid->counts[0]);
    grid_place y = grid_locate(offset.y, grid->cells_per_meter.y, grid->counts[1]);
    grid_place z = grid_locate(offset.z, grid->cells_per_meter.z, grid->counts[2]);
    vf inside = v_and(v_and(x.inside, y.inside), z.inside);
    if (v_bits(inside) == 0) {
        return v3_zero();
    }
    uint32_t row = 3 * grid->counts[0], slab = row * grid->counts[1];
    uint32_t index[LANES];
    vi_store(index, vi_add(vi_add(vi_mul(x.cell, vi_set(3)), vi_mul(y.cell, vi_set(row))),
                           vi_mul(z.cell, vi_set(slab))));
    v3 edges[4];
    for (size_t edge = 0; edge < 4; edge++) {
        const float *first = grid->vectors + edge % 2 * row + edge / 2 * slab;
        edges[edge] = grid_edge(first, index, x.share);
    }
    return v3_where(inside, grid_mix(grid_mix(edges[0], edges[1], y.share),
                                     grid_mix(edges[2], edges[3], y.share), z.share));
}

static inline v3 vector_grid_law(const motes_force_field *field, field_point at) {
    const v3 away = v3_sub(at.x, v3_set(field->position));
    return v3_scale(grid_sample(&field->grid, away), v_set(field->strength));
}
FIELD_KERNEL(vector_grid)

#endif
