#include "io/scene/keys/shorthand.h"

#define OWN(member) offsetof(motes_scene_emitter, member)
#define DEF(member) OWN(def.member)
#define BURST(member) offsetof(motes_scene_burst, def.member)
#define SHAPE(name) MOTES_TYPE_BIT(MOTES_SHAPE_##name)

/* Each list of choices is in the order of its enum. */
static const char *const shapes[] = {"point", "box",  "sphere", "disc",   "cone",
                                     "line",  "grid", "mesh",   "points", NULL};
static const char *const event_kinds[] = {"birth",   "collision",   "death", "contact",
                                          "arrival", "unreachable", NULL};
static const char *const styles[] = {"auto",   "speed", "glow",   "smoke",
                                     "sphere", "chunk", "hidden", NULL};

static const motes_scene_key shape_keys[] = {
    KEY("type", CHOICE, DEF(shape), "The kind of shape.", .choices = shapes, .field = "shape"),
    ANIMATED("position", VEC3, DEF(position), "Its centre, or a cone's tip."),
    ANIMATED("rotation", ROTATION, DEF(rotation), "Turns the shape, `velocity` and `direction`."),
    ANIMATED("size", VEC3, DEF(extent), "Its full size.", .field = "extent", .types = SHAPE(BOX)),
    ANIMATED("radius", FLOAT, DEF(outer_radius), "A disc lies in the x-z plane.",
             .field = "outer_radius", .types = SHAPE(SPHERE) | SHAPE(DISC) | SHAPE(CONE)),
    ANIMATED("inner_radius", FLOAT, DEF(inner_radius), "Set it to `radius` for the surface or rim.",
             .types = SHAPE(SPHERE) | SHAPE(DISC)),
    ANIMATED("height", FLOAT, DEF(height), "From the tip up to the base.", .types = SHAPE(CONE)),
    KEY("from", VEC3, OWN(line_from), "One end, measured from `position`.", .types = SHAPE(LINE)),
    ANIMATED("to", VEC3, DEF(reach), "The other.", .field = "reach", .types = SHAPE(LINE)),
    KEY("counts", COUNTS, DEF(counts), "Points along each axis.", .types = SHAPE(GRID)),
    ANIMATED("spacing", FACTORS, DEF(spacing), "Between points.", .types = SHAPE(GRID)),
    ANIMATED("jitter", FLOAT, DEF(jitter),
             "The largest offset along each axis that has more than one point.",
             .types = SHAPE(GRID)),
    FILE_KEY("A [mesh or point file](#files).", .field = "geometry",
             .types = SHAPE(MESH) | SHAPE(POINTS)),
    KEY("points", NODE, OBJECT(source.values), "In place of a file.", .takes = "list of vectors",
        .field = "geometry", .types = SHAPE(POINTS)),
    SCALE_KEY(SHAPE(MESH) | SHAPE(POINTS)),
    WORLD_SPACE_KEY(SHAPE(MESH) | SHAPE(POINTS)),
    END,
};
const motes_section motes_shape_section = {.noun = "a shape", .keys = shape_keys};

static const motes_scene_key burst_keys[] = {
    KEY("count", UINT32, BURST(count), "Particles each time.", .required = true),
    KEY("time", DOUBLE, BURST(time), "Of the first, s."),
    KEY("interval", DOUBLE, BURST(interval), "Between repeats, s.", .fallback = "no repeats"),
    KEY("times", UINT32, BURST(times), "With an interval, how many in all.", .fallback = "no end",
        .min = 1, .max = UINT32_MAX),
    END,
};
static const motes_section burst_section = {"a burst", burst_keys, sizeof(motes_scene_burst), NULL};

static const char *const presets[] = {"sand",  "wet_sand", "gravel", "snow", "rubber",
                                      "steel", "water",    "honey",  NULL};

