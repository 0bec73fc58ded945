#include "cli/outputs.h"
#include "cli/process.h"
#include "cli/ranks.h"
#include "cli/report.h"
#include "io/temporary.h"

#include <math.h>
#include <sys/stat.h>

typedef struct motes_destination {
    const char *pattern;
    motes_writer *writer;
    motes_manifest manifest;
    char swept[MOTES_PATH_SIZE]; /* a file in the folder that was last cleared of leftovers */
} destination;

/* The numbers that each rank has in `news`. */
enum {
    IS_NEW,
    BYTES,
    PARTICLES,
    HASH,
    NEWS_SIZE
};

typedef enum finding {
    ABSENT,
    VOUCHED_FOR,
    UNKNOWN
} finding;

static finding look_for(const motes_outputs *o, const destination *d, int32_t frame,
                        char path[MOTES_PATH_SIZE]) {
    struct stat file;
    if (motes_frame_path(d->pattern, frame, o->shard_index, o->shard_count, path,
                         MOTES_PATH_SIZE) != MOTES_OK ||
        stat(path, &file) != 0) {
        return ABSENT;
    }
    const motes_manifest_entry entry = {path, frame, (uint64_t)file.st_size, 0, 0};
    return motes_manifest_lists(&d->manifest, &entry) ? VOUCHED_FOR : UNKNOWN;
}

/* With a manifest of its own, a shot may replace a frame that is not listed: a killed run leaves
 * such frames. Without one, the frames may be all that is left of something else. */
static motes_status check_existing(const motes_outputs *o, destination *d, motes_frames frames) {
    MOTES_TRY(motes_manifest_read(&d->manifest));
    for (int64_t frame = frames.first;
         d->manifest.owner != MOTES_MANIFEST_OURS && frame <= frames.last; frame += frames.stride) {
        char path[MOTES_PATH_SIZE];
        if (look_for(o, d, (int32_t)frame, path) == ABSENT) {
            continue;
        }
        MOTES_TRY(motes_manifest_read(&d->manifest)); /* another job may have just begun */
        if (d->manifest.owner != MOTES_MANIFEST_OURS) {
            return MOTES_FAIL(MOTES_ERROR_ARGUMENT,
                              "--skip-existing: %s exists, but %s %s; remove the old frames, or "
                              "run without --skip-existing to replace them",
                              path, d->manifest.path,
                              d->manifest.owner == MOTES_MANIFEST_MISSING
                                  ? "is missing, so it may be from a different scene"
                                  : "is damaged, or from a different scene, version or options");
        }
    }
    return MOTES_OK;
}

static int is_interrupted(void *user) {
    (void)user;
    return motes_interruption();
}

motes_status motes_outputs_open(motes_outputs *o, motes_writer_def def, motes_frames frames) {
    o->shard_index = def.shard_index;
    o->shard_count = def.shard_count;
    o->destinations = calloc(o->patterns.count + 1, sizeof *o->destinations);
    o->news = calloc(motes_rank_count(), NEWS_SIZE * sizeof *o->news);
    if (!o->destinations || !o->news) {
        return MOTES_FAIL_MEMORY("the writers");
    }
    def.sequence = frames.first != frames.last;
    def.cancelled = is_interrupted;
    for (size_t i = 0; i < o->patterns.count; i++) {
        destination *d = &o->destinations[i];
        def.pattern = d->pattern = o->patterns.items[i];
        MOTES_TRY(motes_writer_create(&def, &d->writer));
        MOTES_TRY(motes_manifest_init(&d->manifest, &def));
        MOTES_TRY(o->skip_existing ? check_existing(o, d, frames) : MOTES_OK);
    }
    return MOTES_OK;
}

void motes_outputs_release(motes_outputs *o) {
    for (size_t i = 0; o->destinations && i < o->patterns.count; i++) {
        motes_writer_destroy(o->destinations[i].writer);
        motes_manifest_withdraw(&o->destinations[i].manifest);
        motes_manifest_release(&o->destinations[i].manifest);
    }
    free(o->destinations);
    free(o->news);
}

bool motes_outputs_have(const motes_outputs *o, int32_t frame) {
    bool has_all = o->skip_existing;
    for (size_t i = 0; has_all && i < o->patterns.count; i++) {
        char path[MOTES_PATH_SIZE];
        has_all = look_for(o, &o->destinations[i], frame, path) == VOUCHED_FOR;
    }
    return has_all;
}

