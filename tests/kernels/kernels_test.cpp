#include "kernels/harness.hpp"

#include <array>
#include <memory>

namespace {

std::array<float *, 3> three(Bench &b, float reach) {
    return {b.floats(-reach, reach), b.floats(-reach, reach), b.floats(-reach, reach)};
}

// Two planes in the world's frame, then each kind of shape in its own.
void sweep_one(Bench &b, motes_hits &c) {
    motes_surface surface = {b.between(0, 1),
                             b.between(0, 0.5F),
                             {b.direction(), -3},
                             {{-9, -9, -9}, {9, 9, 3}},
                             c.moving && c.surface_index >= 2,
                             c.surface_index % 3 == 0 ? b.between(0.2F, 2) : 1,
                             {},
                             {}};
    surface.restitution *= static_cast<float>(c.surface_index % 2);
    surface.pose = {b.point(0.5F), quat_basis({0.1F, 0.2F, b.between(0, 1), 1})};
    surface.start_pose = {b.point(0.5F), quat_basis({0.1F, 0.3F, 0.5F, 1})};
    if (c.surface_index < 2) {
        b.kernels->sweep_plane(&surface, &c);
        return;
    }
    const motes_solid solids[] = {
        {MOTES_COLLIDER_PLANE, surface.plane, {}, 0, nullptr, false, false},
        {MOTES_COLLIDER_BOX, {}, {2, 0.5F, 1}, 0, nullptr, false, false},
        {MOTES_COLLIDER_SPHERE, {}, {}, 1.5F, nullptr, false, false},
        {MOTES_COLLIDER_CAPSULE, {}, {0, 2, 0}, 1, nullptr, false, false},
        {MOTES_COLLIDER_SPHERE, {}, {}, 5, nullptr, false, false},
        {MOTES_COLLIDER_CAPSULE, {}, {0, 1, 0}, 4.5F, nullptr, false, false}};
    auto paths = std::make_unique<motes_paths>();
    paths->count = c.count;
    paths->radius = c.radius;
    paths->slack = c.slack;
    paths->pressing_hits = c.pressing_hits;
    const auto piece = std::make_unique<motes_piece>();
    *piece = {0.7F, b.count % 2 ? 0 : 0.3F, b.count % 5 < 3, b.count % 7 == 0, {}, nullptr, {}, {},
              {}};
    std::vector<float> ridden(MOTES_BATCH);
    for (uint32_t i = 0; i < c.count; i++) {
        ridden[i] = static_cast<float>(b.word() % 3) * 0.3F;
        piece->lanes[i / 64] |= uint64_t{b.word() % 8 > 0} << i % 64;
    }
    piece->ridden = ridden.data();
    b.note(b.kernels->enter_piece(&surface, &c, piece.get(), paths.get()));
    b.note(paths->fraction, c.count);
    for (uint32_t i = 0; i < c.count; i++) {
        const float part[] = {piece->first[i],      piece->share[i],   piece->time[i],
                              paths->tolerance[i],  paths->from[0][i], paths->to[1][i],
                              paths->velocity[2][i]};
        b.note(part, paths->fraction[i] < 0 ? 0 : c.pressing_hits ? 7 : 6);
    }
    if (b.kernels->enter_frame(&surface, &c, paths.get())) {
        auto sweep = c.surface_index < 6 ? b.kernels->sweep_solid : b.kernels->sweep_hollow;
        sweep(&solids[c.surface_index - 2], paths.get());
        b.kernels->leave_frame(&surface, paths.get(), &c);
    }
}

} // namespace

TEST_CASE("dispatch offers the reference, picks the best, and refuses the rest") {
    CHECK(motes_isa_available(MOTES_ISA_SCALAR));
    CHECK(motes_kernels_for(MOTES_ISA_AUTO)->isa == motes_isa_best());
#ifdef __x86_64__
    CHECK(motes_isa_best() == (__builtin_cpu_supports("avx2") ? MOTES_ISA_AVX2 : MOTES_ISA_SSE2));
    CHECK(!motes_isa_available(MOTES_ISA_NEON));
#elif defined(__aarch64__)
    CHECK(motes_isa_best() == MOTES_ISA_NEON);
    CHECK(!motes_isa_available(MOTES_ISA_AVX2));
#endif
}

