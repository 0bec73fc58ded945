/* A solid fills its shadow on the plane uniformly. A hollow sphere or mesh gives its cut, so that
 * it stays hollow. A site may lie off the plane, since its caller flattens it. */
#include "step/emit/shape_2d.h"

#include "base/mix.h"
#include "geometry/mesh.h"

/* Below this, a share of a shape's size is only the rounding of a quarter turn. */
#define NEGLIGIBLE 1e-5f
/* A normal with less than this in the plane gives no direction there. */
#define LEAST_NORMAL 1e-3f

enum {
    MOST_TRIES = 32 /* of a rejection loop, each of which succeeds at least half the time */
};

typedef struct plane {
    motes_vec3 axis;
    motes_vec3 up, across; /* in the plane; `up` is toward the shadow of +y */
    uint64_t state;        /* of more random numbers */
} plane;

static motes_vec3 flattened(motes_vec3 a, motes_vec3 axis) {
    return vec3_along(a, axis, -vec3_dot(a, axis));
}

void motes_plane_axes(motes_vec3 axis, motes_vec3 *up, motes_vec3 *across) {
    *across = vec3_unit(vec3(axis.z, 0, -axis.x));
    if (vec3_largest(*across) == 0) {
        *across = vec3(1, 0, 0);
    }
    *up = vec3_cross(axis, *across);
}

static plane plane_of(motes_vec3 axis, const float random[5]) {
    plane p = {.axis = axis};
    motes_plane_axes(axis, &p.up, &p.across);
    for (size_t r = 0; r < 5; r++) {
        p.state = motes_mix64(p.state + motes_word_at(random, r));
    }
    return p;
}

static motes_vec3 in_plane(const plane *p, double up, double across) {
    return vec3_along(vec3_scale(p->up, (float)up), p->across, (float)across);
}

static motes_vec3 heading(const plane *p, double turns) {
    double sine, cosine;
    motes_sin_cos(turns, &sine, &cosine);
    return in_plane(p, sine, cosine);
}

/* A flat box that is seen edge on casts a line, as long as its edges' shadows together. */
static void on_box_edge(const plane *p, motes_vec3 extent, float along, motes_site *site) {
    motes_vec3 longest = vec3_all(0);
    float total = 0;
    for (int k = 0; k < 3; k++) {
        motes_vec3 edge = flattened(vec3_sub(extent, vec3_without(extent, k)), p->axis);
        total += vec3_length(edge);
        longest = vec3_length(edge) > vec3_length(longest) ? edge : longest;
    }
    if (vec3_length(longest) < (1 - NEGLIGIBLE) * total) {
        site->point = vec3_scale(vec3_unit(longest), (along - 0.5f) * total);
    }
}

/* The shadows of the three faces that are toward the axis tile that of the box. */
typedef struct box_shadow {
    double faces[3], total;
    bool is_edge_on, is_tilted; /* if neither, one face casts it all */
} box_shadow;

static box_shadow shadow_of(motes_vec3 extent, motes_vec3 axis) {
    box_shadow shadow = {.total = 0};
    double areas = 0;
    for (int k = 0; k < 3; k++) {
        double area = (double)vec3_axis(extent, (k + 1) % 3) * vec3_axis(extent, (k + 2) % 3);
        shadow.faces[k] = area * fabsf(vec3_axis(axis, k));
        shadow.total += shadow.faces[k];
        areas += area;
    }
    const double largest = fmax(fmax(shadow.faces[0], shadow.faces[1]), shadow.faces[2]);
    const bool is_flat = extent.x == 0 || extent.y == 0 || extent.z == 0;
    shadow.is_edge_on = is_flat && shadow.total <= NEGLIGIBLE * areas;
    shadow.is_tilted = largest < (1 - NEGLIGIBLE) * shadow.total;
    return shadow;
}

static void on_box(const motes_emitter_def *def, plane *p, const float random[5],
                   motes_site *site) {
    const motes_vec3 extent = def->extent;
    const box_shadow shadow = shadow_of(extent, p->axis);
    if (shadow.is_edge_on) {
        on_box_edge(p, extent, random[0], site);
    } else if (shadow.is_tilted) {
        double choice = motes_next_share(&p->state) * shadow.total;
        int face = choice < shadow.faces[0]                     ? 0
                   : choice < shadow.faces[0] + shadow.faces[1] ? 1
                                                                : 2;
        motes_vec3 edge = vec3_sub(extent, vec3_without(extent, face));
        site->point = vec3_along(vec3_without(site->point, face), edge,
                                 vec3_axis(p->axis, face) > 0 ? 0.5f : -0.5f);
    }
}

