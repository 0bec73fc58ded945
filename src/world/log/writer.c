#include "world/log/writer.h"

#include "world/log/packed_geometry.h"
#include "world/particles/columns.h"
#include "world/state.h"

#include <motes/replay.h>

/* Gathers a record's small pieces into few calls of the sink. */
typedef struct record {
    motes_world *world;
    uint32_t checksum;
    size_t held;
    char buffer[4096];
} record;

static bool recording(const motes_world *world) {
    return world->log_sink.write && !world->log_failed;
}

static void send(motes_world *world, const void *bytes, size_t size) {
    if (recording(world) && size > 0 &&
        world->log_sink.write(world->log_sink.user, bytes, size) != 0) {
        world->log_failed = true;
    }
}

static void put(record *r, const void *bytes, size_t size) {
    r->checksum = motes_log_checksum(r->checksum, bytes, size);
    if (r->held + size > sizeof r->buffer) {
        send(r->world, r->buffer, r->held);
        r->held = 0;
    }
    if (size > sizeof r->buffer) {
        send(r->world, bytes, size);
    } else if (size > 0) {
        memcpy(r->buffer + r->held, bytes, size);
        r->held += size;
    }
}

static void open_record(record *r, motes_world *world, motes_log_header header) {
    r->world = world;
    r->checksum = MOTES_LOG_CHECKSUM_START;
    r->held = 0;
    put(r, &header, sizeof header);
}

static void close_record(record *r) {
    uint32_t checksum = r->checksum;
    put(r, &checksum, sizeof checksum);
    send(r->world, r->buffer, r->held);
}

/* The header's size is that of `first`; `second` follows it. */
static void write_pair(motes_world *world, motes_log_header header, const void *first,
                       const void *second, size_t second_size) {
    if (!recording(world)) {
        return;
    }
    size_t first_size = (size_t)header.size;
    header.size += second_size;
    record r;
    open_record(&r, world, header);
    put(&r, first, first_size);
    put(&r, second, second_size);
    close_record(&r);
}

static void write_one(motes_world *world, motes_log_header header, const void *body) {
    write_pair(world, header, body, NULL, 0);
}

void motes_log_begin(motes_world *world, const motes_world_def *def, const motes_time_def *time) {
    send(world, MOTES_LOG_MAGIC, MOTES_LOG_MAGIC_SIZE);
    motes_log_world body = {def->seed,        def->capacity,
                            def->integrator,  {def->origin[0], def->origin[1], def->origin[2]},
                            def->lock,        def->event_capacity,
                            def->shard_index, def->shard_count};
    write_pair(world, (motes_log_header){MOTES_LOG_WORLD, MOTES_LOG_VERSION, 0, sizeof body}, &body,
               time, sizeof *time);
}

void motes_log_end(motes_world *world) {
    if (recording(world)) {
        uint64_t hash = motes_world_hash(world);
        write_one(world, (motes_log_header){MOTES_LOG_END, 0, 0, sizeof hash}, &hash);
    }
}

void motes_log_record(motes_world *world, motes_log_type type, uint64_t subject, const void *body,
                      size_t size) {
    write_one(world, (motes_log_header){type, 0, subject, size}, body);
}

void motes_log_steps(motes_world *world, uint64_t steps) {
    write_one(world, (motes_log_header){MOTES_LOG_STEPS, 0, steps, 0}, NULL);
}

void motes_log_frame(motes_world *world, double frame_time, const motes_frame *frame) {
    write_pair(world, (motes_log_header){MOTES_LOG_FRAME, 0, 0, sizeof frame_time}, &frame_time,
               frame, sizeof *frame);
}

void motes_log_time(motes_world *world, const motes_time_def *time) {
    write_one(world, (motes_log_header){MOTES_LOG_TIME, 0, 0, sizeof *time}, time);
}

void motes_log_contacts(motes_world *world) {
    size_t size = world->context.has_contacts ? sizeof world->context.contacts : 0;
    write_one(world, (motes_log_header){MOTES_LOG_CONTACTS, 0, 0, size}, &world->context.contacts);
}

