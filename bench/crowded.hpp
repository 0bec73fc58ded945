// Worlds with many emitters or many colliders, beside the same particles without them.
#ifndef MOTES_BENCH_CROWDED_HPP
#define MOTES_BENCH_CROWDED_HPP

#include "workloads.hpp"

#include <cmath>

namespace bench {

// A hundred spheres, boxes and capsules in a ring, beyond the fountain's reach.
struct SurroundedFountain : World {
    SurroundedFountain() : World(fountain, 1) {
        for (uint32_t i = 0; i < 100; i++) {
            auto angle = static_cast<float>(i);
            motes_collider_def def;
            motes_collider_def_init(&def, sizeof def);
            def.type = MOTES_COLLIDER_SPHERE + i % 3;
            def.position = {20 * std::cos(angle), static_cast<float>(i % 7), 20 * std::sin(angle)};
            require(motes_collider_add(get(), &def, nullptr));
        }
    }
};

// 200,000 particles shared by several emitters, among a scene's forces and colliders. With
// `Flowing` they are born, bounce and die as in the fountain; without, they fly as in the ballistic
// scene.
template <uint32_t Emitters, bool Flowing>
struct SharedParticles : World {
    SharedParticles() : World(Flowing ? fountain : ballistic, 1, {"emitters=[{count: 0}]"}) {
        const auto each = static_cast<uint32_t>(200000 / shrink / Emitters);
        motes_emitter_def def;
        motes_emitter_def_init(&def, sizeof def);
        def.position = {0, 1, 0};
        def.velocity = {{-2, 8, -2}, {2, 12, 2}};
        if (Flowing) {
            def.life = {2, 4};
            def.rate = each / 3.0;
        } else {
            def.count = each;
        }
        for (uint32_t i = 0; i < Emitters; i++) {
            require(motes_emitter_add(get(), &def, nullptr));
        }
        step(fountain.warmup_steps);
    }
};

} // namespace bench

#endif
