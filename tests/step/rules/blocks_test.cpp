// What each of a rule's five blocks does, against closed forms.
#include "support/rules.hpp"

#include <algorithm>

namespace rule_blocks {

constexpr double h = 1.0 / 60;

motes_emitter_def thrown(motes_vec3 position, motes_vec3 velocity, uint64_t count = 1) {
    motes_emitter_def def = emitter_def();
    def.count = count;
    def.position = position;
    def.velocity = {velocity, velocity};
    return def;
}

std::vector<motes_event> taken_events(Sim &sim) {
    std::vector<motes_event> events(1024);
    uint64_t count = 0;
    ok(motes_events_take(sim, events.data(), sizeof events[0], events.size(), &count, nullptr));
    events.resize(count);
    return events;
}

uint64_t alive_at(const Sim &sim, double alpha) {
    motes_query query = query_of(UINT32_MAX, alpha);
    query.alive = MOTES_ALIVE_AT_ALPHA;
    uint64_t count = 0;
    ok(motes_particles_count(sim, &query, &count));
    return count;
}

// In x after a second, of a particle that starts at rest at x = 1.
double error_of(motes_integrator integrator, uint32_t hertz, const char *rule, double exact) {
    Sim sim(integrator, hertz);
    add_ruled(sim, thrown({1, 0, 0}, {}), {{MOTES_RULE_FORCE, rule}});
    sim.step(hertz);
    return std::abs(sim.x().x - exact);
}

} // namespace rule_blocks

using namespace rule_blocks;

TEST_CASE("a force rule converges on the closed form at its integrator's order") {
    const std::pair<const char *, double> laws[] = {
        {"acceleration -= 4 * position;", std::cos(2.0)},
        {"acceleration.x += 9 * sin(3 * time);", 4 - std::sin(3.0)},
        {"acceleration.x += 9 * sin(3 * age);", 4 - std::sin(3.0)}};
    for (motes_integrator integrator : all_integrators()) {
        const bool is_verlet =
            integrator == MOTES_VELOCITY_VERLET || integrator == MOTES_POSITION_VERLET;
        for (const auto &law : laws) {
            CAPTURE(integrator, law.first);
            const double coarse = error_of(integrator, 32, law.first, law.second);
            const double fine = error_of(integrator, 64, law.first, law.second);
            CHECK(fine < (is_verlet ? 1e-3 : 0.1));
            CHECK(coarse / fine > (is_verlet ? 3.7 : 1.8));
        }
    }
}

TEST_CASE("a force rule's time and age hold for particles born within a step") {
    const bool by_age = GENERATE(false, true);
    Sim sim(MOTES_VELOCITY_VERLET);
    motes_emitter_def def = emitter_def();
    def.rate = 137;
    add_ruled(sim, def,
              {{MOTES_RULE_FORCE, by_age ? "acceleration.x = age;" : "acceleration.x = time;"}});
    sim.step(30);
    const auto ages = sim.read<float>(MOTES_AGE, 1);
    const auto velocities = sim.read(MOTES_VELOCITY);
    REQUIRE(ages.size() > 60);
    for (size_t i = 0; i < ages.size(); i++) {
        // The trapezoid rule is exact for a straight line.
        const double mean = by_age ? ages[i] / 2.0 : 0.5 - ages[i] / 2.0;
        CHECK(std::abs(velocities[i].x - mean * ages[i]) < 2e-5);
    }
}

TEST_CASE("velocity Verlet keeps its order under a rule that reads the velocity") {
    const char *rule = "acceleration = cross(velocity, vec3(0, 0, 2)) + vec3(0, 1, 0);";
    const double exact = 1 + (2 - std::sin(2.0)) / 4; // a cycloid
    CHECK(error_of(MOTES_VELOCITY_VERLET, 15, rule, exact) /
              error_of(MOTES_VELOCITY_VERLET, 30, rule, exact) >
          3.5);
}

