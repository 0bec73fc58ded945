/* The reference kernels: plain C, one particle at a time, sharing no code with the vector ones. */
#include "kernels/reference/collide/cull.h"
#include "kernels/reference/collide/respond.h"
#include "kernels/reference/collide/solids.h"
#include "kernels/reference/collide/sweep.h"
#include "kernels/reference/columns/drawing.h"
#include "kernels/reference/columns/export.h"
#include "kernels/reference/columns/hash.h"
#include "kernels/reference/columns/import.h"
#include "kernels/reference/columns/vertices.h"
#include "kernels/reference/crowd/avoid.h"
#include "kernels/reference/crowd/flock.h"
#include "kernels/reference/forces/drag.h"
#include "kernels/reference/forces/field.h"
#include "kernels/reference/forces/noise.h"
#include "kernels/reference/motion/ease.h"
#include "kernels/reference/motion/fused_flight.h"
#include "kernels/reference/motion/life.h"
#include "kernels/reference/motion/stages.h"
#include "kernels/reference/solver/contacts.h"
#include "kernels/reference/solver/distance.h"
#include "kernels/reference/spatial/cells.h"
#include "kernels/reference/spatial/k_nearest.h"
#include "kernels/table.h"

#define kernel_bounce_on_ground NULL

const motes_kernels motes_kernels_scalar = MOTES_KERNEL_TABLE(MOTES_ISA_SCALAR);
