/* The keys of one animated field, and their value at any time. */
#ifndef MOTES_OBJECTS_TRACK_H
#define MOTES_OBJECTS_TRACK_H

#include "objects/object.h"

#include <motes/animation.h>

typedef struct motes_track {
    struct motes_track *next; /* of the same object */
    const motes_property *property;
    uint32_t count, capacity;
    bool built_in;   /* it lies in its object's own memory */
    motes_key *keys; /* in the same allocation */
} motes_track;

enum {
    /* The keys of a host's move use this spare number: the true speed from each to the next, over
     * the speed that their times give. It is 0 in any other key. */
    MOTES_SPEED_SCALE = 6
};

#define MOTES_LEAST_SPEED_SCALE 0x1p-40

static inline bool motes_track_is_move(const motes_track *track) {
    return track && track->keys[0].value[MOTES_SPEED_SCALE] > 0;
}

/* The track of the def field at `offset`, or null. */
const motes_track *motes_track_of(const motes_object *object, size_t offset);

/* How many numbers of each key the field takes. */
uint32_t motes_track_width(const motes_property *property);

/* The place of the last key at or before `time`, or else 0. */
uint32_t motes_track_place(const motes_track *track, double time);

/* Writes a value, or that of the track at `time`, into its field of `def`. */
void motes_track_store(const motes_property *property, const float *value, void *def);
void motes_track_write(const motes_track *track, double time, void *def);
void motes_tracks_write(const motes_object *object, double time, void *def);

void motes_track_value(const motes_track *track, double time, float value[7]);

/* Whether any of the object's tracks has keys after `time`. */
bool motes_tracks_go_on(const motes_object *object, double time);

/* Whether the value jumps after `from` and up to `to`. */
bool motes_track_jumps(const motes_track *track, double from, double to);

/* Whether the value varies between the two times. */
bool motes_track_changes(const motes_track *track, double from, double to);

/* Adds the integral of one number of the value to `sum`, leg by leg. So an integral that is taken
 * in two parts, which meet at a key, has the bits of the whole. */
double motes_track_integrate(const motes_track *track, uint32_t part, double from, double to,
                             double sum);
double motes_track_mean(const motes_track *track, uint32_t part, double from, double to);

/* For a position: its velocity, and the length of its path without the jumps. */
motes_vec3 motes_track_velocity(const motes_track *track, double time);
double motes_track_distance(const motes_track *track, double from, double to);

/* For a rotation: rad/s about the world's axes. */
motes_vec3 motes_track_spin(const motes_track *track, double time);

/* The mean of MOTES_SPEED_SCALE; 1 for a null track, or one that is no move. */
float motes_track_speed_scale(const motes_track *track, double from, double to);

#endif
