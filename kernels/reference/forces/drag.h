#include "kernels/kernels.h"
#include "kernels/reference/forces/falloff.h"
#include "kernels/reference/motion/stages.h"

static motes_vec3 after_drag(const motes_drag *drag, motes_vec3 v, float weight, float time) {
    float dose = drag->rate * weight * time;
    motes_vec3 relative = vec3_sub(v, drag->wind);
    switch (drag->type) {
    case MOTES_FORCE_SPEED_LIMIT: {
        float felt = vec3_length(v) * weight;
        return felt > drag->max_speed ? vec3_scale(v, drag->max_speed / felt) : v;
    }
    case MOTES_FORCE_DRAG:
        return dose > 0 ? vec3_along(drag->wind, relative, decay_over(dose)) : v;
    case MOTES_FORCE_QUADRATIC_DRAG:
        return dose > 0 ? vec3_along(drag->wind, relative, 1 / (1 + dose * vec3_length(relative)))
                        : v;
    case MOTES_FORCE_GRAVITY:
    case MOTES_FORCE_SPRING:
    case MOTES_FORCE_ATTRACTOR:
    case MOTES_FORCE_VORTEX:
    case MOTES_FORCE_CURL_NOISE:
    case MOTES_FORCE_VECTOR_GRID:
    case MOTES_FORCE_CUSTOM:
        break; /* accelerations: the field and noise kernels take these */
    }
    return v;
}

static void kernel_drag(const motes_drag *drag, const motes_drag_span *span,
                        const motes_state *state, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (motes_lane(span->dt, i) > 0) {
            float weight = falloff_weight(&drag->falloff, VEC3_AT(state->x, i));
            float time = motes_lane(span->duration, i) * span->share;
            VEC3_PUT(state->v, i, after_drag(drag, VEC3_AT(state->v, i), weight, time));
        }
    }
}
