/* A walker in each lane. All of them look at one of those in sight at a time, but each has its own
 * list of the few who are close. reference/crowd/walk.h explains the rest. */
#ifndef MOTES_KERNELS_VECTOR_CROWD_WALK_H
#define MOTES_KERNELS_VECTOR_CROWD_WALK_H

#include "kernels/vector/crowd/agent_batch.h"
#include "kernels/vector/v2.h"
#include "kernels/walking.h"

VECTOR v2 v2_within(v2 a, vf most) {
    return v2_scale(a, share_within(v2_dot(a, a), most));
}

VECTOR vf v_positive(vf a) {
    return v_max(a, v_zero());
}

VECTOR vf v_share(vf a) {
    return v_min(v_positive(a), v_set(1));
}

/* One of those who are close, for each lane. */
typedef struct encounter {
    v2 normal;
    vf most; /* the speed toward it that closes half of the gap; INFINITY if no step could reach it
              */
} encounter;

typedef struct walking {
    const motes_walker_batch *batch;
    uint32_t first;
    vi row, owner;
    v2 at, velocity, preferred, ahead;
    vf y, radius, impatience, scale, sight, pace, dodge;
    vf speed, usual_speed, top_speed, rate;
    vf max_acceleration, horizon, height, neighbors, range, space;
    vf is_opposed;
    uint32_t tight_count;
    /* For each lane, a bit for each in the view who is close. */
    uint32_t close[MOTES_PARTY * MOTES_IN_VIEW_EACH / 32 + 2][LANES];
    encounter tight[LANES * MOTES_MOST_CLOSE];
} walking;

enum {
    WALKER_WORDS = sizeof(motes_walker) / sizeof(float)
};

typedef struct outlook {
    vf seen, ahead, oncoming, to_left, to_right;
} outlook;

VECTOR void begin_walking(walking *w, const motes_walker_batch *batch, uint32_t first) {
    static const uint32_t in_order[8] = {0, 1, 2, 3, 4, 5, 6, 7};
    const size_t gait_words = sizeof(motes_gait) / sizeof(float);
    const uint32_t *self = batch->self + first;
    const quad sphere = load_quad(&batch->rows->position, WALKER_WORDS, self);
    const quad motion = load_quad(&batch->rows->velocity, WALKER_WORDS, self);
    const quad mood = load_quad(&batch->rows->impatience, WALKER_WORDS, self);
    const quad view = load_quad(&batch->rows->pace, WALKER_WORDS, self);
    const quad limits = load_quad(&batch->gaits[first].top_speed, gait_words, in_order);
    const quad senses = load_quad(&batch->gaits[first].height, gait_words, in_order);
    w->batch = batch;
    w->first = first;
    w->row = vi_load(self);
    w->at = (v2){sphere.part.x, sphere.part.z};
    w->y = sphere.part.y;
    w->radius = sphere.last;
    w->velocity = (v2){motion.part.x, motion.part.y};
    w->preferred = (v2){motion.part.z, motion.last};
    w->impatience = mood.part.x;
    w->scale = mood.part.y;
    w->owner = vi_of(mood.part.z);
    w->sight = mood.last;
    w->pace = view.part.x;
    w->dodge = view.part.y;
    w->max_acceleration = limits.part.z;
    w->horizon = limits.last;
    w->neighbors = senses.part.y;
    w->height = v_and(v_less(v_zero(), w->neighbors), senses.part.x);
    w->range = senses.part.z;
    w->space = senses.last;
    w->speed = safe_length(v2_dot(w->preferred, w->preferred));
    w->ahead = v2_scale(w->preferred, v_div(v_set(1), w->speed));
    w->top_speed = v_mul(limits.part.x, w->scale);
    w->usual_speed = v_max(v_mul(limits.part.y, w->scale), w->speed);
    w->rate = v_div(w->usual_speed, v_select(v_less(v_set(1e-6f), w->radius), w->radius,
                                             v_set(MOTES_USUAL_RADIUS)));
}

