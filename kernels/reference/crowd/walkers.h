/* Walkers on their way to and from their rows, and within the triangles that they stand on. */
#ifndef MOTES_KERNELS_REFERENCE_CROWD_WALKERS_H
#define MOTES_KERNELS_REFERENCE_CROWD_WALKERS_H

#include "kernels/walkers.h"

static motes_xz xz_at(const float *const columns[2], uint32_t i) {
    return xz(columns[0][i], columns[1][i]);
}

static motes_xz lean_into_turn(const motes_walker_columns *w, const motes_walker_goals *g,
                               uint32_t i, motes_xz way, float distance) {
    const float slowed =
        motes_max(1 - w->ground_speed[i] / motes_max(w->preferred_speed[i], 1e-6f), 0);
    const motes_xz beyond = xz_sub(xz_at(g->corners[1], i), xz_at(g->corners[0], i));
    const float lean = MOTES_LEANING * slowed * xz_cross(way, beyond) /
                       motes_max(distance * xz_length(beyond), 1e-12f);
    return xz_scale(xz_along(way, xz_right(way), lean), 1 / sqrtf(1 + lean * lean));
}

static void mark_for_review(const motes_walker_columns *w, const motes_walker_goals *g, uint32_t i,
                            float distance, float time, motes_walker_summary *summary) {
    if (distance < motes_max(g->speed * time, g->radius * 0.25f)) {
        motes_set_bit(summary->on_corner, i);
    }
    if (((g->turn + motes_word_at(w->id, i)) & g->review_mask) == 0) {
        motes_set_bit(summary->due, i);
    }
}

/* From a walker to the next corner of its route, or to its goal if it has no route. */
static motes_xz way_ahead(const motes_walker_columns *w, const motes_walker_goals *g, uint32_t i,
                          motes_xz at, bool is_routed) {
    const bool has_corners = motes_word_at(w->progress, i) & MOTES_CORNER_COUNT;
    const motes_xz way = !is_routed    ? xz_sub(xz_at(g->goal, i), at)
                         : has_corners ? xz_sub(xz_at(g->corners[0], i), xz_sub(at, g->origin))
                                       : xz(0, 0);
    return xz(way.x * w->steered[0], way.z * w->steered[1]);
}

/* The velocity that its goal asks for, in its own time. */
static motes_xz make_for_goal(const motes_walker_columns *w, const motes_walker_goals *g,
                              uint32_t i, motes_walker *row, motes_xz *stop,
                              motes_walker_summary *summary) {
    const uint32_t progress = motes_word_at(w->progress, i),
                   corners = progress & MOTES_CORNER_COUNT;
    const bool is_routed = g->clearance && (progress & MOTES_ON_SURFACE);
    const motes_xz at = xz_of(row->position);
    motes_xz way = way_ahead(w, g, i, at, is_routed);
    const float distance = xz_length(way), time = g->dt * row->time_scale;
    const bool is_goal = !is_routed || (progress & (MOTES_CORNER_COUNT | MOTES_ROUTE_ENDS)) ==
                                           (MOTES_ONE_CORNER | MOTES_ROUTE_ENDS);
    const bool is_passing = g->waypoint && motes_word_at(g->waypoint, i) != g->last_waypoint;
    const bool stops = is_goal && !is_passing;
    const bool is_last_leg = !is_passing && (!is_routed || (progress & MOTES_ROUTE_ENDS));
    const bool is_settled = is_last_leg && (progress & MOTES_SETTLED);
    const bool rests = is_settled || (stops && distance <= g->radius), moves = row->time_scale > 0;
    if (moves && is_routed && corners) {
        mark_for_review(w, g, i, distance, time, summary);
    }
    if (moves &&
        ((rests && g->goal_state[i] == 0) || (is_goal && is_passing && distance <= g->reach))) {
        motes_set_bit(summary->at_goal, i);
    }
    if (is_last_leg) {
        *stop = is_routed ? xz_add(xz_at(g->corners[2], i), g->origin) : xz_add(at, way);
    }
    row->impatience = rests ? MOTES_AT_REST : row->impatience;
    if (is_routed && corners > MOTES_ONE_CORNER && distance < g->radius * MOTES_LEANING_REACH) {
        way = lean_into_turn(w, g, i, way, distance);
    }
    const float speed = w->preferred_speed[i] * (is_settled ? MOTES_CREEP : 1);
    const float ahead = speed * (stops ? motes_max(g->braking_time, time) : time);
    return xz_scale(way, speed / motes_max(motes_max(distance, ahead), 1e-6f));
}

