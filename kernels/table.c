/* Choosing a kernel table. This file is built for the baseline CPU. */
#include "kernels/table.h"

#ifdef MOTES_KERNELS_X86
/* Also false where the operating system does not save the wide registers. */
static bool has_avx2(void) {
#ifdef _MSC_VER
    int basic[4], extended[4];
    __cpuid(basic, 1);
    __cpuidex(extended, 7, 0);
    bool saves_wide = (basic[2] >> 27 & 3) == 3 && (_xgetbv(0) & 6) == 6;
    return saves_wide && (extended[1] >> 5 & 1);
#else
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("popcnt");
#endif
}

/* No kernel uses VBMI2. It rules out the first CPUs with AVX-512, which lower their clock for it
 * and would slow the rest of the host. */
static bool has_avx512(void) {
    if (!has_avx2()) {
        return false;
    }
#ifdef _MSC_VER
    int extended[4];
    __cpuidex(extended, 7, 0);
    return (_xgetbv(0) & 0xe0) == 0xe0 && (extended[1] >> 16 & 3) == 3 && (extended[2] >> 6 & 1);
#else
    return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
           __builtin_cpu_supports("avx512vbmi2");
#endif
}
#endif

const motes_kernels *motes_kernels_for(motes_isa isa) {
    /* Fastest first. */
    const motes_kernels *const tables[] = {
#ifdef MOTES_KERNELS_X86
        has_avx512() ? &motes_kernels_avx512 : NULL, has_avx2() ? &motes_kernels_avx2 : NULL,
        &motes_kernels_sse2,
#elif defined(MOTES_KERNELS_NEON)
        &motes_kernels_neon,
#endif
        &motes_kernels_scalar};
    for (size_t i = 0; i < sizeof tables / sizeof(const motes_kernels *); i++) {
        if (tables[i] && (isa == MOTES_ISA_AUTO || isa == tables[i]->isa)) {
            return tables[i];
        }
    }
    return NULL;
}

const char *motes_isa_name(motes_isa isa) {
    static const char *const names[] = {"auto", "scalar", "sse2", "avx2", "neon", "avx512"};
    return (size_t)isa < sizeof names / sizeof *names ? names[isa] : NULL;
}

int motes_isa_available(motes_isa isa) {
    return motes_kernels_for(isa) != NULL;
}

motes_isa motes_isa_best(void) {
    const motes_kernels *best = motes_kernels_for(MOTES_ISA_AUTO);
    return best ? best->isa : MOTES_ISA_SCALAR;
}
