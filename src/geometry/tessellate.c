#include "geometry/tessellate.h"

#include "base/quat.h"
#include "geometry/parts.h"

enum {
    RINGS = 24,
    SEGMENTS = 2 * RINGS
};

/* The corners go anticlockwise seen from outside. */
static void emit_quad(const motes_vec3 corners[4], const motes_vec3 normals[4],
                      motes_triangle_callback *callback, void *user) {
    callback(user, corners, normals);
    callback(user, (motes_vec3[]){corners[0], corners[2], corners[3]},
             (motes_vec3[]){normals[0], normals[2], normals[3]});
}

void motes_tessellate_box(const motes_solid *solid, motes_triangle_callback *callback, void *user) {
    const motes_vec3 half = solid->half, flat[4] = {{0}};
    const motes_vec3 axes[] = {vec3(half.x, 0, 0), vec3(0, half.y, 0), vec3(0, 0, half.z)};
    for (int face = 0; face < 6; face++) {
        const float side = face < 3 ? 1.0f : -1.0f;
        const motes_vec3 middle = vec3_scale(axes[face % 3], side);
        const motes_vec3 u = vec3_scale(axes[(face + 1) % 3], side), v = axes[(face + 2) % 3];
        const motes_vec3 low = vec3_sub(middle, v), high = vec3_add(middle, v);
        emit_quad((motes_vec3[]){vec3_sub(low, u), vec3_add(low, u), vec3_add(high, u),
                                 vec3_sub(high, u)},
                  flat, callback, user);
    }
}

void motes_tessellate_capsule(const motes_solid *solid, motes_triangle_callback *callback,
                              void *user) {
    /* Rings go from the top to the bottom, which takes as many steps as half the way around. */
    double sines[SEGMENTS + 1], cosines[SEGMENTS + 1];
    for (int i = 0; i <= SEGMENTS; i++) {
        motes_sin_cos((double)i / SEGMENTS, &sines[i], &cosines[i]);
    }
    for (int band = 0; band <= RINGS; band++) {
        for (int segment = 0; segment < SEGMENTS; segment++) {
            motes_vec3 corners[4], normals[4];
            for (int i = 0; i < 4; i++) {
                /* The equator comes twice, once for each end. */
                const int edge = band + (i == 1 || i == 2), around = segment + i / 2;
                const bool is_low = edge > RINGS / 2;
                const int ring = edge - is_low;
                normals[i] = vec3((float)(sines[ring] * sines[around]), (float)cosines[ring],
                                  (float)(sines[ring] * cosines[around]));
                corners[i] = vec3_along(vec3(0, is_low ? -solid->half.y : solid->half.y, 0),
                                        normals[i], solid->radius);
            }
            emit_quad(corners, normals, callback, user);
        }
    }
}

/* From the slopes between the neighbours of the grid's node at `corner`. */
static motes_vec3 heightfield_normal(const motes_geometry_def *def, motes_vec3 corner) {
    const uint32_t last_x = def->counts[0] - 1, last_z = def->counts[2] - 1;
    const float per_x = (float)last_x / def->extent.x, per_z = (float)last_z / def->extent.z;
    const uint32_t x = (uint32_t)motes_min(
        motes_max(corner.x * per_x + 0.5f * (float)(last_x + 1), 0), (float)last_x);
    const uint32_t z = (uint32_t)motes_min(
        motes_max(corner.z * per_z + 0.5f * (float)(last_z + 1), 0), (float)last_z);
    const uint32_t left = x > 0, right = x<last_x, back = z> 0, ahead = z < last_z;
    const size_t row = def->counts[0], at = z * row + x;
    const float *heights = def->heights;
    return vec3((heights[at - left] - heights[at + right]) * per_x / (float)(left + right), 1,
                (heights[at - back * row] - heights[at + ahead * row]) * per_z /
                    (float)(back + ahead));
}

void motes_tessellate_mesh(const motes_solid *solid, motes_triangle_callback *callback,
                           void *user) {
    const motes_mesh *mesh = solid->mesh;
    const bool is_smooth = motes_mesh_is_heightfield(mesh);
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        const motes_vec3 *corners = mesh->triangles[t].corners;
        motes_vec3 normals[3] = {{0}};
        for (int i = 0; is_smooth && i < 3; i++) {
            normals[i] = heightfield_normal(&mesh->def, corners[i]);
        }
        callback(user, corners, normals);
    }
}
