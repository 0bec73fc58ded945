#ifndef MOTES_KERNELS_REFERENCE_SPATIAL_K_NEAREST_H
#define MOTES_KERNELS_REFERENCE_SPATIAL_K_NEAREST_H

#include "base/vec3.h"
#include "kernels/steering.h"

typedef struct shortlist {
    uint32_t count;
    uint32_t distance[MOTES_MAX_AGENT_NEIGHBORS + 1], row[MOTES_MAX_AGENT_NEIGHBORS + 1];
} shortlist;

static void shortlist_offer(shortlist *list, uint32_t most, float squared, uint32_t row) {
    uint32_t distance = motes_word_at(&squared, 0) / MOTES_MAX_CANDIDATES, at = list->count;
    for (; at > 0 && list->distance[at - 1] > distance; at--) {
        list->distance[at] = list->distance[at - 1];
        list->row[at] = list->row[at - 1];
    }
    list->distance[at] = distance;
    list->row[at] = row;
    list->count += list->count < most;
}

static void kernel_k_nearest(const motes_k_nearest_search *s, motes_agent_batch *batch) {
    for (uint32_t i = 0; i < batch->count; i++) {
        shortlist list = {0};
        motes_vec3 here = VEC3_AT(s->position, s->place[i]);
        for (const motes_run *run = s->runs[i]; run < s->runs[i] + s->run_count[i]; run++) {
            for (uint32_t j = run->first; j < run->end; j++) {
                motes_vec3 offset = vec3_sub(VEC3_AT(s->position, j), here);
                if (j != s->place[i] && vec3_dot(offset, offset) < s->range_squared[i]) {
                    shortlist_offer(&list, s->wanted[i], vec3_dot(offset, offset), s->row[j]);
                }
            }
        }
        for (uint32_t k = 0; k < batch->neighbor_count; k++) {
            batch->neighbors[k][i] = k < list.count ? list.row[k] : batch->self[i];
        }
    }
}

#endif
