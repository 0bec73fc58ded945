/* Every key of a scene. After a change here, refresh docs/scenes.md as its test tells you to. */
#include "io/scene.h"

#define SCENE(member) offsetof(motes_scene, member)
#define EMITTER(member) offsetof(motes_scene_emitter, def.member)
#define FORCE(member) offsetof(motes_scene_force, def.member)
#define COLLIDER(member) offsetof(motes_scene_collider, def.member)

#define KEY(name_, kind_, offset_, ...)                                                            \
    { .name = (name_), .kind = MOTES_KIND_##kind_, .offset = (offset_), .doc = __VA_ARGS__ }
#define NAME_KEY                                                                                   \
    KEY("name", TEXT, offsetof(motes_item, name), "Lets `--set` find it. Unique in its list.",     \
        .fallback = "none")
#define END                                                                                        \
    { .name = NULL }

/* Each list of choices is in the order of its enum. */
static const char *const shapes[] = {"point", "box", NULL};
static const char *const force_types[] = {"gravity", "drag", "spring", NULL};
static const char *const collider_types[] = {"plane", NULL};
static const char *const draw_modes[] = {"interpolate", "extrapolate", "none", NULL};
static const char *const integrators[] = {"semi_implicit", "explicit_euler", "velocity_verlet",
                                          "position_verlet", NULL};

static const motes_key shape_keys[] = {
    KEY("type", CHOICE, EMITTER(shape), "The kind of shape.", .choices = shapes, .field = "shape"),
    KEY("position", VEC3, EMITTER(position), "Its centre."),
    KEY("size", VEC3, EMITTER(extent), "Its full size.", .field = "extent",
        .types = MOTES_TYPE_BIT(MOTES_SHAPE_BOX)),
    END,
};
static const motes_section shape_section = {.noun = "a shape", .keys = shape_keys};

static const motes_key emitter_keys[] = {
    NAME_KEY,
    KEY("shape", MAP, 0, "Where particles are born.", .section = &shape_section),
    KEY("count", UINT64, EMITTER(count), "Particles born at time 0."),
    KEY("rate", DOUBLE, EMITTER(rate), "Births a second: floor(rate·t) are born by time t."),
    KEY("capacity", UINT64, EMITTER(capacity),
        "Most particles alive. Births beyond it are refused and counted.", .fallback = "as needed"),
    KEY("velocity", VEC3_RANGE, EMITTER(velocity), "At birth, m/s."),
    KEY("life", RANGE, EMITTER(life), "Seconds from birth to death, or `inf`.", .endless = true),
    KEY("radius", RANGE, EMITTER(radius), "The distance kept from colliders, m."),
    KEY("mass", RANGE, EMITTER(mass), "In kg. Matters only to forces and impulses from the C API."),
    KEY("time_scale", FLOAT, EMITTER(time_scale),
        "Scales its particles' step length and its births. 0 freezes them."),
    KEY("priority", INT32, EMITTER(priority), "The governor thins lower priorities first."),
    END,
};

static void init_emitter(void *item) {
    motes_emitter_def_init(&((motes_scene_emitter *)item)->def, sizeof(motes_emitter_def));
}

const motes_section motes_emitter_section = {"an emitter", emitter_keys,
                                             sizeof(motes_scene_emitter), init_emitter};

static const motes_key force_keys[] = {
    KEY("type", CHOICE, FORCE(type), "The kind of force.", .choices = force_types,
        .required = true),
    NAME_KEY,
    KEY("acceleration", VEC3, FORCE(acceleration), "The same everywhere, m/s².",
        .types = MOTES_TYPE_BIT(MOTES_FORCE_GRAVITY)),
    KEY("rate", FLOAT, FORCE(rate), "Velocity nears the wind as exp(−rate·t).",
        .types = MOTES_TYPE_BIT(MOTES_FORCE_DRAG)),
    KEY("wind", VEC3, FORCE(wind), "The velocity of the air, m/s.",
        .types = MOTES_TYPE_BIT(MOTES_FORCE_DRAG)),
    KEY("position", VEC3, FORCE(position), "The anchor.",
        .types = MOTES_TYPE_BIT(MOTES_FORCE_SPRING)),
    KEY("strength", FLOAT, FORCE(strength), "Acceleration for each metre from the anchor, 1/s².",
        .types = MOTES_TYPE_BIT(MOTES_FORCE_SPRING)),
    END,
};

static void init_force(void *item) {
    motes_force_def_init(&((motes_scene_force *)item)->def, sizeof(motes_force_def));
}

const motes_section motes_force_section = {"a force", force_keys, sizeof(motes_scene_force),
                                           init_force};

static const motes_key collider_keys[] = {
    KEY("type", CHOICE, COLLIDER(type), "The kind of collider.", .choices = collider_types,
        .required = true),
    NAME_KEY,
    KEY("position", VEC3, COLLIDER(position), "A point on the plane."),
    KEY("normal", VEC3, COLLIDER(normal), "Points to the free side. Any length but 0.",
        .types = MOTES_TYPE_BIT(MOTES_COLLIDER_PLANE)),
    KEY("restitution", FLOAT, COLLIDER(restitution),
        "The share of its approach speed that a particle keeps, 0 to 1."),
    KEY("friction", FLOAT, COLLIDER(friction), "The Coulomb coefficient."),
    END,
};

static void init_collider(void *item) {
    motes_collider_def_init(&((motes_scene_collider *)item)->def, sizeof(motes_collider_def));
}

const motes_section motes_collider_section = {"a collider", collider_keys,
                                              sizeof(motes_scene_collider), init_collider};

static const motes_key time_keys[] = {
    KEY("step_rate", RATIO, SCENE(time.step_rate), "Steps a second."),
    KEY("start_frame", INT32, SCENE(start_frame), "The number of the frame at time 0 in `run`."),
    KEY("max_substeps", UINT32, SCENE(time.max_substeps), "Most steps in a frame. 0 for no limit."),
    KEY("max_frame", DOUBLE, SCENE(time.max_frame), "Longest frame accepted, s. 0 for no limit."),
    KEY("budget_ms", MILLISECONDS, SCENE(time.budget),
        "Wall time that a frame's steps may take. 0 for no limit.", .field = "budget"),
    KEY("scale", DOUBLE, SCENE(time.scale), "Simulated seconds a real second. 0 pauses."),
    KEY("smoothing_ms", MILLISECONDS, SCENE(time.smoothing), "Frame-time jitter to absorb.",
        .field = "smoothing"),
    KEY("catch_up", DOUBLE, SCENE(time.catch_up),
        "Most time kept from a hitch to repay over later frames, s."),
    KEY("governor", FLAG, SCENE(governor),
        "Thins emission under lasting overload. It needs a budget to act."),
    KEY("draw", CHOICE, SCENE(draw_mode), "Where particles are drawn between steps.",
        .choices = draw_modes),
    END,
};
static const motes_section time_section = {.noun = "time", .keys = time_keys};

static const motes_key camera_keys[] = {
    KEY("position", VEC3, SCENE(preview.position), "Where the camera stands.",
        .fallback = "frames the scene"),
    KEY("target", VEC3, SCENE(preview.target), "What it looks at.",
        .fallback = "the scene's middle"),
    KEY("focal_length", FLOAT, SCENE(preview.focal_length), "In mm, on film 36 mm wide."),
    END,
};
static const motes_section camera_section = {.noun = "camera", .keys = camera_keys};

static const motes_key preview_keys[] = {
    KEY("width", UINT32, SCENE(preview.width), "In pixels, up to 8192."),
    KEY("height", UINT32, SCENE(preview.height), "In pixels, up to 8192."),
    KEY("exposure", FLOAT, SCENE(preview.exposure), "Multiplies the automatic brightness."),
    KEY("shutter", FLOAT, SCENE(preview.shutter), "Seconds of motion blur."),
    END,
};
static const motes_section preview_section = {.noun = "preview", .keys = preview_keys};

static const motes_key scene_keys[] = {
    KEY("motes", UINT32, SCENE(version), "The version of the format, which is 1.",
        .required = true),
    KEY("seed", UINT64, SCENE(world.seed), "Decides every random draw."),
    KEY("integrator", CHOICE, SCENE(world.integrator), "How a step moves particles.",
        .choices = integrators),
    KEY("capacity", UINT64, SCENE(world.capacity), "Most particles alive in the whole world.",
        .fallback = "as needed"),
    KEY("time", MAP, 0, "The step rate, and the scheduler's settings for `play`.",
        .section = &time_section),
    KEY("emitters", LIST, SCENE(emitters), "The sources of particles.",
        .section = &motes_emitter_section, .required = true),
    KEY("forces", LIST, SCENE(forces), "There is no force unless one is listed.",
        .section = &motes_force_section),
    KEY("colliders", LIST, SCENE(colliders), "Surfaces that particles cannot cross.",
        .section = &motes_collider_section),
    KEY("camera", MAP, 0, "The viewpoint of `.png` frames.", .section = &camera_section),
    KEY("preview", MAP, 0, "The size and look of `.png` frames.", .section = &preview_section),
    END,
};

static void init_scene(void *item) {
    motes_scene *scene = item;
    motes_world_def_init(&scene->world, sizeof scene->world);
    motes_time_def_init(&scene->time, sizeof scene->time);
    scene->preview = motes_default_preview;
}

const motes_section motes_scene_section = {"a scene", scene_keys, sizeof(motes_scene), init_scene};
