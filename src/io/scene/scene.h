/* What a scene holds once it is read. */
#ifndef MOTES_IO_SCENE_SCENE_H
#define MOTES_IO_SCENE_SCENE_H

#include "io/scene/keyframes.h"
#include "io/scene/render_settings.h"

#include <motes/collider.h>
#include <motes/contacts.h>
#include <motes/force.h>
#include <motes/io/navigation.h>
#include <motes/io/scene.h>
#include <motes/links.h>
#include <motes/rules.h>

/* Points, triangles or a grid, as the core takes them. The arrays are in the scene's arena. */
typedef struct motes_scene_geometry {
    struct motes_scene_geometry *next, *next_in_bucket;
    const struct motes_scene_object *first_user;
    const char *path; /* of its file, or null */
    motes_geometry_def def;
    motes_vec3 middle;        /* of a vector grid's file */
    const motes_vec3 *colors; /* these two are for each point, or null */
    const float *radii;
    motes_geometry handle;
    size_t number; /* how many were loaded before it */
} motes_scene_geometry;

/* Where an object's geometry comes from. */
typedef struct motes_geometry_source {
    const motes_node *file, *values; /* one of the two */
    double scale[3];                 /* a float 0.01 would move a surveyed point by centimetres */
    motes_vec3 size;
    motes_quat rotation; /* of a vector grid */
    uint32_t counts[3];
    uint32_t world_space;
} motes_geometry_source;

/* What emitters, forces and colliders share. A world hands out its handles in order, so those that
 * are noted while the scene is checked hold for every world that is made from it. */
typedef struct motes_scene_object {
    motes_item item;
    uint64_t handle;
    motes_geometry_source source;
    const motes_scene_geometry *geometry; /* or null */
    const motes_node *emitters;           /* the names of those that it acts on; null for all */
} motes_scene_object;

typedef struct motes_scene_burst {
    motes_item item;
    motes_burst def;
} motes_scene_burst;

/* What an emitter's `agent` says that its def cannot hold as it is read. */
typedef struct motes_scene_agent {
    uint32_t type;            /* counted from MOTES_AGENT_WALKER */
    motes_scene_object route; /* the waypoints or the flow */
} motes_scene_agent;

typedef struct motes_scene_emitter {
    motes_scene_object object;
    motes_emitter_def def;
    motes_vec3 line_from;
    uint32_t preset; /* its place among the choices of `material.preset` */
    motes_list bursts;
    const motes_node *channels, *parent_name;
    const motes_node *blocks[MOTES_RULE_BLOCKS]; /* of its rules; any may be null */
    struct motes_scene_emitter *parent;
    bool has_children, is_linked;
    uint64_t cloth_particles;         /* particles that chains and cloths add to it */
    struct motes_scene_emitter *next; /* in the order of adding, which has parents first */
    /* In the order that a world lists them, which goes on through the emitters of `effects`. */
    struct motes_scene_emitter *next_listed;
    const char *full_name; /* "effect/emitter" in one of `effects`, and "effect" for its placer */
    motes_look look;
    motes_scene_agent agent;
} motes_scene_emitter;

typedef struct motes_scene_parameter {
    motes_scene_object object;
    motes_parameter_def def;
    const motes_node *curve;
} motes_scene_parameter;

/* The values from which each instance of an effect draws its own for a parameter. */
typedef struct motes_scene_own_range {
    const char *name;
    motes_vec3_range range;
    bool is_color;
} motes_scene_own_range;

/* An item of `effects`. */
typedef struct motes_scene_effect {
    /* Its instances stand where this emitter's particles would. The handle is the effect's. */
    motes_scene_emitter placer;
    const motes_node *file;
    uint64_t seed;
    float time_scale;
    motes_range delay, duration;
    const motes_node *parameter_map;
    motes_list own_ranges;
    motes_scene *scene; /* of the file, which it owns */
} motes_scene_effect;

