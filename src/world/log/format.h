/* The bytes of a replay log; persist/README.md has more. All numbers are little-endian. */
#ifndef MOTES_WORLD_LOG_FORMAT_H
#define MOTES_WORLD_LOG_FORMAT_H

#include "base/tagged.h"

#include <motes/scheduler.h>

#define MOTES_LOG_MAGIC "MOTESLOG"

enum {
    MOTES_LOG_MAGIC_SIZE = 8,
    MOTES_LOG_VERSION = 2,
    MOTES_FIELD_NAME_SIZE = 32 /* an animated field's name is padded to this with zeros */
};

/* The numbers never change. A struct is stored as tagged fields, and an array of structs as a
 * layout and its rows (base/tagged.h). */
typedef enum motes_log_type {
    MOTES_LOG_WORLD = 1,    /* a motes_world_def, then a motes_time_def */
    MOTES_LOG_END = 2,      /* the state hash */
    MOTES_LOG_STEPS = 3,    /* `subject` steps were run */
    MOTES_LOG_FRAME = 4,    /* a motes_logged_frame */
    MOTES_LOG_TIME = 5,     /* a motes_time_def */
    MOTES_LOG_RESERVE = 6,  /* seconds */
    MOTES_LOG_THROTTLE = 7, /* a float, for the emitter `subject` */
    MOTES_LOG_DEFINE = 8, /* a def of kind `detail`, for the object `subject` or 0 for a new one */
    MOTES_LOG_REMOVE = 9,
    /* motes_log_rows, any ids, then `detail` columns: each its attribute and its packed values. */
    MOTES_LOG_WRITE = 10,
    MOTES_LOG_ADD = 11,
    MOTES_LOG_KILL = 12,
    MOTES_LOG_CALLBACK = 13, /* the force `subject` was given a callback, which no log can hold */
    MOTES_LOG_KEYS = 14,     /* the name of a field of `subject`, then an array of motes_key */
    MOTES_LOG_CHANNEL = 15,  /* a new channel's name, padded to 32 bytes with zeros */
    MOTES_LOG_GEOMETRY = 16, /* a new one, as in packed_geometry.h */
    MOTES_LOG_SHIFT = 17,    /* the motes_vec3 by which the origin moved */
    MOTES_LOG_RESTORE = 18,  /* a snapshot */
    MOTES_LOG_CONTACTS = 19, /* a motes_contacts_def, or nothing to turn them off */
    MOTES_LOG_MOVE = 20,     /* a motes_log_move, of the object `subject` */
    MOTES_LOG_RETIME = 21,   /* a motes_log_retime */
    MOTES_LOG_THINNING = 22, /* a motes_thinning */
    MOTES_LOG_PREWARM = 23,  /* an array of motes_prewarm */
    MOTES_LOG_LINK = 24,     /* an array of motes_link_def */
    MOTES_LOG_UNLINK = 25,   /* `subject` handles of links */
    MOTES_LOG_ANCHOR = 26,   /* the same, and then a motes_vec3 for each */
    MOTES_LOG_ANCHOR_TIME = 27, /* a motes_anchor_timing */
    MOTES_LOG_PLACE = 28,       /* as MOTES_LOG_ANCHOR, but the anchors jump */
    MOTES_LOG_SPAWN = 29, /* a motes_instance_def and its `parameters`, of the effect `subject` */
    MOTES_LOG_INSTANCE = 30, /* the same, for the instance `subject` */
    MOTES_LOG_STOP = 31,     /* the instance `subject` was stopped */
    MOTES_LOG_KILL_INSTANCE = 32,
    MOTES_LOG_NAVIGATION = 33, /* a motes_navigation_def, or nothing to turn it off */
    MOTES_LOG_RULES = 34,      /* a motes_rules_def, and its packed texts (objects/rules_def.h) */
    MOTES_LOG_TYPES
} motes_log_type;

/* For each type whose body begins with one struct, the table of that struct. */
extern const motes_property *const motes_log_fields[MOTES_LOG_TYPES];

/* The public structs that are stored and are not the def of a kind of object. */
extern const motes_property motes_world_properties[], motes_time_properties[],
    motes_link_properties[], motes_key_properties[], motes_prewarm_properties[];

/* A record is this, `size` bytes, and the checksum of both. */
typedef struct motes_log_header {
    uint32_t type, detail;
    uint64_t subject;
    uint64_t size;
} motes_log_header;

typedef struct motes_logged_frame {
    double frame_time;
    motes_frame frame;
} motes_logged_frame;

typedef struct motes_log_move {
    double start, seconds; /* it starts at this time of the world's */
    motes_vec3 position;
    motes_quat rotation;
    uint32_t turns; /* 0 leaves the rotation alone */
} motes_log_move;

/* The moves of a frame end at another time of the world's. */
typedef struct motes_log_retime {
    double old_end, new_end;
    double frame_time; /* if a time scale is the cause; 0 if dropped steps are */
} motes_log_retime;

/* Which particles a call changed. */
typedef struct motes_log_rows {
    uint64_t first, count, by_id;
} motes_log_rows;

/* Writes what comes before a track's keys, in a log or a snapshot, and returns its size. */
size_t motes_encode_track_head(char *out, const char *field);

/* Moves past one whole record with a good checksum. Otherwise the error says what the log is. */
motes_status motes_take_log_record(motes_bytes *from, motes_log_header *header, motes_bytes *body);

/* FNV-1a over 32-bit words, with a shift so that high bits reach low ones. */
#define MOTES_LOG_CHECKSUM_START 0x811c9dc5u

static inline uint32_t motes_log_checksum(uint32_t sum, const void *bytes, size_t size) {
    for (size_t at = 0; at + 4 <= size; at += 4) {
        uint32_t word;
        memcpy(&word, (const char *)bytes + at, sizeof word);
        sum = (sum ^ word) * 0x01000193u;
        sum ^= sum >> 15;
    }
    return sum;
}

#endif
