#include "mesh_rain.hpp"
#include "support/catch.hpp"

#include <set>

TEST_CASE("Bullet's sweep hits with the drops that motes removes") {
    Shape ground = bench::hills();
    bench::MeshRain rain(ground, 50000, false);
    bench::BulletSweeper bullet(ground);
    CHECK(static_cast<double>(rain.particles()) == Approx(50000).epsilon(0.02));

    std::vector<bench::Segment> segments = rain.segments();
    auto before = rain.read<uint64_t>(MOTES_ID);
    rain.step(1);
    auto after = rain.read<uint64_t>(MOTES_ID);
    std::set<uint64_t> alive(after.begin(), after.end());
    int landed = 0, disputed = 0;
    for (size_t i = 0; i < segments.size(); i++) {
        bool gone = alive.count(before[i]) == 0;
        landed += gone;
        disputed += gone != bullet.hits(segments[i]);
    }
    CHECK(landed > 400);
    CHECK(disputed <= landed / 100); // Bullet's cast stops within a millimetre of contact
}

TEST_CASE("Much of the hail meets the mesh in each step") {
    Shape ground = bench::hills();
    bench::BulletSweeper bullet(ground);
    const std::vector<bench::Segment> segments = bench::MeshRain(ground, 500, true).segments();
    size_t hits = 0;
    for (const bench::Segment &segment : segments) {
        hits += bullet.hits(segment);
    }
    CHECK(hits > segments.size() / 3);
}
