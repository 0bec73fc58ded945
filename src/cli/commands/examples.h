/* The files of examples/scenes, built in by Examples.cmake so that the command needs none. */
#ifndef MOTES_CLI_COMMANDS_EXAMPLES_H
#define MOTES_CLI_COMMANDS_EXAMPLES_H

#include <stddef.h>

typedef struct motes_example_file {
    const char *name;  /* null ends the table */
    const char *bytes; /* with a zero after them */
    size_t size;
} motes_example_file;

extern const motes_example_file motes_example_files[];

/* The scenes among them, without ".yaml", between spaces. */
extern const char motes_example_names[];

#endif
