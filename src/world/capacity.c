#include "world/capacity.h"

#include "platform/error.h"
#include "platform/float_mode.h"
#include "world/bodies.h"
#include "world/journal.h"
#include "world/state.h"
#include "world/track.h"

#include <math.h>

enum {
    /* Steps are fused only while their births would fit even if nothing died. */
    SPARE_STEPS = 9,
    IMPACTS_EACH = 3 /* planned for each particle whose collisions feed a sub-emitter */
};

static double step_length(const motes_emitter_def *def, motes_ratio step_rate) {
    motes_step_clock clock = motes_clock_from(0, 0, step_rate, fmax(def->time_scale, 1));
    return motes_clock_length(&clock);
}

motes_emitter_def motes_peak_def(const motes_source *source, const motes_emitter_def *def) {
    motes_emitter_def peak = *def;
    for (const motes_track *track = source->object.tracks; track; track = track->next) {
        const motes_property *field = track->property;
        uint32_t width = motes_track_width(field);
        bool has_ends =
            field->type == MOTES_P_RANGE || field->offset == offsetof(motes_emitter_def, color);
        float value[7];
        memcpy(value, track->keys[0].value, sizeof value);
        for (uint32_t k = 1; k < track->count; k++) {
            for (uint32_t i = 0; i < width; i++) {
                float next = track->keys[k].value[i];
                value[i] = has_ends && i < width / 2 ? motes_min(value[i], next)
                                                     : motes_max(value[i], next);
            }
        }
        motes_track_store(field, value, &peak);
    }
    return peak;
}

/* The farthest that keys can take the emitter in any `seconds` from now on. */
static double travel_within(const motes_world *world, const motes_source *source, double seconds) {
    const motes_track *path =
        motes_track_of(&source->object, offsetof(motes_emitter_def, position));
    double fastest = 0;
    for (uint32_t k = 0; path && k + 1 < path->count; k++) {
        fastest = fmax(fastest, vec3_length(motes_track_velocity(
                                    path, (path->keys[k].time + path->keys[k + 1].time) / 2)));
    }
    double whole = path ? motes_track_distance(path, motes_world_time(world), INFINITY) : 0;
    return fastest > 0 ? fmin(whole, fastest * seconds) : whole;
}

/* The most births in any `seconds` of the emitter's own time, but for those that come when it is
 * added. */
static double own_births_within(const motes_world *world, const motes_source *source,
                                const motes_emitter_def *peak, double seconds) {
    double births = peak->rate * fmin(seconds, peak->stop - peak->start);
    if (peak->density > 0 && peak->time_scale > 0) {
        births += peak->density * travel_within(world, source, seconds / peak->time_scale);
    }
    for (int b = 0; b < MOTES_MAX_BURSTS; b++) {
        const motes_burst *burst = &peak->bursts[b];
        double times = burst->interval > 0 ? floor(seconds / burst->interval) + 1 : 1;
        births += burst->count * (burst->times ? fmin(times, burst->times) : times);
    }
    return births;
}

static double births_within(const motes_world *world, const motes_source *source,
                            const motes_emitter_def *peak, double seconds) {
    double births = 0, each = 1; /* of this emitter's, for each birth in the ancestor reached */
    motes_emitter_def def = *peak;
    for (; source->parent && each > 0; source = source->parent) {
        double events = (def.triggers & MOTES_EVENT_COLLISION ? IMPACTS_EACH : 0) +
                        (double)motes_count_bits(def.triggers & ~(uint32_t)MOTES_EVENT_COLLISION);
        births += each * def.rate * seconds * (double)source->parent->capacity;
        each *= (double)def.count * events;
        def = motes_peak_def(source->parent, &source->parent->def);
        births += each * (double)source->parent->sudden_count;
    }
    births += def.parent.id != 0 ? 0 : each * own_births_within(world, source, &def, seconds);
    return births / world->shard_count;
}

double motes_steady_count(const motes_world *world, const motes_source *source,
                          const motes_emitter_def *peak, motes_ratio step_rate) {
    bool endless = isinf(peak->life.max);
    double seconds = (endless ? MOTES_ENDLESS_SECONDS : peak->life.max) +
                     SPARE_STEPS * step_length(peak, step_rate);
    double births = births_within(world, source, peak, seconds);
    if (births > 0 && endless && world->capacity != UINT64_MAX) {
        return fmin((double)world->capacity, MOTES_MAX_CAPACITY);
    }
    return births > 0 ? ceil(births) + 1 : 0;
}

