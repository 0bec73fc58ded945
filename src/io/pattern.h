/* Paths with a place for the frame number: ####, %04d or $F4. */
#ifndef MOTES_IO_PATTERN_H
#define MOTES_IO_PATTERN_H

#include "io/output.h"

/* `numbered` learns whether the frame number was used. Errors: ARGUMENT for too long a path. */
motes_status motes_pattern_expand(const char *pattern, int32_t frame, char path[MOTES_PATH_SIZE],
                                  bool *numbered);

/* The pattern of one shard's frames, which for one shard in all is `pattern`. Errors: ARGUMENT. */
motes_status motes_pattern_of_shard(const char *pattern, uint32_t index, uint32_t count,
                                    char sharded[MOTES_PATH_SIZE]);

#endif
