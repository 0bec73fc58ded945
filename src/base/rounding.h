/* Makes gcc round where the source says to, in a build that lacks the flags of
 * cmake/CompileOptions.cmake. Every source with floating-point arithmetic includes this, through
 * error.h or lanes.h if not directly.
 *
 * Some releases of gcc 11 to 13 pack neighbouring conversions into a vector, and then take
 * (double)(float)x to be x. The fault is in the straight-line (SLP) vectoriser, so the loop
 * vectoriser stays on. On x86-64, 11.4 has it at -O3, and 12.2 and 12.3 at -O2 too. 9.5, 10.4,
 * 12.4, 13.2, 13.4, 14.4 and 15.3 do not, nor 12.2 for AArch64, nor clang 14. */
#ifndef MOTES_BASE_ROUNDING_H
#define MOTES_BASE_ROUNDING_H

#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ < 14 && defined(__OPTIMIZE__) &&          \
    !defined(MOTES_HAS_ROUNDING_FLAGS)
/* Contraction too, since before gcc 12 this pragma may forget the command line's options. */
#pragma GCC optimize("no-tree-slp-vectorize", "fp-contract=off")
#endif

#endif