motes_status motes_choose_capacity(const motes_world *world, const motes_source *source,
                                   const motes_emitter_def *def, double needed,
                                   uint64_t *capacity) {
    double most = (double)world->capacity;
    needed = fmin(def->capacity ? (double)def->capacity : needed, most);
    if (needed > MOTES_MAX_CAPACITY) {
        return motes_refuse("emitter", def->rate > 0 ? "rate" : "count",
                            "needs room for %.0f particles, and an emitter holds at most %u",
                            needed, MOTES_MAX_CAPACITY);
    }
    if (def->capacity == 0) {
        double present = (double)source->capacity;
        needed = needed <= present
                     ? present
                     : fmax(needed, fmin(1.5 * present, fmin(most, MOTES_MAX_CAPACITY)));
    }
    *capacity = (uint64_t)needed;
    return MOTES_OK;
}

motes_status motes_provide(motes_world *world, motes_source *source, const motes_emitter_def *def,
                           uint64_t capacity, uint64_t components) {
    /* Without spare slots, a pool that stays nearly full would close all its gaps at every step. */
    uint64_t slots = capacity;
    if (def->rate > 0 || def->parent.id != 0 || capacity > source->sudden_count ||
        source->emission.scheduled) {
        slots += capacity < MOTES_TILE / 2 ? capacity / 4 : capacity / 8 + MOTES_TILE;
    }
    MOTES_TRY(motes_pool_grow(&source->pool, &world->allocator, world->kernels, slots, components));
    return motes_bodies_provide(world, source);
}

uint64_t motes_room(const motes_world *world, const motes_source *source, uint64_t capacity) {
    uint64_t room = capacity > source->pool.live ? capacity - source->pool.live : 0;
    uint64_t world_room =
        world->capacity == UINT64_MAX ? room : world->capacity - motes_particle_count(world);
    return room < world_room ? room : world_room;
}

static motes_status capacity_for(const motes_world *world, const motes_source *source,
                                 double seconds, motes_ratio step_rate, uint64_t *capacity) {
    const motes_emitter_def *def = &source->def;
    motes_emitter_def peak = motes_peak_def(source, def);
    double births = ceil(births_within(world, source, &peak,
                                       seconds * peak.time_scale + step_length(&peak, step_rate)));
    double needed = source->pool.live + births;
    if (!isinf(peak.life.max)) {
        double steady = motes_steady_count(world, source, &peak, step_rate);
        needed = fmax(source->pool.live + fmin(births, steady), steady);
    }
    motes_status status = motes_choose_capacity(world, source, def, needed, capacity);
    return status == MOTES_OK ? status : MOTES_ERROR_CAPACITY;
}

motes_status motes_reserve(motes_world *world, double seconds, motes_ratio step_rate, bool *grew) {
    *grew = false;
    /* All the memory first, and only then the limits. */
    for (int commit = 0; commit < 1 + *grew; commit++) {
        for (uint32_t e = 0; e < motes_count_of(world, MOTES_EMITTERS); e++) {
            motes_source *source = motes_source_at(world, e);
            uint64_t capacity = source->capacity;
            if (source->emission.scheduled || source->parent) {
                MOTES_TRY(capacity_for(world, source, seconds, step_rate, &capacity));
            }
            if (capacity != source->capacity) {
                MOTES_TRY(motes_provide(world, source, &source->def, capacity, 0));
                source->capacity = commit ? capacity : source->capacity;
                *grew = true;
            }
        }
    }
    return MOTES_OK;
}

motes_status motes_world_reserve(motes_world *world, double seconds) {
    MOTES_REQUIRE(world);
    MOTES_TRY(motes_check_range("reserve", "seconds", seconds, 0, MOTES_HUGE));
    bool grew;
    motes_float_mode host_mode = motes_float_mode_enter();
    motes_status status = motes_reserve(world, seconds, world->step_rate, &grew);
    motes_float_mode_leave(host_mode);
    if (status == MOTES_OK && grew) {
        motes_journal_reserve(world, seconds);
    }
    return status;
}
