#include "step/agents/platforms.h"

#include "step/agents/ground.h"

static void board(const motes_striding *s, const motes_ground *platform, uint32_t i) {
    const motes_state *state = &s->batch->state;
    const size_t slot = s->batch->first_slot + i;
    const float radius = motes_lane(s->batch->radius, i), feet = state->x[1][i] - radius,
                highest = feet + s->stature->step_height, dt = motes_lane(s->batch->dt, i);
    const motes_foothold hold =
        motes_find_foothold(platform, xz_of(VEC3_AT(state->x, i)), highest + s->stature->radius,
                            feet - s->stature->radius / 2);
    if (!hold.is_walkable || hold.y > highest || !(dt > 0)) {
        return;
    }
    const bool moves = hold.collider->placed.surface.moving;
    if (moves && hold.y > feet - s->stature->radius / 50) {
        s->pool->column[MOTES_C_FOOT][slot] = radius;
        motes_change_progress(s->pool, slot, MOTES_FOOTING | MOTES_ROUTE, MOTES_ON_COLLIDER);
    }
    state->x[1][i] = motes_max(hold.y + radius, state->x[1][i]);
    state->v[1][i] = (state->x[1][i] - state->start[1][i]) / dt;
}

void motes_board_platforms(const motes_striding *s, const uint64_t *on_surface) {
    const motes_stature *stature = s->stature;
    const motes_batch *batch = s->batch;
    uint32_t lanes[MOTES_BATCH + MOTES_GROUP], found[MOTES_BATCH + MOTES_GROUP];
    for (uint32_t i = 0; i < MOTES_BATCH + MOTES_GROUP; i++) {
        lanes[i] = i;
    }
    for (uint32_t c = 0; c < s->plan->collider_count; c++) {
        const motes_collider_row *row = &s->plan->colliders[c];
        if (!(row->traits & MOTES_IS_OBSTACLE)) {
            continue;
        }
        motes_box near = row->placed.surface.bounds;
        near.min.y -= stature->step_height;
        near.max.y += 2 * stature->radius;
        const motes_ground platform = {s->plan, stature, batch->walkers->def.layers, &c, 1};
        const uint32_t count =
            s->plan->kernels->within_box(&near, (const float *const *)batch->state.x, lanes,
                                         (motes_run){0, batch->count}, batch->count, found);
        for (uint32_t k = 0; k < count; k++) {
            if (motes_bit(on_surface, found[k])) {
                board(s, &platform, found[k]);
            }
        }
    }
}
