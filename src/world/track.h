/* The keys of one animated field, and their value at any time. */
#ifndef MOTES_WORLD_TRACK_H
#define MOTES_WORLD_TRACK_H

#include "world/objects.h"

#include <motes/animation.h>

#include <stdbool.h>

typedef struct motes_track {
    struct motes_track *next; /* of the same object */
    const motes_property *property;
    uint32_t count, room;
    motes_key *keys; /* in the same allocation */
} motes_track;

/* The track of the def field at `offset`, or null. */
const motes_track *motes_track_of(const motes_object *object, size_t offset);

/* How many numbers of each key the field takes. */
uint32_t motes_track_width(const motes_property *property);

/* Writes a value, or that of the track at `time`, into its field of `def`. */
void motes_track_store(const motes_property *property, const float *value, void *def);
void motes_track_write(const motes_track *track, double time, void *def);
void motes_tracks_write(const motes_object *object, double time, void *def);

void motes_track_value(const motes_track *track, double time, float value[7]);

/* Whether any of the object's tracks has keys after `time`. */
bool motes_tracks_go_on(const motes_object *object, double time);

/* Whether the value jumps after `from` and up to `to`. */
bool motes_track_jumps(const motes_track *track, double from, double to);

/* For a position: its velocity, and the length of its path without the jumps. */
motes_vec3 motes_track_velocity(const motes_track *track, double time);
double motes_track_distance(const motes_track *track, double from, double to);

#endif
