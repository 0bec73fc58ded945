/* Ends a benchmark with the library's message if a call has failed. */
#ifndef MOTES_BENCH_REQUIRE_H
#define MOTES_BENCH_REQUIRE_H

#include <motes/motes.h>

#include <stdio.h>
#include <stdlib.h>

static inline void require(motes_status status) {
    if (status != MOTES_OK) {
        (void)fprintf(stderr, "%s\n", motes_error_message());
        exit(EXIT_FAILURE);
    }
}

#endif
