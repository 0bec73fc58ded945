#include "io/render/picture.h"

#include "io/render/colliders.h"
#include "io/render/deferred.h"
#include "io/render/post.h"
#include "io/scene/scene.h"

enum {
    MOST_SUPERSAMPLED = 2560 * 1440, /* pixels; a larger picture has one sample for each */
    LARGEST_SHADOW_MAP = 4096,
    FEWEST_SHARED = 256 /* particles, for which it pays to wake other threads */
};

static const float sparse_radius = 2;     /* pixels, for particles with no radius that are few */
static const double depth_bias = 0.998;   /* so that a spark on a surface is not half lost in it */
static const float most_reflected = 1e3F; /* beyond it, the blur's rounding would show */

typedef struct renderer renderer;

/* Copies of a renderer's targets that draw in one band only. */
typedef struct canvas {
    motes_target gbuffer, shadow_map, glow, mirrored_glow;
} canvas;

typedef void particle_drawer(const renderer *r, canvas *on, size_t i, motes_float4 color);
typedef motes_status particle_taker(renderer *r, size_t i, motes_float4 color);

struct renderer {
    const motes_framing *framing;
    const motes_particle_source *source;
    motes_cancel_check *check;
    const void *user;
    particle_drawer *draw;
    particle_taker *take;
    motes_draw_batch batch;
    motes_target gbuffer, shadow_map; /* empty if nothing is solid */
    motes_target glow, mirrored_glow; /* the second is empty if there is no mirror */
    motes_image color;                /* all but the glow; see motes_shade_gbuffer */
    motes_lights lights;
    motes_smoke smoke;
    motes_post post;
};

static motes_float4 color_of(const renderer *r, size_t i) {
    return motes_particle_color(&r->batch, i, (float)(1 / r->framing->top_speed));
}

static motes_status take_batch(void *context, const motes_draw_batch *batch) {
    renderer *r = context;
    MOTES_TRY(r->check(r->user));
    for (size_t i = 0; i < batch->count; i++) {
        MOTES_TRY(r->take(r, i, color_of(r, i)));
    }
    return MOTES_OK;
}

static motes_status take_particles(renderer *r, uint32_t styles, uint32_t extra_columns,
                                   particle_taker *take) {
    r->take = take;
    return motes_read_batches(r->source, styles, extra_columns, &r->batch, take_batch, r);
}

static motes_target band_of(motes_target target, motes_band band) {
    const motes_share rows = motes_band_of(band, (size_t)target.camera.height);
    target.rows_above = (int)rows.first;
    target.rows_below = target.camera.height - (int)rows.end;
    return target;
}

static void draw_band(void *context, motes_band band) {
    const renderer *r = context;
    canvas on = {band_of(r->gbuffer, band), band_of(r->shadow_map, band), band_of(r->glow, band),
                 band_of(r->mirrored_glow, band)};
    on.gbuffer.shadow_map = &on.shadow_map;
    for (size_t i = 0; i < r->batch.count; i++) {
        r->draw(r, &on, i, color_of(r, i));
    }
}

static motes_status draw_batch(void *context, const motes_draw_batch *batch) {
    renderer *r = context;
    MOTES_TRY(r->check(r->user));
    motes_for_bands(batch->count >= FEWEST_SHARED ? r->source->world : NULL, 1, draw_band, r);
    return MOTES_OK;
}

static motes_status draw_particles(renderer *r, uint32_t styles, uint32_t extra_columns,
                                   particle_drawer *draw) {
    r->draw = draw;
    return motes_read_batches(r->source, styles, extra_columns, &r->batch, draw_batch, r);
}

static void project_sphere(motes_target *target, motes_vec3 position, float radius,
                           double least_pixels, motes_float4 color) {
    const motes_point centre = motes_camera_project(&target->camera, motes_widen(position));
    if (target->camera.is_orthographic || centre.z > radius) {
        const double pixels = radius * motes_camera_zoom(&target->camera, centre.z);
        motes_draw_sphere(target, motes_narrow(centre), (float)fmax(pixels, least_pixels), radius,
                          color);
    }
}

