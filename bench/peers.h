/* What an expert would write by hand for each scene: built for this very CPU, and free to fuse
 * multiplies and adds. The constants are those of scenes/. */
#ifndef MOTES_BENCH_PEERS_H
#define MOTES_BENCH_PEERS_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct motes_peer {
    float *x, *y, *z, *vx, *vy, *vz;
    int32_t *death_step; /* the fountain's only */
    size_t count;
    int32_t step;
} motes_peer;

/* `count` is rounded up to a whole vector. Both return 0 if there is no memory. */
int motes_peer_create_ballistic(motes_peer *peer, size_t count);
int motes_peer_create_fountain(motes_peer *peer, size_t count);
void motes_peer_destroy(motes_peer *peer);

/* A loop takes `steps` steps. Each fountain bounces with a mask, and respawns the dead in place. */
typedef void motes_peer_loop(motes_peer *peer, int steps, int threads);

/* The baseline: separate arrays under `omp simd`. */
motes_peer_loop motes_peer_simd_ballistic, motes_peer_simd_fountain;

motes_peer_loop motes_peer_intrinsic_ballistic, motes_peer_intrinsic_fountain;

/* The rule of scenes/rule_swirl.yaml, in the widest vectors that the CPU has. */
motes_peer_loop motes_peer_intrinsic_swirl;

/* Only with MOTES_BENCH_ISPC. These take 4 or 8 steps in one pass. */
motes_peer_loop motes_peer_ispc_ballistic, motes_peer_ispc_fountain;

/* A ballistic step that writes the interpolated positions as packed vertices in the same loop. */
void motes_peer_step_and_export(const motes_peer *peer, float alpha, float *vertices);

#ifdef __cplusplus
}
#endif
#endif
