#include "time/fake_host.hpp"

#include <cmath>
#include <vector>

extern "C" {
#include "time/governor.h"
#include "time/scheduler_state.h"
}

namespace {

motes_time_def budgeted(double budget, uint32_t rate = 60) {
    motes_time_def def = unguarded();
    def.budget = budget;
    def.step_rate = {rate, 1};
    return def;
}

// Frame lengths in ms, with 5 ms of drawing and 20 ms steps, starting with one step banked.
std::vector<long> spiral(const motes_time_def &def, size_t frames) {
    Scheduler scheduler(def);
    std::vector<long> lengths;
    double frame_time = h;
    while (lengths.size() < frames) {
        auto cost = [](double steps) { return steps * 20 * ms; };
        frame_time = 5 * ms + scheduler.run(frame_time, 1, cost).measured_cost;
        lengths.push_back(std::lround(frame_time / ms));
    }
    return lengths;
}

// Runs frames one step of 60 Hz long, and returns the last.
template <typename Cost>
motes_frame settle(const Scheduler &scheduler, int frames, double work, Cost &&cost) {
    motes_frame frame{};
    for (int n = 0; n < frames; n++) {
        frame = scheduler.run(h, work, cost);
    }
    return frame;
}

double millisecond_steps(double steps) {
    return steps * ms;
}

// Particles whose number follows the governor's limit over a lifetime, in a 60 Hz game.
struct GovernedGame {
    Scheduler scheduler;
    Random random;
    double demand;
    double population = demand;
    double draw = 2 * ms;
    double cost_per_particle = 10e-9;
    bool fused = false;
    motes_governor governor{};
    double cutoff = MOTES_NO_CUTOFF;
    double limit = INFINITY;
    double frame_time = h;

    struct Outcome {
        double speed;
        int changes;
    };

    // All the particles have priority 0, so the cutoff is the share of them that is thinned away.
    void govern(double cost) {
        motes_scheduler *inside = scheduler.get();
        if (!motes_governor_count_frame(&governor, inside, cost)) {
            return;
        }
        motes_cost_curve curve = motes_cost_model_curve(&inside->costs, population);
        double each = motes_cost_curve_seconds(curve, 1) / population;
        motes_load load{motes_governor_capacity(&governor, inside, curve), each * population,
                        each * std::min(limit, demand), each * demand, 0};
        load.cutoff = 1 - MOTES_GOVERNOR_AIM * load.capacity / load.demand;
        cutoff = motes_governor_judge(&governor, cutoff, load);
        limit = (1 - cutoff) * demand;
    }

    Outcome play(double seconds) {
        const double life = 2;
        double elapsed = 0, dropped = 0;
        int changes = 0;
        while (elapsed < seconds) {
            motes_frame frame = scheduler.run(frame_time, population, [&](double steps) {
                return random.noise() * (fused ? fused_cost(population, steps)
                                               : 50e-6 + steps * population * cost_per_particle);
            });
            double previous = limit;
            govern(frame.measured_cost);
            changes += limit != previous;
            population += (std::min(limit, demand) - population) *
                          (1 - std::exp(-double(frame.steps_run) * h / life));
            elapsed += frame_time;
            dropped += frame.dropped_time;
            frame_time = std::max(h, draw + frame.measured_cost);
        }
        return {1 - dropped / elapsed, changes};
    }
};

} // namespace

TEST_CASE("a step that costs more than it covers spirals, unless there is a budget") {
    motes_time_def def = unguarded();
    CHECK(spiral(def, 7) == std::vector<long>{25, 25, 45, 45, 65, 85, 105});
    CHECK(spiral(def, 40).back() > 10000);
    def.max_frame = 1.0 / 3;
    CHECK(spiral(def, 40).back() == 405);
    def.max_substeps = 8;
    CHECK(spiral(def, 40).back() == 165);

    std::vector<long> held = spiral(budgeted(33 * ms), 600);
    CHECK(*std::max_element(held.begin(), held.end()) <= 45);
    CHECK(std::count(held.begin() + 10, held.end(), 25) == 590);
}

TEST_CASE("the default budget stops the spiral, and leaves a world with room alone") {
    std::vector<long> held = spiral(default_time(), 200);
    CHECK(*std::max_element(held.begin(), held.end()) <= 45);
    CHECK(std::count(held.begin() + 50, held.end(), 25) == 150);

    Scheduler scheduler;
    auto cost = [](double steps) { return steps * 0.7 * h; };
    for (int n = 0; n < 100; n++) {
        auto preempted = [&](double steps) { return cost(steps) + (n % 20 == 0 ? 0.1 : 0); };
        CHECK(scheduler.run(0.1, 1000, preempted).steps_run == 6);
    }
}

