#include "world/workload.h"

#include "interact/links.h"
#include "time/bounds.h"
#include "world/contacts.h"
#include "world/state.h"
#include "world/track.h"

motes_layer_work motes_layer_work_of(const motes_world *world) {
    motes_layer_work layers = {0};
    for (uint32_t f = 0; f < motes_count_of(world, MOTES_FORCES); f++) {
        const motes_force_record *force = motes_force_at(world, f);
        if (force->role != MOTES_ROLE_NONE && force->role != MOTES_ROLE_EVEN) {
            layers.with_fields |= force->def.layers;
            layers.fields++;
        }
    }
    for (uint32_t c = 0; c < motes_count_of(world, MOTES_COLLIDERS); c++) {
        const motes_collider_record *collider = motes_collider_at(world, c);
        *(collider->mesh ? &layers.with_meshes : &layers.with_shapes) |= collider->def.layers;
    }
    return layers;
}

void motes_add_particle_work(motes_work *work, const motes_world *world,
                             const motes_layer_work *layers, const motes_source *source,
                             double count) {
    const motes_emitter_def *def = &source->def;
    work->of[MOTES_WORK_FREE] += count;
    if (def->layers & layers->with_fields) {
        work->of[MOTES_WORK_FIELD] += count * layers->fields;
    }
    if (def->layers & layers->with_shapes) {
        work->of[MOTES_WORK_SWEPT] += count;
    }
    if (def->layers & layers->with_meshes) {
        work->of[MOTES_WORK_MESH] += count;
    }
    if (motes_touches(world, def)) {
        work->of[MOTES_WORK_CONTACT] += count;
    }
    if (world->steering && def->agent.type != MOTES_AGENT_NONE) {
        work->of[MOTES_WORK_AGENT] += count;
    }
}

motes_work motes_overhead_of(const motes_world *world) {
    return (motes_work){{[MOTES_WORK_PASS] = 1,
                         [MOTES_WORK_CALLBACK] = world->before_step || world->after_step,
                         [MOTES_WORK_EMITTER] = motes_count_of(world, MOTES_EMITTERS),
                         [MOTES_WORK_LINK] = world->links ? world->links->count : 0}};
}

/* The births by rate and by distance in the next `steps`, which span `seconds` of its own time. */
static double flow_due(const motes_world *world, const motes_source *source, uint64_t steps,
                       double seconds) {
    const motes_emitter_def *def = &source->def;
    if (!source->object.tracks) {
        return def->rate * seconds;
    }
    const double from = motes_world_time(world),
                 to = motes_clock_time(&world->clock, world->steps + steps);
    const motes_track *rate = motes_track_of(&source->object, offsetof(motes_emitter_def, rate));
    const motes_track *path =
        motes_track_of(&source->object, offsetof(motes_emitter_def, position));
    return (rate ? motes_track_mean(rate, 0, from, to) : def->rate) * seconds +
           (path && def->density > 0 ? def->density * motes_track_distance(path, from, to) : 0);
}

/* As many of `births` as the governor and the emitter's own capacity let through. */
static double admitted(const motes_source *source, double births) {
    births *= source->emission.throttle;
    return source->def.capacity ? motes_lesser(births, (double)source->def.capacity) : births;
}

static void add_burst(const motes_world *world, const motes_layer_work *layers,
                      const motes_source *source, double births, motes_workload *workload) {
    if (births <= 0) {
        return;
    }
    if (!workload->has_bursts) {
        workload->has_bursts = true;
        workload->bursts = (motes_work){0};
    }
    workload->bursts.of[MOTES_WORK_BIRTH] += births;
    motes_add_particle_work(&workload->bursts, world, layers, source, births);
}

static void add_births_due(const motes_world *world, const motes_layer_work *layers,
                           const motes_source *source, uint64_t steps, motes_workload *workload) {
    const motes_emitter_def *def = &source->def;
    const double from = motes_clock_time(&source->emission.clock, world->steps),
                 to = motes_clock_time(&source->emission.clock, world->steps + steps);
    const double open = motes_lesser(to, def->stop) - motes_greater(from, def->start);
    if (open > 0) {
        workload->now.of[MOTES_WORK_BIRTH] +=
            admitted(source, flow_due(world, source, steps, open)) / (double)steps;
    }
    for (const motes_burst *burst = def->bursts; burst < def->bursts + MOTES_MAX_BURSTS; burst++) {
        if (burst->count > 0) {
            double times = motes_bursts_by(burst, to) - motes_bursts_by(burst, from);
            add_burst(world, layers, source, admitted(source, times * burst->count), workload);
        }
    }
}

void motes_workload_of(const motes_world *world, uint64_t steps, motes_workload *workload) {
    const motes_layer_work layers = motes_layer_work_of(world);
    workload->now = motes_overhead_of(world);
    workload->has_bursts = false;
    for (uint32_t e = 0; e < motes_count_of(world, MOTES_EMITTERS); e++) {
        const motes_source *source = motes_source_at(world, e);
        motes_add_particle_work(&workload->now, world, &layers, source, source->pool.live);
        if (source->parent) {
            /* Its parent's events cannot be foreseen, so expect as many as in the latest step. */
            workload->now.of[MOTES_WORK_BIRTH] += source->births.count;
        } else if (source->emission.scheduled && source->def.parent.id == 0) {
            add_births_due(world, &layers, source, steps, workload);
        }
    }
}
