/* The options that say what a frame holds. */
#ifndef MOTES_CLI_OUTPUT_CACHE_OPTIONS_H
#define MOTES_CLI_OUTPUT_CACHE_OPTIONS_H

#include "io/util/common.h"

#include <motes/io/writer.h>

/* Sets the def from the texts of --up and --unit, either of which may be null. Errors: ARGUMENT. */
motes_status motes_parse_space(const char *up, const char *unit, motes_writer_def *def);

#endif
