#include "machine_limits.h"

enum {
#if defined(__AVX512F__)
    VECTOR_BYTES = 64,
#elif defined(__AVX__)
    VECTOR_BYTES = 32,
#else
    VECTOR_BYTES = 16,
#endif
    LANES = VECTOR_BYTES / sizeof(float),
    LINE = 16,
    AHEAD = 256,
    CHAINS = 12, /* enough to hide the latency of each, and few enough to stay in registers */
    ROUNDS = 100000
};

typedef float vector __attribute__((vector_size(VECTOR_BYTES), may_alias));

double motes_limit_stream(const motes_peer *peer, int threads) {
    float *const arrays[] = {peer->x, peer->y, peer->z, peer->vx, peer->vy, peer->vz};
    const size_t count = peer->count;
    (void)threads;
#pragma omp parallel for num_threads(threads) schedule(static) firstprivate(arrays)
    for (size_t line = 0; line < count; line += LINE) {
        for (int a = 0; a < 6; a++) {
            __builtin_prefetch(arrays[a] + line + AHEAD, 1);
            for (size_t i = 0; i < LINE; i += LANES) {
                *(vector *)(arrays[a] + line + i) += 1;
            }
        }
    }
    return 2.0 * 6 * sizeof(float) * (double)count;
}

static void multiply_add(void) {
    volatile float unknown = 0.5f; /* so that the compiler can neither work it out nor drop it */
    const vector factor = (vector){0} + unknown, term = factor + unknown;
    vector sums[CHAINS];
    for (int c = 0; c < CHAINS; c++) {
        sums[c] = factor * unknown;
    }
    for (int round = 0; round < ROUNDS; round++) {
        for (int c = 0; c < CHAINS; c++) {
            sums[c] = sums[c] * factor + term;
        }
    }
    for (int c = 0; c < CHAINS; c++) {
        volatile vector result = sums[c];
        (void)result;
    }
}

double motes_limit_multiply_add(int threads) {
#pragma omp parallel for num_threads(threads) schedule(static)
    for (int thread = 0; thread < threads; thread++) {
        multiply_add();
    }
    return 2.0 * LANES * CHAINS * ROUNDS * threads;
}
