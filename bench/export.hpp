// The ballistic scene, with every particle's interpolated position exported after each step.
#ifndef MOTES_BENCH_EXPORT_HPP
#define MOTES_BENCH_EXPORT_HPP

#include "workloads.hpp"

#include <vector>

namespace bench {

inline constexpr float export_alpha = 0.5F;

class ExportingWorld {
  public:
    explicit ExportingWorld(const Settings &changes = {})
        : world(ballistic, 1, changes), vertices(world.particles()) {}

    void step(uint32_t steps) {
        world.step(steps);
        motes_query query;
        motes_query_init(&query, sizeof query);
        query.count = vertices.size();
        query.alpha = export_alpha;
        motes_export_def def;
        motes_export_def_init(&def, sizeof def);
        require(
            motes_particles_export(world.get(), &query, &def, vertices.data(), nullptr, nullptr));
    }
    uint64_t particles() const {
        return vertices.size();
    }

    World world;
    std::vector<motes_vec3> vertices;
};

class ExportingPeer {
  public:
    explicit ExportingPeer(size_t particles = ballistic.particles())
        : peer(loops[0], 1, particles), vertices(peer.particles()) {}

    void step(uint32_t steps) {
        peer.step(steps - 1);
        motes_peer_step_and_export(&peer.arrays(), export_alpha, &vertices[0].x);
    }
    uint64_t particles() const {
        return vertices.size();
    }

    Peer peer;
    std::vector<motes_vec3> vertices;
};

} // namespace bench

#endif
