#include "cli/commands/commands.h"
#include "cli/loaded_scene.h"
#include "cli/output/job_files.h"
#include "cli/play/event_log.h"
#include "cli/play/frame_log.h"
#include "cli/play/frame_times.h"
#include "cli/util/process.h"
#include "cli/util/progress.h"
#include "io/util/input.h"

#include <motes/replay.h>

#include <math.h>
#include <stdlib.h>

enum {
    NOT_GIVEN = -1,
    DEFAULT_SECONDS = 5,
    DEFAULT_FPS = 60,
    MAX_LOG_MIB = 2047
};

typedef struct player {
    motes_loaded_scene loaded;
    double seconds, load_ms;
    motes_ratio fps;
    const char *times_path, *record_path, *replay_path;

    motes_frame_times times;
    motes_output record;
    motes_bytes replay_log;
    motes_replay *replay;
    motes_frame_log frame_log;
    motes_event_log events;
    motes_progress progress;
} player;

static motes_status refuse_if(bool clash, const char *message) {
    return clash ? MOTES_FAIL(MOTES_ERROR_ARGUMENT, "%s", message) : MOTES_OK;
}

static motes_status check_options(const player *p) {
    bool has_live_option = p->seconds >= 0 || p->load_ms >= 0 || p->fps.numerator != 0;
    MOTES_TRY(refuse_if(!p->loaded.path && !p->replay_path,
                        "give a SCENE or --replay. See 'motes play --help'"));
    MOTES_TRY(refuse_if(has_live_option && (p->times_path || p->replay_path),
                        "--seconds, --fps and --load-ms are for a live loop, so they cannot go "
                        "with --frame-times or --replay"));
    MOTES_TRY(refuse_if(p->replay_path && (p->times_path || p->record_path || p->events.path),
                        "--replay cannot go with --frame-times, --record or --events"));
    MOTES_TRY(refuse_if(p->replay_path && !p->loaded.path && p->loaded.overrides.count > 0,
                        "--set cannot change a replay"));
    return refuse_if(p->frame_log.watch != MOTES_NO_WATCH && !p->frame_log.trace_path,
                     "--watch adds columns to the trace, so it needs --trace FILE.csv");
}

static motes_status play_frame(player *p, double frame_time) {
    motes_frame frame = {.size = sizeof frame};
    MOTES_TRY(motes_world_advance(p->loaded.world, frame_time, &frame));
    if (p->record.file) {
        MOTES_TRY(motes_output_check(&p->record));
        MOTES_TRY(motes_world_record_status(p->loaded.world));
    }
    MOTES_TRY(motes_event_log_add(&p->events, p->loaded.world));
    return motes_frame_log_add(&p->frame_log, p->loaded.world, frame_time, &frame);
}

/* Like a game under a frame limiter: a frame that is late starts at once and is not made up for. */
static motes_status play_live(player *p) {
    const double seconds = p->seconds >= 0 ? p->seconds : DEFAULT_SECONDS;
    const double period =
        p->fps.numerator ? (double)p->fps.denominator / p->fps.numerator : 1.0 / DEFAULT_FPS;
    const double started = motes_wall_clock();
    for (double previous = started, due = started; previous - started < seconds;) {
        due = fmax(due + period, motes_wall_clock());
        motes_sleep_until(due);
        if (motes_interruption()) {
            break;
        }
        double now = motes_wall_clock();
        MOTES_TRY(play_frame(p, now - previous));
        previous = now;
        motes_sleep_until(motes_wall_clock() + 1e-3 * p->load_ms);
        motes_progress_show(&p->progress, (now - started) / seconds);
    }
    return MOTES_OK;
}

static motes_status play_times(player *p) {
    for (size_t i = 0; i < p->times.count && !motes_interruption(); i++) {
        MOTES_TRY(play_frame(p, p->times.seconds[i]));
        motes_progress_show(&p->progress, (double)(i + 1) / (double)p->times.count);
    }
    return MOTES_OK;
}

static motes_status with_log_name(const player *p, motes_status status) {
    return status == MOTES_OK ? status
                              : MOTES_FAIL(status, "%s: %s", p->replay_path, motes_error_message());
}

static motes_status play_replay(player *p) {
    /* Profiling is the one change to its world that cannot put a replay out of step. */
    motes_world *world = (motes_world *)motes_replay_world(p->replay);
    MOTES_TRY(motes_world_set_profiling(world, p->loaded.profile));
    while (!motes_replay_finished(p->replay) && !motes_interruption()) {
        double frame_time;
        motes_frame frame = {.size = sizeof frame};
        MOTES_TRY(with_log_name(p, motes_replay_next(p->replay, &frame_time, &frame)));
        MOTES_TRY(
            motes_frame_log_add(&p->frame_log, motes_replay_world(p->replay), frame_time, &frame));
    }
    return MOTES_OK;
}

static int write_log(void *output, const void *bytes, size_t size) {
    return fwrite(bytes, 1, size, ((motes_output *)output)->file) != size;
}

