/* Curl noise (Bridson, Hourihan and Nordenstam, "Curl-noise for procedural fluid flow", 2007), with
 * the curl taken analytically. It reads no table. */
#include "kernels/kernels.h"
#include "kernels/vector/columns/hash.h"
#include "kernels/vector/forces/falloff.h"

typedef struct noise_axis {
    vi cell;
    vf share;
} noise_axis;

typedef struct noise_sum {
    v3 curl, potential;
} noise_sum;

VECTOR vf noise_held(vf a) {
    return v_min(v_max(a, v_set(-MOTES_NOISE_REACH)), v_set(MOTES_NOISE_REACH));
}

VECTOR noise_axis noise_split(vf a) {
    vi cell = vi_truncate(a);
    cell = vi_add(cell, vi_of(v_less(a, v_from_int(cell))));
    return (noise_axis){cell, v_sub(a, v_from_int(cell))};
}

VECTOR v3 noise_gradient(vi bits, uint32_t used) {
    bits = vi_and(bits, vi_set(used));
    return (v3){v_from_int(bits), v_from_int(vi_left(bits, 3)), v_from_int(vi_left(bits, 6))};
}

/* With t = 1/2 - |d|^2, the curl of t^3 G d is t^2 (t curl(G d) + 6 G d x d). */
VECTOR noise_sum noise_corner(noise_sum sum, const motes_noise_layer *layer, vi hash, v3 d) {
    v3 gx = noise_gradient(hash, layer->potentials[0]);
    v3 gy = noise_gradient(vi_left(hash, 9), layer->potentials[1]);
    v3 gz = noise_gradient(vi_left(hash, 18), layer->potentials[2]);
    v3 ramp = {v3_dot(gx, d), v3_dot(gy, d), v3_dot(gz, d)};
    v3 spin = {v_sub(gz.y, gy.z), v_sub(gx.z, gz.x), v_sub(gy.x, gx.y)};
    vf t = v_max(v_sub(v_set(0.5f), v3_dot(d, d)), v_zero());
    vf square = v_mul(t, t), cube = v_mul(square, t);
    v3 curl = v3_along(v3_scale(spin, cube), v3_cross(ramp, d), v_mul(square, v_set(6)));
    return (noise_sum){v3_add(sum.curl, curl), v3_along(sum.potential, ramp, cube)};
}

/* The corner that lies a cell further along each axis whose mask is set. */
VECTOR vi noise_number(vi first, v3 masks) {
    return vi_add(vi_add(first, vi_and(vi_of(masks.x), vi_set(MOTES_NOISE_STRIDE_X))),
                  vi_add(vi_and(vi_of(masks.y), vi_set(MOTES_NOISE_STRIDE_Y)),
                         vi_and(vi_of(masks.z), vi_set(MOTES_NOISE_STRIDE_Z))));
}

VECTOR v3 noise_from(v3 d, v3 masks, float unskew) {
    vf one = v_set(1), shift = v_set(unskew);
    return v3_add(d, (v3){v_sub(shift, v_and(masks.x, one)), v_sub(shift, v_and(masks.y, one)),
                          v_sub(shift, v_and(masks.z, one))});
}

/* The four corners of a vector of points. */
typedef struct noise_simplex {
    vi hash[4];
    v3 d[4];
} noise_simplex;

