/* What a name in a rule stands for: a variable, a parameter, an attribute or a channel. */
#ifndef MOTES_RULES_NAMES_H
#define MOTES_RULES_NAMES_H

#include "rules/parser.h"

/* An unknown name is a fault. */
motes_operand motes_value_named(motes_parser *p, motes_token name);

/* Adds a variable for the active lanes. Those from `first` on are in the same scope. */
void motes_declare(motes_parser *p, motes_token name, motes_operand value, bool is_const,
                   uint32_t first);

/* The place of the parameter in the scope, which then counts as used; or -1. */
int motes_parameter_named(motes_parser *p, motes_token name);

/* The present value of the three ports of a parameter. */
motes_operand motes_value_of_parameter(motes_parser *p, int place, motes_token name);

/* Reports a name that stands for nothing, with the nearest one that would do. */
motes_operand motes_refuse_name(motes_parser *p, motes_token name, bool is_called);

/* Whether a parameter of this name would hide a word that rules need. */
bool motes_is_reserved(const char *name);

/* Refuses a keyword. */
void motes_check_new_name(motes_parser *p, motes_token name);

/* Forgets the variables from `first` on. */
void motes_end_scope(motes_parser *p, uint32_t first);

#endif
