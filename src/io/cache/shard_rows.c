#include "io/cache/shard_rows.h"

#include <stdlib.h>
#include <string.h>

enum {
    BUFFER_ROWS = 65536, /* shared among the shards */
    LEAST_ROWS = 64
};

/* A shard's place in the table under way. */
typedef struct cursor {
    motes_shard_file *file;
    char *rows, *own_ids; /* buffers */
    const char *ids;      /* in either of them */
    size_t at, held;      /* rows of the buffers */
    uint64_t fetched;
    uint64_t left; /* of the emitter under way */
    uint64_t key;  /* the next id, with its highest bit at the top */
} cursor;

typedef struct table_merge {
    motes_frame_job *job;
    uint32_t table;
    size_t row_size, id_stride, buffer_rows;
    bool has_ids;
    cursor *cursors;
    uint32_t *heap; /* the cursors with rows left, lowest id first */
} table_merge;

static motes_status fetch(const table_merge *j, cursor *c) {
    MOTES_TRY(j->job->stream.status);
    MOTES_TRY(motes_job_check_cancelled(j->job));
    const motes_part *part = &c->file->footer.part;
    const uint64_t start = part->table_starts[j->table], left = c->file->particles - c->fetched;
    c->held = left < j->buffer_rows ? (size_t)left : j->buffer_rows;
    c->at = 0;
    MOTES_TRY(motes_shard_file_read(c->file, start + c->fetched * j->row_size, c->rows,
                                    c->held * j->row_size));
    if (j->has_ids) {
        c->ids = c->rows + (j->job->part.id_start - j->job->part.table_starts[j->table]);
    } else {
        c->ids = c->own_ids;
        MOTES_TRY(motes_shard_file_read(c->file, part->id_start + c->fetched * j->id_stride,
                                        c->own_ids, c->held * j->id_stride));
    }
    c->fetched += c->held;
    return MOTES_OK;
}

static motes_status load_key(const table_merge *j, cursor *c) {
    MOTES_TRY(c->at == c->held ? fetch(j, c) : MOTES_OK);
    const unsigned char *id = (const unsigned char *)c->ids + c->at * j->id_stride;
    const motes_format *format = j->job->format;
    if (!format->narrow_ids) {
        memcpy(&c->key, id, sizeof c->key);
        return MOTES_OK;
    }
    c->key = 0;
    for (size_t i = 0; i < 4; i++) {
        c->key |= (uint64_t)id[format->big_endian ? 3 - i : i] << (32 + 8 * i);
    }
    return MOTES_OK;
}

/* By their difference, so that the order holds where 32-bit ids wrap around. */
static bool precedes(uint64_t key, uint64_t other) {
    return (key - other) >> 63;
}

static void sift_down(const table_merge *j, size_t at, size_t size) {
    uint32_t *heap = j->heap;
    const cursor *cursors = j->cursors;
    for (size_t child; (child = 2 * at + 1) < size; at = child) {
        child +=
            child + 1 < size && precedes(cursors[heap[child + 1]].key, cursors[heap[child]].key);
        const uint32_t parent = heap[at];
        if (!precedes(cursors[heap[child]].key, cursors[parent].key)) {
            return;
        }
        heap[at] = heap[child];
        heap[child] = parent;
    }
}

static motes_status take_row(const table_merge *j, cursor *c) {
    motes_stream_put(&j->job->stream, c->rows + c->at++ * j->row_size, j->row_size);
    return --c->left > 0 ? load_key(j, c) : MOTES_OK;
}

static motes_status join_emitter(const table_merge *j, uint32_t emitter) {
    const motes_shards *shards = j->job->shards;
    size_t size = 0;
    for (uint32_t i = 0; i < shards->count; i++) {
        cursor *c = &j->cursors[i];
        c->left = c->file->counts[emitter];
        if (c->left > 0) {
            MOTES_TRY(load_key(j, c));
            j->heap[size++] = i;
        }
    }
    for (size_t at = size / 2; at-- > 0;) {
        sift_down(j, at, size);
    }
    while (size > 0) {
        cursor *c = &j->cursors[j->heap[0]];
        const uint64_t taken = c->key;
        MOTES_TRY(take_row(j, c));
        j->heap[0] = c->left > 0 ? j->heap[0] : j->heap[--size];
        sift_down(j, 0, size);
        const cursor *next = &j->cursors[j->heap[0]];
        if (size > 0 && !precedes(taken, next->key)) {
            return MOTES_FAIL(
                MOTES_ERROR_FORMAT,
                "%s: its ids clash with those of %s, so they are not shards of one shot",
                next->file->path, c->file->path);
        }
    }
    return MOTES_OK;
}

static motes_status join_table(const table_merge *j, char *free_room) {
    const motes_shards *shards = j->job->shards;
    for (uint32_t i = 0; i < shards->count; i++) {
        char *own_ids = free_room + j->buffer_rows * j->row_size;
        j->cursors[i] = (cursor){.file = &shards->files[i], .rows = free_room, .own_ids = own_ids};
        free_room = own_ids + j->buffer_rows * sizeof(uint64_t);
    }
    for (uint32_t emitter = 0; emitter < j->job->shot.emitter_count; emitter++) {
        MOTES_TRY(join_emitter(j, emitter));
    }
    return j->job->stream.status;
}

motes_status motes_shards_write_table(motes_frame_job *job, uint32_t number, size_t row_size,
                                      bool has_ids) {
    const size_t count = job->shards->count;
    table_merge j = {.job = job,
                     .table = number,
                     .row_size = row_size,
                     .id_stride = has_ids                   ? row_size
                                  : job->format->narrow_ids ? 4
                                                            : 8,
                     .buffer_rows = BUFFER_ROWS / count + LEAST_ROWS,
                     .has_ids = has_ids,
                     .cursors = calloc(count, sizeof *j.cursors),
                     .heap = calloc(count, sizeof *j.heap)};
    char *buffers = malloc(count * j.buffer_rows * (row_size + sizeof(uint64_t)));
    motes_status status = buffers && j.cursors && j.heap ? join_table(&j, buffers)
                                                         : MOTES_FAIL_MEMORY(job->output.path);
    free(buffers);
    free(j.cursors);
    free(j.heap);
    return status;
}
