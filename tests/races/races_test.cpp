// For ThreadSanitizer (.ci/run threads). That build shares out even the smallest job, since these
// worlds would otherwise stay on one thread.
#include "support/rules.hpp"
#include "support/scenes.hpp"

#include <thread>

namespace {

motes_world_def on_three_threads(motes_world_def def) {
    def.threads = 3;
    return def;
}

std::vector<motes_vec3> read_everything(const motes_world *world) {
    auto stats = sized<motes_world_stats>();
    std::vector<char> saved(motes_snapshot_size(world));
    bool failed = motes_world_get_stats(world, &stats) != MOTES_OK;
    std::vector<motes_vec3> drawn(stats.particles);
    motes_bounds bounds{};
    failed = failed || motes_particles_draw(world, drawn.data(), 0, drawn.size(), nullptr) ||
             motes_particles_bounds(world, nullptr, &bounds) ||
             motes_snapshot_save(world, saved.data(), saved.size(), nullptr) ||
             motes_world_hash(world) == 0;
    return failed ? std::vector<motes_vec3>{} : drawn;
}

void build_heap(Sim &sim) {
    const motes_contacts_def contacts = made_by(motes_contacts_def_init);
    ok(motes_world_set_contacts(sim, &contacts));
    motes_emitter_def def = fountain_def(2000);
    def.shape = MOTES_SHAPE_BOX;
    def.extent = {12, 2, 12};
    def.count = 9000;
    def.radius = {0.1F, 0.15F};
    def.life = {0.01F, 2};
    def.events = MOTES_EVENT_COLLISION | MOTES_EVENT_DEATH;
    sim.add(def);
    sim.gravity();
    sim.plane(0.2F, 0.5F);
}

} // namespace

TEST_CASE("the golden scenes have no races") {
    for (const Scene &scene : golden_scenes()) {
        INFO(scene.name);
        Sim sim(on_three_threads(scene.world()));
        scene.build(sim);
        sim.step(scene.last_step);
        CHECK(sim.hash() == scene.hashes[1]);
    }
}

TEST_CASE("contacts, searches and two readers at once have no races") {
    Sim sim(on_three_threads(world_def()));
    build_heap(sim);
    sim.step(4);

    motes_neighbors *neighbors = nullptr;
    ok(motes_neighbors_create(sim, &neighbors));
    ok(motes_neighbors_update(neighbors, {}, 0.5F));
    const std::vector<motes_vec3> points = sim.read<motes_vec3>(MOTES_POSITION, query_of(500));
    std::vector<uint32_t> counts(points.size());
    std::vector<motes_neighbor> found(points.size());
    ok(motes_neighbors_nearest(neighbors, points.data(), points.size(), 1, 1, counts.data(),
                               found.data()));
    CHECK(found.back().distance == 0);
    motes_neighbors_destroy(neighbors);

    std::vector<motes_vec3> theirs;
    std::thread reader([&] { theirs = read_everything(sim); });
    const std::vector<motes_vec3> ours = read_everything(sim);
    reader.join();
    CHECK(ours.size() > 8000);
    CHECK((ours == theirs));
}

TEST_CASE("rules have no races") {
    const auto play = [](const motes_world_def &host) {
        Sim sim(host);
        sim.gravity();
        sim.plane(0.5F);
        motes_emitter_def def = fountain_def(30000);
        def.position.y = 0.1F;
        def.velocity.min.y = -4;
        def.count = 8500; // three tiles
        add_ruled(sim, def, busy_rules());
        sim.step(3);
        def.parent = motes_world_emitter(sim, 0);
        def.rate = 0;
        def.count = 1;
        def.triggers = MOTES_EVENT_DEATH;
        def.inherit_color = 1;
        add_ruled(sim, def, busy_rules());
        sim.step(3);
        return std::pair{sim.hash(), sim.read(MOTES_DRAW_COLOR, 0.5)};
    };
    motes_world_def alone = world_def();
    alone.threads = 1;
    CHECK((play(on_three_threads(alone)) == play(alone)));
}

// The stage expects a report from this, or else the silence of the others would mean nothing.
TEST_CASE("a force that writes to one place from every thread", "[.racy]") {
    Sim sim(on_three_threads(world_def()));
    for (int i = 0; i < 6; i++) {
        sim.particle({});
    }
    int calls = 0;
    static size_t size = sizeof calls;
    ok(motes_force_set_callback(
        sim, sim.add(force_def(MOTES_FORCE_CUSTOM)),
        [](void *user, const motes_force_tile *) {
            std::memset(user, 1, size); // a call that the sanitizer sees, unlike this file's code
            std::this_thread::sleep_for(std::chrono::milliseconds(5));
        },
        &calls));
    sim.step(2);
    CHECK(calls > 0);
}
