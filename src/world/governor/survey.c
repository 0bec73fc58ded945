#include "world/governor/survey.h"

#include "particles/search.h"
#include "step/emit/flow.h"
#include "time/bounds.h"
#include "time/scheduler_state.h"
#include "world/governor/workload.h"
#include "world/state.h"

static const double SHORTEST_COUNT = 0.25; /* seconds */

enum {
    FEWEST_COUNTED = 8, /* births */
    STRAGGLERS = 32     /* a change is over once all but one in this many old particles are dead */
};

static double own_time(const motes_world *world, const motes_emitter_state *emitter) {
    return motes_clock_time(&emitter->emission.clock, world->context.steps);
}

/* The demand of the parent through which the emitter is thinned, or null. */
static const motes_demand *feeder_of(const motes_emitter_state *emitter) {
    return emitter->parent && !emitter->parent->demand.lasting ? &emitter->parent->demand : NULL;
}

static bool has_births_to_come(const motes_emitter_state *emitter, double time) {
    const motes_emitter_def *def = &emitter->def;
    if (def->parent.id != 0) {
        return emitter->parent && (emitter->effect || time < def->stop) &&
               (emitter->parent->demand.flowing || emitter->parent->pool.live > 0);
    }
    if (emitter->effect) {
        return emitter->effect->instance_count > 0; /* they stand for those still to be spawned */
    }
    bool any = time < def->stop && (def->rate > 0 || def->density > 0);
    for (const motes_burst *burst = def->bursts; burst < def->bursts + MOTES_MAX_BURSTS; burst++) {
        any = any ||
              (burst->count > 0 && motes_bursts_by(burst, time) < motes_bursts_by(burst, INFINITY));
    }
    return any;
}

/* Whether the emitter's particles stay whatever is thinned. A one-shot does not count as lasting:
 * it stands for those like it that the host will go on adding. */
static bool is_lasting(const motes_emitter_state *emitter, double time) {
    const motes_emitter_def *def = &emitter->def;
    const motes_demand *demand = &emitter->demand;
    const bool hardly_dies = (emitter->born - emitter->pool.live) * STRAGGLERS <= emitter->born;
    if (demand->flowing) {
        return isinf(def->life.max) && emitter->pool.live > 0 &&
               (hardly_dies ||
                (demand->changing && time > demand->changed_at + MOTES_LASTING_SECONDS));
    }
    const bool is_host_fed =
        def->count == 0 && !emitter->emission.scheduled && !motes_has_late_births(def);
    return is_host_fed || def->time_scale == 0 ||
           time > demand->flowed_at + MOTES_LASTING_SECONDS ||
           (hardly_dies && def->life.min > MOTES_LASTING_SECONDS);
}

/* What was observed, or else what the def says. */
static double lifetime_of(const motes_emitter_state *emitter) {
    const motes_range life = emitter->def.life;
    const double stated = isinf(life.max) ? MOTES_LASTING_SECONDS : (life.min + life.max) / 2.0;
    const double observed = emitter->demand.lifetime;
    return observed > 0 && (observed < stated || (isinf(life.max) && !emitter->demand.lasting))
               ? observed
               : stated;
}

/* Whether many particles from before the latest change are alive. They lie in order of id, so one
 * look tells. */
static bool old_ones_remain(const motes_emitter_state *emitter) {
    const motes_pool *pool = &emitter->pool;
    const motes_demand *demand = &emitter->demand;
    if (pool->live == 0) {
        return false;
    }
    uint32_t place = (pool->live < demand->live_then ? pool->live : demand->live_then) / STRAGGLERS;
    size_t index = motes_pool_tile_index(pool, motes_pool_locate(pool, place));
    size_t slot = index * pool->tile_slots;
    for (uint32_t skip = place - pool->before[index]; motes_bit(pool->dead, slot) || skip-- > 0;) {
        slot++;
    }
    return motes_pool_id(pool, slot) < demand->first_id;
}

static void mark_change(const motes_world *world, motes_emitter_state *emitter) {
    motes_demand *demand = &emitter->demand;
    demand->changing = true;
    demand->changed_at = own_time(world, emitter);
    demand->first_id = world->context.born;
    demand->live_then = emitter->pool.live;
    /* After a rise there may be no old particles to wait for. */
    if (demand->is_rising) {
        demand->filled_at =
            demand->changed_at + motes_lesser(lifetime_of(emitter), MOTES_LASTING_SECONDS);
    }
}

static void follow_change(const motes_world *world, motes_emitter_state *emitter, double time) {
    motes_demand *demand = &emitter->demand;
    const motes_demand *feeder = feeder_of(emitter);
    if (feeder && feeder->changing) {
        mark_change(world, emitter);
    } else if (demand->changing) {
        demand->changing = time < demand->filled_at || old_ones_remain(emitter);
    }
    demand->kept_was = demand->changing ? demand->kept_was : demand->kept;
}

/* By Little's law, the lifetime is the population over the rate of deaths. Births are the steadier
 * count, so they stand in for the deaths as far as chance could explain the difference. */
static void observe_lifetime(motes_emitter_state *emitter, double time) {
    motes_demand *demand = &emitter->demand;
    const uint64_t dead = emitter->born - emitter->pool.live;
    const double seconds = time - demand->counted_since;
    const double births = (double)(emitter->born - demand->born_then);
    const double deaths = (double)(dead - demand->dead_then);
    if (!demand->changing && (seconds < SHORTEST_COUNT || births < FEWEST_COUNTED)) {
        return;
    }
    if (!demand->changing) {
        const double chance = 2 * sqrt(deaths);
        const double turnover =
            motes_greater(motes_lesser(births, deaths + chance), deaths - chance);
        demand->lifetime = deaths > 0 ? emitter->pool.live * seconds / turnover : 0;
    }
    demand->counted_since = time;
    demand->born_then = emitter->born;
    demand->dead_then = dead;
}

