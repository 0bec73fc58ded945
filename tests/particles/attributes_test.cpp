// Colour, orientation, channels and curves over life, and writing in bulk.
#include "support/sim.hpp"

#include <array>
#include <random>
#include <string>

namespace {

motes_emitter_def still(uint64_t count) {
    motes_emitter_def def = emitter_def();
    def.count = count;
    return def;
}

// The distance between two unit quaternions, of which q and -q are the same rotation.
double apart(motes_quat a, std::array<double, 4> b) {
    double sign = a.x * b[0] + a.y * b[1] + a.z * b[2] + a.w * b[3] < 0 ? -1 : 1;
    return std::hypot(std::hypot(a.x - sign * b[0], a.y - sign * b[1]),
                      std::hypot(a.z - sign * b[2], a.w - sign * b[3]));
}

motes_quat orientation(const Sim &sim, double alpha = 1) {
    return sim.read<motes_quat>(MOTES_ORIENTATION, alpha).at(0);
}

} // namespace

TEST_CASE("channels are numbered by name, and bad names are refused") {
    Sim sim;
    uint32_t number = 99;
    for (const char *bad : {"", "2hot", "a b", "caf\xc3\xa9", "a_name_of_exactly_32_characters_"}) {
        CHECK(motes_world_channel(sim, bad, &number) == MOTES_ERROR_ARGUMENT);
    }
    CHECK(motes_world_channel_name(sim, 0) == nullptr);
    for (uint32_t i = 0; i < 2 * MOTES_MAX_CHANNELS; i++) {
        std::string name =
            "a_name_of_exactly_31_letters__" + std::to_string(i % MOTES_MAX_CHANNELS);
        ok(motes_world_channel(sim, name.c_str(), &number));
        CHECK(number == i % MOTES_MAX_CHANNELS);
        CHECK(motes_world_channel_name(sim, number) == name);
    }
    CHECK(motes_world_channel(sim, "ninth", &number) == MOTES_ERROR_CAPACITY);
    CHECK(motes_world_channel_name(sim, MOTES_MAX_CHANNELS) == nullptr);
}

TEST_CASE("curves over life shape the drawn attributes and leave the stored ones") {
    Sim sim;
    motes_emitter_def def = still(1);
    def.life = {2, 2};
    def.radius = {4, 4};
    def.radius_over_life = {3, {0.25F, 0.5F, 0.75F}, {1, 3, 2}};
    def.opacity_over_life = {2, {0, 1}, {1, 0}};
    def.color_over_life[1] = {1, {0.5F}, {0.5F}};
    sim.add(def);
    sim.write(0, MOTES_COLOR, motes_vec3{2, 0.8F, 0.2F});

    const double radii[] = {4, 4, 8, 12, 10, 8, 8}; // at each eighth of the life
    for (int eighth = 1; eighth < 8; eighth++) {
        sim.step(15);
        CHECK(sim.read<float>(MOTES_DRAW_RADIUS)[0] == Approx(radii[eighth - 1]));
        CHECK(sim.read<float>(MOTES_DRAW_OPACITY)[0] == Approx(1 - eighth / 8.0));
    }
    CHECK(sim.read<float>(MOTES_DRAW_OPACITY, 0.5)[0] == Approx(0.125 + 1 / 240.0));
    CHECK(sim.read(MOTES_DRAW_COLOR)[0] == motes_vec3{2, 0.4F, 0.2F});
    using Bytes = std::array<uint8_t, 4>;
    CHECK(sim.read<Bytes>(MOTES_DRAW_RGBA8)[0] == Bytes{255, 102, 51, 32});
    CHECK(sim.read<float>(MOTES_RADIUS)[0] == 4);
    CHECK(sim.read<float>(MOTES_OPACITY)[0] == 1);

    sim.write(0, MOTES_LIFE, INFINITY);
    CHECK(sim.read<float>(MOTES_DRAW_OPACITY)[0] == 1);
}

TEST_CASE("orientation follows the closed form, between steps too") {
    Sim sim;
    sim.add(still(1));
    sim.step(7);
    sim.write(0, MOTES_SPIN, motes_vec3{0, 3, 4});
    CHECK(apart(orientation(sim), {0, 0, 0, 1}) < 1e-6);
    for (int step = 1; step <= 300; step++) {
        sim.step();
        double half_angle = 2.5 * (step - 0.75) / 60, sine = std::sin(half_angle);
        REQUIRE(apart(orientation(sim, 0.25), {0, 0.6 * sine, 0.8 * sine, std::cos(half_angle)}) <
                3e-6);
    }
}

TEST_CASE("a spin turns about the world's axes, from the orientation that was written") {
    const double root_half = std::sqrt(0.5), quarter_turn = std::acos(0.0);
    Sim sim;
    sim.add(still(1));
    sim.write(0, MOTES_SPIN, motes_vec3{1, 2, 3});
    sim.step(100);
    sim.write(0, MOTES_ORIENTATION, motes_quat{5, 0, 0, 5});
    CHECK(apart(orientation(sim), {root_half, 0, 0, root_half}) < 2e-6);
    sim.write(0, MOTES_SPIN, motes_vec3{0, static_cast<float>(quarter_turn), 0});
    sim.step(60);
    CHECK(apart(orientation(sim), {0.5, 0.5, -0.5, 0.5}) < 2e-6);

    SECTION("at the particle's own pace") {
        sim.write(0, MOTES_TIME_SCALE, 0.5F);
        sim.step(120);
        CHECK(apart(orientation(sim), {0, root_half, -root_half, 0}) < 2e-6);
    }
}

