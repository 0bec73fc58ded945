/* A world: the context of its passes, and what serves its host around them. */
#ifndef MOTES_WORLD_STATE_H
#define MOTES_WORLD_STATE_H

#include "step/context.h"
#include "time/governor.h"

/* The governor's decision, for emitters still to come: those of `priority` lose the share `cut` of
 * their births, and those below it all. With a cut of 0, none lose any. */
typedef struct motes_thinning {
    int32_t priority;
    float cut;
} motes_thinning;

enum {
    MOTES_CHANNEL_NAME_SIZE = 32
};

struct motes_world {
    motes_context context;
    uint64_t seed;
    char channel_names[MOTES_MAX_CHANNELS][MOTES_CHANNEL_NAME_SIZE];
    uint64_t last_handle;
    uint64_t emitters_made;

    motes_timer timer;
    motes_scheduler *scheduler;
    double alpha;
    bool governed;
    motes_governor governor;
    motes_thinning thinning;

    bool stepping;
    motes_step_callback *before_step, *after_step;
    void *callback_user;
    motes_sink log_sink;
    bool log_failed;
};

#endif
