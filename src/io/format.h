/* What a file format is given to write one frame. A new one needs a function and a row in
 * writer.c. */
#ifndef MOTES_IO_FORMAT_H
#define MOTES_IO_FORMAT_H

#include "io/output.h"
#include "io/preview/camera.h"

#include <motes/io/writer.h>

/* One attribute as files hold it. */
typedef struct motes_channel {
    const char *name;
    motes_attribute attribute;
    uint32_t components; /* floats, except that MOTES_ID is one 64-bit integer */
    const char *ply_names[3];
} motes_channel;

enum {
    MOTES_MAX_FRAME_CHANNELS = 32
};

typedef struct motes_frame_job {
    const motes_writer_def *def;
    const motes_channel *channels[MOTES_MAX_FRAME_CHANNELS];
    size_t channel_count;
    motes_camera camera; /* for pictures only */
    const motes_world *world;
    uint64_t particles;
    double alpha;
    motes_output output;
} motes_frame_job;

/* Fills the columns with up to `capacity` particles from `first` on. Errors: STATE if cancelled. */
motes_status motes_job_read(const motes_frame_job *job, uint64_t first, size_t capacity,
                            const motes_column *columns, size_t column_count, size_t *count);

/* Writes one packed little-endian row a particle, keeping the low `id_size` bytes of ids. */
motes_status motes_job_write_rows(motes_frame_job *job, size_t id_size);

motes_status motes_write_npy(motes_frame_job *job);
motes_status motes_write_ply(motes_frame_job *job);
motes_status motes_write_png(motes_frame_job *job);

#endif
