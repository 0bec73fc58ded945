/* JSON as Google Benchmark writes it, which strict parsers and libyaml refuse: it may have NaN and
 * Infinity, repeated keys, and control characters or a Windows path's backslashes in a string. */
#ifndef MOTES_IO_JSON_TREE_H
#define MOTES_IO_JSON_TREE_H

#include "io/node.h"

enum {
    MOTES_MAX_JSON_VALUES = 4000000
};

/* Gives a list of the objects that follow one another in `text`. A scalar keeps its spelling. The
 * tree is in `arena`, and points to `source` but not into `text`.
 * Errors: MEMORY; FORMAT, also beyond MOTES_MAX_DEPTH or MOTES_MAX_JSON_VALUES. */
motes_status motes_json_parse(motes_arena *arena, const char *source, const char *text,
                              motes_node **documents);

#endif
