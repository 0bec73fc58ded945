#include "io/format.h"

#include <stdlib.h>
#include <string.h>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Rows are written as they lie in memory, which must be little-endian"
#endif

enum {
    BATCH = 8192 /* rows; they stay in the L2 cache until the kernel has copied them */
};

motes_status motes_job_read(const motes_frame_job *job, uint64_t first, size_t capacity,
                            const motes_column *columns, size_t column_count, size_t *count) {
    if (job->def->cancelled && job->def->cancelled(job->def->user)) {
        return MOTES_FAIL(MOTES_ERROR_STATE, "writing %s was cancelled", job->output.path);
    }
    motes_query query;
    motes_query_init(&query, sizeof query);
    query.first = first;
    query.count = capacity;
    query.alpha = job->alpha;
    uint64_t found;
    MOTES_TRY(motes_particles_read(job->world, &query, columns, column_count, &found));
    *count = (size_t)found;
    return MOTES_OK;
}

static size_t size_of(const motes_channel *channel, size_t id_size) {
    return channel->attribute == MOTES_ID ? id_size : channel->components * sizeof(float);
}

motes_status motes_job_write_rows(motes_frame_job *job, size_t id_size) {
    size_t row_size = 0;
    for (size_t i = 0; i < job->channel_count; i++) {
        row_size += size_of(job->channels[i], id_size);
    }
    uint64_t *wide_ids = malloc(BATCH * (sizeof *wide_ids + row_size));
    if (!wide_ids) {
        return MOTES_FAIL_MEMORY(job->output.path);
    }
    char *rows = (char *)(wide_ids + BATCH);
    char *narrow_ids = NULL;
    motes_column columns[MOTES_MAX_FRAME_CHANNELS];
    for (size_t i = 0, offset = 0; i < job->channel_count; i++) {
        columns[i] = (motes_column){job->channels[i]->attribute, (uint32_t)row_size, rows + offset};
        if (columns[i].attribute == MOTES_ID && id_size == sizeof(uint32_t)) {
            narrow_ids = rows + offset;
            columns[i] = (motes_column){MOTES_ID, 0, wide_ids};
        }
        offset += size_of(job->channels[i], id_size);
    }

    motes_output_expect(&job->output, job->particles * row_size);
    motes_status status = MOTES_OK;
    for (uint64_t first = 0; first < job->particles && status == MOTES_OK; first += BATCH) {
        size_t count = 0;
        status = motes_job_read(job, first, BATCH, columns, job->channel_count, &count);
        for (size_t i = 0; narrow_ids && i < count; i++) {
            memcpy(narrow_ids + i * row_size, &wide_ids[i], sizeof(uint32_t));
        }
        if (status == MOTES_OK) {
            status = motes_output_write(&job->output, rows, count * row_size);
        }
    }
    free(wide_ids);
    return status;
}
