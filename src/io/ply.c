/* Binary PLY with one vertex element. Ids are 32 bits, because readers refuse int64. */
#include "io/format.h"

#include <inttypes.h>

motes_status motes_write_ply(motes_frame_job *job) {
    FILE *file = job->output.file;
    (void)fprintf(file, "ply\nformat binary_little_endian 1.0\nelement vertex %" PRIu64 "\n",
                  job->particles);
    for (size_t i = 0; i < job->channel_count; i++) {
        const motes_channel *channel = job->channels[i];
        for (size_t component = 0; component < channel->components; component++) {
            (void)fprintf(file, "property %s %s\n",
                          channel->attribute == MOTES_ID ? "int" : "float",
                          channel->ply_names[component]);
        }
    }
    (void)fputs("end_header\n", file);
    MOTES_TRY(motes_output_check(&job->output));
    return motes_job_write_rows(job, sizeof(int32_t));
}
