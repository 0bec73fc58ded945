/* A liquid's passes over its neighbours. Each lane sums for its own particle and writes no other,
 * so every pair is worked out twice, and nothing needs colours or locks. */
#include "kernels/kernels.h"
#include "kernels/vector/vec3.h"

WIDE_KERNEL uint32_t kernel_liquid_neighbours(const motes_liquid_particles *p, uint32_t i,
                                              float squared_range, const motes_run *runs,
                                              uint32_t run_count, uint32_t *found) {
    const float *const position[3] = {p->position[0], p->position[1], p->position[2]};
    const float *const sizes = p->size;
    const v3 centre = v3_set(VEC3_AT(position, i));
    const vf size = v_set(sizes[i]), range = v_set(squared_range);
    uint32_t count = 0;
    for (uint32_t r = 0; r < run_count; r++) {
        const motes_run run = runs[r];
        for (uint32_t j = run.first; j < run.end; j += LANES) {
            v3 between = v3_sub(V3_AT(position, j), centre);
            vf both = v_add(v_load(sizes + j), size);
            uint32_t bits =
                v_bits(v_less(v3_dot(between, between), v_mul(v_mul(both, both), range))) &
                lanes_below(run.end, j);
            vi_store(found + count,
                     vi_of(v_pack(v_of(vi_add(vi_set(j), vi_lane_numbers())), bits)));
            count += v_count(bits);
        }
    }
    return count;
}

/* A vector of particles, and the rows of their neighbours. */
typedef struct liquid_lanes {
    v3 position;
    vf size, per_range; /* the second if none differs in size */
    const uint32_t *row, *end;
} liquid_lanes;

VECTOR liquid_lanes liquid_lanes_at(const motes_liquid_particles *p, uint32_t i) {
    const uint32_t *row =
        p->neighbours + (size_t)(i / MOTES_GROUP) * MOTES_GROUP_NEIGHBOURS + i % MOTES_GROUP;
    const vf size = v_load(p->size + i);
    return (liquid_lanes){V3_AT(p->position, i), size, v_div(v_set(1), v_add(size, size)), row,
                          row + (size_t)p->widths[i / MOTES_GROUP] * MOTES_GROUP};
}

typedef struct liquid_pair {
    v3 between;
    vf per_range, q, rest_of_range; /* the last is 1 - q */
    vf share;                       /* the other's volume over that of their mean size */
} liquid_pair;

VECTOR liquid_pair liquid_pair_at(const motes_liquid_place *places, const liquid_lanes *own,
                                  bool mixed, bool flat) {
    v_prefetch((uintptr_t)own->row + 2 * sizeof(uint32_t) * MOTES_GROUP_NEIGHBOURS);
    const quad other = load_quad(places, 4, own->row);
    liquid_pair t = {.between = v3_sub(own->position, other.part), .per_range = own->per_range};
    if (mixed) {
        t.per_range = v_div(v_set(1), v_add(own->size, other.last));
        vf ratio = v_mul(v_add(other.last, other.last), t.per_range);
        t.share = v_mul(v_mul(ratio, ratio), flat ? v_set(1) : ratio);
    }
    t.q = v_mul(v3_length(t.between), t.per_range);
    t.rest_of_range = v_max(v_sub(v_set(1), t.q), v_zero());
    return t;
}

VECTOR vf sum_kernel(const motes_liquid_particles *p, uint32_t i, bool mixed, bool flat) {
    const vi self = vi_add(vi_set(i), vi_lane_numbers());
    vf sum = v_set(1);
    for (liquid_lanes own = liquid_lanes_at(p, i); own.row < own.end; own.row += MOTES_GROUP) {
        const liquid_pair t = liquid_pair_at(p->places, &own, mixed, flat);
        vf squared = v_mul(t.rest_of_range, t.rest_of_range);
        vf weight = v_mul(v_mul(squared, squared), v_add(v_set(1), v_mul(v_set(4), t.q)));
        sum = v_add(sum, v_unless(vi_equal(vi_load(own.row), self),
                                  mixed ? v_mul(weight, t.share) : weight));
    }
    return sum;
}

VECTOR void store_liquid_rows(void *rows, v3 part, vf last) {
    v_store_quads(rows, 4, lanes_in_order, ALL_LANES, (const vf[4]){part.x, part.y, part.z, last});
}

