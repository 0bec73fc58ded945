/* How a walker chooses its velocity: it slows for the crowd ahead, dodges those that it would meet,
 * keeps its distance from those who are close, and last makes sure that it runs into no one. */
#ifndef MOTES_KERNELS_REFERENCE_CROWD_WALK_H
#define MOTES_KERNELS_REFERENCE_CROWD_WALK_H

#include "kernels/reference/crowd/agent_batch.h"
#include "kernels/walking.h"

typedef struct walking {
    const motes_walker_batch *batch;
    uint32_t lane;
    const motes_walker *self;
    const motes_gait *gait;
    motes_xz ahead;
    float speed; /* the one that it prefers */
    float usual_speed, top_speed;
    float rate;      /* radii a second */
    bool is_opposed; /* by one who holds it back */
    uint32_t close_count;
    uint32_t close[MOTES_MOST_CLOSE];
} walking;

/* Sums over those in sight. The second and third are weighted toward the front. */
typedef struct outlook {
    float seen, ahead, oncoming;
    float to_left, to_right; /* the most that it would have to dodge, m/s */
} outlook;

static float share_of_one(float a) {
    return motes_min(motes_max(a, 0), 1);
}

static float share_no_longer_than(motes_xz a, float most) {
    return motes_min(most / nonzero_root(xz_dot(a, a)), 1);
}

static motes_xz xz_within(motes_xz a, float most) {
    return xz_scale(a, share_no_longer_than(a, most));
}

static void begin_walking(walking *w, const motes_walker_batch *batch, uint32_t lane) {
    const motes_walker *self = &batch->rows[batch->self[lane]];
    w->batch = batch;
    w->lane = lane;
    w->self = self;
    w->gait = &batch->gaits[lane];
    w->speed = nonzero_root(xz_dot(self->preferred_velocity, self->preferred_velocity));
    w->ahead = xz_scale(self->preferred_velocity, 1 / w->speed);
    w->top_speed = w->gait->top_speed * self->time_scale;
    w->usual_speed = motes_max(w->gait->speed * self->time_scale, w->speed);
    w->rate = w->usual_speed / (self->radius > 1e-6f ? self->radius : MOTES_USUAL_RADIUS);
    w->is_opposed = false;
    w->close_count = 0;
}

/* `rate` is 1 over the time until it draws level with the other, and `miss` is the speed sideways
 * by which the other is clear of its line. So this is a velocity obstacle, for dodges alone. */
static void plan_dodge(const walking *w, outlook *o, const motes_walker *other, float along,
                       float side) {
    const motes_walker *self = w->self;
    const float forward =
        motes_max(xz_dot(self->velocity, w->ahead), w->speed * MOTES_LEAST_FORWARD);
    const float rate =
        (forward - xz_dot(other->velocity, w->ahead)) / (along + (self->radius + 1e-6f));
    if (!(self->time_scale / w->gait->horizon < rate)) {
        return;
    }
    const float miss = side * rate + xz_cross(w->ahead, other->velocity);
    const float need = (self->radius + other->radius) * MOTES_PASSING_MARGIN * rate - fabsf(miss);
    const float held = share_of_one(self->impatience * MOTES_PATIENCE) * MOTES_HELD_BIAS;
    float *dodge =
        miss < self->radius * (held + MOTES_RIGHT_BIAS) * rate ? &o->to_right : &o->to_left;
    *dodge = motes_max(need, *dodge);
}

static void look_at(const walking *w, outlook *o, uint32_t row) {
    const motes_walker *self = w->self, *other = &w->batch->rows[row];
    const motes_xz offset = xz_sub(xz_of(other->position), xz_of(self->position));
    const float sight = w->batch->sight[w->lane], squared = xz_dot(offset, offset);
    const float nearness = 1 - squared * (1 / (sight * sight));
    if (!(nearness > 0 && fabsf(other->position.y - self->position.y) < w->gait->height &&
          w->gait->neighbors > 0)) {
        return;
    }
    o->seen += 1;
    const float along = xz_dot(offset, w->ahead), side = xz_cross(w->ahead, offset);
    if (along > 0) {
        const float weight = nearness * along;
        const float against = weight * motes_min(xz_dot(other->preferred_velocity, w->ahead), 0);
        o->ahead += weight;
        o->oncoming += signbit(side - self->radius * MOTES_LANE_BIAS) ? -against : against;
        plan_dodge(w, o, other, along, side);
    }
}

