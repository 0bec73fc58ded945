/* What a frame says besides its particles' values. */
#ifndef MOTES_IO_CACHE_SHOT_H
#define MOTES_IO_CACHE_SHOT_H

#include "io/util/common.h"

#include <motes/io/writer.h>

enum {
    MOTES_FILE_SLOTS = 32 /* the most attributes that a shard's footer has room for */
};

/* An attribute that cache files can hold, as the core describes it. */
typedef struct motes_file_attribute {
    uint32_t number; /* a motes_attribute */
    motes_attribute_description about;
} motes_file_attribute;

/* Null beyond the last slot that is in use. */
const motes_file_attribute *motes_attribute_in_slot(uint32_t slot);

/* All shards of a frame agree on this. Their files hold it as it lies in memory, with no padding.
 */
typedef struct motes_shot {
    uint32_t slots; /* a bit for the file slot of each attribute that it holds */
    uint16_t up;
    uint16_t release; /* 256 * major + minor, since results change with those. 0 before 0.2 */
    double unit;
    double origin[3]; /* the world's */
    motes_ratio fps;
    int32_t start_frame, frame;
    uint64_t steps, fingerprint;
    uint32_t shard_count, emitter_count;
    char channel_names[MOTES_MAX_CHANNELS][32];
} motes_shot;

/* The names that a format uses. */
typedef struct motes_format_names {
    motes_naming naming;
    const char *reserved; /* others that mean something to its readers, between spaces */
} motes_format_names;

/* Sets the slots and channel names from motes_writer_def's `attributes`. Errors: ARGUMENT. */
motes_status motes_shot_choose(motes_shot *shot, const motes_world *world, const char *list,
                               const motes_format_names *names);

/* The reverse: a list that would choose the shot's attributes. */
void motes_shot_list_attributes(const motes_shot *shot, char *list, size_t size);

/* Its name in a format. A channel keeps its own. */
const char *motes_shot_name_of(const motes_shot *shot, motes_naming naming,
                               const motes_file_attribute *attribute);

bool motes_shot_has(const motes_shot *shot, uint32_t attribute);

/* Whether every slot that it holds has an attribute in this release. */
bool motes_shot_slots_are_known(const motes_shot *shot);

static inline bool motes_shot_has_origin(const motes_shot *shot) {
    return shot->origin[0] != 0 || shot->origin[1] != 0 || shot->origin[2] != 0;
}

/* From metres to the file's unit, for values that stay floats. */
static inline float motes_shot_scale(const motes_shot *shot) {
    return (float)(1 / shot->unit);
}

static inline double motes_shot_fps(const motes_shot *shot) {
    return (double)shot->fps.numerator / shot->fps.denominator;
}

static inline double motes_shot_seconds(const motes_shot *shot, int32_t frame) {
    return ((double)frame - shot->start_frame) * shot->fps.denominator / shot->fps.numerator;
}

/* Takes a vector from the world's axes to the file's, and multiplies it by `scale`. */
static inline void motes_to_file_space(uint32_t up, double scale, double v[3]) {
    const double y = v[1] * scale, z = v[2] * scale;
    v[0] *= scale;
    v[1] = up == MOTES_UP_Z ? 0 - z : y;
    v[2] = up == MOTES_UP_Z ? y : z;
}

#endif