TEST_CASE("the budget is reported when it applies, with the cost it expects") {
    Scheduler scheduler(budgeted(8 * ms, 6000));
    motes_frame frame = settle(scheduler, 30, 1e6, millisecond_steps);
    CHECK(frame.steps_due == 100);
    CHECK(frame.steps_run == 8);
    CHECK(frame.guards == MOTES_GUARD_BUDGET);
    CHECK(frame.dropped_time == Approx(92.0 / 6000));
    CHECK(frame.predicted_cost == Approx(8 * ms));
}

TEST_CASE("without a budget, cost is predicted but never limits the plan") {
    Scheduler scheduler(budgeted(0, 6000));
    motes_frame frame = settle(scheduler, 10, 1e9, [](double) { return 100.0; });
    CHECK(frame.steps_run == 100);
    CHECK(frame.predicted_cost == Approx(100));
}

TEST_CASE("the model finds both terms from frames of mixed length") {
    Scheduler scheduler;
    Random random(2);
    auto cost = [](double steps) { return (3 + 0.5 * steps) * ms; };
    for (int n = 0; n < 50; n++) {
        scheduler.run(h * (1 + random.below(8)), 1000, cost);
    }
    CHECK(scheduler.plan(h, 1000).predicted_cost == Approx(3.5 * ms).epsilon(0.01));
    CHECK(scheduler.plan(8 * h, 2000).predicted_cost == Approx(14 * ms).epsilon(0.01));
}

TEST_CASE("noisy frames stay near the budget and use most of it, from the start") {
    double particles = GENERATE(3e4, 2e5, 1e6, 4e6);
    Random random(GENERATE(range(0U, 10U)));
    CAPTURE(particles);
    Scheduler scheduler(budgeted(8 * ms, 100000));
    std::vector<double> used(120);
    for (double &share : used) {
        auto cost = [&](double steps) { return fused_cost(particles, steps) * random.noise(); };
        share = scheduler.run(2 * h, particles, cost).measured_cost / (8 * ms);
    }
    CHECK(used[0] < 1.25);
    CHECK(*std::max_element(used.begin(), used.begin() + 6) > 0.5);
    std::sort(used.begin(), used.end());
    CHECK(used[114] <= 1.25);
    CHECK(used[60] >= 0.6);
}

TEST_CASE("fused steps keep real time although one step outlasts a frame") {
    Random random(GENERATE(range(0U, 20U)));
    Scheduler scheduler(budgeted(80 * ms));
    double frame_time = h;
    for (int n = 0; n < 400; n++) {
        auto cost = [&](double steps) { return std::max(25.0, 4 * steps) * ms * random.noise(); };
        frame_time = std::max(h, scheduler.run(frame_time, 2e7, cost).measured_cost);
    }
    motes_time_totals totals = scheduler.totals();
    CHECK(totals.dropped_ns <= totals.received_ns / 200);
}

TEST_CASE("probing finds steps that are free") {
    double budget = GENERATE(8 * ms, 15 * ms); // under and over the cost of one step
    Scheduler scheduler(budgeted(budget, 240));
    auto cost = [](double steps) { return fused_cost(1e7, steps); };
    settle(scheduler, 30, 1e7, cost);
    uint64_t before = scheduler.totals().steps;
    settle(scheduler, 200, 1e7, cost);
    CHECK(scheduler.totals().steps - before == 800);
}

TEST_CASE("over budget, more steps run only while they add under a tenth") {
    Scheduler scheduler(budgeted(8 * ms, 6000));
    auto cost = [](double steps) { return (20 + 0.6 * steps) * ms; }; // 4 add 8.7%, 5 add 11.7%
    settle(scheduler, 300, 1e7, cost);
    uint64_t before = scheduler.totals().steps;
    settle(scheduler, 100, 1e7, cost);
    CHECK(double(scheduler.totals().steps - before) == Approx(400).margin(10));
}

TEST_CASE("one preempted frame is ignored, and a lasting change is learnt in three") {
    Scheduler scheduler(budgeted(12.5 * ms, 6000));
    settle(scheduler, 50, 1e6, millisecond_steps);
    settle(scheduler, 1, 1e6, [](double) { return 0.5; });
    CHECK(settle(scheduler, 1, 1e6, millisecond_steps).steps_run == 12);
    CHECK(settle(scheduler, 3, 1e6, [](double steps) { return steps * 3 * ms; }).steps_run == 4);
    CHECK(settle(scheduler, 3, 1e6, millisecond_steps).steps_run == 12);
}

TEST_CASE("a lasting change is learnt through noise") {
    Random random(GENERATE(range(0U, 20U)));
    Scheduler scheduler(budgeted(8 * ms, 100000));
    for (double load : {1.0, 3.0, 1.0, 0.2, 2.0}) {
        CAPTURE(load);
        auto cost = [&](double steps) { return load * fused_cost(2e5, steps) * random.noise(); };
        double steps = double(settle(scheduler, 10, 2e5, cost).steps_run);
        CHECK(load * fused_cost(2e5, steps) == Approx(7 * ms).margin(3 * ms));
        settle(scheduler, 60, 2e5, cost);
    }
}

