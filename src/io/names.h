/* Helps a message to say what the user could have written. */
#ifndef MOTES_IO_NAMES_H
#define MOTES_IO_NAMES_H

#include <stddef.h>

typedef struct motes_names {
    const char *typed;   /* set this, and zero the rest */
    const char *nearest; /* the valid name that is the fewest edits from it */
    size_t distance;
    char list[512]; /* the valid names, between commas */
} motes_names;

void motes_names_add(motes_names *names, const char *valid);

#endif
