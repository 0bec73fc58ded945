// Events reach the host's queue in one order, however many threads report them.
#include "support/sim.hpp"

#include <cstring>

namespace event_report {

struct Heard {
    std::vector<motes_event> events;
    uint64_t lost = 0;
};

// The host takes fewer than come, so a small queue both wraps round and overflows.
Heard heard_with(uint32_t threads, uint32_t capacity, uint64_t steps_at_once) {
    motes_world_def world = world_def();
    world.threads = threads;
    world.event_capacity = capacity;
    Sim sim(world);
    sim.plane(1);
    motes_emitter_def def = emitter_def();
    def.count = 40000;
    def.rate = 300000;
    def.position = {0, 0.1F, 0};
    def.velocity = {{0, -4, 0}, {1, 0, 1}};
    def.life = {0.01F, 0.3F};
    def.events = MOTES_EVENT_BIRTH | MOTES_EVENT_COLLISION | MOTES_EVENT_DEATH;
    sim.add(def);
    Heard heard;
    for (int pass = 0; pass < 6; pass++) {
        sim.step(steps_at_once);
        std::vector<motes_event> taken(size_t{capacity} * 2 / 3);
        uint64_t count = 0;
        uint64_t lost = 0;
        ok(motes_events_take(sim, taken.data(), sizeof taken[0], taken.size(), &count, &lost));
        taken.resize(count);
        heard.events.insert(heard.events.end(), taken.begin(), taken.end());
        heard.lost += lost;
    }
    return heard;
}

} // namespace event_report

TEST_CASE("threads report the same events, and lose the same") {
    const uint32_t capacity = GENERATE(10000U, 200000U);
    const uint64_t steps_at_once = GENERATE(1U, 3U);
    const auto alone = event_report::heard_with(1, capacity, steps_at_once);
    const auto shared = event_report::heard_with(3, capacity, steps_at_once);
    CHECK((alone.lost > 0) == (capacity == 10000));
    CHECK(shared.lost == alone.lost);
    REQUIRE(shared.events.size() == alone.events.size());
    const auto bytes = [](const event_report::Heard &heard) {
        return static_cast<const void *>(heard.events.data());
    };
    CHECK(std::memcmp(bytes(shared), bytes(alone), alone.events.size() * sizeof(motes_event)) == 0);
}
