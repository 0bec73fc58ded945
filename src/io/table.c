#include "io/table.h"
#include "io/shards.h"
#include "io/srgb.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_ROWS = 4096, /* a tile of the world's, which is the cheapest to read */
    /* A shade is the top bits of a float from 2^-13, which is black in sRGB bytes, to 1. */
    BITS_OF_BLACK = 0x39000000,
    BITS_OF_ONE = 0x3F800000,
    SHADE_SHIFT = 14,
    SHADES = ((BITS_OF_ONE - BITS_OF_BLACK) >> SHADE_SHIFT) + 1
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

typedef struct slot slot;
typedef struct table table;
typedef void converter(const table *t, const slot *s, size_t count);

/* A field of a batch of rows. `staged` holds the world's values if they must be converted. */
struct slot {
    motes_field field;
    char *first;
    converter *convert;
    void *staged;
};

struct table {
    const motes_shot *shot;
    size_t row_size, slot_count;
    slot slots[MOTES_ROLES];
    motes_column columns[MOTES_ROLES];
    uint8_t srgb_of_shade[SHADES];
};

/* Floats above 0 sort as their bits do, and whole numbers are clamped without a branch. */
static int32_t clamped_bits(const float *value, int32_t least) {
    int32_t bits;
    memcpy(&bits, value, sizeof bits);
    bits = bits > least ? bits : least;
    return bits < BITS_OF_ONE ? bits : BITS_OF_ONE;
}

static uint32_t shade_of(const float *linear) {
    return (uint32_t)(clamped_bits(linear, BITS_OF_BLACK) - BITS_OF_BLACK) >> SHADE_SHIFT;
}

static void fill_srgb(uint8_t srgb_of_shade[SHADES]) {
    for (int byte = 0; byte < 256; byte++) {
        /* The shade that starts nearest to the byte's lower edge. */
        const float edge = motes_srgb_to_linear((byte - 0.5) / 255);
        const int32_t above_black = clamped_bits(&edge, BITS_OF_BLACK) - BITS_OF_BLACK;
        const uint32_t first = (uint32_t)(above_black + (1 << (SHADE_SHIFT - 1))) >> SHADE_SHIFT;
        memset(srgb_of_shade + first, byte, SHADES - first);
    }
}

static void convert_colors(const table *t, const slot *s, size_t count) {
    const float *from = s->staged;
    uint8_t *to = (uint8_t *)s->first;
    for (size_t i = 0, stride = t->row_size; i < count; i++, from += 3, to += stride) {
        for (size_t part = 0; part < 3; part++) {
            to[part] = t->srgb_of_shade[shade_of(from + part)];
        }
    }
}

static void convert_opacities(const table *t, const slot *s, size_t count) {
    const float *from = s->staged;
    uint8_t *to = (uint8_t *)s->first;
    for (size_t i = 0, stride = t->row_size; i < count; i++) {
        float opacity;
        memcpy(&opacity, &(int32_t){clamped_bits(from + i, 0)}, sizeof opacity);
        to[i * stride] = (uint8_t)(opacity * 255 + 0.5F);
    }
}

static void convert_ids(const table *t, const slot *s, size_t count) {
    const uint64_t *ids = s->staged;
    char *to = s->first;
    for (size_t i = 0, stride = t->row_size; i < count; i++) {
        memcpy(to + i * stride, &ids[i], sizeof(uint32_t));
    }
}

static void store_float(char *to, float value) {
    memcpy(to, &value, sizeof value);
}

static void convert_radii(const table *t, const slot *s, size_t count) {
    const float scale =
        motes_shot_scale(t->shot) * (s->field.encoding == MOTES_AS_DIAMETER ? 2.0F : 1.0F);
    const float *radii = s->staged;
    char *to = s->first;
    for (size_t i = 0, stride = t->row_size; i < count; i++) {
        store_float(to + i * stride, radii[i] * scale);
    }
}

/* Inlined for each choice. A fourth component is left as it is. */
static inline void turn_and_scale(const table *t, const slot *s, size_t count, bool z_up,
                                  size_t width, float scale) {
    const float *from = s->staged;
    char *to = s->first;
    for (size_t i = 0, stride = t->row_size; i < count; i++, from += width, to += stride) {
        store_float(to, from[0] * scale);
        store_float(to + 4, z_up ? from[2] * -scale : from[1] * scale);
        store_float(to + 8, from[z_up ? 1 : 2] * scale);
        if (width == 4) {
            store_float(to + 12, from[3]);
        }
    }
}

static void convert_vectors(const table *t, const slot *s, size_t count) {
    if (t->shot->up == MOTES_UP_Z) {
        turn_and_scale(t, s, count, true, 3, motes_shot_scale(t->shot));
    } else {
        turn_and_scale(t, s, count, false, 3, motes_shot_scale(t->shot));
    }
}

static void convert_headings(const table *t, const slot *s, size_t count) {
    turn_and_scale(t, s, count, true, 3, 1);
}

