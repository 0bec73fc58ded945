#include "world/anchor.h"

#include "world/state.h"

/* The collider that the last stuck lane rode, since the next usually rides the same one. */
typedef struct mount {
    uint32_t anchor;
    motes_surface surface;
} mount;

static void find_mount(mount *m, const motes_world *world, uint32_t anchor, uint64_t step) {
    *m = (mount){.anchor = anchor};
    for (uint32_t c = 0; c < motes_count_of(world, MOTES_COLLIDERS); c++) {
        motes_placed scratch;
        if ((uint32_t)motes_collider_at(world, c)->object.id == anchor) {
            m->surface =
                motes_placed_at(world, motes_collider_at(world, c), step, &scratch)->surface;
        }
    }
}

static void ride(motes_batch *batch, const motes_world *world, const motes_dynamics *dynamics,
                 const float *was_free) {
    const float world_length = (float)motes_clock_length(&world->clock);
    mount m = {0};
    for (uint32_t i = 0; i < batch->count; i++) {
        uint32_t anchor = motes_word_at(batch->anchor, i);
        float length = motes_lane(batch->length, i);
        if (was_free[i] > 0 || anchor == 0 || !(length > 0)) {
            continue;
        }
        if (dynamics->colliders_change && anchor != m.anchor) {
            find_mount(&m, world, anchor, batch->step);
        }
        motes_vec3 x = VEC3_AT(batch->state.x, i), shift = vec3_all(0);
        float handover = 1;
        if (m.surface.moving) {
            handover = motes_handover(length, world_length, m.surface.velocity_scale);
            shift = vec3_sub(pose_apply(&m.surface.pose, pose_undo(&m.surface.start_pose, x)), x);
            shift = vec3_without(shift, world->locked_axis);
            VEC3_PUT(batch->state.x, i, vec3_add(x, shift));
        }
        VEC3_PUT(batch->state.v, i, vec3_scale(shift, handover / length));
        if (handover != 1) {
            /* Its velocity does not tell where it came from, so its start is kept for drawing. */
            motes_set_bit(batch->hit, i);
            if (batch->speed_in) {
                batch->speed_in[i] = 0;
            }
        }
    }
}

void motes_batch_step_free(motes_batch *batch, const motes_world *world,
                           const motes_dynamics *dynamics) {
    memset(batch->killed, 0, sizeof batch->killed);
    memset(batch->struck, 0, sizeof batch->struck);
    if (!batch->anchor) {
        motes_batch_step(batch, world, dynamics);
        return;
    }
    motes_lanes length = batch->length;
    float free_length[MOTES_BATCH];
    for (uint32_t i = 0; i < motes_padded(batch->count); i++) {
        free_length[i] = motes_word_at(batch->anchor, i) == 0 ? motes_lane(length, i) : 0;
    }
    batch->length = (motes_lanes){free_length, true};
    motes_batch_step(batch, world, dynamics);
    batch->length = length;
    ride(batch, world, dynamics, free_length);
}

void motes_release_anchors(motes_world *world, uint64_t collider) {
    for (uint32_t e = 0; e < motes_count_of(world, MOTES_EMITTERS); e++) {
        motes_pool *pool = &motes_source_at(world, e)->pool;
        for (uint32_t ordinal = 0; pool->column[MOTES_C_ANCHOR] && ordinal < pool->span;
             ordinal++) {
            size_t tile_index = motes_pool_tile_index(pool, ordinal);
            float *anchors = pool->column[MOTES_C_ANCHOR] + tile_index * pool->tile_slots;
            for (uint32_t i = 0; i < pool->tiles[tile_index].used; i++) {
                if (motes_word_at(anchors, i) == (uint32_t)collider) {
                    motes_set_word(anchors, i, 0);
                }
            }
        }
    }
}
