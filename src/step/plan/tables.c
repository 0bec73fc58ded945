#include "step/plan/tables.h"

#include "base/memory.h"
#include "objects/pieces.h"
#include "objects/track.h"

static size_t rows_in_all(uint32_t capacity) {
    return capacity <= MOTES_MAX_FORECAST_ROWS ? (size_t)capacity * MOTES_MAX_LEAD : capacity;
}

/* Gives `grown` new memory if it has room for fewer than `count` rows. */
static bool grow(motes_table *grown, const motes_allocator *allocator, uint32_t count,
                 size_t row_size) {
    if (count <= grown->capacity) {
        return true;
    }
    const uint32_t capacity = count + count / 2 + 2;
    void *rows = motes_allocate(allocator, rows_in_all(capacity), row_size, "a table");
    if (rows) {
        grown->rows = grown->count > 0 ? memcpy(rows, grown->rows, grown->count * row_size) : rows;
        grown->capacity = capacity;
    }
    return rows != NULL;
}

static bool grow_surfaces(motes_tables *grown, const motes_tables *old,
                          const motes_allocator *allocator) {
    if (grown->colliders.capacity == old->colliders.capacity) {
        return true;
    }
    grown->surfaces =
        motes_allocate(allocator, grown->colliders.capacity, sizeof *grown->surfaces, "a table");
    return grown->surfaces != NULL;
}

motes_status motes_tables_reserve(motes_tables *tables, const motes_allocator *allocator,
                                  uint32_t forces, uint32_t colliders) {
    motes_tables grown = *tables;
    const bool fits = grow(&grown.forces, allocator, forces, sizeof(motes_force_row)) &&
                      grow(&grown.colliders, allocator, colliders, sizeof(motes_collider_row)) &&
                      grow_surfaces(&grown, tables, allocator);
    /* All grow or none does, so that a failure changes nothing. */
    motes_tables spare = fits ? *tables : grown;
    spare.forces.rows = grown.forces.rows != tables->forces.rows ? spare.forces.rows : NULL;
    spare.colliders.rows =
        grown.colliders.rows != tables->colliders.rows ? spare.colliders.rows : NULL;
    spare.surfaces = grown.surfaces != tables->surfaces ? spare.surfaces : NULL;
    motes_tables_release(&spare, allocator);
    *tables = fits ? grown : *tables;
    return fits ? MOTES_OK : MOTES_ERROR_MEMORY;
}

void motes_tables_release(motes_tables *tables, const motes_allocator *allocator) {
    motes_release(allocator, tables->forces.rows, rows_in_all(tables->forces.capacity),
                  sizeof(motes_force_row));
    motes_release(allocator, tables->colliders.rows, rows_in_all(tables->colliders.capacity),
                  sizeof(motes_collider_row));
    motes_release(allocator, tables->surfaces, tables->colliders.capacity,
                  sizeof *tables->surfaces);
}

void motes_tables_append(motes_tables *tables, motes_kind_number kind, motes_object *object) {
    if (kind == MOTES_FORCES) {
        motes_force_record *force = (motes_force_record *)object;
        force->row = tables->forces.count++;
        motes_force_rows(tables)[force->row] = (motes_force_row){.force = force};
    } else if (kind == MOTES_COLLIDERS) {
        motes_collider_record *collider = (motes_collider_record *)object;
        collider->row = tables->colliders.count++;
        motes_collider_rows(tables)[collider->row] = (motes_collider_row){.collider = collider};
    }
}

void motes_tables_vacate(motes_tables *tables, motes_kind_number kind, const motes_object *object) {
    if (kind == MOTES_FORCES) {
        motes_force_rows(tables)[((const motes_force_record *)object)->row] = (motes_force_row){0};
        tables->forces.vacant++;
    } else if (kind == MOTES_COLLIDERS) {
        motes_collider_rows(tables)[((const motes_collider_record *)object)->row] =
            (motes_collider_row){0};
        tables->colliders.vacant++;
    }
}

