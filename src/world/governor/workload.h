/* Counts the work of a world's coming steps by kind, for the cost model. */
#ifndef MOTES_WORLD_GOVERNOR_WORKLOAD_H
#define MOTES_WORLD_GOVERNOR_WORKLOAD_H

#include "step/emitter_state.h"
#include "time/work.h"

/* The layers on which a particle has more to do than fly. */
typedef struct motes_layer_work {
    uint64_t with_fields, with_shapes, with_meshes;
    double fields; /* how many there are, on any layer */
} motes_layer_work;

typedef struct motes_workload {
    motes_work now;    /* of each step, with the mean births of those that are not bursts */
    bool has_bursts;   /* `bursts` is filled in only if so */
    motes_work bursts; /* what the steps' bursts add: their births, and then those particles */
} motes_workload;

motes_layer_work motes_layer_work_of(const motes_world *world);

/* Adds what `count` of the emitter's particles have to do in a step. */
void motes_add_particle_work(motes_work *work, const motes_world *world,
                             const motes_layer_work *layers, const motes_emitter_state *emitter,
                             double count);

/* The work that does not depend on the number of particles. */
motes_work motes_overhead_of(const motes_world *world);

/* The work of the world's next `steps` steps. */
void motes_workload_of(const motes_world *world, uint64_t steps, motes_workload *workload);

#endif
