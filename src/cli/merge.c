#include "cli/options.h"
#include "cli/process.h"
#include "cli/progress.h"
#include "cli/report.h"
#include "cli/timeline.h"
#include "io/pattern.h"
#include "io/sequence.h"
#include "io/shards.h"

enum {
    MAX_SHARDS = 65536
};

typedef struct merging {
    const char *pattern, *out, *range;
    uint64_t shard_count, frames_done;
    motes_frames frames;
    motes_array listed; /* the motes_listed_frame of every shard, if there is no range */
    motes_writer_def def;
    motes_frame_job job;
} merging;

static int is_interrupted(void *user) {
    (void)user;
    return motes_interruption();
}

static motes_status check_request(merging *m) {
    if (m->shard_count == 0) {
        return MOTES_FAIL(MOTES_ERROR_ARGUMENT, "give the number of shards with --shards N");
    }
    const motes_format *format;
    MOTES_TRY(motes_format_of(m->pattern, &format));
    MOTES_TRY(motes_format_of(m->out, &m->job.format));
    if (!format->naming) {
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

static motes_status choose_frames(merging *m) {
    m->frames = (motes_frames){0, 0, 1};
    if (m->range || !motes_pattern_is_numbered(m->pattern)) {
        return m->range ? motes_frames_parse(m->range, &m->frames) : MOTES_OK;
    }
    MOTES_TRY(motes_list_frames(m->pattern, m->def.shard_count, &m->listed));
    if (m->listed.count == 0) {
        char example[MOTES_PATH_SIZE];
        MOTES_TRY(motes_pattern_of_shard(m->pattern, 0, m->def.shard_count, example));
        return MOTES_FAIL(MOTES_ERROR_NOT_FOUND, "there are no shards such as %s", example);
    }
    motes_listed_frame *listed = m->listed.items;
    qsort(listed, m->listed.count, sizeof *listed, compare_frames);
    m->frames = (motes_frames){listed[0].frame, listed[m->listed.count - 1].frame, 1};
    return MOTES_OK;
}

/* Beyond the last frame if there is none. */
static int64_t frame_after(const merging *m, int64_t frame) {
    const motes_listed_frame *listed = m->listed.items;
    for (size_t i = m->frames_done * m->shard_count; i < m->listed.count; i++) {
        if (listed[i].frame > frame) {
            return listed[i].frame;
        }
    }
    return frame + m->frames.stride;
}

static motes_status merge_frame(merging *m, int32_t frame) {
    char path[MOTES_PATH_SIZE];
    MOTES_TRY(motes_check_interruption());
    MOTES_TRY(motes_frame_path(m->out, frame, 0, 1, path, sizeof path));
    MOTES_TRY(motes_shards_merge(&m->job, m->pattern, frame, path));
    m->frames_done++;
    return MOTES_OK;
}

static motes_status merge_frames(merging *m) {
    const double first = m->frames.first, last = m->frames.last;
    motes_progress progress = motes_progress_start();
    motes_status status = MOTES_OK;
    for (int64_t frame = m->frames.first; frame <= m->frames.last && status == MOTES_OK;
         frame = frame_after(m, frame)) {
        status = merge_frame(m, (int32_t)frame);
        if (status == MOTES_OK) {
            motes_progress_show(&progress, ((double)frame - first + 1) / (last - first + 1));
        }
    }
    motes_progress_end(&progress);
    return status;
}

static motes_status merge_all(merging *m) {
    MOTES_TRY(check_request(m));
    MOTES_TRY(choose_frames(m));
    if (m->frames.first != m->frames.last) {
        MOTES_TRY(motes_pattern_require_number(m->pattern));
        MOTES_TRY(motes_pattern_require_number(m->out));
    }
    motes_catch_interruptions();
    MOTES_TRY(merge_frames(m));
    MOTES_TRY(motes_index_write(m->job.format, m->out, &m->job.shot));
    motes_report_open(NULL, '{');
    motes_report_count("frames", m->frames_done);
    motes_report_count("shards", m->shard_count);
    motes_report_count("particles", m->job.particles);
    motes_report_close();
    return MOTES_OK;
}

static motes_status merge(int argc, char **argv) {
    merging m = {0};
    const motes_option options[] = {
        {"shards", "N", "How many shards the shot has", 2, MAX_SHARDS, .count = &m.shard_count},
        {"frames", "RANGE", "N, A-B or A-BxSTEP (default: all that any shard has)",
         .text = &m.range},
        {"out", "PATTERN", "Where to write, in the same format (default: PATTERN)", .text = &m.out},
        {0},
    };
    MOTES_TRY(motes_parse_options(&motes_merge_command, argc, argv, options, NULL, &m.pattern));
    m.out = m.out ? m.out : m.pattern;
    m.def = (motes_writer_def){.shard_count = (uint32_t)m.shard_count, .cancelled = is_interrupted};
    m.job.def = &m.def;
    m.job.overlap = motes_default_threads() > 1;
    motes_status status = merge_all(&m);
    free(m.listed.items);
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
