/* The keys of a scene, but for those of its emitters, forces and colliders. */
#include "io/scene/keys/shorthand.h"

#define SCENE(member) offsetof(motes_scene, member)
#define RENDER(member) SCENE(render.member)

/* Each list of choices is in the order of its enum. */
static const char *const locks[] = {"none", "x", "y", "z", NULL};
static const char *const draw_modes[] = {"interpolate", "extrapolate", "none", NULL};
static const char *const integrators[] = {"semi_implicit", "explicit_euler", "velocity_verlet",
                                          "position_verlet", NULL};

static const motes_scene_key time_keys[] = {
    KEY("step_rate", RATIO, SCENE(time.step_rate), "Steps a second."),
    KEY("start_frame", INT32, SCENE(start_frame), "The number of the frame at time 0 in `run`."),
    KEY("max_substeps", UINT32, SCENE(time.max_substeps), "Most steps in a frame. 0 for no limit."),
    KEY("max_frame", DOUBLE, SCENE(time.max_frame), "Longest frame accepted, s. 0 for no limit."),
    KEY("budget_ms", BUDGET, SCENE(time.budget),
        "Wall time that a frame's steps may take. 0 for no limit. "
        "[`auto`](time.md#the-automatic-budget) limits them only under overload.",
        .field = "budget"),
    KEY("scale", DOUBLE, SCENE(time.scale), "Simulated seconds a real second. 0 pauses."),
    KEY("smoothing_ms", MILLISECONDS, SCENE(time.smoothing), "Frame-time jitter to absorb.",
        .field = "smoothing"),
    KEY("catch_up", DOUBLE, SCENE(time.catch_up),
        "Most time kept from a hitch to repay over later frames, s."),
    KEY("governor", FLAG, SCENE(governor),
        "Thins births under lasting overload, unless `budget_ms` is 0."),
    KEY("draw", CHOICE, SCENE(draw_mode), "Where particles are drawn between steps.",
        .choices = draw_modes),
    END,
};
static const motes_section time_section = {.noun = "time", .keys = time_keys};

static const motes_scene_key contact_keys[] = {
    KEY("restitution", FLOAT, SCENE(contacts.restitution),
        "The share of their approach speed that two particles keep, 0 to 1."),
    KEY("friction", FLOAT, SCENE(contacts.friction), "Coulomb coefficient between particles."),
    KEY("rolling", FLAG, SCENE(contacts.rolling),
        "Friction spins particles. Without it they heap up like rough grains."),
    KEY("slump", FLOAT, SCENE(contacts.slump),
        "How readily a moving pile settles under its weight. 0 for pure Coulomb friction."),
    KEY("substeps", UINT32, SCENE(contacts.substeps),
        "Up to 64; 0 chooses by size and mass. Twice as many leave a quarter of the overlap."),
    KEY("lookahead", FLOAT, SCENE(contacts.lookahead),
        "A particle that goes more radii than this in a step is swept, up to 4."),
    KEY("bounce_speed", FLOAT, SCENE(contacts.bounce_speed),
        "A slower approach does not bounce, m/s."),
    KEY("parting_speed", FLOAT, SCENE(contacts.parting_speed),
        "The fastest that an overlap is undone, m/s."),
    KEY("sleep_speed", FLOAT, SCENE(contacts.sleep_speed),
        "Particles slower than this may sleep, m/s. 0 for never."),
    KEY("sleep_time", FLOAT, SCENE(contacts.sleep_time), "For how long they must be that slow, s."),
    END,
};
const motes_section motes_contacts_section = {.noun = "contacts", .keys = contact_keys};

static const motes_scene_key camera_keys[] = {
    KEY("position", VEC3, SCENE(render.position), "Where the camera stands.",
        .fallback = "frames the scene"),
    KEY("target", VEC3, SCENE(render.target), "What it looks at.",
        .fallback = "the scene's middle"),
    KEY("focal_length", FLOAT, SCENE(render.focal_length), "In mm, on film 36 mm wide.", .min = 1,
        .max = 10000),
    END,
};
static const motes_section camera_section = {.noun = "camera", .keys = camera_keys};

static const motes_scene_key ground_keys[] = {
    KEY("height", FLOAT, RENDER(ground_height), "Its y."),
    KEY("color", COLOR, RENDER(ground.color), "The share of light that it gives back."),
    KEY("reflection", FLOAT, RENDER(ground.reflection),
        "How well it mirrors glowing particles, 0 to 1.", .max = 1),
    END,
};
static const motes_section ground_section = {.noun = "ground", .keys = ground_keys};

