#ifndef MOTES_PERSIST_MIGRATE_LOG_H
#define MOTES_PERSIST_MIGRATE_LOG_H

#include "persist/migrate/migrate.h"

/* Points `records` at their rewritten form, unless they are of a later version than 1. The bytes
 * from the first damaged record on are kept as they are, so that playback stops there. */
motes_status motes_migrate_log(motes_bytes *records, motes_migrated *migrated);

#endif
