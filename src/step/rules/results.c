#include "step/rules/results.h"

#include "base/parallel.h"
#include "particles/progress.h"
#include "particles/spin.h"

typedef uint64_t mask[MOTES_BATCH_WORDS];

/* One part of a view on its way into the pool. Masks here count from the part's first lane. */
typedef struct storing {
    motes_rule_results *results;
    const motes_rule_part *part;
    const motes_kernels *kernels;
    motes_pool *pool;
    size_t slot;
    uint32_t count;
    mask lanes, alive, faults;
    bool takes_all; /* any slot that `lanes` leaves out holds nothing of value */
    motes_register written[MOTES_PORT_PARAMETER]; /* valid for the ports that the program writes */
} storing;

/* A part begins at a word, unless it is shorter than one. */
static void take_part_of(const uint64_t *whole, size_t first, uint32_t count, mask part) {
    for (uint32_t word = 0; word < MOTES_BATCH_WORDS; word++) {
        part[word] = word < motes_mask_words(count)
                         ? whole[first / 64 + word] >> first % 64 & motes_bits_below(count, word)
                         : 0;
    }
}

static void add_part_to(uint64_t *whole, size_t first, uint32_t count, const mask part,
                        const mask among) {
    for (uint32_t word = 0; word < motes_mask_words(count); word++) {
        whole[first / 64 + word] |= (part[word] & among[word]) << first % 64;
    }
}

static bool writes(const storing *s, int port, int count) {
    return motes_any_port(s->part->program->writes, port, count);
}

/* Of the attribute's parts, those that the rule writes. `lanes` and `changed` may be null. */
static void keep(storing *s, const motes_attribute_info *info, const uint64_t *lanes,
                 float *const *columns, uint64_t *changed) {
    const bool stays_in_plane = info->component <= MOTES_C_V || info->component == MOTES_C_FORCE;
    for (int word = 0; word < (int)info->words; word++) {
        const int port = (int)info->component + word;
        if (writes(s, port, 1) && !(stays_in_plane && word == s->part->view->plan->locked_axis)) {
            s->kernels->keep_result(&(motes_rule_result){s->written[port], info->write.min,
                                                         info->write.max, lanes, s->faults,
                                                         changed},
                                    s->count, columns[word]);
        }
    }
}

static void columns_of(const storing *s, const motes_attribute_info *info, float *columns[4]) {
    for (uint32_t word = 0; word < info->words; word++) {
        columns[word] = s->pool->column[info->component + word] + s->slot;
    }
}

static void keep_in_pool(storing *s, const motes_attribute_info *info, const uint64_t *lanes,
                         uint64_t *changed) {
    float *columns[4] = {0};
    columns_of(s, info, columns);
    keep(s, info, lanes, columns, changed);
}

/* For an attribute whose change is more than a store: `values` gets its new parts. */
static void keep_aside(storing *s, const motes_attribute_info *info, float values[4][MOTES_BATCH],
                       mask changed) {
    float *columns[4];
    columns_of(s, info, columns);
    for (uint32_t word = 0; word < info->words; word++) {
        columns[word] = memcpy(values[word], columns[word], motes_padded(s->count) * sizeof(float));
    }
    keep(s, info, NULL, columns, changed);
}

static motes_tile *tile_of(const storing *s) {
    return &s->pool->tiles[s->slot / s->pool->tile_slots];
}

/* Where a step began follows from the velocity and the time scale, unless it is stored. */
MOTES_OWN_FRAME static void keep_starts(const storing *s) {
    const motes_state state = motes_pool_state(s->pool, s->slot);
    const motes_rewind rewind = {.x = {state.x[0], state.x[1], state.x[2]},
                                 .v = {state.v[0], state.v[1], state.v[2]},
                                 .time_scale =
                                     motes_pool_lanes(s->pool, MOTES_C_TIME_SCALE, s->slot),
                                 .dt = s->results->emitter->constants.dt,
                                 .share = 1};
    mask kept;
    take_part_of(s->pool->start_kept, s->slot, s->count, kept);
    if (!motes_any_lane(kept)) {
        s->kernels->rewind(&rewind, s->count, state.start);
    } else {
        float starts[3][MOTES_BATCH];
        s->kernels->rewind(&rewind, s->count, (float *[3]){starts[0], starts[1], starts[2]});
        MOTES_FOR_LANES(i, s->alive[word] & ~kept[word]) {
            VEC3_PUT(state.start, i, VEC3_AT(starts, i));
        }
    }
    add_part_to(s->pool->start_kept, s->slot, s->count, s->alive, s->alive);
    tile_of(s)->keeps_starts = true;
}

