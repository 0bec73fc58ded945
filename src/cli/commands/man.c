/* The man page, made from the commands' own tables. */
#include "cli/commands/commands.h"
#include "cli/util/options.h"
#include "cli/util/report.h"

#include <stdio.h>
#include <string.h>

static void print_text(const char *text, size_t length) {
    if (text[0] == '.') {
        (void)fputs("\\&", stdout); /* or it would be a request */
    }
    for (size_t i = 0; i < length; i++) {
        static const char specials[] = "\\-'`~^\"";
        static const char *const escapes[] = {"\\e",   "\\-",   "\\(aq", "\\(ga",
                                              "\\(ti", "\\(ha", "\\(dq"};
        const char *special = strchr(specials, text[i]);
        if (special) {
            (void)fputs(escapes[special - specials], stdout);
        } else {
            (void)putchar(text[i]);
        }
    }
}

static void print_between(const char *before, const char *text, const char *after) {
    (void)fputs(before, stdout);
    print_text(text, strlen(text));
    (void)fputs(after, stdout);
}

/* Help text: paragraphs between blank lines, and indented lines that are kept as they are. */
static void print_prose(const char *text) {
    bool starts_paragraph = true;
    bool was_indented = false;
    while (*text) {
        const size_t length = strcspn(text, "\n");
        const bool is_indented = text[0] == ' ';
        if (is_indented != was_indented) {
            (void)puts(is_indented ? ".nf" : ".fi");
        }
        if (length > 0) {
            (void)fputs(starts_paragraph ? ".PP\n" : "", stdout);
            print_text(text, length);
            (void)putchar('\n');
        }
        starts_paragraph = length == 0;
        was_indented = is_indented;
        text += length + (text[length] != '\0');
    }
    (void)fputs(was_indented ? ".fi\n" : "", stdout);
}

static void print_command(const motes_command *command, const motes_option *const *options) {
    print_between(".SS motes ", command->name, command->operand[0] ? " " : "");
    print_between("", command->operand, "\n");
    print_between("", command->summary, ".\n");
    for (; *options; options++) {
        print_between(".TP\n\\fB\\-\\-", (*options)->name, "\\fR");
        if ((*options)->value_name) {
            print_between(" \\fI", (*options)->value_name, "\\fR");
        }
        print_between("\n", (*options)->help, ".\n");
    }
    print_prose(command->details);
}

static motes_status man(int argc, char **argv) {
    MOTES_TRY(motes_parse_options(&motes_man_command, argc, argv, NULL, NULL, NULL));
    if (motes_report_is_json()) {
        return MOTES_FAIL(MOTES_ERROR_ARGUMENT, "a man page has no JSON form");
    }
    (void)printf(".TH MOTES 1 \"\" \"motes %s\" \"User Commands\"\n"
                 ".SH NAME\nmotes \\- step millions of particles, with the same bits on every CPU\n"
                 ".SH SYNOPSIS\n.B motes\n.I COMMAND\n.RI [ OPTION ...]\n"
                 ".br\n.B motes \\-\\-version\n"
                 ".SH DESCRIPTION\n",
                 motes_version());
    (void)puts("A scene is a YAML file of emitters, forces and colliders.\n"
               ".B motes init\nwrites one to start from.\n"
               "Results go to standard output, and progress and warnings to standard error.\n"
               ".SH COMMANDS");
    motes_describe_commands(motes_commands, print_command);
    (void)puts(".SH EXIT STATUS");
    print_between("", motes_exit_statuses, "");
    (void)puts(".SH SEE ALSO\nThe manual in\n.IR share/doc/motes ,\n"
               "where motes is installed.\nIts\n.I docs/scenes.md\nlists every key of a scene.");
    return MOTES_OK;
}

const motes_command motes_man_command = {"man", "", "Print the man page",
                                         "Example:\n  motes man | man -l -\n", man};
