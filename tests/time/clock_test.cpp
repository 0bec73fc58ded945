#include "time/fake_host.hpp"

#include <cfloat>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

namespace {

using Counts = std::vector<uint64_t>;

Counts steps_for(const Scheduler &scheduler, const std::vector<double> &frames) {
    Counts counts;
    counts.reserve(frames.size());
    for (double frame : frames) {
        counts.push_back(scheduler.plan(frame).steps_run);
    }
    return counts;
}

Counts steps_for(const Scheduler &scheduler, size_t frames, double frame_time) {
    return steps_for(scheduler, std::vector<double>(frames, frame_time));
}

size_t frames_with(const Counts &counts, uint64_t steps) {
    return size_t(std::count(counts.begin(), counts.end(), steps));
}

bool balanced(const motes_time_totals &totals) {
    return totals.received_ns == totals.stepped_ns + totals.dropped_ns + uint64_t(totals.banked_ns);
}

motes_time_def smoothed() {
    motes_time_def def = default_time();
    def.smoothing = 1 * ms;
    return def;
}

motes_time_def random_def(Random &random) {
    const motes_ratio rates[] = {{60, 1},   {180, 1},    {60000, 1001},          {1024, 1},
                                 {1, 1000}, {100000, 1}, {4294967295, 71582789}, {7, 3}};
    motes_time_def def = default_time();
    def.step_rate = rates[random.below(8)];
    def.max_substeps = random.below(6);
    def.max_frame = random.below(2) * random.between(0, 0.3);
    def.budget = random.below(2) * random.between(0, 0.02);
    def.scale = random.below(3) ? random.between(0, 4) : random.below(2);
    def.smoothing = random.below(2) * random.between(0, 0.02);
    def.catch_up = random.below(2) * random.between(0, 0.5);
    return def;
}

} // namespace

TEST_CASE("an hour of frames one step long runs one step in each") {
    Scheduler scheduler;
    CHECK(frames_with(steps_for(scheduler, 216000, h), 1) == 216000);
    CHECK(scheduler.totals().stepped_ns == 3600000000000);
    CHECK(scheduler.plan(h).alpha == 0);
}

TEST_CASE("any rate is exact against its own period") {
    motes_time_def def = default_time();
    def.step_rate = GENERATE(motes_ratio{60000, 1001}, motes_ratio{1024, 1}, motes_ratio{7, 3},
                             motes_ratio{100000, 1}, motes_ratio{4294967295, 71582789});
    Scheduler scheduler(def);
    double period = double(def.step_rate.denominator) / def.step_rate.numerator;
    CHECK(frames_with(steps_for(scheduler, 20000, period), 1) == 20000);
}

TEST_CASE("every frame rate has run floor(60 t) steps by time t") {
    uint64_t fps = GENERATE(30U, 40U, 60U, 144U, 160U, 240U);
    int source = GENERATE(0, 1, 2);
    CAPTURE(fps, source);
    auto frame_time = [&](uint64_t n) {
        if (source == 0) {
            return 1.0 / double(fps);
        }
        if (source == 1) {
            return double(n) / double(fps) - double(n - 1) / double(fps);
        }
        uint64_t ticks = n * 1000000000 / fps - (n - 1) * 1000000000 / fps;
        return double(ticks) * 1e-9;
    };
    Scheduler scheduler;
    uint64_t steps = 0;
    uint64_t wrong = 0;
    for (uint64_t n = 1; n <= 100 * fps; n++) {
        motes_frame frame = scheduler.plan(frame_time(n));
        steps += frame.steps_run;
        double alpha = double(n * 60 % fps) / double(fps);
        wrong += steps != n * 60 / fps || std::abs(frame.alpha - alpha) > 1e-7;
    }
    CHECK(wrong == 0);
    CHECK(steps == 6000);
}

TEST_CASE("frames shorter than a nanosecond add up") {
    Scheduler scheduler;
    steps_for(scheduler, 10000, 1e-10);
    CHECK(scheduler.totals().banked_ns == 1000);
}

TEST_CASE("step counts equal those recorded from Bullet") {
    std::string name = GENERATE("nodamp", "damp");
    uint32_t cap = GENERATE(1U, 4U, 10U);
    motes_time_def def = unguarded();
    def.max_substeps = cap;
    Scheduler scheduler(def);
    std::ifstream file(MOTES_SOURCE_DIR "/tests/data/recorded/bullet_free_" + name + "_f64.csv");
    int rows = 0;
    for (std::string line; std::getline(file, line);) {
        std::replace(line.begin(), line.end(), ',', ' ');
        uint64_t row_cap = 0, number = 0, microseconds = 0, returned = 0, run = 0;
        if (std::istringstream(line) >> row_cap >> number >> microseconds >> returned >> run &&
            row_cap == cap) {
            CAPTURE(cap, number);
            motes_frame frame = scheduler.plan(double(microseconds) / 1e6);
            REQUIRE(frame.steps_due == returned);
            REQUIRE(frame.steps_run == run);
            rows++;
        }
    }
    CHECK(rows == 100);
}

