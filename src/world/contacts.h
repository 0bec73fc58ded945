/* A world's settings for contacts. */
#ifndef MOTES_WORLD_CONTACTS_H
#define MOTES_WORLD_CONTACTS_H

#include "world/state.h"

extern const motes_contacts_def motes_default_contacts;

motes_status motes_check_contacts(const motes_world *world, const motes_contacts_def *def);

/* For a change of friction, which a sleeper would not notice. */
void motes_wake_all(motes_world *world);

static inline bool motes_touches(const motes_world *world, const motes_emitter_def *def) {
    return world->has_contacts && def->contact_group != 0;
}

#endif