#define MATERIAL(name, kind, ...)                                                                  \
    KEY(#name, kind, DEF(material.name), __VA_ARGS__, .field = "material." #name)

static const motes_scene_key material_keys[] = {
    KEY("preset", CHOICE, OWN(preset), "The values that the other keys change.", .choices = presets,
        .fallback = "none"),
    MATERIAL(restitution, FLOAT, "The share of its approach speed that it keeps, 0 to 1.",
             .fallback = "that of `contacts`", .max = 1),
    MATERIAL(friction, FLOAT, "Coulomb coefficient.", .fallback = "that of `contacts`",
             .max = 1000),
    MATERIAL(rolling_resistance, FLOAT,
             "The lever arm with which its load resists its spin, in radii."),
    MATERIAL(cohesion, FLOAT, "The pull that parts two that touch, in their own weights on Earth."),
    MATERIAL(liquid, FLAG, "It flows."),
    MATERIAL(viscosity, FLOAT, "Of a liquid, kinematic, m²/s."),
    END,
};
const motes_section motes_material_section = {.noun = "a material", .keys = material_keys};

static const motes_scene_key look_keys[] = {
    KEY("style", CHOICE, OWN(look.style), "See [Pictures](#pictures).", .choices = styles),
    KEY("brightness", FLOAT, OWN(look.brightness), "Multiplies the colour.", .max = 1e9),
    END,
};
static const motes_section look_section = {.noun = "an emitter's preview", .keys = look_keys};

static const motes_scene_key emitter_keys[] = {
    NAME_KEY,
    KEY("shape", MAP, 0, "Where particles are born.", .section = &motes_shape_section),
    KEY("count", UINT64, DEF(count), "Particles born at time 0, or at each of the `triggers`."),
    ANIMATED("rate", DOUBLE, DEF(rate),
             "Births a second: floor(rate·t) are born by time t. With a `parent`, from each of its "
             "particles."),
    ANIMATED("per_meter", FLOAT, DEF(density),
             "Births for each metre that the emitter, or each particle of its `parent`, travels.",
             .field = "density"),
    KEY("start", DOUBLE, DEF(start), "When `rate` and `per_meter` begin, s."),
    KEY("stop", DOUBLE, DEF(stop), "When they end, s.", .endless = true),
    KEY("bursts", LIST, OWN(bursts), "Up to 8, each timed or repeating.",
        .section = &burst_section),
    KEY("prewarm", DOUBLE, DEF(prewarm),
        "Seconds that it has already run by time 0, with its sub-emitters."),
    KEY("capacity", UINT64, DEF(capacity),
        "Most particles alive. Births beyond it are refused and counted.", .fallback = "as needed"),
    KEY("parent", NODE, OWN(parent_name), "Makes it a [sub-emitter](#sub-emitters) of that one.",
        .takes = "name", .fallback = "none"),
    KEY("triggers", CHOICES, DEF(triggers),
        "The events of the parent's particles that fire `count`.", .choices = event_kinds),
    KEY("inherit_color", FLAG, DEF(inherit_color), "Multiplies `color` by the parent particle's."),
    ANIMATED("velocity", VEC3_RANGE, DEF(velocity), "At birth, m/s."),
    ANIMATED("speed", RANGE, DEF(speed), "Added along `direction`, m/s."),
    ANIMATED("direction", VEC3, DEF(direction), "Any length.", .fallback = "the shape's normal"),
    ANIMATED("spread", FLOAT, DEF(spread), "The largest angle off `direction`, up to 180°.",
             .degrees = true, .max = 180),
    ANIMATED("inherit_velocity", FLOAT, DEF(inherit_velocity),
             "The share added of the emitter's or parent particle's velocity."),
    ANIMATED("tumble", FLOAT, DEF(tumble), "The largest random turn at birth, up to 180°.",
             .degrees = true, .max = 180),
    ANIMATED("spin", VEC3_RANGE, DEF(spin), "Degrees a second about the world's axes.",
             .degrees = true),
    ANIMATED("life", RANGE, DEF(life), "Seconds from birth to death, or `inf`.", .endless = true),
    ANIMATED("radius", RANGE, DEF(radius), "Its size, and the distance kept from colliders, m."),
    ANIMATED("mass", RANGE, DEF(mass),
             "In kg. Matters to contacts, links, and a host's own pushes, but not to `forces`."),
    ANIMATED("color", COLOR_RANGE, DEF(color), "A range gives the colours between its ends."),
    ANIMATED("opacity", RANGE, DEF(opacity), "0 to 1."),
    KEY("radius_over_life", CURVE, DEF(radius_over_life), "Multiplies the radius that is drawn."),
    KEY("color_over_life", COLOR_CURVE, DEF(color_over_life), "Multiplies `color`."),
    KEY("opacity_over_life", CURVE, DEF(opacity_over_life), "Multiplies `opacity`."),
    KEY("channels", NODE, OWN(channels),
        "Values of your own, such as `{heat: {min: 0, max: 1}}`. Up to 8 in a scene, "
        "of which a vector takes three.",
        .takes = "map of ranges or vectors"),
    KEY("rules", MAP, 0, "Its particles' [own behaviour](rules.md).",
        .section = &motes_rules_section),
    KEY("events", CHOICES, DEF(events), "The events to report, as to `motes play --events`.",
        .choices = event_kinds),
    ANIMATED("time_scale", FLOAT, DEF(time_scale),
             "Scales its particles' step length and its births. 0 freezes them."),
    KEY("material", MAP, 0,
        "What its particles are [made of](interactions.md#materials). It turns on their contacts.",
        .section = &motes_material_section, .takes = "preset or map", .choices = presets),
    KEY("contact_group", UINT32, DEF(contact_group),
        "Bits. With `contacts`, two particles collide if each one's group shares a bit with the "
        "other's mask. 0 leaves them out."),
    KEY("contact_mask", UINT32, DEF(contact_mask),
        "Bits: the groups that its particles collide with.", .fallback = "all"),
    KEY("priority", INT32, DEF(priority), "The governor thins lower priorities first."),
    KEY("agent", MAP, 0, "Makes its particles [steer themselves](crowds.md).",
        .section = &motes_agent_section),
    KEY("preview", MAP, 0, "How `.png` frames draw its particles.", .section = &look_section),
    END,
};

static void init_emitter(void *item) {
    motes_scene_emitter *emitter = item;
    motes_init_object(&emitter->object);
    motes_init_object(&emitter->agent.route);
    motes_emitter_def_init(&emitter->def, sizeof emitter->def);
    emitter->look.brightness = 1;
}

const motes_section motes_emitter_section = {"an emitter", emitter_keys,
                                             sizeof(motes_scene_emitter), init_emitter};
