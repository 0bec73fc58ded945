#include "io/scene/keys/shorthand.h"

#define BLOCK(name, block, doc)                                                                    \
    KEY(name, NODE, offsetof(motes_scene_emitter, blocks[MOTES_RULE_##block]), doc,                \
        .takes = "rule", .fallback = "none")
#define OWN(member) offsetof(motes_scene_parameter, member)

static const motes_scene_key rule_keys[] = {
    BLOCK("birth", BIRTH, "Runs once, after the emitter has drawn the particle's values."),
    BLOCK("force", FORCE, "Adds to `acceleration`, wherever the integrator evaluates forces."),
    BLOCK("step", STEP, "Runs after each step's motion and collisions."),
    BLOCK("collision", COLLISION, "Runs at an impact on a collider."),
    BLOCK("draw", DRAW, "Changes the `color`, `opacity` and `radius` that are drawn."),
    END,
};
const motes_section motes_rules_section = {.noun = "rules", .keys = rule_keys};

static const motes_scene_key table_keys[] = {
    KEY("curve", NODE, OWN(curve),
        "Makes it a function of a number, through up to 8 of `[x, value]`.",
        .takes = "list of pairs", .fallback = "none", .field = "curves"),
    FILE_KEY("Makes it a function of a point, from an [`.fga` file](#files)."),
    KEY("vectors", NODE, OBJECT(source.values), "In place of a file; x runs fastest, z slowest.",
        .takes = "list of vectors"),
    KEY("counts", COUNTS, OBJECT(source.counts), "How many `vectors` lie along each axis.",
        .fallback = "required with `vectors`"),
    KEY("size", VEC3, OBJECT(source.size), "The box that the vectors fill, corner to corner.",
        .fallback = "the file's, or `[1, 1, 1]`", .field = "extent"),
    SCALE_KEY(0),
    ANIMATED("position", VEC3, OWN(def.value), "The centre of that box.", .field = "value"),
    KEY("rotation", ROTATION, OBJECT(source.rotation), "Turns the box and its vectors."),
    END,
};

static void init_parameter(void *item) {
    motes_scene_parameter *parameter = item;
    motes_init_object(&parameter->object);
    motes_parameter_def_init(&parameter->def, sizeof parameter->def);
}

const motes_section motes_parameter_section = {"a parameter", table_keys,
                                               sizeof(motes_scene_parameter), init_parameter};