static void forget_turns(const storing *s, const mask changed) {
    for (uint32_t word = 0; word < motes_mask_words(s->count); word++) {
        s->pool->turned[s->slot / 64 + word] &= ~((changed[word] & s->alive[word]) << s->slot % 64);
    }
}

/* The path of a particle whose motion has changed is drawn straight, and it comes unstuck. */
static void redirect(const storing *s, const mask changed) {
    motes_pool *pool = s->pool;
    forget_turns(s, changed);
    MOTES_FOR_LANES(i, pool->column[MOTES_C_STUCK_TO] ? changed[word] & s->alive[word] : 0) {
        motes_set_word(pool->column[MOTES_C_STUCK_TO], s->slot + i, 0);
    }
}

static void keep_at_impact(storing *s, uint32_t attribute, float *const whole[3], mask changed,
                           uint64_t *all_changed) {
    const uint32_t first = s->part->first;
    keep(s, &motes_attributes[attribute], s->alive,
         (float *[3]){whole[0] + first, whole[1] + first, whole[2] + first}, changed);
    add_part_to(all_changed, first, s->count, changed, s->alive);
}

static void keep_velocities(storing *s, mask changed) {
    const motes_pool *pool = s->pool;
    const motes_state *at_impact = s->results->at_impact;
    const float *rising =
        at_impact ? at_impact->v[1] + s->part->first : pool->column[MOTES_C_V + 1] + s->slot;
    float was_rising[MOTES_BATCH];
    const bool may_take_off = pool->column[MOTES_C_PROGRESS] && writes(s, MOTES_C_V + 1, 1);
    if (may_take_off) {
        memcpy(was_rising, rising, s->count * sizeof(float));
    }
    if (at_impact) {
        keep_at_impact(s, MOTES_VELOCITY, at_impact->v, changed, s->results->turned);
    } else {
        const bool compares = pool->column[MOTES_C_STUCK_TO] || tile_of(s)->has_turned;
        keep_in_pool(s, &motes_attributes[MOTES_VELOCITY], s->takes_all ? NULL : s->alive,
                     compares ? changed : NULL);
    }
    MOTES_FOR_LANES(i, may_take_off ? s->alive[word] : 0) {
        if (rising[i] > motes_max(was_rising[i], 0)) {
            motes_change_progress(pool, s->slot + i, MOTES_FOOTING | MOTES_ROUTE, 0);
        }
    }
}

/* A jump takes the whole of the latest step along, so that no frame shows the particle between. */
MOTES_OWN_FRAME static void keep_positions(storing *s, mask changed) {
    const motes_state state = motes_pool_state(s->pool, s->slot);
    mask kept;
    take_part_of(s->pool->start_kept, s->slot, s->count, kept);
    float old[3][MOTES_BATCH];
    const bool shifts = motes_any_lane(kept);
    for (int axis = 0; shifts && axis < 3; axis++) {
        memcpy(old[axis], state.x[axis], s->count * sizeof(float));
    }
    keep_in_pool(s, &motes_attributes[MOTES_POSITION], s->takes_all ? NULL : s->alive, changed);
    for (int axis = 0; shifts && axis < 3; axis++) {
        for (uint32_t i = 0; i < s->count; i++) {
            state.start[axis][i] += state.x[axis][i] - old[axis][i];
        }
    }
}

static void keep_motion(storing *s) {
    mask turned = {0}, moved = {0};
    if (writes(s, MOTES_C_V, 3)) {
        keep_velocities(s, turned);
    }
    if (s->results->at_impact) {
        keep_at_impact(s, MOTES_POSITION, s->results->at_impact->x, moved, s->results->moved);
    } else if (writes(s, MOTES_C_X, 3)) {
        keep_positions(s, moved);
    }
    redirect(s, turned);
    redirect(s, moved);
    MOTES_FOR_LANES(i, s->pool->column[MOTES_C_PROGRESS] ? moved[word] & s->alive[word] : 0) {
        motes_set_out(s->pool, s->slot + i);
        motes_change_progress(s->pool, s->slot + i, MOTES_FOOTING | MOTES_ROUTE, 0);
    }
}

