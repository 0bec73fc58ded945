#include "persist/format.h"

#include "time/scheduler_state.h"
#include "world/state.h"

#define CHOICE(record, name, max) MOTES_PROPERTY(record, name, MOTES_P_CHOICE, 0, max)
#define COUNT(record, name, max) MOTES_PROPERTY(record, name, MOTES_P_COUNT, 0, max)
#define ANY_WORD(record, name) COUNT(record, name, INFINITY)
#define DOUBLE(record, name, min, max) MOTES_PROPERTY(record, name, MOTES_P_DOUBLE, min, max)
#define FLOAT(record, name, max) MOTES_PROPERTY(record, name, MOTES_P_FLOATS, 0, max)

const motes_property motes_settings_fields[] = {
    CHOICE(motes_stored_settings, integrator, MOTES_POSITION_VERLET),
    CHOICE(motes_stored_settings, lock, MOTES_LOCK_Z),
    CHOICE(motes_stored_settings, governed, 1),
    {0}};

const motes_property motes_world_fields[] = {
    ANY_WORD(motes_world, seed),
    ANY_WORD(motes_world, context.capacity),
    DOUBLE(motes_world, origin, -MOTES_HUGE, MOTES_HUGE),
    COUNT(motes_world, last_handle, MOTES_HUGE),
    ANY_WORD(motes_world, emitters_made),
    COUNT(motes_world, context.steps, MOTES_HUGE),
    ANY_WORD(motes_world, context.clock.epoch_step),
    DOUBLE(motes_world, context.clock.epoch_time, 0, MOTES_END_OF_TIME),
    DOUBLE(motes_world, alpha, 0, 1),
    COUNT(motes_world, context.born, MOTES_HUGE),
    ANY_WORD(motes_world, context.refused),
    ANY_WORD(motes_world, context.non_finite),
    CHOICE(motes_world, context.shard_index, 65535),
    CHOICE(motes_world, context.shard_count, 65536),
    ANY_WORD(motes_world, context.born_elsewhere),
    {0}};

const motes_property motes_added_world_fields[] = {
    CHOICE(motes_world, thinning.priority, UINT32_MAX), /* signed */
    FLOAT(motes_world, thinning.cut, 1),
    DOUBLE(motes_world, context.anchors.arrival, MOTES_UNTIMED, MOTES_HUGE),
    DOUBLE(motes_world, context.anchors.dropped, 0, MOTES_HUGE),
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
    ANY_WORD(motes_emitter_state, random_key),
    COUNT(motes_emitter_state, capacity, MOTES_MAX_CAPACITY),
    COUNT(motes_emitter_state, immediate_count, MOTES_MAX_CAPACITY),
    ANY_WORD(motes_emitter_state, born),
    ANY_WORD(motes_emitter_state, refused),
    FLOAT(motes_emitter_state, max_radius, MOTES_HUGE),
    FLOAT(motes_emitter_state, last_dt, MOTES_LONGEST_STEP),
    ANY_WORD(motes_emitter_state, emission.clock.epoch_step),
    DOUBLE(motes_emitter_state, emission.clock.epoch_time, 0, MOTES_END_OF_TIME),
    DOUBLE(motes_emitter_state, emission.accrual.rate, 0, 1e12),
    DOUBLE(motes_emitter_state, emission.accrual.start, 0, MOTES_HUGE),
    DOUBLE(motes_emitter_state, emission.accrual.stop, 0, INFINITY),
    DOUBLE(motes_emitter_state, emission.accrual.epoch_time, 0, MOTES_END_OF_TIME),
    DOUBLE(motes_emitter_state, emission.accrual.epoch_share, 0, 1),
    DOUBLE(motes_emitter_state, emission.accrual.travel_share, 0, 1),
    ANY_WORD(motes_emitter_state, emission.birth_counter),
    FLOAT(motes_emitter_state, emission.throttle, 1),
    {0}};

static const motes_property added_force_fields[] = {
    DOUBLE(motes_force_record, phase, -INFINITY, INFINITY),
    DOUBLE(motes_force_record, phase_time, 0, MOTES_END_OF_TIME),
    {0}};

static const motes_property added_emitter_fields[] = {
    ANY_WORD(motes_emitter_state, fresh_until),
    ANY_WORD(motes_emitter_state, first_id),
    CHOICE(motes_emitter_state, last_ticks, MOTES_MAX_PASS_TICKS + 1),
    {0}};

const motes_stored_kind motes_stored_kinds[MOTES_KINDS] = {
    {MOTES_GEOMETRIES, MOTES_SECTION_GEOMETRY, no_fields, no_fields},
    {MOTES_FORCES, MOTES_SECTION_FORCE, no_fields, added_force_fields},
    {MOTES_COLLIDERS, MOTES_SECTION_COLLIDER, collider_fields, no_fields},
    {MOTES_EMITTERS, MOTES_SECTION_EMITTER, emitter_fields, added_emitter_fields}};
