/* The subcommands. Each is one file, and a row in main.c. */
#ifndef MOTES_CLI_COMMANDS_H
#define MOTES_CLI_COMMANDS_H

#include "io/util/common.h"

typedef struct motes_command {
    const char *name;
    const char *operand; /* "SCENE", "[SCENE]" if it is optional, "OLD NEW" for two, or "" */
    const char *summary;
    const char *details; /* the end of its --help */
    /* argv[0] is the subcommand's name. main() turns the status into a message and an exit code.
     * It reads its options before it does anything else: see motes_describe_commands. */
    motes_status (*run)(int argc, char **argv);
} motes_command;

extern const motes_command motes_run_command, motes_merge_command, motes_play_command,
    motes_bench_command, motes_compare_command, motes_check_command, motes_info_command;
extern const motes_command motes_init_command, motes_schema_command, motes_completion_command,
    motes_man_command, motes_view_command;

extern const motes_command *const motes_commands[]; /* null ends them */
extern const char motes_exit_statuses[];

#endif
