/* The kernels in which AVX-512's table differs from AVX2's. After this file, their usual names
 * mean the versions that avx512.c builds. Each is defined as a WIDE_KERNEL. */
#ifndef MOTES_KERNELS_VECTOR_WIDE_H
#define MOTES_KERNELS_VECTOR_WIDE_H

#include "kernels/kernels.h"

#define kernel_fly motes_avx512_fly
#define kernel_bounce_on_ground motes_avx512_bounce_on_ground
#define kernel_sweep_solid motes_avx512_sweep_solid
#define kernel_sweep_hollow motes_avx512_sweep_hollow
#define kernel_begin_hits motes_avx512_begin_hits
#define kernel_respond motes_avx512_respond
#define kernel_find_above motes_avx512_find_above
#define kernel_find_near motes_avx512_find_near
#define kernel_start_walks motes_avx512_start_walks
#define kernel_cull_candidates motes_avx512_cull_candidates
#define kernel_sweep_plane motes_avx512_sweep_plane
#define kernel_enter_frame motes_avx512_enter_frame
#define kernel_enter_piece motes_avx512_enter_piece
#define kernel_leave_frame motes_avx512_leave_frame
#define kernel_bound_paths motes_avx512_bound_paths
#define kernel_find_colliders motes_avx512_find_colliders
#define kernel_meet_faces motes_avx512_meet_faces
#define kernel_lifetimes motes_avx512_lifetimes
#define kernel_curve motes_avx512_curve
#define kernel_orient motes_avx512_orient
#define kernel_rgba8 motes_avx512_rgba8
#define kernel_pack motes_avx512_pack
#define kernel_unpack motes_avx512_unpack
#define kernel_screen_plane motes_avx512_screen_plane
#define kernel_screen_boxes motes_avx512_screen_boxes
#define kernel_screen_mesh motes_avx512_screen_mesh
#define kernel_probe_triangles motes_avx512_probe_triangles
#define kernel_move_bodies motes_avx512_move_bodies
#define kernel_repeat_deltas motes_avx512_repeat_deltas
#define kernel_find_brakes motes_avx512_find_brakes
#define kernel_brake_bodies motes_avx512_brake_bodies
#define kernel_find_strays motes_avx512_find_strays
#define kernel_prepare_bundles motes_avx512_prepare_bundles
#define kernel_solve_bundles motes_avx512_solve_bundles
#define kernel_limit_warm_starts motes_avx512_limit_warm_starts
#define kernel_find_bounce motes_avx512_find_bounce
#define kernel_meet_corridors motes_avx512_meet_corridors
#define kernel_liquid_neighbours motes_avx512_liquid_neighbours
#define kernel_liquid_pressures motes_avx512_liquid_pressures
#define kernel_liquid_forces motes_avx512_liquid_forces
#define kernel_liquid_drift motes_avx512_liquid_drift
#define kernel_within_reach motes_avx512_within_reach
#define kernel_find_pairs motes_avx512_find_pairs
#define kernel_carry_impulses motes_avx512_carry_impulses
#define kernel_describe_members motes_avx512_describe_members
#define kernel_unload_bodies motes_avx512_unload_bodies
#define kernel_expire motes_avx512_expire
#define kernel_age motes_avx512_age
#define kernel_kick_factors motes_avx512_kick_factors
#define kernel_kick motes_avx512_kick
#define kernel_drift motes_avx512_drift
#define kernel_add_force motes_avx512_add_force
#define kernel_random motes_avx512_random
#define kernel_sites motes_avx512_sites
#define kernel_place motes_avx512_place
#define kernel_snap motes_avx512_snap
#define kernel_find_non_finite motes_avx512_find_non_finite
#define kernel_solve_distances motes_avx512_solve_distances
#define kernel_relax_distances motes_avx512_relax_distances
#define kernel_run_rule motes_avx512_run_rule
#define kernel_keep_result motes_avx512_keep_result
#define kernel_kick_and_drift motes_avx512_kick_and_drift

bool kernel_fly(const motes_flight *flight, const motes_state *state, uint32_t count,
                uint64_t *fallbacks);
void kernel_bounce_on_ground(const motes_ground_bounce *ground, const motes_bouncing *particles,
                             uint64_t *lanes);
uint32_t kernel_expire(const float *expiry, uint32_t count, uint32_t since, uint32_t ticks,
                       uint64_t *dead);
uint32_t kernel_liquid_neighbours(const motes_liquid_particles *p, uint32_t i, float squared_range,
                                  const motes_run *runs, uint32_t run_count, uint32_t *found);
void kernel_liquid_pressures(const motes_liquid_particles *p, const motes_liquid_params *s,
                             motes_run run, bool moved);
void kernel_liquid_forces(const motes_liquid_particles *p, const motes_liquid_params *s,
                          motes_run run);
void kernel_liquid_drift(const motes_liquid_particles *p, float time, motes_run run);
uint32_t kernel_within_reach(const motes_reaches *reaches, uint32_t body, const motes_run *runs,
                             uint32_t run_count, uint32_t *found);
