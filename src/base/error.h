/* Checking the caller's input. Each check that fails sets the thread's error message. */
#ifndef MOTES_BASE_ERROR_H
#define MOTES_BASE_ERROR_H

#include "base/rounding.h"

#include <motes/base.h>

#ifdef __clang_analyzer__
/* The analyzer sees one file at a time, and would suppose that a failure can return MOTES_OK. */
static inline motes_status motes_first_status(motes_status first, motes_status second) {
    (void)second;
    return first;
}
#define motes_error_set(status, ...)                                                               \
    motes_first_status(status, motes_error_set(status, __VA_ARGS__))
#endif

/* The largest magnitude accepted for any value, so that its square is still a finite float. */
#define MOTES_HUGE 1e18

#define MOTES_TRY(call)                                                                            \
    do {                                                                                           \
        motes_status try_status = (call);                                                          \
        if (try_status != MOTES_OK) {                                                              \
            return try_status;                                                                     \
        }                                                                                          \
    } while (0)

#define MOTES_REQUIRE(pointer)                                                                     \
    do {                                                                                           \
        if (!(pointer)) {                                                                          \
            motes_error_set(MOTES_ERROR_ARGUMENT, "%s: %s is null", __func__, #pointer);           \
            return MOTES_ERROR_ARGUMENT;                                                           \
        }                                                                                          \
    } while (0)

/* Fails with MOTES_ERROR_ARGUMENT and "<owner>: <field> <text>". `field` must be a literal. */
motes_status motes_refuse(const char *owner, const char *field, const char *format, ...)
    MOTES_PRINTF(3, 4);

enum {
    MOTES_NAME_SIZE = 32
};

/* For the name of a channel or a parameter. It reads at most MOTES_NAME_SIZE bytes. */
motes_status motes_check_name(const char *owner, const char *name);

/* NaN is never in range. */
motes_status motes_check_range(const char *owner, const char *field, double value, double min,
                               double max);

#endif
