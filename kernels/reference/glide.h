#include "kernels/kernels.h"
#include "kernels/vec3.h"

static motes_vec3 even_kick(motes_vec3 v, motes_even_kick kick) {
    return vec3_add(vec3_scale(v, kick.decay), kick.push);
}

static bool outside_fence(motes_vec3 x, const motes_fence *fence) {
    if (fence->kind != MOTES_FENCE_FULL) {
        return fence->kind == MOTES_FENCE_FLOOR && x.y < fence->min.y;
    }
    for (uint32_t p = 0; p < fence->plane_count; p++) {
        if (vec3_dot(fence->planes[p].normal, x) < fence->planes[p].level) {
            return true;
        }
    }
    return x.x < fence->min.x || x.y < fence->min.y || x.z < fence->min.z || x.x > fence->max.x ||
           x.y > fence->max.y || x.z > fence->max.z;
}

static void kernel_glide(const motes_glide *glide, const motes_state *state, uint32_t count,
                         uint64_t *strays) {
    memset(strays, 0, motes_mask_words(count) * sizeof *strays);
    for (uint32_t i = 0; i < count; i++) {
        motes_vec3 x = VEC3_AT(state->x, i), v = VEC3_AT(state->v, i), start = x;
        bool strayed = glide->fence->kind == MOTES_FENCE_FULL && outside_fence(x, glide->fence);
        for (uint32_t step = 0; step < glide->steps; step++) {
            if (glide->scheme != MOTES_DRIFT_KICK) {
                v = even_kick(v, glide->before);
            }
            start = x;
            x = vec3_along(x, v, glide->length);
            if (glide->scheme != MOTES_KICK_DRIFT) {
                v = even_kick(v, glide->after);
            }
            strayed = strayed || outside_fence(x, glide->fence);
        }
        float sum = x.x + x.y + x.z;
        if (glide->scheme != MOTES_KICK_DRIFT) {
            sum += v.x + v.y + v.z;
            if (glide->keep_start) {
                VEC3_PUT(state->start, i, start);
            }
        }
        if (strayed || !isfinite(sum)) {
            motes_set_bit(strays, i);
        } else {
            VEC3_PUT(state->x, i, x);
            VEC3_PUT(state->v, i, v);
        }
    }
}
