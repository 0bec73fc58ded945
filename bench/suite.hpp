// What the parts of motes_bench share. Every rate is of wall time.
#ifndef MOTES_BENCH_SUITE_HPP
#define MOTES_BENCH_SUITE_HPP

#include "workloads.hpp"

#include <benchmark/benchmark.h>

#include <functional>

namespace bench {

void add_kernels();
void add_rules();
void add_scenes();
void add_writers();
void add_bullet();

benchmark::internal::Benchmark *add(const std::string &name,
                                    const std::function<void(benchmark::State &)> &body);

std::vector<int> thread_counts();
std::vector<motes_isa> isas();

inline std::string on(int threads) {
    return "/threads:" + std::to_string(threads);
}

// Google Benchmark calls a body several times to choose a number of iterations. This makes its
// subject in the first call, and keeps it until another benchmark starts.
inline std::shared_ptr<void> subject;

template <typename Subject, typename... Arguments>
Subject &kept(const Arguments &...arguments) {
    if (!subject) {
        subject = std::make_shared<Subject>(arguments...);
    }
    return *static_cast<Subject *>(subject.get());
}

// Gives the totals as rates, and as shares of the limits if those have run. 0 leaves one out.
void report_work(benchmark::State &state, double bytes, double flops, int threads);

void report_means(benchmark::State &state, const Means &means);

// A pass must at least read and write each position and velocity.
inline constexpr double state_bytes = 48;

struct Pass {
    uint32_t substeps = 1;
    int threads = 1;
    double flops = 0;           // a particle-step
    double bytes = state_bytes; // a particle
};

// Items are particle-steps.
template <typename Simulation>
void time_steps(benchmark::State &state, Simulation &simulation, const Pass &pass) {
    // Counting in the loop would weigh on a world of 100 particles.
    const uint64_t before = simulation.particles();
    for ([[maybe_unused]] auto iteration : state) {
        simulation.step(pass.substeps);
    }
    const auto passes = double(state.iterations());
    const double visits = passes * double(before + simulation.particles()) / 2;
    state.SetItemsProcessed(static_cast<int64_t>(visits * pass.substeps));
    state.counters["steps_per_second"] = {passes * pass.substeps, benchmark::Counter::kIsRate};
    report_work(state, visits * pass.bytes, visits * pass.substeps * pass.flops, pass.threads);
}

} // namespace bench

#endif
