#ifndef MOTES_PERSIST_MIGRATE_SNAPSHOT_H
#define MOTES_PERSIST_MIGRATE_SNAPSHOT_H

#include "persist/migrate/migrate.h"

/* Points `sections` at their rewritten form, unless they are of a later version than 1. */
motes_status motes_migrate_snapshot(uint64_t version, motes_bytes *sections,
                                    motes_migrated *migrated);

#endif