TEST_CASE("no table fuses a multiply and an add") {
    compare_with_reference([](Bench &b) {
        const float a = 1 + 0x1p-12F;
        motes_state state = b.state();
        std::fill_n(state.x[0], b.count, -(1 + 0x1p-11F));
        std::fill_n(state.v[0], b.count, a);
        b.kernels->drift(&state, {&a, false}, b.count);
        REQUIRE(std::count(state.x[0], state.x[0] + b.count, 0.0F) == b.count);
    });
}

TEST_CASE("glide") {
    for (motes_scheme scheme : {MOTES_KICK_DRIFT, MOTES_DRIFT_KICK, MOTES_KICK_DRIFT_KICK}) {
        for (motes_free_region_kind kind :
             {MOTES_FREE_REGION_NONE, MOTES_FREE_REGION_FLOOR, MOTES_FREE_REGION_FULL}) {
            compare_with_reference([&](Bench &b) {
                motes_free_region free_region = {
                    kind, {-4, -3, -INFINITY}, {INFINITY, 4, 3.5F}, 1, {{b.direction(), -3}}};
                motes_flight flight = {scheme,
                                       {0.99F, b.point(1)},
                                       {0.97F, b.point(1)},
                                       0.02F,
                                       1 + b.count % 5,
                                       b.count % 2 == 0,
                                       &free_region,
                                       b.count % 2 == 0,
                                       false,
                                       0};
                motes_state state = b.state();
                b.kernels->fly(&flight, &state, b.count, b.mask());
            });
        }
    }
}

TEST_CASE("kick factors") {
    for (float drag : {0.0F, 0.1F, 30.0F, 1e18F}) {
        compare_with_reference([&](Bench &b) {
            motes_kick_span span = {b.lanes(0, 1, true), b.lanes(0, 1, true), 0.5F,
                                    b.count % 2 ? 0.5F : 0, drag};
            float *decay = b.floats(0, 1);
            b.kernels->kick_factors(&span, b.count, decay, b.floats(0, 1));
        });
    }
}

TEST_CASE("our exponential is within two units in the last place") {
    const motes_kernels *kernels = motes_kernels_for(MOTES_ISA_SCALAR);
    double worst = 0;
    for (int i = 0; i < 20000; i++) {
        float x = 1e-7F * std::pow(1.00099F, static_cast<float>(i));
        motes_kick_span span = {{&x, false}, {&x, false}, 1, 0, 1};
        float decay = 0;
        float gain = 0;
        kernels->kick_factors(&span, 1, &decay, &gain);
        worst = std::max(worst, std::abs(decay / std::exp(-double{x}) - 1));
    }
    CHECK(worst < 2 * FLT_EPSILON);
}

TEST_CASE("kick, drift and snap") {
    compare_with_reference([](Bench &b) {
        motes_state state = b.state();
        b.kernels->snap(state.v, b.count);
        b.note(state.v[0], b.count);
        motes_kick kick = {b.lanes(0, 1),
                           b.lanes(0, 1),
                           {b.lanes(-9, 9), b.lanes(-9, 9), b.lanes(-9, 9)},
                           b.point(3)};
        b.kernels->kick(&kick, state.v, b.count);
        b.kernels->drift(&state, b.lanes(0, 1), b.count);
        b.kernels->find_non_finite(&state, b.count, b.mask(true));
    });
}

TEST_CASE("held forces") {
    compare_with_reference([](Bench &b) {
        const motes_lanes force[3] = {b.lanes(-9, 9), b.lanes(-9, 9), b.lanes(-9, 9)};
        motes_lanes mass = b.lanes(0.1F, 5);
        b.kernels->add_force(force, mass, b.count, three(b, 9).data());
    });
}

