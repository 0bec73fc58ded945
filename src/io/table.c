#include "io/table.h"
#include "io/shards.h"
#include "io/srgb.h"

#include <stdlib.h>
#include <string.h>

enum {
    BATCH_BYTES = 256 * 1024, /* they stay in the L2 cache until the kernel has copied them */
    BATCH_STEP = 2048,        /* rows */
    SHADES = 16384            /* of linear colour: enough to hit each byte of sRGB */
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

size_t motes_table_batch(size_t row_size) {
    return BATCH_BYTES / row_size / BATCH_STEP * BATCH_STEP;
}

/* A field of a batch of rows. `staged` holds the world's values if they must be converted. */
typedef struct slot {
    motes_field field;
    char *first;
    void *staged;
} slot;

typedef struct table {
    const motes_shot *shot;
    size_t row_size, slot_count;
    slot slots[MOTES_ROLES];
    motes_column columns[MOTES_ROLES];
    uint8_t srgb_of_shade[SHADES];
} table;

static void fill_srgb(uint8_t srgb_of_shade[SHADES]) {
    for (size_t byte = 0, shade = 0; byte < 256; byte++) {
        const float end = byte < 255 ? motes_srgb_to_linear(((double)byte + 0.5) / 255) : 2;
        for (; shade < SHADES && (float)shade < end * (SHADES - 1); shade++) {
            srgb_of_shade[shade] = (uint8_t)byte;
        }
    }
}

static int quantize(float value, float steps) {
    value = value > 0 ? value : 0;
    return (int)((value < 1 ? value : 1) * steps + 0.5F);
}

static void convert_to_bytes(const table *t, const slot *s, size_t count) {
    const float *from = s->staged;
    const size_t stride = t->row_size;
    uint8_t *to = (uint8_t *)s->first;
    for (size_t i = 0; s->field.role == MOTES_ROLE_OPACITY && i < count; i++) {
        to[i * stride] = (uint8_t)quantize(from[i], 255);
    }
    if (s->field.role == MOTES_ROLE_COLOR) {
        /* In two loops, so that the first is vectorized. */
        int32_t *shades = s->staged;
        for (size_t i = 0; i < 3 * count; i++) {
            const int32_t shade = quantize(from[i], SHADES - 1);
            memcpy(shades + i, &shade, sizeof shade);
        }
        for (size_t i = 0; i < count; i++, to += stride, shades += 3) {
            to[0] = t->srgb_of_shade[shades[0]];
            to[1] = t->srgb_of_shade[shades[1]];
            to[2] = t->srgb_of_shade[shades[2]];
        }
    }
}

static void convert_ids(const table *t, const slot *s, size_t count) {
    const uint64_t *ids = s->staged;
    char *to = s->first;
    for (size_t i = 0, stride = t->row_size; i < count; i++) {
        memcpy(to + i * stride, &ids[i], sizeof(uint32_t));
    }
}

static void convert_radii(const table *t, const slot *s, size_t count) {
    const double scale = (s->field.encoding == MOTES_AS_DIAMETER ? 2 : 1) / t->shot->unit;
    const float *radii = s->staged;
    char *to = s->first;
    for (size_t i = 0, stride = t->row_size; i < count; i++) {
        const float size = (float)(radii[i] * scale);
        memcpy(to + i * stride, &size, sizeof size);
    }
}

/* Positions, velocities, and orientations, whose axis turns as any vector does. */
static void convert_vectors(const table *t, const slot *s, size_t count) {
    const motes_field field = s->field;
    const bool is_turn = field.role == MOTES_ROLE_ORIENTATION;
    const double scale = is_turn ? 1 : 1 / t->shot->unit;
    const uint32_t up = t->shot->up;
    double origin[3] = {0};
    if (field.encoding != MOTES_AS_FLOAT) {
        memcpy(origin, t->shot->origin, sizeof origin);
    }
    const float *from = s->staged;
    char *to = s->first;
    for (size_t i = 0, stride = t->row_size; i < count; i++, from += 3 + is_turn, to += stride) {
        double v[3] = {from[0] + origin[0], from[1] + origin[1], from[2] + origin[2]};
        motes_to_file_space(up, scale, v);
        if (field.encoding == MOTES_AS_ABSOLUTE_DOUBLE) {
            memcpy(to, v, sizeof v);
            continue;
        }
        for (size_t axis = 0; axis < 3; axis++) {
            memcpy(to + 4 * axis, &(float){(float)v[axis]}, sizeof(float));
        }
        if (is_turn) {
            memcpy(to + 12, &from[3], sizeof(float));
        }
    }
}

typedef void converter(const table *t, const slot *s, size_t count);

/* Null if the world's values can go straight into the rows. */
static converter *converter_for(const motes_shot *shot, const motes_field *field) {
    const bool turned = shot->up != MOTES_UP_Y, scaled = shot->unit != 1;
    const bool moved = field->encoding != MOTES_AS_FLOAT && motes_shot_has_origin(shot);
    switch (field->role) {
    case MOTES_ROLE_POSITION:
    case MOTES_ROLE_VELOCITY:
        return turned || scaled || moved ? convert_vectors : NULL;
    case MOTES_ROLE_ORIENTATION:
        return turned ? convert_vectors : NULL;
    case MOTES_ROLE_RADIUS:
        return scaled || field->encoding == MOTES_AS_DIAMETER ? convert_radii : NULL;
    case MOTES_ROLE_ID:
        return field->encoding == MOTES_AS_INT32 ? convert_ids : NULL;
    default:
        return field->encoding == MOTES_AS_BYTE ? convert_to_bytes : NULL;
    }
}

/* As halves and then bytes, which compilers vectorize with no byte shuffle, unlike a plain swap. */
static void swap_words(uint16_t *halves, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const uint16_t low = halves[2 * i], high = halves[2 * i + 1];
        halves[2 * i] = (uint16_t)(high << 8 | high >> 8);
        halves[2 * i + 1] = (uint16_t)(low << 8 | low >> 8);
    }
}

