#include "step/rules/rebound.h"

#include "step/collide/collide.h"
#include "step/deaths.h"

enum {
    LANES = MOTES_GROUP /* births leave little room on the stack */
};

static float whole_step(const motes_ruled_slots *slots, size_t slot) {
    return slots->constants->dt * motes_last_scale(&slots->emitter->pool, slot);
}

static bool hit_moving(const motes_ruled_slots *slots, const motes_impact *impact) {
    return slots->plan->colliders[impact->collider].placed.surface.moving;
}

/* A sweep times the impact along a chord, but the bounce is that of the parabola. */
static float seconds_after(const motes_impact *impact, float pull, float dt, float lead,
                           float along_chord) {
    const float at_end = vec3_dot(impact->velocity, impact->normal) - pull * lead * dt;
    const float depth = (0.5f * pull * dt - at_end) * along_chord;
    const float speeds = sqrtf(motes_max(at_end * at_end + 2 * pull * depth, 0)) - at_end;
    return depth > 0 && speeds > 0 ? motes_min(2 * depth / speeds, dt) : along_chord;
}

motes_rebound motes_rebound_of(const motes_ruled_slots *slots, size_t slot) {
    const motes_pool *pool = &slots->emitter->pool;
    const motes_step_constants *constants = slots->constants;
    const motes_impact *impact = motes_pool_impact(pool, slot);
    motes_rebound r = {.incoming = impact->velocity,
                       .outgoing = VEC3_AT(pool->column + MOTES_C_V, slot)};
    if (motes_solver_has_moved(slots->emitter) || pool->column[MOTES_C_WALKED]) {
        return r;
    }
    const bool is_killed = motes_bit(pool->dead, slot);
    const bool varies =
        constants->has_fields || constants->has_rule_force || pool->column[MOTES_C_FORCE];
    const float *gravity = constants->gravity;
    r.acceleration =
        varies && !is_killed ? impact->acceleration : vec3(gravity[0], gravity[1], gravity[2]);
    const float whole = whole_step(slots, slot), lead = constants->method->lead;
    const float dt = slots->dt ? slots->dt[slot - slots->first] : whole;
    const float pull = vec3_dot(r.acceleration, impact->normal);
    r.seconds = motes_min(impact->share_left * whole, dt);
    if (!hit_moving(slots, impact)) {
        r.seconds = seconds_after(impact, pull, dt, lead, r.seconds);
    }
    r.gain = vec3_scale(r.acceleration, r.seconds + lead * dt);
    r.incoming = vec3_sub(impact->velocity, r.gain);
    if (!is_killed && motes_pool_word(pool, MOTES_C_STUCK_TO, slot) == 0) {
        /* A surface that it has come to rest on bears its part of the force. */
        const bool rests = fabsf(vec3_dot(impact->rebound, impact->normal)) <=
                           1e-5f * vec3_largest(impact->velocity);
        r.outgoing = vec3_along(vec3_sub(impact->rebound, r.gain), impact->normal,
                                rests ? vec3_dot(r.gain, impact->normal) : 0);
    }
    return r;
}

bool motes_can_resume(const motes_ruled_slots *slots, size_t slot) {
    const motes_pool *pool = &slots->emitter->pool;
    return !motes_solver_has_moved(slots->emitter) && !pool->column[MOTES_C_WALKED] &&
           !hit_moving(slots, motes_pool_impact(pool, slot));
}

/* They go on as newborn particles do, which also take only the end of a step. */
typedef struct resumed {
    motes_batch batch;
    size_t slots[LANES];
    float x[3][LANES], v[3][LANES], start[3][LANES], acceleration[3][LANES];
    float dt[LANES], whole_dt[LANES], radius[LANES];
    float stuck_to[LANES], beneath[LANES], instance[LANES];
    float kill_moment[LANES], kill_velocity[3][LANES];
    motes_impact impacts[LANES];
} resumed;

