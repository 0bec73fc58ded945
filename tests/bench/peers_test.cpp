// A speed ratio means something only if both sides do the same work.
#include "support/catch.hpp"

#include "export.hpp"
#include "workloads.hpp"

#include <cmath>
#include <vector>

namespace {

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

Means means_of(const bench::World &world) {
    size_t count = world.particles();
    std::vector<motes_vec3> positions(count);
    std::vector<motes_vec3> velocities(count);
    motes_column columns[] = {{MOTES_POSITION, 0, positions.data()},
                              {MOTES_VELOCITY, 0, velocities.data()}};
    motes_query query;
    motes_query_init(&query, sizeof query);
    query.count = count;
    bench::require(motes_particles_read(world.get(), &query, columns, 2, nullptr));
    Means means;
    for (size_t i = 0; i < count; i++) {
        means.add(positions[i], velocities[i], count);
    }
    return means;
}

Means means_of(const motes_peer &peer) {
    Means means;
    for (size_t i = 0; i < peer.count; i++) {
        means.add({peer.x[i], peer.y[i], peer.z[i]}, {peer.vx[i], peer.vy[i], peer.vz[i]},
                  peer.count);
    }
    return means;
}

} // namespace

TEST_CASE("each peer moves its particles as motes does") {
    auto [workload, smaller] = GENERATE(table<bench::Workload, std::string>({
        {bench::ballistic, "emitters.0.count=100000"},
        {bench::fountain, "emitters.0.rate=33333"},
    }));
    INFO(workload.name);
    bench::World world(workload, 1, smaller);
    bench::Peer peer(workload, 2, 100000);
    world.step(120);
    peer.step(120);
    CHECK(static_cast<double>(world.particles()) == Approx(100000).epsilon(0.01));

    Means ours = means_of(world);
    Means theirs = means_of(peer.arrays());
    CHECK(theirs.height == Approx(ours.height).epsilon(0.02));
    CHECK(theirs.distance == Approx(ours.distance).epsilon(0.02));
    CHECK(theirs.vertical_speed == Approx(ours.vertical_speed).epsilon(0.02));
    CHECK(theirs.level_speed == Approx(ours.level_speed).epsilon(0.02));
}

TEST_CASE("the export peer draws its particles where motes does") {
    auto last_move = [](auto &&simulation) {
        simulation.step(30);
        std::vector<motes_vec3> before = simulation.vertices;
        simulation.step(1);
        Means means;
        for (size_t i = 0; i < before.size(); i++) {
            motes_vec3 at = simulation.vertices[i];
            means.add(at, {at.x - before[i].x, at.y - before[i].y, at.z - before[i].z},
                      before.size());
        }
        return means;
    };
    Means ours = last_move(bench::ExportingWorld("emitters.0.count=100000"));
    Means theirs = last_move(bench::ExportingPeer(100000));
    CHECK(theirs.height == Approx(ours.height).margin(0.015)); // half a step is 0.04
    CHECK(theirs.distance == Approx(ours.distance).epsilon(0.02));
    CHECK(theirs.level_speed == Approx(ours.level_speed).epsilon(0.02));
}
