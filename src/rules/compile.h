/* Compiling one block of a rule; README.md here says how. */
#ifndef MOTES_RULES_COMPILE_H
#define MOTES_RULES_COMPILE_H

#include "rules/parser.h"

/* `program` must be zeroed, and released even after a failure. Errors: ARGUMENT, MEMORY. */
motes_status motes_compile(const char *text, motes_rule_block block, const motes_rule_scope *scope,
                           const motes_allocator *allocator, motes_program *program);

void motes_program_release(motes_program *program, const motes_allocator *allocator);

#endif
