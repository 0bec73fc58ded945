#include "kernels/kernels.h"
#include "kernels/vec3.h"

static void kernel_add_field(const motes_field *field, const motes_state *state, uint32_t count,
                             float *const acceleration[3]) {
    for (uint32_t i = 0; i < count; i++) {
        motes_vec3 toward = vec3_sub(field->position, VEC3_AT(state->x, i));
        VEC3_PUT(acceleration, i, vec3_along(VEC3_AT(acceleration, i), toward, field->strength));
    }
}
