#include "world/governor/workload.h"

#include "solver/links.h"
#include "step/emit/flow.h"
#include "step/solve/members.h"
#include "time/bounds.h"
#include "world/state.h"

motes_layer_work motes_layer_work_of(const motes_world *world) {
    motes_layer_work layers = {0};
    for (uint32_t f = 0; f < world->context.tables.forces.count; f++) {
        const motes_force_row *force = &motes_force_rows(&world->context.tables)[f];
        if (force->role != MOTES_ROLE_NONE && force->role != MOTES_ROLE_UNIFORM) {
            layers.with_fields |= force->layers;
            layers.fields++;
        }
    }
    for (uint32_t c = 0; c < motes_count_of(&world->context, MOTES_COLLIDERS); c++) {
        const motes_collider_record *collider = motes_collider_at(&world->context, c);
        *(collider->mesh ? &layers.with_meshes : &layers.with_shapes) |= collider->def.layers;
    }
    return layers;
}

static double cost_of(const motes_emitter_state *emitter, motes_rule_block block) {
    return emitter->rules ? emitter->rules->programs[block].cost : 0;
}

static void add_births(motes_work *work, const motes_emitter_state *emitter, double births) {
    work->of[MOTES_WORK_BIRTH] += births;
    work->of[MOTES_WORK_RULE] += births * cost_of(emitter, MOTES_RULE_BIRTH);
}

void motes_add_particle_work(motes_work *work, const motes_world *world,
                             const motes_layer_work *layers, const motes_emitter_state *emitter,
                             double count) {
    const motes_emitter_def *def = &emitter->def;
    work->of[MOTES_WORK_FREE] += count;
    if (emitter->rules) {
        const double forces = world->context.integrator == MOTES_VELOCITY_VERLET ? 2 : 1;
        work->of[MOTES_WORK_RULE] +=
            count * (forces * cost_of(emitter, MOTES_RULE_FORCE) +
                     cost_of(emitter, MOTES_RULE_STEP) + cost_of(emitter, MOTES_RULE_COLLISION));
    }
    if (def->layers & layers->with_fields) {
        work->of[MOTES_WORK_FIELD] += count * layers->fields;
    }
    if (def->layers & layers->with_shapes) {
        work->of[MOTES_WORK_SWEPT] += count;
    }
    if (def->layers & layers->with_meshes) {
        work->of[MOTES_WORK_MESH] += count;
    }
    if (motes_has_contacts(world->context.has_contacts, def)) {
        work->of[motes_is_liquid(true, emitter) ? MOTES_WORK_LIQUID : MOTES_WORK_CONTACT] += count;
    }
    if (world->context.steering && def->agent.type != MOTES_AGENT_NONE) {
        work->of[MOTES_WORK_AGENT] += count;
    }
}

motes_work motes_overhead_of(const motes_world *world) {
    return (motes_work){
        {[MOTES_WORK_PASS] = 1,
         [MOTES_WORK_CALLBACK] = world->before_step || world->after_step,
         [MOTES_WORK_EMITTER] = motes_count_of(&world->context, MOTES_EMITTERS),
         [MOTES_WORK_LINK] = world->context.links ? world->context.links->count : 0}};
}

/* The births by rate and by distance in the next `steps`, which span `seconds` of its own time. */
static double flow_due(const motes_world *world, const motes_emitter_state *emitter, uint64_t steps,
                       double seconds) {
    const motes_emitter_def *def = &emitter->def;
    if (!emitter->object.tracks) {
        return def->rate * seconds;
    }
    const double from = motes_world_time(&world->context),
                 to = motes_clock_time(&world->context.clock, world->context.steps + steps);
    const motes_track *rate = motes_track_of(&emitter->object, offsetof(motes_emitter_def, rate));
    const motes_track *path =
        motes_track_of(&emitter->object, offsetof(motes_emitter_def, position));
    return (rate ? motes_track_mean(rate, 0, from, to) : def->rate) * seconds +
           (path && def->density > 0 ? def->density * motes_track_distance(path, from, to) : 0);
}

/* As many of `births` as the governor and the emitter's own capacity let through. */
static double admitted(const motes_emitter_state *emitter, double births) {
    births *= emitter->emission.throttle;
    return emitter->def.capacity ? motes_lesser(births, (double)emitter->def.capacity) : births;
}

static void add_burst(const motes_world *world, const motes_layer_work *layers,
                      const motes_emitter_state *emitter, double births, motes_workload *workload) {
    if (births <= 0) {
        return;
    }
    if (!workload->has_bursts) {
        workload->has_bursts = true;
        workload->bursts = (motes_work){0};
    }
    add_births(&workload->bursts, emitter, births);
    motes_add_particle_work(&workload->bursts, world, layers, emitter, births);
}

static void add_births_due(const motes_world *world, const motes_layer_work *layers,
                           const motes_emitter_state *emitter, uint64_t steps,
                           motes_workload *workload) {
    const motes_emitter_def *def = &emitter->def;
    const double from = motes_clock_time(&emitter->emission.clock, world->context.steps),
                 to = motes_clock_time(&emitter->emission.clock, world->context.steps + steps);
    const double open = motes_lesser(to, def->stop) - motes_greater(from, def->start);
    if (open > 0) {
        add_births(&workload->now, emitter,
                   admitted(emitter, flow_due(world, emitter, steps, open)) / (double)steps);
    }
    for (const motes_burst *burst = def->bursts; burst < def->bursts + MOTES_MAX_BURSTS; burst++) {
        if (burst->count > 0) {
            double times = motes_bursts_by(burst, to) - motes_bursts_by(burst, from);
            add_burst(world, layers, emitter, admitted(emitter, times * burst->count), workload);
        }
    }
}

void motes_workload_of(const motes_world *world, uint64_t steps, motes_workload *workload) {
    const motes_layer_work layers = motes_layer_work_of(world);
    workload->now = motes_overhead_of(world);
    workload->has_bursts = false;
    for (uint32_t e = 0; e < motes_count_of(&world->context, MOTES_EMITTERS); e++) {
        const motes_emitter_state *emitter = motes_emitter_at(&world->context, e);
        motes_add_particle_work(&workload->now, world, &layers, emitter, emitter->pool.live);
        if (emitter->parent || emitter->effect) {
            /* Its parent's events cannot be foreseen, so expect as many as in the latest step. */
            add_births(&workload->now, emitter, emitter->births.count);
        } else if (emitter->emission.scheduled && emitter->def.parent.id == 0) {
            add_births_due(world, &layers, emitter, steps, workload);
        }
    }
}