VECTOR void look_at(const walking *w, outlook *o, const uint32_t *rows, const uint32_t *end,
                    uint32_t lanes) {
    const vf sight = v_load(w->batch->sight + w->first);
    const vf fading = v_div(v_set(1), v_mul(sight, sight)),
             height = v_and(v_mask(lanes), w->height);
    const vf forward =
        v_max(v2_dot(w->velocity, w->ahead), v_mul(w->speed, v_set(MOTES_LEAST_FORWARD)));
    const vf least_rate = v_div(w->scale, w->horizon), lead = v_add(w->radius, v_set(1e-6f));
    const vf held =
        v_mul(v_share(v_mul(w->impatience, v_set(MOTES_PATIENCE))), v_set(MOTES_HELD_BIAS));
    const vf bias = v_mul(w->radius, v_add(held, v_set(MOTES_RIGHT_BIAS)));
    const vf lane_bias = v_mul(w->radius, v_set(MOTES_LANE_BIAS));
    for (; rows < end; rows++) {
        const motes_walker *other = w->batch->rows + *rows;
        const v2 offset = v2_sub(v2_set(xz_of(other->position)), w->at),
                 velocity = v2_set(other->velocity);
        const vf squared = v2_dot(offset, offset),
                 nearness = v_sub(v_set(1), v_mul(squared, fading));
        const vf visible = v_and(v_less(v_zero(), nearness),
                                 v_less(v_abs(v_sub(v_set(other->position.y), w->y)), height));
        o->seen = v_add(o->seen, v_and(visible, v_set(1)));

        const vf along = v2_dot(offset, w->ahead), side = v2_cross(w->ahead, offset);
        const vf in_front = v_and(visible, v_less(v_zero(), along));
        const vf weight = v_and(in_front, v_mul(nearness, along));
        const vf against = v_min(v2_dot(v2_set(other->preferred_velocity), w->ahead), v_zero());
        o->ahead = v_add(o->ahead, weight);
        o->oncoming = v_add(o->oncoming, v_xor(v_mul(weight, against),
                                               v_and(v_sub(side, lane_bias), v_set(-0.0f))));

        const vf rate = v_div(v_sub(forward, v2_dot(velocity, w->ahead)), v_add(along, lead));
        const vf miss = v_add(v_mul(side, rate), v2_cross(w->ahead, velocity));
        const vf room = v_mul(v_add(w->radius, v_set(other->radius)), v_set(MOTES_PASSING_MARGIN));
        const vf need =
            v_and(v_and(in_front, v_less(least_rate, rate)), v_sub(v_mul(room, rate), v_abs(miss)));
        const vf on_left = v_less(miss, v_mul(bias, rate));
        o->to_right = v_max(v_and(on_left, need), o->to_right);
        o->to_left = v_max(v_unless(on_left, need), o->to_left);
    }
}

VECTOR vf pace_at(vf density) {
    const vf x = v_positive(
        v_sub(v_div(v_set(MOTES_PACE_GAIN), v_max(density, v_set(1e-3f))), v_set(MOTES_PACE_LOSS)));
    const vf series = v_add(v_set(1), v_mul(x, v_add(v_set(0.5f), v_mul(x, v_set(1.0f / 6)))));
    return v_max(v_sub(v_set(1), v_div(v_set(1), v_add(v_set(1), v_mul(x, series)))),
                 v_set(MOTES_LEAST_PACE));
}

VECTOR uint32_t lanes_of_part(const walking *w, const motes_party_view *view, uint32_t part) {
    return (uint32_t)view->lanes[part] >> w->first % MOTES_PARTY & ALL_LANES;
}

VECTOR void look_far(walking *w, const motes_party_view *view) {
    outlook o = {v_zero(), v_zero(), v_zero(), v_zero(), v_zero()};
    for (uint32_t part = 0, start = 0; part < view->part_count; start = view->ends[part++]) {
        if (lanes_of_part(w, view, part)) {
            look_at(w, &o, view->others + start, view->others + view->ends[part],
                    lanes_of_part(w, view, part));
        }
    }
    const vf sight = v_load(w->batch->sight + w->first);
    const vf per_area = v_div(v_set(3.75f), v_mul(v_mul(sight, sight), sight));
    const vf pace = pace_at(v_mul(v_mul(o.ahead, per_area), w->space));
    const vf to_lane = v_mul(v_mul(o.oncoming, per_area),
                             v_mul(v_mul(w->radius, w->radius), v_set(MOTES_LANE_GAIN)));
    const vf dodge = v_div(v_add(v_mul(v_sub(o.to_right, o.to_left), pace), to_lane), w->speed);
    w->dodge =
        v_add(v_min(v_max(dodge, v_set(-MOTES_MOST_DODGE)), v_set(MOTES_MOST_DODGE)), v_zero());
    w->pace = v_select(v_less(v_set(1), o.seen), pace, v_neg(pace));
    const vf widening =
        v_add(v_div(v_mul(v_add(w->neighbors, v_set(1)), v_set(0.25f)), v_max(o.seen, v_set(1))),
              v_set(0.75f));
    w->sight = v_min(v_mul(sight, widening), w->range);
}

