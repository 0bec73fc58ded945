/* The only file that names MPI. */
#include "cli/util/ranks.h"
#include "cli/util/process.h"

#include <motes/cpu.h>

#include <stdio.h>
#include <stdlib.h>

#ifdef MOTES_MPI
#include <mpi.h>
#include <sched.h>
#include <time.h>
#endif

static int rank, rank_count = 1;

uint32_t motes_rank(void) {
    return (uint32_t)rank;
}

uint32_t motes_rank_count(void) {
    return (uint32_t)rank_count;
}

/* How many processes an MPI launcher has started: 0 without one, and -1 if it does not say. */
static long launched_count(void) {
    /* Open MPI's, and that of MPICH and Slurm's PMI. PMIx has none, so ask Slurm. */
    const char *count = getenv("OMPI_COMM_WORLD_SIZE");
    count = count ? count : getenv("PMI_SIZE");
    if (!count && getenv("PMIX_RANK")) {
        count = getenv("SLURM_STEP_NUM_TASKS");
        count = count ? count : getenv("SLURM_NTASKS");
        count = count ? count : "-1";
    }
    return count ? strtol(count, NULL, 10) : 0;
}

#ifdef MOTES_MPI

static bool has_joined;

bool motes_has_mpi(void) {
    return true;
}

motes_status motes_ranks_join(void) {
    const long launched = launched_count();
    if (launched == 0) {
        return MOTES_OK;
    }
    int provided;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &rank_count);
    has_joined = true;
    if (launched > 0 && launched != rank_count) {
        return MOTES_FAIL(MOTES_ERROR_ARGUMENT,
                          "the launcher started %ld processes, but MPI sees %d, so each would run "
                          "the whole shot; use the launcher of the MPI that motes was built with, "
                          "or give each its --shard",
                          launched, rank_count);
    }
    return MOTES_OK;
}

/* MPI's own waiting spins, and would take the CPU from a rank that is still at work. */
static void reduce(uint64_t *values, size_t count, MPI_Op operation) {
    if (!has_joined) {
        return;
    }
    MPI_Request request;
    MPI_Iallreduce(MPI_IN_PLACE, values, (int)count, MPI_UINT64_T, operation, MPI_COMM_WORLD,
                   &request);
    const double spin_until = motes_wall_clock() + 1e-3;
    for (int is_done = 0; !is_done;) {
        MPI_Request_get_status(request, &is_done, MPI_STATUS_IGNORE);
        if (!is_done && motes_wall_clock() > spin_until) {
            (void)nanosleep(&(struct timespec){0, 100000}, NULL);
        }
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

void motes_ranks_max(uint64_t *values, size_t count) {
    reduce(values, count, MPI_MAX);
}

void motes_ranks_sum(uint64_t *values, size_t count) {
    reduce(values, count, MPI_SUM);
}

/* mpirun kills the others as soon as one rank ends in failure, so none ends before all are done. */
void motes_ranks_leave(void) {
    if (has_joined) {
        MPI_Barrier(MPI_COMM_WORLD);
        MPI_Finalize();
    }
}

/* The most ranks on this machine that may run on any one of our CPUs. */
static uint32_t count_sharers(void) {
    MPI_Comm machine;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    int most = 1;
#ifdef __linux__
    cpu_set_t ours;
    const bool is_known = sched_getaffinity(0, sizeof ours, &ours) == 0;
    int allowed[CPU_SETSIZE], users[CPU_SETSIZE];
    for (size_t cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        allowed[cpu] = !is_known || CPU_ISSET(cpu, &ours);
    }
    MPI_Allreduce(allowed, users, CPU_SETSIZE, MPI_INT, MPI_SUM, machine);
    for (size_t cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        most = allowed[cpu] && users[cpu] > most ? users[cpu] : most;
    }
#else
    MPI_Comm_size(machine, &most);
#endif
    MPI_Comm_free(&machine);
    return (uint32_t)most;
}

uint32_t motes_ranks_share_threads(void) {
    const uint32_t threads = motes_default_threads(), sharers = has_joined ? count_sharers() : 1;
    if (getenv("OMP_NUM_THREADS")) {
        return threads;
    }
    return threads > sharers ? threads / sharers : 1;
}

#else

bool motes_has_mpi(void) {
    return false;
}

motes_status motes_ranks_join(void) {
    if (launched_count() == 0 || launched_count() == 1) {
        return MOTES_OK;
    }
    return MOTES_FAIL(MOTES_ERROR_ARGUMENT,
                      "this build has no MPI, so each of the launcher's processes would run the "
                      "whole shot; build with -DMOTES_MPI=ON, or give each its --shard");
}

void motes_ranks_leave(void) {}

void motes_ranks_max(uint64_t *values, size_t count) { /* NOLINT(readability-non-const-parameter) */
    (void)values;
    (void)count;
}

void motes_ranks_sum(uint64_t *values, size_t count) {
    motes_ranks_max(values, count);
}

uint32_t motes_ranks_share_threads(void) {
    return motes_default_threads();
}

#endif

motes_status motes_ranks_agree(motes_status status) {
    if (rank_count == 1) {
        return status;
    }
    /* The first rank to fail gives the largest number. */
    uint64_t votes[] = {status == MOTES_OK ? 0 : (uint64_t)(rank_count - rank), status == MOTES_OK};
    motes_ranks_max(votes, MOTES_COUNT_OF(votes));
    if (votes[0] == 0) {
        return MOTES_OK;
    }
    const int first = rank_count - (int)votes[0];
    uint64_t failure[1 + 1024 / sizeof(uint64_t)] = {0}; /* a status and a message */
    char *message = (char *)(failure + 1);
    if (rank == first) {
        failure[0] = status;
        (void)snprintf(message, sizeof failure - sizeof *failure, "%s", motes_error_message());
    }
    motes_ranks_sum(failure, MOTES_COUNT_OF(failure));
    const bool all_failed = votes[1] == 0;
    return all_failed ? motes_error_set((motes_status)failure[0], "%s", message)
                      : motes_error_set((motes_status)failure[0], "rank %d: %s", first, message);
}
