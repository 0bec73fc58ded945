/* What a frame's steps will cost: (pass + steps * step) * work, in wall seconds. */
#ifndef MOTES_TIME_COST_MODEL_H
#define MOTES_TIME_COST_MODEL_H

#include "time/cost_fit.h"

/* A fit of the cost per unit of work, and the work at which it was last timed. */
typedef struct motes_cost_record {
    motes_cost_fit fit;
    double work;
} motes_cost_record;

/* All zeros is a model that has seen nothing. */
typedef struct motes_cost_model {
    motes_cost_record latest;
    motes_cost_record busy; /* outlives a lull, whose timings are mostly fixed overhead */
} motes_cost_model;

/* A fit, and what to multiply it by to get seconds. It points into the model. */
typedef struct motes_cost_curve {
    const motes_cost_fit *fit;
    double factor;
} motes_cost_curve;

void motes_cost_model_add(motes_cost_model *model, uint64_t steps, double work, double seconds);

/* The best account of the cost at `work`; a cautious guess if nothing like it has been timed. */
motes_cost_curve motes_cost_model_curve(const motes_cost_model *model, double work);

double motes_cost_curve_seconds(motes_cost_curve curve, uint64_t steps);

#endif
