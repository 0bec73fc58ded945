/* VECTOR marks a part of a kernel. Each is inlined, so that constant arguments choose its code. In
 * a build for debugging or with sanitizers, that would only take minutes to compile. */
#ifndef MOTES_KERNELS_VECTOR_INLINE_H
#define MOTES_KERNELS_VECTOR_INLINE_H

#ifdef _MSC_VER
#define VECTOR static __forceinline
#elif defined(__OPTIMIZE__) && !defined(MOTES_NO_FORCED_INLINE)
#define VECTOR static inline __attribute__((always_inline))
#else
#define VECTOR static inline
#endif

#endif
