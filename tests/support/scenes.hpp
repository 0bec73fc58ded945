// Scenes that between them reach every kernel, with their hashes after step 3 and the last step.
// A change to a hash is a change to users' results, and belongs in the changelog.
#ifndef MOTES_TESTS_SUPPORT_SCENES_HPP
#define MOTES_TESTS_SUPPORT_SCENES_HPP

#include "support/shapes.hpp"
#include "support/sim.hpp"

struct Scene {
    const char *name;
    motes_integrator integrator;
    uint64_t capacity;
    uint64_t last_step;
    std::vector<uint64_t> hashes;
    void (*build)(Sim &sim);

    motes_world_def world() const {
        motes_world_def def = world_def();
        def.seed = 7;
        def.integrator = integrator;
        def.capacity = capacity;
        return def;
    }
};

inline void build_fountain(Sim &sim) {
    sim.add(fountain_def(5003));
    sim.gravity();
    sim.drag(0.1F, {1, 0, 0});
    sim.plane(0.5F, 0.2F);
}

inline void build_free_flight(Sim &sim) {
    motes_emitter_def def = fountain_def(333);
    def.shape = MOTES_SHAPE_BOX;
    def.count = 1001;
    sim.add(def);
    def.time_scale = 0.4F;
    sim.add(def);
    sim.gravity();
    sim.drag(0.3F);
}

inline void build_agents(Sim &sim) {
    motes_emitter_def def = emitter_def();
    def.shape = MOTES_SHAPE_DISC;
    def.outer_radius = 4;
    def.count = 170;
    def.rate = 50;
    def.life = {0.1F, 2};
    def.radius = {0.1F, 0.2F};
    def.agent.type = MOTES_AGENT_WALKER;
    def.agent.goal_type = MOTES_GOAL_MIRROR;
    def.agent.speed = {1, 2};
    def.agent.neighbors = 6;
    def.agent.max_acceleration = 20;
    sim.add(def);
    def.shape = MOTES_SHAPE_SPHERE;
    def.count = 60;
    def.time_scale = 1.5F;
    def.agent.type = MOTES_AGENT_FLOCK;
    sim.add(def);
    sim.add(collider_def(MOTES_COLLIDER_CAPSULE));
}

// Walkers on a ring of floor with a ramp and a gate, and some beside it on a step.
inline void build_routes(Sim &sim) {
    const motes_vec3 points[] = {{-4, 0, -4},    {4, 1, -4},    {4, 1, 4},    {-4, 0, 4},
                                 {-1, 0.4F, -1}, {1, 0.6F, -1}, {1, 0.6F, 1}, {-1, 0.4F, 1}};
    const uint32_t corners[] = {0, 1, 5, 4, 1, 2, 6, 5, 2, 3, 7, 6, 3, 0, 4, 7},
                   sizes[] = {4, 4, 4, 4};
    motes_geometry_def ring = made_by(motes_geometry_def_init);
    ring.type = MOTES_GEOMETRY_WALKABLE;
    ring.points = points;
    ring.point_count = std::size(points);
    ring.triangles = corners;
    sim.gravity();
    sim.plane(0, 0.5F, {0, -0.1F, 0});
    motes_navigation_def navigation = made_by(motes_navigation_def_init);
    navigation.work = 30;
    ok(motes_geometry_add_polygons(sim, &ring, sizes, std::size(sizes), &navigation.surface));
    ok(motes_world_set_navigation(sim, &navigation));
    motes_collider_def gate = collider_def(MOTES_COLLIDER_BOX);
    gate.position = {2.5F, 1, 2.5F};
    gate.extent = {5, 3, 0.1F};
    gate.rotation = {0, -0.38268343F, 0, 0.92387953F};
    sim.add(gate);
    gate.position = {-5.5F, -0.3F, 0};
    gate.extent = {1, 1, 3};
    gate.velocity = {0, 0, 0.5F};
    sim.add(gate);
    motes_emitter_def def = emitter_def();
    def.shape = MOTES_SHAPE_BOX;
    def.position = {-1, 1, 0};
    def.extent = {11, 0, 8};
    def.count = 110;
    def.rate = 30;
    def.life = {0.3F, 3};
    def.radius = {0.15F, 0.2F};
    def.events = MOTES_EVENT_ARRIVAL | MOTES_EVENT_UNREACHABLE;
    def.agent.type = MOTES_AGENT_WALKER;
    def.agent.goal_type = MOTES_GOAL_MIRROR;
    def.agent.speed = {1, 3};
    sim.add(def);
}

