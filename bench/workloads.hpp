// Each scene of scenes/ as a motes world and as a hand-written peer.
#ifndef MOTES_BENCH_WORKLOADS_HPP
#define MOTES_BENCH_WORKLOADS_HPP

#include "peers.h"

#include <motes/io/scene.h>
#include <motes/motes.h>

#include <cmath>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace bench {

// Divides the sizes of the workloads, for a quick check that they run.
inline size_t shrink = 1;

using Settings = std::vector<std::string>; // each a KEY=VALUE to change in the scene

struct Workload {
    const char *name;
    size_t full_size;
    uint32_t warmup_steps;               // until the motion is steady
    Settings (*sized)(size_t particles); // null if the scene has one size
    double flops = 0;                    // in a particle-step; 0 if that depends on the data

    size_t particles() const {
        return sized ? full_size / shrink : full_size;
    }
};

inline Settings counted(size_t particles) {
    return {"emitters.0.count=" + std::to_string(particles)};
}

inline Settings flowing(size_t particles) {
    constexpr double mean_life = 3;
    return {"emitters.0.rate=" + std::to_string(std::floor(double(particles) / mean_life))};
}

// Twelve layers in a pen that holds them as deep as the scene's does.
inline long pen_side(size_t particles) {
    return std::lround(std::sqrt(double(particles) / 12));
}

inline double pen_width(size_t particles) {
    return 100 * double(pen_side(particles)) / 94;
}

inline Settings penned(size_t particles) {
    const double metres = pen_width(particles);
    const std::string n = std::to_string(pen_side(particles)), width = std::to_string(metres),
                      half = std::to_string(metres / 2), corner = width + ",0," + width;
    return {"emitters.0.shape.counts=[" + n + ",12," + n + "]",
            "emitters.0.shape.position=[" + half + ",6.4," + half + "]",
            "colliders.3.position=[" + corner + "]", "colliders.4.position=[" + corner + "]"};
}

inline Settings in_four_grids(size_t particles) {
    const std::string n = std::to_string(std::lround(std::sqrt(double(particles) / 4)));
    const std::string counts = ".shape.counts=[" + n + ",1," + n + "]";
    return {"emitters.0" + counts, "emitters.1" + counts, "emitters.2" + counts,
            "emitters.3" + counts};
}

// A kick and a drift are a multiply and an add for each axis. A layer of curl noise is 49 for each
// of its four corners, 42 to find them, and 6 to add it up.
inline constexpr double flight_flops = 12, noise_flops = 244;

inline constexpr Workload ballistic{"ballistic", 10000000, 2, counted, flight_flops};
inline constexpr Workload fountain{"fountain", 1000000, 300, flowing, flight_flops};
inline constexpr Workload smoke{"smoke", 1000000, 1, counted, flight_flops + noise_flops};
inline constexpr Workload pile{"pile", 106032, 60, penned};
inline constexpr Workload crossing{"crossing", 99856, 4, in_four_grids};
inline constexpr Workload circle{"circle", 250, 800, nullptr};
inline constexpr Workload cloth{"cloth", 50176, 2, nullptr};
inline constexpr Workload rule_flight{"rule_flight", 2000000, 2, counted};
inline constexpr Workload rule_swirl{"rule_swirl", 2000000, 2, counted};
inline constexpr Workload cache{"cache", 2000000, 2, counted};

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

template <typename Value>
std::vector<Value> read_all(const motes_world *world, uint32_t attribute) {
    std::vector<Value> values(particles_in(world));
    motes_query query;
    motes_query_init(&query, sizeof query);
    query.count = values.size();
    motes_column column = {attribute, 0, values.data()};
    require(motes_particles_read(world, &query, &column, 1, nullptr));
    return values;
}

// They sum up how particles have moved, to show that a peer did the same work.
struct Means {
    double height = 0;
    double distance = 0; // from the y axis
    double vertical_speed = 0;
    double level_speed = 0;

    void add(motes_vec3 position, motes_vec3 velocity, size_t count) {
        double weight = 1.0 / static_cast<double>(count);
        height += weight * position.y;
        distance += weight * std::hypot(position.x, position.z);
        vertical_speed += weight * std::fabs(velocity.y);
        level_speed += weight * std::hypot(velocity.x, velocity.z);
    }
};