TEST_CASE("a slow first frame is soon forgotten") {
    Scheduler scheduler(budgeted(8 * ms, 6000));
    settle(scheduler, 1, 1e6, [](double) { return 0.1; });
    CHECK(settle(scheduler, 2, 1e6, millisecond_steps).steps_run >= 6);
}

TEST_CASE("a cheap world never loses a step to the budget") {
    double particles = GENERATE(0, 1, 1000);
    Random random(3);
    Scheduler scheduler(budgeted(8 * ms, 6000));
    settle(scheduler, 500, particles,
           [&](double steps) { return fused_cost(particles, steps) * random.noise(); });
    CHECK(scheduler.totals().dropped_ns == 0);
}

TEST_CASE("overhead timed with little or no work does not spoil the figures for much") {
    double lull = GENERATE(0, 1, 50);
    Scheduler scheduler(budgeted(8 * ms, 600));
    auto play = [&](int frames, double particles) {
        return settle(scheduler, frames, particles,
                      [&](double steps) { return fused_cost(particles, steps); });
    };
    play(100, lull);
    CHECK(play(1, 2e4).steps_run == 10);
    CHECK(play(1, 1e8).steps_run == 1);
    CHECK(play(30, 2e6).steps_run == 10);
    CHECK(play(100, lull).steps_run == 10);
    motes_frame back = play(1, 2e6);
    CHECK(back.steps_run == 10);
    CHECK(back.predicted_cost == Approx(back.measured_cost).epsilon(0.2));
}

TEST_CASE("the plan follows work that grows from nothing and fades away") {
    Random random(4);
    Scheduler scheduler(budgeted(8 * ms, 6000));
    int over = 0, timid = 0;
    for (int n = 0; n <= 600; n++) {
        double particles = 1e4 * std::min(n, 600 - n);
        motes_frame frame = scheduler.run(h, particles, [&](double steps) {
            return fused_cost(particles, steps) * random.noise();
        });
        over += frame.measured_cost > 10 * ms;
        timid += frame.guards && fused_cost(particles, double(frame.steps_run)) < 4 * ms;
    }
    CHECK(over <= 12);
    CHECK(timid <= 6);
}

TEST_CASE("the governor reaches real time, holds still, and restores when there is room") {
    GovernedGame game{Scheduler(budgeted(8 * ms)), Random(GENERATE(range(0U, 10U))), 3e6};
    CHECK(game.play(1).speed < 0.7);
    game.play(30);
    GovernedGame::Outcome held = game.play(120);
    CHECK(held.speed > 0.999);
    CHECK(held.changes <= 1);
    CHECK(game.population * game.cost_per_particle == Approx(6 * ms).margin(2 * ms));

    game.cost_per_particle /= 2;
    double thinned = game.limit;
    CHECK(game.play(20).speed > 0.999);
    CHECK(game.limit / thinned == Approx(2).margin(0.4));

    game.cost_per_particle /= 4;
    game.play(5);
    CHECK(std::isinf(game.limit));
    CHECK(game.play(60).changes == 0);
}

TEST_CASE("the governor thins fused steps no more than it must") {
    GovernedGame game{Scheduler(budgeted(8 * ms, 1200)), Random(GENERATE(range(0U, 10U))), 2e7};
    game.fused = true;
    game.play(60);
    GovernedGame::Outcome held = game.play(120);
    CHECK(held.speed > 0.99);
    CHECK(held.changes <= 1);
    CHECK(fused_cost(game.population, 20) > 4 * ms);
}

TEST_CASE("the governor backs off from a level at which frames need a second step") {
    GovernedGame game{Scheduler(budgeted(15 * ms)), Random(GENERATE(range(0U, 10U))), 3e6};
    game.draw = 8 * ms;
    // It retries that level ever more rarely, at a cost of a few changes each time.
    game.play(400);
    GovernedGame::Outcome held = game.play(600);
    CHECK(held.speed > 0.99);
    CHECK(held.changes <= 8);
}

TEST_CASE("the governor ignores a hitch, but not a lasting overload") {
    GovernedGame game{Scheduler(budgeted(8 * ms)), Random(5), 4e5};
    for (int hitch = 0; hitch < 10; hitch++) {
        CHECK(game.play(3).changes == 0);
        game.cost_per_particle *= 100;
        CHECK(game.play(h).changes == 0);
        game.cost_per_particle /= 100;
    }
    game.demand = 3e6;
    game.play(20);
    CHECK(game.limit < 1e6);
}