inline void build_funnel(Sim &sim) {
    motes_emitter_def def = fountain_def(200);
    def.count = 300;
    def.life = {1, 4};
    def.radius = {0, 0.1F};
    sim.add(def);
    sim.gravity();
    sim.plane(0.6F, 0.1F, {}, {1, 1, 0});
    sim.plane(0, 0.3F, {}, {-1, 2, 0.5F});
    sim.plane(0.2F, 0, {0, 0, 1}, {0, 0, -1});
    sim.plane(0.2F, 0, {0, 0, -1}, {0, 0.1F, 1});
}

inline void build_overflow(Sim &sim) {
    motes_emitter_def def = fountain_def(4000);
    def.capacity = 700;
    sim.add(def);
    sim.add(fountain_def(900));
    sim.add(fountain_def(13));
    sim.gravity();
}

inline void build_personal(Sim &sim) {
    motes_emitter_def def = fountain_def(100);
    def.count = 301;
    def.mass = {1, 3};
    sim.add(def);
    sim.spring(9);
    sim.drag(2);
    sim.plane(0.8F, 0.1F);
    for (uint64_t id = 0; id < 300; id += 7) {
        sim.write(id, MOTES_TIME_SCALE, static_cast<float>(id % 5) / 2);
        sim.write(id + 1, MOTES_FORCE, motes_vec3{3, -4, static_cast<float>(id)});
    }
}

// A cloth that tears and loses particles, a hub with more links than colours, and every type.
inline void build_rigging(Sim &sim) {
    motes_emitter_def def = emitter_def();
    def.life = {0.5F, 9};
    def.mass = {0.5F, 2};
    def.velocity = {{-1, -1, -1}, {1, 1, 1}};
    motes_cloth_def cloth = made_by(motes_cloth_def_init);
    cloth.emitter = sim.add(def);
    cloth.columns = 9;
    cloth.rows = 7;
    cloth.pins = MOTES_PIN_TOP;
    cloth.shear = 300;
    cloth.damping = 1;
    ok(motes_cloth_add(sim, &cloth, nullptr, nullptr));
    cloth.position.z = 1;
    cloth.break_impulse = 2;
    ok(motes_cloth_add(sim, &cloth, nullptr, nullptr));
    std::vector<motes_link_def> links(40, made_by(motes_link_def_init));
    for (uint32_t i = 0; i < links.size(); i++) {
        links[i].type = MOTES_LINK_ROPE + (i < 4 ? i + 1 : 0);
        links[i].a = 80 + i;
        links[i].b = 58;
        links[i].limits = {-0.5F, 1.5F};
    }
    ok(motes_links_add(sim, links.data(), links.size(), nullptr));
    sim.gravity();
}

// Contacts of every kind: three levels of size, groups, bounces, a crush, links and a moving wall.
inline void build_rubble(Sim &sim) {
    motes_contacts_def contacts = made_by(motes_contacts_def_init);
    contacts.restitution = 0.3F;
    contacts.substeps = 3;
    ok(motes_world_set_contacts(sim, &contacts));
    motes_emitter_def def = fountain_def(60);
    def.count = 40;
    def.radius = {0.02F, 0.06F};
    def.mass = {0.5F, 2};
    sim.add(def);
    def = emitter_def();
    def.shape = MOTES_SHAPE_BOX;
    def.position = {0, 0.6F, 0};
    def.count = 60;
    def.radius = {0.05F, 0.2F};
    def.contact_group = 2;
    sim.add(def);
    def.count = 0;
    def.radius = {0.1F, 0.1F};
    def.contact_mask = 1;
    motes_cloth_def chain = made_by(motes_cloth_def_init);
    chain.emitter = sim.add(def);
    chain.position = {0, 1.5F, 0};
    chain.columns = 5;
    chain.pins = MOTES_PIN_TOP_LEFT;
    ok(motes_cloth_add(sim, &chain, nullptr, nullptr));
    sim.gravity();
    sim.plane(0.2F, 0.5F);
    motes_collider_def broom = collider_def(MOTES_COLLIDER_BOX);
    broom.position = {-1.5F, 0, 0};
    broom.velocity = {1, 0, 0};
    sim.add(broom);
}

