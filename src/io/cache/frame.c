#include "io/cache/frame.h"
#include "io/cache/provenance.h"
#include "io/cache/shard_footer.h"

motes_status motes_job_run(motes_frame_job *job, const char *path) {
    MOTES_TRY(motes_output_open_no_cleanup(&job->output, path));
    motes_stream_begin(&job->stream, &job->output, job->format->gzip, job->overlap);
    job->tables_written = 0;
    motes_status status =
        job->stream.status == MOTES_OK ? job->format->write(job) : job->stream.status;
    if (status == MOTES_OK && job->format->names) {
        motes_stamp_write(job);
        status = motes_footer_write(job);
    }
    return motes_output_close(&job->output, motes_stream_end(&job->stream, status));
}