static motes_status read_inputs(player *p) {
    if (p->loaded.path) {
        MOTES_TRY(motes_load_scene_file(&p->loaded));
    }
    p->frame_log.draw_mode = motes_scene_draw_mode(p->loaded.scene);
    if (p->replay_path) {
        MOTES_TRY(motes_read_file(p->replay_path, MAX_LOG_MIB, &p->replay_log));
        return with_log_name(p, motes_replay_create(p->replay_log.data, p->replay_log.size,
                                                    &p->loaded.host, &p->replay));
    }
    return p->times_path ? motes_frame_times_read(p->times_path, &p->times) : MOTES_OK;
}

static motes_status list_files(const player *p, motes_job_files *job) {
    MOTES_TRY(motes_job_reads_scene(job, p->loaded.scene));
    MOTES_TRY(motes_job_reads(job, p->times_path, "the file of --frame-times"));
    MOTES_TRY(motes_job_reads(job, p->replay_path, "the log of --replay"));
    MOTES_TRY(motes_job_writes(job, p->record_path, "--record"));
    MOTES_TRY(motes_job_writes(job, p->frame_log.trace_path, "--trace"));
    MOTES_TRY(motes_job_writes(job, p->frame_log.plot_path, "--plot"));
    return motes_job_writes(job, p->events.path, "--events");
}

static motes_status check_files(const player *p) {
    motes_job_files job = {0};
    const motes_status status = list_files(p, &job);
    motes_job_files_release(&job);
    return status;
}

/* An interruption only ends the loop: the files are whole, and hold the frames played so far. */
static motes_status play_all(player *p) {
    MOTES_TRY(read_inputs(p));
    MOTES_TRY(check_files(p));
    motes_catch_interruptions();
    MOTES_TRY(motes_frame_log_open(&p->frame_log));
    if (p->replay) {
        return play_replay(p);
    }
    if (p->record_path) {
        MOTES_TRY(motes_output_open(&p->record, p->record_path));
        p->loaded.host.record = (motes_sink){write_log, &p->record};
    }
    p->events.scene = p->loaded.scene;
    MOTES_TRY(motes_event_log_open(&p->events));
    MOTES_TRY(motes_create_world_for(&p->loaded));
    p->progress = motes_progress_start();
    motes_status status = p->times_path ? play_times(p) : play_live(p);
    motes_progress_end(&p->progress);
    return status;
}

static motes_status play(int argc, char **argv) {
    player p = {.seconds = NOT_GIVEN, .load_ms = NOT_GIVEN, .frame_log.watch = MOTES_NO_WATCH};
    const motes_option options[] = {
        {"seconds", "S", "How long to play live (default 5)", 0, 1e6, .real = &p.seconds},
        {"fps", "F", "The live frame rate to aim for (default 60)", 1e-3, 1e6, .ratio = &p.fps},
        {"load-ms", "MS", "Pretend drawing time in each live frame (default 0)", 0, 1e6,
         .real = &p.load_ms},
        {"frame-times", "FILE", "Take frame times from a file: one a line, or a CSV",
         .text = &p.times_path},
        {"trace", "FILE.csv", "Write one row a frame", .text = &p.frame_log.trace_path},
        {"watch", "ID", "Add this particle's state to the trace", 0, 1e19,
         .count = &p.frame_log.watch},
        {"plot", "FILE.svg", "Draw each frame's cost, budget, steps and dropped time",
         .text = &p.frame_log.plot_path},
        {"events", "FILE.csv", "Write the events that the emitters report", .text = &p.events.path},
        {"record", "FILE", "Write a log that replays to the same hash anywhere",
         .text = &p.record_path},
        {"replay", "FILE", "Play a log and check its hash; needs no scene", .text = &p.replay_path},
        MOTES_PROFILE_OPTION(&p.loaded.profile),
        {0},
    };
    MOTES_TRY(motes_parse_scene_options(&p.loaded, &motes_play_command, argc, argv, options));
    MOTES_TRY(check_options(&p));
    if (!p.times_path && !p.replay_path && p.loaded.host.threads != 1 && motes_has_openmp()) {
        motes_let_idle_workers_sleep();
    }
    motes_status status = motes_frame_log_close(&p.frame_log, play_all(&p));
    motes_summary summary = {0};
    if (status == MOTES_OK) {
        const motes_world *world = p.replay ? motes_replay_world(p.replay) : p.loaded.world;
        summary = motes_summarize(world);
        motes_blame_rules(&summary, world, p.loaded.scene, NULL);
    }
    motes_loaded_scene_release(&p.loaded); /* destroying the world is what ends its log */
    status = motes_output_close(&p.events.output, motes_output_close(&p.record, status));
    if (status == MOTES_OK) {
        motes_event_log_warn(&p.events);
        motes_frame_log_report(&p.frame_log, &summary);
    }
    motes_frame_log_release(&p.frame_log);
    motes_replay_destroy(p.replay);
    free(p.replay_log.data);
    free(p.times.seconds);
    return status;
}

const motes_command motes_play_command = {
    "play", "[SCENE]", "Run a frame loop under the scheduler",
    "The scene's `time` keys set the guards. With --frame-times or --replay it never sleeps.\n\n"
    "Examples:\n"
    "  motes play fountain.yaml --set time.budget_ms=4 --load-ms 10 --plot frames.svg\n"
    "  motes play fountain.yaml --record run.log && motes play --replay run.log\n",
    play};
