#include "world/sweep.h"

#include "world/beneath.h"
#include "world/piece_sweep.h"
#include "world/state.h"

void motes_sweep_begin(motes_sweeping *c, motes_batch *batch, const motes_world *world,
                       const motes_dynamics *dynamics, const motes_lanes acceleration[3]) {
    c->batch = batch;
    c->world = world;
    c->dynamics = dynamics;
    c->margin = dynamics->max_radius;
    c->instant = c->backwards = false;
    c->only_killers = false;
    c->met_pieces = false;
    c->visitor = NULL;
    motes_contacts *contacts = &c->contacts;
    contacts->count = c->batch->count;
    contacts->state = c->batch->state;
    contacts->radius = c->batch->radius;
    contacts->length = c->batch->length;
    contacts->whole_length =
        c->batch->newborn ? (motes_lanes){&dynamics->length, false} : c->batch->length;
    contacts->world_length = (float)motes_clock_length(&world->clock);
    contacts->moving = dynamics->colliders_change;
    memcpy(contacts->acceleration, acceleration, sizeof contacts->acceleration);
    contacts->wind_push = motes_wind_push(dynamics);
    contacts->lead = dynamics->method->lead;
    contacts->slack = 0;
    contacts->pressing_hits = contacts->lead > 0;
    memset(contacts->last_round, 0, sizeof contacts->last_round);
    memset(contacts->halted, 0, sizeof contacts->halted);
    c->world->kernels->begin_contacts(contacts, c->batch->dead);
}

/* In 2D, a surface that lies along the particles' plane is no obstacle, and must hide no other. */
static bool lies_flat(const motes_world *world, const motes_surface *surface, motes_vec3 normal) {
    return world->locked_axis >= 0 &&
           vec3_length(
               vec3_without(basis_apply(&surface->pose.basis, normal), world->locked_axis)) < 1e-3f;
}

/* In 2D a surface is its cut through the particle's plane. */
static void flatten_hits(motes_contacts *contacts, int axis) {
    MOTES_FOR_LANES(i, contacts->hit[word]) {
        motes_vec3 normal = vec3_without(VEC3_AT(contacts->normal, i), axis);
        float length = vec3_length(normal);
        VEC3_PUT(contacts->normal, i, vec3_scale(normal, 1 / length));
        contacts->gap[i] /= length;
        contacts->shift[axis][i] = 0;
    }
}

/* Within the plane, the way out through a face that nearly lies in it can be far longer than the
 * collider. It need go no farther than the collider's bounds. */
static void limit_flat_pushes(motes_contacts *contacts, const motes_box *bounds, int axis) {
    MOTES_FOR_LANES(i, contacts->hit[word]) {
        const motes_vec3 normal = vec3_without(VEC3_AT(contacts->normal, i), axis);
        const float squared = vec3_dot(normal, normal);
        if (motes_word_at(contacts->surface, i) != contacts->surface_index || squared > 0.98f) {
            continue;
        }
        for (int a = 0; a < 3; a++) {
            const float part = vec3_axis(normal, a), from = contacts->from[a][i];
            const float room =
                part > 0 ? vec3_axis(bounds->max, a) - from : from - vec3_axis(bounds->min, a);
            const float most = motes_max(room + motes_lane(contacts->radius, i), 0) * squared;
            if (part != 0 && -contacts->gap[i] * fabsf(part) > most) {
                contacts->gap[i] = -most / fabsf(part);
            }
        }
    }
}

static void report_surface(motes_sweeping *c, uint32_t side) {
    MOTES_FOR_LANES(i, c->contacts.hit[word]) {
        c->contacts.fraction[i] = INFINITY;
    }
    if (c->world->locked_axis >= 0) {
        flatten_hits(&c->contacts, c->world->locked_axis);
    }
    c->visitor(c->context, &c->contacts, side);
    memset(c->contacts.hit, 0, sizeof c->contacts.hit);
}

