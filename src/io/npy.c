/* NumPy's .npy, version 1.0: one structured array. */
#include "io/format.h"

#include <inttypes.h>
#include <string.h>

enum {
    PREFIX_SIZE = 10, /* magic, version and the length of the rest */
    ALIGNMENT = 64,
    HEADER_SIZE = 256 + 64 * MOTES_MAX_FRAME_CHANNELS
};

static const char *type_of(const motes_channel *channel) {
    if (channel->attribute == MOTES_ID) {
        return "'<i8'";
    }
    return channel->components == 3 ? "'<f4', (3,)" : "'<f4'";
}

motes_status motes_write_npy(motes_frame_job *job) {
    char header[HEADER_SIZE] = "\x93NUMPY\x01";
    size_t used = PREFIX_SIZE;
    for (size_t i = 0; i < job->channel_count; i++) {
        used += (size_t)snprintf(header + used, sizeof header - used, "%s('%s', %s)",
                                 i == 0 ? "{'descr': [" : ", ", job->channels[i]->name,
                                 type_of(job->channels[i]));
    }
    used +=
        (size_t)snprintf(header + used, sizeof header - used,
                         "], 'fortran_order': False, 'shape': (%" PRIu64 ",), }", job->particles);
    size_t size = (used / ALIGNMENT + 1) * ALIGNMENT;
    memset(header + used, ' ', size - used);
    header[size - 1] = '\n';
    header[PREFIX_SIZE - 2] = (char)((size - PREFIX_SIZE) & 0xFF);
    header[PREFIX_SIZE - 1] = (char)((size - PREFIX_SIZE) >> 8);
    MOTES_TRY(motes_output_write(&job->output, header, size));
    return motes_job_write_rows(job, sizeof(int64_t));
}
