/* Forces that depend on position. */
#include "kernels/kernels.h"
#include "kernels/vector/vec3.h"

static void kernel_add_field(const motes_field *field, const motes_state *state, uint32_t count,
                             float *const acceleration[3]) {
    for (uint32_t i = 0; i < count; i += LANES) {
        v3 toward = v3_sub(v3_set(field->position), V3_AT(state->x, i));
        V3_PUT(acceleration, i, v3_along(V3_AT(acceleration, i), toward, v_set(field->strength)));
    }
}
