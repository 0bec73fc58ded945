// Short ways to give an emitter rules.
#ifndef MOTES_TESTS_SUPPORT_RULES_HPP
#define MOTES_TESTS_SUPPORT_RULES_HPP

#include "support/sim.hpp"

#include <array>
#include <cstdio>
#include <string>

using RuleTexts = std::vector<std::pair<motes_rule_block, std::string>>;

// It points into `texts`.
inline motes_rules_def rules_def(const RuleTexts &texts, motes_effect effect = {}) {
    motes_rules_def def = made_by(motes_rules_def_init);
    const std::array<const char **, MOTES_RULE_BLOCKS> blocks = {&def.birth, &def.force, &def.step,
                                                                 &def.collision, &def.draw};
    for (const auto &[block, text] : texts) {
        *blocks.at(block) = text.c_str();
    }
    def.effect = effect;
    return def;
}

inline motes_rules add_rules(motes_world *world, const RuleTexts &texts, motes_effect effect = {}) {
    const motes_rules_def def = rules_def(texts, effect);
    motes_rules rules{};
    ok(motes_rules_add(world, &def, &rules));
    return rules;
}

inline motes_emitter add_ruled(Sim &sim, motes_emitter_def def, const RuleTexts &texts) {
    def.rules = add_rules(sim, texts, def.effect);
    return sim.add(def);
}

inline motes_parameter_def parameter_def(const char *name, float value, motes_effect effect = {}) {
    motes_parameter_def def = made_by(motes_parameter_def_init);
    (void)std::snprintf(def.name, sizeof def.name, "%s", name);
    def.value.x = value;
    def.effect = effect;
    return def;
}

inline motes_parameter add_parameter(motes_world *world, const motes_parameter_def &def) {
    motes_parameter parameter{};
    ok(motes_parameter_add(world, &def, &parameter));
    return parameter;
}

// Returns its attribute.
inline uint32_t add_channel(motes_world *world, const char *name) {
    uint32_t channel = 0;
    ok(motes_world_channel(world, name, &channel));
    return MOTES_CHANNEL + channel;
}

// All five blocks, with the reads and writes that take the most stack or share the most between
// threads. They are for any emitter, and lose a few particles to NaNs.
inline RuleTexts busy_rules() {
    const std::string changes = "radius = 0.02 + 0.03 * rand(time); spin = orientation.xyz;"
                                "orientation = vec4(spin, 1); life = 0.2 + rand(0);"
                                "position += 0.01 * curl_noise(position, age); velocity *= 0.99;"
                                "mass = 1 + sqrt(rand(time + 1) - 0.002);";
    return {{MOTES_RULE_BIRTH, changes + "force = rand3(1);"},
            {MOTES_RULE_FORCE, "acceleration += curl_noise(orientation.xyz + position, age) *"
                               "sqrt(rand(time + 2) - 0.002);"},
            {MOTES_RULE_STEP, changes + "if (rand(time + 3) < 0.01) { kill(); }"},
            {MOTES_RULE_COLLISION, changes + "velocity += normal;"},
            {MOTES_RULE_DRAW, "color = abs(curl_noise(position, age)); radius *= orientation.w;"}};
}

#endif
