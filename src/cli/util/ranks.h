/* The processes that MPI has started on one shot. Without MPI there is one.
 *
 * Every rank must make the same calls to these functions in the same order, but for the first
 * two. */
#ifndef MOTES_CLI_UTIL_RANKS_H
#define MOTES_CLI_UTIL_RANKS_H

#include "io/util/common.h"

uint32_t motes_rank(void);
uint32_t motes_rank_count(void);

/* Starts MPI if this build has it and a launcher such as mpirun started the process. Errors:
 * ARGUMENT if the launcher's processes cannot reach each other. */
motes_status motes_ranks_join(void);
void motes_ranks_leave(void);

/* Each value becomes the largest, or the sum modulo 2^64, of all the ranks'. */
void motes_ranks_max(uint64_t *values, size_t count);
void motes_ranks_sum(uint64_t *values, size_t count);

/* If any rank has failed, gives them all the status and message of the first that has. */
motes_status motes_ranks_agree(motes_status status);

/* This rank's share of the CPUs that it may run on. */
uint32_t motes_ranks_share_threads(void);

bool motes_has_mpi(void);

#endif
