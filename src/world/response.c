#include "world/response.h"

#include "world/state.h"

static motes_vec3 along_surface(motes_vec3 velocity, motes_vec3 normal) {
    return vec3_along(velocity, normal, -vec3_dot(velocity, normal));
}

static motes_kill kill_of(const motes_contacts *contacts, uint32_t i) {
    motes_vec3 velocity = VEC3_AT(contacts->state.v, i);
    float left = contacts->remaining[i] * (1 - contacts->fraction[i]);
    return (motes_kill){.moment = motes_max(1 - left / motes_lane(contacts->whole_length, i), 0),
                        .velocity = velocity,
                        .rebound = along_surface(velocity, VEC3_AT(contacts->normal, i))};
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

/* A particle that rests on a surface loses it by a rounding error now and then, and is caught up.
 */
static float rounding_of(const motes_contacts *contacts, uint32_t i) {
    const motes_vec3 from = VEC3_AT(contacts->from, i), normal = VEC3_AT(contacts->normal, i);
    const float size = contacts->moving ? vec3_largest(from) + 1
                                        : fabsf(from.x * normal.x) + fabsf(from.y * normal.y) +
                                              fabsf(from.z * normal.z);
    return 16 * MOTES_TOUCH * size;
}

/* One that slides round the inside of a sphere or a capsule goes by chords, two steps long. This
 * is the most speed that it loses where they meet. */
static float turn_of(const motes_sweeping *c, uint32_t i) {
    const motes_contacts *contacts = &c->contacts;
    const motes_collider_def *def =
        &motes_collider_at(c->world, motes_word_at(contacts->surface, i))->def;
    const bool is_round = def->type == MOTES_COLLIDER_SPHERE || def->type == MOTES_COLLIDER_CAPSULE;
    if (!def->container || !is_round || vec3_largest(VEC3_AT(contacts->support, i)) == 0) {
        return 0;
    }
    const motes_vec3 normal = VEC3_AT(contacts->normal, i);
    motes_vec3 slide = VEC3_AT(contacts->state.v, i);
    if (contacts->moving) {
        slide = vec3_along(slide, VEC3_AT(contacts->shift, i), -1 / contacts->world_length);
    }
    const motes_basis basis = quat_basis(def->rotation);
    const motes_vec3 axis = basis_apply(&basis, vec3(0, 1, 0));
    if (def->type == MOTES_COLLIDER_CAPSULE && fabsf(vec3_dot(axis, normal)) < 0.01f) {
        slide = along_surface(slide, axis);
    }
    const float speed = vec3_length(along_surface(slide, normal));
    const float room = motes_max(def->radius - motes_lane(c->batch->radius, i), MOTES_LEAST_FLOAT);
    return speed * motes_min(1.5f * speed * motes_lane(contacts->whole_length, i) / room, 0.5f);
}

static bool is_impact(const motes_sweeping *c, uint32_t i, motes_vec3 velocity_in) {
    const motes_contacts *contacts = &c->contacts;
    if (!motes_bit(contacts->struck, i)) {
        return false;
    }
    const motes_vec3 normal = VEC3_AT(contacts->normal, i);
    const float change = vec3_dot(normal, vec3_sub(VEC3_AT(contacts->state.v, i), velocity_in));
    const float pull = -vec3_dot(normal, vec3_lanes(contacts->acceleration, i));
    const float turn = turn_of(c, i);
    const float press =
        turn > 0 ? 2 * motes_max(pull, 0) * motes_lane(contacts->whole_length, i) : 0;
    return (change - turn - press) * contacts->world_length > rounding_of(contacts, i);
}

static void respond_and_note(motes_sweeping *c) {
    motes_batch *batch = c->batch;
    motes_contacts *contacts = &c->contacts;
    MOTES_FOR_LANES(i, contacts->hit[word] & ~batch->struck[word]) {
        batch->impacts[i].velocity = VEC3_AT(contacts->state.v, i);
    }
    c->world->kernels->respond(contacts);
    MOTES_FOR_LANES(i, contacts->hit[word] & ~batch->struck[word]) {
        if (batch->notes_touches || is_impact(c, i, batch->impacts[i].velocity) ||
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
    MOTES_FOR_LANES(i, c->batch->kills ? c->contacts.hit[word] & c->batch->killed[word] : 0) {
        c->batch->kills[i].carried = VEC3_AT(c->contacts.state.x, i);
    }
    /* A moving collider does not take along what it has killed. */
    MOTES_FOR_LANES(i, c->contacts.moving ? c->contacts.hit[word] & c->batch->killed[word] : 0) {
        VEC3_PUT(c->contacts.state.x, i, VEC3_AT(c->contacts.from, i));
    }
}
