#include "base/host/team.h"

#include <stdbool.h>

#ifdef _WIN32
#include <windows.h>
#else
#include <sched.h>
#endif

enum {
    SPINS = 2000 /* some tens of microseconds, after which other programs may have the CPU */
};

#define DISMISSED UINT64_MAX

#ifdef _MSC_VER
#define LOAD(counter) ((uint64_t)ReadAcquire64((volatile LONG64 *)&(counter).value))
#define STORE(counter, word) WriteRelease64((volatile LONG64 *)&(counter).value, (LONG64)(word))
#define ADD(counter, amount)                                                                       \
    ((uint64_t)InterlockedExchangeAdd64((volatile LONG64 *)&(counter).value, (LONG64)(amount)))
#else
#define LOAD(counter) __atomic_load_n(&(counter).value, __ATOMIC_ACQUIRE)
#define STORE(counter, word) __atomic_store_n(&(counter).value, word, __ATOMIC_RELEASE)
#define ADD(counter, amount) __atomic_fetch_add(&(counter).value, amount, __ATOMIC_ACQ_REL)
#endif

static void wait_a_little(uint32_t *spins) {
    const bool yields = *spins == SPINS;
    *spins += !yields;
#ifdef _WIN32
    if (yields) {
        SwitchToThread();
    }
    YieldProcessor();
#else
    if (yields) {
        sched_yield();
    }
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb"); /* `yield` takes no time on most cores */
#endif
#endif
}

static bool has_task(uint64_t share) {
    return (uint32_t)share < share >> 32;
}

/* A thread that comes late may get a task of the next job. That is as good, since it reads the job
 * only once it has a task. */
static void take_tasks(motes_team *team, uint32_t thread) {
    for (uint32_t n = 0; n < team->share_count; n++) {
        motes_team_counter *share = &team->shares[(thread + n) % team->share_count];
        uint64_t done = 0;
        for (uint64_t seen = LOAD(*share); has_task(seen); done++, seen++) {
            seen = ADD(*share, 1);
            if (!has_task(seen)) {
                break;
            }
            team->task(team->context, (uint32_t)seen);
        }
        if (done > 0) {
            ADD(team->finished, done);
        }
    }
}

void motes_team_init(motes_team *team, uint32_t threads) {
    team->share_count = threads < MOTES_MOST_SHARES ? threads : MOTES_MOST_SHARES;
    team->posted.value = 0;
    for (uint32_t n = 0; n < team->share_count; n++) {
        team->shares[n].value = 0;
    }
}

void motes_team_run(motes_team *team, motes_task *task, void *context, uint32_t count) {
    team->task = task;
    team->context = context;
    STORE(team->finished, 0);
    for (uint64_t n = 0, first = 0, end; n < team->share_count; n++, first = end) {
        end = (count * (n + 1) + team->share_count - 1) / team->share_count;
        STORE(team->shares[n], end << 32 | first);
    }
    ADD(team->posted, 1);
    take_tasks(team, 0);
    for (uint32_t spins = 0; LOAD(team->finished) < count;) {
        wait_a_little(&spins);
    }
}

void motes_team_dismiss(motes_team *team) {
    STORE(team->posted, DISMISSED);
}

void motes_team_serve(motes_team *team, uint32_t thread) {
    uint32_t spins = 0;
    for (uint64_t served = 0, posted; (posted = LOAD(team->posted)) != DISMISSED; served = posted) {
        if (posted == served) {
            wait_a_little(&spins);
        } else {
            take_tasks(team, thread);
            spins = 0;
        }
    }
}
