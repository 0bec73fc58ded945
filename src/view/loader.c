#include "view/loader.h"

#include "io/render/survey.h"
#include "io/scene/scene.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#ifdef __APPLE__
#define st_ctim st_ctimespec
#endif

static const double between_looks = 0.1; /* s */

static view_stamp stamp_of(const char *path) {
    struct stat file;
    if (stat(path, &file) != 0) {
        return (view_stamp){0};
    }
    /* The time of any change: a copy may bring an old time of modification with it. */
    return (view_stamp){(uint64_t)file.st_ino, (uint64_t)file.st_size,
                        (uint64_t)file.st_ctim.tv_sec, (uint64_t)file.st_ctim.tv_nsec};
}

/* One stamp for all their files. */
static view_stamp stamp_of_effects(const motes_scene *scene) {
    const motes_scene_effect *effects = scene->effects.items;
    view_stamp sum = {0};
    for (size_t i = 0; i < scene->effects.count; i++) {
        const view_stamp one = stamp_of(effects[i].scene->path);
        sum = (view_stamp){sum.inode + one.inode, sum.size + one.size, sum.seconds + one.seconds,
                           sum.nanoseconds + one.nanoseconds};
    }
    return sum;
}

static bool play_same_files(const motes_scene *a, const motes_scene *b) {
    const motes_scene_effect *ours = a->effects.items, *theirs = b->effects.items;
    bool same = a->effects.count == b->effects.count;
    for (size_t i = 0; same && i < a->effects.count; i++) {
        same = strcmp(ours[i].scene->path, theirs[i].scene->path) == 0;
    }
    return same;
}

static bool differ(view_stamp a, view_stamp b) {
    return memcmp(&a, &b, sizeof a) != 0;
}

void view_scene_release(view_scene *scene) {
    motes_realtime_destroy(scene->renderer);
    motes_world_destroy(scene->world);
    motes_scene_destroy(scene->scene);
    *scene = (view_scene){0};
}

static motes_status fill(const view_source *source, view_scene *s) {
    *s = (view_scene){.time.size = sizeof s->time};
    MOTES_TRY(motes_scene_load(source->path, source->overrides, source->override_count, &s->scene));
    MOTES_TRY(motes_scene_create_world(s->scene, source->host, &s->world));
    MOTES_TRY(motes_world_get_time(s->world, &s->time));
    MOTES_TRY(motes_framing_for_scene(s->scene, &s->framing));
    return motes_realtime_create(s->scene, &s->framing, &s->renderer);
}

static motes_status load(const view_source *source, view_scene *scene) {
    const motes_status status = fill(source, scene);
    if (status != MOTES_OK) {
        view_scene_release(scene);
    }
    return status;
}

static void *load_in_background(void *context) {
    view_loader *loader = context;
    const bool failed = load(&loader->source, &loader->next) != MOTES_OK;
    (void)snprintf(loader->error, sizeof loader->error, "%s", failed ? motes_error_message() : "");
    loader->is_done = true;
    return NULL;
}

motes_status view_loader_start(view_loader *loader, view_source source, view_scene *scene) {
    loader->source = source;
    loader->file.loaded = loader->file.seen = stamp_of(source.path);
    MOTES_TRY(load(&source, scene));
    loader->effects.loaded = loader->effects.seen = stamp_of_effects(scene->scene);
    return MOTES_OK;
}

/* An editor saves in several steps, so a change counts once it has held for one more look. */
static void look(view_loader *loader, view_watch *watch, view_stamp stamp) {
    if (!differ(stamp, watch->seen) && differ(stamp, watch->loaded)) {
        watch->loaded = stamp;
        loader->is_wanted = true;
    }
    watch->seen = stamp;
}

bool view_loader_poll(view_loader *loader, double now, view_scene *scene,
                      char error[VIEW_MESSAGE_SIZE]) {
    if (now >= loader->next_look) {
        loader->next_look = now + between_looks;
        look(loader, &loader->file, stamp_of(loader->source.path));
        look(loader, &loader->effects, stamp_of_effects(scene->scene));
    }
    if (loader->is_wanted && !loader->is_busy) {
        loader->is_done = false;
        loader->is_busy = pthread_create(&loader->thread, NULL, load_in_background, loader) == 0;
        loader->is_wanted = !loader->is_busy;
    }
    if (!loader->is_busy || !loader->is_done) {
        return false;
    }
    (void)pthread_join(loader->thread, NULL);
    loader->is_busy = false;
    memcpy(error, loader->error, sizeof loader->error);
    if (loader->next.world) {
        if (!play_same_files(scene->scene, loader->next.scene)) {
            loader->effects.loaded = loader->effects.seen = stamp_of_effects(loader->next.scene);
        }
        view_scene_release(scene);
        *scene = loader->next;
    }
    return true;
}

void view_loader_stop(view_loader *loader) {
    if (loader->is_busy) {
        (void)pthread_join(loader->thread, NULL);
        view_scene_release(&loader->next);
    }
}
