/* Checkpoints that carry a text of the host's, in which Python keeps the names of its effects. */
#ifndef MOTES_IO_CACHE_CHECKPOINT_NOTE_H
#define MOTES_IO_CACHE_CHECKPOINT_NOTE_H

#include <motes/io/scene.h>

/* As motes_checkpoint_save. `note` may be null. */
motes_status motes_checkpoint_save_noted(const char *path, const motes_scene *scene,
                                         const motes_world_def *host, const motes_world *world,
                                         const char *note);

/* As motes_checkpoint_load. `note`, which may be null, is set only if the file has one. Free it
 * even on failure. */
motes_status motes_checkpoint_load_noted(const char *path, const motes_scene *scene,
                                         const motes_world_def *host, motes_world **world,
                                         char **note);

#endif
