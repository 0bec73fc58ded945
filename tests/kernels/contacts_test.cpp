#include "kernels/harness.hpp"

#include <algorithm>
#include <memory>

TEST_CASE("recalling impulses") {
    compare_with_reference([](Bench &b) {
        constexpr uint32_t bodies = 12, most_each = 20;
        const auto any_partner = [&] {
            return b.word() % 4 == 0 ? MOTES_COLLIDER_BIT | b.word() % 3 : b.word() % bodies;
        };
        std::vector<motes_body_cache> bodies(bodies);
        std::vector<uint32_t> names(bodies * most_each + MOTES_GROUP), last_body_of(bodies);
        std::vector<motes_vec3> impulses(names.size());
        std::generate(names.begin(), names.end(), any_partner);
        std::generate(impulses.begin(), impulses.end(), [&] { return b.point(5); });
        for (uint32_t body = 0; body < bodies; body++) {
            bodies[body].first = body * most_each;
            bodies[body].count = b.word() % (most_each + 1);
            last_body_of[body] =
                b.word() % 5 == 0 ? 0 : 1 + (body * 7 + 3) % bodies; // 0 is a newborn
        }

        const motes_run entries = {3, 3 + b.count};
        std::vector<uint32_t> owners(entries.end + MOTES_BUNDLE), partners(owners.size());
        std::generate(owners.begin(), owners.end(), [&] { return b.word() % bodies; });
        std::generate(partners.begin(), partners.end(), any_partner);
        std::vector<motes_vec3> loaded(owners.size(), {9, 9, 9});
        const motes_contact_cache old_cache = {bodies, 0, bodies.data(), names.data(),
                                               impulses.data()};
        const motes_contact_cache now = {bodies, 0, nullptr, partners.data(), loaded.data()};
        b.kernels->load_warm_starts(&now, &old_cache, last_body_of.data(), owners.data(), entries);
        for (uint32_t entry = 0; entry < entries.end; entry++) {
            b.note(&loaded[entry].x, 3);
        }
        b.note(&loaded.back().x, 3); // past those that it may overwrite
    });
}

TEST_CASE("a surface moves a particle by its whole shift, and hands over its true velocity") {
    const float velocity_scale = GENERATE(0.25F, 1.0F, 2.0F), restitution = GENERATE(0.0F, 0.5F);
    const motes_kernels *kernels = motes_kernels_for(GENERATE(MOTES_ISA_SCALAR, MOTES_ISA_AUTO));
    CAPTURE(velocity_scale, restitution);
    // A floor rises 1 m in a step of 0.1 s, and meets a still particle halfway.
    const float length = 0.1F, zero = 0;
    float x[3][MOTES_BATCH] = {{0}, {0.5F}}, start[3][MOTES_BATCH] = {{0}, {0.5F}},
          v[3][MOTES_BATCH] = {};
    const auto c = std::make_unique<motes_hits>();
    c->count = 1;
    c->state = {{x[0], x[1], x[2]}, {v[0], v[1], v[2]}, {start[0], start[1], start[2]}};
    c->dt = c->whole_dt = {&length, false};
    c->world_dt = length;
    c->radius = c->acceleration[0] = c->acceleration[1] = c->acceleration[2] = {&zero, false};
    c->moving = true;
    motes_surface floor{};
    floor.restitution = restitution;
    floor.bounds = {{-9, -9, -9}, {9, 9, 9}};
    floor.moving = true;
    floor.velocity_scale = velocity_scale;
    floor.start_pose.basis = quat_basis({0, 0, 0, 1});
    floor.pose = {{0, 1, 0}, floor.start_pose.basis};
    const motes_solid plane = {MOTES_COLLIDER_PLANE, {{0, 1, 0}, 0}, {}, 0, nullptr, false, false};
    const auto paths = std::make_unique<motes_paths>();
    paths->count = 1;
    paths->radius = c->radius;

    kernels->begin_hits(c.get(), c->halted);
    REQUIRE(kernels->enter_frame(&floor, c.get(), paths.get()));
    kernels->sweep_solid(&plane, paths.get());
    kernels->leave_frame(&floor, paths.get(), c.get());
    kernels->respond(c.get());
    const float speed = 10 * velocity_scale * (1 + restitution);
    CHECK(v[1][0] == Approx(speed));
    CHECK(x[1][0] == Approx(restitution > 0 ? std::max(1.0F, 0.5F + speed * length / 2) : 1));
}