// Water and honey of two sizes, poured from a point onto balls in a tank that moves.
inline void build_spill(Sim &sim) {
    const motes_contacts_def contacts = made_by(motes_contacts_def_init);
    ok(motes_world_set_contacts(sim, &contacts));
    motes_emitter_def def = emitter_def();
    def.shape = MOTES_SHAPE_BOX;
    def.position = {0, 0.5F, 0};
    def.count = 4;
    def.radius = {0.05F, 0.3F};
    sim.add(def);
    ok(motes_material_preset("water", &def.material));
    def.count = 90;
    def.radius = {0.1F, 0.1F};
    sim.add(def);
    ok(motes_material_preset("honey", &def.material));
    def.shape = MOTES_SHAPE_POINT;
    def.position = {0, 1, 0};
    def.count = 70;
    def.rate = 60;
    def.life = {0.2F, 1};
    def.radius = {0.12F, 0.12F};
    sim.add(def);
    sim.gravity();
    motes_collider_def tank = collider_def(MOTES_COLLIDER_BOX);
    tank.container = 1;
    tank.position = {0, 0.6F, 0};
    tank.extent = {1.4F, 1.4F, 1.4F};
    tank.velocity = {0.5F, 0, 0};
    sim.add(tank);
}

// A spring far too stiff for its step, so that particles overflow at different ages.
inline void build_blow_up(Sim &sim) {
    sim.add(fountain_def(700));
    sim.spring(30000);
}

// Drag alone, until velocities are snapped to zero.
inline void build_treacle(Sim &sim) {
    motes_emitter_def def = fountain_def(50);
    def.life = {INFINITY, INFINITY};
    sim.add(def);
    sim.drag(25);
    ok(motes_world_reserve(sim, 24)); // the whole run, so that stepping need not allocate
}

// Every type of force at once, some of them faded, on one of two emitters.
inline void build_weather(Sim &sim) {
    motes_emitter_def def = fountain_def(200);
    def.count = 101;
    sim.add(def);
    def.layers = 2;
    sim.add(def);
    sim.plane(0.3F, 0.1F);
    sim.write(5, MOTES_TIME_SCALE, 0.5F);
    const motes_vec3 nodes[8] = {{1, 2, 3}, {-4, 0, 1}, {},         {2, 2, -5},
                                 {0, 7, 0}, {},         {3, -1, 1}, {-2, 0, 0}};
    motes_geometry_def grid = {sizeof grid,
                               MOTES_GEOMETRY_VECTOR_GRID,
                               {2, 2, 2},
                               {2, 3, 2},
                               0,
                               0,
                               nullptr,
                               nodes,
                               nullptr,
                               nullptr,
                               0};
    motes_force_def force = force_def(MOTES_FORCE_GRAVITY);
    ok(motes_geometry_add(sim, &grid, &force.geometry));
    force.position = {0.2F, 1.1F, 0};
    force.wind = {1, 0, -1};
    force.rate = 0.3F;
    force.octaves = 2;
    force.evolution = 1.7F;
    force.max_speed = 3;
    force.softening = 0.01F;
    for (uint32_t n = 0; n < 2 * MOTES_FORCE_CUSTOM; n++) {
        force.type = n / 2;
        force.decay = n % 3;
        force.outer_radius = n % 2 ? 2 : 0;
        force.layers = n % 2 ? 2 : 3;
        sim.add(force);
    }
}