VECTOR void find_close(walking *w, const motes_party_view *view) {
    const vf reach = v_add(v_mul(w->radius, v_set(1 + MOTES_CLOSE)),
                           v_mul(w->top_speed, v_set(2 * w->batch->dt)));
    const motes_walker *rows = w->batch->rows;
    vi bits = vi_set(0), bit = vi_set(1);
    uint32_t k = 0;
    for (uint32_t part = 0; part < view->part_count; part++) {
        const vf height = v_and(v_mask(lanes_of_part(w, view, part)), w->height);
        while (k < view->ends[part]) {
            const uint32_t word = k / 32, end = view->ends[part] < 32 * (word + 1)
                                                    ? view->ends[part]
                                                    : 32 * (word + 1);
            for (; k < end; k++, bit = vi_add(bit, bit)) {
                const motes_walker *other = &rows[view->others[k]];
                const v2 offset = v2_sub(v2_set(xz_of(other->position)), w->at);
                const vf near = v_add(reach, v_set(other->radius));
                const vf is_close =
                    v_and(v_less(v2_dot(offset, offset), v_mul(near, near)),
                          v_less(v_abs(v_sub(v_set(other->position.y), w->y)), height));
                bits = vi_add(bits,
                              vi_and(bit, vi_of(v_unless(vi_equal(w->row, vi_set(view->others[k])),
                                                         is_close))));
            }
            if (k % 32 == 0) {
                vi_store(w->close[word], bits);
                bits = vi_set(0);
                bit = vi_set(1);
            }
        }
    }
    vi_store(w->close[k / 32], bits);
    vi_store(w->close[k / 32 + 1], vi_set(0));
}

/* Goes through the bits of those who are close, 64 places of the view at a time. */
typedef struct close_cursor {
    const uint32_t *others, *end;
    uint32_t word;
    vi low, high, taken;
} close_cursor;

/* Gives each lane its next, or else itself. False once none has any. */
VECTOR bool next_close(const walking *w, close_cursor *c, vf *counts, uint32_t rows[LANES]) {
    vf has_low, has_high;
    for (;; c->word += 2) {
        has_low = v_unless(vi_equal(c->low, vi_set(0)), v_mask(ALL_LANES));
        has_high = v_unless(v_or(has_low, vi_equal(c->high, vi_set(0))), v_mask(ALL_LANES));
        *counts = v_and(v_or(has_low, has_high), vi_less(c->taken, vi_set(MOTES_MOST_CLOSE)));
        if (v_bits(*counts)) {
            break;
        }
        if (c->end - c->others <= 64) {
            return false;
        }
        c->others += 64;
        c->low = vi_load(w->close[c->word + 2]);
        c->high = vi_load(w->close[c->word + 3]);
    }
    const vi word = vi_select(has_low, c->low, c->high),
             bit = vi_and(word, vi_sub(vi_set(0), word));
    c->low = vi_xor(c->low, vi_and(bit, vi_of(has_low)));
    c->high = vi_xor(c->high, vi_and(bit, vi_of(has_high)));
    c->taken = vi_sub(c->taken, vi_of(*counts));
    /* The exponent of a power of two is its place. */
    const vi exponent = vi_right(vi_of(v_abs(v_from_int(bit))), 23);
    const vi place = vi_add(exponent, vi_select(has_low, vi_set(0u - 127), vi_set(32u - 127)));
    const vf found =
        v_gather((const float *)(const void *)c->others, vi_and(place, vi_of(*counts)));
    vi_store(rows, vi_select(*counts, vi_of(found), w->row));
    return true;
}