WIDE_KERNEL void kernel_liquid_pressures(const motes_liquid_particles *p,
                                         const motes_liquid_params *s, motes_run run, bool moved) {
    const vf one = v_set(1);
    for (uint32_t i = run.first; i < run.end; i += LANES) {
        vf sum = s->mixed ? sum_kernel(p, i, true, s->flat) : sum_kernel(p, i, false, false);
        const vf density = v_add(v_mul(sum, v_set(s->per_sum)), v_load(p->boundary + i));
        const vf last_strain = v_load(p->strain + i);
        vf rest;
        if (moved) {
            rest = v_load(p->rest + i);
            vf swollen = v_max(v_sub(rest, v_mul(v_sub(rest, one), v_load(p->swelling + i))),
                               v_mul(density, v_set(1 / (1 + MOTES_SWELLING_STRAIN))));
            rest = v_min(v_min(swollen, rest), density);
            rest = v_max(rest, v_mul(density, v_set(1 / (1 + MOTES_YIELD_STRAIN))));
        } else {
            rest = v_div(density, v_add(one, last_strain));
        }
        rest = v_max(rest, one);
        const vf per_rest = v_div(one, rest);
        const vf strain = v_max(v_sub(v_mul(density, per_rest), one), v_zero());
        if (moved) {
            vf damped = v_add(strain, v_mul(v_sub(strain, last_strain), v_set(s->damping)));
            v_store(p->pressure + i, v_mul(v_max(damped, v_zero()), v_set(s->modulus)));
        }
        v_store(p->rest + i, rest);
        v_store(p->thinned + i, v_mul(v_load(p->viscosity + i), v_mul(per_rest, per_rest)));
        v_store(p->strain + i, strain);
        store_liquid_rows(p->motions + i, V3_AT(p->velocity, i),
                          v_mul(v_load(p->pressure + i), per_rest));
    }
}

VECTOR void add_liquid_forces(const motes_liquid_particles *p, const motes_liquid_params *s,
                              uint32_t i, bool mixed, vf gain) {
    uint32_t self[LANES];
    vi_store(self, vi_add(vi_set(i), vi_lane_numbers()));
    const quad motion = load_quad(p->motions, 4, self);
    const vf own_viscosity = v_load((mixed ? p->thinned : p->viscosity) + i),
             shear_gain = v_set(s->shear_gain);
    v3 sum = v3_zero();
    for (liquid_lanes own = liquid_lanes_at(p, i); own.row < own.end; own.row += MOTES_GROUP) {
        const liquid_pair t = liquid_pair_at(p->places, &own, mixed, s->flat);
        const quad other = load_quad(p->motions, 4, own.row);
        vf viscosity =
            mixed ? v_min(v_gather(p->thinned, vi_load(own.row)), own_viscosity) : own_viscosity;
        vf per_area = v_mul(t.per_range, t.per_range);
        vf parting = v3_dot(v3_sub(motion.part, other.part), t.between);
        vf pressure = v_sub(v_add(motion.last, other.last),
                            v_mul(parting, v_mul(v_mul(viscosity, shear_gain), per_area)));
        vf slope = v_mul(v_mul(t.rest_of_range, t.rest_of_range), t.rest_of_range);
        sum = v3_along(sum, t.between,
                       v_mul(pressure, v_mul(slope, mixed ? v_mul(t.share, per_area) : per_area)));
    }
    V3_PUT(p->velocity, i,
           v3_along(v3_add(motion.part, V3_AT(p->kick, i)), sum,
                    v_mul(v_load(p->lightness + i), gain)));
}

WIDE_KERNEL void kernel_liquid_forces(const motes_liquid_particles *p, const motes_liquid_params *s,
                                      motes_run run) {
    const vf gain = v_set(20 * s->per_sum * s->substep);
    for (uint32_t i = run.first; i < run.end; i += LANES) {
        if (s->mixed) {
            add_liquid_forces(p, s, i, true, gain);
        } else {
            add_liquid_forces(p, s, i, false, gain);
        }
    }
}

WIDE_KERNEL void kernel_liquid_drift(const motes_liquid_particles *p, float time, motes_run run) {
    for (uint32_t i = run.first; i < run.end; i += LANES) {
        v3 position = v3_along(V3_AT(p->position, i), V3_AT(p->velocity, i), v_set(time));
        V3_PUT(p->position, i, position);
        store_liquid_rows(p->places + i, position, v_load(p->size + i));
    }
}
