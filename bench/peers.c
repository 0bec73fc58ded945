#include "peers.h"

#include <simde/x86/avx2.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

#ifdef __linux__
#include <sys/mman.h>
#endif

enum {
    LANES = 8,
    LINE = 16,    /* floats */
    AHEAD = 256,  /* floats to prefetch */
    BLOCK = 1024, /* particles that stay in L1 */
    ARRAYS = 7,
    PAGE = 4096,
    HUGE_PAGE = 2 << 20,
    /* Arrays that start at the same place in a page would compete for the same cache sets. */
    STAGGER = 9 * 64
};

static const float step_rate = 60;
static const float step_length = 1.0f / 60;
static const float fall = -9.81f / 60;
static const float drag_rate = 0.1f;
static const float restitution = 0.5f;
static const float friction = 0.2f;

static size_t round_up(size_t size, size_t unit) {
    return (size + unit - 1) / unit * unit;
}

/* On huge pages, as the library's arrays are. */
static int allocate(motes_peer *peer, size_t count) {
    count = round_up(count, LINE);
    size_t pitch = (round_up(count * sizeof(float), PAGE) + STAGGER) / sizeof(float);
    size_t size = round_up((ARRAYS * pitch + AHEAD) * sizeof(float), HUGE_PAGE);
    float *block = aligned_alloc(HUGE_PAGE, size);
    if (!block) {
        return 0;
    }
#ifdef MADV_HUGEPAGE
    (void)madvise(block, size, MADV_HUGEPAGE);
#endif
    *peer = (motes_peer){.x = block,
                         .y = block + pitch,
                         .z = block + 2 * pitch,
                         .vx = block + 3 * pitch,
                         .vy = block + 4 * pitch,
                         .vz = block + 5 * pitch,
                         .death_step = (int32_t *)(block + 6 * pitch),
                         .count = count};
    return 1;
}

void motes_peer_destroy(motes_peer *peer) {
    free(peer->x);
    memset(peer, 0, sizeof *peer);
}

/* A linear congruential generator, started from a hash of the particle's place and the step. */
static uint64_t seed_for(size_t index, int32_t step) {
    uint64_t seed = ((uint64_t)step << 32 | index) * 0x9e3779b97f4a7c15u;
    return seed ^ seed >> 29;
}

static float draw(uint64_t *state, float min, float max) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return min + (max - min) * 0x1p-24f * (float)(int32_t)(*state >> 40);
}

static void launch(const motes_peer *peer, size_t i, uint64_t *random) {
    peer->vx[i] = draw(random, -2, 2);
    peer->vy[i] = draw(random, 8, 12);
    peer->vz[i] = draw(random, -2, 2);
}

int motes_peer_create_ballistic(motes_peer *peer, size_t count) {
    if (!allocate(peer, count)) {
        return 0;
    }
    for (size_t i = 0; i < peer->count; i++) {
        uint64_t random = seed_for(i, 0);
        launch(peer, i, &random);
        peer->x[i] = draw(&random, -10, 10);
        peer->y[i] = draw(&random, 9, 11);
        peer->z[i] = draw(&random, -10, 10);
    }
    return 1;
}

static void step_simd_ballistic(motes_peer *peer, int threads) {
    float *x = peer->x, *y = peer->y, *z = peer->z;
    float *vx = peer->vx, *vy = peer->vy, *vz = peer->vz;
    size_t count = peer->count;
    float keep = expf(-drag_rate * step_length);
    (void)threads; /* in a build without OpenMP */
#pragma omp parallel for simd num_threads(threads) schedule(simd                                   \
                                                            : static)                              \
    firstprivate(x, y, z, vx, vy, vz, keep)
    for (size_t i = 0; i < count; i++) {
        float new_vx = vx[i] * keep;
        float new_vy = vy[i] * keep + fall;
        float new_vz = vz[i] * keep;
        vx[i] = new_vx;
        vy[i] = new_vy;
        vz[i] = new_vz;
        x[i] += new_vx * step_length;
        y[i] += new_vy * step_length;
        z[i] += new_vz * step_length;
    }
}

void motes_peer_step_and_export(const motes_peer *peer, float alpha, float *vertices) {
    const motes_peer p = *peer;
    float keep = expf(-drag_rate * step_length), lead = alpha * step_length;
#pragma omp simd
    for (size_t i = 0; i < p.count; i++) {
        float x = p.x[i], y = p.y[i], z = p.z[i];
        float vx = p.vx[i] * keep, vy = p.vy[i] * keep + fall, vz = p.vz[i] * keep;
        p.vx[i] = vx;
        p.vy[i] = vy;
        p.vz[i] = vz;
        p.x[i] = x + vx * step_length;
        p.y[i] = y + vy * step_length;
        p.z[i] = z + vz * step_length;
        vertices[3 * i] = x + vx * lead;
        vertices[3 * i + 1] = y + vy * lead;
        vertices[3 * i + 2] = z + vz * lead;
    }
}

