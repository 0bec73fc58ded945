#include "geometry/mesh.h"

motes_status motes_mesh_create(const motes_geometry_def *def, const motes_allocator *allocator,
                               motes_mesh **mesh) {
    (void)def;
    (void)allocator;
    (void)mesh;
    return motes_error_set(MOTES_ERROR_UNSUPPORTED, "this build cannot make meshes");
}

void motes_mesh_destroy(motes_mesh *mesh, const motes_allocator *allocator) {
    (void)mesh;
    (void)allocator;
}