TEST_CASE("flight by a rule has the bits of the stages, and loses the same particles") {
    const auto final_state = [](bool has_floor) {
        Sim sim;
        sim.gravity();
        if (has_floor) {
            sim.plane(0, 0, {0, -1e4F, 0});
        }
        motes_emitter_def def = thrown({}, {1, 2, 3}, 5000);
        def.rate = 6000;
        def.life = {0.2F, 0.6F};
        add_ruled(sim, def,
                  {{MOTES_RULE_FORCE, "acceleration = curl_noise(position + rand3(0), time) * "
                                      "sqrt(rand(time) - 0.002) - velocity * age;"}});
        sim.step(30);
        CHECK(sim.stats().non_finite > 100);
        return std::pair(sim.read<std::array<float, 3>>(MOTES_POSITION), sim.stats().non_finite);
    };
    CHECK((final_state(false) == final_state(true)));
}

TEST_CASE("gravity and drag as a rule follow the closed form") {
    const double decay = 1 - std::exp(-2.0);
    const motes_vec3 exact = {float(3 * decay / 2), float((4 + 4.9) * decay / 2 - 4.9), 0};
    for (motes_integrator integrator : all_integrators()) {
        CAPTURE(integrator);
        Sim sim(integrator, 500);
        sim.gravity(4.9F); // the rule adds the other half
        add_ruled(sim, thrown({}, {3, 4, 0}),
                  {{MOTES_RULE_FORCE, "acceleration += vec3(0, -4.9, 0) - 2 * velocity;"}});
        sim.step(500);
        CHECK(distance(sim.x(), exact) < 0.02);
    }
}

TEST_CASE("a force that a birth rule gives acts from the moment of birth") {
    Sim sim;
    motes_emitter_def def = emitter_def();
    def.rate = 2500;
    add_ruled(sim, def,
              {{MOTES_RULE_BIRTH, "mass = 1 + rand(0); force.x = mass * float(id % 5);"}});
    sim.step(3);
    const auto ages = sim.read<float>(MOTES_AGE, 1);
    const auto velocities = sim.read(MOTES_VELOCITY);
    REQUIRE(ages.size() > 100);
    for (size_t i = 0; i < ages.size(); i++) {
        CHECK(std::abs(velocities[i].x - double(i % 5) * ages[i]) < 1e-4);
    }
}

TEST_CASE("no rule moves a particle along a locked axis") {
    motes_world_def def = made_by(motes_world_def_init);
    def.lock = MOTES_LOCK_Z;
    Sim sim(def);
    add_ruled(sim, thrown({0, 0, 2}, {}),
              {{MOTES_RULE_BIRTH, "position += 1;"}, {MOTES_RULE_STEP, "position += 1;"}});
    sim.step(2);
    CHECK(distance(sim.x(), {3, 3, 2}) == 0);
}

TEST_CASE("a step rule's dts add up to the age") {
    const std::string birth = GENERATE("", "time_scale = 0.5 + rand(0);");
    const float scale = GENERATE(1.0F, 0.4F);
    CAPTURE(birth, scale);
    Sim sim;
    const uint32_t heat = add_channel(sim, "heat");
    motes_emitter_def def = thrown({}, {}, 3);
    def.rate = 700;
    def.time_scale = scale;
    add_ruled(sim, def, {{MOTES_RULE_BIRTH, birth}, {MOTES_RULE_STEP, "heat += dt;"}});
    sim.step(30);
    const auto ages = sim.read<float>(MOTES_AGE, 1);
    const auto heats = sim.read<float>(heat);
    REQUIRE(ages.size() > 100);
    double worst = 0;
    for (size_t i = 0; i < ages.size(); i++) {
        worst = std::max(worst, std::abs(double{heats[i]} - ages[i]));
    }
    CHECK(worst < 3e-4); // a slowed age is rounded to a tick in each step
}