static void begin(motes_emitter_state *emitter, double time) {
    const motes_demand *feeder = feeder_of(emitter);
    const double kept = emitter->emission.throttle * (feeder ? feeder->kept : 1);
    emitter->demand = (motes_demand){.surveyed = true,
                                     .excess = 1,
                                     .kept = kept,
                                     .kept_was = kept,
                                     .counted_since = time,
                                     .born_then = emitter->born,
                                     .dead_then = emitter->born - emitter->pool.live};
}

/* The births a second that its rate would give, with nothing thinned. */
static double flow_of(const motes_emitter_state *emitter, double time) {
    const motes_emitter_def *def = &emitter->def;
    if (!emitter->demand.flowing || emitter->effect || time < def->start || time >= def->stop) {
        return 0;
    }
    const motes_demand *parent = emitter->parent ? &emitter->parent->demand : NULL;
    return def->rate * (!parent ? 1 : parent->lasting ? parent->fixed : parent->thinnable);
}

static void count_particles(motes_emitter_state *emitter, double time) {
    motes_demand *demand = &emitter->demand;
    const motes_demand *feeder = feeder_of(emitter);
    const double live = emitter->pool.live;
    const double kept = motes_greater(demand->kept, demand->kept_was);
    const double at_least = kept > 0 ? live / kept : 0;
    const bool can_tell = !demand->flowing || (!demand->changing && kept > 0);
    demand->unthinned = can_tell ? at_least : motes_greater(demand->unthinned, at_least);

    /* Bursts, travel and events show only in the population. A rate also tells what is to come. */
    const double seen = demand->lasting ? 0 : demand->unthinned * (feeder ? feeder->growth : 1);
    const double wanted = motes_greater(seen, flow_of(emitter, time) * lifetime_of(emitter));
    demand->fixed = demand->lasting ? live : 0;
    demand->thinnable = wanted;
    if (emitter->def.capacity > 0) {
        demand->thinnable = motes_lesser(wanted, (double)emitter->def.capacity - demand->fixed);
    }
    demand->thinnable = motes_greater(demand->thinnable, 0);
    demand->excess = demand->thinnable > 0 ? wanted / demand->thinnable : 1;
    /* A shortfall that chance could explain is no sign of growth. */
    const double chance = kept > 0 ? (2 * sqrt(demand->thinnable * kept) + 1) / kept : INFINITY;
    demand->growth = motes_greater(demand->thinnable / (demand->unthinned + chance), 1);
}

static double cost_of_one(const motes_world *world, const motes_layer_work *layers,
                          const motes_emitter_state *emitter, double markup) {
    const double step = motes_clock_dt(&emitter->emission.clock);
    motes_work work = {0};
    motes_add_particle_work(&work, world, layers, emitter, markup);
    if (emitter->demand.flowing && step > 0) {
        work.of[MOTES_WORK_BIRTH] = step / motes_greater(lifetime_of(emitter), step);
    }
    return motes_prices_one_step(&world->scheduler->pacer.prices, &work);
}

/* A parent comes before its children. */
void motes_survey_demand(motes_world *world, double markup) {
    const motes_layer_work layers = motes_layer_work_of(world);
    for (uint32_t e = 0; e < motes_count_of(&world->context, MOTES_EMITTERS); e++) {
        motes_emitter_state *emitter = motes_emitter_at(&world->context, e);
        motes_demand *demand = &emitter->demand;
        const motes_demand *feeder = feeder_of(emitter);
        const double time = own_time(world, emitter);
        if (!demand->surveyed) {
            begin(emitter, time);
        }
        demand->priority = feeder && feeder->priority < emitter->def.priority
                               ? feeder->priority
                               : emitter->def.priority;
        demand->flowing = has_births_to_come(emitter, time);
        demand->flowed_at = demand->flowing ? time : demand->flowed_at;
        follow_change(world, emitter, time);
        demand->lasting = is_lasting(emitter, time);
        observe_lifetime(emitter, time);
        count_particles(emitter, time);
        demand->each = cost_of_one(world, &layers, emitter, markup);
    }
}

bool motes_demand_lingers(const motes_emitter_state *emitter) {
    const motes_demand *demand = &emitter->demand;
    return !demand->lasting && emitter->pool.live > 0 && (demand->changing || !demand->flowing);
}

float motes_demand_keep(const motes_world *world, motes_emitter_state *emitter, double share) {
    motes_demand *demand = &emitter->demand;
    const motes_demand *feeder = feeder_of(emitter);
    const double fed = feeder ? feeder->kept : 1;
    const double kept = motes_lesser(share, fed);
    const double throttle = kept < fed ? kept / fed : 1;
    if (!demand->flowing) {
        return (float)throttle; /* its particles keep the share that they were born under */
    }
    if (fabs(kept - demand->kept) > 1e-6) {
        demand->kept_was = motes_greater(demand->kept_was, demand->kept);
        demand->is_rising = kept > demand->kept;
        demand->kept = kept;
        mark_change(world, emitter);
    } else if (throttle < 1 && emitter->emission.throttle < 1 && demand->excess > 1) {
        return emitter->emission.throttle; /* the excess is an estimate, and would make it jitter */
    }
    return (float)(throttle < 1 ? throttle / demand->excess : 1);
}
