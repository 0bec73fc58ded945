/* The public call that gives a collider's triangles. */
#include "base/quat.h"
#include "base/sized.h"
#include "geometry/shapes.h"
#include "objects/collider.h"
#include "world/state.h"

typedef struct placement {
    motes_basis basis;
    motes_vec3 position;
    motes_triangle_callback *callback;
    void *user;
} placement;

static void place_triangle(void *context, const motes_vec3 corners[3],
                           const motes_vec3 normals[3]) {
    const placement *p = context;
    motes_vec3 placed[3], turned[3];
    for (int i = 0; i < 3; i++) {
        placed[i] = vec3_add(p->position, basis_apply(&p->basis, corners[i]));
        turned[i] = basis_apply(&p->basis, normals[i]);
    }
    p->callback(p->user, placed, turned);
}

motes_status motes_collider_tessellate(const motes_world *world, const motes_collider_def *def,
                                       motes_triangle_callback *callback, void *user) {
    MOTES_REQUIRE(world);
    MOTES_REQUIRE(def);
    MOTES_REQUIRE(callback);
    const motes_kind *kind = &motes_collider_kind;
    motes_collider_def checked;
    motes_collider_def_init(&checked, sizeof checked);
    MOTES_TRY(motes_sized_read(kind->def_name, &checked, sizeof checked, def));
    MOTES_TRY(motes_check_properties("collider", kind->properties, &checked));
    const motes_mesh *mesh;
    MOTES_TRY(motes_check_collider_def(&world->context.objects[MOTES_GEOMETRIES], &checked, &mesh));
    const motes_solid solid = motes_solid_of(&checked, mesh);
    const motes_collider_shape *shape = motes_shape_of(&solid);
    if (shape->tessellate) {
        placement p = {quat_basis(checked.rotation), checked.position, callback, user};
        shape->tessellate(&solid, place_triangle, &p);
    }
    return MOTES_OK;
}