TEST_CASE("a collision rule sees the impact") {
    Sim sim;
    sim.plane(0.5F, 0, {}, {0.6F, 0.8F, 0});
    motes_emitter_def def = thrown({0, 1, 0}, {0, -7, 1});
    def.radius = {0.1F, 0.1F};
    add_ruled(sim, def,
              {{MOTES_RULE_COLLISION,
                "color = position + 1; force = impact_velocity / 1024; spin = normal;"
                "preferred_velocity = velocity;"}});
    sim.step(12);
    // The centre stops 0.1 / 0.8 above the origin, and has 5.6 m/s along the normal.
    CHECK(distance(sim.read(MOTES_COLOR)[0], {1, 1.125F, 1.125F}) < 1e-3);
    CHECK(distance(sim.read(MOTES_SPIN)[0], {0.6F, 0.8F, 0}) < 1e-6);
    CHECK(distance(sim.read(MOTES_FORCE)[0], {0, -7.0F / 1024, 1.0F / 1024}) < 1e-8);
    CHECK(distance(sim.read(MOTES_PREFERRED_VELOCITY)[0], {5.04F, -0.28F, 1}) < 1e-4);
}

TEST_CASE("a bounce that a collision rule works out keeps its energy") {
    const motes_integrator integrator =
        GENERATE(MOTES_SEMI_IMPLICIT, MOTES_VELOCITY_VERLET, MOTES_POSITION_VERLET);
    const auto [restitution, rule] = GENERATE(table<float, const char *>(
        {{1, "velocity.x += 1e-6;"}, {0, "velocity = reflect(impact_velocity, normal);"}}));
    const bool pulls_by_rule = GENERATE(false, true);
    CAPTURE(integrator, rule, pulls_by_rule);
    Sim sim(integrator, 60);
    sim.plane(restitution);
    RuleTexts texts = {{MOTES_RULE_COLLISION, rule}};
    if (pulls_by_rule) {
        texts.emplace_back(MOTES_RULE_FORCE, "acceleration.y = -9.81;");
    } else {
        sim.gravity();
    }
    add_ruled(sim, thrown({0, 1, 0}, {}), texts);
    sim.step(20 * 60);
    float peak = 0;
    for (int step = 0; step < 60; step++) {
        sim.step(1);
        peak = std::max(peak, sim.x().y);
    }
    CHECK(peak == Approx(1).margin(0.002));
}

TEST_CASE("a particle that a collision rule turns goes on, and meets the next collider") {
    const uint64_t count = GENERATE(1, 300);
    Sim sim;
    sim.plane(1);
    motes_collider_def wall = made_by(motes_collider_def_init);
    wall.position = {0.3F, 0, 0};
    wall.normal = {-1, 0, 0};
    wall.restitution = 1;
    wall.friction = 0;
    wall.response = GENERATE(MOTES_RESPONSE_BOUNCE, MOTES_RESPONSE_STICK, MOTES_RESPONSE_KILL);
    sim.add(wall);
    // It lands half way through the step, and then has 0.5 m to go along x.
    add_ruled(sim, thrown({0, 0.5F, 0}, {0, -60, 0}, count),
              {{MOTES_RULE_COLLISION, "velocity = vec3(60, 6, 0);"}});
    sim.step(1);
    const auto positions = sim.read(MOTES_POSITION);
    CHECK(positions.size() == (wall.response == MOTES_RESPONSE_KILL ? 0 : count));
    for (const motes_vec3 &position : positions) {
        CHECK(distance(position, wall.response == MOTES_RESPONSE_STICK
                                     ? motes_vec3{0.3F, 0.03F, 0}
                                     : motes_vec3{0.1F, 0.05F, 0}) < 1e-4);
    }
}

TEST_CASE("a collision rule counts bounces, and not rest") {
    const uint64_t count = GENERATE(1, 300);
    Sim sim;
    const uint32_t bounces = add_channel(sim, "bounces");
    const RuleTexts counting = {{MOTES_RULE_COLLISION, "bounces += 1;"}};
    sim.plane(1);
    SECTION("between two walls") {
        sim.plane(1, 0, {0, 1, 0}, {0, -1, 0});
        add_ruled(sim, thrown({0, 0.5F, 0}, {0, 7, 0}, count), counting);
        sim.step(120);
        CHECK(sim.read<float>(bounces) == std::vector<float>(count, 14));
    }
    SECTION("on the ground") {
        sim.gravity();
        add_ruled(sim, thrown({}, {1, 0, 0}, count), counting);
        sim.step(120);
        CHECK(sim.read<float>(bounces) == std::vector<float>(count, 0));
    }
}

