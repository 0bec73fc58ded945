/* The subcommands. Each is one file, and a row in main.c. */
#ifndef MOTES_CLI_COMMANDS_COMMANDS_H
#define MOTES_CLI_COMMANDS_COMMANDS_H

#include "cli/util/options.h"

extern const motes_command motes_run_command, motes_merge_command, motes_play_command,
    motes_bench_command, motes_compare_command, motes_check_command, motes_info_command;
extern const motes_command motes_init_command, motes_schema_command, motes_completion_command,
    motes_man_command, motes_view_command;

extern const motes_command *const motes_commands[]; /* null ends them */
extern const char motes_exit_statuses[];

#endif
