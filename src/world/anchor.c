#include "world/anchor.h"

#include "platform/float_mode.h"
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
    if (!dynamics->colliders_change) {
        for (uint32_t i = 0; i < batch->count; i++) {
            c.contacts.fraction[i] = motes_bit(stuck, i) ? INFINITY : -1;
        }
        motes_meet_killers(&c);
        return;
    }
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
            stuck[i / 64] |= (uint64_t)(motes_word_at(batch->anchor, i) != MOTES_ANCHOR_KILLED)
                             << i % 64;
        }
    }
    for (int word = 0; word < MOTES_BATCH_WORDS; word++) {
        stuck[word] &= ~batch->dead[word];
    }
    if ((dynamics->colliders_change || dynamics->kills) && motes_any_lane(stuck)) {
        ride(batch, world, dynamics, stuck);
    }
}

typedef void anchored_visitor(motes_pool *pool, size_t slot, const void *context);

static void visit_anchored(motes_world *world, uint64_t collider, anchored_visitor *visit,
                           const void *context) {
    for (uint32_t e = 0; e < motes_count_of(world, MOTES_EMITTERS); e++) {
        motes_pool *pool = &motes_source_at(world, e)->pool;
        for (uint32_t ordinal = 0; pool->column[MOTES_C_ANCHOR] && ordinal < pool->span;
             ordinal++) {
            size_t tile_index = motes_pool_tile_index(pool, ordinal),
                   first = tile_index * pool->tile_slots;
            for (size_t slot = first; slot < first + pool->tiles[tile_index].used; slot++) {
                if (motes_word_at(pool->column[MOTES_C_ANCHOR], slot) == (uint32_t)collider) {
                    visit(pool, slot, context);
                }
            }
        }
    }
}

static void release(motes_pool *pool, size_t slot, const void *context) {
    (void)context;
    motes_set_word(pool->column[MOTES_C_ANCHOR], slot, 0);
}

void motes_release_anchors(motes_world *world, uint64_t collider) {
    visit_anchored(world, collider, release, NULL);
}

typedef struct teleport {
    const motes_collider_record *collider;
    motes_placed leap;
    int locked_axis;
} teleport;

static void carry(motes_pool *pool, size_t slot, const void *context) {
    const teleport *t = context;
    const motes_state state = motes_pool_state(pool, slot);
    const motes_vec3 x = VEC3_AT(state.x, 0);
    const float radius = motes_pool_value(pool, MOTES_C_RADIUS, slot);
    const motes_vec3 shift =
        vec3_without(motes_shift_with(t->collider, &t->leap, x, radius), t->locked_axis);
    VEC3_PUT(state.x, 0, vec3_add(x, shift));
    if (motes_bit(pool->bent, slot)) {
        VEC3_PUT(state.start, 0, vec3_add(VEC3_AT(state.start, 0), shift));
    }
}

motes_collider_def motes_note_pose(const motes_world *world, uint64_t handle) {
    const motes_object *object = motes_object_lookup(world, MOTES_COLLIDERS, handle);
    motes_collider_def def = {0};
    motes_float_mode host_mode = motes_float_mode_enter();
    if (object) {
        def = motes_collider_def_at((const motes_collider_record *)object, motes_world_time(world));
    }
    motes_float_mode_leave(host_mode);
    return def;
}

void motes_carry_anchors(motes_world *world, uint64_t handle, const motes_collider_def *before) {
    teleport t = {.locked_axis = world->locked_axis};
    t.collider = (const motes_collider_record *)motes_object_lookup(world, MOTES_COLLIDERS, handle);
    const motes_collider_def after = motes_note_pose(world, handle);
    if (!t.collider || after.type != before->type) {
        return;
    }
    motes_float_mode host_mode = motes_float_mode_enter();
    motes_place_between(t.collider, before, &after, 1, &t.leap);
    if (t.leap.surface.moving || t.leap.resizes) {
        visit_anchored(world, handle, carry, &t);
    }
    motes_float_mode_leave(host_mode);
}
