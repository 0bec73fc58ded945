// items_per_second is segments a second, or triangles a second for building.
#include "mesh_rain.hpp"

#include <benchmark/benchmark.h>

namespace {

constexpr double drops = 1e6;

void time_motes(benchmark::State &state, bool hail) {
    bench::MeshRain rain(bench::hills(), drops, hail);
    uint64_t swept = 0;
    for ([[maybe_unused]] auto iteration : state) {
        swept += rain.particles();
        rain.step(1);
    }
    state.SetItemsProcessed(static_cast<int64_t>(swept));
}

void time_bullet(benchmark::State &state, bool hail) {
    Shape ground = bench::hills();
    std::vector<bench::Segment> segments = bench::MeshRain(ground, drops, hail).segments();
    bench::BulletSweeper bullet(ground);
    for ([[maybe_unused]] auto iteration : state) {
        for (const bench::Segment &segment : segments) {
            benchmark::DoNotOptimize(bullet.hits(segment));
        }
    }
    state.SetItemsProcessed(state.iterations() * static_cast<int64_t>(segments.size()));
}

void time_building(benchmark::State &state) {
    Shape ground = bench::hills();
    motes_geometry_def def = ground.def();
    motes_world_def host;
    motes_world_def_init(&host, sizeof host);
    motes_world *world = nullptr;
    bench::require(motes_world_create(&host, &world));
    for ([[maybe_unused]] auto iteration : state) {
        motes_geometry geometry{};
        bench::require(motes_geometry_add(world, &def, &geometry));
        bench::require(motes_geometry_remove(world, geometry));
    }
    motes_world_destroy(world);
    state.SetItemsProcessed(state.iterations() * static_cast<int64_t>(def.triangle_count));
}

void in_wall_time(benchmark::internal::Benchmark *timed) {
    timed->UseRealTime()->Unit(benchmark::kMillisecond);
}

} // namespace

BENCHMARK_CAPTURE(time_motes, rain, false)->Name("mesh/rain/motes")->Apply(in_wall_time);
BENCHMARK_CAPTURE(time_bullet, rain, false)->Name("mesh/rain/bullet")->Apply(in_wall_time);
BENCHMARK_CAPTURE(time_motes, hail, true)->Name("mesh/hail/motes")->Apply(in_wall_time);
BENCHMARK_CAPTURE(time_bullet, hail, true)->Name("mesh/hail/bullet")->Apply(in_wall_time);
BENCHMARK(time_building)->Name("mesh/build")->Apply(in_wall_time);
