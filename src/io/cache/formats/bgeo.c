#include "io/cache/formats/writers.h"
#include "io/cache/table.h"
#include "io/import/formats/bgeo_layout.h"

#include <string.h>

static bool is_vector(const motes_field *field) {
    return field->about->quantity == MOTES_QUANTITY_VECTOR ||
           field->about->quantity == MOTES_QUANTITY_DIRECTION;
}

static void declare(motes_stream *to, const motes_field *field) {
    const uint32_t components = field->about->width;
    motes_stream_big(to, strlen(field->name), 2);
    motes_stream_text(to, "%s", field->name);
    motes_stream_big(to, components, 2);
    motes_stream_big(to,
                     is_vector(field)                    ? MOTES_BGEO_VECTOR
                     : field->encoding == MOTES_AS_INT32 ? MOTES_BGEO_INT
                                                         : MOTES_BGEO_FLOAT,
                     4);
    for (uint32_t i = 0; i < components; i++) {
        motes_stream_big(to, 0, 4); /* its default */
    }
}

static bool is_float_tuple(const motes_field *field) {
    return field->about->width > 1 && !is_vector(field);
}

/* Some readers misplace whatever follows an attribute of several plain floats. */
static void put_tuples_last(motes_fields *fields) {
    for (size_t i = 2; i < fields->count; i++) {
        for (motes_field *at = &fields->at[i];
             at > fields->at + 1 && !is_float_tuple(at) && is_float_tuple(at - 1); at--) {
            const motes_field moved = *at;
            at[0] = at[-1];
            at[-1] = moved;
        }
    }
}

motes_status motes_write_bgeo(motes_frame_job *job) {
    if (job->particles > INT32_MAX) {
        return MOTES_FAIL(MOTES_ERROR_ARGUMENT, "%s: a bgeo file holds at most %d points",
                          job->output.path, INT32_MAX);
    }
    motes_fields fields = motes_fields_of(&job->shot, job->format);
    fields.at[0].encoding = MOTES_AS_ABSOLUTE_XYZ1;
    put_tuples_last(&fields);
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
