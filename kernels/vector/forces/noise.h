/* Curl noise (Bridson, Hourihan and Nordenstam, "Curl-noise for procedural fluid flow", 2007), with
 * the curl taken analytically. It reads no table. */
#ifndef MOTES_KERNELS_VECTOR_FORCES_NOISE_H
#define MOTES_KERNELS_VECTOR_FORCES_NOISE_H

#include "kernels/kernels.h"
#include "kernels/vector/forces/falloff.h"
#include "kernels/vector/mix.h"

enum {
    NOISE_RUN = 128 / LANES /* vectors */
};

typedef struct noise_sum {
    v3 curl, potential;
} noise_sum;

/* The cell of the skewed lattice that holds each point. */
typedef struct noise_cell {
    vi number; /* of its first corner */
    v3 share;
} noise_cell;

/* The four corners of each point's simplex. */
typedef struct noise_simplex {
    vi hash[4];
    v3 d[4];
} noise_simplex;

VECTOR vf noise_held(vf a) {
    return v_min(v_max(a, v_set(-MOTES_NOISE_REACH)), v_set(MOTES_NOISE_REACH));
}

/* `x` is from the field's position. Unless it `may_be_far`, it is well within the noise's reach. */
VECTOR noise_cell noise_cell_of(const motes_noise_layer *layer, v3 x, bool may_be_far) {
    v3 p = v3_along(v3_set(layer->offset), x, v_set(layer->frequency));
    if (may_be_far) {
        p = (v3){noise_held(p.x), noise_held(p.y), noise_held(p.z)};
    }
    vf skew = v_mul(v_add(v_add(p.x, p.y), p.z), v_set(1.0f / 3));
    p = v3_add(p, (v3){skew, skew, skew});
    v3 whole = {v_floor(p.x), v_floor(p.y), v_floor(p.z)};
    vi x_part = vi_mul(vi_truncate(whole.x), vi_set(MOTES_NOISE_STRIDE_X));
    vi y_part = vi_mul(vi_truncate(whole.y), vi_set(MOTES_NOISE_STRIDE_Y));
    vi z_part = vi_mul(vi_truncate(whole.z), vi_set(MOTES_NOISE_STRIDE_Z));
    return (noise_cell){vi_add(vi_add(x_part, vi_set(layer->seed)), vi_add(y_part, z_part)),
                        v3_sub(p, whole)};
}

/* What a cell's step along the one axis whose mask is set adds to a corner's number. */
VECTOR vi noise_stride(v3 axis) {
    return vi_select(axis.x, vi_set(MOTES_NOISE_STRIDE_X),
                     vi_select(axis.y, vi_set(MOTES_NOISE_STRIDE_Y), vi_set(MOTES_NOISE_STRIDE_Z)));
}

/* Adds `along` on the axis whose mask is set, and `across` on the others. */
VECTOR v3 noise_moved(v3 d, v3 axis, float along, float across) {
    vf yes = v_set(along), no = v_set(across);
    return v3_add(
        d, (v3){v_select(axis.x, yes, no), v_select(axis.y, yes, no), v_select(axis.z, yes, no)});
}

VECTOR void noise_simplex_of(noise_cell cell, noise_simplex *simplex) {
    const v3 share = cell.share;
    vf unskew = v_mul(v_add(v_add(share.x, share.y), share.z), v_set(1.0f / 6));
    v3 d = v3_sub(share, (v3){unskew, unskew, unskew});
    /* The way to the far corner takes the axes in falling order of share. */
    vf xy = v_at_most(share.y, share.x), yz = v_at_most(share.z, share.y);
    vf zx = v_less(share.x, share.z);
    v3 first = {v_unless(zx, xy), v_unless(xy, yz), v_unless(yz, zx)};
    v3 last = {v_unless(xy, zx), v_unless(yz, xy), v_unless(zx, yz)};
    vi far = vi_add(cell.number,
                    vi_set(MOTES_NOISE_STRIDE_X + MOTES_NOISE_STRIDE_Y + MOTES_NOISE_STRIDE_Z));
    simplex->hash[0] = vi_mix(cell.number);
    simplex->hash[1] = vi_mix(vi_add(cell.number, noise_stride(first)));
    simplex->hash[2] = vi_mix(vi_sub(far, noise_stride(last)));
    simplex->hash[3] = vi_mix(far);
    simplex->d[0] = d;
    simplex->d[1] = noise_moved(d, first, 1.0f / 6 - 1, 1.0f / 6);
    simplex->d[2] = noise_moved(d, last, 2.0f / 6, 2.0f / 6 - 1);
    simplex->d[3] = v3_sub(d, v3_set((motes_vec3){0.5f, 0.5f, 0.5f}));
}

