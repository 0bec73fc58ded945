#include "step/collide/sweep.h"

#include "geometry/shapes.h"
#include "step/collide/piece_sweep.h"

void motes_sweep_begin(motes_sweeping *c, motes_batch *batch, const motes_plan *plan,
                       const motes_step_constants *constants, const motes_lanes acceleration[3]) {
    c->batch = batch;
    c->plan = plan;
    c->constants = constants;
    c->margin = constants->max_radius;
    c->instant = c->backwards = false;
    c->only_killers = false;
    c->met_pieces = false;
    c->visitor = NULL;
    motes_hits *hits = &c->hits;
    hits->count = c->batch->count;
    hits->state = c->batch->state;
    hits->radius = c->batch->radius;
    hits->dt = c->batch->dt;
    hits->whole_dt = c->batch->newborn ? (motes_lanes){&constants->dt, false} : c->batch->dt;
    hits->world_dt = (float)motes_clock_dt(&plan->clock);
    hits->moving = constants->colliders_change;
    memcpy(hits->acceleration, acceleration, sizeof hits->acceleration);
    hits->wind_push = motes_wind_push(constants);
    hits->lead = constants->method->lead;
    hits->slack = 0;
    hits->pressing_hits = hits->lead > 0;
    memset(hits->last_round, 0, sizeof hits->last_round);
    memset(hits->halted, 0, sizeof hits->halted);
    c->plan->kernels->begin_hits(hits, c->batch->dead);
}

/* In 2D, a surface that lies along the particles' plane is no obstacle, and must hide no other. */
static bool lies_flat(const motes_plan *plan, const motes_surface *surface, motes_vec3 normal) {
    return plan->locked_axis >= 0 &&
           vec3_length(vec3_without(basis_apply(&surface->pose.basis, normal), plan->locked_axis)) <
               1e-3f;
}

/* In 2D a surface is its cut through the particle's plane. */
static void flatten_hits(motes_hits *hits, int axis) {
    MOTES_FOR_LANES(i, hits->hit[word]) {
        motes_vec3 normal = vec3_without(VEC3_AT(hits->normal, i), axis);
        float length = vec3_length(normal);
        VEC3_PUT(hits->normal, i, vec3_scale(normal, 1 / length));
        hits->gap[i] /= length;
        hits->shift[axis][i] = 0;
    }
}

/* Within the plane, the way out through a face that nearly lies in it can be far longer than the
 * collider. It need go no farther than the collider's bounds. */
static void limit_flat_pushes(motes_hits *hits, const motes_box *bounds, int axis) {
    MOTES_FOR_LANES(i, hits->hit[word]) {
        const motes_vec3 normal = vec3_without(VEC3_AT(hits->normal, i), axis);
        const float squared = vec3_dot(normal, normal);
        if (motes_word_at(hits->surface, i) != hits->surface_index || squared > 0.98f) {
            continue;
        }
        for (int a = 0; a < 3; a++) {
            const float part = vec3_axis(normal, a), from = hits->from[a][i];
            const float room =
                part > 0 ? vec3_axis(bounds->max, a) - from : from - vec3_axis(bounds->min, a);
            const float most = motes_max(room + motes_lane(hits->radius, i), 0) * squared;
            if (part != 0 && -hits->gap[i] * fabsf(part) > most) {
                hits->gap[i] = -most / fabsf(part);
            }
        }
    }
}

static void report_surface(motes_sweeping *c, uint32_t side) {
    MOTES_FOR_LANES(i, c->hits.hit[word]) {
        c->hits.fraction[i] = INFINITY;
    }
    if (c->plan->locked_axis >= 0) {
        flatten_hits(&c->hits, c->plan->locked_axis);
    }
    c->visitor(c->context, &c->hits, side);
    memset(c->hits.hit, 0, sizeof c->hits.hit);
}

/* The flat walls of a container that has any, which may be put in `box`. */
static uint32_t walls_of(const motes_solid *solid, motes_half_space box[6],
                         const motes_half_space **walls) {
    const motes_collider_shape *shape = motes_shape_of(solid);
    return solid->container && shape->walls ? shape->walls(solid, box, walls) : 0;
}

