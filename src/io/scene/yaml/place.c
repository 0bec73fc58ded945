#include "io/scene/yaml/place.h"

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

/* After any anchor, tag, opening quote or header of a block. `style` gets that quote. */
static const char *start_of_value(const motes_written *written, char *style) {
    const char *at = written->file;
    for (uint32_t line = 0; line < written->line; line++) {
        at = next_line(at);
    }
    for (uint32_t column = 0; column < written->column; column++) {
        at = next_character(at);
    }
    while (*at == '&' || *at == '!') {
        at += strcspn(at, spaces);
        at += strspn(at, spaces);
    }
    *style = *at;
    return *at == '|' || *at == '>' ? next_line(at) : at + (*at == '"' || *at == '\'');
}

static const char *skip_spaces(const char *at, char style) {
    for (at += strspn(at, spaces);
         style == '"' && at[0] == '\\' && at[1] && strchr("nrt \t\r\n", at[1]);) {
        at += 2 + strspn(at + 2, spaces);
    }
    return at;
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

/* Only spaces are folded, so every other character of the value is matched with one of the file. */
bool motes_find_in_file(const motes_node *node, size_t offset, motes_text_place *place) {
    const char *const file = node->written.file;
    if (!file) {
        return false;
    }
    char style;
    const char *at = start_of_value(&node->written, &style);
    for (const char *c = node->text; c < node->text + offset; c = next_character(c)) {
        at = strchr(spaces, *c) ? at : skip_character(skip_spaces(at, style), style);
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