/* Only a life that differs from what the rule read is stored, since seconds hold fewer digits than
 * ticks. One that is over already ends in the next step. */
MOTES_OWN_FRAME static void keep_lives(storing *s) {
    float old[MOTES_BATCH];
    const motes_lifetimes present = {.birth = motes_pool_lanes(s->pool, MOTES_C_BIRTH, s->slot),
                                     .expiry = motes_pool_lanes(s->pool, MOTES_C_EXPIRY, s->slot),
                                     .time_scale = {&s->pool->uniform[MOTES_C_TIME_SCALE], false},
                                     .life = old};
    s->kernels->lifetimes(&present, s->count);
    const bool is_birth = s->part->view->block == MOTES_RULE_BIRTH;
    MOTES_FOR_LANES(i, s->alive[word]) {
        const float life = motes_lane(s->written[MOTES_C_EXPIRY], i);
        if (life == old[i]) {
            continue;
        }
        const uint32_t birth = motes_word_at(present.birth.at, present.birth.varies ? i : 0),
                       now = is_birth ? birth : s->results->now;
        const uint32_t expiry = motes_expiry(birth, motes_min(motes_max(life, 0), MOTES_MAX_LIFE));
        motes_set_word(s->pool->column[MOTES_C_EXPIRY], s->slot + i,
                       life == INFINITY               ? MOTES_NEVER
                       : expiry - birth > now - birth ? expiry
                                                      : motes_expiry(now, 0));
        s->faults[word] |= (uint64_t) !(life > -INFINITY) << i % 64;
        tile_of(s)->next_expiry = 0;
    }
}

static void note_radii(const storing *s) {
    motes_emitter_state *emitter = s->results->emitter;
    const float *radii = s->pool->column[MOTES_C_RADIUS] + s->slot;
    if (s->kernels->all_within((const char *)radii, s->count, 0, emitter->max_radius)) {
        return;
    }
    float largest = 0;
    MOTES_FOR_LANES(i, s->alive[word] & ~s->faults[word]) {
        largest = motes_max(radii[i], largest);
    }
    motes_shared_raise(&emitter->ruled_radius, motes_word_at(&largest, 0));
}

static uint32_t now_of(const storing *s, size_t slot) {
    return s->part->view->block == MOTES_RULE_BIRTH ? motes_pool_word(s->pool, MOTES_C_BIRTH, slot)
                                                    : s->results->now;
}

MOTES_OWN_FRAME static void keep_spins(storing *s) {
    float values[4][MOTES_BATCH];
    mask changed = {0};
    keep_aside(s, &motes_attributes[MOTES_SPIN], values, changed);
    MOTES_FOR_LANES(i, changed[word] & s->alive[word]) {
        motes_change_spin(s->pool, s->slot + i, now_of(s, s->slot + i), VEC3_AT(values, i));
    }
}

/* The compiler has a rule write all four parts, if it writes any. */
MOTES_OWN_FRAME static void keep_orientations(storing *s) {
    float values[4][MOTES_BATCH];
    mask changed = {0};
    keep_aside(s, &motes_attributes[MOTES_ORIENTATION], values, changed);
    const bool spins = s->pool->column[MOTES_C_SPIN] != NULL;
    MOTES_FOR_LANES(i, (spins ? ~(uint64_t)0 : changed[word]) & s->alive[word]) {
        motes_change_orientation(s->pool, s->slot + i, now_of(s, s->slot + i),
                                 quat(values[0][i], values[1][i], values[2][i], values[3][i]));
    }
}

MOTES_OWN_FRAME static void keep_goals(storing *s) {
    float values[4][MOTES_BATCH];
    mask changed = {0};
    keep_aside(s, &motes_attributes[MOTES_GOAL], values, changed);
    MOTES_FOR_LANES(i, changed[word] & s->alive[word]) {
        if (s->pool->column[MOTES_C_PROGRESS]) {
            motes_change_goal(s->pool, s->slot + i, VEC3_AT(values, i));
        }
        VEC3_PUT(s->pool->column + MOTES_C_GOAL, s->slot + i, VEC3_AT(values, i));
    }
}