TEST_CASE("a cap drops whole steps and keeps the fraction") {
    motes_time_def def = unguarded();
    def.max_substeps = 4;
    Scheduler scheduler(def);
    motes_frame frame = scheduler.plan(505 * ms);
    CHECK(frame.steps_due == 30);
    CHECK(frame.steps_run == 4);
    CHECK(frame.guards == MOTES_GUARD_MAX_SUBSTEPS);
    CHECK(frame.dropped_time == Approx(26 * h).margin(1e-9));
    CHECK(frame.alpha == Approx(0.3));
    CHECK(scheduler.totals().banked_ns == 5000000);

    steps_for(scheduler, 100, 200 * ms);
    CHECK(steps_for(scheduler, 10, h) == Counts(10, 1));
}

TEST_CASE("max_frame limits real time and max_substeps is a plain cap, at any scale") {
    motes_time_def def = unguarded();
    def.max_frame = 0.25;
    def.scale = 4;
    motes_frame frame = Scheduler(def).plan(0.25);
    CHECK(frame.steps_run == 60);
    CHECK(frame.guards == 0);

    frame = Scheduler(def).plan(1.001);
    CHECK(frame.steps_due == 240);
    CHECK(frame.steps_run == 60);
    CHECK(frame.guards == MOTES_GUARD_MAX_FRAME);
    CHECK(frame.dropped_time == Approx(3));
    CHECK(frame.alpha == Approx(0.24));

    def.max_substeps = 8;
    frame = Scheduler(def).plan(1);
    CHECK(frame.steps_run == 8);
    CHECK(frame.guards == (MOTES_GUARD_MAX_FRAME | MOTES_GUARD_MAX_SUBSTEPS));

    def.scale = 0.01;
    CHECK(Scheduler(def).plan(100).steps_run == 1);
}

TEST_CASE("huge frames are dropped without overflow") {
    motes_time_def def = default_time();
    def.step_rate = GENERATE(motes_ratio{60, 1}, motes_ratio{4294967295, 42950});
    def.scale = GENERATE(1, 1000);
    Scheduler scheduler(def);
    for (double frame_time : {1e6, 1e9, 1e12, 1e300, DBL_MAX, DBL_MAX}) {
        motes_frame frame = scheduler.plan(frame_time, DBL_MAX);
        CHECK(frame.steps_run == 8);
        CHECK(frame.dropped_time == Approx(std::min(frame_time * def.scale, DBL_MAX)));
        CHECK((frame.alpha >= 0 && frame.alpha < 1));
        CHECK(std::isfinite(frame.predicted_cost));
        CHECK(balanced(scheduler.totals()));
        CHECK(scheduler.totals().banked_ns < 16666667);
    }
}

TEST_CASE("nothing moves while no time passes") {
    motes_time_def def = default_time();
    def.catch_up = 1;
    Scheduler scheduler(def);
    double alpha = scheduler.plan(12.4 * h).alpha; // leaves four steps owed
    CHECK(steps_for(scheduler, 100, 0) == Counts(100, 0));

    def.scale = 0;
    def.step_rate = {180, 1};
    scheduler.set(def);
    CHECK(steps_for(scheduler, 10000, h) == Counts(10000, 0));
    motes_frame frame = scheduler.plan(10);
    CHECK(frame.alpha == alpha);
    CHECK(frame.guards == 0);
    CHECK(frame.dropped_time == 0);
}

TEST_CASE("the scale changes the number of steps") {
    motes_time_def def = default_time();
    Scheduler scheduler;
    uint64_t expected = 0;
    for (double scale : {1.0, 0.25, 0.0, 2.0, 1.0 / 3, 1.0}) {
        def.scale = scale;
        scheduler.set(def);
        steps_for(scheduler, 60, h);
        expected += uint64_t(std::lround(60 * scale));
        CHECK(scheduler.totals().steps == expected);
    }
}

TEST_CASE("banked time survives a change of rate") {
    motes_time_def def = default_time();
    Scheduler scheduler;
    scheduler.plan(0.9 * h);
    def.step_rate = {180, 1};
    scheduler.set(def);
    motes_frame frame = scheduler.plan(0.2 * h);
    CHECK(frame.steps_run == 3);
    CHECK(frame.alpha == Approx(0.3));
}