VECTOR void noise_locate(const motes_noise_layer *layer, v3 x, noise_simplex *simplex) {
    v3 p = v3_along(v3_set(layer->offset), v3_sub(x, v3_set(layer->position)),
                    v_set(layer->frequency));
    p = (v3){noise_held(p.x), noise_held(p.y), noise_held(p.z)};
    vf skew = v_mul(v_add(v_add(p.x, p.y), p.z), v_set(1.0f / 3));
    noise_axis a = noise_split(v_add(p.x, skew)), b = noise_split(v_add(p.y, skew)),
               c = noise_split(v_add(p.z, skew));
    vf unskew = v_mul(v_add(v_add(a.share, b.share), c.share), v_set(1.0f / 6));
    v3 d = {v_sub(a.share, unskew), v_sub(b.share, unskew), v_sub(c.share, unskew)};
    vi first = vi_add(vi_add(vi_mul(a.cell, vi_set(MOTES_NOISE_STRIDE_X)), vi_set(layer->seed)),
                      vi_add(vi_mul(b.cell, vi_set(MOTES_NOISE_STRIDE_Y)),
                             vi_mul(c.cell, vi_set(MOTES_NOISE_STRIDE_Z))));

    /* The way to the far corner takes the axes in falling order of share. */
    vf all = v_of(vi_set(UINT32_MAX));
    vf xy = v_at_most(b.share, a.share), xz = v_at_most(c.share, a.share),
       yz = v_at_most(c.share, b.share);
    const v3 masks[3] = {{v_and(xy, xz), v_unless(xy, yz), v_xor(v_or(xz, yz), all)},
                         {v_or(xy, xz), v_or(v_xor(xy, all), yz), v_xor(v_and(xz, yz), all)},
                         {all, all, all}};
    simplex->hash[0] = vi_mix(first);
    simplex->hash[1] = vi_mix(noise_number(first, masks[0]));
    simplex->hash[2] = vi_mix(noise_number(first, masks[1]));
    simplex->hash[3] = vi_mix(noise_number(first, masks[2]));
    simplex->d[0] = d;
    simplex->d[1] = noise_from(d, masks[0], 1.0f / 6);
    simplex->d[2] = noise_from(d, masks[1], 2.0f / 6);
    simplex->d[3] = noise_from(d, masks[2], 3.0f / 6);
}

VECTOR noise_sum noise_over(const motes_noise_layer *layer, const noise_simplex *simplex) {
    noise_sum sum = {v3_zero(), v3_zero()};
    for (int corner = 0; corner < 4; corner++) {
        sum = noise_corner(sum, layer, simplex->hash[corner], simplex->d[corner]);
    }
    return sum;
}

/* curl(w P) = w curl P + grad w x P, which has no divergence either. */
VECTOR void noise_add_faded(const motes_noise_layer *layer, v3 x, float *const sum[3], uint32_t i) {
    v3 outward = v3_sub(x, v3_set(layer->falloff.center));
    vf distance = v3_length(outward), depth = falloff_depth(&layer->falloff, distance);
    vf reached = v_less(v_zero(), depth);
    if (v_bits(reached) == 0) {
        return;
    }
    noise_simplex simplex;
    noise_locate(layer, x, &simplex);
    noise_sum noise = noise_over(layer, &simplex);
    outward = v3_scale(outward, v_div(v_set(1), v_max(distance, v_set(MOTES_LEAST_DISTANCE))));
    vf slope = v_mul(v_mul(depth, v_sub(v_set(1), depth)),
                     v_set(6 * layer->falloff.steepness / layer->frequency));
    v3 curl = v3_along(v3_scale(noise.curl, v_smoothstep(depth)),
                       v3_cross(noise.potential, outward), slope);
    V3_PUT_WHERE(reached, sum, i, v3_along(V3_AT(sum, i), curl, v_set(layer->amplitude)));
}

static void kernel_add_noise(const motes_noise_layer *given, const motes_state *columns,
                             uint32_t count, float *const acceleration[3]) {
    const motes_noise_layer layer = *given;
    const motes_state state = *columns;
    float *const sum[3] = {acceleration[0], acceleration[1], acceleration[2]};
    if (layer.falloff.radius != 0) {
        for (uint32_t i = 0; i < count; i += LANES) {
            noise_add_faded(&layer, V3_AT(state.x, i), sum, i);
        }
        return;
    }
    /* Two short loops, because a CPU cannot look far enough ahead to overlap turns of one long
     * one, and would wait out each hash. */
    enum {
        RUN = 8
    };
    for (uint32_t first = 0; first < count; first += RUN * LANES) {
        noise_simplex simplices[RUN];
        for (uint32_t k = 0, i = first; k < RUN && i < count; k++, i += LANES) {
            noise_locate(&layer, V3_AT(state.x, i), &simplices[k]);
        }
        for (uint32_t k = 0, i = first; k < RUN && i < count; k++, i += LANES) {
            v3 curl = noise_over(&layer, &simplices[k]).curl;
            V3_PUT(sum, i, v3_along(V3_AT(sum, i), curl, v_set(layer.amplitude)));
        }
    }
}
