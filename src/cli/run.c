#include "cli/cache_options.h"
#include "cli/process.h"
#include "cli/progress.h"
#include "cli/report.h"
#include "cli/stage.h"
#include "cli/timeline.h"

#include <motes/io/writer.h>

enum {
    DEFAULT_FRAMES = 120,
    STEPS_PER_FILE = 30 /* roughly what writing costs, for the progress bar */
};

typedef struct shot {
    motes_stage stage;
    const char *range;
    const char *attributes, *up, *unit;
    motes_texts patterns;
    motes_ratio fps;
    motes_frames frames;
    motes_writer *writers[MOTES_MAX_REPEATS];
    motes_progress progress;
    uint64_t steps_done, files_done;
    double total_work;
    bool warned_of_ids;
} shot;

static motes_status choose_frames(shot *s) {
    int32_t start = motes_scene_start_frame(s->stage.scene);
    if (!s->range) {
        int32_t last = start < INT32_MAX - DEFAULT_FRAMES ? start + DEFAULT_FRAMES : INT32_MAX;
        s->frames = (motes_frames){start, last, 1};
        return MOTES_OK;
    }
    MOTES_TRY(motes_frames_parse(s->range, &s->frames));
    if (s->frames.first < start) {
        return MOTES_FAIL(MOTES_ERROR_ARGUMENT,
                          "--frames %s starts before the scene's time.start_frame, which is %d",
                          s->range, (int)start);
    }
    return MOTES_OK;
}

static int is_interrupted(void *user) {
    (void)user;
    return motes_interruption();
}

static motes_status create_writers(shot *s) {
    motes_writer_def def;
    motes_writer_def_init(&def, sizeof def);
    def.sequence = s->frames.first != s->frames.last;
    def.attributes = s->attributes;
    def.scene = s->stage.scene;
    def.world = s->stage.world;
    def.fps = s->fps;
    def.cancelled = is_interrupted;
    MOTES_TRY(motes_parse_space(s->up, s->unit, &def));
    for (size_t i = 0; i < s->patterns.count; i++) {
        def.pattern = s->patterns.items[i];
        MOTES_TRY(motes_writer_create(&def, &s->writers[i]));
    }
    return MOTES_OK;
}

static motes_moment moment_of(const shot *s, int64_t frame) {
    return motes_moment_of((uint64_t)(frame - motes_scene_start_frame(s->stage.scene)), s->fps,
                           s->stage.time.step_rate);
}

static uint64_t frame_count(const shot *s) {
    return (uint64_t)(((int64_t)s->frames.last - s->frames.first) / s->frames.stride) + 1;
}

static double work_of(uint64_t steps, uint64_t files) {
    return (double)steps + STEPS_PER_FILE * (double)files;
}

static void show_progress(shot *s) {
    motes_progress_show(&s->progress, work_of(s->steps_done, s->files_done) / s->total_work);
}

static void warn_of_ids(shot *s, size_t output) {
    uint64_t max_id = motes_writer_max_id(s->writers[output]);
    if (!s->warned_of_ids && motes_stats_of(s->stage.world).born > max_id - max_id / 8) {
        motes_warn("%s has 32-bit ids, which wrap around after 2147483647, and this shot is near "
                   "or past that; .usdc, .vtu and .npy have 64",
                   s->patterns.items[output]);
        s->warned_of_ids = true;
    }
}

static motes_status make_frame(shot *s, int32_t frame) {
    motes_moment moment = moment_of(s, frame);
    for (uint64_t left = moment.steps - s->steps_done; left > 0;) {
        MOTES_TRY(motes_stage_step_some(&s->stage, &left));
        s->steps_done = moment.steps - left;
        show_progress(s);
    }
    for (size_t i = 0; i < s->patterns.count; i++) {
        MOTES_TRY(motes_check_interruption());
        warn_of_ids(s, i);
        MOTES_TRY(motes_writer_write(s->writers[i], s->stage.world, frame, moment.alpha));
        s->files_done++;
        show_progress(s);
    }
    return MOTES_OK;
}

static motes_status make_frames(shot *s) {
    s->total_work = work_of(moment_of(s, s->frames.last).steps, frame_count(s) * s->patterns.count);
    s->progress = motes_progress_start();
    motes_status status = MOTES_OK;
    /* With nothing to write, the steps need not stop at each frame. */
    for (int64_t frame = s->patterns.count ? s->frames.first : s->frames.last;
         frame <= s->frames.last && status == MOTES_OK; frame += s->frames.stride) {
        status = make_frame(s, (int32_t)frame);
    }
    motes_progress_end(&s->progress);
    return status;
}

static motes_status shoot(shot *s) {
    MOTES_TRY(motes_stage_load(&s->stage));
    MOTES_TRY(choose_frames(s));
    double started = motes_wall_clock();
    MOTES_TRY(motes_stage_create_world(&s->stage));
    MOTES_TRY(create_writers(s));
    if (s->stage.time.scale != 1) {
        motes_warn("time.scale acts only in 'motes play'; for slow motion here, raise --fps");
    }
    motes_catch_interruptions();
    MOTES_TRY(make_frames(s));
    for (size_t i = 0; i < s->patterns.count; i++) {
        MOTES_TRY(motes_writer_write_index(s->writers[i]));
    }

    const motes_summary summary = motes_summarize(s->stage.world);
    motes_warn_of_losses(summary.stats);
    motes_report_open(NULL, '{');
    motes_report_count("frames", frame_count(s));
    motes_report_count("files", s->files_done);
    motes_report_summary(&summary);
    motes_report_real("wall_time", motes_wall_clock() - started);
    motes_report_close();
    return MOTES_OK;
}

static motes_status run(int argc, char **argv) {
    shot s = {.fps = {24, 1}};
    const motes_option options[] = {
        {"frames", "RANGE", "N, A-B or A-BxSTEP (default: the start frame and 120 more)",
         .text = &s.range},
        {"fps", "F", "Frames a second, such as 24 (default) or 24000/1001", 1e-3, 1e6,
         .ratio = &s.fps},
        {"out", "PATTERN", "A .usdc, .bgeo, .bgeo.gz, .vtu, .npy, .ply or .png; may repeat",
         .texts = &s.patterns},
        {"attributes", "LIST", "What to write (default: all that the scene uses)",
         .text = &s.attributes},
        {"up", "y|z", "The up axis of the files (default y)", .text = &s.up},
        {"unit", "UNIT", "Their unit: m (default), cm, mm, km, in, ft or metres per unit",
         .text = &s.unit},
        {0},
    };
    MOTES_TRY(motes_stage_parse(&s.stage, &motes_run_command, argc, argv, options));
    motes_status status = shoot(&s);
    for (size_t i = 0; i < s.patterns.count; i++) {
        motes_writer_destroy(s.writers[i]);
    }
    motes_stage_release(&s.stage);
    return status;
}

const motes_command motes_run_command = {
    "run", "SCENE", "Step a scene offline and write frames",
    "Frame f is the state at time (f - time.start_frame) / fps. Earlier frames are simulated but\n"
    "not written. In a pattern, ####, %04d or $F4 stands for the frame number. The attributes\n"
    "are position, velocity, id, age, life, radius, mass, color, opacity, orientation and the\n"
    "scene's channels.\n\n"
    "Example:\n"
    "  motes run fountain.yaml --frames 1-96 --out 'out/f.####.ply' --out 'out/f.####.png'\n",
    run};
