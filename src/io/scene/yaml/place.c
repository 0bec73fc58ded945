#include "io/scene/yaml/place.h"

#include <stdlib.h>
#include <string.h>

static const char spaces[] = " \t\r\n";

static bool continues_character(char byte) {
    return (byte & 0xc0) == 0x80;
}

static const char *next_line(const char *at) {
    at += strcspn(at, "\r\n");
    return at + (at[0] == '\r' && at[1] == '\n' ? 2 : at[0] != '\0');
}

static const char *next_character(const char *at) {
    for (at += *at != '\0'; continues_character(*at);) {
        at++;
    }
    return at;
}

/* YAML also ends a line at U+0085, U+2028 and U+2029, which editors do not. */
static bool is_rare_break(const char *at) {
    return strncmp(at, "\xc2\x85", 2) == 0 || strncmp(at, "\xe2\x80\xa8", 3) == 0 ||
           strncmp(at, "\xe2\x80\xa9", 3) == 0;
}

static const char *next_yaml_line(const char *at) {
    while (!strchr("\r\n", *at) && !is_rare_break(at)) {
        at++;
    }
    return is_rare_break(at) ? next_character(at) : next_line(at);
}

static bool is_space(const char *at) {
    return (*at && strchr(spaces, *at)) || is_rare_break(at);
}

/* After any anchor, tag, opening quote or header of a block. `style` gets that quote. */
static const char *start_of_value(const motes_written *written, char *style) {
    const char *at = written->file;
    for (uint32_t line = 0; line < written->line; line++) {
        at = next_yaml_line(at);
    }
    for (uint32_t column = 0; column < written->column; column++) {
        at = next_character(at);
    }
    while (*at == '&' || *at == '!' || *at == '#') {
        at = *at == '#' ? next_yaml_line(at) : at + strcspn(at, spaces);
        at += strspn(at, spaces);
    }
    *style = *at;
    return *at == '|' || *at == '>' ? next_yaml_line(at) : at + (*at == '"' || *at == '\'');
}

static const char *skip_character(const char *at, char style) {
    int count = style == '\'' && *at == '\'' ? 2 : 1;
    if (style == '"' && *at == '\\') {
        count = at[1] == 'x' ? 4 : at[1] == 'u' ? 6 : at[1] == 'U' ? 10 : 2;
    }
    for (; count > 0; count--) {
        at = next_character(at);
    }
    return at;
}

/* Such as \n, or the \u000a that some writers of JSON prefer. */
static bool is_escaped_space(const char *at) {
    if (at[0] != '\\' || at[1] == '\0') {
        return false;
    }
    if (!strchr("xuU", at[1])) {
        return strchr("nrtNLP", at[1]) || is_space(at + 1);
    }
    char digits[9] = "";
    for (int i = 0; at + 2 + i < skip_character(at, '"') && i < 8; i++) {
        digits[i] = at[2 + i];
    }
    const unsigned long code = strtoul(digits, NULL, 16);
    return code == ' ' || code == '\t' || code == '\r' || code == '\n' || code == 0x85 ||
           code == 0x2028 || code == 0x2029;
}

static const char *skip_spaces(const char *at, char style) {
    while (is_space(at) || (style == '"' && is_escaped_space(at))) {
        at = skip_character(at, style);
    }
    return at;
}

/* Only spaces are folded, so every other character of the value is matched with one of the file. */
bool motes_find_in_file(const motes_node *node, size_t offset, motes_text_place *place) {
    const char *const file = node->written.file;
    if (!file) {
        return false;
    }
    char style;
    const char *at = start_of_value(&node->written, &style);
    for (const char *c = node->text; c < node->text + offset; c = next_character(c)) {
        at = is_space(c) ? at : skip_character(skip_spaces(at, style), style);
    }
    at = strchr(spaces, node->text[offset]) ? at : skip_spaces(at, style);
    *place = (motes_text_place){(size_t)(at - file), 1, 1};
    const char *line = file;
    for (const char *next = next_line(line); next <= at && next > line && strchr("\r\n", next[-1]);
         next = next_line(line)) {
        line = next;
        place->line++;
    }
    for (; line < at; line = next_character(line)) {
        place->column++;
    }
    return true;
}
