/* Matches what the user wrote with valid names, and helps a message to offer them. */
#ifndef MOTES_IO_UTIL_NAMES_H
#define MOTES_IO_UTIL_NAMES_H

#include <stdbool.h>
#include <stddef.h>

typedef struct motes_names {
    const char *typed;   /* set this, and zero the rest */
    const char *nearest; /* the valid name that is the fewest edits from it */
    size_t distance;
    char list[512]; /* the valid names, between commas */
} motes_names;

void motes_names_add(motes_names *names, const char *valid);

/* Whether they differ only in case. strcasecmp would follow the host's locale, and in Turkish "I"
 * is not the capital of "i". */
bool motes_same_word(const char *one, const char *other);

#endif
