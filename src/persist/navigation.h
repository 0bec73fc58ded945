/* The section that holds the settings of navigation, and the state of its search for routes. */
#ifndef MOTES_PERSIST_NAVIGATION_H
#define MOTES_PERSIST_NAVIGATION_H

#include "persist/bytes.h"
#include "step/agents/navigation.h"

typedef struct motes_saved_navigation {
    motes_navigation record; /* only the stored fields */
    motes_bytes accounts;
} motes_saved_navigation;

/* Writes nothing for a world that has none. */
void motes_put_navigation(motes_byte_writer *out, const motes_world *world);

/* Gives `view`, which has its geometries, the navigation of `live` if that has the same surface,
 * and else a new one or none. It is left to be filled in. */
motes_status motes_take_navigation(motes_bytes *from, motes_world *view, const motes_world *live,
                                   motes_saved_navigation *saved);
void motes_fill_navigation(motes_world *view, const motes_saved_navigation *saved);

#endif
