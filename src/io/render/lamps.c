/* The light that glowing particles throw on surfaces and smoke. It casts no shadows. */
#include "io/render/canvas.h"

static const double least_share = 1e-3; /* of all the power, for a lamp to be worth its cost */

void motes_feed_lamp(motes_canvas *canvas, motes_point at, motes_point light) {
    const motes_point offset = motes_along(at, canvas->camera->middle, -1);
    const double parts[] = {offset.x, offset.y, offset.z};
    size_t cell = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double place = (parts[axis] / canvas->camera->reach + 1) * MOTES_LAMP_GRID / 2;
        cell = cell * MOTES_LAMP_GRID + (size_t)motes_clamp(place, 0, MOTES_LAMP_GRID - 1);
    }
    motes_lamp *lamp = &canvas->lamps[cell];
    const double power = light.x + light.y + light.z;
    lamp->at = motes_along(lamp->at, offset, power);
    lamp->spread += power * motes_dot(offset, offset);
    lamp->color = motes_along(lamp->color, light, 1);
    lamp->power += power;
}

void motes_light_lamps(motes_canvas *canvas) {
    double total = 0;
    for (size_t i = 0; i < MOTES_COUNT_OF(canvas->lamps); i++) {
        total += canvas->lamps[i].power;
    }
    const double least_size = canvas->camera->reach / (2 * MOTES_LAMP_GRID);
    for (size_t i = 0; i < MOTES_COUNT_OF(canvas->lamps); i++) {
        motes_lamp lamp = canvas->lamps[i];
        if (lamp.power > least_share * total) {
            const motes_point mean = motes_scaled(lamp.at, 1 / lamp.power);
            lamp.spread =
                fmax(lamp.spread / lamp.power - motes_dot(mean, mean), 0) + least_size * least_size;
            lamp.at = motes_along(canvas->camera->middle, mean, 1);
            canvas->lamps[canvas->lamp_count++] = lamp;
        }
    }
}

motes_vec3 motes_lamplight(const motes_canvas *canvas, motes_point at, const motes_point *normal) {
    motes_point sum = {0, 0, 0};
    for (const motes_lamp *lamp = canvas->lamps; lamp < canvas->lamps + canvas->lamp_count;
         lamp++) {
        const motes_point toward = motes_along(lamp->at, at, -1);
        const double falloff = 1 / (motes_dot(toward, toward) + lamp->spread);
        const double facing = normal ? motes_dot(toward, *normal) * sqrt(falloff) : 0.5;
        if (facing > 0) {
            sum = motes_along(sum, lamp->color, facing * falloff);
        }
    }
    return motes_narrow(motes_scaled(sum, 1 / MOTES_PI));
}
