/* Writing a replay log. Each call does nothing unless the world is recording. */
#ifndef MOTES_WORLD_LOG_WRITER_H
#define MOTES_WORLD_LOG_WRITER_H

#include "objects/object.h"
#include "world/log/format.h"

#include <motes/animation.h>
#include <motes/links.h>
#include <motes/particles.h>

void motes_log_begin(motes_world *world, const motes_world_def *def, const motes_time_def *time);
void motes_log_end(motes_world *world);
/* For a type that has a table in motes_log_fields. */
void motes_log_record(motes_world *world, motes_log_type type, uint64_t subject, const void *body);
void motes_log_array(motes_world *world, motes_log_type type, const motes_property *table,
                     const void *items, size_t count, size_t item_size);
void motes_log_steps(motes_world *world, uint64_t steps);
void motes_log_frame(motes_world *world, double frame_time, const motes_frame *frame);
void motes_log_contacts(motes_world *world);
void motes_log_reserve(motes_world *world, double seconds);
void motes_log_channel(motes_world *world, const char *padded_name);
void motes_log_shift(motes_world *world, motes_vec3 offset);
void motes_log_restore(motes_world *world, const void *snapshot, size_t size);
void motes_log_throttle(motes_world *world, uint64_t emitter, float throttle);
void motes_log_define(motes_world *world, motes_kind_number kind, uint64_t id, const void *def);
void motes_log_geometry(motes_world *world, const motes_object *geometry);
void motes_log_keys(motes_world *world, uint64_t id, const char *field, const motes_key *keys,
                    size_t count);
void motes_log_remove(motes_world *world, motes_kind_number kind, uint64_t id);
void motes_log_links(motes_world *world, motes_log_type type, const motes_link *links,
                     const motes_vec3 *anchors, size_t count);
void motes_log_callback(motes_world *world, uint64_t force);
void motes_log_particles(motes_world *world, motes_log_type type, const motes_query *query,
                         const motes_column *columns, size_t column_count);

/* `def` is null for a type that has none. */
void motes_log_instance(motes_world *world, motes_log_type type, uint64_t subject,
                        const motes_instance_def *def);

#endif
