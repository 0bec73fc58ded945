/* Users' text on a terminal, where it must stay text. */
#ifndef MOTES_IO_UTIL_TEXT_H
#define MOTES_IO_UTIL_TEXT_H

#include <stdio.h>

/* The code point that `text` starts with, if it steers a terminal or reorders a line; or 0. */
unsigned motes_control_code(const char *text);

/* Spells such characters, and bytes that are not UTF-8, as \x1b or \u202e. */
void motes_print_text(FILE *to, const char *text);

#endif
