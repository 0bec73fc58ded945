/* Walkers on their way to and from their rows, and within the triangles that they stand on. */
#ifndef MOTES_KERNELS_VECTOR_CROWD_WALKERS_H
#define MOTES_KERNELS_VECTOR_CROWD_WALKERS_H

#include "kernels/vector/v2.h"
#include "kernels/vector/vec3.h"
#include "kernels/walkers.h"

VECTOR v2 v2_load(const float *const columns[2], uint32_t i) {
    return (v2){v_load(columns[0] + i), v_load(columns[1] + i)};
}

VECTOR v2 v2_select(vf mask, v2 yes, v2 no) {
    return (v2){v_select(mask, yes.x, no.x), v_select(mask, yes.z, no.z)};
}

VECTOR v2 steered_part(const motes_walker_columns *w, v2 a) {
    return (v2){v_mul(a.x, v_set(w->steered[0])), v_mul(a.z, v_set(w->steered[1]))};
}

VECTOR vf has_bits(vi word, uint32_t bits) {
    return vi_less(vi_set(0), vi_and(word, vi_set(bits)));
}

VECTOR void add_lanes(uint64_t *mask, uint32_t i, uint32_t lanes) {
    mask[i / 64] |= (uint64_t)lanes << i % 64;
}

VECTOR uint32_t kept_lanes(const motes_walker_columns *w, uint32_t i) {
    return ~(uint32_t)(w->skipped[i / 64] >> i % 64) & lanes_below(w->count, i);
}

/* The row of each kept lane, counting from `first`. The others get a row of one that is kept. */
VECTOR void number_rows(uint32_t first, uint32_t kept, uint32_t rows[LANES]) {
    const vi ranks = vi_of(v_and(v_mask(kept), v_unpack(v_of(vi_lane_numbers()), kept)));
    vi_store(rows, vi_add(vi_set(first), ranks));
}

VECTOR v2 lean_into_turn(const motes_walker_columns *w, const motes_walker_goals *g, uint32_t i,
                         v2 way, vf distance) {
    const vf usual = v_max(v_load(w->preferred_speed + i), v_set(1e-6f));
    const vf slowed = v_max(v_sub(v_set(1), v_div(v_load(w->ground_speed + i), usual)), v_zero());
    const v2 beyond = v2_sub(v2_load(g->corners[1], i), v2_load(g->corners[0], i));
    const vf lean = v_div(v_mul(v_mul(v_set(MOTES_LEANING), slowed), v2_cross(way, beyond)),
                          v_max(v_mul(distance, v_sqrt(v2_dot(beyond, beyond))), v_set(1e-12f)));
    return v2_scale(v2_along(way, v2_right(way), lean),
                    v_div(v_set(1), v_sqrt(v_add(v_set(1), v_mul(lean, lean)))));
}

typedef struct goal_lanes {
    v2 wish, stop;
    vf rests;
} goal_lanes;

