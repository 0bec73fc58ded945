/* Tables of options, which drive getopt_long, --help, the man page and completion alike. */
#ifndef MOTES_CLI_UTIL_OPTIONS_H
#define MOTES_CLI_UTIL_OPTIONS_H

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

enum {
    MOTES_MAX_REPEATS = 256
};

typedef struct motes_texts {
    const char *items[MOTES_MAX_REPEATS];
    size_t count;
} motes_texts;

/* Exactly one of the six targets is set. It keeps its value if the option is not given. */
typedef struct motes_option {
    const char *name; /* null ends a table */
    const char *value_name;
    const char *help;
    double min, max; /* for a number */
    const char **text;
    motes_texts *texts;
    uint64_t *count;
    double *real;
    motes_ratio *ratio;
    bool *flag;              /* takes no value */
    const char *suggestions; /* values for a shell to complete, between spaces */
} motes_option;

/* Reads the options of both tables, either of which may be null, and --json. Answers --help and
 * exits. `operand` stays as it is if there is none, and is an array for a command with two.
 * Errors: ARGUMENT. */
motes_status motes_parse_options(const motes_command *command, int argc, char **argv,
                                 const motes_option *own, const motes_option *shared,
                                 const char **operand);

/* Null ends `options`. */
typedef void motes_describer(const motes_command *command, const motes_option *const *options);

/* Shows each command's options to `describe`, by running the command as far as it reads them. */
void motes_describe_commands(const motes_command *const *commands, motes_describer *describe);

#endif
