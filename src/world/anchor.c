#include "world/anchor.h"

#include "world/ride.h"
#include "world/state.h"

/* The place of the collider with this anchor, or the count if there is none. */
static uint32_t place_of(const motes_world *world, uint32_t anchor) {
    uint32_t place = 0;
    while (place < motes_count_of(world, MOTES_COLLIDERS) &&
           (uint32_t)motes_collider_at(world, place)->object.id != anchor) {
        place++;
    }
    return place;
}

static void ride(motes_batch *batch, const motes_world *world, const motes_dynamics *dynamics,
                 uint64_t *stuck) {
    static const float zero = 0;
    const motes_lanes unforced[3] = {{&zero, false}, {&zero, false}, {&zero, false}};
    motes_sweeping c;
    motes_sweep_begin(&c, batch, world, dynamics, unforced);
    /* The next lane usually rides the same collider. */
    uint32_t anchor = 0, place = 0;
    MOTES_FOR_LANES(i, stuck[word]) {
        if (motes_word_at(batch->anchor, i) != anchor) {
            anchor = motes_word_at(batch->anchor, i);
            place = place_of(world, anchor);
        }
        motes_set_word(c.contacts.surface, i, place);
        stuck[word] ^= (uint64_t)(place == motes_count_of(world, MOTES_COLLIDERS)) << i % 64;
    }
    motes_ride(&c, stuck);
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
    uint64_t stuck[MOTES_BATCH_WORDS] = {0};
    for (uint32_t i = 0; i < batch->count; i++) {
        if (!(free_length[i] > 0) && motes_lane(length, i) > 0) {
            VEC3_PUT(batch->state.v, i, vec3_all(0));
            stuck[i / 64] |= (uint64_t)!motes_bit(batch->dead, i) << i % 64;
        }
    }
    if ((dynamics->colliders_change || dynamics->kills) && motes_any_lane(stuck)) {
        ride(batch, world, dynamics, stuck);
    }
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
