/* Rules and their parameters in a snapshot. Rules are stored as text, and compiled again. */
#ifndef MOTES_PERSIST_RULES_H
#define MOTES_PERSIST_RULES_H

#include "persist/bytes.h"
#include "step/rules/record.h"

/* What follows the handle in a section of rules. */
void motes_put_rules(motes_byte_writer *out, const motes_rules_record *rules);

/* Whether the live world's rules would be compiled to the same program from those bytes in `view`,
 * all of whose parameters are the live ones. */
bool motes_rules_fit(const motes_rules_record *rules, motes_bytes body, const motes_world *live,
                     const motes_world *view);

/* Compiles them into a new record that has its handle. */
motes_status motes_take_rules(motes_bytes body, const motes_world *view, motes_rules_record *rules);

/* The values that living instances have of their own. */
typedef struct motes_saved_values {
    motes_layout layout;
    const char *rows;
    size_t count;
    uint32_t slots; /* that they need */
} motes_saved_values;

void motes_put_own_values(motes_byte_writer *out, const motes_world *world,
                          const motes_parameter_record *parameter);
motes_status motes_take_own_values(motes_bytes *from, motes_saved_values *saved);

/* The parameter must have the room. */
void motes_fill_own_values(const motes_saved_values *saved, motes_parameter_record *parameter);

#endif
