// Drives Bullet with the motes scheduler and nothing else from motes: a ball is thrown, and flies
// for two seconds of uneven frames, one of them a hitch.
#include <motes/scheduler.h>

#include <btBulletDynamicsCommon.h>

#include <chrono>
#include <cstdio>
#include <memory>

namespace {

struct Physics {
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    btSphereShape sphere{0.5};
    btRigidBody ball{1, nullptr, &sphere};
    btDiscreteDynamicsWorld world{&dispatcher, &broadphase, &solver, &configuration};
};

int fail() {
    std::fprintf(stderr, "%s\n", motes_error_message());
    return 1;
}

} // namespace

int main() {
    Physics physics;
    physics.world.setGravity({0, -10, 0});
    physics.world.addRigidBody(&physics.ball);
    physics.ball.setLinearVelocity({3, 25, 0});

    motes_time_def time;
    motes_time_def_init(&time, sizeof time);
    time.max_substeps = 4;
    time.budget = 0.008;
    time.catch_up = 0.25; // repay the hitch, where Bullet's own clock would lose it
    motes_scheduler *created = nullptr;
    if (motes_scheduler_create(&time, nullptr, &created) != MOTES_OK) {
        return fail();
    }
    std::unique_ptr<motes_scheduler, void (*)(motes_scheduler *)> scheduler(
        created, motes_scheduler_destroy);
    const btScalar step = btScalar(time.step_rate.denominator) / btScalar(time.step_rate.numerator);

    btVector3 previous(0, 0, 0), drawn(0, 0, 0);
    const btVector3 &position = physics.ball.getCenterOfMassPosition();
    unsigned long long steps = 0;
    for (int number = 0; number <= 180; number++) {
        // A game would measure this.
        double frame_time = number == 30 ? 0.205 : number % 2 ? 0.012 : 0.008;

        motes_frame frame{};
        frame.size = sizeof frame;
        double bodies = physics.world.getNumCollisionObjects();
        if (motes_scheduler_plan(scheduler.get(), frame_time, bodies, &frame) != MOTES_OK) {
            return fail();
        }
        auto start = std::chrono::steady_clock::now();
        for (uint64_t n = 0; n < frame.steps_run; n++) {
            previous = position;
            physics.world.stepSimulation(step, 0); // 0 turns Bullet's own clock off
        }
        std::chrono::duration<double> cost = std::chrono::steady_clock::now() - start;
        if (motes_scheduler_report(scheduler.get(), cost.count()) != MOTES_OK) {
            return fail();
        }
        steps += frame.steps_run;
        drawn = previous.lerp(position, btScalar(frame.alpha));
    }
    std::printf("%llu steps, ball at (%.3f, %.3f), drawn at (%.3f, %.3f)\n", steps, position.x(),
                position.y(), drawn.x(), drawn.y());
    return 0;
}
