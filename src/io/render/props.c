/* Cuts each collider into triangles. */
#include "io/render/canvas.h"
#include "io/scene/scene.h"

enum {
    RINGS = 24,
    SEGMENTS = 48,
    HULL_RINGS = 6, /* of directions, in each of which a hull's farthest point is drawn */
    HULL_DIRECTIONS = (HULL_RINGS + 1) * 2 * HULL_RINGS
};

typedef struct prop {
    motes_triangle_sink *sink;
    void *context;
    motes_collider_def def;
    motes_basis basis;
    motes_vec3 color;
} prop;

/* In the collider's own space. */
typedef struct vertex {
    motes_vec3 at, normal;
} vertex;

/* Anticlockwise seen from outside. */
static void draw(const prop *p, vertex a, vertex b, vertex c) {
    const vertex vertices[] = {a, b, c};
    motes_triangle triangle = {.color = p->color, .is_wall = p->def.container};
    for (int i = 0; i < 3; i++) {
        triangle.corners[i] = motes_along(motes_widen(p->def.position),
                                          motes_widen(basis_apply(&p->basis, vertices[i].at)), 1);
        triangle.normals[i] = motes_widen(basis_apply(&p->basis, vertices[i].normal));
    }
    p->sink(p->context, &triangle);
}

static void draw_flat(const prop *p, motes_vec3 a, motes_vec3 b, motes_vec3 c) {
    draw(p, (vertex){.at = a}, (vertex){.at = b}, (vertex){.at = c});
}

typedef vertex grid_vertex(const prop *p, const motes_geometry_def *data, uint32_t u, uint32_t v);

static void draw_grid(const prop *p, const motes_geometry_def *data, grid_vertex *at,
                      uint32_t columns, uint32_t rows) {
    for (uint32_t v = 0; v < rows; v++) {
        for (uint32_t u = 0; u < columns; u++) {
            const vertex first = at(p, data, u, v);
            const vertex last = at(p, data, u + 1, v + 1);
            draw(p, first, last, at(p, data, u + 1, v));
            draw(p, first, at(p, data, u, v + 1), last);
        }
    }
}

/* `down` goes from 0 at the top to 1 at the bottom, and `around` counts turns. */
static motes_vec3 direction_at(double down, double around) {
    double width;
    double height;
    double x;
    double z;
    motes_sin_cos(down / 2, &width, &height);
    motes_sin_cos(around, &x, &z);
    return vec3((float)(width * x), (float)height, (float)(width * z));
}

/* The equator comes twice, once for each end of a capsule. */
static vertex round_vertex(const prop *p, const motes_geometry_def *data, uint32_t u, uint32_t v) {
    (void)data;
    const bool is_low = v > RINGS / 2;
    const motes_vec3 normal = direction_at((double)(v - is_low) / RINGS, (double)u / SEGMENTS);
    const float half = p->def.type == MOTES_COLLIDER_CAPSULE ? p->def.height / 2 : 0;
    return (vertex){vec3_along(vec3(0, is_low ? -half : half, 0), normal, p->def.radius), normal};
}

static motes_vec3 terrain_point(const motes_geometry_def *data, uint32_t u, uint32_t v) {
    return vec3(((float)u / (float)(data->counts[0] - 1) - 0.5F) * data->extent.x,
                data->heights[(size_t)v * data->counts[0] + u],
                ((float)v / (float)(data->counts[2] - 1) - 0.5F) * data->extent.z);
}

static vertex terrain_vertex(const prop *p, const motes_geometry_def *data, uint32_t u,
                             uint32_t v) {
    (void)p;
    const motes_vec3 along_x = vec3_sub(terrain_point(data, u + (u + 1 < data->counts[0]), v),
                                        terrain_point(data, u - (u > 0), v));
    const motes_vec3 along_z = vec3_sub(terrain_point(data, u, v + (v + 1 < data->counts[2])),
                                        terrain_point(data, u, v - (v > 0)));
    return (vertex){terrain_point(data, u, v), vec3_cross(along_z, along_x)};
}

static void draw_box(const prop *p) {
    const motes_vec3 half = vec3_scale(p->def.extent, 0.5F);
    const motes_vec3 axes[] = {vec3(half.x, 0, 0), vec3(0, half.y, 0), vec3(0, 0, half.z)};
    for (int face = 0; face < 6; face++) {
        const float side = face < 3 ? 1 : -1;
        const motes_vec3 middle = vec3_scale(axes[face % 3], side);
        const motes_vec3 u = vec3_scale(axes[(face + 1) % 3], side);
        const motes_vec3 v = axes[(face + 2) % 3];
        const motes_vec3 first = vec3_sub(vec3_sub(middle, u), v);
        const motes_vec3 last = vec3_add(vec3_add(middle, u), v);
        draw_flat(p, first, vec3_sub(vec3_add(middle, u), v), last);
        draw_flat(p, first, last, vec3_add(vec3_sub(middle, u), v));
    }
}

