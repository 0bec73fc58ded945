#include "kernels/harness.hpp"
#include "support/sim.hpp"

extern "C" {
#include "spatial/grid.h"
}

#include <algorithm>
#include <array>
#include <memory>

namespace {

using Point = std::array<float, 3>;

std::vector<Point> cloud(uint32_t count, Point sides) {
    Bench draws(nullptr, count, false);
    std::vector<Point> points(count);
    for (Point &point : points) {
        for (size_t axis = 0; axis < 3; axis++) {
            point[axis] = draws.between(-sides[axis] / 2, sides[axis] / 2);
        }
    }
    return points;
}

void backwards(void * /*user*/, motes_task *task, void *context, uint32_t count) {
    while (count > 0) {
        task(context, --count);
    }
}

struct Grid : motes_grid {
    Grid(const std::vector<Point> &points, uint32_t cells, bool flat,
         motes_isa isa = MOTES_ISA_SCALAR, uint32_t threads = 1)
        : motes_grid{} {
        auto size = static_cast<uint32_t>(points.size());
        std::vector<float> columns[3];
        motes_grid_def def = {{}, size, 1, cells, flat};
        for (size_t axis = 0; axis < 3; axis++) {
            columns[axis].resize(motes_padded(size) + 1);
            for (size_t i = 0; i < size; i++) {
                columns[axis][i] = points[i][axis];
            }
            def.position[axis] = columns[axis].data();
        }
        workspace.assign(motes_grid_workspace(size) / 4, 0xdeadbeef);
        motes_runner runner = {motes_kernels_for(isa), {backwards, nullptr}, threads};
        motes_grid_build(this, &def, workspace.data(), &runner);
    }

    std::vector<uint32_t> listed(const motes_run *runs, uint32_t run_count) const {
        std::vector<uint32_t> found;
        for (uint32_t r = 0; r < run_count; r++) {
            found.insert(found.end(), index + runs[r].first, index + runs[r].end);
        }
        std::sort(found.begin(), found.end());
        return found;
    }
    std::vector<uint32_t> near(uint32_t place) const {
        motes_run runs[MOTES_GRID_MOST_RUNS];
        return listed(runs, motes_grid_near(this, keys[place], reach, runs));
    }
    std::vector<uint32_t> box(Point centre, float half) const {
        motes_run runs[MOTES_GRID_MOST_RUNS];
        Point low = {centre[0] - half, centre[1] - half, centre[2] - half};
        Point high = {centre[0] + half, centre[1] + half, centre[2] + half};
        return listed(runs, motes_grid_box(this, low.data(), high.data(), runs));
    }
    double mean_candidates() const {
        double sum = 0;
        for (uint32_t k = 0; k < 100; k++) {
            sum += static_cast<double>(near(count / 100 * k).size());
        }
        return sum / 100;
    }

    std::vector<uint32_t> workspace;
};

bool holds_each_once(const std::vector<uint32_t> &found, const std::vector<Point> &points,
                     Point centre, float half, bool flat) {
    for (uint32_t i = 0; i < points.size(); i++) {
        const float *p = points[i].data(), *c = centre.data();
        if (std::abs(p[0] - c[0]) < half && std::abs(p[2] - c[2]) < half &&
            (flat || std::abs(p[1] - c[1]) < half) &&
            !std::binary_search(found.begin(), found.end(), i)) {
            return false;
        }
    }
    return std::adjacent_find(found.begin(), found.end()) == found.end();
}

} // namespace

TEST_CASE("a lookup holds every neighbour once") {
    for (Point sides : {Point{0, 0, 0}, {9, 9, 9}, {900, 0, 2}, {1, 300, 1}, {70, 70, 70}}) {
        for (uint32_t count : {1U, 7U, 500U}) {
            std::vector<Point> points = cloud(count, sides);
            points.push_back({1e38F, -1e38F, 5});
            for (uint32_t reach : {1U, 2U, 7U}) {
                for (bool flat : {false, true}) {
                    Grid grid(points, reach, flat);
                    bool right = true;
                    for (uint32_t place = 0; place < grid.count; place += 61) {
                        Point centre = points[grid.index[place]];
                        auto half = static_cast<float>(reach);
                        right = right && grid.position[2][place] == centre[2] &&
                                holds_each_once(grid.near(place), points, centre, half, flat);
                        for (float size : {half, half + 0.4F, 20.0F}) {
                            right = right && holds_each_once(grid.box(centre, size), points, centre,
                                                             size, flat);
                        }
                    }
                    CAPTURE(sides, count, reach, flat);
                    REQUIRE(right);
                }
            }
        }
    }
    CHECK(Grid({}, 1, false).box({0, 0, 0}, 1).empty());
}

