#include "world/collide.h"

#include "world/response.h"
#include "world/ride.h"
#include "world/state.h"
#include "world/turn.h"

enum {
    /* A particle that hits more often in one step, or one piece of it, stops at the last contact.
     */
    MAX_ROUNDS = 8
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
    MOTES_FOR_LANES(i, contacts->hit[word] & contacts->last_round[word]) {
        motes_vec3 from = VEC3_AT(contacts->from, i),
                   ride = vec3_sub(VEC3_AT(contacts->state.x, i), from);
        float share = vec3_largest(ride) > 0 ? share_before_sheets(c, i, ride, false) : 1;
        if (share < 1) {
            VEC3_PUT(contacts->state.x, i, vec3_along(from, ride, share));
        }
    }
}

/* The rounds that each lane has had since it came to its latest piece of a collider's step. */
typedef struct tally {
    bool begun;
    int since[MOTES_BATCH];   /* the round in which it did */
    float piece[MOTES_BATCH]; /* the share of the step that was left as that piece began */
    uint64_t riders[MOTES_BATCH_WORDS];
} tally;

static void count_round(motes_sweeping *c, tally *t, int round) {
    motes_contacts *contacts = &c->contacts;
    if (!t->begun) {
        t->begun = true;
        memset(t->since, 0, sizeof t->since);
        motes_fill(t->piece, 1, contacts->count);
    }
    MOTES_FOR_LANES(i, contacts->hit[word]) {
        const uint32_t surface = motes_word_at(contacts->surface, i);
        const bool in_pieces = c->hit_piece[i].collider == surface;
        if (in_pieces && c->hit_piece[i].left_before < t->piece[i]) {
            t->since[i] = round;
            t->piece[i] = c->hit_piece[i].left_before;
            /* The surface has turned since, which makes no crease. */
            VEC3_PUT(contacts->support, i, vec3_all(0));
        }
        c->ridden_piece[i] = in_pieces ? c->hit_piece[i].left_after : 0;
        if (round - t->since[i] == MAX_ROUNDS - 1) {
            motes_set_bit(contacts->last_round, i);
            if (in_pieces && motes_word_at(contacts->ridden, i) == surface) {
                motes_set_bit(t->riders, i);
            }
        }
    }
}

static void return_to_pieces(motes_sweeping *c) {
    motes_contacts *contacts = &c->contacts;
    MOTES_FOR_LANES(i, contacts->hit[word]) {
        const motes_piece_hit *hit = &c->hit_piece[i];
        if (hit->collider == motes_word_at(contacts->surface, i) && hit->is_true) {
            VEC3_PUT(contacts->ride, i, hit->ride);
            VEC3_PUT(contacts->support, i, vec3_all(0));
        }
    }
}

/* Those that have just stuck, or run out of rounds, go on with their colliders. */
static void finish_rides(motes_sweeping *c, tally *t) {
    for (int word = 0; word < MOTES_BATCH_WORDS; word++) {
        t->riders[word] = (t->riders[word] | c->contacts.halted[word]) & ~c->batch->killed[word];
    }
    if (motes_any_lane(t->riders)) {
        motes_ride(c, t->riders);
    }
}

void motes_collide(motes_batch *batch, const motes_world *world, const motes_dynamics *dynamics,
                   const motes_lanes acceleration[3]) {
    motes_sweeping c;
    tally t;
    motes_sweep_begin(&c, batch, world, dynamics, acceleration);
    t.begun = false;
    memset(t.riders, 0, sizeof t.riders);
    motes_turning turning;
    motes_turning_begin(&turning, batch, dynamics);
    bool goes_on = true;
    for (int round = 0; goes_on && motes_sweep(&c); round++) {
        if (dynamics->has_sheets) {
            limit_pushes(&c);
        }
        if (round == 0) {
            memcpy(batch->hit, c.contacts.hit, sizeof batch->hit);
            MOTES_FOR_LANES(i, batch->speed_in ? batch->hit[word] : 0) {
                batch->speed_in[i] = vec3_length(VEC3_AT(batch->state.v, i));
            }
        }
        if (c.met_pieces) {
            count_round(&c, &t, round);
        } else if (round == MAX_ROUNDS - 1) {
            memcpy(c.contacts.last_round, c.contacts.hit, sizeof c.contacts.hit);
            goes_on = false;
        }
        motes_respond(&c);
        if (c.met_pieces) {
            return_to_pieces(&c);
        }
        if (dynamics->has_sheets) {
            limit_rides(&c);
        }
        motes_turning_note(&turning, &c.contacts);
        c.contacts.slack = -1;
    }
    if (c.contacts.moving) {
        finish_rides(&c, &t);
    }
    motes_turning_end(&turning, &c.contacts);
}
