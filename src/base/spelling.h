/* How far a name that the user typed is from a valid one, for "did you mean". */
#ifndef MOTES_BASE_SPELLING_H
#define MOTES_BASE_SPELLING_H

#include <stddef.h>
#include <string.h>

enum {
    MOTES_SPELLING_LENGTH = 32 /* later letters are ignored */
};

static inline size_t motes_fewer(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline int motes_lower_case(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

/* Optimal string alignment: an edit inserts, deletes or changes a letter, or swaps two. A name that
 * holds the other, such as "vel" or "lifetime", is at most two edits from it. */
static inline size_t motes_edits_between(const char *typed, const char *valid) {
    const size_t rows = motes_fewer(strlen(typed), MOTES_SPELLING_LENGTH),
                 columns = motes_fewer(strlen(valid), MOTES_SPELLING_LENGTH);
    size_t edits[MOTES_SPELLING_LENGTH + 1][MOTES_SPELLING_LENGTH + 1] = {{0}};
    for (size_t i = 0; i <= MOTES_SPELLING_LENGTH; i++) {
        edits[i][0] = edits[0][i] = i;
    }
    for (size_t i = 1; i <= rows; i++) {
        for (size_t j = 1; j <= columns; j++) {
            const size_t changed = motes_lower_case(typed[i - 1]) != motes_lower_case(valid[j - 1]);
            edits[i][j] = motes_fewer(edits[i - 1][j - 1] + changed,
                                      motes_fewer(edits[i - 1][j], edits[i][j - 1]) + 1);
            if (i > 1 && j > 1 && typed[i - 1] == valid[j - 2] && typed[i - 2] == valid[j - 1]) {
                edits[i][j] = motes_fewer(edits[i][j], edits[i - 2][j - 2] + 1);
            }
        }
    }
    const int is_part = rows > 2 && (strstr(valid, typed) || strstr(typed, valid));
    return is_part ? motes_fewer(edits[rows][columns], 2) : edits[rows][columns];
}

#endif