/* The start has been carried along to the surface's last pose, and so must the end be. */
static void stand_still(motes_sweeping *c, const motes_surface *surface) {
    motes_paths *paths = &c->paths;
    for (uint32_t i = 0; surface->moving && i < paths->count; i++) {
        if (paths->fraction[i] >= 0) {
            motes_vec3 shift = basis_undo(&surface->pose.basis, VEC3_AT(paths->shift, i));
            VEC3_PUT(paths->to, i, vec3_add(VEC3_AT(paths->to, i), shift));
        }
    }
}

static void reverse(motes_paths *paths) {
    for (uint32_t i = 0; i < paths->count; i++) {
        if (paths->fraction[i] >= 0) {
            const motes_vec3 from = VEC3_AT(paths->from, i);
            VEC3_PUT(paths->from, i, VEC3_AT(paths->to, i));
            VEC3_PUT(paths->to, i, from);
        }
    }
}

/* Of a container with flat walls, a visitor is shown only the one that is `side`. */
static void sweep_shape(motes_sweeping *c, const motes_collider_row *collider,
                        const motes_placed *placed, uint32_t side) {
    const motes_kernels *kernels = c->plan->kernels;
    const motes_solid *solid = &placed->solid;
    motes_paths *paths = &c->paths;
    motes_half_space box[6];
    const motes_half_space *walls = NULL;
    const uint32_t wall_count = walls_of(solid, box, &walls);
    paths->count = c->hits.count;
    paths->radius = c->hits.radius;
    paths->slack = c->hits.slack;
    paths->pressing_hits = c->hits.pressing_hits;
    memset(paths->hit, 0, sizeof paths->hit);
    if (c->instant) {
        stand_still(c, &placed->surface);
    } else if (c->backwards) {
        reverse(paths);
    }
    if (wall_count > 0) {
        for (uint32_t w = side; w < (c->visitor ? side + 1 : wall_count); w++) {
            if (!lies_flat(c->plan, &placed->surface, walls[w].normal)) {
                kernels->sweep_solid(
                    &(motes_solid){.type = MOTES_COLLIDER_PLANE, .plane = walls[w]}, paths);
            }
        }
    } else {
        paths->beneath_bit = collider->beneath_bit;
        paths->beneath = c->batch->beneath;
        motes_shape_of(solid)->sweep(solid, kernels, paths);
    }
    MOTES_FOR_LANES(i, c->plan->locked_axis >= 0 ? paths->hit[word] : 0) {
        if (lies_flat(c->plan, &placed->surface, VEC3_AT(paths->normal, i))) {
            paths->hit[word] &= ~((uint64_t)1 << (i % 64));
        }
    }
}

static bool boxes_meet(const motes_box *a, const motes_box *b, float margin) {
    return a->min.x <= b->max.x + margin && a->min.y <= b->max.y + margin &&
           a->min.z <= b->max.z + margin && b->min.x - margin <= a->max.x &&
           b->min.y - margin <= a->max.y && b->min.z - margin <= a->max.z;
}

static void sweep_in_pieces(motes_sweeping *c, const motes_collider_row *collider,
                            const motes_placed *placed, uint32_t side) {
    if (side > 0) { /* the last side's pieces have replaced the paths */
        c->plan->kernels->enter_frame(&placed->surface, &c->hits, &c->paths);
    }
    motes_piece_sweep s;
    motes_piece_sweep_begin(&s, c, collider);
    while (motes_piece_sweep_enter(&s)) {
        sweep_shape(c, collider, &s.placed, side);
        motes_piece_sweep_leave(&s);
    }
}

