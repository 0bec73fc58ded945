#include "world/collide.h"

#include "world/anchor.h"
#include "world/state.h"

enum {
    MAX_ROUNDS = 8 /* a particle that hits more often in one step stops at the last contact */
};

typedef struct collision {
    motes_batch *batch;
    const motes_world *world;
    const motes_dynamics *dynamics;
    motes_contacts contacts;
    motes_paths paths;
} collision;

static void begin(collision *c, const motes_lanes acceleration[3]) {
    const motes_dynamics *dynamics = c->dynamics;
    motes_contacts *contacts = &c->contacts;
    contacts->count = c->batch->count;
    contacts->state = c->batch->state;
    contacts->radius = c->batch->radius;
    contacts->length = c->batch->length;
    contacts->whole_length =
        c->batch->newborn ? (motes_lanes){&dynamics->length, false} : c->batch->length;
    contacts->moving = dynamics->colliders_change;
    memcpy(contacts->acceleration, acceleration, sizeof contacts->acceleration);
    contacts->wind_push = vec3_scale(dynamics->wind, 1 - dynamics->decay[0] * dynamics->decay[1]);
    contacts->lead = dynamics->method->lead;
    contacts->slack = 0;
    contacts->pressing_hits = contacts->lead > 0;
    memset(contacts->halted, 0, sizeof contacts->halted);
    c->world->kernels->begin_contacts(contacts, c->batch->dead);
}

/* In 2D, a surface that lies along the particles' plane is no obstacle, and must hide no other. */
static bool lies_flat(const motes_world *world, const motes_surface *surface, motes_vec3 normal) {
    return world->locked_axis >= 0 &&
           vec3_length(
               vec3_without(basis_apply(&surface->pose.basis, normal), world->locked_axis)) < 1e-3f;
}

static void sweep_walls(const motes_world *world, const motes_surface *surface,
                        const motes_half_space *walls, uint32_t count, motes_paths *paths) {
    for (uint32_t w = 0; w < count; w++) {
        if (!lies_flat(world, surface, walls[w].normal)) {
            world->kernels->sweep_solid(
                &(motes_solid){.type = MOTES_COLLIDER_PLANE, .plane = walls[w]}, paths);
        }
    }
}

static void sweep_shape(const motes_world *world, const motes_collider_record *collider,
                        const motes_placed *placed, motes_paths *paths) {
    const motes_kernels *kernels = world->kernels;
    const motes_solid *solid = &placed->solid;
    if (collider->mesh && collider->bounded) {
        motes_mesh_sweep(collider->mesh, kernels, paths);
    } else if (collider->mesh) {
        const motes_half_space *walls;
        uint32_t count = motes_mesh_walls(collider->mesh, &walls);
        sweep_walls(world, &placed->surface, walls, count, paths);
    } else if (collider->bounded || solid->type == MOTES_COLLIDER_PLANE) {
        kernels->sweep_solid(solid, paths);
    } else if (solid->type == MOTES_COLLIDER_BOX) {
        motes_vec3 half = solid->half;
        const motes_half_space walls[6] = {{{0, 1, 0}, -half.y}, {{0, -1, 0}, -half.y},
                                           {{1, 0, 0}, -half.x}, {{-1, 0, 0}, -half.x},
                                           {{0, 0, 1}, -half.z}, {{0, 0, -1}, -half.z}};
        sweep_walls(world, &placed->surface, walls, 6, paths);
    } else {
        kernels->sweep_hollow(solid, paths);
    }
    MOTES_FOR_LANES(i, world->locked_axis >= 0 ? paths->hit[word] : 0) {
        if (lies_flat(world, &placed->surface, VEC3_AT(paths->normal, i))) {
            paths->hit[word] &= ~((uint64_t)1 << (i % 64));
        }
    }
}

static bool boxes_meet(const motes_box *a, const motes_box *b, float margin) {
    return a->min.x <= b->max.x + margin && a->min.y <= b->max.y + margin &&
           a->min.z <= b->max.z + margin && b->min.x - margin <= a->max.x &&
           b->min.y - margin <= a->max.y && b->min.z - margin <= a->max.z;
}

