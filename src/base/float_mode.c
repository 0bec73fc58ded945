#include "base/float_mode.h"

#if defined(__SSE2_MATH__) || defined(_M_X64)

#include <xmmintrin.h>

enum {
    MXCSR_FLAGS = 0x3f,     /* exceptions seen so far; they change no result */
    MXCSR_STANDARD = 0x1f80 /* every trap masked, and nothing else */
};

/* Writing the register can stall the pipeline, so both functions look first. */
motes_float_mode motes_float_mode_enter(void) {
    unsigned host_mode = _mm_getcsr();
    if ((host_mode & ~(unsigned)MXCSR_FLAGS) != MXCSR_STANDARD) {
        _mm_setcsr(MXCSR_STANDARD);
    }
    return host_mode;
}

void motes_float_mode_leave(motes_float_mode host_mode) {
    if (_mm_getcsr() != host_mode) {
        _mm_setcsr((unsigned)host_mode);
    }
}

#elif defined(__aarch64__) && defined(__GNUC__)

enum {
    FPCR_STANDARD = 0
};

/* Writing the register can stall the pipeline, so look first. */
static uint64_t exchange_fpcr(uint64_t wanted) {
    uint64_t previous;
    __asm__ __volatile__("mrs %0, fpcr" : "=r"(previous));
    if (previous != wanted) {
        __asm__ __volatile__("msr fpcr, %0" : : "r"(wanted) : "memory");
    }
    return previous;
}

motes_float_mode motes_float_mode_enter(void) {
    return exchange_fpcr(FPCR_STANDARD);
}

void motes_float_mode_leave(motes_float_mode host_mode) {
    (void)exchange_fpcr(host_mode);
}

#else

#include <fenv.h>

/* The whole environment fits on most CPUs. Where it does not, only the rounding is set. */
typedef union saved_mode {
    motes_float_mode mode;
    fenv_t environment;
} saved_mode;

motes_float_mode motes_float_mode_enter(void) {
    saved_mode host = {0};
    if (sizeof host.environment <= sizeof host.mode) {
        (void)fegetenv(&host.environment);
        (void)fesetenv(FE_DFL_ENV);
    } else {
        host.mode = (motes_float_mode)fegetround();
        (void)fesetround(FE_TONEAREST);
    }
    return host.mode;
}

void motes_float_mode_leave(motes_float_mode host_mode) {
    saved_mode host = {host_mode};
    if (sizeof host.environment <= sizeof host.mode) {
        (void)fesetenv(&host.environment);
    } else {
        (void)fesetround((int)host.mode);
    }
}

#endif
