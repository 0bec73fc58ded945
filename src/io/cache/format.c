#include "io/cache/format.h"
#include "io/cache/provenance.h"
#include "io/cache/shard_footer.h"
#include "io/util/names.h"

#include <string.h>

static const motes_format *const formats[] = {
    &motes_usdc_format, &motes_bgeo_format, &motes_bgeo_gz_format, &motes_vtu_format,
    &motes_npy_format,  &motes_ply_format,  &motes_png_format,     NULL};

motes_status motes_format_of(const char *pattern, const motes_format **format) {
    size_t length = strlen(pattern);
    motes_names names = {.typed = ""};
    for (size_t i = 0; formats[i]; i++) {
        size_t tail = strlen(formats[i]->extension);
        if (length >= tail && motes_same_word(pattern + length - tail, formats[i]->extension)) {
            *format = formats[i];
            return MOTES_OK;
        }
        motes_names_add(&names, formats[i]->extension);
    }
    return MOTES_FAIL(MOTES_ERROR_ARGUMENT, "%s: the extension picks the format, from %s", pattern,
                      names.list);
}

motes_status motes_job_run(motes_frame_job *job, const char *path) {
    MOTES_TRY(motes_output_open_unswept(&job->output, path));
    motes_stream_begin(&job->stream, &job->output, job->format->gzip, job->overlap);
    job->tables_written = 0;
    motes_status status =
        job->stream.status == MOTES_OK ? job->format->write(job) : job->stream.status;
    if (status == MOTES_OK && job->format->naming) {
        motes_stamp_write(job);
        status = motes_note_write(job);
    }
    return motes_output_close(&job->output, motes_stream_end(&job->stream, status));
}

motes_status motes_job_check_cancelled(const motes_frame_job *job) {
    if (job->def->cancelled && job->def->cancelled(job->def->user)) {
        return MOTES_FAIL(MOTES_ERROR_STATE, "writing %s was cancelled", job->output.path);
    }
    return MOTES_OK;
}

motes_query motes_job_query(motes_frame_job *job, uint64_t first, uint64_t count) {
    motes_query query;
    motes_query_init(&query, sizeof query);
    query.first = first;
    query.count = count;
    query.alpha = job->alpha;
    query.alive = job->alpha < 1 ? MOTES_ALIVE_AT_ALPHA : MOTES_ALIVE_AT_STEP;
    query.bookmark = &job->bookmark;
    return query;
}

motes_status motes_job_count(motes_frame_job *job, motes_emitter emitter, uint64_t *count) {
    motes_query query = motes_job_query(job, 0, UINT64_MAX);
    query.emitter = emitter;
    query.bookmark = NULL;
    return motes_particles_count(job->world, &query, count);
}

motes_status motes_job_read(motes_frame_job *job, uint64_t first, size_t capacity,
                            const motes_column *columns, size_t column_count, size_t *count) {
    MOTES_TRY(motes_job_check_cancelled(job));
    const motes_query query = motes_job_query(job, first, capacity);
    uint64_t found;
    MOTES_TRY(motes_particles_read(job->world, &query, columns, column_count, &found));
    *count = (size_t)found;
    return MOTES_OK;
}

motes_status motes_job_find_bounds(motes_frame_job *job) {
    const motes_query query = motes_job_query(job, 0, job->particles);
    return job->world ? motes_particles_bounds(job->world, &query, &job->part.bounds) : MOTES_OK;
}
