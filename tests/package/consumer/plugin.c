/* A plug-in that steps a world on two threads. */
#include <motes/motes.h>

#ifndef VERSION
#define VERSION 1
#endif

/* Returns VERSION, or 0 on failure. */
int plugin_run(void);

int plugin_run(void) {
    motes_world_def def;
    motes_emitter_def emitter;
    motes_world_def_init(&def, sizeof def);
    motes_emitter_def_init(&emitter, sizeof emitter);
    def.threads = 2;
    emitter.count = 500000;

    motes_world *world = NULL;
    motes_status status = motes_world_create(&def, &world);
    status = status ? status : motes_emitter_add(world, &emitter, NULL);
    status = status ? status : motes_world_step(world, 2);
    motes_world_destroy(world);
    return status == MOTES_OK ? VERSION : 0;
}
