/* Filling a renderer's vertex buffer in one call. */
#ifndef MOTES_EXPORT_H
#define MOTES_EXPORT_H

#include <motes/particles.h>

#ifdef __cplusplus
extern "C" {
#endif

#define MOTES_MAX_VERTEX_SIZE 256u

typedef struct motes_vertex_field {
    uint32_t attribute; /* a motes_attribute that can be read */
    uint32_t offset;    /* bytes from the start of the vertex */
} motes_vertex_field;

typedef enum motes_order {
    MOTES_ORDER_LISTED = 0, /* as motes_particles_read lists them */
    /* Farthest from `eye` first, and as listed at equal distances. It needs `scratch`. */
    MOTES_ORDER_BACK_TO_FRONT = 1
} motes_order;

typedef struct motes_export_def {
    uint32_t size;
    uint32_t stride;      /* bytes in a vertex; 0 (default) to end it with its last field */
    uint32_t field_count; /* 1 to 32 */
    uint32_t order;       /* a motes_order. Default MOTES_ORDER_LISTED */
    const motes_vertex_field *fields; /* that do not overlap. Default MOTES_DRAW_POSITION alone */
    void *scratch;                    /* ordinary memory, with any alignment and contents */
    uint64_t scratch_size;            /* bytes; see motes_export_scratch_size */
    motes_vec3 eye;
} motes_export_def;

/* Holds each drawn position, grown by its drawn radius. Always finite; all 0 for no particles. */
typedef struct motes_bounds {
    motes_vec3 min, max;
} motes_bounds;

MOTES_API void motes_export_def_init(motes_export_def *def, size_t size);

/* The scratch that this def needs for up to `count` particles: 0 unless it sorts, and else about
 * 16 bytes and a vertex for each. Errors: ARGUMENT, also for sorting more than 2^32 - 1. */
MOTES_API motes_status motes_export_scratch_size(const motes_export_def *def, uint64_t count,
                                                 uint64_t *size);

/* Writes a vertex for each particle of the query, whose `count` is how many `vertices` holds.
 * Every byte of a vertex is written, with zeros between the fields. Each thread writes one run of
 * bytes in order, past the cache, and reads none back, which suits write-combined memory.
 * `count` and `bounds` may be null. Allocates nothing. Errors: ARGUMENT, NOT_FOUND. */
MOTES_API motes_status motes_particles_export(const motes_world *world, const motes_query *query,
                                              const motes_export_def *def, void *vertices,
                                              uint64_t *count, motes_bounds *bounds);

/* The bounds alone. A null query is all particles. Errors: ARGUMENT, NOT_FOUND. */
MOTES_API motes_status motes_particles_bounds(const motes_world *world, const motes_query *query,
                                              motes_bounds *bounds);

#ifdef __cplusplus
}
#endif
#endif
