/* An action game's loop: 300 live effects over a 48,000-triangle level, among 30 moving capsules.
 * Each frame retires finished effects, spawns new ones, moves things, advances, takes the events
 * and fills a vertex buffer. It prints a hash of every frame's state, events and vertices.
 *
 * Usage, from this folder: motes_game FRAMES ISA THREADS */
#include <motes/io/scene.h>
#include <motes/motes.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DEF(kind, name)                                                                            \
    motes_##kind##_def name;                                                                       \
    motes_##kind##_def_init(&(name), sizeof(name))
#define V(x, y, z) ((motes_vec3){x, y, z})

enum {
    MUZZLE,
    IMPACT,
    TRAIL,
    EXPLOSION,
    KINDS
};
enum {
    LIVE = 300,
    ACTORS = 30,
    EVENTS = 4096,
    VERTICES = 200000
};
static const char *const files[KINDS] = {"muzzle.yaml", "impact.yaml", "trail.yaml",
                                         "explosion.yaml"};
static motes_world *world;
static uint32_t seed = 1;

static void check(motes_status status) {
    if (status != MOTES_OK) {
        (void)fprintf(stderr, "%s\n", motes_error_message());
        _Exit(EXIT_FAILURE);
    }
}

static float uniform(void) {
    seed = seed * 1664525u + 1013904223u;
    return (float)(seed >> 8) / 16777216.0f;
}

typedef struct playing {
    motes_emitter emitters[4];
} playing;
static struct {
    int count, parent[4];
    motes_emitter_def defs[4];
} effects[KINDS];
enum {
    SPARKS = 1,
    PUFFS = 2,
    FLASHES = 4
};

static void load(int kind, const motes_scene *scene) {
    motes_world *scratch;
    check(motes_scene_create_world(scene, NULL, &scratch));
    for (uint32_t i = 0; i < 4 && motes_world_emitter(scratch, i).id; i++, effects[kind].count++) {
        motes_emitter emitter = motes_world_emitter(scratch, i);
        motes_emitter_def *def = &effects[kind].defs[i];
        def->size = sizeof *def;
        check(motes_emitter_get(scratch, emitter, def));
        effects[kind].parent[i] = def->parent.id ? 0 : -1;
        const char *name = motes_scene_name(scene, emitter.id);
        def->layers = !strcmp(name, "puff") ? PUFFS : !strcmp(name, "flash") ? FLASHES : SPARKS;
    }
    motes_world_destroy(scratch);
}

static void add_forces(void) {
    DEF(force, def);
    def.layers = SPARKS;
    check(motes_force_add(world, &def, NULL));
    def.type = MOTES_FORCE_DRAG, def.rate = 1.5f, def.layers = PUFFS | FLASHES;
    check(motes_force_add(world, &def, NULL));
    def.type = MOTES_FORCE_CURL_NOISE, def.layers = PUFFS;
    check(motes_force_add(world, &def, NULL));
}

static playing spawn(int kind, motes_vec3 position) {
    playing p = {0};
    for (int i = 0; i < effects[kind].count; i++) {
        motes_emitter_def def = effects[kind].defs[i];
        if (effects[kind].parent[i] >= 0) {
            def.parent = p.emitters[effects[kind].parent[i]];
        } else {
            def.position = position;
        }
        check(motes_emitter_add(world, &def, &p.emitters[i]));
    }
    return p;
}

static int retire(playing p, int kind, double age) {
    for (int i = 0; i < effects[kind].count; i++) {
        motes_emitter_stats stats = {.size = sizeof stats};
        check(motes_emitter_get_stats(world, p.emitters[i], &stats));
        if (stats.particles || (kind == TRAIL && age < 4)) {
            return 0;
        }
    }
    for (int i = effects[kind].count; i-- > 0;) {
        check(motes_emitter_remove(world, p.emitters[i]));
    }
    return 1;
}

static motes_vec3 points[150000];
static uint32_t corners[150000], point_count;

static void quad(motes_vec3 a, motes_vec3 b, motes_vec3 c, motes_vec3 d) {
    const motes_vec3 six[] = {a, b, c, a, c, d};
    for (int i = 0; i < 6; i++, point_count++) {
        points[point_count] = six[i], corners[point_count] = point_count;
    }
}

/* A sine, roughly. A compiler may work out the C library's for itself, to other bits. */
static float wave(double angle) {
    const double turn = angle / 6.283 - floor(angle / 6.283 + 0.5);
    return (float)(16 * turn * (0.5 - fabs(turn)));
}

static motes_vec3 ground(int i, int j) {
    return V((float)i * 0.8f - 60, 0.1f * wave(i * 0.7) * wave(j * 0.5 + 1.57),
             (float)j * 0.8f - 60);
}

