/* Puts right the sizes and checksums that would turn nearly every changed input away. */
#ifndef MOTES_TESTS_FUZZ_SEALS_H
#define MOTES_TESTS_FUZZ_SEALS_H

#include <stddef.h>
#include <stdint.h>

void seal_snapshot(char *bytes, size_t size);
void seal_checkpoint(char *bytes, size_t size, uint64_t fingerprint);
/* Also shortens prewarms, which may ask for an hour of steps. */
void seal_replay(char *bytes, size_t size);
void seal_shard(char *bytes, size_t size);
void seal_png(char *bytes, size_t size);

#endif
