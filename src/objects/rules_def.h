/* The def of a set of rules, and its texts as the world, logs and snapshots keep them. */
#ifndef MOTES_OBJECTS_RULES_DEF_H
#define MOTES_OBJECTS_RULES_DEF_H

#include "base/tagged.h"
#include "objects/object.h"

#include <motes/rules.h>

extern const motes_kind motes_rules_kind;

/* Where the def has a block's text. */
const char **motes_text_of(motes_rules_def *def, motes_rule_block block);

/* Packed texts lie one after another, each with its null, and are padded to whole words. This
 * checks their lengths, and gives their packed size. */
motes_status motes_measure_texts(motes_rules_def def, size_t *size);

/* Copies the def's texts, and points it at the copies. */
void motes_pack_texts(motes_rules_def *def, char *packed, size_t size);

/* Reads the def's tagged fields, and points it at the packed texts that fill the rest. */
motes_status motes_take_rules_def(motes_bytes from, motes_rules_def *def);

#endif
