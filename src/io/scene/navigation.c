/* The keys under `navigation`, and the walkable surface that a scene is given once, as it is
 * checked. */
#include "base/body_size.h"
#include "io/scene/keys/shorthand.h"
#include "io/scene/passes.h"
#include "io/walkable/level.h"
#include "io/walkable/surface.h"

#define NAV(member) offsetof(motes_scene, navigation.member)
#define CROWD(member) offsetof(motes_scene, crowd.member)

static const motes_scene_key navigation_keys[] = {
    KEY("radius", FLOAT, NAV(walkable.radius), "How far routes keep from walls, m.",
        .fallback = "the largest walker's"),
    KEY("step_height", FLOAT, CROWD(step_height), "As under `crowd`.", .fallback = "the crowd's",
        .max = 1e6),
    KEY("height", FLOAT, CROWD(height), "Likewise.", .fallback = "the crowd's", .min = 1e-4,
        .max = 1e6),
    KEY("max_slope", FLOAT, CROWD(max_slope), "Likewise.", .fallback = "the crowd's",
        .degrees = true, .max = 85),
    KEY("cell", FLOAT, NAV(walkable.cell), "The size of the smallest feature that is seen, m.",
        .fallback = "`radius` over 3.5, or 2.5 in a large level"),
    KEY("cover", VEC3_RANGE, NAV(walkable.cover),
        "A box in which a plane is walkable, beside the colliders, births and goals.",
        .fallback = "none"),
    KEY("file", NODE, NAV(surface.source.file),
        "A [mesh file](#files) that is the walkable surface, in place of the keys above.",
        .takes = "path", .fallback = "none"),
    KEY("scale", WIDE_FACTORS, NAV(surface.source.scale), "Resizes that mesh."),
    KEY("work", UINT32, NAV(def.work),
        "The triangles that searches may visit in a step, beside one for each walker.", .min = 1,
        .max = 1e9),
    END,
};
const motes_section motes_navigation_section = {.noun = "navigation", .keys = navigation_keys};

static bool walks(const motes_scene_emitter *emitter) {
    return emitter->def.agent.type == MOTES_AGENT_WALKER;
}

motes_status motes_scene_finish_navigation(motes_scene *scene) {
    motes_scene_navigation *navigation = &scene->navigation;
    const motes_node *map = navigation->surface.item.node =
        motes_node_find(scene->root, "navigation");
    if (!map) {
        return MOTES_OK;
    }
    uint64_t layers = UINT64_MAX;
    for (const motes_scene_emitter *e = scene->first_emitter; e; e = e->next) {
        layers &= walks(e) ? e->def.layers : UINT64_MAX;
    }
    navigation->def.layers = navigation->walkable.layers = layers == UINT64_MAX ? 1 : layers;
    if (scene->world.lock != MOTES_LOCK_NONE) {
        return MOTES_FAIL_AT(map->place, "`navigation` needs three dimensions: leave out `lock`, "
                                         "as walkers keep to the ground anyway");
    }
    return navigation->surface.source.file
               ? motes_scene_load_geometry(scene, &navigation->surface, MOTES_GEOMETRY_WALKABLE)
               : MOTES_OK;
}

/* How far from its position an emitter's births may lie. */
static float reach_of(const motes_scene_emitter *emitter) {
    const motes_emitter_def *def = &emitter->def;
    const motes_geometry_def *geometry =
        emitter->object.geometry ? &emitter->object.geometry->def : NULL;
    float reach = 0;
    for (uint64_t i = 0; geometry && i < geometry->point_count; i++) {
        reach = motes_max(vec3_length(geometry->points[i]), reach);
    }
    const motes_vec3 grid = {def->spacing.x * (float)def->counts[0],
                             def->spacing.y * (float)def->counts[1],
                             def->spacing.z * (float)def->counts[2]};
    const float sizes[] = {reach, vec3_length(def->extent) / 2, def->outer_radius + def->height,
                           vec3_length(def->reach), vec3_length(grid) / 2};
    for (size_t i = 0; i < MOTES_COUNT_OF(sizes); i++) {
        reach = motes_max(sizes[i], reach);
    }
    return reach + def->jitter;
}

static void cover_journey(motes_vec3_range *cover, const motes_agent_def *agent, motes_vec3 centre,
                          float reach) {
    const motes_vec3 goal = agent->goal_type == MOTES_GOAL_OFFSET ? vec3_add(centre, agent->goal)
                            : agent->goal_type == MOTES_GOAL_MIRROR
                                ? vec3_sub(vec3_scale(agent->goal, 2), centre)
                                : centre;
    for (int k = 0; k < 4; k++) {
        motes_range_include(cover,
                            vec3_add(k < 2 ? centre : goal, vec3_all(k % 2 ? reach : -reach)));
    }
}

