/* Greedy graph colouring of each partition's contacts. No two of a colour share a body, so they are
 * packed into bundles and solved a vector at a time.
 *
 * The bundles still hold the last step's contacts. So each entry is first given its lane, then the
 * old impulses are carried to a spare part of those lanes, and only then are the lanes filled. */
#include "solver/stages.h"

enum {
    LAST_COLOUR = MOTES_COLOURS - 1,
    FIRST_COLLIDER_COLOUR = MOTES_COLOURS,
    ASLEEP = MOTES_ALL_COLOURS - 1, /* its lanes only keep their impulses */
    FAR = MOTES_ALL_COLOURS         /* the pair belongs to the partition after the last */
};

static motes_partition *far_partition(const motes_solver *solver) {
    return &solver->partitions[solver->partition_count];
}

/* Takes the first colour that neither body has. */
static uint32_t take_colour(uint32_t *a, uint32_t *b) {
    uint64_t unused = ~(uint64_t)(*a | *b);
    uint32_t colour = motes_take_bit(&unused), bit = 1u << colour & ~(1u << LAST_COLOUR);
    *a |= bit;
    *b |= bit;
    return colour;
}

typedef void far_task(motes_solver *solver, uint32_t entry, uint32_t *words);

static void visit_far_pairs(motes_solver *solver, far_task *task, uint32_t *words) {
    const motes_entries all = solver->entries;
    for (const motes_partition *p = solver->partitions; p < far_partition(solver); p++) {
        for (uint32_t entry = p->entries.first; p->far_count > 0 && entry < p->entries.end;
             entry++) {
            if (all.partners[entry] >= p->limit && !(all.partners[entry] & MOTES_COLLIDER_BIT) &&
                !solver->cache.bodies[all.owners[entry]].asleep) {
                task(solver, entry, words);
            }
        }
    }
}

static void colour_far_pair(motes_solver *solver, uint32_t entry, uint32_t *taken) {
    const motes_entries all = solver->entries;
    const uint32_t colour = take_colour(&taken[all.owners[entry]], &taken[all.partners[entry]]);
    all.lanes[entry] = FAR + colour;
    far_partition(solver)->colour_sizes[colour]++;
}

/* Leaves each entry's colour in place of its lane. */
static void colour_partition(const motes_visit_job *job, motes_partition *partition) {
    motes_solver *solver = job->solver;
    uint32_t *taken = solver->scratch;
    if (partition == far_partition(solver)) {
        memset(taken, 0, solver->count * sizeof *taken);
        visit_far_pairs(solver, colour_far_pair, taken);
        return;
    }
    const motes_entries all = solver->entries;
    const motes_run entries = partition->entries;
    const uint32_t limit = partition->limit;
    const bool some_sleep = solver->cache.asleep > 0;
    uint32_t sizes[FAR + 1] = {0};
    memset(taken + partition->first, 0, (limit - partition->first) * sizeof *taken);
    for (uint32_t entry = entries.first; entry < entries.end; entry++) {
        uint32_t body = all.owners[entry], partner = all.partners[entry], colour = FAR;
        if (some_sleep && solver->cache.bodies[body].asleep) {
            colour = ASLEEP;
        } else if (partner < limit) {
            colour = take_colour(&taken[body], &taken[partner]);
        } else if (partner & MOTES_COLLIDER_BIT) {
            colour = FIRST_COLLIDER_COLOUR + entry - motes_pairs_of(solver, body).end;
        }
        sizes[colour]++;
        all.lanes[entry] = colour;
    }
    memcpy(partition->colour_sizes, sizes, sizeof partition->colour_sizes);
    partition->far_count = sizes[FAR];
}

static uint32_t bundles_for(const uint32_t *sizes, uint32_t count) {
    uint32_t bundles = 0;
    for (uint32_t k = 0; k < count; k++) {
        bundles += motes_bundles_for(sizes[k]);
    }
    return bundles;
}

