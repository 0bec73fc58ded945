#include "io/render/raster.h"

static const double near_depth = 1e-4;
static const motes_float4 grid_color = {0.034F, 0.026F, 0.02F, 0};

static motes_surface surface_of(motes_vec3 normal, bool is_mirror) {
    const motes_vec3 unit = vec3_unit(normal);
    motes_surface surface = {.is_mirror = is_mirror};
    for (int axis = 0; axis < 3; axis++) {
        const int rounded = (int)motes_clampf(127 * vec3_axis(unit, axis) + 127.5F, 0, 254);
        surface.normal[axis] = (int8_t)(rounded - 127);
    }
    return surface;
}

static inline float depth_at(const motes_target *target, size_t at) {
    return target->pixels ? target->pixels[at][3] : target->depths[at];
}

/* What a target needs to know of a point on a surface: its lit colour if the target is forward,
 * and else its normal. Either can be interpolated across a triangle. */
static inline motes_float4 varying_of(const motes_target *target, motes_vec3 normal,
                                      motes_float4 color) {
    return target->lighting ? color * motes_shade(target->lighting, normal, 1)
                            : (motes_float4){normal.x, normal.y, normal.z, 0};
}

static inline void write_pixel(const motes_target *target, size_t at, float depth,
                               motes_float4 varying, motes_float4 color) {
    if (target->lighting) {
        target->pixels[at] = motes_with_fourth(varying, depth);
    } else if (target->surfaces) {
        target->pixels[at] = motes_with_fourth(color, depth);
        target->surfaces[at] = surface_of(vec3(varying[0], varying[1], varying[2]), false);
    } else {
        target->depths[at] = depth;
    }
}

/* Around the part of a triangle that is in front of the eye. */
static motes_rect triangle_rect(const motes_target *target, const motes_point views[3]) {
    const motes_camera *camera = &target->camera;
    motes_vec3 low = vec3_all(INFINITY);
    motes_vec3 high = vec3_all(-INFINITY);
    for (int i = 0; i < 3; i++) {
        const motes_point a = views[i];
        const motes_point b = views[(i + 1) % 3];
        motes_point points[2] = {a};
        int count = camera->is_orthographic || a.z > near_depth;
        if (!camera->is_orthographic && (a.z > near_depth) != (b.z > near_depth)) {
            points[count] = motes_along(a, motes_along(b, a, -1), (near_depth - a.z) / (b.z - a.z));
            points[count++].z = near_depth;
        }
        while (count-- > 0) {
            const motes_vec3 at = motes_narrow(motes_camera_to_screen(camera, points[count]));
            low = vec3_min(at, low);
            high = vec3_max(at, high);
        }
    }
    const float margin = 0.01F; /* for rounding to floats */
    const motes_rect first = motes_target_rect(target, low, margin);
    const motes_rect last = motes_target_rect(target, high, margin);
    return (motes_rect){first.left, first.top, last.right, last.bottom};
}

/* Each corner's weight is the volume between the pixel's ray and the opposite edge, which needs no
 * clipping and is right under perspective (Olano and Greer, 1997). */
static void fill_triangle(const motes_target *target, motes_rect rect, const motes_point views[3],
                          const motes_float4 varyings[3], motes_float4 color) {
    const motes_camera *camera = &target->camera;
    motes_point rays[3];
    for (int i = 0; i < 3; i++) {
        rays[i] = (motes_point){views[i].x * camera->scale, views[i].y * camera->scale,
                                camera->is_orthographic ? 1 : views[i].z};
    }
    const double side = motes_dot(motes_cross(rays[1], rays[2]), rays[0]) < 0 ? -1 : 1;
    motes_point edges[3];
    for (int i = 0; i < 3; i++) {
        edges[i] = motes_scaled(motes_cross(rays[(i + 1) % 3], rays[(i + 2) % 3]), side);
    }
    const double middle = 0.5 * camera->width - 0.5;
    for (int y = rect.top; y < rect.bottom; y++) {
        double starts[3];
        int left = rect.left;
        int right = rect.right;
        for (int i = 0; i < 3; i++) {
            starts[i] = edges[i].y * (y + 0.5 - 0.5 * camera->height) + edges[i].z;
            /* A long row is cut down to about where it crosses the edge. */
            if (right - left > 8 && edges[i].x > 0) {
                left = (int)motes_clamp(middle - starts[i] / edges[i].x, left, right);
            } else if (right - left > 8 && edges[i].x < 0) {
                right = (int)motes_clamp(middle - starts[i] / edges[i].x + 2, left, right);
            }
        }
        for (int x = left; x < right; x++) {
            const double a = edges[0].x * (x - middle) + starts[0];
            const double b = edges[1].x * (x - middle) + starts[1];
            const double c = edges[2].x * (x - middle) + starts[2];
            if (a < 0 || b < 0 || c < 0) {
                continue;
            }
            const double scale = 1 / (a + b + c);
            const float depth = (float)((a * views[0].z + b * views[1].z + c * views[2].z) * scale);
            const size_t at = motes_pixel_at(camera, x, y);
            if (depth < depth_at(target, at)) {
                write_pixel(target, at, depth,
                            varyings[0] + (varyings[1] - varyings[0]) * (float)(b * scale) +
                                (varyings[2] - varyings[0]) * (float)(c * scale),
                            color);
            }
        }
    }
}

