#include "solver/shelf.h"

#include "solver/stages.h"

enum {
    FEWEST_SHELVED = 32,
    /* Those that fall asleep later join the shelf at most this often, which costs a whole step. */
    STEPS_BETWEEN_ADDITIONS = 16 * MOTES_STEPS_BETWEEN_CHECKS,
    SHELVING_STEP = 2 /* after the two of a check */
};

static uint64_t mix(uint64_t hash, const void *bytes, size_t size) {
    for (size_t at = 0; at < size; at += sizeof hash) {
        uint64_t word;
        memcpy(&word, (const char *)bytes + at, sizeof word);
        hash = ((hash << 29 | hash >> 35) ^ word) * 0x9e3779b97f4a7c15u;
    }
    return hash;
}

/* Of all that could disturb a member. It is never 0. */
static uint32_t fingerprint_of(const motes_solver *solver, uint32_t m) {
    const motes_member *member = &solver->members[m];
    const motes_vec3 centre = VEC3_AT(solver->position, m), kick = member->kick;
    const float own[] = {centre.x, centre.y, centre.z, member->radius,
                         kick.x,   kick.y,   kick.z,   member->body.inverse_mass};
    uint64_t hash = mix((uint64_t)member->group << 32 | member->mask, own, sizeof own);
    for (uint32_t k = 0; k < member->collider_count; k++) {
        const motes_collider_contact contact = motes_member_contact(solver, m, k);
        const float plane[] = {contact.normal.x, contact.normal.y, contact.normal.z,
                               contact.gap,      contact.friction, vec3_largest(contact.velocity)};
        hash = mix(hash, plane, sizeof plane);
    }
    return (uint32_t)(hash >> 32) | 1;
}

void motes_call_roll(motes_solver *solver, uint32_t first, uint32_t count) {
    const motes_contact_cache *cache = &solver->shelf.cache;
    uint32_t present = 0, changed = 0;
    if (cache->count == 0) {
        return;
    }
    for (uint32_t m = first; m < first + count; m++) {
        const motes_member *member = &solver->members[m];
        const uint32_t row = member->last_body - 1;
        solver->body_of[m] = 0;
        if (row < cache->count && cache->bodies[row].asleep) {
            solver->body_of[m] = solver->no_body;
            present++;
            changed += member->never_sleeps || vec3_largest(member->body.velocity) != 0 ||
                       vec3_largest(member->body.roll) != 0 ||
                       cache->bodies[row].fingerprint != fingerprint_of(solver, m);
        }
    }
    motes_shared_add(&solver->shelf.present, present);
    motes_shared_add(&solver->shelf.changed, changed);
}

void motes_excuse_members(motes_solver *solver, uint32_t first, uint32_t count) {
    uint32_t *const body_of = solver->body_of + first;
    const uint32_t no_body = solver->no_body;
    for (size_t i = 0; i < count; i++) {
        body_of[i] = no_body;
    }
    motes_shared_add(&solver->shelf.present, count);
}

static motes_box box_around(const motes_solver *solver, uint32_t m, float half) {
    const motes_vec3 centre = vec3_without(VEC3_AT(solver->position, m), solver->locked_axis);
    return (motes_box){vec3_sub(centre, vec3_all(half)), vec3_add(centre, vec3_all(half))};
}

static void count_contacts(motes_shelf *shelf) {
    const motes_contact_cache *cache = &shelf->cache;
    shelf->pairs = shelf->contacts = 0;
    for (const motes_bundle *c = cache->bundles; c < cache->bundles + cache->bundle_count; c++) {
        for (uint32_t i = 0; i < MOTES_BUNDLE && c->a[i] < cache->count; i++) {
            shelf->contacts++;
            shelf->pairs += cache->bodies[c->a[i]].asleep && !(c->b[i] & MOTES_COLLIDER_BIT);
        }
    }
}

static void survey(motes_solver *solver) {
    motes_shelf *shelf = &solver->shelf;
    motes_box bounds = {vec3_all(INFINITY), vec3_all(-INFINITY)};
    double volume = 0;
    for (uint32_t m = 0; m < solver->member_count; m++) {
        if (solver->body_of[m] == solver->no_body) {
            const motes_box box = box_around(solver, m, solver->reach[m]);
            bounds = (motes_box){vec3_min(bounds.min, box.min), vec3_max(bounds.max, box.max)};
            volume += 8.0 * solver->reach[m] * solver->reach[m] * solver->reach[m];
        }
    }
    motes_occupancy_open(&shelf->map, bounds, shelf->cache.asleep, volume);
    for (uint32_t m = 0; m < solver->member_count; m++) {
        if (solver->body_of[m] == solver->no_body) {
            motes_occupancy_mark(&shelf->map, box_around(solver, m, solver->reach[m]));
        }
    }
    count_contacts(shelf);
    shelf->surveyed = true;
}

