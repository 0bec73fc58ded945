/* A host's moves, as timestamped poses that the steps sample.
 *
 * The host lives ahead of the world, by the time that its frames have banked. A move starts there,
 * so the poses of successive frames join into one path, wherever the steps fall on it. */
#ifndef MOTES_WORLD_MOVES_H
#define MOTES_WORLD_MOVES_H

#include "step/context.h"
#include "world/log/format.h"

/* The world's time at which the host's next frame begins. */
double motes_host_time(const motes_world *world);

/* For a frame that began at `start`: a move that was given `frame_time` ends with the frame, though
 * the world's time scale makes that `simulated` seconds long. So do those of links' anchors. */
void motes_moves_scale(motes_world *world, double start, double frame_time, double simulated);

/* Squeezes the frame's moves into the `steps_left` that it will still run, once the scheduler has
 * given up `dropped` seconds of it. They keep their true velocities. */
void motes_moves_drop(motes_world *world, uint64_t steps_left, double dropped);

/* For replay: these repeat what motes_move and the calls above have logged. */
motes_status motes_moves_replay(motes_world *world, uint64_t handle, const motes_log_move *move);
motes_status motes_moves_retime(motes_world *world, const motes_log_retime *retime);
motes_status motes_time_anchors(motes_world *world, motes_anchor_timing timing);

#endif