/* A rotation's axis turns as any vector does. */
static void convert_orientations(const table *t, const slot *s, size_t count) {
    turn_and_scale(t, s, count, true, 4, 1);
}

static void convert_far_positions(const table *t, const slot *s, size_t count) {
    const motes_shot *shot = t->shot;
    const double scale = 1 / shot->unit;
    const float *from = s->staged;
    char *to = s->first;
    for (size_t i = 0; i < count; i++, from += 3, to += t->row_size) {
        double v[3] = {from[0] + shot->origin[0], from[1] + shot->origin[1],
                       from[2] + shot->origin[2]};
        motes_to_file_space(shot->up, scale, v);
        if (s->field.encoding == MOTES_AS_ABSOLUTE_DOUBLE) {
            memcpy(to, v, sizeof v);
        } else {
            memcpy(to, (float[]){(float)v[0], (float)v[1], (float)v[2]}, 3 * sizeof(float));
        }
    }
}

/* Null if the world's values can go straight into the rows. */
static converter *converter_for(const motes_shot *shot, const motes_field *field) {
    const bool turned = shot->up != MOTES_UP_Y, scaled = shot->unit != 1;
    const bool moved = field->encoding != MOTES_AS_FLOAT && motes_shot_has_origin(shot);
    switch (field->role) {
    case MOTES_ROLE_POSITION:
    case MOTES_ROLE_VELOCITY:
        return moved ? convert_far_positions : turned || scaled ? convert_vectors : NULL;
    case MOTES_ROLE_HEADING:
        return turned ? convert_headings : NULL;
    case MOTES_ROLE_ORIENTATION:
        return turned ? convert_orientations : NULL;
    case MOTES_ROLE_RADIUS:
        return scaled || field->encoding == MOTES_AS_DIAMETER ? convert_radii : NULL;
    case MOTES_ROLE_ID:
        return field->encoding == MOTES_AS_INT32 ? convert_ids : NULL;
    case MOTES_ROLE_COLOR:
        return field->encoding == MOTES_AS_BYTE ? convert_colors : NULL;
    default:
        return field->encoding == MOTES_AS_BYTE ? convert_opacities : NULL;
    }
}

/* As halves and then bytes, which compilers vectorize with no byte shuffle, unlike a plain swap. */
static void swap_words(char *words, size_t count) {
    for (size_t i = 0; i < count; i++, words += 4) {
        uint16_t low, high;
        memcpy(&low, words, sizeof low);
        memcpy(&high, words + 2, sizeof high);
        memcpy(words, &(uint16_t){(uint16_t)(high << 8 | high >> 8)}, sizeof high);
        memcpy(words + 2, &(uint16_t){(uint16_t)(low << 8 | low >> 8)}, sizeof low);
    }
}

static void finish_rows(const table *t, size_t count) {
    for (const slot *s = t->slots; s < t->slots + t->slot_count; s++) {
        if (s->convert) {
            s->convert(t, s, count);
        }
        if (s->field.encoding == MOTES_AS_ABSOLUTE_XYZ1) {
            char *to = s->first + 12;
            for (size_t i = 0, stride = t->row_size; i < count; i++) {
                store_float(to + i * stride, 1);
            }
        }
    }
}

static void lay_out(table *t, char *rows) {
    for (size_t i = 0; i < t->slot_count; i++) {
        slot *s = &t->slots[i];
        s->first = rows;
        t->columns[i] =
            (motes_column){motes_role_attribute(s->field.role),
                           s->staged ? 0 : (uint32_t)t->row_size, s->staged ? s->staged : rows};
        rows += motes_field_size(&s->field);
    }
}

static motes_status stream_rows(motes_frame_job *job, table *t, size_t batch) {
    for (uint64_t first = 0; first < job->particles; first += batch) {
        char *rows = motes_stream_room(&job->stream);
        size_t count;
        lay_out(t, rows);
        MOTES_TRY(motes_job_read(job, first, batch, t->columns, t->slot_count, &count));
        finish_rows(t, count);
        if (job->format->big_endian) {
            swap_words(rows, count * t->row_size / 4);
        }
        motes_stream_add(&job->stream, count * t->row_size);
        MOTES_TRY(job->stream.status);
    }
    return MOTES_OK;
}

static motes_status write_from_world(motes_frame_job *job, const motes_field *fields, size_t count,
                                     size_t row_size) {
    size_t batch = MOST_ROWS;
    while (batch * row_size > MOTES_STREAM_ROOM) {
        batch /= 2;
    }
    motes_quat *staging = calloc(batch * count, sizeof *staging); /* the widest value */
    if (!staging) {
        return MOTES_FAIL_MEMORY(job->output.path);
    }
    table t = {.shot = &job->shot, .row_size = row_size, .slot_count = count};
    for (size_t i = 0; i < count; i++) {
        converter *convert = converter_for(t.shot, &fields[i]);
        t.slots[i] = (slot){fields[i], NULL, convert, convert ? staging + i * batch : NULL};
        if (convert == convert_colors) {
            fill_srgb(t.srgb_of_shade);
        }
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
