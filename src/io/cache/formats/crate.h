/* USD's binary "crate" container, version 0.8.0, for one prim with attributes.
 *
 * Values go to the stream as they come. The tables that describe them are gathered here and written
 * last. Specs are added in the order root, prim, attributes, each after its fields. */
#ifndef MOTES_IO_CACHE_FORMATS_CRATE_H
#define MOTES_IO_CACHE_FORMATS_CRATE_H

#include "io/util/stream.h"

enum {
    MOTES_CRATE_CONTENTS_AT = 16, /* where the header says where the list of tables is */
    MOTES_CRATE_SPECS = 40,
    MOTES_CRATE_FIELDS = 6 * MOTES_CRATE_SPECS,
    MOTES_CRATE_TEXT = 4096 /* bytes of all tokens */
};

typedef enum motes_crate_type {
    MOTES_CRATE_INT64 = 5,
    MOTES_CRATE_FLOAT = 8,
    MOTES_CRATE_DOUBLE = 9,
    MOTES_CRATE_TOKEN = 11,
    MOTES_CRATE_QUATF = 17,
    MOTES_CRATE_DOUBLE3 = 23,
    MOTES_CRATE_FLOAT3 = 24,
    MOTES_CRATE_TOKEN_LIST = 41,
    MOTES_CRATE_SPECIFIER = 42,
    MOTES_CRATE_VARIABILITY = 44,
    MOTES_CRATE_TIME_SAMPLES = 46,
    MOTES_CRATE_DOUBLE_LIST = 48
} motes_crate_type;

typedef struct motes_crate {
    motes_stream *stream;
    char text[MOTES_CRATE_TEXT];
    size_t text_size, token_count, field_count, set_size, spec_count;
    int32_t field_names[MOTES_CRATE_FIELDS];
    uint64_t field_values[MOTES_CRATE_FIELDS];
    int32_t sets[MOTES_CRATE_FIELDS + MOTES_CRATE_SPECS]; /* each spec's fields, then -1 */
    int32_t spec_names[MOTES_CRATE_SPECS], spec_sets[MOTES_CRATE_SPECS + 1];
} motes_crate;

void motes_crate_begin(motes_crate *crate, motes_stream *stream);

/* The stream must be a plain file that can seek. Errors: IO. */
motes_status motes_crate_end(motes_crate *crate);

uint32_t motes_crate_token(motes_crate *crate, const char *text);

/* Each of these returns a reference to a value. */
uint64_t motes_crate_inline(motes_crate_type type, uint32_t value);
uint64_t motes_crate_store(motes_crate *crate, motes_crate_type type, const void *bytes,
                           size_t size);
uint64_t motes_crate_sample(motes_crate *crate, double time, uint64_t value);

/* These two write the count. The caller writes the items next. */
uint64_t motes_crate_list(motes_crate *crate, motes_crate_type type, uint64_t count);
uint64_t motes_crate_array(motes_crate *crate, motes_crate_type type, uint64_t count);

void motes_crate_field(motes_crate *crate, const char *name, uint64_t value);

/* Gives it the fields since the last spec. */
void motes_crate_spec(motes_crate *crate, const char *name);

#endif
