// A world's governor.
#include "support/timed_game.hpp"

using namespace timed;

TEST_CASE("the governor thins every kind of birth before a higher priority") {
    const std::string kind =
        GENERATE("bursts", "rare bursts", "per_meter", "one-shots", "trails", "trails of comets");
    CAPTURE(kind);
    Governed game;
    motes_emitter hero = game.sim.add(flow(200, 1, 100));
    std::deque<motes_emitter> shots;
    motes_emitter_def def = flow(0, 1);
    int fired = 0;
    if (kind == "bursts" || kind == "rare bursts") {
        game.sim.add(kind == "bursts" ? bursts(1000, 0, 0.25, 1) : bursts(3000, 0, 3, 1));
    } else if (kind == "per_meter") {
        def.density = 4000;
        game.before_frame = [&, emitter = game.sim.add(def)] {
            double x = game.sim.stats().time + h;
            ok(motes_move(game.sim, emitter.id, {float(x), 0, 0}, nullptr, h));
        };
    } else if (kind == "one-shots") {
        def.count = 400;
        game.before_frame = [&] {
            for (; 0.1 * fired <= game.sim.stats().time; fired++) {
                shots.push_back(game.sim.add(def));
            }
            for (; game.alive(shots.front()) == 0 && shots.size() > 1; shots.pop_front()) {
                ok(motes_emitter_remove(game.sim, shots.front()));
            }
        };
    } else {
        motes_emitter_def parent = kind == "trails" ? flow(40, 1, 100) : emitter_def();
        parent.count = kind == "trails" ? 0 : 40;
        def.parent = game.sim.add(parent);
        def.rate = 100;
        game.sim.add(def);
    }
    for (int second = 0; second < 30; second++) {
        game.play(1);
        REQUIRE(game.sim.stats(hero).throttle == 1);
    }
    game.check_settles(0.6, 0.1);
}

TEST_CASE("the governor settles with descendants") {
    const bool trails = GENERATE(true, false);
    const bool one_shots = GENERATE(false, true);
    const float life = GENERATE(0.5F, 2.0F);
    CAPTURE(trails, one_shots, life);
    Governed game;
    auto add_family = [&](motes_emitter_def parent) {
        motes_emitter_def child = flow(trails ? 20 : 0, life);
        child.count = trails ? 0 : 30;
        child.triggers = trails ? 0 : MOTES_EVENT_DEATH;
        child.parent = game.sim.add(parent);
        return std::pair{child.parent, game.sim.add(child)};
    };
    std::deque<std::pair<motes_emitter, motes_emitter>> families;
    double next = 0;
    if (one_shots) {
        game.sim.add(flow(0, 1)); // it shows the share
        game.before_frame = [&] {
            for (motes_emitter_def parent = flow(0, 1.5F); next <= game.sim.stats().time;) {
                parent.count = 40;
                families.push_back(add_family(parent));
                next += 0.2;
            }
            for (; families.size() > 20; families.pop_front()) {
                ok(motes_emitter_remove(game.sim, families.front().second));
                ok(motes_emitter_remove(game.sim, families.front().first));
            }
        };
    } else {
        add_family(flow(200, 1.5F));
    }
    game.check_settles(0.6, 50);
}

TEST_CASE("the governor goes by how long particles really live") {
    const float life = GENERATE(10.0F, 300.0F, INFINITY);
    CAPTURE(life);
    Governed game;
    motes_emitter_def rain = flow(4000, life);
    rain.position = {0, 8, 0};
    rain.velocity = {{0, -10, 0}, {0, -10, 0}};
    game.sim.add(rain);
    motes_collider_def floor = collider_def(MOTES_COLLIDER_PLANE);
    floor.response = MOTES_RESPONSE_KILL;
    game.sim.add(floor);
    game.check_settles(0.65, 15);
}