VECTOR vf noise_bump(v3 d) {
    return v_max(v_sub(v_set(0.5f), v3_dot(d, d)), v_zero());
}

/* With t = 1/2 - |d|^2, the curl of t^3 G d is t^2 (t curl(G d) + 6 G d x d). */
VECTOR noise_sum noise_of_corner(const noise_simplex *simplex, int corner) {
    const vi hash = simplex->hash[corner];
    const v3 d = simplex->d[corner];
    v3 gx = {v_from_int(hash), v_from_shifted(hash, 3), v_from_shifted(hash, 6)};
    v3 gy = {v_from_shifted(hash, 9), v_from_shifted(hash, 12), v_from_shifted(hash, 15)};
    v3 gz = {v_from_shifted(hash, 18), v_from_shifted(hash, 21), v_from_shifted(hash, 24)};
    v3 ramp = {v3_dot(gx, d), v3_dot(gy, d), v3_dot(gz, d)};
    v3 spin = {v_sub(gz.y, gy.z), v_sub(gx.z, gz.x), v_sub(gy.x, gx.y)};
    vf t = noise_bump(d), square = v_mul(t, t), cube = v_mul(square, t);
    return (noise_sum){v3_along(v3_scale(spin, cube), v3_cross(ramp, d), v_mul(square, v_set(6))),
                       v3_scale(ramp, cube)};
}

VECTOR noise_sum noise_in_space(const noise_simplex *simplex) {
    noise_sum sum = noise_of_corner(simplex, 0);
    for (int corner = 1; corner < 4; corner++) {
        const noise_sum next = noise_of_corner(simplex, corner);
        sum = (noise_sum){v3_add(sum.curl, next.curl), v3_add(sum.potential, next.potential)};
    }
    return sum;
}

/* The curl of a potential along one axis is its gradient, turned a quarter about that axis. */
VECTOR noise_sum noise_in_plane(const noise_simplex *simplex, int axis) {
    const vf zero = v_zero();
    v3 slope = v3_zero();
    vf height = zero;
    for (int corner = 0; corner < 4; corner++) {
        vi hash = simplex->hash[corner];
        hash = axis == 0 ? hash : axis == 1 ? vi_left(hash, 9) : vi_left(hash, 18);
        const v3 d = simplex->d[corner];
        v3 g = {v_from_int(hash), v_from_shifted(hash, 3), v_from_shifted(hash, 6)};
        vf ramp = v3_dot(g, d), t = noise_bump(d), square = v_mul(t, t), cube = v_mul(square, t);
        slope = v3_add(
            slope, v3_sub(v3_scale(g, cube), v3_scale(v3_scale(d, ramp), v_mul(square, v_set(6)))));
        height = v_add(height, v_mul(ramp, cube));
    }
    if (axis == 0) {
        return (noise_sum){{zero, slope.z, v_sub(zero, slope.y)}, {height, zero, zero}};
    }
    if (axis == 1) {
        return (noise_sum){{v_sub(zero, slope.z), zero, slope.x}, {zero, height, zero}};
    }
    return (noise_sum){{slope.y, v_sub(zero, slope.x), zero}, {zero, zero, height}};
}

/* curl(w P) = w curl P + grad w x P, which has no divergence either. */
VECTOR void noise_add_faded(const motes_falloff *falloff, const motes_noise_layer *layer,
                            noise_sum noise, v3 x, float *const sum[3], uint32_t i) {
    v3 outward = v3_sub(x, v3_set(falloff->center));
    vf distance = v3_length(outward), depth = falloff_depth(falloff, distance);
    outward = v3_scale(outward, v_div(v_set(1), v_max(distance, v_set(MOTES_LEAST_DISTANCE))));
    vf slope = v_mul(v_mul(depth, v_sub(v_set(1), depth)),
                     v_set(6 * falloff->steepness / layer->frequency));
    v3 curl = v3_along(v3_scale(noise.curl, v_smoothstep(depth)),
                       v3_cross(noise.potential, outward), slope);
    V3_PUT_WHERE(v_less(v_zero(), depth), sum, i,
                 v3_along(V3_AT(sum, i), curl, v_set(layer->amplitude)));
}

