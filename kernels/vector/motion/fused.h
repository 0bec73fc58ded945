/* What the fused kernels share. */
#ifndef MOTES_KERNELS_VECTOR_MOTION_FUSED_H
#define MOTES_KERNELS_VECTOR_MOTION_FUSED_H

#include "kernels/motion.h"
#include "kernels/vector/vec3.h"

VECTOR v3 uniform_kick(v3 v, const motes_uniform_kick *kick) {
    return v3_add(v3_scale(v, v_set(kick->decay)), v3_set(kick->push));
}

/* The least distance from either end of a step to the free region. */
VECTOR vf free_region_clearance(v3 from, v3 to, const motes_free_region *free_region,
                                bool from_too) {
    v3 low = from_too ? v3_min(from, to) : to, high = from_too ? v3_max(from, to) : to;
    v3 gaps = v3_min(v3_sub(low, v3_set(free_region->min)), v3_sub(v3_set(free_region->max), high));
    vf least = v_min(v_min(gaps.x, gaps.y), gaps.z);
    for (uint32_t p = 0; p < free_region->plane_count; p++) {
        v3 normal = v3_set(free_region->planes[p].normal);
        vf height = from_too ? v_min(v3_dot(normal, from), v3_dot(normal, to)) : v3_dot(normal, to);
        least = v_min(v_sub(height, v_set(free_region->planes[p].level)), least);
    }
    return least;
}

#endif