TEST_CASE("sweeping and responding") {
    std::array<uint32_t, 8> hits{}; // on each surface
    compare_with_reference([&](Bench &b) {
        auto contacts = std::make_unique<motes_hits>();
        motes_hits &c = *contacts;
        c.count = b.count;
        c.state = b.state();
        c.radius = b.lanes(0, 0.3F, true);
        c.whole_dt = c.dt = b.lanes(0, 0.3F, true);
        c.world_dt = b.count % 5 == 0 ? 0.01F : b.count % 5 == 1 ? 9 : 0.2F;
        for (motes_lanes &lanes : c.acceleration) {
            lanes = b.lanes(-30, 30, true);
        }
        c.wind_push = b.point(1);
        c.lead = -0.5F;
        c.pressing_hits = b.count % 4 == 0;
        c.moving = b.count % 3 == 0;
        b.kernels->begin_hits(&c, b.mask());
        for (int round = 0; round < 3; round++) {
            motes_box box;
            b.kernels->bound_paths(&c, &box);
            const float corners[] = {box.min.x + 0, box.min.y + 0, box.max.y + 0, box.max.z + 0};
            b.note(corners, 4);
            std::fill(std::begin(c.hit), std::end(c.hit), 0);
            for (c.surface_index = 0; c.surface_index < hits.size(); c.surface_index++) {
                sweep_one(b, c);
            }
            std::fill_n(c.last_round, MOTES_BATCH_WORDS, round == 2 ? ~uint64_t{0x1248} : 0);
            c.halted[0] = c.hit[0] & 0x1111111111111111U;
            b.kernels->respond(&c);
            c.slack = -1;
            for (uint32_t i = 0; i < b.count; i++) {
                b.note(motes_bit(c.hit, i) * 2U + motes_bit(c.impacted, i));
                hits.at(motes_word_at(c.surface, i)) += motes_bit(c.hit, i);
            }
            b.note(c.surface, b.count, true);
            b.note(c.remaining, b.count);
        }
    });
    CHECK(*std::min_element(hits.begin(), hits.end()) > 50);
}

TEST_CASE("expiry and ageing, across the clock's wrap") {
    compare_with_reference([](Bench &b) {
        const uint32_t now = 0xfffffe00U;
        float *birth = b.words([&] { return now - b.word() % (MOTES_MAX_AGE + 1U); });
        float *expiry = b.words(
            [&] { return b.word() % 8 ? now + 1 + b.word() % 5000 : uint32_t{MOTES_NEVER}; });
        float *scale = b.floats(b.count % 2 ? 1 : 0, 3, true);
        motes_ageing ageing = {birth, expiry, b.floats(0, 1, true), scale, now, 1200};
        b.kernels->age(&ageing, b.count);
        b.note(b.kernels->expire(expiry, b.count, now, 1200, b.mask()));
    });
}

TEST_CASE("random draws") {
    compare_with_reference([](Bench &b) {
        motes_random_range draw = {{b.word(), b.word()}, 0xfffffff0U, 1 + b.count % 3, -2, 5};
        b.kernels->random(&draw, b.count, b.floats(0, 1));
    });
}

TEST_CASE("the hash") {
    compare_with_reference([](Bench &b) {
        const float *columns[8];
        for (const float *&column : columns) {
            column = b.words([&] { return b.word(); });
        }
        b.note(b.kernels->hash(columns, b.count, b.mask()));
    });
}

TEST_CASE("packing in place") {
    compare_with_reference([](Bench &b) {
        uint32_t next = 0;
        float *columns[2] = {b.words([&] { return next++; }), b.floats(-1, 1)};
        const uint64_t *dead = b.mask();
        b.kernels->pack(columns, columns, 2, b.count, dead);
        uint32_t kept = 0;
        for (uint32_t i = 0; i < b.count; i++) {
            if (!motes_bit(dead, i)) {
                REQUIRE(motes_word_at(columns[0], kept++) == i);
            }
        }
        b.ignore_from(columns[0], kept);
        b.ignore_from(columns[1], kept);
    });
}

