#include "world/stuck.h"

#include "base/float_mode.h"
#include "world/state.h"

typedef void stuck_visitor(motes_pool *pool, size_t slot, const void *context);

static void visit_stuck(motes_world *world, uint64_t collider, stuck_visitor *visit,
                        const void *context) {
    for (uint32_t e = 0; e < motes_count_of(&world->context, MOTES_EMITTERS); e++) {
        motes_pool *pool = &motes_emitter_at(&world->context, e)->pool;
        for (uint32_t ordinal = 0; pool->column[MOTES_C_STUCK_TO] && ordinal < pool->span;
             ordinal++) {
            size_t tile_index = motes_pool_tile_index(pool, ordinal),
                   first = tile_index * pool->tile_slots;
            for (size_t slot = first; slot < first + pool->tiles[tile_index].used; slot++) {
                if (motes_word_at(pool->column[MOTES_C_STUCK_TO], slot) == (uint32_t)collider) {
                    visit(pool, slot, context);
                }
            }
        }
    }
}

static void release(motes_pool *pool, size_t slot, const void *context) {
    (void)context;
    motes_set_word(pool->column[MOTES_C_STUCK_TO], slot, 0);
}

void motes_release_stuck(motes_world *world, uint64_t collider) {
    visit_stuck(world, collider, release, NULL);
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
    const motes_vec3 shift = vec3_without(motes_shift_with(&t->leap, x, radius), t->locked_axis);
    VEC3_PUT(state.x, 0, vec3_add(x, shift));
    if (motes_bit(pool->start_kept, slot)) {
        VEC3_PUT(state.start, 0, vec3_add(VEC3_AT(state.start, 0), shift));
    }
}

motes_collider_def motes_note_pose(const motes_world *world, uint64_t handle) {
    const motes_object *object = motes_object_lookup(&world->context, MOTES_COLLIDERS, handle);
    motes_collider_def def = {0};
    motes_float_mode host_mode = motes_float_mode_enter();
    if (object) {
        def = motes_collider_def_at((const motes_collider_record *)object,
                                    motes_world_time(&world->context));
    }
    motes_float_mode_leave(host_mode);
    return def;
}

void motes_carry_stuck(motes_world *world, uint64_t handle, const motes_collider_def *before) {
    teleport t = {.locked_axis = world->context.locked_axis};
    t.collider = (const motes_collider_record *)motes_object_lookup(&world->context,
                                                                    MOTES_COLLIDERS, handle);
    const motes_collider_def after = motes_note_pose(world, handle);
    if (!t.collider || after.type != before->type) {
        return;
    }
    motes_float_mode host_mode = motes_float_mode_enter();
    motes_place_between(t.collider, before, &after, 1, &t.leap);
    if (t.leap.surface.moving || t.leap.resizes) {
        visit_stuck(world, handle, carry, &t);
    }
    motes_float_mode_leave(host_mode);
}
