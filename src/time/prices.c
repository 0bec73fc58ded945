#include "time/prices.h"

#include "time/bounds.h"

#include <math.h>
#include <string.h>

/* Before any timing: about what each kind costs on one core of a desktop, and the standard
 * deviation of its logarithm. A callback may do anything, whereas overheads differ little between
 * worlds. */
static const struct {
    double price, doubt;
} PRIORS[MOTES_WORK_KINDS] = {
    [MOTES_WORK_PASS] = {200e-9, 0.5},    [MOTES_WORK_CALLBACK] = {10e-6, 3},
    [MOTES_WORK_EMITTER] = {100e-9, 0.5}, [MOTES_WORK_BIRTH] = {15e-9, 1},
    [MOTES_WORK_FREE] = {1e-9, 1},        [MOTES_WORK_FIELD] = {10e-9, 1},
    [MOTES_WORK_SWEPT] = {2e-9, 1},       [MOTES_WORK_MESH] = {40e-9, 1},
    [MOTES_WORK_CONTACT] = {200e-9, 1},   [MOTES_WORK_LINK] = {50e-9, 1},
    [MOTES_WORK_AGENT] = {300e-9, 1},     [MOTES_WORK_LIQUID] = {800e-9, 1},
    [MOTES_WORK_RULE] = {0.05e-9, 1}};

/* Standard deviations of logarithms. */
static const double MACHINE_DOUBT = 1;  /* that the prices of particles share at first */
static const double DRIFT = 0.03;       /* of each price between handings */
static const double SURPRISE_DRIFT = 2; /* for each unit of error */
static const double MOST_DOUBT = 3;
static const double HEIGHT_NOISE = 0.05;

/* Bounds on a price, as multiples of its prior. */
static const double CHEAPEST = 0.01, DEAREST = 1e12, DEAREST_OVERHEAD = 30;
static const double COSTLIEST_BIRTH = 4; /* times the multiple of the costliest kind of particle */

static const double GROSS_ERROR = 0.5, STALLED = 1e-3;
static const double NEW_SHARE = 0.5; /* of the work last timed */
static const double LOOSEST_HEIGHT = 0.1;
static const double NEGLIGIBLE_GAIN = 0.02; /* from fusing, as a share of a step */

enum {
    HANDING_GAP = 64, /* timings */
    UNFUSED_MEMORY = 64,
    MOST_DOUBLINGS = 24
};

void motes_prices_init(motes_prices *prices) {
    *prices = (motes_prices){.fit = {.step = 1, .reach = 1}};
    for (int k = 0; k < MOTES_WORK_KINDS; k++) {
        prices->price[k] = PRIORS[k].price;
        for (int j = MOTES_WORK_BIRTH; k >= MOTES_WORK_BIRTH && j < MOTES_WORK_KINDS; j++) {
            prices->covariance[k][j] = MACHINE_DOUBT * MACHINE_DOUBT;
        }
        prices->covariance[k][k] += PRIORS[k].doubt * PRIORS[k].doubt;
    }
}

motes_quote motes_prices_quote(const motes_prices *prices, const motes_work *work) {
    motes_quote quote = {0};
    /* A price that was learnt too low would hide any rise, so the priors have a say as well. */
    double prior_gained = 0, prior_timed = 0;
    for (int k = 0; k < MOTES_WORK_KINDS; k++) {
        double amount = work->of[k], timed = prices->timed.of[k];
        double prior = k == MOTES_WORK_BIRTH ? 0 : PRIORS[k].price;
        quote.total += prices->price[k] * amount;
        prior_timed += prior * timed;
        if (amount > timed) {
            quote.gained += prices->price[k] * (amount - timed);
            prior_gained += prior * (amount - timed);
            quote.is_new |= !(prices->kinds_timed >> k & 1);
        } else if (amount < timed) {
            quote.lost += prices->price[k] * (timed - amount);
        }
    }
    quote.is_new |= quote.gained > NEW_SHARE * (quote.total - quote.gained + quote.lost) ||
                    prior_gained > NEW_SHARE * prior_timed;
    return quote;
}

