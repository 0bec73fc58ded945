// A world's budget.
#include "support/timed_game.hpp"

using namespace timed;

TEST_CASE("a timed burst is foreseen, and no frame costs more than the budget and a step") {
    const bool touching = GENERATE(false, true);
    const double time = GENERATE(0.101, 0.105, 0.109, 0.113); // in each step of a frame
    const double step = GENERATE(3 * ms, 9 * ms, 40 * ms);
    CAPTURE(touching, time, step);
    Game game(8 * ms, 240);
    game.add_crowd(bursts(2000, time, 0.5, 0.2F), touching, step / 2000);
    CHECK(game.play(0.09).guards == 0);
    Game::Outcome outcome = game.play(3);
    CHECK(outcome.dearest_step == Approx(step));
    CHECK(outcome.dearest_frame <= 8 * ms + step * 1.0001);
}

TEST_CASE("the births that are due are in the predicted cost") {
    auto predicted = [](const motes_emitter_def &def) {
        Game game(0);
        game.sim.add(def);
        return game.frame(4 * h).predicted_cost;
    };
    motes_emitter_def late = flow(3e5, 1);
    late.start = 1;
    const double idle = std::max(predicted(bursts(20000, 1, 0, 1)), predicted(late));
    CHECK(predicted(bursts(20000, 2.5 * h, 0, 1)) > 50 * idle);
    CHECK(predicted(flow(3e5, 1)) > 50 * idle);
}

TEST_CASE("dear particles that join cheap ones on a long frame stay within the budget") {
    const bool touching = GENERATE(false, true);
    const double step = GENERATE(1 * ms, 4 * ms, 11 * ms);
    CAPTURE(touching, step);
    Game game(4 * ms);
    game.add_crowd(15000, false, 0.15 * ms);
    game.play(0.5);
    if (!touching) {
        motes_force_def noise = force_def(MOTES_FORCE_CURL_NOISE);
        noise.layers = 2;
        game.sim.add(noise);
    }
    motes_emitter_def dear = emitter_def();
    dear.count = 160;
    dear.layers = 2;
    game.add_crowd(dear, touching, step / 160);
    for (int n = 0; n < 50; n++) {
        motes_frame frame = game.frame(0.25);
        CHECK(frame.measured_cost <= 4 * ms + game.step_cost() * 1.0001);
        CHECK(frame.steps_run >= std::max(uint64_t(3 * ms / game.step_cost()), uint64_t{1}));
    }
}

TEST_CASE("each kind of work keeps its own price") {
    Game game(0);
    motes_emitter cheap = game.add_crowd(8000, false, 1 * ms);
    game.play(1);
    motes_emitter dear = game.add_crowd(500, true, 5 * ms);
    game.play(1);
    ok(motes_emitter_remove(game.sim, dear));
    CHECK(game.frame(h).predicted_cost == Approx(1 * ms).epsilon(0.25));
    game.play(1);
    ok(motes_emitter_remove(game.sim, cheap));
    game.add_crowd(1000, true, 10 * ms);
    CHECK(game.frame(h).predicted_cost == Approx(10 * ms).epsilon(0.25));
}

TEST_CASE("a cost that rises with no change in the work stops the frame") {
    const bool touching = GENERATE(false, true);
    CAPTURE(touching);
    Game game(8 * ms, 480);
    motes_emitter emitter = game.add_crowd(500, touching, 0.9 * ms);
    CHECK(game.play(1).guards == 0);
    game.each_of[emitter.id] *= 4;
    Game::Outcome outcome = game.play(1);
    CHECK(outcome.dearest_frame <= 8 * ms + 3.6 * ms);
    CHECK(game.frame().steps_run == 2);
}

TEST_CASE("a frame that stops early accounts for its time, and its log replays") {
    const double catch_up = GENERATE(0.0, 3 * h);
    std::vector<motes_frame> frames;
    std::shared_ptr<std::string> log;
    uint64_t hash = 0;
    {
        Game game(8 * ms, 60, true);
        game.sim.change_time([&](motes_time_def &time) { time.catch_up = catch_up; });
        game.add_crowd(200, true, 3 * ms);
        game.sim.gravity();
        frames.push_back(game.frame(7.5 * h));
        CHECK(game.sim.stats().steps == 2);
        CHECK(frames[0].steps_due == 7);
        CHECK(frames[0].steps_run == 2);
        CHECK(frames[0].guards == MOTES_GUARD_BUDGET);
        CHECK(frames[0].dropped_time == Approx(5 * h - catch_up));
        CHECK(frames[0].measured_cost == Approx(6 * ms));
        CHECK(frames[0].alpha == Approx(0.5));
        double dropped = frames[0].dropped_time;
        for (int n = 0; n < 10; n++) {
            frames.push_back(game.frame(h));
            dropped += frames.back().dropped_time;
        }
        CHECK(game.sim.stats().time + dropped == Approx(17 * h));
        CHECK(dropped == frames[0].dropped_time);
        hash = game.sim.hash();
        log = game.log;
    }
    motes_replay *replay = nullptr;
    ok(motes_replay_create(log->data(), log->size(), nullptr, &replay));
    for (const motes_frame &live : frames) {
        auto frame = sized<motes_frame>();
        ok(motes_replay_next(replay, nullptr, &frame));
        CHECK(std::tie(frame.steps_run, frame.guards, frame.dropped_time) ==
              std::tie(live.steps_run, live.guards, live.dropped_time));
    }
    CHECK(motes_world_hash(motes_replay_world(replay)) == hash);
    motes_replay_destroy(replay);
}

