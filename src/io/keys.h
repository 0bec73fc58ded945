/* Tables of keys. They drive the parser, its messages and the reference page alike. */
#ifndef MOTES_IO_KEYS_H
#define MOTES_IO_KEYS_H

#include "io/node.h"

/* What a key takes, and the C type that it fills. */
typedef enum motes_kind {
    MOTES_KIND_FLAG,         /* bool */
    MOTES_KIND_CHOICE,       /* uint32_t: a place in `choices` */
    MOTES_KIND_TEXT,         /* const char * */
    MOTES_KIND_INT32,        /* int32_t */
    MOTES_KIND_UINT32,       /* uint32_t */
    MOTES_KIND_UINT64,       /* uint64_t */
    MOTES_KIND_FLOAT,        /* float */
    MOTES_KIND_DOUBLE,       /* double */
    MOTES_KIND_MILLISECONDS, /* double, in seconds */
    MOTES_KIND_RATIO,        /* motes_ratio */
    MOTES_KIND_VEC3,         /* motes_vec3 */
    MOTES_KIND_RANGE,        /* motes_range */
    MOTES_KIND_VEC3_RANGE,   /* motes_vec3_range */
    MOTES_KIND_MAP,          /* nothing: the keys of `section` fill the same struct */
    MOTES_KIND_LIST          /* motes_list, of the structs of `section` */
} motes_kind;

#define MOTES_TYPE_BIT(type) (1U << (type))

typedef struct motes_key {
    const char *name; /* null ends a table */
    motes_kind kind;
    size_t offset;
    const char *doc;
    uint32_t types;             /* MOTES_TYPE_BITs of those that it applies to; 0 for all */
    bool required;              /* where it applies */
    bool endless;               /* it may be `inf` */
    const char *field;          /* what the core calls it, if that is not `name` */
    const char *fallback;       /* words for a default that is not a plain value */
    const char *const *choices; /* null ends them */
    const struct motes_section *section;
} motes_key;

/* If the first key is `type`, its value decides which of the others apply. */
typedef struct motes_section {
    const char *noun; /* for messages, such as "an emitter" */
    const motes_key *keys;
    /* For the items of a list only. Each starts with a motes_item. */
    size_t size;
    void (*init)(void *item);
} motes_section;

typedef struct motes_item {
    const motes_node *node;
    const char *name; /* or null */
} motes_item;

typedef struct motes_list {
    void *items;
    size_t count;
} motes_list;

/* Fills `target` from `map`. Checks spelling and kinds; ranges are the core's business. */
motes_status motes_bind(motes_arena *arena, const motes_section *section, const motes_node *map,
                        void *target);

/* The same for one key that is neither a map nor a list. */
motes_status motes_bind_value(const motes_key *key, const motes_node *node, void *value);

/* Rewords the core's failure to accept what `map` described, with the scene's line and key. */
motes_status motes_blame(const motes_section *section, const motes_node *map, motes_status status);

/* Fails with "<name> must be <wanted>, not <what the node is>". */
void motes_explain_kind(const motes_node *node, const char *name, const char *wanted);
#define MOTES_FAIL_KIND(node, name, wanted)                                                        \
    (motes_explain_kind(node, name, wanted), MOTES_ERROR_FORMAT)

#endif
