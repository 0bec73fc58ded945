// A world in a frame loop, on a machine whose costs are known.
#ifndef MOTES_TESTS_SUPPORT_TIMED_GAME_HPP
#define MOTES_TESTS_SUPPORT_TIMED_GAME_HPP

#include "support/bytes.hpp"
#include "support/sim.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <memory>
#include <random>
#include <string>
#include <utility>

namespace timed {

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

inline motes_emitter_def flow(double rate, float life, int32_t priority = 0) {
    motes_emitter_def def = emitter_def();
    def.rate = rate;
    def.life = {life, life};
    def.priority = priority;
    return def;
}

inline motes_emitter_def bursts(uint32_t count, double time, double interval, float life) {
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

} // namespace timed

#endif
