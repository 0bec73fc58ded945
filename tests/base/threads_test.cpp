#include "support/catch.hpp"

#include <motes/motes.h>

extern "C" {
#include "base/float_mode.h"
#include "base/threads.h"
#include "base/timer.h"
}

#include <atomic>
#include <cfenv>
#include <cfloat>
#include <chrono>
#include <filesystem>
#include <functional>
#include <memory>
#include <thread>
#include <vector>

#ifdef __SSE2_MATH__
#include <xmmintrin.h>
#endif
#ifndef _WIN32
#include <sys/wait.h>
#include <unistd.h>
#endif

namespace {

using Task = std::function<void(uint32_t)>;

void run_tasks(const motes_parallel_for *hook, uint32_t threads, uint32_t count, Task task) {
    auto call = [](void *context, uint32_t index) { (*static_cast<Task *>(context))(index); };
    motes_run_tasks(hook, threads, call, &task, count);
}

// The whole control register where we know it, else the rounding.
uint64_t read_mode() {
#if defined(__SSE2_MATH__)
    return _mm_getcsr();
#elif defined(__aarch64__)
    uint64_t fpcr = 0;
    __asm__ __volatile__("mrs %0, fpcr" : "=r"(fpcr));
    return fpcr;
#else
    return static_cast<uint64_t>(std::fegetround());
#endif
}

// Any library's arithmetic may raise the sticky exception flags.
uint64_t without_flags(uint64_t mode) {
#ifdef __SSE2_MATH__
    mode &= ~uint64_t{_MM_EXCEPT_MASK};
#endif
    return mode;
}

// What a game or a driver may leave behind: rounding to zero, and subnormals flushed.
class OddMode {
  public:
    OddMode() {
        std::fegetenv(&saved);
        std::fesetround(FE_TOWARDZERO);
#if defined(__SSE2_MATH__)
        _mm_setcsr(_mm_getcsr() | 0x8040U);
#elif defined(__aarch64__)
        __asm__ __volatile__("msr fpcr, %0" : : "r"(read_mode() | 1U << 24));
#endif
    }
    OddMode(const OddMode &) = delete;
    ~OddMode() {
        std::fesetenv(&saved);
    }

  private:
    std::fenv_t saved{};
};

bool arithmetic_is_standard() {
    volatile float one = 1;
    volatile float smallest_normal = FLT_MIN;
    volatile float subnormal = smallest_normal / 2;
    return one / 3 == 0x1.555556p-2F && subnormal * 2 == FLT_MIN;
}

// A host's task system: a thread for each task, each in an odd mode.
struct Host {
    std::atomic<int> calls{0};
    std::atomic<int> modes_changed{0};
    motes_parallel_for hook{run, this};

