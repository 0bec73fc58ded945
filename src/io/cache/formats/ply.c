/* Binary PLY with one vertex element. Ids are 32 bits, because readers refuse int64. */
#include "io/cache/formats/writers.h"
#include "io/cache/shard_footer.h"
#include "io/cache/table.h"

#include <inttypes.h>
#include <string.h>

static void declare(motes_stream *to, const motes_field *field) {
    static const char *const types[] = {[MOTES_AS_FLOAT] = "float",
                                        [MOTES_AS_INT32] = "int",
                                        [MOTES_AS_BYTE] = "uchar",
                                        [MOTES_AS_ABSOLUTE_DOUBLE] = "double"};
    for (const char *name = field->name; *name; name += strspn(name, " ")) {
        const int length = (int)strcspn(name, " ");
        motes_stream_text(to, "property %s %.*s\n", types[field->encoding], length, name);
        name += length;
    }
}

motes_status motes_write_ply(motes_frame_job *job) {
    motes_stream *to = &job->stream;
    motes_stream_text(to, "ply\nformat binary_little_endian 1.0\ncomment up %s, metres per unit ",
                      job->shot.up == MOTES_UP_Z ? "z" : "y");
    motes_stream_real(to, job->shot.unit);
    motes_stream_text(to, "\nelement vertex %" PRIu64 "\n", job->particles);
    motes_fields fields = motes_fields_of(&job->shot, job->format);
    for (motes_field *field = fields.at; field < fields.at + fields.count; field++) {
        if (field->about->quantity == MOTES_QUANTITY_COLOR || field->attribute == MOTES_OPACITY) {
            field->encoding = MOTES_AS_BYTE;
        }
        declare(to, field);
    }
    if (job->shot.shard_count > 1) {
        motes_stream_text(to, "element motes_shard %zu\nproperty uchar note\n",
                          motes_footer_size(&job->shot));
    }
    motes_stream_text(to, "end_header\n");
    return motes_table_write(job, fields.at, fields.count);
}
