#include "world/log/writer.h"

#include "objects/kinds.h"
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

/* A record whose body is in two pieces. */
static void write_pair(motes_world *world, motes_log_header header, motes_bytes first,
                       motes_bytes second) {
    if (!recording(world)) {
        return;
    }
    header.size = first.left + second.left;
    record r;
    open_record(&r, world, header);
    put(&r, first.at, first.left);
    put(&r, second.at, second.left);
    close_record(&r);
}

static void write_one(motes_world *world, motes_log_header header, const void *body) {
    write_pair(world, header, (motes_bytes){body, (size_t)header.size}, (motes_bytes){0});
}

static void write_fields(motes_world *world, motes_log_header header, const motes_property *table,
                         const void *body) {
    if (recording(world)) {
        char fields[MOTES_MOST_ENCODED];
        header.size = (uint64_t)(motes_encode_fields(fields, table, body) - fields);
        write_one(world, header, fields);
    }
}

void motes_log_begin(motes_world *world, const motes_world_def *def, const motes_time_def *time) {
    char body[2 * MOTES_MOST_ENCODED];
    const char *end = motes_encode_fields(motes_encode_fields(body, motes_world_properties, def),
                                          motes_time_properties, time);
    send(world, MOTES_LOG_MAGIC, MOTES_LOG_MAGIC_SIZE);
    write_one(world,
              (motes_log_header){MOTES_LOG_WORLD, MOTES_LOG_VERSION, 0, (uint64_t)(end - body)},
              body);
}

void motes_log_end(motes_world *world) {
    if (recording(world)) {
        uint64_t hash = motes_world_hash(world);
        motes_log_bytes(world, MOTES_LOG_END, 0, &hash, sizeof hash);
    }
}

void motes_log_bytes(motes_world *world, motes_log_type type, uint64_t subject, const void *body,
                     size_t size) {
    write_one(world, (motes_log_header){type, 0, subject, size}, body);
}

void motes_log_record(motes_world *world, motes_log_type type, uint64_t subject, const void *body) {
    write_fields(world, (motes_log_header){type, 0, subject, 0}, motes_log_fields[type], body);
}

void motes_log_array(motes_world *world, motes_log_type type, const motes_property *table,
                     const void *items, size_t count, size_t item_size) {
    if (recording(world) && count > 0) {
        char layout[MOTES_MOST_ENCODED];
        const char *end = motes_encode_layout(layout, table, item_size, 0);
        write_pair(world, (motes_log_header){.type = type},
                   (motes_bytes){layout, (size_t)(end - layout)},
                   (motes_bytes){items, count * item_size});
    }
}

void motes_log_define(motes_world *world, motes_kind_number kind, uint64_t id, const void *def) {
    write_fields(world, (motes_log_header){MOTES_LOG_DEFINE, kind, id, 0},
                 motes_kind_of(kind)->properties, def);
}

void motes_log_geometry(motes_world *world, const motes_object *geometry) {
    const motes_geometry_record *added = (const motes_geometry_record *)geometry;
    char head[MOTES_MOST_ENCODED];
    write_pair(world, (motes_log_header){.type = MOTES_LOG_GEOMETRY},
               (motes_bytes){head, motes_geometry_pack(added, head)},
               (motes_bytes){added->block, added->block_size});
}

void motes_log_rules(motes_world *world, const motes_rules_record *rules) {
    char head[MOTES_MOST_ENCODED];
    const char *end =
        motes_encode_fields(head, motes_kind_of(MOTES_RULES)->properties, &rules->def);
    write_pair(world, (motes_log_header){.type = MOTES_LOG_RULES},
               (motes_bytes){head, (size_t)(end - head)},
               (motes_bytes){rules->texts, rules->texts_size});
}

void motes_log_instance(motes_world *world, motes_log_type type, uint64_t subject,
                        const motes_instance_def *def) {
    if (recording(world)) {
        char head[MOTES_MOST_ENCODED],
            *end = motes_encode_fields(head, motes_log_fields[type], def);
        if (def->parameter_count > 0) {
            end = motes_encode_layout(end, motes_parameter_value_properties,
                                      sizeof *def->parameters, 0);
        }
        write_pair(world, (motes_log_header){type, 0, subject, 0},
                   (motes_bytes){head, (size_t)(end - head)},
                   (motes_bytes){(const char *)def->parameters,
                                 (size_t)def->parameter_count * sizeof *def->parameters});
    }
}

void motes_log_keys(motes_world *world, uint64_t id, const char *field, const motes_key *keys,
                    size_t count) {
    if (recording(world)) {
        char head[MOTES_MOST_ENCODED];
        write_pair(world, (motes_log_header){MOTES_LOG_KEYS, 0, id, 0},
                   (motes_bytes){head, motes_encode_track_head(head, field)},
                   (motes_bytes){(const char *)keys, count * sizeof *keys});
    }
}

void motes_log_remove(motes_world *world, motes_kind_number kind, uint64_t id) {
    write_one(world, (motes_log_header){MOTES_LOG_REMOVE, kind, id, 0}, NULL);
}

void motes_log_links(motes_world *world, motes_log_type type, const motes_link *links,
                     const motes_vec3 *anchors, size_t count) {
    if (count > 0) {
        write_pair(world, (motes_log_header){type, 0, count, 0},
                   (motes_bytes){(const char *)links, count * sizeof *links},
                   (motes_bytes){(const char *)anchors, anchors ? count * sizeof *anchors : 0});
    }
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
    char fields[MOTES_MOST_ENCODED];
    const size_t field_bytes =
        (size_t)(motes_encode_fields(fields, motes_log_fields[type], &rows) - fields);
    size_t id_bytes = query->ids ? (size_t)query->count * sizeof *query->ids : 0;
    motes_log_header header = {type, (uint32_t)column_count, query->emitter.id,
                               field_bytes + id_bytes};
    for (size_t c = 0; c < column_count; c++) {
        header.size += sizeof columns[c].attribute + query->count * value_size(&columns[c]);
    }
    record r;
    open_record(&r, world, header);
    put(&r, fields, field_bytes);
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
