#include "persist/format.h"

#include "solver/links.h"
#include "time/scheduler_state.h"
#include "world/state.h"

#define CHOICE(number, record, name, max) MOTES_STORED(number, record, name, CHOICE, 0, max)
#define COUNT(number, record, name, max) MOTES_STORED(number, record, name, COUNT, 0, max)
#define ANY(number, record, name) MOTES_UNCHECKED(number, record, name)
#define DOUBLE(number, record, name, min, max) MOTES_STORED(number, record, name, DOUBLE, min, max)
#define FLOAT(number, record, name, max) MOTES_STORED(number, record, name, FLOATS, 0, max)

const motes_property motes_settings_fields[] = {
    CHOICE(1, motes_stored_settings, integrator, MOTES_POSITION_VERLET),
    CHOICE(2, motes_stored_settings, lock, MOTES_LOCK_Z),
    CHOICE(3, motes_stored_settings, governed, 1),
    {0}};

const motes_property motes_world_fields[] = {
    ANY(1, motes_world, seed),
    ANY(2, motes_world, context.capacity),
    DOUBLE(3, motes_world, context.origin, -MOTES_HUGE, MOTES_HUGE),
    COUNT(4, motes_world, last_handle, MOTES_HUGE),
    ANY(5, motes_world, emitters_made),
    COUNT(6, motes_world, context.steps, MOTES_HUGE),
    ANY(7, motes_world, context.clock.epoch_step),
    DOUBLE(8, motes_world, context.clock.epoch_time, 0, MOTES_END_OF_TIME),
    DOUBLE(9, motes_world, alpha, 0, 1),
    COUNT(10, motes_world, context.born, MOTES_HUGE),
    ANY(11, motes_world, context.refused),
    ANY(12, motes_world, context.non_finite),
    CHOICE(13, motes_world, context.shard_index, 65535),
    CHOICE(14, motes_world, context.shard_count, 65536),
    ANY(15, motes_world, context.born_elsewhere),
    ANY(16, motes_world, thinning.priority),
    FLOAT(17, motes_world, thinning.cut, 1),
    DOUBLE(18, motes_world, context.anchors.arrival, MOTES_UNTIMED, MOTES_HUGE),
    DOUBLE(19, motes_world, context.anchors.dropped, 0, MOTES_HUGE),
    ANY(20, motes_world, context.instances.spawned),
    {0}};

const motes_property motes_scheduler_fields[] = {ANY(1, motes_scheduler, clock.bank),
                                                 DOUBLE(2, motes_scheduler, clock.carry, -1, 1),
                                                 COUNT(3, motes_scheduler, clock.whole, 1e12),
                                                 COUNT(4, motes_scheduler, clock.part, UINT32_MAX),
                                                 COUNT(5, motes_scheduler, clock.parts, UINT32_MAX),
                                                 COUNT(6, motes_scheduler, clock.phase, UINT32_MAX),
                                                 COUNT(7, motes_scheduler, smoothing.waited, 4e18),
                                                 ANY(8, motes_scheduler, totals.steps),
                                                 ANY(9, motes_scheduler, totals.received_ns),
                                                 ANY(10, motes_scheduler, totals.stepped_ns),
                                                 ANY(11, motes_scheduler, totals.dropped_ns),
                                                 DOUBLE(12, motes_scheduler, alpha, 0, 1),
                                                 {0}};

const motes_property motes_body_fields[] = {
    ANY(1, motes_stored_body, count),    ANY(2, motes_stored_body, row.asleep),
    ANY(3, motes_stored_body, row.rest), ANY(6, motes_stored_body, row.least),
    ANY(7, motes_stored_body, row.most), ANY(4, motes_stored_body, row.support),
    ANY(5, motes_stored_body, row.kick), {0}};

/* A link's def has a table of its own. */
const motes_property motes_link_fields[] = {
    ANY(1, motes_link_record, id),
    MOTES_STORED(2, motes_link_record, offset, FLOATS, -INFINITY, INFINITY),
    MOTES_STORED(3, motes_link_record, last_anchor, FLOATS, -MOTES_HUGE, MOTES_HUGE),
    MOTES_STORED(4, motes_link_record, held, FLOATS, -MOTES_HUGE, MOTES_HUGE),
    MOTES_STORED(5, motes_link_record, sprung, FLOATS, -MOTES_HUGE, MOTES_HUGE),
    {0}};

