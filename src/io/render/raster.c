/* Solid things, as the eye and the sun see them. */
#include "io/render/canvas.h"

static const double near_depth = 1e-4;

static motes_surface surface_of(motes_point normal, motes_vec3 color, bool is_mirror) {
    const motes_point n = motes_scaled(motes_unit_or(normal, (motes_point){0, 1, 0}), 127);
    return (motes_surface){color,
                           {(int8_t)motes_clamp(n.x, -127, 127),
                            (int8_t)motes_clamp(n.y, -127, 127),
                            (int8_t)motes_clamp(n.z, -127, 127)},
                           is_mirror};
}

static inline void keep(const motes_depth_map *map, size_t at, double depth, motes_point normal,
                        motes_vec3 color) {
    map->depths[at] = (float)depth;
    if (map->surfaces) {
        map->surfaces[at] = surface_of(normal, color, false);
    }
}

static void include(motes_point at, motes_point *low, motes_point *high) {
    *low = (motes_point){fmin(low->x, at.x), fmin(low->y, at.y), 0};
    *high = (motes_point){fmax(high->x, at.x), fmax(high->y, at.y), 0};
}

/* Around the part of the triangle that is in front of the eye. */
static motes_window window_for(const motes_lens *lens, const motes_point views[3]) {
    motes_point low = {INFINITY, INFINITY, 0};
    motes_point high = {-INFINITY, -INFINITY, 0};
    for (int i = 0; i < 3; i++) {
        const motes_point a = views[i];
        const motes_point b = views[(i + 1) % 3];
        if (lens->is_parallel || a.z > near_depth) {
            include(motes_lens_flatten(lens, a), &low, &high);
        }
        if (!lens->is_parallel && (a.z > near_depth) != (b.z > near_depth)) {
            motes_point cut =
                motes_along(a, motes_along(b, a, -1), (near_depth - a.z) / (b.z - a.z));
            cut.z = near_depth;
            include(motes_lens_flatten(lens, cut), &low, &high);
        }
    }
    return motes_window_of(lens, low, high);
}

/* Each corner's weight is the volume between the pixel's ray and the opposite edge, which needs no
 * clipping and is right under perspective (Olano and Greer, 1997). */
static void fill_triangle(const motes_depth_map *map, const motes_triangle *t) {
    const motes_lens *lens = &map->lens;
    motes_point views[3];
    motes_point rays[3];
    for (int i = 0; i < 3; i++) {
        views[i] = motes_lens_view(lens, t->corners[i]);
        rays[i] = (motes_point){views[i].x * lens->scale, views[i].y * lens->scale,
                                lens->is_parallel ? 1 : views[i].z};
    }
    const motes_point edges[3] = {motes_cross(rays[1], rays[2]), motes_cross(rays[2], rays[0]),
                                  motes_cross(rays[0], rays[1])};
    const double side = motes_dot(edges[0], rays[0]) < 0 ? -1 : 1;
    const motes_window window = window_for(lens, views);
    for (int y = window.top; y < window.bottom; y++) {
        for (int x = window.left; x < window.right; x++) {
            const motes_point ray = {side * (x + 0.5 - 0.5 * lens->width),
                                     side * (y + 0.5 - 0.5 * lens->height), side};
            const double a = motes_dot(edges[0], ray);
            const double b = motes_dot(edges[1], ray);
            const double c = motes_dot(edges[2], ray);
            if (a < 0 || b < 0 || c < 0) {
                continue;
            }
            const double depth = (a * views[0].z + b * views[1].z + c * views[2].z) / (a + b + c);
            const size_t at = motes_pixel_at(lens, x, y);
            if (depth < map->depths[at]) {
                const motes_point normal =
                    motes_along(motes_along(motes_scaled(t->normals[0], a), t->normals[1], b),
                                t->normals[2], c);
                keep(map, at, depth, normal, t->color);
            }
        }
    }
}

void motes_draw_triangle(motes_canvas *canvas, const motes_triangle *triangle) {
    motes_triangle t = *triangle;
    const motes_point face = motes_cross(motes_along(t.corners[1], t.corners[0], -1),
                                         motes_along(t.corners[2], t.corners[0], -1));
    const bool is_front = motes_dot(face, motes_along(canvas->seen.lens.eye, t.corners[0], -1)) > 0;
    for (int i = 0; i < 3; i++) {
        t.normals[i] = motes_scaled(motes_unit_or(t.normals[i], face), is_front ? 1 : -1);
    }
    if (!t.is_wall) {
        fill_triangle(&canvas->shadow, &t);
    }
    if (!t.is_wall || !is_front) {
        fill_triangle(&canvas->seen, &t);
    }
}

