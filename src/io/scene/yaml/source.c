#include "io/scene/yaml/source.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_DIRECTIVES = 100,
    NO_BREAK_SPACE = 0xA0
};

/* Only punctuation matters here, so the text is seen as code units and never decoded. */
static size_t unit_size(const motes_yaml_source *s) {
    return s->encoding == YAML_UTF8_ENCODING ? 1 : 2;
}

static size_t unit_count(const motes_yaml_source *s) {
    return s->size / unit_size(s);
}

/* 0 beyond the end. */
static unsigned unit(const motes_yaml_source *s, size_t at) {
    if (at >= unit_count(s)) {
        return 0;
    }
    const size_t low = s->encoding == YAML_UTF16BE_ENCODING;
    return unit_size(s) == 1 ? s->bytes[at]
                             : s->bytes[2 * at + low] | (unsigned)s->bytes[2 * at + 1 - low] << 8;
}

static void set_unit(motes_yaml_source *s, size_t at, unsigned value) {
    for (size_t i = 0; i < unit_size(s); i++) {
        const size_t shift = s->encoding == YAML_UTF16BE_ENCODING ? 1 - i : i;
        s->bytes[at * unit_size(s) + i] = (unsigned char)(value >> 8 * shift);
    }
}

static bool is_one_of(const motes_yaml_source *s, size_t at, const char *set) {
    const unsigned code = unit(s, at);
    return code > 0 && code < 0x80 && strchr(set, (int)code);
}

static size_t skip(const motes_yaml_source *s, size_t at, const char *set) {
    while (is_one_of(s, at, set)) {
        at++;
    }
    return at;
}

static bool has_text(const motes_yaml_source *s, size_t at, const char *text) {
    for (; *text && unit(s, at) == (unsigned char)*text; at++) {
        text++;
    }
    return *text == '\0';
}

static size_t after_byte_order_mark(const motes_yaml_source *s) {
    return unit_size(s) == 2 ? 1 : has_text(s, 0, "\xEF\xBB\xBF") ? 3 : 0;
}

static bool ends_line(const motes_yaml_source *s, size_t at) {
    return unit(s, at) == '\n' || (unit(s, at) == '\r' && unit(s, at + 1) != '\n');
}

/* The value of a \uXXXX escape, or 0. */
static unsigned long escaped_unit(const motes_yaml_source *s, size_t at) {
    char digits[5] = "";
    for (size_t i = 0; i < 4; i++) {
        if (!has_text(s, at, "\\u") || !is_one_of(s, at + 2 + i, "0123456789abcdefABCDEF")) {
            return 0;
        }
        digits[i] = (char)unit(s, at + 2 + i);
    }
    return strtoul(digits, NULL, 16);
}

/* JSON escapes an emoji as two UTF-16 halves, which libyaml refuses. YAML's \U form is shorter. */
static void join_escaped_pairs(motes_yaml_source *s) {
    const size_t count = unit_count(s);
    size_t out = 0;
    for (size_t at = 0; at < count;) {
        const unsigned long high = escaped_unit(s, at);
        const unsigned long low = (high & 0xFC00) == 0xD800 ? escaped_unit(s, at + 6) : 0;
        if ((low & 0xFC00) == 0xDC00) {
            char joined[12];
            (void)snprintf(joined, sizeof joined, "\\U%08lX",
                           0x10000 + ((high & 0x3FF) << 10 | (low & 0x3FF)));
            for (const char *letter = joined; *letter; letter++) {
                set_unit(s, out++, (unsigned char)*letter);
            }
            at += 12;
            continue;
        }
        if (has_text(s, at, "\\\\")) {
            set_unit(s, out++, unit(s, at++));
        }
        set_unit(s, out++, unit(s, at++));
    }
    s->size -= (count - out) * unit_size(s);
}

static void blank_tabs(motes_yaml_source *s, size_t from, size_t to) {
    for (size_t at = from; at < to; at++) {
        set_unit(s, at, unit(s, at) == '\t' ? ' ' : unit(s, at));
    }
}

/* YAML takes no tab outside the braces, and wants a key's colon on the key's line. */
static void respell_json(motes_yaml_source *s) {
    static const char blanks[] = " \t\r\n";
    const size_t first = skip(s, after_byte_order_mark(s), blanks);
    if (unit(s, first) != '{') {
        return;
    }
    size_t end = unit_count(s);
    while (is_one_of(s, end - 1, blanks)) {
        end--;
    }
    blank_tabs(s, 0, first);
    blank_tabs(s, end, unit_count(s));
    for (size_t at = first; at < end; at++) {
        const size_t gap = unit(s, at) == '"' ? skip(s, at + 1, " \t") : at;
        size_t colon = gap > at && is_one_of(s, gap, "\r\n") ? skip(s, gap, blanks) : at;
        if (colon > at && unit(s, colon) == ':') {
            for (; colon > gap; colon--) {
                set_unit(s, colon, unit(s, colon - 1));
            }
            set_unit(s, gap, ':');
        }
    }
    join_escaped_pairs(s);
}

