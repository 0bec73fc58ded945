// items_per_second is particle-steps a second of wall time, or frames a second for the scheduler.
#include "crowded.hpp"
#include "export.hpp"
#include "workloads.hpp"

#include <benchmark/benchmark.h>

#include <cstdio>
#include <initializer_list>

namespace {

using bench::require;
using bench::Workload;

template <typename Simulation>
void time_steps(benchmark::State &state, Simulation &simulation, uint32_t substeps) {
    uint64_t particle_steps = 0;
    for ([[maybe_unused]] auto iteration : state) {
        simulation.step(substeps);
        particle_steps += simulation.particles() * substeps;
    }
    state.SetItemsProcessed(static_cast<int64_t>(particle_steps));
}

// Uneven frames, a budget that applies and a changing cost keep every part of the scheduler busy.
void time_scheduler(benchmark::State &state) {
    motes_time_def def;
    motes_time_def_init(&def, sizeof def);
    def.step_rate = {240, 1};
    def.budget = 0.008;
    motes_scheduler *scheduler = nullptr;
    require(motes_scheduler_create(&def, nullptr, &scheduler));
    motes_frame frame{};
    frame.size = sizeof frame;
    uint32_t index = 0;
    for ([[maybe_unused]] auto iteration : state) {
        double wobble = 1 + 0.01 * (index++ * 7 % 23);
        require(motes_scheduler_plan(scheduler, wobble / 60, 1e6, &frame));
        double cost = (0.002 + 0.0015 * static_cast<double>(frame.steps_run)) * wobble;
        require(motes_scheduler_report(scheduler, cost));
    }
    motes_scheduler_destroy(scheduler);
    state.SetItemsProcessed(static_cast<int64_t>(state.iterations()));
}

template <typename Body>
void add(const std::string &name, benchmark::TimeUnit unit, Body body) {
    benchmark::RegisterBenchmark(name.c_str(), body)->UseRealTime()->Unit(unit);
}

void add_peer(const Workload &workload, int threads) {
    add(std::string(workload.name) + "/peer/threads:" + std::to_string(threads),
        benchmark::kMillisecond, [=](benchmark::State &state) {
            bench::Peer peer(workload, threads, workload.particles);
            time_steps(state, peer, 1);
        });
}

void add_world(const Workload &workload, const std::string &variant, const std::string &setting,
               int threads, std::initializer_list<uint32_t> substep_counts) {
    for (uint32_t substeps : substep_counts) {
        add(std::string(workload.name) + "/" + variant + "/substeps:" + std::to_string(substeps) +
                "/threads:" + std::to_string(threads),
            benchmark::kMillisecond, [=](benchmark::State &state) {
                bench::World world(workload, threads, setting);
                time_steps(state, world, substeps);
            });
    }
}

template <typename Simulation>
void time_single_steps(benchmark::State &state) {
    Simulation simulation;
    time_steps(state, simulation, 1);
}

void add_all() {
    add("export/peer", benchmark::kMillisecond, time_single_steps<bench::ExportingPeer>);
    add("export/motes", benchmark::kMillisecond, time_single_steps<bench::ExportingWorld>);
    for (int threads = 1; threads <= (motes_has_openmp() ? 2 : 1); threads++) {
        add_peer(bench::ballistic, threads);
        add_world(bench::ballistic, "motes", "", threads, {1, 8});
        add_peer(bench::fountain, threads);
        add_world(bench::fountain, "motes", "", threads, {1, 4});
    }
    for (std::string integrator : {"explicit_euler", "velocity_verlet", "position_verlet"}) {
        add_world(bench::ballistic, integrator, "integrator=" + integrator, 1, {1, 8});
    }
    add("fountain/surrounded", benchmark::kMillisecond,
        time_single_steps<bench::SurroundedFountain>);
    add("emitters/flying/1", benchmark::kMicrosecond,
        time_single_steps<bench::SharedParticles<1, false>>);
    add("emitters/flying/1000", benchmark::kMicrosecond,
        time_single_steps<bench::SharedParticles<1000, false>>);
    add("emitters/flowing/1", benchmark::kMicrosecond,
        time_single_steps<bench::SharedParticles<1, true>>);
    add("emitters/flowing/1000", benchmark::kMicrosecond,
        time_single_steps<bench::SharedParticles<1000, true>>);
    add("scheduler/frame", benchmark::kNanosecond, time_scheduler);
}

} // namespace

int main(int argc, char **argv) try {
    benchmark::Initialize(&argc, argv);
    if (benchmark::ReportUnrecognizedArguments(argc, argv)) {
        return 2;
    }
    benchmark::AddCustomContext("motes_version", motes_version());
    benchmark::AddCustomContext("motes_isa", motes_isa_name(motes_isa_best()));
    add_all();
    benchmark::RunSpecifiedBenchmarks();
    benchmark::Shutdown();
    return 0;
} catch (const std::exception &error) {
    (void)std::fprintf(stderr, "motes_bench: %s\n", error.what());
    return 1;
}