VECTOR bool noise_reaches(const motes_falloff *falloff, v3 x) {
    if (falloff->radius == 0) {
        return true;
    }
    vf distance = v3_length(v3_sub(x, v3_set(falloff->center)));
    return v_bits(v_less(v_zero(), falloff_depth(falloff, distance))) != 0;
}

/* Some of a batch's vectors, which the noise reaches. */
typedef struct noise_run {
    uint32_t count, places[NOISE_RUN];
    v3 x[NOISE_RUN]; /* from the field's position */
    vf bound;        /* on every coordinate in its lane, or NaN */
} noise_run;

/* Short loops over the run, because a CPU cannot look far enough ahead to overlap turns of one long
 * loop, and would wait out each hash. */
VECTOR void noise_find_simplices(const motes_noise_layer *layer, const noise_run *run,
                                 noise_simplex simplices[NOISE_RUN]) {
    const uint32_t count = run->count;
    const vf cells_out = v_mul(run->bound, v_set(layer->frequency));
    const bool may_be_far = v_bits(v_less(cells_out, v_set(MOTES_NOISE_REACH / 2))) != ALL_LANES;
    noise_cell cells[NOISE_RUN];
    for (uint32_t k = 0; k < count; k++) {
        cells[k] = noise_cell_of(layer, run->x[k], may_be_far);
    }
    for (uint32_t k = 0; k < count; k++) {
        noise_simplex_of(cells[k], &simplices[k]);
    }
}

/* The usual case, in 3D and with no falloff. The numbers of four corners at once would not fit in
 * 16 registers. */
VECTOR void noise_add_whole(const noise_run *run, const noise_simplex *simplices, vf amplitude,
                            float *const sum[3]) {
    const uint32_t count = run->count;
    v3 curls[NOISE_RUN];
    for (uint32_t k = 0; k < count; k++) {
        curls[k] =
            v3_add(noise_of_corner(&simplices[k], 0).curl, noise_of_corner(&simplices[k], 1).curl);
    }
    for (uint32_t k = 0; k < count; k++) {
        const v3 three = v3_add(curls[k], noise_of_corner(&simplices[k], 2).curl);
        const v3 curl = v3_add(three, noise_of_corner(&simplices[k], 3).curl);
        const uint32_t i = run->places[k];
        V3_PUT(sum, i, v3_along(V3_AT(sum, i), curl, amplitude));
    }
}

FORCE_KERNEL(noise, curl_noise, const motes_noise_field *field, const motes_state *columns,
             uint32_t count, float *const acceleration[3]) {
    const motes_falloff falloff = field->falloff;
    const int axis = field->locked_axis;
    const motes_state state = *columns;
    float *const sum[3] = {acceleration[0], acceleration[1], acceleration[2]};
    for (uint32_t next = 0; next < count;) {
        noise_run run;
        run.bound = v_zero();
        for (run.count = 0; next < count && run.count < NOISE_RUN; next += LANES) {
            /* Memory is idle here, so ask for what the kick and the next run will read. */
            V3_PREFETCH(state.v, next * sizeof(float));
            V3_PREFETCH(state.x, (next + NOISE_RUN * LANES) * sizeof(float));
            if (noise_reaches(&falloff, V3_AT(state.x, next))) {
                const v3 x = v3_sub(V3_AT(state.x, next), v3_set(field->position)),
                         size = v3_abs(x);
                run.bound = v_add(run.bound, v_add(v_add(size.x, size.y), size.z));
                run.places[run.count] = next;
                run.x[run.count++] = x;
            }
        }
        for (uint32_t n = 0; n < field->layer_count; n++) {
            const motes_noise_layer layer = field->layers[n];
            noise_simplex simplices[NOISE_RUN];
            noise_find_simplices(&layer, &run, simplices);
            if (axis < 0 && falloff.radius == 0) {
                noise_add_whole(&run, simplices, v_set(layer.amplitude), sum);
                continue;
            }
            for (uint32_t k = 0; k < run.count; k++) {
                const uint32_t i = run.places[k];
                const noise_sum noise =
                    axis < 0 ? noise_in_space(&simplices[k]) : noise_in_plane(&simplices[k], axis);
                if (falloff.radius != 0) {
                    noise_add_faded(&falloff, &layer, noise, V3_AT(state.x, i), sum, i);
                } else {
                    V3_PUT(sum, i, v3_along(V3_AT(sum, i), noise.curl, v_set(layer.amplitude)));
                }
            }
        }
    }
}

#endif
