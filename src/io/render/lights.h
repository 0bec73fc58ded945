/* The light that glowing particles throw on surfaces and smoke. They are clustered on a grid, and
 * each cell becomes one light, which casts no shadows. */
#ifndef MOTES_IO_RENDER_LIGHTS_H
#define MOTES_IO_RENDER_LIGHTS_H

#include "io/render/framing.h"
#include "io/render/image.h"

enum {
    MOTES_LIGHT_GRID = 8
};

/* Until motes_lights_finish, `at` and `spread` are sums weighted by power. */
typedef struct motes_light {
    motes_point at, color;
    double power, spread; /* `spread` is the square of its size */
} motes_light;

typedef struct motes_lights {
    motes_light cells[MOTES_LIGHT_GRID * MOTES_LIGHT_GRID * MOTES_LIGHT_GRID];
    size_t count; /* set by motes_lights_finish */
} motes_lights;

/* `area` is that of the glowing surface, in square metres. Zero `lights` first. */
void motes_lights_add(motes_lights *lights, const motes_framing *framing, motes_point at,
                      motes_float4 radiance, double area);
void motes_lights_finish(motes_lights *lights, const motes_framing *framing);

/* What falls on a point in the world. A null `normal` faces every way. */
motes_float4 motes_lights_at(const motes_lights *lights, motes_point at, const motes_point *normal);

#endif