static void sweep_in_frame(motes_sweeping *c, const motes_collider_row *collider,
                           const motes_placed *placed) {
    motes_half_space box[6];
    const motes_half_space *walls;
    const uint32_t sides = c->visitor ? walls_of(&placed->solid, box, &walls) : 0;
    for (uint32_t side = 0; side == 0 || side < sides; side++) {
        if (placed->in_pieces) {
            sweep_in_pieces(c, collider, placed, side);
        } else {
            sweep_shape(c, collider, placed, side);
            c->plan->kernels->leave_frame(&placed->surface, &c->paths, &c->hits);
        }
        if (collider->placed.solid.bounded && c->plan->locked_axis >= 0) {
            limit_flat_pushes(&c->hits, &placed->surface.bounds, c->plan->locked_axis);
        }
        if (c->visitor) {
            MOTES_FOR_LANES(i, c->paths.hit[word]) {
                c->paths.fraction[i] = INFINITY;
            }
            report_surface(c, side);
        }
    }
}

bool motes_sweeps_backwards(const motes_collider_row *collider, const motes_placed *placed) {
    const motes_basis *a = &placed->surface.start_pose.basis, *b = &placed->surface.pose.basis;
    return placed->surface.moving && !placed->in_pieces &&
           (collider->two_sided || vec3_largest(vec3_sub(a->x, b->x)) > 0 ||
            vec3_largest(vec3_sub(a->y, b->y)) > 0);
}

/* Sweeps the bounded colliders that meet `reach`, or with a null one the others. */
static void sweep_range(motes_sweeping *c, uint32_t first, uint32_t end, const motes_box *reach) {
    const motes_kernels *kernels = c->plan->kernels;
    for (uint32_t place = first; place < end; place++) {
        const motes_collider_row *collider = &c->plan->colliders[place];
        if (collider->placed.solid.bounded != (reach != NULL) ||
            !(collider->layers & c->constants->layers) ||
            (c->only_killers && collider->response != MOTES_RESPONSE_KILL)) {
            continue;
        }
        motes_placed scratch;
        const motes_placed *placed = motes_placed_at(c->plan, collider, c->batch->step, &scratch);
        if ((reach && !boxes_meet(reach, &placed->surface.bounds, c->margin)) ||
            (c->backwards && !motes_sweeps_backwards(collider, placed))) {
            continue;
        }
        c->hits.surface_index = place;
        if (motes_shape_of(&placed->solid)->is_endless && !placed->surface.moving) {
            if (!lies_flat(c->plan, &placed->surface, placed->solid.plane.normal)) {
                kernels->sweep_plane(&placed->surface, &c->hits);
            }
            if (c->visitor) {
                report_surface(c, 0);
            }
        } else if (kernels->enter_frame(&placed->surface, &c->hits, &c->paths)) {
            sweep_in_frame(c, collider, placed);
        }
    }
}

static bool box_holds(const motes_box *outer, const motes_box *inner) {
    return outer->min.x <= inner->min.x && outer->min.y <= inner->min.y &&
           outer->min.z <= inner->min.z && inner->max.x <= outer->max.x &&
           inner->max.y <= outer->max.y && inner->max.z <= outer->max.z;
}

bool motes_sweep(motes_sweeping *c) {
    const motes_step_constants *constants = c->constants;
    memset(c->hits.hit, 0, sizeof c->hits.hit);
    sweep_range(c, constants->first_unbounded, constants->end_unbounded, NULL);
    if (constants->has_bounded) {
        motes_box reach;
        c->plan->kernels->bound_paths(&c->hits, &reach);
        bool looks_ahead = constants->colliders_change && c->batch->step != c->plan->step;
        if (looks_ahead || c->visitor || c->instant || c->backwards ||
            !box_holds(&constants->clear, &reach)) {
            sweep_range(c, 0, c->plan->collider_count, &reach);
        }
    }
    if (c->plan->locked_axis >= 0) {
        flatten_hits(&c->hits, c->plan->locked_axis);
    }
    return motes_any_lane(c->hits.hit);
}

void motes_visit_surfaces(motes_batch *batch, const motes_plan *plan,
                          const motes_step_constants *constants, float largest_radius,
                          motes_surface_visitor *visitor, void *context) {
    motes_sweeping c;
    motes_sweep_begin(&c, batch, plan, constants,
                      batch->force); /* which only a response would read */
    c.margin = largest_radius;
    c.visitor = visitor;
    c.context = context;
    c.hits.pressing_hits = false;
    motes_sweep(&c);
}
