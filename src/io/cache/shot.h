/* What a frame says besides its particles' values. */
#ifndef MOTES_IO_CACHE_SHOT_H
#define MOTES_IO_CACHE_SHOT_H

#include "io/util/common.h"

#include <motes/io/writer.h>

/* What a value means. Files hold them in this order, and shards hold the numbers: add at the end.
 */
typedef enum motes_role {
    MOTES_ROLE_POSITION,
    MOTES_ROLE_VELOCITY,
    MOTES_ROLE_ID,
    MOTES_ROLE_AGE,
    MOTES_ROLE_LIFE,
    MOTES_ROLE_RADIUS,
    MOTES_ROLE_MASS,
    MOTES_ROLE_CHANNEL,
    MOTES_ROLE_HEADING = MOTES_ROLE_CHANNEL + MOTES_MAX_CHANNELS,
    MOTES_ROLE_ORIENTATION,
    MOTES_ROLE_COLOR,
    MOTES_ROLE_OPACITY,
    MOTES_ROLES,
    MOTES_MOST_ROLES = 32 /* shards' files have room for these */
} motes_role;

/* All shards of a frame agree on this. Their files hold it as it lies in memory, with no padding.
 */
typedef struct motes_shot {
    uint32_t roles; /* a bit each */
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

/* What a format calls each role. A channel keeps its own name. */
typedef struct motes_naming {
    const char *of_role[MOTES_ROLES]; /* several, between spaces, if each component has one */
    const char *reserved;             /* others that mean something to its readers */
} motes_naming;

/* The names of NumPy and VTK. */
extern const motes_naming motes_plain_naming;

/* Sets the roles and channel names from motes_writer_def's `attributes`. Errors: ARGUMENT. */
motes_status motes_shot_choose(motes_shot *shot, const motes_world *world, const char *list,
                               const motes_naming *naming);

/* The reverse: a list that would choose the shot's roles. */
void motes_shot_list_attributes(const motes_shot *shot, char *list, size_t size);

const char *motes_role_name(const motes_shot *shot, const motes_naming *naming, motes_role role);
uint32_t motes_role_attribute(motes_role role);
uint32_t motes_role_components(motes_role role);

static inline bool motes_shot_has(const motes_shot *shot, motes_role role) {
    return shot->roles >> role & 1;
}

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
