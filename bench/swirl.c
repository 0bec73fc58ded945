/* The rule of scenes/rule_swirl.yaml and its step, in one loop of intrinsics. */
#include "peers.h"

#ifdef __AVX512F__
#include <immintrin.h>
typedef __m512 wide;
#define WIDE(name) _mm512_##name##_ps
#else
#include <simde/x86/fma.h>
typedef simde__m256 wide;
#define WIDE(name) simde_mm256_##name##_ps
#endif

enum {
    AHEAD = 256 /* floats to prefetch */
};

static const float step_length = 1.0f / 60, height = 12, pull = 40, swirl = 3, drag = 0.05f;

static wide dot(const wide a[3], wide plus) {
    return WIDE(fmadd)(a[0], a[0], WIDE(fmadd)(a[1], a[1], WIDE(fmadd)(a[2], a[2], plus)));
}

static void step_vector(float *const x[3], float *const v[3], size_t i) {
    const wide zero = WIDE(setzero)(), one = WIDE(set1)(1), dt = WIDE(set1)(step_length);
    wide way[3], velocity[3], acceleration[3];
    for (int axis = 0; axis < 3; axis++) {
        __builtin_prefetch(x[axis] + i + AHEAD, 1);
        __builtin_prefetch(v[axis] + i + AHEAD, 1);
        way[axis] = WIDE(sub)(axis == 1 ? WIDE(set1)(height) : zero, WIDE(load)(x[axis] + i));
        velocity[axis] = WIDE(load)(v[axis] + i);
    }
    const wide nearness = WIDE(div)(one, WIDE(sqrt)(dot(way, one)));
    const wide inward = WIDE(mul)(WIDE(set1)(pull), nearness),
               around = WIDE(mul)(WIDE(set1)(swirl), nearness),
               slowing = WIDE(mul)(WIDE(set1)(drag), WIDE(sqrt)(dot(velocity, zero)));
    for (int axis = 0; axis < 3; axis++) {
        acceleration[axis] = WIDE(fnmadd)(velocity[axis], slowing, WIDE(mul)(way[axis], inward));
    }
    acceleration[0] = WIDE(fmadd)(way[2], around, acceleration[0]);
    acceleration[2] = WIDE(fnmadd)(way[0], around, acceleration[2]);
    for (int axis = 0; axis < 3; axis++) {
        const wide speed = WIDE(fmadd)(acceleration[axis], dt, velocity[axis]);
        WIDE(store)(v[axis] + i, speed);
        WIDE(store)(x[axis] + i, WIDE(fmadd)(speed, dt, WIDE(load)(x[axis] + i)));
    }
}

void motes_peer_intrinsic_swirl(motes_peer *peer, int steps, int threads) {
    float *const x[3] = {peer->x, peer->y, peer->z}, *const v[3] = {peer->vx, peer->vy, peer->vz};
    const size_t count = peer->count;
    (void)threads; /* in a build without OpenMP */
    for (int step = 0; step < steps; step++, peer->step++) {
#pragma omp parallel for num_threads(threads) schedule(static) firstprivate(x, v)
        for (size_t i = 0; i < count; i += sizeof(wide) / sizeof(float)) {
            step_vector(x, v, i);
        }
    }
}
