#include "world/response.h"

#include "world/state.h"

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

void motes_respond(motes_sweeping *c) {
    if (c->dynamics->catches) {
        halt_caught(c);
    }
    memset(c->contacts.struck, 0, sizeof c->contacts.struck);
    if (c->batch->impacts) {
        respond_and_note(c);
    } else {
        c->world->kernels->respond(&c->contacts);
    }
    /* A moving collider does not take along what it has killed. */
    MOTES_FOR_LANES(i, c->contacts.moving ? c->contacts.hit[word] & c->batch->killed[word] : 0) {
        VEC3_PUT(c->contacts.state.x, i, VEC3_AT(c->contacts.from, i));
    }
}