/* Sweeps the bounded colliders that meet `reach`, or with a null one the others. */
static void sweep_range(collision *c, uint32_t first, uint32_t end, const motes_box *reach) {
    const motes_kernels *kernels = c->world->kernels;
    for (uint32_t place = first; place < end; place++) {
        const motes_collider_record *collider = motes_collider_at(c->world, place);
        if (collider->bounded != (reach != NULL) || !(collider->def.layers & c->dynamics->layers)) {
            continue;
        }
        motes_placed scratch;
        const motes_placed *placed = motes_placed_at(c->world, collider, c->batch->step, &scratch);
        if (reach && !boxes_meet(reach, &placed->surface.bounds, c->dynamics->max_radius)) {
            continue;
        }
        c->contacts.surface_index = place;
        if (placed->solid.type == MOTES_COLLIDER_PLANE && !placed->surface.moving) {
            if (!lies_flat(c->world, &placed->surface, placed->solid.plane.normal)) {
                kernels->sweep_plane(&placed->surface, &c->contacts);
            }
        } else if (kernels->enter_frame(&placed->surface, &c->contacts, &c->paths)) {
            c->paths.count = c->contacts.count;
            c->paths.radius = c->contacts.radius;
            c->paths.slack = c->contacts.slack;
            c->paths.pressing_hits = c->contacts.pressing_hits;
            memset(c->paths.hit, 0, sizeof c->paths.hit);
            sweep_shape(c->world, collider, placed, &c->paths);
            kernels->leave_frame(&placed->surface, &c->paths, &c->contacts);
        }
    }
}

