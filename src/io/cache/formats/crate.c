#include "io/cache/formats/crate.h"

#include <assert.h>
#include <string.h>

enum {
    HEADER_SIZE = 88,
    SPEC_ATTRIBUTE = 1,
    SPEC_PRIM = 6,
    SPEC_ROOT = 7,
    JUMP_TO_SIBLING = 0,
    JUMP_TO_CHILD = -1,
    JUMP_TO_NONE = -2
};

void motes_crate_begin(motes_crate *crate, motes_stream *stream) {
    static const char header[HEADER_SIZE] = "PXR-USDC\0\x08";
    *crate = (motes_crate){.stream = stream};
    motes_stream_put(stream, header, sizeof header);
    motes_crate_token(crate, ""); /* an attribute's token is negated, so none may be 0 */
}

uint32_t motes_crate_token(motes_crate *crate, const char *text) {
    uint32_t index = 0;
    for (const char *known = crate->text; index < crate->token_count; index++) {
        if (strcmp(known, text) == 0) {
            return index;
        }
        known += strlen(known) + 1;
    }
    const size_t size = strlen(text) + 1;
    assert(crate->text_size + size <= sizeof crate->text);
    memcpy(crate->text + crate->text_size, text, size);
    crate->text_size += size;
    crate->token_count++;
    return index;
}

static uint64_t reference(motes_crate_type type, uint64_t payload) {
    return (uint64_t)type << 48 | payload;
}

uint64_t motes_crate_inline(motes_crate_type type, uint32_t value) {
    return (uint64_t)1 << 62 | reference(type, value);
}

uint64_t motes_crate_store(motes_crate *crate, motes_crate_type type, const void *bytes,
                           size_t size) {
    motes_stream_little(crate->stream, 0, (size_t)(-crate->stream->offset % 8));
    const uint64_t offset = crate->stream->offset;
    motes_stream_put(crate->stream, bytes, size);
    return reference(type, offset);
}

uint64_t motes_crate_list(motes_crate *crate, motes_crate_type type, uint64_t count) {
    return motes_crate_store(crate, type, &count, sizeof count);
}

uint64_t motes_crate_array(motes_crate *crate, motes_crate_type type, uint64_t count) {
    return (uint64_t)1 << 63 | (count ? motes_crate_list(crate, type, count) : reference(type, 0));
}

uint64_t motes_crate_sample(motes_crate *crate, double time, uint64_t value) {
    const uint64_t times = motes_crate_list(crate, MOTES_CRATE_DOUBLE_LIST, 1);
    motes_stream_put(crate->stream, &time, sizeof time);
    const uint64_t skip = sizeof(uint64_t); /* from a pointer to what follows it */
    const uint64_t samples[] = {skip, times, skip, 1, value};
    return motes_crate_store(crate, MOTES_CRATE_TIME_SAMPLES, samples, sizeof samples);
}

void motes_crate_field(motes_crate *crate, const char *name, uint64_t value) {
    assert(crate->field_count < MOTES_CRATE_FIELDS);
    crate->field_names[crate->field_count] = (int32_t)motes_crate_token(crate, name);
    crate->field_values[crate->field_count] = value;
    crate->sets[crate->set_size++] = (int32_t)crate->field_count++;
}

void motes_crate_spec(motes_crate *crate, const char *name) {
    assert(crate->spec_count < MOTES_CRATE_SPECS);
    crate->sets[crate->set_size++] = -1;
    crate->spec_names[crate->spec_count++] = (int32_t)motes_crate_token(crate, name);
    crate->spec_sets[crate->spec_count] = (int32_t)crate->set_size;
}

static void put_count(motes_stream *to, size_t count) {
    motes_stream_little(to, count, sizeof(uint64_t));
}

/* Starts one chunk of LZ4 that is a single run of `size` literal bytes. */
static void begin_block(motes_stream *to, size_t size) {
    const size_t length_bytes = size < 15 ? 0 : (size - 15) / 255 + 1;
    put_count(to, 2 + length_bytes + size);
    motes_stream_little(to, 0, 1);
    motes_stream_little(to, (size < 15 ? size : 15) << 4, 1);
    for (size_t i = 1; i <= length_bytes; i++) {
        motes_stream_little(to, i < length_bytes ? 255 : (size - 15) % 255, 1);
    }
}

