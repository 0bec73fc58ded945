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

void random_lane(Bench &b, motes_agent_batch &batch, uint32_t i) {
    batch.self[i] = b.word() % row_count;
    for (auto &neighbors : batch.neighbors) {
        neighbors[i] = b.word() % 5 == 0 ? batch.self[i] : b.word() % row_count;
    }
    for (uint32_t w = 0; w < MOTES_MAX_WALLS; w++) {
        bool absent = b.word() % 2 == 0;
        motes_vec3 normal = absent ? motes_vec3{} : b.direction();
        batch.wall_normal[w][0][i] = normal.x;
        batch.wall_normal[w][1][i] = normal.y;
        batch.wall_normal[w][2][i] = normal.z;
        batch.wall_least[w][i] = absent ? -1 : b.between(-2, 0.3F);
    }
    for (auto &preferred_velocity : batch.preferred_velocity) {
        preferred_velocity[i] = coordinate(b, 2);
    }
    batch.max_speed[i] = coordinate(b, 1.4F) + 1.5F;
    batch.max_change[i] = b.word() % 2 == 0 ? INFINITY : b.between(0, 2);
    batch.horizon[i] = b.between(0.1F, 5);
    for (float *share : {batch.sidestep, batch.spacing, batch.separation, batch.alignment,
                         batch.cohesion, batch.response}) {
        share[i] = b.between(0.1F, 1);
    }
}

void compare_choices(void (*const motes_kernels::*kernel)(motes_agent_batch *)) {
    compare_with_reference([&](Bench &b) {
        std::vector<float> rows = random_rows(b);
        auto batch = std::make_unique<motes_agent_batch>();
        batch->rows = rows.data();
        batch->count = std::min<uint32_t>(b.count, MOTES_AGENT_BATCH);
        batch->neighbor_count = b.count % (MOTES_MAX_AGENT_NEIGHBORS + 1);
        batch->wall_count = b.count % (MOTES_MAX_WALLS + 1);
        batch->dt = b.between(0.02F, 0.7F);
        for (uint32_t i = 0; i < motes_padded(batch->count); i++) {
            random_lane(b, *batch, i);
        }
        (b.kernels->*kernel)(batch.get());
        for (const float *chosen : batch->chosen) {
            REQUIRE(
                std::all_of(chosen, chosen + batch->count, [](float v) { return v * v < 100; }));
            b.note(chosen, batch->count);
        }
    });
}

} // namespace

TEST_KERNEL(avoid) {
    compare_choices(&motes_kernels::avoid);
}

TEST_KERNEL(flock) {
    compare_choices(&motes_kernels::flock);
}

// Some distances are equal.
TEST_KERNEL(k_nearest) {
    compare_with_reference([](Bench &b) {
        constexpr uint32_t points = MOTES_MAX_CANDIDATES;
        std::vector<float> x(points + MOTES_GROUP + 2);
        std::vector<uint32_t> rows(x.size());
        for (uint32_t p = 0; p < points; p++) {
            x[p] = coordinate(b, 3);
            rows[p] = p * 7 % points;
        }
        auto batch = std::make_unique<motes_agent_batch>();
        auto search = std::make_unique<motes_k_nearest_search>(
            motes_k_nearest_search{{x.data(), &x[1], &x[2]}, rows.data(), {}, {}, {}, {}, {}});
        batch->count = std::min<uint32_t>(b.count, MOTES_AGENT_BATCH);
        batch->neighbor_count = b.count % (MOTES_MAX_AGENT_NEIGHBORS + 1);
        for (uint32_t i = 0; i < batch->count; i++) {
            search->place[i] = b.word() % points;
            batch->self[i] = rows[search->place[i]];
            search->wanted[i] = b.word() % (batch->neighbor_count + 1);
            search->range_squared[i] = i == 0 ? 1000 : b.between(0, 9);
            search->run_count[i] = i == 0 ? 1 : b.word() % (MOTES_MAX_CANDIDATE_RUNS + 1);
            for (uint32_t r = 0; r < search->run_count[i]; r++) {
                search->runs[i][r] = {r * 50, i == 0 ? points : r * 50 + b.word() % 20};
            }
        }
        b.kernels->k_nearest(search.get(), batch.get());
        for (uint32_t k = 0; k < batch->neighbor_count; k++) {
            std::for_each_n(batch->neighbors[k], batch->count, [&](uint32_t row) { b.note(row); });
        }
    });
}
