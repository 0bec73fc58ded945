// A speed ratio means something only if both sides do the same work.
#include "support/catch.hpp"

#include "export.hpp"
#include "workloads.hpp"

using bench::Means;

TEST_CASE("each hand-written loop moves its particles as motes does") {
    for (const bench::Loop &loop : bench::loops) {
        const bench::Workload &workload = *loop.workload;
        INFO(workload.name << " in " << loop.name);
        bench::World world(workload, 1, workload.sized(100000));
        bench::Peer peer(loop, 2, 100000);
        world.step(125); // passes of 8, 4 and 1 steps
        peer.step(125);
        CHECK(static_cast<double>(world.particles()) == Approx(100000).epsilon(0.01));

        Means ours = world.means();
        Means theirs = peer.means();
        CHECK(theirs.height == Approx(ours.height).epsilon(0.02));
        CHECK(theirs.distance == Approx(ours.distance).epsilon(0.02));
        CHECK(theirs.vertical_speed == Approx(ours.vertical_speed).epsilon(0.02));
        CHECK(theirs.level_speed == Approx(ours.level_speed).epsilon(0.02));
    }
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
    Means ours = last_move(bench::ExportingWorld(bench::counted(100000)));
    Means theirs = last_move(bench::ExportingPeer(100000));
    CHECK(theirs.height == Approx(ours.height).margin(0.015)); // half a step is 0.04
    CHECK(theirs.distance == Approx(ours.distance).epsilon(0.02));
    CHECK(theirs.level_speed == Approx(ours.level_speed).epsilon(0.02));
}