static void respawn(const motes_peer *peer, size_t i) {
    uint64_t random = seed_for(i, peer->step);
    launch(peer, i, &random);
    peer->x[i] = 0;
    peer->y[i] = 1;
    peer->z[i] = 0;
    peer->death_step[i] = peer->step + (int32_t)(draw(&random, 2, 4) * step_rate + 0.5f);
}

int motes_peer_create_fountain(motes_peer *peer, size_t count) {
    if (!allocate(peer, count)) {
        return 0;
    }
    for (size_t i = 0; i < peer->count; i++) {
        respawn(peer, i);
        /* The first deaths follow the steady fountain's time left to live, or else the particles
         * would rise and fall in waves. */
        uint64_t random = seed_for(i, -1);
        float life = sqrtf(draw(&random, 2 * 2, 4 * 4));
        peer->death_step[i] = 1 + (int32_t)(draw(&random, 0, life) * step_rate);
    }
    return 1;
}

static void move_block(motes_peer p, size_t first, size_t end, float keep) {
#pragma omp simd
    for (size_t i = first; i < end; i++) {
        float vx = p.vx[i] * keep, vy = p.vy[i] * keep + fall, vz = p.vz[i] * keep;
        float y = p.y[i] + vy * step_length;
        float sliding = 1 + friction * (1 + restitution) * vy / sqrtf(vx * vx + vz * vz + 1e-12f);
        float kept = y < 0 ? fmaxf(sliding, 0) : 1;
        p.vx[i] = vx * kept;
        p.vy[i] = vy * (y < 0 ? -restitution : 1);
        p.vz[i] = vz * kept;
        p.x[i] += vx * kept * step_length;
        p.y[i] = fmaxf(y, 0);
        p.z[i] += vz * kept * step_length;
    }
}

static void respawn_dead_in_line(const motes_peer *peer, size_t first) {
    unsigned dead = 0;
#pragma omp simd reduction(| : dead)
    for (unsigned i = 0; i < LINE; i++) {
        dead |= (unsigned)(peer->death_step[first + i] == peer->step) << i;
    }
    for (; dead; dead &= dead - 1) {
        respawn(peer, first + (size_t)__builtin_ctz(dead));
    }
}

static void step_simd_fountain(motes_peer *peer, int threads) {
    motes_peer arrays = *peer; /* a private copy stays in registers across the stores */
    float keep = expf(-drag_rate * step_length);
    (void)threads;
#pragma omp parallel for num_threads(threads) schedule(static) firstprivate(arrays, keep)
    for (size_t first = 0; first < arrays.count; first += BLOCK) {
        size_t end = first + BLOCK < arrays.count ? first + BLOCK : arrays.count;
        move_block(arrays, first, end, keep);
        for (size_t i = first; i < end; i += LINE) {
            respawn_dead_in_line(&arrays, i);
        }
    }
}

typedef simde__m256 wide;

static wide splat(float value) {
    return simde_mm256_set1_ps(value);
}

static wide multiply_add(wide a, float b, wide c) {
    return simde_mm256_add_ps(simde_mm256_mul_ps(a, splat(b)), c);
}

static void fly_line(float *x, float *v, float keep, float gain) {
    __builtin_prefetch(x + AHEAD, 1);
    __builtin_prefetch(v + AHEAD, 1);
    for (int i = 0; i < LINE; i += LANES) {
        wide speed = multiply_add(simde_mm256_load_ps(v + i), keep, splat(gain));
        simde_mm256_store_ps(v + i, speed);
        simde_mm256_store_ps(x + i, multiply_add(speed, step_length, simde_mm256_load_ps(x + i)));
    }
}

static void step_intrinsic_ballistic(motes_peer *peer, int threads) {
    motes_peer arrays = *peer;
    float keep = expf(-drag_rate * step_length);
    (void)threads;
#pragma omp parallel for num_threads(threads) schedule(static) firstprivate(arrays, keep)
    for (size_t i = 0; i < arrays.count; i += LINE) {
        fly_line(arrays.x + i, arrays.vx + i, keep, 0);
        fly_line(arrays.y + i, arrays.vy + i, keep, fall);
        fly_line(arrays.z + i, arrays.vz + i, keep, 0);
    }
}

/* The share of its speed along the floor that a particle keeps under Coulomb friction. */
static wide kept_by_friction(wide vx, wide vy, wide vz) {
    wide squared = simde_mm256_add_ps(simde_mm256_mul_ps(vx, vx), simde_mm256_mul_ps(vz, vz));
    wide inverse_speed = simde_mm256_rsqrt_ps(simde_mm256_add_ps(squared, splat(1e-12f)));
    wide kept =
        multiply_add(simde_mm256_mul_ps(vy, inverse_speed), friction * (1 + restitution), splat(1));
    return simde_mm256_max_ps(kept, splat(0));
}

