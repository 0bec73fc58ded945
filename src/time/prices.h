/* The cost model of a world: a price for each kind of work, learnt from the timings of its passes.
 *
 * A pass of k steps costs fit(k) times the priced work. The fit filters the noise and learns what
 * fusing gains. Its height is handed on to the prices, so that fit(1) stays near 1 and a change in
 * the mix of work is predicted from what each kind has cost. */
#ifndef MOTES_TIME_PRICES_H
#define MOTES_TIME_PRICES_H

#include "time/cost_model.h"
#include "time/work.h"

#include <stdbool.h>

typedef struct motes_prices {
    double price[MOTES_WORK_KINDS]; /* seconds for each unit, in a pass of one step */
    double covariance[MOTES_WORK_KINDS][MOTES_WORK_KINDS]; /* of their logarithms */
    uint32_t kinds_timed;                                  /* a bit for each */
    motes_cost_fit fit;
    motes_work timed;       /* in the latest timing */
    uint32_t until_handing; /* timings until the prices next take the fit's height */
    uint32_t unfused_for;   /* timings for which passes are still taken to be of one step */
} motes_prices;

/* What the prices make of some work. */
typedef struct motes_quote {
    double total;  /* the priced work */
    double gained; /* priced: what it has that the latest timing did not */
    double lost;   /* and the reverse */
    bool is_new;   /* it is so much more than was timed that its cost is only a guess */
} motes_quote;

void motes_prices_init(motes_prices *prices);

motes_quote motes_prices_quote(const motes_prices *prices, const motes_work *work);

/* The same with `bursts`, which come at some time in `steps` steps. */
motes_quote motes_prices_quote_bursts(const motes_prices *prices, const motes_work *work,
                                      const motes_work *bursts, uint64_t steps);

/* The cost of that much priced work. It points into the prices. */
static inline motes_cost_curve motes_prices_curve(const motes_prices *prices, double total) {
    motes_cost_curve curve = {&prices->fit, total};
    return curve;
}

/* The seconds that `work` adds to a pass of one step. */
double motes_prices_one_step(const motes_prices *prices, const motes_work *work);

/* Learns from a pass of `steps` steps, which may be the mean of several. */
void motes_prices_learn(motes_prices *prices, const motes_work *work, motes_quote quote,
                        double steps, double seconds);

/* Notes whether the world fused any steps when it was offered several. */
void motes_prices_note_fusing(motes_prices *prices, bool fused);

#endif
