#include "step/collide/ride.h"

#include "step/collide/response.h"
#include "step/collide/sweep.h"

/* Apart from the contacts, which a sweep for killers overwrites. */
typedef struct riding {
    motes_sweeping *sweeping;
    uint64_t stage[MOTES_BATCH_WORDS]; /* the lanes that move next, by `shift` */
    float at[3][MOTES_BATCH], shift[3][MOTES_BATCH];
    float left[MOTES_BATCH]; /* the share of the step that each has still to go */
} riding;

static float whole_dt(const riding *r, uint32_t i) {
    return motes_lane(r->sweeping->hits.whole_dt, i);
}

/* Whether the lane has hit its collider in this step, so that the response has begun its ride. */
static bool has_boarded(const motes_hits *hits, uint32_t i) {
    return hits->moving && motes_word_at(hits->ridden, i) != UINT32_MAX;
}

/* Over the last `share` of the time that `placed` is for. */
static inline motes_vec3 shift_of(const riding *r, const motes_placed *placed, uint32_t i,
                                  float share) {
    const motes_vec3 shift =
        motes_shift_with(placed, VEC3_AT(r->at, i), motes_lane(r->sweeping->hits.radius, i));
    return vec3_without(vec3_scale(shift, share), r->sweeping->plan->locked_axis);
}

/* Its velocity then does not tell where it came from, so its start is kept for drawing. */
static void keep_start(motes_batch *batch, uint32_t i) {
    if (batch->speed_in && !motes_bit(batch->hit, i)) {
        batch->speed_in[i] = 0;
    }
    motes_set_bit(batch->hit, i);
}

/* Gives the lane the velocity of a shift that takes `share` of the step. */
static inline void hand_over(riding *r, uint32_t i, motes_vec3 shift, float share,
                             float velocity_scale) {
    motes_sweeping *c = r->sweeping;
    float handover = motes_handover(whole_dt(r, i), c->hits.world_dt, velocity_scale);
    VEC3_PUT(c->batch->state.v, i,
             vec3_scale(shift, handover / motes_max(whole_dt(r, i) * share, FLT_MIN)));
    if (handover != 1 && vec3_largest(shift) > 0) {
        keep_start(c->batch, i);
    }
}

static void set_off(riding *r, uint32_t i, motes_vec3 shift) {
    motes_set_bit(r->stage, i);
    VEC3_PUT(r->shift, i, shift);
}

void motes_meet_killers(motes_sweeping *c) {
    c->only_killers = true;
    c->hits.slack = -1;
    c->hits.pressing_hits = false;
    if (motes_sweep(c)) {
        MOTES_FOR_LANES(i, c->hits.hit[word]) {
            keep_start(c->batch, i);
        }
        motes_respond(c);
    }
}

/* A sweep runs to the end of the step, so each way is drawn out to there, and hits on that part are
 * ruled out. */
static void sweep_stage(riding *r, float left_after) {
    motes_sweeping *c = r->sweeping;
    motes_hits *hits = &c->hits;
    motes_fill(hits->fraction, -1, hits->count);
    MOTES_FOR_LANES(i, r->stage[word]) {
        const float share = 1 - left_after / r->left[i];
        VEC3_PUT(hits->from, i, VEC3_AT(r->at, i));
        VEC3_PUT(
            hits->state.x, i,
            vec3_along(VEC3_AT(r->at, i), VEC3_AT(r->shift, i), 1 / motes_max(share, FLT_MIN)));
        VEC3_PUT(hits->support, i, vec3_all(0));
        hits->remaining[i] = motes_max(whole_dt(r, i) * r->left[i], FLT_MIN);
        hits->fraction[i] = left_after > 0 ? share : INFINITY;
        motes_set_word(hits->ridden, i, UINT32_MAX);
    }
    motes_meet_killers(c);
}

static void take_stage(riding *r, float left_after) {
    motes_batch *batch = r->sweeping->batch;
    if (r->sweeping->constants->kills && motes_any_lane(r->stage)) {
        sweep_stage(r, left_after);
    }
    MOTES_FOR_LANES(i, r->stage[word] & ~batch->killed[word]) {
        motes_vec3 at = VEC3_AT(r->at, i), shift = VEC3_AT(r->shift, i);
        VEC3_PUT(r->at, i, vec3_largest(shift) > 0 ? vec3_add(at, shift) : at);
        VEC3_PUT(batch->state.x, i, VEC3_AT(r->at, i));
        r->left[i] = left_after;
    }
    memset(r->stage, 0, sizeof r->stage);
}

/* What is stuck to a collider jumps with it, and meets nothing on the way. */
static void jump(riding *r, const motes_pieces *pieces, const uint64_t *lanes) {
    motes_placed leap;
    if (!motes_piece_jump(pieces, &leap)) {
        return;
    }
    motes_batch *batch = r->sweeping->batch;
    MOTES_FOR_LANES(i, lanes[word] & ~batch->killed[word]) {
        if (motes_word_at(batch->stuck_to, i) != 0) {
            motes_vec3 shift = shift_of(r, &leap, i, 1);
            VEC3_PUT(r->at, i, vec3_add(VEC3_AT(r->at, i), shift));
            VEC3_PUT(batch->state.x, i, VEC3_AT(r->at, i));
            VEC3_PUT(batch->state.start, i, vec3_add(VEC3_AT(batch->state.start, i), shift));
        }
    }
}

