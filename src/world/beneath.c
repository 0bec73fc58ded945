#include "world/beneath.h"

#include "world/state.h"

/* Heightfields may share a bit, which matters only if one lies over the other. */
uint32_t motes_beneath_bit(const motes_collider_record *collider) {
    return motes_mesh_is_heightfield(collider->mesh) ? 1u << collider->object.id % 32 : 0;
}

uint64_t motes_beneath_components(const motes_world *world, uint64_t layers) {
    for (uint32_t c = 0; c < motes_count_of(world, MOTES_COLLIDERS); c++) {
        const motes_collider_record *collider = motes_collider_at(world, c);
        if (motes_beneath_bit(collider) != 0 && (collider->def.layers & layers)) {
            return MOTES_COMPONENT_BIT(MOTES_C_BENEATH);
        }
    }
    return 0;
}

void motes_beneath_at_birth(const motes_world *world, uint64_t step, const motes_origin *origins,
                            uint32_t count, float *beneath) {
    motes_fill(beneath, 0, count);
    if (!origins) {
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        motes_set_word(beneath, i, origins[i].beneath);
    }
    for (uint32_t c = 0; c < motes_count_of(world, MOTES_COLLIDERS); c++) {
        const motes_collider_record *collider = motes_collider_at(world, c);
        uint32_t bit = motes_beneath_bit(collider);
        if (bit == 0) {
            continue;
        }
        motes_placed scratch;
        const motes_pose *pose = &motes_placed_at(world, collider, step, &scratch)->surface.pose;
        for (uint32_t i = 0; i < count; i++) {
            if (motes_mesh_is_below_rim(collider->mesh, pose_undo(pose, origins[i].position))) {
                motes_set_word(beneath, i, motes_word_at(beneath, i) | bit);
            }
        }
    }
}
