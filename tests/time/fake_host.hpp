// A game loop on a fake clock, for the scheduler's tests.
#ifndef MOTES_TESTS_TIME_FAKE_HOST_HPP
#define MOTES_TESTS_TIME_FAKE_HOST_HPP

#include "support/catch.hpp"

#include <motes/scheduler.h>

#include <algorithm>
#include <memory>
#include <random>

constexpr double h = 1.0 / 60;
constexpr double ms = 1e-3;

inline motes_time_def default_time() {
    motes_time_def def;
    motes_time_def_init(&def, sizeof def);
    return def;
}

inline motes_time_def unguarded() {
    motes_time_def def = default_time();
    def.max_substeps = 0;
    def.max_frame = 0;
    def.budget = 0;
    return def;
}

// Catch2's assertions are too slow for loops of 200,000 frames, so only a failure reaches it.
inline void must(motes_status status) {
    if (status != MOTES_OK) {
        FAIL(motes_error_message());
    }
}

class Scheduler {
  public:
    explicit Scheduler(const motes_time_def &def = default_time()) {
        motes_scheduler *created = nullptr;
        must(motes_scheduler_create(&def, nullptr, &created));
        owner.reset(created);
    }

    motes_scheduler *get() const {
        return owner.get();
    }

    motes_frame plan(double frame_time, double work = 1) const {
        motes_frame frame{};
        frame.size = sizeof frame;
        must(motes_scheduler_plan(get(), frame_time, work, &frame));
        return frame;
    }

    // Plans a frame and reports cost(steps) for it.
    template <typename Cost>
    motes_frame run(double frame_time, double work, Cost &&cost) const {
        motes_frame frame = plan(frame_time, work);
        frame.measured_cost = frame.steps_run ? cost(double(frame.steps_run)) : 0;
        must(motes_scheduler_report(get(), frame.measured_cost));
        return frame;
    }

    void set(const motes_time_def &def) const {
        must(motes_scheduler_set(get(), &def));
    }

    motes_time_totals totals() const {
        motes_time_totals totals{};
        totals.size = sizeof totals;
        must(motes_scheduler_get_totals(get(), &totals));
        return totals;
    }

  private:
    std::unique_ptr<motes_scheduler, void (*)(motes_scheduler *)> owner{nullptr,
                                                                        motes_scheduler_destroy};
};

// The standard fixes the engine's output but not a distribution's, so the scaling is done here.
class Random {
  public:
    explicit Random(unsigned seed) : engine(seed) {}

    double between(double low, double high) {
        return low + (high - low) * double(engine()) / 4294967296.0;
    }

    uint32_t below(uint32_t limit) {
        return uint32_t(engine() % limit);
    }

    double noise() {
        return between(0.7, 1.3);
    }

  private:
    std::mt19937 engine;
};

// Fused steps: one pass over memory hides the arithmetic of the first few.
inline double fused_cost(double particles, double steps) {
    return 5e-6 + particles * std::max(1.2e-9, 0.18e-9 * steps);
}

#endif