static const motes_scene_key render_keys[] = {
    KEY("width", UINT32, RENDER(width), "In pixels, up to 8192.", .min = 1, .max = 8192),
    KEY("height", UINT32, RENDER(height), "In pixels, up to 8192.", .min = 1, .max = 8192),
    KEY("exposure", FLOAT, RENDER(exposure), "Multiplies all light.", .max = 1e6),
    KEY("shutter", FLOAT, RENDER(shutter), "Seconds of motion blur on glowing particles.",
        .max = 10),
    KEY("bloom", FLOAT, RENDER(bloom), "The strength of the halo around them.", .max = 100),
    KEY("background", COLOR, RENDER(background), "The sky."),
    KEY("horizon", COLOR, RENDER(horizon), "The low sky, into which planes fade with distance.",
        .fallback = "`background`"),
    KEY("sun", VEC3, RENDER(sun), "The direction toward the light that casts shadows."),
    KEY("sunlight", COLOR, RENDER(sunlight), "Its colour and strength."),
    KEY("ambient", COLOR, RENDER(ambient), "The light that reaches the shadows."),
    KEY("ground", MAP, 0, "A floor that is drawn but stops nothing.", .section = &ground_section),
    END,
};
static const motes_section render_section = {.noun = "preview", .keys = render_keys};

static const motes_scene_key scene_keys[] = {
    KEY("motes", UINT32, SCENE(version), "The version of the format, which is 1.",
        .required = true),
    KEY("seed", UINT64, SCENE(world.seed), "Decides every random draw."),
    KEY("integrator", CHOICE, SCENE(world.integrator), "How a step moves particles.",
        .choices = integrators),
    KEY("capacity", UINT64, SCENE(world.capacity), "Most particles alive in the whole world.",
        .fallback = "as needed"),
    KEY("origin", DOUBLES, SCENE(world.origin),
        "Where the scene's zero lies in a [larger world](#far-from-zero)."),
    KEY("lock", CHOICE, SCENE(world.lock), "For 2D: particles never move along this axis.",
        .choices = locks),
    KEY("event_capacity", UINT32, SCENE(world.event_capacity),
        "Most events that can wait to be taken."),
    KEY("time", MAP, 0, "The step rate, and the scheduler's settings for `play`.",
        .section = &time_section),
    KEY("parameters", NODE, SCENE(parameter_map),
        "Values that [rules](rules.md#parameters) read by name, such as `{gain: 8}`.",
        .takes = "map of parameters", .section = &motes_parameter_section),
    KEY("emitters", LIST, SCENE(emitters), "The sources of particles.",
        .section = &motes_emitter_section, .fallback = "required without `effects`"),
    KEY("effects", LIST, SCENE(effects), "Other scene files, played as [instances](#effects).",
        .section = &motes_effect_section),
    KEY("forces", LIST, SCENE(forces), "There is no force unless one is listed.",
        .section = &motes_force_section),
    KEY("colliders", LIST, SCENE(colliders), "Surfaces that particles cannot cross.",
        .section = &motes_collider_section),
    KEY("links", LIST, SCENE(links), "Ropes, springs, joints, chains and cloths.",
        .section = &motes_link_section),
    KEY("crowd", MAP, 0, "Settings for the emitters that have an `agent`.",
        .section = &motes_crowd_section),
    KEY("navigation", MAP, 0,
        "If present, even as `{}`, walkers [find their way](crowds.md#navigation) over the still "
        "colliders.",
        .section = &motes_navigation_section),
    KEY("contacts", MAP, 0,
        "If present, even as `{}`, particles [collide with each other](interactions.md#contacts).",
        .section = &motes_contacts_section),
    KEY("camera", MAP, 0, "The viewpoint of `.png` frames.", .section = &camera_section),
    KEY("preview", MAP, 0, "The size and look of `.png` frames.", .section = &render_section),
    END,
};

static void init_scene(void *item) {
    motes_scene *scene = item;
    motes_world_def_init(&scene->world, sizeof scene->world);
    motes_time_def_init(&scene->time, sizeof scene->time);
    motes_contacts_def_init(&scene->contacts, sizeof scene->contacts);
    scene->render = motes_default_render_settings;
    motes_emitter_def emitter;
    motes_emitter_def_init(&emitter, sizeof emitter);
    scene->crowd = emitter.agent;
    motes_init_object(&scene->navigation.surface);
    motes_walkable_def_init(&scene->navigation.walkable, sizeof scene->navigation.walkable);
    motes_navigation_def_init(&scene->navigation.def, sizeof scene->navigation.def);
}

const motes_section motes_scene_section = {"a scene", scene_keys, sizeof(motes_scene), init_scene};
