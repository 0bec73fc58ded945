/* The options of `motes run`, what it checks before it starts, and its result. */
#include "cli/commands/commands.h"
#include "cli/run/frame_loop.h"
#include "cli/util/process.h"
#include "cli/util/ranks.h"
#include "cli/util/report.h"
#include "io/util/names.h"
#include "io/util/number.h"

#include <motes/io/checkpoint.h>

#include <inttypes.h>
#include <strings.h>
#include <zlib.h>

enum {
    DEFAULT_FRAMES = 120,
    DEFAULT_INTERVAL = 600
};

typedef struct request {
    motes_frame_loop loop;
    const char *range, *shard;
    const char *attributes, *up, *unit;
    uint64_t fingerprint;
    uint64_t frames_passed; /* on disk already, and before the checkpoint */
} request;

static motes_status choose_shard(const char *text, motes_world_def *host) {
    uint64_t index = motes_rank(), count = motes_rank_count();
    if (text) {
        char first[32];
        const size_t length = strcspn(text, "/");
        (void)snprintf(first, sizeof first, "%.*s", (int)length, text);
        if (!text[length] || length >= sizeof first || !motes_parse_count(first, &index) ||
            !motes_parse_count(text + length + 1, &count) || index >= count ||
            count > MOTES_MAX_CACHE_SHARDS) {
            return MOTES_FAIL(
                MOTES_ERROR_ARGUMENT,
                "--shard must be I/N, with I from 0 to N - 1 and N up to %d, not '%s'",
                MOTES_MAX_CACHE_SHARDS, text);
        }
    }
    host->shard_index = (uint32_t)index;
    host->shard_count = (uint32_t)count;
    return MOTES_OK;
}

static motes_status choose_frames(request *r) {
    motes_frames *frames = &r->loop.frames;
    int32_t start = motes_scene_start_frame(r->loop.loaded.scene);
    if (!r->range) {
        int32_t last = start < INT32_MAX - DEFAULT_FRAMES ? start + DEFAULT_FRAMES : INT32_MAX;
        *frames = (motes_frames){start, last, 1};
        return MOTES_OK;
    }
    MOTES_TRY(motes_frames_parse(r->range, frames));
    if (frames->first < start) {
        return MOTES_FAIL(MOTES_ERROR_ARGUMENT,
                          "--frames %s starts before the scene's time.start_frame, which is %d",
                          r->range, (int)start);
    }
    return MOTES_OK;
}

static motes_status parse_unit(const char *text, double *metres) {
    static const struct {
        const char *name;
        double metres;
    } units[] = {{"m", 1},     {"cm", 0.01},   {"mm", 0.001},
                 {"km", 1000}, {"in", 0.0254}, {"ft", 0.3048}};
    motes_names names = {.typed = text};
    for (size_t i = 0; i < MOTES_COUNT_OF(units); i++) {
        if (strcasecmp(text, units[i].name) == 0) {
            *metres = units[i].metres;
            return MOTES_OK;
        }
        motes_names_add(&names, units[i].name);
    }
    if (!motes_parse_real(text, metres) || *metres <= 0) {
        return MOTES_FAIL(MOTES_ERROR_ARGUMENT,
                          "--unit must be one of %s, or the metres in a unit, not '%s'", names.list,
                          text);
    }
    return MOTES_OK;
}

static motes_status choose_space(const char *up, const char *unit, motes_writer_def *def) {
    if (up && strcasecmp(up, "y") != 0 && strcasecmp(up, "z") != 0) {
        return MOTES_FAIL(MOTES_ERROR_ARGUMENT, "--up must be y or z, not '%s'", up);
    }
    def->up = up && strcasecmp(up, "z") == 0 ? MOTES_UP_Z : MOTES_UP_Y;
    return unit ? parse_unit(unit, &def->unit) : MOTES_OK;
}

static motes_status load(request *r) {
    motes_frame_loop *s = &r->loop;
    if (s->restart.interval >= 0 && !s->restart.checkpoint) {
        return MOTES_FAIL(MOTES_ERROR_ARGUMENT, "--checkpoint-every needs --checkpoint");
    }
    s->restart.interval = s->restart.interval < 0 ? DEFAULT_INTERVAL : s->restart.interval;
    MOTES_TRY(choose_shard(r->shard, &s->loaded.host));
    MOTES_TRY(motes_load_scene_file(&s->loaded));
    r->fingerprint = motes_scene_fingerprint(s->loaded.scene);
    return choose_frames(r);
}