typedef struct neighbour {
    vi row;
    v2 normal, velocity, wish;
    vf counts, impatience, gap, is_tangled;
} neighbour;

VECTOR neighbour neighbour_at(const walking *w, vf counts, const uint32_t rows[LANES]) {
    neighbour n;
    n.counts = counts;
    const motes_walker *all = w->batch->rows;
    const quad sphere = load_quad(&all->position, WALKER_WORDS, rows),
               motion = load_quad(&all->velocity, WALKER_WORDS, rows);
    n.row = vi_load(rows);
    n.velocity = (v2){motion.part.x, motion.part.y};
    n.wish = (v2){motion.part.z, motion.last};
    n.impatience = load_quad(&all->impatience, WALKER_WORDS, rows).part.x;
    v2 offset = v2_sub((v2){sphere.part.x, sphere.part.z}, w->at);
    vf squared = v2_dot(offset, offset);
    const vf coincide = v_and(n.counts, v_less(squared, v_set(MOTES_NO_LENGTH)));
    if (v_bits(coincide)) {
        offset.x = v_select(coincide, scattered_offset(w->row, n.row, 0), offset.x);
        offset.z = v_select(coincide, scattered_offset(w->row, n.row, 2), offset.z);
        squared = v2_dot(offset, offset);
    }
    const vf distance = safe_length(squared), whole = v_add(w->radius, sphere.last);
    const vf squeeze = v_share(v_sub(v_max(w->impatience, n.impatience), v_set(MOTES_SQUEEZING)));
    const vf may_squeeze = v_or(v_less(v2_dot(w->preferred, n.wish), v_zero()),
                                v_less(v_min(w->impatience, n.impatience), v_zero()));
    const vf room = v_sub(whole, v_and(may_squeeze, v_mul(whole, squeeze)));
    n.normal = v2_scale(offset, v_div(v_set(1), distance));
    n.gap = v_sub(distance, room);
    n.is_tangled = v_less(distance, v_mul(room, v_set(MOTES_TANGLED)));
    return n;
}

