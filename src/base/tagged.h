/* Storing structs by the numbers in their tables of properties, so that no layout is a format.
 *
 * One struct is stored as tagged fields. An array is stored as a layout, which says once where each
 * field lies in a row, and then its rows. persist/README.md gives the bytes of both. */
#ifndef MOTES_BASE_TAGGED_H
#define MOTES_BASE_TAGGED_H

#include "base/properties.h"

#include <string.h>

enum {
    MOTES_MOST_ENCODED = 4096, /* bytes, in one struct's fields or in a layout */
    MOTES_MOST_FIELDS = 256,   /* in a table */
    MOTES_MOST_ROW_FIELDS = 32 /* in the table of an array's rows */
};

/* Stored bytes that are still to be read. They need not be aligned. */
typedef struct motes_bytes {
    const char *at;
    size_t left;
} motes_bytes;

/* What comes before a field's value. A number of 0 ends the fields. */
typedef struct motes_tag {
    uint16_t number, size;
} motes_tag;

/* These write to `out`, and return the end of what they wrote. */
char *motes_encode_field(char *out, uint32_t number, const void *value, uint32_t size);
char *motes_encode_fields(char *out, const motes_property *table, const void *record);
/* For rows of `stride` bytes, in which the table's struct begins at `start`. That is negative if
 * the rows leave out the beginning of the struct. */
char *motes_encode_layout(char *out, const motes_property *table, size_t stride, int start);

/* These move `from` on, and check no value. They fail with MOTES_ERROR_FORMAT, or with
 * MOTES_ERROR_UNSUPPORTED at a field that only a later release knows. */
motes_status motes_take(motes_bytes *from, void *out, size_t size);
motes_status motes_take_span(motes_bytes *from, uint64_t size, motes_bytes *span);
/* Sets every stored field of the table, and leaves the rest of `record` alone. */
motes_status motes_take_fields(motes_bytes *from, const motes_property *table, void *record);
/* The same for a struct that begins with its size. The rest of it is zeroed. */
motes_status motes_take_def(motes_bytes *from, const motes_property *table, void *def, size_t size);

/* How to turn a stored row into a struct. Neighbouring fields are copied together, so a row that
 * this release wrote takes one copy. */
typedef struct motes_layout {
    uint32_t stride, copy_count;
    const motes_property *absent; /* the table, if the rows lack any of its fields */
    struct motes_row_copy {
        uint16_t from, to, size;
    } copies[MOTES_MOST_ROW_FIELDS];
} motes_layout;

motes_status motes_take_layout(motes_bytes *from, const motes_property *table,
                               motes_layout *layout);

/* Fails unless `rows` holds a whole number of them. */
motes_status motes_count_rows(const motes_layout *layout, motes_bytes rows, size_t *count);

/* Gives each stored field the value that its absence means. */
void motes_clear_fields(const motes_property *table, void *record);

static inline void motes_read_row(const motes_layout *layout, const char *rows, size_t row,
                                  void *record) {
    if (layout->absent) {
        motes_clear_fields(layout->absent, record);
    }
    for (uint32_t c = 0; c < layout->copy_count; c++) {
        const struct motes_row_copy copy = layout->copies[c];
        memcpy((char *)record + copy.to, rows + row * layout->stride + copy.from, copy.size);
    }
}

/* The error for a `what`, such as "field", whose number this release does not know. */
motes_status motes_refuse_later(const char *what, uint64_t number);

#endif
