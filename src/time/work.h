/* The work of one step, counted by kind, which the cost model puts prices on. A particle counts
 * under every kind that applies to it. */
#ifndef MOTES_TIME_WORK_H
#define MOTES_TIME_WORK_H

typedef enum motes_work_kind {
    MOTES_WORK_PASS,     /* always 1: what even an empty world costs */
    MOTES_WORK_CALLBACK, /* 1 if the host has step callbacks */
    MOTES_WORK_EMITTER,
    MOTES_WORK_BIRTH,
    MOTES_WORK_FREE,    /* every particle */
    MOTES_WORK_FIELD,   /* particles, times the force fields that they are in */
    MOTES_WORK_SWEPT,   /* particles that may hit a simple shape */
    MOTES_WORK_MESH,    /* particles that may hit triangles */
    MOTES_WORK_CONTACT, /* particles that may touch each other */
    MOTES_WORK_LINK,
    MOTES_WORK_AGENT,
    MOTES_WORK_LIQUID,
    MOTES_WORK_RULE, /* particles or births, times the cost of their rules in additions */
    MOTES_WORK_KINDS
} motes_work_kind;

typedef struct motes_work {
    double of[MOTES_WORK_KINDS];
} motes_work;

#endif
