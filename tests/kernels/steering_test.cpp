#include "kernels/harness.hpp"

#include <algorithm>
#include <memory>

namespace {

constexpr uint32_t row_count = 40, row_words = 1U << MOTES_ROW_SHIFT;

// With edges, agents stand still on a coarse lattice: they coincide, touch and meet head on.
float coordinate(Bench &b, float reach) {
    float value = b.between(-reach, reach);
    return b.edges ? std::round(value) : value;
}

std::vector<float> random_rows(Bench &b) {
    std::vector<float> rows(size_t{row_count} * row_words);
    for (size_t row = 0; row < rows.size(); row += row_words) {
        for (size_t axis = 0; axis < 3; axis++) {
            rows[row + MOTES_ROW_X + axis] = coordinate(b, axis == 1 ? 0.6F : 2.5F);
            rows[row + MOTES_ROW_V + axis] = coordinate(b, 1.2F);
        }
        rows[row + MOTES_ROW_RADIUS] = coordinate(b, 1.4F) * 0.25F + 0.35F;
    }
    return rows;
}

void random_lane(Bench &b, motes_squad &squad, uint32_t i) {
    squad.self[i] = b.word() % row_count;
    for (auto &neighbors : squad.neighbors) {
        neighbors[i] = b.word() % 5 == 0 ? squad.self[i] : b.word() % row_count;
    }
    for (uint32_t w = 0; w < MOTES_MAX_WALLS; w++) {
        bool absent = b.word() % 2 == 0;
        motes_vec3 normal = absent ? motes_vec3{} : b.direction();
        squad.wall_normal[w][0][i] = normal.x;
        squad.wall_normal[w][1][i] = normal.y;
        squad.wall_normal[w][2][i] = normal.z;
        squad.wall_least[w][i] = absent ? -1 : b.between(-2, 0.3F);
    }
    for (auto &wish : squad.wish) {
        wish[i] = coordinate(b, 2);
    }
    squad.max_speed[i] = coordinate(b, 1.4F) + 1.5F;
    squad.max_change[i] = b.word() % 2 == 0 ? INFINITY : b.between(0, 2);
    squad.horizon[i] = b.between(0.1F, 5);
    for (float *share : {squad.sidestep, squad.spacing, squad.separation, squad.alignment,
                         squad.cohesion, squad.response}) {
        share[i] = b.between(0.1F, 1);
    }
}

void compare_choices(void (*const motes_kernels::*kernel)(motes_squad *)) {
    compare_with_reference([&](Bench &b) {
        std::vector<float> rows = random_rows(b);
        auto squad = std::make_unique<motes_squad>();
        squad->rows = rows.data();
        squad->count = std::min<uint32_t>(b.count, MOTES_SQUAD);
        squad->neighbor_count = b.count % (MOTES_MAX_AGENT_NEIGHBORS + 1);
        squad->wall_count = b.count % (MOTES_MAX_WALLS + 1);
        squad->step = b.between(0.02F, 0.7F);
        for (uint32_t i = 0; i < motes_padded(squad->count); i++) {
            random_lane(b, *squad, i);
        }
        (b.kernels->*kernel)(squad.get());
        for (const float *chosen : squad->chosen) {
            REQUIRE(
                std::all_of(chosen, chosen + squad->count, [](float v) { return v * v < 100; }));
            b.note(chosen, squad->count);
        }
    });
}

} // namespace

TEST_CASE("avoidance agrees with the reference") {
    compare_choices(&motes_kernels::avoid);
}

TEST_CASE("flocking agrees with the reference") {
    compare_choices(&motes_kernels::flock);
}

TEST_CASE("scouting agrees with the reference, ties included") {
    compare_with_reference([](Bench &b) {
        constexpr uint32_t points = MOTES_MAX_SCOUTED;
        std::vector<float> x(points + MOTES_GROUP + 2);
        std::vector<uint32_t> rows(x.size());
        for (uint32_t p = 0; p < points; p++) {
            x[p] = coordinate(b, 3);
            rows[p] = p * 7 % points;
        }
        auto squad = std::make_unique<motes_squad>();
        auto scouting = std::make_unique<motes_scouting>(
            motes_scouting{{x.data(), &x[1], &x[2]}, rows.data(), {}, {}, {}, {}, {}});
        squad->count = std::min<uint32_t>(b.count, MOTES_SQUAD);
        squad->neighbor_count = b.count % (MOTES_MAX_AGENT_NEIGHBORS + 1);
        for (uint32_t i = 0; i < squad->count; i++) {
            scouting->place[i] = b.word() % points;
            squad->self[i] = rows[scouting->place[i]];
            scouting->wanted[i] = b.word() % (squad->neighbor_count + 1);
            scouting->range_squared[i] = i == 0 ? 1000 : b.between(0, 9);
            scouting->run_count[i] = i == 0 ? 1 : b.word() % (MOTES_MAX_SCOUTED_RUNS + 1);
            for (uint32_t r = 0; r < scouting->run_count[i]; r++) {
                scouting->runs[i][r] = {r * 50, i == 0 ? points : r * 50 + b.word() % 20};
            }
        }
        b.kernels->scout(scouting.get(), squad.get());
        for (uint32_t k = 0; k < squad->neighbor_count; k++) {
            std::for_each_n(squad->neighbors[k], squad->count, [&](uint32_t row) { b.note(row); });
        }
    });
}
