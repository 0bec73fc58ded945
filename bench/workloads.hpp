// Each scene of scenes/ as a motes world and as a hand-written peer.
#ifndef MOTES_BENCH_WORKLOADS_HPP
#define MOTES_BENCH_WORKLOADS_HPP

#include "peers.h"

#include <motes/io/scene.h>
#include <motes/motes.h>

#include <memory>
#include <stdexcept>
#include <string>

namespace bench {

struct Workload {
    const char *name;
    size_t particles;
    uint32_t warmup_steps; // until the motion is steady
    int (*create_peer)(motes_peer *peer, size_t count);
    void (*step_peer)(motes_peer *peer, int threads);
};

inline constexpr Workload ballistic{"ballistic", 10000000, 2, motes_peer_create_ballistic,
                                    motes_peer_step_ballistic};
inline constexpr Workload fountain{"fountain", 1000000, 300, motes_peer_create_fountain,
                                   motes_peer_step_fountain};

inline void require(motes_status status) {
    if (status != MOTES_OK) {
        throw std::runtime_error(motes_error_message());
    }
}

inline uint64_t particles_in(const motes_world *world) {
    motes_world_stats stats{};
    stats.size = sizeof stats;
    require(motes_world_get_stats(world, &stats));
    return stats.particles;
}

class World {
  public:
    // `setting` is a KEY=VALUE to change in the scene, or empty.
    World(const Workload &workload, int threads, const std::string &setting) {
        std::string path = std::string(MOTES_BENCH_SCENES "/") + workload.name + ".yaml";
        const char *settings[] = {setting.c_str()};
        motes_scene *scene = nullptr;
        require(motes_scene_load(path.c_str(), settings, setting.empty() ? 0 : 1, &scene));

        motes_world_def host;
        motes_world_def_init(&host, sizeof host);
        host.threads = static_cast<uint32_t>(threads);
        motes_world *created = nullptr;
        motes_status status = motes_scene_create_world(scene, &host, &created);
        world.reset(created);
        motes_scene_destroy(scene);
        require(status);
        step(workload.warmup_steps);
    }

    void step(uint32_t steps) {
        require(motes_world_step(get(), steps));
    }
    uint64_t particles() const {
        return particles_in(get());
    }
    motes_world *get() const {
        return world.get();
    }

  private:
    std::unique_ptr<motes_world, void (*)(motes_world *)> world{nullptr, motes_world_destroy};
};

class Peer {
  public:
    Peer(const Workload &workload, int thread_count, size_t particles)
        : step_once(workload.step_peer), threads(thread_count) {
        if (!workload.create_peer(&peer, particles)) {
            throw std::bad_alloc();
        }
        step(workload.warmup_steps);
    }
    Peer(const Peer &) = delete;
    ~Peer() {
        motes_peer_destroy(&peer);
    }

    void step(uint32_t steps) {
        for (uint32_t i = 0; i < steps; i++) {
            step_once(&peer, threads);
        }
    }
    uint64_t particles() const {
        return peer.count;
    }
    const motes_peer &arrays() const {
        return peer;
    }

  private:
    motes_peer peer{};
    void (*step_once)(motes_peer *, int);
    int threads;
};

} // namespace bench

#endif
