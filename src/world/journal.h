/* Writing a replay log. Each call does nothing unless the world is recording. */
#ifndef MOTES_WORLD_JOURNAL_H
#define MOTES_WORLD_JOURNAL_H

#include "world/log_format.h"
#include "world/objects.h"

#include <motes/animation.h>

void motes_journal_begin(motes_world *world, const motes_world_def *def,
                         const motes_time_def *time);
void motes_journal_end(motes_world *world);
void motes_journal_record(motes_world *world, motes_log_type type, uint64_t subject,
                          const void *body, size_t size);
void motes_journal_steps(motes_world *world, uint64_t steps);
void motes_journal_frame(motes_world *world, double frame_time, const motes_frame *frame);
void motes_journal_time(motes_world *world, const motes_time_def *time);
void motes_journal_contacts(motes_world *world);
void motes_journal_reserve(motes_world *world, double seconds);
void motes_journal_channel(motes_world *world, const char *padded_name);
void motes_journal_shift(motes_world *world, motes_vec3 offset);
void motes_journal_restore(motes_world *world, const void *snapshot, size_t size);
void motes_journal_throttle(motes_world *world, uint64_t emitter, float throttle);
void motes_journal_define(motes_world *world, motes_kind_number kind, uint64_t id, const void *def,
                          size_t size);
void motes_journal_geometry(motes_world *world, const motes_object *geometry);
void motes_journal_keys(motes_world *world, uint64_t id, const char *field, const motes_key *keys,
                        size_t count);
void motes_journal_remove(motes_world *world, motes_kind_number kind, uint64_t id);
void motes_journal_links(motes_world *world, motes_log_type type, size_t count, const void *items,
                         size_t item_size, const motes_vec3 *anchors);
void motes_journal_callback(motes_world *world, uint64_t force);
void motes_journal_particles(motes_world *world, motes_log_type type, const motes_query *query,
                             const motes_column *columns, size_t column_count);

#endif
