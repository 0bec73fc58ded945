#include "io/scene/keys/shorthand.h"

#define OWN(member) offsetof(motes_scene_link, member)
#define DEF(member) OWN(def.member)
#define SHEET(member) OWN(cloth.member)
#define LINK(name) MOTES_TYPE_BIT(MOTES_LINK_##name)
#define CHAIN MOTES_TYPE_BIT(MOTES_SCENE_CHAIN)
#define CLOTH MOTES_TYPE_BIT(MOTES_SCENE_CLOTH)
#define SINGLE (CHAIN - 1)
#define COUNT_KEY(name, member, doc, types_)                                                       \
    KEY(name, UINT32, SHEET(member), doc, .required = true, .min = 1, .max = MOTES_MAX_LINKS,      \
        .types = (types_))

/* In the order of motes_link_type and motes_cloth_pin. */
static const char *const link_types[] = {"distance", "rope",  "spring", "pin", "hinge",
                                         "slider",   "chain", "cloth",  NULL};
static const char *const chain_pins[] = {"first", "last", NULL};
static const char *const cloth_pins[] = {
    "top_left", "top_right", "bottom_left", "bottom_right", "top", "bottom", "left", "right", NULL};

static const motes_scene_key link_keys[] = {
    KEY("type", CHOICE, DEF(type), "See [Links](interactions.md#links).", .choices = link_types,
        .required = true),
    KEY("name", TEXT, OWN(item.name), "Lets `--set` find it. Unique in its list.",
        .fallback = "none"),
    KEY("emitter", NODE, OWN(emitter_names[0]),
        "Whose particles it joins. A chain or cloth adds its own to it.", .takes = "name",
        .required = true),
    KEY("a", UINT32, OWN(places[0]), "Which of them, counting from 0 at time 0.", .types = SINGLE),
    KEY("b", UINT32, OWN(places[1]), "The particle at the other end.", .fallback = "the world",
        .types = SINGLE),
    KEY("b_emitter", NODE, OWN(emitter_names[1]), "The emitter of `b`.", .takes = "name",
        .fallback = "`emitter`", .types = SINGLE),
    KEY("anchor", VEC3, DEF(anchor), "The other end, if there is no `b`.",
        .types = LINK(DISTANCE) | LINK(ROPE) | LINK(SPRING) | LINK(HINGE)),
    KEY("axis", VEC3, DEF(axis), "What `a` turns about or moves along.",
        .types = LINK(HINGE) | LINK(SLIDER)),
    KEY("length", FLOAT, DEF(length), "In m.", .fallback = "as it starts", .max = 1e18,
        .types = LINK(DISTANCE) | LINK(ROPE) | LINK(SPRING)),
    KEY("stiffness", FLOAT, DEF(stiffness), "In N/m.", .types = LINK(SPRING)),
    KEY("min", FLOAT, DEF(limits.min), "The least length or travel.", .fallback = "none",
        .field = "limits", .types = LINK(SPRING) | LINK(SLIDER)),
    KEY("max", FLOAT, DEF(limits.max), "The greatest.", .fallback = "none",
        .types = LINK(SPRING) | LINK(SLIDER)),
    KEY("min", FLOAT, DEF(limits.min), "The least turn from the start, from −180 degrees.",
        .fallback = "none", .degrees = true, .min = -180, .max = 180, .field = "limits",
        .types = LINK(HINGE)),
    KEY("max", FLOAT, DEF(limits.max), "The greatest, anticlockwise, up to 180.",
        .fallback = "none", .degrees = true, .min = -180, .max = 180, .types = LINK(HINGE)),
    KEY("position", VEC3, SHEET(position), "Of the first particle, which is at the top left.",
        .types = CHAIN | CLOTH),
    KEY("across", VEC3, SHEET(across), "From there to the end of the chain or the first row.",
        .types = CHAIN | CLOTH),
    KEY("down", VEC3, SHEET(down), "From there to the start of the last row.", .types = CLOTH),
    COUNT_KEY("count", columns, "Particles.", CHAIN),
    COUNT_KEY("columns", columns, "Particles in a row.", CLOTH),
    COUNT_KEY("rows", rows, "Particles in a column.", CLOTH),
    KEY("pins", CHOICES, SHEET(pins), "The ends that stay put.", .choices = chain_pins,
        .fallback = "none", .types = CHAIN),
    KEY("pins", CHOICES, SHEET(pins), "The corners and edges that stay put.", .choices = cloth_pins,
        .fallback = "none", .types = CLOTH),
    KEY("stiffness", FLOAT, SHEET(stiffness), "Of each link along a row or column, N/m.",
        .endless = true, .types = CHAIN | CLOTH),
    KEY("shear", FLOAT, SHEET(shear), "Of the links along diagonals. 0 leaves them out.",
        .endless = true, .types = CLOTH),
    KEY("bend", FLOAT, SHEET(bend), "Of the links to the next particle but one. 0 leaves them out.",
        .endless = true, .types = CHAIN | CLOTH),
    KEY("damping", FLOAT, DEF(damping), "Of each spring, N·s/m.",
        .types = LINK(SPRING) | CHAIN | CLOTH),
    KEY("break_impulse", FLOAT, DEF(break_impulse),
        "A link breaks if it passes on more in one step, N·s.", .endless = true),
    END,
};

static void init_link(void *item) {
    motes_scene_link *link = item;
    motes_link_def_init(&link->def, sizeof link->def);
    motes_cloth_def_init(&link->cloth, sizeof link->cloth);
}

const motes_section motes_link_section = {"a link", link_keys, sizeof(motes_scene_link), init_link};
