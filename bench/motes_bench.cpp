// The suite's program, and the limits of the machine that its figures are set against.
#include "machine_limits.h"
#include "suite.hpp"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <map>

namespace bench {
namespace {

// The rate that a limit reached, for each number of threads.
using Limit = std::map<int, double>;
Limit memory_limit, arithmetic_limit;

// `work` returns how much it did.
template <typename Work>
double time_limit(benchmark::State &state, double &limit, Work work) {
    double done = 0;
    const auto started = std::chrono::steady_clock::now();
    for ([[maybe_unused]] auto iteration : state) {
        done += work();
    }
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - started;
    limit = done / took.count();
    return done;
}

void add_limits(int threads) {
    add("limit/memory" + on(threads), [=](benchmark::State &state) {
        const motes_peer &arrays =
            kept<Peer>(loops[0], threads, 2 * ballistic.particles()).arrays();
        const double bytes = time_limit(state, memory_limit[threads],
                                        [&] { return motes_limit_stream(&arrays, threads); });
        state.SetBytesProcessed(static_cast<int64_t>(bytes));
    });
    add("limit/arithmetic" + on(threads), [=](benchmark::State &state) {
        const double flops = time_limit(state, arithmetic_limit[threads],
                                        [&] { return motes_limit_multiply_add(threads); });
        state.counters["flops_per_second"] = {flops, benchmark::Counter::kIsRate};
    });
}

void report_share(benchmark::State &state, const char *name, double total, double limit) {
    if (total > 0 && limit > 0) {
        state.counters[name] = {total / limit, benchmark::Counter::kIsRate};
    }
}

// Takes --shrink=N out of the arguments.
void read_shrink(int &argc, char **argv) {
    const std::string prefix = "--shrink=";
    auto is_shrink = [&](const std::string &argument) { return argument.rfind(prefix, 0) == 0; };
    char **found = std::find_if(argv + 1, argv + argc, is_shrink);
    if (found != argv + argc) {
        char *end = nullptr;
        shrink = std::strtoul(*found + prefix.size(), &end, 10);
        if (*end || shrink < 1 || shrink > 100) {
            throw std::runtime_error("--shrink takes a whole number from 1 to 100");
        }
        argc = static_cast<int>(std::remove_if(found, argv + argc, is_shrink) - argv);
    }
}

} // namespace

benchmark::internal::Benchmark *add(const std::string &name,
                                    const std::function<void(benchmark::State &)> &body) {
    auto run = [=](benchmark::State &state) {
        static std::string running;
        if (running != name) {
            subject.reset();
            running = name;
        }
        body(state);
    };
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns it
    return benchmark::RegisterBenchmark(name.c_str(), run)
        ->UseRealTime()
        ->Unit(benchmark::kMicrosecond);
}

std::vector<int> thread_counts() {
    return motes_has_openmp() ? std::vector{1, 2} : std::vector{1};
}

std::vector<motes_isa> isas() {
    std::vector<motes_isa> found;
    for (motes_isa isa :
         {MOTES_ISA_SCALAR, MOTES_ISA_SSE2, MOTES_ISA_AVX2, MOTES_ISA_AVX512, MOTES_ISA_NEON}) {
        if (motes_isa_available(isa)) {
            found.push_back(isa);
        }
    }
    return found;
}

void report_work(benchmark::State &state, double bytes, double flops, int threads) {
    if (bytes > 0) {
        state.SetBytesProcessed(static_cast<int64_t>(bytes));
    }
    report_share(state, "of_memory_limit", bytes, memory_limit[threads]);
    report_share(state, "of_arithmetic_limit", flops, arithmetic_limit[threads]);
}

void report_means(benchmark::State &state, const Means &means) {
    state.counters["height"] = means.height;
    state.counters["distance"] = means.distance;
    state.counters["vertical_speed"] = means.vertical_speed;
    state.counters["level_speed"] = means.level_speed;
}

} // namespace bench

int main(int argc, char **argv) try {
    bench::read_shrink(argc, argv);
    benchmark::Initialize(&argc, argv);
    if (benchmark::ReportUnrecognizedArguments(argc, argv)) {
        return 2;
    }
    benchmark::AddCustomContext("motes_version", motes_version());
    benchmark::AddCustomContext("motes_isa", motes_isa_name(motes_isa_best()));
#ifdef MOTES_BENCH_ISPC
    benchmark::AddCustomContext("ISPC", MOTES_BENCH_ISPC);
#endif
    for (int threads : bench::thread_counts()) {
        bench::add_limits(threads);
    }
    bench::add_kernels();
    bench::add_scenes();
    bench::add_rules();
    bench::add_writers();
#ifdef MOTES_BENCH_BULLET
    bench::add_bullet();
#endif
    benchmark::RunSpecifiedBenchmarks();
    bench::subject.reset();
    benchmark::Shutdown();
    return 0;
} catch (const std::exception &error) {
    bench::subject.reset();
    (void)std::fprintf(stderr, "motes_bench: %s\n", error.what());
    return 1;
}
