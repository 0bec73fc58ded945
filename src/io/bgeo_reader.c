/* The points of a classic bgeo file. Primitives and all else after the points are ignored. */
#include "io/bgeo.h"
#include "io/gunzip.h"
#include "io/point_columns.h"

enum {
    WORD = 4,
    MAGIC_SIZE = sizeof MOTES_BGEO_MAGIC - 1,
    LONG_STRING = 0xFFFF, /* as a length: the real one follows in a word */
    MAX_ATTRIBUTES = 65536
};

typedef struct reader {
    motes_gunzip source;
    size_t at;
    motes_point_columns columns;
} reader;

static motes_status skip(reader *r, uint64_t size) {
    MOTES_TRY(motes_gunzip_reach(&r->source, r->at + size));
    if (size > r->source.size - r->at) {
        return MOTES_FAIL(MOTES_ERROR_FORMAT, "%s: the file ends inside its header",
                          r->source.path);
    }
    r->at += (size_t)size;
    return MOTES_OK;
}

static motes_status read_number(reader *r, size_t size, uint64_t *value) {
    MOTES_TRY(skip(r, size));
    *value = motes_load_unsigned(r->source.data + r->at - size, size, true);
    return MOTES_OK;
}

/* Keeps as much of the string as `text` holds. */
static motes_status read_string(reader *r, char *text, size_t size) {
    uint64_t length;
    MOTES_TRY(read_number(r, 2, &length));
    MOTES_TRY(length == LONG_STRING ? read_number(r, WORD, &length) : MOTES_OK);
    MOTES_TRY(skip(r, length));
    const size_t kept = length < size ? (size_t)length : size - 1;
    memcpy(text, r->source.data + r->at - length, kept);
    text[kept] = '\0';
    return MOTES_OK;
}

static motes_status skip_strings(reader *r) {
    uint64_t count;
    MOTES_TRY(read_number(r, WORD, &count));
    for (char unused[1]; count > 0; count--) {
        MOTES_TRY(read_string(r, unused, sizeof unused));
    }
    return MOTES_OK;
}

static motes_point_column *column_for(motes_point_columns *columns, const char *name,
                                      uint64_t components) {
    if (components == 1) {
        return strcmp(name, "pscale") == 0 ? &columns->radius : NULL;
    }
    if (components == 3 && strcmp(name, "v") == 0) {
        return &columns->velocity;
    }
    return components >= 3 && strcmp(name, "Cd") == 0 ? &columns->color : NULL;
}

static motes_status read_attribute(reader *r, uint64_t number) {
    char name[16];
    uint64_t components, type;
    MOTES_TRY(read_string(r, name, sizeof name));
    MOTES_TRY(read_number(r, 2, &components));
    MOTES_TRY(read_number(r, WORD, &type));
    const size_t offset = r->columns.stride;
    r->columns.stride += (size_t)components * WORD;
    if (type == MOTES_BGEO_STRING_INDEX) {
        return skip_strings(r);
    }
    if (type != MOTES_BGEO_FLOAT && type != MOTES_BGEO_INT && type != MOTES_BGEO_VECTOR) {
        return MOTES_FAIL(MOTES_ERROR_FORMAT, "%s: point attribute %u has the unknown type %u",
                          r->source.path, (unsigned)number, (unsigned)type);
    }
    motes_point_column *column = column_for(&r->columns, name, components);
    if (column) {
        *column =
            (motes_point_column){{type == MOTES_BGEO_INT ? 'i' : 'f', WORD, true}, offset, WORD};
    }
    return skip(r, components * WORD); /* its default */
}

static bool starts_with(const motes_gunzip *source, const char *text) {
    return source->size >= strlen(text) && memcmp(source->data, text, strlen(text)) == 0;
}

static motes_status check_magic(reader *r) {
    MOTES_TRY(motes_gunzip_reach(&r->source, MAGIC_SIZE));
    if (starts_with(&r->source, MOTES_BGEO_MAGIC)) {
        return skip(r, MAGIC_SIZE);
    }
    /* Binary JSON, the same under Blosc, and text. */
    const bool is_modern = starts_with(&r->source, "\x7FNSJ") || starts_with(&r->source, "scf1") ||
                           starts_with(&r->source, "[");
    return MOTES_FAIL(MOTES_ERROR_FORMAT,
                      "%s: this is %s; in Houdini, save it with the extension .bhclassic",
                      r->source.path,
                      is_modern ? "Houdini's modern format, and motes reads the classic one"
                                : "not a classic bgeo file");
}

static motes_status read_header(reader *r) {
    uint64_t header[MOTES_BGEO_HEADER_WORDS];
    for (size_t i = 0; i < MOTES_BGEO_HEADER_WORDS; i++) {
        MOTES_TRY(read_number(r, WORD, &header[i]));
    }
    if (header[MOTES_BGEO_AT_VERSION] != MOTES_BGEO_VERSION) {
        return MOTES_FAIL(MOTES_ERROR_FORMAT, "%s: this is bgeo version %u, and motes reads %d",
                          r->source.path, (unsigned)header[MOTES_BGEO_AT_VERSION],
                          MOTES_BGEO_VERSION);
    }
    if (header[MOTES_BGEO_AT_POINT_ATTRIBUTES] > MAX_ATTRIBUTES) {
        return MOTES_FAIL(MOTES_ERROR_FORMAT,
                          "%s: the file is over the limit of %d point attributes", r->source.path,
                          MAX_ATTRIBUTES);
    }
    r->columns = (motes_point_columns){.count = header[MOTES_BGEO_AT_POINTS],
                                       .stride = 4 * WORD,
                                       .position = {{'f', WORD, true}, 0, WORD}};
    for (uint64_t i = 1; i <= header[MOTES_BGEO_AT_POINT_ATTRIBUTES]; i++) {
        MOTES_TRY(read_attribute(r, i));
    }
    return MOTES_OK;
}

static motes_status read_points(reader *r, motes_mesh_draft *draft) {
    MOTES_TRY(check_magic(r));
    MOTES_TRY(read_header(r));
    const motes_point_columns *columns = &r->columns;
    if (columns->count <= (UINT64_MAX - r->at) / columns->stride) {
        MOTES_TRY(motes_gunzip_reach(&r->source, r->at + columns->count * columns->stride));
    }
    if (columns->count > (r->source.size - r->at) / columns->stride) {
        return motes_refuse_promise(r->source.path, columns->count);
    }
    MOTES_TRY(motes_gunzip_verify(&r->source));
    return motes_take_points(r->source.path, r->source.data + r->at, columns, draft);
}

motes_status motes_read_bgeo(const char *path, const motes_bytes *bytes, motes_mesh_draft *draft) {
    reader r = {0};
    motes_status status = motes_gunzip_open(&r.source, path, bytes, MOTES_MAX_GEOMETRY_MIB);
    status = status == MOTES_OK ? read_points(&r, draft) : status;
    motes_gunzip_close(&r.source);
    return status;
}