static const motes_property collider_fields[] = {
    DOUBLE(1, motes_collider_record, pose_time, 0, MOTES_END_OF_TIME),
    CHOICE(2, motes_collider_record, baked, 1),
    {0}};

static const motes_property emitter_fields[] = {
    ANY(1, motes_emitter_state, random_key),
    COUNT(2, motes_emitter_state, capacity, MOTES_MAX_CAPACITY),
    COUNT(3, motes_emitter_state, immediate_count, MOTES_MAX_CAPACITY),
    ANY(4, motes_emitter_state, born),
    ANY(5, motes_emitter_state, refused),
    FLOAT(6, motes_emitter_state, max_radius, MOTES_HUGE),
    FLOAT(7, motes_emitter_state, last_dt, MOTES_LONGEST_STEP),
    ANY(8, motes_emitter_state, emission.clock.epoch_step),
    DOUBLE(9, motes_emitter_state, emission.clock.epoch_time, 0, MOTES_END_OF_TIME),
    DOUBLE(10, motes_emitter_state, emission.accrual.rate, 0, 1e12),
    DOUBLE(11, motes_emitter_state, emission.accrual.start, 0, MOTES_HUGE),
    DOUBLE(12, motes_emitter_state, emission.accrual.stop, 0, INFINITY),
    DOUBLE(13, motes_emitter_state, emission.accrual.epoch_time, 0, MOTES_END_OF_TIME),
    DOUBLE(14, motes_emitter_state, emission.accrual.epoch_share, 0, 1),
    DOUBLE(15, motes_emitter_state, emission.accrual.travel_share, 0, 1),
    ANY(16, motes_emitter_state, emission.birth_counter),
    FLOAT(17, motes_emitter_state, emission.throttle, 1),
    ANY(18, motes_emitter_state, fresh_until),
    ANY(19, motes_emitter_state, first_id),
    CHOICE(20, motes_emitter_state, last_ticks, MOTES_MAX_PASS_TICKS + 1),
    CHOICE(21, motes_emitter_state, effect_ordinal, MOTES_MAX_EFFECT_EMITTERS - 1),
    ANY(22, motes_emitter_state, rule_faults),
    {0}};

static const motes_property force_fields[] = {
    DOUBLE(1, motes_force_record, phase, -INFINITY, INFINITY),
    DOUBLE(2, motes_force_record, phase_time, 0, MOTES_END_OF_TIME),
    {0}};

static const motes_property effect_fields[] = {
    CHOICE(1, motes_effect_record, emitters_made, MOTES_MAX_EFFECT_EMITTERS), {0}};

static const motes_property instance_fields[] = {
    ANY(1, motes_instance_state, random_key),
    ANY(2, motes_instance_state, clock.epoch_step),
    DOUBLE(3, motes_instance_state, clock.epoch_time, -MOTES_END_OF_TIME, MOTES_END_OF_TIME),
    DOUBLE(4, motes_instance_state, odometer, 0, INFINITY),
    FLOAT(5, motes_instance_state, particle_time_scale, MOTES_MAX_TIME_SCALE),
    CHOICE(6, motes_instance_state, stopped, 1),
    {0}};

static const motes_property no_fields[] = {{0}};

const motes_stored_kind motes_stored_instance = {MOTES_INSTANCES, MOTES_SECTION_INSTANCE,
                                                 instance_fields};

const motes_stored_kind motes_stored_kinds[MOTES_KINDS] = {
    {MOTES_GEOMETRIES, MOTES_SECTION_GEOMETRY, NULL},
    {MOTES_EFFECTS, MOTES_SECTION_EFFECT, effect_fields},
    {MOTES_PARAMETERS, MOTES_SECTION_PARAMETER, no_fields},
    {MOTES_RULES, MOTES_SECTION_RULES, NULL},
    {MOTES_FORCES, MOTES_SECTION_FORCE, force_fields},
    {MOTES_COLLIDERS, MOTES_SECTION_COLLIDER, collider_fields},
    {MOTES_EMITTERS, MOTES_SECTION_EMITTER, emitter_fields}};