VECTOR goal_lanes make_for_goal(const motes_walker_columns *w, const motes_walker_goals *g,
                                uint32_t i, uint32_t kept, motes_walker_summary *summary) {
    const vi progress = vi_load(w->progress + i),
             corners = vi_and(progress, vi_set(MOTES_CORNER_COUNT));
    const v2 at = {v_load(w->x[0] + i), v_load(w->x[2] + i)};
    const vf is_routed = g->clearance ? has_bits(progress, MOTES_ON_SURFACE) : v_zero();
    const vf has_corner = v_and(is_routed, vi_less(vi_set(0), corners)),
             scale = v_load(w->time_scale + i);
    v2 way = v2_sub(v2_load(g->goal, i), at);
    if (g->clearance) {
        const v2 to_corner = v2_sub(v2_load(g->corners[0], i), v2_sub(at, v2_set(g->origin)));
        way = v2_select(is_routed,
                        (v2){v_and(has_corner, to_corner.x), v_and(has_corner, to_corner.z)}, way);
    }
    way = steered_part(w, way);
    const vf distance = v_sqrt(v2_dot(way, way)), time = v_mul(v_set(g->dt), scale),
             all = v_mask(ALL_LANES);
    const vf ends = vi_equal(vi_and(progress, vi_set(MOTES_CORNER_COUNT | MOTES_ROUTE_ENDS)),
                             vi_set(MOTES_ONE_CORNER | MOTES_ROUTE_ENDS));
    const vf is_goal = v_or(v_unless(is_routed, all), ends);
    const vf is_last =
        g->waypoint ? vi_equal(vi_load(g->waypoint + i), vi_set(g->last_waypoint)) : all;
    const vf stops = v_and(is_goal, is_last);
    const vf is_last_leg =
        v_and(is_last, v_or(v_unless(is_routed, all), has_bits(progress, MOTES_ROUTE_ENDS)));
    const vf is_settled = v_and(is_last_leg, has_bits(progress, MOTES_SETTLED));
    const vf rests = v_or(is_settled, v_and(stops, v_at_most(distance, v_set(g->radius))));
    const uint32_t moving = kept & v_bits(v_less(v_zero(), scale));
    const vf passes = v_and(v_unless(stops, is_goal), v_at_most(distance, v_set(g->reach)));
    add_lanes(summary->at_goal, i,
              moving &
                  v_bits(v_or(v_and(rests, v_equal(v_load(g->goal_state + i), v_zero())), passes)));
    v2 stop = {v_add(at.x, way.x), v_add(at.z, way.z)};
    if (g->clearance) {
        const v2 end = v2_load(g->corners[2], i);
        stop = v2_select(is_routed,
                         (v2){v_add(end.x, v_set(g->origin.x)), v_add(end.z, v_set(g->origin.z))},
                         stop);
        const uint32_t following = moving & v_bits(has_corner);
        const vi turn = vi_and(vi_add(vi_set(g->turn), vi_load(w->id + i)), vi_set(g->review_mask));
        add_lanes(summary->on_corner, i,
                  following & v_bits(v_less(distance, v_max(v_mul(v_set(g->speed), time),
                                                            v_set(g->radius * 0.25f)))));
        add_lanes(summary->due, i, following & vi_same(turn, vi_set(0)));
        const vf leans = v_and(v_and(is_routed, vi_less(vi_set(MOTES_ONE_CORNER), corners)),
                               v_less(distance, v_set(g->radius * MOTES_LEANING_REACH)));
        way = v2_select(leans, lean_into_turn(w, g, i, way, distance), way);
    }
    const vf speed =
        v_mul(v_load(w->preferred_speed + i), v_select(is_settled, v_set(MOTES_CREEP), v_set(1)));
    const vf ahead = v_mul(speed, v_select(stops, v_max(v_set(g->braking_time), time), time));
    return (goal_lanes){v2_scale(way, v_div(speed, v_max(v_max(distance, ahead), v_set(1e-6f)))),
                        v2_select(is_last_leg, stop, (v2){v_set(INFINITY), v_set(INFINITY)}),
                        rests};
}

