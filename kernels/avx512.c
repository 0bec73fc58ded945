/* The kernels that arithmetic limits, at 16 lanes. Their table is in avx2.c, with the rest. */
#include "kernels/avx512.h"

#include "kernels/table.h"
#include "kernels/vector/forces/field.h"
#include "kernels/vector/forces/noise.h"

void motes_avx512_add_field(const motes_force_field *field, const motes_state *state,
                            uint32_t count, float *const acceleration[3]) {
    kernel_add_field(field, state, count, acceleration);
}

void motes_avx512_add_noise(const motes_noise_layer *layer, const motes_state *state,
                            uint32_t count, float *const acceleration[3]) {
    kernel_add_noise(layer, state, count, acceleration);
}