TEST_CASE("kill() happens at the impact, or as the step ends") {
    const bool at_impact = GENERATE(true, false);
    CAPTURE(at_impact);
    Sim sim;
    sim.plane(1);
    motes_emitter_def def = thrown({0, 0.425F, 0}, {0, -6, 0});
    def.events = MOTES_EVENT_DEATH;
    motes_emitter_def child = thrown({}, {}, 2);
    child.triggers = MOTES_EVENT_DEATH;
    child.layers = 0;
    child.parent =
        at_impact ? add_ruled(sim, def, {{MOTES_RULE_COLLISION, "kill();"}})
                  : add_ruled(sim, def, {{MOTES_RULE_STEP, "if (velocity.y > 0) { kill(); }"}});
    const motes_emitter children = sim.add(child);
    sim.step(5);

    const double moment = at_impact ? 0.25 : 1;
    const motes_vec3 place = {0, at_impact ? 0 : 0.075F, 0};
    const auto events = taken_events(sim);
    REQUIRE(events.size() == 1);
    CHECK(std::abs(events[0].time - (4 + moment) * h) < 1e-4);
    CHECK(distance(events[0].position, place) < 1e-3);
    CHECK(sim.stats(child.parent).particles == 0);
    CHECK(sim.stats(children).particles == 2);
    CHECK(distance(sim.x(), place) < 1e-3);
    CHECK(alive_at(sim, moment - 0.05) == 1);
    CHECK(alive_at(sim, 0.99) == (at_impact ? 2 : 1));
}

TEST_CASE("a life that a rule changes within a fused pass ends on time") {
    Sim sim;
    motes_emitter_def def = thrown({}, {}, 40);
    def.life = {0.11F, 0.11F};
    add_ruled(sim, def, {{MOTES_RULE_STEP, "if (time > 0.09) { life = id < 10 ? 0.21 : 0.31; }"}});
    sim.step(12);
    CHECK(sim.stats().particles == 40);
    sim.step(6);
    CHECK(sim.stats().particles == 30);
    sim.step();
    CHECK(sim.stats().particles == 0);
}

TEST_CASE("a collider meets the radius that a rule has given") {
    const motes_rule_block block = GENERATE(MOTES_RULE_BIRTH, MOTES_RULE_STEP);
    CAPTURE(block);
    Sim sim;
    motes_collider_def post = collider_def(MOTES_COLLIDER_SPHERE);
    post.position = {3, 0, 0};
    post.radius = 0.5F;
    sim.add(post);
    motes_emitter_def def = thrown({}, {4, 0, 0}, 0);
    def.bursts[0] = {0.01, 0, 100, 1};
    add_ruled(sim, def, {{block, "radius = 2;"}});
    sim.step(30);
    for (motes_vec3 x : sim.read(MOTES_POSITION)) {
        CHECK(std::abs(x.x - 0.5) < 1e-3);
    }
    CHECK(sim.stats().particles == 100);
}