TEST_CASE("switching rate and scale every frame under a cap of 1 never turns time back") {
    motes_time_def def = default_time();
    def.max_substeps = 1;
    Scheduler scheduler;
    for (int n = 0; n < 600; n++) {
        def.step_rate = {n % 2 ? 180U : 60U, 1};
        def.scale = n % 2 ? 3 : 1;
        scheduler.set(def);
        uint64_t before = scheduler.totals().stepped_ns;
        motes_frame frame = scheduler.plan(h);
        REQUIRE(double(scheduler.totals().stepped_ns - before) ==
                Approx(1e9 / def.step_rate.numerator).margin(1));
        REQUIRE((frame.alpha >= 0 && frame.alpha < 1 && frame.dropped_time >= 0));
    }
}

TEST_CASE("smoothing turns 0,2,0,2 into 1,1,1,1") {
    std::vector<double> frames = {h - 0.2 * ms, h + 0.2 * ms, h - 0.2 * ms, h + 0.2 * ms};
    CHECK(steps_for(Scheduler(), frames) == Counts{0, 2, 0, 2});
    CHECK(steps_for(Scheduler(smoothed()), frames) == Counts{1, 1, 1, 1});

    motes_time_def just_enough = default_time();
    just_enough.smoothing = 0.2 * ms;
    CHECK(steps_for(Scheduler(just_enough), frames) == Counts{1, 1, 1, 1});

    CHECK(steps_for(Scheduler(smoothed()), {2 * h - 0.2 * ms, 2 * h + 0.2 * ms}) == Counts{2, 2});
    CHECK(steps_for(Scheduler(smoothed()), {h / 2, h / 2 - 0.2 * ms, h / 2 + 0.2 * ms, h / 2}) ==
          Counts{0, 1, 0, 1});
}

TEST_CASE("smoothing does not drift, and makes up each step of difference only once") {
    double jitter = GENERATE(0.0, 0.3 * ms);
    auto play = [&](double period) {
        Random random(1);
        std::vector<double> frames(60000);
        double late = 0;
        for (double &frame : frames) {
            double was_late = late;
            late = &frame == &frames.back() ? 0 : random.between(-jitter, jitter);
            frame = period + late - was_late;
        }
        return steps_for(Scheduler(smoothed()), frames);
    };
    Counts slow = play(1001.0 / 60000);
    CHECK(frames_with(slow, 2) == 60);
    CHECK(frames_with(slow, 1) == 59940);
    Counts fast = play(999.0 / 60000);
    CHECK(frames_with(fast, 0) == 60);
    CHECK(frames_with(fast, 1) == 59940);
}

TEST_CASE("smoothing leaves an unrelated frame rate alone") {
    CHECK(steps_for(Scheduler(smoothed()), 1440, 1.0 / 144) ==
          steps_for(Scheduler(), 1440, 1.0 / 144));
}

TEST_CASE("catch-up repays a hitch, up to its bound") {
    motes_time_def def = unguarded();
    def.catch_up = 0.1;
    if (GENERATE(true, false)) {
        def.max_substeps = 3;
    } else {
        def.max_frame = 3 * h;
    }
    Scheduler scheduler(def);
    CHECK(steps_for(scheduler, {8 * h, h, h, h, h}) == Counts{3, 3, 3, 2, 1});
    CHECK(scheduler.totals().dropped_ns == 0);

    motes_frame frame = scheduler.plan(60.5 * h);
    CHECK(frame.dropped_time == Approx(51 * h));
    CHECK(frame.alpha == Approx(0.5));
    CHECK(steps_for(scheduler, 5, h) == Counts{3, 3, 3, 1, 1});
}

TEST_CASE("stepped + banked + dropped is the time put in, whatever the frames and settings") {
    Random random(GENERATE(range(0U, 10U)));
    motes_time_def def = default_time();
    Scheduler scheduler;
    double received = 0, stepped = 0, dropped = 0;
    int broken = 0;
    for (int n = 0; n < 5000; n++) {
        if (random.below(20) == 0) {
            def = random_def(random);
            scheduler.set(def);
        }
        double step = double(def.step_rate.denominator) / def.step_rate.numerator;
        double frame_time = random.below(2) ? h : std::pow(10, random.between(-10, 0.5));
        double work = random.below(8) ? 1e5 : std::pow(10, random.between(-3, 9));
        motes_frame frame = scheduler.run(frame_time, work, [&](double) {
            return random.below(8) ? std::pow(10, random.between(-7, 0)) : 0;
        });
        received += frame_time * def.scale;
        stepped += double(frame.steps_run) * step;
        dropped += frame.dropped_time;
        motes_time_totals totals = scheduler.totals();
        broken += !balanced(totals) || !(frame.alpha >= 0 && frame.alpha < 1) ||
                  !(frame.predicted_cost >= 0 && std::isfinite(frame.predicted_cost)) ||
                  frame.steps_run > frame.steps_due || (frame.steps_due && !frame.steps_run) ||
                  (frame.guards != 0) != (frame.steps_run < frame.steps_due) ||
                  (def.scale > 0 && double(totals.banked_ns) > (def.catch_up + step) * 1e9 + 1);
    }
    CHECK(broken == 0);
    motes_time_totals totals = scheduler.totals();
    CHECK(std::abs(double(totals.received_ns) / 1e9 - received) < 1e-9);
    CHECK(std::abs(double(totals.dropped_ns) / 1e9 - dropped) < 1e-9);
    // The sum knows only nominal step lengths; each drop or change of rate may round 1 ns
    // otherwise.
    CHECK(std::abs(stepped + dropped + double(totals.banked_ns) / 1e9 - received) < 1e-6);
}

