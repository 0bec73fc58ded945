/* Colouring each district's contacts so that no two of a colour share a body, and packing them. */
#include "solver/stages.h"

enum {
    LAST_COLOUR = MOTES_COLOURS - 1,
    FIRST_WALL = MOTES_COLOURS,
    ALL_COLOURS = MOTES_COLOURS + MOTES_MOST_WALLS,
    ASLEEP = 0x40, /* in place of an entry's colour */
    FAR = 0x80,    /* in an entry's colour: it belongs to the district after the last */
    BUNDLES_AHEAD = 3,
    ENTRIES_AHEAD = 128,
    AT_ONCE = 16 /* bundles that are prepared with one way apart */
};

#define NO_ENTRY UINT32_MAX

static bool is_far(const motes_solver *solver, const motes_district *district) {
    return district == &solver->districts[solver->district_count];
}

/* Takes the first colour that neither body has. */
static uint32_t take_colour(uint32_t *a, uint32_t *b) {
    uint64_t unused = ~(uint64_t)(*a | *b);
    uint32_t colour = motes_take_bit(&unused), bit = 1u << colour & ~(1u << LAST_COLOUR);
    *a |= bit;
    *b |= bit;
    return colour;
}

typedef void far_task(motes_solver *solver, motes_district *far, uint32_t entry, uint32_t *places);

static void visit_far_pairs(motes_solver *solver, far_task *task, uint32_t *places) {
    motes_district *far = &solver->districts[solver->district_count];
    for (const motes_district *district = solver->districts; district < far; district++) {
        motes_run entries = district->entries;
        for (uint32_t entry = entries.first; district->far_count > 0 && entry < entries.end;
             entry++) {
            if (solver->colours[entry] & FAR) {
                task(solver, far, entry, places);
            }
        }
    }
}

static void colour_far_pair(motes_solver *solver, motes_district *far, uint32_t entry,
                            uint32_t *taken) {
    uint32_t colour =
        take_colour(&taken[solver->owners[entry]], &taken[solver->ledger.partners[entry]]);
    solver->colours[entry] = (uint8_t)(colour | FAR);
    far->colour_sizes[colour]++;
}

static void colour_district(const motes_visit_job *job, motes_district *district) {
    motes_solver *solver = job->solver;
    uint32_t *taken = solver->scratch[0];
    if (is_far(solver, district)) {
        memset(taken, 0, solver->count * sizeof *taken);
        visit_far_pairs(solver, colour_far_pair, taken);
        return;
    }
    const uint32_t *owners = solver->owners, *partners = solver->ledger.partners,
                   limit = district->limit;
    const bool some_sleep = solver->stats.asleep > 0;
    const motes_run entries = district->entries;
    uint8_t *colours = solver->colours;
    memset(taken + district->first, 0, (limit - district->first) * sizeof *taken);
    for (uint32_t entry = entries.first; entry < entries.end; entry++) {
        uint32_t body = owners[entry], partner = partners[entry], colour;
        if (some_sleep && solver->ledger.memos[body].asleep) {
            colour = ASLEEP;
        } else if (partner < limit) {
            colour = take_colour(&taken[body], &taken[partner]);
            district->colour_sizes[colour]++;
        } else if (partner & MOTES_WALL_BIT) {
            colour = FIRST_WALL + entry - motes_pairs_of(solver, body).end;
            district->colour_sizes[colour]++;
        } else {
            colour = FAR;
            district->far_count++;
        }
        colours[entry] = (uint8_t)colour;
    }
}

static uint32_t bundles_for(const uint32_t *sizes, uint32_t count) {
    uint32_t bundles = 0;
    for (uint32_t k = 0; k < count; k++) {
        bundles += (sizes[k] + MOTES_BUNDLE - 1) / MOTES_BUNDLE;
    }
    return bundles;
}

