/* The files that a scene names. */
#ifndef MOTES_IO_SCENE_FILES_H
#define MOTES_IO_SCENE_FILES_H

#include "io/scene/scene.h"

/* The path that the value of a `file` key means, from the scene's folder. It is in the arena. */
motes_status motes_scene_find_path(motes_scene *scene, const motes_node *file, const char **path);

/* Adds the place of that key to the message of a failure to read its file. */
void motes_scene_explain_file(const motes_node *file, motes_status status);

#endif
