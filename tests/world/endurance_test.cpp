// Long runs. MOTES_ENDURANCE_STEPS=10000000 runs them for longer, and prints what each tenth cost.
#include "support/heap.hpp"

#include <ctime>
#include <iostream>

namespace {

void endure(const std::function<void(Sim &)> &build) {
    const char *wanted = std::getenv("MOTES_ENDURANCE_STEPS");
    const uint64_t tenth = (wanted ? std::stoull(wanted) : 5000) / 10;
    Heap heap;
    Sim sim(heap.world());
    build(sim);
    const Heap at_first = heap;
    size_t first_size = 0;
    for (int part = 0; part < 10; part++) {
        const std::clock_t start = std::clock();
        for (uint64_t step = 0; step < tenth; step++) {
            sim.step();
        }
        const size_t size = motes_snapshot_size(sim);
        first_size = part == 0 ? size : first_size;
        CHECK(size < first_size + first_size / 2);
        if (wanted) {
            std::cout << 1e9 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC /
                             static_cast<double>(tenth)
                      << " ns a step, " << heap.held << " bytes, " << sim.stats().particles
                      << " alive of " << sim.stats().born << "\n";
        }
    }
    CHECK(heap.calls == at_first.calls);
    CHECK(heap.held == at_first.held);
    CHECK(sim.stats().born > tenth);
    CHECK(sim.stats().particles < 200);
    CHECK(sim.stats().refused == 0);
}

} // namespace

TEST_CASE("births and deaths go on in the same memory") {
    endure([](Sim &sim) {
        motes_emitter_def def = fountain_def(30);
        def.events = MOTES_EVENT_DEATH; // that nobody takes
        def.parent = sim.add(def);
        def.triggers = MOTES_EVENT_DEATH;
        def.count = 1;
        def.rate = 0;
        sim.add(def);
        sim.gravity();
        sim.plane(0.5F, 0.2F);
    });
}

TEST_CASE("bodies and agents come and go in the same memory") {
    endure([](Sim &sim) {
        const motes_contacts_def contacts = made_by(motes_contacts_def_init);
        ok(motes_world_set_contacts(sim, &contacts));
        motes_emitter_def def = fountain_def(6);
        def.radius = {0.2F, 0.2F};
        sim.add(def);
        def.agent.type = MOTES_AGENT_FLOCK;
        sim.add(def);
        sim.gravity();
        sim.plane(0.5F, 0.2F);
    });
}