static void allot_bundles(motes_solver *solver) {
    motes_bundle *next = solver->bundles;
    motes_bundle_walls *next_walls = solver->bundle_walls;
    for (uint32_t number = 0; number <= solver->district_count; number++) {
        motes_district *d = &solver->districts[number];
        d->pairs = (motes_bundles){next, NULL, bundles_for(d->colour_sizes, LAST_COLOUR)};
        next += d->pairs.count;
        d->crowded = (motes_bundles){next, NULL, bundles_for(d->colour_sizes + LAST_COLOUR, 1)};
        next += d->crowded.count;
        d->walls = (motes_bundles){next, next_walls,
                                   bundles_for(d->colour_sizes + FIRST_WALL, MOTES_MOST_WALLS)};
        next += d->walls.count;
        next_walls += d->walls.count;
    }
}

/* Finds the first lane of each colour, and blanks the bundle that it ends in. */
static void open_colours(motes_bundles bundles, const uint32_t *sizes, uint32_t count,
                         uint32_t blank, uint32_t *places) {
    for (uint32_t k = 0, n = 0; k < count; k++) {
        places[k] = n * MOTES_BUNDLE;
        n += bundles_for(sizes + k, 1);
        if (sizes[k] % MOTES_BUNDLE == 0) {
            continue;
        }
        motes_bundle *last = memset(&bundles.at[n - 1], 0, sizeof *last);
        for (uint32_t i = 0; i < MOTES_BUNDLE; i++) {
            last->a[i] = last->b[i] = blank;
            last->entry[i] = NO_ENTRY;
        }
        if (bundles.walls) {
            memset(&bundles.walls[n - 1], 0, sizeof *bundles.walls);
        }
    }
}

static inline void put_lane(motes_bundle *bundles, uint32_t place,
                            const motes_contact_cache *ledger, uint32_t body, uint32_t entry) {
    motes_bundle *c = &bundles[place / MOTES_BUNDLE];
    uint32_t i = place % MOTES_BUNDLE;
    /* Between them, a bundle's lanes ask for all the lines of a later bundle of their colour. */
    motes_prefetch_past(c, BUNDLES_AHEAD * sizeof *c + i * (sizeof *c / MOTES_BUNDLE));
    motes_prefetch_past(&ledger->impulses[entry], ENTRIES_AHEAD * sizeof(motes_vec3));
    c->a[i] = body;
    c->b[i] = ledger->partners[entry];
    c->entry[i] = entry;
    VEC3_PUT(c->grip, i, ledger->impulses[entry]);
}

static void put_far_pair(motes_solver *solver, motes_district *far, uint32_t entry,
                         uint32_t *places) {
    put_lane(far->pairs.at, places[solver->colours[entry] - FAR]++, &solver->ledger,
             solver->owners[entry], entry);
}

static void put_wall(motes_district *district, uint32_t place, const motes_wall *wall) {
    uint32_t n = place / MOTES_BUNDLE, i = place % MOTES_BUNDLE;
    VEC3_PUT(district->walls.at[n].normal, i, wall->normal);
    district->walls.at[n].gap[i] = wall->gap;
    VEC3_PUT(district->walls.walls[n].velocity, i, wall->velocity);
    district->walls.walls[n].friction[i] = wall->friction;
    district->walls.walls[n].restitution[i] = wall->restitution;
    district->bouncy_walls |= wall->restitution > 0;
    district->shoving_walls |= wall->shove > 0;
}

/* Bodies at one point must leave it in every direction, and not in a line. */
static motes_vec3 way_apart(const motes_solver *solver, uint32_t number) {
    uint32_t bits = (number + 1) * 0x9e3779b9u;
    motes_vec3 way = vec3((float)(bits >> 22) - 511.5f, (float)(bits >> 12 & 1023) - 511.5f,
                          (float)(bits >> 2 & 1023) - 511.5f);
    return vec3_unit(vec3_without(way, solver->locked_axis));
}

