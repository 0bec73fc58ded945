/* The keys under `crowd` and an emitter's `agent`, and the def that they make. */
#include "base/vec3.h"
#include "io/scene/keys/shorthand.h"
#include "io/scene/passes.h"

#define DEF(member) offsetof(motes_scene_emitter, def.agent.member)
#define ROUTE(member) offsetof(motes_scene_emitter, agent.route.source.member)
#define CROWD(member) offsetof(motes_scene, crowd.member)
#define ONLY(name) .types = MOTES_TYPE_BIT(MOTES_AGENT_##name - MOTES_AGENT_WALKER)

/* Each list is in the order of its enum, without NONE. */
static const char *const agent_types[] = {"walker", "flock", NULL};
static const char *const goal_types[] = {"point", "offset", "mirror", "waypoints", "flow", NULL};

static const motes_scene_key crowd_keys[] = {
    KEY("neighbors", UINT32, CROWD(neighbors),
        "About how many of the nearest each agent heeds, up to 32.",
        .max = MOTES_MAX_AGENT_NEIGHBORS),
    KEY("range", FLOAT, CROWD(range), "How far off they may be, m.", .min = 1e-5, .max = 1e6),
    KEY("horizon", FLOAT, CROWD(horizon), "How far ahead a walker plans, s.", .min = 1e-5,
        .max = 1e6),
    KEY("step_height", FLOAT, CROWD(step_height), "The most that a walker steps up or down, m.",
        .fallback = "[0.4 for a person](crowds.md#the-ground)", .max = 1e6),
    KEY("height", FLOAT, CROWD(height), "The headroom that it needs, m.",
        .fallback = "1.8 for a person", .min = 1e-4, .max = 1e6),
    KEY("max_slope", FLOAT, CROWD(max_slope),
        "The steepest ground that it walks on, up to 85 degrees.", .degrees = true, .max = 85),
    KEY("personal_space", FLOAT, CROWD(personal_space),
        "Scales the room that it wants ahead. With 0 a crowd does not slow it.", .max = 100),
    END,
};
const motes_section motes_crowd_section = {.noun = "crowd", .keys = crowd_keys};

static const motes_scene_key flow_keys[] = {
    KEY("file", NODE, ROUTE(file), "An [`.fga` file](#files).", .takes = "path"),
    KEY("vectors", NODE, ROUTE(values), "In place of a file, as for a `vector_grid` force.",
        .takes = "list of vectors"),
    KEY("counts", COUNTS, ROUTE(counts), "Of `vectors` along each axis, at least 2.",
        .fallback = "required with `vectors`"),
    KEY("size", VEC3, ROUTE(size), "The box that they fill.",
        .fallback = "the file's, or `[1, 1, 1]`"),
    KEY("position", VEC3, DEF(goal), "Moves the box."),
    KEY("scale", WIDE_FACTORS, ROUTE(scale), "Resizes the box."),
    KEY("rotation", ROTATION, ROUTE(rotation), "Turns the box and its vectors about `position`."),
    END,
};
static const motes_section flow_section = {.noun = "a flow", .keys = flow_keys};

static const motes_scene_key goal_keys[] = {
    KEY("point", VEC3, DEF(goal), "A place.", .fallback = "none"),
    KEY("offset", VEC3, DEF(goal), "From its birthplace.", .fallback = "none"),
    KEY("mirror", VEC3, DEF(goal), "Its birthplace, mirrored through this point.",
        .fallback = "none"),
    KEY("waypoints", NODE, ROUTE(values), "Places to pass in turn.", .takes = "list of vectors",
        .fallback = "none"),
    KEY("reach", FLOAT, DEF(reach),
        "A waypoint is passed, and a bird arrives, within this distance, m."),
    KEY("loop", FLAG, DEF(loop), "Goes on from the last waypoint to the first."),
    KEY("flow", MAP, 0, "A grid of directions to follow. A length of 1 means `speed`.",
        .section = &flow_section),
    END,
};
static const motes_section goal_section = {.noun = "a goal", .keys = goal_keys};

