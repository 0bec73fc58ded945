#ifndef MOTES_TESTS_FUZZ_EXERCISE_H
#define MOTES_TESTS_FUZZ_EXERCISE_H

#include <motes/world.h>

/* Steps, reads, saves and restores a world that a reader has accepted. Then destroys it. */
void exercise(motes_world *world);

#endif
