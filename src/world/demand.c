#include "world/demand.h"

#include "time/bounds.h"
#include "time/scheduler_state.h"
#include "world/state.h"
#include "world/workload.h"

static const double SHORTEST_COUNT = 0.25; /* seconds */

enum {
    FEWEST_COUNTED = 8, /* births */
    STRAGGLERS = 32     /* a change is over once all but one in this many old particles are dead */
};

static double own_time(const motes_world *world, const motes_source *source) {
    return motes_clock_time(&source->emission.clock, world->steps);
}

/* The parent through which it is thinned, or null. */
static const motes_demand *feeder_of(const motes_source *source) {
    return source->parent && !source->parent->demand.lasting ? &source->parent->demand : NULL;
}

static bool has_births_to_come(const motes_source *source, double time) {
    const motes_emitter_def *def = &source->def;
    if (def->parent.id != 0) {
        return source->parent && time < def->stop &&
               (source->parent->demand.flowing || source->parent->pool.live > 0);
    }
    bool any = time < def->stop && (def->rate > 0 || def->density > 0);
    for (const motes_burst *burst = def->bursts; burst < def->bursts + MOTES_MAX_BURSTS; burst++) {
        any = any ||
              (burst->count > 0 && motes_bursts_by(burst, time) < motes_bursts_by(burst, INFINITY));
    }
    return any;
}

/* A one-shot does not last: it stands for those like it that the host will go on adding. */
static bool is_lasting(const motes_source *source, double time) {
    const motes_emitter_def *def = &source->def;
    const motes_demand *demand = &source->demand;
    const bool hardly_dies = (source->born - source->pool.live) * STRAGGLERS <= source->born;
    if (demand->flowing) {
        return isinf(def->life.max) && source->pool.live > 0 &&
               (hardly_dies ||
                (demand->changing && time > demand->changed_at + MOTES_LASTING_SECONDS));
    }
    const bool is_host_fed = def->count == 0 && !source->emission.scheduled && def->parent.id == 0;
    return is_host_fed || def->time_scale == 0 ||
           time > demand->flowed_at + MOTES_LASTING_SECONDS ||
           (hardly_dies && def->life.min > MOTES_LASTING_SECONDS);
}

/* What was observed, or else what the def says. */
static double lifetime_of(const motes_source *source) {
    const motes_range life = source->def.life;
    const double stated = isinf(life.max) ? MOTES_LASTING_SECONDS : (life.min + life.max) / 2.0;
    const double observed = source->demand.lifetime;
    return observed > 0 && (observed < stated || (isinf(life.max) && !source->demand.lasting))
               ? observed
               : stated;
}

