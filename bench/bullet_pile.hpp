// The spheres of motes' settled pile, as rigid bodies in Bullet with its default solver settings.
#ifndef MOTES_BENCH_BULLET_PILE_HPP
#define MOTES_BENCH_BULLET_PILE_HPP

#include "workloads.hpp"

#include <btBulletDynamicsCommon.h>

#include <deque>

namespace bench {

class BulletPile {
  public:
    BulletPile() {
        world.setGravity({0, -9.81F, 0});
        // Planes have no bounds, so each would be paired with every sphere.
        const btVector3 middle(half_width, half_width, half_width);
        for (const btVector3 &side : {btVector3(0, -1, 0), btVector3(-1, 0, 0), btVector3(1, 0, 0),
                                      btVector3(0, 0, -1), btVector3(0, 0, 1)}) {
            add(walls, wall, 0, middle + side * (half_width + wall_half));
        }
        const SettledPile settled(1);
        for (motes_vec3 at : read_all<motes_vec3>(settled.get(), MOTES_POSITION)) {
            add(spheres, ball, 1, {at.x, at.y, at.z});
        }
        step(20); // finds the contacts, and the impulses to start from
    }

    void step(uint32_t steps) {
        for (uint32_t i = 0; i < steps; i++) {
            world.stepSimulation(1.0F / 60, 0);
        }
    }
    uint64_t particles() const {
        return spheres.size();
    }
    Means means() const {
        Means means;
        for (const btRigidBody &sphere : spheres) {
            const btVector3 &x = sphere.getCenterOfMassPosition(), &v = sphere.getLinearVelocity();
            means.add({x.x(), x.y(), x.z()}, {v.x(), v.y(), v.z()}, spheres.size());
        }
        return means;
    }

  private:
    void add(std::deque<btRigidBody> &bodies, btCollisionShape &shape, float mass,
             const btVector3 &position) {
        btRigidBody::btRigidBodyConstructionInfo info(mass, nullptr, &shape);
        shape.calculateLocalInertia(mass, info.m_localInertia);
        info.m_startWorldTransform.setOrigin(position);
        info.m_friction = std::sqrt(0.5F); // a contact takes the product of its two bodies'
        btRigidBody &body = bodies.emplace_back(info);
        if (mass > 0) {
            body.setActivationState(DISABLE_DEACTIVATION);
        }
        world.addRigidBody(&body);
    }

    static btDefaultCollisionConstructionInfo pools() {
        btDefaultCollisionConstructionInfo info;
        info.m_defaultMaxPersistentManifoldPoolSize = info.m_defaultMaxCollisionAlgorithmPoolSize =
            static_cast<int>(16 * SettledPile::workload.particles());
        return info;
    }

    float half_width = static_cast<float>(pen_width(SettledPile::workload.particles()) / 2);
    float wall_half = half_width + 20;
    btSphereShape ball{0.5F};
    btBoxShape wall{btVector3(wall_half, wall_half, wall_half)};
    std::deque<btRigidBody> spheres, walls;
    btDefaultCollisionConfiguration configuration{pools()};
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld world{&dispatcher, &broadphase, &solver, &configuration};
};

} // namespace bench

#endif
