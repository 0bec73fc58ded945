/* The reference kernels: plain C, one particle at a time, sharing no code with the vector ones. */
#include "kernels/reference/avoid.h"
#include "kernels/reference/brake.h"
#include "kernels/reference/cells.h"
#include "kernels/reference/cull.h"
#include "kernels/reference/drawing.h"
#include "kernels/reference/ease.h"
#include "kernels/reference/export.h"
#include "kernels/reference/field.h"
#include "kernels/reference/flock.h"
#include "kernels/reference/glide.h"
#include "kernels/reference/hash.h"
#include "kernels/reference/import.h"
#include "kernels/reference/life.h"
#include "kernels/reference/motion.h"
#include "kernels/reference/respond.h"
#include "kernels/reference/scout.h"
#include "kernels/reference/solids.h"
#include "kernels/reference/sweep.h"
#include "kernels/reference/swirl.h"
#include "kernels/reference/ties.h"
#include "kernels/reference/touch.h"
#include "kernels/reference/vertices.h"
#include "kernels/table.h"

#define kernel_bounce_on_ground NULL

const motes_kernels motes_kernels_scalar = MOTES_KERNEL_TABLE(MOTES_ISA_SCALAR);
