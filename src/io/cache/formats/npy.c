/* NumPy's .npy, version 1.0: one structured array. */
#include "io/cache/formats/writers.h"
#include "io/cache/table.h"

#include <inttypes.h>

enum {
    PREFIX_SIZE = 10, /* magic, version and the length of the rest */
    ALIGNMENT = 64,
    HEADER_SIZE = 256 + 64 * MOTES_FILE_SLOTS
};

static const char *type_of(const motes_field *field) {
    if (field->encoding != MOTES_AS_FLOAT) {
        return field->encoding == MOTES_AS_INT64 ? "'<i8'" : "'<f8', (3,)";
    }
    const uint32_t components = field->about->width;
    return components == 1 ? "'<f4'" : components == 3 ? "'<f4', (3,)" : "'<f4', (4,)";
}

motes_status motes_write_npy(motes_frame_job *job) {
    const motes_fields fields = motes_fields_of(&job->shot, job->format);
    char header[HEADER_SIZE];
    size_t used = 0;
    for (size_t i = 0; i < fields.count; i++) {
        used += (size_t)snprintf(header + used, sizeof header - used, "%s('%s', %s)",
                                 i == 0 ? "{'descr': [" : ", ", fields.at[i].name,
                                 type_of(&fields.at[i]));
    }
    used +=
        (size_t)snprintf(header + used, sizeof header - used,
                         "], 'fortran_order': False, 'shape': (%" PRIu64 ",), }", job->particles);
    const size_t size = ((PREFIX_SIZE + used) / ALIGNMENT + 1) * ALIGNMENT - PREFIX_SIZE;
    motes_stream_put(&job->stream, "\x93NUMPY\x01\x00", PREFIX_SIZE - 2);
    motes_stream_little(&job->stream, size, 2);
    motes_stream_text(&job->stream, "%-*s\n", (int)size - 1, header);
    return motes_table_write(job, fields.at, fields.count);
}
