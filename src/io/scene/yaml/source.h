/* A scene's bytes around libyaml, which decodes them: the JSON that it would refuse, and the causes
 * of its errors. */
#ifndef MOTES_IO_SCENE_YAML_SOURCE_H
#define MOTES_IO_SCENE_YAML_SOURCE_H

#include "io/util/node.h"

#include <yaml.h>

typedef struct motes_yaml_source {
    motes_location start;
    unsigned char *bytes; /* release with free() */
    size_t size;
    yaml_encoding_t encoding;
} motes_yaml_source;

/* Copies the bytes, respelling JSON as YAML with the same lines. Errors: MEMORY, FORMAT. */
motes_status motes_yaml_source_init(motes_yaml_source *source, motes_location start,
                                    const void *bytes, size_t size);

/* `line` counts from 0, as libyaml's do. */
motes_location motes_yaml_place(const motes_yaml_source *source, size_t line);

/* Fails with the parser's error. The last text that it took started on `last_line`. */
motes_status motes_yaml_fail(const motes_yaml_source *source, const yaml_parser_t *parser,
                             size_t last_line);

#endif
