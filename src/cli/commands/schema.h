/* The JSON Schema of a scene, made from the parser's tables of keys. */
#ifndef MOTES_CLI_COMMANDS_SCHEMA_H
#define MOTES_CLI_COMMANDS_SCHEMA_H

#include "io/util/common.h"

#include <stdio.h>

/* Errors: MEMORY. */
motes_status motes_write_schema(FILE *to);

#endif
