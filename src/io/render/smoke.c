#include "io/render/smoke.h"

enum {
    MAP_SIZE = 384 /* texels along each side of `from_light` */
};

static const double least_radius = 1.25; /* pixels; a smaller puff is made fainter instead */
static const float scattered = 0.3F; /* the share of skylight that gets into the thickest smoke */

typedef struct puff {
    motes_float4 color, light;
    motes_vec3 position;
    float radius, opacity, depth;
    int top, bottom; /* its rows in the picture */
    size_t rank;     /* breaks ties, which each C library's qsort would in its own way */
} puff;

/* A puff as one camera sees it. */
typedef struct disc {
    motes_vec3 at;
    motes_rect rect;
    float sharpness, opacity;
} disc;

motes_status motes_smoke_add(motes_smoke *smoke, motes_vec3 position, float radius,
                             motes_float4 color, float opacity) {
    const puff added = {.color = color,
                        .position = position,
                        .radius = radius,
                        .opacity = motes_min(opacity, 1),
                        .rank = smoke->puffs.count};
    return added.opacity > 0 && added.radius > 0
               ? motes_array_append(&smoke->puffs, &added, sizeof added)
               : MOTES_OK;
}

static int by_depth(const void *a, const void *b) {
    const puff *left = a;
    const puff *right = b;
    const int order = (left->depth > right->depth) - (left->depth < right->depth);
    return order ? order : (left->rank > right->rank) - (left->rank < right->rank);
}

static puff *nearest_first(const motes_array *list, const motes_camera *camera) {
    puff *puffs = list->items;
    for (size_t i = 0; i < list->count; i++) {
        puffs[i].depth = (float)motes_camera_view(camera, motes_widen(puffs[i].position)).z;
    }
    if (puffs) {
        qsort(puffs, list->count, sizeof *puffs, by_depth);
    }
    return puffs;
}

static disc disc_of(const motes_camera *camera, const puff *p) {
    const motes_point at = motes_camera_project(camera, motes_widen(p->position));
    const double radius = p->radius * motes_camera_zoom(camera, at.z);
    const double drawn = fmax(radius, least_radius);
    return (disc){motes_narrow(at),
                  motes_rect_around(camera->width, camera->height, motes_narrow(at), (float)drawn),
                  (float)(1 / (drawn * drawn)),
                  (float)(p->opacity * radius * radius / (drawn * drawn))};
}

float motes_smoke_shadow(const motes_smoke *smoke, motes_point at) {
    const motes_point spot = motes_camera_project(&smoke->light_camera, at);
    if (!smoke->from_light ||
        !(spot.x > 0.5 && spot.x < MAP_SIZE - 0.5 && spot.y > 0.5 && spot.y < MAP_SIZE - 0.5)) {
        return 1;
    }
    const int x = (int)(spot.x - 0.5);
    const int y = (int)(spot.y - 0.5);
    double clear = 0;
    for (int i = 0; i < 4; i++) {
        const motes_smoke_ray ray = smoke->from_light[(y + i / 2) * MAP_SIZE + x + i % 2];
        const double share =
            (1 - fabs(x + i % 2 + 0.5 - spot.x)) * (1 - fabs(y + (i >> 1) + 0.5 - spot.y));
        clear += share * (ray.depth < spot.z ? ray.transmittance : 1);
    }
    return (float)clear;
}

/* `shadow_map` is null for the sky's light. */
static void light_puffs(motes_smoke *smoke, const motes_framing *framing, motes_point toward,
                        motes_float4 light, const motes_target *shadow_map) {
    const motes_camera *camera = &smoke->light_camera;
    smoke->light_camera =
        motes_orthographic_camera(framing->middle, toward, framing->reach, MAP_SIZE);
    for (size_t i = 0; i < motes_pixel_count(camera); i++) {
        smoke->from_light[i] = (motes_smoke_ray){1, INFINITY};
    }
    puff *puffs = nearest_first(&smoke->puffs, camera);
    for (puff *p = puffs; p < puffs + smoke->puffs.count; p++) {
        const motes_point at = motes_widen(p->position);
        const float direct = motes_smoke_shadow(smoke, at);
        /* The root stands in for light that has scattered more than once. */
        const float clear = 0.6F * direct + 0.4F * sqrtf(direct);
        p->light += light * (shadow_map ? clear * motes_sample_shadow(shadow_map, at, 0)
                                        : scattered + (1 - scattered) * clear);
        const disc d = disc_of(camera, p);
        for (int y = d.rect.top; y < d.rect.bottom; y++) {
            for (int x = d.rect.left; x < d.rect.right; x++) {
                motes_smoke_ray *ray = &smoke->from_light[motes_pixel_at(camera, x, y)];
                /* It stops short of the subnormal numbers, which are slow. */
                ray->transmittance = motes_max(
                    ray->transmittance * (1 - d.opacity * motes_soft_disc(d.at, d.sharpness, x, y)),
                    1e-9F);
                ray->depth = motes_min(ray->depth, p->depth);
            }
        }
    }
}