TEST_CASE("the governor tells the cost of particles from that of emitters and of colliders") {
    const bool splashes = GENERATE(false, true);
    CAPTURE(splashes);
    Governed game;
    motes_emitter hero = game.sim.add(flow(100, 1, 100));
    if (splashes) {
        motes_emitter_def rain = flow(1200, 20), splash = flow(0, 1.6F);
        rain.position = {0, 8, 0};
        rain.velocity = {{0, -10, 0}, {0, -10, 0}};
        splash.parent = game.sim.add(rain);
        splash.count = 3;
        splash.triggers = MOTES_EVENT_COLLISION;
        splash.layers = 2;
        game.sim.add(splash);
        motes_collider_def floor = collider_def(MOTES_COLLIDER_PLANE);
        floor.response = MOTES_RESPONSE_KILL;
        floor.layers = 1;
        game.sim.add(floor);
    }
    for (int32_t e = 0; e < 60 && !splashes; e++) {
        game.sim.add(flow(25, 1.5F, e % 5));
    }
    for (int second = 0; second < 30; second++) {
        game.play(1);
        REQUIRE(game.sim.stats(hero).throttle == 1);
    }
    game.check_settles(0.65, 0.1);
}

TEST_CASE("a governed world goes back to a snapshot and stays settled") {
    Governed game;
    game.sim.add(flow(4000, 1));
    game.play(15);
    const std::string bytes = saved(game.sim);
    float throttle = game.sim.stats(motes_world_emitter(game.sim, 0)).throttle;
    game.play(5);
    ok(motes_snapshot_restore(game.sim, bytes.data(), bytes.size()));
    game.check_settles(0.65, 0.1);
    CHECK(game.sim.stats(motes_world_emitter(game.sim, 0)).throttle == throttle);
}

TEST_CASE("the governor foresees a population that is still growing") {
    Governed game;
    game.sim.add(flow(500, 8));
    // Too many after 2 s, 1,500 when it acts, and then 100 more a second until the first ones die.
    CHECK(game.play(14).dearest_step == Approx(2000 * game.each).epsilon(0.1));
    game.check_settles(0.65, 15);
}

TEST_CASE("the governor allows for an emitter's capacity") {
    Governed game;
    motes_emitter_def def = flow(20000, 1);
    def.capacity = 2000;
    game.sim.add(def);
    game.check_settles(0.65, 15);
}

TEST_CASE("no priority pays in vain for a lower one's lasting particles") {
    Governed game;
    motes_emitter hero = game.sim.add(flow(200, 1, 100));
    motes_emitter extra = game.sim.add(flow(200, 1, -1));
    game.add_crowd(3000, false, 24 * ms);
    game.play(20);
    CHECK(game.sim.stats(hero).throttle == 1);
    CHECK(game.sim.stats(extra).throttle == 0);
}

TEST_CASE("the governor acts under the default budget, and lets go with none") {
    Governed game(MOTES_BUDGET_AUTO);
    motes_emitter emitter = game.sim.add(flow(1400, 1)); // two thirds of real time
    game.play(10);
    CHECK(game.sim.stats(emitter).throttle == 1);
    game.sim.change(emitter, [](motes_emitter_def &def) { def.rate = 6000; });
    game.play(20);
    Game::Outcome held = game.play(10);
    CHECK(held.guards == 0);
    CHECK(held.cheapest_step > 0.5 * h);
    game.sim.change_time([](motes_time_def &time) { time.budget = 0; });
    game.frame();
    CHECK(game.sim.stats(emitter).throttle == 1);
}

