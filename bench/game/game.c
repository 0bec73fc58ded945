/* Times all that an action game asks of motes in a frame, on one thread: ending and starting
 * effects, moving things, advancing, taking events and filling a vertex buffer.
 *
 * Arguments: [SEED [RIPPLE [EFFECTS [WARMUP [FRAMES]]]]]. It prints JSON, with the median CPU time.
 */
#include "arena.h"
#include "player.h"

#include <stddef.h>

enum {
    MOST_EFFECTS = 1000,
    MOST_FRAMES = 10000,
    MOST_EVENTS = 4096,
    MOST_VERTICES = 1 << 18
};

static const double frame_time = 1.0 / 60;

typedef struct vertex {
    motes_vec3 position;
    float radius;
    uint8_t color[4];
} vertex;

typedef struct game {
    motes_world *world;
    arena arena;
    uint64_t random;
    playback playing[MOST_EFFECTS];
    int count, wanted, frame;
    uint64_t vertices, events; /* in all */
} game;

static void start_effect(game *g, double now) {
    const float roll = draw(&g->random, 0, 100);
    playback *p = &g->playing[g->count++];
    p->kind = roll < 6 ? GRENADE : roll < 12 ? BURN : roll < 55 ? HIT : SHOT;
    p->runner = (int)draw(&g->random, 0, RUNNERS) % RUNNERS;
    p->start = now;
    motes_vec3 position = runner_position(p->runner, now);
    if (p->kind != BURN) {
        position.x += draw(&g->random, -2, 2);
        position.y = p->kind == HIT ? 0.4F : 1.5F;
        position.z += draw(&g->random, 1, 5);
    }
    player_start(g->world, p, position);
}

static void update_effects(game *g, double now) {
    int kept = 0;
    for (int i = 0; i < g->count; i++) {
        if (!player_retire(g->world, &g->playing[i], now)) {
            g->playing[kept++] = g->playing[i];
        }
    }
    /* A few at a time, so that they do not all end together. */
    const int allowed = kept + 1 + g->wanted / 27;
    for (g->count = kept; g->count < g->wanted && g->count < allowed;) {
        start_effect(g, now);
    }
    for (const playback *p = g->playing; p < g->playing + g->count; p++) {
        if (p->kind == BURN) {
            require(motes_move(g->world, p->handles[0],
                               runner_position(p->runner, now + frame_time), NULL, frame_time));
        }
    }
}

static uint64_t fill_vertices(const motes_world *world) {
    static vertex buffer[MOST_VERTICES];
    static const motes_vertex_field fields[] = {{MOTES_DRAW_POSITION, offsetof(vertex, position)},
                                                {MOTES_DRAW_RADIUS, offsetof(vertex, radius)},
                                                {MOTES_DRAW_RGBA8, offsetof(vertex, color)}};
    motes_export_def layout;
    motes_export_def_init(&layout, sizeof layout);
    layout.fields = fields;
    layout.field_count = sizeof fields / sizeof *fields;
    layout.stride = sizeof(vertex);
    motes_query query;
    motes_query_init(&query, sizeof query);
    query.count = MOST_VERTICES;
    uint64_t count = 0;
    motes_bounds bounds;
    require(motes_particles_export(world, &query, &layout, buffer, &count, &bounds));
    return count;
}

static void play_frame(game *g) {
    static motes_event events[MOST_EVENTS];
    const double now = g->frame++ * frame_time;
    update_effects(g, now);
    arena_move(&g->arena, g->world, now + frame_time, frame_time);
    require(motes_world_advance(g->world, frame_time, NULL));
    uint64_t count = 0;
    require(motes_events_take(g->world, events, sizeof *events, MOST_EVENTS, &count, NULL));
    g->events += count;
    g->vertices += fill_vertices(g->world);
}

/* The instruction gate counts what runs in here. */
static void motes_counted_work(game *g, double *costs, int frames) {
    for (int i = 0; i < frames; i++) {
        const double started = cpu_seconds();
        play_frame(g);
        costs[i] = cpu_seconds() - started;
    }
}

static void open_game(game *g, float ripple) {
    static const char *const paths[EFFECT_KINDS] = {GAME_FOLDER "shot.yaml", GAME_FOLDER "hit.yaml",
                                                    GAME_FOLDER "burn.yaml",
                                                    GAME_FOLDER "grenade.yaml"};
    g->world = one_thread_world();
    /* With no budget, a slow or busy machine still takes every step. */
    motes_time_def time = {.size = sizeof time};
    require(motes_world_get_time(g->world, &time));
    time.budget = 0;
    require(motes_world_set_time(g->world, &time));
    motes_scene *files[EFFECT_KINDS];
    for (int kind = 0; kind < EFFECT_KINDS; kind++) {
        require(motes_scene_load(paths[kind], NULL, 0, &files[kind]));
    }
    player_load(g->world, files);
    for (int kind = 0; kind < EFFECT_KINDS; kind++) {
        motes_scene_destroy(files[kind]);
    }
    g->arena = arena_build(g->world, &g->random, ripple);
}

static int by_cost(const void *a, const void *b) {
    const double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

int main(int argc, char **argv) {
    enum {
        SEED,
        RIPPLE,
        EFFECTS,
        WARMUP,
        FRAMES,
        ARGUMENTS
    };
    double given[ARGUMENTS] = {1, 0.1, 300, 120, 480};
    const double most[ARGUMENTS] = {1e15, 10, MOST_EFFECTS, MOST_FRAMES, MOST_FRAMES};
    bool valid = argc <= ARGUMENTS + 1;
    for (int i = 0; valid && i + 1 < argc; i++) {
        char *end = NULL;
        given[i] = strtod(argv[i + 1], &end);
        valid = *end == '\0' && given[i] >= (i == FRAMES) && given[i] <= most[i];
    }
    if (!valid) {
        (void)fputs("Arguments: [SEED [RIPPLE [EFFECTS [WARMUP [FRAMES]]]]]\n", stderr);
        return EXIT_FAILURE;
    }
    static game g;
    static double costs[MOST_FRAMES];
    g.random = (uint64_t)given[SEED];
    g.wanted = (int)given[EFFECTS];
    open_game(&g, (float)given[RIPPLE]);
    while (g.frame < (int)given[WARMUP]) {
        play_frame(&g);
    }
    g.vertices = g.events = 0;
    const int frames = (int)given[FRAMES];
    /* Through a volatile pointer, so that the compiler can neither inline it nor rename it. */
    void (*volatile work)(game *, double *, int) = motes_counted_work;
    work(&g, costs, frames);
    motes_world_destroy(g.world);
    qsort(costs, (size_t)frames, sizeof *costs, by_cost);
    return printf("{\"seconds\": %.9f, \"items\": %.0f, \"particles\": %.0f, \"events\": %.1f}\n",
                  costs[frames / 2], (double)g.vertices, (double)g.vertices / frames,
                  (double)g.events / frames) < 0;
}
