// Seeded random defs. One seed in three mixes in values from the ends of what is accepted.
#ifndef MOTES_TESTS_SUPPORT_DICE_HPP
#define MOTES_TESTS_SUPPORT_DICE_HPP

#include "support/sim.hpp"

#include <algorithm>
#include <random>

class Dice {
  public:
    explicit Dice(uint64_t seed) : social(seed % 2 == 1), engine_(seed), wild_(seed % 3 == 2) {}

    uint32_t below(uint32_t end) {
        return static_cast<uint32_t>(engine_() % end);
    }
    bool one_in(uint32_t odds) {
        return below(odds) == 0;
    }
    template <typename Value>
    Value among(const std::vector<Value> &values) {
        return values.empty() ? Value{} : values[below(static_cast<uint32_t>(values.size()))];
    }
    float size(float most) {
        if (wild_ && one_in(12)) {
            return among<float>({0, 1e-42F, 1e-30F, 1e-9F, 1e-4F, 1e3F, 28800, 1e6F, 1e9F, 9e17F});
        }
        return one_in(12) ? 0 : most * static_cast<float>(1 + below(1000)) / 1000;
    }
    float number(float most) {
        return one_in(2) ? size(most) : -size(most);
    }
    motes_vec3 point(float most = 2) {
        return {number(most), number(most), number(most)};
    }
    motes_vec3 extent() {
        return {size(4), size(4), size(4)};
    }
    motes_quat rotation() {
        return {number(1), number(1), number(1), number(1)};
    }
    motes_range range(float most) {
        motes_range ends = {size(most), size(most)};
        return {one_in(3) ? ends.max : std::min(ends.min, ends.max), ends.max};
    }
    motes_vec3_range box(float most) {
        motes_range ends = range(most);
        return {{-ends.max, ends.min, -ends.min}, {ends.max, ends.max, ends.max}};
    }

    motes_world_def world(motes_world_def def) {
        def.integrator = below(4);
        def.seed = engine_();
        def.lock = one_in(4) ? 1 + below(3) : 0;
        def.capacity = one_in(4) ? 1 + below(1000) : 0;
        def.event_capacity = 1 + below(256);
        return def;
    }

    motes_time_def time() {
        motes_time_def def = made_by(motes_time_def_init);
        def.step_rate = wild_ && one_in(2) ? among<motes_ratio>({{1, 1000}, {1, 10}, {100000, 1}})
                                           : among<motes_ratio>({{30, 1}, {60000, 1001}, {144, 1}});
        return def;
    }

    std::vector<motes_key> keys(double time, float most) {
        std::vector<motes_key> keys(below(4));
        for (motes_key &key : keys) {
            time += size(0.5F);
            key = {time - 0.1, {}, below(3)};
            std::generate_n(key.value, 7, [&] { return size(most); });
            std::sort(key.value, key.value + (one_in(4) ? 0 : 7));
        }
        return keys;
    }

    // One of each type, in their order.
    void geometries(const std::function<motes_geometry(const motes_geometry_def &)> &add) {
        std::vector<motes_vec3> points(8);
        std::vector<uint32_t> triangles(18);
        std::vector<float> heights(4);
        std::generate(points.begin(), points.end(), [&] { return point(3); });
        std::generate(triangles.begin(), triangles.end(), [&] { return below(8); });
        std::generate(heights.begin(), heights.end(), [&] { return number(1); });
        motes_geometry_def def = made_by(motes_geometry_def_init);
        def = {def.size,
               0,
               {2, 2, 2},
               extent(),
               points.size(),
               6,
               points.data(),
               points.data(),
               triangles.data(),
               heights.data(),
               0};
        for (; def.type <= MOTES_GEOMETRY_VECTOR_GRID; def.type++) {
            geometries_.push_back(add(def));
        }
    }

    // Each edit changes about one field in `odds`.
    void edit_emitter(motes_emitter_def &def, uint32_t odds) {
        odds_ = odds;
        maybe(def.shape, below(9));
        def.geometry = geometries_[def.shape == MOTES_SHAPE_MESH ? 1 + below(3) : 0];
        maybe(def.position, point());
        maybe(def.rotation, rotation());
        maybe(def.extent, extent());
        maybe(def.outer_radius, size(2));
        maybe(def.counts[0], 1 + below(9));
        maybe(def.jitter, size(1));
        maybe(def.density, size(50));
        maybe(def.count, below(one_in(16) && !social ? 12000 : 100));
        maybe(def.rate, size(one_in(16) && !social ? 10000 : 300));
        maybe(def.start, size(0.2F));
        maybe(def.stop, def.start + size(3));
        maybe(def.prewarm, one_in(2) ? std::min(size(0.5F), 0.5F) : 0);
        maybe(def.bursts[def.shape % 2], motes_burst{size(0.5F), size(0.3F), below(40), below(4)});
        maybe(def.capacity, below(300));
        maybe(def.velocity, box(6));
        maybe(def.speed, range(20));
        maybe(def.spread, size(3));
        maybe(def.inherit_velocity, size(1));
        maybe(def.tumble, size(3));
        maybe(def.spin, box(5));
        maybe(def.life, range(1));
        maybe(def.life, range(1));
        maybe(def.radius, range(0.3F));
        maybe(def.time_scale, size(2));
        maybe(def.layers, 1 + below(3));
        if (one_in(2)) {
            maybe(def.events, below(16));
        }
        if (social) {
            def.capacity = def.capacity ? def.capacity : 150;
            maybe(def.radius, range(0.3F));
            maybe(def.mass, motes_range{0.5F, 1 + size(9)});
            maybe(def.contact_group, below(4));
            if (one_in(2 * odds)) {
                ok(motes_material_preset(motes_material_preset_name(below(8)), &def.material));
            }
            edit_agent(def.agent);
        }
        if (!emitters.empty() && one_in(2 * odds)) {
            def.parent = {among(emitters)};
            def.triggers = below(16);
            def.count = below(4);
            def.rate /= 20;
            def.inherit_color = below(2);
            def.density = 0;
            def.prewarm = 0;
            def.bursts[0] = def.bursts[1] = {};
        }
    }

