/* Finding the links' knots, and colouring the ties. */
#include "solver/links.h"

static motes_knot_entry *entry_of(const motes_links *links, uint64_t id) {
    /* Four ids in a row share a cache line. */
    uint32_t place = (uint32_t)((id / 4 * 0x9e3779b97f4a7c15u >> 32) * 4 + id % 4);
    for (;; place++) {
        motes_knot_entry *entry = &links->table[place & links->table_mask];
        if (!entry->used || entry->id == id) {
            return entry;
        }
    }
}

void motes_plan_begin(motes_links *links) {
    uint32_t size = 1;
    while (size < 3 * links->count) {
        size *= 2;
    }
    links->table_mask = size - 1;
    memset(links->table, 0, size * sizeof *links->table);
    for (uint32_t i = 0; i < links->count; i++) {
        const uint64_t ids[2] = {links->records[i].def.a, links->records[i].def.b};
        for (int side = 0; side < 2 && ids[side] != MOTES_LINK_WORLD; side++) {
            motes_knot_entry *entry = entry_of(links, ids[side]);
            *entry = (motes_knot_entry){ids[side], 0, 1};
            links->ends[i][side] = (uint32_t)(entry - links->table);
        }
    }
    links->first_anchor = 1;
}

bool motes_plan_offer(motes_links *links, uint64_t id) {
    motes_knot_entry *entry = entry_of(links, id);
    if (!entry->used || entry->knot != 0) {
        return false;
    }
    entry->knot = links->first_anchor++;
    links->ids[entry->knot] = id;
    return true;
}

/* False if some link has lost a particle. */
static bool find_ends(motes_links *links) {
    bool whole = true;
    links->knot_count = links->first_anchor;
    for (uint32_t i = 0; i < links->count; i++) {
        uint32_t *ends = links->ends[i];
        ends[0] = links->table[ends[0]].knot;
        if (links->records[i].def.b == MOTES_LINK_WORLD) {
            ends[1] = links->knot_count++;
            links->owners[ends[1]] = i;
        } else {
            ends[1] = links->table[ends[1]].knot;
        }
        if (ends[0] == 0 || ends[1] == 0) {
            links->records[i].id = 0;
            whole = false;
        }
    }
    return whole;
}

static void list_ends(motes_links *links) {
    uint32_t *first = memset(links->first_end, 0, (links->knot_count + (size_t)1) * sizeof *first);
    for (uint32_t end = 0; end < 2 * links->count; end++) {
        first[links->ends[end / 2][end % 2]]++;
    }
    for (uint32_t knot = 0; knot < links->knot_count; knot++) {
        first[knot + 1] += first[knot];
    }
    for (uint32_t end = 2 * links->count; end-- > 0;) {
        links->knot_ends[--first[links->ends[end / 2][end % 2]]] = end;
    }
}

/* Leaves each tie's colour in `seats`, and counts the ties of each. */
static void colour_ties(motes_links *links, uint32_t *counts) {
    memset(links->notes, 0, links->knot_count * sizeof *links->notes);
    links->joint_count = 0;
    links->breakable = false;
    for (uint32_t i = 0; i < links->count; i++) {
        links->breakable |= links->records[i].def.break_impulse < INFINITY;
        if (motes_is_joint(&links->records[i].def)) {
            links->seats[i] = links->joint_count;
            links->joints[links->joint_count++] = (motes_joint){.link = i};
            continue;
        }
        motes_knot_note *a = &links->notes[links->ends[i][0]],
                        *b = &links->notes[links->ends[i][1]];
        uint64_t vacant = ~(uint64_t)(a->colours | b->colours);
        uint32_t colour = motes_take_bit(&vacant);
        a->colours |= (uint32_t)((uint64_t)1 << colour);
        b->colours |= (uint32_t)((uint64_t)1 << colour);
        links->seats[i] = colour;
        counts[colour]++;
    }
}

static uint32_t bundles_for(uint32_t ties) {
    return (ties + MOTES_TIES - 1) / MOTES_TIES;
}

static void seat_ties(motes_links *links, const uint32_t *counts) {
    uint32_t next[MOTES_TETHERS];
    for (int round = 0; round < MOTES_TETHERS; round++) {
        next[round] = links->rounds[round] * MOTES_TIES;
        links->rounds[round + 1] = links->rounds[round] + bundles_for(counts[round]);
    }
    memset(links->bundles, 0, links->rounds[MOTES_TETHERS] * sizeof *links->bundles);
    for (uint32_t i = 0; i < links->count; i++) {
        const motes_link_def *def = &links->records[i].def;
        if (motes_is_joint(def)) {
            continue;
        }
        uint32_t seat = next[links->seats[i]]++, lane = seat % MOTES_TIES;
        links->seats[i] = seat;
        motes_ties *ties = &links->bundles[seat / MOTES_TIES];
        motes_range span = motes_link_span(&links->records[i]);
        ties->a[lane] = links->ends[i][0];
        ties->b[lane] = links->ends[i][1];
        ties->shortest[lane] = span.min;
        ties->longest[lane] = span.max;
        if (def->type == MOTES_LINK_SPRING) {
            ties->length[lane] = def->length;
            ties->stiffness[lane] = def->stiffness;
            ties->damping[lane] = def->damping;
        }
    }
}

bool motes_plan_finish(motes_links *links) {
    if (!find_ends(links)) {
        motes_links_sweep(links);
        return false;
    }
    uint32_t counts[MOTES_TETHERS] = {0};
    list_ends(links);
    colour_ties(links, counts);
    seat_ties(links, counts);
    uint32_t first = links->rounds[MOTES_TETHERS];
    links->rounds[MOTES_TIE_ROUNDS] =
        first + bundles_for(motes_plan_tethers(links, links->bundles + first));
    links->knots[0] = (motes_knot){0};
    links->stale = false;
    return true;
}
