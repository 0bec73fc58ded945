#include "kernels/vector/all.h"

const motes_kernels motes_kernels_neon = MOTES_KERNEL_TABLE(MOTES_ISA_NEON);
