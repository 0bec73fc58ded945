// Contacts, links and agents, where they meet each other and the rest of a world.
#include "support/bytes.hpp"
#include "support/sim.hpp"

#include <random>
#include <string>

namespace {

void touch(Sim &sim, uint32_t rolling = 1) {
    motes_contacts_def def = made_by(motes_contacts_def_init);
    def.rolling = rolling;
    ok(motes_world_set_contacts(sim, &def));
}

uint32_t asleep(const Sim &sim) {
    auto stats = sized<motes_contact_stats>();
    ok(motes_world_get_contact_stats(sim, &stats));
    return stats.asleep;
}

void set_time_scale(Sim &sim, motes_emitter emitter, float scale) {
    sim.change(emitter, [=](motes_emitter_def &def) { def.time_scale = scale; });
}

// One change to a world, which its seed alone decides. It may be refused.
class Change {
  public:
    Change(Sim &sim, uint32_t seed) : sim_(sim), random_(seed) {}

    motes_status make() {
        switch (below(13)) {
        case 0:
        case 1:
            return add_emitter();
        case 2:
            return below(3) == 0 ? motes_emitter_remove(sim_, any_emitter()) : add_cloth();
        case 3:
            return set_contacts();
        case 4:
        case 5:
            return add_link();
        case 6:
            return change_emitter();
        case 7:
            return motes_world_shift_origin(sim_, point());
        case 8:
            return change_particle();
        case 9:
            return change_colliders();
        default:
            return motes_world_step(sim_, 1 + below(9));
        }
    }

  private:
    uint32_t below(uint64_t end) {
        return static_cast<uint32_t>(random_() % end);
    }
    float upto(float most) {
        return most * static_cast<float>(below(1000)) / 1000;
    }
    motes_vec3 point() {
        return {upto(2) - 1, upto(2) - 1, upto(2) - 1};
    }
    motes_emitter any_emitter() {
        return motes_world_emitter(sim_, below(4));
    }
    uint64_t any_id() {
        auto ids = sim_.read<uint64_t>(MOTES_ID);
        return ids.empty() ? 0 : ids[below(ids.size())];
    }

    motes_status add_emitter() {
        motes_emitter_def def = fountain_def(below(2) * 90);
        def.shape = MOTES_SHAPE_BOX;
        def.count = below(20);
        def.capacity = uint64_t{30} * below(2);
        def.life = below(2) == 0 ? motes_range{0.05F, 0.6F} : motes_range{INFINITY, INFINITY};
        def.radius = {0.05F, 0.05F + upto(0.2F)};
        def.prewarm = below(4) * 0.05;
        def.events = below(8);
        def.contact_group = below(3);
        def.agent.type = below(3);
        def.agent.goal_type = def.agent.type == MOTES_AGENT_NONE ? 0 : below(4);
        if (below(4) == 0) {
            def.parent = any_emitter();
            def.triggers = below(8);
            def.capacity = 40;
        }
        return motes_emitter_add(sim_, &def, nullptr);
    }
    motes_status change_emitter() {
        motes_emitter emitter = any_emitter();
        motes_emitter_def def = emitter_def();
        (void)motes_emitter_get(sim_, emitter, &def);
        def.time_scale = static_cast<float>(below(4)) / 2;
        def.contact_group = below(3);
        return motes_emitter_set(sim_, emitter, &def);
    }
    motes_status set_contacts() {
        motes_contacts_def def = made_by(motes_contacts_def_init);
        def.restitution = static_cast<float>(below(2)) / 2;
        def.substeps = 2;
        def.sleep_speed = 1;
        def.sleep_time = 0.03F;
        return motes_world_set_contacts(sim_, below(4) == 0 ? nullptr : &def);
    }
    motes_status add_cloth() {
        motes_cloth_def def = made_by(motes_cloth_def_init);
        def.emitter = any_emitter();
        def.columns = def.rows = 3;
        def.pins = below(4);
        def.shear = 50;
        return motes_cloth_add(sim_, &def, nullptr, nullptr);
    }
    motes_status add_link() {
        motes_link_def def = made_by(motes_link_def_init);
        def.type = below(6);
        def.a = any_id();
        def.b = below(3) == 0 ? MOTES_LINK_WORLD : any_id();
        def.break_impulse = below(2) == 0 ? upto(2) : INFINITY;
        return motes_links_add(sim_, &def, 1, nullptr);
    }
    motes_status change_particle() {
        uint64_t id = any_id();
        motes_query query = query_of(1);
        query.ids = &id;
        float scale = static_cast<float>(below(3)) / 2;
        motes_column column = {MOTES_TIME_SCALE, 0, &scale};
        return below(2) == 0 ? motes_particles_remove(sim_, &query)
                             : motes_particles_write(sim_, &query, &column, 1);
    }
    motes_status change_colliders() {
        motes_collider_def def = collider_def(MOTES_COLLIDER_SPHERE);
        def.position = point();
        def.velocity.x = static_cast<float>(below(2));
        def.response = below(4);
        def.friction = upto(1);
        const motes_collider some = {1 + below(12)};
        const uint32_t way = below(3);
        return way == 0   ? motes_collider_add(sim_, &def, nullptr)
               : way == 1 ? motes_collider_set(sim_, some, &def)
                          : motes_collider_remove(sim_, some);
    }

    Sim &sim_;
    std::mt19937 random_;
};

} // namespace