static void ride_in_pieces(riding *r, const motes_collider_row *collider, const uint64_t *lanes) {
    motes_sweeping *c = r->sweeping;
    motes_pieces pieces = motes_pieces_of(&c->plan->clock, collider->collider, c->batch->step);
    uint64_t under_way[MOTES_BATCH_WORDS] = {0};
    while (motes_pieces_next(&pieces)) {
        const float span = pieces.left_before - pieces.left_after;
        motes_placed placed;
        motes_piece_place(&pieces, &placed);
        MOTES_FOR_LANES(i, lanes[word] & ~c->batch->killed[word]) {
            const bool boards = !motes_bit(under_way, i) && has_boarded(&c->hits, i);
            if (boards && c->ridden_piece[i] < pieces.left_after) {
                continue;
            }
            motes_set_bit(under_way, i);
            const float share = r->left[i] - pieces.left_after;
            if (!(share > 0 && span > 0)) {
                continue;
            }
            /* Only the response's own ride is sure to keep a particle on its side of a sheet. */
            const bool exact = boards && collider->placed.solid.mesh;
            const motes_vec3 shift = exact
                                         ? vec3_scale(VEC3_AT(c->hits.ride, i), share / r->left[i])
                                         : shift_of(r, &placed, i, motes_min(share / span, 1));
            hand_over(r, i, shift, share, placed.surface.velocity_scale);
            set_off(r, i, shift);
            keep_start(c->batch, i);
        }
        take_stage(r, pieces.left_after);
        if (c->batch->stuck_to) {
            jump(r, &pieces, under_way);
        }
    }
}

void motes_ride(motes_sweeping *c, const uint64_t lanes[MOTES_BATCH_WORDS]) {
    motes_hits *hits = &c->hits;
    riding r;
    uint64_t in_pieces[MOTES_BATCH_WORDS] = {0};
    const motes_collider_row *collider = NULL;
    const motes_placed *placed = NULL;
    motes_placed scratch;
    uint32_t place = 0;
    r.sweeping = c;
    memset(r.stage, 0, sizeof r.stage);
    MOTES_FOR_LANES(i, lanes[word]) {
        if (!placed || place != motes_word_at(hits->surface, i)) {
            place = motes_word_at(hits->surface, i);
            collider = &c->plan->colliders[place];
            placed = motes_placed_at(c->plan, collider, c->batch->step, &scratch);
        }
        const motes_vec3 at = VEC3_AT(hits->from, i);
        VEC3_PUT(r.at, i, at);
        r.left[i] = motes_max(hits->remaining[i] / whole_dt(&r, i), FLT_MIN);
        if (placed->in_pieces) {
            motes_set_bit(in_pieces, i);
        } else if (has_boarded(hits, i)) {
            set_off(&r, i, VEC3_AT(hits->ride, i));
        } else {
            const motes_vec3 shift = shift_of(&r, placed, i, 1);
            hand_over(&r, i, shift, 1, placed->surface.velocity_scale);
            if (c->constants->kills) {
                set_off(&r, i, shift);
            } else if (placed->surface.moving) {
                VEC3_PUT(hits->state.x, i, vec3_add(at, shift));
            }
        }
    }
    take_stage(&r, 0);
    MOTES_FOR_LANES(first, in_pieces[word]) {
        if (!motes_bit(in_pieces, first)) {
            continue;
        }
        place = motes_word_at(hits->surface, first);
        uint64_t together[MOTES_BATCH_WORDS] = {0};
        for (uint32_t i = first; i < hits->count; i++) {
            if (motes_bit(in_pieces, i) && motes_word_at(hits->surface, i) == place) {
                motes_set_bit(together, i);
                in_pieces[i / 64] ^= (uint64_t)1 << i % 64;
            }
        }
        ride_in_pieces(&r, &c->plan->colliders[place], together);
    }
}

/* The place of the collider with this anchor, or the count if there is none. */
static uint32_t place_of(const motes_plan *plan, uint32_t stuck_to) {
    uint32_t place = 0;
    while (place < plan->collider_count && (uint32_t)plan->colliders[place].id != stuck_to) {
        place++;
    }
    return place;
}

void motes_ride_stuck(motes_batch *batch, const motes_plan *plan,
                      const motes_step_constants *constants, uint64_t *stuck) {
    static const float zero = 0;
    const motes_lanes unforced[3] = {{&zero, false}, {&zero, false}, {&zero, false}};
    motes_sweeping c;
    motes_sweep_begin(&c, batch, plan, constants, unforced);
    if (!constants->colliders_change) {
        for (uint32_t i = 0; i < batch->count; i++) {
            c.hits.fraction[i] = motes_bit(stuck, i) ? INFINITY : -1;
        }
        motes_meet_killers(&c);
        return;
    }
    /* The next lane usually rides the same collider. */
    uint32_t stuck_to = 0, place = 0;
    MOTES_FOR_LANES(i, stuck[word]) {
        if (motes_word_at(batch->stuck_to, i) != stuck_to) {
            stuck_to = motes_word_at(batch->stuck_to, i);
            place = place_of(plan, stuck_to);
        }
        motes_set_word(c.hits.surface, i, place);
        stuck[word] ^= (uint64_t)(place == plan->collider_count) << i % 64;
    }
    motes_ride(&c, stuck);
}
