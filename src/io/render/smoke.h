/* The smoke of pictures: soft puffs, which are sorted. Taken in order from the light, each is
 * dimmed by those before it, which is what gives a cloud its form. */
#ifndef MOTES_IO_RENDER_SMOKE_H
#define MOTES_IO_RENDER_SMOKE_H

#include "io/render/bands.h"
#include "io/render/lights.h"
#include "io/render/splat.h"
#include "io/util/array.h"

/* Zero it to begin. */
typedef struct motes_smoke {
    motes_array puffs;
    motes_camera light_camera;
    motes_smoke_ray *from_light; /* with the depth at which smoke begins; null with no smoke */
    motes_smoke_ray *from_eye;   /* with its mean depth, times 1 - transmittance; likewise */
} motes_smoke;

/* Errors: MEMORY. */
motes_status motes_smoke_add(motes_smoke *smoke, motes_vec3 position, float radius,
                             motes_float4 color, float opacity);

/* Lights the puffs from the sky and the sun. Errors: MEMORY. */
motes_status motes_smoke_shade(motes_smoke *smoke, const motes_framing *framing,
                               const motes_target *shadow_map);

/* The share of sunlight that gets through the smoke to a point. */
float motes_smoke_shadow(const motes_smoke *smoke, motes_point at);

/* Blends the puffs into `color`, back to front. `surfaces` gives the camera and the depths. */
void motes_smoke_draw(const motes_world *world, motes_smoke *smoke, const motes_lights *lights,
                      const motes_target *surfaces, motes_image color);
void motes_smoke_release(motes_smoke *smoke);

#endif
