#include "step/collide/ride.h"

#include "step/collide/flat.h"
#include "step/collide/response.h"
#include "step/collide/sweep.h"

typedef struct riding {
    motes_sweeping *sweeping;
    uint64_t moving[MOTES_BATCH_WORDS]; /* the lanes that move next, by `shift` */
    float (*at)[MOTES_BATCH], (*shift)[MOTES_BATCH], *left; /* the sweep's `riders` */
} riding;

static float whole_dt(const riding *r, uint32_t i) {
    return motes_lane(r->sweeping->hits.whole_dt, i);
}

/* Whether the lane has hit its collider in this step, so that the response has begun its ride. */
static bool has_boarded(const motes_hits *hits, uint32_t i) {
    return hits->moving && motes_word_at(hits->ridden, i) != UINT32_MAX;
}

static inline motes_vec3 within_plane(const riding *r, const motes_placed *placed, uint32_t i,
                                      motes_vec3 shift) {
    const motes_sweeping *sweeping = r->sweeping;
    return sweeping->plan->locked_axis < 0
               ? shift
               : motes_ride_in_plane(sweeping->plan, placed, VEC3_AT(r->at, i), shift,
                                     motes_lane(sweeping->hits.radius, i));
}

/* How far the collider carries a lane in the last `share` of the time that `placed` covers. */
static inline motes_vec3 shift_of(const riding *r, const motes_placed *placed, uint32_t i,
                                  float share) {
    const motes_vec3 shift =
        motes_shift_with(placed, VEC3_AT(r->at, i), motes_lane(r->sweeping->hits.radius, i));
    return within_plane(r, placed, i, vec3_scale(shift, share));
}

/* Marks the lane as hit, so that its start is stored for drawing. Its velocity no longer tells
 * where it came from. */
static void keep_start(motes_batch *batch, uint32_t i) {
    if (batch->speed_in && !motes_bit(batch->hit, i)) {
        batch->speed_in[i] = 0;
    }
    motes_set_bit(batch->hit, i);
}

/* Gives the lane the velocity of a shift that takes `share` of the step. */
static inline void hand_over(riding *r, uint32_t i, motes_vec3 shift, float share,
                             float velocity_scale) {
    motes_sweeping *sweeping = r->sweeping;
    float handover = motes_handover(whole_dt(r, i), sweeping->hits.world_dt, velocity_scale);
    VEC3_PUT(sweeping->batch->state.v, i,
             vec3_scale(shift, handover / motes_max(whole_dt(r, i) * share, FLT_MIN)));
    if (handover != 1 && vec3_largest(shift) > 0) {
        keep_start(sweeping->batch, i);
    }
}

static void queue_shift(riding *r, uint32_t i, motes_vec3 shift) {
    motes_set_bit(r->moving, i);
    VEC3_PUT(r->shift, i, shift);
}

/* One round against the colliders that kill, and no others. */
static void meet_killers(motes_sweeping *sweeping) {
    sweeping->only_killers = true;
    sweeping->lists_all = false;
    sweeping->hits.slack = -1;
    sweeping->hits.pressing_hits = false;
    if (motes_sweep(sweeping)) {
        MOTES_FOR_LANES(i, sweeping->hits.hit[word]) {
            keep_start(sweeping->batch, i);
        }
        motes_respond(sweeping);
    }
}

/* Sweeps the queued shifts against the colliders that kill. A sweep runs to the end of the step, so
 * each path is extended to there, and hits on the extension are ruled out. */
