/* Points from a NumPy file: an N x 3 array, or a structured one with named fields.
 * Its header is a Python dictionary, of which only what numpy.save writes is understood. */
#include "io/import/point_columns.h"

enum {
    MAGIC_SIZE = 6,
    MAX_AXES = 8,
    MAX_ROW_SIZE = 1 << 24
};

typedef struct shape {
    size_t axes;
    uint64_t lengths[MAX_AXES];
} shape;

typedef struct header {
    const char *at, *end;
    bool is_structured, is_fortran;
    motes_number_type plain;
    shape shape;
    motes_point_names names;
    motes_point_columns columns;
} header;

static bool take(header *h, const char *text) {
    while (h->at < h->end && (unsigned char)*h->at <= ' ') {
        h->at++;
    }
    const size_t length = strlen(text);
    const bool found = length <= (size_t)(h->end - h->at) && memcmp(h->at, text, length) == 0;
    h->at += found ? length : 0;
    return found;
}

/* Whether a list goes on after an item. A list that lacks its `closing` fails at the next item. */
static bool goes_on(header *h, const char *closing) {
    take(h, ",");
    return !take(h, closing);
}

/* Keeps as much of the string as `text` holds. */
static bool take_string(header *h, char *text, size_t size) {
    if (!take(h, "'") && !take(h, "\"")) {
        return false;
    }
    size_t used = 0;
    for (const char quote = h->at[-1]; h->at < h->end && *h->at != quote; h->at++) {
        h->at += *h->at == '\\' && h->at + 1 < h->end;
        text[used] = *h->at;
        used += used + 1 < size;
    }
    text[used] = '\0';
    return h->at < h->end && *h->at++;
}

static bool take_shape(header *h, shape *s) {
    s->axes = 0;
    if (!take(h, "(")) {
        return false;
    }
    while (goes_on(h, ")")) {
        if (s->axes == MAX_AXES || h->at == h->end || *h->at < '0' || *h->at > '9') {
            return false;
        }
        char *after; /* the zero after the file stops it, if nothing else does */
        s->lengths[s->axes++] = strtoull(h->at, &after, 10);
        h->at = after < h->end ? after : h->end;
        take(h, "L"); /* from Python 2 */
    }
    return true;
}

/* Such as '<f4'. The kind is 0 for anything but a number that can be read. */
static bool take_type(header *h, motes_number_type *type, uint64_t *size) {
    char text[24] = "";
    if (!take_string(h, text, sizeof text) || strlen(text) < 3 || !strchr("<>|=", text[0])) {
        return false;
    }
    const uint64_t items = strtoull(text + 2, NULL, 10);
    *size = text[1] == 'U' ? 4 * items : items;
    const bool is_byte = (text[1] == 'i' || text[1] == 'u') && items == 1;
    *type = (motes_number_type){0};
    if (is_byte || (strchr("fiu", text[1]) && (items == 2 || items == 4 || items == 8))) {
        *type = (motes_number_type){text[1], (uint8_t)items, text[0] == '>'};
    }
    return items <= MAX_ROW_SIZE;
}

/* False for one of motes' own names on a field that has the wrong form. */
static bool use_field(motes_point_names *names, const char *name, motes_point_column column,
                      uint64_t components) {
    if (column.type.kind) {
        motes_point_names_add(names, name, strlen(name), components, column);
    }
    const bool is_color = strcmp(name, "color") == 0;
    if (is_color || strcmp(name, "position") == 0 || strcmp(name, "velocity") == 0) {
        return column.type.kind && (components == 3 || (is_color && components == 4));
    }
    return strcmp(name, "radius") != 0 || (column.type.kind && components == 1);
}

/* ('name', 'type') or ('name', 'type', shape). */
static bool take_field(header *h) {
    char name[32];
    motes_number_type type;
    uint64_t size, components = 1;
    shape s = {0};
    if (!take(h, "(") || !take_string(h, name, sizeof name) || !take(h, ",") ||
        !take_type(h, &type, &size) ||
        (goes_on(h, ")") && (!take_shape(h, &s) || goes_on(h, ")")))) {
        return false;
    }
    for (size_t axis = 0; axis < s.axes; axis++) {
        if (s.lengths[axis] > MAX_ROW_SIZE || (components *= s.lengths[axis]) > MAX_ROW_SIZE) {
            return false;
        }
    }
    const motes_point_column column = {type, h->columns.stride};
    if (size * components > MAX_ROW_SIZE - h->columns.stride) {
        return false;
    }
    h->columns.stride += (size_t)(size * components);
    return use_field(&h->names, name, column, components);
}

