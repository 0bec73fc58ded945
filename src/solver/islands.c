/* Islands of bodies, by union-find with path halving (Tarjan and van Leeuwen 1984). A parent never
 * has a higher number than its child. */
#include "solver/stages.h"

static uint32_t root_of(uint32_t *parents, uint32_t node) {
    while (parents[node] != node) {
        node = parents[node] = parents[parents[node]];
    }
    return node;
}

void motes_join_bodies(uint32_t *parents, uint32_t a, uint32_t b) {
    a = root_of(parents, a + 1);
    b = root_of(parents, b + 1);
    parents[a > b ? a : b] = a > b ? b : a;
}

void motes_join_pairs(const motes_solver *solver, uint32_t *parents) {
    const uint32_t *owners = solver->entries.owners, *partners = solver->entries.partners;
    for (uint32_t number = 0; number < solver->partition_count; number++) {
        const motes_run entries = solver->partitions[number].entries;
        for (uint32_t entry = entries.first; entry < entries.end; entry++) {
            uint32_t body = owners[entry];
            uint32_t other = partners[entry] & MOTES_COLLIDER_BIT ? body : partners[entry];
            if (parents[body + 1] != parents[other + 1]) {
                motes_join_bodies(parents, body, other);
            }
        }
    }
    for (uint32_t node = 1; node <= solver->count; node++) {
        parents[node] = parents[parents[node]];
    }
}

const uint32_t *motes_find_islands(motes_solver *solver, const motes_constraints *constraints) {
    uint32_t *parents = solver->scratch;
    for (uint32_t node = 0; node <= solver->count; node++) {
        parents[node] = node;
    }
    if (constraints) {
        constraints->join(constraints->context, solver, parents);
    }
    motes_join_pairs(solver, parents);
    return parents;
}
