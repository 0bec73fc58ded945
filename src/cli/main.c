#include "cli/commands/commands.h"
#include "cli/util/process.h"
#include "cli/util/ranks.h"
#include "cli/util/report.h"
#include "io/util/names.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    EXIT_CHECK_FAILED = 1,
    EXIT_BAD_INPUT = 2,
    EXIT_IO = 3,
    EXIT_SIMULATION = 4,
    EXIT_SIGNAL = 128
};

const motes_command *const motes_commands[] = {&motes_run_command,
                                               &motes_merge_command,
                                               &motes_play_command,
                                               &motes_view_command,
                                               &motes_bench_command,
                                               &motes_compare_command,
                                               &motes_check_command,
                                               &motes_info_command,
                                               &motes_init_command,
                                               &motes_schema_command,
                                               &motes_completion_command,
                                               &motes_man_command,
                                               NULL};

const char motes_exit_statuses[] =
    "0 done, 1 a regression or failed check, 2 bad usage or input,\n"
    "3 I/O failure, 4 the simulation failed, 128 + signal when interrupted.\n";

static void print_help(FILE *to) {
    (void)fputs("Usage: motes COMMAND [OPTION...]\n\n"
                "Steps millions of particles, with the same bits on every CPU.\n\nCommands:\n",
                to);
    for (size_t i = 0; motes_commands[i]; i++) {
        (void)fprintf(to, "  %-11s%-15s%s\n", motes_commands[i]->name, motes_commands[i]->operand,
                      motes_commands[i]->summary);
    }
    (void)fprintf(to,
                  "\n'motes COMMAND --help' lists a command's options, and 'motes --version' gives "
                  "the version.\n\nExit status: %s",
                  motes_exit_statuses);
}

static motes_status dispatch(int argc, char **argv) {
    if (argc < 1) {
        print_help(stderr);
        return MOTES_FAIL(MOTES_ERROR_ARGUMENT, "give a command");
    }
    const char *name = argv[0];
    bool help = !strcmp(name, "--help") || !strcmp(name, "-h") || !strcmp(name, "help");
    if (help && argc > 1) {
        char *asked[] = {argv[1], "--help", NULL};
        return dispatch(strcmp(argv[1], "--help") ? 2 : 1, asked);
    }
    if (help) {
        print_help(stdout);
        return MOTES_OK;
    }
    if (strcmp(name, "--version") == 0) {
        (void)printf("motes %s\n", motes_version());
        return MOTES_OK;
    }
    motes_names names = {.typed = name};
    for (size_t i = 0; motes_commands[i]; i++) {
        if (strcmp(name, motes_commands[i]->name) == 0) {
            return motes_commands[i]->run(argc, argv);
        }
        motes_names_add(&names, motes_commands[i]->name);
    }
    if (name[0] == '-' || strchr(name, '.')) {
        return MOTES_FAIL(MOTES_ERROR_ARGUMENT, "a command (%s) must come before '%s'", names.list,
                          name);
    }
    return MOTES_FAIL(MOTES_ERROR_ARGUMENT, "unknown command '%s'; did you mean '%s'? (valid: %s)",
                      name, names.nearest, names.list);
}

static int exit_code(motes_status status) {
    switch (status) {
    case MOTES_OK:
        return 0;
    case MOTES_ERROR_STATE: /* a regression, or a replay that ended on another hash */
        return EXIT_CHECK_FAILED;
    case MOTES_ERROR_IO:
        return EXIT_IO;
    case MOTES_ERROR_MEMORY:
    case MOTES_ERROR_CAPACITY:
        return EXIT_SIMULATION;
    case MOTES_ERROR_ARGUMENT:
    case MOTES_ERROR_NOT_FOUND:
    case MOTES_ERROR_FORMAT:
    case MOTES_ERROR_UNSUPPORTED:
        break;
    }
    return EXIT_BAD_INPUT;
}

static bool is_at_work;

/* libgomp exits with 1 when it cannot start a thread, which to our callers means a regression. */
static void correct_foreign_exit(void) {
    if (is_at_work) {
        motes_report_failure(
            "a library ended the run; if it could not start a thread, ask for fewer with --threads",
            EXIT_SIMULATION);
        (void)fflush(stdout);
        _Exit(EXIT_SIMULATION);
    }
}

int main(int argc, char **argv) {
    motes_process_start(argv);
    for (int i = 1; i < argc; i++) { /* early, so that a fault in another option is JSON too */
        if (strcmp(argv[i], "--json") == 0) {
            motes_report_use_json();
        }
    }
    is_at_work = atexit(correct_foreign_exit) == 0;
    motes_status status = dispatch(argc - 1, argv + 1);
    is_at_work = false;
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == MOTES_OK) {
        status = MOTES_FAIL(MOTES_ERROR_IO, "cannot write standard output: %s", strerror(errno));
    }
    int code = exit_code(status);
    if (motes_interruption()) {
        code = EXIT_SIGNAL + motes_interruption();
        motes_error_set(MOTES_ERROR_STATE, "interrupted by signal %d", motes_interruption());
    }
    if (code != 0 && motes_rank() == 0) { /* the ranks have agreed on it */
        motes_report_failure(motes_error_message(), code);
        (void)fflush(stdout);
    }
    motes_ranks_leave();
    if (motes_interruption()) { /* a shell's loop stops only if its child died by the signal */
        (void)signal(motes_interruption(), SIG_DFL);
        (void)raise(motes_interruption());
    }
    return code;
}
