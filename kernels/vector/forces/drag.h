/* Forces that act on velocity. Each is solved exactly over its time, so none can overshoot. */
#include "kernels/kernels.h"
#include "kernels/vector/forces/falloff.h"
#include "kernels/vector/motion/stages.h"

WIDE_KERNEL void kernel_drag(const motes_drag *given, const motes_drag_span *given_span,
                             const motes_state *columns, uint32_t count) {
    const motes_drag drag = *given;
    const motes_drag_span span = *given_span;
    const motes_state state = *columns;
    for (uint32_t i = 0; i < count; i += LANES) {
        vf weight = falloff_weight(&drag.falloff, V3_AT(state.x, i));
        vf acts = v_less(v_zero(), v_lanes(span.dt, i));
        v3 v = V3_AT(state.v, i), slowed;
        if (drag.type == MOTES_FORCE_SPEED_LIMIT) {
            vf felt = v_mul(v3_length(v), weight), limit = v_set(drag.max_speed);
            acts = v_and(acts, v_less(limit, felt));
            slowed = v3_scale(v, v_div(limit, felt));
        } else {
            vf time = v_mul(v_lanes(span.duration, i), v_set(span.share));
            vf dose = v_mul(v_mul(v_set(drag.rate), weight), time);
            v3 wind = v3_set(drag.wind), relative = v3_sub(v, wind);
            vf left = drag.type == MOTES_FORCE_DRAG
                          ? v_decay(dose)
                          : v_div(v_set(1), v_add(v_set(1), v_mul(dose, v3_length(relative))));
            acts = v_and(acts, v_less(v_zero(), dose));
            slowed = v3_along(wind, relative, left);
        }
        V3_PUT(state.v, i, v3_select(acts, slowed, v));
    }
}