motes_quote motes_prices_quote_bursts(const motes_prices *prices, const motes_work *work,
                                      const motes_work *bursts, uint64_t steps) {
    /* The births are paid for once and in full, however much fusing saves on the rest. */
    const double once = motes_cost_fit_predict(&prices->fit, 1) /
                        motes_cost_fit_predict(&prices->fit, (double)steps);
    motes_work all;
    for (int k = 0; k < MOTES_WORK_KINDS; k++) {
        all.of[k] = work->of[k] + bursts->of[k] * (k == MOTES_WORK_BIRTH ? once : 1);
    }
    return motes_prices_quote(prices, &all);
}

static double total_of(const motes_prices *prices, const motes_work *work) {
    double total = 0;
    for (int k = 0; k < MOTES_WORK_KINDS; k++) {
        total += prices->price[k] * work->of[k];
    }
    return total;
}

double motes_prices_one_step(const motes_prices *prices, const motes_work *work) {
    return total_of(prices, work) * motes_cost_fit_predict(&prices->fit, 1);
}

/* Gives the covariance of each price with the total, and returns the variance of the total. */
static double spread_of(const motes_prices *prices, const motes_work *work, double total,
                        double *with_total) {
    double shares[MOTES_WORK_KINDS], variance = 0;
    memset(with_total, 0, MOTES_WORK_KINDS * sizeof *with_total);
    for (int k = 0; k < MOTES_WORK_KINDS; k++) {
        shares[k] = prices->price[k] * work->of[k] / total;
        for (int j = 0; shares[k] > 0 && j < MOTES_WORK_KINDS; j++) {
            with_total[j] += prices->covariance[k][j] * shares[k];
        }
    }
    for (int k = 0; k < MOTES_WORK_KINDS; k++) {
        variance += with_total[k] * shares[k];
    }
    return variance;
}

/* Near enough to log and exp for factors up to 2, and each the inverse of the other. */
static double rough_log(double factor) {
    return factor > 1 ? factor - 1 : 1 - 1 / factor;
}

static double rough_exp(double power) {
    return power > 0 ? 1 + power : 1 / (1 - power);
}

static double within_one(double value) {
    return motes_lesser(motes_greater(value, -1), 1);
}

static bool is_overhead(int kind) {
    return kind == MOTES_WORK_PASS || kind == MOTES_WORK_EMITTER;
}

/* A kind that is absent is left alone once it has been timed. A gross error lowers no price in
 * order to raise another, since the covariance only describes small ones. */
static void move_prices(motes_prices *prices, const motes_work *work, const double *with_total,
                        double amount, bool is_gross) {
    double costliest = 1; /* among the kinds of particle, against its prior */
    for (int k = MOTES_WORK_KINDS; k-- > 0;) {
        const bool stays =
            (work->of[k] == 0 && (prices->kinds_timed >> k & 1)) || (is_gross && with_total[k] < 0);
        double ratio = prices->price[k] / PRIORS[k].price;
        ratio *= stays ? 1 : rough_exp(within_one(amount * with_total[k]));
        /* Whatever is constant or jumps about could soak up any error, and then keep it. */
        const double most = is_overhead(k)          ? DEAREST_OVERHEAD
                            : k == MOTES_WORK_BIRTH ? COSTLIEST_BIRTH * costliest
                                                    : DEAREST;
        for (int j = 0; ratio > most && j < MOTES_WORK_KINDS; j++) {
            prices->covariance[k][j] = prices->covariance[j][k] = 0; /* the others take the rest */
        }
        ratio = motes_lesser(motes_greater(ratio, CHEAPEST), most);
        costliest =
            k == MOTES_WORK_FREE || work->of[k] > 0 ? motes_greater(costliest, ratio) : costliest;
        prices->price[k] = ratio * PRIORS[k].price;
    }
}

/* A Kalman filter on the logarithms of the prices, so that an error goes to the kinds that are
 * large and least known. A large error is taken a doubling at a time, since that changes which are
 * large. The fit keeps whatever the prices do not take, so the prediction for this work stays as it
 * was. */
