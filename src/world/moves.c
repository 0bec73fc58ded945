#include "world/moves.h"

#include "base/float_mode.h"
#include "objects/effect.h"
#include "objects/kinds.h"
#include "objects/track_list.h"
#include "step/emit/capacity.h"
#include "step/plan/keyframes.h"
#include "time/scheduler_state.h"
#include "world/animate.h"
#include "world/effects.h"
#include "world/log/writer.h"
#include "world/state.h"
#include "world/stuck.h"

/* The seconds by which the host is ahead of the world. Smoothing runs a step a little early. Moves
 * are as much later, so that no step outruns them. */
static double lead_of(const motes_world *world) {
    const motes_scheduler *scheduler = world->scheduler;
    double early = fmin(scheduler->def.smoothing * scheduler->def.scale,
                        motes_clock_dt(&world->context.clock) / 2);
    return fmax((double)scheduler->clock.bank / MOTES_NS_PER_SECOND + early, 0);
}

double motes_host_time(const motes_world *world) {
    /* A callback, and a host that has last stepped by count, are at the latest step itself. */
    bool by_count = world->alpha == 1 && world->context.steps > 0;
    return motes_world_time(&world->context) + (by_count || world->stepping ? 0 : lead_of(world));
}

/* The seconds that the host took over the leg from this keyframe. */
static double true_duration(const motes_key *key) {
    return (key[1].time - key->time) / key->value[MOTES_SPEED_SCALE];
}

static void set_true_duration(motes_key *key, double seconds) {
    double duration = key[1].time - key->time;
    double scale = motes_same_time(duration, seconds) || seconds == 0 ? 1 : duration / seconds;
    key->value[MOTES_SPEED_SCALE] =
        (float)fmin(fmax(scale, MOTES_LEAST_SPEED_SCALE), 1 / MOTES_LEAST_SPEED_SCALE);
}

static void remove_keyframes(motes_track *track, uint32_t first, uint32_t count) {
    track->count -= count;
    memmove(track->keys + first, track->keys + first + count,
            (track->count - first) * sizeof *track->keys);
}

/* With very many frames to a step, the two shortest legs become one. The first is under way. */
static void make_room(motes_track *track) {
    motes_key *keys = track->keys;
    uint32_t best = 2;
    for (uint32_t k = 3; k + 1 < track->count; k++) {
        double span = keys[k + 1].time - keys[k - 1].time;
        best = span < keys[best + 1].time - keys[best - 1].time ? k : best;
    }
    double seconds = true_duration(&keys[best - 1]) + true_duration(&keys[best]);
    remove_keyframes(track, best, 1);
    set_true_duration(&keys[best - 1], seconds);
}

static void append(motes_track *track, double time, const void *value) {
    if (track->count == track->capacity) {
        make_room(track);
    }
    motes_key *key = &track->keys[track->count++];
    *key = (motes_key){.time = track->count > 1 ? fmax(time, key[-1].time) : time,
                       .value[MOTES_SPEED_SCALE] = 1};
    memcpy(key->value, value, track->property->size);
}

/* Those that are past, but for what the solver looks back on. That gives way to the two that a move
 * may add. */
static uint32_t needless_keyframes(const motes_context *ctx, motes_kind_number kind,
                                   const motes_track *track) {
    const double now = motes_world_time(ctx);
    const uint32_t recent =
        motes_track_place(track, now - MOTES_STEPS_OF_HISTORY * motes_clock_dt(&ctx->clock));
    return kind == MOTES_COLLIDERS && track->count - recent + 2 <= track->capacity
               ? recent
               : motes_track_place(track, now);
}