TEST_CASE("a draw rule sees the frame, and stores nothing") {
    Sim sim;
    motes_emitter_def def = thrown({}, {6, 0, 0}, 300);
    def.life = {1, 1};
    def.radius = {0.5F, 0.5F};
    def.radius_over_life = {2, {0, 1}, {0, 2}};
    const motes_emitter emitter = sim.add(def);
    CHECK(!motes_world_uses(sim, MOTES_DRAW_COLOR));
    const motes_rules rules =
        add_rules(sim, {{MOTES_RULE_DRAW, "color = vec3(position.x, age, time); radius *= 10;"}});
    sim.change(emitter, [&](motes_emitter_def &changed) { changed.rules = rules; });
    CHECK(motes_world_uses(sim, MOTES_DRAW_COLOR));
    CHECK(!motes_world_uses(sim, MOTES_DRAW_OPACITY));
    sim.step(6);

    const float time = 5.25F / 60;
    const motes_query query = query_of(300, 0.25);
    const motes_vertex_field field = {MOTES_DRAW_COLOR, 0};
    motes_export_def exported = made_by(motes_export_def_init);
    exported.fields = &field;
    std::vector<motes_vec3> colors(300);
    motes_bounds bounds{};
    ok(motes_particles_export(sim, &query, &exported, colors.data(), nullptr, &bounds));
    CHECK(colors == sim.read(MOTES_DRAW_COLOR, 0.25));
    CHECK(distance(colors.back(), {6 * time, time, time}) < 1e-4);
    CHECK(distance(bounds.max, {16 * time, 10 * time, 10 * time}) < 1e-3);
    CHECK(sim.read(MOTES_COLOR).back() == motes_vec3{1, 1, 1});
    CHECK(sim.read<float>(MOTES_RADIUS).back() == 0.5F);
}

TEST_CASE("children inherit the colour that a draw rule shows") {
    Sim sim;
    motes_emitter_def def = thrown({}, {});
    def.life = {0.1F, 0.1F};
    def.color_over_life[0] = {1, {0}, {0.5F}};
    motes_emitter_def child = thrown({}, {});
    child.parent = add_ruled(sim, def, {{MOTES_RULE_DRAW, "color *= vec3(0.5, age / life, 0);"}});
    child.triggers = MOTES_EVENT_DEATH;
    child.inherit_color = 1;
    sim.add(child);
    sim.step(8);
    CHECK(distance(sim.read(MOTES_COLOR).at(0), {0.25F, 1, 0}) < 1e-3);
}

TEST_CASE("a NaN from a rule costs that particle alone") {
    const motes_rule_block block =
        GENERATE(MOTES_RULE_BIRTH, MOTES_RULE_FORCE, MOTES_RULE_STEP, MOTES_RULE_COLLISION);
    const std::string kind = GENERATE("free", "contacts", "liquid");
    const bool at_once = GENERATE(true, false);
    CAPTURE(block, kind, at_once);
    Sim sim;
    sim.gravity();
    sim.plane();
    motes_emitter_def def = thrown({0, 0.3F, 0}, {0, -2, 0}, at_once ? 100 : 0);
    def.bursts[0] = {0.01, 0, at_once ? 0U : 100U, 1};
    def.shape = MOTES_SHAPE_BOX;
    def.extent = {3, 0, 3};
    def.radius = {0.1F, 0.1F};
    def.material.liquid = kind == "liquid";
    if (kind != "free") {
        const motes_contacts_def contacts = made_by(motes_contacts_def_init);
        ok(motes_world_set_contacts(sim, &contacts));
    }
    const std::string target = block == MOTES_RULE_FORCE ? "acceleration" : "velocity";
    const motes_emitter emitter = add_ruled(
        sim, def, {{block, "if (id % 25 == 7) { " + target + ".x = sqrt(-1 - radius); }"}});
    sim.step(30);

    const motes_emitter_stats stats = sim.stats(emitter);
    CHECK(stats.rule_faults[block] == 4);
    CHECK(sim.stats().non_finite == 4);
    CHECK(stats.particles == 96);
    const auto ids = sim.read<uint64_t>(MOTES_ID);
    CHECK(std::none_of(ids.begin(), ids.end(), [](uint64_t id) { return id % 25 == 7; }));
}