static void sweep_shifts(riding *r, float left_after) {
    motes_sweeping *sweeping = r->sweeping;
    motes_hits *hits = &sweeping->hits;
    motes_fill(hits->fraction, -1, hits->count);
    MOTES_FOR_LANES(i, r->moving[word]) {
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
    meet_killers(sweeping);
}

/* Moves the lanes by their queued shifts, after which `left_after` of the step remains. */
static void apply_shifts(riding *r, float left_after) {
    motes_batch *batch = r->sweeping->batch;
    if (r->sweeping->constants->kills && motes_any_lane(r->moving)) {
        sweep_shifts(r, left_after);
    }
    MOTES_FOR_LANES(i, r->moving[word] & ~batch->killed[word]) {
        motes_vec3 at = VEC3_AT(r->at, i), shift = VEC3_AT(r->shift, i);
        VEC3_PUT(r->at, i, vec3_largest(shift) > 0 ? vec3_add(at, shift) : at);
        VEC3_PUT(batch->state.x, i, VEC3_AT(r->at, i));
        r->left[i] = left_after;
    }
    memset(r->moving, 0, sizeof r->moving);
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
    motes_sweeping *sweeping = r->sweeping;
    motes_pieces pieces =
        motes_pieces_of(&sweeping->plan->clock, collider->collider, sweeping->batch->step);
    uint64_t under_way[MOTES_BATCH_WORDS] = {0};
    while (motes_pieces_next(&pieces)) {
        const float span = pieces.left_before - pieces.left_after;
        motes_placed placed;
        motes_piece_place(&pieces, &placed);
        MOTES_FOR_LANES(i, lanes[word] & ~sweeping->batch->killed[word]) {
            const bool boards = !motes_bit(under_way, i) && has_boarded(&sweeping->hits, i);
            if (boards && sweeping->ridden_piece[i] < pieces.left_after) {
                continue;
            }
            motes_set_bit(under_way, i);
            const float share = r->left[i] - pieces.left_after;
            if (!(share > 0 && span > 0)) {
                continue;
            }
            /* Only the response's own ride is sure to keep a particle on its side of a two-sided
             * mesh. */
            const bool exact = boards && collider->placed.solid.mesh;
            const motes_vec3 shift =
                exact
                    ? within_plane(r, &placed, i,
                                   vec3_scale(VEC3_AT(sweeping->hits.ride, i), share / r->left[i]))
                    : shift_of(r, &placed, i, motes_min(share / span, 1));
            hand_over(r, i, shift, share, placed.surface.velocity_scale);
            queue_shift(r, i, shift);
            keep_start(sweeping->batch, i);
        }
        apply_shifts(r, pieces.left_after);
        if (sweeping->batch->stuck_to) {
            jump(r, &pieces, under_way);
        }
    }
}

void motes_ride(motes_sweeping *sweeping, const uint64_t lanes[MOTES_BATCH_WORDS]) {
    motes_hits *hits = &sweeping->hits;
    motes_riders *riders = &sweeping->riders;
    riding r = {
        .sweeping = sweeping, .at = riders->at, .shift = riders->shift, .left = riders->left};
    uint64_t in_pieces[MOTES_BATCH_WORDS] = {0};
    const motes_collider_row *collider = NULL;
    const motes_placed *placed = NULL;
    motes_placed scratch;
    uint32_t place = 0;
    MOTES_FOR_LANES(i, lanes[word]) {
        if (!placed || place != motes_word_at(hits->surface, i)) {
            place = motes_word_at(hits->surface, i);
            collider = &sweeping->plan->colliders[place];
            placed = motes_placed_at(sweeping->plan, collider, sweeping->batch->step, &scratch);
        }
        const motes_vec3 at = VEC3_AT(hits->from, i);
        VEC3_PUT(r.at, i, at);
        r.left[i] = motes_max(hits->remaining[i] / whole_dt(&r, i), FLT_MIN);
        if (placed->in_pieces) {
            motes_set_bit(in_pieces, i);
        } else if (has_boarded(hits, i)) {
            queue_shift(&r, i, within_plane(&r, placed, i, VEC3_AT(hits->ride, i)));
        } else {
            const motes_vec3 shift = shift_of(&r, placed, i, 1);
            hand_over(&r, i, shift, 1, placed->surface.velocity_scale);
            if (sweeping->constants->kills) {
                queue_shift(&r, i, shift);
            } else if (placed->surface.moving) {
                VEC3_PUT(hits->state.x, i, vec3_add(at, shift));
            }
        }
    }
    apply_shifts(&r, 0);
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
        ride_in_pieces(&r, &sweeping->plan->colliders[place], together);
    }
}

/* The row of the collider that `stuck_to` names, or the count if there is none. */
static uint32_t place_of(const motes_plan *plan, uint32_t stuck_to) {
    uint32_t place = 0;
    while (place < plan->collider_count && (uint32_t)plan->colliders[place].id != stuck_to) {
        place++;
    }
    return place;
}

void motes_ride_stuck(motes_batch *batch, const motes_plan *plan,
                      const motes_step_constants *constants, uint64_t *stuck) {
    motes_sweeping sweeping;
    motes_sweep_begin(&sweeping, batch, plan, constants, motes_no_acceleration);
    if (!constants->colliders_change) {
        for (uint32_t i = 0; i < batch->count; i++) {
            sweeping.hits.fraction[i] = motes_bit(stuck, i) ? INFINITY : -1;
        }
        meet_killers(&sweeping);
        return;
    }
    /* The next lane usually rides the same collider. */
    uint32_t stuck_to = 0, place = 0;
    MOTES_FOR_LANES(i, stuck[word]) {
        if (motes_word_at(batch->stuck_to, i) != stuck_to) {
            stuck_to = motes_word_at(batch->stuck_to, i);
            place = place_of(plan, stuck_to);
        }
        motes_set_word(sweeping.hits.surface, i, place);
        stuck[word] ^= (uint64_t)(place == plan->collider_count) << i % 64;
    }
    motes_ride(&sweeping, stuck);
}
