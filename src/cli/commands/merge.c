#include "cli/commands/commands.h"
#include "cli/output/cache.h"
#include "cli/run/timeline.h"
#include "cli/util/options.h"
#include "cli/util/process.h"
#include "cli/util/progress.h"
#include "cli/util/report.h"
#include "io/cache/formats/registry.h"
#include "io/cache/sequence.h"
#include "io/cache/shards.h"
#include "io/util/pattern.h"

#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct merging {
    const char *pattern, *out, *range;
    uint64_t shard_count;
    motes_frames frames;
    motes_array chosen;    /* the frames to merge, as int32_t, in order */
    motes_manifest source; /* the shards' */
    bool has_source;       /* it describes the shot that is being merged */
    motes_cache cache;
    motes_writer_def def;
    motes_frame_job job;
} merging;

static motes_status check_request(merging *m) {
    if (m->shard_count == 0) {
        return MOTES_FAIL(MOTES_ERROR_ARGUMENT, "give the number of shards with --shards N");
    }
    const motes_format *format;
    MOTES_TRY(motes_format_of(m->pattern, &format));
    MOTES_TRY(motes_format_of(m->out, &m->job.format));
    if (!format->names) {
        return MOTES_FAIL(MOTES_ERROR_ARGUMENT, "%s: pictures cannot be merged", m->pattern);
    }
    if (format->write != m->job.format->write) {
        return MOTES_FAIL(MOTES_ERROR_ARGUMENT,
                          "%s: merging does not convert, so --out must end in %s", m->out,
                          format->extension);
    }
    return motes_index_check(format, m->out);
}

static int compare_frames(const void *a, const void *b) {
    const motes_listed_frame *first = a, *second = b;
    return (first->frame > second->frame) - (first->frame < second->frame);
}

static motes_status shard_path(const merging *m, int32_t frame, uint32_t shard,
                               char path[MOTES_PATH_SIZE]) {
    return motes_frame_path(m->pattern, frame, shard, m->def.shard_count, path, MOTES_PATH_SIZE);
}

/* How many of the frame's shards match their manifest. `hash` gets the sum of theirs. */
static uint32_t count_verified(const merging *m, int32_t frame, uint64_t *hash) {
    uint32_t count = 0;
    *hash = 0;
    for (uint32_t shard = 0; shard < m->def.shard_count; shard++) {
        char path[MOTES_PATH_SIZE];
        const motes_manifest_entry *entry = shard_path(m, frame, shard, path) == MOTES_OK
                                                ? motes_manifest_find(&m->source, path)
                                                : NULL;
        /* By its own frame, since a lone file's is not in its name. */
        entry = entry ? motes_manifest_verify(&m->source, path, entry->frame) : NULL;
        count += entry != NULL;
        *hash += entry ? entry->hash : 0;
    }
    return count;
}

static bool is_in_manifest(const merging *m, int32_t frame) {
    return count_verified(m, frame, &(uint64_t){0}) > 0;
}

static motes_status choose(merging *m, int32_t frame) {
    return motes_array_append(&m->chosen, &frame, sizeof frame);
}

static motes_status choose_range(merging *m) {
    for (int64_t frame = m->frames.first; frame <= m->frames.last; frame += m->frames.stride) {
        char path[MOTES_PATH_SIZE];
        struct stat file;
        MOTES_TRY(shard_path(m, (int32_t)frame, 0, path));
        if (stat(path, &file) != 0) { /* at once, however long the range is */
            MOTES_TRY(
                motes_shards_inspect(m->pattern, m->def.shard_count, (int32_t)frame, &m->job.shot));
        }
        MOTES_TRY(choose(m, (int32_t)frame));
    }
    return MOTES_OK;
}

static motes_status choose_listed(merging *m, motes_array *on_disk) {
    MOTES_TRY(motes_list_frames(m->pattern, m->def.shard_count, on_disk));
    if (on_disk->count == 0) {
        char example[MOTES_PATH_SIZE];
        MOTES_TRY(motes_pattern_of_shard(m->pattern, 0, m->def.shard_count, example));
        return MOTES_FAIL(MOTES_ERROR_NOT_FOUND, "there are no shards such as %s", example);
    }
    motes_listed_frame *listed = on_disk->items;
    qsort(listed, on_disk->count, sizeof *listed, compare_frames);
    m->frames = (motes_frames){listed[0].frame, listed[on_disk->count - 1].frame, 1};
    for (size_t i = 0; i < on_disk->count; i++) {
        MOTES_TRY(i == 0 || listed[i].frame != listed[i - 1].frame ? choose(m, listed[i].frame)
                                                                   : MOTES_OK);
    }
    return MOTES_OK;
}

