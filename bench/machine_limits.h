/* Loops that do nothing but move memory or multiply and add, as fast as this CPU can. */
#ifndef MOTES_BENCH_MACHINE_LIMITS_H
#define MOTES_BENCH_MACHINE_LIMITS_H

#include "peers.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Reads and rewrites the six arrays side by side. Returns the bytes read and written. */
double motes_limit_stream(const motes_peer *peer, int threads);

/* Uses the widest vectors, and fused multiply-adds, which count as two. Returns the operations. */
double motes_limit_multiply_add(int threads);

#ifdef __cplusplus
}
#endif
#endif
