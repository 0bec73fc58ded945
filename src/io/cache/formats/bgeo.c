#include "io/cache/table.h"
#include "io/import/formats/bgeo_layout.h"

#include <string.h>

static const motes_naming naming = {{"P", "v", "id", "age", "life", "pscale",
                                     "mass", [MOTES_ROLE_HEADING] = "heading", "orient", "Cd",
                                     "Alpha"},
                                    "Pw N"};

static void declare(motes_stream *to, const motes_field *field) {
    const uint32_t components = motes_role_components(field->role);
    const bool is_vector = field->role == MOTES_ROLE_VELOCITY || field->role == MOTES_ROLE_HEADING;
    motes_stream_big(to, strlen(field->name), 2);
    motes_stream_text(to, "%s", field->name);
    motes_stream_big(to, components, 2);
    motes_stream_big(to,
                     is_vector                      ? MOTES_BGEO_VECTOR
                     : field->role == MOTES_ROLE_ID ? MOTES_BGEO_INT
                                                    : MOTES_BGEO_FLOAT,
                     4);
    for (uint32_t i = 0; i < components; i++) {
        motes_stream_big(to, 0, 4); /* its default */
    }
}

/* Some readers misplace whatever follows an attribute of several plain floats. */
static void put_opacity_before_wide_fields(motes_fields *fields) {
    motes_field *last = &fields->at[fields->count - 1];
    for (; last->role == MOTES_ROLE_OPACITY && last[-1].role >= MOTES_ROLE_ORIENTATION; last--) {
        const motes_field opacity = *last;
        last[0] = last[-1];
        last[-1] = opacity;
    }
}

static motes_status write_bgeo(motes_frame_job *job) {
    if (job->particles > INT32_MAX) {
        return MOTES_FAIL(MOTES_ERROR_ARGUMENT, "%s: a bgeo file holds at most %d points",
                          job->output.path, INT32_MAX);
    }
    motes_fields fields = motes_fields_of(&job->shot, job->format);
    fields.at[0].encoding = MOTES_AS_ABSOLUTE_XYZ1;
    put_opacity_before_wide_fields(&fields);
    const uint64_t header[MOTES_BGEO_HEADER_WORDS] = {[MOTES_BGEO_AT_VERSION] = MOTES_BGEO_VERSION,
                                                      [MOTES_BGEO_AT_POINTS] = job->particles,
                                                      [MOTES_BGEO_AT_POINT_ATTRIBUTES] =
                                                          fields.count - 1};
    motes_stream_text(&job->stream, MOTES_BGEO_MAGIC);
    for (size_t i = 0; i < MOTES_BGEO_HEADER_WORDS; i++) {
        motes_stream_big(&job->stream, header[i], 4);
    }
    for (size_t i = 1; i < fields.count; i++) {
        declare(&job->stream, &fields.at[i]);
    }
    MOTES_TRY(motes_table_write(job, fields.at, fields.count));
    motes_stream_put(&job->stream, "\x00\xFF", 2); /* an empty list of extras */
    return MOTES_OK;
}

const motes_format motes_bgeo_format = {.extension = ".bgeo",
                                        .write = write_bgeo,
                                        .naming = &naming,
                                        .float_positions = true,
                                        .narrow_ids = true,
                                        .big_endian = true};
const motes_format motes_bgeo_gz_format = {.extension = ".bgeo.gz",
                                           .write = write_bgeo,
                                           .naming = &naming,
                                           .float_positions = true,
                                           .narrow_ids = true,
                                           .big_endian = true,
                                           .gzip = true};