/* Leaves the field with a track of moves that ends at `start`, wherever it would then have been. */
static motes_track *cut_at(motes_world *world, motes_kind_number kind, motes_object *object,
                           const motes_property *field, double start) {
    const double now = motes_world_time(&world->context);
    motes_track *track = (motes_track *)motes_track_of(object, field->offset);
    motes_any_def then;
    char *value = memcpy((char *)&then + field->offset,
                         (char *)motes_def_of(object) + field->offset, field->size);
    if (kind == MOTES_COLLIDERS) {
        then.collider = motes_collider_def_at((motes_collider_record *)object, start);
    } else if (track) {
        motes_track_write(track, start, &then);
    }
    if (motes_track_is_move(track) && track->built_in) {
        remove_keyframes(track, 0, needless_keyframes(&world->context, kind, track));
        track->count = motes_track_place(track, start + 1e-6) + 1;
    } else {
        track = motes_track_provide(&world->context.allocator, object, field, 0);
        append(track, now, (char *)motes_def_of(object) + field->offset);
    }
    if (!motes_same_time(track->keys[track->count - 1].time, start)) {
        append(track, start, value);
    }
    return track;
}

static bool is_jump(const motes_track *track, double now) {
    return motes_track_is_move(track) && track->count == 1 && track->keys[0].time == now;
}

static bool is_fresh(const motes_context *ctx, motes_kind_number kind, const motes_object *object) {
    if (kind == MOTES_EMITTERS) {
        return motes_is_fresh(ctx, (const motes_emitter_state *)object);
    }
    const motes_instance_state *instance = (const motes_instance_state *)object;
    return motes_clock_time(&instance->clock, ctx->steps) == -instance->def.delay;
}

static void move_field(motes_world *world, motes_kind_number kind, motes_object *object,
                       const motes_property *field, const void *target,
                       const motes_log_move *move) {
    if (move->seconds == 0) {
        append(motes_track_provide(&world->context.allocator, object, field, 0),
               motes_world_time(&world->context), target);
        return;
    }
    /* An emitter that is new, or has just jumped, is at work from the latest step on, and must not
     * stand until the host's time. */
    const motes_track *old = motes_track_of(object, field->offset);
    const bool gives_birth = kind == MOTES_EMITTERS || kind == MOTES_INSTANCES;
    const bool is_new = gives_birth && (old ? is_jump(old, motes_world_time(&world->context))
                                            : is_fresh(&world->context, kind, object));
    motes_track *track = cut_at(world, kind, object, field,
                                is_new ? motes_world_time(&world->context) : move->start);
    append(track, move->start + move->seconds, target);
    set_true_duration(&track->keys[track->count - 2], move->seconds);
}

static motes_status find_field(motes_kind_number kind, const char *name, const void *target,
                               const motes_property **field) {
    MOTES_TRY(motes_find_animatable_field(motes_kind_of(kind), name, field));
    motes_key key = {0};
    memcpy(key.value, target, (*field)->size);
    return motes_check_keyframe(motes_kind_of(kind), *field, &key, 0, 0);
}

/* The arrays that births from a moving emitter need. Only its first move can lack them. */
static motes_status provide_for(motes_world *world, motes_emitter_state *emitter, bool turns) {
    uint64_t needed = (turns ? MOTES_COMPONENT_BITS(MOTES_C_ORIENTATION, 4) : 0) |
                      (emitter->def.density > 0 ? MOTES_COMPONENT_BIT(MOTES_C_BIRTH) : 0);
    return needed & ~emitter->pool.components
               ? motes_provide(&world->context, emitter, &emitter->def, emitter->capacity, needed)
               : MOTES_OK;
}

static motes_status find_movable(const motes_world *world, uint64_t handle, motes_kind_number *kind,
                                 motes_object **object) {
    if (!(handle & MOTES_INSTANCE_HANDLE)) {
        MOTES_TRY(motes_find_animatable(world, handle, kind, object));
        const bool in_effect =
            (handle & MOTES_LISTED_LAST) ||
            (*kind == MOTES_FORCES && ((motes_force_record *)*object)->def.effect.id != 0);
        if (*kind == MOTES_PARAMETERS) {
            return motes_refuse("move", "handle", "is a parameter's: set or animate it");
        }
        return in_effect
                   ? motes_refuse("move", "handle", "is part of an effect: move an instance of it")
                   : MOTES_OK;
    }
    motes_instance_state *instance;
    MOTES_TRY(motes_find_instance(world, handle, &instance));
    *kind = MOTES_INSTANCES;
    *object = &instance->object;
    return MOTES_OK;
}

