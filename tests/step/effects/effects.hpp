// Building and playing effects, for their tests.
#ifndef MOTES_TESTS_STEP_EFFECTS_EFFECTS_HPP
#define MOTES_TESTS_STEP_EFFECTS_EFFECTS_HPP

#include "support/bytes.hpp"

inline motes_effect effect_of(Sim &sim) {
    motes_effect effect{};
    ok(motes_effect_add(sim, nullptr, &effect));
    return effect;
}

inline motes_emitter_def part_of(motes_effect effect, uint64_t count, float life = INFINITY) {
    motes_emitter_def def = emitter_def();
    def.effect = effect;
    def.count = count;
    def.life = {life, life};
    return def;
}

inline motes_force_def force_of(motes_effect effect, motes_force_type type) {
    motes_force_def def = force_def(type);
    def.effect = effect;
    return def;
}

inline motes_instance_def at(motes_vec3 position, uint64_t seed = 0, float time_scale = 1) {
    motes_instance_def def = made_by(motes_instance_def_init);
    def.position = position;
    def.seed = seed;
    def.time_scale = time_scale;
    return def;
}

inline motes_instance spawn(Sim &sim, motes_effect effect, const motes_instance_def &def = at({})) {
    motes_instance instance{};
    ok(motes_effect_spawn(sim, effect, &def, &instance));
    return instance;
}

template <typename Value = motes_vec3>
std::vector<Value> read_of(const Sim &sim, motes_instance instance, uint32_t attribute) {
    const auto owners = sim.read<uint64_t>(MOTES_INSTANCE);
    const auto all = sim.read<Value>(attribute);
    std::vector<Value> values;
    for (size_t i = 0; i < all.size(); i++) {
        if (owners[i] == instance.id) {
            values.push_back(all[i]);
        }
    }
    return values;
}

inline uint64_t particles_of(const Sim &sim, motes_instance instance) {
    auto stats = sized<motes_instance_stats>();
    ok(motes_instance_get_stats(sim, instance, &stats));
    return stats.particles;
}

// Sparks that trail smoke and splinter where they land, with every kind of birth and of force.
inline motes_effect explosion(Sim &sim) {
    const motes_effect effect = effect_of(sim);
    motes_emitter_def spark = part_of(effect, 6);
    spark.shape = MOTES_SHAPE_SPHERE;
    spark.outer_radius = 0.3F;
    spark.speed = {2, 6};
    spark.life = {0.5F, 0.9F};
    spark.rate = 9;
    spark.density = 3;
    spark.stop = 0.5;
    spark.bursts[0] = {0.1, 0.2, 2, 2};
    spark.events = MOTES_EVENT_BIRTH | MOTES_EVENT_COLLISION | MOTES_EVENT_DEATH;
    const motes_emitter parent = sim.add(spark);
    motes_emitter_def puff = part_of(effect, 0, 0.3F);
    puff.parent = parent;
    puff.rate = 20;
    puff.density = 1;
    puff.speed = {0, 1};
    puff.spread = 3;
    sim.add(puff);
    motes_emitter_def splinter = part_of(effect, 3, 0.2F);
    splinter.parent = parent;
    splinter.triggers = spark.events;
    splinter.speed = {1, 2};
    splinter.spread = 1;
    sim.add(splinter);
    sim.add(force_of(effect, MOTES_FORCE_GRAVITY));
    sim.add(force_of(effect, MOTES_FORCE_VORTEX));
    const motes_key keys[] = {{0, {3}, MOTES_BLEND_LINEAR}, {0.5, {0}, MOTES_BLEND_LINEAR}};
    ok(motes_animate(sim, sim.add(force_of(effect, MOTES_FORCE_DRAG)).id, "rate", keys, 2));
    return effect;
}

#endif
