/* The sun, the sky and the fog. Normals and points are in view space. */
#ifndef MOTES_IO_RENDER_SHADING_H
#define MOTES_IO_RENDER_SHADING_H

#include "io/render/framing.h"
#include "io/render/image.h"

typedef struct motes_lighting {
    motes_float4 sunlight, ambient, zenith, horizon;
    motes_vec3 sun, up;
    motes_vec3 fill;           /* toward where most ambient light comes from */
    float distance, fog_scale; /* fog is 1/2 at 1 / fog_scale from the point `distance` ahead */
} motes_lighting;

static inline motes_point motes_toward_sun(const motes_framing *framing) {
    return motes_unit_or(motes_widen(framing->settings.sun), (motes_point){0, 1, 0});
}

static inline motes_lighting motes_lighting_of(const motes_framing *framing) {
    const motes_render_settings *settings = &framing->settings;
    const motes_vec3 up = motes_narrow(motes_camera_turn(&framing->camera, (motes_point){0, 1, 0}));
    return (motes_lighting){
        .sunlight = motes_color4(settings->sunlight),
        .ambient = motes_color4(settings->ambient),
        .zenith = motes_color4(settings->background),
        .horizon = motes_color4(settings->horizon),
        .sun = motes_narrow(motes_camera_turn(&framing->camera, motes_toward_sun(framing))),
        .up = up,
        .fill = vec3_scale(up, 0.35F),
        .distance = (float)framing->distance,
        .fog_scale = (float)(0.4 / framing->reach)};
}

/* The light that falls on a surface. `sun_visibility` is 0 in full shadow and 1 in the open. */
static inline motes_float4 motes_shade(const motes_lighting *lighting, motes_vec3 normal,
                                       float sun_visibility) {
    return lighting->ambient * (0.65F + vec3_dot(normal, lighting->fill)) +
           lighting->sunlight * (motes_max(vec3_dot(normal, lighting->sun), 0) * sun_visibility);
}

static inline motes_float4 motes_sky(const motes_lighting *lighting, motes_vec3 ray) {
    const float low = 1 / (1 + 5 * motes_max(vec3_dot(ray, lighting->up) / vec3_length(ray), 0));
    return lighting->zenith + (lighting->horizon - lighting->zenith) * (low * low);
}

/* The share of a surface that shows at a point. The rest is sky. */
static inline float motes_fog_visibility(const motes_lighting *lighting, motes_vec3 at) {
    const motes_vec3 out =
        vec3_scale(vec3(at.x, at.y, at.z - lighting->distance), lighting->fog_scale);
    const float square = vec3_dot(out, out);
    return 1 / (1 + square * sqrtf(square));
}

#endif
