/* Soft puffs. Taken in order from the light, each is dimmed by those before it, which is what gives
 * a cloud its form. */
#include "io/render/canvas.h"

enum {
    HAZE_SIZE = 384
};

static const double least_radius = 1.25; /* pixels; a smaller puff is made fainter instead */
static const float scattered = 0.3F; /* the share of skylight that gets into the thickest smoke */

typedef struct puff {
    motes_vec3 position, color, light;
    float radius, opacity, depth;
    size_t rank; /* breaks ties, which each C library's qsort would in its own way */
} puff;

/* A puff as one lens sees it. */
typedef struct disc {
    motes_point at;
    motes_window window;
    double sharpness;
    float opacity;
} disc;

motes_status motes_add_puff(motes_canvas *canvas, const motes_mote *mote) {
    const puff added = {.position = mote->position,
                        .color = mote->color,
                        .radius = mote->radius,
                        .opacity = motes_min(mote->opacity, 1),
                        .rank = canvas->puffs.count};
    return added.opacity > 0 && added.radius > 0
               ? motes_array_append(&canvas->puffs, &added, sizeof added)
               : MOTES_OK;
}

static int by_depth(const void *a, const void *b) {
    const puff *left = a;
    const puff *right = b;
    const int order = (left->depth > right->depth) - (left->depth < right->depth);
    return order ? order : (left->rank > right->rank) - (left->rank < right->rank);
}

static puff *nearest_first(const motes_array *list, const motes_lens *lens) {
    puff *puffs = list->items;
    for (size_t i = 0; i < list->count; i++) {
        puffs[i].depth = (float)motes_lens_view(lens, motes_widen(puffs[i].position)).z;
    }
    if (puffs) {
        qsort(puffs, list->count, sizeof *puffs, by_depth);
    }
    return puffs;
}

static disc disc_of(const motes_lens *lens, const puff *p) {
    const motes_point at = motes_lens_project(lens, motes_widen(p->position));
    const double radius = p->radius * motes_lens_zoom(lens, at.z);
    const double drawn = fmax(radius, least_radius);
    return (disc){at, motes_window_around(lens, at, drawn), 1 / (drawn * drawn),
                  (float)(p->opacity * radius * radius / (drawn * drawn))};
}

float motes_smoke_shadow(const motes_canvas *canvas, motes_point at) {
    const motes_point spot = motes_lens_project(&canvas->haze_lens, at);
    if (!canvas->haze ||
        !(spot.x > 0.5 && spot.x < HAZE_SIZE - 0.5 && spot.y > 0.5 && spot.y < HAZE_SIZE - 0.5)) {
        return 1;
    }
    const int x = (int)(spot.x - 0.5);
    const int y = (int)(spot.y - 0.5);
    double clear = 0;
    for (int i = 0; i < 4; i++) {
        const motes_haze haze = canvas->haze[(y + i / 2) * HAZE_SIZE + x + i % 2];
        const double share =
            (1 - fabs(x + i % 2 + 0.5 - spot.x)) * (1 - fabs(y + (i >> 1) + 0.5 - spot.y));
        clear += share * (haze.depth < spot.z ? haze.clear : 1);
    }
    return (float)clear;
}

static void shine(motes_canvas *canvas, motes_point toward, motes_vec3 light, bool is_sun) {
    const motes_camera *camera = canvas->camera;
    const motes_lens *lens = &canvas->haze_lens;
    canvas->haze_lens = motes_parallel_lens(camera->middle, toward, camera->reach, HAZE_SIZE);
    for (size_t i = 0; i < motes_pixel_count(lens); i++) {
        canvas->haze[i] = (motes_haze){1, INFINITY};
    }
    puff *puffs = nearest_first(&canvas->puffs, lens);
    for (puff *p = puffs; p < puffs + canvas->puffs.count; p++) {
        const motes_point at = motes_widen(p->position);
        const float direct = motes_smoke_shadow(canvas, at);
        /* The root stands in for light that has scattered more than once. */
        const float clear = 0.6F * direct + 0.4F * sqrtf(direct);
        p->light = vec3_along(p->light, light,
                              is_sun ? clear * motes_sunshine(canvas, at, 0)
                                     : scattered + (1 - scattered) * clear);
        const disc d = disc_of(lens, p);
        for (int y = d.window.top; y < d.window.bottom; y++) {
            for (int x = d.window.left; x < d.window.right; x++) {
                motes_haze *haze = &canvas->haze[motes_pixel_at(lens, x, y)];
                /* It stops short of the subnormal numbers, which are slow. */
                haze->clear = motes_max(
                    haze->clear * (1 - d.opacity * motes_softness(d.at, d.sharpness, x, y)), 1e-9F);
                haze->depth = motes_min(haze->depth, p->depth);
            }
        }
    }
}

motes_status motes_shade_smoke(motes_canvas *canvas) {
    const motes_preview *preview = &canvas->camera->preview;
    if (canvas->puffs.count == 0) {
        return MOTES_OK;
    }
    canvas->haze = malloc(sizeof *canvas->haze * HAZE_SIZE * HAZE_SIZE);
    if (!canvas->haze) {
        return MOTES_FAIL_MEMORY("smoke");
    }
    shine(canvas, motes_along((motes_point){0, 1, 0}, canvas->camera->lens.forward, -0.6),
          preview->ambient, false);
    shine(canvas, canvas->sun, vec3_scale(preview->sunlight, 0.75F), true);
    return MOTES_OK;
}

static void draw_puff(motes_canvas *canvas, const puff *p) {
    const motes_lens *lens = &canvas->camera->lens;
    const disc d = disc_of(lens, p);
    const motes_vec3 lamps = motes_lamplight(canvas, motes_widen(p->position), NULL);
    const motes_vec3 light = motes_tint(vec3_add(p->light, lamps), p->color);
    const float nearness = 1 / p->radius;
    for (int y = d.window.top; y < d.window.bottom; y++) {
        for (int x = d.window.left; x < d.window.right; x++) {
            motes_pixel *pixel = &canvas->pixels[motes_pixel_at(lens, x, y)];
            /* It fades into a surface, instead of being cut by it. */
            const float exposed = motes_min((pixel->depth - p->depth) * nearness + 0.5F, 1);
            const float alpha = exposed * d.opacity * motes_softness(d.at, d.sharpness, x, y);
            if (alpha > 0) {
                motes_haze *haze = &pixel->haze;
                pixel->light = vec3_along(pixel->light, vec3_sub(light, pixel->light), alpha);
                haze->clear = motes_max(haze->clear * (1 - alpha), 1e-9F);
                haze->depth += alpha * (p->depth - haze->depth); /* the mean, times 1 - clear */
            }
        }
    }
}

void motes_draw_smoke(motes_canvas *canvas) {
    const puff *puffs = nearest_first(&canvas->puffs, &canvas->camera->lens);
    for (size_t i = canvas->puffs.count; i-- > 0;) {
        if (puffs[i].depth > puffs[i].radius) {
            draw_puff(canvas, &puffs[i]);
        }
    }
}
