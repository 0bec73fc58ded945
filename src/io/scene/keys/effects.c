#include "io/scene/keys/shorthand.h"

#include <math.h>

#define OWN(member) offsetof(motes_scene_effect, member)

static const motes_scene_key effect_keys[] = {
    NAME_KEY,
    KEY("file", NODE, OWN(file), "The scene file that each instance plays.", .takes = "path",
        .required = true),
    KEY("count", UINT64, OWN(placer.def.count), "How many instances.",
        .fallback = "1, or one for each point", .max = MOTES_MAX_INSTANCES),
    KEY("shape", MAP, 0,
        "Places instances as an [emitter's](#emittersnshape) does particles. It cannot "
        "have keys.",
        .section = &motes_shape_section),
    KEY("tumble", FLOAT, OWN(placer.def.tumble),
        "The largest random turn of an instance, up to 180°.", .degrees = true, .max = 180),
    KEY("delay", RANGE, OWN(delay), "How long each waits before it plays, in its own seconds.",
        .max = 1e9),
    KEY("duration", RANGE, OWN(duration), "For how long it then has births of its own.",
        .endless = true),
    KEY("velocity", VEC3_RANGE, OWN(placer.def.velocity),
        "Moves each steadily from its place as it begins to play, m/s."),
    KEY("time_scale", FLOAT, OWN(time_scale), "How fast they run. 0 freezes them.", .max = 1000),
    KEY("parameters", NODE, OWN(parameter_map),
        "Each instance's own values for the file's `parameters`. It draws them from a range.",
        .takes = "map of values or ranges", .fallback = "the file's"),
    KEY("seed", UINT64, OWN(seed),
        "Their places and draws then depend on nothing else in the scene.",
        .fallback = "from the scene's"),
    END,
};

static void init_effect(void *item) {
    motes_scene_effect *effect = item;
    motes_init_object(&effect->placer.object);
    motes_emitter_def_init(&effect->placer.def, sizeof effect->placer.def);
    effect->placer.def.count = 1;
    effect->time_scale = 1;
    effect->duration = (motes_range){INFINITY, INFINITY};
}

const motes_section motes_effect_section = {"an effect", effect_keys, sizeof(motes_scene_effect),
                                            init_effect};
