/* A force's def, and what the step makes of it. */
#ifndef MOTES_WORLD_FORCE_H
#define MOTES_WORLD_FORCE_H

#include "world/objects.h"
#include "world/swirls.h"

/* Where in a step a force acts. */
typedef enum motes_force_role {
    MOTES_ROLE_NONE,
    MOTES_ROLE_EVEN,  /* the same everywhere, and summed once for each emitter */
    MOTES_ROLE_FIELD, /* adds to each particle's acceleration */
    MOTES_ROLE_DRAG,  /* on either side of a kick */
    MOTES_ROLE_LIMIT  /* after a kick */
} motes_force_role;

typedef struct motes_force_record {
    motes_object object;
    motes_force_def def;
    motes_force_callback *callback;
    void *user;
    double phase, phase_time; /* the patterns that its noise had gone through by that time */

    /* Worked out from the above. */
    motes_force_role role;
    motes_field field;
    motes_swirls swirls;
    bool has_core; /* which each batch adds to `field`, for its own step */
    motes_brake brake;
} motes_force_record;

/* Call it before `evolution` or its keys change, so that the noise goes on from where it is. */
void motes_force_rebase(motes_force_record *force, double time);

/* The patterns that its noise has gone through by `time`. A prewarm of `lead` seconds meets those
 * that follow its end, as a run of that length would. */
double motes_force_phase(const motes_force_record *force, double time, double lead);

/* The force at a place in the world's list, as its keys will have it in a step to come. */
const motes_force_record *motes_force_in_step(const motes_world *world, uint32_t place,
                                              uint64_t step, motes_force_record *scratch);

static inline motes_force_role motes_force_role_on(const motes_force_record *force,
                                                   uint64_t layers) {
    return force->def.layers & layers ? force->role : MOTES_ROLE_NONE;
}

#endif
