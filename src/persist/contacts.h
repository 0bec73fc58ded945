/* The section that holds the settings of contacts, and what the solver remembers. */
#ifndef MOTES_PERSIST_CONTACTS_H
#define MOTES_PERSIST_CONTACTS_H

#include "persist/bytes.h"

/* Writes nothing for a world that has neither. */
void motes_put_contacts(motes_byte_writer *out, const motes_world *world);

/* Takes the settings into `view`, and makes room for `ledger`, which is left to be filled in. */
motes_status motes_take_contacts(motes_bytes *from, motes_world *view, motes_bytes *ledger);
void motes_fill_contacts(motes_world *view, motes_bytes ledger);

#endif