static motes_status choose_frames(merging *m) {
    m->frames = (motes_frames){0, 0, 1};
    motes_array on_disk = {0};
    MOTES_TRY(m->range ? motes_frames_parse(m->range, &m->frames) : MOTES_OK);
    if (!m->range && motes_pattern_is_numbered(m->pattern)) {
        const motes_status status = choose_listed(m, &on_disk);
        free(on_disk.items);
        MOTES_TRY(status);
    }
    if (m->frames.first != m->frames.last) {
        MOTES_TRY(motes_pattern_require_number(m->pattern));
        MOTES_TRY(motes_pattern_require_number(m->out));
    }
    return m->chosen.count == 0 ? choose_range(m) : MOTES_OK;
}

/* For frames that the manifest does not list: a killed job's, or an earlier shot's. */
static bool describes(const motes_manifest *manifest, const motes_shot *shot) {
    char release[16], settings[128];
    (void)snprintf(release, sizeof release, "%d.%d.", shot->release / 256,
                   shot->release ? shot->release % 256 : 1);
    (void)snprintf(settings, sizeof settings, " %016" PRIx64 " %u/%u %s %.15g ", shot->fingerprint,
                   (unsigned)shot->fps.numerator, (unsigned)shot->fps.denominator,
                   shot->up == MOTES_UP_Z ? "z" : "y", shot->unit);
    return strncmp(manifest->shot, release, strlen(release)) == 0 &&
           strstr(manifest->shot, settings);
}

/* The shot is that of the shards' manifest, or else of the first frame. Frames that an earlier shot
 * has left are passed over, unless they were asked for or nothing says which is the earlier. */
static motes_status choose_shot(merging *m) {
    motes_manifest_init(&m->source, m->pattern);
    MOTES_TRY(motes_manifest_read(&m->source));
    int32_t *frames = m->chosen.items;
    size_t first = 0, kept = 0;
    while (first < m->chosen.count && !is_in_manifest(m, frames[first])) {
        first++;
    }
    const int32_t model = frames[first < m->chosen.count ? first : 0];
    MOTES_TRY(motes_shards_inspect(m->pattern, m->def.shard_count, model, &m->job.shot));
    m->has_source = first < m->chosen.count && m->source.fingerprint == m->job.shot.fingerprint;
    if (first == m->chosen.count && m->source.owner == MOTES_MANIFEST_OURS) {
        m->has_source = describes(&m->source, &m->job.shot);
        if (!m->has_source) {
            return MOTES_FAIL(MOTES_ERROR_FORMAT,
                              "%s: frame %d is left from an earlier shot than that of %s; run its "
                              "shards again first",
                              m->pattern, (int)model, m->source.path);
        }
    }
    for (size_t i = 0; i < m->chosen.count; i++) {
        motes_shot shot = m->job.shot;
        if (count_verified(m, frames[i], &(uint64_t){0}) < m->def.shard_count) {
            MOTES_TRY(motes_shards_inspect(m->pattern, m->def.shard_count, frames[i], &shot));
        }
        const char *what = motes_shot_difference(&shot, &m->job.shot);
        if (!what) {
            frames[kept++] = frames[i];
        } else if (m->range || !m->has_source) {
            return MOTES_FAIL(MOTES_ERROR_FORMAT,
                              "%s: frame %d differs from frame %d in its %s, so they are not one "
                              "shot; choose one's --frames",
                              m->pattern, (int)frames[i], (int)model, what);
        }
    }
    if (kept < m->chosen.count) {
        motes_warn("%zu frames are left from an earlier shot, and are not merged",
                   m->chosen.count - kept);
    }
    m->chosen.count = kept;
    return MOTES_OK;
}

/* Shards that have no manifest say all that matters about their shot, but not its scene. */
static motes_status describe_shot(merging *m) {
    if (m->has_source) {
        motes_manifest_describe_as(&m->cache.manifest, &m->source);
        return MOTES_OK;
    }
    const motes_shot *shot = &m->job.shot;
    char attributes[MOTES_FILE_SLOTS * (sizeof *shot->channel_names + 1)];
    motes_shot_list_attributes(shot, attributes, sizeof attributes);
    const motes_writer_def def = {.attributes = attributes,
                                  .fps = shot->fps,
                                  .up = shot->up,
                                  .unit = shot->unit,
                                  .fingerprint = shot->fingerprint};
    return motes_manifest_describe(&m->cache.manifest, &def);
}

static bool is_shard(const merging *m, int64_t frame, const char *path) {
    char input[MOTES_PATH_SIZE];
    for (uint32_t shard = 0; frame == (int32_t)frame && shard < m->def.shard_count; shard++) {
        if (shard_path(m, (int32_t)frame, shard, input) == MOTES_OK && access(input, F_OK) == 0 &&
            motes_is_same_file(path, input)) {
            return true;
        }
    }
    return false;
}

