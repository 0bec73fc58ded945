#include "io/scene/passes.h"

#include "base/vec3.h"
#include "io/import/vector_grid.h"

#include <stdlib.h>

motes_status motes_scene_animate(motes_world *world, uint64_t handle, const motes_item *item) {
    for (const motes_scene_track *track = item->tracks; track; track = track->next) {
        MOTES_TRY(motes_animate(world, handle, track->field, track->keyframes, track->count));
    }
    return MOTES_OK;
}

/* Building a mesh's tree is slow, and its largest triangle passes whatever the whole mesh would. */
static void keep_largest_triangle(motes_geometry_def *def) {
    const uint32_t *largest = def->triangles;
    float most = 0;
    for (const uint32_t *t = largest; t < def->triangles + 3 * def->triangle_count; t += 3) {
        const motes_vec3 corner = def->points[t[0]];
        const float size = vec3_length(
            vec3_cross(vec3_sub(def->points[t[1]], corner), vec3_sub(def->points[t[2]], corner)));
        largest = size > most ? t : largest;
        most = fmaxf(most, size);
    }
    def->triangles = largest;
    def->triangle_count = 1;
}

motes_status motes_scene_add_geometry(motes_world *world, const motes_scene_geometry *geometry,
                                      bool is_abridged, motes_geometry *handle) {
    motes_geometry_def def = geometry->def;
    if (is_abridged && def.type == MOTES_GEOMETRY_MESH) {
        keep_largest_triangle(&def);
    }
    const motes_geometry_source *source = &geometry->first_user->source;
    motes_vec3 *aligned = NULL;
    motes_status status =
        def.type == MOTES_GEOMETRY_VECTOR_GRID
            ? motes_align_vector_grid(&def, source->file != NULL, source->rotation, &aligned)
            : MOTES_OK;
    if (status == MOTES_OK) {
        status = motes_geometry_add(world, &def, handle);
    }
    free(aligned);
    if (status != MOTES_OK) {
        motes_explain_at((source->file ? source->file : source->values)->place, "%s",
                         motes_error_message());
    }
    return status == MOTES_ERROR_ARGUMENT ? MOTES_ERROR_FORMAT : status;
}