TEST_CASE("finding the paths near a mesh") {
    compare_with_reference([](Bench &b) {
        std::vector<uint8_t> cells(size_t{5} * 6 * 7);
        for (uint8_t &cell : cells) {
            cell = static_cast<uint8_t>(b.word() % 5);
        }
        motes_clearance grid = {{-2, -9, -3}, {3, 3, 4},  {-2, -3, -3}, 1,
                                {4, 5, 6},    {1, 5, 30}, 1e-3F,        cells.data()};
        motes_paths paths{};
        paths.count = b.count;
        paths.radius = b.lanes(0, 0.5F);
        motes_state ends = b.state();
        for (int axis = 0; axis < 3; axis++) {
            std::copy_n(ends.start[axis], b.count, paths.from[axis]);
            std::copy_n(ends.x[axis], b.count, paths.to[axis]);
        }
        std::copy_n(b.floats(0, 0.01F), b.count, paths.tolerance);
        std::copy_n(b.floats(-1, 4), motes_padded(b.count), paths.fraction);
        b.kernels->find_near(&grid, &paths, b.mask(true));
    });
}

TEST_CASE("crossing a node's boxes") {
    compare_with_reference([](Bench &b) {
        motes_boxes boxes;
        motes_ray ray = {{0, 4, 2}, {3, 1, 5}, {1, -1, 1}, {-1, 1, -1}, {0.2F, -0.3F, 1e20F}, 0.7F};
        for (uint32_t box = 0; box < MOTES_BRANCHES; box++) {
            for (int axis = 0; axis < 3; axis++) {
                bool unused = b.edges && box > 5;
                boxes.planes[axis][box] = unused ? INFINITY : b.between(-4, 2);
                boxes.planes[axis + 3][box] = unused ? -INFINITY : b.between(-2, 4);
            }
        }
        float entries[MOTES_BRANCHES];
        b.note(b.kernels->cross_boxes(&boxes, &ray, entries));
        b.note(entries, MOTES_BRANCHES);
    });
}

TEST_CASE("rewinding") {
    compare_with_reference([](Bench &b) {
        motes_state s = b.state();
        motes_rewind rewind = {{s.x[0], s.x[1], s.x[2]},
                               {s.v[0], s.v[1], s.v[2]},
                               {s.start[0], s.start[1], s.start[2]},
                               b.count % 4 ? b.mask() : nullptr,
                               b.lanes(0, 2),
                               0.02F,
                               0.3F,
                               b.mask(),
                               b.floats(0, 0.9F)};
        b.kernels->rewind(&rewind, b.count, three(b, 1).data());
    });
}

TEST_CASE("scaling velocities") {
    compare_with_reference([](Bench &b) {
        motes_state s = b.state();
        motes_time_scaling scaling = {
            b.lanes(0, 3, true), {b.words([&] { return b.word() % 2; }), b.count % 3 != 0}, 0.7F};
        b.kernels->scale_velocities(&scaling, s.v, b.count, three(b, 1).data());
    });
}

TEST_CASE("interleaving writes its own bytes and no others") {
    for (uint32_t width = 1; width <= 4; width++) {
        for (size_t stride : {size_t{4} * width, size_t{4} * width + 3}) {
            compare_with_reference([&](Bench &b) {
                const float *columns[4] = {b.floats(0, 1), b.floats(0, 1), b.floats(0, 1),
                                           b.floats(0, 1)};
                std::vector<char> rows(b.count * stride + 17, 'x');
                b.kernels->interleave(columns, width, b.count, rows.data() + 1, stride);
                for (char byte : rows) {
                    b.note(static_cast<unsigned char>(byte));
                }
            });
        }
    }
}
