// Effects and their instances, against closed forms and against plain emitters.
#include "step/effects/effects.hpp"
#include "support/heap.hpp"

#include <algorithm>
#include <random>

namespace {

// A host that does everything to instances. It depends only on the world, and on `frame`.
void play_frame(Sim &sim, motes_effect effect, unsigned frame, bool by_single_steps) {
    std::mt19937 dice(frame);
    const auto place = [&] { return static_cast<float>(dice() % 100) / 50; };
    motes_instance_def def = at({place(), place(), place()}, 0, dice() % 4 ? 1 : place());
    def.rotation = {0, 0, dice() % 2 ? 0 : place(), 1};
    def.delay = frame % 3 == 0 ? 0.013 * (frame % 17) : 0;
    def.duration = frame % 4 == 0 ? 0.21 : INFINITY;
    spawn(sim, effect, def);
    motes_instance live[64];
    uint64_t count = 0;
    ok(motes_effect_instances(sim, effect, live, 64, &count));
    const auto any = [&] { return live[dice() % std::min<uint64_t>(count, 64)]; };
    ok(motes_move(sim, any().id, {place(), 1, 0}, &def.rotation, 0.05));
    const motes_instance chosen = any();
    ok(motes_instance_get(sim, chosen, &def));
    def.time_scale = 0.2F + place();
    const auto action = dice() % 6;
    ok(action == 0   ? motes_instance_kill(sim, chosen)
       : action == 1 ? motes_instance_stop(sim, chosen)
                     : motes_instance_set(sim, chosen, &def));
    const uint64_t steps = 1 + dice() % 7;
    for (uint64_t taken = 0; taken < steps; taken += by_single_steps ? 1 : steps) {
        sim.step(by_single_steps ? 1 : steps);
    }
}

} // namespace

TEST_CASE("an instance is born at its pose, on its own clock, and retires itself") {
    Sim sim;
    const motes_effect effect = effect_of(sim);
    motes_emitter_def def = part_of(effect, 1, 0.5F);
    def.position = {1, 0, 0};
    def.velocity = {{0, 2, 0}, {0, 2, 0}};
    def.rate = 10;
    def.start = 1;
    def.stop = 2;
    sim.add(def);
    sim.step(100);
    CHECK(sim.stats().born == 0);

    motes_instance_def turned = at({5, 6, 7});
    turned.rotation = {0, 0, 1, 1}; // a quarter turn about z
    const motes_instance instance = spawn(sim, effect, turned);
    CHECK(distance(sim.x(), {5, 7, 7}) < 1e-6);
    CHECK(distance(sim.v(), {-2, 0, 0}) < 1e-6);
    CHECK(sim.read<motes_quat>(MOTES_ORIENTATION).at(0).z == Approx(std::sqrt(0.5)));
    sim.step(59);
    CHECK(sim.stats().particles == 0);
    CHECK(motes_instance_alive(sim, instance));
    sim.step(61);
    CHECK(sim.stats().born == 11);
    CHECK(particles_of(sim, instance) == 5);
    sim.step(29);
    CHECK(sim.stats().instances == 1);
    sim.step(1);
    CHECK(sim.stats().instances == 0);

    const motes_instance next = spawn(sim, effect);
    CHECK(motes_instance_alive(sim, next));
    CHECK_FALSE(motes_instance_alive(sim, instance));
    CHECK(motes_instance_stop(sim, instance) == MOTES_ERROR_NOT_FOUND);
    CHECK(motes_instance_kill(sim, instance) == MOTES_ERROR_NOT_FOUND);
    CHECK(motes_instance_set(sim, instance, &turned) == MOTES_ERROR_NOT_FOUND);
    CHECK(motes_move(sim, instance.id, {}, nullptr, 0) == MOTES_ERROR_NOT_FOUND);
}

TEST_CASE("an instance with a seed plays alike whatever else is playing") {
    Sim alone;
    Sim busy;
    busy.add(fountain_def(100));
    const motes_effect effect = explosion(busy);
    alone.plane(0.5F);
    busy.plane(0.5F);
    spawn(busy, effect, at({0, 1, 0}));
    busy.step(12);
    const motes_instance one = spawn(alone, explosion(alone), at({0, 1, 0}, 7));
    const motes_instance same = spawn(busy, effect, at({0, 1, 0}, 7));
    const motes_instance other = spawn(busy, effect, at({0, 1, 0}, 8));
    alone.step(45);
    busy.step(45);
    REQUIRE(particles_of(alone, one) > 60);
    CHECK(read_of(alone, one, MOTES_POSITION) == read_of(busy, same, MOTES_POSITION));
    CHECK(read_of(alone, one, MOTES_POSITION).at(0).x !=
          read_of(busy, other, MOTES_POSITION).at(0).x);
}