/* The flat walls of a container that has any, which may be put in `box`. */
static uint32_t walls_of(const motes_collider_record *collider, const motes_solid *solid,
                         motes_half_space box[6], const motes_half_space **walls) {
    if (collider->bounded) {
        return 0;
    }
    if (collider->mesh) {
        return motes_mesh_walls(collider->mesh, walls);
    }
    const motes_vec3 half = solid->half;
    const motes_half_space sides[6] = {{{0, 1, 0}, -half.y}, {{0, -1, 0}, -half.y},
                                       {{1, 0, 0}, -half.x}, {{-1, 0, 0}, -half.x},
                                       {{0, 0, 1}, -half.z}, {{0, 0, -1}, -half.z}};
    *walls = memcpy(box, sides, sizeof sides);
    return solid->type == MOTES_COLLIDER_BOX ? 6 : 0;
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
static void sweep_shape(motes_sweeping *c, const motes_collider_record *collider,
                        const motes_placed *placed, uint32_t side) {
    const motes_kernels *kernels = c->world->kernels;
    const motes_solid *solid = &placed->solid;
    motes_paths *paths = &c->paths;
    motes_half_space box[6];
    const motes_half_space *walls = NULL;
    const uint32_t wall_count = walls_of(collider, solid, box, &walls);
    paths->count = c->contacts.count;
    paths->radius = c->contacts.radius;
    paths->slack = c->contacts.slack;
    paths->pressing_hits = c->contacts.pressing_hits;
    memset(paths->hit, 0, sizeof paths->hit);
    if (c->instant) {
        stand_still(c, &placed->surface);
    } else if (c->backwards) {
        reverse(paths);
    }
    if (wall_count > 0) {
        for (uint32_t w = side; w < (c->visitor ? side + 1 : wall_count); w++) {
            if (!lies_flat(c->world, &placed->surface, walls[w].normal)) {
                kernels->sweep_solid(
                    &(motes_solid){.type = MOTES_COLLIDER_PLANE, .plane = walls[w]}, paths);
            }
        }
    } else if (collider->mesh) {
        paths->beneath_bit = motes_beneath_bit(collider);
        paths->beneath = c->batch->beneath;
        motes_mesh_sweep(collider->mesh, kernels, paths);
    } else if (collider->bounded || solid->type == MOTES_COLLIDER_PLANE) {
        kernels->sweep_solid(solid, paths);
    } else {
        kernels->sweep_hollow(solid, paths);
    }
    MOTES_FOR_LANES(i, c->world->locked_axis >= 0 ? paths->hit[word] : 0) {
        if (lies_flat(c->world, &placed->surface, VEC3_AT(paths->normal, i))) {
            paths->hit[word] &= ~((uint64_t)1 << (i % 64));
        }
    }
}

static bool boxes_meet(const motes_box *a, const motes_box *b, float margin) {
    return a->min.x <= b->max.x + margin && a->min.y <= b->max.y + margin &&
           a->min.z <= b->max.z + margin && b->min.x - margin <= a->max.x &&
           b->min.y - margin <= a->max.y && b->min.z - margin <= a->max.z;
}

static void sweep_in_pieces(motes_sweeping *c, const motes_collider_record *collider,
                            const motes_placed *placed, uint32_t side) {
    if (side > 0) { /* the last side's pieces have replaced the paths */
        c->world->kernels->enter_frame(&placed->surface, &c->contacts, &c->paths);
    }
    motes_piece_sweep s;
    motes_piece_sweep_begin(&s, c, collider);
    while (motes_piece_sweep_enter(&s)) {
        sweep_shape(c, collider, &s.placed, side);
        motes_piece_sweep_leave(&s);
    }
}

static void sweep_in_frame(motes_sweeping *c, const motes_collider_record *collider,
                           const motes_placed *placed) {
    motes_half_space box[6];
    const motes_half_space *walls;
    const uint32_t sides = c->visitor ? walls_of(collider, &placed->solid, box, &walls) : 0;
    for (uint32_t side = 0; side == 0 || side < sides; side++) {
        if (placed->in_pieces) {
            sweep_in_pieces(c, collider, placed, side);
        } else {
            sweep_shape(c, collider, placed, side);
            c->world->kernels->leave_frame(&placed->surface, &c->paths, &c->contacts);
        }
        if (collider->bounded && c->world->locked_axis >= 0) {
            limit_flat_pushes(&c->contacts, &placed->surface.bounds, c->world->locked_axis);
        }
        if (c->visitor) {
            MOTES_FOR_LANES(i, c->paths.hit[word]) {
                c->paths.fraction[i] = INFINITY;
            }
            report_surface(c, side);
        }
    }
}

bool motes_sweeps_backwards(const motes_collider_record *collider, const motes_placed *placed) {
    const motes_basis *a = &placed->surface.start_pose.basis, *b = &placed->surface.pose.basis;
    return placed->surface.moving && !placed->in_pieces &&
           (collider->sheet || vec3_largest(vec3_sub(a->x, b->x)) > 0 ||
            vec3_largest(vec3_sub(a->y, b->y)) > 0);
}

/* Sweeps the bounded colliders that meet `reach`, or with a null one the others. */
static void sweep_range(motes_sweeping *c, uint32_t first, uint32_t end, const motes_box *reach) {
    const motes_kernels *kernels = c->world->kernels;
    for (uint32_t place = first; place < end; place++) {
        const motes_collider_record *collider = motes_collider_at(c->world, place);
        if (collider->bounded != (reach != NULL) || !(collider->def.layers & c->dynamics->layers) ||
            (c->only_killers && collider->def.response != MOTES_RESPONSE_KILL)) {
            continue;
        }
        motes_placed scratch;
        const motes_placed *placed = motes_placed_at(c->world, collider, c->batch->step, &scratch);
        if ((reach && !boxes_meet(reach, &placed->surface.bounds, c->margin)) ||
            (c->backwards && !motes_sweeps_backwards(collider, placed))) {
            continue;
        }
        c->contacts.surface_index = place;
        if (placed->solid.type == MOTES_COLLIDER_PLANE && !placed->surface.moving) {
            if (!lies_flat(c->world, &placed->surface, placed->solid.plane.normal)) {
                kernels->sweep_plane(&placed->surface, &c->contacts);
            }
            if (c->visitor) {
                report_surface(c, 0);
            }
        } else if (kernels->enter_frame(&placed->surface, &c->contacts, &c->paths)) {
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
    const motes_dynamics *dynamics = c->dynamics;
    memset(c->contacts.hit, 0, sizeof c->contacts.hit);
    sweep_range(c, dynamics->first_unbounded, dynamics->end_unbounded, NULL);
    if (dynamics->has_bounded) {
        motes_box reach;
        c->world->kernels->bound_paths(&c->contacts, &reach);
        bool looks_ahead = dynamics->colliders_change && c->batch->step != c->world->steps;
        if (looks_ahead || c->visitor || c->instant || c->backwards ||
            !box_holds(&dynamics->clear, &reach)) {
            sweep_range(c, 0, motes_count_of(c->world, MOTES_COLLIDERS), &reach);
        }
    }
    if (c->world->locked_axis >= 0) {
        flatten_hits(&c->contacts, c->world->locked_axis);
    }
    return motes_any_lane(c->contacts.hit);
}

void motes_visit_surfaces(motes_batch *batch, const motes_world *world,
                          const motes_dynamics *dynamics, float largest_radius,
                          motes_surface_visitor *visitor, void *context) {
    motes_sweeping c;
    motes_sweep_begin(&c, batch, world, dynamics,
                      batch->force); /* which only a response would read */
    c.margin = largest_radius;
    c.visitor = visitor;
    c.context = context;
    c.contacts.pressing_hits = false;
    motes_sweep(&c);
}
