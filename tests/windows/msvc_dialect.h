/* Included before each file of the core by check_msvc_dialect. MinGW's headers need GNU C, so they
 * come first. After them the compiler claims to be MSVC, and the core takes those branches. */
#include <assert.h>
#include <fenv.h>
#include <float.h>
#include <intrin.h>
#include <inttypes.h>
#include <limits.h>
#include <malloc.h>
#include <math.h>
#include <omp.h>
#include <simde/x86/avx2.h>
#include <stdalign.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#undef __forceinline
#undef __GNUC__
#undef __clang__
#undef __MINGW32__
#undef __SSE2__
#undef __SSE2_MATH__
#undef __x86_64__
#define _MSC_VER 1930
#define __INTRIN_H /* or clang would now read its own copy as well */

/* Here, since SIMDe switches the first off. */
#pragma clang diagnostic error "-Wvla"
#pragma clang diagnostic error "-Wgnu"
#pragma clang diagnostic error "-Wpointer-arith"