TEST_CASE("an effect's forces act on its own particles, around each instance and on its clock") {
    Sim sim;
    const motes_effect effect = effect_of(sim);
    motes_emitter_def def = part_of(effect, 1);
    def.position = {1, 0, 0};
    sim.add(def);
    sim.add(def);
    motes_force_def spring = force_of(effect, MOTES_FORCE_SPRING);
    spring.strength = 9;
    spring.effect_emitters = 1;
    sim.add(spring);
    motes_force_def lift = force_of(effect, MOTES_FORCE_GRAVITY);
    lift.effect_emitters = 2;
    const motes_key keys[] = {{0, {0, 4, 0}, MOTES_BLEND_LINEAR}, {1, {}, MOTES_BLEND_LINEAR}};
    ok(motes_animate(sim, sim.add(lift).id, "acceleration", keys, 2));
    sim.particle({1, 0, 0});

    const motes_instance early = spawn(sim, effect, at({100, 0, 0}));
    sim.step(30);
    motes_instance_def turned = at({0, 0, 50});
    turned.rotation = {0, 0, 1, 1};
    const motes_instance late = spawn(sim, effect, turned);
    sim.step(30);
    CHECK(sim.x() == motes_vec3{1, 0, 0}); // the plain emitter's is listed first
    // The stepped spring leads the exact one by half a step.
    CHECK(read_of(sim, early, MOTES_POSITION).at(0).x ==
          Approx(100 + std::cos(3.025)).margin(0.01));
    CHECK(distance(read_of(sim, late, MOTES_POSITION).at(0), {0, std::cos(1.525F), 50}) < 0.01);
    CHECK(distance(read_of(sim, early, MOTES_VELOCITY).at(1), {0, 2, 0}) < 1e-4);
    CHECK(distance(read_of(sim, late, MOTES_VELOCITY).at(1), {0, 1.5F, 0}) < 1e-4);
}

TEST_CASE("an effect's forces act alike on an instance alone and among others in its batches") {
    const auto play = [](int others, bool keyed) {
        Sim sim;
        const motes_effect effect = effect_of(sim);
        motes_emitter_def def = part_of(effect, 20);
        def.position = {1, 0.5F, 0};
        def.rate = 60;
        sim.add(def);
        const motes_key keys[] = {{0, {1}, MOTES_BLEND_LINEAR}, {1, {5}, MOTES_BLEND_LINEAR}};
        const motes_force vortex = sim.add(force_of(effect, MOTES_FORCE_VORTEX));
        motes_force_def drag = force_of(effect, MOTES_FORCE_DRAG);
        drag.outer_radius = 3;
        const motes_force fading = sim.add(drag);
        if (keyed) {
            ok(motes_animate(sim, vortex.id, "strength", keys, 2));
            ok(motes_animate(sim, fading.id, "rate", keys, 2));
        }
        motes_instance_def turned = at({3, 0, 5});
        turned.rotation = {1, 2, 0, 1};
        motes_instance watched{};
        // Some of the others share its clock, and some are older or younger.
        for (int step = 0; step < 3; step++) {
            for (int other = 0; other < others; other++) {
                spawn(sim, effect, at({static_cast<float>(other), 1, 0}));
            }
            watched = step == 1 ? spawn(sim, effect, turned) : watched;
            sim.step(1);
        }
        sim.step(20);
        return read_of(sim, watched, MOTES_VELOCITY);
    };
    const bool keyed = GENERATE(false, true);
    const auto alone = play(0, keyed);
    REQUIRE(distance(alone.at(0), {0, 0, 0}) > 0.1);
    CHECK(play(5, keyed) == alone);
}