/* The share of its speed that a walker keeps, with a series for the exponential. */
static float pace_at(float density) {
    const float x = motes_max(MOTES_PACE_GAIN / motes_max(density, 1e-3f) - MOTES_PACE_LOSS, 0);
    return motes_max(1 - 1 / (1 + x * (1 + x * (0.5f + x * (1.0f / 6)))), MOTES_LEAST_PACE);
}

/* Sets the choice's `sight`, `pace` and `dodge`. */
static void look_far(const walking *w, const uint32_t *rows, const uint32_t *end,
                     motes_walker_choice *choice) {
    outlook o = {0};
    for (; rows < end; rows++) {
        look_at(w, &o, *rows);
    }
    /* In an even crowd, the weights add up to 4/15 of the density times the cube of the sight. */
    const float sight = w->batch->sight[w->lane], per_area = 3.75f / (sight * sight * sight);
    const float pace = pace_at(o.ahead * per_area * w->gait->space), radius = w->self->radius;
    const float to_lane = o.oncoming * per_area * (radius * radius * MOTES_LANE_GAIN);
    const float dodge = ((o.to_right - o.to_left) * pace + to_lane) / w->speed;
    choice->dodge = motes_min(motes_max(dodge, -MOTES_MOST_DODGE), MOTES_MOST_DODGE) + 0.0f;
    choice->pace = o.seen > 1 ? pace : -pace; /* it sees itself */
    const float widening = (w->gait->neighbors + 1) * 0.25f / motes_max(o.seen, 1) + 0.75f;
    choice->sight = motes_min(sight * widening, w->gait->range);
}

static void find_close(walking *w, const uint32_t *rows, const uint32_t *end) {
    const motes_walker *self = w->self;
    const float reach = self->radius * (1 + MOTES_CLOSE) + w->top_speed * (2 * w->batch->dt);
    for (; rows < end && w->close_count < MOTES_MOST_CLOSE && w->gait->neighbors > 0; rows++) {
        const motes_walker *other = &w->batch->rows[*rows];
        const motes_xz offset = xz_sub(xz_of(other->position), xz_of(self->position));
        const float near = reach + other->radius;
        w->close[w->close_count] = *rows;
        w->close_count += other != self && xz_dot(offset, offset) < near * near &&
                          fabsf(other->position.y - self->position.y) < w->gait->height;
    }
}

typedef struct encounter {
    motes_xz normal; /* toward the other */
    float gap;
    bool is_tangled;
} encounter;

static encounter encounter_with(const walking *w, uint32_t row) {
    const motes_walker *self = w->self, *other = &w->batch->rows[row];
    motes_xz offset = xz_sub(xz_of(other->position), xz_of(self->position));
    if (xz_dot(offset, offset) < MOTES_NO_LENGTH) {
        offset = xz_of(pretended_offset(w->batch->self[w->lane], row));
    }
    const float distance = nonzero_root(xz_dot(offset, offset));
    float room = self->radius + other->radius;
    if (xz_dot(self->preferred_velocity, other->preferred_velocity) < 0 ||
        motes_min(self->impatience, other->impatience) < 0) {
        room -=
            room * share_of_one(motes_max(self->impatience, other->impatience) - MOTES_SQUEEZING);
    }
    return (encounter){xz_scale(offset, 1 / distance), distance - room,
                       distance < room * MOTES_TANGLED};
}

/* The fastest that it will go toward the other, which is below 0 if it should make way. `alike` is
 * the cosine between their ways. */