VECTOR v2 keep_distance(walking *w, const motes_party_view *view, v2 velocity, vi *blocker) {
    const vf dt = v_set(w->batch->dt), reach = v_mul(v_mul(w->top_speed, dt), v_set(2));
    const vf rate =
        v_min(v_mul(w->rate, v_set(1 / MOTES_GAP_TIME)), v_div(v_set(MOTES_MOST_CLOSING), dt));
    const vf slowness = v_div(v_set(1), w->usual_speed),
             touching = v_mul(w->radius, v_set(MOTES_TOUCHING));
    const vf onward = v2_dot(w->velocity, w->ahead), hard_rate = v_set(0.5f / w->batch->dt);
    v2 sum = {v_zero(), v_zero()};
    vf squares = v_zero(), least_gap = v_set(INFINITY), gives_way = v_zero(), is_opposed = v_zero();
    uint32_t tight = 0;
    close_cursor cursor = {view->others,
                           view->others + view->ends[view->part_count - 1],
                           0,
                           vi_load(w->close[0]),
                           vi_load(w->close[1]),
                           vi_set(0)};
    uint32_t rows[LANES];
    for (vf counts; next_close(w, &cursor, &counts, rows);) {
        const neighbour n = neighbour_at(w, counts, rows);
        const vf urge = safe_length(v2_dot(n.wish, n.wish));
        const v2 way = v2_scale(n.wish, v_div(v_set(1), urge));
        const vf facing = v2_dot(n.normal, w->ahead), alike = v2_dot(way, w->ahead);
        const vf lead = v_mul(v_sub(v2_dot(n.velocity, way), onward),
                              v_mul(slowness, v_set(MOTES_RANK_OF_SPEED)));
        const vf rank = v_add(v_sub(n.impatience, w->impatience), lead);
        const vf stance = v_add(facing, v_mul(v2_dot(n.wish, n.normal), slowness));
        const vf duty = v_share(v_add(v_add(v_mul(stance, v_set(MOTES_DUTY_OF_FACING)),
                                            v_mul(rank, v_set(MOTES_DUTY_OF_RANK))),
                                      v_set(0.5f)));
        const vf unlike = v_share(v_mul(v_sub(v_set(1), alike), v_set(MOTES_UNLIKENESS)));
        const vf courtesy = v_add(v_mul(unlike, v_set(MOTES_COURTESY - MOTES_COURTESY_ALIKE)),
                                  v_set(MOTES_COURTESY_ALIKE));
        const vf leaving = v_mul(v_positive(v2_dot(n.velocity, n.normal)), v_set(MOTES_FOLLOWING));
        const vf most = v_add(
            v_sub(v_mul(n.gap, rate), v_mul(v_mul(duty, courtesy), v_min(urge, w->usual_speed))),
            leaving);
        const vf excess = v_and(n.counts, v_positive(v_sub(v2_dot(velocity, n.normal), most)));
        sum = v2_along(sum, n.normal, excess);
        squares = v_add(squares, v_mul(excess, excess));
        is_opposed = v_or(is_opposed, v_and(v_less(alike, v_set(-0.01f)),
                                            v_less(v_zero(), v_mul(excess, facing))));
        const vf rests = v_less(n.impatience, v_zero());
        const vf is_in_way = v_and(v_less(n.gap, touching), v_less(v_set(-0.3f), facing));
        gives_way = v_or(
            gives_way, v_and(v_unless(rests, n.counts), v_and(v_less(v_zero(), rank), is_in_way)));
        const vf blocks = v_and(v_and(rests, n.counts),
                                v_and(v_less(v_set(0.5f), facing), v_less(n.gap, least_gap)));
        least_gap = v_select(blocks, n.gap, least_gap);
        *blocker = vi_select(blocks, n.row, *blocker);
        const vf is_tight = v_unless(n.is_tangled, v_and(n.counts, v_less(n.gap, reach)));
        w->tight[tight] = (encounter){
            n.normal, v_select(is_tight, v_mul(v_positive(n.gap), hard_rate), v_set(INFINITY))};
        tight += v_bits(is_tight) != 0;
    }
    w->tight_count = tight;
    w->is_opposed = is_opposed;
    const vf retreat = v_add(v2_dot(velocity, w->ahead), v_mul(w->speed, v_set(MOTES_RETREAT)));
    velocity = v2_along(velocity, w->ahead,
                        v_neg(v_and(v_and(gives_way, v_less(v_set(1), w->impatience)), retreat)));
    const vf stretch =
        v_min(v_div(squares, v_max(v2_dot(sum, sum), v_set(MOTES_NO_LENGTH))), v_set(1e4f));
    return v2_sub(velocity,
                  v2_within(v2_scale(sum, stretch), v_mul(w->usual_speed, v_set(MOTES_MOST_PUSH))));
}

VECTOR v2 wall_normal(const walking *w, uint32_t wall) {
    const motes_wall_lanes *walls = &w->batch->walls;
    return (v2){v_load(walls->normal[wall][0] + w->first),
                v_load(walls->normal[wall][2] + w->first)};
}

VECTOR vf wall_lack(const walking *w, uint32_t wall, v2 velocity) {
    return v_positive(v_sub(v_load(w->batch->walls.least[wall] + w->first),
                            v2_dot(wall_normal(w, wall), velocity)));
}

VECTOR v2 off_walls(const walking *w, v2 velocity) {
    for (uint32_t wall = w->batch->walls.count; wall-- > 0;) {
        velocity = v2_along(velocity, wall_normal(w, wall), wall_lack(w, wall, velocity));
    }
    return velocity;
}

VECTOR v2 along_wall(const walking *w, v2 velocity, vf pace) {
    if (w->batch->walls.count == 0) {
        return velocity;
    }
    const v2 normal = wall_normal(w, 0), left = v2_right(normal);
    const vf lack =
        v_mul(v_mul(wall_lack(w, 0, velocity), pace), v_positive(v_neg(v2_dot(normal, w->ahead))));
    const vf lean = v_add(v2_dot(w->velocity, left), v_mul(v2_dot(velocity, left), v_set(0.25f)));
    return v2_along(velocity, left,
                    v_select(v_less(v_mul(w->speed, v_set(0.01f)), lean), lack, v_neg(lack)));
}