/* Tilting a ring crowds the ends of its ellipse, so points are kept by the length that they add. */
static void on_tilted_ring(double radius, plane *p, motes_site *site) {
    for (int tries = 0; tries < MOST_TRIES; tries++) {
        double sine, cosine;
        motes_sin_cos(motes_next_share(&p->state), &sine, &cosine);
        site->point = in_plane(p, radius * p->axis.y * sine, radius * cosine);
        double share = motes_next_share(&p->state), squashed = p->axis.y * cosine;
        if (share * share < sine * sine + squashed * squashed) {
            return;
        }
    }
}

static void on_disc(const motes_emitter_def *def, plane *p, const float random[5],
                    motes_site *site) {
    if (fabsf(p->axis.y) < NEGLIGIBLE) {
        site->point = in_plane(p, 0, (2.0 * random[1] - 1) * def->outer_radius);
    } else if (p->up.y < LEAST_NORMAL) {
        site->normal =
            vec3_largest(site->point) > 0 ? vec3_unit(site->point) : heading(p, random[1]);
    } else if (def->inner_radius >= def->outer_radius) {
        on_tilted_ring(def->outer_radius, p, site);
    }
}

/* The shadow is the ellipse of the base, and the triangle between the tip and its two tangents. */
static void on_cone(const motes_emitter_def *def, plane *p, motes_site *site) {
    const double radius = def->outer_radius, tilt = fabsf(p->axis.y);
    const double middle = (double)def->height * p->up.y, depth = radius * tilt;
    const double slant = middle > depth ? 1 - depth * depth / (middle * middle) : 0;
    const double chord = middle * slant, half_chord = radius * sqrt(slant);
    const double lowest = fmin(middle - depth, 0);

    for (int tries = 0; tries < MOST_TRIES; tries++) {
        double up = lowest + (middle + depth - lowest) * motes_next_share(&p->state);
        double across = radius * (2 * motes_next_share(&p->state) - 1);
        double beyond = up - middle, squashed = across * tilt;
        if (beyond * beyond + squashed * squashed <= depth * depth ||
            (up >= 0 && up < chord && fabs(across) * chord <= half_chord * up)) {
            site->point = in_plane(p, up, across);
            break;
        }
    }
    motes_vec3 away = flattened(site->point, p->axis);
    site->normal = vec3_largest(away) > 0 ? vec3_unit(away) : p->up;
}

static void on_mesh(const motes_mesh *mesh, plane *p, motes_site *site) {
    motes_aspect aspect = motes_mesh_aspect(mesh, p->axis);
    if (aspect == MOTES_ASPECT_SIDEWAYS &&
        motes_mesh_sample_cut(mesh, p->axis, p->state, &site->point, &site->normal)) {
        return;
    }
    /* A steep triangle casts less shadow than its area, so it keeps fewer of its points. */
    for (int tries = 0; aspect == MOTES_ASPECT_FACING && tries < MOST_TRIES &&
                        motes_next_share(&p->state) >= fabsf(vec3_dot(site->normal, p->axis));
         tries++) {
        double which = motes_next_share(&p->state);
        float u = (float)motes_next_share(&p->state), v = (float)motes_next_share(&p->state);
        motes_mesh_sample(mesh, which, u, v, &site->point, &site->normal);
    }
    if (vec3_length(flattened(site->normal, p->axis)) < LEAST_NORMAL) {
        site->normal = heading(p, motes_next_share(&p->state));
    }
}

bool motes_bunches_in_plane(const motes_emitter_def *def, motes_vec3 axis) {
    if (def->shape == MOTES_SHAPE_BOX) {
        const box_shadow shadow = shadow_of(def->extent, axis);
        return shadow.is_edge_on || shadow.is_tilted;
    }
    return def->shape == MOTES_SHAPE_DISC || def->shape == MOTES_SHAPE_CONE ||
           def->shape == MOTES_SHAPE_MESH;
}

void motes_uniform_in_plane(const motes_emitter_def *def, const motes_geometry_record *geometry,
                            const float random[5], motes_vec3 axis, motes_site *site) {
    plane p = plane_of(axis, random);
    switch ((motes_shape)def->shape) {
    case MOTES_SHAPE_BOX:
        on_box(def, &p, random, site);
        break;
    case MOTES_SHAPE_DISC:
        on_disc(def, &p, random, site);
        break;
    case MOTES_SHAPE_CONE:
        on_cone(def, &p, site);
        break;
    case MOTES_SHAPE_MESH:
        on_mesh(geometry->mesh, &p, site);
        break;
    case MOTES_SHAPE_SPHERE: /* the sites kernel has picked from its cut */
    case MOTES_SHAPE_POINT:
    case MOTES_SHAPE_LINE:
    case MOTES_SHAPE_GRID:
    case MOTES_SHAPE_POINTS: /* lines and points stay uniform when they are flattened */
        break;
    }
}
