#include "world/collide.h"

#include "world/anchor.h"
#include "world/state.h"
#include "world/sweep.h"

enum {
    MAX_ROUNDS = 8 /* a particle that hits more often in one step stops at the last contact */
};

/* A solid sends back a particle that another has pushed into it, but a sheet has no inside. So a
 * move that no sweep will check is cut to this share. A moving sheet is taken as the step began. */
static float share_before_sheets(const motes_sweeping *c, uint32_t i, motes_vec3 move,
                                 bool moving_too) {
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

static void limit_pushes(motes_sweeping *c) {
    motes_contacts *contacts = &c->contacts;
    MOTES_FOR_LANES(i, contacts->hit[word]) {
        if (contacts->gap[i] < 0) {
            motes_vec3 push = vec3_scale(VEC3_AT(contacts->normal, i), -contacts->gap[i]);
            contacts->gap[i] *= share_before_sheets(c, i, push, true);
        }
    }
}

/* After the last round, a particle may still be carried along by the collider that it is on. */
static void limit_rides(motes_sweeping *c) {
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

static motes_vec3 along_surface(motes_vec3 velocity, motes_vec3 normal) {
    return vec3_along(velocity, normal, -vec3_dot(velocity, normal));
}

static motes_kill kill_of(const motes_contacts *contacts, uint32_t i) {
    motes_vec3 velocity = VEC3_AT(contacts->state.v, i);
    float left = contacts->remaining[i] * (1 - contacts->fraction[i]);
    return (motes_kill){motes_max(1 - left / motes_lane(contacts->whole_length, i), 0), velocity,
                        along_surface(velocity, VEC3_AT(contacts->normal, i))};
}

static void halt_caught(motes_sweeping *c) {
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
        if (kills && batch->kills) {
            batch->kills[i] = kill_of(&c->contacts, i);
        }
        if (batch->anchor) {
            motes_set_word(batch->anchor, i,
                           kills ? MOTES_ANCHOR_KILLED : (uint32_t)collider->object.id);
        }
    }
}

/* A moving surface that carries a particle catches it up by a rounding error now and then. */
static bool is_impact(const motes_contacts *contacts, uint32_t i, motes_vec3 velocity_in) {
    if (!motes_bit(contacts->struck, i) || !contacts->moving) {
        return motes_bit(contacts->struck, i);
    }
    float change = vec3_dot(VEC3_AT(contacts->normal, i),
                            vec3_sub(VEC3_AT(contacts->state.v, i), velocity_in));
    return change * contacts->world_length >
           16 * MOTES_TOUCH * (vec3_largest(VEC3_AT(contacts->from, i)) + 1);
}

static void respond_and_note(motes_sweeping *c) {
    motes_batch *batch = c->batch;
    motes_contacts *contacts = &c->contacts;
    MOTES_FOR_LANES(i, contacts->hit[word] & ~batch->struck[word]) {
        batch->impacts[i].velocity = VEC3_AT(contacts->state.v, i);
    }
    c->world->kernels->respond(contacts);
    MOTES_FOR_LANES(i, contacts->hit[word] & ~batch->struck[word]) {
        if (batch->notes_touches || is_impact(contacts, i, batch->impacts[i].velocity) ||
            motes_bit(contacts->halted, i)) {
            motes_impact *impact = &batch->impacts[i];
            impact->position = VEC3_AT(contacts->from, i);
            impact->normal = VEC3_AT(contacts->normal, i);
            impact->rebound = VEC3_AT(contacts->state.v, i);
            if (motes_bit(contacts->halted, i)) {
                /* It now moves with the surface, which its children must keep ahead of. */
                impact->rebound =
                    vec3_along(along_surface(impact->velocity, impact->normal), impact->normal,
                               vec3_dot(impact->rebound, impact->normal));
            }
            impact->share_left = contacts->remaining[i] / motes_lane(contacts->whole_length, i);
            impact->collider = motes_word_at(contacts->surface, i);
            motes_set_bit(batch->struck, i);
        }
    }
}

void motes_collide(motes_batch *batch, const motes_world *world, const motes_dynamics *dynamics,
                   const motes_lanes acceleration[3]) {
    motes_sweeping c;
    motes_sweep_begin(&c, batch, world, dynamics, acceleration);
    for (int round = 0; round < MAX_ROUNDS && motes_sweep(&c); round++) {
        if (dynamics->has_sheets) {
            limit_pushes(&c);
        }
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
