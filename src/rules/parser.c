#include "rules/parser.h"

#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

motes_operand motes_parse_fault(motes_parser *p, const char *at, const char *format, ...) {
    if (p->status == MOTES_OK) {
        char cause[400];
        va_list arguments;
        va_start(arguments, format);
        (void)vsnprintf(cause, sizeof cause, format, arguments);
        va_end(arguments);
        at = p->frame.is_library ? p->library_call : at;
        unsigned line = 1, column = 1;
        for (const char *c = p->text; c < at; c++) {
            line += *c == '\n';
            column = *c == '\n' ? 1 : column + ((*c & 0xc0) != 0x80);
        }
        p->status = motes_refuse("rules", motes_rule_block_name(p->block), "%u:%u: %s", line,
                                 column, cause);
        motes_error_quote(p->text, (size_t)(at - p->text));
    }
    p->token = (motes_token){.kind = MOTES_TOKEN_END, .at = ""};
    return (motes_operand){.type = MOTES_FLOAT, .start = p->token};
}

static void refuse_size(motes_parser *p, const char *at) {
    if (p->graph.status == MOTES_ERROR_MEMORY) {
        p->status = p->status == MOTES_OK ? MOTES_ERROR_MEMORY : p->status;
    }
    if (p->loop) {
        p->frame.is_library = false;
        at = p->loop;
    }
    if (p->loop && p->is_loop_open) {
        motes_parse_fault(p, at,
                          "a loop needs constant bounds, as in `for (int i = 0; i < 8; i++)`; "
                          "`break` can leave it early");
    } else {
        motes_parse_fault(p, at,
                          "%sthe rule is over the limit of %d operations, or of %d MB, with its "
                          "loops and calls written out%s",
                          p->loop ? "this loop does not end before " : "", MOTES_MAX_TERMS,
                          MOTES_MAX_READING / 1000000,
                          p->loop ? "; a loop needs constant bounds" : "");
    }
}

void motes_parse_from(motes_parser *p, const char *at) {
    if (p->status != MOTES_OK) {
        return;
    }
    p->token = motes_token_from(at);
    p->end_of_last = at;
    p->bytes_read += (size_t)(p->token.at - at) + (size_t)p->token.length;
    if (p->token.kind == MOTES_TOKEN_FAULT) {
        motes_parse_fault(p, p->token.at, "`%.*s` %s", MOTES_TEXT_OF(p->token), p->token.fault);
    } else if (p->graph.status != MOTES_OK || p->bytes_read > MOTES_MAX_READING) {
        refuse_size(p, p->token.at);
    }
}

motes_token motes_parse_token(motes_parser *p) {
    const motes_token token = p->token;
    motes_parse_from(p, token.at + token.length);
    return token;
}

bool motes_accept(motes_parser *p, const char *text) {
    const bool matches = motes_token_is(p->token, text);
    if (matches) {
        motes_parse_token(p);
    }
    return matches;
}

motes_operand motes_unexpected(motes_parser *p, const char *wanted) {
    if (p->token.kind == MOTES_TOKEN_END) {
        return motes_parse_fault(p, p->end_of_last, "expected %s, but the rule ends here", wanted);
    }
    return motes_parse_fault(p, p->token.at, "expected %s, not `%.*s`", wanted,
                             MOTES_TEXT_OF(p->token));
}

void motes_expect(motes_parser *p, const char *text) {
    if (motes_accept(p, text) || p->status != MOTES_OK) {
        return;
    }
    char wanted[16];
    (void)snprintf(wanted, sizeof wanted, "`%s`", text);
    /* What is missing at the end of a line is shown there, and not on the next. */
    if (memchr(p->end_of_last, '\n', (size_t)(p->token.at - p->end_of_last))) {
        motes_parse_fault(p, p->end_of_last, "expected %s here", wanted);
    }
    motes_unexpected(p, wanted);
}

void motes_nest(motes_parser *p) {
    if (++p->nesting > MOTES_MAX_NESTING && !p->frame.is_library) {
        motes_parse_fault(p, p->token.at, "nesting is over the limit of %d levels",
                          MOTES_MAX_NESTING);
    }
}
