/* Reading expressions, by precedence climbing. */
#ifndef MOTES_RULES_EXPRESSIONS_H
#define MOTES_RULES_EXPRESSIONS_H

#include "rules/parser.h"

/* It stops at a comma, as an argument does. */
motes_operand motes_parse_assignment(motes_parser *p);

motes_operand motes_parse_expression(motes_parser *p);

/* An expression that must be a bool. */
/* The same, for a statement: each part must change something. */
void motes_parse_effects(motes_parser *p);

motes_term motes_parse_condition(motes_parser *p);

#endif
