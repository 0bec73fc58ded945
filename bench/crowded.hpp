// Worlds with many emitters or many colliders, beside the same particles without them.
#ifndef MOTES_BENCH_CROWDED_HPP
#define MOTES_BENCH_CROWDED_HPP

#include "workloads.hpp"

#include <cmath>

namespace bench {

// A hundred spheres, boxes and capsules in a ring, well beyond the fountain's reach.
inline void surround_with_colliders(World &world) {
    for (uint32_t i = 0; i < 100; i++) {
        auto angle = static_cast<float>(i);
        motes_collider_def def;
        motes_collider_def_init(&def, sizeof def);
        def.type = MOTES_COLLIDER_SPHERE + i % 3;
        def.position = {20 * std::cos(angle), static_cast<float>(i % 7), 20 * std::sin(angle)};
        require(motes_collider_add(world.get(), &def, nullptr));
    }
}

// Replaces the scene's one emitter with `emitters` copies that share 200,000 particles.
inline void split_emitter(World &world, motes_emitter original, uint32_t emitters) {
    const uint32_t each = 200000 / emitters;
    motes_emitter_def def;
    motes_emitter_def_init(&def, sizeof def);
    require(motes_emitter_get(world.get(), original, &def));
    require(motes_emitter_remove(world.get(), original));
    def.count = def.count > 0 ? each : 0;
    def.rate = def.rate > 0 ? 2.0 * each / (def.life.min + def.life.max) : 0;
    for (uint32_t i = 0; i < emitters; i++) {
        require(motes_emitter_add(world.get(), &def, nullptr));
    }
}

} // namespace bench

#endif
