/* Turns the nodes of a scene into C values. */
#ifndef MOTES_IO_SCENE_VALUES_H
#define MOTES_IO_SCENE_VALUES_H

#include "io/scene/key.h"

/* Fills `value` for one key that is neither a map nor a list. */
motes_status motes_bind_value(const motes_scene_key *key, const motes_node *node, void *value);

/* Fills a part of a value that has no table. `name` is for messages. */
motes_status motes_bind_as(motes_kind kind, const char *name, const motes_node *node, void *value);

/* Turns about x, then y, then z, by these degrees. */
motes_quat motes_rotation_of(motes_vec3 degrees);

/* Fails with "<name> must be <wanted>, not <what the node is>". */
void motes_explain_kind(const motes_node *node, const char *name, const char *wanted);
#define MOTES_FAIL_KIND(node, name, wanted)                                                        \
    (motes_explain_kind(node, name, wanted), MOTES_ERROR_FORMAT)

#endif
