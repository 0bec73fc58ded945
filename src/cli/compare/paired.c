/* Runs two builds turn about, so that a machine's drift falls on both alike. */
#include "cli/compare/comparison.h"
#include "cli/util/process.h"
#include "cli/util/progress.h"

#include <errno.h>
#include <stdio.h>
#include <sys/wait.h>

static motes_status check_ending(const char *command, int ending) {
    if (ending == 0) {
        return MOTES_OK;
    }
    const bool killed = WIFSIGNALED(ending);
    return MOTES_FAIL(MOTES_ERROR_ARGUMENT, "the command '%.300s' ended with %s %d", command,
                      killed ? "signal" : "exit status",
                      killed ? WTERMSIG(ending) : WEXITSTATUS(ending));
}

static motes_status run_once(const char *command, motes_bench_results *results) {
    FILE *pipe = popen(command, "r");
    if (!pipe) {
        return MOTES_FAIL(MOTES_ERROR_IO, "cannot run '%.300s': %s", command, strerror(errno));
    }
    char source[340];
    (void)snprintf(source, sizeof source, "the output of '%.300s'", command);
    motes_bytes output = {0};
    motes_status status = motes_read_stream(pipe, source, MOTES_MAX_RESULTS_MIB, &output);
    const int ending = pclose(pipe);
    status = status == MOTES_OK ? check_ending(command, ending) : status;
    status = status == MOTES_OK ? motes_bench_results_parse(results, source, &output) : status;
    free(output.data);
    return status;
}

motes_status motes_run_paired(motes_comparison *comparison, const char *const commands[MOTES_SIDES],
                              uint64_t rounds) {
    motes_unpin();
    motes_progress progress = motes_progress_start();
    motes_status status = MOTES_OK;
    for (uint64_t turn = 0; turn < 2 * rounds && status == MOTES_OK; turn++) {
        const uint64_t side = (turn + 1) / 2 % 2; /* old, new, new, old: neither is always first */
        status = run_once(commands[side], &comparison->sides[side]);
        motes_progress_show(&progress, (double)(turn + 1) / (double)(2 * rounds));
    }
    motes_progress_end(&progress);
    return status;
}
