#include "snapshot/format.h"

#include "time/scheduler_state.h"

#include <float.h>

#define CHOICE(record, name, max) MOTES_PROPERTY(record, name, MOTES_P_CHOICE, 0, max)
#define COUNT(record, name, max) MOTES_PROPERTY(record, name, MOTES_P_COUNT, 0, max)
#define ANY_WORD(record, name) COUNT(record, name, INFINITY)
#define DOUBLE(record, name, min, max) MOTES_PROPERTY(record, name, MOTES_P_DOUBLE, min, max)
#define FLOAT(record, name, max) MOTES_PROPERTY(record, name, MOTES_P_FLOATS, 0, max)

#define LONGEST_STEP ((float)MOTES_MAX_PASS_TICKS / MOTES_TICKS_PER_SECOND)

const motes_property motes_settings_fields[] = {
    CHOICE(motes_stored_settings, integrator, MOTES_POSITION_VERLET),
    CHOICE(motes_stored_settings, lock, MOTES_LOCK_Z),
    CHOICE(motes_stored_settings, governed, 1),
    {0}};

const motes_property motes_world_fields[] = {
    ANY_WORD(motes_world, seed),
    ANY_WORD(motes_world, capacity),
    DOUBLE(motes_world, origin, -MOTES_HUGE, MOTES_HUGE),
    COUNT(motes_world, last_handle, MOTES_HUGE),
    ANY_WORD(motes_world, emitters_made),
    COUNT(motes_world, steps, MOTES_HUGE),
    ANY_WORD(motes_world, clock.epoch_step),
    DOUBLE(motes_world, clock.epoch_time, 0, MOTES_END_OF_TIME),
    DOUBLE(motes_world, alpha, 0, 1),
    COUNT(motes_world, born, MOTES_HUGE),
    ANY_WORD(motes_world, refused),
    ANY_WORD(motes_world, non_finite),
    CHOICE(motes_world, shard_index, 65535),
    CHOICE(motes_world, shard_count, 65536),
    ANY_WORD(motes_world, born_elsewhere),
    {0}};

const motes_property motes_added_world_fields[] = {
    CHOICE(motes_world, thinning.priority, UINT32_MAX), /* signed */
    FLOAT(motes_world, thinning.cut, 1),
    DOUBLE(motes_world, anchors.arrival, MOTES_UNTIMED, MOTES_HUGE),
    DOUBLE(motes_world, anchors.dropped, 0, MOTES_HUGE),
    {0}};

const motes_property motes_scheduler_fields[] = {ANY_WORD(motes_scheduler, clock.bank), /* signed */
                                                 DOUBLE(motes_scheduler, clock.carry, -1, 1),
                                                 COUNT(motes_scheduler, clock.whole, 1e12),
                                                 COUNT(motes_scheduler, clock.part, UINT32_MAX),
                                                 COUNT(motes_scheduler, clock.parts, UINT32_MAX),
                                                 COUNT(motes_scheduler, clock.phase, UINT32_MAX),
                                                 COUNT(motes_scheduler, smoothing.waited, 4e18),
                                                 ANY_WORD(motes_scheduler, totals.steps),
                                                 ANY_WORD(motes_scheduler, totals.received_ns),
                                                 ANY_WORD(motes_scheduler, totals.stepped_ns),
                                                 ANY_WORD(motes_scheduler, totals.dropped_ns),
                                                 DOUBLE(motes_scheduler, alpha, 0, 1),
                                                 {0}};

static const motes_property no_fields[] = {{0}};

static const motes_property collider_fields[] = {
    DOUBLE(motes_collider_record, pose_time, 0, MOTES_END_OF_TIME), {0}};

static const motes_property emitter_fields[] = {
    ANY_WORD(motes_source, key),
    COUNT(motes_source, capacity, MOTES_MAX_CAPACITY),
    COUNT(motes_source, sudden_count, MOTES_MAX_CAPACITY),
    ANY_WORD(motes_source, born),
    ANY_WORD(motes_source, refused),
    FLOAT(motes_source, max_radius, MOTES_HUGE),
    FLOAT(motes_source, last_length, LONGEST_STEP),
    ANY_WORD(motes_source, emission.clock.epoch_step),
    DOUBLE(motes_source, emission.clock.epoch_time, 0, MOTES_END_OF_TIME),
    DOUBLE(motes_source, emission.accrual.rate, 0, 1e12),
    DOUBLE(motes_source, emission.accrual.start, 0, MOTES_HUGE),
    DOUBLE(motes_source, emission.accrual.stop, 0, INFINITY),
    DOUBLE(motes_source, emission.accrual.epoch_time, 0, MOTES_END_OF_TIME),
    DOUBLE(motes_source, emission.accrual.epoch_share, 0, 1),
    DOUBLE(motes_source, emission.accrual.travel_share, 0, 1),
    ANY_WORD(motes_source, emission.draws),
    FLOAT(motes_source, emission.throttle, 1),
    {0}};