static void move_vector(const motes_peer *peer, size_t i, float keep) {
    wide vx = simde_mm256_mul_ps(simde_mm256_load_ps(peer->vx + i), splat(keep));
    wide vy = multiply_add(simde_mm256_load_ps(peer->vy + i), keep, splat(fall));
    wide vz = simde_mm256_mul_ps(simde_mm256_load_ps(peer->vz + i), splat(keep));
    wide y = multiply_add(vy, step_length, simde_mm256_load_ps(peer->y + i));

    /* The sign of y is the mask. */
    wide kept = simde_mm256_blendv_ps(splat(1), kept_by_friction(vx, vy, vz), y);
    vx = simde_mm256_mul_ps(vx, kept);
    vz = simde_mm256_mul_ps(vz, kept);
    vy = simde_mm256_blendv_ps(vy, simde_mm256_mul_ps(vy, splat(-restitution)), y);

    wide x = multiply_add(vx, step_length, simde_mm256_load_ps(peer->x + i));
    wide z = multiply_add(vz, step_length, simde_mm256_load_ps(peer->z + i));
    simde_mm256_store_ps(peer->x + i, x);
    simde_mm256_store_ps(peer->y + i, simde_mm256_max_ps(y, splat(0)));
    simde_mm256_store_ps(peer->z + i, z);
    simde_mm256_store_ps(peer->vx + i, vx);
    simde_mm256_store_ps(peer->vy + i, vy);
    simde_mm256_store_ps(peer->vz + i, vz);
}

static void respawn_dead_in_vector(const motes_peer *peer, size_t i) {
    simde__m256i death_step = simde_mm256_loadu_si256(peer->death_step + i);
    simde__m256i is_dead = simde_mm256_cmpeq_epi32(death_step, simde_mm256_set1_epi32(peer->step));
    unsigned dead = (unsigned)simde_mm256_movemask_ps(simde_mm256_castsi256_ps(is_dead));
    for (; dead; dead &= dead - 1) {
        respawn(peer, i + (size_t)__builtin_ctz(dead));
    }
}

static void step_intrinsic_fountain(motes_peer *peer, int threads) {
    motes_peer arrays = *peer;
    float keep = expf(-drag_rate * step_length);
    (void)threads;
#pragma omp parallel for num_threads(threads) schedule(static) firstprivate(arrays, keep)
    for (size_t i = 0; i < arrays.count; i += LANES) {
        move_vector(&arrays, i, keep);
        respawn_dead_in_vector(&arrays, i);
    }
}

static void repeat(void (*step)(motes_peer *, int), motes_peer *peer, int steps, int threads) {
    for (int i = 0; i < steps; i++) {
        peer->step++;
        step(peer, threads);
    }
}

void motes_peer_simd_ballistic(motes_peer *peer, int steps, int threads) {
    repeat(step_simd_ballistic, peer, steps, threads);
}

void motes_peer_simd_fountain(motes_peer *peer, int steps, int threads) {
    repeat(step_simd_fountain, peer, steps, threads);
}

void motes_peer_intrinsic_ballistic(motes_peer *peer, int steps, int threads) {
    repeat(step_intrinsic_ballistic, peer, steps, threads);
}

void motes_peer_intrinsic_fountain(motes_peer *peer, int steps, int threads) {
    repeat(step_intrinsic_fountain, peer, steps, threads);
}

#ifdef MOTES_BENCH_ISPC
typedef void ispc_pass(const motes_peer *peer, int32_t first, int32_t end, int32_t steps);
ispc_pass motes_ispc_ballistic, motes_ispc_fountain;

static void spread(ispc_pass *pass, motes_peer *peer, int steps, int threads) {
    size_t lines = peer->count / LINE, shares = (size_t)threads;
    while (steps > 0) {
        int fused = steps >= 8 ? 8 : steps >= 4 ? 4 : 1;
#pragma omp parallel for num_threads(threads) schedule(static)
        for (size_t i = 0; i < shares; i++) {
            pass(peer, (int32_t)(lines * i / shares * LINE),
                 (int32_t)(lines * (i + 1) / shares * LINE), fused);
        }
        peer->step += fused;
        steps -= fused;
    }
}

void motes_peer_ispc_ballistic(motes_peer *peer, int steps, int threads) {
    spread(motes_ispc_ballistic, peer, steps, threads);
}

void motes_peer_ispc_fountain(motes_peer *peer, int steps, int threads) {
    spread(motes_ispc_fountain, peer, steps, threads);
}
#endif
