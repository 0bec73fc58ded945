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

void random_walls(Bench &b, motes_wall_lanes &walls, uint32_t i) {
    for (uint32_t w = 0; w < MOTES_MAX_WALLS; w++) {
        bool absent = b.word() % 2 == 0;
        motes_vec3 normal = absent ? motes_vec3{} : b.direction();
        walls.normal[w][0][i] = normal.x;
        walls.normal[w][1][i] = normal.y;
        walls.normal[w][2][i] = normal.z;
        walls.least[w][i] = absent ? -1 : b.between(-2, 0.3F);
    }
}

void random_lane(Bench &b, motes_agent_batch &batch, uint32_t i) {
    batch.self[i] = b.word() % row_count;
    for (auto &neighbors : batch.neighbors) {
        neighbors[i] = b.word() % 5 == 0 ? batch.self[i] : b.word() % row_count;
    }
    random_walls(b, batch.walls, i);
    for (auto &preferred_velocity : batch.preferred_velocity) {
        preferred_velocity[i] = coordinate(b, 2);
    }
    batch.max_speed[i] = coordinate(b, 1.4F) + 1.5F;
    batch.max_change[i] = b.word() % 2 == 0 ? INFINITY : b.between(0, 2);
    for (float *share :
         {batch.spacing, batch.separation, batch.alignment, batch.cohesion, batch.response}) {
        share[i] = b.between(0.1F, 1);
    }
}

motes_walker random_walker(Bench &b) {
    const auto rarely = [&](float value, float usual) { return b.word() % 6 == 0 ? value : usual; };
    motes_walker w{};
    w.position = {coordinate(b, 2.5F), coordinate(b, 0.6F), coordinate(b, 2.5F)};
    w.radius = coordinate(b, 1.4F) * 0.25F + 0.35F;
    w.velocity = {coordinate(b, 1.2F), coordinate(b, 1.2F)};
    w.preferred_velocity = {coordinate(b, 2), coordinate(b, 2)};
    w.impatience = rarely(MOTES_AT_REST, rarely(0, b.between(0, 6)));
    w.time_scale = rarely(2, 1);
    w.owner = b.word();
    w.sight = b.between(0.5F, 4);
    w.pace = b.between(-1, 1);
    w.dodge = b.between(-0.7F, 0.7F);
    return w;
}

motes_party_view random_view(Bench &b, uint32_t rows) {
    motes_party_view view{};
    view.is_far = b.word() % 2 == 0;
    for (uint32_t lane = 0, end = 0; lane < MOTES_PARTY; view.part_count++) {
        const uint32_t lanes = std::min<uint32_t>(1 + b.word() % MOTES_PARTY, MOTES_PARTY - lane);
        view.lanes[view.part_count] = static_cast<uint8_t>(((1U << lanes) - 1) << lane);
        for (uint32_t count = b.word() % MOTES_IN_VIEW_EACH; count > 0; count--) {
            view.others[end++] = b.word() % rows;
        }
        view.ends[view.part_count] = end;
        lane += lanes;
    }
    return view;
}

motes_walker_columns random_columns(Bench &b) {
    motes_walker_columns w{};
    w.count = b.count;
    w.skipped = b.mask();
    for (int axis = 0; axis < 3; axis++) {
        w.x[axis] = b.floats(-2, 2, true);
        w.v[axis] = b.floats(-2, 2, true);
        w.heading[axis] = b.floats(-1, 1, true);
    }
    w.radius = b.lanes(0, 1, true);
    w.time_scale = b.floats(0, 2, true);
    w.progress =
        b.words([&] { return b.word() & ~(b.word() % 2 == 0 ? 6U * MOTES_ONE_CORNER : 0); });
    w.id = b.words([&] { return b.word(); });
    w.preferred_speed = b.floats(0, 2, true);
    w.ground_speed = b.floats(0, 2, true);
    for (float **column : {&w.impatience, &w.sight, &w.pace, &w.dodge}) {
        *column = b.floats(0, 2, true);
    }
    w.steered[0] = b.count % 5 == 0 ? 0 : 1;
    w.steered[1] = 1;
    return w;
}

} // namespace

TEST_KERNEL(flock) {
    compare_with_reference([&](Bench &b) {
        std::vector<float> rows = random_rows(b);
        auto batch = std::make_unique<motes_agent_batch>();
        batch->rows = rows.data();
        batch->count = std::min<uint32_t>(b.count, MOTES_AGENT_BATCH);
        batch->neighbor_count = b.count % (MOTES_MAX_AGENT_NEIGHBORS + 1);
        batch->walls.count = b.count % (MOTES_MAX_WALLS + 1);
        batch->dt = b.between(0.02F, 0.7F);
        for (uint32_t i = 0; i < motes_padded(batch->count); i++) {
            random_lane(b, *batch, i);
        }
        b.kernels->flock(batch.get());
        for (const float *chosen : batch->chosen) {
            REQUIRE(
                std::all_of(chosen, chosen + batch->count, [](float v) { return v * v < 100; }));
            b.note(chosen, batch->count);
        }
    });
}