/* A cube whose corners are pushed about, in a way that its id fixes. */
static void draw_chunk(const renderer *r, canvas *on, size_t i, motes_float4 color) {
    static const uint8_t faces[12][3] = {{0, 2, 1}, {1, 2, 3}, {4, 5, 7}, {4, 7, 6},
                                         {0, 1, 5}, {0, 5, 4}, {2, 6, 3}, {3, 6, 7},
                                         {0, 4, 6}, {0, 6, 2}, {1, 3, 5}, {3, 7, 5}};
    const motes_basis basis = quat_basis(r->batch.orientation[i]);
    uint64_t noise = (r->batch.id[i] + 1) * 0x9E3779B97F4A7C15U;
    motes_vec3 points[8];
    for (int p = 0; p < 8; p++) {
        float offset[3];
        for (int axis = 0; axis < 3; axis++) {
            noise = (noise ^ noise >> 29) * 6364136223846793005U + 1442695040888963407U;
            const float size = 0.3F + (0.8F - 0.2F * (float)axis) * (float)(noise >> 56) / 255;
            offset[axis] = r->batch.radius[i] * (p >> axis & 1 ? size : -size);
        }
        points[p] = vec3_add(r->batch.position[i],
                             basis_apply(&basis, vec3(offset[0], offset[1], offset[2])));
    }
    for (int f = 0; f < 12; f++) {
        const motes_vec3 corners[] = {points[faces[f][0]], points[faces[f][1]],
                                      points[faces[f][2]]};
        motes_draw_triangle(&on->gbuffer, corners, (motes_vec3[3]){{0}}, color, false);
    }
}

static void draw_solid(const renderer *r, canvas *on, size_t i, motes_float4 color) {
    if (r->batch.look.style == MOTES_STYLE_CHUNK) {
        draw_chunk(r, on, i, color);
    } else {
        project_sphere(&on->shadow_map, r->batch.position[i], r->batch.radius[i], 0.01, color);
        project_sphere(&on->gbuffer, r->batch.position[i], r->batch.radius[i], MOTES_LEAST_SPHERE,
                       color);
    }
}

static motes_status add_puff(renderer *r, size_t i, motes_float4 color) {
    return motes_smoke_add(&r->smoke, r->batch.position[i], r->batch.radius[i], color,
                           r->batch.opacity[i]);
}

/* The pixels that a glowing particle would fill with its colour. */
static double coverage(const renderer *r, size_t i, double zoom) {
    const double radius = r->batch.radius[i] * zoom;
    return r->batch.opacity[i] * (r->batch.base_radius[i] > 0 ? MOTES_PI * radius * radius
                                                              : motes_point_area(r->framing));
}

static motes_status add_light(renderer *r, size_t i, motes_float4 color) {
    const motes_camera *camera = &r->framing->camera;
    const motes_point at = motes_widen(r->batch.position[i]);
    const double zoom = motes_camera_zoom(camera, motes_camera_view(camera, at).z);
    if (zoom > 0) {
        motes_lights_add(&r->lights, r->framing, at, color, coverage(r, i, zoom) / (zoom * zoom));
    }
    return MOTES_OK;
}

static void project_streak(const renderer *r, motes_target *target, const motes_smoke_ray *smoke,
                           size_t i, motes_float4 color, motes_point head, motes_point tail) {
    motes_streak streak = {.head = motes_camera_project(&target->camera, head),
                           .tail = motes_camera_project(&target->camera, tail),
                           .most_splats = 16384};
    if (!(streak.head.z > r->batch.radius[i] && streak.tail.z > r->batch.radius[i])) {
        return;
    }
    const double zoom = motes_camera_zoom(&target->camera, streak.head.z);
    const double density = r->framing->density;
    const bool is_sparse = r->batch.base_radius[i] == 0 && density < MOTES_SPARSE_DENSITY;
    streak.head.z *= depth_bias;
    streak.tail.z *= depth_bias;
    streak.light = color * (float)coverage(r, i, zoom);
    /* It is drawn larger than it is, because its edge is soft. */
    streak.radius = is_sparse ? sparse_radius : (float)(1.5 * r->batch.radius[i] * zoom);
    /* In a dense picture streaks overlap, so fewer splats of each look the same. */
    streak.spacing = (float)(0.9 + streak.radius / 4 + density / 12);
    const double margin = streak.radius + 2;
    if (fmax(streak.head.y, streak.tail.y) + margin > target->rows_above &&
        fmin(streak.head.y, streak.tail.y) - margin < target->camera.height - target->rows_below) {
        motes_draw_streak(target, smoke, &streak);
    }
}