static const motes_scene_key agent_keys[] = {
    KEY("type", CHOICE, offsetof(motes_scene_emitter, agent.type),
        "Walkers follow the ground and avoid each other. A flock keeps together in space.",
        .choices = agent_types),
    KEY("goal", MAP, 0, "One of `point`, `offset`, `mirror`, `waypoints` and `flow`.",
        .section = &goal_section),
    KEY("speed", RANGE, DEF(speed), "When nothing is in the way, m/s.",
        .fallback = "1.34 for a walker, and 1 for a bird", .max = 1e6),
    KEY("max_speed", FLOAT, DEF(max_speed), "In m/s.", .fallback = "twice `speed`"),
    KEY("max_acceleration", FLOAT, DEF(max_acceleration), "In m/s².", .endless = true),
    KEY("response_time", FLOAT, DEF(response_time),
        "It slows to stay this many seconds from a wall, or from its last goal."),
    KEY("neighbors", UINT32, DEF(neighbors), "For these agents alone.", .fallback = "the crowd's"),
    KEY("range", FLOAT, DEF(range), "Likewise.", .fallback = "the crowd's"),
    KEY("horizon", FLOAT, DEF(horizon), "Likewise.", .fallback = "the crowd's", ONLY(WALKER)),
    KEY("step_height", FLOAT, DEF(step_height), "Likewise.", .fallback = "the crowd's", .max = 1e6,
        ONLY(WALKER)),
    KEY("height", FLOAT, DEF(height), "Likewise.", .fallback = "the crowd's", .min = 1e-4,
        .max = 1e6, ONLY(WALKER)),
    KEY("max_slope", FLOAT, DEF(max_slope), "Likewise.", .fallback = "the crowd's", .degrees = true,
        .max = 85, ONLY(WALKER)),
    KEY("personal_space", FLOAT, DEF(personal_space), "Likewise.", .fallback = "the crowd's",
        ONLY(WALKER)),
    KEY("spacing", FLOAT, DEF(spacing), "Neighbours push within this distance, m.", ONLY(FLOCK)),
    KEY("separation", FLOAT, DEF(separation), "The push of each at no distance, m/s².",
        ONLY(FLOCK)),
    KEY("alignment", FLOAT, DEF(alignment), "The rate of taking on their mean velocity, 1/s.",
        ONLY(FLOCK)),
    KEY("cohesion", FLOAT, DEF(cohesion), "The pull for each metre to their centre, 1/s².",
        ONLY(FLOCK)),
    KEY("seeking", FLOAT, DEF(seeking), "The weight of its goal against its heading.", ONLY(FLOCK)),
    END,
};
const motes_section motes_agent_section = {.noun = "an agent", .keys = agent_keys};

static motes_status finish_goal(motes_scene *scene, motes_scene_emitter *emitter,
                                const motes_node *goal) {
    motes_agent_def *def = &emitter->def.agent;
    motes_scene_object *route = &emitter->agent.route;
    int given = 0;
    for (uint32_t i = 0; goal_types[i]; i++) {
        const motes_node *node = motes_node_find(goal, goal_types[i]);
        if (node) {
            route->item.node = node;
            def->goal_type = MOTES_GOAL_POINT + i;
            given++;
        }
    }
    if (given != 1) {
        return MOTES_FAIL_AT(goal->place, "a goal needs exactly one of `point`, `offset`, "
                                          "`mirror`, `waypoints` and `flow`");
    }
    if (def->goal_type == MOTES_GOAL_WAYPOINTS) {
        return motes_scene_load_geometry(scene, route, MOTES_GEOMETRY_POINTS);
    }
    if ((motes_node_find(goal, "reach") && def->type == MOTES_AGENT_WALKER) ||
        motes_node_find(goal, "loop")) {
        return MOTES_FAIL_AT(goal->place, "`reach` and `loop` need `waypoints`");
    }
    if (def->goal_type == MOTES_GOAL_FLOW) {
        MOTES_TRY(motes_scene_load_geometry(scene, route, MOTES_GEOMETRY_VECTOR_GRID));
        def->goal = vec3_add(def->goal, route->geometry->middle);
    }
    return MOTES_OK;
}

motes_status motes_scene_finish_agent(motes_scene *scene, motes_scene_emitter *emitter) {
    const motes_node *map = motes_node_find(emitter->object.item.node, "agent");
    if (!map) {
        return MOTES_OK;
    }
    motes_agent_def *def = &emitter->def.agent;
    def->type = MOTES_AGENT_WALKER + emitter->agent.type;
    for (const motes_scene_key *key = crowd_keys; key->name; key++) {
        const size_t offset = key->offset - offsetof(motes_scene, crowd);
        if (!motes_node_find(map, key->name)) { /* each takes one word */
            memcpy((char *)def + offset, (const char *)&scene->crowd + offset, sizeof(float));
        }
    }
    const motes_node *goal = motes_node_find(map, "goal");
    return goal ? finish_goal(scene, emitter, goal) : MOTES_OK;
}
