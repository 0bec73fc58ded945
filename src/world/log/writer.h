/* Writing a replay log. Each call does nothing unless the world is recording. */
#ifndef MOTES_WORLD_LOG_WRITER_H
#define MOTES_WORLD_LOG_WRITER_H

#include "objects/object.h"
#include "step/rules/record.h"
#include "world/log/format.h"

#include <motes/animation.h>
#include <motes/links.h>
#include <motes/particles.h>

void motes_log_begin(motes_world *world, const motes_world_def *def, const motes_time_def *time);
void motes_log_end(motes_world *world);
/* For a type whose body is plain bytes, or empty. */
void motes_log_bytes(motes_world *world, motes_log_type type, uint64_t subject, const void *body,
                     size_t size);

/* For a type that has a table in motes_log_fields. */
void motes_log_record(motes_world *world, motes_log_type type, uint64_t subject, const void *body);
void motes_log_array(motes_world *world, motes_log_type type, const motes_property *table,
                     const void *items, size_t count, size_t item_size);
void motes_log_define(motes_world *world, motes_kind_number kind, uint64_t id, const void *def);
void motes_log_geometry(motes_world *world, const motes_object *geometry);
void motes_log_rules(motes_world *world, const motes_rules_record *rules);
void motes_log_instance(motes_world *world, motes_log_type type, uint64_t subject,
                        const motes_instance_def *def);
void motes_log_keys(motes_world *world, uint64_t id, const char *field, const motes_key *keys,
                    size_t count);
void motes_log_remove(motes_world *world, motes_kind_number kind, uint64_t id);
void motes_log_links(motes_world *world, motes_log_type type, const motes_link *links,
                     const motes_vec3 *anchors, size_t count);
void motes_log_particles(motes_world *world, motes_log_type type, const motes_query *query,
                         const motes_column *columns, size_t column_count);

#endif
