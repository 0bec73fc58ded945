#include "step/collide/broadphase.h"

enum {
    /* Up to this many colliders, entering each one's frame is as quick as ruling it out. */
    FEW_COLLIDERS = 2
};

static bool box_holds(const motes_box *outer, const motes_box *inner) {
    return outer->min.x <= inner->min.x && outer->min.y <= inner->min.y &&
           outer->min.z <= inner->min.z && inner->max.x <= outer->max.x &&
           inner->max.y <= outer->max.y && inner->max.z <= outer->max.z;
}

static bool stays_clear(const motes_sweeping *sweeping, const motes_box *reach) {
    const motes_step_constants *constants = sweeping->constants;
    const bool looks_ahead =
        constants->colliders_change && sweeping->batch->step != sweeping->plan->step;
    return !looks_ahead && !sweeping->visitor && !sweeping->instant && !sweeping->backwards &&
           box_holds(&constants->clear, reach);
}

/* Leaves out the colliders that are not near `reach`, unless that is null. */
static uint32_t list_colliders(motes_sweeping *sweeping, uint32_t place, const motes_box *reach) {
    const motes_plan *plan = sweeping->plan;
    motes_nearby *nearby = &sweeping->nearby;
    uint32_t count = 0;
    for (; place < plan->collider_count && count < MOTES_MOST_NEARBY; place++) {
        const motes_collider_row *collider = &plan->colliders[place];
        if (!collider->placed.solid.bounded || !motes_sweep_heeds(sweeping, collider)) {
            continue;
        }
        motes_placed scratch;
        const motes_box *bounds =
            &motes_placed_at(plan, collider, sweeping->batch->step, &scratch)->surface.bounds;
        if (!reach || motes_boxes_meet(reach, bounds, sweeping->margin)) {
            VEC3_PUT(nearby->planes, count, bounds->min);
            VEC3_PUT(nearby->planes + 3, count, bounds->max);
            nearby->rows[count++] = place;
        }
    }
    nearby->count = count;
    return place;
}

uint32_t motes_find_nearby(motes_sweeping *sweeping, uint32_t first) {
    const motes_plan *plan = sweeping->plan;
    motes_nearby *nearby = &sweeping->nearby;
    const motes_box *reach = plan->collider_count > FEW_COLLIDERS ? &sweeping->reach : NULL;
    uint32_t end = plan->collider_count;
    bool is_listed = false;
    if (reach && first == 0) {
        motes_box now;
        plan->kernels->bound_paths(&sweeping->hits, &now);
        if (stays_clear(sweeping, &now)) {
            sweeping->lists_all = false;
            nearby->count = 0;
            return end;
        }
        is_listed = sweeping->lists_all && box_holds(reach, &now);
        sweeping->reach = is_listed ? *reach : now;
    }
    if (!is_listed) {
        end = list_colliders(sweeping, first, reach);
        sweeping->lists_all = first == 0 && end == plan->collider_count;
    }
    if (nearby->count > FEW_COLLIDERS) {
        plan->kernels->find_colliders(&sweeping->hits, nearby);
    } else {
        memset(nearby->octets, 0xff, FEW_COLLIDERS * sizeof *nearby->octets);
    }
    return end;
}
