#include "world/log/format.h"

#include "objects/contact_settings.h"
#include "objects/effect.h"
#include "objects/navigation_settings.h"
#include "world/state.h"

#include <motes/links.h>

const motes_property motes_world_properties[] = {
    MOTES_STORED(3, motes_world_def, integrator, CHOICE, 0, MOTES_POSITION_VERLET),
    MOTES_STORED(2, motes_world_def, capacity, COUNT, 0, 1e15),
    MOTES_PROPERTY(motes_world_def, isa, MOTES_P_CHOICE, 0, MOTES_ISA_AVX512),
    MOTES_PROPERTY(motes_world_def, threads, MOTES_P_CHOICE, 0, MOTES_MAX_THREADS),
    MOTES_STORED(4, motes_world_def, origin, DOUBLE, -MOTES_HUGE, MOTES_HUGE),
    MOTES_STORED(5, motes_world_def, lock, CHOICE, 0, MOTES_LOCK_Z),
    MOTES_STORED(6, motes_world_def, event_capacity, CHOICE, 0, 1e8),
    MOTES_STORED(8, motes_world_def, shard_count, CHOICE, 1, 65536),
    MOTES_UNCHECKED(1, motes_world_def, seed),
    MOTES_UNCHECKED(7, motes_world_def, shard_index),
    {0}};

const motes_property motes_link_properties[] = {
    MOTES_STORED(1, motes_link_def, type, CHOICE, 0, MOTES_LINK_SLIDER),
    MOTES_UNCHECKED(2, motes_link_def, a),
    MOTES_UNCHECKED(3, motes_link_def, b),
    MOTES_STORED(4, motes_link_def, anchor, FLOATS, -MOTES_HUGE, MOTES_HUGE),
    MOTES_STORED(5, motes_link_def, axis, FLOATS, -MOTES_HUGE, MOTES_HUGE),
    MOTES_STORED(6, motes_link_def, length, FLOATS, -MOTES_HUGE, MOTES_HUGE),
    MOTES_STORED(7, motes_link_def, stiffness, FLOATS, 0, MOTES_HUGE),
    MOTES_STORED(8, motes_link_def, damping, FLOATS, 0, MOTES_HUGE),
    MOTES_STORED(9, motes_link_def, limits, RANGE, -INFINITY, INFINITY),
    MOTES_STORED(10, motes_link_def, break_impulse, FLOATS, 0, INFINITY),
    {0}};

/* The calls that take the rest check their values. */
const motes_property motes_time_properties[] = {
    MOTES_UNCHECKED(1, motes_time_def, max_substeps), MOTES_UNCHECKED(2, motes_time_def, step_rate),
    MOTES_UNCHECKED(3, motes_time_def, max_frame),    MOTES_UNCHECKED(4, motes_time_def, budget),
    MOTES_UNCHECKED(5, motes_time_def, scale),        MOTES_UNCHECKED(6, motes_time_def, smoothing),
    MOTES_UNCHECKED(7, motes_time_def, catch_up),     {0}};

const motes_property motes_key_properties[] = {MOTES_UNCHECKED(1, motes_key, time),
                                               MOTES_UNCHECKED(2, motes_key, value),
                                               MOTES_UNCHECKED(3, motes_key, blend),
                                               {0}};

const motes_property motes_prewarm_properties[] = {
    MOTES_UNCHECKED(1, motes_prewarm, emitter), MOTES_UNCHECKED(2, motes_prewarm, seconds), {0}};

static const motes_property frame_fields[] = {
    MOTES_UNCHECKED(1, motes_logged_frame, frame_time),
    MOTES_UNCHECKED(2, motes_logged_frame, frame.guards),
    MOTES_UNCHECKED(3, motes_logged_frame, frame.steps_due),
    MOTES_UNCHECKED(4, motes_logged_frame, frame.steps_run),
    MOTES_UNCHECKED(5, motes_logged_frame, frame.dropped_time),
    MOTES_UNCHECKED(6, motes_logged_frame, frame.alpha),
    MOTES_UNCHECKED(7, motes_logged_frame, frame.predicted_cost),
    MOTES_UNCHECKED(8, motes_logged_frame, frame.measured_cost),
    {0}};

static const motes_property query_fields[] = {MOTES_UNCHECKED(1, motes_log_rows, first),
                                              MOTES_UNCHECKED(2, motes_log_rows, count),
                                              MOTES_UNCHECKED(3, motes_log_rows, by_id),
                                              {0}};

static const motes_property move_fields[] = {
    MOTES_UNCHECKED(1, motes_log_move, start),    MOTES_UNCHECKED(2, motes_log_move, seconds),
    MOTES_UNCHECKED(3, motes_log_move, position), MOTES_UNCHECKED(4, motes_log_move, rotation),
    MOTES_UNCHECKED(5, motes_log_move, turns),    {0}};

static const motes_property retime_fields[] = {MOTES_UNCHECKED(1, motes_log_retime, old_end),
                                               MOTES_UNCHECKED(2, motes_log_retime, new_end),
                                               MOTES_UNCHECKED(3, motes_log_retime, frame_time),
                                               {0}};

static const motes_property thinning_fields[] = {
    MOTES_UNCHECKED(1, motes_thinning, priority), MOTES_UNCHECKED(2, motes_thinning, cut), {0}};

static const motes_property anchor_fields[] = {MOTES_UNCHECKED(1, motes_anchor_timing, arrival),
                                               MOTES_UNCHECKED(2, motes_anchor_timing, dropped),
                                               {0}};

const motes_property *const motes_log_fields[MOTES_LOG_TYPES] = {
    [MOTES_LOG_FRAME] = frame_fields,
    [MOTES_LOG_TIME] = motes_time_properties,
    [MOTES_LOG_WRITE] = query_fields,
    [MOTES_LOG_ADD] = query_fields,
    [MOTES_LOG_KILL] = query_fields,
    [MOTES_LOG_CONTACTS] = motes_contacts_properties,
    [MOTES_LOG_NAVIGATION] = motes_navigation_properties,
    [MOTES_LOG_MOVE] = move_fields,
    [MOTES_LOG_RETIME] = retime_fields,
    [MOTES_LOG_THINNING] = thinning_fields,
    [MOTES_LOG_ANCHOR_TIME] = anchor_fields,
    [MOTES_LOG_SPAWN] = motes_instance_properties,
    [MOTES_LOG_INSTANCE] = motes_instance_properties};

size_t motes_encode_track_head(char *out, const char *field) {
    memcpy(memset(out, 0, MOTES_FIELD_NAME_SIZE), field, strlen(field) + 1);
    return (size_t)(motes_encode_layout(out + MOTES_FIELD_NAME_SIZE, motes_key_properties,
                                        sizeof(motes_key), 0) -
                    out);
}

motes_status motes_take_log_record(motes_bytes *from, motes_log_header *header, motes_bytes *body) {
    motes_bytes rest = *from;
    uint32_t checksum;
    if (motes_take(&rest, header, sizeof *header) != MOTES_OK ||
        motes_take_span(&rest, header->size, body) != MOTES_OK ||
        motes_take(&rest, &checksum, sizeof checksum) != MOTES_OK) {
        return motes_error_set(MOTES_ERROR_FORMAT, "cut short or damaged");
    }
    if (checksum !=
        motes_log_checksum(MOTES_LOG_CHECKSUM_START, from->at, sizeof *header + body->left)) {
        return motes_error_set(MOTES_ERROR_FORMAT, "damaged");
    }
    *from = rest;
    return MOTES_OK;
}
