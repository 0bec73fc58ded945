/* The table of the kernel_ functions that the including file has defined. */
#ifndef MOTES_KERNELS_TABLE_H
#define MOTES_KERNELS_TABLE_H

#include "kernels/kernels.h"

extern const motes_kernels motes_kernels_scalar, motes_kernels_sse2, motes_kernels_avx2,
    motes_kernels_neon;

/* clang-format off */
#define MOTES_KERNEL_TABLE(table_isa) {        \
    .isa = (table_isa),                        \
    .fly = kernel_fly,                     \
    .bounce_on_ground = kernel_bounce_on_ground,                       \
    .kick_factors = kernel_kick_factors,       \
    .kick = kernel_kick,                       \
    .drift = kernel_drift,                     \
    .add_field = kernel_add_field,             \
    .add_noise = kernel_add_noise,             \
    .drag = kernel_drag,                     \
    .add_force = kernel_add_force,             \
    .snap = kernel_snap,                       \
    .find_non_finite = kernel_find_non_finite, \
    .begin_hits = kernel_begin_hits,   \
    .bound_paths = kernel_bound_paths,         \
    .sweep_plane = kernel_sweep_plane,         \
    .enter_frame = kernel_enter_frame,         \
    .enter_piece = kernel_enter_piece,         \
    .sweep_solid = kernel_sweep_solid,         \
    .sweep_hollow = kernel_sweep_hollow,       \
    .leave_frame = kernel_leave_frame,         \
    .respond = kernel_respond,                 \
    .find_near = kernel_find_near,             \
    .cross_boxes = kernel_cross_boxes,         \
    .scout = kernel_scout,                     \
    .avoid = kernel_avoid,                     \
    .flock = kernel_flock,                     \
    .expire = kernel_expire,                   \
    .age = kernel_age,                         \
    .random = kernel_random,                       \
    .pack = kernel_pack,                       \
    .rewind = kernel_rewind,                   \
    .scale_velocities = kernel_scale_velocities, \
    .interleave = kernel_interleave,           \
    .deinterleave = kernel_deinterleave,       \
    .all_within = kernel_all_within,           \
    .lifetimes = kernel_lifetimes,             \
    .curve = kernel_curve,                     \
    .orient = kernel_orient,                   \
    .rgba8 = kernel_rgba8,                     \
    .widen = kernel_widen,                     \
    .depth_keys = kernel_depth_keys,           \
    .pick_rows = kernel_pick_rows,             \
    .stream = kernel_stream,                   \
    .stream_points = kernel_stream_points,     \
    .end_stream = kernel_end_stream,           \
    .translate = kernel_translate,             \
    .pull_ties = kernel_pull_ties,             \
    .still_ties = kernel_still_ties,           \
    .cell_keys = kernel_cell_keys,             \
    .within_ball = kernel_within_ball,         \
    .within_reach = kernel_within_reach,       \
    .recall_impulses = kernel_recall_impulses, \
    .prepare_bundles = kernel_prepare_bundles, \
    .solve_bundles = kernel_solve_bundles,     \
    .limit_warm_starts = kernel_limit_warm_starts, \
    .find_bounce = kernel_find_bounce,         \
    .hash = kernel_hash,                       \
    .ease = kernel_ease,                       \
}
/* clang-format on */

#endif
