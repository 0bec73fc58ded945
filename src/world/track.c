#include "world/track.h"

#include "kernels/quat.h"

const motes_track *motes_track_of(const motes_object *object, size_t offset) {
    const motes_track *track = object->tracks;
    while (track && track->property->offset != offset) {
        track = track->next;
    }
    return track;
}

uint32_t motes_track_width(const motes_property *property) {
    return property->size /
           (uint32_t)(property->type == MOTES_P_DOUBLE ? sizeof(double) : sizeof(float));
}

/* The last key at or before `time`, or else the first. */
static uint32_t key_before(const motes_track *track, double time) {
    uint32_t low = 0, high = track->count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (track->keys[middle].time <= time) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

static bool is_jump(const motes_key *key) {
    return key->blend == MOTES_BLEND_HOLD || key[1].time == key->time;
}

/* How far the value has gone from `key` to the next, and how fast. The easing is that of motes_ease
 * from rest: two halves of equal and opposite acceleration. */
static double progress(const motes_key *key, double time, double *speed) {
    *speed = 0;
    if (is_jump(key) || time < key->time) {
        return 0;
    }
    double duration = key[1].time - key->time, share = fmin((time - key->time) / duration, 1);
    if (key->blend == MOTES_BLEND_LINEAR) {
        *speed = 1 / duration;
        return share;
    }
    double edge = fmin(share, 1 - share);
    *speed = 4 * edge / duration;
    return share < 0.5 ? 2 * edge * edge : 1 - 2 * edge * edge;
}

static motes_quat mix_rotations(motes_quat a, motes_quat b, double share) {
    float to = (float)share, from = 1 - to;
    return quat_unit(quat(a.x * from + b.x * to, a.y * from + b.y * to, a.z * from + b.z * to,
                          a.w * from + b.w * to));
}

/* Halving the arc a few times makes a straight blend turn steadily, with no need of acos. */
static void turn(const float *first, const float *second, double share, float *value) {
    motes_quat a = quat_unit(quat(first[0], first[1], first[2], first[3]));
    motes_quat b = quat_unit(quat(second[0], second[1], second[2], second[3]));
    b = quat_dot(a, b) < 0 ? quat(-b.x, -b.y, -b.z, -b.w) : b;
    for (int halving = 0; halving < 4; halving++) {
        *(share < 0.5 ? &b : &a) = mix_rotations(a, b, 0.5);
        share = share < 0.5 ? 2 * share : 2 * share - 1;
    }
    motes_quat mixed = mix_rotations(a, b, share);
    memcpy(value, &mixed, sizeof mixed);
}

void motes_track_value(const motes_track *track, double time, float value[7]) {
    uint32_t place = key_before(track, time), width = motes_track_width(track->property);
    const motes_key *key = &track->keys[place];
    double speed, share = place + 1 < track->count ? progress(key, time, &speed) : 0;
    memcpy(value, key->value, sizeof key->value);
    if (share > 0 && width == 4) {
        turn(key->value, key[1].value, share, value);
    }
    for (uint32_t i = 0; share > 0 && width != 4 && i < width; i++) {
        value[i] = (float)(key->value[i] + ((double)key[1].value[i] - key->value[i]) * share);
    }
}

void motes_track_store(const motes_property *property, const float *value, void *def) {
    double wide = value[0];
    memcpy((char *)def + property->offset,
           property->type == MOTES_P_DOUBLE ? (const void *)&wide : value, property->size);
}

void motes_track_write(const motes_track *track, double time, void *def) {
    float value[7];
    motes_track_value(track, time, value);
    motes_track_store(track->property, value, def);
}

void motes_tracks_write(const motes_object *object, double time, void *def) {
    for (const motes_track *track = object->tracks; track; track = track->next) {
        motes_track_write(track, time, def);
    }
}

bool motes_tracks_go_on(const motes_object *object, double time) {
    for (const motes_track *track = object->tracks; track; track = track->next) {
        if (track->keys[track->count - 1].time > time) {
            return true;
        }
    }
    return false;
}

bool motes_track_jumps(const motes_track *track, double from, double to) {
    for (uint32_t k = key_before(track, from);
         k + 1 < track->count && track->keys[k + 1].time <= to; k++) {
        if (is_jump(&track->keys[k]) && track->keys[k + 1].time > from) {
            return true;
        }
    }
    return false;
}

static motes_vec3 leg(const motes_key *key) {
    return vec3(key[1].value[0] - key->value[0], key[1].value[1] - key->value[1],
                key[1].value[2] - key->value[2]);
}

motes_vec3 motes_track_velocity(const motes_track *track, double time) {
    /* Just before, so that a birth at the very end of a move still has its speed. */
    uint32_t place = key_before(track, time - 1e-7);
    double speed = 0;
    if (place + 1 == track->count) {
        return vec3_all(0);
    }
    progress(&track->keys[place], time, &speed);
    return vec3_scale(leg(&track->keys[place]), (float)fmin(speed, 1e9));
}

double motes_track_distance(const motes_track *track, double from, double to) {
    double distance = 0, speed;
    for (uint32_t k = key_before(track, from); k + 1 < track->count && track->keys[k].time < to;
         k++) {
        const motes_key *key = &track->keys[k];
        distance +=
            vec3_length(leg(key)) * (progress(key, to, &speed) - progress(key, from, &speed));
    }
    return distance;
}
