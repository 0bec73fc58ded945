/* Moving the zero of a world's float coordinates. */
#include "base/float_mode.h"
#include "objects/agent.h"
#include "solver/links.h"
#include "step/agents/navigation.h"
#include "step/plan/keyframes.h"
#include "world/log/writer.h"
#include "world/state.h"

typedef struct shifting {
    motes_world *world;
    motes_vec3 by; /* what is added to each position */
    bool for_real; /* else it only finds `farthest` */
    float farthest;
    const motes_pool *pool;
} shifting;

static void shift_point(shifting *s, void *point) {
    motes_vec3 moved;
    memcpy(&moved, point, sizeof moved);
    moved = vec3_add(moved, s->by);
    s->farthest = motes_max(s->farthest, vec3_largest(moved));
    if (s->for_real) {
        memcpy(point, &moved, sizeof moved);
    }
}

static void shift_object(shifting *s, motes_kind_number kind, motes_object *object, size_t offset) {
    shift_point(s, (char *)motes_def_of(object) + offset);
    const motes_track *path = motes_track_of(object, offset);
    for (uint32_t k = 0; path && k < path->count; k++) {
        shift_point(s, path->keys[k].value);
    }
    if (s->for_real) {
        motes_refresh(&s->world->context, kind, object);
    }
}

/* An effect's other forces are placed by its instances. */
static bool is_in_world_frame(const motes_force_record *force) {
    return force->def.effect.id == 0 ||
           (force->def.type == MOTES_FORCE_CURL_NOISE && force->def.outer_radius == 0 &&
            !motes_track_of(&force->object, offsetof(motes_force_def, outer_radius)));
}

static void shift_objects(shifting *s) {
    motes_world *world = s->world;
    if (world->context.navigation) {
        shift_point(s, &world->context.navigation->def.position);
    }
    for (uint32_t e = 0; e < motes_count_of(&world->context, MOTES_EMITTERS); e++) {
        if (motes_goal_is_placed(&motes_emitter_at(&world->context, e)->def.agent)) {
            shift_point(s, &motes_emitter_at(&world->context, e)->def.agent.goal);
        }
        /* A sub-emitter's position is relative to its parent's particles. */
        if (motes_emitter_at(&world->context, e)->def.parent.id == 0 &&
            !motes_emitter_at(&world->context, e)->effect) {
            shift_object(s, MOTES_EMITTERS, &motes_emitter_at(&world->context, e)->object,
                         offsetof(motes_emitter_def, position));
        }
    }
    for (uint32_t i = 0; i < motes_links_count(world); i++) {
        motes_link_record *link = &world->context.links->records[i];
        if (link->def.b == MOTES_LINK_WORLD) {
            shift_point(s, &link->def.anchor);
            shift_point(s, &link->last_anchor);
        }
    }
    for (uint32_t f = 0; f < motes_count_of(&world->context, MOTES_FORCES); f++) {
        if (is_in_world_frame(motes_force_at(&world->context, f))) {
            shift_object(s, MOTES_FORCES, &motes_force_at(&world->context, f)->object,
                         offsetof(motes_force_def, position));
        }
    }
    for (uint32_t n = 0; n < motes_count_of(&world->context, MOTES_PARAMETERS); n++) {
        motes_parameter_record *parameter = motes_parameter_record_at(&world->context, n);
        if (parameter->def.type == MOTES_PARAMETER_GRID && parameter->def.effect.id == 0) {
            shift_object(s, MOTES_PARAMETERS, &parameter->object,
                         offsetof(motes_parameter_def, value));
        }
    }
    for (uint32_t slot = 0; slot < world->context.instances.capacity; slot++) {
        if (world->context.instances.at[slot].effect) {
            shift_object(s, MOTES_INSTANCES, &world->context.instances.at[slot].object,
                         offsetof(motes_instance_def, position));
        }
    }
    for (uint32_t c = 0; c < motes_count_of(&world->context, MOTES_COLLIDERS); c++) {
        motes_collider_record *collider = motes_collider_at(&world->context, c);
        /* Its drift starts again from here, or its start would be left ever farther behind. */
        motes_collider_record trial = *collider;
        collider = s->for_real ? collider : &trial;
        if (motes_collider_drifts(&collider->def)) {
            motes_collider_rebase(collider, motes_world_time(&world->context));
        }
        shift_object(s, MOTES_COLLIDERS, &collider->object, offsetof(motes_collider_def, position));
    }
}

static void shift_tiles(void *context, uint64_t ordinal, uint64_t end, uint32_t task) {
    const shifting *s = context;
    (void)task;
    for (; ordinal < end; ordinal++) {
        size_t index = motes_pool_tile_index(s->pool, (uint32_t)ordinal);
        const motes_tile *tile = &s->pool->tiles[index];
        motes_state state = motes_pool_state(s->pool, index * s->pool->tile_slots);
        s->world->context.kernels->translate(state.x, s->by, tile->used);
        s->world->context.kernels->translate(state.start, s->by,
                                             tile->keeps_starts ? tile->used : 0);
        float *const *goal = s->pool->column + MOTES_C_GOAL;
        if (goal[0]) {
            size_t slot = index * s->pool->tile_slots;
            s->world->context.kernels->translate(
                (float *[3]){goal[0] + slot, goal[1] + slot, goal[2] + slot}, s->by, tile->used);
        }
    }
}

static motes_status shift(motes_world *world, motes_vec3 offset) {
    shifting s = {.world = world, .by = vec3_scale(offset, -1)};
    double origin[3];
    for (int axis = 0; axis < 3; axis++) {
        origin[axis] = world->context.origin[axis] + vec3_axis(offset, axis);
        MOTES_TRY(
            motes_check_range("shift", "offset", vec3_axis(offset, axis), -MOTES_HUGE, MOTES_HUGE));
        MOTES_TRY(motes_check_range("world", "origin", origin[axis], -MOTES_HUGE, MOTES_HUGE));
    }
    shift_objects(&s);
    if (s.farthest > (float)MOTES_HUGE) {
        return motes_refuse("shift", "offset", "would put something at %g, beyond %g", s.farthest,
                            MOTES_HUGE);
    }
    s.for_real = true;
    shift_objects(&s);
    for (uint32_t e = 0; e < motes_count_of(&world->context, MOTES_EMITTERS); e++) {
        s.pool = &motes_emitter_at(&world->context, e)->pool;
        motes_parallel_loop(&world->context.runner, s.pool->span, s.pool->live, shift_tiles, &s);
    }
    const motes_event_ring *ring = &world->context.events;
    for (uint32_t i = 0; i < ring->count; i++) {
        shift_point(&s, &motes_event_at(ring, i)->position);
    }
    memcpy(world->context.origin, origin, sizeof origin);
    world->context.revision++;
    return MOTES_OK;
}

motes_status motes_world_shift_origin(motes_world *world, motes_vec3 offset) {
    MOTES_REQUIRE(world);
    motes_float_mode host_mode = motes_float_mode_enter();
    MOTES_TRY(motes_float_mode_end(host_mode, shift(world, offset)));
    motes_log_bytes(world, MOTES_LOG_SHIFT, 0, &offset, sizeof offset);
    return MOTES_OK;
}