static motes_status claim_manifests(motes_outputs *o, int32_t frame) {
    for (size_t i = 0; motes_rank() == 0 && i < o->patterns.count; i++) {
        destination *d = &o->destinations[i];
        MOTES_TRY(motes_manifest_claim(&d->manifest));
        char path[MOTES_PATH_SIZE];
        struct stat file;
        if (look_for(o, d, frame, path) == ABSENT ||
            (stat(path, &file) == 0 && S_ISREG(file.st_mode))) {
            motes_manifest_begin(&d->manifest); /* a pipe or a device has none */
        }
    }
    return MOTES_OK;
}

static void sweep_if_new_folder(destination *d, const char *path) {
    const char *slash = strrchr(path, '/');
    if (!d->swept[0] || (slash && strncmp(path, d->swept, (size_t)(slash + 1 - path)) != 0)) {
        motes_sweep_beside(path);
        memcpy(d->swept, path, strlen(path) + 1);
    }
}

static void warn_of_ids(motes_outputs *o, const destination *d, uint64_t born) {
    const uint64_t max_id = motes_writer_max_id(d->writer);
    if (!o->warned_of_ids && motes_rank() == 0 && born * o->shard_count > max_id - max_id / 8) {
        motes_warn("%s has 32-bit ids, which wrap around after 2147483647, and this shot is near "
                   "or past that; .usdc, .vtu and .npy have 64",
                   d->pattern);
        o->warned_of_ids = true;
    }
}

static motes_status write_own(motes_outputs *o, destination *d, const motes_world *world,
                              int32_t frame, double alpha) {
    char path[MOTES_PATH_SIZE] = "";
    const finding found = look_for(o, d, frame, path);
    sweep_if_new_folder(d, path);
    if (o->skip_existing && found == VOUCHED_FOR) {
        o->skipped++;
        return MOTES_OK;
    }
    const motes_summary summary = motes_summarize(world);
    warn_of_ids(o, d, summary.stats.born);
    MOTES_TRY(motes_writer_write(d->writer, world, frame, alpha));
    o->written++;
    o->replaced += o->skip_existing && found == UNKNOWN;

    struct stat file;
    uint64_t *news = o->news + (size_t)NEWS_SIZE * motes_rank();
    if (stat(path, &file) == 0 && S_ISREG(file.st_mode)) {
        news[IS_NEW] = true;
        news[BYTES] = (uint64_t)file.st_size;
        news[PARTICLES] = motes_count_at(world, alpha);
        news[HASH] = summary.hash;
    }
    return MOTES_OK;
}

static motes_status note_news(const motes_outputs *o, destination *d, int32_t frame) {
    for (uint32_t rank = 0; rank < motes_rank_count(); rank++) {
        const uint64_t *news = o->news + (size_t)NEWS_SIZE * rank;
        if (news[IS_NEW]) {
            char path[MOTES_PATH_SIZE];
            MOTES_TRY(motes_frame_path(d->pattern, frame, o->shard_index + rank, o->shard_count,
                                       path, sizeof path));
            const motes_manifest_entry entry = {path, frame, news[BYTES], news[PARTICLES],
                                                news[HASH]};
            MOTES_TRY(motes_manifest_add(&d->manifest, &entry));
        }
    }
    return MOTES_OK;
}

motes_status motes_outputs_write(motes_outputs *o, size_t pattern, const motes_world *world,
                                 int32_t frame, double alpha) {
    if (!o->claimed) {
        MOTES_TRY(motes_ranks_agree(claim_manifests(o, frame)));
        o->claimed = true;
    }
    destination *d = &o->destinations[pattern];
    const size_t count = (size_t)NEWS_SIZE * motes_rank_count();
    memset(o->news, 0, count * sizeof *o->news);
    const motes_status status = write_own(o, d, world, frame, alpha);
    motes_ranks_sum(o->news, count);
    MOTES_TRY(motes_rank() == 0 ? note_news(o, d, frame) : MOTES_OK);
    return status;
}

motes_status motes_outputs_save(motes_outputs *o) {
    const double started = motes_wall_clock();
    bool has_news = false;
    for (size_t i = 0; i < o->patterns.count; i++) {
        has_news |= o->destinations[i].manifest.added.count > 0;
        MOTES_TRY(motes_manifest_save(&o->destinations[i].manifest));
    }
    if (has_news) { /* however long the manifests grow, they take a small share of the time */
        const double now = motes_wall_clock();
        o->next_save = now + fmax(0.25, 50 * (now - started));
    }
    return MOTES_OK;
}

motes_status motes_outputs_save_if_due(motes_outputs *o) {
    return motes_wall_clock() < o->next_save ? MOTES_OK : motes_outputs_save(o);
}

motes_status motes_outputs_write_indexes(const motes_outputs *o) {
    for (size_t i = 0; motes_rank() == 0 && i < o->patterns.count; i++) {
        MOTES_TRY(motes_writer_write_index(o->destinations[i].writer));
    }
    return MOTES_OK;
}
