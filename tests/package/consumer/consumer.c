/* Both C and C++. Drops particles for a second on two threads, and checks where they are. */
#include <motes/motes.h>

#include <stdio.h>

static motes_status drop(motes_world **world, motes_vec3 *position) {
    motes_world_def def;
    motes_emitter_def emitter;
    motes_force_def gravity;
    motes_world_def_init(&def, sizeof def);
    motes_emitter_def_init(&emitter, sizeof emitter);
    motes_force_def_init(&gravity, sizeof gravity);
    def.threads = 2;
    emitter.count = 500000;

    motes_status status = motes_world_create(&def, world);
    status = status ? status : motes_emitter_add(*world, &emitter, NULL);
    status = status ? status : motes_force_add(*world, &gravity, NULL);
    status = status ? status : motes_world_step(*world, 60);
    return status ? status : motes_particles_draw(*world, position, 0, 1, NULL);
}

int main(void) {
    motes_world *world = NULL;
    motes_vec3 position = {0, 0, 0};
    motes_status status = drop(&world, &position);
    motes_world_destroy(world);
    if (status != MOTES_OK) {
        puts(motes_error_message());
        return 1;
    }
    /* n semi-implicit steps of h fall g h^2 n (n + 1) / 2. */
    double expected = -9.81 * 61 / 120;
    printf("motes %s: y = %.4f, expected %.4f\n", motes_version(), position.y, expected);
    return position.y > expected - 1e-4 && position.y < expected + 1e-4 ? 0 : 1;
}
