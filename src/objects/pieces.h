/* A collider that turns far, changes course, jumps or changes size within a step has that step cut
 * into pieces, in each of which its motion is as good as straight. */
#ifndef MOTES_OBJECTS_PIECES_H
#define MOTES_OBJECTS_PIECES_H

#include "objects/placement.h"
#include "time/step_clock.h"

/* A walk through one collider's pieces, in order. A leg is the time between two of its
 * keyframes. */
typedef struct motes_pieces {
    const motes_collider_record *collider;
    double step_start, step_end, leg_start, leg_end;
    uint32_t count, taken;         /* of the leg's pieces */
    double from, to;               /* the times of the current piece */
    float left_before, left_after; /* the share of the step that is left at its two ends */
} motes_pieces;

/* Starts a walk through the step with this number. Call motes_pieces_next for the first piece. */
motes_pieces motes_pieces_of(const motes_step_clock *clock, const motes_collider_record *collider,
                             uint64_t step);

/* Moves on to the next piece. False after the last. */
bool motes_pieces_next(motes_pieces *p);

/* The collider during the current piece. */
void motes_piece_place(const motes_pieces *p, motes_placed *placed);

/* Whether the collider jumps as the current piece ends. If so, the jump is put in `leap`. */
bool motes_piece_jump(const motes_pieces *p, motes_placed *leap);

/* The collider during the whole step with this number, which may lie ahead. Sets `in_pieces` if the
 * step has to be cut. */
void motes_collider_place(const motes_step_clock *clock, const motes_collider_record *collider,
                          uint64_t step, motes_placed *placed);

#endif
