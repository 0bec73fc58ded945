/* The links' section, which a world that has never had a link leaves out. */
#ifndef MOTES_PERSIST_LINKS_H
#define MOTES_PERSIST_LINKS_H

#include "persist/bytes.h"

typedef struct motes_saved_links {
    uint64_t last_id;
    motes_layout state, def; /* two parts of the same rows */
    motes_bytes rows;
    size_t count;
} motes_saved_links;

void motes_put_links(motes_byte_writer *out, const motes_world *world);

/* Checks the section. If the view's links have too little room, it gets new ones of its own. */
motes_status motes_take_links(motes_bytes *from, motes_world *view, motes_saved_links *saved);
/* Call it once the particles are in place. */
void motes_fill_links(motes_world *world, const motes_saved_links *saved);

#endif
