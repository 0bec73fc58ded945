#include "kernels/vec3.h"
#include "platform/error.h"
#include "platform/float_mode.h"
#include "world/flight.h"
#include "world/state.h"

static motes_hit hit_of(const motes_flight *flight, const motes_impact *impact) {
    double steps = flight->steps - (double)impact->share_left;
    return (motes_hit){{motes_collider_at(flight->world, impact->collider)->object.id},
                       steps * motes_clock_length(&flight->world->clock),
                       flight->steps - 1,
                       impact->position,
                       impact->normal,
                       impact->velocity};
}

static void fly(motes_flight *flight, motes_vec3 *points, motes_hit *hits) {
    motes_impact impacts[MOTES_BATCH];
    motes_batch *batch = &flight->batch;
    uint32_t unhit = hits ? batch->count : 0;
    batch->impacts = hits ? impacts : NULL;
    for (uint32_t i = 0; hits && i < batch->count; i++) {
        hits[i] = (motes_hit){0};
    }
    for (uint32_t step = 0; step < flight->def.steps && (points || unhit > 0); step++) {
        motes_flight_step(flight);
        for (uint32_t i = 0; i < batch->count; i++) {
            if (points) {
                points[(size_t)i * flight->def.steps + step] = VEC3_AT(batch->state.x, i);
            }
            if (hits && motes_bit(batch->struck, i) && hits[i].collider.id == 0) {
                hits[i] = hit_of(flight, &impacts[i]);
                unhit--;
            }
        }
    }
    batch->impacts = NULL;
}

static motes_status preview(const motes_world *world, const motes_throw_def *def, size_t count,
                            const motes_vec3 *positions, const motes_vec3 *velocities,
                            motes_vec3 *points, motes_hit *hits) {
    motes_flight flight;
    MOTES_TRY(motes_flight_prepare(&flight, world, def));
    MOTES_TRY(motes_flight_check("positions", positions, count));
    MOTES_TRY(motes_flight_check("velocities", velocities, count));
    for (size_t first = 0; first < count; first += MOTES_BATCH) {
        uint32_t lanes = count - first < MOTES_BATCH ? (uint32_t)(count - first) : MOTES_BATCH;
        motes_flight_launch(&flight, lanes, positions + first, velocities + first);
        if (world->locked_axis >= 0) {
            motes_fill(flight.store.v[world->locked_axis], 0, lanes);
        }
        fly(&flight, points ? points + first * flight.def.steps : NULL, hits ? hits + first : NULL);
    }
    return MOTES_OK;
}

motes_status motes_trajectory_preview(const motes_world *world, const motes_throw_def *def,
                                      size_t count, const motes_vec3 *positions,
                                      const motes_vec3 *velocities, motes_vec3 *points,
                                      motes_hit *hits) {
    motes_float_mode host_mode = motes_float_mode_enter();
    motes_status status = preview(world, def, count, positions, velocities, points, hits);
    motes_float_mode_leave(host_mode);
    return status;
}

motes_vec3 motes_trajectory_parabola(motes_vec3 origin, motes_vec3 velocity,
                                     motes_vec3 acceleration, double time) {
    return vec3((float)(origin.x + (velocity.x + acceleration.x * time / 2) * time),
                (float)(origin.y + (velocity.y + acceleration.y * time / 2) * time),
                (float)(origin.z + (velocity.z + acceleration.z * time / 2) * time));
}