TEST_CASE("an effect's keyframes count from each spawn") {
    Sim sim;
    const motes_effect effect = effect_of(sim);
    const motes_emitter emitter = sim.add(part_of(effect, 0));
    const motes_key rate[] = {
        {0, {0}, MOTES_BLEND_LINEAR}, {1, {200}, MOTES_BLEND_HOLD}, {1, {0}, MOTES_BLEND_HOLD}};
    const motes_key path[] = {{0, {}, MOTES_BLEND_LINEAR}, {1, {1, 0, 0}, MOTES_BLEND_LINEAR}};
    ok(motes_animate(sim, emitter.id, "rate", rate, 3));
    ok(motes_animate(sim, emitter.id, "position", path, 2));
    sim.step(200);
    const motes_instance instance = spawn(sim, effect);
    sim.step(90);
    const auto places = read_of(sim, instance, MOTES_POSITION);
    REQUIRE(places.size() == 100);
    for (size_t n = 0; n < places.size(); n++) { // 100 t^2 have been born by time t
        CHECK(places[n].x == Approx(std::sqrt((n + 1.0) / 100)).margin(1e-3));
    }
}

TEST_CASE("a moved instance leaves an even trail, at any frame rate") {
    const double frame = GENERATE(1.0 / 144, 1.0 / 60, 1.0 / 23);
    Sim sim;
    const motes_effect effect = effect_of(sim);
    motes_emitter_def def = part_of(effect, 0);
    def.density = 4;
    def.inherit_velocity = 1e-4F;
    sim.add(def);
    const motes_instance instance = spawn(sim, effect);
    for (int n = 1; n * frame < 1; n++) {
        ok(motes_move(sim, instance.id, {static_cast<float>(10 * n * frame), 0, 0}, nullptr,
                      frame));
        sim.advance(frame);
    }
    const auto places = sim.read(MOTES_POSITION);
    const auto velocities = sim.read(MOTES_VELOCITY);
    REQUIRE(places.size() >= 37);
    for (size_t n = 0; n < places.size(); n++) {
        CHECK(places[n].x == Approx(0.25 * (n + 1.0)).margin(2e-3));
        CHECK(velocities[n].x == Approx(1e-3).epsilon(1e-3));
    }
}

TEST_CASE("an instance's time scale slows its births, its motion and its ageing") {
    Sim sim;
    const motes_effect effect = effect_of(sim);
    motes_emitter_def def = part_of(effect, 0, 1);
    def.rate = 7;
    def.velocity = {{3, 0, 0}, {3, 0, 0}};
    sim.add(def);
    const motes_instance usual = spawn(sim, effect);
    const motes_instance slow = spawn(sim, effect, at({}, 0, 0.25F));
    sim.step(120);
    motes_instance_def fast = at({}, 0, 3);
    ok(motes_instance_set(sim, slow, &fast));
    sim.step(24); // both are now 2.4 s old, less 0.7 s for the slow one
    for (const auto &[instance, time] : {std::pair{usual, 2.4}, std::pair{slow, 1.7}}) {
        const auto places = read_of(sim, instance, MOTES_POSITION);
        const auto ages = read_of<float>(sim, instance, MOTES_AGE);
        REQUIRE(places.size() == 7);
        for (size_t n = 0; n < places.size(); n++) {
            const double age = time - (std::floor(7 * time) - 6 + static_cast<double>(n)) / 7;
            CHECK(ages[n] == Approx(age).margin(1e-4));
            CHECK(places[n].x == Approx(3 * age).margin(1e-3));
        }
    }
}

TEST_CASE("stopping an instance ends its births, and killing it removes its particles") {
    Sim sim;
    const motes_effect effect = effect_of(sim);
    motes_emitter_def def = part_of(effect, 0, 0.5F);
    def.rate = 60;
    def.events = MOTES_EVENT_DEATH;
    sim.add(def);
    const motes_instance stopped = spawn(sim, effect);
    const motes_instance killed = spawn(sim, effect);
    sim.step(20);
    ok(motes_instance_stop(sim, stopped));
    ok(motes_instance_kill(sim, killed));
    CHECK(sim.stats().particles == 20);
    sim.step(30);
    CHECK(sim.stats().born == 40);
    CHECK(sim.stats().instances == 0);

    motes_event events[64];
    uint64_t count = 0;
    ok(motes_events_take(sim, events, sizeof *events, 64, &count, nullptr));
    CHECK(count == 20);
    CHECK(std::all_of(events, events + count,
                      [&](const motes_event &e) { return e.instance.id == stopped.id; }));
}