void motes_log_reserve(motes_world *world, double seconds) {
    write_one(world, (motes_log_header){MOTES_LOG_RESERVE, 0, 0, sizeof seconds}, &seconds);
}

void motes_log_channel(motes_world *world, const char *padded_name) {
    write_one(world, (motes_log_header){MOTES_LOG_CHANNEL, 0, 0, MOTES_CHANNEL_NAME_SIZE},
              padded_name);
}

void motes_log_shift(motes_world *world, motes_vec3 offset) {
    write_one(world, (motes_log_header){MOTES_LOG_SHIFT, 0, 0, sizeof offset}, &offset);
}

void motes_log_restore(motes_world *world, const void *snapshot, size_t size) {
    write_one(world, (motes_log_header){MOTES_LOG_RESTORE, 0, 0, size}, snapshot);
}

void motes_log_throttle(motes_world *world, uint64_t emitter, float throttle) {
    write_one(world, (motes_log_header){MOTES_LOG_THROTTLE, 0, emitter, sizeof throttle},
              &throttle);
}

void motes_log_define(motes_world *world, motes_kind_number kind, uint64_t id, const void *def,
                      size_t size) {
    write_one(world, (motes_log_header){MOTES_LOG_DEFINE, kind, id, size}, def);
}

void motes_log_geometry(motes_world *world, const motes_object *geometry) {
    const motes_geometry_record *added = (const motes_geometry_record *)geometry;
    motes_packed_geometry head = motes_geometry_pack(added);
    write_pair(world, (motes_log_header){MOTES_LOG_GEOMETRY, 0, 0, sizeof head}, &head,
               added->block, added->block_size);
}

void motes_log_keys(motes_world *world, uint64_t id, const char *field, const motes_key *keys,
                    size_t count) {
    char name[32] = "";
    memcpy(name, field, strlen(field) + 1);
    write_pair(world, (motes_log_header){MOTES_LOG_KEYS, (uint32_t)count, id, sizeof name}, name,
               keys, count * sizeof *keys);
}

void motes_log_remove(motes_world *world, motes_kind_number kind, uint64_t id) {
    write_one(world, (motes_log_header){MOTES_LOG_REMOVE, kind, id, 0}, NULL);
}

void motes_log_links(motes_world *world, motes_log_type type, size_t count, const void *items,
                     size_t item_size, const motes_vec3 *anchors) {
    if (count > 0) {
        write_pair(world, (motes_log_header){type, (uint32_t)item_size, count, count * item_size},
                   items, anchors, anchors ? count * sizeof *anchors : 0);
    }
}

void motes_log_callback(motes_world *world, uint64_t force) {
    write_one(world, (motes_log_header){MOTES_LOG_CALLBACK, 0, force, 0}, NULL);
}

static size_t value_size(const motes_column *column) {
    return motes_attribute_info_of(column->attribute)->words * sizeof(float);
}

void motes_log_particles(motes_world *world, motes_log_type type, const motes_query *query,
                         const motes_column *columns, size_t column_count) {
    if (!recording(world)) {
        return;
    }
    motes_log_rows rows = {query->first, query->count, query->ids != NULL};
    size_t id_bytes = query->ids ? (size_t)query->count * sizeof *query->ids : 0;
    motes_log_header header = {type, (uint32_t)column_count, query->emitter.id,
                               sizeof rows + id_bytes};
    for (size_t c = 0; c < column_count; c++) {
        header.size += sizeof columns[c].attribute + query->count * value_size(&columns[c]);
    }
    record r;
    open_record(&r, world, header);
    put(&r, &rows, sizeof rows);
    put(&r, query->ids, id_bytes);
    for (size_t c = 0; c < column_count; c++) {
        put(&r, &columns[c].attribute, sizeof columns[c].attribute);
        size_t size = value_size(&columns[c]);
        for (uint64_t row = 0; row < query->count; row++) {
            put(&r, motes_column_row(&columns[c], row), size);
        }
    }
    close_record(&r);
}

motes_status motes_world_record_status(const motes_world *world) {
    MOTES_REQUIRE(world);
    return world->log_failed
               ? motes_error_set(MOTES_ERROR_IO, "the replay log could not be written")
               : MOTES_OK;
}
