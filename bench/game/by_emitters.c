/* Each playing has emitters of its own. It uses only what release 0.1.0 has, to be built with it.
 */
#include "player.h"

#include <string.h>

/* Layers, one for each of the forces that the files share. */
enum {
    FALLS = 1,
    SLOWS = 2,
    SWIRLS = 4
};

/* A file's sub-emitters all have its first emitter for their parent. */
static struct recipe {
    motes_emitter_def parts[MOST_PARTS];
    uint32_t count;
    double busy; /* seconds in which it has births to come */
} recipes[EFFECT_KINDS];

static void read_recipe(const motes_scene *file, struct recipe *recipe) {
    motes_world *alone = NULL;
    require(motes_scene_create_world(file, NULL, &alone));
    for (motes_emitter emitter; recipe->count < MOST_PARTS &&
                                (emitter = motes_world_emitter(alone, recipe->count)).id != 0;) {
        motes_emitter_def *part = &recipe->parts[recipe->count++];
        part->size = sizeof *part;
        require(motes_emitter_get(alone, emitter, part));
        const char *role = motes_scene_name(file, emitter.id);
        part->layers = strcmp(role, "smoke") == 0  ? SLOWS | SWIRLS
                       : strcmp(role, "glow") == 0 ? SLOWS
                                                   : FALLS;
        recipe->busy = part->rate > 0 && part->parent.id == 0 ? part->stop : recipe->busy;
    }
    motes_world_destroy(alone);
}

void player_load(motes_world *world, motes_scene *const files[EFFECT_KINDS]) {
    for (int kind = 0; kind < EFFECT_KINDS; kind++) {
        read_recipe(files[kind], &recipes[kind]);
    }
    const uint32_t types[] = {MOTES_FORCE_GRAVITY, MOTES_FORCE_DRAG, MOTES_FORCE_CURL_NOISE};
    for (int layer = 0; layer < 3; layer++) {
        motes_force_def force;
        motes_force_def_init(&force, sizeof force);
        force.type = types[layer];
        force.layers = (uint64_t)1 << layer;
        force.rate = force.type == MOTES_FORCE_DRAG ? 1.4F : force.rate;
        require(motes_force_add(world, &force, NULL));
    }
}

void player_start(motes_world *world, playback *p, motes_vec3 position) {
    const struct recipe *recipe = &recipes[p->kind];
    for (uint32_t i = 0; i < recipe->count; i++) {
        motes_emitter_def part = recipe->parts[i];
        part.position = part.parent.id ? part.position : position;
        part.parent.id = part.parent.id ? p->handles[0] : 0;
        motes_emitter emitter;
        require(motes_emitter_add(world, &part, &emitter));
        p->handles[i] = emitter.id;
    }
}

bool player_retire(motes_world *world, const playback *p, double now) {
    const struct recipe *recipe = &recipes[p->kind];
    bool is_over = now - p->start >= recipe->busy;
    for (uint32_t i = 0; is_over && i < recipe->count; i++) {
        motes_emitter_stats stats = {.size = sizeof stats};
        require(motes_emitter_get_stats(world, (motes_emitter){p->handles[i]}, &stats));
        is_over = stats.particles == 0;
    }
    for (uint32_t left = recipe->count; is_over && left > 0; left--) {
        require(motes_emitter_remove(world, (motes_emitter){p->handles[left - 1]}));
    }
    return is_over;
}