// The cores of attractors and vortices, and particles that pass under a heightfield.
inline void build_close_passes(Sim &sim) {
    motes_emitter_def def = fountain_def(200);
    def.count = 101;
    sim.add(def);
    def.layers = 2;
    sim.add(def);
    sim.write(5, MOTES_TIME_SCALE, 3.0F);
    sim.gravity();
    for (uint32_t n = 0; n < 6; n++) {
        motes_force_def force = force_def(n % 2 ? MOTES_FORCE_VORTEX : MOTES_FORCE_ATTRACTOR);
        force.position = {0.2F, 1.1F, 0};
        force.strength = n == 2 ? -3 : 8;
        force.decay = n / 2;
        force.layers = 1;
        sim.add(force);
    }
    Shape shape = terrain(3, 2, [](float x, float) { return 0.2F * x; });
    shape = shape.as(MOTES_GEOMETRY_HEIGHTFIELD);
    motes_geometry_def geometry = shape.def();
    motes_collider_def ground = collider_def(MOTES_COLLIDER_GEOMETRY);
    ok(motes_geometry_add(sim, &geometry, &ground.geometry));
    ground.position = {1.2F, 1.5F, 0};
    sim.add(ground);
}

inline void build_obstacles(Sim &sim) {
    motes_emitter_def def = fountain_def(700);
    def.radius = {0, 0.05F};
    def.spin = {{-3, -3, -3}, {3, 3, 3}};
    sim.add(def);
    def.layers = 2;
    def.rate = 200;
    sim.add(def);
    sim.gravity();
    uint32_t made = 0;
    for (motes_collider_type type :
         {MOTES_COLLIDER_SPHERE, MOTES_COLLIDER_BOX, MOTES_COLLIDER_CAPSULE}) {
        motes_collider_def collider = collider_def(type);
        collider.rotation = {1, 2, 3, 4};
        collider.restitution = 0.5F;
        collider.friction = 0.25F;
        collider.container = 1;
        collider.radius = 2.5F;
        collider.extent = {4, 4, 4};
        collider.layers = 1 + made % 2;
        sim.add(collider);
        collider = collider_def(type);
        collider.radius = 0.5F;
        collider.position = {static_cast<float>(made) - 1, -0.5F, 0};
        collider.response = ++made;
        collider.layers = made == MOTES_RESPONSE_STICK ? 2 : 3;
        sim.add(collider);
    }
}

inline void build_machinery(Sim &sim) {
    build_obstacles(sim);
    motes_collider_def paddle = collider_def(MOTES_COLLIDER_BOX);
    paddle.extent = {3, 0.125F, 1};
    paddle.angular_velocity = {0, 1, 4};
    paddle.friction = 0.5F;
    sim.add(paddle);
    paddle.response = MOTES_RESPONSE_STICK;
    paddle.layers = 2;
    const motes_key keys[] = {{0, {0, 2, 0}, MOTES_BLEND_EASE}, {1, {0, 1, 1}, MOTES_BLEND_LINEAR}};
    ok(motes_animate(sim, sim.add(paddle).id, "position", keys, 2));
}

inline void build_meshes(Sim &sim) {
    motes_emitter_def def = fountain_def(300);
    def.radius = {0, 0.05F};
    def.life = {1, 2};
    sim.add(def);
    sim.gravity();
    Shape dish = terrain(32, 8, [](float x, float z) { return (x * x + std::abs(z)) / 8; });
    for (const Shape &shape :
         {dish.as(MOTES_GEOMETRY_HEIGHTFIELD), ball(2).as(MOTES_GEOMETRY_HULL), cube(3)}) {
        motes_geometry_def geometry = shape.def();
        motes_collider_def collider = collider_def(MOTES_COLLIDER_GEOMETRY);
        ok(motes_geometry_add(sim, &geometry, &collider.geometry));
        collider.restitution = collider.friction = 0.25F;
        if (shape.type != MOTES_GEOMETRY_HEIGHTFIELD) {
            collider.position = {shape.type == MOTES_GEOMETRY_HULL ? 0.75F : -1.25F, 1, 0};
            collider.angular_velocity = {0, 0.5F, 1};
        }
        sim.add(collider);
    }
}