static void put_block(motes_stream *to, const void *bytes, size_t size) {
    begin_block(to, size);
    motes_stream_put(to, bytes, size);
}

/* As differences, each marked as full width by two set bits. */
static void put_integers(motes_stream *to, const int32_t *values, size_t count) {
    const size_t marks = (count + 3) / 4;
    begin_block(to, sizeof *values + marks + count * sizeof *values);
    motes_stream_little(to, 0, sizeof *values);
    for (size_t i = 0; i < marks; i++) {
        motes_stream_little(to, 0xFF, 1);
    }
    for (size_t i = 0; i < count; i++) {
        motes_stream_little(to, (uint32_t)(values[i] - (i ? values[i - 1] : 0)), sizeof *values);
    }
}

static void put_tokens(motes_stream *to, const motes_crate *crate) {
    put_count(to, crate->token_count);
    put_count(to, crate->text_size);
    put_block(to, crate->text, crate->text_size);
}

static void put_strings(motes_stream *to, const motes_crate *crate) {
    (void)crate;
    put_count(to, 0);
}

static void put_fields(motes_stream *to, const motes_crate *crate) {
    put_count(to, crate->field_count);
    put_integers(to, crate->field_names, crate->field_count);
    put_block(to, crate->field_values, crate->field_count * sizeof *crate->field_values);
}

static void put_sets(motes_stream *to, const motes_crate *crate) {
    put_count(to, crate->set_size);
    put_integers(to, crate->sets, crate->set_size);
}

/* Spec i has path i. */
static void put_path_numbers(motes_stream *to, size_t count) {
    int32_t numbers[MOTES_CRATE_SPECS];
    for (int32_t i = 0; i < MOTES_CRATE_SPECS; i++) {
        numbers[i] = i;
    }
    put_count(to, count);
    put_integers(to, numbers, count);
}

static void put_paths(motes_stream *to, const motes_crate *crate) {
    const size_t count = crate->spec_count;
    int32_t names[MOTES_CRATE_SPECS] = {0}, jumps[MOTES_CRATE_SPECS] = {0};
    for (size_t i = 0; i < count; i++) {
        names[i] = i < 2 ? crate->spec_names[i] : -crate->spec_names[i];
        jumps[i] = i + 1 == count ? JUMP_TO_NONE : i < 2 ? JUMP_TO_CHILD : JUMP_TO_SIBLING;
    }
    put_count(to, count);
    put_path_numbers(to, count);
    put_integers(to, names, count);
    put_integers(to, jumps, count);
}

static void put_specs(motes_stream *to, const motes_crate *crate) {
    int32_t types[MOTES_CRATE_SPECS] = {SPEC_ROOT, SPEC_PRIM};
    for (size_t i = 2; i < MOTES_CRATE_SPECS; i++) {
        types[i] = SPEC_ATTRIBUTE;
    }
    put_path_numbers(to, crate->spec_count);
    put_integers(to, crate->spec_sets, crate->spec_count);
    put_integers(to, types, crate->spec_count);
}

motes_status motes_crate_end(motes_crate *crate) {
    static const struct {
        char name[16];
        void (*put)(motes_stream *to, const motes_crate *crate);
    } sections[] = {{"TOKENS", put_tokens},  {"STRINGS", put_strings}, {"FIELDS", put_fields},
                    {"FIELDSETS", put_sets}, {"PATHS", put_paths},     {"SPECS", put_specs}};
    enum {
        SECTIONS = MOTES_COUNT_OF(sections)
    };
    motes_stream *to = crate->stream;
    uint64_t starts[SECTIONS + 1] = {to->offset};
    for (size_t i = 0; i < SECTIONS; i++) {
        sections[i].put(to, crate);
        starts[i + 1] = to->offset;
    }
    put_count(to, SECTIONS);
    for (size_t i = 0; i < SECTIONS; i++) {
        motes_stream_put(to, sections[i].name, sizeof sections[i].name);
        motes_stream_put(to, (uint64_t[]){starts[i], starts[i + 1] - starts[i]},
                         2 * sizeof *starts);
    }
    motes_stream_patch(to, MOTES_CRATE_CONTENTS_AT, &starts[SECTIONS], sizeof *starts);
    return to->status;
}
