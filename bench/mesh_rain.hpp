// Drops that fall on hills of 100,352 triangles, and Bullet's sphere sweep over the same segments.
#ifndef MOTES_BENCH_MESH_RAIN_HPP
#define MOTES_BENCH_MESH_RAIN_HPP

#include "support/shapes.hpp"
#include "workloads.hpp"

#include <btBulletCollisionCommon.h>

namespace bench {

inline constexpr float drop_radius = 0.01F;

inline Shape hills() {
    return terrain(224, 100, [](float x, float z) {
        return 3 * std::sin(0.15F * x) * std::cos(0.11F * z) + 0.5F * std::sin(0.9F * x + 0.6F * z);
    });
}

struct Segment {
    btVector3 from, to;
};

// Rain falls about 20 m and ends where it lands, so most of it is far from the mesh. Hail starts
// just above the highest hill, and spends most of its life bouncing and sliding.
class MeshRain {
  public:
    MeshRain(const Shape &ground, double particles, bool hail) {
        motes_world_def host;
        motes_world_def_init(&host, sizeof host);
        host.threads = 1;
        motes_world *created = nullptr;
        require(motes_world_create(&host, &created));
        world.reset(created);

        motes_geometry_def geometry = ground.def();
        motes_collider_def collider;
        motes_collider_def_init(&collider, sizeof collider);
        collider.type = MOTES_COLLIDER_GEOMETRY;
        collider.response = hail ? MOTES_RESPONSE_BOUNCE : MOTES_RESPONSE_KILL;
        collider.restitution = collider.friction = 0.3F;
        require(motes_geometry_add(created, &geometry, &collider.geometry));
        require(motes_collider_add(created, &collider, nullptr));

        motes_force_def force;
        motes_force_def_init(&force, sizeof force);
        force.acceleration = {0, -gravity, 0};
        require(motes_force_add(created, &force, nullptr));

        motes_emitter_def cloud;
        motes_emitter_def_init(&cloud, sizeof cloud);
        cloud.shape = MOTES_SHAPE_BOX;
        cloud.position = {0, hail ? 3.6F : 20.0F, 0};
        cloud.extent = {90, 0, 90};
        cloud.velocity = {{-1, -3, -1}, {1, -1, 1}};
        cloud.radius = {drop_radius, drop_radius};
        cloud.life = {2.8F, 2.8F};
        cloud.rate = particles / (hail ? 2.8 : 1.82);
        require(motes_emitter_add(created, &cloud, nullptr));
        step(180);
    }

    void step(uint32_t steps) {
        require(motes_world_step(world.get(), steps));
    }
    uint64_t particles() const {
        return particles_in(world.get());
    }
    template <typename Value>
    std::vector<Value> read(uint32_t attribute) const {
        return read_all<Value>(world.get(), attribute);
    }

    // What the next step will sweep first.
    std::vector<Segment> segments() const {
        auto positions = read<motes_vec3>(MOTES_POSITION);
        auto velocities = read<motes_vec3>(MOTES_VELOCITY);
        std::vector<Segment> all(positions.size());
        for (size_t i = 0; i < all.size(); i++) {
            motes_vec3 x = positions[i], v = velocities[i];
            all[i].from = btVector3(x.x, x.y, x.z);
            all[i].to = all[i].from + btVector3(v.x, v.y - gravity / 60, v.z) / 60;
        }
        return all;
    }

  private:
    static constexpr float gravity = 9.8F;
    std::unique_ptr<motes_world, void (*)(motes_world *)> world{nullptr, motes_world_destroy};
};

// It only finds each first hit: motes also moves, bounces, emits and removes.
class BulletSweeper {
  public:
    explicit BulletSweeper(const Shape &ground)
        : points(ground.points), indices(ground.triangles.begin(), ground.triangles.end()),
          arrays(static_cast<int>(indices.size() / 3), indices.data(), 3 * sizeof(int),
                 static_cast<int>(points.size()), &points[0].x, sizeof(motes_vec3)),
          shape(&arrays, true) {
        object.setCollisionShape(&shape);
        world.addCollisionObject(&object);
    }

    bool hits(const Segment &segment) const {
        btCollisionWorld::ClosestConvexResultCallback result(segment.from, segment.to);
        world.convexSweepTest(&drop, btTransform(btMatrix3x3::getIdentity(), segment.from),
                              btTransform(btMatrix3x3::getIdentity(), segment.to), result);
        return result.hasHit();
    }

  private:
    std::vector<motes_vec3> points;
    std::vector<int> indices;
    btTriangleIndexVertexArray arrays;
    btBvhTriangleMeshShape shape;
    btSphereShape drop{drop_radius};
    btCollisionObject object;
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broadphase;
    btCollisionWorld world{&dispatcher, &broadphase, &configuration};
};

} // namespace bench

#endif