/* The colliders' parts come from the other end of the same memory. */
static void allot_bundles(motes_solver *solver) {
    motes_bundle *next = solver->cache.bundles;
    motes_bundle_colliders *colliders = solver->end_of_bundles;
    for (uint32_t number = 0; number <= solver->partition_count; number++) {
        motes_partition *d = &solver->partitions[number];
        d->pairs = (motes_bundles){next, NULL, bundles_for(d->colour_sizes, LAST_COLOUR)};
        next += d->pairs.count;
        d->overflow = (motes_bundles){next, NULL, bundles_for(d->colour_sizes + LAST_COLOUR, 1)};
        next += d->overflow.count;
        const uint32_t count =
            bundles_for(d->colour_sizes + FIRST_COLLIDER_COLOUR, MOTES_MAX_COLLIDER_CONTACTS);
        colliders -= count;
        d->colliders = (motes_bundles){next, colliders, count};
        next += count + motes_bundles_for(d->colour_sizes[ASLEEP]);
    }
    solver->cache.bundle_count = (uint32_t)(next - solver->cache.bundles);
}

static void place_far_pair(motes_solver *solver, uint32_t entry, uint32_t *next) {
    solver->entries.lanes[entry] = next[solver->entries.lanes[entry] - FAR]++;
}

static void place_partition(const motes_visit_job *job, motes_partition *partition) {
    motes_solver *solver = job->solver;
    motes_bundle *c = partition->pairs.at;
    uint32_t next[MOTES_ALL_COLOURS], *lanes = solver->entries.lanes;
    for (uint32_t k = 0; k < MOTES_ALL_COLOURS; k++) {
        next[k] = (uint32_t)(c - solver->cache.bundles) * MOTES_BUNDLE;
        c += motes_bundles_for(partition->colour_sizes[k]);
    }
    if (partition == far_partition(solver)) {
        visit_far_pairs(solver, place_far_pair, next);
    }
    for (uint32_t entry = partition->entries.first, end = partition->entries.end; entry < end;
         entry++) {
        if (lanes[entry] < FAR) {
            lanes[entry] = next[lanes[entry]]++;
        }
    }
}

typedef struct carry_job {
    const motes_kernels *kernels;
    motes_carrying carrying;
    const motes_bundle *old;
} carry_job;

static void carry_range(void *context, uint64_t first, uint64_t end, uint32_t task) {
    const carry_job *job = context;
    (void)task;
    job->kernels->carry_impulses(&job->carrying, job->old + first, (uint32_t)(end - first));
}

static void carry_impulses(const motes_solver *solver, const motes_runner *runner) {
    for (int part = solver->draws_on_shelf ? 0 : 1; part < 2; part++) {
        const motes_contact_cache *old = &solver->old_caches[part];
        const motes_carrying carrying = {solver->successors +
                                             (part ? solver->old_caches[0].count : 0),
                                         old->count, solver->entries, solver->cache.bundles,
                                         old->substep > 0 ? solver->substep / old->substep : 1};
        motes_parallel_loop(runner, old->bundle_count, old->bundle_count * (uint64_t)64,
                            carry_range, &(carry_job){runner->kernels, carrying, old->bundles});
    }
}

static void put_collider_contact(motes_partition *partition, uint32_t place,
                                 const motes_collider_contact contact) {
    uint32_t n = place / MOTES_BUNDLE, i = place % MOTES_BUNDLE;
    VEC3_PUT(partition->colliders.colliders[n].normal, i, contact.normal);
    partition->colliders.colliders[n].gap[i] = contact.gap;
    VEC3_PUT(partition->colliders.colliders[n].velocity, i, contact.velocity);
    partition->colliders.colliders[n].friction[i] = contact.friction;
    partition->colliders.colliders[n].restitution[i] = contact.restitution;
    partition->colliders_vary |= contact.is_followed;
    partition->colliders_bounce |= contact.restitution > 0;
    partition->colliders_displace |= contact.displacement > 0;
}