static motes_point reflect(const motes_target *gbuffer, motes_point at) {
    const double height =
        motes_dot(motes_along(at, gbuffer->mirror_point, -1), gbuffer->mirror_normal);
    return motes_along(at, gbuffer->mirror_normal, -2 * height);
}

static void draw_glow(const renderer *r, canvas *on, size_t i, motes_float4 color) {
    const motes_point head = motes_widen(r->batch.position[i]);
    const motes_point tail = motes_along(
        head, motes_widen(motes_streak_tail(&r->batch, i, r->framing->settings.shutter)), 1);
    project_streak(r, &on->glow, r->smoke.from_eye, i, color, head, tail);
    if (r->mirrored_glow.pixels) {
        project_streak(r, &on->mirrored_glow, NULL, i, color, reflect(&r->gbuffer, head),
                       reflect(&r->gbuffer, tail));
    }
}

static motes_status open_target(motes_target *target, motes_camera camera) {
    *target = (motes_target){.camera = camera, .work_left = INT64_MAX};
    const size_t count = motes_pixel_count(&camera);
    target->pixels = malloc(count * sizeof *target->pixels);
    for (size_t i = 0; target->pixels && i < count; i++) {
        target->pixels[i] = (motes_float4){0, 0, 0, INFINITY};
    }
    return target->pixels ? MOTES_OK : MOTES_FAIL_MEMORY("a picture");
}

static motes_status open_gbuffer(renderer *r) {
    motes_camera camera = r->framing->camera;
    const int size = (int)fmin(256 + 1.5 * fmax(camera.width, camera.height), LARGEST_SHADOW_MAP);
    if (motes_pixel_count(&camera) <= MOST_SUPERSAMPLED) {
        camera.width *= 2;
        camera.height *= 2;
        camera.scale *= 2;
    }
    MOTES_TRY(open_target(&r->gbuffer, camera));
    r->gbuffer.surfaces = calloc(motes_pixel_count(&camera), sizeof(motes_surface));
    r->gbuffer.shadow_map = &r->shadow_map;
    r->shadow_map = (motes_target){
        .camera = motes_orthographic_camera(r->framing->middle, motes_toward_sun(r->framing),
                                            1.25 * r->framing->reach, size),
        .depths = malloc((size_t)size * (size_t)size * sizeof(float)),
        .work_left = INT64_MAX};
    for (int i = 0; r->shadow_map.depths && i < size * size; i++) {
        r->shadow_map.depths[i] = INFINITY;
    }
    return r->gbuffer.surfaces && r->shadow_map.depths ? MOTES_OK : MOTES_FAIL_MEMORY("a picture");
}

static motes_status draw_solids(renderer *r, const motes_scene *scene) {
    const motes_scene_collider *colliders = scene->colliders.items;
    bool has_solids = scene->render.ground.visible;
    for (size_t i = 0; i < scene->colliders.count; i++) {
        has_solids = has_solids || colliders[i].look.visible;
    }
    for (const motes_scene_emitter *e = scene->first_listed; e; e = e->next_listed) {
        has_solids = has_solids || (MOTES_SOLID_STYLES >> e->look.style & 1);
    }
    if (!has_solids) {
        return MOTES_OK;
    }
    MOTES_TRY(open_gbuffer(r));
    motes_draw_ground(&r->gbuffer, &scene->render);
    for (size_t i = 0; i < scene->colliders.count; i++) {
        motes_collider_def def = {.size = sizeof def};
        const motes_collider collider = {colliders[i].object.handle};
        /* The host may have removed it. */
        if (motes_collider_get(r->source->world, collider, &def) == MOTES_OK) {
            MOTES_TRY(motes_draw_collider(&r->gbuffer, r->source->world, &def, &colliders[i].look));
        }
    }
    return draw_particles(r, MOTES_SOLID_STYLES, MOTES_READ_ID | MOTES_READ_ORIENTATION,
                          draw_solid);
}

