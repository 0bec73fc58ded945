#include "io/cache/shards.h"
#include "io/cache/shard_file.h"
#include "io/util/pattern.h"

#include <math.h>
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

typedef struct motes_shards {
    uint32_t count;
    motes_shard_file *files;
    cursor *cursors;
    uint32_t *heap; /* the cursors with rows left, lowest id first */
} motes_shards;

typedef struct joining {
    motes_frame_job *job;
    uint32_t table;
    size_t row_size, id_stride, buffer_rows;
    bool has_ids;
} joining;

static motes_status fetch(const joining *j, cursor *c) {
    MOTES_TRY(j->job->stream.status);
    MOTES_TRY(motes_job_check_cancelled(j->job));
    const motes_part *part = &c->file->note.part;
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

static motes_status load_key(const joining *j, cursor *c) {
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

static void sift_down(const motes_shards *shards, size_t at, size_t size) {
    uint32_t *heap = shards->heap;
    const cursor *cursors = shards->cursors;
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

static motes_status take_row(const joining *j, cursor *c) {
    motes_stream_put(&j->job->stream, c->rows + c->at++ * j->row_size, j->row_size);
    return --c->left > 0 ? load_key(j, c) : MOTES_OK;
}

static motes_status join_emitter(const joining *j, uint32_t emitter) {
    const motes_shards *shards = j->job->shards;
    size_t size = 0;
    for (uint32_t i = 0; i < shards->count; i++) {
        cursor *c = &shards->cursors[i];
        c->left = c->file->counts[emitter];
        if (c->left > 0) {
            MOTES_TRY(load_key(j, c));
            shards->heap[size++] = i;
        }
    }
    for (size_t at = size / 2; at-- > 0;) {
        sift_down(shards, at, size);
    }
    while (size > 0) {
        cursor *c = &shards->cursors[shards->heap[0]];
        const uint64_t taken = c->key;
        MOTES_TRY(take_row(j, c));
        shards->heap[0] = c->left > 0 ? shards->heap[0] : shards->heap[--size];
        sift_down(shards, 0, size);
        const cursor *next = &shards->cursors[shards->heap[0]];
        if (size > 0 && !precedes(taken, next->key)) {
            return MOTES_FAIL(
                MOTES_ERROR_FORMAT,
                "%s: its ids clash with those of %s, so they are not shards of one shot",
                next->file->path, c->file->path);
        }
    }
    return MOTES_OK;
}

static motes_status join_table(const joining *j, char *free_room) {
    const motes_shards *shards = j->job->shards;
    for (uint32_t i = 0; i < shards->count; i++) {
        char *own_ids = free_room + j->buffer_rows * j->row_size;
        shards->cursors[i] =
            (cursor){.file = &shards->files[i], .rows = free_room, .own_ids = own_ids};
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
    joining j = {.job = job,
                 .table = number,
                 .row_size = row_size,
                 .id_stride = has_ids                   ? row_size
                              : job->format->narrow_ids ? 4
                                                        : 8,
                 .buffer_rows = BUFFER_ROWS / count + LEAST_ROWS,
                 .has_ids = has_ids};
    char *buffers = malloc(count * j.buffer_rows * (row_size + sizeof(uint64_t)));
    motes_status status = buffers ? join_table(&j, buffers) : MOTES_FAIL_MEMORY(job->output.path);
    free(buffers);
    return status;
}

const char *motes_shot_difference(const motes_shot *a, const motes_shot *b) {
    const struct {
        bool differs;
        const char *what;
    } checks[] = {
        {a->roles != b->roles ||
             memcmp(a->channel_names, b->channel_names, sizeof a->channel_names) != 0,
         "attributes"},
        {a->release != b->release, "release of motes"},
        {a->up != b->up, "up axis"},
        {a->unit != b->unit, "unit"},
        {motes_shot_fps(a) != motes_shot_fps(b), "frame rate"},
        {a->fingerprint != b->fingerprint || a->start_frame != b->start_frame, "scene or settings"},
    };
    for (size_t i = 0; i < MOTES_COUNT_OF(checks); i++) {
        if (checks[i].differs) {
            return checks[i].what;
        }
    }
    return NULL;
}

/* The same for two shards of one frame. */
static const char *difference(const motes_shot *a, const motes_shot *b) {
    const char *what = motes_shot_difference(a, b);
    if (what || a->emitter_count != b->emitter_count) {
        return what ? what : "scene or settings";
    }
    if (a->origin[0] != b->origin[0] || a->origin[1] != b->origin[1] ||
        a->origin[2] != b->origin[2]) {
        return "origin";
    }
    return a->frame != b->frame || a->steps != b->steps ? "time" : NULL;
}

static motes_status open_shard(const motes_shards *shards, const char *pattern, int32_t frame,
                               uint32_t index) {
    motes_shard_file *file = &shards->files[index];
    MOTES_TRY(
        motes_frame_path(pattern, frame, index, shards->count, file->path, sizeof file->path));
    MOTES_TRY(motes_shard_file_open(file));
    const motes_note *note = &file->note;
    if (note->part.shard_index != index || note->shot.shard_count != shards->count ||
        (motes_pattern_is_numbered(pattern) && note->shot.frame != frame)) {
        return MOTES_FAIL(MOTES_ERROR_FORMAT,
                          "%s holds shard %u of %u of frame %d, despite its name", file->path,
                          (unsigned)note->part.shard_index, (unsigned)note->shot.shard_count,
                          (int)note->shot.frame);
    }
    const char *what = difference(&note->shot, &shards->files[0].note.shot);
    return what ? MOTES_FAIL(MOTES_ERROR_FORMAT, "%s differs from %s in its %s", file->path,
                             shards->files[0].path, what)
                : MOTES_OK;
}

static void widen(motes_bounds *all, motes_bounds part) {
    all->min = (motes_vec3){fminf(all->min.x, part.min.x), fminf(all->min.y, part.min.y),
                            fminf(all->min.z, part.min.z)};
    all->max = (motes_vec3){fmaxf(all->max.x, part.max.x), fmaxf(all->max.y, part.max.y),
                            fmaxf(all->max.z, part.max.z)};
}

static motes_status merge(motes_frame_job *job, const char *pattern, int32_t frame,
                          const char *path) {
    const motes_shards *shards = job->shards;
    job->particles = 0;
    for (uint32_t i = 0; i < shards->count; i++) {
        MOTES_TRY(open_shard(shards, pattern, frame, i));
        const motes_shard_file *file = &shards->files[i];
        if (job->particles == 0) {
            job->part.bounds = file->note.part.bounds;
        } else if (file->particles > 0) {
            widen(&job->part.bounds, file->note.part.bounds);
        }
        job->particles += file->particles;
    }
    const char *what =
        job->shot.roles ? motes_shot_difference(&job->shot, &shards->files[0].note.shot) : NULL;
    if (what) {
        return MOTES_FAIL(MOTES_ERROR_FORMAT, "%s differs from the other frames in its %s",
                          shards->files[0].path, what);
    }
    job->shot = shards->files[0].note.shot;
    job->shot.shard_count = 1;
    return motes_job_run(job, path);
}

motes_status motes_shards_inspect(const char *pattern, uint32_t count, int32_t frame,
                                  motes_shot *shot) {
    const motes_shards shards = {.count = count, .files = calloc(count, sizeof *shards.files)};
    if (!shards.files) {
        return MOTES_FAIL_MEMORY(pattern);
    }
    motes_status status = MOTES_OK;
    for (uint32_t i = 0; i < count && status == MOTES_OK; i++) {
        status = open_shard(&shards, pattern, frame, i);
        motes_shard_file_close(&shards.files[i]);
    }
    *shot = shards.files[0].note.shot;
    free(shards.files);
    return status;
}

motes_status motes_shards_merge(motes_frame_job *job, const char *pattern, int32_t frame,
                                const char *path) {
    const uint32_t count = job->def->shard_count;
    motes_shards shards = {count, calloc(count, sizeof *shards.files),
                           calloc(count, sizeof *shards.cursors),
                           calloc(count, sizeof *shards.heap)};
    job->shards = &shards;
    motes_status status = shards.files && shards.cursors && shards.heap
                              ? merge(job, pattern, frame, path)
                              : MOTES_FAIL_MEMORY(path);
    job->shards = NULL;
    for (uint32_t i = 0; shards.files && i < count; i++) {
        motes_shard_file_close(&shards.files[i]);
    }
    free(shards.files);
    free(shards.cursors);
    free(shards.heap);
    return status;
}