TEST_KERNEL(walk) {
    compare_with_reference([](Bench &b) {
        std::vector<motes_walker> rows(MOTES_AGENT_BATCH);
        std::generate(rows.begin(), rows.end(), [&] { return random_walker(b); });
        std::vector<motes_walker_choice> choices(rows.size());
        auto batch = std::make_unique<motes_walker_batch>();
        batch->rows = rows.data();
        batch->choices = choices.data();
        batch->count = std::min<uint32_t>(b.count, MOTES_AGENT_BATCH);
        batch->dt = b.between(0.01F, 0.3F);
        batch->walls.count = b.count % (MOTES_MAX_WALLS + 1);
        for (uint32_t i = 0; i < MOTES_AGENT_BATCH; i++) {
            batch->self[i] = i * 5 % MOTES_AGENT_BATCH;
            batch->sight[i] = b.between(0.5F, 4);
            batch->gaits[i] = {
                b.between(2, 3),    b.between(0, 2),    b.word() % 2 == 0 ? INFINITY : 5,
                b.between(0.1F, 5), b.between(0.5F, 2), static_cast<float>(b.word() % 12),
                b.between(1, 9),    b.between(0, 1)};
            random_walls(b, batch->walls, i);
        }
        for (uint32_t first = 0; first < batch->count; first += MOTES_PARTY) {
            const motes_party_view view = random_view(b, MOTES_AGENT_BATCH);
            b.kernels->walk(batch.get(), first, &view);
        }
        for (const motes_walker_choice &choice : choices) {
            REQUIRE(xz_length(choice.velocity) < 20);
            b.note(&choice.velocity.x, sizeof choice / sizeof(float), true);
        }
    });
}

TEST_KERNEL(describe_walkers) {
    compare_with_reference([](Bench &b) {
        const motes_walker_columns columns = random_columns(b);
        motes_walker_goals goals = {{},      {},         b.floats(0, 2, true),
                                    nullptr, 1,          {},
                                    nullptr, {0.5F, -1}, 0.2F,
                                    0.5F,    1.5F,       0.9F,
                                    1.3F,    2.6F,       0.4F,
                                    32,      7,          3};
        for (size_t k = 0; k < 2; k++) {
            goals.wish[k] = b.floats(0, 1, true);
            goals.goal[k] = b.count % 7 == 0 ? nullptr : b.floats(-2, 2, true);
            goals.corners[0][k] = b.floats(-2, 2, true);
            goals.corners[1][k] = b.floats(-2, 2, true);
            goals.corners[2][k] = b.floats(-2, 2, true);
        }
        goals.waypoint = b.count % 2 == 0 ? b.words([&] { return b.word() % 2; }) : nullptr;
        goals.clearance = b.count % 4 == 0 ? nullptr : b.floats(0, 1, true);
        std::vector<motes_walker> rows(b.count + 1);
        auto summary = std::make_unique<motes_walker_summary>();
        b.kernels->describe_walkers(&columns, &goals, rows.data(), summary.get());
        uint32_t kept = 0;
        for (uint32_t i = 0; i < b.count; i++) {
            kept += motes_bit(columns.skipped, i) ? 0 : 1;
        }
        b.note(&rows[0].position.x, (kept + 1) * row_words, true);
        for (const float *column : summary->columns) {
            b.note(column, kept);
        }
        b.note(summary->sights);
        for (const uint64_t *mask :
             {summary->on_corner, summary->due, summary->at_goal, summary->near_edge}) {
            std::for_each_n(mask, MOTES_BATCH_WORDS, [&](uint64_t word) { b.note(word); });
        }
    });
}

TEST_KERNEL(take_choices) {
    compare_with_reference([](Bench &b) {
        const motes_walker_columns columns = random_columns(b);
        std::vector<motes_walker_choice> choices(b.count + 1);
        for (motes_walker_choice &choice : choices) {
            choice = {{coordinate(b, 1), coordinate(b, 1)},
                      b.between(0, 8),
                      b.word() % 2 == 0 ? MOTES_NO_WALKER : 3,
                      b.between(1, 9),
                      b.between(-1, 1),
                      b.between(-1, 1),
                      0};
        }
        b.kernels->take_choices(&columns, choices.data(), b.mask(true));
    });
}

TEST_KERNEL(stay_on_surface) {
    compare_with_reference([](Bench &b) {
        const motes_nav_triangle triangles[2] = {
            {{{-4, 0, -4}, {4, 2, -4}, {-4, 0, 4}}, {0.25F, 0}, {}, {}},
            {{{4, 1, 4}, {-4, 3, 4}, {4, 1, -4}}, {-0.3F, 0.1F}, {}, {}}};
        const motes_surface_strides strides = {
            b.count,
            b.state(4, 2),
            b.lanes(0, 1, true),
            b.lanes(0, 0.1F, true),
            b.words([&] { return b.word() % 4 + 1; }),
            b.words([&] { return b.word() % 9 == 0 ? b.word() : b.word() % 2; }),
            b.floats(0, 9, true),
            triangles,
            2,
            {0.1F, 0.2F, 0.3F},
            1};
        b.kernels->stay_on_surface(&strides, b.mask(true));
    });
}

TEST_KERNEL(within_box) {
    compare_with_reference([](Bench &b) {
        const std::array<float *, 3> position = b.vectors(2);
        std::vector<uint32_t> labels(motes_padded(b.count)), found(b.count + MOTES_GROUP);
        std::generate(labels.begin(), labels.end(), [&] { return b.word(); });
        const motes_box box = {{-1, -2, -1.5F}, {1.5F, 1, 2}};
        const uint32_t most = 60, count = b.kernels->within_box(
                                      &box, position.data(), labels.data(),
                                      {b.count > 16 ? 16U : 0U, b.count}, most, found.data());
        b.note(std::min(count, most + 1));
        std::for_each_n(found.begin(), std::min(count, most),
                        [&](uint32_t label) { b.note(label); });
    });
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
