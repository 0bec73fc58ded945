/* Reading a call: of a constructor, the rule's own function, a curve or grid, or the library. */
#ifndef MOTES_RULES_CALLS_H
#define MOTES_RULES_CALLS_H

#include "rules/parser.h"

/* The next token is the bracket after `name`. */
motes_operand motes_parse_call(motes_parser *p, motes_token name);

#endif
