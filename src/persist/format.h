/* The bytes of a snapshot; docs/snapshots.md describes them. All numbers are little-endian.
 *
 * Tags, numbers and the order of fields are for ever. A release that adds any raises the version,
 * and gives them defaults when it reads an earlier one. */
#ifndef MOTES_PERSIST_FORMAT_H
#define MOTES_PERSIST_FORMAT_H

#include "objects/object.h"

#define MOTES_SNAPSHOT_MAGIC "MOTESNAP"
#define MOTES_SNAPSHOT_MULTIPLIER 0x9e3779b97f4a7c15u

/* Later than any clock can be, and early enough for its ticks to fit in 63 bits. */
#define MOTES_END_OF_TIME 1e14

enum {
    MOTES_SNAPSHOT_VERSION = 2,
    MOTES_FIELD_NAME_SIZE = 32
};

typedef struct motes_snapshot_header {
    char magic[8];
    uint32_t version, reserved;
    uint64_t size; /* of everything, with the checksum at the end */
} motes_snapshot_header;

typedef enum motes_section_tag {
    MOTES_SECTION_WORLD = 1,
    MOTES_SECTION_TIME = 2,
    MOTES_SECTION_CHANNELS = 3,
    MOTES_SECTION_CONTACTS = 24, /* may be absent */
    MOTES_SECTION_GEOMETRY = 4,
    MOTES_SECTION_FORCE = 5,
    MOTES_SECTION_COLLIDER = 6,
    MOTES_SECTION_EMITTER = 7,
    MOTES_SECTION_LINKS = 16,
    /* Within a force, collider or emitter. */
    MOTES_SECTION_KEYS = 8,
    MOTES_SECTION_STATE = 9,
    MOTES_SECTION_PARTICLES = 10,
    /* Within particles. */
    MOTES_SECTION_COMPONENT = 11,
    MOTES_SECTION_STARTS = 12,
    MOTES_SECTION_DEPARTED = 13, /* absent if there are none */
    MOTES_SECTION_TURNS = 14     /* the same */
} motes_section_tag;

typedef struct motes_section_header {
    uint32_t tag, reserved;
    uint64_t size; /* of the body that follows */
} motes_section_header;

/* The kinds in the order in which they are stored: each names only those before it. */
typedef struct motes_stored_kind {
    motes_kind_number kind;
    motes_section_tag tag;
    /* The fields of its record that are not worked out from its def, and those that version 2
     * added. Version 1 means 0 for these. */
    const motes_property *state, *added;
} motes_stored_kind;

extern const motes_stored_kind motes_stored_kinds[MOTES_KINDS];

/* What a world or scheduler keeps in types that a table of fields cannot name. */
typedef struct motes_stored_settings {
    uint32_t integrator, lock, governed;
} motes_stored_settings;

extern const motes_property motes_settings_fields[], motes_world_fields[],
    motes_added_world_fields[], motes_scheduler_fields[];

/* The head of the particles' section, and that of each component's. */
typedef struct motes_stored_pool {
    uint32_t count, keeps_impacts;
} motes_stored_pool;

/* Something that befell one of the stored particles within the latest step. For a death, `share` is
 * the moment of the kill, or -1 if it died of age. For a turn, it is as in MOTES_C_TURN. */
typedef struct motes_stored_mark {
    uint32_t place;
    float share;
} motes_stored_mark;

typedef struct motes_stored_component {
    uint32_t number, varies;
} motes_stored_component;

#endif
