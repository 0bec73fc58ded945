/* Adds a scene's links, chains and cloths to a world. */
#include "io/scene/passes.h"

#include <motes/particles.h>

enum {
    STAND_IN_SIDE = 24 /* the most particles along a cloth in a world that is not the real one */
};

static bool has_b(const motes_scene_link *link) {
    return link->emitter_names[1] || motes_node_find(link->item.node, "b");
}

static motes_status count_single(const motes_scene_link *link) {
    if (has_b(link) && motes_node_find(link->item.node, "anchor")) {
        return MOTES_FAIL_AT(link->item.node->place, "a link has `b` or an `anchor`, not both");
    }
    if (has_b(link) && link->emitters[0] == link->emitters[1] &&
        link->places[0] == link->places[1]) {
        return MOTES_FAIL_AT(link->item.node->place, "`a` and `b` are the same particle");
    }
    for (int side = 0; side <= has_b(link); side++) {
        const motes_scene_emitter *emitter = link->emitters[side];
        const uint64_t count =
            (emitter->parent ? 0 : emitter->def.count) + emitter->cloth_particles;
        if (link->places[side] >= count) {
            return MOTES_FAIL_AT(link->item.node->place,
                                 "`%c` is %u, but '%.60s' has %llu particles from its `count` and "
                                 "the chains and cloths above, numbered from 0",
                                 "ab"[side], (unsigned)link -> places[side],
                                 emitter -> object.item.name, (unsigned long long)count);
        }
    }
    return MOTES_OK;
}

motes_status motes_scene_count_link(const motes_scene_link *link, double *total) {
    if (link->def.type < MOTES_SCENE_CHAIN) {
        return count_single(link);
    }
    motes_scene_emitter *emitter = link->emitters[0];
    const motes_cloth_def *cloth = &link->cloth;
    const uint64_t particles = (uint64_t)cloth->columns * cloth->rows;
    const uint64_t along = cloth->bend > 0 ? 2 : 1, diagonals = cloth->shear > 0 ? 2 : 0;
    const uint64_t each = cloth->rows == 1 ? along : 2 * along + diagonals;
    *total += (double)particles * (double)each;
    if (*total > MOTES_MAX_LINKS) {
        return MOTES_FAIL_AT(link->item.node->place, "a world holds up to %d links",
                             MOTES_MAX_LINKS);
    }
    emitter->cloth_particles += particles;
    if (emitter->def.capacity &&
        emitter->def.count + emitter->cloth_particles > emitter->def.capacity) {
        return MOTES_FAIL_AT(link->item.node->place,
                             "its particles exceed the `capacity` of '%.60s'",
                             emitter->object.item.name);
    }
    return MOTES_OK;
}

static motes_status add_cloth(motes_world *world, const motes_scene_link *link,
                              motes_emitter emitter, bool is_real) {
    motes_cloth_def def = link->cloth;
    def.emitter = emitter;
    def.damping = link->def.damping;
    def.break_impulse = link->def.break_impulse;
    if (!is_real) {
        def.columns = def.columns < STAND_IN_SIDE ? def.columns : STAND_IN_SIDE;
        def.rows = def.rows < STAND_IN_SIDE ? def.rows : STAND_IN_SIDE;
    }
    return motes_cloth_add(world, &def, NULL, NULL);
}

static motes_status find_particle(const motes_world *world, motes_emitter emitter, uint32_t place,
                                  uint64_t *id) {
    motes_query query;
    motes_query_init(&query, sizeof query);
    query.emitter = emitter;
    query.first = place;
    query.count = 1;
    uint64_t found;
    MOTES_TRY(motes_particles_read(world, &query, &(motes_column){MOTES_ID, 0, id}, 1, &found));
    return found ? MOTES_OK
                 : MOTES_FAIL(MOTES_ERROR_CAPACITY, "the emitter has no particle %u at time 0",
                              (unsigned)place);
}

/* With a `stand_in` emitter, that takes the place of the link's own. */
static motes_status add_link(motes_world *world, const motes_scene_link *link,
                             motes_emitter stand_in, bool is_real) {
    motes_emitter emitters[2] = {stand_in, stand_in};
    uint32_t places[2] = {0, 1};
    for (int side = 0; side < 2 && stand_in.id == 0; side++) {
        emitters[side].id = link->emitters[side]->object.handle;
        places[side] = link->places[side];
    }
    if (link->def.type >= MOTES_SCENE_CHAIN) {
        return add_cloth(world, link, emitters[0], is_real);
    }
    motes_link_def def = link->def;
    MOTES_TRY(find_particle(world, emitters[0], places[0], &def.a));
    if (has_b(link)) {
        MOTES_TRY(find_particle(world, emitters[1], places[1], &def.b));
    }
    return motes_links_add(world, &def, 1, NULL);
}

motes_status motes_scene_add_links(const motes_scene *scene, motes_world *world,
                                   motes_build_kind kind) {
    motes_emitter stand_in = {0};
    if (kind == MOTES_BUILD_CHECK && scene->links.count > 0) {
        motes_emitter_def def;
        motes_emitter_def_init(&def, sizeof def);
        def.count = 2;
        MOTES_TRY(motes_emitter_add(world, &def, &stand_in));
    }
    for (size_t i = 0; i < scene->links.count; i++) {
        const motes_scene_link *link = (const motes_scene_link *)scene->links.items + i;
        motes_status status = add_link(world, link, stand_in, kind == MOTES_BUILD_REAL);
        /* Only the real world has all of its particles and its room. */
        if (kind == MOTES_BUILD_REAL || status == MOTES_ERROR_MEMORY ||
            (kind == MOTES_BUILD_CHECK && status != MOTES_ERROR_CAPACITY)) {
            MOTES_TRY(motes_locate_error(&motes_link_section, link->item.node, status));
        }
    }
    return MOTES_OK;
}