    static void run(void *user, motes_task *task, void *context, uint32_t count) {
        auto &host = *static_cast<Host *>(user);
        host.calls++;
        for (uint32_t index = count; index-- > 0;) {
            std::thread([&] {
                OddMode odd;
                uint64_t before = read_mode();
                task(context, index);
                host.modes_changed += read_mode() != before;
            }).join();
        }
    }
};

// True if two tasks were seen running at once. Each waits a while for the other.
bool tasks_meet() {
    std::atomic<int> inside{0};
    std::atomic<bool> met{false};
    run_tasks(nullptr, 2, 2, [&](uint32_t) {
        inside++;
        for (int wait = 0; wait < 10000 && !met; wait++) {
            if (inside == 2) {
                met = true;
            }
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
        inside--;
    });
    return met;
}

// Nothing here asserts, so that a forked child can use it. A failure shows as a hash of 0.
class Sparks {
  public:
    explicit Sparks(uint64_t count) {
        motes_world_def def;
        motes_world_def_init(&def, sizeof def);
        def.threads = 2;
        def.timer.now = [](void *) { return uint64_t{0}; }; // so that no step is dropped
        motes_emitter_def emitter;
        motes_emitter_def_init(&emitter, sizeof emitter);
        emitter.count = count;
        emitter.rate = 700;
        emitter.life = {0.03F, 3};
        emitter.velocity = {{-2, 8, -1e-37F}, {2, 12, 1e-37F}}; // z moves by subnormal amounts
        motes_force_def drag;
        motes_force_def_init(&drag, sizeof drag);
        drag.type = MOTES_FORCE_DRAG;
        drag.rate = 0.1F;
        motes_world *created = nullptr;
        failed = motes_world_create(&def, &created) || motes_force_add(created, &drag, nullptr) ||
                 motes_emitter_add(created, &emitter, nullptr);
        world.reset(created);
    }

    uint64_t hash_after(int frames) {
        for (int frame = 0; frame < frames && !failed; frame++) {
            failed = motes_world_advance(world.get(), 0.02, nullptr);
        }
        return failed ? 0 : motes_world_hash(world.get());
    }

  private:
    std::unique_ptr<motes_world, void (*)(motes_world *)> world{nullptr, motes_world_destroy};
    bool failed = false;
};

constexpr uint64_t enough_to_share = 300000;

#ifndef _WIN32
bool succeeds_in_child(const std::function<bool()> &work) {
    pid_t child = fork();
    if (child == 0) {
        alarm(30); // turns a hang into a failure
        _exit(work() ? 0 : 1);
    }
    int status = -1;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}
#endif

} // namespace

TEST_CASE("every task runs once") {
    uint32_t threads = GENERATE(1U, 2U, 3U, 7U);
    uint32_t count = GENERATE(0U, 1U, 2U, 1001U);
    std::vector<int> runs(count);
    run_tasks(nullptr, threads, count, [&](uint32_t index) { runs.at(index)++; });
    CHECK(runs == std::vector<int>(count, 1));
}

TEST_CASE("a team runs each job whole, and one after another") {
    const uint32_t threads = GENERATE(1U, 2U, 5U, 130U);
    std::vector<uint32_t> jobs_seen(40);
    bool kept_team = true;
    Task stages = [&](uint32_t) {
        for (uint32_t job = 0; job < 400; job++) {
            kept_team = kept_team && motes_has_team();
            run_tasks(nullptr, threads, job % 40 + 1, [&](uint32_t index) { jobs_seen[index]++; });
        }
    };
    motes_keep_team(
        threads, [](void *context, uint32_t index) { (*static_cast<Task *>(context))(index); },
        &stages);
    CHECK(kept_team == (threads > 1 && motes_has_openmp() != 0));
    CHECK_FALSE(motes_has_team());
    for (uint32_t index = 0; index < 40; index++) {
        CHECK(jobs_seen[index] == 10 * (40 - index));
    }
}

TEST_CASE("a world lends its task system") {
    Host host;
    motes_world_def def;
    motes_world_def_init(&def, sizeof def);
    def.threads = 3;
    def.parallel_for = host.hook;
    motes_world *world = nullptr;
    REQUIRE(motes_world_create(&def, &world) == MOTES_OK);
    std::vector<int> runs(5);
    motes_task *const count = [](void *context, uint32_t index) {
        static_cast<int *>(context)[index] += arithmetic_is_standard() ? 1 : 0;
    };
    motes_world_run_tasks(world, count, runs.data(), 5);
    motes_world_run_tasks(nullptr, count, runs.data(), 2);
    CHECK(runs == std::vector{2, 2, 1, 1, 1});
    CHECK(host.calls == 1);
    CHECK(motes_world_threads(world) == 3);
    motes_world_destroy(world);
}

TEST_CASE("OpenMP runs tasks side by side") {
    if (motes_has_openmp()) {
        CHECK(tasks_meet());
    } else {
        CHECK(motes_default_threads() == 1);
    }
}

TEST_CASE("one task or one thread stays on the caller") {
    Host host;
    std::vector<std::thread::id> ran_on;
    Task note_thread = [&](uint32_t) { ran_on.push_back(std::this_thread::get_id()); };
    run_tasks(&host.hook, 8, 1, note_thread);
    run_tasks(&host.hook, 1, 3, note_thread);
    run_tasks(nullptr, 1, 3, note_thread);
    CHECK(host.calls == 0);
    CHECK(ran_on == std::vector(7, std::this_thread::get_id()));
}

TEST_CASE("tasks run in the standard mode, and every thread gets its own back") {
    Host host;
    bool through_hook = GENERATE(false, true);
    uint32_t threads = GENERATE(1U, 3U);
    std::atomic<int> standard{0};
    OddMode odd;
    REQUIRE_FALSE(arithmetic_is_standard());
    uint64_t before = read_mode();
    run_tasks(through_hook ? &host.hook : nullptr, threads, 20,
              [&](uint32_t) { standard += arithmetic_is_standard(); });
    uint64_t after = read_mode();
    CHECK(after == before);
    CHECK(standard == 20);
    CHECK(host.calls == (through_hook && threads > 1 ? 1 : 0));
    CHECK(host.modes_changed == 0);
}

#if defined(__GLIBC__) && defined(__SSE2_MATH__)
TEST_CASE("the host's traps do not fire inside, and its flags come back") {
    std::feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(FE_DIVBYZERO);
    motes_float_mode host_mode = motes_float_mode_enter();
    volatile float zero = 0;
    volatile float infinity = 1 / zero;
    motes_float_mode_leave(host_mode);
    int flags = std::fetestexcept(FE_ALL_EXCEPT);
    bool trap_is_back = (_mm_getcsr() & _MM_MASK_DIV_ZERO) == 0;
    fedisableexcept(FE_DIVBYZERO);
    CHECK(infinity > FLT_MAX);
    CHECK(flags == 0);
    CHECK(trap_is_back);
}
#endif

#ifndef _WIN32
TEST_CASE("a child forked after a parallel region finishes its tasks, and so does its own child") {
    auto all_run = [] {
        std::atomic<int> runs{0};
        run_tasks(nullptr, 2, 100, [&](uint32_t) { runs++; });
        return runs == 100;
    };
    REQUIRE(all_run());
    CHECK(succeeds_in_child([&] { return all_run() && succeeds_in_child(all_run); }));
    if (motes_has_openmp()) {
        CHECK(tasks_meet());
    }
}
#endif

TEST_CASE("the host's floating-point mode changes no bit of a world, and is not changed") {
    uint64_t count = GENERATE(uint64_t{1000}, enough_to_share);
    uint64_t expected = Sparks(count).hash_after(4);
    REQUIRE(expected != 0);
    OddMode odd;
    uint64_t before = without_flags(read_mode());
    uint64_t hash = Sparks(count).hash_after(4);
    CHECK(without_flags(read_mode()) == before);
    CHECK(hash == expected);
}

#ifndef _WIN32
TEST_CASE("a world stepped on two threads goes on in a forked child") {
    uint64_t expected = Sparks(enough_to_share).hash_after(4);
    REQUIRE(expected != 0);
    Sparks sparks(enough_to_share);
    REQUIRE(sparks.hash_after(2) != expected);
    CHECK(succeeds_in_child([&] { return sparks.hash_after(2) == expected; }));
}
#endif

#ifdef __linux__
// CMakeLists.txt runs this alone, before any other test can start a worker.
TEST_CASE("a small world starts no worker, so none spins between frames", "[.no_workers]") {
    auto thread_count = [] {
        return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
    };
    auto at_start = thread_count();
    REQUIRE(Sparks(1000).hash_after(60) != 0);
    CHECK(thread_count() == at_start);
    REQUIRE(Sparks(enough_to_share).hash_after(2) != 0);
    CHECK(thread_count() == at_start + motes_has_openmp());
}
#endif

// CMakeLists.txt runs this under each kind of limit.
TEST_CASE("the default is one thread when the process is limited to one", "[.one_thread]") {
    CHECK(motes_default_threads() == 1);
}

TEST_CASE("the timer counts nanoseconds, or asks the host") {
    auto start = std::chrono::steady_clock::now();
    uint64_t first = motes_timer_now(nullptr);
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    motes_timer none{};
    uint64_t elapsed = motes_timer_now(&none) - first;
    std::chrono::nanoseconds around = std::chrono::steady_clock::now() - start;
    CHECK(elapsed >= 4000000);
    CHECK(elapsed <= 2 * static_cast<uint64_t>(around.count()));

    uint64_t host_time = 42;
    motes_timer host{[](void *user) { return *static_cast<uint64_t *>(user); }, &host_time};
    CHECK(motes_timer_now(&host) == 42);
}
