/* The layout of the caller's vertices. */
#ifndef MOTES_QUERY_VERTEX_H
#define MOTES_QUERY_VERTEX_H

#include <motes/export.h>

#include <stdbool.h>

/* A def that has been checked. */
typedef struct motes_vertex_layout {
    motes_export_def def; /* with its stride filled in */
    bool has_gaps;
} motes_vertex_layout;

/* Checks a host's def. Its fields must fit in the stride, and must not overlap. */
motes_status motes_vertex_layout_of(const motes_export_def *def, motes_vertex_layout *layout);

#endif