/* Particles lie in order of id, so one look tells. */
static bool old_ones_remain(const motes_source *source) {
    const motes_pool *pool = &source->pool;
    const motes_demand *demand = &source->demand;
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

static void mark_change(const motes_world *world, motes_source *source) {
    motes_demand *demand = &source->demand;
    demand->changing = true;
    demand->changed_at = own_time(world, source);
    demand->first_id = world->born;
    demand->live_then = source->pool.live;
    /* After a rise there may be no old particles to wait for. */
    if (demand->is_rising) {
        demand->filled_at =
            demand->changed_at + motes_lesser(lifetime_of(source), MOTES_LASTING_SECONDS);
    }
}

static void follow_change(const motes_world *world, motes_source *source, double time) {
    motes_demand *demand = &source->demand;
    const motes_demand *feeder = feeder_of(source);
    if (feeder && feeder->changing) {
        mark_change(world, source);
    } else if (demand->changing) {
        demand->changing = time < demand->filled_at || old_ones_remain(source);
    }
    demand->kept_was = demand->changing ? demand->kept_was : demand->kept;
}

/* By Little's law, the lifetime is the population over the rate of deaths. Births are the steadier
 * count, so they stand in for the deaths as far as chance could explain the difference. */
static void observe_lifetime(motes_source *source, double time) {
    motes_demand *demand = &source->demand;
    const uint64_t dead = source->born - source->pool.live;
    const double seconds = time - demand->counted_since;
    const double births = (double)(source->born - demand->born_then);
    const double deaths = (double)(dead - demand->dead_then);
    if (!demand->changing && (seconds < SHORTEST_COUNT || births < FEWEST_COUNTED)) {
        return;
    }
    if (!demand->changing) {
        const double chance = 2 * sqrt(deaths);
        const double turnover =
            motes_greater(motes_lesser(births, deaths + chance), deaths - chance);
        demand->lifetime = deaths > 0 ? source->pool.live * seconds / turnover : 0;
    }
    demand->counted_since = time;
    demand->born_then = source->born;
    demand->dead_then = dead;
}

static void begin(motes_source *source, double time) {
    const motes_demand *feeder = feeder_of(source);
    const double kept = source->emission.throttle * (feeder ? feeder->kept : 1);
    source->demand = (motes_demand){.surveyed = true,
                                    .excess = 1,
                                    .kept = kept,
                                    .kept_was = kept,
                                    .counted_since = time,
                                    .born_then = source->born,
                                    .dead_then = source->born - source->pool.live};
}

/* The births a second that its rate would give, with nothing thinned. */
static double flow_of(const motes_source *source, double time) {
    const motes_emitter_def *def = &source->def;
    if (!source->demand.flowing || time < def->start || time >= def->stop) {
        return 0;
    }
    const motes_demand *parent = source->parent ? &source->parent->demand : NULL;
    return def->rate * (!parent ? 1 : parent->lasting ? parent->fixed : parent->thinnable);
}

static void count_particles(motes_source *source, double time) {
    motes_demand *demand = &source->demand;
    const motes_demand *feeder = feeder_of(source);
    const double live = source->pool.live;
    const double kept = motes_greater(demand->kept, demand->kept_was);
    const double at_least = kept > 0 ? live / kept : 0;
    const bool can_tell = !demand->flowing || (!demand->changing && kept > 0);
    demand->unthinned = can_tell ? at_least : motes_greater(demand->unthinned, at_least);

    /* Bursts, travel and events show only in the population. A rate also tells what is to come. */
    const double seen = demand->lasting ? 0 : demand->unthinned * (feeder ? feeder->growth : 1);
    const double wanted = motes_greater(seen, flow_of(source, time) * lifetime_of(source));
    demand->fixed = demand->lasting ? live : 0;
    demand->thinnable = wanted;
    if (source->def.capacity > 0) {
        demand->thinnable = motes_lesser(wanted, (double)source->def.capacity - demand->fixed);
    }
    demand->thinnable = motes_greater(demand->thinnable, 0);
    demand->excess = demand->thinnable > 0 ? wanted / demand->thinnable : 1;
    /* A shortfall that chance could explain is no sign of growth. */
    const double chance = kept > 0 ? (2 * sqrt(demand->thinnable * kept) + 1) / kept : INFINITY;
    demand->growth = motes_greater(demand->thinnable / (demand->unthinned + chance), 1);
}

static double cost_of_one(const motes_world *world, const motes_layer_work *layers,
                          const motes_source *source, double markup) {
    const double step = motes_clock_length(&source->emission.clock);
    motes_work work = {0};
    motes_add_particle_work(&work, world, layers, source, markup);
    if (source->demand.flowing && step > 0) {
        work.of[MOTES_WORK_BIRTH] = step / motes_greater(lifetime_of(source), step);
    }
    return motes_prices_one_step(&world->scheduler->pacer.prices, &work);
}

/* A parent comes before its children. */
void motes_survey_demand(motes_world *world, double markup) {
    const motes_layer_work layers = motes_layer_work_of(world);
    for (uint32_t e = 0; e < motes_count_of(world, MOTES_EMITTERS); e++) {
        motes_source *source = motes_source_at(world, e);
        motes_demand *demand = &source->demand;
        const motes_demand *feeder = feeder_of(source);
        const double time = own_time(world, source);
        if (!demand->surveyed) {
            begin(source, time);
        }
        demand->priority = feeder && feeder->priority < source->def.priority ? feeder->priority
                                                                             : source->def.priority;
        demand->flowing = has_births_to_come(source, time);
        demand->flowed_at = demand->flowing ? time : demand->flowed_at;
        follow_change(world, source, time);
        demand->lasting = is_lasting(source, time);
        observe_lifetime(source, time);
        count_particles(source, time);
        demand->each = cost_of_one(world, &layers, source, markup);
    }
}

bool motes_demand_lingers(const motes_source *source) {
    const motes_demand *demand = &source->demand;
    return !demand->lasting && source->pool.live > 0 && (demand->changing || !demand->flowing);
}

float motes_demand_keep(const motes_world *world, motes_source *source, double share) {
    motes_demand *demand = &source->demand;
    const motes_demand *feeder = feeder_of(source);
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
        mark_change(world, source);
    } else if (throttle < 1 && source->emission.throttle < 1 && demand->excess > 1) {
        return source->emission.throttle; /* the excess is an estimate, and would make it jitter */
    }
    return (float)(throttle < 1 ? throttle / demand->excess : 1);
}
