// The work that Bullet does too. Items are segments swept, triangles built or sphere-steps.
#include "bullet_pile.hpp"
#include "mesh_rain.hpp"
#include "suite.hpp"

namespace bench {
namespace {

// A drop of hail costs tens of times as much as one of rain.
double drops(bool hail) {
    return (hail ? 1e5 : 1e6) / double(shrink);
}

struct Sweeps {
    explicit Sweeps(bool hail)
        : bullet(hills()), segments(MeshRain(hills(), drops(hail), hail).segments()) {}

    BulletSweeper bullet;
    std::vector<Segment> segments;
};

struct Rain : MeshRain {
    explicit Rain(bool hail) : MeshRain(hills(), drops(hail), hail) {}
};

void time_sweeps(benchmark::State &state, const Sweeps &sweeps) {
    for ([[maybe_unused]] auto iteration : state) {
        for (const Segment &segment : sweeps.segments) {
            benchmark::DoNotOptimize(sweeps.bullet.hits(segment));
        }
    }
    state.SetItemsProcessed(state.iterations() * static_cast<int64_t>(sweeps.segments.size()));
}

void time_building(benchmark::State &state) {
    Shape ground = hills();
    motes_geometry_def def = ground.def();
    motes_world_def host;
    motes_world_def_init(&host, sizeof host);
    motes_world *world = nullptr;
    require(motes_world_create(&host, &world));
    for ([[maybe_unused]] auto iteration : state) {
        motes_geometry geometry{};
        require(motes_geometry_add(world, &def, &geometry));
        require(motes_geometry_remove(world, geometry));
    }
    motes_world_destroy(world);
    state.SetItemsProcessed(state.iterations() * static_cast<int64_t>(def.triangle_count));
}

} // namespace

void add_bullet() {
    const int version = btGetVersion();
    benchmark::AddCustomContext("Bullet", std::to_string(version / 100) + "." +
                                              std::to_string(100 + version % 100).substr(1));
    for (bool hail : {false, true}) {
        const std::string name = hail ? "mesh/hail" : "mesh/rain";
        add(name + "/motes",
            [=](benchmark::State &state) { time_steps(state, kept<Rain>(hail), {}); });
        add(name + "/bullet",
            [=](benchmark::State &state) { time_sweeps(state, kept<Sweeps>(hail)); });
    }
    add("mesh/build", time_building);
    add("settled/bullet" + on(1), [](benchmark::State &state) {
        auto &bullet = kept<BulletPile>();
        time_steps(state, bullet, {});
        report_means(state, bullet.means());
    });
}

} // namespace bench
