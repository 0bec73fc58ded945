/* The forces and colliders as flat tables of rows, which is all that the stages know of them.
 *
 * Rows are in the order of their objects, and always hold the world's next step. A change
 * rewrites one row. A removal leaves a vacant row, which acts on no layer, until the next pass
 * packs the table. */
#ifndef MOTES_STEP_PLAN_TABLES_H
#define MOTES_STEP_PLAN_TABLES_H

#include "objects/placement.h"
#include "particles/pool.h"
#include "solver/colliders/surfaces.h"
#include "step/plan/force_types.h"

/* A collider during one step. */
typedef struct motes_collider_row {
    uint64_t layers; /* 0 in a vacant row */
    uint64_t id;
    motes_response response;
    bool two_sided;       /* a mesh, which has no inside */
    bool changing;        /* it drifts, or has keyframes to come */
    uint32_t beneath_bit; /* a heightfield's bit in MOTES_C_BENEATH; 0 for any other shape */
    uint32_t traits;      /* a bit for its response, and those below; many are summed up quickly */
    motes_placed placed;
    motes_collider_record *collider; /* for its keyframes; null in a vacant row */
} motes_collider_row;

enum {
    MOTES_ANY_RESPONSE = 0xff,
    MOTES_IS_TWO_SIDED = 0x100,
    MOTES_IS_CHANGING = 0x200,
    MOTES_HAS_SMOOTH_HOLLOWS = 0x400,
    /* A collider that does not kill is one of these to a walker on the walkable surface. */
    MOTES_IS_BAKED = 0x800,
    MOTES_IS_OBSTACLE = 0x1000
};

/* Whether the collider's surface may curve round a particle. */
static inline bool motes_may_be_hollow(const motes_collider_row *row) {
    const motes_solid *solid = &row->placed.solid;
    return row->two_sided || row->beneath_bit ||
           (solid->container && (solid->mesh || solid->radius > 0));
}

/* With this much friction, a slide over gentle facets loses more to that than to their corners.
 * What the corners take is then not given back, since it costs several probes of the mesh to find.
 */
#define MOTES_ROUGH 0.14f

enum {
    MOTES_MAX_FORECAST_ROWS = 1024 /* a table with room for more has none */
};

typedef struct motes_table {
    void *rows; /* and after `capacity` of them, those of the forecast */
    uint32_t count, capacity, vacant;
    bool has_forecast; /* in the latest that was made; false if no row was changing */
} motes_table;

typedef struct motes_tables {
    motes_table forces, colliders;
    motes_solver_surface *surfaces; /* one for each collider, filled in while the solver runs */
} motes_tables;

static inline motes_force_row *motes_force_rows(const motes_tables *tables) {
    return tables->forces.rows;
}

static inline motes_collider_row *motes_collider_rows(const motes_tables *tables) {
    return tables->colliders.rows;
}

static inline size_t motes_forecast_start(const motes_table *table, uint32_t step) {
    return (size_t)table->capacity * step;
}

/* The rows of the latest forecast, for a `step` of it after the first. */
static inline const motes_force_row *motes_forecast_forces(const motes_tables *tables,
                                                           uint32_t step) {
    const motes_force_row *rows = motes_force_rows(tables);
    return tables->forces.has_forecast ? rows + motes_forecast_start(&tables->forces, step) : rows;
}

static inline const motes_collider_row *motes_forecast_colliders(const motes_tables *tables,
                                                                 uint32_t step) {
    const motes_collider_row *rows = motes_collider_rows(tables);
    return tables->colliders.has_forecast ? rows + motes_forecast_start(&tables->colliders, step)
                                          : rows;
}

/* Works out the rows as they will be in each of `steps` steps from `first`, the world's next.
 * Returns false if a table that changes is too large. */
bool motes_tables_forecast(motes_tables *tables, const motes_step_clock *clock, uint64_t first,
                           uint32_t steps, int locked_axis);

/* Makes room for this many rows in all. */
motes_status motes_tables_reserve(motes_tables *tables, const motes_allocator *allocator,
                                  uint32_t forces, uint32_t colliders);

void motes_tables_release(motes_tables *tables, const motes_allocator *allocator);

/* Gives a force or collider the next row, which must have been reserved, for motes_refresh to
 * fill. */
void motes_tables_append(motes_tables *tables, motes_kind_number kind, motes_object *object);

/* Leaves the row of a force or collider vacant. It does nothing for other kinds. */
void motes_tables_vacate(motes_tables *tables, motes_kind_number kind, const motes_object *object);

/* Drops the vacant rows, so that each row has the index of its object in the world's list. */
void motes_tables_pack(motes_tables *tables);

/* Fills the row for one of the world's steps. */
void motes_collider_row_of(motes_collider_record *collider, const motes_step_clock *clock,
                           uint64_t step, motes_collider_row *row);

#endif
