/* A preview picture of a frame: the passes that canvas.h lists, and then libpng. */
#include "io/cache/format.h"
#include "io/render/canvas.h"
#include "io/scene/scene.h"

#include <png.h>

enum {
    BATCH = 512,
    MOST_SUPERSAMPLED = 2560 * 1440, /* pixels; a larger picture has one sample for each */
    LARGEST_SHADOW = 4096
};

/* The particles of one emitter. */
typedef struct span {
    motes_look look;
    uint64_t first, end;
} span;

static bool glows(motes_look look) {
    return look.style == MOTES_STYLE_SPEED || look.style == MOTES_STYLE_GLOW;
}

static bool is_solid(motes_look look) {
    return look.style == MOTES_STYLE_SPHERE || look.style == MOTES_STYLE_CHUNK;
}

static motes_status read_motes(motes_frame_job *job, motes_look look, uint64_t first, size_t count,
                               motes_mote *motes) {
    const uint32_t stride = sizeof *motes;
    motes_column columns[8] = {{MOTES_DRAW_POSITION, stride, &motes->position},
                               {MOTES_DRAW_COLOR, stride, &motes->color},
                               {MOTES_DRAW_RADIUS, stride, &motes->radius},
                               {MOTES_DRAW_OPACITY, stride, &motes->opacity}};
    size_t used = 4;
    if (glows(look)) {
        columns[used++] = (motes_column){MOTES_VELOCITY, stride, &motes->velocity};
        columns[used++] = (motes_column){MOTES_DRAW_VELOCITY, stride, &motes->draw_velocity};
        columns[used++] = (motes_column){MOTES_AGE, stride, &motes->age};
        columns[used++] = (motes_column){MOTES_RADIUS, stride, &motes->full_radius};
    } else if (look.style == MOTES_STYLE_CHUNK) {
        columns[used++] = (motes_column){MOTES_ID, stride, &motes->id};
        columns[used++] = (motes_column){MOTES_ORIENTATION, stride, &motes->orientation};
    }
    MOTES_TRY(motes_job_read(job, first, count, columns, used, &count));
    for (motes_mote *mote = motes; mote < motes + count; mote++) {
        if (look.style == MOTES_STYLE_SPEED) {
            mote->color = motes_color_of_speed(&job->camera, mote->velocity);
        }
        mote->color = vec3_scale(mote->color, look.brightness);
    }
    return MOTES_OK;
}

static motes_status set_out(motes_canvas *canvas, motes_look look, const motes_mote *mote) {
    if (glows(look)) {
        motes_gather_glow(canvas, mote);
    } else if (look.style == MOTES_STYLE_SPHERE) {
        motes_draw_ball(canvas, mote);
    } else if (look.style == MOTES_STYLE_CHUNK) {
        motes_draw_chunk(canvas, mote);
    } else {
        return motes_add_puff(canvas, mote);
    }
    return MOTES_OK;
}

static motes_status draw_span(motes_frame_job *job, motes_canvas *canvas, span s,
                              bool is_glow_pass) {
    if (is_glow_pass ? !glows(s.look) : s.look.style == MOTES_STYLE_HIDDEN) {
        return MOTES_OK;
    }
    motes_mote motes[BATCH];
    for (; s.first < s.end; s.first += BATCH) {
        const size_t count = s.end - s.first < BATCH ? (size_t)(s.end - s.first) : BATCH;
        MOTES_TRY(read_motes(job, s.look, s.first, count, motes));
        for (size_t i = 0; i < count; i++) {
            if (is_glow_pass) {
                motes_draw_glow(canvas, &motes[i]);
            } else {
                MOTES_TRY(set_out(canvas, s.look, &motes[i]));
            }
        }
    }
    return MOTES_OK;
}

/* Particles are listed emitter by emitter, with those of any that the host has added at the end. */
static motes_status draw_particles(motes_frame_job *job, motes_canvas *canvas, bool is_glow_pass) {
    const motes_scene *scene = job->def->scene;
    uint64_t first = 0;
    for (const motes_scene_emitter *e = scene ? scene->first_emitter : NULL; e; e = e->next) {
        uint64_t count;
        if (motes_job_count(job, (motes_emitter){e->object.handle}, &count) == MOTES_OK) {
            MOTES_TRY(draw_span(job, canvas, (span){e->look, first, first + count}, is_glow_pass));
            first += count;
        }
    }
    return draw_span(job, canvas, (span){{MOTES_STYLE_SPEED, 1}, first, job->particles},
                     is_glow_pass);
}