void motes_tables_pack(motes_tables *tables) {
    motes_force_row *forces = motes_force_rows(tables);
    uint32_t kept = 0;
    for (uint32_t f = 0; f < tables->forces.count; f++) {
        if (forces[f].force) {
            forces[f].force->row = kept;
            forces[kept++] = forces[f];
        }
    }
    tables->forces.count = kept;

    motes_collider_row *colliders = motes_collider_rows(tables);
    kept = 0;
    for (uint32_t c = 0; c < tables->colliders.count; c++) {
        if (colliders[c].collider) {
            colliders[c].collider->row = kept;
            colliders[kept++] = colliders[c];
        }
    }
    tables->colliders.count = kept;
    tables->forces.vacant = tables->colliders.vacant = 0;
}

void motes_collider_row_of(motes_collider_record *collider, const motes_step_clock *clock,
                           uint64_t step, motes_collider_row *row) {
    const motes_mesh *mesh = collider->mesh;
    row->layers = collider->def.layers;
    row->id = collider->object.id;
    row->response = (motes_response)collider->def.response;
    row->two_sided = mesh && motes_mesh_is_two_sided(mesh);
    row->changing = motes_collider_changes(collider, motes_clock_time(clock, step));
    /* Heightfields may share a bit, which matters only if one lies over the other. */
    row->beneath_bit = motes_mesh_is_heightfield(mesh) ? 1u << row->id % 32 : 0;
    row->collider = collider;
    motes_collider_place(clock, collider, step, &row->placed);
    const bool is_smooth = !mesh || row->changing || row->placed.surface.friction < MOTES_ROUGH;
    row->traits = 1u << row->response | (row->two_sided ? MOTES_IS_TWO_SIDED : 0u) |
                  (row->changing ? MOTES_IS_CHANGING : 0u) |
                  (is_smooth && motes_may_be_hollow(row) ? MOTES_HAS_SMOOTH_HOLLOWS : 0u);
    if (row->response != MOTES_RESPONSE_KILL) {
        row->traits |= collider->baked ? MOTES_IS_BAKED : MOTES_IS_OBSTACLE;
    }
}

/* Starts each later step as a copy of the present one. */
static bool begin_forecast(motes_table *table, uint32_t steps, size_t row_size) {
    if (table->has_forecast && table->capacity > MOTES_MAX_FORECAST_ROWS) {
        return false;
    }
    for (uint32_t s = 1; table->has_forecast && s < steps; s++) {
        memcpy((char *)table->rows + motes_forecast_start(table, s) * row_size, table->rows,
               table->count * row_size);
    }
    return true;
}

bool motes_tables_forecast(motes_tables *tables, const motes_step_clock *clock, uint64_t first,
                           uint32_t steps, int locked_axis) {
    motes_force_row *forces = motes_force_rows(tables);
    motes_collider_row *colliders = motes_collider_rows(tables);
    tables->forces.has_forecast = tables->colliders.has_forecast = false;
    for (uint32_t f = 0; f < tables->forces.count; f++) {
        tables->forces.has_forecast |= forces[f].changing;
    }
    for (uint32_t c = 0; c < tables->colliders.count; c++) {
        tables->colliders.has_forecast |= colliders[c].changing;
    }
    if (!begin_forecast(&tables->forces, steps, sizeof *forces) ||
        !begin_forecast(&tables->colliders, steps, sizeof *colliders)) {
        return false;
    }
    for (uint32_t f = 0; f < tables->forces.count; f++) {
        /* A copy goes through what the rounds will do to the force, so that it rounds alike. */
        motes_force_record force = *forces[f].force;
        for (uint32_t s = 1; forces[f].changing && s < steps; s++) {
            motes_force_row *row = forces + motes_forecast_start(&tables->forces, s) + f;
            const double time = motes_clock_time(clock, first + s);
            motes_tracks_write(&force.object, time, &force.def);
            motes_force_rebase_at_keyframe(&force, time);
            motes_force_row_of(&force, clock, first + s, locked_axis, row);
            row->force = forces[f].force;
        }
    }
    for (uint32_t c = 0; c < tables->colliders.count; c++) {
        for (uint32_t s = 1; colliders[c].changing && s < steps; s++) {
            motes_collider_row_of(colliders[c].collider, clock, first + s,
                                  colliders + motes_forecast_start(&tables->colliders, s) + c);
        }
    }
    return true;
}