static bool take_description(header *h) {
    h->columns = (motes_point_columns){0};
    h->names = (motes_point_names){0};
    h->is_structured = take(h, "[");
    while (h->is_structured && goes_on(h, "]")) {
        if (!take_field(h)) {
            return false;
        }
    }
    return h->is_structured || take_type(h, &h->plain, &(uint64_t){0});
}

static bool take_entry(header *h) {
    char key[16];
    if (!take_string(h, key, sizeof key) || !take(h, ":")) {
        return false;
    }
    if (strcmp(key, "fortran_order") == 0) {
        h->is_fortran = take(h, "True");
        return h->is_fortran || take(h, "False");
    }
    return strcmp(key, "descr") == 0 ? take_description(h)
                                     : strcmp(key, "shape") == 0 && take_shape(h, &h->shape);
}

static bool take_header(header *h) {
    bool sound = take(h, "{");
    while (sound && goes_on(h, "}")) {
        sound = take_entry(h);
    }
    h->columns.count = h->shape.lengths[0];
    if (h->is_structured) {
        return sound && h->shape.axes == 1 &&
               motes_point_names_choose(&h->names, h->columns.values);
    }
    h->columns.stride = 3 * (size_t)h->plain.size;
    return sound && h->shape.axes == 2 && h->shape.lengths[1] == 3 && h->plain.kind;
}

static motes_status find_header(const char *path, const motes_bytes *bytes, header *h) {
    const char *data = bytes->data;
    if (bytes->size < MAGIC_SIZE + 6 || memcmp(data, "\x93NUMPY", MAGIC_SIZE) != 0 ||
        data[MAGIC_SIZE] < 1 || data[MAGIC_SIZE] > 3) {
        return MOTES_FAIL(MOTES_ERROR_FORMAT, "%s: this is not a file from numpy.save", path);
    }
    const size_t length_size = data[MAGIC_SIZE] == 1 ? 2 : 4, start = MAGIC_SIZE + 2 + length_size;
    const uint64_t length = motes_load_unsigned(data + MAGIC_SIZE + 2, length_size, false);
    if (length > bytes->size - start) {
        return MOTES_FAIL(MOTES_ERROR_FORMAT, "%s: the file ends inside its header", path);
    }
    if (data[start + length - 1] == '\r' && data[start + length] == '\n') {
        return MOTES_FAIL(
            MOTES_ERROR_FORMAT,
            "%s: the file is damaged; was it copied as text, which changes line ends?", path);
    }
    *h = (header){.at = data + start, .end = data + start + length};
    return MOTES_OK;
}

/* For a message: the start of the header, with nothing that could upset a terminal. */
static const char *excerpt(const char *at, const char *end, char *text, size_t size) {
    size_t used = 0;
    for (; at < end && used + 1 < size && (used == 0 || at[-1] != '}'); at++) {
        text[used++] = (char)(*at >= ' ' && *at <= '~' ? *at : '?');
    }
    text[used] = '\0';
    return text;
}

/* `left` is the size of what follows the header. */
static motes_status read_header(const char *path, header *h, size_t left) {
    const char *start = h->at;
    if (!take_header(h)) {
        char text[300];
        return MOTES_FAIL(
            MOTES_ERROR_FORMAT,
            "%s: points must be an N x 3 array of numbers, or a flat structured array "
            "with position (3 numbers) and optionally velocity (3), color (3) "
            "and radius; this file has %s",
            path, excerpt(start, h->end, text, sizeof text));
    }
    if (h->columns.count > left / h->columns.stride) {
        return motes_fail_truncated(path, h->columns.count);
    }
    return motes_check_mesh_count(path, "points", h->columns.count);
}

motes_status motes_precheck_npy(const char *path, motes_large_file *large) {
    header h;
    if (find_header(path, &large->start, &h) != MOTES_OK) { /* it may go on past what was read */
        return MOTES_OK;
    }
    return read_header(path, &h, large->size - (size_t)(h.end - large->start.data));
}

motes_status motes_read_npy(const char *path, motes_bytes *bytes, motes_mesh_builder *mesh) {
    header h;
    MOTES_TRY(find_header(path, bytes, &h));
    MOTES_TRY(read_header(path, &h, (size_t)(bytes->data + bytes->size - h.end)));
    if (!h.is_structured) {
        const size_t step = (h.is_fortran ? (size_t)h.columns.count : 1) * h.plain.size;
        h.columns.stride = h.is_fortran ? h.plain.size : h.columns.stride;
        for (size_t axis = 0; axis < 3; axis++) {
            h.columns.values[axis] = (motes_point_column){h.plain, axis * step};
        }
    }
    return motes_take_points(path, h.end, &h.columns, mesh);
}
