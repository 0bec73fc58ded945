// A level's triangles, and walkers on them in motes.
#ifndef MOTES_BENCH_NAVIGATION_LEVEL_HPP
#define MOTES_BENCH_NAVIGATION_LEVEL_HPP

#include <motes/io/mesh.h>
#include <motes/io/navigation.h>
#include <motes/motes.h>

#include <cmath>
#include <memory>
#include <random>
#include <stdexcept>
#include <vector>

namespace bench {

constexpr float speed = 1.34F, room = 10;

inline void require(motes_status status) {
    if (status != MOTES_OK) {
        throw std::runtime_error(motes_error_message());
    }
}

inline float distance(motes_vec3 a, motes_vec3 b) {
    return std::hypot(a.x - b.x, a.y - b.y, a.z - b.z);
}

// From 0 up to 1. The standard's distributions differ between libraries.
inline float random_share(std::mt19937 &random) {
    return static_cast<float>(random() >> 8) * 0x1p-24F;
}

struct Level {
    std::vector<motes_vec3> points;
    std::vector<uint32_t> triangles;

    explicit Level(const char *path) {
        motes_mesh_file *file = nullptr;
        require(motes_mesh_file_load(path, &file));
        for (const double *p = file->points; p < file->points + 3 * file->point_count; p += 3) {
            points.push_back(
                {static_cast<float>(p[0]), static_cast<float>(p[1]), static_cast<float>(p[2])});
        }
        triangles.assign(file->triangles, file->triangles + 3 * file->triangle_count);
        motes_mesh_file_destroy(file);
    }

    // A square of rooms, with a door somewhere in each inner wall.
    Level(int side, float door) {
        std::mt19937 random(1); // NOLINT(cert-msc32-c,cert-msc51-cpp): the same level every time
        const float size = room * static_cast<float>(side), half = 0.1F;
        add_box({0, -1, 0}, {size, 0, size});
        for (int line = 1; line < side; line++) {
            for (int cell = 0; cell < 2 * side; cell++) {
                const float across = room * static_cast<float>(line),
                            from = room * static_cast<float>(cell % side);
                const float gap = from + 1 + (room - 2 - door) * random_share(random);
                for (const motes_range span : {motes_range{from, gap}, {gap + door, from + room}}) {
                    if (cell < side) {
                        add_box({across - half, 0, span.min}, {across + half, 3, span.max});
                    } else {
                        add_box({span.min, 0, across - half}, {span.max, 3, across + half});
                    }
                }
            }
        }
    }

    void add_box(motes_vec3 min, motes_vec3 max) {
        const auto first = static_cast<uint32_t>(points.size());
        for (uint32_t k = 0; k < 8; k++) {
            points.push_back({k & 1 ? max.x : min.x, k & 2 ? max.y : min.y, k & 4 ? max.z : min.z});
        }
        for (const uint32_t k : {2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7,
                                 4, 7, 6, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5}) {
            triangles.push_back(first + k);
        }
    }
};

struct Journeys {
    std::vector<motes_vec3> starts, goals; // on the ground
};

// Every setting but the radius is the default, and gravity is on.
struct Walkers {
    std::unique_ptr<motes_world, void (*)(motes_world *)> world{nullptr, motes_world_destroy};
    motes_emitter emitter{};
    float radius;

    Walkers(const Level &level, float walker_radius) : radius(walker_radius) {
        motes_world_def def;
        motes_world_def_init(&def, sizeof def);
        def.threads = 1;
        motes_world *made = nullptr;
        require(motes_world_create(&def, &made));
        world.reset(made);
        add_level(level);
        motes_force_def gravity;
        motes_force_def_init(&gravity, sizeof gravity);
        require(motes_force_add(made, &gravity, nullptr));
        motes_emitter_def walkers;
        motes_emitter_def_init(&walkers, sizeof walkers);
        walkers.radius = {radius, radius};
        walkers.agent.type = MOTES_AGENT_WALKER;
        walkers.agent.goal_type = MOTES_GOAL_POINT;
        require(motes_emitter_add(made, &walkers, &emitter));
    }

    void add_level(const Level &level) const {
        motes_geometry_def mesh;
        motes_geometry_def_init(&mesh, sizeof mesh);
        mesh.type = MOTES_GEOMETRY_MESH;
        mesh.points = level.points.data();
        mesh.point_count = level.points.size();
        mesh.triangles = level.triangles.data();
        mesh.triangle_count = level.triangles.size() / 3;
        motes_collider_def collider;
        motes_collider_def_init(&collider, sizeof collider);
        collider.type = MOTES_COLLIDER_GEOMETRY;
        require(motes_geometry_add(world.get(), &mesh, &collider.geometry));
        require(motes_collider_add(world.get(), &collider, nullptr));
        motes_walkable_def walkable;
        motes_walkable_def_init(&walkable, sizeof walkable);
        walkable.radius = radius;
        motes_navigation_def navigation;
        motes_navigation_def_init(&navigation, sizeof navigation);
        require(motes_walkable_build(world.get(), &walkable, &navigation.surface));
        require(motes_world_set_navigation(world.get(), &navigation));
    }

    void send(Journeys journeys) const {
        for (motes_vec3 &start : journeys.starts) {
            start.y += radius;
        }
        const motes_column columns[] = {{MOTES_POSITION, 0, journeys.starts.data()},
                                        {MOTES_GOAL, 0, journeys.goals.data()}};
        require(
            motes_particles_add(world.get(), emitter, journeys.starts.size(), columns, 2, nullptr));
    }

    template <typename T>
    std::vector<T> read(motes_attribute attribute) const {
        motes_world_stats stats{};
        stats.size = sizeof stats;
        require(motes_world_get_stats(world.get(), &stats));
        std::vector<T> values(stats.particles);
        motes_query query;
        motes_query_init(&query, sizeof query);
        query.count = values.size();
        const motes_column column = {attribute, 0, values.data()};
        require(motes_particles_read(world.get(), &query, &column, 1, nullptr));
        return values;
    }

    void step() const {
        require(motes_world_step(world.get(), 1));
    }
    std::vector<motes_vec3> places() const {
        return read<motes_vec3>(MOTES_POSITION);
    }
};

} // namespace bench

#endif