/* Ranks that wrote to different names would each leave a cache with part of the particles. */
static uint64_t checksum_of_outputs(const request *r) {
    const motes_frame_loop *s = &r->loop;
    const char *const options[] = {r->attributes, r->up, r->unit};
    uLong sum = 0;
    for (size_t i = 0; i < MOTES_COUNT_OF(options) + s->outputs.patterns.count; i++) {
        const char *text = i < MOTES_COUNT_OF(options)
                               ? options[i]
                               : s->outputs.patterns.items[i - MOTES_COUNT_OF(options)];
        text = text ? text : "";
        sum = crc32_z(sum, (const Bytef *)text, strlen(text) + 1);
    }
    return sum;
}

/* One machine may see an older copy of a file. Other differences would put the ranks out of step.
 */
static motes_status check_ranks_are_alike(const request *r) {
    const motes_frame_loop *s = &r->loop;
    const uint64_t own[] = {r->fingerprint,           (uint32_t)s->frames.first,
                            (uint32_t)s->frames.last, (uint32_t)s->frames.stride,
                            s->fps.numerator,         s->fps.denominator,
                            checksum_of_outputs(r),   s->restart.resume != NULL,
                            r->range != NULL,         s->restart.checkpoint != NULL};
    uint64_t most[MOTES_COUNT_OF(own)];
    memcpy(most, own, sizeof own);
    motes_ranks_max(most, MOTES_COUNT_OF(most));
    if (memcmp(most, own, sizeof own) != 0) {
        return MOTES_FAIL(MOTES_ERROR_ARGUMENT,
                          "the ranks have different scenes or options; to run each on its own, "
                          "add --shard 0/1");
    }
    return MOTES_OK;
}

static motes_status list_files(request *r, motes_job_files *job) {
    motes_frame_loop *s = &r->loop;
    motes_writer_def def;
    motes_writer_def_init(&def, sizeof def);
    def.attributes = r->attributes;
    def.scene = s->loaded.scene;
    def.fps = s->fps;
    def.fingerprint =
        s->restart.is_inherited ? motes_inherited_fingerprint(r->fingerprint) : r->fingerprint;
    def.shard_index = s->loaded.host.shard_index;
    def.shard_count = s->loaded.host.shard_count;
    MOTES_TRY(choose_space(r->up, r->unit, &def));
    MOTES_TRY(motes_job_reads_scene(job, s->loaded.scene));
    MOTES_TRY(motes_restart_list(&s->restart, &s->loaded, r->fingerprint, job));
    s->outputs.is_durable = s->restart.checkpoint != NULL;
    const bool is_retry = s->restart.is_retry && s->restart.owner == MOTES_CHECKPOINT_OURS;
    return motes_outputs_list(&s->outputs, def, s->frames, is_retry, job);
}

static motes_status claim_files(request *r) {
    motes_frame_loop *s = &r->loop;
    motes_job_files job = {0};
    const motes_status status = list_files(r, &job);
    motes_job_files_release(&job);
    MOTES_TRY(motes_ranks_agree(status));
    MOTES_TRY(motes_restart_claim(&s->restart, &s->loaded, r->fingerprint,
                                  motes_outputs_mention(&s->outputs, s->restart.scene)));
    s->restart.is_outdated = s->restart.is_retry &&
                             s->restart.owner == MOTES_CHECKPOINT_OTHER_SCENE &&
                             motes_outputs_are_ours(&s->outputs);
    return motes_outputs_claim(&s->outputs);
}

