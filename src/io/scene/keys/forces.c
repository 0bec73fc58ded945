#include "io/scene/keys/shorthand.h"

#define DEF(member) offsetof(motes_scene_force, def.member)
#define FORCE(name) MOTES_TYPE_BIT(MOTES_FORCE_##name)

/* In the order of motes_force_type. */
static const char *const force_types[] = {
    "gravity",    "drag",           "spring",      "attractor",   "vortex",
    "curl_noise", "quadratic_drag", "speed_limit", "vector_grid", NULL};

static const motes_scene_key falloff_keys[] = {
    ANIMATED("radius", FLOAT, DEF(outer_radius), "It fades to nothing this far from `position`.",
             .field = "outer_radius", .required = true),
    ANIMATED("inner_radius", FLOAT, DEF(inner_radius), "It is whole within this distance."),
    END,
};
static const motes_section falloff_section = {.noun = "a falloff", .keys = falloff_keys};

static const motes_scene_key force_keys[] = {
    KEY("type", CHOICE, DEF(type), "The kind of force.", .choices = force_types, .required = true),
    NAME_KEY,
    EMITTERS_KEY,
    ANIMATED("position", VEC3, DEF(position), "The centre of the force and of its `falloff`."),
    KEY("falloff", MAP, 0, "Confines it to a sphere.", .section = &falloff_section),
    ANIMATED("acceleration", VEC3, DEF(acceleration), "In m/s².", .types = FORCE(GRAVITY)),
    ANIMATED("rate", FLOAT, DEF(rate), "Velocity nears the wind as exp(−rate·t).",
             .types = FORCE(DRAG)),
    ANIMATED("rate", FLOAT, DEF(rate), "Slows by rate·speed², 1/m.",
             .types = FORCE(QUADRATIC_DRAG)),
    ANIMATED("wind", VEC3, DEF(wind), "The velocity of the air, m/s.",
             .types = FORCE(DRAG) | FORCE(QUADRATIC_DRAG)),
    ANIMATED("strength", FLOAT, DEF(strength), "Acceleration for each metre from `position`, 1/s².",
             .types = FORCE(SPRING)),
    ANIMATED("strength", FLOAT, DEF(strength),
             "In m/s², at 1 m if it decays. Negative reverses it.",
             .types = FORCE(ATTRACTOR) | FORCE(VORTEX) | FORCE(CURL_NOISE)),
    ANIMATED("strength", FLOAT, DEF(strength), "Multiplies the vectors, giving m/s².",
             .types = FORCE(VECTOR_GRID)),
    KEY("decay", UINT32, DEF(decay), "It falls with this power of the distance: 0, 1 or 2.",
        .types = FORCE(ATTRACTOR) | FORCE(VORTEX)),
    ANIMATED("softening", FLOAT, DEF(softening), "It eases to 0 within about this distance.",
             .fallback = "only where a step cannot follow it",
             .types = FORCE(ATTRACTOR) | FORCE(VORTEX)),
    ANIMATED("axis", VEC3, DEF(axis), "It turns anticlockwise around this.",
             .types = FORCE(VORTEX)),
    ANIMATED("scale", FLOAT, DEF(scale), "The size of a swirl.", .types = FORCE(CURL_NOISE)),
    KEY("octaves", UINT32, DEF(octaves), "Layers of swirls, each half the size; up to 8.",
        .types = FORCE(CURL_NOISE)),
    ANIMATED("roughness", FLOAT, DEF(roughness), "Each octave's strength against the one before.",
             .types = FORCE(CURL_NOISE)),
    ANIMATED("evolution", FLOAT, DEF(evolution), "Times a second that the pattern renews itself.",
             .types = FORCE(CURL_NOISE)),
    KEY("seed", UINT32, DEF(seed), "Picks the pattern.", .types = FORCE(CURL_NOISE)),
    ANIMATED("max_speed", FLOAT, DEF(max_speed), "In m/s.", .types = FORCE(SPEED_LIMIT)),
    FILE_KEY("An [`.fga` file](#files).", .types = FORCE(VECTOR_GRID)),
    KEY("vectors", NODE, OBJECT(source.values), "In place of a file; x runs fastest, z slowest.",
        .takes = "list of vectors", .types = FORCE(VECTOR_GRID)),
    KEY("counts", COUNTS, OBJECT(source.counts), "How many `vectors` lie along each axis.",
        .fallback = "required with `vectors`", .types = FORCE(VECTOR_GRID)),
    KEY("size", VEC3, OBJECT(source.size), "The box that the vectors fill, corner to corner.",
        .fallback = "the file's, or `[1, 1, 1]`", .field = "extent", .types = FORCE(VECTOR_GRID)),
    SCALE_KEY(FORCE(VECTOR_GRID)),
    KEY("rotation", ROTATION, OBJECT(source.rotation),
        "Turns the box and its vectors about `position`.", .types = FORCE(VECTOR_GRID)),
    END,
};

static void init_force(void *item) {
    motes_scene_force *force = item;
    motes_init_object(&force->object);
    motes_force_def_init(&force->def, sizeof force->def);
}

const motes_section motes_force_section = {"a force", force_keys, sizeof(motes_scene_force),
                                           init_force};