static void keep_time_scales(storing *s) {
    mask lanes, changed = {0};
    take_part_of(s->results->frozen, s->part->first, s->count, lanes);
    for (int word = 0; word < MOTES_BATCH_WORDS; word++) {
        lanes[word] |= s->alive[word];
    }
    keep_in_pool(s, &motes_attributes[MOTES_TIME_SCALE], lanes, changed);
    forget_turns(s, changed);
}

static void note_kills(const storing *s) {
    float killed[MOTES_BATCH];
    mask lanes = {0}, unused = {0};
    motes_fill(killed, 0, s->count);
    s->kernels->keep_result(
        &(motes_rule_result){s->written[MOTES_PORT_KILL], 0, 1, NULL, unused, lanes}, s->count,
        killed);
    add_part_to(s->results->killed, s->part->first, s->count, lanes, s->alive);
}

static void keep_attribute(storing *s, uint32_t attribute) {
    static void (*const special[])(storing *) = {[MOTES_LIFE] = keep_lives,
                                                 [MOTES_TIME_SCALE] = keep_time_scales,
                                                 [MOTES_ORIENTATION] = keep_orientations,
                                                 [MOTES_SPIN] = keep_spins,
                                                 [MOTES_GOAL] = keep_goals};
    if (attribute < sizeof special / sizeof *special && special[attribute]) {
        special[attribute](s);
    } else {
        keep_in_pool(s, &motes_attributes[attribute], s->takes_all ? NULL : s->lanes, NULL);
    }
}

static void store_part(void *context, const motes_rule_part *part) {
    storing *s = context;
    const motes_program *program = part->program;
    s->part = part;
    s->slot = part->view->slot + part->first;
    s->count = part->count;
    for (uint32_t k = 0; k < program->output_count; k++) {
        s->written[part->ports[k]] = part->outputs[k];
    }
    take_part_of(s->results->lanes, part->first, s->count, s->lanes);
    take_part_of(s->pool->dead, s->slot, s->count, s->alive);
    mask gone;
    take_part_of(s->pool->dead_before, s->slot, s->count, gone);
    s->takes_all = true;
    for (uint32_t word = 0; word < MOTES_BATCH_WORDS; word++) {
        s->alive[word] = s->lanes[word] & ~s->alive[word];
        s->faults[word] = 0;
        s->takes_all =
            s->takes_all && (word >= motes_mask_words(s->count) ||
                             (s->alive[word] | gone[word]) == motes_bits_below(s->count, word));
    }
    if (s->results->keeps_path && (writes(s, MOTES_C_V, 3) || writes(s, MOTES_C_TIME_SCALE, 1))) {
        keep_starts(s);
    }
    if (writes(s, MOTES_C_X, 6)) {
        keep_motion(s);
    }
    for (uint32_t k = 0; k < program->attribute_count; k++) {
        keep_attribute(s, program->attributes[k]);
    }
    if (writes(s, MOTES_C_RADIUS, 1)) {
        note_radii(s);
    }
    if (writes(s, MOTES_PORT_KILL, 1)) {
        note_kills(s);
    }
    add_part_to(s->results->faulty, part->first, s->count, s->faults, s->alive);
}

void motes_apply_rule(const motes_rule_view *view, motes_rule_results *results) {
    storing s;
    s.results = results;
    s.kernels = view->plan->kernels;
    s.pool = &results->emitter->pool;
    memset(results->faulty, 0, sizeof results->faulty);
    memset(results->killed, 0, sizeof results->killed);
    motes_run_rule(view, store_part, &s);
}

uint32_t motes_remove_faulty(const motes_rule_view *view, motes_rule_results *results) {
    motes_pool *pool = &results->emitter->pool;
    uint32_t count = 0;
    for (uint32_t word = 0; word < motes_mask_words(view->count); word++) {
        pool->dead[view->slot / 64 + word] |= results->faulty[word];
        pool->dead_before[view->slot / 64 + word] |= results->faulty[word];
        count += motes_count_bits(results->faulty[word]);
    }
    if (count > 0) {
        pool->tiles[view->slot / pool->tile_slots].live -= count;
        motes_shared_add(&results->emitter->rule_faults[view->block], count);
    }
    return count;
}