void motes_draw_triangle(motes_target *target, const motes_vec3 corners[3],
                         const motes_vec3 normals[3], motes_float4 color, bool is_container) {
    if (target->shadow_map && !is_container) {
        motes_draw_triangle(target->shadow_map, corners, normals, color, false);
    }
    motes_point views[3];
    for (int i = 0; i < 3; i++) {
        views[i] = motes_camera_view(&target->camera, motes_widen(corners[i]));
    }
    const motes_rect rect = triangle_rect(target, views);
    const motes_point face =
        motes_cross(motes_along(views[1], views[0], -1), motes_along(views[2], views[0], -1));
    const bool is_front = motes_dot(face, views[0]) < 0;
    if (rect.left >= rect.right || rect.top >= rect.bottom || (is_container && is_front)) {
        return;
    }
    motes_float4 varyings[3] = {{0}};
    for (int i = 0; i < 3 && target->pixels; i++) {
        const motes_point normal = vec3_largest(normals[i]) > 0
                                       ? motes_camera_turn(&target->camera, motes_widen(normals[i]))
                                       : face;
        const motes_vec3 unit = motes_narrow(motes_unit_or(normal, normal));
        varyings[i] = varying_of(target, vec3_scale(unit, is_front ? 1 : -1), color);
    }
    fill_triangle(target, rect, views, varyings, color);
}

void motes_draw_sphere(motes_target *target, motes_vec3 centre, float radius, float thickness,
                       motes_float4 color) {
    const motes_camera *camera = &target->camera;
    const float per_pixel = 1 / radius;
    const motes_rect rect = motes_target_spend(target, motes_target_rect(target, centre, radius));
    for (int y = rect.top; y < rect.bottom; y++) {
        const float down = ((float)y + 0.5F - centre.y) * per_pixel;
        for (int x = rect.left; x < rect.right; x++) {
            const float across = ((float)x + 0.5F - centre.x) * per_pixel;
            const float inside = 1 - across * across - down * down;
            const size_t at = motes_pixel_at(camera, x, y);
            if (inside <= 0 || centre.z - thickness > depth_at(target, at)) {
                continue;
            }
            const float toward = sqrtf(inside);
            const float depth = centre.z - thickness * toward;
            if (depth < depth_at(target, at)) {
                write_pixel(target, at, depth,
                            varying_of(target, vec3(across, down, -toward), color), color);
            }
        }
    }
}

/* One set of a grid's parallel lines, which lie where `start` + dot(point, `axis`) is whole. */
typedef struct grid_lines {
    motes_vec3 axis; /* in view space */
    float start;
} grid_lines;

static grid_lines lines_across(const motes_target *target, motes_point origin, motes_point axis) {
    double spacing = 1e-9; /* the power of ten that puts a few lines in the picture */
    while (spacing < 0.03 * target->lighting->distance) {
        spacing *= 10;
    }
    axis = motes_scaled(motes_unit_or(axis, axis), 1 / spacing);
    return (grid_lines){motes_narrow(motes_camera_turn(&target->camera, axis)),
                        (float)motes_dot(motes_along(target->camera.eye, origin, -1), axis)};
}

/* The share of a pixel that a line covers. `slope` is the plane's normal over the ray's approach to
 * it, and `size` is the pixel's width in metres. Lines too close to tell apart fade out. */