/* A shard's name holds its frame's number, so only those in the output's name need be tried. */
static motes_status protect_shards(const merging *m, int32_t frame) {
    char path[MOTES_PATH_SIZE], place[MOTES_PATH_SIZE];
    MOTES_TRY(motes_cache_path(&m->cache, frame, path));
    if (!realpath(path, place)) {
        return MOTES_OK;
    }
    bool is_taken = is_shard(m, frame, path);
    const char *at = strstr(place, "shard") ? place : "";
    for (; !is_taken && *(at += strcspn(at, "-0123456789")); at++) {
        is_taken = is_shard(m, strtoll(at, NULL, 10), path);
    }
    return is_taken ? MOTES_FAIL(MOTES_ERROR_ARGUMENT, "--out %s would replace a shard", path)
                    : MOTES_OK;
}

static motes_status claim_files(merging *m) {
    const motes_frames lone = {m->job.shot.frame, m->job.shot.frame, 1};
    MOTES_TRY(motes_cache_init(&m->cache, m->out,
                               motes_pattern_is_numbered(m->out) ? m->frames : lone, 0, 1));
    MOTES_TRY(describe_shot(m));
    for (size_t i = 0; i < m->chosen.count; i++) {
        MOTES_TRY(protect_shards(m, ((const int32_t *)m->chosen.items)[i]));
    }
    motes_job_files job = {0};
    char unlisted[MOTES_PATH_SIZE];
    motes_status status = motes_cache_list(&m->cache, &job);
    status =
        status == MOTES_OK ? motes_cache_check_frames(&m->cache, &job, false, unlisted) : status;
    motes_job_files_release(&job);
    MOTES_TRY(status);
    return motes_cache_claim(&m->cache);
}

static motes_status merge_frame(merging *m, int32_t frame) {
    char path[MOTES_PATH_SIZE];
    MOTES_TRY(motes_check_interruption());
    MOTES_TRY(motes_cache_path(&m->cache, frame, path));
    MOTES_TRY(motes_cache_begin(&m->cache));
    MOTES_TRY(motes_shards_merge(&m->job, m->pattern, frame, path));
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode)) {
        return MOTES_OK;
    }
    motes_manifest_entry entry = {
        .frame = m->job.shot.frame, .bytes = (uint64_t)file.st_size, .particles = m->job.particles};
    entry.has_hash = m->has_source && count_verified(m, frame, &entry.hash) == m->def.shard_count;
    return motes_manifest_add(&m->cache.manifest, path, entry);
}

static motes_status merge_frames(merging *m) {
    motes_progress progress = motes_progress_start();
    motes_status status = MOTES_OK;
    for (size_t i = 0; i < m->chosen.count && status == MOTES_OK; i++) {
        status = merge_frame(m, ((const int32_t *)m->chosen.items)[i]);
        if (status == MOTES_OK) {
            motes_progress_show(&progress, (double)(i + 1) / (double)m->chosen.count);
        }
    }
    motes_progress_end(&progress);
    if (status == MOTES_OK) {
        return motes_cache_finish(&m->cache, &m->job.shot);
    }
    char message[1024]; /* list the frames that were made, if that can be done */
    (void)snprintf(message, sizeof message, "%s", motes_error_message());
    (void)motes_cache_save(&m->cache);
    return MOTES_FAIL(status, "%s", message);
}

static motes_status merge_all(merging *m) {
    MOTES_TRY(check_request(m));
    MOTES_TRY(choose_frames(m));
    MOTES_TRY(choose_shot(m));
    MOTES_TRY(claim_files(m));
    motes_catch_interruptions();
    MOTES_TRY(merge_frames(m));
    motes_report_open(NULL, '{');
    motes_report_count("frames", m->chosen.count);
    motes_report_count("shards", m->shard_count);
    motes_report_count("particles", m->job.particles);
    motes_report_close();
    return MOTES_OK;
}

static motes_status merge(int argc, char **argv) {
    merging m = {0};
    const motes_option options[] = {
        {"shards", "N", "How many shards the shot has", 2, MOTES_MAX_CACHE_SHARDS,
         .count = &m.shard_count},
        {"frames", "RANGE", "N, A-B or A-BxSTEP (default: all that any shard has)",
         .text = &m.range},
        {"out", "PATTERN", "Where to write, in the same format (default: PATTERN)", .text = &m.out},
        {0},
    };
    MOTES_TRY(motes_parse_options(&motes_merge_command, argc, argv, options, NULL, &m.pattern));
    m.out = m.out ? m.out : m.pattern;
    m.def = (motes_writer_def){.shard_count = (uint32_t)m.shard_count,
                               .cancelled = motes_is_interrupted};
    m.job.def = &m.def;
    m.job.overlap = motes_default_threads() > 1;
    motes_status status = merge_all(&m);
    motes_cache_release(&m.cache);
    motes_manifest_release(&m.source);
    free(m.chosen.items);
    return status;
}

const motes_command motes_merge_command = {
    "merge", "PATTERN", "Join the frames of a shot's shards",
    "PATTERN is the --out that every 'motes run --shard' was given. The whole frames have the "
    "same\n"
    "bytes as those of an unsharded run. The shards' files are left as they are.\n\n"
    "Example:\n"
    "  motes merge 'out/f.####.usdc' --shards 4\n",
    merge};