static const motes_property added_force_fields[] = {
    DOUBLE(motes_force_record, phase, -INFINITY, INFINITY),
    DOUBLE(motes_force_record, phase_time, 0, MOTES_END_OF_TIME),
    {0}};

static const motes_property added_emitter_fields[] = {
    ANY_WORD(motes_source, fresh_until),
    ANY_WORD(motes_source, first_id),
    CHOICE(motes_source, last_ticks, MOTES_MAX_PASS_TICKS + 1),
    {0}};

const motes_stored_kind motes_stored_kinds[MOTES_KINDS] = {
    {MOTES_GEOMETRIES, MOTES_SECTION_GEOMETRY, no_fields, no_fields},
    {MOTES_FORCES, MOTES_SECTION_FORCE, no_fields, added_force_fields},
    {MOTES_COLLIDERS, MOTES_SECTION_COLLIDER, collider_fields, no_fields},
    {MOTES_EMITTERS, MOTES_SECTION_EMITTER, emitter_fields, added_emitter_fields}};

/* A random draw can round a little past the end of its range. */
#define MOST (1.01f * (float)MOTES_HUGE)
#define INTEGERS 1, 0
#define CHANNEL(n)                                                                                 \
    { 64 + (n), "channel", MOTES_C_CHANNEL + (n), 1, -MOST, MOST }

const motes_component_group motes_component_groups[] = {
    {0, "id", MOTES_C_ID, 2, INTEGERS},
    {1, "position", MOTES_C_X, 3, -FLT_MAX, FLT_MAX},
    {2, "velocity", MOTES_C_V, 3, -FLT_MAX, FLT_MAX},
    {3, "birth", MOTES_C_BIRTH, 1, INTEGERS},
    {4, "expiry", MOTES_C_EXPIRY, 1, INTEGERS},
    {5, "radius", MOTES_C_RADIUS, 1, 0, MOST},
    {6, "mass", MOTES_C_MASS, 1, (float)MOTES_MIN_MASS, MOST},
    {7, "time scale", MOTES_C_TIME_SCALE, 1, 0, MOTES_MAX_TIME_SCALE},
    {8, "age carry", MOTES_C_AGE_CARRY, 1, 0, 1},
    {9, "last length", MOTES_C_LAST_LENGTH, 1, 0, LONGEST_STEP *MOTES_MAX_TIME_SCALE},
    {10, "force", MOTES_C_FORCE, 3, -MOST, MOST},
    {11, "anchor", MOTES_C_ANCHOR, 1, INTEGERS},
    {12, "color", MOTES_C_COLOR, 3, 0, MOST},
    {13, "opacity", MOTES_C_OPACITY, 1, 0, 1.01f},
    {14, "orientation", MOTES_C_ORIENTATION, 4, -1.01f, 1.01f},
    {15, "spin", MOTES_C_SPIN, 3, -MOST, MOST},
    CHANNEL(0),
    CHANNEL(1),
    CHANNEL(2),
    CHANNEL(3),
    CHANNEL(4),
    CHANNEL(5),
    CHANNEL(6),
    CHANNEL(7),
    {32, "memo", MOTES_C_MEMO, 1, INTEGERS},
    {48, "goal", MOTES_C_GOAL, 3, -FLT_MAX, FLT_MAX},
    {49, "preferred velocity", MOTES_C_PREFERRED, 3, -MOTES_AGENT_LIMIT, MOTES_AGENT_LIMIT},
    {50, "heading", MOTES_C_HEADING, 3, -1.01f, 1.01f},
    {51, "preferred speed", MOTES_C_PACE, 1, 0, 1.01f * MOTES_AGENT_LIMIT},
    {52, "waypoint", MOTES_C_WAYPOINT, 1, INTEGERS},
    {53, "beneath", MOTES_C_BENEATH, 1, INTEGERS},
    {54, "odometer", MOTES_C_ODOMETER, 1, 0, MOST},
    {55, "last leg", MOTES_C_LAST_LEG, 3, -INFINITY, INFINITY},
    {0}};

_Static_assert(MOTES_COMPONENTS == 59, "a new component needs a number in this table");
