/* Newton's method on a shot's direction, from a ring of first guesses that all fly in one batch. */
#include "query/aim_search.h"

#include "world/state.h"

enum {
    GUESSES = 16,
    PATHS = 3, /* of a guess: its own, and one nudged to each side */
    MAX_ROUNDS = 32,
    PATIENCE = 3 /* rounds in a row without a closer miss */
};

/* Angles, in radians. */
#define NUDGE (1.0f / 256)
#define MOST_TURN 0.3f
#define RING_COSINE 0.92387953f
#define RING_SINE 0.38268343f

typedef struct guess {
    motes_vec3 way, sides[2]; /* at right angles, and of length 1 */
    float least_miss;
    int idle_rounds;

    /* At the closest approach of the latest flight. */
    float miss;
    double steps;
    motes_vec3 to_target, travel, shifts[2];
} guess;

typedef struct search {
    motes_throws *throws;
    motes_vec3 origin, target;
    float speed;
    uint32_t count;
    guess guesses[GUESSES];
} search;

static motes_vec3 side_of(motes_vec3 way) {
    return vec3_unit(vec3_cross(way, fabsf(way.y) < 0.5f ? vec3(0, 1, 0) : vec3(1, 0, 0)));
}

/* Around the upright plane through the target. */
static void make_ring(search *s) {
    const float *gravity = s->throws->constants.gravity;
    motes_vec3 way = vec3_unit(vec3_sub(s->target, s->origin));
    motes_vec3 normal = vec3_unit(vec3_cross(way, vec3(gravity[0], gravity[1], gravity[2])));
    normal = vec3_length(normal) > 0 ? normal : side_of(way);
    for (s->count = 0; s->count < GUESSES; s->count++) {
        s->guesses[s->count] = (guess){.way = way, .least_miss = INFINITY};
        way =
            vec3_unit(vec3_along(vec3_scale(way, RING_COSINE), vec3_cross(normal, way), RING_SINE));
    }
}

static void launch(search *s) {
    motes_vec3 origins[GUESSES * PATHS], velocities[GUESSES * PATHS];
    for (uint32_t lane = 0; lane < s->count * PATHS; lane++) {
        guess *g = &s->guesses[lane / PATHS];
        motes_vec3 way = g->way;
        if (lane % PATHS == 0) {
            g->sides[0] = side_of(way);
            g->sides[1] = vec3_cross(way, g->sides[0]);
            g->miss = INFINITY;
        } else {
            way = vec3_unit(vec3_along(way, g->sides[lane % PATHS - 1], NUDGE));
        }
        origins[lane] = s->origin;
        velocities[lane] = vec3_scale(way, s->speed);
    }
    motes_throws_launch(s->throws, s->count * PATHS, origins, velocities);
}

static motes_vec3 travel_of(const motes_state *state, uint32_t lane) {
    return vec3_sub(VEC3_AT(state->x, lane), VEC3_AT(state->start, lane));
}

static void note_approach(search *s, uint32_t index, uint32_t step) {
    const motes_state *state = &s->throws->batch.state;
    guess *g = &s->guesses[index];
    uint32_t lane = index * PATHS;
    motes_vec3 start = VEC3_AT(state->start, lane), travel = travel_of(state, lane);
    float share = vec3_dot(vec3_sub(s->target, start), travel) / vec3_dot(travel, travel);
    share = motes_min(motes_max(share, 0), 1);
    motes_vec3 nearest = vec3_along(start, travel, share), to_target = vec3_sub(s->target, nearest);
    float miss = vec3_length(to_target);
    if (!(miss < g->miss)) {
        return;
    }
    g->miss = miss;
    g->steps = step + (double)share;
    g->to_target = to_target;
    g->travel = travel;
    for (uint32_t side = 0; side < 2; side++) {
        lane++;
        g->shifts[side] = vec3_sub(
            vec3_along(VEC3_AT(state->start, lane), travel_of(state, lane), share), nearest);
    }
}

/* Solves shifts . turns + travel * time = to_target. Returns whether to fly the guess again. */
static bool turn(guess *g) {
    g->idle_rounds = g->miss < 0.99f * g->least_miss ? 0 : g->idle_rounds + 1;
    g->least_miss = motes_min(g->miss, g->least_miss);
    motes_vec3 first = vec3_cross(g->shifts[1], g->travel);
    motes_vec3 second = vec3_cross(g->travel, g->shifts[0]);
    motes_vec3 change =
        vec3_scale(vec3_along(vec3_scale(g->sides[0], vec3_dot(g->to_target, first)), g->sides[1],
                              vec3_dot(g->to_target, second)),
                   NUDGE / vec3_dot(g->shifts[0], first));
    float angle = vec3_length(change);
    float most = MOST_TURN / (float)(1 << g->idle_rounds);
    g->way = vec3_unit(vec3_along(g->way, change, motes_min(most / angle, 1)));
    return isfinite(angle) && g->idle_rounds < PATIENCE;
}

static void keep_shot(motes_aim *aim, motes_vec3 velocity, double time) {
    if (aim->shots == 0 || time < aim->flat_time) {
        aim->flat = velocity;
        aim->flat_time = time;
    }
    if (time > aim->lob_time) {
        aim->lob = velocity;
        aim->lob_time = time;
    }
    aim->shots = 1;
}

motes_aim motes_aim_search(motes_throws *throws, motes_vec3 origin, motes_vec3 target,
                           float speed) {
    search s = {.throws = throws, .origin = origin, .target = target, .speed = speed};
    float tolerance = 2e-5f * vec3_length(vec3_sub(target, origin)) + 2e-6f * vec3_length(target);
    motes_aim aim = {0};
    make_ring(&s);
    for (int round = 0; round < MAX_ROUNDS && s.count > 0; round++) {
        launch(&s);
        for (uint32_t step = 0; step < throws->def.steps; step++) {
            motes_throws_step(throws);
            for (uint32_t index = 0; index < s.count; index++) {
                note_approach(&s, index, step);
            }
        }
        uint32_t left = 0;
        for (uint32_t index = 0; index < s.count; index++) {
            guess *g = &s.guesses[index];
            if (g->miss <= tolerance) {
                keep_shot(&aim, vec3_scale(g->way, speed),
                          g->steps * motes_clock_dt(&throws->world->context.clock));
            } else if (turn(g)) {
                s.guesses[left++] = *g;
            }
        }
        s.count = left;
    }
    /* Several guesses end on each shot. */
    if (vec3_length(vec3_sub(aim.lob, aim.flat)) > NUDGE * speed) {
        aim.shots = 2;
        return aim;
    }
    return (motes_aim){.shots = aim.shots, .flat = aim.flat, .flat_time = aim.flat_time};
}
