/* Completion scripts, made from the commands' own tables. */
#include "cli/commands/commands.h"
#include "cli/util/options.h"
#include "cli/util/report.h"

#include <stdio.h>
#include <string.h>

/* What may be typed in one place: some words, a file's name, or nothing that we can offer. */
typedef struct offer {
    char words[512]; /* between spaces */
    bool files;
} offer;

/* A placeholder such as "y|z" lists its own words. */
static offer offer_of(const char *placeholder, const char *suggestions, bool files) {
    offer o = {.files = files};
    if (suggestions || strchr(placeholder, '|')) {
        (void)snprintf(o.words, sizeof o.words, "%s", suggestions ? suggestions : placeholder);
        o.files = false;
    }
    for (char *bar = o.words; (bar = strchr(bar, '|')) != NULL;) {
        *bar = ' ';
    }
    return o;
}

static offer value_offer(const motes_option *option) {
    const char *name = option->value_name;
    return offer_of(name, option->suggestions, strstr(name, "FILE") || strstr(name, "PATTERN"));
}

static offer operand_offer(const motes_command *command) {
    return offer_of(command->operand, NULL, command->operand[0] != '\0');
}

/* For use between single quotes. Each of `specials` gets a backslash. */
static void print_quoted(const char *text, const char *specials) {
    for (; *text; text++) {
        if (*text == '\'') {
            (void)fputs("'\\''", stdout);
        } else {
            (void)printf("%s%c", strchr(specials, *text) ? "\\" : "", *text);
        }
    }
}

static void bash_command(const motes_command *command, const motes_option *const *options) {
    const offer operand = operand_offer(command);
    (void)printf("        %s)\n            words='%s' files=%d options='", command->name,
                 operand.words, operand.files);
    for (const motes_option *const *option = options; *option; option++) {
        (void)printf("--%s%s", (*option)->name, option[1] ? " " : "'\n");
    }
    (void)puts("            case $previous in");
    for (; *options; options++) {
        if ((*options)->value_name) {
            const offer value = value_offer(*options);
            (void)printf("            --%s) words='%s' files=%d options= ;;\n", (*options)->name,
                         value.words, value.files);
        }
    }
    (void)puts("            esac ;;");
}

static void print_bash(void) {
    (void)fputs("# shellcheck shell=bash\n"
                "_motes() {\n"
                "    local typed=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}\n"
                "    local files=0 options='' words='",
                stdout);
    for (size_t i = 0; motes_commands[i]; i++) {
        (void)printf("%s%s", motes_commands[i]->name, motes_commands[i + 1] ? " " : "'\n");
    }
    (void)puts("    # bash cuts --option=value into three words.\n"
               "    if [[ $typed == = ]]; then\n"
               "        typed=\n"
               "    elif [[ $previous == = ]]; then\n"
               "        previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
               "    fi\n"
               "    if ((COMP_CWORD == 1)); then\n"
               "        options='--help --version'\n"
               "    else\n"
               "        case ${COMP_WORDS[1]} in");
    motes_describe_commands(motes_commands, bash_command);
    (void)puts("        esac\n"
               "    fi\n"
               "    if [[ $typed == -* ]]; then\n"
               "        words=$options files=0\n"
               "    fi\n"
               "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$typed\")\n"
               "    if ((files)); then\n"
               "        compopt -o default\n"
               "    fi\n"
               "}\n"
               "complete -F _motes motes");
}

static void zsh_action(offer o) {
    if (o.words[0]) {
        (void)printf(":(%s)", o.words);
    } else {
        (void)fputs(o.files ? ":_files" : ": ", stdout);
    }
}

static void zsh_command(const motes_command *command, const motes_option *const *options) {
    (void)printf("%s)\n    _arguments -S", command->name);
    for (; *options; options++) {
        const motes_option *option = *options;
        (void)printf(" \\\n        '%s--%s%s[", option->texts ? "*" : "", option->name,
                     option->value_name ? "=" : "");
        print_quoted(option->help, "[]:\\");
        (void)putchar(']');
        if (option->value_name) {
            (void)putchar(':');
            print_quoted(option->value_name, ":");
            zsh_action(value_offer(option));
        }
        (void)putchar('\'');
    }
    if (command->operand[0]) {
        (void)printf(" \\\n        '*:%s", command->operand);
        zsh_action(operand_offer(command));
        (void)putchar('\'');
    }
    (void)puts(" ;;");
}

static void print_zsh(void) {
    (void)puts("#compdef motes\n"
               "if ((CURRENT == 2)); then\n"
               "    local -a subcommands=(");
    for (size_t i = 0; motes_commands[i]; i++) {
        (void)printf("        '%s:", motes_commands[i]->name);
        print_quoted(motes_commands[i]->summary, "\\");
        (void)puts("'");
    }
    (void)puts("    )\n"
               "    _arguments '--help[List the commands]' '--version[Give the version]' \\\n"
               "        ':command:{_describe command subcommands}'\n"
               "    return\n"
               "fi\n"
               "shift words\n"
               "((CURRENT--))\n"
               "case $words[1] in");
    motes_describe_commands(motes_commands, zsh_command);
    (void)puts("esac");
}

static void fish_line(const motes_command *command, const motes_option *option, offer o) {
    (void)printf("complete -c motes -n '__fish_seen_subcommand_from %s'", command->name);
    if (option) {
        (void)printf(" -l %s%s -d '", option->name, option->value_name ? " -r" : "");
        print_quoted(option->help, "\\");
        (void)putchar('\'');
    }
    (void)printf(o.words[0] ? " %s -a '%s'\n" : " %s\n", o.files ? "-F" : "-f", o.words);
}

static void fish_command(const motes_command *command, const motes_option *const *options) {
    (void)printf("\ncomplete -c motes -n __fish_use_subcommand -f -a %s -d '", command->name);
    print_quoted(command->summary, "\\");
    (void)puts("'");
    /* Files are fish's default, and forcing them would offer them for every option's value too. */
    const offer operand = operand_offer(command);
    if (!operand.files) {
        fish_line(command, NULL, operand);
    }
    for (; *options; options++) {
        fish_line(command, *options, (*options)->value_name ? value_offer(*options) : (offer){0});
    }
}

static void print_fish(void) {
    (void)puts("complete -c motes -n __fish_use_subcommand -l help -d 'List the commands'\n"
               "complete -c motes -n __fish_use_subcommand -l version -d 'Give the version'");
    motes_describe_commands(motes_commands, fish_command);
}

static motes_status completion(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*print)(void);
    } shells[] = {{"bash", print_bash}, {"zsh", print_zsh}, {"fish", print_fish}};
    const char *shell = NULL;
    MOTES_TRY(motes_parse_options(&motes_completion_command, argc, argv, NULL, NULL, &shell));
    if (motes_report_is_json()) {
        return MOTES_FAIL(MOTES_ERROR_ARGUMENT, "a completion script has no JSON form");
    }
    for (size_t i = 0; i < MOTES_COUNT_OF(shells); i++) {
        if (strcmp(shell, shells[i].name) == 0) {
            shells[i].print();
            return MOTES_OK;
        }
    }
    return MOTES_FAIL(MOTES_ERROR_ARGUMENT, "the shell must be bash, zsh or fish, not '%s'", shell);
}

const motes_command motes_completion_command = {
    "completion", "bash|zsh|fish", "Print a shell's completion script",
    "An install puts all three where the shells look. Otherwise:\n"
    "  source <(motes completion bash)\n"
    "  motes completion zsh > \"${fpath[1]}/_motes\"\n"
    "  motes completion fish > ~/.config/fish/completions/motes.fish\n",
    completion};
