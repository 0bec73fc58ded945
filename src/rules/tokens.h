/* Cutting a rule's text into names, numbers and symbols. */
#ifndef MOTES_RULES_TOKENS_H
#define MOTES_RULES_TOKENS_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum {
    MOTES_MAX_NAME = 63 /* letters */
};

typedef enum motes_token_kind {
    MOTES_TOKEN_END,
    MOTES_TOKEN_NAME,
    MOTES_TOKEN_INT,
    MOTES_TOKEN_FLOAT,
    MOTES_TOKEN_SYMBOL,
    MOTES_TOKEN_FAULT
} motes_token_kind;

typedef struct motes_token {
    motes_token_kind kind;
    int length;
    const char *at;
    union {
        uint32_t bits;     /* of a number */
        const char *fault; /* what is wrong with it, to follow its text in a message */
    };
} motes_token;

/* The first token from `at` on, after any spaces and comments. */
motes_token motes_token_from(const char *at);

static inline bool motes_token_is(motes_token token, const char *text) {
    return token.at[0] == text[0] && strncmp(token.at, text, (size_t)token.length) == 0 &&
           text[token.length] == '\0';
}

static inline bool motes_same_token(motes_token a, motes_token b) {
    return a.length == b.length && memcmp(a.at, b.at, (size_t)a.length) == 0;
}

/* The arguments for "%.*s". */
#define MOTES_TEXT_OF(token)                                                                       \
    ((token).length < MOTES_MAX_NAME ? (token).length : MOTES_MAX_NAME), (token).at

#endif