inline void build_shapes(Sim &sim) {
    motes_emitter_def def = fountain_def(61);
    def.rotation = {1, 2, 3, 4};
    def.speed = {1, 2};
    def.spread = 0.75F;
    def.tumble = 2;
    def.density = 9;
    def.inherit_velocity = 0.5F;
    def.counts[0] = def.counts[2] = 5;
    def.jitter = 0.125F;
    def.bursts[0] = {0, 0.25, 11, 0};
    def.prewarm = 0.25;
    const motes_key path[] = {
        {0, {0, 0, 0}, MOTES_BLEND_EASE}, {1, {4, 1, 0}, MOTES_BLEND_HOLD}, {1.5, {0, 9, 0}, 0}};
    const motes_key rate[] = {{0.5, {10}, 0}, {1.5, {300}, 0}};
    sim.drag(0.5F);
    for (def.shape = MOTES_SHAPE_POINT; def.shape <= MOTES_SHAPE_GRID; def.shape++) {
        motes_emitter emitter = sim.add(def);
        ok(motes_animate(sim, emitter.id, def.shape % 2 ? "position" : "rate",
                         def.shape % 2 ? path : rate, 2 + def.shape % 2));
    }
}

inline void build_fireworks(Sim &sim) {
    motes_emitter_def def = fountain_def(20);
    def.parent = sim.add(def);
    def.triggers = MOTES_EVENT_DEATH | MOTES_EVENT_COLLISION;
    def.count = 30;
    def.position = {};
    def.capacity = 700;
    def.parent = sim.add(def);
    def.triggers = MOTES_EVENT_BIRTH;
    def.count = 1;
    def.rate = 2;
    def.capacity = 0;
    sim.add(def);
    sim.gravity();
    sim.plane(0.25F, 0.25F);
}

