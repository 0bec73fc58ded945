/* Tables of keys. They drive the parser, its messages, the reference page and the schema alike. */
#ifndef MOTES_IO_SCENE_BINDING_H
#define MOTES_IO_SCENE_BINDING_H

#include "io/util/node.h"

#include <motes/animation.h>

/* What a key takes, and the C type that it fills. */
typedef enum motes_kind {
    MOTES_KIND_FLAG,         /* uint32_t: 0 or 1 */
    MOTES_KIND_CHOICE,       /* uint32_t: a place in `choices` */
    MOTES_KIND_CHOICES,      /* uint32_t: a bit for each place in `choices` */
    MOTES_KIND_TEXT,         /* const char * */
    MOTES_KIND_INT32,        /* int32_t */
    MOTES_KIND_UINT32,       /* uint32_t */
    MOTES_KIND_UINT64,       /* uint64_t */
    MOTES_KIND_COUNTS,       /* uint32_t[3] */
    MOTES_KIND_FLOAT,        /* float */
    MOTES_KIND_DOUBLE,       /* double */
    MOTES_KIND_DOUBLES,      /* double[3] */
    MOTES_KIND_MILLISECONDS, /* double, in seconds */
    MOTES_KIND_BUDGET,       /* the same, or MOTES_BUDGET_AUTO */
    MOTES_KIND_RATIO,        /* motes_ratio */
    MOTES_KIND_VEC3,         /* motes_vec3 */
    MOTES_KIND_FACTORS,      /* motes_vec3, from one number or three */
    MOTES_KIND_WIDE_FACTORS, /* double[3], from one number or three */
    MOTES_KIND_COLOR,        /* motes_vec3 */
    MOTES_KIND_ROTATION,     /* motes_quat, from three angles */
    MOTES_KIND_RANGE,        /* motes_range */
    MOTES_KIND_VEC3_RANGE,   /* motes_vec3_range */
    MOTES_KIND_COLOR_RANGE,  /* motes_vec3_range */
    MOTES_KIND_CURVE,        /* motes_curve */
    MOTES_KIND_COLOR_CURVE,  /* motes_curve[3] */
    MOTES_KIND_NODE,         /* const motes_node *, to be read later; see `takes` */
    MOTES_KIND_MAP,          /* nothing: the keys of `section` fill the same struct */
    MOTES_KIND_LIST          /* motes_list, of the structs of `section` */
} motes_kind;

#define MOTES_TYPE_BIT(type) (1U << (type))

typedef struct motes_scene_key {
    const char *name; /* null ends a table */
    motes_kind kind;
    size_t offset;
    const char *doc;
    uint32_t types;             /* MOTES_TYPE_BITs of those that it applies to; 0 for all */
    bool required;              /* where it applies */
    bool endless;               /* it may be `inf` */
    bool keyed;                 /* it may be {keys: ...} */
    bool degrees;               /* it is stored in radians */
    double min, max;            /* if they differ: limits that the core cannot word for us */
    const char *field;          /* what the core calls it, if that is not `name` */
    const char *takes;          /* words for what a NODE must be; the schema defines each */
    const char *fallback;       /* words for a default that is not a plain value */
    const char *const *choices; /* null ends them */
    const struct motes_section *section;
} motes_scene_key;

/* If the first key is `type`, its value decides which of the others apply. */
typedef struct motes_section {
    const char *noun; /* for messages, such as "an emitter" */
    const motes_scene_key *keys;
    /* For the items of a list only. Each starts with a motes_item. */
    size_t size;
    void (*init)(void *item);
} motes_section;

extern const char *const motes_blends[]; /* in the order of motes_blend; null ends them */

/* The keyframes of one field. */
typedef struct motes_scene_track {
    struct motes_scene_track *next;
    const char *field;
    motes_key *keys;
    size_t count;
    const motes_node *angles; /* of a rotation, until motes_finish_turns */
} motes_scene_track;

typedef struct motes_item {
    const motes_node *node;
    const char *name; /* or null */
    motes_scene_track *tracks;
} motes_item;

typedef struct motes_list {
    void *items;
    size_t count;
} motes_list;

/* Fills `target` from `map`. Checks spelling and kinds; ranges are the core's business. */
motes_status motes_bind(motes_arena *arena, const motes_section *section, const motes_node *map,
                        void *target);

/* The same for one key that is neither a map nor a list. */
motes_status motes_bind_value(const motes_scene_key *key, const motes_node *node, void *value);

/* The same for a part of a value that has no table. `name` is for messages. */
motes_status motes_bind_as(motes_kind kind, const char *name, const motes_node *node, void *value);

/* Adds the track that `node`, a {keys: ...}, describes, and sets the field as it is at time 0. */
motes_status motes_bind_track(motes_arena *arena, const motes_scene_key *key,
                              const motes_node *node, motes_item *item);

/* Turns the angles of an item's keys into rotations, with more keys along a long turn. `total`
 * counts these for the whole scene, since aliases could otherwise ask for terabytes. */
motes_status motes_finish_turns(motes_arena *arena, const motes_item *item, size_t *total);

/* Null if that field has no keys. */
motes_scene_track *motes_find_track(const motes_item *item, const char *field);

/* Turns about x, then y, then z, by these degrees. */
motes_quat motes_rotation_of(motes_vec3 degrees);

/* Rewords the core's failure to accept what `map` described, with the scene's line and key. */
motes_status motes_blame(const motes_section *section, const motes_node *map, motes_status status);

/* Fails with "<name> must be <wanted>, not <what the node is>". */
void motes_explain_kind(const motes_node *node, const char *name, const char *wanted);
#define MOTES_FAIL_KIND(node, name, wanted)                                                        \
    (motes_explain_kind(node, name, wanted), MOTES_ERROR_FORMAT)

#endif