static void fill_ball(const motes_depth_map *map, const motes_mote *mote, double least_pixels) {
    const motes_lens *lens = &map->lens;
    const motes_point centre = motes_lens_project(lens, motes_widen(mote->position));
    const double zoom = motes_lens_zoom(lens, centre.z);
    if (!lens->is_parallel && centre.z <= mote->radius) {
        return;
    }
    const double radius = fmax(mote->radius * zoom, least_pixels);
    const motes_window window = motes_window_around(lens, centre, radius);
    for (int y = window.top; y < window.bottom; y++) {
        for (int x = window.left; x < window.right; x++) {
            const double across = (x + 0.5 - centre.x) / radius;
            const double down = (y + 0.5 - centre.y) / radius;
            const double square = 1 - across * across - down * down;
            const size_t at = motes_pixel_at(lens, x, y);
            if (square > 0 && centre.z - sqrt(square) * mote->radius < map->depths[at]) {
                const motes_point flat =
                    motes_along(motes_scaled(lens->right, across), lens->up, -down);
                keep(map, at, centre.z - sqrt(square) * mote->radius,
                     motes_along(flat, lens->forward, -sqrt(square)), mote->color);
            }
        }
    }
}

void motes_draw_ball(motes_canvas *canvas, const motes_mote *mote) {
    fill_ball(&canvas->shadow, mote, 0.01);
    fill_ball(&canvas->seen, mote, 0.75); /* so that none falls between samples */
}

/* A cube whose corners are pushed about, in a way that each id fixes. */
void motes_draw_chunk(motes_canvas *canvas, const motes_mote *mote) {
    static const uint8_t faces[12][3] = {{0, 2, 1}, {1, 2, 3}, {4, 5, 7}, {4, 7, 6},
                                         {0, 1, 5}, {0, 5, 4}, {2, 6, 3}, {3, 6, 7},
                                         {0, 4, 6}, {0, 6, 2}, {1, 3, 5}, {3, 7, 5}};
    const motes_basis basis = quat_basis(mote->orientation);
    uint64_t noise = (mote->id + 1) * 0x9E3779B97F4A7C15U;
    motes_point corners[8];
    for (int i = 0; i < 8; i++) {
        float offset[3];
        for (int axis = 0; axis < 3; axis++) {
            noise = (noise ^ noise >> 29) * 6364136223846793005U + 1442695040888963407U;
            const float size = 0.3F + (0.8F - 0.2F * (float)axis) * (float)(noise >> 56) / 255;
            offset[axis] = mote->radius * (i >> axis & 1 ? size : -size);
        }
        corners[i] =
            motes_along(motes_widen(mote->position),
                        motes_widen(basis_apply(&basis, vec3(offset[0], offset[1], offset[2]))), 1);
    }
    for (int f = 0; f < 12; f++) {
        const motes_triangle triangle = {
            .corners = {corners[faces[f][0]], corners[faces[f][1]], corners[faces[f][2]]},
            .color = mote->color};
        motes_draw_triangle(canvas, &triangle);
    }
}

/* From its solid side it is not drawn, so that the near walls of a pen hide nothing. */
void motes_draw_plane(motes_canvas *canvas, motes_point point, motes_point normal,
                      const motes_finish *finish) {
    const motes_depth_map *map = &canvas->seen;
    normal = motes_unit_or(normal, normal);
    const double height = motes_dot(motes_along(map->lens.eye, point, -1), normal);
    const bool is_mirror = height > 0 && finish->reflection > 0 && canvas->reflection == 0;
    if (is_mirror) {
        canvas->reflection = finish->reflection;
        canvas->mirror_point = point;
        canvas->mirror_normal = normal;
    }
    const motes_surface surface = surface_of(normal, finish->color, is_mirror);
    for (int y = 0; height > 0 && y < map->lens.height; y++) {
        for (int x = 0; x < map->lens.width; x++) {
            const double descent = -motes_dot(motes_lens_ray(&map->lens, x, y), normal);
            const size_t at = motes_pixel_at(&map->lens, x, y);
            if (descent > 1e-9 && height < descent * map->depths[at]) {
                map->depths[at] = (float)(height / descent);
                map->surfaces[at] = surface;
            }
        }
    }
}