static void add_level(void) {
    for (int i = 0; i < 150; i++) {
        for (int j = 0; j < 150; j++) {
            quad(ground(i, j), ground(i, j + 1), ground(i + 1, j + 1), ground(i + 1, j));
        }
    }
    for (int crate = 0; crate < 300; crate++) {
        float x = uniform() * 110 - 55, z = uniform() * 110 - 55, y = -0.4f;
        float X = x + 1 + uniform() * 2, Y = 1 + uniform() * 3, Z = z + 1 + uniform() * 2;
        quad(V(x, Y, z), V(x, Y, Z), V(X, Y, Z), V(X, Y, z));
        quad(V(x, y, z), V(x, Y, z), V(X, Y, z), V(X, y, z));
        quad(V(x, y, Z), V(X, y, Z), V(X, Y, Z), V(x, Y, Z));
        quad(V(x, y, z), V(x, y, Z), V(x, Y, Z), V(x, Y, z));
        quad(V(X, y, z), V(X, Y, z), V(X, Y, Z), V(X, y, Z));
    }
    DEF(geometry, mesh);
    mesh.type = MOTES_GEOMETRY_MESH;
    mesh.points = points, mesh.point_count = point_count;
    mesh.triangles = corners, mesh.triangle_count = point_count / 3;
    DEF(collider, level);
    level.type = MOTES_COLLIDER_GEOMETRY, level.restitution = 0.4f, level.friction = 0.3f;
    check(motes_geometry_add(world, &mesh, &level.geometry));
    check(motes_collider_add(world, &level, NULL));
}

static motes_vec3 actor_at(int actor, double time) {
    const int x = -40 + actor % 6 * 16, z = -40 + actor / 6 * 20;
    return V((float)x + 5 * wave(time + actor + 1.57), 0.95f, (float)z + 5 * wave(time + actor));
}

static motes_collider capsules[ACTORS];

static void add_actors(void) {
    for (int actor = 0; actor < ACTORS; actor++) {
        DEF(collider, def);
        def.type = MOTES_COLLIDER_CAPSULE, def.radius = 0.35f, def.height = 1.1f,
        def.restitution = 0.3f;
        def.position = actor_at(actor, 0);
        check(motes_collider_add(world, &def, &capsules[actor]));
    }
}

static struct {
    playing playing;
    int kind, actor;
    double born;
} live[LIVE];
static int live_count;

static void renew_effects(double now) {
    for (int i = live_count; i-- > 0;) {
        if (retire(live[i].playing, live[i].kind, now - live[i].born)) {
            live[i] = live[--live_count];
        }
    }
    for (int spawned = 0; spawned < 12 && live_count < LIVE; spawned++, live_count++) {
        float u = uniform();
        int kind = u < 0.45f ? MUZZLE : u < 0.88f ? IMPACT : u < 0.94f ? TRAIL : EXPLOSION;
        int actor = (int)(uniform() * ACTORS);
        motes_vec3 at = actor_at(actor, now);
        if (kind != TRAIL) {
            at.x += uniform() * 4 + 1, at.z += uniform() * 4, at.y = kind == IMPACT ? 0.4f : 1.5f;
        }
        live[live_count].playing = spawn(kind, at), live[live_count].kind = kind;
        live[live_count].actor = actor, live[live_count].born = now;
    }
}

static void move_actors(double now, double h) {
    for (int i = 0; i < live_count; i++) {
        if (live[i].kind == TRAIL) {
            check(motes_move(world, live[i].playing.emitters[0].id,
                             actor_at(live[i].actor, now + h), NULL, h));
        }
    }
    for (int actor = 0; actor < ACTORS; actor++) {
        check(motes_move(world, capsules[actor].id, actor_at(actor, now + h), NULL, h));
    }
}

/* FNV-1a. */
static uint64_t mix(uint64_t hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3u;
    }
    return hash;
}

static uint64_t draw(uint64_t hash) {
    static struct {
        motes_vec3 position;
        float radius;
        uint8_t color[4];
    } vertices[VERTICES];
    static motes_event events[EVENTS];
    const motes_vertex_field fields[] = {
        {MOTES_DRAW_POSITION, 0}, {MOTES_DRAW_RADIUS, 12}, {MOTES_DRAW_RGBA8, 16}};
    DEF(export, layout);
    layout.fields = fields, layout.field_count = 3, layout.stride = sizeof *vertices;
    motes_query all;
    motes_query_init(&all, sizeof all);
    all.count = VERTICES;
    uint64_t event_count, vertex_count;
    motes_bounds bounds;
    check(motes_events_take(world, events, sizeof *events, EVENTS, &event_count, NULL));
    check(motes_particles_export(world, &all, &layout, vertices, &vertex_count, &bounds));
    hash = mix(hash + motes_world_hash(world), events, event_count * sizeof *events);
    return mix(hash, vertices, vertex_count * sizeof *vertices);
}

int main(int argc, char **argv) {
    if (argc != 4) {
        (void)fprintf(stderr, "Usage: motes_game FRAMES ISA THREADS\n");
        return EXIT_FAILURE;
    }
    DEF(time, time);
    time.budget = 0; /* or a slow build would drop steps */
    DEF(world, world_def);
    world_def.time = &time;
    while (motes_isa_name((motes_isa)world_def.isa) &&
           strcmp(motes_isa_name((motes_isa)world_def.isa), argv[2]) != 0) {
        world_def.isa++;
    }
    world_def.threads = (uint32_t)strtoul(argv[3], NULL, 10);
    check(motes_world_create(&world_def, &world));
    for (int kind = 0; kind < KINDS; kind++) {
        motes_scene *scene;
        check(motes_scene_load(files[kind], NULL, 0, &scene));
        load(kind, scene);
        motes_scene_destroy(scene);
    }
    add_forces();
    add_level();
    add_actors();

    uint64_t hash = 0;
    const double h = 1.0 / 60;
    for (int frame = 0; frame < strtol(argv[1], NULL, 10); frame++) {
        renew_effects(frame * h);
        move_actors(frame * h, h);
        check(motes_world_advance(world, h, NULL));
        hash = draw(hash);
    }
    printf("%016llx\n", (unsigned long long)hash);
    motes_world_destroy(world);
    return EXIT_SUCCESS;
}