static int64_t first_frame_from(const motes_frame_loop *s, uint64_t steps) {
    int64_t low = motes_scene_start_frame(s->loaded.scene), high = (int64_t)INT32_MAX + 1;
    while (low < high) {
        const int64_t middle = low + (high - low) / 2;
        if (motes_moment_of_frame(s, middle).steps < steps) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* The state cannot go back, so a retry that has lost a frame before its checkpoint starts over. */
static motes_status start_over_if_frames_are_lost(request *r) {
    motes_frame_loop *s = &r->loop;
    if (!s->restart.is_retry || !(r->range || s->outputs.skip_existing)) {
        return MOTES_OK;
    }
    uint64_t steps = motes_stats_of(s->loaded.world).steps, is_lost = false;
    motes_ranks_max(&steps, 1);
    const int64_t earliest = first_frame_from(s, steps);
    int64_t frame = s->frames.first;
    while (s->outputs.patterns.count > 0 && frame < earliest && frame <= s->frames.last) {
        is_lost |= !motes_outputs_have(&s->outputs, (int32_t)frame);
        if (is_lost) {
            motes_warn("frame %d is before the checkpoint but %s, so the shot is simulated again "
                       "from time 0",
                       (int)frame,
                       motes_outputs_have_foreign(&s->outputs, (int32_t)frame)
                           ? "belongs to another shot"
                           : "is missing or damaged");
            break;
        }
        frame += s->frames.stride;
    }
    motes_ranks_max(&is_lost, 1);
    if (!is_lost) {
        return MOTES_OK;
    }
    if (s->restart.is_inherited) { /* from time 0 it is the scene's own shot */
        s->restart.is_inherited = false;
        motes_outputs_release(&s->outputs);
        motes_claim_release(&s->restart.claim);
        MOTES_TRY(motes_ranks_agree(claim_files(r)));
        s->restart.owner = MOTES_CHECKPOINT_OTHER_SCENE;
    }
    motes_world_destroy(s->loaded.world);
    s->loaded.world = NULL;
    return motes_create_world_for(&s->loaded);
}

/* Drops the frames before the checkpoint, if they are on disk or were not asked for by number. */
static motes_status pass_earlier_frames(request *r) {
    motes_frame_loop *s = &r->loop;
    uint64_t steps = motes_stats_of(s->loaded.world).steps;
    motes_ranks_max(&steps, 1);
    const int64_t earliest = first_frame_from(s, steps);
    for (motes_frames *frames = &s->frames; frames->first < earliest;
         frames->first += frames->stride) {
        const bool is_on_disk = (s->outputs.skip_existing || s->restart.is_retry) &&
                                motes_outputs_have(&s->outputs, frames->first);
        if (frames->first == frames->last || (r->range && !is_on_disk)) {
            return MOTES_FAIL(MOTES_ERROR_ARGUMENT,
                              "frame %d is before the checkpoint %s, which is at step %" PRIu64
                              "; it can go on from frame %" PRId64,
                              (int)frames->first, s->restart.resume, steps, earliest);
        }
        r->frames_passed += is_on_disk;
    }
    return MOTES_OK;
}

static void report(request *r, double started) {
    motes_frame_loop *s = &r->loop;
    motes_summary summary = motes_summarize(s->loaded.world);
    summary.stats.particles =
        motes_count_at(s->loaded.world, motes_moment_of_frame(s, s->frames.last).alpha);
    motes_outputs files = s->outputs;
    files.skipped += r->frames_passed * files.patterns.count;
    uint64_t *const totals[] = {
        &summary.hash,          &summary.stats.particles, &summary.stats.born,
        &summary.stats.refused, &summary.stats.threads,   &summary.stats.non_finite,
        &files.written,         &files.skipped,           &files.replaced};
    for (size_t i = 0; i < MOTES_COUNT_OF(totals); i++) {
        motes_ranks_sum(totals[i], 1);
    }
    motes_blame_rules(&summary, s->loaded.world, s->loaded.scene, motes_ranks_sum);
    if (motes_rank() != 0) {
        return;
    }
    motes_warn_of_losses(&summary);
    if (files.replaced > 0) {
        motes_warn("%" PRIu64 " existing files were written again, as no manifest vouched for them",
                   files.replaced);
    }
    motes_report_open(NULL, '{');
    motes_report_count("frames", motes_frames_count(s->frames) + r->frames_passed);
    motes_report_count("files", files.written);
    motes_report_count("skipped", files.skipped);
    motes_report_summary(&summary);
    motes_report_count("ranks", motes_rank_count());
    s->times.wall = motes_wall_clock() - started;
    motes_report_real("wall_time", s->times.wall);
    motes_report_profile(&summary.profile, &s->times);
    motes_report_close();
    motes_print_profile(&summary.profile, &s->times);
}

static motes_status execute(request *r) {
    motes_frame_loop *s = &r->loop;
    const uint32_t threads = motes_ranks_share_threads();
    s->loaded.host.threads = s->loaded.host.threads ? s->loaded.host.threads : threads;
    const double started = motes_wall_clock();
    MOTES_TRY(motes_ranks_agree(load(r)));
    MOTES_TRY(motes_ranks_agree(check_ranks_are_alike(r)));
    motes_restart_inspect(&s->restart, r->fingerprint);
    MOTES_TRY(motes_ranks_agree(claim_files(r)));
    const double loaded_at = motes_wall_clock();
    s->times.loading = loaded_at - started;
    MOTES_TRY(motes_ranks_agree(motes_restart_create_world(&s->restart, &s->loaded)));
    MOTES_TRY(motes_ranks_agree(start_over_if_frames_are_lost(r)));
    *(motes_stats_of(s->loaded.world).steps > 0 ? &s->times.checkpoints : &s->times.first_births) =
        motes_wall_clock() - loaded_at;
    motes_catch_interruptions();
    MOTES_TRY(motes_ranks_agree(motes_outputs_open(&s->outputs, s->loaded.world)));
    MOTES_TRY(motes_ranks_agree(pass_earlier_frames(r)));
    MOTES_TRY(motes_ranks_agree(motes_restart_begin(&s->restart)));
    /* Another shot's manifest would stop the retry of a job that died in its pre-roll. */
    MOTES_TRY(s->restart.checkpoint ? motes_outputs_begin(&s->outputs) : MOTES_OK);
    if (s->restart.is_inherited && s->outputs.patterns.count > 0 && motes_rank() == 0) {
        motes_warn("motes 0.1.0 began the simulation in %s, so its frames are another shot than "
                   "those simulated from time 0",
                   s->restart.resume);
    }
    if (s->loaded.time.scale != 1 && motes_rank() == 0) {
        motes_warn("time.scale acts only in 'motes play'; for slow motion here, raise --fps");
    }
    MOTES_TRY(motes_frame_loop_run(s));
    report(r, started);
    return MOTES_OK;
}

static motes_status run(int argc, char **argv) {
    request r = {.loop = {.fps = {24, 1}, .restart.interval = -1}};
    const motes_option options[] = {
        {"frames", "RANGE", "N, A-B or A-BxSTEP (default: the start frame and 120 more)",
         .text = &r.range},
        {"fps", "F", "Frames a second, such as 24 (default) or 24000/1001", 1e-3, 1e6,
         .ratio = &r.loop.fps},
        {"out", "PATTERN", "A .usdc, .bgeo, .bgeo.gz, .vtu, .npy, .ply or .png; may repeat",
         .texts = &r.loop.outputs.patterns},
        {"attributes", "LIST", "What to write (default: all that the scene uses)",
         .text = &r.attributes},
        {"up", "y|z", "The up axis of the files (default y)", .text = &r.up},
        {"unit", "UNIT", "Their unit: m (default), cm, mm, km, in, ft or metres per unit",
         .text = &r.unit, .suggestions = "m cm mm km in ft"},
        {"skip-existing", NULL, "Keep the frames that an earlier run of this shot wrote",
         .flag = &r.loop.outputs.skip_existing},
        {"checkpoint", "FILE", "Save the state at intervals, at the end and on SIGTERM or SIGINT",
         .text = &r.loop.restart.checkpoint},
        {"checkpoint-every", "S", "Seconds of wall time between checkpoints (default 600)", 0, 1e9,
         .real = &r.loop.restart.interval},
        {"resume", "FILE", "Go on from a checkpoint; that of --checkpoint need not exist yet",
         .text = &r.loop.restart.resume},
        {"shard", "I/N", "Simulate share I, from 0, of N shares of the particles",
         .text = &r.shard},
        MOTES_PROFILE_OPTION(&r.loop.loaded.profile),
        {0},
    };
    motes_status status =
        motes_parse_scene_options(&r.loop.loaded, &motes_run_command, argc, argv, options);
    if (!r.shard) {
        MOTES_TRY(motes_ranks_join());
    }
    MOTES_TRY(motes_ranks_agree(status));
    status = execute(&r);
    motes_outputs_release(&r.loop.outputs);
    motes_claim_release(&r.loop.restart.claim);
    motes_loaded_scene_release(&r.loop.loaded);
    return status;
}

const motes_command motes_run_command = {
    "run", "SCENE", "Step a scene offline and write frames",
    "Frame f is the state at time (f - time.start_frame) / fps. Earlier frames are simulated but\n"
    "not written. In a pattern, ####, %04d or $F4 stands for the frame number. The attributes\n"
    "are position, velocity, id, age, life, radius, mass, color, opacity, orientation, heading\n"
    "and the scene's channels.\n\n"
    "Examples:\n"
    "  motes run fountain.yaml --frames 1-96 --out 'out/f.####.ply' --out 'out/f.####.png'\n"
    "  motes run shot.yaml --frames 1001-1100 --shard 2/8 --out 'out/f.####.usdc' \\\n"
    "      --skip-existing --checkpoint shot.2.ckpt\n",
    run};
