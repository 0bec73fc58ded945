/* Previewing where a thrown particle will go, and what it will hit first. */
#include "base/float_mode.h"
#include "query/throws.h"
#include "world/state.h"

static motes_hit hit_of(const motes_throws *throws, const motes_impact *impact) {
    double steps = throws->steps - (double)impact->share_left;
    return (motes_hit){{throws->plan.colliders[impact->collider].id},
                       steps * motes_clock_dt(&throws->world->context.clock),
                       throws->steps - 1,
                       impact->position,
                       impact->normal,
                       impact->velocity};
}

static void fly(motes_throws *throws, motes_vec3 *points, motes_hit *hits) {
    motes_impact impacts[MOTES_BATCH];
    motes_batch *batch = &throws->batch;
    uint32_t unhit = hits ? batch->count : 0;
    batch->impacts = hits ? impacts : NULL;
    for (uint32_t i = 0; hits && i < batch->count; i++) {
        hits[i] = (motes_hit){0};
    }
    for (uint32_t step = 0; step < throws->def.steps && (points || unhit > 0); step++) {
        motes_throws_step(throws);
        for (uint32_t i = 0; i < batch->count; i++) {
            if (points) {
                points[(size_t)i * throws->def.steps + step] = VEC3_AT(batch->state.x, i);
            }
            if (hits && motes_bit(batch->impacted, i) && hits[i].collider.id == 0) {
                hits[i] = hit_of(throws, &impacts[i]);
                unhit--;
            }
        }
    }
    batch->impacts = NULL;
}

static motes_status preview(const motes_world *world, const motes_throw_def *def, size_t count,
                            const motes_vec3 *positions, const motes_vec3 *velocities,
                            motes_vec3 *points, motes_hit *hits) {
    motes_throws throws;
    MOTES_TRY(motes_throws_prepare(&throws, world, def));
    MOTES_TRY(motes_throws_check("positions", positions, count));
    MOTES_TRY(motes_throws_check("velocities", velocities, count));
    for (size_t first = 0; first < count; first += MOTES_BATCH) {
        uint32_t lanes = count - first < MOTES_BATCH ? (uint32_t)(count - first) : MOTES_BATCH;
        motes_throws_launch(&throws, lanes, positions + first, velocities + first);
        if (world->context.locked_axis >= 0) {
            motes_fill(throws.store.v[world->context.locked_axis], 0, lanes);
        }
        fly(&throws, points ? points + first * throws.def.steps : NULL, hits ? hits + first : NULL);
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