static motes_status provide_for_instance(motes_context *ctx, motes_instance_state *instance,
                                         bool turns) {
    MOTES_TRY(motes_effect_provide(ctx, instance->effect,
                                   motes_instance_components(&instance->def, turns)));
    return motes_instance_allow_moves(&ctx->instances, &ctx->allocator, instance);
}

static motes_status move_object(motes_world *world, uint64_t handle, const motes_log_move *move) {
    motes_kind_number kind;
    motes_object *object;
    const motes_property *position, *rotation = NULL;
    MOTES_TRY(find_movable(world, handle, &kind, &object));
    MOTES_TRY(motes_check_range("move", "start", move->start, motes_world_time(&world->context),
                                MOTES_HUGE));
    MOTES_TRY(motes_check_range("move", "seconds", move->seconds, 0, MOTES_HUGE - move->start));
    MOTES_TRY(find_field(kind, "position", &move->position, &position));
    MOTES_TRY(move->turns ? find_field(kind, "rotation", &move->rotation, &rotation) : MOTES_OK);
    MOTES_TRY(kind == MOTES_EMITTERS
                  ? provide_for(world, (motes_emitter_state *)object, move->turns != 0)
                  : MOTES_OK);
    MOTES_TRY(kind == MOTES_INSTANCES
                  ? provide_for_instance(&world->context, (motes_instance_state *)object,
                                         move->turns != 0)
                  : MOTES_OK);
    const motes_collider_def before = motes_note_pose(world, handle);
    if (kind == MOTES_COLLIDERS) {
        motes_animation_rebase(&world->context, kind, object);
    }
    move_field(world, kind, object, position, &move->position, move);
    if (rotation) {
        move_field(world, kind, object, rotation, &move->rotation, move);
    }
    world->context.animated = true;
    motes_animation_apply(&world->context, kind, object);
    if (move->seconds == 0) {
        motes_carry_stuck(world, handle, &before);
    }
    motes_log_record(world, MOTES_LOG_MOVE, handle, move);
    return MOTES_OK;
}

motes_status motes_move(motes_world *world, uint64_t handle, motes_vec3 position,
                        const motes_quat *rotation, double seconds) {
    MOTES_REQUIRE(world);
    motes_float_mode host_mode = motes_float_mode_enter();
    motes_log_move move = {motes_host_time(world), seconds, position,
                           rotation ? *rotation : quat(0, 0, 0, 1), rotation != NULL};
    return motes_float_mode_end(host_mode, move_object(world, handle, &move));
}

motes_status motes_moves_replay(motes_world *world, uint64_t handle, const motes_log_move *move) {
    motes_float_mode host_mode = motes_float_mode_enter();
    return motes_float_mode_end(host_mode, move_object(world, handle, move));
}

static bool scale_last_leg(motes_track *track, const motes_log_retime *retime) {
    motes_key *key = &track->keys[track->count - 2];
    if (!motes_same_time(key[1].time, retime->old_end) ||
        !motes_same_time(true_duration(key), retime->frame_time)) {
        return false;
    }
    key[1].time = fmax(retime->new_end, key->time);
    set_true_duration(key, fmax(retime->new_end - (retime->old_end - retime->frame_time), 0));
    return true;
}

/* Shortens a move in time, about the present, so that the pose there stays. A move that outlasts
 * the frame is timed by the world, and is left alone. */
