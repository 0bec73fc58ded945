#include "time/fake_host.hpp"

#include <motes/easing.h>

extern "C" {
#include "kernels/kernels.h"
}

#include <cfenv>
#include <cmath>
#include <cstring>
#include <string>
#include <vector>

namespace {

using Floats = std::vector<float>;

Floats random_floats(Random &random, size_t count, double reach) {
    Floats floats(count);
    for (float &value : floats) {
        value = float(random.between(-reach, reach));
    }
    return floats;
}

bool same_bits(const Floats &a, const Floats &b) {
    return a.size() == b.size() && std::memcmp(a.data(), b.data(), a.size() * sizeof(float)) == 0;
}

struct Sample {
    Floats values, velocities;
};

struct Move {
    Floats from, velocity, to;
    double duration;
    float period = 0;

    motes_easing_def def() const {
        motes_easing_def def;
        motes_easing_def_init(&def, sizeof def);
        def.count = from.size();
        def.from = from.data();
        def.velocity = velocity.empty() ? nullptr : velocity.data();
        def.to = to.data();
        def.duration = duration;
        def.period = period;
        return def;
    }

    Sample at(double time) const {
        Sample sample{Floats(from.size()), Floats(from.size())};
        motes_easing_def move = def();
        must(motes_ease(&move, time, sample.values.data(), sample.velocities.data()));
        return sample;
    }
};

Move random_move(unsigned seed) {
    Random random(seed);
    return {random_floats(random, 37, 10), random_floats(random, 37, 20),
            random_floats(random, 37, 10), random.between(0.2, 3)};
}

} // namespace

TEST_CASE("easing follows its two constant accelerations") {
    Move move = random_move(GENERATE(range(0U, 5U)));
    double t = move.duration / 2;
    double worst = 0;
    for (int tick = 0; tick <= 40; tick++) {
        double time = tick * t / 20;
        Sample sample = move.at(time);
        double first = std::min(time, t), second = time - first;
        for (size_t i = 0; i < move.from.size(); i++) {
            double s = move.to[i] - move.from[i], u = move.velocity[i];
            double a1 = s / (t * t) - 3 * u / (2 * t), a2 = u / (2 * t) - s / (t * t);
            double x = move.from[i] + u * first + a1 * first * first / 2 +
                       (u + a1 * first) * second + a2 * second * second / 2;
            double v = u + a1 * first + a2 * second;
            worst = std::max(
                {worst, std::abs(sample.values[i] - x), std::abs(sample.velocities[i] - v)});
        }
    }
    CHECK(worst < 5e-5);
}

TEST_CASE("easing starts and ends exactly") {
    Move move = random_move(7);
    move.period = GENERATE(0.0F, 6.2831853F);
    CHECK(same_bits(move.at(0).values, move.from));
    CHECK(same_bits(move.at(0).velocities, move.velocity));
    for (double time : {move.duration, 1e300}) {
        CHECK(same_bits(move.at(time).values, move.to));
        CHECK(same_bits(move.at(time).velocities, Floats(37, 0)));
    }
    move.duration = 0;
    CHECK(same_bits(move.at(0).values, move.to));
}

TEST_CASE("easing overshoots only above 2S/t, and backs away from a negative velocity") {
    Move move{{0, 0, 0}, {1.9F, 2.1F, -1}, {1, 1, 1}, 2};
    CHECK(move.at(1.5).values[0] < 1);
    CHECK(move.at(1.5).values[1] > 1);
    CHECK(move.at(0.2).values[2] < 0);
}

TEST_CASE("angles go the shorter way") {
    Move move{{350, 10, 0, -170, 30}, {}, {10, 350, 170, 170, 1130}, 2, 360};
    CHECK(move.at(1).values == Floats{360, 0, 85, -180, 40});
    CHECK(move.at(1).velocities == Floats{20, -20, 170, -20, 20});
    CHECK(move.at(1.5).values == Floats{7.5F, 352.5F, 148.75F, 172.5F, 1127.5F});
}

