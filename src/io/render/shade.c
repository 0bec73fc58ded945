/* Lights the surfaces, and averages their samples into pixels. */
#include "io/render/canvas.h"

static const double shadow_softness = 0.6; /* texels for each unit of `taps` */
static const double fade_reaches = 2.5;    /* from the stage's middle to where half is sky */

/* Four for each of a pixel's samples, spread over a disc. */
static const int8_t taps[16][2] = {{-3, 1},  {1, 3},   {3, -1}, {-1, -3}, {-2, 2}, {2, 2},
                                   {2, -2},  {-2, -2}, {-1, 0}, {0, 1},   {1, 0},  {0, -1},
                                   {-2, -1}, {-1, 2},  {2, 1},  {1, -2}};

float motes_sunshine(const motes_canvas *canvas, motes_point at, int tap) {
    const motes_depth_map *map = &canvas->shadow;
    const motes_point spot = motes_lens_project(&map->lens, at);
    float lit = 1;
    for (int i = 4 * tap; map->depths && i < 4 * tap + 4; i++) {
        const double x = spot.x + shadow_softness * taps[i][0];
        const double y = spot.y + shadow_softness * taps[i][1];
        if (x >= 0 && x < map->lens.width && y >= 0 && y < map->lens.height &&
            map->depths[motes_pixel_at(&map->lens, (int)x, (int)y)] < spot.z) {
            lit -= 0.25F;
        }
    }
    return lit;
}

static motes_vec3 mix(motes_vec3 from, motes_vec3 to, double share) {
    return vec3_along(from, vec3_sub(to, from), (float)share);
}

static motes_vec3 sky_along(const motes_preview *preview, motes_point ray) {
    const double low = 1 / (1 + 5 * motes_clamp(ray.y / sqrt(motes_dot(ray, ray)), 0, 1));
    return mix(preview->background, preview->horizon, low * low);
}

/* Lamplight is slow to sum and changes slowly, so the samples of a pixel share it where they can.
 */
typedef struct lamp_memory {
    float depth;
    motes_point normal;
    motes_vec3 light;
} lamp_memory;

static motes_vec3 light_on(const motes_canvas *canvas, motes_point at, motes_point normal,
                           float depth, int tap, lamp_memory *lamps) {
    const motes_preview *preview = &canvas->camera->preview;
    if (fabsf(depth - lamps->depth) > 0.02F * depth || motes_dot(normal, lamps->normal) < 0.9) {
        *lamps = (lamp_memory){depth, normal, motes_lamplight(canvas, at, &normal)};
    }
    const motes_vec3 light =
        vec3_along(lamps->light, preview->ambient, (float)(0.65 + 0.35 * normal.y));
    const double facing = motes_dot(normal, canvas->sun);
    if (facing <= 0) {
        return light;
    }
    /* Lifted clear of its own surface, which would otherwise speckle itself with shadow. */
    const motes_point lifted = motes_along(at, normal, 2.8 / canvas->shadow.lens.scale);
    return vec3_along(light, preview->sunlight,
                      (float)facing * motes_sunshine(canvas, lifted, tap) *
                          motes_smoke_shadow(canvas, at));
}

static motes_pixel shade_pixel(const motes_canvas *canvas, int x, int y) {
    const motes_camera *camera = canvas->camera;
    const motes_depth_map *map = &canvas->seen;
    const motes_vec3 sky = sky_along(&camera->preview, motes_lens_ray(&camera->lens, x, y));
    motes_pixel pixel = {.light = sky, .depth = map->depths ? 0 : INFINITY, .haze.clear = 1};
    const int side = map->depths ? map->lens.width / camera->lens.width : 0;
    lamp_memory lamps = {0};
    for (int tap = 0; tap < side * side; tap++) {
        const int column = side * x + tap % side;
        const int row = side * y + tap / side;
        const size_t sample = motes_pixel_at(&map->lens, column, row);
        const float depth = map->depths[sample];
        pixel.depth = motes_max(pixel.depth, depth);
        if (isinf(depth)) {
            continue;
        }
        const motes_surface *surface = &map->surfaces[sample];
        const motes_point normal = motes_scaled(
            (motes_point){surface->normal[0], surface->normal[1], surface->normal[2]}, 1.0 / 127);
        const motes_point at =
            motes_along(map->lens.eye, motes_lens_ray(&map->lens, column, row), depth);
        const motes_point out =
            motes_scaled(motes_along(at, camera->middle, -1), 1 / (fade_reaches * camera->reach));
        const float share =
            (float)(1 / (1 + motes_dot(out, out) * sqrt(motes_dot(out, out))) / (side * side));
        const motes_vec3 light = light_on(canvas, at, normal, depth, tap, &lamps);
        pixel.light =
            vec3_along(pixel.light, vec3_sub(motes_tint(light, surface->color), sky), share);
        pixel.reflection += surface->is_mirror ? canvas->reflection / (float)(side * side) : 0;
    }
    return pixel;
}

void motes_shade_surfaces(motes_canvas *canvas) {
    const motes_lens *lens = &canvas->camera->lens;
    for (int y = 0; y < lens->height; y++) {
        for (int x = 0; x < lens->width; x++) {
            canvas->pixels[motes_pixel_at(lens, x, y)] = shade_pixel(canvas, x, y);
        }
    }
}
