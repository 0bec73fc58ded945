/* Times the whole life of the smallest instance: its spawn, its one particle and its retiring.
 *
 * Arguments: [ROUNDS], each of 1,000 instances and a step. It prints JSON, with the CPU time for
 * one. */
#include "common.h"

enum {
    AT_ONCE = 1000
};

static void play_round(motes_world *world, motes_effect effect) {
    motes_instance_def def;
    motes_instance_def_init(&def, sizeof def);
    for (int i = 0; i < AT_ONCE; i++) {
        def.position.x = (float)i;
        require(motes_effect_spawn(world, effect, &def, NULL));
    }
    require(motes_world_step(world, 1));
}

/* The instruction gate counts what runs in here. */
static void motes_counted_work(motes_world *world, motes_effect effect, long rounds) {
    for (long round = 0; round < rounds; round++) {
        play_round(world, effect);
    }
}

int main(int argc, char **argv) {
    const long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : 500;
    if (rounds < 1) {
        (void)fputs("Arguments: [ROUNDS]\n", stderr);
        return EXIT_FAILURE;
    }
    motes_world *world = one_thread_world();
    motes_emitter_def blink;
    motes_emitter_def_init(&blink, sizeof blink);
    blink.count = 1;
    blink.life = (motes_range){0.01F, 0.01F};
    require(motes_effect_add(world, NULL, &blink.effect));
    require(motes_emitter_add(world, &blink, NULL));
    play_round(world, blink.effect);

    /* Through a volatile pointer, so that the compiler can neither inline it nor rename it. */
    void (*volatile work)(motes_world *, motes_effect, long) = motes_counted_work;
    const double started = cpu_seconds();
    work(world, blink.effect, rounds);
    const double seconds = cpu_seconds() - started, instances = (double)rounds * AT_ONCE;
    motes_world_stats stats = {.size = sizeof stats};
    require(motes_world_get_stats(world, &stats));
    motes_world_destroy(world);
    if (stats.instances > 0) {
        (void)fputs("The instances did not retire\n", stderr);
        return EXIT_FAILURE;
    }
    return printf("{\"seconds\": %.12f, \"items\": %.0f}\n", seconds / instances, instances) < 0;
}