TEST_CASE("killing one of many instances removes its particles and no others") {
    const bool restores = GENERATE(false, true);
    Sim sim;
    const motes_effect effect = effect_of(sim);
    motes_emitter_def brief = part_of(effect, 150, 0.2F);
    brief.life.min = 0.01F;
    sim.add(brief);
    motes_emitter_def lasting = part_of(effect, 37);
    lasting.rate = 200;
    lasting.stop = 0.1;
    sim.add(lasting);

    std::mt19937 random(7);
    std::vector<motes_instance> playing;
    for (int frame = 0; frame < 40; frame++) {
        for (int i = 0; i < 12; i++) {
            playing.push_back(spawn(sim, effect));
        }
        sim.step(1);
        if (restores && frame % 7 == 6) {
            const auto bytes = saved(sim);
            ok(motes_snapshot_restore(sim, bytes.data(), bytes.size()));
        }
        auto expected = sim.read<uint64_t>(MOTES_INSTANCE);
        for (int i = 0; i < 5; i++) {
            std::swap(playing[random() % playing.size()], playing.back());
            ok(motes_instance_kill(sim, playing.back()));
            expected.erase(std::remove(expected.begin(), expected.end(), playing.back().id),
                           expected.end());
            playing.pop_back();
        }
        REQUIRE((sim.read<uint64_t>(MOTES_INSTANCE) == expected));
    }
    CHECK(sim.stats().particles > 3 * 4096);
}

TEST_CASE("a spawn that runs out of memory leaves no instance behind") {
    Heap heap;
    Sim sim(heap.world());
    const motes_effect effect = effect_of(sim);
    motes_emitter_def endless = part_of(effect, 1);
    endless.rate = 10;
    sim.add(endless);
    sim.add(part_of(effect, 100000));
    heap.largest = 1 << 20;
    motes_instance instance{};
    CHECK(motes_effect_spawn(sim, effect, nullptr, &instance) == MOTES_ERROR_MEMORY);
    CHECK(instance.id == 0);
    CHECK(sim.stats().instances == 0);
    CHECK(sim.stats().particles == 0);

    heap.largest = SIZE_MAX;
    CHECK(particles_of(sim, spawn(sim, effect)) == 100001);
}

TEST_CASE("a particle that is drawn after its instance has retired names no later instance") {
    Sim sim;
    const motes_effect brief = effect_of(sim);
    sim.add(part_of(brief, 1, 0.01F));
    const motes_effect other = effect_of(sim);
    sim.add(part_of(other, 1));
    spawn(sim, brief);
    sim.step(1);
    spawn(sim, other);

    motes_query query = query_of(2, 0.25);
    query.alive = MOTES_ALIVE_AT_ALPHA;
    CHECK(sim.read<uint64_t>(MOTES_INSTANCE, query) == std::vector<uint64_t>{0});
}

TEST_CASE("a quickened instance's particles are drawn from their births on") {
    const float scale = 1.7831F; // a step is 2,139.72 of its ticks
    Sim sim;
    const motes_effect effect = effect_of(sim);
    motes_emitter_def def = part_of(effect, 1);
    def.rate = 1 / (scale / 60.0 + 1e-7); // just after the second step begins
    def.bursts[0].time = 0.05;            // late in that step
    def.bursts[0].count = 5;
    sim.add(def);
    spawn(sim, effect, at({}, 0, scale));
    const auto drawn_at = [&](double alpha) {
        motes_query query = query_of(7, alpha);
        query.alive = MOTES_ALIVE_AT_ALPHA;
        return sim.read<float>(MOTES_AGE, query).size();
    };
    sim.step(1);
    CHECK(drawn_at(0) == 1);
    sim.step(1);
    CHECK(drawn_at(0.5) == 2);
    CHECK(drawn_at(0.9) == 7);
}

