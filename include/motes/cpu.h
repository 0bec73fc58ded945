/* Instruction sets and threads. Neither changes a single bit of a simulation. */
#ifndef MOTES_CPU_H
#define MOTES_CPU_H

#include <motes/base.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum motes_isa {
    MOTES_ISA_AUTO = 0,   /* the fastest available */
    MOTES_ISA_SCALAR = 1, /* the plain C reference */
    MOTES_ISA_SSE2 = 2,
    MOTES_ISA_AVX2 = 3,
    MOTES_ISA_NEON = 4,
    MOTES_ISA_AVX512 = 5 /* Intel's from Ice Lake on, and AMD's from Zen 4 on */
} motes_isa;

/* "auto", "scalar", "sse2", "avx2", "neon" or "avx512"; null for any other value. */
MOTES_API const char *motes_isa_name(motes_isa isa);

/* 1 if this build has kernels for `isa` and this CPU runs them, else 0. */
MOTES_API int motes_isa_available(motes_isa isa);

/* What MOTES_ISA_AUTO picks on this CPU. */
MOTES_API motes_isa motes_isa_best(void);

/* The threads that a world uses by default: the CPUs that the process may run on, capped by its
 * container's CPU quota and by OMP_NUM_THREADS. 1 in a build without OpenMP. */
MOTES_API uint32_t motes_default_threads(void);

/* 1 if the library was built with OpenMP, else 0. */
MOTES_API int motes_has_openmp(void);

#ifdef __cplusplus
}
#endif
#endif
