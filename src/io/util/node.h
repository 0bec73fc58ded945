/* A scene as a tree of maps, lists and scalars that remember where they were written. */
#ifndef MOTES_IO_UTIL_NODE_H
#define MOTES_IO_UTIL_NODE_H

#include "io/util/arena.h"
#include "io/util/common.h"

enum {
    MOTES_MAX_DEPTH = 32,
    MOTES_MAX_MAP_KEYS = 100
};

typedef struct motes_location {
    const char *source; /* a path, or the option that gave the value */
    uint32_t line;      /* from 1; 0 in an option */
} motes_location;

typedef enum motes_node_kind {
    MOTES_NODE_SCALAR,
    MOTES_NODE_LIST,
    MOTES_NODE_MAP
} motes_node_kind;

/* Where the text of a rule begins in its file. */
typedef struct motes_written {
    const char *file;      /* all of it; null for any other value, and unless it is UTF-8 */
    uint32_t line, column; /* from 0 */
    bool is_folded;        /* it has several lines, which YAML has joined */
} motes_written;

typedef struct motes_node {
    motes_node_kind kind;
    uint32_t count;       /* of children */
    motes_location place; /* of its key, if it has one */
    const char *key;      /* null outside a map */
    const char *text;     /* empty unless it is a scalar */
    bool is_string;       /* quoted or tagged, so that "null" is a word */
    motes_written written;
    struct motes_node *first, *last, *next;
} motes_node;

motes_status motes_node_create(motes_arena *arena, motes_node_kind kind, motes_location place,
                               motes_node **node);
void motes_node_append(motes_node *parent, motes_node *child);
void motes_node_remove(motes_node *parent, const motes_node *child);

/* Null if `map` is null, is not a map or lacks the key. */
motes_node *motes_node_entry(const motes_node *map, const char *key);

/* The same, but a key whose value is null is absent too. */
motes_node *motes_node_find(const motes_node *map, const char *key);

/* The entry whose key follows that of `after` in the alphabet, or null. Both may be null. */
const motes_node *motes_next_by_name(const motes_node *map, const motes_node *after);

/* Whether it is empty, or YAML's or Python's word for nothing. */
bool motes_node_is_null(const motes_node *node);

/* Sets the message to "<source>:<line>: <text>". */
void motes_explain_at(motes_location place, const char *format, ...) MOTES_PRINTF(2, 3);
#define MOTES_FAIL_AT(place, ...) (motes_explain_at(place, __VA_ARGS__), MOTES_ERROR_FORMAT)

/* Parses one document, expanding aliases and merge keys. Lines count from `start`, or are all 0. */
motes_status motes_yaml_parse(motes_arena *arena, motes_location start, const void *bytes,
                              size_t size, motes_node **root);

/* Applies "dotted.key=YAML value", making the maps that are missing on the way. */
motes_status motes_node_override(motes_arena *arena, motes_node *root, const char *assignment);

#endif