TEST_CASE("instances keep their counts and one state, through grouping, snapshots and replay") {
    std::vector<char> log;
    motes_world_def recorded = world_def();
    recorded.record = {[](void *user, const void *bytes, size_t size) {
                           auto &to = *static_cast<std::vector<char> *>(user);
                           const auto *from = static_cast<const char *>(bytes);
                           to.insert(to.end(), from, from + size);
                           return 0;
                       },
                       &log};
    uint64_t hash = 0;
    {
        motes_world_def plain = world_def();
        plain.isa = MOTES_ISA_SCALAR;
        Sim sim(recorded);
        Sim twin(plain);
        Sim restored;
        const motes_effect effect = explosion(sim);
        explosion(twin);
        sim.plane(0.5F);
        twin.plane(0.5F);
        for (unsigned frame = 0; frame < 60; frame++) {
            const auto before = saved(sim);
            ok(motes_snapshot_restore(restored, before.data(), before.size()));
            REQUIRE(saved(restored) == before);
            play_frame(sim, effect, frame, false);
            play_frame(twin, effect, frame, true);
            play_frame(restored, effect, frame, false);
            REQUIRE(twin.hash() == sim.hash());
            REQUIRE(restored.hash() == sim.hash());
            REQUIRE(restored.read<uint64_t>(MOTES_INSTANCE) == sim.read<uint64_t>(MOTES_INSTANCE));

            motes_instance live[64];
            uint64_t count = 0;
            uint64_t counted = 0;
            ok(motes_effect_instances(sim, effect, live, 64, &count));
            for (uint64_t i = 0; i < count; i++) {
                REQUIRE(particles_of(sim, live[i]) == read_of(sim, live[i], MOTES_POSITION).size());
                counted += particles_of(sim, live[i]);
            }
            REQUIRE(counted == sim.stats().particles);
        }
        CHECK(sim.stats().particles > 300);
        const motes_effect doomed = explosion(sim);
        spawn(sim, doomed);
        ok(motes_effect_remove(sim, doomed));
        CHECK(sim.stats().instances == twin.stats().instances);
        hash = sim.hash();
        CHECK(hash == twin.hash());
    }
    motes_replay *replay = nullptr;
    ok(motes_replay_create(log.data(), log.size(), nullptr, &replay));
    while (!motes_replay_finished(replay)) {
        ok(motes_replay_next(replay, nullptr, nullptr));
    }
    CHECK(motes_world_hash(motes_replay_world(replay)) == hash);
    motes_replay_destroy(replay);
}

TEST_CASE("after a warm-up, playing instances allocates nothing") {
    Heap heap;
    {
        Sim sim(heap.world());
        const motes_effect effect = explosion(sim);
        sim.plane(0.5F);
        long after_warm_up = 0;
        for (unsigned frame = 0; frame < 400; frame++) {
            after_warm_up = frame == 150 ? heap.calls : after_warm_up;
            play_frame(sim, effect, frame, false);
        }
        CHECK(heap.calls == after_warm_up);
    }
    CHECK(heap.held == 0);
}

TEST_CASE("a shift of the origin moves instances, and not their effect") {
    Sim sim;
    const motes_effect effect = effect_of(sim);
    motes_emitter_def def = part_of(effect, 0);
    def.rate = 60;
    def.position = {0, 1, 0};
    sim.add(def);
    spawn(sim, effect, at({10, 0, 0}));
    ok(motes_world_shift_origin(sim, {4, 0, 0}));
    sim.step();
    CHECK(sim.x() == motes_vec3{6, 1, 0});
}

TEST_CASE("what an effect cannot do is refused, with the cause") {
    Sim sim;
    const motes_effect effect = effect_of(sim);
    const motes_emitter plain = sim.particle({});
    const motes_emitter part = sim.add(part_of(effect, 1));
    const auto refused = [&](const char *field,
                             const std::function<void(motes_emitter_def &)> &edit) {
        motes_emitter_def def = part_of(effect, 1);
        edit(def);
        CHECK(motes_emitter_add(sim, &def, nullptr) == MOTES_ERROR_ARGUMENT);
        CHECK(std::string(motes_error_field()) == field);
    };
    refused("capacity", [](motes_emitter_def &def) { def.capacity = 5; });
    refused("prewarm", [](motes_emitter_def &def) { def.prewarm = 1; });
    refused("effect", [&](motes_emitter_def &def) { def.parent = plain; });
    refused("effect", [&](motes_emitter_def &def) { def.effect = {plain.id}; });
    const motes_key key = {0, {2}, MOTES_BLEND_HOLD};
    CHECK(motes_animate(sim, part.id, "time_scale", &key, 1) == MOTES_ERROR_ARGUMENT);
    CHECK(motes_move(sim, part.id, {}, nullptr, 0) == MOTES_ERROR_ARGUMENT);
    CHECK(motes_particles_add(sim, part, 1, nullptr, 0, nullptr) == MOTES_ERROR_ARGUMENT);
    const motes_instance_def bad = at({NAN, 0, 0});
    CHECK(motes_effect_spawn(sim, effect, &bad, nullptr) == MOTES_ERROR_ARGUMENT);
    CHECK(motes_effect_spawn(sim, {plain.id}, nullptr, nullptr) == MOTES_ERROR_NOT_FOUND);
    CHECK(sim.stats().instances == 0);
}

