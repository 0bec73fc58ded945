#include <motes/motes.h>
#include <stdio.h>

static motes_vec3 positions[100000]; /* your vertex buffer */

int main(void) {
    motes_emitter_def sparks;
    motes_emitter_def_init(&sparks, sizeof sparks);
    sparks.rate = 20000;
    sparks.life = (motes_range){2, 4};
    sparks.velocity = (motes_vec3_range){{-2, 8, -2}, {2, 12, 2}};
    motes_force_def gravity;
    motes_force_def_init(&gravity, sizeof gravity);
    motes_collider_def ground;
    motes_collider_def_init(&ground, sizeof ground);
    ground.restitution = 0.5f;

    motes_world *world = NULL; /* 60 steps a second by default */
    int failed = motes_world_create(NULL, &world) || motes_emitter_add(world, &sparks, NULL) ||
                 motes_force_add(world, &gravity, NULL) || motes_collider_add(world, &ground, NULL);

    uint64_t count = 0;
    for (int frame = 0; frame < 144 && !failed; frame++) { /* one second on a 144 Hz screen */
        failed = motes_world_advance(world, 1.0 / 144, NULL) ||
                 motes_particles_draw(world, positions, sizeof *positions, 100000, &count);
    }
    printf("%llu sparks %s\n", (unsigned long long)count, failed ? motes_error_message() : "drawn");
    motes_world_destroy(world);
    return failed;
}