static void kernel_describe_walkers(const motes_walker_columns *w, const motes_walker_goals *g,
                                    motes_walker *rows, motes_walker_summary *summary) {
    const size_t stride = sizeof *rows / sizeof(float);
    vi sights = vi_set(0);
    for (uint32_t i = 0, count = 0; i < w->count; i += LANES) {
        const uint32_t kept = kept_lanes(w, i);
        const vi progress = vi_load(w->progress + i);
        const vf scale = v_load(w->time_scale + i), radius = v_lanes(w->radius, i),
                 least = v_add(v_set(g->least_sight), radius);
        goal_lanes goal = {v2_load(g->wish, i), {v_set(INFINITY), v_set(INFINITY)}, v_zero()};
        if (g->goal[0]) {
            const v2 beside = goal.wish;
            goal = make_for_goal(w, g, i, kept, summary);
            goal.wish = (v2){v_add(beside.x, goal.wish.x), v_add(beside.z, goal.wish.z)};
        }
        const v2 wish = v2_scale(steered_part(w, goal.wish), scale);
        const vf rests =
            v_or(goal.rests, v_and(v_equal(wish.x, v_zero()), v_equal(wish.z, v_zero())));
        if (g->clearance) {
            const vf is_near =
                v_less(v_load(g->clearance + i), v_mul(v_set(g->top_speed * g->dt), scale));
            add_lanes(summary->near_edge, i,
                      kept & v_bits(v_and(has_bits(progress, MOTES_ON_SURFACE), is_near)));
        }
        const vf old_sight = v_load(w->sight + i);
        const vf sight =
            v_select(v_less(v_zero(), old_sight), v_max(old_sight, least), v_add(least, least));
        const v3 x = v3_load(w->x[0] + i, w->x[1] + i, w->x[2] + i);
        const vf owner = v_of(vi_add(vi_set(g->owner), vi_and(progress, vi_set(MOTES_FOOTING))));
        uint32_t index[LANES];
        number_rows(count, kept, index);
        v_store_quads(&rows->position.x, stride, index, kept, (const vf[4]){x.x, x.y, x.z, radius});
        v_store_quads(&rows->velocity.x, stride, index, kept,
                      (const vf[4]){v_mul(v_load(w->v[0] + i), scale),
                                    v_mul(v_load(w->v[2] + i), scale), v_add(wish.x, v_zero()),
                                    v_add(wish.z, v_zero())});
        v_store_quads(
            &rows->impatience, stride, index, kept,
            (const vf[4]){v_select(rests, v_set(MOTES_AT_REST), v_load(w->impatience + i)), scale,
                          owner, sight});
        v_store_quads(&rows->pace, stride, index, kept,
                      (const vf[4]){v_load(w->pace + i), v_load(w->dodge + i), v_zero(), v_zero()});
        const vf columns[5] = {x.x, x.y, x.z, goal.stop.x, goal.stop.z};
        for (size_t c = 0; c < 5; c++) {
            v_store(summary->columns[c] + count, v_pack(columns[c], kept));
        }
        sights = vi_add(sights, vi_right(vi_of(v_and(v_mask(kept), sight)), MOTES_SIGHT_SHIFT));
        count += motes_count_bits(kept);
    }
    uint32_t sums[LANES];
    vi_store(sums, sights);
    summary->sights = 0;
    for (uint32_t lane = 0; lane < LANES; lane++) {
        summary->sights += sums[lane];
    }
}

static void kernel_take_choices(const motes_walker_columns *w, const motes_walker_choice *choices,
                                uint64_t *blocked) {
    const size_t stride = sizeof *choices / sizeof(float);
    for (uint32_t i = 0, count = 0; i < w->count; i += LANES) {
        const uint32_t kept = kept_lanes(w, i);
        if (!kept) {
            continue;
        }
        uint32_t index[LANES];
        number_rows(count, kept, index);
        count += motes_count_bits(kept);
        const quad choice = load_quad(&choices->velocity, stride, index),
                   view = load_quad(&choices->sight, stride, index);
        const vi progress = vi_load(w->progress + i);
        const vf scale = v_load(w->time_scale + i),
                 moves = v_and(v_mask(kept), v_less(v_zero(), scale));
        const v2 own =
            steered_part(w, v2_scale((v2){choice.part.x, choice.part.y}, v_div(v_set(1), scale)));
        const v2 v = {v_add(own.x, v_zero()), v_add(own.z, v_zero())};
        const vf speed = v_sqrt(v2_dot(v, v)), is_settled = has_bits(progress, MOTES_SETTLED);
        const vf least =
            v_add(v_mul(v_load(w->preferred_speed + i), v_set(MOTES_TURNING_SPEED)), v_set(1e-6f));
        const vf turns = v_and(moves, v_and(v_less(least, speed), v_less(speed, v_set(INFINITY))));
        const v2 heading = v2_scale(v, v_div(v_set(1), speed));
        v_store_where(turns, w->heading[0] + i, heading.x);
        v_store_where(turns, w->heading[2] + i, heading.z);
        v_store_where(moves, w->v[0] + i, v.x);
        v_store_where(v_and(moves, has_bits(progress, MOTES_FOOTING)), w->v[1] + i, v_zero());
        v_store_where(moves, w->v[2] + i, v.z);
        v_store_where(moves, w->sight + i, view.part.x);
        v_store_where(moves, w->pace + i, view.part.y);
        v_store_where(moves, w->dodge + i, view.part.z);
        v_store_where(v_unless(is_settled, moves), w->impatience + i, choice.part.z);
        add_lanes(blocked, i,
                  v_bits(moves) &
                      (v_bits(is_settled) | ~vi_same(vi_of(choice.last), vi_set(MOTES_NO_WALKER))));
    }
}

