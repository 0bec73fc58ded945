/* From the solver back into the pools. */
#include "world/bodies.h"

#include "world/state.h"

void motes_scatter_bodies(const motes_span *span, motes_batch *batch, size_t first) {
    const motes_solver *solver = span->world->solver;
    const motes_pool *pool = &span->source->pool;
    const uint32_t *body_of = solver->body_of + motes_member_in(span->source, first);
    const motes_state state = batch->state;
    for (int axis = 0; axis < 3; axis++) {
        memcpy(state.start[axis], state.x[axis], motes_padded(batch->count) * sizeof(float));
    }
    for (uint32_t i = 0; i < batch->count; i++) {
        const motes_body *body = &solver->bodies[body_of[i]];
        motes_set_word(pool->column[MOTES_C_MEMO], first + i, body_of[i] + 1);
        if (body->inverse_mass > 0) {
            float slowness = solver->length / motes_lane(batch->length, i);
            VEC3_PUT(state.x, i, vec3_add(VEC3_AT(state.x, i), solver->travel[body_of[i]].way));
            VEC3_PUT(state.v, i, vec3_scale(body->velocity, slowness));
        }
    }
}
