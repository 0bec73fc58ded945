/* A rounding to float must survive the optimiser. This is C, and is built at -O3 both with the
 * project's flags and without them, because the C++ tests are not optimised. */
#include "base/rounding.h"

#include <stdio.h>

enum {
    COUNT = 7
};

typedef void rounder(const double *exact, double *restrict rounded, int count);

static void round_two(const double *exact, double *restrict rounded, int count) {
    (void)count;
    rounded[0] = (float)exact[0];
    rounded[1] = (float)exact[1];
}

static void round_unrolled(const double *exact, double *restrict rounded, int count) {
    (void)count;
    for (int i = 0; i < COUNT; i++) {
        rounded[i] = (float)exact[i];
    }
}

static void round_in_loop(const double *exact, double *restrict rounded, int count) {
    for (int i = 0; i < count; i++) {
        rounded[i] = (float)exact[i];
    }
}

/* The volatile pointer keeps the compiler from working out the answer in advance. */
static int fails(const char *name, rounder *volatile function, int count) {
    const double exact[COUNT] = {0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1};
    double rounded[COUNT];
    function(exact, rounded, count);
    for (int i = 0; i < count; i++) {
        if (rounded[i] != 0x1.99999ap-4) {
            printf("%s: 0.1 as a float is 0x1.99999ap-4, not %a\n", name, rounded[i]);
            return 1;
        }
    }
    return 0;
}

int main(void) {
    return fails("two values", round_two, 2) + fails("an unrolled loop", round_unrolled, COUNT) +
           fails("a loop", round_in_loop, COUNT);
}
