/* An emitter as the world keeps it: its def, its particles, and its part in the pass under way. */
#ifndef MOTES_STEP_EMITTER_STATE_H
#define MOTES_STEP_EMITTER_STATE_H

#include "crowd/stature.h"
#include "particles/blocks.h"
#include "step/emit/births.h"
#include "step/plan/constants.h"
#include "step/rules/record.h"
#include "time/demand.h"

typedef struct motes_emitter_state motes_emitter_state;

/* Which of its tiles may run ahead of the rounds of the pass under way; see plan/lead.h. */
typedef enum motes_lead {
    MOTES_LEAD_NONE,
    MOTES_LEAD_BUT_TAIL,
    MOTES_LEAD_ALL
} motes_lead;

struct motes_emitter_state {
    motes_object object;
    motes_emitter_def def;
    const motes_geometry_record *geometry; /* of its shape, or null */
    const motes_geometry_def *route;       /* the waypoints or flow of its agents, or null */
    const motes_rules_record *rules;       /* or null */
    motes_emitter_state *parent;           /* null once that has been removed */
    motes_emitter_state *first_child, *next_sibling; /* in no particular order */
    motes_emitter_state **sibling_link;              /* the pointer to it among those, or null */
    motes_emitter_state *next_marked;
    motes_effect_record *effect; /* null unless it is part of one */
    motes_emitter_state *next_in_effect;
    uint32_t effect_ordinal; /* how many emitters the effect had been given before it */
    uint64_t random_key;     /* seeds its random numbers */
    uint64_t capacity;       /* reserved so far; a limit only if its def has one */
    uint64_t fresh_until; /* the world's step count once it has taken a step; see motes_is_fresh */
    uint64_t first_id;    /* that it gave out, or would have, when it was added */
    uint64_t immediate_count; /* the most alive after births between steps; for planning capacity */
    uint64_t former_capacity; /* to go back to, if the call under way fails */
    const motes_emitter_def
        *planned; /* the peak def that the call under way will give it, or null */
    uint64_t born, refused;
    uint64_t rule_faults[MOTES_RULE_BLOCKS];
    uint64_t ages_clamped_at; /* the tick at which ages were last kept from wrapping */
    float max_radius;         /* no particle of it has ever been larger */
    /* The bits of the largest radius that a rule has given beyond that, which tasks raise at the
     * same time. motes_take_up_radii then brings `max_radius` up to it. */
    uint32_t ruled_radius;
    float last_dt;          /* of the latest step */
    uint32_t last_ticks;    /* the same on its clock, if its particles' ages or lives differ */
    uint32_t first_tile;    /* of the pass under way, counting through all emitters */
    uint32_t tiles_ahead;   /* at its head, which the next round leaves out; 0 between passes */
    motes_lead lead;        /* MOTES_LEAD_NONE between passes */
    uint32_t event_mask;    /* in that pass: the event kinds that it or its children want */
    uint32_t newborn;       /* how many the call under way has added; 0 between calls */
    uint64_t prewarm_steps; /* that the call under way prewarms it for; 0 between calls */
    bool idle;              /* it stands still while others are prewarmed */
    bool marked;            /* by the call under way; false between calls */
    bool linked;            /* some of its particles have links, so all are bodies */
    bool solved;            /* in the pass under way, the solver has moved its particles */
    bool flows;             /* the same for its liquid, which numbers its members apart */
    bool excuses_sleepers;  /* from that pass, where a whole batch is on the solver's shelf */
    uint32_t first_member;  /* its first particle's place in the solver */
    uint32_t end_member;    /* after its last, while the solver listens for impacts */
    motes_emission emission;
    motes_pool pool;
    motes_step_constants constants;
    motes_births births;
    motes_demand demand;
    motes_stature stature; /* of its walkers, in the step under way */
};

static inline bool motes_solver_has_moved(const motes_emitter_state *emitter) {
    return emitter->solved || emitter->flows;
}

/* Whether its births follow from its parent's particles or from instances. They are then known only
 * once a step has been taken, and come while the pool's gaps cannot be closed. */
static inline bool motes_has_late_births(const motes_emitter_def *def) {
    return def->parent.id != 0 || def->effect.id != 0;
}

/* Whether it gives birth for instances as their time goes by. */
static inline bool motes_feeds_instances(const motes_emitter_state *emitter) {
    return emitter->effect && emitter->effect->instance_count > 0 && emitter->def.parent.id == 0 &&
           !emitter->idle &&
           (emitter->emission.scheduled || emitter->def.density > 0 ||
            emitter->effect->has_waiting);
}

/* Adds the emitter, once, to a list of those that a call has touched, so that the call need not
 * visit the others. */
static inline void motes_mark(motes_emitter_state *emitter, motes_emitter_state **list) {
    if (!emitter->marked) {
        emitter->marked = true;
        emitter->next_marked = *list;
        *list = emitter;
    }
}

/* Takes one off the list; null if it is empty. */
static inline motes_emitter_state *motes_unmark(motes_emitter_state **list) {
    motes_emitter_state *emitter = *list;
    if (emitter) {
        emitter->marked = false;
        *list = emitter->next_marked;
    }
    return emitter;
}

/* Whether the step under way records impacts: for the events and sub-emitters that follow paths, or
 * for a rule. */
static inline bool motes_records_impacts(const motes_emitter_state *emitter) {
    return emitter->pool.impacts &&
           (emitter->event_mask || motes_program_of(emitter->rules, MOTES_RULE_COLLISION));
}

/* Call it while no task is running, after any that may have run a rule. */
static inline void motes_take_up_radii(motes_emitter_state *emitter) {
    if (emitter->rules && emitter->ruled_radius > motes_word_at(&emitter->max_radius, 0)) {
        motes_set_word(&emitter->max_radius, 0, emitter->ruled_radius);
        emitter->constants.revision = 0;
    }
}

/* The emitter whose pool a block lies in. */
static inline motes_emitter_state *motes_emitter_of(const motes_block *block) {
    return (motes_emitter_state *)(void *)((char *)block->pool -
                                           offsetof(motes_emitter_state, pool));
}

/* Its particles at a moment of the latest step, after which the world has taken `steps`. */
static inline motes_presence motes_presence_at(const motes_emitter_state *emitter, uint64_t steps,
                                               float moment, bool keeps_unborn) {
    return (motes_presence){&emitter->pool,
                            moment,
                            (uint32_t)motes_clock_ticks(&emitter->emission.clock, steps),
                            emitter->last_ticks,
                            (1 - moment) * (float)emitter->last_ticks,
                            keeps_unborn};
}

/* Lists a sub-emitter among its parent's children, unless it is there already. */
void motes_join_parent(motes_emitter_state *emitter);

/* Takes a sub-emitter out of its family. */
void motes_leave_parent(motes_emitter_state *emitter);

/* Lists an effect's emitter as its last, unless it is there already. */
void motes_join_effect(motes_emitter_state *emitter);

void motes_leave_effect(motes_emitter_state *emitter);

#endif