static bool has_solids(const motes_scene *scene) {
    bool found = scene && motes_has_props(scene);
    for (const motes_scene_emitter *e = scene ? scene->first_emitter : NULL; e; e = e->next) {
        found = found || is_solid(e->look);
    }
    return found;
}

static bool clear_depths(motes_depth_map *map) {
    const size_t count = motes_pixel_count(&map->lens);
    map->depths = malloc(count * sizeof *map->depths);
    for (size_t i = 0; map->depths && i < count; i++) {
        map->depths[i] = INFINITY;
    }
    return map->depths != NULL;
}

static bool prepare_solids(motes_canvas *canvas) {
    const motes_camera *camera = canvas->camera;
    motes_lens *lens = &canvas->seen.lens;
    *lens = camera->lens;
    const int shadow_size = (int)fmin(256 + 1.5 * fmax(lens->width, lens->height), LARGEST_SHADOW);
    canvas->shadow.lens =
        motes_parallel_lens(camera->middle, canvas->sun, 1.25 * camera->reach, shadow_size);
    if (motes_pixel_count(lens) <= MOST_SUPERSAMPLED) {
        lens->width *= 2;
        lens->height *= 2;
        lens->scale *= 2;
    }
    canvas->seen.surfaces = calloc(motes_pixel_count(lens), sizeof(motes_surface));
    return canvas->seen.surfaces && clear_depths(&canvas->seen) && clear_depths(&canvas->shadow);
}

static motes_status paint(motes_frame_job *job, motes_canvas *canvas, uint8_t *picture) {
    const motes_scene *scene = job->def->scene;
    const size_t count = motes_pixel_count(&job->camera.lens);
    canvas->camera = &job->camera;
    canvas->sun = motes_unit_or(motes_widen(job->camera.preview.sun), (motes_point){0, 1, 0});
    canvas->pixels = calloc(count, sizeof *canvas->pixels);
    canvas->glow = calloc(2 * count, sizeof *canvas->glow);
    if (!canvas->pixels || !canvas->glow || (has_solids(scene) && !prepare_solids(canvas))) {
        return MOTES_FAIL_MEMORY("a picture");
    }
    canvas->mirrored = canvas->glow + count;
    if (scene) {
        motes_draw_props(canvas, scene, job->world);
    }
    MOTES_TRY(draw_particles(job, canvas, false));
    motes_light_lamps(canvas);
    MOTES_TRY(motes_shade_smoke(canvas));
    motes_shade_surfaces(canvas);
    motes_draw_smoke(canvas);
    MOTES_TRY(draw_particles(job, canvas, true));
    return motes_develop(canvas, picture);
}

static motes_status encode(motes_frame_job *job, const uint8_t *pixels) {
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = job->camera.preview.width,
                       .height = job->camera.preview.height,
                       .format = PNG_FORMAT_RGB};
    if (png_image_write_to_stdio(&image, job->output.file, 0, pixels, 0, NULL)) {
        return MOTES_OK;
    }
    MOTES_TRY(motes_output_check(&job->output));
    return MOTES_FAIL(MOTES_ERROR_IO, "cannot write %s: %s", job->output.path, image.message);
}

motes_status motes_write_png(motes_frame_job *job) {
    motes_canvas *canvas = calloc(1, sizeof *canvas);
    uint8_t *picture = calloc(motes_pixel_count(&job->camera.lens), 3);
    motes_status status =
        canvas && picture ? paint(job, canvas, picture) : MOTES_FAIL_MEMORY("a picture");
    if (canvas) {
        free(canvas->seen.depths);
        free(canvas->seen.surfaces);
        free(canvas->shadow.depths);
        free(canvas->puffs.items);
        free(canvas->haze);
        free(canvas->pixels);
        free(canvas->glow);
        free(canvas);
    }
    status = status == MOTES_OK ? encode(job, picture) : status;
    free(picture);
    return status;
}
