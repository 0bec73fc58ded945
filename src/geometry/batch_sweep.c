/* Sweeping a batch of paths against a mesh. Kernels rule out triangles in floats, and then sweep
 * the paths that have one face left. The exact sweep takes the others, so the way that a lane goes
 * changes no bit of its result. */
#include "geometry/sweep.h"

/* Each lane's pairs, as a chain through the list. */
typedef struct chains {
    uint16_t first[MOTES_BATCH], next[MOTES_MOST_CANDIDATES]; /* 1 + a place in the list, or 0 */
} chains;

static void link_pairs(const motes_mesh *mesh, const motes_candidates *c, chains *links) {
    memset(links->first, 0, sizeof links->first);
    for (uint32_t k = 0; k < c->count; k++) {
        const uint32_t lane = motes_pair_lane(c->pairs[k]);
        const motes_triangle *triangle = &mesh->triangles[c->pairs[k] & MOTES_PAIR_INDEX];
        motes_prefetch(triangle);
        motes_prefetch(&triangle->corners[2].z);
        links->next[k] = links->first[lane];
        links->first[lane] = (uint16_t)(k + 1);
    }
}

/* Lists the pairs whose lane has no other and lies over the face, and marks the other lanes. */
static uint32_t pick_faces(const motes_candidates *c, const chains *links, const uint64_t *barred,
                           uint32_t *faces, uint64_t *undecided) {
    uint32_t count = 0, other_count = 0;
    uint8_t others[MOTES_BATCH + 1] = {0};
    for (uint32_t k = 0; k < c->count; k++) {
        const uint32_t pair = c->pairs[k], lane = motes_pair_lane(pair);
        const uint32_t heads = links->first[lane] == k + 1;
        const uint32_t simple =
            heads & (links->next[k] == 0) & pair / MOTES_OVER_FACE & !motes_bit(barred, lane);
        faces[count] = pair;
        count += simple;
        others[other_count] = (uint8_t)lane;
        other_count += heads - simple;
    }
    for (uint32_t k = 0; k < other_count; k++) {
        motes_set_bit(undecided, others[k]);
    }
    return count;
}

MOTES_OWN_FRAME static void sweep_candidates(const motes_mesh *mesh, const motes_kernels *kernels,
                                             motes_paths *paths, const uint64_t *nearby,
                                             const uint64_t *above, const motes_candidates *c) {
    chains links;
    link_pairs(mesh, c, &links);

    /* A path that meets no triangle of a solid may lie inside it. */
    const bool is_heightfield = motes_mesh_is_heightfield(mesh);
    const bool is_hull = mesh->def.type == MOTES_GEOMETRY_HULL;
    uint64_t undecided[MOTES_BATCH_WORDS], barred[MOTES_BATCH_WORDS];
    for (uint32_t word = 0; word < MOTES_BATCH_WORDS; word++) {
        undecided[word] = c->unlisted[word] | (is_heightfield ? nearby[word] & ~above[word] : 0);
        barred[word] = paths->pressing_hits ? ~(uint64_t)0 : undecided[word];
    }
    MOTES_FOR_LANES(i, is_hull ? nearby[word] : 0) {
        undecided[word] |= (uint64_t)(links.first[i] == 0) << i % 64;
    }
    uint32_t faces[MOTES_BATCH + MOTES_GROUP];
    const uint32_t face_count = pick_faces(c, &links, barred, faces, undecided);
    kernels->meet_faces(&mesh->tree, c, faces, face_count, !is_hull, paths, undecided);

    MOTES_FOR_LANES(i, undecided[word]) {
        uint32_t triangles[MOTES_SHORTLIST];
        motes_shortlist list = {triangles, 0};
        uint32_t link = links.first[i];
        for (; link && list.count < MOTES_SHORTLIST; link = links.next[link - 1]) {
            triangles[list.count++] = c->pairs[link - 1] & MOTES_PAIR_INDEX;
        }
        motes_sweep_lane(mesh, kernels, paths, i, link || motes_bit(c->unlisted, i) ? NULL : &list);
    }
}

static void sweep_nearby(const motes_mesh *mesh, const motes_kernels *kernels, motes_paths *paths,
                         const uint64_t *nearby, const uint64_t *above) {
    const uint32_t words = MOTES_LISTED_LANES / 64;
    for (uint32_t first = 0; first < MOTES_BATCH_WORDS; first += words) {
        uint64_t part[MOTES_BATCH_WORDS] = {0};
        memcpy(part + first, nearby + first, words * sizeof *part);
        if (motes_any_lane(part)) {
            motes_candidates c;
            kernels->list_candidates(&mesh->tree, paths, part, &c);
            kernels->cull_candidates(&mesh->tree, &c);
            sweep_candidates(mesh, kernels, paths, part, above, &c);
        }
    }
}

void motes_mesh_sweep(const motes_mesh *mesh, const motes_kernels *kernels, motes_paths *paths) {
    uint64_t above[MOTES_BATCH_WORDS] = {0}, clear[MOTES_BATCH_WORDS] = {0};
    uint64_t nearby[MOTES_BATCH_WORDS] = {0};
    if (mesh->prisms && motes_mesh_is_heightfield(mesh)) {
        kernels->find_above(&mesh->heights, paths, above, clear);
    }
    /* Over gentle slopes, the grid would rule out little more. */
    const bool is_gentle = mesh->heights.slope < 1;
    for (uint32_t word = 0; is_gentle && word < MOTES_BATCH_WORDS; word++) {
        nearby[word] = above[word] & ~clear[word];
    }
    kernels->find_near(&mesh->clearance, paths, is_gentle ? above : clear, nearby);
    if (mesh->prisms) {
        sweep_nearby(mesh, kernels, paths, nearby, above);
        return;
    }
    MOTES_FOR_LANES(i, nearby[word]) {
        motes_sweep_lane(mesh, kernels, paths, i, NULL);
    }
}
