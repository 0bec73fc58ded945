/* Keeps an input from opening files outside one folder, and its world from taking much memory. */
#ifndef MOTES_TESTS_FUZZ_SANDBOX_H
#define MOTES_TESTS_FUZZ_SANDBOX_H

#include <motes/world.h>

#include <stdbool.h>

#define EXPECT(promise) ((promise) ? (void)0 : sandbox_fail(#promise))
_Noreturn void sandbox_fail(const char *promise);

/* Whether a call succeeded. One that did not must have said why. */
bool succeeded(motes_status status);

bool sandbox_enter(const char *folder);

/* The path of a file in the folder, until the next call of either. */
const char *sandbox_path(const char *name);
const char *sandbox_write(const char *name, const void *bytes, size_t size);

/* One thread, and an allocator that soon runs out. */
motes_world_def sandbox_host(void);
size_t sandbox_held(void);

#endif