TEST_CASE("retargeting in place keeps value and velocity") {
    Move move = random_move(8);
    double time = move.duration * GENERATE(0.3, 0.8);
    Sample before = move.at(time);
    motes_easing_def def = move.def();
    must(motes_ease(&def, time, move.from.data(), move.velocity.data()));
    move.to = random_move(9).to;
    CHECK(same_bits(move.at(0).values, before.values));
    CHECK(same_bits(move.at(0).velocities, before.velocities));
    CHECK(same_bits(move.at(move.duration).values, move.to));
}

TEST_CASE("easing ignores the host's rounding mode and leaves it as it was") {
    Move move = random_move(10);
    double time = 0.3 * move.duration;
    Sample expected = move.at(time);
    REQUIRE(std::fesetround(FE_TOWARDZERO) == 0);
    Sample sample = move.at(time);
    int mode = std::fegetround();
    std::fesetround(FE_TONEAREST);
    CHECK(mode == FE_TOWARDZERO);
    CHECK(same_bits(sample.values, expected.values));
}

TEST_CASE("every easing kernel matches the reference and stays inside its arrays") {
    const motes_kernels *kernels =
        motes_kernels_for(GENERATE(MOTES_ISA_SSE2, MOTES_ISA_AVX2, MOTES_ISA_NEON));
    Random random(11);
    const float edges[] = {0.0F, -0.0F, 180, -180, 540, 1e-42F, 1e30F, -1e30F};
    for (size_t trial = 0; kernels && trial < size_t(26) * 16; trial++) {
        size_t count = trial / 16;
        Floats arrays[3];
        for (Floats &array : arrays) {
            array = random_floats(random, count, 1000);
            for (float &value : array) {
                value = random.below(2) ? value : edges[random.below(8)];
            }
        }
        Floats weights = random_floats(random, 4, 2);
        motes_ease_batch batch{arrays[0].data(),         trial & 1 ? arrays[1].data() : nullptr,
                               arrays[2].data(),         {weights[0], weights[1]},
                               {weights[2], weights[3]}, trial & 2 ? 360.0F : 0.0F,
                               (trial & 4) != 0};
        auto run = [&](const motes_kernels *table) {
            Floats guarded(2 * count + 24, 7);
            table->ease(&batch, count, &guarded[8], trial & 8 ? &guarded[count + 16] : nullptr);
            return guarded;
        };
        CAPTURE(trial);
        REQUIRE(same_bits(run(kernels), run(motes_kernels_for(MOTES_ISA_SCALAR))));
    }
}

TEST_CASE("bad easing input is refused by name and writes nothing") {
    auto refused_field = [](const Move &move, double time) {
        Floats values(2, 7);
        motes_easing_def def = move.def();
        CHECK(motes_ease(&def, time, values.data(), nullptr) == MOTES_ERROR_ARGUMENT);
        CHECK(values == Floats(2, 7));
        return std::string(motes_error_field());
    };
    CHECK(refused_field({{0, NAN}, {}, {1, 1}, 1}, 0.5) == "from");
    CHECK_THAT(motes_error_message(), ContainsSubstring("item 1"));
    CHECK(refused_field({{0, 0}, {-INFINITY, 0}, {1, 1}, 1}, 0.5) == "velocity");
    CHECK(refused_field({{0, 0}, {}, {1, INFINITY}, 1}, 2) == "to");
    CHECK(refused_field({{0, 0}, {}, {}, 1}, 0.5) == "to");
    for (float bad : {-1.0F, NAN, INFINITY}) {
        CHECK(refused_field({{0, 0}, {}, {1, 1}, bad}, 0.5) == "duration");
        CHECK(refused_field({{0, 0}, {}, {1, 1}, 1, bad}, 0.5) == "period");
        CHECK(refused_field({{0, 0}, {}, {1, 1}, 1}, bad) == "time");
    }
    Move move{{0}, {}, {1}, 1};
    motes_easing_def def = move.def();
    CHECK(motes_ease(&def, 0, nullptr, nullptr) == MOTES_ERROR_ARGUMENT);
    CHECK(motes_ease(nullptr, 0, move.from.data(), nullptr) == MOTES_ERROR_ARGUMENT);
}