static float most_toward(const walking *w, const motes_walker *other, const encounter *e,
                         float urge, float alike, float rank) {
    const float rate = motes_min(w->rate * (1 / MOTES_GAP_TIME), MOTES_MOST_CLOSING / w->batch->dt);
    const float stance = xz_dot(e->normal, w->ahead) +
                         xz_dot(other->preferred_velocity, e->normal) * (1 / w->usual_speed);

    const float duty =
        share_of_one((stance * MOTES_DUTY_OF_FACING + rank * MOTES_DUTY_OF_RANK) + 0.5f);
    const float courtesy =
        share_of_one((1 - alike) * MOTES_UNLIKENESS) * (MOTES_COURTESY - MOTES_COURTESY_ALIKE) +
        MOTES_COURTESY_ALIKE;
    const float leaving = motes_max(xz_dot(other->velocity, e->normal), 0) * MOTES_FOLLOWING;
    return (e->gap * rate - duty * courtesy * motes_min(urge, w->usual_speed)) + leaving;
}

/* Each of those who are close bounds its velocity. It meets the bounds together, by one
 * extrapolated step of simultaneous projection (Pierra, 1984), so that their order does not matter.
 * It leaves in the list only those that a step could reach. */
static motes_xz keep_distance(walking *w, motes_xz velocity, uint32_t *blocker) {
    const motes_walker *self = w->self;
    motes_xz sum = {0, 0};
    float squares = 0, least_gap = INFINITY, onward = xz_dot(self->velocity, w->ahead);
    bool gives_way = false;
    uint32_t tight = 0;
    for (uint32_t k = 0; k < w->close_count; k++) {
        const uint32_t row = w->close[k];
        const motes_walker *other = &w->batch->rows[row];
        const encounter e = encounter_with(w, row);
        const motes_xz wish = other->preferred_velocity;
        const float urge = nonzero_root(xz_dot(wish, wish));
        const motes_xz way = xz_scale(wish, 1 / urge);
        const float facing = xz_dot(e.normal, w->ahead), alike = xz_dot(way, w->ahead);
        const float lead =
            (xz_dot(other->velocity, way) - onward) * (1 / w->usual_speed * MOTES_RANK_OF_SPEED);
        const float rank = (other->impatience - self->impatience) + lead;
        const float excess =
            motes_max(xz_dot(velocity, e.normal) - most_toward(w, other, &e, urge, alike, rank), 0);
        sum = xz_along(sum, e.normal, excess);
        squares += excess * excess;
        w->is_opposed |= alike < -0.01f && excess * facing > 0;
        gives_way |= other->impatience >= 0 && rank > 0 && e.gap < self->radius * MOTES_TOUCHING &&
                     facing > -0.3f;
        if (other->impatience < 0 && facing > 0.5f && e.gap < least_gap) {
            least_gap = e.gap;
            *blocker = row;
        }
        w->close[tight] = row;
        tight += !e.is_tangled && e.gap < w->top_speed * w->batch->dt * 2;
    }
    w->close_count = tight;
    if (gives_way && self->impatience > 1) {
        velocity =
            xz_along(velocity, w->ahead, -(xz_dot(velocity, w->ahead) + w->speed * MOTES_RETREAT));
    }
    const float stretch = motes_min(squares / motes_max(xz_dot(sum, sum), MOTES_NO_LENGTH), 1e4f);
    return xz_sub(velocity, xz_within(xz_scale(sum, stretch), w->usual_speed * MOTES_MOST_PUSH));
}

static motes_xz wall_normal(const walking *w, uint32_t wall) {
    return xz_of(VEC3_AT(w->batch->walls.normal[wall], w->lane));
}

static float wall_lack(const walking *w, uint32_t wall, motes_xz velocity) {
    return motes_max(w->batch->walls.least[wall][w->lane] - xz_dot(wall_normal(w, wall), velocity),
                     0);
}

static motes_xz off_walls(const walking *w, motes_xz velocity) {
    for (uint32_t wall = w->batch->walls.count; wall-- > 0;) {
        velocity = xz_along(velocity, wall_normal(w, wall), wall_lack(w, wall, velocity));
    }
    return velocity;
}

/* What the nearest wall takes from its speed goes sideways: the way that it is going already, or
 * else to the right. */
static motes_xz along_wall(const walking *w, motes_xz velocity, float pace) {
    if (w->batch->walls.count == 0) {
        return velocity;
    }
    const motes_xz normal = wall_normal(w, 0), left = xz_right(normal);
    const float lack = wall_lack(w, 0, velocity) * pace * motes_max(-xz_dot(normal, w->ahead), 0);
    const float lean = xz_dot(w->self->velocity, left) + xz_dot(velocity, left) * 0.25f;
    return xz_along(velocity, left, w->speed * 0.01f < lean ? lack : -lack);
}

