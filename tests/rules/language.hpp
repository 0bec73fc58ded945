// A world in which to try the text of a rule.
#ifndef MOTES_TESTS_RULES_LANGUAGE_HPP
#define MOTES_TESTS_RULES_LANGUAGE_HPP

#include "support/sim.hpp"

#include <cstdio>
#include <string>

namespace language {

inline std::string repeated(const std::string &text, int count) {
    std::string all;
    for (int i = 0; i < count; i++) {
        std::string copy = text;
        for (size_t at = 0; (at = copy.find('@')) != std::string::npos;) {
            copy.replace(at, 1, std::to_string(i));
        }
        all += copy;
    }
    return all;
}

// It has the channels `x` and `y`, the parameter `gain`, and the curve `fade`.
struct Desk : Sim {
    uint32_t x = 0, y = 0;
    motes_rules rules{};

    explicit Desk(const motes_world_def &def = world_def()) : Sim(def) {
        ok(motes_world_channel(*this, "x", &x));
        ok(motes_world_channel(*this, "y", &y));
        motes_parameter_def parameter = made_by(motes_parameter_def_init);
        std::strncpy(parameter.name, "gain", sizeof parameter.name);
        parameter.value.x = 8;
        ok(motes_parameter_add(*this, &parameter, nullptr));
        std::strncpy(parameter.name, "fade", sizeof parameter.name);
        parameter.type = MOTES_PARAMETER_CURVE;
        parameter.curves[0] = {2, {0, 4}, {0, 2}};
        ok(motes_parameter_add(*this, &parameter, nullptr));
    }

    motes_status compile(const std::string &text,
                         const char *motes_rules_def::*block = &motes_rules_def::step) {
        motes_rules_def def = made_by(motes_rules_def_init);
        def.*block = text.c_str();
        return motes_rules_add(*this, &def, &rules);
    }

    // Adds an emitter whose particles have x = 0, 1, 2 and so on. Gives every y after one step.
    std::vector<float> run(size_t count = 4) {
        motes_emitter_def def = emitter_def();
        def.rules = rules;
        std::vector<float> xs(count), ys(count);
        for (size_t i = 0; i < count; i++) {
            xs[i] = static_cast<float>(i);
        }
        const motes_column columns[] = {{MOTES_CHANNEL + x, 0, xs.data()},
                                        {MOTES_CHANNEL + y, 0, ys.data()}};
        ok(motes_particles_add(*this, add(def), count, columns, 2, nullptr));
        step();
        return read<float>(MOTES_CHANNEL + y);
    }
};

} // namespace language

#endif