TEST_CASE("a particle that a force rule loses is not also killed by a collider") {
    Sim sim;
    motes_collider_def trap = collider_def(MOTES_COLLIDER_SPHERE);
    trap.radius = 1;
    trap.response = MOTES_RESPONSE_KILL;
    sim.add(trap);
    const motes_emitter emitter =
        add_ruled(sim, thrown({0, 1.05F, 0}, {0, -6, 0}, 200),
                  {{MOTES_RULE_BIRTH, "position.y += id < 10 ? 0.0 : 9.0;"},
                   {MOTES_RULE_FORCE, "acceleration.x = 0 * sqrt(id - 5.0);"}});
    sim.step();
    CHECK(sim.stats(emitter).rule_faults[MOTES_RULE_FORCE] == 5);
    CHECK(sim.stats().particles == 190);
}

TEST_CASE("a NaN from a draw rule is ignored") {
    Sim sim;
    add_ruled(sim, thrown({}, {}, 2), {{MOTES_RULE_DRAW, "opacity = sqrt(id - 0.75);"}});
    CHECK(sim.read<float>(MOTES_DRAW_OPACITY) == std::vector<float>{1, 0.5F});
}

TEST_CASE("a particle lost at birth has no event and no child, and holds up no instance") {
    const std::string way = GENERATE("count", "burst", "added", "instance");
    CAPTURE(way);
    Sim sim;
    motes_emitter_def def = thrown({}, {}, way == "count" || way == "instance" ? 10 : 0);
    def.bursts[0] = {0.01, 0, way == "burst" ? 10U : 0U, 1};
    def.life = {0.1F, 0.1F};
    def.events = MOTES_EVENT_BIRTH | MOTES_EVENT_DEATH;
    if (way == "instance") {
        ok(motes_effect_add(sim, nullptr, &def.effect));
    }
    motes_emitter_def child = thrown({}, {});
    child.life = def.life;
    child.effect = def.effect;
    child.triggers = MOTES_EVENT_BIRTH;
    child.parent = add_ruled(sim, def, {{MOTES_RULE_BIRTH, "mass = 1.0 / float(id % 3);"}});
    const motes_emitter children = sim.add(child);
    if (way == "added") {
        ok(motes_particles_add(sim, child.parent, 10, nullptr, 0, nullptr));
    } else if (way == "instance") {
        ok(motes_effect_spawn(sim, def.effect, nullptr, nullptr));
    }
    sim.step(10);
    CHECK(sim.stats(child.parent).rule_faults[MOTES_RULE_BIRTH] == 4);
    CHECK(sim.stats(children).born == 6);
    CHECK(sim.stats().instances == 0);
    const auto events = taken_events(sim);
    CHECK(events.size() == (way == "added" ? 6 : 12)); // a host knows of the births it makes
    for (const motes_event &event : events) {
        CHECK(event.id % 3 != 0);
    }
}

TEST_CASE("a cloth is linked around a particle that is lost at birth") {
    Sim sim;
    motes_cloth_def cloth = made_by(motes_cloth_def_init);
    cloth.emitter =
        add_ruled(sim, emitter_def(), {{MOTES_RULE_BIRTH, "mass = 1.0 / abs(id - 4);"}});
    cloth.columns = cloth.rows = 3;
    ok(motes_cloth_add(sim, &cloth, nullptr, nullptr));
    CHECK(sim.stats().particles == 8);
    CHECK(motes_links_count(sim) == 8);
}

TEST_CASE("a newborn particle has no impact from its slot's last owner") {
    Sim sim;
    sim.plane(1);
    motes_emitter_def def = thrown({0, 0.05F, 0}, {0, -6, 0}, 600);
    const motes_emitter emitter = add_ruled(sim, def, {{MOTES_RULE_COLLISION, "kill();"}});
    motes_vec3 start[] = {{0, 5, 0}, {}};
    const motes_column columns[] = {{MOTES_POSITION, 0, start}, {MOTES_VELOCITY, 0, start + 1}};
    ok(motes_particles_add(sim, emitter, 1, columns, 2, nullptr));
    sim.step(1);
    sim.step(1);
    sim.change(emitter, [&](motes_emitter_def &changed) {
        changed.position = start[0];
        changed.bursts[0] = {0.04, 0, 300, 1};
    });
    sim.step(2);
    CHECK(sim.stats().particles == 301);
}