static void cover_walkers(motes_vec3_range *cover, const motes_scene_emitter *emitter) {
    const motes_agent_def *agent = &emitter->def.agent;
    const float reach = reach_of(emitter);
    cover_journey(cover, agent, emitter->def.position, reach);
    const motes_scene_track *path = motes_find_track(&emitter->object.item, "position");
    for (size_t k = 0; path && k < path->count; k++) {
        const float *value = path->keyframes[k].value;
        cover_journey(cover, agent, vec3(value[0], value[1], value[2]), reach);
    }
    const motes_geometry_def *route =
        emitter->agent.route.geometry ? &emitter->agent.route.geometry->def : NULL;
    for (uint64_t i = 0; route && i < route->point_count; i++) {
        motes_range_include(cover, vec3_add(agent->goal, route->points[i]));
    }
    if (agent->goal_type == MOTES_GOAL_POINT || agent->goal_type == MOTES_GOAL_FLOW) {
        const motes_vec3 half = vec3_all(route ? vec3_length(route->extent) / 2 : 0);
        motes_range_include(cover, vec3_sub(agent->goal, half));
        motes_range_include(cover, vec3_add(agent->goal, half));
    }
}

/* One surface serves all the walkers, so it is that of the largest and least nimble. */
static motes_walkable_def walkable_for(const motes_scene *scene) {
    motes_walkable_def def = scene->navigation.walkable;
    float largest = 0;
    motes_body_size all = {0, INFINITY, 0};
    def.max_slope = INFINITY;
    for (const motes_scene_emitter *e = scene->first_emitter; e; e = e->next) {
        if (walks(e)) {
            const motes_body_size size = motes_body_size_of(&e->def.agent, e->def.radius.max);
            largest = motes_max(size.radius, largest);
            all = (motes_body_size){largest, motes_min(size.step_height, all.step_height),
                                    motes_max(size.height, all.height)};
            def.max_slope = motes_min(e->def.agent.max_slope, def.max_slope);
            cover_walkers(&def.cover, e);
        }
    }
    if (largest == 0) {
        all = motes_body_size_of(&scene->crowd, def.radius);
        def.max_slope = scene->crowd.max_slope;
        motes_range_include(&def.cover, vec3_all(0));
    }
    def.radius =
        motes_node_find(scene->navigation.surface.item.node, "radius") ? def.radius : all.radius;
    def.step_height = all.step_height;
    def.height = all.height;
    return def;
}

static motes_status keep_surface(motes_scene *scene, const motes_geometry_def *made) {
    const size_t points = (size_t)made->point_count * sizeof *made->points,
                 indices = (size_t)made->triangle_count * 3 * sizeof *made->triangles;
    char *block = motes_arena_allocate(&scene->arena, points + indices);
    MOTES_REQUIRE_MEMORY(block, "a walkable surface");
    scene->navigation.built = *made;
    scene->navigation.built.points = memcpy(block, made->points, points);
    scene->navigation.built.triangles = memcpy(block + points, made->triangles, indices);
    return MOTES_OK;
}

static motes_status build_surface(motes_scene *scene, const motes_world *world) {
    const motes_walkable_def def = walkable_for(scene);
    motes_geometry_def made;
    MOTES_TRY(motes_walkable_make(world, &def, &made));
    const motes_status status = keep_surface(scene, &made);
    free((void *)made.points);
    free((void *)made.triangles);
    return status;
}

static motes_status navigate(const motes_scene *scene, motes_world *world, bool is_check) {
    const motes_scene_navigation *navigation = &scene->navigation;
    motes_navigation_def def = navigation->def;
    if (navigation->surface.geometry) {
        def.surface = navigation->surface.geometry->handle;
    } else {
        MOTES_TRY(is_check ? build_surface((motes_scene *)scene, world) : MOTES_OK);
        MOTES_TRY(motes_geometry_add(world, &navigation->built, &def.surface));
    }
    return motes_world_set_navigation(world, &def);
}

motes_status motes_scene_add_navigation(const motes_scene *scene, motes_world *world,
                                        bool is_check) {
    const motes_node *map = scene->navigation.surface.item.node;
    const motes_status status = map ? navigate(scene, world, is_check) : MOTES_OK;
    if (status != MOTES_OK && status != MOTES_ERROR_MEMORY) {
        motes_explain_at(map->place, "%s", motes_error_message());
    }
    return status == MOTES_ERROR_ARGUMENT ? MOTES_ERROR_FORMAT : status;
}
