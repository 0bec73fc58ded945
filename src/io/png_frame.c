/* A preview picture of a frame, through libpng. */
#include "io/canvas.h"
#include "io/format.h"

#include <png.h>
#include <stdlib.h>

enum {
    BATCH = 1024
};

static motes_status expose(const motes_frame_job *job, motes_canvas *canvas) {
    motes_mote motes[BATCH];
    const motes_column columns[] = {{MOTES_DRAW_POSITION, sizeof *motes, &motes->position},
                                    {MOTES_VELOCITY, sizeof *motes, &motes->velocity},
                                    {MOTES_AGE, sizeof *motes, &motes->age}};
    for (uint64_t first = 0; first < job->particles; first += BATCH) {
        size_t count;
        MOTES_TRY(motes_job_read(job, first, BATCH, columns, MOTES_COUNT_OF(columns), &count));
        motes_canvas_add(canvas, motes, count);
    }
    return MOTES_OK;
}

static motes_status encode(motes_frame_job *job, const uint8_t *pixels) {
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = job->camera.preview.width,
                       .height = job->camera.preview.height,
                       .format = PNG_FORMAT_RGB};
    if (png_image_write_to_stdio(&image, job->output.file, 0, pixels, 0, NULL)) {
        return MOTES_OK;
    }
    MOTES_TRY(motes_output_check(&job->output));
    return MOTES_FAIL(MOTES_ERROR_IO, "cannot write %s: %s", job->output.path, image.message);
}

motes_status motes_write_png(motes_frame_job *job) {
    motes_canvas *canvas;
    MOTES_TRY(motes_canvas_create(&job->camera, &canvas));
    motes_status status = expose(job, canvas);
    if (status == MOTES_OK) {
        status = encode(job, motes_canvas_develop(canvas));
    }
    motes_canvas_destroy(canvas);
    return status;
}
