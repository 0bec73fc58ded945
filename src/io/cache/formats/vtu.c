/* VTK's XML unstructured grid, with a vertex cell a particle and raw appended arrays, and
 * ParaView's .pvd index. */
#include "io/cache/formats/writers.h"
#include "io/cache/sequence.h"
#include "io/cache/table.h"

#include <inttypes.h>

enum {
    VERTEX_CELL = 1,
    BLOCK_BYTES = 32 * 1024
};

/* `offset` moves on past the array. */
static void declare(motes_frame_job *job, const char *type, const char *name, uint32_t components,
                    size_t row_size, uint64_t *offset) {
    motes_stream_text(&job->stream,
                      "<DataArray type=\"%s\" Name=\"%s\" NumberOfComponents=\"%u\" "
                      "format=\"appended\" offset=\"%" PRIu64 "\"/>\n",
                      type, name, (unsigned)components, *offset);
    *offset += sizeof(uint64_t) + job->particles * row_size;
}

static void declare_field(motes_frame_job *job, const motes_field *field, uint64_t *offset) {
    static const char *const types[] = {[MOTES_AS_FLOAT] = "Float32",
                                        [MOTES_AS_INT64] = "Int64",
                                        [MOTES_AS_ABSOLUTE_DOUBLE] = "Float64"};
    declare(job, types[field->encoding], field->name, field->about->width, motes_field_size(field),
            offset);
}

static size_t index_size(const motes_frame_job *job) {
    return job->particles > INT32_MAX ? sizeof(int64_t) : sizeof(int32_t);
}

static void write_header(motes_frame_job *job, const motes_fields *fields) {
    motes_stream *to = &job->stream;
    motes_stream_text(to, "<?xml version=\"1.0\"?>\n"
                          "<VTKFile type=\"UnstructuredGrid\" version=\"1.0\" "
                          "byte_order=\"LittleEndian\" header_type=\"UInt64\">\n"
                          "<UnstructuredGrid>\n<FieldData>\n"
                          "<DataArray type=\"Float64\" Name=\"TimeValue\" NumberOfTuples=\"1\" "
                          "format=\"ascii\">");
    motes_stream_real(to, motes_shot_seconds(&job->shot, job->shot.frame));
    motes_stream_text(to,
                      "</DataArray>\n</FieldData>\n"
                      "<Piece NumberOfPoints=\"%" PRIu64 "\" NumberOfCells=\"%" PRIu64
                      "\">\n<Points>\n",
                      job->particles, job->particles);
    uint64_t offset = 0;
    declare_field(job, &fields->at[0], &offset);
    motes_stream_text(to, "</Points>\n<PointData>\n");
    for (size_t i = 1; i < fields->count; i++) {
        declare_field(job, &fields->at[i], &offset);
    }
    motes_stream_text(to, "</PointData>\n<Cells>\n");
    const char *index_type = index_size(job) == sizeof(int64_t) ? "Int64" : "Int32";
    declare(job, index_type, "connectivity", 1, index_size(job), &offset);
    declare(job, index_type, "offsets", 1, index_size(job), &offset);
    declare(job, "UInt8", "types", 1, 1, &offset);
    motes_stream_text(
        to, "</Cells>\n</Piece>\n</UnstructuredGrid>\n<AppendedData encoding=\"raw\">\n_");
}

/* Items of 4 or 8 bytes count up from `first`. Single bytes are all `first`. */
static void fill_cells(char *to, size_t count, size_t size, uint64_t first) {
    if (size == 1) {
        memset(to, (int)first, count);
    }
    for (size_t i = 0; size == sizeof(uint32_t) && i < count; i++) {
        memcpy(to + i * sizeof(uint32_t), &(uint32_t){(uint32_t)first + (uint32_t)i},
               sizeof(uint32_t));
    }
    for (size_t i = 0; size == sizeof(uint64_t) && i < count; i++) {
        memcpy(to + i * sizeof(uint64_t), &(uint64_t){first + i}, sizeof(uint64_t));
    }
}

static motes_status write_cell_array(motes_frame_job *job, size_t size, uint64_t first) {
    motes_stream_little(&job->stream, job->particles * size, sizeof(uint64_t));
    motes_stream_expect(&job->stream, job->particles * size);
    for (uint64_t done = 0; done < job->particles; done += BLOCK_BYTES / size) {
        MOTES_TRY(job->stream.status);
        MOTES_TRY(motes_job_check_cancelled(job));
        const uint64_t left = job->particles - done;
        const size_t count = left < BLOCK_BYTES / size ? (size_t)left : BLOCK_BYTES / size;
        fill_cells(motes_stream_room(&job->stream), count, size, size == 1 ? first : first + done);
        motes_stream_add(&job->stream, count * size);
    }
    return MOTES_OK;
}

motes_status motes_write_vtu(motes_frame_job *job) {
    const motes_fields fields = motes_fields_of(&job->shot, job->format);
    write_header(job, &fields);
    for (const motes_field *field = fields.at; field < fields.at + fields.count; field++) {
        motes_stream_little(&job->stream, job->particles * motes_field_size(field),
                            sizeof(uint64_t));
        MOTES_TRY(motes_table_write(job, field, 1));
    }
    MOTES_TRY(write_cell_array(job, index_size(job), 0));
    MOTES_TRY(write_cell_array(job, index_size(job), 1));
    MOTES_TRY(write_cell_array(job, 1, VERTEX_CELL));
    motes_stream_text(&job->stream, "\n</AppendedData>\n</VTKFile>\n");
    return MOTES_OK;
}

static void put_escaped(motes_stream *to, const char *text) {
    for (; *text; text++) {
        if (strchr("&<>\"", *text)) {
            motes_stream_text(to, "&#%d;", *text);
        } else {
            motes_stream_put(to, text, 1);
        }
    }
}

void motes_print_pvd(motes_stream *to, const motes_sequence *sequence) {
    motes_stream_text(to, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                          "<VTKFile type=\"Collection\" version=\"1.0\">\n<Collection>\n");
    for (size_t i = 0; i < sequence->count; i++) {
        const motes_listed_frame frame = sequence->frames[i];
        char buffer[MOTES_PATH_SIZE];
        motes_stream_text(to, "<DataSet timestep=\"");
        motes_stream_real(to, motes_shot_seconds(sequence->shot, frame.frame));
        motes_stream_text(to, "\" part=\"%u\" file=\"", (unsigned)frame.shard);
        put_escaped(to, motes_sequence_path(sequence, frame, buffer));
        motes_stream_text(to, "\"/>\n");
    }
    motes_stream_text(to, "</Collection>\n</VTKFile>\n");
}
