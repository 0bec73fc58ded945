/* What every other header shares: the version, errors, small value types and host hooks.
 *
 * Units are metres, seconds and kilograms, with y up.
 *
 * Where a struct's first field is `size`, fill an input ("def") with its _init function, and set
 * `size` to sizeof the struct in an output. A call refuses any size but this release's, so rebuild
 * a program for each new release. */
#ifndef MOTES_BASE_H
#define MOTES_BASE_H

#include <stddef.h>
#include <stdint.h>

#define MOTES_VERSION_MAJOR 0
#define MOTES_VERSION_MINOR 2
#define MOTES_VERSION_PATCH 0

#if defined(_WIN32) && defined(MOTES_EXPORTS)
#define MOTES_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define MOTES_API __attribute__((visibility("default")))
#else
#define MOTES_API
#endif

#if defined(__MINGW32__) && !defined(__clang__) /* where printf means Microsoft's, without %zu */
#define MOTES_PRINTF(format_at, arguments_at)                                                      \
    __attribute__((format(gnu_printf, format_at, arguments_at)))
#elif defined(__GNUC__)
#define MOTES_PRINTF(format_at, arguments_at)                                                      \
    __attribute__((format(printf, format_at, arguments_at)))
#else
#define MOTES_PRINTF(format_at, arguments_at)
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The version of the library that is running, such as "0.1.0". */
MOTES_API const char *motes_version(void);

/* A call that fails changes nothing, unless it ran out of memory for births: see motes_world_step.
 */
typedef enum motes_status {
    MOTES_OK = 0,
    MOTES_ERROR_ARGUMENT = 1,    /* a null pointer, or a value out of range or not finite */
    MOTES_ERROR_MEMORY = 2,      /* an allocation failed */
    MOTES_ERROR_NOT_FOUND = 3,   /* a handle or particle id names nothing that is alive */
    MOTES_ERROR_CAPACITY = 4,    /* the particles do not fit */
    MOTES_ERROR_UNSUPPORTED = 5, /* this CPU, build or release cannot do it */
    MOTES_ERROR_STATE = 6,       /* not allowed now, such as stepping from a step callback */
    MOTES_ERROR_FORMAT = 7,      /* a file or byte stream is malformed */
    MOTES_ERROR_IO = 8           /* reading or writing failed */
} motes_status;

/* A few words for a status, such as "out of memory". Never null. */
MOTES_API const char *motes_status_name(motes_status status);

/* The cause of the calling thread's latest failure, such as "emitter: rate must be between 0 and
 * 1e+12, not -1". Read it at once: like errno, a later call may change it. Never null. */
MOTES_API const char *motes_error_message(void);

/* The def field which that failure is about, such as "rate", or "" if there is none. */
MOTES_API const char *motes_error_field(void);

/* Sets the calling thread's message and returns `status`, for code built on top of motes. The
 * arguments may include motes_error_message() itself. Long messages are cut at 1,023 bytes. */
MOTES_API motes_status motes_error_set(motes_status status, const char *format, ...)
    MOTES_PRINTF(2, 3);

/* Adds two lines to that message: the line of `text` that holds the byte at `offset`, and a caret
 * under that. They are the only line breaks that a message can have. */
MOTES_API void motes_error_quote(const char *text, size_t offset);

/* That `offset`, such as the place of a fault in a rule; SIZE_MAX if nothing is quoted. */
MOTES_API size_t motes_error_offset(void);

typedef struct motes_vec3 {
    float x, y, z;
} motes_vec3;

/* A rotation. It need not have length 1; {0, 0, 0, 1} is none. */
typedef struct motes_quat {
    float x, y, z, w;
} motes_quat;

/* Each particle draws its value uniformly from [min, max]. Equal ends cost no memory. */
typedef struct motes_range {
    float min, max;
} motes_range;

typedef struct motes_vec3_range {
    motes_vec3 min, max;
} motes_vec3_range;

/* An exact rate, such as {60000, 1001}. */
typedef struct motes_ratio {
    uint32_t numerator, denominator;
} motes_ratio;

/* Give both functions, or neither for the C library's. They are called only on the thread that
 * called motes. `alignment` is a power of two; return null on failure. */
typedef struct motes_allocator {
    void *(*allocate)(void *user, size_t size, size_t alignment);
    void (*release)(void *user, void *memory, size_t size);
    void *user;
} motes_allocator;

/* A monotonic clock in nanoseconds. With a null function, the system's. */
typedef struct motes_timer {
    uint64_t (*now)(void *user);
    void *user;
} motes_timer;

typedef void motes_task(void *context, uint32_t index);

/* `run` calls task(context, i) once for each i below `count`, in any order and on any threads, and
 * returns when all have finished. Tasks never wait for each other, and need 128 KiB of stack.
 * With a null function, OpenMP does the work, or the calling thread in a build without it. */
typedef struct motes_parallel_for {
    void (*run)(void *user, motes_task *task, void *context, uint32_t count);
    void *user;
} motes_parallel_for;

#ifdef __cplusplus
}
#endif
#endif