static inline float line_coverage(grid_lines lines, motes_vec3 ray, float depth, motes_vec3 slope,
                                  float size) {
    const float along = vec3_dot(ray, lines.axis);
    const float step =
        fabsf(lines.axis.x + along * slope.x) + fabsf(lines.axis.y + along * slope.y);
    const float place = lines.start + depth * along;
    const float shift = 12582912; /* adding it rounds to a whole number */
    const float off = fabsf(place - ((place + shift) - shift));
    const float width = step * size;
    return off < width ? (1 - off / width) * motes_clampf(0.04F / width - 0.1F, 0, 1) : 0;
}

void motes_draw_plane(motes_target *target, motes_point point, motes_point normal,
                      const motes_collider_look *look) {
    const motes_camera *camera = &target->camera;
    normal = motes_unit_or(normal, normal);
    const float height = (float)motes_dot(motes_along(camera->eye, point, -1), normal);
    const bool is_mirror = height > 0 && look->reflection > 0 && target->reflection == 0;
    if (is_mirror) {
        target->reflection = look->reflection;
        target->mirror_point = point;
        target->mirror_normal = normal;
    }
    const motes_vec3 facing = motes_narrow(motes_camera_turn(camera, normal));
    const motes_surface surface = surface_of(facing, is_mirror);
    const motes_float4 color = motes_color4(look->color);
    const motes_float4 lit = varying_of(target, facing, color);
    const motes_lighting lighting = target->lighting ? *target->lighting : (motes_lighting){0};
    grid_lines grid[2] = {0};
    if (target->lighting) {
        const motes_point across = motes_cross(
            normal, fabs(normal.z) < 0.9 ? (motes_point){0, 0, 1} : (motes_point){0, 1, 0});
        grid[0] = lines_across(target, point, across);
        grid[1] = lines_across(target, point, motes_cross(across, normal));
    }
    const float step = (float)(1 / camera->scale);
    for (int y = 0; height > 0 && y < camera->height; y++) {
        const motes_vec3 first = motes_narrow(motes_camera_ray(camera, 0, y));
        const motes_float4 sky = motes_sky(&lighting, vec3(0, first.y, 1));
        for (int x = 0; x < camera->width; x++) {
            const motes_vec3 ray = vec3(first.x + (float)x * step, first.y, 1);
            const float approach = -vec3_dot(ray, facing);
            const size_t at = motes_pixel_at(camera, x, y);
            if (approach < 1e-7F || height >= approach * target->pixels[at][3]) {
                continue;
            }
            const float slant = 1 / approach;
            const float depth = height * slant;
            if (target->surfaces) {
                target->pixels[at] = motes_with_fourth(color, depth);
                target->surfaces[at] = surface;
                continue;
            }
            const motes_vec3 slope = vec3_scale(facing, slant);
            const float line = motes_max(line_coverage(grid[0], ray, depth, slope, depth * step),
                                         line_coverage(grid[1], ray, depth, slope, depth * step));
            const float shown = motes_fog_visibility(&lighting, vec3_scale(ray, depth));
            /* Its depth is two pixels further, so that it hides nothing that lies on it. */
            target->pixels[at] =
                motes_with_fourth(sky + (lit + (lit * 0.4F + grid_color) * line - sky) * shown,
                                  depth + 2 * depth * step * slant);
        }
    }
}

float motes_sample_shadow(const motes_target *shadow_map, motes_point at, int pattern) {
    static const int8_t taps[16][2] = {{-3, 1},  {1, 3},   {3, -1}, {-1, -3}, {-2, 2}, {2, 2},
                                       {2, -2},  {-2, -2}, {-1, 0}, {0, 1},   {1, 0},  {0, -1},
                                       {-2, -1}, {-1, 2},  {2, 1},  {1, -2}};
    const double softness = 0.6; /* texels for each unit of `taps` */
    const motes_camera *camera = &shadow_map->camera;
    const motes_point spot = motes_camera_project(camera, at);
    float lit = 1;
    for (int i = 4 * pattern; shadow_map->depths && i < 4 * pattern + 4; i++) {
        const double x = spot.x + softness * taps[i][0];
        const double y = spot.y + softness * taps[i][1];
        if (x >= 0 && x < camera->width && y >= 0 && y < camera->height &&
            shadow_map->depths[motes_pixel_at(camera, (int)x, (int)y)] < spot.z) {
            lit -= 0.25F;
        }
    }
    return lit;
}