/* In one step it closes at most half of each gap. Standing still always does that. */
static motes_xz never_overlap(const walking *w, motes_xz velocity) {
    const float rate = 0.5f / w->batch->dt;
    for (uint32_t k = 0; k < w->close_count; k++) {
        const encounter e = encounter_with(w, w->close[k]);
        velocity = xz_along(velocity, e.normal,
                            -motes_max(xz_dot(velocity, e.normal) - motes_max(e.gap, 0) * rate, 0));
    }
    velocity = off_walls(w, velocity);
    float share = 1;
    for (uint32_t k = 0; k < w->close_count; k++) {
        const encounter e = encounter_with(w, w->close[k]);
        const float speed = xz_dot(velocity, e.normal), most = motes_max(e.gap, 0) * rate;
        share = most + w->top_speed * 1e-5f < speed ? motes_min(most / speed, share) : share;
    }
    return xz_scale(velocity, share);
}

/* Tempers differ from row to row, so that one of any two gives way. */
static float next_impatience(const walking *w, motes_xz velocity, float pace) {
    const float progress = xz_dot(velocity, w->ahead) / (w->speed * pace * MOTES_HELD);
    const float held = motes_min(motes_max(1 - progress, -MOTES_CALMING), 1);
    const float temper =
        (float)(w->batch->self[w->lane] * MOTES_SCATTER(1) >> 16) * 0x1p-17f + 0.75f;
    const bool is_cornered = w->is_opposed && held > 0 && (w->self->owner & MOTES_BESIDE_EDGE);
    const float time =
        w->rate * (w->batch->dt / MOTES_PATIENCE) * (is_cornered ? MOTES_CORNERED : 1);
    const float next = motes_max(w->self->impatience + held * temper * time, 0);
    return next < temper * (MOTES_MOST_IMPATIENCE / 1.25f) ? next : 1;
}

static void walk_lane(motes_walker_batch *batch, uint32_t lane, const motes_party_view *view) {
    walking w;
    begin_walking(&w, batch, lane);
    const motes_walker *self = w.self;
    motes_walker_choice choice = {
        .blocker = MOTES_NO_WALKER, .sight = self->sight, .pace = self->pace, .dodge = self->dodge};
    for (uint32_t part = 0, start = 0; part < view->part_count; start = view->ends[part++]) {
        if (view->lanes[part] >> lane % MOTES_PARTY & 1) {
            find_close(&w, view->others + start, view->others + view->ends[part]);
        }
        if (view->lanes[part] >> lane % MOTES_PARTY & 1 && view->is_far) {
            look_far(&w, view->others + start, view->others + view->ends[part], &choice);
        }
    }
    const float pace = fabsf(choice.pace);
    const motes_xz wish = self->preferred_velocity;
    motes_xz v = xz_within(xz_along(xz_scale(wish, pace), xz_right(wish), choice.dodge), w.speed);
    v = along_wall(&w, keep_distance(&w, v, &choice.blocker), pace);

    /* When it has seen no one, nothing can make it waver. */
    const float inertia =
        choice.pace > 0 ? MOTES_INERTIA / (MOTES_INERTIA + w.rate * batch->dt) : 0;
    v = xz_within(off_walls(&w, xz_along(v, xz_sub(self->velocity, v), inertia)), w.top_speed);
    const motes_xz change = xz_sub(v, self->velocity);
    const float most_change =
        w.gait->max_acceleration * (batch->dt * self->time_scale) * self->time_scale;
    v = never_overlap(&w, xz_along(v, change, share_no_longer_than(change, most_change) - 1));

    /* Adding 0 drops the sign of a zero, which depends on the other lanes of a vector. */
    choice.velocity = xz_add(v, xz(0, 0));
    choice.impatience = next_impatience(&w, v, pace);
    batch->choices[batch->self[lane]] = choice;
}

static void kernel_walk(motes_walker_batch *batch, uint32_t first, const motes_party_view *view) {
    for (uint32_t lane = first; lane < first + MOTES_PARTY && lane < batch->count; lane++) {
        walk_lane(batch, lane, view);
    }
}

#endif
