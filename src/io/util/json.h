/* Text and scenes as JSON. */
#ifndef MOTES_IO_UTIL_JSON_H
#define MOTES_IO_UTIL_JSON_H

#include "io/util/node.h"

#include <stdio.h>

/* A path may hold any bytes, so those that are not UTF-8 become U+FFFD. */
void motes_json_string(FILE *to, const char *text);

/* On one line. */
void motes_json_node(FILE *to, const motes_node *node);

#endif
