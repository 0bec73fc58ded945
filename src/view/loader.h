/* Loads a scene, and loads it again on another thread whenever its file or an effect's is saved. */
#ifndef MOTES_VIEW_LOADER_H
#define MOTES_VIEW_LOADER_H

#include "io/render/realtime.h"

#include <pthread.h>
#include <stdatomic.h>

enum {
    VIEW_MESSAGE_SIZE = 1024
};

typedef struct view_source {
    const char *path;
    const char *const *overrides;
    size_t override_count;
    const motes_world_def *host;
} view_source;

typedef struct view_scene {
    motes_scene *scene;
    motes_world *world;
    motes_framing framing;
    motes_realtime *renderer;
    motes_time_def time; /* as the scene has it */
} view_scene;

void view_scene_release(view_scene *scene);

/* What tells one save of a file from the next. All 0 if it is missing. */
typedef struct view_stamp {
    uint64_t inode, size, seconds, nanoseconds;
} view_stamp;

typedef struct view_watch {
    view_stamp loaded, seen;
} view_watch;

typedef struct view_loader {
    view_source source;
    view_watch file, effects;
    double next_look;
    bool is_wanted, is_busy;
    pthread_t thread;
    atomic_bool is_done; /* until then, the next two are the thread's */
    view_scene next;
    char error[VIEW_MESSAGE_SIZE];
} view_loader;

/* Loads it for the first time, on this thread. Zero `loader` first. */
motes_status view_loader_start(view_loader *loader, view_source source, view_scene *scene);

/* Call it often, with the time in seconds. Set `is_wanted` to load an unchanged file. It returns
 * true when a load has ended: with a new `scene` and an empty `error`, or else only an error. */
bool view_loader_poll(view_loader *loader, double now, view_scene *scene,
                      char error[VIEW_MESSAGE_SIZE]);

void view_loader_stop(view_loader *loader);

#endif
