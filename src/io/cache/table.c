#include "io/cache/table.h"
#include "io/cache/convert.h"
#include "io/cache/shards.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_ROWS = 4096,      /* a tile of the world's, which is the cheapest to read */
    MOST_BYTES = 64 * 1024 /* so that a batch stays in the cache while each field is put in */
};

motes_fields motes_fields_of(const motes_shot *shot, const motes_format *format) {
    motes_fields fields = {0};
    for (motes_role role = 0; role < MOTES_ROLES; role++) {
        motes_field field = {role, MOTES_AS_FLOAT, motes_role_name(shot, format->naming, role)};
        if (role == MOTES_ROLE_ID) {
            field.encoding = format->narrow_ids ? MOTES_AS_INT32 : MOTES_AS_INT64;
        } else if (role == MOTES_ROLE_POSITION && motes_shot_has_origin(shot)) {
            field.encoding = MOTES_AS_ABSOLUTE_DOUBLE;
        }
        if (motes_shot_has(shot, role)) {
            fields.at[fields.count++] = field;
        }
    }
    return fields;
}

size_t motes_field_size(const motes_field *field) {
    const size_t components = motes_role_components(field->role);
    switch (field->encoding) {
    case MOTES_AS_BYTE:
        return components;
    case MOTES_AS_INT64:
    case MOTES_AS_ABSOLUTE_DOUBLE:
        return 8 * components;
    case MOTES_AS_ABSOLUTE_XYZ1:
        return 16;
    default:
        return 4 * components;
    }
}

/* A field of a batch of rows. `staged` holds the world's values if they must be converted. */
typedef struct slot {
    motes_encoding encoding;
    motes_role role;
    size_t offset;
    motes_converter *convert;
    void *staged;
} slot;

typedef struct table {
    motes_conversion how;
    size_t slot_count;
    slot slots[MOTES_ROLES];
} table;

static void finish_rows(const table *t, char *rows, size_t count) {
    for (const slot *s = t->slots; s < t->slots + t->slot_count; s++) {
        if (s->convert) {
            s->convert(&t->how, s->encoding, s->staged, rows + s->offset, count);
        }
        if (s->encoding == MOTES_AS_ABSOLUTE_XYZ1) {
            char *to = rows + s->offset + 3 * sizeof(float);
            for (size_t i = 0, stride = t->how.row_size; i < count; i++) {
                memcpy(to + i * stride, &(float){1}, sizeof(float));
            }
        }
    }
}

static motes_status stream_rows(motes_frame_job *job, const table *t, size_t batch) {
    const size_t row_size = t->how.row_size;
    for (uint64_t first = 0; first < job->particles; first += batch) {
        char *rows = motes_stream_room(&job->stream);
        motes_column columns[MOTES_ROLES];
        for (size_t i = 0; i < t->slot_count; i++) {
            const slot *s = &t->slots[i];
            const uint32_t attribute = motes_role_attribute(s->role);
            columns[i] = s->staged
                             ? (motes_column){attribute, 0, s->staged}
                             : (motes_column){attribute, (uint32_t)row_size, rows + s->offset};
        }
        size_t count;
        MOTES_TRY(motes_job_read(job, first, batch, columns, t->slot_count, &count));
        finish_rows(t, rows, count);
        if (job->format->big_endian) {
            motes_swap_words(rows, count * row_size / 4);
        }
        motes_stream_add(&job->stream, count * row_size);
        MOTES_TRY(job->stream.status);
    }
    return MOTES_OK;
}

static motes_status write_from_world(motes_frame_job *job, const motes_field *fields, size_t count,
                                     size_t row_size) {
    size_t batch = MOST_ROWS;
    while (batch * row_size > MOST_BYTES) {
        batch /= 2;
    }
    motes_quat *staging = calloc(batch * count, sizeof *staging); /* the widest value */
    if (!staging) {
        return MOTES_FAIL_MEMORY(job->output.path);
    }
    table t = {.how = {.shot = &job->shot, .row_size = row_size}, .slot_count = count};
    for (size_t i = 0, offset = 0; i < count; offset += motes_field_size(&fields[i++])) {
        motes_converter *convert = motes_converter_for(&t.how, &fields[i]);
        t.slots[i] = (slot){fields[i].encoding, fields[i].role, offset, convert,
                            convert ? staging + i * batch : NULL};
    }
    motes_status status = stream_rows(job, &t, batch);
    free(staging);
    return status;
}

motes_status motes_table_write(motes_frame_job *job, const motes_field *fields, size_t count) {
    MOTES_TRY(job->stream.status);
    size_t row_size = 0;
    bool has_ids = false;
    for (size_t i = 0; i < count; i++) {
        if (fields[i].role == MOTES_ROLE_ID) {
            job->part.id_start = job->stream.offset + row_size;
            has_ids = true;
        }
        row_size += motes_field_size(&fields[i]);
    }
    MOTES_REQUIRE(row_size);
    const uint32_t number = job->tables_written++;
    job->part.table_starts[number] = job->stream.offset;
    motes_stream_expect(&job->stream, job->particles * row_size);
    return job->world ? write_from_world(job, fields, count, row_size)
                      : motes_shards_write_table(job, number, row_size, has_ids);
}
