#include "io/util/names.h"

#include <stdio.h>
#include <string.h>

enum {
    MAX_LENGTH = 32
};

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

static int lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool motes_same_word(const char *one, const char *other) {
    for (; *one && lower(*one) == lower(*other); one++) {
        other++;
    }
    return *one == *other;
}

/* Optimal string alignment: an edit inserts, deletes or changes a letter, or swaps two. */
static size_t edits_between(const char *typed, const char *valid) {
    size_t rows = least(strlen(typed), MAX_LENGTH);
    size_t columns = least(strlen(valid), MAX_LENGTH);
    size_t edits[MAX_LENGTH + 1][MAX_LENGTH + 1] = {{0}};
    for (size_t i = 0; i <= MAX_LENGTH; i++) {
        edits[i][0] = edits[0][i] = i;
    }
    for (size_t i = 1; i <= rows; i++) {
        for (size_t j = 1; j <= columns; j++) {
            size_t changed = lower(typed[i - 1]) != valid[j - 1];
            edits[i][j] =
                least(edits[i - 1][j - 1] + changed, least(edits[i - 1][j], edits[i][j - 1]) + 1);
            if (i > 1 && j > 1 && typed[i - 1] == valid[j - 2] && typed[i - 2] == valid[j - 1]) {
                edits[i][j] = least(edits[i][j], edits[i - 2][j - 2] + 1);
            }
        }
    }
    return edits[rows][columns];
}

void motes_names_add(motes_names *names, const char *valid) {
    size_t distance = edits_between(names->typed, valid);
    if (strlen(names->typed) > 2 && (strstr(valid, names->typed) || strstr(names->typed, valid))) {
        distance = least(distance, 2); /* such as "vel" or "lifetime" */
    }
    if (!names->nearest || distance < names->distance) {
        names->nearest = valid;
        names->distance = distance;
    }
    size_t used = strlen(names->list);
    (void)snprintf(names->list + used, sizeof names->list - used, "%s%s", used ? ", " : "", valid);
}
