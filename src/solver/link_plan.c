/* Numbering the link bodies, and graph colouring of the distance constraints. */
#include "solver/links.h"

static motes_link_body_entry *entry_of(const motes_links *links, uint64_t id) {
    /* Four ids in a row share a cache line. */
    uint32_t place = (uint32_t)((id / 4 * 0x9e3779b97f4a7c15u >> 32) * 4 + id % 4);
    for (;; place++) {
        motes_link_body_entry *entry = &links->table[place & links->table_mask];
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
            motes_link_body_entry *entry = entry_of(links, ids[side]);
            *entry = (motes_link_body_entry){ids[side], 0, 1};
            links->ends[i][side] = (uint32_t)(entry - links->table);
        }
    }
    links->first_anchor = 1;
}

bool motes_plan_offer(motes_links *links, uint64_t id) {
    motes_link_body_entry *entry = entry_of(links, id);
    if (!entry->used || entry->link_body != 0) {
        return false;
    }
    entry->link_body = links->first_anchor++;
    links->ids[entry->link_body] = id;
    return true;
}

/* False if some link has lost a particle. */
static bool find_ends(motes_links *links) {
    bool whole = true;
    links->body_count = links->first_anchor;
    for (uint32_t i = 0; i < links->count; i++) {
        uint32_t *ends = links->ends[i];
        ends[0] = links->table[ends[0]].link_body;
        if (links->records[i].def.b == MOTES_LINK_WORLD) {
            ends[1] = links->body_count++;
            links->owners[ends[1]] = i;
        } else {
            ends[1] = links->table[ends[1]].link_body;
        }
        if (ends[0] == 0 || ends[1] == 0) {
            links->records[i].id = 0;
            whole = false;
        }
    }
    return whole;
}

static void list_ends(motes_links *links) {
    uint32_t *first = memset(links->first_end, 0, (links->body_count + (size_t)1) * sizeof *first);
    for (uint32_t end = 0; end < 2 * links->count; end++) {
        first[links->ends[end / 2][end % 2]]++;
    }
    for (uint32_t link_body = 0; link_body < links->body_count; link_body++) {
        first[link_body + 1] += first[link_body];
    }
    for (uint32_t end = 2 * links->count; end-- > 0;) {
        links->body_ends[--first[links->ends[end / 2][end % 2]]] = end;
    }
}

/* Leaves each distance constraint's colour in `places`, and the size of each colour in `counts`. */
static void colour_distances(motes_links *links, uint32_t *counts) {
    memset(links->notes, 0, links->body_count * sizeof *links->notes);
    links->joint_count = 0;
    links->breakable = false;
    for (uint32_t i = 0; i < links->count; i++) {
        links->breakable |= links->records[i].def.break_impulse < INFINITY;
        if (motes_is_joint(&links->records[i].def)) {
            links->places[i] = links->joint_count;
            links->joints[links->joint_count++] = (motes_joint){.link = i};
            continue;
        }
        motes_link_body_note *a = &links->notes[links->ends[i][0]],
                             *b = &links->notes[links->ends[i][1]];
        uint64_t vacant = ~(uint64_t)(a->colours | b->colours);
        uint32_t colour = motes_take_bit(&vacant);
        a->colours |= (uint32_t)((uint64_t)1 << colour);
        b->colours |= (uint32_t)((uint64_t)1 << colour);
        links->places[i] = colour;
        counts[colour]++;
    }
}

static void fill_bundles(motes_links *links, const uint32_t *counts) {
    uint32_t next[MOTES_TETHERS];
    for (int round = 0; round < MOTES_TETHERS; round++) {
        next[round] = links->rounds[round] * MOTES_BUNDLE;
        links->rounds[round + 1] = links->rounds[round] + motes_bundles_for(counts[round]);
    }
    memset(links->bundles, 0, links->rounds[MOTES_TETHERS] * sizeof *links->bundles);
    for (uint32_t i = 0; i < links->count; i++) {
        const motes_link_def *def = &links->records[i].def;
        if (motes_is_joint(def)) {
            continue;
        }
        uint32_t place = next[links->places[i]]++, lane = place % MOTES_BUNDLE;
        links->places[i] = place;
        motes_distance_bundle *bundle = &links->bundles[place / MOTES_BUNDLE];
        motes_range span = motes_link_span(&links->records[i]);
        bundle->a[lane] = links->ends[i][0];
        bundle->b[lane] = links->ends[i][1];
        bundle->shortest[lane] = span.min;
        bundle->longest[lane] = span.max;
        if (def->type == MOTES_LINK_SPRING) {
            bundle->length[lane] = def->length;
            bundle->stiffness[lane] = def->stiffness;
            bundle->damping[lane] = def->damping;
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
    colour_distances(links, counts);
    fill_bundles(links, counts);
    uint32_t first = links->rounds[MOTES_TETHERS];
    links->rounds[MOTES_LINK_ROUNDS] =
        first + motes_bundles_for(motes_plan_tethers(links, links->bundles + first));
    links->bodies[0] = (motes_link_body){0};
    links->stale = false;
    return true;
}