    void edit_force(motes_force_def &def, uint32_t odds) {
        odds_ = odds;
        maybe(def.type, below(10));
        maybe(def.type, below(2));
        def.geometry = geometries_.back();
        maybe(def.acceleration, point(10));
        maybe(def.rate, size(3));
        maybe(def.wind, point());
        maybe(def.position, point());
        maybe(def.strength, number(10));
        maybe(def.axis, point());
        maybe(def.decay, below(3));
        maybe(def.softening, size(0.1F));
        maybe(def.scale, size(2));
        maybe(def.octaves, 1 + below(2));
        maybe(def.evolution, size(3));
        maybe(def.max_speed, size(5));
        maybe(def.outer_radius, one_in(2) ? size(5) : 0);
        maybe(def.layers, 1 + below(3));
    }

    void edit_collider(motes_collider_def &def, uint32_t odds) {
        odds_ = odds - 1;
        maybe(def.type, below(5));
        maybe(def.type, below(5));
        def.geometry = geometries_[1 + below(3)];
        maybe(def.position, point());
        maybe(def.rotation, rotation());
        maybe(def.normal, point());
        maybe(def.extent, extent());
        maybe(def.radius, size(3));
        maybe(def.height, size(2));
        maybe(def.container, def.type != MOTES_COLLIDER_PLANE && one_in(2));
        maybe(def.response, below(4));
        maybe(def.restitution, size(1));
        maybe(def.friction, size(1));
        maybe(def.layers, 1 + below(3));
        if (one_in(4)) {
            maybe(def.velocity, point());
            maybe(def.angular_velocity, point());
        }
    }

    motes_contacts_def contacts() {
        motes_contacts_def def = made_by(motes_contacts_def_init);
        odds_ = 2;
        maybe(def.restitution, size(1));
        maybe(def.friction, size(2));
        maybe(def.rolling, below(2));
        maybe(def.substeps, 1 + below(3));
        maybe(def.lookahead, size(4));
        maybe(def.sleep_speed, size(5));
        maybe(def.sleep_time, size(0.1F));
        return def;
    }

    motes_link_def link(const std::vector<uint64_t> &ids) {
        motes_link_def def = made_by(motes_link_def_init);
        odds_ = 2;
        def.type = below(6);
        def.a = among(ids);
        maybe(def.b, among(ids));
        maybe(def.anchor, point());
        maybe(def.axis, point());
        maybe(def.length, size(2));
        maybe(def.stiffness, size(1000));
        maybe(def.damping, size(5));
        maybe(def.limits, range(2));
        maybe(def.break_impulse, size(2));
        return def;
    }

    motes_cloth_def cloth() {
        motes_cloth_def def = made_by(motes_cloth_def_init);
        odds_ = 2;
        def.emitter = {among(emitters)};
        def.columns = 1 + below(6);
        def.rows = 1 + below(4);
        maybe(def.pins, below(256));
        maybe(def.position, point());
        maybe(def.across, point());
        maybe(def.stiffness, size(1000));
        maybe(def.shear, size(100));
        maybe(def.bend, size(100));
        maybe(def.break_impulse, size(2));
        return def;
    }

    std::vector<uint64_t> emitters; // handles, some of them stale
    const bool social;              // few particles, but with links, contacts and agents

  private:
    void edit_agent(motes_agent_def &def) {
        maybe(def.type, below(3));
        maybe(def.goal_type, below(6));
        def.geometry = def.goal_type == MOTES_GOAL_FLOW ? geometries_.back() : geometries_[0];
        maybe(def.goal, point(5));
        maybe(def.loop, below(2));
        maybe(def.speed, range(3));
        maybe(def.max_acceleration, size(20));
        maybe(def.neighbors, below(12));
        maybe(def.range, size(5));
        maybe(def.horizon, size(5));
        maybe(def.spacing, size(2));
    }

    template <typename Field, typename Value>
    void maybe(Field &field, Value value) {
        if (one_in(odds_)) {
            field = static_cast<Field>(value);
        }
    }

    std::mt19937_64 engine_;
    bool wild_;
    uint32_t odds_ = 1;
    std::vector<motes_geometry> geometries_;
};

#endif
