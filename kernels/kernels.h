/* The kernel table: every loop that touches all particles, once for each instruction set.
 *
 * Kernels take arrays, a count and constants; they never allocate, read a clock or start threads.
 * They may read and write whole groups, so arrays are padded to a multiple of MOTES_GROUP, and the
 * padding holds nothing of value. Every table gives the same bits, but for the payload of a NaN. */
#ifndef MOTES_KERNELS_KERNELS_H
#define MOTES_KERNELS_KERNELS_H

#include "base/lanes.h"
#include "kernels/births.h"
#include "kernels/cells.h"
#include "kernels/collide.h"
#include "kernels/drawing.h"
#include "kernels/field.h"
#include "kernels/motion.h"
#include "kernels/rules/instructions.h"
#include "kernels/solver/body.h"
#include "kernels/solver/liquid.h"
#include "kernels/triangles.h"
#include "kernels/walkers.h"

#include <motes/cpu.h>

/* Ages are whole ticks of a 32-bit clock that wraps. Usual step lengths are whole in this unit. */
enum {
    MOTES_TICKS_PER_SECOND = 72000,
    MOTES_MAX_AGE = 28800 * MOTES_TICKS_PER_SECOND,
    /* The most that a pass may cover, so that it and the longest life still fit in 31 bits. */
    MOTES_MAX_PASS_TICKS = 1000 * MOTES_TICKS_PER_SECOND,
    MOTES_NEVER = 0 /* the expiry of a particle that lives for ever */
};

/* Ageing at each particle's own time scale, by shifting its birth and expiry against the clock. */
typedef struct motes_ageing {
    float *birth, *expiry; /* ticks */
    float *carry;          /* the fraction of a tick left over */
    const float *scale;
    uint32_t now;   /* the clock before the step */
    uint32_t ticks; /* that the step adds to it */
} motes_ageing;

/* Value i is min + span * u, where u in [0, 1) is a hash of the keys and first + i * stride. */
typedef struct motes_random_range {
    uint32_t keys[2];
    uint32_t first, stride;
    float min, span;
    const float *counters; /* if not null, these integers take the place of that sequence */
} motes_random_range;

/* Position = x - share * (the last step's travel), which is x - start where `start_kept` has a bit
 * and v * length elsewhere. Where `turned` has a bit too, only the last `share_left` of the step
 * follows v, and the path before that comes straight from the start. */
typedef struct motes_rewind {
    const float *x[3], *v[3], *start[3];
    const uint64_t *start_kept; /* may be null */
    motes_lanes time_scale;
    float dt;
    float share;
    const uint64_t *turned; /* may be null */
    const float *share_left;
} motes_rewind;

/* What turns a velocity in a particle's own time into one in the world's. */
typedef struct motes_time_scaling {
    motes_lanes time_scale;
    motes_lanes stuck_to; /* not 0 for one that is stuck: it keeps up with its collider */
    float emitter_scale;
} motes_time_scaling;

typedef struct motes_ease_weights {
    float distance, velocity;
} motes_ease_weights;

/* Beyond this a float holds no fraction of a turn. */
#define MOTES_EASE_MOST_TURNS 8388608.0f

/* An eased value and its rate are weighted sums of its distance to go and its initial velocity. */
typedef struct motes_ease_batch {
    const float *from;
    const float *velocity; /* null for 0 */
    const float *to;
    motes_ease_weights value, rate;
    float period;  /* if positive, whole periods are taken off the distance */
    bool from_end; /* the value counts from `to`, not from `from` */
} motes_ease_batch;

