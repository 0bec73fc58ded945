/* Finding where a byte of a scalar's value was written, past its quotes, escapes and indentation.
 */
#ifndef MOTES_IO_SCENE_YAML_PLACE_H
#define MOTES_IO_SCENE_YAML_PLACE_H

#include "io/util/node.h"

typedef struct motes_text_place {
    size_t offset;         /* in the node's `written.file` */
    unsigned line, column; /* from 1 */
} motes_text_place;

/* False if the node does not know how it was written. */
bool motes_find_in_file(const motes_node *node, size_t offset, motes_text_place *place);

#endif
