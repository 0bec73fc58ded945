/* The reference kernels: plain C, one particle at a time, sharing no code with the vector ones. */

/* A force's reference also gathers the versions of its kernel. */
#define FORCE_KERNEL(kind, name, ...)                                                              \
    MOTES_FORCE_KERNELS(kind, name);                                                               \
    motes_##kind##_kernel motes_##name##_scalar, motes_##name##_sse2, motes_##name##_avx2,         \
        motes_##name##_avx512, motes_##name##_neon;                                                \
    motes_##kind##_kernel *const motes_##name##_kernels[] = {                                      \
        [MOTES_ISA_SCALAR] = motes_##name##_scalar, VECTOR_VERSIONS(name)};                        \
    void motes_##name##_scalar(__VA_ARGS__)
#ifdef MOTES_KERNELS_X86
#define VECTOR_VERSIONS(name)                                                                      \
    [MOTES_ISA_SSE2] = motes_##name##_sse2, [MOTES_ISA_AVX2] = motes_##name##_avx2,                \
    [MOTES_ISA_AVX512] = motes_##name##_avx512
#elif defined(MOTES_KERNELS_NEON)
#define VECTOR_VERSIONS(name) [MOTES_ISA_NEON] = motes_##name##_neon
#else
#define VECTOR_VERSIONS(name)
#endif

#include "kernels/reference/births/place.h"
#include "kernels/reference/births/sites.h"
#include "kernels/reference/collide/broadphase.h"
#include "kernels/reference/collide/candidates.h"
#include "kernels/reference/collide/cull.h"
#include "kernels/reference/collide/faces.h"
#include "kernels/reference/collide/respond.h"
#include "kernels/reference/collide/solids.h"
#include "kernels/reference/collide/sweep.h"
#include "kernels/reference/columns/drawing.h"
#include "kernels/reference/columns/export.h"
#include "kernels/reference/columns/hash.h"
#include "kernels/reference/columns/import.h"
#include "kernels/reference/columns/pack.h"
#include "kernels/reference/columns/vertices.h"
#include "kernels/reference/crowd/flock.h"
#include "kernels/reference/crowd/walk.h"
#include "kernels/reference/crowd/walkers.h"
#include "kernels/reference/forces/drag.h"
#include "kernels/reference/forces/field.h"
#include "kernels/reference/forces/noise.h"
#include "kernels/reference/motion/ease.h"
#include "kernels/reference/motion/fused_flight.h"
#include "kernels/reference/motion/life.h"
#include "kernels/reference/motion/stages.h"
#include "kernels/reference/rules/interpreter.h"
#include "kernels/reference/solver/bodies.h"
#include "kernels/reference/solver/contacts.h"
#include "kernels/reference/solver/distance.h"
#include "kernels/reference/solver/liquid.h"
#include "kernels/reference/solver/members.h"
#include "kernels/reference/solver/pairs.h"
#include "kernels/reference/spatial/cells.h"
#include "kernels/reference/spatial/k_nearest.h"
#include "kernels/table.h"

#define kernel_bounce_on_ground NULL
#define kernel_probe_triangles NULL

const motes_kernels motes_kernels_scalar = MOTES_KERNEL_TABLE(MOTES_ISA_SCALAR);
