#include "io/render/deferred.h"

typedef struct shader {
    const motes_camera *camera; /* of the picture */
    motes_image color, depths;
    motes_lighting lighting;
    const motes_target *gbuffer;
    const motes_lights *lights;
    const motes_smoke *smoke;
    int side; /* samples along each side of a pixel */
} shader;

/* The lights are slow to sum and change slowly, so a pixel's samples share them where they can. */
typedef struct light_cache {
    float depth;
    motes_vec3 normal;
    motes_float4 light;
} light_cache;

/* `view` and `normal` are in view space. */
static motes_float4 light_on(const shader *s, motes_point view, motes_vec3 normal, int sample,
                             light_cache *cache) {
    const motes_camera *camera = &s->gbuffer->camera;
    const motes_point at = motes_along(camera->eye, motes_camera_unturn(camera, view), 1);
    const motes_point outward = motes_camera_unturn(camera, motes_widen(normal));
    if (fabs(view.z - cache->depth) > 0.02 * view.z || vec3_dot(normal, cache->normal) < 0.9F) {
        *cache = (light_cache){(float)view.z, normal, motes_lights_at(s->lights, at, &outward)};
    }
    float sun_visibility = 0;
    if (vec3_dot(normal, s->lighting.sun) > 0) {
        /* Lifted clear of its own surface, which would otherwise speckle itself with shadow. */
        const motes_target *map = s->gbuffer->shadow_map;
        const motes_point lifted = motes_along(at, outward, 2.8 / map->camera.scale);
        sun_visibility =
            motes_sample_shadow(map, lifted, sample) * motes_smoke_shadow(s->smoke, at);
    }
    return cache->light + motes_shade(&s->lighting, normal, sun_visibility);
}

static motes_float4 shade_pixel(const shader *s, int x, int y, motes_float4 sky, float *depth) {
    const motes_camera *camera = &s->gbuffer->camera;
    const float weight = 1 / (float)(s->side * s->side);
    motes_float4 color = sky;
    light_cache cache = {0};
    for (int sample = 0; sample < s->side * s->side; sample++) {
        const int column = s->side * x + sample % s->side;
        const int row = s->side * y + sample / s->side;
        const motes_float4 albedo = s->gbuffer->pixels[motes_pixel_at(camera, column, row)];
        *depth = motes_max(*depth, albedo[3]);
        if (isinf(albedo[3])) {
            continue;
        }
        const motes_surface surface = s->gbuffer->surfaces[motes_pixel_at(camera, column, row)];
        const motes_vec3 normal =
            vec3_scale(vec3(surface.normal[0], surface.normal[1], surface.normal[2]), 1.0F / 127);
        const motes_point view = motes_scaled(motes_camera_ray(camera, column, row), albedo[3]);
        const motes_float4 lit = albedo * light_on(s, view, normal, sample, &cache);
        const float shown = motes_fog_visibility(&s->lighting, motes_narrow(view));
        const float reflection = surface.is_mirror ? s->gbuffer->reflection : 0;
        color += motes_with_fourth((lit - sky) * shown, reflection) * weight;
    }
    return color;
}

static void shade_band(void *context, motes_band band) {
    const shader *s = context;
    const motes_share rows = motes_band_of(band, (size_t)s->color.height);
    for (int y = (int)rows.first; y < (int)rows.end; y++) {
        for (int x = 0; x < s->color.width; x++) {
            const motes_float4 sky =
                motes_sky(&s->lighting, motes_narrow(motes_camera_ray(s->camera, x, y)));
            float depth = s->gbuffer->pixels ? 0 : INFINITY;
            *motes_image_at(s->color, x, y) =
                s->gbuffer->pixels ? shade_pixel(s, x, y, sky, &depth) : sky;
            (*motes_image_at(s->depths, x, y))[3] = depth;
        }
    }
}

void motes_shade_gbuffer(const motes_world *world, const motes_framing *framing,
                         const motes_target *gbuffer, const motes_lights *lights,
                         const motes_smoke *smoke, motes_image color, motes_image depths) {
    shader s = {&framing->camera, color,  depths, motes_lighting_of(framing),
                gbuffer,          lights, smoke,  gbuffer->camera.width / color.width};
    motes_for_bands(world, 8, shade_band, &s);
}