static void finish_rows(const table *t, size_t count) {
    for (const slot *s = t->slots; s < t->slots + t->slot_count; s++) {
        converter *convert = converter_for(t->shot, &s->field);
        if (convert) {
            convert(t, s, count);
        }
        if (s->field.encoding == MOTES_AS_ABSOLUTE_XYZ1) {
            char *to = s->first + 12;
            for (size_t i = 0, stride = t->row_size; i < count; i++) {
                memcpy(to + i * stride, &(float){1}, sizeof(float));
            }
        }
    }
}

static size_t staged_size(const motes_shot *shot, const motes_field *field) {
    size_t size = field->role == MOTES_ROLE_ID ? 8 : 4 * motes_role_components(field->role);
    return converter_for(shot, field) ? size : 0;
}

static void lay_out(table *t, const motes_field *fields, char *rows, size_t batch) {
    char *staged = rows + batch * t->row_size;
    for (size_t i = 0; i < t->slot_count; i++) {
        const size_t size = staged_size(t->shot, &fields[i]);
        t->slots[i] = (slot){fields[i], rows, staged};
        t->columns[i] = (motes_column){motes_role_attribute(fields[i].role),
                                       size ? 0 : (uint32_t)t->row_size, size ? staged : rows};
        if (fields[i].role == MOTES_ROLE_COLOR && size) {
            fill_srgb(t->srgb_of_shade);
        }
        rows += motes_field_size(&fields[i]);
        staged += batch * size;
    }
}

static motes_status stream_rows(motes_frame_job *job, const table *t, void *rows, size_t batch) {
    for (uint64_t first = 0; first < job->particles; first += batch) {
        size_t count;
        MOTES_TRY(motes_job_read(job, first, batch, t->columns, t->slot_count, &count));
        finish_rows(t, count);
        if (job->format->big_endian) {
            swap_words(rows, count * t->row_size / 4);
        }
        motes_stream_put(&job->stream, rows, count * t->row_size);
        MOTES_TRY(job->stream.status);
    }
    return MOTES_OK;
}

static motes_status write_from_world(motes_frame_job *job, const motes_field *fields, size_t count,
                                     size_t row_size) {
    const size_t batch = motes_table_batch(row_size);
    size_t size = row_size;
    for (size_t i = 0; i < count; i++) {
        size += staged_size(&job->shot, &fields[i]);
    }
    char *rows = malloc(batch * size);
    if (!rows) {
        return MOTES_FAIL_MEMORY(job->output.path);
    }
    table t = {.shot = &job->shot, .row_size = row_size, .slot_count = count};
    lay_out(&t, fields, rows, batch);
    motes_status status = stream_rows(job, &t, rows, batch);
    free(rows);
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
    if (!job->format->gzip) {
        motes_output_expect(&job->output, job->particles * row_size);
    }
    return job->world ? write_from_world(job, fields, count, row_size)
                      : motes_shards_write_table(job, number, row_size, has_ids);
}
