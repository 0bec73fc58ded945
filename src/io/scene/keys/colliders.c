#include "io/scene/keys/shorthand.h"

#define OWN(member) offsetof(motes_scene_collider, member)
#define DEF(member) OWN(def.member)

/* A row for each shape: its constant here, its name in a scene, and its motes_scene_shape. */
#define SHAPES(ROW)                                                                                \
    ROW(PLANE, "plane", .type = MOTES_COLLIDER_PLANE)                                              \
    ROW(SPHERE, "sphere", .type = MOTES_COLLIDER_SPHERE)                                           \
    ROW(BOX, "box", .type = MOTES_COLLIDER_BOX)                                                    \
    ROW(CAPSULE, "capsule", .type = MOTES_COLLIDER_CAPSULE)                                        \
    ROW(MESH, "mesh", MOTES_COLLIDER_GEOMETRY, MOTES_GEOMETRY_MESH)                                \
    ROW(HULL, "hull", MOTES_COLLIDER_GEOMETRY, MOTES_GEOMETRY_HULL)                                \
    ROW(HEIGHTFIELD, "heightfield", MOTES_COLLIDER_GEOMETRY, MOTES_GEOMETRY_HEIGHTFIELD)
#define CONSTANT(constant, ...) SHAPE_##constant,
#define NAME(constant, name, ...) name,
#define MEANING(constant, name, ...) {__VA_ARGS__},
#define SHAPE(constant) MOTES_TYPE_BIT(SHAPE_##constant)

enum {
    SHAPES(CONSTANT)
};
static const char *const collider_types[] = {SHAPES(NAME) NULL};
const motes_scene_shape motes_scene_shapes[] = {SHAPES(MEANING)};

/* In the order of its enum. */
static const char *const responses[] = {"bounce", "slide", "stick", "kill", NULL};

static const motes_scene_key look_keys[] = {
    KEY("visible", FLAG, OWN(look.visible), "Whether it is drawn."),
    KEY("color", COLOR, OWN(look.color), "The share of light that it gives back."),
    KEY("reflection", FLOAT, OWN(look.reflection),
        "How well a plane mirrors glowing particles, 0 to 1. One plane in a scene can.", .max = 1),
    END,
};
static const motes_section look_section = {.noun = "a collider's preview", .keys = look_keys};

static const motes_scene_key collider_keys[] = {
    KEY("type", CHOICE, OWN(shape), "The kind of collider.", .choices = collider_types,
        .required = true),
    NAME_KEY,
    EMITTERS_KEY,
    ANIMATED("position", VEC3, DEF(position), "Its centre, or a point on a plane."),
    ANIMATED("rotation", ROTATION, DEF(rotation), "About `position`."),
    KEY("velocity", VEC3, DEF(velocity), "Moves it steadily, m/s."),
    KEY("angular_velocity", VEC3, DEF(angular_velocity),
        "Turns it steadily, in degrees a second about the world's axes.", .degrees = true),
    ANIMATED("normal", VEC3, DEF(normal), "Points to the free side. Any length but 0.",
             .types = SHAPE(PLANE)),
    ANIMATED("size", VEC3, DEF(extent), "Its full size.", .field = "extent", .types = SHAPE(BOX)),
    ANIMATED("radius", FLOAT, DEF(radius), "In m.", .types = SHAPE(SPHERE) | SHAPE(CAPSULE)),
    ANIMATED("height", FLOAT, DEF(height), "Between the centres of its ends, along y.",
             .types = SHAPE(CAPSULE)),
    FILE_KEY("A [mesh or point file](#files).", .field = "geometry",
             .types = SHAPE(MESH) | SHAPE(HULL)),
    KEY("points", NODE, OBJECT(source.values), "In place of a file.", .takes = "list of vectors",
        .types = SHAPE(HULL)),
    FILE_KEY("A [grey `.png`](#files): black is height 0, and white 1.",
             .types = SHAPE(HEIGHTFIELD)),
    KEY("heights", NODE, OBJECT(source.values), "In place of a file: rows along x, from −z to +z.",
        .takes = "list of rows", .types = SHAPE(HEIGHTFIELD)),
    KEY("size", VEC3, OBJECT(source.size),
        "Its width, what a height of 1 stands for, and its depth.", .field = "extent",
        .types = SHAPE(HEIGHTFIELD)),
    SCALE_KEY(SHAPE(MESH) | SHAPE(HULL) | SHAPE(HEIGHTFIELD)),
    WORLD_SPACE_KEY(SHAPE(MESH) | SHAPE(HULL)),
    KEY("container", FLAG, DEF(container), "Keeps particles in instead of out.",
        .types = SHAPE(SPHERE) | SHAPE(BOX) | SHAPE(CAPSULE) | SHAPE(HULL)),
    KEY("response", CHOICE, DEF(response), "What a particle does when it hits.",
        .choices = responses),
    ANIMATED("restitution", FLOAT, DEF(restitution),
             "The share of its approach speed that a particle keeps, 0 to 1."),
    ANIMATED("friction", FLOAT, DEF(friction), "The Coulomb coefficient."),
    KEY("movable", FLAG, DEF(movable),
        "Makes it a [door](crowds.md#doors) that a host will move. One with keys or a velocity is "
        "one anyway."),
    KEY("preview", MAP, 0, "How `.png` frames draw it.", .section = &look_section),
    END,
};

static void init_collider(void *item) {
    motes_scene_collider *collider = item;
    motes_init_object(&collider->object);
    motes_collider_def_init(&collider->def, sizeof collider->def);
    collider->look = motes_default_render_settings.ground;
    collider->look.visible = 1;
}

const motes_section motes_collider_section = {"a collider", collider_keys,
                                              sizeof(motes_scene_collider), init_collider};
