#include "kernels/harness.hpp"

#include <array>

TEST_KERNEL(fly) {
    for (motes_scheme scheme : {MOTES_KICK_DRIFT, MOTES_DRIFT_KICK, MOTES_KICK_DRIFT_KICK}) {
        for (motes_free_region_kind kind : {MOTES_FREE_REGION_NONE, MOTES_FREE_REGION_FLOOR,
                                            MOTES_FREE_REGION_OPEN, MOTES_FREE_REGION_FULL}) {
            compare_with_reference([&](Bench &b) {
                motes_free_region free_region = {
                    kind,
                    {-4, -3, -INFINITY},
                    {INFINITY, 4, 3.5F},
                    1,
                    kind > MOTES_FREE_REGION_FLOOR ? b.count % 3 : 0,
                    {{b.direction(), -3}},
                    {{{-2, -1, -3}, {1, 2, 0}}, {{0, -INFINITY, 1}, {3, 1, 3}}}};
                motes_flight flight = {scheme,
                                       {0.99F, b.point(1)},
                                       {0.97F, b.point(1)},
                                       0.02F,
                                       1 + (b.count + 1) % 5,
                                       b.count % 2 == 0,
                                       &free_region,
                                       b.count % 2 == 0,
                                       false,
                                       false,
                                       0,
                                       nullptr};
                motes_state state = b.state();
                if (b.count % 2) { // without a push, zeros must still get their signs
                    flight.before.push.x = 0;
                    std::fill_n(state.x[0], b.count, -0.0F);
                    std::fill_n(state.v[0], b.count / 2, -0.0F);
                }
                b.kernels->fly(&flight, &state, b.count, b.mask());
            });
        }
    }
}

TEST_KERNEL(kick_factors) {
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

TEST_KERNEL(kick) {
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
TEST_KERNEL_LIKE(drift, kick)
TEST_KERNEL_LIKE(snap, kick)
TEST_KERNEL_LIKE(find_non_finite, kick)

TEST_KERNEL(add_force) {
    compare_with_reference([](Bench &b) {
        const motes_lanes force[3] = {b.lanes(-9, 9), b.lanes(-9, 9), b.lanes(-9, 9)};
        motes_lanes mass = b.lanes(0.1F, 5);
        b.kernels->add_force(force, mass, b.count, b.vectors(9).data());
    });
}

// Across the clock's wrap.
TEST_KERNEL(expire) {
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
TEST_KERNEL_LIKE(age, expire)

TEST_KERNEL(random) {
    compare_with_reference([](Bench &b) {
        motes_random_range draw = {{b.word(), b.word()},
                                   0xfffffff0U,
                                   1 + b.count % 3,
                                   -2,
                                   5,
                                   b.count % 2 ? b.floats(-9, 9) : nullptr};
        b.kernels->random(&draw, b.count, b.floats(0, 1));
    });
}

TEST_KERNEL(ease) {
    compare_with_reference([](Bench &b) {
        const motes_ease_batch batch = {b.floats(-9, 9), b.count % 3 ? b.floats(-9, 9) : nullptr,
                                        b.floats(-9, 9), {0.3F, 0.1F},
                                        {1.5F, -0.2F},   b.count % 2 ? 2.5F : 0,
                                        b.count % 4 < 2};
        float *values = b.floats(0, 1);
        b.kernels->ease(&batch, b.count, values, b.count % 5 ? b.floats(0, 1) : nullptr);
    });
}