static size_t outermost_points(const motes_geometry_def *data, motes_vec3 *points) {
    if (data->point_count <= HULL_DIRECTIONS) {
        memcpy(points, data->points, (size_t)data->point_count * sizeof *points);
        return (size_t)data->point_count;
    }
    size_t count = 0;
    for (int d = 0; d < HULL_DIRECTIONS; d++) {
        const int segment = d / (HULL_RINGS + 1);
        const motes_vec3 direction = direction_at((d % (HULL_RINGS + 1) + 0.5) / (HULL_RINGS + 1),
                                                  segment / (2.0 * HULL_RINGS));
        motes_vec3 best = data->points[0];
        for (size_t i = 1; i < data->point_count; i++) {
            best =
                vec3_dot(vec3_sub(data->points[i], best), direction) > 0 ? data->points[i] : best;
        }
        size_t same = 0;
        while (same < count && vec3_length(vec3_sub(points[same], best)) > 0) {
            same++;
        }
        points[same] = best;
        count += same == count;
    }
    return count;
}

/* A face of many corners is cut into a fan from the first: any three of them would overlap. */
static bool is_hull_face(const motes_vec3 *points, size_t count, size_t a, size_t b, size_t c) {
    const motes_vec3 normal =
        vec3_unit(vec3_cross(vec3_sub(points[b], points[a]), vec3_sub(points[c], points[a])));
    const motes_vec3 outward = vec3_unit(vec3_cross(vec3_sub(points[c], points[b]), normal));
    for (size_t i = 0; i < count; i++) {
        const motes_vec3 offset = vec3_sub(points[i], points[a]);
        const float slack = 1e-4F * vec3_length(offset);
        const float height = vec3_dot(offset, normal);
        const bool is_past_edge = vec3_dot(vec3_sub(points[i], points[b]), outward) > slack;
        if (height > slack || (height >= -slack && (i < a || is_past_edge))) {
            return false;
        }
    }
    return vec3_dot(normal, normal) > 0;
}

/* With so few points, every three can be tried as a face. */
static void draw_hull(const prop *p, const motes_geometry_def *data) {
    motes_vec3 points[HULL_DIRECTIONS];
    const size_t count = outermost_points(data, points);
    for (size_t a = 0; a < count; a++) {
        for (size_t b = a + 1; b < count; b++) {
            for (size_t c = a + 1; c < count; c++) {
                if (is_hull_face(points, count, a, b, c)) {
                    draw_flat(p, points[a], points[b], points[c]);
                }
            }
        }
    }
}

static void draw_geometry(const prop *p, const motes_geometry_def *data) {
    if (data->type == MOTES_GEOMETRY_HEIGHTFIELD) {
        draw_grid(p, data, terrain_vertex, data->counts[0] - 1, data->counts[2] - 1);
    } else if (data->type == MOTES_GEOMETRY_HULL) {
        draw_hull(p, data);
    }
    for (size_t t = 0; t < data->triangle_count; t++) {
        const uint32_t *corners = data->triangles + 3 * t;
        draw_flat(p, data->points[corners[0]], data->points[corners[1]], data->points[corners[2]]);
    }
}

void motes_cut_collider(const motes_scene_collider *collider, const motes_collider_def *def,
                        motes_triangle_sink *sink, void *context) {
    const prop p = {sink, context, *def, quat_basis(def->rotation), collider->finish.color};
    if (def->type == MOTES_COLLIDER_BOX) {
        draw_box(&p);
    } else if (def->type == MOTES_COLLIDER_SPHERE || def->type == MOTES_COLLIDER_CAPSULE) {
        draw_grid(&p, NULL, round_vertex, SEGMENTS, RINGS + 1);
    } else if (def->type == MOTES_COLLIDER_GEOMETRY && collider->object.geometry) {
        draw_geometry(&p, &collider->object.geometry->def);
    }
}

static void draw_on_canvas(void *canvas, const motes_triangle *triangle) {
    motes_draw_triangle(canvas, triangle);
}

static void draw_collider(motes_canvas *canvas, const motes_scene_collider *collider,
                          const motes_world *world) {
    motes_collider_def def = {.size = sizeof def};
    if (motes_collider_get(world, (motes_collider){collider->object.handle}, &def) != MOTES_OK) {
        return; /* the host has removed it */
    }
    if (def.type == MOTES_COLLIDER_PLANE) {
        const motes_basis basis = quat_basis(def.rotation);
        motes_draw_plane(canvas, motes_widen(def.position),
                         motes_widen(basis_apply(&basis, def.normal)), &collider->finish);
    } else {
        motes_cut_collider(collider, &def, draw_on_canvas, canvas);
    }
}

bool motes_has_props(const motes_scene *scene) {
    const motes_scene_collider *colliders = scene->colliders.items;
    bool found = scene->preview.ground.visible;
    for (size_t i = 0; i < scene->colliders.count; i++) {
        found = found || colliders[i].finish.visible;
    }
    return found;
}

void motes_draw_props(motes_canvas *canvas, const motes_scene *scene, const motes_world *world) {
    const motes_preview *preview = &scene->preview;
    if (preview->ground.visible) {
        motes_draw_plane(canvas, (motes_point){0, preview->ground_height, 0},
                         (motes_point){0, 1, 0}, &preview->ground);
    }
    const motes_scene_collider *colliders = scene->colliders.items;
    for (size_t i = 0; i < scene->colliders.count; i++) {
        if (colliders[i].finish.visible) {
            draw_collider(canvas, &colliders[i], world);
        }
    }
}