TEST_CASE("a spring at half speed does what it does at twice the step rate, and breaks alike") {
    const float break_impulse = GENERATE(INFINITY, 0.12F);
    const bool by_particle = GENERATE(false, true);
    Sim slowed(MOTES_SEMI_IMPLICIT, 60), fine(MOTES_SEMI_IMPLICIT, 120);
    for (Sim *sim : {&slowed, &fine}) {
        sim->gravity();
        sim->particle({0, -1, 0});
        motes_link_def def = made_by(motes_link_def_init);
        def.type = MOTES_LINK_SPRING;
        def.stiffness = 40;
        def.damping = 1;
        def.break_impulse = break_impulse;
        ok(motes_links_add(*sim, &def, 1, nullptr));
    }
    const auto slow_to = [&](float scale) {
        by_particle ? slowed.write(0, MOTES_TIME_SCALE, scale)
                    : set_time_scale(slowed, motes_world_emitter(slowed, 0), scale);
    };
    slow_to(0.5F);
    for (int step = 0; step < 120; step++) {
        slowed.step();
        fine.step();
        REQUIRE(slowed.x().y == Approx(fine.x().y).margin(1e-3));
    }
    CHECK(motes_links_count(fine) == (std::isinf(break_impulse) ? 1 : 0));

    slow_to(1);
    slowed.step(900);
    CHECK((std::isfinite(break_impulse) || slowed.x().y == Approx(-1 - 9.8 / 40).margin(0.01)));
}

TEST_CASE("an agent steers as a body, and pushes or tows what is none") {
    const bool tows = GENERATE(false, true);
    Sim sim;
    motes_emitter_def def = emitter_def();
    def.count = 1;
    def.radius = {0.25F, 0.25F};
    def.mass = {80, 80};
    def.agent.type = MOTES_AGENT_WALKER;
    def.agent.goal_type = MOTES_GOAL_POINT;
    def.agent.goal = {10, 0, 0};
    def.agent.speed = {1, 1};
    sim.add(def);
    sim.particle({tows ? -1.0F : 1.0F, 0, 0}, {}, 0.25F);
    if (tows) {
        motes_link_def rope = made_by(motes_link_def_init);
        rope.type = MOTES_LINK_ROPE;
        rope.b = 1;
        ok(motes_links_add(sim, &rope, 1, nullptr));
    } else {
        touch(sim);
    }
    sim.step(120);
    auto x = sim.read(MOTES_POSITION);
    CHECK(x[0].x == Approx(2).margin(0.02));
    CHECK(x[1].x == Approx(tows ? 1 : 2.5).margin(0.05));
}

TEST_CASE("a ball in slow motion does not fall asleep as it slides") {
    Sim sim;
    touch(sim);
    sim.gravity();
    sim.plane();
    set_time_scale(sim, sim.particle({0, 0.5F, 0}, {1, 0, 0}, 0.5F), 0.02F);
    sim.step(300);
    CHECK(sim.x().x == Approx(5 * 0.02).epsilon(0.01));
}

TEST_CASE("what rests on a frozen particle sleeps") {
    Sim sim;
    touch(sim);
    sim.gravity();
    set_time_scale(sim, sim.particle({0, 0, 0}, {}, 0.5F), 0);
    sim.particle({0, 1, 0}, {}, 0.5F);
    sim.step(120);
    CHECK(asleep(sim) == 2);
}

TEST_CASE("a sleeper slides off a slope that loses its friction") {
    const bool by_keys = GENERATE(false, true);
    Sim sim;
    touch(sim, 0);
    sim.gravity();
    const motes_collider slope = sim.plane(0, 1, {}, {0.28F, 0.96F, 0});
    sim.particle({0.14F, 0.48F, 0}, {}, 0.5F);
    const motes_key keys[] = {{0, {1}, MOTES_BLEND_HOLD}, {2, {0}, MOTES_BLEND_HOLD}};
    ok(motes_animate(sim, slope.id, "friction", keys, by_keys ? 2 : 0));
    sim.step(110);
    REQUIRE(asleep(sim) == 1);
    if (!by_keys) {
        motes_collider_def def = collider_def(MOTES_COLLIDER_PLANE);
        def.normal = {0.28F, 0.96F, 0};
        ok(motes_collider_set(sim, slope, &def));
    }
    sim.step(70);
    CHECK(sim.x().x > 1);
}

TEST_CASE("any changes to interacting particles give the same bits from a snapshot or a log") {
    const uint32_t seed = GENERATE(range(0U, 40U));
    CAPTURE(seed);
    std::string log;
    {
        motes_world_def def = world_def();
        def.integrator = seed % 4;
        def.lock = seed % 5 % 4;
        def.capacity = seed % 3 == 0 ? 150 : 0;
        def.record = {append, &log};
        Sim sim(def);
        def.record = {};
        def.isa = MOTES_ISA_SCALAR;
        Sim twin(def);
        sim.gravity();
        sim.plane(0, 0.5F, {0, -1, 0});
        for (uint32_t turn = 0; turn < 90; turn++) {
            CAPTURE(turn);
            if (turn % 7 == 0) {
                const std::string bytes = saved(sim);
                ok(motes_snapshot_restore(twin, bytes.data(), bytes.size()));
            }
            const uint32_t which = 1000 * seed + turn;
            REQUIRE(Change(sim, which).make() == Change(twin, which).make());
            REQUIRE(sim.hash() == twin.hash());
            REQUIRE(motes_links_count(sim) == motes_links_count(twin));
        }
        CHECK(sim.stats().non_finite == 0);
    }
    motes_replay *replay = nullptr;
    ok(motes_replay_create(log.data(), log.size(), nullptr, &replay));
    while (motes_replay_next(replay, nullptr, nullptr) == MOTES_OK) {
    }
    CHECK(motes_replay_finished(replay));
    motes_replay_destroy(replay);
}
