/* The links' section, which a world that has never had a link leaves out. */
#ifndef MOTES_PERSIST_LINKS_H
#define MOTES_PERSIST_LINKS_H

#include "persist/bytes.h"

void motes_put_links(motes_byte_writer *out, const motes_world *world);

/* Checks the section. If the view's links have too little room, it gets new ones of its own. */
motes_status motes_take_links(motes_bytes *from, motes_world *view, motes_bytes *body);
/* Call it once the particles are in place. */
void motes_fill_links(motes_world *world, motes_bytes body);

#endif
