/* Reading statements, which narrow and widen the set of active lanes. */
#ifndef MOTES_RULES_STATEMENTS_H
#define MOTES_RULES_STATEMENTS_H

#include "rules/parser.h"

/* A whole block of a rule, which may also define functions. */
void motes_parse_block(motes_parser *p);

/* Reads the function's body for the active lanes. With null `arguments` it only checks it, and
 * fills in their types. */
motes_operand motes_parse_function(motes_parser *p, motes_function *function,
                                   const motes_operand *arguments);

#endif