uint32_t kernel_find_pairs(motes_pair_search *search, motes_run bodies);
void kernel_carry_impulses(const motes_carrying *given, const motes_bundle *old, uint32_t count);
void kernel_describe_members(const motes_entering *given, uint32_t count, motes_member *members);
bool kernel_unload_bodies(const motes_leaving *given, uint32_t count);
void kernel_age(const motes_ageing *ageing, uint32_t count);
void kernel_kick_factors(const motes_kick_span *span, uint32_t count, float *decay, float *gain);
void kernel_kick(const motes_kick *given, float *const velocity[3], uint32_t count);
void kernel_drift(const motes_state *columns, motes_lanes dt, uint32_t count);
void kernel_add_force(const motes_lanes force[3], motes_lanes mass, uint32_t count,
                      float *const acceleration[3]);
void kernel_random(const motes_random_range *given, uint32_t count, float *values);
void kernel_sites(const motes_site_request *given, uint32_t count, float *const points[3],
                  float *const normals[3]);
void kernel_place(const motes_placement *given, uint32_t count, const motes_state *state);
void kernel_snap(float *const v[3], uint32_t count);
void kernel_find_non_finite(const motes_state *columns, uint32_t count, uint64_t *found);
void kernel_solve_distances(const motes_distance_pass *given);
void kernel_relax_distances(const motes_distance_pass *given);
void kernel_sweep_solid(const motes_solid *solid, motes_paths *paths);
void kernel_sweep_hollow(const motes_solid *capsule, motes_paths *paths);
void kernel_begin_hits(motes_hits *c, const uint64_t *skipped);
void kernel_respond(motes_hits *c);
void kernel_find_above(const motes_heights *field, const motes_paths *paths, uint64_t *above,
                       uint64_t *clear);
void kernel_find_near(const motes_clearance *shared, const motes_paths *paths,
                      const uint64_t *skipped, uint64_t *found);
void kernel_start_walks(const motes_tree *tree, const motes_paths *paths, uint64_t *lanes,
                        motes_candidates *out);
void kernel_cull_candidates(const motes_tree *tree, motes_candidates *c);
void kernel_sweep_plane(const motes_surface *surface, motes_hits *c);
bool kernel_enter_frame(const motes_surface *surface, const motes_hits *c, const uint64_t *lanes,
                        motes_paths *paths);
bool kernel_enter_piece(const motes_surface *surface, const motes_hits *c, motes_piece *piece,
                        motes_paths *paths);
void kernel_leave_frame(const motes_surface *surface, const motes_paths *paths, motes_hits *c);
void kernel_bound_paths(const motes_segments *s, motes_box *bounds);
uint32_t kernel_find_colliders(const motes_segments *s, motes_nearby *nearby);
uint32_t kernel_probe_triangles(const motes_tree *tree, motes_probe_group *group);
void kernel_screen_plane(const motes_segments *s, motes_half_space plane, uint64_t *suspects);
void kernel_screen_boxes(const motes_segments *s, const motes_nearby *nearby, uint64_t *suspects);
void kernel_screen_mesh(const motes_segments *given, const motes_clearance *shared,
                        const motes_pose *pose, float tolerance, uint64_t *suspects);
void kernel_meet_faces(const motes_tree *tree, const motes_candidates *c, const uint32_t *faces,
                       uint32_t count, bool two_sided, motes_paths *paths, uint64_t *undecided);
void kernel_lifetimes(const motes_lifetimes *given, uint32_t count);
void kernel_curve(const motes_curve *curve, const float *share, motes_lanes base, uint32_t count,
                  float *values);
void kernel_orient(const motes_spinning *given, uint32_t count, float *const orientation[4]);
void kernel_rgba8(const float *const rgba[4], uint32_t count, float *words);
void kernel_pack(float *const *to, const float *const *from, uint32_t columns, uint32_t count,
                 const uint64_t *gaps);
void kernel_unpack(float *const *to, const float *const *from, uint32_t columns, uint32_t count,
                   const uint64_t *gaps);
void kernel_move_bodies(const motes_body_arrays *given, motes_run run, float time);
void kernel_repeat_deltas(const motes_body_arrays *all, motes_run run, bool measures,
                          bool warm_starts);
void kernel_find_brakes(const motes_body_arrays *given, motes_run run, bool rolls, float substeps);
void kernel_brake_bodies(const motes_body_arrays *given, motes_run run);
uint32_t kernel_find_strays(const motes_body_arrays *given, const motes_corridors *shared,
                            motes_run run, float ahead, float time, float allowance,
                            uint32_t *found);
uint32_t kernel_meet_corridors(const motes_corridors *shared, const motes_corridor *own,
                               motes_range times, const motes_run *runs, uint32_t run_count,
                               uint32_t *found);
void kernel_prepare_bundles(motes_bundles bundles, const motes_solve_params *params,
                            motes_body *deltas, uint32_t *deep);
void kernel_solve_bundles(motes_bundles bundles, const motes_solve_params *params);
void kernel_limit_warm_starts(motes_bundles bundles, const motes_solve_params *s);
uint32_t kernel_find_bounce(motes_bundles bundles, uint32_t first, const motes_solve_params *params,
                            uint32_t *lanes);
void kernel_run_rule(const motes_rule_call *call, uint32_t count);
void kernel_keep_result(const motes_rule_result *given, uint32_t count, float *column);
bool kernel_kick_and_drift(const motes_kick_drift *given, const motes_state *columns,
                           uint32_t count);

#endif