static void prepare(const motes_solver *solver, const motes_kernels *kernels,
                    motes_bundles bundles) {

    for (uint32_t n = 0; n < bundles.count; n += AT_ONCE) {
        motes_bundles some = {bundles.at + n, bundles.walls ? bundles.walls + n : NULL,
                              bundles.count - n < AT_ONCE ? bundles.count - n : AT_ONCE};
        kernels->prepare_bundles(some, solver->spheres, solver->bodies,
                                 way_apart(solver, (uint32_t)(some.at - solver->bundles)),
                                 solver->pushes);
    }
}

static void fetch_bodies(const motes_visit_job *job, motes_run run) {
    const motes_solver *solver = job->solver;
    motes_fetch_span(solver->spheres + run.first, solver->spheres + run.end);
    motes_fetch_span(solver->bodies + run.first, solver->bodies + run.end);
    motes_fetch_span(solver->pushes + run.first, solver->pushes + run.end);
}

static void fill_district(const motes_visit_job *job, motes_district *district) {
    motes_solver *solver = job->solver;
    const motes_contact_cache ledger = solver->ledger;
    const motes_run entries = district->entries;
    const uint32_t *owners = solver->owners;
    const uint8_t *colours = solver->colours;
    motes_bundle *pairs = district->pairs.at;
    uint32_t places[ALL_COLOURS];
    uint32_t blank = solver->count + (uint32_t)(district - solver->districts) * MOTES_BLANKS;
    open_colours(district->pairs, district->colour_sizes, MOTES_COLOURS, blank, places);
    open_colours(district->walls, district->colour_sizes + FIRST_WALL, MOTES_MOST_WALLS, blank,
                 places + FIRST_WALL);
    if (is_far(solver, district)) {
        visit_far_pairs(solver, put_far_pair, places);
    }
    for (uint32_t entry = entries.first; entry < entries.end; entry++) {
        uint32_t colour = colours[entry], body = owners[entry];
        if (colour < FIRST_WALL) {
            put_lane(pairs, places[colour]++, &ledger, body, entry);
        } else if (colour < ALL_COLOURS) {
            put_lane(district->walls.at, places[colour], &ledger, body, entry);
            put_wall(district, places[colour]++, motes_wall_of(solver, body, colour - FIRST_WALL));
        }
    }
    prepare(solver, job->runner->kernels, district->pairs);
    prepare(solver, motes_kernels_for(MOTES_ISA_SCALAR), district->crowded);
    prepare(solver, job->runner->kernels, district->walls);
}

bool motes_bundle_contacts(motes_solver *solver, const motes_runner *runner) {
    motes_visit_districts(&(motes_visit_job){solver, runner, .task = colour_district});
    allot_bundles(solver);
    motes_visit_districts(
        &(motes_visit_job){solver, runner, .before = fetch_bodies, .task = fill_district});
    bool bouncy = solver->touching && solver->settings.restitution > 0;
    for (uint32_t number = 0; number < solver->district_count; number++) {
        bouncy |= solver->districts[number].bouncy_walls;
        solver->outrun |= solver->districts[number].shoving_walls;
    }
    return bouncy;
}

void motes_record_impulses(motes_solver *solver, const motes_district *district) {
    motes_fetch_span(solver->ledger.impulses + district->entries.first,
                     solver->ledger.impulses + district->entries.end);
    const motes_bundle *end = district->walls.at + district->walls.count;
    for (const motes_bundle *c = district->pairs.at; c < end; c++) {
        float whole[3][MOTES_BUNDLE];
        for (int axis = 0; axis < 3; axis++) {
            for (uint32_t i = 0; i < MOTES_BUNDLE; i++) {
                whole[axis][i] = c->grip[axis][i] + c->normal[axis][i] * c->press[i];
            }
        }
        for (uint32_t i = 0; i < MOTES_BUNDLE && c->entry[i] != NO_ENTRY; i++) {
            solver->ledger.impulses[c->entry[i]] = VEC3_AT(whole, i);
        }
    }
}