TEST_CASE("bad times are refused and change nothing") {
    Scheduler scheduler;
    scheduler.plan(20 * ms);
    motes_frame frame{};
    frame.size = sizeof frame;
    for (double bad : {-1.0, double(NAN), double(INFINITY)}) {
        CHECK(motes_scheduler_plan(scheduler.get(), bad, 1, &frame) == MOTES_ERROR_ARGUMENT);
        CHECK(motes_error_field() == std::string("frame_time"));
        CHECK(motes_scheduler_plan(scheduler.get(), h, bad, &frame) == MOTES_ERROR_ARGUMENT);
        CHECK(motes_error_field() == std::string("work"));
        CHECK(motes_scheduler_report(scheduler.get(), bad) == MOTES_ERROR_ARGUMENT);
    }
    CHECK(motes_scheduler_plan(nullptr, h, 1, &frame) == MOTES_ERROR_ARGUMENT);
    CHECK(motes_scheduler_plan(scheduler.get(), h, 1, nullptr) == MOTES_ERROR_ARGUMENT);
    frame.size = 0;
    CHECK(motes_scheduler_plan(scheduler.get(), h, 1, &frame) == MOTES_ERROR_ARGUMENT);
    CHECK(scheduler.plan(20 * ms).alpha == Approx(0.4));
    CHECK(scheduler.totals().steps == 2);
}

TEST_CASE("bad settings are refused by name and change nothing") {
    Scheduler scheduler;
    auto refused_field = [&](motes_time_def def) {
        def.max_substeps = 1;
        motes_scheduler *other = nullptr;
        CHECK(motes_scheduler_create(&def, nullptr, &other) == MOTES_ERROR_ARGUMENT);
        CHECK(other == nullptr);
        CHECK(motes_scheduler_set(scheduler.get(), &def) == MOTES_ERROR_ARGUMENT);
        must(motes_scheduler_get(scheduler.get(), &def));
        CHECK(def.max_substeps == 8);
        return std::string(motes_error_field());
    };
    const std::pair<const char *, double motes_time_def::*> fields[] = {
        {"max_frame", &motes_time_def::max_frame},
        {"budget", &motes_time_def::budget},
        {"scale", &motes_time_def::scale},
        {"smoothing", &motes_time_def::smoothing},
        {"catch_up", &motes_time_def::catch_up}};
    for (const auto &[name, field] : fields) {
        for (double bad : {-1.0, double(NAN), double(INFINITY)}) {
            motes_time_def def = default_time();
            def.*field = bad;
            CHECK(refused_field(def) == name);
        }
    }
    for (motes_ratio bad : {motes_ratio{0, 1}, {60, 0}, {0, 0}, {100001, 1}, {1, 1001}}) {
        motes_time_def def = default_time();
        def.step_rate = bad;
        CHECK(refused_field(def) == "step_rate");
    }
}

TEST_CASE("a scheduler allocates once, and survives that failing") {
    struct Heap {
        int allowed, live;
    } heap{0, 0};
    motes_allocator allocator{[](void *user, size_t size, size_t alignment) -> void * {
                                  auto *state = static_cast<Heap *>(user);
                                  if (state->allowed-- <= 0) {
                                      return nullptr;
                                  }
                                  state->live++;
                                  return std::aligned_alloc(alignment, (size + alignment - 1) /
                                                                           alignment * alignment);
                              },
                              [](void *user, void *memory, size_t) {
                                  static_cast<Heap *>(user)->live--;
                                  std::free(memory);
                              },
                              &heap};
    motes_scheduler *scheduler = nullptr;
    CHECK(motes_scheduler_create(nullptr, &allocator, &scheduler) == MOTES_ERROR_MEMORY);
    heap.allowed = 1;
    must(motes_scheduler_create(nullptr, &allocator, &scheduler));
    motes_frame frame{};
    frame.size = sizeof frame;
    must(motes_scheduler_plan(scheduler, h, 1, &frame));
    must(motes_scheduler_report(scheduler, ms));
    motes_scheduler_destroy(scheduler);
    CHECK(heap.allowed == 0);
    CHECK(heap.live == 0);
}
