/* The bytes of a snapshot; README.md here describes them. All numbers are little-endian.
 *
 * The tags of sections and the numbers of fields and components never change. The structs here that
 * have no table of fields are the format itself. */
#ifndef MOTES_PERSIST_FORMAT_H
#define MOTES_PERSIST_FORMAT_H

#include "objects/object.h"
#include "solver/cache.h"
#include "world/log/format.h"

#define MOTES_SNAPSHOT_MAGIC "MOTESNAP"
#define MOTES_SNAPSHOT_MULTIPLIER 0x9e3779b97f4a7c15u

/* Later than any clock can be, and early enough for its ticks to fit in 63 bits. */
#define MOTES_END_OF_TIME 1e14

enum {
    MOTES_SNAPSHOT_VERSION = 2
};

typedef struct motes_snapshot_header {
    char magic[8];
    uint64_t version;
    uint64_t size; /* of everything, with the checksum at the end */
} motes_snapshot_header;

typedef enum motes_section_tag {
    MOTES_SECTION_WORLD = 1,
    MOTES_SECTION_TIME = 2,
    MOTES_SECTION_CHANNELS = 3,
    MOTES_SECTION_GEOMETRY = 4,
    MOTES_SECTION_FORCE = 5,
    MOTES_SECTION_COLLIDER = 6,
    MOTES_SECTION_EMITTER = 7,
    MOTES_SECTION_EFFECT = 17,
    MOTES_SECTION_INSTANCE = 18,
    MOTES_SECTION_PARAMETER = 19,
    MOTES_SECTION_RULES = 20,
    MOTES_SECTION_OWN_VALUES = 21, /* within a parameter */
    /* Within a force, collider or emitter. */
    MOTES_SECTION_KEYS = 8,
    MOTES_SECTION_PARTICLES = 10,
    /* Within particles. */
    MOTES_SECTION_COMPONENT = 11,
    MOTES_SECTION_STARTS = 12,
    MOTES_SECTION_DEPARTED = 13, /* absent if there are none */
    MOTES_SECTION_TURNS = 14,    /* absent if there are none */
    /* At the top level, and absent from a world that has none. */
    MOTES_SECTION_LINKS = 16,
    MOTES_SECTION_CONTACTS = 24,
    MOTES_SECTION_WARM_STARTS = 25,
    MOTES_SECTION_NAVIGATION = 26, /* after the geometries */
    MOTES_SECTION_TAGS             /* this and higher ones are a later release's */
} motes_section_tag;

typedef struct motes_section_header {
    uint64_t tag;
    uint64_t size; /* of the body that follows */
} motes_section_header;

/* The kinds in the order in which they are stored: each names only those before it. */
typedef struct motes_stored_kind {
    motes_kind_number kind;
    motes_section_tag tag;
    const motes_property *state; /* the fields of its record that do not follow from its def */
} motes_stored_kind;

extern const motes_stored_kind motes_stored_kinds[MOTES_KINDS], motes_stored_instance;

/* What a world or scheduler keeps in types that a table of fields cannot name. */
typedef struct motes_stored_settings {
    uint32_t integrator, lock, governed;
} motes_stored_settings;

typedef struct motes_stored_body {
    uint32_t count; /* of the contacts that follow it, which only release 0.1 stored there */
    motes_body_cache row;
} motes_stored_body;

extern const motes_property motes_settings_fields[], motes_world_fields[], motes_scheduler_fields[],
    motes_body_fields[], motes_link_fields[];

/* The head of the particles' section, and that of each component's. */
typedef struct motes_stored_pool {
    uint32_t count, keeps_impacts;
} motes_stored_pool;

/* A death or a bounce of one stored particle within the latest step. For a death, `share` is
 * the moment of the kill, or -1 if it died of age. For a turn, it is as in MOTES_C_TURN. */
typedef struct motes_stored_mark {
    uint32_t place;
    float share;
} motes_stored_mark;

typedef struct motes_stored_component {
    uint32_t number, varies;
} motes_stored_component;

#endif
