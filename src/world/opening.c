#include "world/opening.h"

#include "world/capacity.h"
#include "world/offspring.h"
#include "world/prewarm.h"
#include "world/spawn.h"
#include "world/state.h"

static motes_source *root_of(motes_source *source) {
    while (source->parent) {
        source = source->parent;
    }
    return source;
}

/* Runs a block for each emitter of the family, parents first. */
#define FOR_FAMILY(member, world, root)                                                            \
    for (uint32_t place = motes_object_place(world, MOTES_EMITTERS, (root)->object.id);            \
         place < motes_count_of(world, MOTES_EMITTERS); place++)                                   \
        if (((member) = motes_source_at(world, place)), root_of(member) == (root))

/* The particles of age 0 are the last in the pool. */
static uint32_t count_newborn(const motes_world *world, const motes_source *source) {
    const motes_pool *pool = &source->pool;
    const uint32_t now = (uint32_t)motes_clock_ticks(&source->emission.clock, world->steps);
    uint32_t count = 0;
    for (uint32_t ordinal = pool->span; ordinal-- > 0;) {
        const size_t tile_index = motes_pool_tile_index(pool, ordinal);
        const size_t base = tile_index * pool->tile_slots;
        for (size_t slot = base + pool->tiles[tile_index].used; slot-- > base;) {
            if (motes_pool_word(pool, MOTES_C_BIRTH, slot) != now) {
                return count;
            }
            count += !motes_bit(pool->dead, slot);
        }
    }
    return count;
}

static void give_first_births(motes_world *world, motes_source *source) {
    const motes_emitter_def *def = &source->def;
    source->first_id = world->born;
    if (source->parent && (def->triggers & MOTES_EVENT_BIRTH)) {
        motes_bear_offspring_now(world, source, count_newborn(world, source->parent));
    } else if (def->parent.id == 0) {
        motes_spawn_now(world, source,
                        motes_thinned(source, def->count + motes_opening_bursts(def), 0),
                        motes_room(world, source, source->capacity));
    }
    if (world->prewarming == 0) {
        motes_events_report_opening(world, source);
    }
}

/* Ids that others have been born after stay given out. */
static void empty(motes_world *world, motes_source *source, bool returns_ids) {
    const uint64_t ids = source->emission.draws - source->refused;
    if (returns_ids) {
        world->born -= ids;
        world->born_elsewhere -= ids - source->born;
    }
    world->refused -= source->refused;
    if (world->prewarming == 0) {
        motes_events_forget(world, source);
    }
    motes_pool_refill(&source->pool,
                      source->pool.components | (source->pool.impacts ? MOTES_WITH_IMPACTS : 0), 0);
    source->emission = (motes_emission){.throttle = source->emission.throttle};
    source->born = source->refused = source->swept_ticks = 0;
    source->last_length = 0;
    source->last_ticks = 0;
    motes_emission_retime(world, source);
}

static void empty_family(motes_world *world, motes_source *root) {
    motes_source *member;
    uint64_t ids = 0;
    FOR_FAMILY(member, world, root) {
        ids += member->emission.draws - member->refused;
    }
    const bool returns_ids = world->born - root->first_id == ids;
    FOR_FAMILY(member, world, root) {
        empty(world, member, returns_ids);
    }
}

/* Whether births at `time`, or before it, need more of these keys than their first value. */
static bool shapes_births_by(const motes_source *source, const motes_track *track, double time) {
    const size_t offset = track->property->offset;
    const bool is_inherited =
        source->def.inherit_velocity != 0 && (offset == offsetof(motes_emitter_def, position) ||
                                              offset == offsetof(motes_emitter_def, rotation));
    return is_inherited || track->keys[0].time < time;
}

void motes_backdate_opening(motes_world *world, motes_source *root, motes_instant present) {
    motes_source *member;
    bool is_keyed = false;
    FOR_FAMILY(member, world, root) {
        /* With none refused, no more can be born than before, so their ids are enough. */
        if (present.step >= member->fresh_until || member->last_length > 0 || member->refused > 0) {
            return;
        }
        for (const motes_track *track = member->object.tracks; track; track = track->next) {
            is_keyed = is_keyed || shapes_births_by(member, track, present.time);
        }
    }
    const uint64_t born = world->born;
    FOR_FAMILY(member, world, root) {
        if (is_keyed && !member->idle && member->emission.draws > 0) {
            empty(world, member, true);
            world->born = member->first_id;
            give_first_births(world, member);
        }
    }
    world->born = born;
}

static motes_status open_family(motes_world *world, motes_source *root) {
    motes_source *member;
    empty_family(world, root);
    FOR_FAMILY(member, world, root) {
        give_first_births(world, member);
        member->warm_steps = motes_prewarm_steps(world, member->def.prewarm);
    }
    motes_prewarm_from(world, motes_object_place(world, MOTES_EMITTERS, root->object.id));
    return motes_take_shortage(world);
}

static bool is_family_fresh(const motes_world *world, motes_source *root) {
    motes_source *member;
    if (!motes_is_fresh(world, root)) {
        return false;
    }
    FOR_FAMILY(member, world, root) {
        if (!motes_is_fresh(world, member)) {
            return false;
        }
    }
    return true;
}

motes_status motes_open(motes_world *world, motes_source *source) {
    motes_source *root = root_of(source);
    /* A fresh emitter that has run has been prewarmed, if only for a child's sake. */
    const bool is_warmed = source->def.prewarm > 0 || root->last_length > 0;
    if (root != source && is_warmed && is_family_fresh(world, root)) {
        motes_status status = open_family(world, root);
        if (status != MOTES_OK) {
            /* The others have the room that they needed before, and come out the same again. */
            empty_family(world, root);
            motes_leave_parent(source);
            (void)open_family(world, root);
        }
        return status;
    }
    if (root != source && source->def.prewarm > 0) {
        return motes_refuse("emitter", "prewarm",
                            "of a sub-emitter needs a parent that has not been stepped or changed "
                            "since it was added");
    }
    give_first_births(world, source);
    source->warm_steps = motes_prewarm_steps(world, source->def.prewarm);
    motes_prewarm_from(world, motes_count_of(world, MOTES_EMITTERS) - 1);
    motes_status status = motes_take_shortage(world);
    if (status != MOTES_OK) {
        empty(world, source, true);
    }
    return status;
}

motes_status motes_reopen_for(motes_world *world, motes_source *source, const motes_track *track) {
    if (!track || (source->emission.draws == 0 && source->def.prewarm == 0)) {
        return MOTES_OK;
    }
    motes_source *root = root_of(source);
    return (source->def.prewarm > 0 || shapes_births_by(source, track, motes_world_time(world))) &&
                   is_family_fresh(world, root)
               ? open_family(world, root)
               : MOTES_OK;
}

void motes_open_descendants(motes_world *world, motes_source *source, uint32_t count) {
    if (!source->first_child) {
        return;
    }
    motes_source *root = root_of(source), *member;
    source->newborn = count;
    FOR_FAMILY(member, world, root) {
        if (member->parent && member != source) {
            member->newborn = motes_bear_offspring_now(world, member, member->parent->newborn);
        }
    }
    FOR_FAMILY(member, world, root) {
        member->newborn = 0;
    }
}
