#include "cli/play/frame_log.h"
#include "cli/util/report.h"

#include <inttypes.h>
#include <stdlib.h>

motes_status motes_journal_open(motes_journal *journal) {
    if (journal->plot_path) {
        MOTES_TRY(motes_output_open(&journal->plot, journal->plot_path));
    }
    if (journal->trace_path) {
        MOTES_TRY(motes_output_open(&journal->trace, journal->trace_path));
        (void)fprintf(journal->trace.file,
                      "frame,frame_time,steps_due,steps_run,dropped_time,alpha,predicted_ms,"
                      "step_ms,particles%s\n",
                      journal->watch == MOTES_NO_WATCH ? ""
                                                       : ",x,y,z,vx,vy,vz,draw_x,draw_y,draw_z");
    }
    return MOTES_OK;
}

/* The cells are empty while the particle is unborn or dead. */
static motes_status trace_watched(motes_journal *journal, const motes_world *world) {
    float values[9];
    const motes_column columns[] = {{MOTES_POSITION, 0, values},
                                    {MOTES_VELOCITY, 0, values + 3},
                                    {MOTES_DRAW_POSITION, 0, values + 6}};
    motes_query query;
    motes_query_init(&query, sizeof query);
    query.draw_mode = journal->draw_mode;
    query.ids = &journal->watch;
    query.count = 1;
    motes_status status =
        motes_particles_read(world, &query, columns, MOTES_COUNT_OF(columns), NULL);
    for (size_t i = 0; i < MOTES_COUNT_OF(values); i++) {
        (void)fputc(',', journal->trace.file);
        if (status == MOTES_OK) {
            (void)fprintf(journal->trace.file, "%.9g", (double)values[i]);
        }
    }
    journal->saw_watched |= status == MOTES_OK;
    return status == MOTES_ERROR_NOT_FOUND ? MOTES_OK : status;
}

static motes_status trace(motes_journal *journal, const motes_world *world, double frame_time,
                          const motes_frame *frame) {
    (void)fprintf(journal->trace.file,
                  "%zu,%.15g,%" PRIu64 ",%" PRIu64 ",%.15g,%.15g,%.6f,%.6f,%" PRIu64,
                  journal->frames.count, frame_time, frame->steps_due, frame->steps_run,
                  frame->dropped_time, frame->alpha, 1e3 * frame->predicted_cost,
                  1e3 * frame->measured_cost, motes_stats_of(world).particles);
    if (journal->watch != MOTES_NO_WATCH) {
        MOTES_TRY(trace_watched(journal, world));
    }
    (void)fputc('\n', journal->trace.file);
    return motes_output_check(&journal->trace);
}

motes_status motes_journal_add(motes_journal *journal, const motes_world *world, double frame_time,
                               const motes_frame *frame) {
    if (journal->trace.file) {
        MOTES_TRY(trace(journal, world, frame_time, frame));
    }
    motes_time_def time = {.size = sizeof time};
    MOTES_TRY(motes_world_get_time(world, &time));
    const motes_played_frame played = {frame_time, time.budget, *frame};
    return motes_array_append(&journal->frames, &played, sizeof played);
}

motes_status motes_journal_close(motes_journal *journal, motes_status status) {
    if (status == MOTES_OK && journal->plot.file) {
        motes_plot_write(journal->plot.file, journal->frames.items, journal->frames.count);
    }
    return motes_output_close(&journal->trace, motes_output_close(&journal->plot, status));
}

static int by_cost(const void *a, const void *b) {
    double left = ((const motes_played_frame *)a)->frame.measured_cost;
    double right = ((const motes_played_frame *)b)->frame.measured_cost;
    return (left > right) - (left < right);
}

static void report_cost(const motes_journal *journal, const char *key, size_t percentile) {
    const motes_played_frame *frames = journal->frames.items;
    size_t rank = (journal->frames.count * percentile + 99) / 100;
    motes_report_real(key, rank ? 1e3 * frames[rank - 1].frame.measured_cost : 0);
}

void motes_journal_report(motes_journal *journal, const motes_summary *summary) {
    const motes_played_frame *frames = journal->frames.items;
    double real = 0;
    double dropped = 0;
    for (size_t i = 0; i < journal->frames.count; i++) {
        real += frames[i].frame_time;
        dropped += frames[i].frame.dropped_time;
    }
    if (journal->frames.count > 0) {
        qsort(journal->frames.items, journal->frames.count, sizeof *frames, by_cost);
    }
    motes_warn_of_losses(summary->stats);
    if (journal->watch != MOTES_NO_WATCH && !journal->saw_watched) {
        motes_warn("particle %" PRIu64 " was not alive in any frame", journal->watch);
    }
    double stepped = summary->stats.time;
    motes_report_open(NULL, '{');
    motes_report_count("frames", journal->frames.count);
    motes_report_summary(summary);
    motes_report_real("real_time", real);
    motes_report_real("simulated_time", stepped);
    motes_report_real("dropped_time", dropped);
    motes_report_real("real_time_kept", dropped > 0 ? stepped / (stepped + dropped) : 1);
    report_cost(journal, "step_ms_median", 50);
    report_cost(journal, "step_ms_p95", 95);
    report_cost(journal, "step_ms_max", 100);
    motes_report_profile(&summary->profile);
    motes_report_close();
    motes_print_profile(&summary->profile);
}

void motes_journal_release(motes_journal *journal) {
    free(journal->frames.items);
}