static bool box_holds(const motes_box *outer, const motes_box *inner) {
    return outer->min.x <= inner->min.x && outer->min.y <= inner->min.y &&
           outer->min.z <= inner->min.z && inner->max.x <= outer->max.x &&
           inner->max.y <= outer->max.y && inner->max.z <= outer->max.z;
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

/* A solid sends back a particle that another has pushed into it, but a sheet has no inside. So a
 * move that no sweep will check is cut to this share. A moving sheet is taken as the step began. */
static float share_before_sheets(const collision *c, uint32_t i, motes_vec3 move, bool moving_too) {
    float share = 1;
    for (uint32_t place = 0; place < motes_count_of(c->world, MOTES_COLLIDERS); place++) {
        const motes_collider_record *collider = motes_collider_at(c->world, place);
        if (!collider->sheet || !(collider->def.layers & c->dynamics->layers) ||
            place == motes_word_at(c->contacts.surface, i)) {
            continue;
        }
        motes_placed scratch;
        const motes_surface *surface =
            &motes_placed_at(c->world, collider, c->batch->step, &scratch)->surface;
        const motes_pose *pose = &surface->start_pose;
        if (moving_too || !surface->moving) {
            share *= motes_mesh_free_share(collider->mesh, c->world->kernels,
                                           pose_undo(pose, VEC3_AT(c->contacts.from, i)),
                                           basis_undo(&pose->basis, vec3_scale(move, share)));
        }
    }
    return share;
}

static void limit_pushes(collision *c) {
    motes_contacts *contacts = &c->contacts;
    MOTES_FOR_LANES(i, contacts->hit[word]) {
        if (contacts->gap[i] < 0) {
            motes_vec3 push = vec3_scale(VEC3_AT(contacts->normal, i), -contacts->gap[i]);
            contacts->gap[i] *= share_before_sheets(c, i, push, true);
        }
    }
}

/* After the last round, a particle may still be carried along by the collider that it is on. */
static void limit_rides(collision *c) {
    motes_contacts *contacts = &c->contacts;
    MOTES_FOR_LANES(i, contacts->hit[word]) {
        motes_vec3 from = VEC3_AT(contacts->from, i),
                   ride = vec3_sub(VEC3_AT(contacts->state.x, i), from);
        float share = vec3_largest(ride) > 0 ? share_before_sheets(c, i, ride, false) : 1;
        if (share < 1) {
            VEC3_PUT(contacts->state.x, i, vec3_along(from, ride, share));
        }
    }
}

static bool sweep_all(collision *c) {
    const motes_dynamics *dynamics = c->dynamics;
    memset(c->contacts.hit, 0, sizeof c->contacts.hit);
    sweep_range(c, dynamics->first_unbounded, dynamics->end_unbounded, NULL);
    if (dynamics->has_bounded) {
        motes_box reach;
        c->world->kernels->bound_paths(&c->contacts, &reach);
        bool looks_ahead = dynamics->colliders_change && c->batch->step != c->world->steps;
        if (looks_ahead || !box_holds(&dynamics->clear, &reach)) {
            sweep_range(c, 0, motes_count_of(c->world, MOTES_COLLIDERS), &reach);
        }
    }
    if (c->world->locked_axis >= 0) {
        flatten_hits(&c->contacts, c->world->locked_axis);
    }
    if (dynamics->has_sheets) {
        limit_pushes(c);
    }
    uint64_t any = 0;
    for (int word = 0; word < MOTES_BATCH_WORDS; word++) {
        any |= c->contacts.hit[word];
    }
    return any != 0;
}

static void halt_caught(collision *c) {
    motes_batch *batch = c->batch;
    MOTES_FOR_LANES(i, c->contacts.hit[word]) {
        const motes_collider_record *collider =
            motes_collider_at(c->world, motes_word_at(c->contacts.surface, i));
        if (collider->def.response < MOTES_RESPONSE_STICK) {
            continue;
        }
        bool kills = collider->def.response == MOTES_RESPONSE_KILL;
        motes_set_bit(c->contacts.halted, i);
        if (kills) {
            motes_set_bit(batch->killed, i);
        }
        if (batch->anchor) {
            motes_set_word(batch->anchor, i,
                           kills ? MOTES_ANCHOR_KILLED : (uint32_t)collider->object.id);
        }
    }
}

static void respond_and_note(collision *c) {
    motes_batch *batch = c->batch;
    motes_contacts *contacts = &c->contacts;
    MOTES_FOR_LANES(i, contacts->hit[word] & ~batch->struck[word]) {
        batch->impacts[i].velocity = VEC3_AT(contacts->state.v, i);
    }
    c->world->kernels->respond(contacts);
    MOTES_FOR_LANES(i, contacts->hit[word] & ~batch->struck[word]) {
        if (batch->notes_touches || motes_bit(contacts->struck, i) ||
            motes_bit(contacts->halted, i)) {
            motes_impact *impact = &batch->impacts[i];
            impact->position = VEC3_AT(contacts->from, i);
            impact->normal = VEC3_AT(contacts->normal, i);
            impact->share_left = contacts->remaining[i] / motes_lane(contacts->whole_length, i);
            impact->collider = motes_word_at(contacts->surface, i);
            motes_set_bit(batch->struck, i);
        }
    }
}

void motes_collide(motes_batch *batch, const motes_world *world, const motes_dynamics *dynamics,
                   const motes_lanes acceleration[3]) {
    collision c;
    c.batch = batch;
    c.world = world;
    c.dynamics = dynamics;
    begin(&c, acceleration);
    for (int round = 0; round < MAX_ROUNDS && sweep_all(&c); round++) {
        if (round == 0) {
            memcpy(batch->hit, c.contacts.hit, sizeof batch->hit);
            MOTES_FOR_LANES(i, batch->speed_in ? batch->hit[word] : 0) {
                batch->speed_in[i] = vec3_length(VEC3_AT(batch->state.v, i));
            }
        }
        if (dynamics->catches) {
            halt_caught(&c);
        }
        c.contacts.last_round = round == MAX_ROUNDS - 1;
        memset(c.contacts.struck, 0, sizeof c.contacts.struck);
        if (batch->impacts) {
            respond_and_note(&c);
        } else {
            world->kernels->respond(&c.contacts);
        }
        if (c.contacts.last_round && dynamics->has_sheets) {
            limit_rides(&c);
        }
        c.contacts.slack = -1;
    }
}
