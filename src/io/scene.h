/* What a scene holds once it is read. */
#ifndef MOTES_IO_SCENE_DATA_H
#define MOTES_IO_SCENE_DATA_H

#include "io/keys.h"
#include "io/preview.h"

#include <motes/collider.h>
#include <motes/force.h>
#include <motes/io/scene.h>

typedef struct motes_scene_emitter {
    motes_item item;
    motes_emitter_def def;
} motes_scene_emitter;

typedef struct motes_scene_force {
    motes_item item;
    motes_force_def def;
} motes_scene_force;

typedef struct motes_scene_collider {
    motes_item item;
    motes_collider_def def;
} motes_scene_collider;

struct motes_scene {
    motes_arena arena; /* holds the nodes and lists */
    const motes_node *root;
    uint32_t version;
    motes_world_def world;
    motes_time_def time;
    int32_t start_frame;
    uint32_t draw_mode;
    bool governor;
    motes_list emitters, forces, colliders;
    motes_preview preview;
};

/* The top level. Its init gives a whole motes_scene its defaults. */
extern const motes_section motes_scene_section;
extern const motes_section motes_emitter_section, motes_force_section, motes_collider_section;

/* Finds whatever motes_scene_create_world would refuse, without making the particles. */
motes_status motes_scene_check_world(const motes_scene *scene);

/* A one-thread world that moves like the scene's, with about `particles` at most, for `seconds`.
 * Each of its particles stands for `weight` of the real ones. */
motes_status motes_scene_create_thinned(const motes_scene *scene, double particles, double seconds,
                                        motes_world **world, double *weight);

#endif
