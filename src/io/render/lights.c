#include "io/render/lights.h"

static const double least_share = 1e-3; /* of all the power, for a light to be worth its cost */

void motes_lights_add(motes_lights *lights, const motes_framing *framing, motes_point at,
                      motes_float4 radiance, double area) {
    const motes_point color =
        motes_scaled((motes_point){radiance[2], radiance[1], radiance[0]}, area);
    const motes_point offset = motes_along(at, framing->middle, -1);
    const double parts[] = {offset.x, offset.y, offset.z};
    size_t cell = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double place = (parts[axis] / framing->reach + 1) * MOTES_LIGHT_GRID / 2;
        cell = cell * MOTES_LIGHT_GRID + (size_t)motes_clamp(place, 0, MOTES_LIGHT_GRID - 1);
    }
    motes_light *light = &lights->cells[cell];
    const double power = color.x + color.y + color.z;
    light->at = motes_along(light->at, offset, power);
    light->spread += power * motes_dot(offset, offset);
    light->color = motes_along(light->color, color, 1);
    light->power += power;
}

void motes_lights_finish(motes_lights *lights, const motes_framing *framing) {
    double total = 0;
    for (size_t i = 0; i < MOTES_COUNT_OF(lights->cells); i++) {
        total += lights->cells[i].power;
    }
    const double least_size = framing->reach / (2 * MOTES_LIGHT_GRID);
    for (size_t i = 0; i < MOTES_COUNT_OF(lights->cells); i++) {
        motes_light light = lights->cells[i];
        if (light.power > least_share * total) {
            const motes_point mean = motes_scaled(light.at, 1 / light.power);
            light.spread = fmax(light.spread / light.power - motes_dot(mean, mean), 0) +
                           least_size * least_size;
            light.at = motes_along(framing->middle, mean, 1);
            lights->cells[lights->count++] = light;
        }
    }
}

motes_float4 motes_lights_at(const motes_lights *lights, motes_point at,
                             const motes_point *normal) {
    motes_point sum = {0, 0, 0};
    for (const motes_light *light = lights->cells; light < lights->cells + lights->count; light++) {
        const motes_point toward = motes_along(light->at, at, -1);
        const double falloff = 1 / (motes_dot(toward, toward) + light->spread);
        const double facing = normal ? motes_dot(toward, *normal) * sqrt(falloff) : 0.5;
        if (facing > 0) {
            sum = motes_along(sum, light->color, facing * falloff);
        }
    }
    return motes_color4(motes_narrow(motes_scaled(sum, 1 / MOTES_PI)));
}