motes_status motes_smoke_shade(motes_smoke *smoke, const motes_framing *framing,
                               const motes_target *shadow_map) {
    if (smoke->puffs.count == 0) {
        return MOTES_OK;
    }
    smoke->from_light = malloc(sizeof *smoke->from_light * MAP_SIZE * MAP_SIZE);
    smoke->from_eye = malloc(sizeof *smoke->from_eye * motes_pixel_count(&framing->camera));
    MOTES_REQUIRE_MEMORY(smoke->from_light && smoke->from_eye, "smoke");
    light_puffs(smoke, framing, motes_along((motes_point){0, 1, 0}, framing->camera.forward, -0.6),
                motes_color4(framing->settings.ambient), NULL);
    light_puffs(smoke, framing, motes_toward_sun(framing),
                motes_color4(framing->settings.sunlight) * 0.75F, shadow_map);
    return MOTES_OK;
}

static void draw_puff(const puff *p, int top, int bottom, const motes_target *surfaces,
                      motes_image color, motes_smoke_ray *rays) {
    const disc d = disc_of(&surfaces->camera, p);
    const motes_float4 light = p->light;
    const float nearness = 1 / p->radius;
    for (int y = top; y < bottom; y++) {
        for (int x = d.rect.left; x < d.rect.right; x++) {
            const size_t i = motes_pixel_at(&surfaces->camera, x, y);
            /* It fades into a surface, instead of being cut by it. */
            const float exposed =
                motes_min((surfaces->pixels[i][3] - p->depth) * nearness + 0.5F, 1);
            const float alpha = exposed * d.opacity * motes_soft_disc(d.at, d.sharpness, x, y);
            if (alpha > 0) {
                color.pixels[i] += (light - color.pixels[i]) * alpha;
                rays[i].transmittance = motes_max(rays[i].transmittance * (1 - alpha), 1e-9F);
                rays[i].depth += alpha * (p->depth - rays[i].depth);
            }
        }
    }
}

typedef struct drawing {
    const motes_smoke *smoke;
    const motes_lights *lights;
    const motes_target *surfaces;
    motes_image color;
} drawing;

static void finish_puffs(void *context, motes_band band) {
    const drawing *d = context;
    puff *puffs = d->smoke->puffs.items;
    const motes_share own = motes_band_of(band, d->smoke->puffs.count);
    for (puff *p = puffs + own.first; p < puffs + own.end; p++) {
        if (p->depth > p->radius) {
            const motes_rect rect = disc_of(&d->surfaces->camera, p).rect;
            p->top = rect.top;
            p->bottom = rect.bottom;
            p->light =
                (p->light + motes_lights_at(d->lights, motes_widen(p->position), NULL)) * p->color;
        }
    }
}

static void draw_band(void *context, motes_band band) {
    const drawing *d = context;
    const motes_share rows = motes_band_of(band, (size_t)d->color.height);
    const size_t width = (size_t)d->color.width;
    for (size_t i = rows.first * width; i < rows.end * width; i++) {
        d->smoke->from_eye[i] = (motes_smoke_ray){1, 0};
    }
    const puff *puffs = d->smoke->puffs.items;
    for (size_t i = d->smoke->puffs.count; i-- > 0;) {
        const puff *p = &puffs[i];
        const int top = p->top > (int)rows.first ? p->top : (int)rows.first;
        const int bottom = p->bottom < (int)rows.end ? p->bottom : (int)rows.end;
        if (top < bottom) {
            draw_puff(p, top, bottom, d->surfaces, d->color, d->smoke->from_eye);
        }
    }
}

void motes_smoke_draw(const motes_world *world, motes_smoke *smoke, const motes_lights *lights,
                      const motes_target *surfaces, motes_image color) {
    if (smoke->from_eye) {
        drawing d = {smoke, lights, surfaces, color};
        nearest_first(&smoke->puffs, &surfaces->camera);
        motes_for_bands(world, 8, finish_puffs, &d);
        motes_for_bands(world, 8, draw_band, &d);
    }
}

void motes_smoke_release(motes_smoke *smoke) {
    free(smoke->puffs.items);
    free(smoke->from_light);
    free(smoke->from_eye);
}