static void begin(resumed *r, const motes_ruled_slots *slots) {
    float *const *column = slots->emitter->pool.column;
    memset(r, 0, offsetof(resumed, impacts));
    r->batch = (motes_batch){
        .step = slots->step,
        .state = {{r->x[0], r->x[1], r->x[2]},
                  {r->v[0], r->v[1], r->v[2]},
                  {r->start[0], r->start[1], r->start[2]}},
        .dt = {r->dt, true},
        .radius = {r->radius, true},
        .stuck_to = column[MOTES_C_STUCK_TO] ? r->stuck_to : NULL,
        .beneath = column[MOTES_C_BENEATH] ? r->beneath : NULL,
        .instance = column[MOTES_C_INSTANCE] ? r->instance : NULL,
        .whole_dt = r->whole_dt,
        .newborn = true,
        .impacts = r->impacts,
        .kills = {r->kill_moment, {r->kill_velocity[0], r->kill_velocity[1], r->kill_velocity[2]}}};
}

static void take_up(resumed *r, const motes_ruled_slots *slots, size_t slot) {
    const motes_pool *pool = &slots->emitter->pool;
    const motes_rebound rebound = motes_rebound_of(slots, slot);
    const motes_vec3 from = VEC3_AT(pool->column + MOTES_C_X, slot),
                     velocity = VEC3_AT(pool->column + MOTES_C_V, slot);
    const float seconds = rebound.seconds;
    const uint32_t i = r->batch.count++;
    r->slots[i] = slot;
    VEC3_PUT(r->start, i, from);
    VEC3_PUT(r->x, i,
             vec3_along(from, vec3_along(velocity, rebound.acceleration, 0.5f * seconds), seconds));
    VEC3_PUT(r->v, i, vec3_add(velocity, rebound.gain));
    VEC3_PUT(r->acceleration, i, rebound.acceleration);
    r->dt[i] = seconds;
    r->whole_dt[i] = whole_step(slots, slot);
    /* The colliders were culled for no larger a radius, and meet a new one in the next step. */
    r->radius[i] =
        motes_min(motes_pool_value(pool, MOTES_C_RADIUS, slot), slots->constants->max_radius);
    motes_set_word(r->beneath, i, motes_pool_word(pool, MOTES_C_BENEATH, slot));
    motes_set_word(r->instance, i, motes_pool_word(pool, MOTES_C_INSTANCE, slot));
    r->impacts[i] = *motes_pool_impact(pool, slot);
    r->impacts[i].rebound = VEC3_AT(r->v, i);
    motes_set_bit(r->batch.impacted, i); /* so that the first impact stays on record */
}

static void put_back(resumed *r, const motes_ruled_slots *slots, uint32_t i) {
    motes_pool *pool = &slots->emitter->pool;
    const size_t slot = r->slots[i];
    if (motes_bit(r->batch.killed, i)) {
        motes_note_kill(slots->emitter, slot, &r->batch, i, slots->is_last);
        pool->column[MOTES_C_KILL_MOMENT][slot] = r->kill_moment[i];
    }
    VEC3_PUT(pool->column + MOTES_C_X, slot, VEC3_AT(r->x, i));
    VEC3_PUT(pool->column + MOTES_C_V, slot, VEC3_AT(r->v, i));
    *motes_pool_impact(pool, slot) = r->impacts[i];
    if (r->batch.stuck_to) {
        motes_set_word(pool->column[MOTES_C_STUCK_TO], slot, motes_word_at(r->stuck_to, i));
    }
    if (r->batch.beneath) {
        motes_set_word(pool->column[MOTES_C_BENEATH], slot, motes_word_at(r->beneath, i));
    }
}

MOTES_OWN_FRAME void motes_resume(const motes_ruled_slots *slots, size_t first,
                                  const uint64_t lanes[MOTES_BATCH_WORDS]) {
    uint64_t left[MOTES_BATCH_WORDS];
    memcpy(left, lanes, sizeof left);
    while (motes_any_lane(left)) {
        resumed r;
        begin(&r, slots);
        for (size_t word = 0; word < MOTES_BATCH_WORDS; word++) {
            while (left[word] && r.batch.count < LANES) {
                take_up(&r, slots, first + word * 64 + motes_take_bit(&left[word]));
            }
        }
        motes_collide(&r.batch, slots->plan, slots->constants,
                      (motes_lanes[3]){{r.acceleration[0], true},
                                       {r.acceleration[1], true},
                                       {r.acceleration[2], true}});
        for (uint32_t i = 0; i < r.batch.count; i++) {
            put_back(&r, slots, i);
        }
    }
}