static void hand_on_height(motes_prices *prices, const motes_work *work, double total,
                           double height) {
    const double noise = HEIGHT_NOISE * HEIGHT_NOISE;
    double with_total[MOTES_WORK_KINDS], variance = 0, repriced = total;
    bool goes_on = true;
    /* An error that more than one timing bears out shows that the filter has been too sure. */
    const double surprise = prices->fit.timings > 1 ? fabs(within_one(rough_log(height))) : 0;
    for (int k = 0; k < MOTES_WORK_KINDS; k++) {
        double drift = DRIFT + (is_overhead(k) ? 0 : SURPRISE_DRIFT * surprise);
        bool may_drift = work->of[k] > 0 && prices->covariance[k][k] < MOST_DOUBT * MOST_DOUBT;
        prices->covariance[k][k] += may_drift ? drift * drift : 0;
    }
    for (int n = 0; n < MOST_DOUBLINGS && goes_on; n++) {
        const double error = within_one(rough_log(height * total / repriced)), before = repriced;
        variance = spread_of(prices, work, repriced, with_total) + noise;
        move_prices(prices, work, with_total, error / variance, fabs(error) > GROSS_ERROR);
        repriced = total_of(prices, work);
        goes_on =
            fabs(error) > LOOSEST_HEIGHT && (n == 0 || fabs(repriced - before) > STALLED * before);
    }
    /* A lone timing may have been preempted. Left as it is, the doubt lets the next one undo it. */
    for (int k = 0; prices->fit.timings > 1 && k < MOTES_WORK_KINDS; k++) {
        for (int j = 0; j < MOTES_WORK_KINDS; j++) {
            prices->covariance[k][j] -= with_total[k] * with_total[j] * (1 / variance);
        }
    }
    motes_cost_fit_scale(&prices->fit, total / repriced);
    prices->until_handing = prices->fit.timings > 1 ? HANDING_GAP : 2;
}

/* What fusing gains carries over to a similar amount of flight, and to nothing else. */
static bool keeps_shape(const motes_prices *prices, const motes_work *work, motes_quote quote) {
    double unfusable = 0;
    for (int k = MOTES_WORK_FIELD; k < MOTES_WORK_KINDS; k++) {
        unfusable += prices->price[k] * fabs(work->of[k] - prices->timed.of[k]);
    }
    return unfusable < quote.total / 4 && quote.gained < quote.total * 3 / 4 &&
           quote.lost < 3 * quote.total;
}

void motes_prices_learn(motes_prices *prices, const motes_work *work, motes_quote quote,
                        double steps, double seconds) {
    motes_cost_fit *fit = &prices->fit;
    double cost = motes_lesser(motes_greater(seconds, 1e-9), 1e9) / quote.total;
    if (quote.is_new || quote.lost > NEW_SHARE * quote.total) {
        if (!keeps_shape(prices, work, quote)) {
            fit->pass = 0;
            fit->step = 1;
        }
        motes_cost_fit_restart(fit, steps, cost);
    } else if (fit->surprise > 1 &&
               cost > motes_cost_fit_predict(fit, steps) * (1 + fit->surprise) / 2) {
        /* After a costly pass the next is a short one, and the fit would take a second costly
         * timing at another length for a change of shape. */
        motes_cost_fit_restart(
            fit, steps, motes_lesser(cost, motes_cost_fit_predict(fit, steps) * fit->surprise));
    } else {
        motes_cost_fit_add(fit, steps, cost);
    }
    double height = motes_cost_fit_predict(fit, 1);
    for (int k = 0; quote.is_new && k < MOTES_WORK_KINDS; k++) {
        prices->kinds_timed |= (uint32_t)(work->of[k] > 0) << k;
    }
    if (fabs(height - 1) > LOOSEST_HEIGHT || prices->until_handing-- == 0) {
        hand_on_height(prices, work, quote.total, height);
    }
    prices->timed = *work;
    prices->unfused_for -= prices->unfused_for > 0;
}

void motes_prices_note_fusing(motes_prices *prices, bool fused) {
    motes_cost_fit *fit = &prices->fit;
    prices->unfused_for = fused ? 0 : UNFUSED_MEMORY;
    if (!fused && fit->pass > NEGLIGIBLE_GAIN * fit->step) {
        fit->step += fit->pass;
        fit->pass = 0;
        motes_cost_fit_restart(fit, 1, fit->step);
    }
}