typedef struct motes_scene_force {
    motes_scene_object object;
    motes_force_def def;
} motes_scene_force;

/* What a collider's `type` in a scene stands for. */
typedef struct motes_scene_shape {
    motes_collider_type type;
    motes_geometry_type geometry; /* to load, for MOTES_COLLIDER_GEOMETRY */
} motes_scene_shape;

extern const motes_scene_shape motes_scene_shapes[];

typedef struct motes_scene_collider {
    motes_scene_object object;
    uint32_t shape; /* its row of motes_scene_shapes */
    motes_collider_def def;
    motes_collider_look look;
} motes_scene_collider;

/* A scene's types of link go on from the core's. */
enum {
    MOTES_SCENE_CHAIN = MOTES_LINK_SLIDER + 1,
    MOTES_SCENE_CLOTH
};

typedef struct motes_scene_link {
    motes_item item;
    motes_link_def def;
    motes_cloth_def cloth;
    const motes_node *emitter_names[2]; /* these three are for `a` and `b` */
    motes_scene_emitter *emitters[2];
    uint32_t places[2];
} motes_scene_link;

typedef struct motes_scene_navigation {
    motes_scene_object surface; /* its node is null if there is no navigation */
    motes_walkable_def walkable;
    motes_navigation_def def;
    motes_geometry_def built; /* unless the surface is a file. Its arrays are in the arena */
} motes_scene_navigation;

enum {
    MOTES_GEOMETRY_BUCKETS = 1024
};

struct motes_scene {
    motes_arena arena; /* holds the nodes and lists */
    const char *path;
    const motes_node *root;
    uint32_t version;
    motes_world_def world;
    motes_time_def time;
    int32_t start_frame;
    uint32_t draw_mode;
    uint32_t governor;
    motes_list emitters, forces, colliders, links, effects, parameters;
    const motes_node *parameter_map;
    size_t ruled_count;    /* of the emitters */
    motes_agent_def crowd; /* only the settings that `crowd` has keys for */
    motes_scene_navigation navigation;
    motes_contacts_def contacts;
    bool has_contacts; /* it has that key, or a material */
    motes_scene_emitter *first_emitter, *first_listed;
    motes_scene_geometry *geometries;
    motes_scene_geometry *buckets[MOTES_GEOMETRY_BUCKETS]; /* of files, by name and scale */
    const motes_node *channels[MOTES_MAX_CHANNELS];        /* each one's first mention, or null */
    motes_render_settings render;
};

/* The top level. Its init gives a whole motes_scene its defaults. */
extern const motes_section motes_scene_section, motes_contacts_section, motes_navigation_section;
extern const motes_section motes_emitter_section, motes_force_section, motes_collider_section;
extern const motes_section motes_link_section, motes_effect_section, motes_shape_section;
extern const motes_section motes_agent_section, motes_crowd_section, motes_material_section;
extern const motes_section motes_rules_section, motes_parameter_section;

/* Changes a scene's tree after its text is parsed, and again after each override. */
typedef struct motes_tree_editor {
    motes_status (*edit)(motes_arena *arena, motes_node *root, const void *user);
    const void *user;
} motes_tree_editor;

/* As motes_scene_parse. `editor` may be null. */
motes_status motes_scene_parse_edited(const char *path, const void *bytes, size_t size,
                                      const char *const *overrides, size_t override_count,
                                      const motes_tree_editor *editor, motes_scene **scene);

/* The scene's settings for a world, with what `host`, which may be null, has a say in. */
motes_status motes_scene_world_def(const motes_scene *scene, const motes_world_def *host,
                                   motes_world_def *def);

/* A one-thread world that moves like the scene's, with about `particles` at most, for `seconds`.
 * Each of its particles stands for about `weight` of the real ones. */
motes_status motes_scene_create_thinned(const motes_scene *scene, double particles, double seconds,
                                        motes_world **world, double *weight);

#endif