VECTOR vf is_within_edge(v2 from, v2 to, v2 point) {
    return v_at_most(v_zero(), v2_cross(v2_sub(to, from), v2_sub(point, from)));
}

static void kernel_stay_on_surface(const motes_surface_strides *s, uint64_t *done) {
    const motes_state *state = &s->state;
    const size_t stride = sizeof *s->triangles / sizeof(float);
    const float *words = &s->triangles->corners[0].x;
    for (uint32_t i = 0; i < s->count; i++) {
        v_prefetch((uintptr_t)words +
                   (uintptr_t)motes_word_at(s->triangle, i) * sizeof *s->triangles);
    }
    for (uint32_t i = 0; i < s->count; i += LANES) {
        const vi triangle = vi_load(s->triangle + i);
        const vf dt = v_lanes(s->dt, i),
                 is_real = v_unless(vi_less(triangle, vi_set(0)),
                                    vi_less(triangle, vi_set(s->triangle_count)));
        const vf stands = v_and(
            v_and(has_bits(vi_load(s->progress + i), MOTES_ON_SURFACE),
                  v_and(is_real, v_mask(lanes_below(s->count, i)))),
            v_and(v_less(v_zero(), dt), v_at_most(v_load(state->v[1] + i), v_set(s->take_off))));
        uint32_t index[LANES];
        vi_store(index, vi_and(triangle, vi_of(stands)));
        const quad p = load_quad(words, stride, index), q = load_quad(words + 4, stride, index),
                   r = load_quad(words + 8, stride, index);
        const v2 a = {p.part.x, p.part.z}, b = {p.last, q.part.y}, c = {q.part.z, r.part.x};
        const v2 end = {v_load(state->x[0] + i), v_load(state->x[2] + i)},
                 at = v2_sub(end, v2_set(xz_of(s->origin)));
        const vf stays = v_and(v_and(stands, is_within_edge(a, b, at)),
                               v_and(is_within_edge(b, c, at), is_within_edge(c, a, at)));
        const vf plane = v_add(p.part.y, v2_dot((v2){r.part.y, r.part.z}, v2_sub(at, a)));
        const vf ground = v_min(v_max(plane, v_min(v_min(p.part.y, q.part.x), q.last)),
                                v_max(v_max(p.part.y, q.part.x), q.last));
        const vf y = v_add(v_add(ground, v_set(s->origin.y)), v_lanes(s->radius, i));
        const v2 way = v2_sub(end, (v2){v_load(state->start[0] + i), v_load(state->start[2] + i)});
        v_store_where(stays, state->x[1] + i, y);
        v_store_where(stays, state->v[1] + i, v_div(v_sub(y, v_load(state->start[1] + i)), dt));
        v_store_where(stays, s->clearance + i,
                      v_max(v_sub(v_load(s->clearance + i), v_sqrt(v2_dot(way, way))), v_zero()));
        add_lanes(done, i, v_bits(stays));
    }
}

#endif