class World {
  public:
    // The `changes` are made after the scene is sized.
    World(const Workload &workload, int threads, const Settings &changes = {}) {
        std::string path = std::string(MOTES_BENCH_SCENES "/") + workload.name + ".yaml";
        Settings all = workload.sized ? workload.sized(workload.particles()) : Settings{};
        all.insert(all.end(), changes.begin(), changes.end());
        std::vector<const char *> settings(all.size());
        for (size_t i = 0; i < all.size(); i++) {
            settings[i] = all[i].c_str();
        }
        motes_scene *scene = nullptr;
        require(motes_scene_load(path.c_str(), settings.data(), settings.size(), &scene));

        motes_world_def host = host_with(threads, MOTES_ISA_AUTO);
        motes_world *created = nullptr;
        motes_status status = motes_scene_create_world(scene, &host, &created);
        world.reset(created);
        motes_scene_destroy(scene);
        require(status);
        step(workload.warmup_steps);
    }

    World(const std::vector<char> &snapshot, int threads, motes_isa isa) {
        motes_world_def host = host_with(threads, isa);
        motes_world *created = nullptr;
        require(motes_snapshot_create_world(snapshot.data(), snapshot.size(), &host, &created));
        world.reset(created);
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
    std::vector<char> snapshot() const {
        std::vector<char> bytes(motes_snapshot_size(get()));
        require(motes_snapshot_save(get(), bytes.data(), bytes.size(), nullptr));
        return bytes;
    }
    Means means() const {
        auto positions = read_all<motes_vec3>(get(), MOTES_POSITION);
        auto velocities = read_all<motes_vec3>(get(), MOTES_VELOCITY);
        Means means;
        for (size_t i = 0; i < positions.size(); i++) {
            means.add(positions[i], velocities[i], positions.size());
        }
        return means;
    }

  private:
    static motes_world_def host_with(int threads, motes_isa isa) {
        motes_world_def host;
        motes_world_def_init(&host, sizeof host);
        host.threads = static_cast<uint32_t>(threads);
        host.isa = isa;
        return host;
    }

    std::unique_ptr<motes_world, void (*)(motes_world *)> world{nullptr, motes_world_destroy};
};

// The pile scene with 10,092 spheres that never sleep, after 5 s.
struct SettledPile : World {
    static constexpr Workload workload{"pile", 10092, 300, penned};

    explicit SettledPile(int threads) : World(workload, threads, {"contacts.sleep_speed=0"}) {}
};

struct Loop {
    const Workload *workload;
    const char *name;
    motes_peer_loop *step;
    bool fuses = false;
};

inline constexpr Loop loops[] = {
    {&ballistic, "omp_simd", motes_peer_simd_ballistic},
    {&fountain, "omp_simd", motes_peer_simd_fountain},
    {&ballistic, "intrinsics", motes_peer_intrinsic_ballistic},
    {&fountain, "intrinsics", motes_peer_intrinsic_fountain},
    {&rule_swirl, "intrinsics", motes_peer_intrinsic_swirl},
#ifdef MOTES_BENCH_ISPC
    {&ballistic, "ispc", motes_peer_ispc_ballistic, true},
    {&fountain, "ispc", motes_peer_ispc_fountain, true},
#endif
};

class Peer {
  public:
    Peer(const Loop &loop, int thread_count, size_t particles)
        : take_steps(loop.step), threads(thread_count) {
        auto create =
            loop.workload == &fountain ? motes_peer_create_fountain : motes_peer_create_ballistic;
        if (!create(&peer, particles)) {
            throw std::bad_alloc();
        }
        step(loop.workload->warmup_steps);
    }
    Peer(const Peer &) = delete;
    ~Peer() {
        motes_peer_destroy(&peer);
    }

    void step(uint32_t steps) {
        take_steps(&peer, static_cast<int>(steps), threads);
    }
    uint64_t particles() const {
        return peer.count;
    }
    const motes_peer &arrays() const {
        return peer;
    }
    // Of about 100,000 particles from all over the arrays.
    Means means() const {
        const size_t stride = (peer.count / 100000) | 1, count = peer.count / stride;
        Means means;
        for (size_t i = 0; i < count * stride; i += stride) {
            means.add({peer.x[i], peer.y[i], peer.z[i]}, {peer.vx[i], peer.vy[i], peer.vz[i]},
                      count);
        }
        return means;
    }

  private:
    motes_peer peer{};
    motes_peer_loop *take_steps;
    int threads;
};

} // namespace bench

#endif