TEST_CASE("by default an overload settles near a thirtieth of a second, or at one step") {
    const bool touching = GENERATE(false, true);
    const double step = GENERATE(5 * ms, 9 * ms, 40 * ms);
    CAPTURE(touching, step);
    Game game(made_by(motes_time_def_init).budget, 240);
    motes_emitter emitter = game.add_crowd(300, touching, step);
    CHECK(game.play(2).dearest_frame <= std::max(1.0 / 30 + step, 2 * step) * 1.0001);
    for (int n = 0; n < 40; n++) {
        motes_frame frame = game.frame();
        CHECK(frame.measured_cost <= (1.0 / 30 + step) * 1.0001);
        CHECK(frame.measured_cost > 1.0 / 30 - step);
    }
    game.each_of[emitter.id] = 1 * ms / 300;
    game.play(0.3);
    CHECK(game.play(2).guards == 0);
}

TEST_CASE("by default no step is held back while there is room to spare") {
    const bool touching = GENERATE(false, true);
    const double fps = GENERATE(10, 20, 60, 144);
    const double load = GENERATE(0.01, 0.5, 0.7);
    CAPTURE(touching, fps, load);
    Game game;
    game.period = 1 / fps;
    game.draw = 1 * ms;
    game.add_crowd(300, touching, load * h);
    std::mt19937 random(1);
    double preemption = 0;
    game.disturbance = [&] {
        return std::exchange(preemption, 0) + load * h * (double(random() % 400) / 1000 - 0.2);
    };
    uint32_t guards = game.play(3).guards;
    guards |= game.frame(0.25).guards;
    guards |= game.play(1).guards;
    preemption = 0.1;
    guards |= game.play(3).guards;
    CHECK((guards & MOTES_GUARD_BUDGET) == 0);
}

TEST_CASE("by default one dear step of births holds no step back") {
    Game game;
    game.period = 0.1;
    game.add_crowd(bursts(5000, 0.21, 1, 0.5F), false, 1e-9);
    uint64_t born = 0;
    game.disturbance = [&] {
        uint64_t before = std::exchange(born, game.sim.stats().born);
        return double(born - before) * 10e-6;
    };
    CHECK((game.play(6).guards & MOTES_GUARD_BUDGET) == 0);
}

TEST_CASE("a trail stays even while the budget drops steps") {
    Game game(8 * ms, 240);
    game.add_crowd(100, true, 3 * ms);
    game.play(0.5);
    motes_emitter_def def = emitter_def();
    def.rate = 240;
    def.inherit_velocity = 1;
    def.contact_group = 0;
    motes_emitter hand = game.sim.add(def);
    for (int n = 1; n <= 30; n++) {
        ok(motes_move(game.sim, hand.id, {float(10 * h * n), 0, 0}, nullptr, h));
        game.frame(h);
    }
    std::vector<motes_vec3> places = game.sim.read(MOTES_POSITION);
    std::vector<motes_vec3> velocities = game.sim.read(MOTES_VELOCITY);
    REQUIRE(places.size() == 100 + 2 * 30);
    // Between two births the hand goes on for two steps' time, and the older particle for one.
    for (size_t i = 110; i < places.size(); i++) {
        CHECK(velocities[i].x == Approx(10).epsilon(1e-3));
        CHECK(places[i].x - places[i - 1].x == Approx(10.0 / 240).epsilon(0.01));
    }
}

TEST_CASE("a frame that stops early keeps a step rate that its callback set") {
    Game game(8 * ms);
    game.add_crowd(100, false, 5 * ms);
    auto slow_down = [](void *sim, motes_world *, uint64_t) {
        static_cast<Sim *>(sim)->change_time([](motes_time_def &time) {
            time.step_rate = {10, 1};
        });
    };
    ok(motes_world_set_step_callbacks(game.sim, nullptr, slow_down, &game.sim));
    motes_frame frame = game.frame(4 * h);
    CHECK(frame.steps_run == 1);
    CHECK(frame.dropped_time == Approx(3 * h));
    CHECK(game.frame(0.09).steps_due == 0);
    CHECK(game.frame(0.02).steps_due == 1);
}

TEST_CASE("a timer that leaps back and forth loses no time and spoils no figure") {
    std::mt19937_64 random(GENERATE(1U, 2U, 3U));
    motes_world_def def = world_def();
    def.timer = {[](void *user) {
                     auto &draw = *static_cast<std::mt19937_64 *>(user);
                     uint64_t shift = draw() % 64;
                     return uint64_t{draw()} >> shift;
                 },
                 &random};
    Sim sim(def);
    ok(motes_world_set_governor(sim, 1));
    sim.add(bursts(300, 0.1, 0.3, 0.2F));
    motes_emitter_def trail = flow(20, 0.2F, GENERATE(INT32_MIN, INT32_MAX));
    trail.parent = sim.add(flow(50, 1));
    sim.add(trail);
    double dropped = 0;
    bool finite = true;
    for (int n = 0; n < 1000; n++) {
        sim.change_time([&](motes_time_def &time) { time.budget = n < 500 ? time.budget : ms; });
        motes_frame frame = sim.advance(5 * h);
        dropped += frame.dropped_time;
        finite = finite && frame.predicted_cost > 0 && std::isfinite(frame.predicted_cost);
    }
    CHECK(finite);
    CHECK(dropped > 0);
    CHECK(sim.stats().time + dropped == Approx(5000 * h));
}

TEST_CASE("an exact number of steps is never cut short") {
    Game game(1 * ms);
    game.add_crowd(100, true, 50 * ms);
    game.play(0.5);
    uint64_t before = game.sim.stats().steps;
    game.sim.step(20);
    CHECK(game.sim.stats().steps == before + 20);
}