TEST_CASE("an age stands still at the longest life, at any alpha") {
    Sim sim(MOTES_SEMI_IMPLICIT, 1);
    sim.add(still(1));
    sim.step(28800 + 5000);
    CHECK(sim.read<float>(MOTES_AGE, 0)[0] == MOTES_MAX_LIFE);
    CHECK(sim.read<float>(MOTES_AGE, 1)[0] == MOTES_MAX_LIFE);
}

TEST_CASE("a locked world drops that part of a written velocity, impulse or force") {
    motes_world_def def = world_def();
    def.lock = MOTES_LOCK_Z;
    Sim sim(def);
    sim.add(still(1));
    sim.write(0, MOTES_VELOCITY, motes_vec3{1, 2, 3});
    sim.write(0, MOTES_IMPULSE, motes_vec3{1, 1, 1});
    sim.write(0, MOTES_FORCE, motes_vec3{4, 5, 6});
    CHECK(sim.v() == motes_vec3{2, 3, 0});
    CHECK(sim.read(MOTES_FORCE)[0] == motes_vec3{4, 5, 0});
}

TEST_CASE("a bulk write over gaps reaches its rows alone, and moves nothing that is drawn") {
    std::mt19937 random(5);
    for (uint32_t attribute : {+MOTES_VELOCITY, +MOTES_COLOR, +MOTES_FORCE}) {
        Sim sim;
        sim.gravity();
        sim.plane(0.5F);
        sim.add(fountain_def(9000));
        sim.step(70);
        std::vector<motes_vec3> expected = sim.read(attribute);
        std::vector<motes_vec3> drawn = sim.read(MOTES_DRAW_POSITION, 0.5);

        motes_query query = query_of(expected.size() - 700);
        query.first = 333;
        std::vector<std::array<float, 5>> rows(query.count);
        for (size_t row = 0; row < rows.size(); row++) {
            auto value = static_cast<float>(random() % 1000);
            rows[row] = {value, value + 1, value + 2, NAN, NAN};
            expected[query.first + row] = {value, value + 1, value + 2};
        }
        motes_column column = {attribute, sizeof rows[0], rows.data()};
        ok(motes_particles_write(sim, &query, &column, 1));
        CHECK((sim.read(attribute) == expected));
        std::vector<motes_vec3> after = sim.read(MOTES_DRAW_POSITION, 0.5);
        double worst = 0;
        for (size_t i = 0; i < after.size(); i++) {
            worst = std::max(worst, distance(after[i], drawn[i]));
        }
        CHECK(worst < 1e-6);

        rows[1234][2] = NAN;
        rows[0][0] = 7777;
        CHECK(motes_particles_write(sim, &query, &column, 1) == MOTES_ERROR_ARGUMENT);
        CHECK_THAT(motes_error_message(), ContainsSubstring("in row 1234 "));
        CHECK((sim.read(attribute) == expected));
    }
}

TEST_CASE("each channel keeps its own values as other particles die") {
    Sim sim;
    motes_emitter_def def = still(5000);
    def.life = {0.1F, 2};
    sim.add(def);
    std::vector<float> values(5000 + MOTES_MAX_CHANNELS);
    for (size_t i = 0; i < values.size(); i++) {
        values[i] = static_cast<float>(i);
    }
    motes_query all = query_of(5000);
    for (uint32_t channel = 0; channel < MOTES_MAX_CHANNELS; channel++) {
        motes_column column = {MOTES_CHANNEL + channel, 0, &values[channel]};
        ok(motes_particles_write(sim, &all, &column, 1));
    }
    sim.step(60);
    sim.step(1);
    std::vector<uint64_t> ids = sim.read<uint64_t>(MOTES_ID);
    REQUIRE(ids.size() < 3000);
    for (uint32_t channel = 0; channel < MOTES_MAX_CHANNELS; channel++) {
        std::vector<float> expected(ids.size());
        std::transform(ids.begin(), ids.end(), expected.begin(),
                       [&](uint64_t id) { return values[id + channel]; });
        CHECK((sim.read<float>(MOTES_CHANNEL + channel) == expected));
    }
    motes_column beyond = {MOTES_CHANNEL + MOTES_MAX_CHANNELS, 0, values.data()};
    CHECK(motes_particles_read(sim, &all, &beyond, 1, nullptr) == MOTES_ERROR_ARGUMENT);
}

TEST_CASE(
    "writing its position, velocity or impulse frees a stuck particle, and nothing else does") {
    for (uint32_t attribute : {MOTES_POSITION, MOTES_VELOCITY, MOTES_IMPULSE, MOTES_FORCE}) {
        Sim sim;
        motes_collider_def glue = collider_def(MOTES_COLLIDER_PLANE);
        glue.response = MOTES_RESPONSE_STICK;
        sim.add(glue);
        sim.particle({0, 0.1F, 0}, {0, -1, 0});
        sim.gravity();
        sim.step(30);
        sim.write(0, attribute, motes_vec3{0, 50, 0});
        sim.step(5);
        INFO(attribute);
        CHECK((sim.v().y == 0) == (attribute == MOTES_FORCE));
    }
}