typedef struct motes_kernels {
    motes_isa isa;

    /* Takes several whole steps with each particle held in registers. A particle that leaves the
     * free region or may not be finite is left as it was, with its bit set in `fallbacks`.
     * If it returns false, there are none. */
    bool (*fly)(const motes_flight *flight, const motes_state *state, uint32_t count,
                uint64_t *fallbacks);
    /* Takes the `lanes` through whole steps, with the bits that the stages would give, and clears
     * their bits. One that needs more than a bounce a step, or leaves the free region, keeps its
     * bit and is left as it was. Null in the reference table, whose stages it is tested against. */
    void (*bounce_on_ground)(const motes_ground_bounce *ground_bounce,
                             const motes_bouncing *particles, uint64_t *lanes);

    /* The stages of one step. */
    void (*kick_factors)(const motes_kick_span *span, uint32_t count, float *decay, float *gain);
    void (*kick)(const motes_kick *kick, float *const v[3], uint32_t count);
    void (*drift)(const motes_state *state, motes_lanes dt, uint32_t count);
    /* Those two in one. If it returns true, every lane is surely finite. */
    bool (*kick_and_drift)(const motes_kick_drift *stride, const motes_state *state,
                           uint32_t count);
    void (*add_force)(const motes_lanes force[3], motes_lanes mass, uint32_t count,
                      float *const acceleration[3]);
    void (*snap)(float *const v[3], uint32_t count);
    void (*find_non_finite)(const motes_state *state, uint32_t count, uint64_t *found);

    /* The broadphase. The bounds leave out the radius. */
    void (*bound_paths)(const motes_segments *segments, motes_box *bounds);
    /* Gives a bit for each collider that some lane comes near, and sets its `lanes`. */
    uint32_t (*find_colliders)(const motes_segments *segments, motes_nearby *nearby);
    /* These add the lanes that may meet a plane, any of the colliders or a mesh to `suspects`, and
     * ignore `fraction`. The mesh's `tolerance` bounds that of every path. */
    void (*screen_plane)(const motes_segments *segments, motes_half_space plane,
                         uint64_t *suspects);
    void (*screen_boxes)(const motes_segments *segments, const motes_nearby *nearby,
                         uint64_t *suspects);
    void (*screen_mesh)(const motes_segments *segments, const motes_clearance *grid,
                        const motes_pose *pose, float tolerance, uint64_t *suspects);

    /* Collisions: begin once, then sweep every collider and respond, until nothing hits. */
    void (*begin_hits)(motes_hits *hits, const uint64_t *skipped);
    void (*sweep_plane)(const motes_surface *surface, motes_hits *hits); /* one at rest */
    void (*respond)(motes_hits *hits);

    /* Of the paths with a positive `fraction`, marks those that surely start over a heightfield,
     * and takes `beneath_bit` from them. Those that cannot reach it are also `clear`. */
    void (*find_above)(const motes_heights *field, const motes_paths *paths, uint64_t *above,
                       uint64_t *clear);
    /* Sets the bit of each path with a positive `fraction` that may come near the mesh. */
    void (*find_near)(const motes_clearance *grid, const motes_paths *paths,
                      const uint64_t *skipped, uint64_t *found);
    /* Gives a row of `candidates` to each of the first `lanes`, as far as there is room, and clears
     * their bits. */
    void (*start_walks)(const motes_tree *tree, const motes_paths *paths, uint64_t *lanes,
                        motes_candidates *candidates);
    /* Pairs each row with the triangles whose boxes meet the box around its path. */
    void (*list_candidates)(const motes_tree *tree, motes_candidates *candidates);
    /* Drops the pairs that surely stay out of reach, and sets MOTES_OVER_FACE in others. */
    void (*cull_candidates)(const motes_tree *tree, motes_candidates *candidates);
    /* Sweeps each path against the plane of its only triangle, or sets its row's bit in
     * `undecided`. `faces` are pairs, with room for MOTES_GROUP more. It ignores `pressing_hits`.
     */
    void (*meet_faces)(const motes_tree *tree, const motes_candidates *candidates,
                       const uint32_t *faces, uint32_t count, bool two_sided, motes_paths *paths,
                       uint64_t *undecided);
    /* Gives a bit for each probe that finds anything. Null in the reference table, since the exact
     * sweep is its reference. */
    uint32_t (*probe_triangles)(const motes_tree *tree, motes_probe_group *group);
    /* Gives a bit for each box that the ray meets, and the fractions at which it enters them. */
    uint32_t (*cross_boxes)(const motes_boxes *boxes, const motes_ray *ray, float *entries);
    /* Any other collider is swept in its own frame. `enter_frame` packs the paths of those `lanes`
     * that come near it, and `enter_piece` leaves each in its lane. They are false if there is
     * none, and then the paths are not to be read. */
    bool (*enter_frame)(const motes_surface *surface, const motes_hits *hits, const uint64_t *lanes,
                        motes_paths *paths);
    bool (*enter_piece)(const motes_surface *surface, const motes_hits *hits, motes_piece *piece,
                        motes_paths *paths);
    void (*sweep_solid)(const motes_solid *solid, motes_paths *paths);
    void (*sweep_hollow)(const motes_solid *capsule, motes_paths *paths);
    void (*leave_frame)(const motes_surface *surface, const motes_paths *paths, motes_hits *hits);

    /* Birds: `k_nearest` fills the batch's neighbours, and `flock` chooses its velocities. */
    void (*k_nearest)(const motes_k_nearest_search *search, motes_agent_batch *batch);
    void (*flock)(motes_agent_batch *batch);
    /* Chooses for the MOTES_PARTY walkers from lane `first`. */
    void (*walk)(motes_walker_batch *batch, uint32_t first, const motes_party_view *view);
    /* Writes a row for each walker that is not skipped. The summary's masks must be clear. */
    void (*describe_walkers)(const motes_walker_columns *walkers, const motes_walker_goals *goals,
                             motes_walker *rows, motes_walker_summary *summary);
    /* Stores their choices, but for the impatience of those that are settled. It adds those, and
     * the ones that have a blocker, to `blocked`. */
    void (*take_choices)(const motes_walker_columns *walkers, const motes_walker_choice *choices,
                         uint64_t *blocked);
    /* Stands each on its triangle if it is still within that, and adds it to `done`. */
    void (*stay_on_surface)(const motes_surface_strides *strides, uint64_t *done);

    /* Sets the bit of each particle whose expiry is within `ticks` after `since`. Returns the ticks
     * from `since` to the next expiry after that, or INT32_MAX. */
    uint32_t (*expire)(const float *expiry, uint32_t count, uint32_t since, uint32_t ticks,
                       uint64_t *dead);
    void (*age)(const motes_ageing *ageing, uint32_t count);
    void (*random)(const motes_random_range *range, uint32_t count, float *values);
    void (*sites)(const motes_site_request *request, uint32_t count, float *const points[3],
                  float *const normals[3]);
    /* Sets x and v. The v that it is given is in the shape's frame. */
    void (*place)(const motes_placement *placement, uint32_t count, const motes_state *state);

    /* Moves the lanes without a bit in `gaps` to the front, in order. `to` may equal `from`. A
     * packed column needs room for a group more than it holds, or else for all `count` lanes. */
    void (*pack)(float *const *to, const float *const *from, uint32_t columns, uint32_t count,
                 const uint64_t *gaps);
    /* The reverse, for a batch at most. It leaves the gaps as they were. */
    void (*unpack)(float *const *to, const float *const *from, uint32_t columns, uint32_t count,
                   const uint64_t *gaps);
    void (*rewind)(const motes_rewind *rewind, uint32_t count, float *const position[3]);
    void (*scale_velocities)(const motes_time_scaling *scaling, const float *const v[3],
                             uint32_t count, float *const scaled[3]);
    /* Writes exactly `count` rows of 1 to 4 words. Columns need no padding. */
    void (*interleave)(const float *const *columns, uint32_t width, uint32_t count, char *rows,
                       size_t stride);
    /* The reverse, which may also read the bytes between rows. */
    void (*deinterleave)(const char *rows, size_t stride, uint32_t width, uint32_t count,
                         float *const *columns);
    /* The floats need no padding or alignment. NaN is never within. */
    bool (*all_within)(const char *floats, size_t count, float min, float max);

    void (*lifetimes)(const motes_lifetimes *lifetimes, uint32_t count);
    /* `base` times a curve that has at least one key. */
    void (*curve)(const motes_curve *curve, const float *share, motes_lanes base, uint32_t count,
                  float *values);
    void (*orient)(const motes_spinning *spinning, uint32_t count, float *const orientation[4]);
    /* `words` may equal one of the inputs. */
    void (*rgba8)(const float *const rgba[4], uint32_t count, float *words);

    /* Takes spheres into the bounds, but for those with a NaN. Tables differ in the lanes they use.
     */
    void (*widen)(motes_reach *reach, const float *const position[3], motes_lanes radius,
                  uint32_t count);
    /* Integers that rise as the distance from `eye` falls. */
    void (*depth_keys)(const float *const position[3], motes_vec3 eye, uint32_t count, float *keys);
    /* Copies the rows that the low 32 bits of `order` name. */
    void (*pick_rows)(const char *rows, size_t stride, const uint64_t *order, uint32_t count,
                      char *picked);
    /* Copies lines past the cache, to the start of a line. Others see them after end_stream. */
    void (*stream)(char *to, const char *from, size_t lines);
    /* Rewinds whole groups and streams them as packed rows, to a multiple of MOTES_STREAM_UNIT.
     * In one loop the reads overlap the writes. */
    void (*stream_points)(const motes_rewind *rewind, uint32_t count, char *rows);
    void (*end_stream)(void);
    void (*translate)(float *const position[3], motes_vec3 offset, uint32_t count);

    /* Gives the bodies velocities that meet each distance constraint after the substep. */
    void (*solve_distances)(const motes_distance_pass *pass);
    /* Once the bodies have moved, takes back the speed that the constraints' limits gave them. */
    void (*relax_distances)(const motes_distance_pass *pass);

    void (*cell_keys)(const motes_lattice *lattice, const float *const position[3], uint32_t count,
                      uint32_t *keys);
    /* Lists the points of `run` that lie within the ball, in order, and returns how many. Both
     * outputs need room for the run and MOTES_GROUP more. */
    uint32_t (*within_ball)(const motes_ball *ball, const float *const position[3], motes_run run,
                            uint32_t *places, float *squared_distances);
    /* Lists `labels` of the run's points that lie in the box, in order, and returns how many. With
     * more than `most` it may stop early. `found` needs room for MOTES_GROUP more than that. */
    uint32_t (*within_box)(const motes_box *box, const float *const position[3],
                           const uint32_t *labels, motes_run run, uint32_t most, uint32_t *found);

    /* The broadphase's test. Lists the bodies in the runs that may touch `body`, in order, and
     * returns how many. `found` needs room for them all and MOTES_GROUP more. */
    uint32_t (*within_reach)(const motes_reaches *reaches, uint32_t body, const motes_run *runs,
                             uint32_t run_count, uint32_t *found);
    /* Writes the bodies' entries, but for the partners of their collider contacts. Returns the
     * first body that it cannot do: one near an end of the table, in a crowd, or short of room. It
     * may spoil 6 * MOTES_PLAIN_RUN + MOTES_GROUP entries after the last. */
    uint32_t (*find_pairs)(motes_pair_search *search, motes_run bodies);
    /* Puts each impulse of the `old` bundles in the `twist` of the lane that the same contact has
     * now, which it marks MOTES_CARRIED. So the two may be the same bundles. */
    void (*carry_impulses)(const motes_carrying *carrying, const motes_bundle *old, uint32_t count);
    void (*describe_members)(const motes_entering *batch, uint32_t count, motes_member *members);
    /* Returns whether any spin has changed. */
    bool (*unload_bodies)(const motes_leaving *batch, uint32_t count);
    /* Completes bundles that have a, b and the warm start in `impulse`, and adds what that does to
     * `deltas`. In the places of their inverse masses it sums each body's load, and the friction
     * that the load can give. `deep` gets a word for each bundle, with a bit for each deep overlap.
     */
    void (*prepare_bundles)(motes_bundles bundles, const motes_solve_params *params,
                            motes_body *deltas, uint32_t *deep);
    /* No two of all these contacts may share a body, except in the reference. */
    void (*solve_bundles)(motes_bundles bundles, const motes_solve_params *params);
    /* A slow body is heavy, so the impulse that stopped it would throw it if its time scale rose.
     * Multiplies what each impulse has beyond its spring's load by the contact's time scale. Needs
     * `time_scales`, and a softness above 0. */
    void (*limit_warm_starts)(motes_bundles bundles, const motes_solve_params *params);
    /* The first bundle from `first` on with `lanes` that may strike in this substep, or their
     * count. */
    uint32_t (*find_bounce)(motes_bundles bundles, uint32_t first, const motes_solve_params *params,
                            uint32_t *lanes);
    /* Adds to the bodies' travel, and sets their places. */
    void (*move_bodies)(const motes_body_arrays *all, motes_run run, float time);
    /* Takes the sums that prepare_bundles has left in `deltas`, with each body's kick in `places`,
     * and sets `brakes`. It also slows, for the whole step, a pivot on one contact. */
    void (*find_brakes)(const motes_body_arrays *all, motes_run run, bool rolls, float substeps);
    /* To measure, it takes `deltas` for the bodies as they were, and leaves what has been added
     * since. To warm start, it then adds that again, and leaves the bodies as they were in
     * `deltas`. */
    void (*repeat_deltas)(const motes_body_arrays *all, motes_run run, bool measures,
                          bool warm_starts);
    /* Takes up to its brake from each body's roll, and as much from that of its delta. */
    void (*brake_bodies)(const motes_body_arrays *all, motes_run run);
    /* Lists the bodies that in `ahead` more seconds, at `time`, will be more than `allowance` radii
     * out of their corridors. Both of these return how many they find, and need room for their runs
     * and MOTES_GROUP more. */
    uint32_t (*find_strays)(const motes_body_arrays *all, const motes_corridors *corridors,
                            motes_run run, float ahead, float time, float allowance,
                            uint32_t *found);
    /* Lists the corridors in the runs that meet `own` between two times. They must have velocities.
     */
    uint32_t (*meet_corridors)(const motes_corridors *corridors, const motes_corridor *own,
                               motes_range times, const motes_run *runs, uint32_t run_count,
                               uint32_t *found);

    /* Lists the particles in the runs whose squared distance from particle i is less than
     * `squared_range` times the squared sum of their sizes, in order, and returns how many. `found`
     * needs room for them all and MOTES_GROUP more. */
    uint32_t (*liquid_neighbours)(const motes_liquid_particles *particles, uint32_t i,
                                  float squared_range, const motes_run *runs, uint32_t run_count,
                                  uint32_t *found);
    /* The next three take whole groups. This one measures densities, and fills `motions`. If the
     * particles have `moved`, strain and pressure follow. Otherwise they stay, and `rest` does. */
    void (*liquid_pressures)(const motes_liquid_particles *particles,
                             const motes_liquid_params *params, motes_run run, bool moved);
    /* Sets each velocity to that in `motions`, plus its kick and its neighbours' impulses. */
    void (*liquid_forces)(const motes_liquid_particles *particles,
                          const motes_liquid_params *params, motes_run run);
    /* Moves the particles, and fills `places`. */
    void (*liquid_drift)(const motes_liquid_particles *particles, float time, motes_run run);

    void (*run_rule)(const motes_rule_call *call, uint32_t count);
    void (*keep_result)(const motes_rule_result *result, uint32_t count, float *column);

    /* Sums a hash of the 8 columns over at most 65,536 lanes without a `dead` bit. */
    uint64_t (*hash)(const float *const columns[8], uint32_t count, const uint64_t *dead);

    /* Arrays need no padding. An output may equal an input, and `velocities` may be null. */
    void (*ease)(const motes_ease_batch *batch, size_t count, float *values, float *velocities);
} motes_kernels;

/* Null if this build or CPU lacks the instruction set. */
const motes_kernels *motes_kernels_for(motes_isa isa);

#endif