static bool squeeze(motes_track *track, double now, const motes_log_retime *retime) {
    double end = track->keys[track->count - 1].time;
    if (!(now < retime->old_end) ||
        (end > retime->old_end && !motes_same_time(end, retime->old_end))) {
        return false;
    }
    double ratio = fmin(fmax(retime->new_end - now, 0) / (retime->old_end - now), 1);
    for (motes_key *key = track->keys; key < track->keys + track->count; key++) {
        key->time = now + (key->time - now) * ratio;
        key->value[MOTES_SPEED_SCALE] =
            (float)fmax(key->value[MOTES_SPEED_SCALE] * ratio, MOTES_LEAST_SPEED_SCALE);
    }
    return true;
}

static bool retime_object(motes_object *object, double now, const motes_log_retime *retime) {
    bool changed = false;
    for (motes_track *track = object->tracks; track; track = track->next) {
        if (motes_track_is_move(track) && track->count > 1 &&
            track->keys[track->count - 1].time > now) {
            changed |= retime->frame_time > 0 ? scale_last_leg(track, retime)
                                              : squeeze(track, now, retime);
        }
    }
    return changed;
}

static void retime_all(motes_world *world, const motes_log_retime *retime) {
    bool changed = false;
    for (int kind = 0; world->context.animated && kind < MOTES_GEOMETRIES; kind++) {
        for (uint32_t i = 0; i < motes_count_of(&world->context, (motes_kind_number)kind); i++) {
            motes_object *object = world->context.objects[kind].items[i];
            if (retime_object(object, motes_world_time(&world->context), retime)) {
                motes_animation_apply(&world->context, (motes_kind_number)kind, object);
                changed = true;
            }
        }
    }
    const motes_instances *instances = &world->context.instances;
    const bool any_moved = motes_any_instance_moved(instances);
    for (uint32_t slot = 0; any_moved && slot < instances->capacity; slot++) {
        changed |=
            retime_object(&instances->at[slot].object, motes_world_time(&world->context), retime);
    }
    if (changed) {
        motes_log_record(world, MOTES_LOG_RETIME, 0, retime);
    }
}

motes_status motes_time_anchors(motes_world *world, motes_anchor_timing timing) {
    MOTES_TRY(motes_check_range("link", "arrival", timing.arrival, 0, MOTES_HUGE));
    MOTES_TRY(motes_check_range("link", "dropped time", timing.dropped, 0, MOTES_HUGE));
    world->context.anchors = timing;
    motes_log_record(world, MOTES_LOG_ANCHOR_TIME, 0, &timing);
    return MOTES_OK;
}

void motes_moves_scale(motes_world *world, double start, double frame_time, double simulated) {
    if (world->context.anchors.arrival == MOTES_UNTIMED) {
        (void)motes_time_anchors(world, (motes_anchor_timing){fmin(start + simulated, MOTES_HUGE),
                                                              world->context.anchors.dropped});
    }
    if (simulated != frame_time) {
        retime_all(world, &(motes_log_retime){start + frame_time,
                                              fmin(start + simulated, MOTES_HUGE), frame_time});
    }
}

void motes_moves_drop(motes_world *world, uint64_t steps_left, double dropped) {
    if (dropped > 0) {
        double end = motes_clock_time(&world->context.clock, world->context.steps + steps_left) +
                     lead_of(world);
        retime_all(world, &(motes_log_retime){end + dropped, end, 0});
        const double late = world->context.anchors.arrival - end;
        if (late > 0) {
            (void)motes_time_anchors(
                world, (motes_anchor_timing){
                           end, fmin(world->context.anchors.dropped + late, MOTES_HUGE)});
        }
    }
}

motes_status motes_moves_retime(motes_world *world, const motes_log_retime *retime) {
    MOTES_TRY(motes_check_range("move", "end", retime->new_end, 0, MOTES_HUGE));
    motes_float_mode host_mode = motes_float_mode_enter();
    retime_all(world, retime);
    motes_float_mode_leave(host_mode);
    return MOTES_OK;
}