TEST_CASE("the grid's order is stable, and the same on any instruction set and threads") {
    std::vector<Point> points = cloud(66000, {40, 20, 40});
    Grid expected(points, 1, false);
    bool stable = true;
    for (uint32_t i = 1; i < expected.count; i++) {
        uint32_t before = expected.keys[i - 1], key = expected.keys[i];
        stable = stable &&
                 (before < key || (before == key && expected.index[i - 1] < expected.index[i]));
    }
    CHECK(stable);
    for (motes_isa isa : {MOTES_ISA_SSE2, MOTES_ISA_AVX2, MOTES_ISA_NEON}) {
        if (motes_kernels_for(isa)) {
            Grid grid(points, 1, false, isa, 3);
            CHECK(std::equal(grid.index, grid.index + grid.count, expected.index));
        }
    }
}

TEST_CASE("runaways and far clusters do not crowd the cells") {
    std::vector<Point> points = cloud(27000, {30, 30, 30});
    points[0] = {1e38F, 1e38F, -1e38F};
    CHECK(Grid(points, 1, false).mean_candidates() < 30); // 27 cells of one point each

    points = cloud(22500, {150, 0, 150});
    for (size_t i = 0; i < points.size(); i += 2) {
        points[i] = {points[i][0] + 5000, 7000, points[i][2] - 9000};
    }
    CHECK(Grid(points, 1, false).mean_candidates() < 30);
}

TEST_CASE("a crowded run is cut down around the asker") {
    for (uint32_t place : {0U, 100U, 103U, 500U, 999U, 4000U}) {
        motes_run cut = motes_run_around({100, 1000}, place, 16);
        CHECK((cut.end - cut.first == 16 && cut.first >= 100 && cut.end <= 1000));
        CHECK((place >= cut.first && place < cut.end) == (place >= 100 && place < 1000));
    }
}

TEST_CASE("searches agree with brute force") {
    Sim sim;
    motes_emitter_def def = fountain_def(0);
    def.count = 400;
    motes_emitter fountain = sim.add(def);
    sim.step(40); // leaves gaps
    def.count = 300;
    sim.add(def); // all at one point, so that distances tie
    sim.particle({1e17F, 0, 0});

    motes_neighbors *made = nullptr;
    ok(motes_neighbors_create(sim, &made));
    std::unique_ptr<motes_neighbors, void (*)(motes_neighbors *)> index(made,
                                                                        motes_neighbors_destroy);
    const std::vector<motes_vec3> points = {{0, 1, 0}, {0.5F, 2.5F, -0.4F}, {-1, 3, 1}, {90, 0, 0}};
    const uint32_t k = 7;
    std::vector<motes_neighbor> nearest(points.size() * k), within(3000);
    std::vector<uint32_t> counts(points.size(), 9);
    std::vector<uint64_t> starts(points.size() + 1);
    ok(motes_neighbors_nearest(made, points.data(), 4, 1, k, counts.data(), nearest.data()));
    CHECK(counts[0] == 0);

    motes_query query = query_of(1000);
    query.emitter.id = GENERATE_COPY(uint64_t{0}, fountain.id);
    auto x = sim.read<motes_vec3>(MOTES_POSITION, query);
    auto ids = sim.read<uint64_t>(MOTES_ID, query);
    for (float radius : {0.0F, 0.45F, 1.5F, INFINITY}) {
        ok(motes_neighbors_update(made, query.emitter, 0.2F));
        ok(motes_neighbors_nearest(made, points.data(), 4, radius, k, counts.data(),
                                   nearest.data()));
        ok(motes_neighbors_within(made, points.data(), 4, radius, starts.data(), within.data(),
                                  3000));
        for (size_t p = 0; p < points.size(); p++) {
            std::vector<std::pair<float, uint32_t>> truth;
            for (uint32_t i = 0; i < x.size(); i++) {
                motes_vec3 d = {x[i].x - points[p].x, x[i].y - points[p].y, x[i].z - points[p].z};
                float square = d.x * d.x + d.y * d.y + d.z * d.z;
                if (square <= radius * radius) {
                    truth.emplace_back(square, i);
                }
            }
            std::sort(truth.begin(), truth.end());
            auto same = [&](const motes_neighbor &found, const std::pair<float, uint32_t> &real) {
                return found.place == real.second && found.id == ids[real.second] &&
                       found.distance == std::sqrt(real.first);
            };
            CAPTURE(radius, p);
            REQUIRE(starts[p + 1] - starts[p] == truth.size());
            REQUIRE(counts[p] == std::min<size_t>(k, truth.size()));
            CHECK(std::equal(&within[starts[p]], &within[starts[p + 1]], truth.begin(), same));
            CHECK(std::equal(&nearest[p * k], &nearest[p * k] + counts[p], truth.begin(), same));
        }
    }
    CHECK(motes_neighbors_within(made, points.data(), 1, INFINITY, starts.data(), nullptr, 0) ==
          MOTES_ERROR_CAPACITY);
    CHECK(starts[1] == x.size());
    CHECK(motes_neighbors_within(made, points.data(), 1, NAN, starts.data(), nullptr, 0) ==
          MOTES_ERROR_ARGUMENT);
    CHECK(motes_neighbors_update(made, {}, 0) == MOTES_ERROR_ARGUMENT);
    CHECK(motes_neighbors_update(made, {99}, 1) == MOTES_ERROR_NOT_FOUND);
}