/* It may bounce in any direction, or pass a blow on, which can double its speed. */
static bool comes_near(const motes_solver *solver, uint32_t m) {
    const motes_member *member = &solver->members[m];
    float speed = vec3_length(vec3_add(member->body.velocity, member->kick));
    for (uint32_t k = 0; k < member->collider_count; k++) {
        speed += vec3_length(motes_member_contact(solver, m, k).velocity);
    }
    return member->group != 0 &&
           motes_occupancy_meets(&solver->shelf.map,
                                 box_around(solver, m, solver->reach[m] + 2 * speed * solver->dt));
}

/* Lists the members that are not on the shelf. */
static void list_awake(motes_solver *solver) {
    const uint32_t *body_of = solver->body_of, no_body = solver->no_body;
    solver->count = 0;
    for (uint32_t first = 0; first < solver->member_count; first += 64) {
        const uint32_t count =
            solver->member_count - first < 64 ? solver->member_count - first : 64;
        uint32_t any = 0;
        for (size_t i = 0; i < count; i++) {
            any |= body_of[first + i] ^ no_body;
        }
        for (uint32_t m = first; any && m < first + count; m++) {
            solver->entrants[solver->count] = m;
            solver->count += body_of[m] != no_body;
        }
    }
}

static bool is_undisturbed(motes_solver *solver) {
    motes_shelf *shelf = &solver->shelf;
    const uint32_t awake = solver->member_count - (uint32_t)shelf->present;
    if (!motes_may_sleep(solver) || shelf->present != shelf->cache.asleep || shelf->changed > 0 ||
        awake > shelf->cache.asleep / MOTES_SHELVED_EACH ||
        (solver->cache.asleep > 0 && solver->step % STEPS_BETWEEN_ADDITIONS == SHELVING_STEP)) {
        return false;
    }
    if (!shelf->surveyed) {
        survey(solver);
    }
    if (!motes_fits_beside(shelf->cache.count, shelf->contacts, awake)) {
        return false;
    }
    list_awake(solver);
    for (uint32_t k = 0; k < solver->count; k++) {
        if (comes_near(solver, solver->entrants[k])) {
            return false;
        }
    }
    return true;
}

bool motes_keep_shelf(motes_solver *solver) {
    motes_shelf *shelf = &solver->shelf;
    const bool kept = shelf->cache.count > 0 && is_undisturbed(solver);
    solver->old_caches[0] = shelf->cache;
    solver->old_caches[1] = solver->cache;
    solver->had_sleepers = solver->cache.asleep > 0 || (!kept && shelf->cache.asleep > 0);
    if (!kept) {
        *shelf = (motes_shelf){.map.words = shelf->map.words};
        solver->count = solver->member_count;
    }
    shelf->present = shelf->changed = 0;
    motes_open_cache(solver);
    solver->cache.count = solver->count;
    solver->first_row = shelf->cache.count;
    return kept;
}

void motes_open_cache(motes_solver *solver) {
    motes_contact_cache *shelved = &solver->shelf.cache;
    shelved->bodies = solver->rows;
    shelved->bundles = solver->bundles;
    solver->cache = (motes_contact_cache){.bodies = solver->rows + shelved->count,
                                          .bundles = solver->bundles + shelved->bundle_count};
}

void motes_shelve_sleepers(motes_solver *solver) {
    motes_shelf *shelf = &solver->shelf;
    const motes_contact_cache cache = solver->cache;
    solver->stats.bodies = solver->member_count;
    solver->stats.asleep += shelf->cache.asleep;
    solver->stats.pairs += shelf->pairs;
    if (shelf->cache.count > 0 || solver->step % MOTES_STEPS_BETWEEN_CHECKS != SHELVING_STEP ||
        cache.asleep < FEWEST_SHELVED ||
        cache.count - cache.asleep > cache.asleep / MOTES_SHELVED_EACH) {
        return;
    }
    for (uint32_t body = 0; body < cache.count; body++) {
        if (cache.bodies[body].asleep) {
            cache.bodies[body].fingerprint = fingerprint_of(solver, solver->member_of[body]);
        }
    }
    shelf->cache = cache;
    motes_open_cache(solver);
}
