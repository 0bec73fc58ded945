/* What a file format is given to write one frame. A new one needs a writer and a row in
 * formats/registry.c. */
#ifndef MOTES_IO_CACHE_FORMAT_H
#define MOTES_IO_CACHE_FORMAT_H

#include "io/cache/shot.h"
#include "io/render/framing.h"
#include "io/util/stream.h"

#include <motes/export.h>

typedef struct motes_frame_job motes_frame_job;
typedef struct motes_sequence motes_sequence;

/* One of the files that list a sequence's frames for other programs. */
typedef struct motes_index_file {
    const char *ending;    /* of its name; null if the format has no such file */
    const char *beginning; /* of its text, in every release */
    void (*print)(motes_stream *to, const motes_sequence *sequence);
} motes_index_file;

enum {
    MOTES_MAX_INDEX_FILES = 2
};

typedef struct motes_format {
    const char *extension;
    motes_status (*write)(motes_frame_job *job);
    const motes_format_names *names; /* null for a picture */
    bool float_positions; /* it has neither doubles nor a transform to keep the origin in */
    bool narrow_ids, big_endian, gzip;

    /* How every release has begun its frames. A ? is any byte. */
    const char *signature;
    size_t signature_size;
    /* Whether a frame with that signature is another program's all the same. May be null. */
    bool (*is_foreign)(const char *path, const char *head, uint64_t size);

    motes_index_file index[MOTES_MAX_INDEX_FILES]; /* the first is the one that users open */
    const char *index_refuses; /* characters that its index cannot hold in a file's name */
    bool (*index_is_edited)(const char *text); /* may be null */
} motes_format;

static inline bool motes_format_has_index(const motes_format *format) {
    return format->index->ending != NULL;
}

/* One shard's part of a frame, and where its file has it. */
typedef struct motes_part {
    uint64_t table_starts[MOTES_FILE_SLOTS];
    uint64_t id_start; /* of the first particle's id */
    uint64_t size;     /* of all that comes before the footer */
    uint64_t shard_index;
    motes_bounds bounds; /* in the world's axes; set by the formats that need them */
} motes_part;

/* The particles come from `world`, or else from `shards`. */
struct motes_frame_job {
    const motes_writer_def *def;
    const motes_format *format;
    motes_framing framing; /* for pictures only */
    const motes_world *world;
    struct motes_shards *shards;
    uint64_t particles;
    double alpha;
    motes_bookmark bookmark;
    bool overlap; /* it may use a second thread */
    motes_shot shot;
    motes_part part;
    uint32_t tables_written;
    motes_output output;
    motes_stream stream;
};

/* Errors: STATE. */
motes_status motes_job_check_cancelled(const motes_frame_job *job);

/* For `count` particles from `first` on, at the frame's time. */
motes_query motes_job_query(motes_frame_job *job, uint64_t first, uint64_t count);

/* The particles that are alive at the frame's time, in one emitter or for {0} in all.
 * Errors: NOT_FOUND. */
motes_status motes_job_count(motes_frame_job *job, motes_emitter emitter, uint64_t *count);

/* Fills the columns with up to `capacity` particles from `first` on. Errors: STATE if cancelled. */
motes_status motes_job_read(motes_frame_job *job, uint64_t first, size_t capacity,
                            const motes_column *columns, size_t column_count, size_t *count);

/* Fills job->part.bounds. */
motes_status motes_job_find_bounds(motes_frame_job *job);

#endif