static void kernel_describe_walkers(const motes_walker_columns *w, const motes_walker_goals *g,
                                    motes_walker *rows, motes_walker_summary *summary) {
    summary->sights = 0;
    for (uint32_t i = 0, count = 0; i < w->count; i++) {
        if (motes_bit(w->skipped, i)) {
            continue;
        }
        const uint32_t progress = motes_word_at(w->progress, i);
        const float scale = w->time_scale[i], radius = motes_lane(w->radius, i),
                    least = g->least_sight + radius;
        motes_walker *row = &rows[count];
        *row = (motes_walker){.position = VEC3_AT(w->x, i),
                              .radius = radius,
                              .velocity = xz_scale(xz(w->v[0][i], w->v[2][i]), scale),
                              .impatience = w->impatience[i],
                              .time_scale = scale,
                              .owner = g->owner + (progress & MOTES_FOOTING),
                              .sight = w->sight[i] > 0 ? motes_max(w->sight[i], least) : 2 * least,
                              .pace = w->pace[i],
                              .dodge = w->dodge[i]};
        motes_xz wish = xz_at(g->wish, i), stop = {INFINITY, INFINITY};
        if (g->goal[0]) {
            wish = xz_add(wish, make_for_goal(w, g, i, row, &stop, summary));
        }
        wish = xz_scale(xz(wish.x * w->steered[0], wish.z * w->steered[1]), scale);
        row->preferred_velocity = xz_add(wish, xz(0, 0));
        row->impatience = wish.x == 0 && wish.z == 0 ? MOTES_AT_REST : row->impatience;
        if (g->clearance && (progress & MOTES_ON_SURFACE) &&
            g->clearance[i] < g->top_speed * g->dt * scale) {
            motes_set_bit(summary->near_edge, i);
        }
        VEC3_PUT(summary->columns, count, row->position);
        summary->columns[3][count] = stop.x;
        summary->columns[4][count++] = stop.z;
        summary->sights += motes_word_at(&row->sight, 0) >> MOTES_SIGHT_SHIFT;
    }
}

static void kernel_take_choices(const motes_walker_columns *w, const motes_walker_choice *choices,
                                uint64_t *blocked) {
    for (uint32_t i = 0; i < w->count; i++) {
        const motes_walker_choice *choice = motes_bit(w->skipped, i) ? NULL : choices++;
        if (!choice || !(w->time_scale[i] > 0)) {
            continue;
        }
        const uint32_t progress = motes_word_at(w->progress, i);
        const motes_xz own = xz_scale(choice->velocity, 1 / w->time_scale[i]);
        const motes_xz v = {own.x * w->steered[0] + 0.0f, own.z * w->steered[1] + 0.0f};
        const float speed = xz_length(v);
        if (speed > w->preferred_speed[i] * MOTES_TURNING_SPEED + 1e-6f && speed < INFINITY) {
            w->heading[0][i] = v.x * (1 / speed);
            w->heading[2][i] = v.z * (1 / speed);
        }
        VEC3_PUT(w->v, i, xz_at_height(v, progress & MOTES_FOOTING ? 0 : w->v[1][i]));
        w->sight[i] = choice->sight;
        w->pace[i] = choice->pace;
        w->dodge[i] = choice->dodge;
        w->impatience[i] = progress & MOTES_SETTLED ? w->impatience[i] : choice->impatience;
        if ((progress & MOTES_SETTLED) || choice->blocker != MOTES_NO_WALKER) {
            motes_set_bit(blocked, i);
        }
    }
}

static void kernel_stay_on_surface(const motes_surface_strides *s, uint64_t *done) {
    const motes_state *state = &s->state;
    for (uint32_t i = 0; i < s->count; i++) {
        const uint32_t index = motes_word_at(s->triangle, i);
        const float dt = motes_lane(s->dt, i);
        if (!(motes_word_at(s->progress, i) & MOTES_ON_SURFACE) || index >= s->triangle_count ||
            !(dt > 0) || !(state->v[1][i] <= s->take_off)) {
            continue;
        }
        const motes_nav_triangle *t = &s->triangles[index];
        const motes_xz end = xz_of(VEC3_AT(state->x, i)), at = xz_sub(end, xz_of(s->origin));
        if (motes_side_of(t, 0, at) >= 0 && motes_side_of(t, 1, at) >= 0 &&
            motes_side_of(t, 2, at) >= 0) {
            state->x[1][i] = (motes_height_in(t, at) + s->origin.y) + motes_lane(s->radius, i);
            state->v[1][i] = (state->x[1][i] - state->start[1][i]) / dt;
            s->clearance[i] =
                motes_max(s->clearance[i] - xz_distance(end, xz_of(VEC3_AT(state->start, i))), 0);
            motes_set_bit(done, i);
        }
    }
}

#endif
