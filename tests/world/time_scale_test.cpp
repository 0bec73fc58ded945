// Particles whose clock is not the world's.
#include "support/sim.hpp"

#include <algorithm>

TEST_CASE("the drawn velocity is the rate at which a particle moves in the world's time") {
    motes_world_def def = world_def();
    def.isa = GENERATE(from_range(available_isas()));
    Sim sim(def);
    motes_emitter_def slow = emitter_def();
    slow.count = 37;
    slow.velocity = {{-3, -3, -3}, {3, 3, 3}};
    slow.time_scale = GENERATE(0.25F, 1.0F, 0.0F);
    sim.add(slow);
    const auto own = sim.read(MOTES_VELOCITY);
    for (uint64_t id = 0, scaled = GENERATE(0U, 30U); id < scaled; id++) {
        sim.write(id, MOTES_TIME_SCALE, static_cast<float>(id % 4));
    }
    const auto drawn = sim.read(MOTES_DRAW_VELOCITY);
    sim.step(60);
    const auto moved = sim.read(MOTES_POSITION);
    for (size_t i = 0; i < moved.size(); i++) {
        CHECK(distance(drawn[i], moved[i]) <= 1e-5 * distance(moved[i]));
    }
    CHECK(sim.read(MOTES_VELOCITY) == own);
}
