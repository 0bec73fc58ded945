// Rules: stepping under them, and compiling one.
#include "suite.hpp"

namespace bench {
namespace {

void time_compiling(benchmark::State &state) {
    const World world(rule_swirl, 1, counted(1));
    motes_emitter_def emitter{};
    emitter.size = sizeof emitter;
    require(motes_emitter_get(world.get(), motes_world_emitter(world.get(), 0), &emitter));
    motes_rules_def def{};
    def.size = sizeof def;
    require(motes_rules_get(world.get(), emitter.rules, &def));
    for ([[maybe_unused]] auto iteration : state) {
        motes_rules rules{};
        require(motes_rules_add(world.get(), &def, &rules));
        require(motes_rules_remove(world.get(), rules));
    }
    state.SetItemsProcessed(static_cast<int64_t>(state.iterations()));
}

void add_steps(const std::string &name, const Workload &workload, uint32_t substeps) {
    add(name + "/substeps:" + std::to_string(substeps) + on(1), [=](benchmark::State &state) {
        time_steps(state, kept<World>(workload, 1, counted(rule_flight.particles())), {substeps});
    });
}

} // namespace

void add_rules() {
    for (uint32_t substeps : {1U, 8U}) {
        add_steps("rule_flight/built_in", ballistic, substeps);
        add_steps("rule_flight/motes", rule_flight, substeps);
        add_steps("rule_swirl/motes", rule_swirl, substeps);
    }
    add("rule_swirl/compile", time_compiling);
}

} // namespace bench
