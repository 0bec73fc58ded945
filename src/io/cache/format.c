#include "io/cache/format.h"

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