static void add_reflection(renderer *r) {
    const motes_image mirrored = motes_target_image(&r->mirrored_glow);
    for (size_t i = 0; i < motes_image_count(mirrored); i++) {
        for (int c = 0; c < 4; c++) {
            mirrored.pixels[i][c] = motes_min(mirrored.pixels[i][c], most_reflected);
        }
    }
    motes_blur(&r->post, mirrored, 1 + mirrored.width / 1500, 1 + mirrored.width / 240, 2);
    for (size_t i = 0; i < motes_image_count(mirrored); i++) {
        r->glow.pixels[i] += mirrored.pixels[i] * r->color.pixels[i][3];
    }
}

static void add_glow(renderer *r) {
    motes_post_clear(&r->post);
    for (int y = 0; y < r->color.height; y++) {
        for (int x = 0; x < r->color.width; x++) {
            const motes_float4 light =
                motes_with_fourth(*motes_image_at(motes_target_image(&r->glow), x, y), 0);
            *motes_image_at(r->color, x, y) += light;
            *motes_cell_at(r->post.bloom, x, y) +=
                motes_bloom_part(light) * (1.0F / (MOTES_CELL * MOTES_CELL));
        }
    }
    motes_add_bloom(&r->post, r->framing->settings.bloom);
}

static motes_status render(renderer *r, uint8_t *bytes) {
    const motes_framing *framing = r->framing;
    r->color = motes_image_new(framing->camera.width, framing->camera.height);
    MOTES_TRY(r->color.pixels ? open_target(&r->glow, framing->camera)
                              : MOTES_FAIL_MEMORY("a picture"));
    MOTES_TRY(motes_post_resize(&r->post, r->color.width, r->color.height));

    MOTES_TRY(r->source->scene ? draw_solids(r, r->source->scene) : MOTES_OK);
    MOTES_TRY(take_particles(r, MOTES_GLOW_STYLES, MOTES_READ_BASE_RADIUS, add_light));
    motes_lights_finish(&r->lights, framing);
    MOTES_TRY(take_particles(r, MOTES_SMOKE_STYLES, 0, add_puff));
    MOTES_TRY(motes_smoke_shade(&r->smoke, framing, &r->shadow_map));
    motes_shade_gbuffer(r->source->world, framing, &r->gbuffer, &r->lights, &r->smoke, r->color,
                        motes_target_image(&r->glow));
    motes_smoke_draw(r->source->world, &r->smoke, &r->lights, &r->glow, r->color);

    const bool has_mirror = r->gbuffer.reflection > 0;
    MOTES_TRY(has_mirror ? open_target(&r->mirrored_glow, framing->camera) : MOTES_OK);
    MOTES_TRY(draw_particles(r, MOTES_GLOW_STYLES, MOTES_READ_BASE_RADIUS | MOTES_READ_STREAK,
                             draw_glow));
    if (has_mirror) {
        add_reflection(r);
    }
    add_glow(r);
    motes_post_set_exposure(&r->post, framing->settings.exposure);
    motes_tone_map(&r->post, r->color, bytes, 3);
    return MOTES_OK;
}

motes_status motes_render_picture(const motes_framing *framing, const motes_particle_source *source,
                                  motes_cancel_check *check, const void *user, uint8_t *bytes) {
    renderer *r = calloc(1, sizeof *r);
    MOTES_REQUIRE_MEMORY(r, "a picture");
    r->framing = framing;
    r->source = source;
    r->check = check;
    r->user = user;
    const motes_status status = render(r, bytes);
    free(r->gbuffer.pixels);
    free(r->gbuffer.surfaces);
    free(r->shadow_map.depths);
    free(r->glow.pixels);
    free(r->mirrored_glow.pixels);
    free(r->color.pixels);
    motes_smoke_release(&r->smoke);
    motes_post_release(&r->post);
    free(r);
    return status;
}