TEST_CASE("the governor takes no cost of particles for that of callbacks or links") {
    const std::string kind = GENERATE("empty", "constant", "visits", "links");
    const std::string onset = GENERATE("at once", "more births", "dearer", "governed late");
    const uint32_t seed = GENERATE(1U, 2U);
    CAPTURE(kind, onset, seed);
    Governed game(MOTES_BUDGET_AUTO);
    game.jitter(seed);
    const motes_emitter hero = game.sim.add(flow(100, 1, 5));
    const motes_emitter extra = game.sim.add(flow(onset == "more births" ? 0 : 2000, 1));
    double each = onset == "dearer" ? 1e-6 : 15e-6;
    const double constant = kind == "constant" ? 5 * ms : 0;
    if (kind == "links") {
        motes_cloth_def cloth = made_by(motes_cloth_def_init);
        cloth.emitter = game.add_crowd(emitter_def(), false, 0);
        cloth.columns = cloth.rows = 6;
        ok(motes_cloth_add(game.sim, &cloth, nullptr, nullptr));
    } else {
        game.call_back([&] {
            return kind == "visits" ? each * double(game.sim.stats().particles) : constant;
        });
    }
    game.before_frame = [&] { game.each = kind == "visits" ? 1e-9 : each; };
    ok(motes_world_set_governor(game.sim, onset != "governed late"));
    game.play(4);
    ok(motes_world_set_governor(game.sim, 1));
    game.sim.change(extra, [](motes_emitter_def &def) { def.rate = 2000; });
    each = 15e-6;
    for (int half = 0; half < 24; half++) {
        game.play(0.5);
        REQUIRE(game.sim.stats(hero).throttle == 1);
    }
    const float throttle = game.sim.stats(extra).throttle;
    CHECK(game.play(8).speed > 0.995);
    CHECK(game.sim.stats(extra).throttle == throttle);
    // It aims at 0.8 of a load of 0.85.
    CHECK(constant + each * (100 + 2000 * throttle) > 0.6 * h);
}

TEST_CASE("the governor thins a priority only once those below it have gone") {
    const bool has_callback = GENERATE(false, true);
    const double hero_rate = GENERATE(400, 2000);
    CAPTURE(has_callback, hero_rate);
    Governed game;
    game.jitter(3);
    if (has_callback) {
        game.call_back([] { return 0.0; });
    }
    // The lower ones are few and dear, and nothing in their defs says so.
    const motes_emitter low = game.add_crowd(flow(20, 3, -4), false, 200e-6);
    const motes_emitter middle = game.add_crowd(flow(20, 2, 0), false, 200e-6);
    const motes_emitter hero = game.sim.add(flow(hero_rate, 1, 7));
    bool in_order = true;
    game.before_frame = [&] {
        in_order = in_order && (game.sim.stats(middle).throttle == 1 || game.alive(low) == 0) &&
                   (game.sim.stats(hero).throttle == 1 || game.alive(middle) == 0);
    };
    game.play(40);
    CHECK(in_order);
    const double kept = game.sim.stats(hero).throttle * hero_rate;
    CHECK((kept >= 400 && kept <= 1000));
}

TEST_CASE("the governor gets through very many priorities in a few cuts") {
    Governed game;
    for (int32_t priority = 0; priority < 80; priority++) {
        game.sim.add(flow(50, 1, priority));
    }
    game.check_settles(0.6, 25);
}

TEST_CASE("the governor leaves cheap particles alone when a callback breaks the budget") {
    const double from = GENERATE(0.0, 5.0);
    CAPTURE(from);
    Governed game;
    game.each = 1e-7;
    std::mt19937 random(4);
    game.call_back([&] {
        return game.sim.stats().time < from ? ms : 20 * ms * (0.95 + double(random() % 100) / 1000);
    });
    const motes_emitter emitter = game.sim.add(flow(1000, 1));
    for (int second = 0; second < 40; second++) {
        game.play(1);
        REQUIRE(game.sim.stats(emitter).throttle > (second < 25 ? 0.1 : 0.999));
    }
}

TEST_CASE("the work of a step follows the living, after a rate has fallen") {
    const float spread = GENERATE(0.0F, 0.9F);
    CAPTURE(spread);
    Sim sim;
    uint64_t handed = 0;
    auto count = [](void *sum, const motes_force_tile *tile) {
        *static_cast<uint64_t *>(sum) += tile->count;
    };
    ok(motes_force_set_callback(sim, sim.add(force_def(MOTES_FORCE_CUSTOM)), count, &handed));
    motes_emitter_def def = flow(20000, 1);
    def.life = {1 - spread, 1 + spread};
    const motes_emitter emitter = sim.add(def);
    sim.step(30);
    sim.change(emitter, [](motes_emitter_def &lower) { lower.rate = 200; });
    sim.step(120);
    double most = 0;
    for (int n = 0; n < 600; n++) {
        handed = 0;
        sim.step();
        most = std::max(most, double(handed) / double(sim.stats().particles));
    }
    CHECK(most > 1);
    CHECK(most < 1.3); // gaps are closed at a sixth, and a step has its own births and deaths
}
