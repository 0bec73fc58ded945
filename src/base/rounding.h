/* Makes gcc round where the source says to, in a build that lacks the flags of
 * cmake/CompileOptions.cmake. Every source with floating-point arithmetic includes this, through
 * error.h or lanes.h if not directly.
 *
 * Some releases of gcc 11 to 13 pack neighbouring conversions into a vector, and then take
 * (double)(float)x to be x. See docs/architecture.md. */
#ifndef MOTES_BASE_ROUNDING_H
#define MOTES_BASE_ROUNDING_H

#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ < 14 && defined(__OPTIMIZE__) &&          \
    !defined(MOTES_HAS_ROUNDING_FLAGS)
/* Contraction too, since before gcc 12 this pragma may forget the command line's options. */
#pragma GCC optimize("no-tree-slp-vectorize", "fp-contract=off")
#endif

#endif