VECTOR v2 never_overlap(const walking *w, v2 velocity) {
    const encounter *end = w->tight + w->tight_count;
    for (const encounter *e = w->tight; e < end; e++) {
        velocity = v2_along(velocity, e->normal,
                            v_neg(v_positive(v_sub(v2_dot(velocity, e->normal), e->most))));
    }
    velocity = off_walls(w, velocity);
    const vf spare = v_mul(w->top_speed, v_set(1e-5f));
    vf share = v_set(1);
    for (const encounter *e = w->tight; e < end; e++) {
        const vf speed = v2_dot(velocity, e->normal);
        share = v_select(v_less(v_add(e->most, spare), speed), v_min(v_div(e->most, speed), share),
                         share);
    }
    return v2_scale(velocity, share);
}

VECTOR vf next_impatience(const walking *w, v2 velocity, vf pace) {
    const vf progress =
        v_div(v2_dot(velocity, w->ahead), v_mul(v_mul(w->speed, pace), v_set(MOTES_HELD)));
    const vf held = v_min(v_max(v_sub(v_set(1), progress), v_set(-MOTES_CALMING)), v_set(1));
    const vf hash = v_from_int(vi_right(vi_mul(w->row, vi_set(MOTES_SCATTER(1))), 16));
    const vf temper = v_add(v_mul(hash, v_set(0x1p-17f)), v_set(0.75f));
    const vf is_beside_edge = vi_less(vi_set(0), vi_and(w->owner, vi_set(MOTES_BESIDE_EDGE)));
    const vf is_cornered = v_and(v_and(w->is_opposed, v_less(v_zero(), held)), is_beside_edge);
    const vf time = v_mul(v_mul(w->rate, v_set(w->batch->dt / MOTES_PATIENCE)),
                          v_select(is_cornered, v_set(MOTES_CORNERED), v_set(1)));
    const vf next = v_positive(v_add(w->impatience, v_mul(v_mul(held, temper), time)));
    return v_select(v_less(next, v_mul(temper, v_set(MOTES_MOST_IMPATIENCE / 1.25f))), next,
                    v_set(1));
}

VECTOR void walk_lanes(motes_walker_batch *batch, uint32_t first, const motes_party_view *view) {
    walking w;
    begin_walking(&w, batch, first);
    find_close(&w, view);
    if (view->is_far) {
        look_far(&w, view);
    }
    const vf dt = v_set(batch->dt), pace = v_abs(w.pace);
    v2 v =
        v2_within(v2_along(v2_scale(w.preferred, pace), v2_right(w.preferred), w.dodge), w.speed);
    vi blocker = vi_set(MOTES_NO_WALKER);
    v = along_wall(&w, keep_distance(&w, view, v, &blocker), pace);

    const vf inertia =
        v_and(v_less(v_zero(), w.pace),
              v_div(v_set(MOTES_INERTIA), v_add(v_set(MOTES_INERTIA), v_mul(w.rate, dt))));
    v = v2_within(off_walls(&w, v2_along(v, v2_sub(w.velocity, v), inertia)), w.top_speed);
    const v2 change = v2_sub(v, w.velocity);
    const vf most_change = v_mul(v_mul(w.max_acceleration, v_mul(dt, w.scale)), w.scale);
    v = never_overlap(
        &w,
        v2_along(v, change, v_sub(share_within(v2_dot(change, change), most_change), v_set(1))));

    const size_t stride = sizeof *batch->choices / sizeof(float);
    const uint32_t lanes = lanes_below(batch->count, first);
    v_store_quads(&batch->choices->velocity.x, stride, batch->self + first, lanes,
                  (const vf[4]){v_add(v.x, v_zero()), v_add(v.z, v_zero()),
                                next_impatience(&w, v, pace), v_of(blocker)});
    v_store_quads(&batch->choices->sight, stride, batch->self + first, lanes,
                  (const vf[4]){w.sight, w.pace, w.dodge, v_zero()});
}

static void kernel_walk(motes_walker_batch *batch, uint32_t first, const motes_party_view *view) {
    for (uint32_t lane = 0; lane < MOTES_PARTY && first + lane < batch->count; lane += LANES) {
        walk_lanes(batch, first + lane, view);
    }
}

#endif
