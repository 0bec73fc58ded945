#include "solver/partitions.h"

/* An odd partition needs only its two neighbours done, so it goes while they are in the cache. */
static void visit_stretch(void *context, uint64_t first, uint64_t end, uint32_t task) {
    const motes_visit_job *job = context;
    (void)task;
    for (uint64_t half = first; half < end; half++) {
        motes_partition *even = &job->solver->partitions[2 * half];
        if (job->before) {
            job->before(job, (motes_run){even->first, even->limit});
        }
        job->task(job, even);
        if (half > first) {
            job->task(job, even - 1);
        }
    }
}

static void visit_seam(void *context, uint64_t first, uint64_t end, uint32_t task) {
    const motes_visit_job *job = context;
    (void)first;
    (void)task;
    if (2 * end - 1 < job->solver->partition_count) {
        job->task(job, &job->solver->partitions[2 * end - 1]);
    }
}

void motes_visit_partitions(const motes_visit_job *job) {
    motes_solver *solver = job->solver;
    motes_visit_job shared = *job;
    uint64_t halves = (solver->partition_count + 1) / 2;
    uint64_t effort = (solver->count + 7 * (uint64_t)(solver->count - solver->stats.asleep)) * 2;
    motes_parallel_loop(job->runner, halves, effort, visit_stretch, &shared);
    motes_parallel_loop(job->runner, halves, effort, visit_seam, &shared);
    job->task(job, &solver->partitions[solver->partition_count]);
}