/* libyaml compares each with all before it. */
static motes_status count_directives(const motes_yaml_source *s) {
    int count = 0;
    for (size_t at = 0, end = unit_count(s); at < end; at++) {
        if (has_text(s, at, "%TAG") && ++count > MAX_DIRECTIVES) {
            return MOTES_FAIL_AT(s->start, "the scene is over the limit of %d %%TAG directives",
                                 MAX_DIRECTIVES);
        }
    }
    return MOTES_OK;
}

/* libyaml settles the encoding as it reads its first token, even if that then fails. */
static yaml_encoding_t encoding_of(const void *bytes, size_t size) {
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser)) {
        return YAML_ANY_ENCODING;
    }
    yaml_token_t token;
    yaml_parser_set_input_string(&parser, bytes, size);
    (void)yaml_parser_scan(&parser, &token);
    const yaml_encoding_t encoding = parser.encoding;
    yaml_token_delete(&token);
    yaml_parser_delete(&parser);
    return encoding;
}

motes_status motes_yaml_source_init(motes_yaml_source *source, motes_location start,
                                    const void *bytes, size_t size) {
    *source = (motes_yaml_source){start, malloc(size + 1), size, encoding_of(bytes, size)};
    if (!source->bytes || source->encoding == YAML_ANY_ENCODING) {
        return MOTES_FAIL_MEMORY(start.source);
    }
    memcpy(source->bytes, bytes, size);
    respell_json(source);
    return count_directives(source);
}

motes_location motes_yaml_place(const motes_yaml_source *source, size_t line) {
    const motes_location start = source->start;
    return (motes_location){start.source, start.line ? start.line + (uint32_t)line : 0};
}

static motes_status fail_to_decode(const motes_yaml_source *s, const yaml_parser_t *parser) {
    size_t line = 0;
    for (size_t at = 0; at < parser->problem_offset / unit_size(s); at++) {
        line += ends_line(s, at);
    }
    const motes_location place = motes_yaml_place(s, line);
    if (strstr(parser->problem, "control") && parser->problem_value != 0) {
        return MOTES_FAIL_AT(place, "bad YAML: delete the control character U+%04X",
                             (unsigned)parser->problem_value);
    }
    if (memchr(s->bytes, 0, s->size)) {
        return MOTES_FAIL_AT(place, "this is not a text file in UTF-8, or in UTF-16 with a "
                                    "byte-order mark; save the scene as UTF-8");
    }
    return MOTES_FAIL_AT(place, "this line is not UTF-8; save the scene as UTF-8, or convert it, "
                                "as with 'iconv -f WINDOWS-1252 -t UTF-8'");
}

/* A message for a common typo in the line that starts at `start`, or null. */
static const char *typo_in_line(const motes_yaml_source *s, size_t start) {
    const size_t first = skip(s, start, " \t");
    bool quoted = false;
    for (size_t at = first; at < unit_count(s) && !ends_line(s, at); at++) {
        quoted ^= unit(s, at) == '"';
        const bool starts_word = !quoted && (at == first || is_one_of(s, at - 1, " \t,{[\""));
        if (starts_word && unit(s, at) == '#') {
            break;
        }
        if (starts_word && has_text(s, at, "//")) {
            return "a comment begins with #, not //";
        }
        if (starts_word && has_text(s, at, "/*")) {
            return "a comment begins with #, not /*";
        }
        if (unit_size(s) == 1 ? has_text(s, at, "\xC2\xA0") : unit(s, at) == NO_BREAK_SPACE) {
            return "bad YAML: this line has a no-break space; type a plain one";
        }
    }
    return has_text(s, start, "```") ? "bad YAML: ``` belongs to Markdown; delete this line" : NULL;
}

motes_status motes_yaml_fail(const motes_yaml_source *source, const yaml_parser_t *parser,
                             size_t last_line) {
    if (parser->error == YAML_MEMORY_ERROR) {
        return MOTES_FAIL_MEMORY(source->start.source);
    }
    if (parser->error == YAML_READER_ERROR) {
        return fail_to_decode(source, parser);
    }
    /* A typo reads as the start of a value, so the parser stops only where that value ends. */
    const size_t bad_line = parser->problem_mark.line;
    size_t at = after_byte_order_mark(source);
    for (size_t line = 0; line <= bad_line; line++) {
        const char *typo =
            line >= last_line || line + 1 >= bad_line ? typo_in_line(source, at) : NULL;
        if (typo) {
            return MOTES_FAIL_AT(motes_yaml_place(source, line), "%s", typo);
        }
        for (bool ended = line == bad_line; !ended && at < unit_count(source); at++) {
            ended = ends_line(source, at);
        }
    }
    const motes_location place = motes_yaml_place(source, bad_line);
    if (parser->error == YAML_SCANNER_ERROR && unit(source, skip(source, at, " ")) == '\t') {
        return MOTES_FAIL_AT(place, "YAML is indented with spaces, but this line has a tab");
    }
    if (parser->context && place.line > 0) {
        return MOTES_FAIL_AT(place, "bad YAML: %s (%s that starts on line %u)", parser->problem,
                             parser->context,
                             (unsigned)motes_yaml_place(source, parser->context_mark.line).line);
    }
    return MOTES_FAIL_AT(place, "bad YAML: %s%s", parser->problem,
                         strstr(parser->problem, "mapping values")
                             ? "; check the indentation, and put a text that has a colon in quotes"
                             : "");
}
