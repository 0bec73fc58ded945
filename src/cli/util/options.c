#include "cli/util/options.h"
#include "cli/util/report.h"
#include "io/util/names.h"
#include "io/util/number.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_OPTIONS = 48,
    OPERAND = 1,       /* what getopt_long returns for one, given a leading '-' */
    FIRST_OPTION = 256 /* above every short option */
};

typedef struct option_set {
    const motes_option *options[MAX_OPTIONS + 1];
    struct option for_getopt[MAX_OPTIONS + 1];
    int count;
} option_set;

static const motes_option built_in[] = {
    {.name = "json", .help = "Print the result as one JSON document"},
    {.name = "help", .help = "Show this help"},
    {0},
};
static const motes_option *const json_option = &built_in[0];
static const motes_option *const help_option = &built_in[1];

static motes_describer *describer;

static void add_options(option_set *set, const motes_option *option) {
    for (; option && option->name && set->count < MAX_OPTIONS; option++, set->count++) {
        set->options[set->count] = option;
        set->for_getopt[set->count] =
            (struct option){option->name, option->value_name ? required_argument : no_argument,
                            NULL, FIRST_OPTION + set->count};
    }
}

static void print_help(const motes_command *command, const option_set *set) {
    (void)printf("Usage: motes %s %s%s[OPTION...]\n\n%s.\n\nOptions:\n", command->name,
                 command->operand, command->operand[0] ? " " : "", command->summary);
    for (int i = 0; i < set->count; i++) {
        const motes_option *option = set->options[i];
        char usage[64];
        (void)snprintf(usage, sizeof usage, "--%s %s", option->name,
                       option->value_name ? option->value_name : "");
        (void)printf("  %-21s%s\n", usage, option->help);
    }
    (void)printf("\n%s", command->details);
}

static motes_status store_number(const motes_option *option, const char *text) {
    const char *wanted = "a number";
    double value = 0;
    bool parsed;
    char spare[MOTES_DECIMAL_SIZE];
    const char *number = motes_in_decimal(text, spare);
    if (option->count) {
        wanted = "a whole number";
        parsed = motes_parse_count(number, option->count);
        value = (double)*option->count;
    } else if (option->ratio) {
        wanted = "a rate such as 24, 59.94 or 24000/1001,";
        parsed = motes_parse_ratio(number, option->ratio);
        value = parsed ? (double)option->ratio->numerator / option->ratio->denominator : 0;
    } else {
        parsed = motes_parse_real(number, &value);
        *option->real = value;
    }
    if (!parsed || value < option->min || value > option->max) {
        return MOTES_FAIL(MOTES_ERROR_ARGUMENT, "--%s must be %s from %.10g to %.10g, not '%s'",
                          option->name, wanted, option->min, option->max, text);
    }
    return MOTES_OK;
}

static motes_status store(const motes_option *option, const char *text) {
    if (option == json_option) {
        motes_report_use_json();
        return MOTES_OK;
    }
    if (option->flag) {
        *option->flag = true;
        return MOTES_OK;
    }
    if (text[0] == '\0' || strncmp(text, "--", 2) == 0) {
        return MOTES_FAIL(MOTES_ERROR_ARGUMENT, "--%s needs a value (%s)", option->name,
                          option->value_name);
    }
    if (option->text) {
        *option->text = text;
        return MOTES_OK;
    }
    if (!option->texts) {
        return store_number(option, text);
    }
    if (option->texts->count == MOTES_MAX_REPEATS) {
        return MOTES_FAIL(MOTES_ERROR_ARGUMENT, "--%s may be given at most %d times", option->name,
                          MOTES_MAX_REPEATS);
    }
    option->texts->items[option->texts->count++] = text;
    return MOTES_OK;
}

static motes_status refuse_option(const motes_command *command, const option_set *set,
                                  const char *typed) {
    if (optopt >= FIRST_OPTION) {
        const motes_option *option = set->options[optopt - FIRST_OPTION];
        return option->value_name
                   ? store(option, "")
                   : MOTES_FAIL(MOTES_ERROR_ARGUMENT, "--%s takes no value", option->name);
    }
    char name[64];
    const char *start = typed + strspn(typed, "-");
    (void)snprintf(name, sizeof name, "%.*s", (int)strcspn(start, "="), start);
    motes_names names = {.typed = name};
    for (int i = 0; i < set->count; i++) {
        motes_names_add(&names, set->options[i]->name);
    }
    return MOTES_FAIL(MOTES_ERROR_ARGUMENT,
                      "unknown option '%s'; did you mean '--%s'? See 'motes %s --help'", typed,
                      names.nearest, command->name);
}

static bool takes_two(const motes_command *command) {
    return strchr(command->operand, ' ') != NULL;
}

static motes_status take_operand(const motes_command *command, const char *text,
                                 const char **operand) {
    if (operand && *operand && takes_two(command)) {
        operand++;
    }
    if (!operand || *operand) {
        return MOTES_FAIL(MOTES_ERROR_ARGUMENT, "unexpected argument '%s'. See 'motes %s --help'",
                          text, command->name);
    }
    *operand = text;
    return MOTES_OK;
}

motes_status motes_parse_options(const motes_command *command, int argc, char **argv,
                                 const motes_option *own, const motes_option *shared,
                                 const char **operand) {
    option_set set = {0};
    add_options(&set, own);
    add_options(&set, shared);
    add_options(&set, built_in);
    if (describer) {
        describer(command, set.options);
        return MOTES_ERROR_STATE; /* so that the command goes no further */
    }
    opterr = 0;
    for (int at = 1, code; (code = getopt_long(argc, argv, "-h", set.for_getopt, NULL)) != -1;
         at = optind) {
        const motes_option *option = code >= FIRST_OPTION ? set.options[code - FIRST_OPTION] : NULL;
        if (code == 'h' || option == help_option) {
            print_help(command, &set);
            _Exit(fflush(stdout) == 0 ? EXIT_SUCCESS : 3); /* main takes an exit for a failure */
        }
        if (!option && code != OPERAND) {
            return refuse_option(command, &set, argv[at]);
        }
        MOTES_TRY(option ? store(option, optarg) : take_operand(command, optarg, operand));
    }
    for (int i = optind; i < argc; i++) { /* after "--" */
        MOTES_TRY(take_operand(command, argv[i], operand));
    }
    if (operand && takes_two(command) && !operand[1]) {
        return MOTES_FAIL(MOTES_ERROR_ARGUMENT, "give two arguments, %s. See 'motes %s --help'",
                          command->operand, command->name);
    }
    if (operand && !*operand && command->operand[0] != '[') {
        return MOTES_FAIL(MOTES_ERROR_ARGUMENT, "%s is missing. See 'motes %s --help'",
                          command->operand, command->name);
    }
    return MOTES_OK;
}

void motes_describe_commands(const motes_command *const *commands, motes_describer *describe) {
    describer = describe;
    for (size_t i = 0; commands[i]; i++) {
        char *no_arguments[] = {"", NULL};
        (void)commands[i]->run(1, no_arguments);
    }
    describer = NULL;
}
