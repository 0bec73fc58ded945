#include "cli/play/frame_log.h"
#include "cli/util/report.h"

#include <inttypes.h>
#include <stdlib.h>

motes_status motes_frame_log_open(motes_frame_log *log) {
    if (log->plot_path) {
        MOTES_TRY(motes_output_open(&log->plot, log->plot_path));
    }
    if (log->trace_path) {
        MOTES_TRY(motes_output_open(&log->trace, log->trace_path));
        (void)fprintf(log->trace.file,
                      "frame,frame_time,steps_due,steps_run,dropped_time,alpha,predicted_ms,"
                      "step_ms,particles%s\n",
                      log->watch == MOTES_NO_WATCH ? "" : ",x,y,z,vx,vy,vz,draw_x,draw_y,draw_z");
    }
    return MOTES_OK;
}

/* The cells are empty while the particle is unborn or dead. */
static motes_status trace_watched(motes_frame_log *log, const motes_world *world) {
    float values[9];
    const motes_column columns[] = {{MOTES_POSITION, 0, values},
                                    {MOTES_VELOCITY, 0, values + 3},
                                    {MOTES_DRAW_POSITION, 0, values + 6}};
    motes_query query;
    motes_query_init(&query, sizeof query);
    query.draw_mode = log->draw_mode;
    query.ids = &log->watch;
    query.count = 1;
    motes_status status =
        motes_particles_read(world, &query, columns, MOTES_COUNT_OF(columns), NULL);
    for (size_t i = 0; i < MOTES_COUNT_OF(values); i++) {
        (void)fputc(',', log->trace.file);
        if (status == MOTES_OK) {
            (void)fprintf(log->trace.file, "%.9g", (double)values[i]);
        }
    }
    log->saw_watched |= status == MOTES_OK;
    return status == MOTES_ERROR_NOT_FOUND ? MOTES_OK : status;
}

static motes_status trace(motes_frame_log *log, const motes_world *world, double frame_time,
                          const motes_frame *frame) {
    (void)fprintf(log->trace.file,
                  "%zu,%.15g,%" PRIu64 ",%" PRIu64 ",%.15g,%.15g,%.6f,%.6f,%" PRIu64,
                  log->frames.count, frame_time, frame->steps_due, frame->steps_run,
                  frame->dropped_time, frame->alpha, 1e3 * frame->predicted_cost,
                  1e3 * frame->measured_cost, motes_stats_of(world).particles);
    if (log->watch != MOTES_NO_WATCH) {
        MOTES_TRY(trace_watched(log, world));
    }
    (void)fputc('\n', log->trace.file);
    return motes_output_check(&log->trace);
}

motes_status motes_frame_log_add(motes_frame_log *log, const motes_world *world, double frame_time,
                                 const motes_frame *frame) {
    if (log->trace.file) {
        MOTES_TRY(trace(log, world, frame_time, frame));
    }
    motes_time_def time = {.size = sizeof time};
    MOTES_TRY(motes_world_get_time(world, &time));
    const motes_played_frame played = {frame_time, time.budget, *frame};
    return motes_array_append(&log->frames, &played, sizeof played);
}

motes_status motes_frame_log_close(motes_frame_log *log, motes_status status) {
    if (status == MOTES_OK && log->plot.file) {
        motes_plot_write(log->plot.file, log->frames.items, log->frames.count);
    }
    return motes_output_close(&log->trace, motes_output_close(&log->plot, status));
}

static int by_cost(const void *a, const void *b) {
    double left = ((const motes_played_frame *)a)->frame.measured_cost;
    double right = ((const motes_played_frame *)b)->frame.measured_cost;
    return (left > right) - (left < right);
}

static void report_cost(const motes_frame_log *log, const char *key, size_t percentile) {
    const motes_played_frame *frames = log->frames.items;
    size_t rank = (log->frames.count * percentile + 99) / 100;
    motes_report_real(key, rank ? 1e3 * frames[rank - 1].frame.measured_cost : 0);
}

void motes_frame_log_report(motes_frame_log *log, const motes_summary *summary) {
    const motes_played_frame *frames = log->frames.items;
    double real = 0;
    double dropped = 0;
    for (size_t i = 0; i < log->frames.count; i++) {
        real += frames[i].frame_time;
        dropped += frames[i].frame.dropped_time;
    }
    if (log->frames.count > 0) {
        qsort(log->frames.items, log->frames.count, sizeof *frames, by_cost);
    }
    motes_warn_of_losses(summary);
    if (log->watch != MOTES_NO_WATCH && !log->saw_watched) {
        motes_warn("particle %" PRIu64 " was not alive in any frame", log->watch);
    }
    double stepped = summary->stats.time;
    motes_report_open(NULL, '{');
    motes_report_count("frames", log->frames.count);
    motes_report_summary(summary);
    motes_report_real("real_time", real);
    motes_report_real("simulated_time", stepped);
    motes_report_real("dropped_time", dropped);
    motes_report_real("real_time_kept", dropped > 0 ? stepped / (stepped + dropped) : 1);
    report_cost(log, "step_ms_median", 50);
    report_cost(log, "step_ms_p95", 95);
    report_cost(log, "step_ms_max", 100);
    motes_report_profile(&summary->profile, NULL);
    motes_report_close();
    motes_print_profile(&summary->profile, NULL);
}

void motes_frame_log_release(motes_frame_log *log) {
    free(log->frames.items);
}
