/* The table of the kernel_ functions that the including file has defined. */
#ifndef MOTES_KERNELS_TABLE_H
#define MOTES_KERNELS_TABLE_H

#include "kernels/kernels.h"

extern const motes_kernels motes_kernels_scalar, motes_kernels_sse2, motes_kernels_avx2,
    motes_kernels_avx512, motes_kernels_neon;

/* Every entry of motes_kernels. tests/kernels/table_test.cpp holds each to a test, which
 * compares it with the reference through tests/kernels/harness.hpp. */
/* clang-format off */
#define MOTES_EACH_KERNEL(X) \
    X(fly) X(bounce_on_ground) X(kick_factors) X(kick) X(drift) X(kick_and_drift) \
    X(add_force) X(snap) X(find_non_finite) X(begin_hits) X(bound_paths) X(sweep_plane) \
    X(respond) X(find_near) X(cross_boxes) X(enter_frame) X(enter_piece) X(sweep_solid) \
    X(find_above) X(start_walks) X(list_candidates) X(cull_candidates) X(meet_faces) X(find_colliders) \
    X(screen_plane) X(screen_boxes) X(screen_mesh) X(probe_triangles) \
    X(sweep_hollow) X(leave_frame) X(k_nearest) X(flock) X(walk) \
    X(describe_walkers) X(take_choices) X(stay_on_surface) X(expire) X(age) X(random) \
    X(sites) X(place) \
    X(liquid_neighbours) X(liquid_pressures) X(liquid_forces) X(liquid_drift) \
    X(pack) X(unpack) X(rewind) X(scale_velocities) X(interleave) X(deinterleave) X(all_within) \
    X(lifetimes) X(curve) X(orient) X(rgba8) X(widen) X(depth_keys) X(pick_rows) X(stream) \
    X(stream_points) X(end_stream) X(translate) X(solve_distances) X(relax_distances) \
    X(cell_keys) X(within_ball) X(within_box) X(within_reach) X(find_pairs) X(carry_impulses) \
    X(describe_members) X(unload_bodies) X(prepare_bundles) \
    X(solve_bundles) X(limit_warm_starts) X(find_bounce) \
    X(find_brakes) X(repeat_deltas) X(move_bodies) X(brake_bodies) X(find_strays) X(meet_corridors) X(hash) X(ease) \
    X(run_rule) X(keep_result)
/* clang-format on */

#define MOTES_KERNEL_ENTRY(name) .name = kernel_##name,
#define MOTES_KERNEL_TABLE(table_isa)                                                              \
    { .isa = (table_isa), MOTES_EACH_KERNEL(MOTES_KERNEL_ENTRY) }

#endif
