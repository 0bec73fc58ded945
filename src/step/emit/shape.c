#include "step/emit/shape.h"

#include "geometry/mesh.h"
#include "step/emit/shape_2d.h"

static motes_vec3 unit_along(int axis) {
    return vec3_sub(vec3_all(1), vec3_without(vec3_all(1), axis));
}

static motes_vec3 around_y(double radius, double height, double turns) {
    double sine, cosine;
    motes_sin_cos(turns, &sine, &cosine);
    return vec3((float)(radius * cosine), (float)height, (float)(radius * sine));
}

/* Ours, because libm's differs between C libraries. x^(5/16) is near enough for Newton. */
static double cube_root(double x) {
    double root = sqrt(sqrt(x * sqrt(sqrt(x))));
    for (int step = 0; step < 4 && x > 0; step++) {
        root = (2 * root + x / (root * root)) / 3;
    }
    return root;
}

/* Uniform over the cap of the unit sphere that lies above `lowest`. */
static motes_vec3 on_cap(double lowest, float u, float v) {
    double height = 1 - u * (1 - lowest);
    return around_y(sqrt(fmax(1 - height * height, 0)), height, v);
}

static uint64_t point_count(const motes_emitter_def *def, const motes_geometry_record *geometry) {
    if (def->shape == MOTES_SHAPE_GRID) {
        return (uint64_t)fmin((double)def->counts[0] * def->counts[1] * def->counts[2], 1e18);
    }
    return def->shape == MOTES_SHAPE_POINTS ? geometry->def.point_count : 0;
}

static motes_vec3 grid_point(const motes_emitter_def *def, uint64_t number, const float random[3]) {
    float point[3];
    for (int axis = 0; axis < 3; axis++) {
        uint32_t count = def->counts[axis];
        double place = (double)(number % count) - (count - 1) / 2.0;
        point[axis] = (float)(place * vec3_axis(def->spacing, axis)) +
                      (count > 1 ? (2 * random[axis] - 1) * def->jitter : 0);
        number /= count;
    }
    return vec3(point[0], point[1], point[2]);
}

static void pick_point(const motes_emitter_def *def, const motes_geometry_record *geometry,
                       const float random[5], const uint64_t *point_number, double which,
                       motes_site *site) {
    uint64_t count = point_count(def, geometry);
    if (count == 0) {
        return;
    }
    uint64_t number = (point_number ? *point_number : (uint64_t)(which * (double)count)) % count;
    if (def->shape == MOTES_SHAPE_GRID) {
        site->point = grid_point(def, number, random);
        return;
    }
    site->point = geometry->def.points[number];
    site->velocity = geometry->def.vectors ? geometry->def.vectors[number] : site->velocity;
}

motes_site motes_shape_site(const motes_emitter_def *def, const motes_geometry_record *geometry,
                            const float random[5], const uint64_t *point_number,
                            const motes_basis *basis, int locked_axis) {
    motes_site site = {.normal = {0, 1, 0}};
    double outer = def->outer_radius, hole = outer > 0 ? fmin(def->inner_radius / outer, 1) : 0;
    double which =
        random[3] + random[4] * 0x1p-24; /* one float cannot tell millions of things apart */
    switch ((motes_shape)def->shape) {
    case MOTES_SHAPE_BOX:
        site.point = vec3((random[0] - 0.5f) * def->extent.x, (random[1] - 0.5f) * def->extent.y,
                          (random[2] - 0.5f) * def->extent.z);
        break;
    case MOTES_SHAPE_SPHERE:
        hole *= hole * hole;
        site.normal = on_cap(-1, random[0], random[1]);
        site.point =
            vec3_scale(site.normal, (float)(outer * cube_root(hole + (1 - hole) * random[2])));
        break;
    case MOTES_SHAPE_DISC:
        hole *= hole;
        site.point = around_y(outer * sqrt(hole + (1 - hole) * random[0]), 0, random[1]);
        break;
    case MOTES_SHAPE_CONE:
        site.point = around_y(outer * sqrt((double)random[0]), def->height, random[1]);
        site.normal = vec3_largest(site.point) > 0 ? vec3_unit(site.point) : site.normal;
        site.point = vec3_scale(site.point, (float)cube_root(random[2]));
        break;
    case MOTES_SHAPE_LINE:
        site.point = vec3_scale(def->reach, random[0]);
        break;
    case MOTES_SHAPE_MESH:
        motes_mesh_sample(geometry->mesh, which, random[0], random[1], &site.point, &site.normal);
        break;
    case MOTES_SHAPE_GRID:
    case MOTES_SHAPE_POINTS:
        pick_point(def, geometry, random, point_number, which, &site);
        break;
    case MOTES_SHAPE_POINT:
        break;
    }
    if (locked_axis >= 0) {
        motes_vec3 axis = basis_undo(basis, unit_along(locked_axis));
        motes_uniform_in_plane(def, geometry, random, axis, &site);
    }
    return site;
}

motes_vec3 motes_spread_direction(motes_vec3 direction, float spread, int locked_axis, float u,
                                  float v) {
    double sine, cosine;
    if (locked_axis >= 0) {
        motes_vec3 axis = unit_along(locked_axis);
        direction = vec3_unit(vec3_without(direction, locked_axis));
        if (vec3_largest(direction) == 0) {
            direction = vec3(axis.z, axis.x, axis.y);
        }
        motes_sin_cos(spread * (2.0 * u - 1) / (2 * MOTES_PI), &sine, &cosine);
        return vec3_along(vec3_scale(direction, (float)cosine), vec3_cross(axis, direction),
                          (float)sine);
    }
    if (spread == 0) {
        return direction;
    }
    motes_sin_cos(spread / (2 * MOTES_PI), &sine, &cosine);
    motes_vec3 local = on_cap(cosine, u, v);
    /* The branch-free frame of Duff et al., "Building an orthonormal basis, revisited". */
    float sign = copysignf(1, direction.z), a = -1 / (sign + direction.z),
          b = direction.x * direction.y * a;
    motes_basis frame = {
        vec3(1 + sign * direction.x * direction.x * a, sign * b, -sign * direction.x), direction,
        vec3(b, sign + direction.y * direction.y * a, -direction.y)};
    return basis_apply(&frame, local);
}

/* Shoemake's uniform random rotation, with its half-angle's sine scaled down to the limit's. */
motes_quat motes_tumbled(float tumble, float u, float v, float w) {
    double limit, cosine;
    motes_sin_cos(tumble / (4 * MOTES_PI), &limit, &cosine);
    motes_vec3 first = around_y(sqrt(1.0 - u), 0, v), second = around_y(sqrt((double)u), 0, w);
    motes_vec3 part = vec3_scale(vec3(first.x, first.z, second.x), (float)limit);
    return quat(part.x, part.y, part.z, sqrtf(motes_max(1 - vec3_dot(part, part), 0)));
}
