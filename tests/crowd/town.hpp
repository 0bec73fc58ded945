// A world of walkers, and the things that they meet.
#ifndef MOTES_TESTS_CROWD_TOWN_HPP
#define MOTES_TESTS_CROWD_TOWN_HPP

#include "support/sim.hpp"

#include <algorithm>

namespace crowds {

constexpr float radius = 0.25F;
constexpr uint32_t hertz = 20;

struct Town : Sim {
    using Sim::Sim;
    Town() : Sim(MOTES_SEMI_IMPLICIT, hertz) {}

    void run(double seconds, const std::function<void()> &check = {}) {
        for (long steps = std::lround(seconds * hertz); steps > 0; steps--) {
            step();
            if (check) {
                check();
            }
        }
    }
    motes_geometry geometry(const motes_geometry_def &def) const {
        motes_geometry made{};
        ok(motes_geometry_add(*this, &def, &made));
        return made;
    }
    void place(motes_emitter emitter, std::vector<motes_vec3> places) const {
        motes_column column = {MOTES_POSITION, 0, places.data()};
        ok(motes_particles_add(*this, emitter, places.size(), &column, 1, nullptr));
    }
    std::vector<motes_event> events() const {
        std::vector<motes_event> taken(4096);
        uint64_t count = 0;
        ok(motes_events_take(*this, taken.data(), sizeof(motes_event), taken.size(), &count,
                             nullptr));
        taken.resize(count);
        return taken;
    }
    float state() const {
        return read<float>(MOTES_GOAL_STATE).at(0);
    }
    double closest_pair() const {
        std::vector<motes_vec3> places = read(MOTES_POSITION);
        float least = INFINITY;
        for (auto a = places.begin(); a != places.end(); ++a) {
            for (auto b = places.begin(); b != a; ++b) {
                float x = a->x - b->x, y = a->y - b->y, z = a->z - b->z;
                least = std::min(least, x * x + y * y + z * z);
            }
        }
        return std::sqrt(least);
    }
    double farthest_from_goal() const {
        std::vector<motes_vec3> places = read(MOTES_POSITION), goals = read(MOTES_GOAL);
        double most = 0;
        for (size_t i = 0; i < places.size(); i++) {
            most = std::max(most, distance(places[i], goals[i]));
        }
        return most;
    }
};

inline motes_emitter_def walker(motes_vec3 from, motes_goal_type goal_type, motes_vec3 goal = {},
                                uint64_t count = 1) {
    motes_emitter_def def = emitter_def();
    def.count = count;
    def.position = from;
    def.radius = {radius, radius};
    def.agent.type = MOTES_AGENT_WALKER;
    def.agent.goal_type = goal_type;
    def.agent.goal = goal;
    return def;
}

inline motes_collider_def box(motes_vec3 position, motes_vec3 extent) {
    motes_collider_def def = collider_def(MOTES_COLLIDER_BOX);
    def.position = position;
    def.extent = extent;
    return def;
}

inline std::vector<motes_vec3> ring(int count, float size) {
    std::vector<motes_vec3> places;
    for (int i = 0; i < count; i++) {
        float angle = 6.2831853F * static_cast<float>(i) / static_cast<float>(count);
        places.push_back({size * std::cos(angle), 0, size * std::sin(angle)});
    }
    return places;
}

// In rows along x and columns along z.
inline motes_emitter_def block(motes_vec3 middle, uint32_t rows, uint32_t columns, float spacing,
                               motes_goal_type goal_type, motes_vec3 goal) {
    motes_emitter_def def = walker(middle, goal_type, goal, uint64_t{rows} * columns);
    def.shape = MOTES_SHAPE_GRID;
    def.counts[0] = rows;
    def.counts[2] = columns;
    def.spacing = {spacing, 1, spacing};
    def.jitter = std::min(0.1F, spacing / 2 - radius);
    return def;
}

} // namespace crowds

#endif