static void fill_colliders(const motes_solver *solver, motes_partition *partition) {
    const motes_bundles bundles = partition->colliders;
    for (uint32_t k = 0, n = 0; k < MOTES_MAX_COLLIDER_CONTACTS; k++) {
        const uint32_t size = partition->colour_sizes[FIRST_COLLIDER_COLOUR + k];
        if (size % MOTES_BUNDLE != 0) {
            memset(&bundles.colliders[n + size / MOTES_BUNDLE], 0, sizeof *bundles.colliders);
        }
        for (uint32_t place = n * MOTES_BUNDLE; place < n * MOTES_BUNDLE + size; place++) {
            const uint32_t body = bundles.at[place / MOTES_BUNDLE].a[place % MOTES_BUNDLE];
            put_collider_contact(partition, place, motes_collider_contact_of(solver, body, k));
        }
        n += motes_bundles_for(size);
    }
}

static void fetch_bodies(const motes_visit_job *job, motes_run run) {
    const motes_solver *solver = job->solver;
    motes_fetch_span(solver->spheres + run.first, solver->spheres + run.end);
    motes_fetch_span(solver->bodies + run.first, solver->bodies + run.end);
    motes_fetch_span(solver->deltas + run.first, solver->deltas + run.end);
}

/* Each `a` tells whether its lane was carried. */
static void take_warm_starts(motes_bundle *c) {
    for (size_t i = 0; i < MOTES_BUNDLE; i++) {
        const uint32_t carried = 0 - c->a[i] / MOTES_CARRIED;
        c->a[i] &= ~MOTES_CARRIED;
        motes_set_word(c->impulse[0], i, motes_word_at(c->twist[0], i) & carried);
        motes_set_word(c->impulse[1], i, motes_word_at(c->twist[1], i) & carried);
        motes_set_word(c->impulse[2], i, motes_word_at(c->twist[2], i) & carried);
    }
}

/* It writes its far pairs' bodies too, since the far partition comes last. */
static void fill_partition(const motes_visit_job *job, motes_partition *partition) {
    const motes_solver *solver = job->solver;
    const motes_entries all = solver->entries;
    const uint32_t dummy =
        solver->count + (uint32_t)(partition - solver->partitions) * MOTES_DUMMY_BODIES;
    motes_bundle *c = partition->pairs.at, *const bundles = solver->cache.bundles;
    for (uint32_t entry = partition->entries.first, end = partition->entries.end; entry < end;
         entry++) {
        const uint32_t carried = all.lanes[entry] & MOTES_CARRIED,
                       lane = all.lanes[entry] - carried, a = all.owners[entry],
                       b = all.partners[entry];
        bundles[lane / MOTES_BUNDLE].a[lane % MOTES_BUNDLE] = a | carried;
        bundles[lane / MOTES_BUNDLE].b[lane % MOTES_BUNDLE] = b;
    }
    for (uint32_t k = 0; k < MOTES_ALL_COLOURS; k++) {
        const uint32_t size = partition->colour_sizes[k];
        motes_bundle *const end = c + motes_bundles_for(size);
        for (uint32_t i = size % MOTES_BUNDLE; i > 0 && i < MOTES_BUNDLE; i++) {
            end[-1].a[i] = end[-1].b[i] = dummy;
        }
        for (; c < end; c++) {
            take_warm_starts(c);
        }
    }
    fill_colliders(solver, partition);
    motes_prepare_contacts(job, partition);
}

bool motes_bundle_contacts(motes_solver *solver, const motes_runner *runner,
                           const motes_solve_params *params) {
    motes_visit_partitions(&(motes_visit_job){solver, runner, .task = colour_partition});
    allot_bundles(solver);
    motes_visit_partitions(&(motes_visit_job){solver, runner, .task = place_partition});
    carry_impulses(solver, runner);
    motes_visit_partitions(&(motes_visit_job){solver, runner, .before = fetch_bodies,
                                              .task = fill_partition, .params = params});
    bool bouncy = solver->bouncy;
    for (uint32_t number = 0; number < solver->partition_count; number++) {
        bouncy |= solver->partitions[number].colliders_bounce;
        solver->needs_displacement |= solver->partitions[number].colliders_displace;
    }
    return bouncy;
}
