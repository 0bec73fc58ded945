// A world's budget and its governor, on a machine whose costs are known.
#include "support/bytes.hpp"
#include "support/sim.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <memory>
#include <random>
#include <string>
#include <utility>

namespace {

constexpr double h = 1.0 / 60;
constexpr double ms = 1e-3;

// A world whose timer charges each step for the particles that are alive.
class Game {
  public:
    double each = 1e-9;                  // seconds a particle-step
    std::map<uint64_t, double> each_of;  // the same, for the emitters that differ
    std::function<double()> disturbance; // seconds added to a reading that follows a step
    std::function<void()> before_frame;
    double draw = 5 * ms, period = h;
    std::shared_ptr<std::string> log =
        std::make_shared<std::string>(); // whole once the game is over
    Sim sim;

    explicit Game(double budget = MOTES_BUDGET_AUTO, uint32_t hertz = 60, bool records = false)
        : sim(def(records)) {
        sim.change_time([&](motes_time_def &time) {
            time.budget = budget;
            time.step_rate = {hertz, 1};
        });
    }

    double step_cost() const {
        double cost = 0;
        for (uint32_t e = 0; motes_world_emitter(sim, e).id != 0; e++) {
            motes_emitter emitter = motes_world_emitter(sim, e);
            auto own = each_of.find(emitter.id);
            cost += double(alive(emitter)) * (own == each_of.end() ? each : own->second);
        }
        return cost;
    }

    uint64_t alive(motes_emitter emitter) const {
        auto stats = sized<motes_emitter_stats>();
        motes_emitter_get_stats(sim, emitter, &stats);
        return stats.particles;
    }

    // Particles far apart, so that the real work stays small.
    motes_emitter add_crowd(motes_emitter_def def, bool touching, double cost) {
        def.shape = MOTES_SHAPE_BOX;
        def.extent = {500, 500, 500};
        def.radius = {0.1F, 0.1F};
        def.contact_group = touching ? 1 : 0;
        if (touching) {
            motes_contacts_def contacts = made_by(motes_contacts_def_init);
            ok(motes_world_set_contacts(sim, &contacts));
        }
        motes_emitter emitter = sim.add(def);
        each_of[emitter.id] = cost;
        return emitter;
    }

    motes_emitter add_crowd(uint64_t count, bool touching, double cost_in_all) {
        motes_emitter_def def = emitter_def();
        def.count = count;
        return add_crowd(def, touching, cost_in_all / double(count));
    }

    motes_frame frame(double seconds = 0) {
        if (before_frame) {
            before_frame();
        }
        motes_frame done = sim.advance(seconds > 0 ? seconds : frame_time_);
        frame_time_ = std::max(period, draw + done.measured_cost);
        return done;
    }

    // A step callback that takes so many seconds.
    void call_back(std::function<double()> cost) {
        callback_cost_ = std::move(cost);
        auto charge = [](void *user, motes_world *, uint64_t) {
            auto *game = static_cast<Game *>(user);
            game->clock_ += game->callback_cost_();
        };
        ok(motes_world_set_step_callbacks(sim, nullptr, charge, this));
    }

    // Timings vary by up to a tenth of what the particles cost.
    void jitter(uint32_t seed) {
        disturbance = [this, random = std::mt19937(seed)]() mutable {
            return step_cost() * (double(random() % 200) / 1000 - 0.1);
        };
    }

    struct Outcome {
        double speed;
        double dearest_frame = 0, dearest_step = 0, cheapest_step = INFINITY;
        uint32_t guards = 0;
    };

    Outcome play(double seconds) {
        Outcome outcome{};
        double elapsed = 0, dropped = 0;
        while (elapsed < seconds) {
            elapsed += frame_time_;
            motes_frame done = frame();
            dropped += done.dropped_time;
            outcome.guards |= done.guards;
            outcome.dearest_frame = std::max(outcome.dearest_frame, done.measured_cost);
            outcome.dearest_step = std::max(outcome.dearest_step, step_cost());
            outcome.cheapest_step = std::min(outcome.cheapest_step, step_cost());
        }
        outcome.speed = 1 - dropped / elapsed;
        return outcome;
    }

  private:
    std::function<double()> callback_cost_;
    uint64_t steps_seen_ = 0;
    double clock_ = 0, frame_time_ = h;

    motes_world_def def(bool records) {
        motes_world_def def = world_def();
        def.threads = 1;
        def.timer = {[](void *user) { return static_cast<Game *>(user)->now(); }, this};
        def.record = records ? motes_sink{append, log.get()} : motes_sink{};
        return def;
    }

    uint64_t now() {
        auto stats = sized<motes_world_stats>();
        motes_world_get_stats(sim, &stats);
        if (stats.steps > steps_seen_) {
            clock_ += double(stats.steps - steps_seen_) * step_cost();
            clock_ += disturbance ? disturbance() : 0;
        }
        steps_seen_ = stats.steps;
        return uint64_t(clock_ * 1e9);
    }
};

motes_emitter_def flow(double rate, float life, int32_t priority = 0) {
    motes_emitter_def def = emitter_def();
    def.rate = rate;
    def.life = {life, life};
    def.priority = priority;
    return def;
}

motes_emitter_def bursts(uint32_t count, double time, double interval, float life) {
    motes_emitter_def def = flow(0, life);
    def.bursts[0] = {time, interval, count, 0};
    return def;
}

// 1,000 particles fit its budget of 8 ms.
class Governed : public Game {
  public:
    explicit Governed(double budget = 8 * ms) : Game(budget) {
        each = 8e-6;
        ok(motes_world_set_governor(sim, 1));
    }

    // It keeps real time, uses over `least` of what fits, and leaves the throttles alone.
    void check_settles(double least, double warm_up = 30) {
        play(warm_up);
        float throttle = sim.stats(motes_world_emitter(sim, 0)).throttle;
        Outcome held = play(20);
        CHECK(held.speed > 0.995);
        CHECK(held.dearest_step <= 8.4 * ms);
        CHECK(held.dearest_step > least * 8 * ms);
        CHECK(sim.stats(motes_world_emitter(sim, 0)).throttle == throttle);
    }
};

} // namespace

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
