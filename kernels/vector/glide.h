/* Whole steps under even forces, with two vectors of particles held in registers. Two are enough to
 * hide the latency of multiply-then-add, and three would not fit in sixteen registers. */
#include "kernels/kernels.h"
#include "kernels/vector/vec3.h"

#include <math.h>

enum {
    PREFETCH_LANES = 256
};

typedef struct glider {
    v3 x, v;
    vf clearance; /* the least so far: the height for a floor, else the distance to the fence */
} glider;

VECTOR v3 even_kick(v3 v, const motes_even_kick *kick) {
    return v3_add(v3_scale(v, v_set(kick->decay)), v3_set(kick->push));
}

VECTOR vf fence_clearance(v3 x, const motes_fence *fence) {
    v3 above = v3_sub(x, v3_set(fence->min)), below = v3_sub(v3_set(fence->max), x);
    vf least =
        v_min(v_min(v_min(above.x, below.x), v_min(above.y, below.y)), v_min(above.z, below.z));
    for (uint32_t p = 0; p < fence->plane_count; p++) {
        const motes_half_space *plane = &fence->planes[p];
        least = v_min(v_sub(v3_dot(v3_set(plane->normal), x), v_set(plane->level)), least);
    }
    return least;
}

VECTOR glider glider_load(const motes_state *state, uint32_t i, const motes_fence *fence,
                          motes_fence_kind kind) {
    glider g = {V3_AT(state->x, i), V3_AT(state->v, i), v_set(INFINITY)};
    if (kind == MOTES_FENCE_FULL) {
        g.clearance = fence_clearance(g.x, fence);
    }
    return g;
}

VECTOR glider glider_step(glider g, const motes_glide *glide, motes_scheme scheme,
                          motes_fence_kind kind) {
    if (scheme != MOTES_DRIFT_KICK) {
        g.v = even_kick(g.v, &glide->before);
    }
    g.x = v3_along(g.x, g.v, v_set(glide->length));
    if (scheme != MOTES_KICK_DRIFT) {
        g.v = even_kick(g.v, &glide->after);
    }
    if (kind == MOTES_FENCE_FLOOR) {
        g.clearance = v_min(g.x.y, g.clearance);
    } else if (kind == MOTES_FENCE_FULL) {
        g.clearance = v_min(fence_clearance(g.x, glide->fence), g.clearance);
    }
    return g;
}

/* Returns the bits of the lanes that stayed inside, which are the only ones stored. */
VECTOR uint32_t glider_store(glider g, const motes_state *state, uint32_t i, float floor_level,
                             motes_scheme scheme, motes_fence_kind kind) {
    vf sum = v_add(v_add(g.x.x, g.x.y), g.x.z);
    if (scheme != MOTES_KICK_DRIFT) {
        sum = v_add(sum, v_add(v_add(g.v.x, g.v.y), g.v.z));
    }
    vf inside = v_less(v_abs(sum), v_set(INFINITY));
    if (kind != MOTES_FENCE_NONE) {
        vf level = kind == MOTES_FENCE_FLOOR ? v_set(floor_level) : v_zero();
        inside = v_unless(v_less(g.clearance, level), inside);
    }
    uint32_t bits = v_bits(inside);
    /* With a fence, strays are too common and too random for a branch. */
    if (kind != MOTES_FENCE_NONE || bits != ALL_LANES) {
        g.x = v3_select(inside, g.x, V3_AT(state->x, i));
        g.v = v3_select(inside, g.v, V3_AT(state->v, i));
    }
    V3_PUT(state->x, i, g.x);
    V3_PUT(state->v, i, g.v);
    return bits;
}

VECTOR void prefetch_three(float *const columns[3], uint32_t i) {
    for (int axis = 0; axis < 3; axis++) {
        /* An integer, because the address may lie past the end of the array. */
        v_prefetch((uintptr_t)columns[axis] + (i + (size_t)PREFETCH_LANES) * sizeof(float));
    }
}

VECTOR void glide_as(const motes_glide *given, const motes_state *columns, uint32_t count,
                     uint64_t *strays, motes_scheme scheme, motes_fence_kind kind) {
    /* Copies, which the stores below cannot be taken to alias. */
    const motes_glide glide = *given;
    const motes_state state = *columns;
    const float floor_level = glide.fence->min.y;
    const bool keep_start = scheme != MOTES_KICK_DRIFT && glide.keep_start;
    const uint32_t plain_steps = glide.steps - keep_start;

    for (uint32_t word = 0; word < motes_mask_words(count); word++) {
        uint64_t stayed = 0;
        uint32_t end = count - word * 64 < 64 ? count : word * 64 + 64;
        for (uint32_t i = word * 64; i < end; i += 2 * LANES) {
            prefetch_three(state.x, i);
            prefetch_three(state.v, i);
            glider a = glider_load(&state, i, glide.fence, kind);
            glider b = glider_load(&state, i + LANES, glide.fence, kind);
            for (uint32_t step = 0; step < plain_steps; step++) {
                a = glider_step(a, &glide, scheme, kind);
                b = glider_step(b, &glide, scheme, kind);
            }
            if (keep_start) {
                prefetch_three(state.start, i);
                V3_PUT(state.start, i, a.x);
                V3_PUT(state.start, i + LANES, b.x);
                a = glider_step(a, &glide, scheme, kind);
                b = glider_step(b, &glide, scheme, kind);
            }
            uint32_t bits = glider_store(a, &state, i, floor_level, scheme, kind);
            bits |= glider_store(b, &state, i + LANES, floor_level, scheme, kind) << LANES;
            stayed |= (uint64_t)bits << (i % 64);
        }
        strays[word] = ~stayed & motes_bits_below(count, word);
    }
}

VECTOR void glide_in_fence(const motes_glide *glide, const motes_state *state, uint32_t count,
                           uint64_t *strays, motes_scheme scheme) {
    if (glide->fence->kind == MOTES_FENCE_NONE) {
        glide_as(glide, state, count, strays, scheme, MOTES_FENCE_NONE);
    } else if (glide->fence->kind == MOTES_FENCE_FLOOR) {
        glide_as(glide, state, count, strays, scheme, MOTES_FENCE_FLOOR);
    } else {
        glide_as(glide, state, count, strays, scheme, MOTES_FENCE_FULL);
    }
}

static void kernel_glide(const motes_glide *glide, const motes_state *state, uint32_t count,
                         uint64_t *strays) {
    if (glide->scheme == MOTES_KICK_DRIFT) {
        glide_in_fence(glide, state, count, strays, MOTES_KICK_DRIFT);
    } else if (glide->scheme == MOTES_DRIFT_KICK) {
        glide_in_fence(glide, state, count, strays, MOTES_DRIFT_KICK);
    } else {
        glide_in_fence(glide, state, count, strays, MOTES_KICK_DRIFT_KICK);
    }
}
