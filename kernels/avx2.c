#include "kernels/vector/all.h"

const motes_kernels motes_kernels_avx2 = MOTES_KERNEL_TABLE(MOTES_ISA_AVX2);

#define kernel_add_field motes_avx512_add_field
#define kernel_add_noise motes_avx512_add_noise
const motes_kernels motes_kernels_avx512 = MOTES_KERNEL_TABLE(MOTES_ISA_AVX512);
