/* Plays back the log that a world wrote to motes_world_def.record.
 *
 * A log holds every change made through the API since the world was created, the steps of each
 * frame and the governor's decisions. It needs nothing else, and gives the same bits on any
 * machine. Destroying the recorded world ends its log with the state hash, which playback checks.
 */
#ifndef MOTES_REPLAY_H
#define MOTES_REPLAY_H

#include <motes/world.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct motes_replay motes_replay;

/* MOTES_ERROR_IO if the world's sink has ever failed. Recording stops there; the world goes on. */
MOTES_API motes_status motes_world_record_status(const motes_world *world);

/* Makes the recorded world and plays everything before its first frame. `log` must outlive the
 * replay. `host`, which may be null, gives only the ISA, threads and hooks.
 * Errors: ARGUMENT, MEMORY, FORMAT, UNSUPPORTED for a log from a later release. */
MOTES_API motes_status motes_replay_create(const void *log, size_t size,
                                           const motes_world_def *host, motes_replay **replay);
MOTES_API void motes_replay_destroy(motes_replay *replay);

/* The replay's own world, to read from. */
MOTES_API const motes_world *motes_replay_world(const motes_replay *replay);

/* 1 once the log's end has been played and its hash has matched, else 0. */
MOTES_API int motes_replay_finished(const motes_replay *replay);

/* Plays one recorded motes_world_advance or motes_world_step, and the changes up to the next.
 * `frame_time` and `frame`, which may be null, get what was recorded.
 * Errors: MEMORY, FORMAT for a damaged or cut log, STATE if the final hash differs. */
MOTES_API motes_status motes_replay_next(motes_replay *replay, double *frame_time,
                                         motes_frame *frame);

#ifdef __cplusplus
}
#endif
#endif
