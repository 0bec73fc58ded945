/* Reads particles in batches, emitter by emitter, with what their style needs. */
#ifndef MOTES_IO_RENDER_PARTICLES_H
#define MOTES_IO_RENDER_PARTICLES_H

#include "io/render/image.h"
#include "io/scene/render_settings.h"

#include <motes/particles.h>

enum {
    MOTES_BATCH_SIZE = 4096,

    /* Sets of styles. */
    MOTES_SOLID_STYLES = 1 << MOTES_STYLE_SPHERE | 1 << MOTES_STYLE_CHUNK,
    MOTES_SMOKE_STYLES = 1 << MOTES_STYLE_SMOKE,
    MOTES_GLOW_STYLES = 1 << MOTES_STYLE_SPEED | 1 << MOTES_STYLE_GLOW,

    /* Columns that are read only if asked for. */
    MOTES_READ_ID = 1,
    MOTES_READ_ORIENTATION = 2,
    MOTES_READ_BASE_RADIUS = 4,
    MOTES_READ_STREAK = 8 /* those that motes_streak_tail needs */
};

typedef struct motes_particle_source {
    const motes_scene *scene; /* gives the styles; may be null */
    const motes_world *world;
    motes_query query; /* only its `draw_mode`, `alpha` and `alive` matter */
} motes_particle_source;

typedef struct motes_draw_batch {
    motes_emitter emitter;
    motes_look look;
    size_t count;
    uint64_t id[MOTES_BATCH_SIZE];
    motes_vec3 position[MOTES_BATCH_SIZE], color[MOTES_BATCH_SIZE];
    motes_vec3 velocity[MOTES_BATCH_SIZE], draw_velocity[MOTES_BATCH_SIZE];
    motes_quat orientation[MOTES_BATCH_SIZE];
    float radius[MOTES_BATCH_SIZE], opacity[MOTES_BATCH_SIZE], age[MOTES_BATCH_SIZE];
    float base_radius[MOTES_BATCH_SIZE]; /* before its size over life */
} motes_draw_batch;

typedef motes_status motes_batch_callback(void *context, const motes_draw_batch *batch);

/* Fills `batch` and calls `draw`, until all particles in the set of `styles` are done. An emitter
 * that is not the scene's is drawn by speed. */
motes_status motes_read_batches(const motes_particle_source *source, uint32_t styles,
                                uint32_t extra_columns, motes_draw_batch *batch,
                                motes_batch_callback *draw, void *context);

/* The speed style goes from deep blue at rest to near white at 1 / `per_speed`. */
static inline motes_float4 motes_particle_color(const motes_draw_batch *batch, size_t i,
                                                float per_speed) {
    static const motes_float4 ramp[] = {{0.70F, 0.09F, 0.02F, 0},
                                        {1.00F, 0.28F, 0.03F, 0},
                                        {1.50F, 0.62F, 0.07F, 0},
                                        {2.10F, 1.10F, 0.22F, 0},
                                        {2.90F, 1.70F, 0.70F, 0}};
    if (batch->look.style != MOTES_STYLE_SPEED) {
        return motes_color4(batch->color[i]) * batch->look.brightness;
    }
    /* Where nothing moves, `per_speed` is infinite, and all get the middle colour. */
    const float share = vec3_length(batch->velocity[i]) * per_speed;
    const float place = 4 * motes_min(isfinite(per_speed) ? share : 0.5F, 0.999F);
    const int stop = (int)place;
    return (ramp[stop] + (ramp[stop + 1] - ramp[stop]) * (place - (float)stop)) *
           batch->look.brightness;
}

/* From a particle to where it was when the shutter opened, or was born if that is later. Its age
 * and velocity are in its own time, and the shutter and draw velocity in the world's. */
static inline motes_vec3 motes_streak_tail(const motes_draw_batch *batch, size_t i, float shutter) {
    const float drawn = vec3_largest(batch->draw_velocity[i]);
    const float age = drawn > 0 ? batch->age[i] * (vec3_largest(batch->velocity[i]) / drawn) : 0;
    return vec3_scale(batch->draw_velocity[i], -motes_min(age, shutter));
}

#endif