TEST_CASE("a reserve covers the instances that are playing") {
    Heap heap;
    Sim sim(heap.world());
    const motes_effect effect = explosion(sim);
    motes_emitter_def stream = part_of(effect, 0, 1);
    stream.rate = 100;
    sim.add(stream);
    sim.plane(0.5F);
    for (int i = 0; i < 100; i++) {
        spawn(sim, effect, at({0, 1, 0}, 0, i % 2 == 0 ? 1 : 2));
    }
    ok(motes_world_reserve(sim, 2));
    const long allocations = heap.calls;
    sim.step(120);
    CHECK(sim.stats().particles > 9000);
    CHECK(heap.calls == allocations);
}

TEST_CASE("an effect's emitter keeps its time scale while instances play") {
    Sim sim;
    const motes_effect effect = effect_of(sim);
    motes_emitter_def def = part_of(effect, 1);
    const motes_emitter emitter = sim.add(def);
    const motes_instance instance = spawn(sim, effect);
    def.time_scale = 2;
    CHECK(motes_emitter_set(sim, emitter, &def) == MOTES_ERROR_ARGUMENT);
    ok(motes_instance_kill(sim, instance));
    CHECK(motes_emitter_set(sim, emitter, &def) == MOTES_OK);
}

TEST_CASE("an effect's noise is unmoved by a shift of origin, and by keys that change nothing") {
    const float reach = GENERATE(0.0F, 6.0F);
    const auto end_of_path = [&](float shift, bool keyed) {
        Sim sim;
        const motes_effect effect = effect_of(sim);
        sim.add(part_of(effect, 1));
        motes_force_def noise = force_of(effect, MOTES_FORCE_CURL_NOISE);
        noise.evolution = 1;
        noise.outer_radius = reach;
        const motes_force force = sim.add(noise);
        const motes_key keys[] = {{0, {noise.strength}, 0}, {9, {noise.strength}, 0}};
        ok(motes_animate(sim, force.id, "strength", keys, keyed ? 2 : 0));
        sim.step(100);
        spawn(sim, effect, at({0.3F, 0.2F, 0.1F}));
        sim.step(30);
        ok(motes_world_shift_origin(sim, {shift, 0, 0}));
        sim.step(60);
        return motes_vec3{sim.x().x + shift, sim.x().y, sim.x().z};
    };
    const motes_vec3 plain = end_of_path(0, false);
    CHECK(distance(plain, {0.3F, 0.2F, 0.1F}) > 0.1);
    CHECK(distance(end_of_path(7, false), plain) < 1e-3);
    CHECK(distance(end_of_path(0, true), plain) < 1e-3);
}

TEST_CASE("a particle's own time scale multiplies a later one of its instance") {
    Sim sim;
    const motes_effect effect = effect_of(sim);
    motes_emitter_def def = part_of(effect, 1);
    def.velocity = {{1, 0, 0}, {1, 0, 0}};
    sim.add(def);
    const motes_instance instance = spawn(sim, effect);
    sim.write(0, MOTES_TIME_SCALE, 0.5F);
    const motes_instance_def slow = at({}, 0, 0.5F);
    ok(motes_instance_set(sim, instance, &slow));
    sim.step(60);
    CHECK(sim.x().x == Approx(0.25));
}

TEST_CASE("an instance tells its seed, and retires once its rate's keys stay at 0") {
    Sim sim;
    const motes_effect effect = effect_of(sim);
    motes_emitter_def def = part_of(effect, 1, 0.5F);
    def.speed = {0, 5};
    const motes_key keys[] = {{0, {200}, 0}, {1, {0}, 0}, {20, {0}, 0}};
    ok(motes_animate(sim, sim.add(def).id, "rate", keys, 3));
    motes_instance_def first = at({});
    ok(motes_instance_get(sim, spawn(sim, effect), &first));
    spawn(sim, effect, first);
    spawn(sim, effect);
    const auto velocities = sim.read(MOTES_VELOCITY);
    CHECK(velocities.at(0) == velocities.at(1));
    CHECK_FALSE(velocities.at(0) == velocities.at(2));
    sim.step(91);
    CHECK(sim.stats().instances == 0);
}