inline const std::vector<Scene> &golden_scenes() {
    static const std::vector<Scene> scenes = {
        {"fountain",
         MOTES_SEMI_IMPLICIT,
         0,
         200,
         {0x7ab51ca078dc7c73, 0xb0880f3398b972c5},
         build_fountain},
        {"free flight",
         MOTES_SEMI_IMPLICIT,
         0,
         130,
         {0x2ce3cd352d10c701, 0xf82f8a00b8ef37f0},
         build_free_flight},
        {"free flight, explicit",
         MOTES_EXPLICIT_EULER,
         0,
         130,
         {0x23b095876ef0ebb, 0xed445824e1fb141e},
         build_free_flight},
        {"free flight, velocity Verlet",
         MOTES_VELOCITY_VERLET,
         0,
         130,
         {0x1f9fe825f14589f5, 0xc3634d22eeebcaa1},
         build_free_flight},
        {"free flight, position Verlet",
         MOTES_POSITION_VERLET,
         0,
         130,
         {0xfc46efefd6ee78e1, 0x549ec4fab4f1d6aa},
         build_free_flight},
        {"funnel",
         MOTES_SEMI_IMPLICIT,
         0,
         200,
         {0x99c425d1014b1e51, 0xe9abe2417c936e4d},
         build_funnel},
        {"funnel, explicit",
         MOTES_EXPLICIT_EULER,
         0,
         130,
         {0xe2a4ff789ec19530, 0xb127cfaa0849fddf},
         build_funnel},
        {"funnel, velocity Verlet",
         MOTES_VELOCITY_VERLET,
         0,
         130,
         {0x1df2f13f113c984b, 0xa60e76eba2c4cdd0},
         build_funnel},
        {"funnel, position Verlet",
         MOTES_POSITION_VERLET,
         0,
         130,
         {0x3d24e6a473db1a3, 0xde1bcd960c2b0bec},
         build_funnel},
        {"overflow",
         MOTES_SEMI_IMPLICIT,
         1300,
         200,
         {0x9e232e81936c6a31, 0x66fea26914669e46},
         build_overflow},
        {"personal",
         MOTES_VELOCITY_VERLET,
         0,
         130,
         {0xc1bf774a07576f0c, 0xd60f12038849c109},
         build_personal},
        {"personal, position Verlet",
         MOTES_POSITION_VERLET,
         0,
         130,
         {0x58ec621c4460ac0f, 0x562c4ef9a05112e9},
         build_personal},
        {"weather",
         MOTES_SEMI_IMPLICIT,
         0,
         70,
         {0xfb9b032f51c0acd, 0x4bbf900f4487cca4},
         build_weather},
        {"weather, velocity Verlet",
         MOTES_VELOCITY_VERLET,
         0,
         70,
         {0x12e5af35aee59a2c, 0x3b251764cb477e57},
         build_weather},
        {"weather, position Verlet",
         MOTES_POSITION_VERLET,
         0,
         70,
         {0xaf9f0da693378472, 0x7c94d882040710f},
         build_weather},
        {"close passes",
         MOTES_SEMI_IMPLICIT,
         0,
         70,
         {0xaf1d4efe97327abc, 0xc5e4b22c97d95100},
         build_close_passes},
        {"close passes, explicit",
         MOTES_EXPLICIT_EULER,
         0,
         70,
         {0xd2f7d1a4e3dd21e2, 0x1c60417d71f4f71b},
         build_close_passes},
        {"obstacles",
         MOTES_SEMI_IMPLICIT,
         0,
         100,
         {0x16804a433ca6b93b, 0xea208e671524b55b},
         build_obstacles},
        {"meshes",
         MOTES_SEMI_IMPLICIT,
         0,
         100,
         {0x5132afeac5d3795, 0x1a12b499e046210b},
         build_meshes},
        {"obstacles, explicit",
         MOTES_EXPLICIT_EULER,
         0,
         70,
         {0x1b8a17c8d6ef8004, 0x707a12726674418},
         build_obstacles},
        {"machinery",
         MOTES_VELOCITY_VERLET,
         0,
         70,
         {0x1e26f27155386e2, 0x7e764dd8bcdc036},
         build_machinery},
        {"shapes",
         MOTES_SEMI_IMPLICIT,
         0,
         130,
         {0xbb52b119b6e29ca8, 0x8c56bb9c0fb6a1b5},
         build_shapes},
        {"fireworks",
         MOTES_SEMI_IMPLICIT,
         0,
         130,
         {0xec873a485c65aab9, 0x6d95861555a6e98b},
         build_fireworks},
        {"rigging",
         MOTES_SEMI_IMPLICIT,
         0,
         60,
         {0xbbe9127989e99f29, 0x43568e19c8672240},
         build_rigging},
        {"rubble",
         MOTES_SEMI_IMPLICIT,
         0,
         50,
         {0x1b8f512783a4a0b6, 0x62083f701499c049},
         build_rubble},
        {"spill",
         MOTES_SEMI_IMPLICIT,
         0,
         25,
         {0x247ac7f6119f48cb, 0x8ca169fd91427bc9},
         build_spill},
        {"blow-up",
         MOTES_SEMI_IMPLICIT,
         0,
         130,
         {0x58d189ac5cb7897d, 0x15b427fba59d48bd},
         build_blow_up},
        {"agents",
         MOTES_SEMI_IMPLICIT,
         0,
         24,
         {0x41fd57211e28c2e0, 0x60194d634c92e5da},
         build_agents},
        {"routes",
         MOTES_SEMI_IMPLICIT,
         0,
         45,
         {0x25207f2a2dcbc2db, 0xa7e79f2554855f5d},
         build_routes},
        {"treacle",
         MOTES_SEMI_IMPLICIT,
         0,
         1400,
         {0x2324ac4993e76fb9, 0x67c207ce70e9e61d},
         build_treacle},
    };
    return scenes;
}

#endif
