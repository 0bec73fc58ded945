#include "step/effects/local_forces.h"

/* Some neighbouring lanes of a batch, copied to the front of arrays of their own. */
typedef struct local_lanes {
    uint32_t first, count;
    const motes_force_row *force;
    motes_force_row timed; /* what `force` points to, if it has keyframes */
    motes_batch_store store;
    motes_state state;
    motes_basis basis[MOTES_BATCH];
    float dt[MOTES_BATCH];
} local_lanes;

static motes_lanes part_of(const local_lanes *local, motes_lanes lanes, float *copy) {
    if (lanes.varies) {
        motes_fill(copy, 0, local->count);
        lanes.at = memcpy(copy, lanes.at + local->first, local->count * sizeof(float));
    }
    return lanes;
}

static void move_into_frames(local_lanes *local, const motes_batch *batch, const motes_plan *plan,
                             double time) {
    motes_pose pose = {0};
    for (uint32_t i = 0, slot = MOTES_NO_SLOT; i < local->count; i++) {
        if (slot != motes_slot_at(batch->instance, local->first + i)) {
            slot = motes_slot_at(batch->instance, local->first + i);
            const motes_instance_pose placed = motes_instance_pose_at(&plan->instances[slot], time);
            pose = (motes_pose){placed.position, quat_basis(placed.rotation)};
        }
        local->basis[i] = pose.basis;
        VEC3_PUT(local->store.x, i, pose_undo(&pose, VEC3_AT(local->store.x, i)));
    }
}

/* Takes the next lanes that one call can serve. False when there are none left. */
static bool take_lanes(local_lanes *local, const motes_batch *batch, const motes_plan *plan,
                       const motes_force_row *force, uint64_t step) {
    local->first += local->count;
    if (local->first == batch->count) {
        return false;
    }
    local->force = force;
    local->count = batch->count - local->first;
    if (force->is_timed) {
        const uint32_t slot = motes_slot_at(batch->instance, local->first);
        for (uint32_t i = 1; i < local->count; i++) {
            local->count =
                motes_slot_at(batch->instance, local->first + i) == slot ? local->count : i;
        }
        motes_force_row_of(force->force, &plan->instances[slot].clock, batch->step,
                           plan->locked_axis, &local->timed);
        local->force = &local->timed;
    }
    local->state = motes_batch_state(&local->store);
    for (int axis = 0; axis < 3; axis++) {
        part_of(local, (motes_lanes){batch->state.x[axis], true}, local->store.x[axis]);
        part_of(local, (motes_lanes){batch->state.v[axis], true}, local->store.v[axis]);
    }
    if (local->force->is_placed) {
        move_into_frames(local, batch, plan, motes_clock_time(&plan->clock, step));
    }
    return true;
}

void motes_add_field_of_instances(const motes_batch *batch, const motes_plan *plan,
                                  const motes_force_row *force, const motes_field_call *whole,
                                  uint64_t step) {
    local_lanes local;
    local.first = local.count = 0;
    while (take_lanes(&local, batch, plan, force, step)) {
        const bool turns = local.force->turns;
        for (uint32_t i = 0; turns && i < local.count; i++) {
            VEC3_PUT(local.store.v, i, basis_undo(&local.basis[i], VEC3_AT(local.store.v, i)));
        }
        float added[3][MOTES_BATCH];
        float *const columns[3] = {added[0], added[1], added[2]};
        for (int axis = 0; axis < 3; axis++) {
            motes_fill(added[axis], 0, local.count);
        }
        motes_field_call call = *whole;
        call.state = &local.state;
        call.count = local.count;
        call.acceleration = columns;
        call.core.dt = part_of(&local, batch->dt, local.dt);
        if (force->is_timed) {
            call.time = motes_clock_time(
                &plan->instances[motes_slot_at(batch->instance, local.first)].clock, step);
        }
        motes_add_force_field(local.force, &call);
        for (uint32_t i = 0, lane = local.first; i < local.count; i++, lane++) {
            const motes_vec3 a =
                turns ? basis_apply(&local.basis[i], VEC3_AT(added, i)) : VEC3_AT(added, i);
            VEC3_PUT(whole->acceleration, lane, vec3_add(VEC3_AT(whole->acceleration, lane), a));
        }
    }
}

void motes_drag_of_instances(const motes_batch *batch, const motes_plan *plan,
                             const motes_force_row *force, const motes_drag_span *whole) {
    local_lanes local;
    local.first = local.count = 0;
    while (take_lanes(&local, batch, plan, force, batch->step)) {
        float duration[MOTES_BATCH];
        const motes_drag_span span = {part_of(&local, whole->dt, local.dt),
                                      part_of(&local, whole->duration, duration), whole->share};
        plan->kernels->drag(&local.force->drag, &span, &local.state, local.count);
        for (int axis = 0; axis < 3; axis++) {
            memcpy(batch->state.v[axis] + local.first, local.store.v[axis],
                   local.count * sizeof(float));
        }
    }
}
