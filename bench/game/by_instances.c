#include "player.h"

static motes_effect effects[EFFECT_KINDS];

void player_load(motes_world *world, motes_scene *const files[EFFECT_KINDS]) {
    for (int kind = 0; kind < EFFECT_KINDS; kind++) {
        require(motes_scene_add_effect(files[kind], world, &effects[kind]));
    }
}

void player_start(motes_world *world, playback *p, motes_vec3 position) {
    motes_instance_def def;
    motes_instance_def_init(&def, sizeof def);
    def.position = position;
    motes_instance instance;
    require(motes_effect_spawn(world, effects[p->kind], &def, &instance));
    p->handles[0] = instance.id;
}

bool player_retire(motes_world *world, const playback *p, double now) {
    (void)now;
    return !motes_instance_alive(world, (motes_instance){p->handles[0]});
}
