#include "step/plan/force_types.h"

#include "objects/track.h"

#define LEAST_AUTO_SOFTENING 0.01f

static motes_falloff falloff_of(const motes_force_def *def) {
    float width = def->outer_radius - motes_max(def->inner_radius, 0);
    return (motes_falloff){def->position, motes_max(def->outer_radius, 0),
                           1 / motes_max(width, MOTES_LEAST_DISTANCE)};
}

static void derive_attractor(const motes_force_def *def, int locked_axis, motes_force_row *row) {
    (void)locked_axis;
    row->has_core = def->softening < 0;
}

/* A vortex that does not decay is nowhere stronger than `strength`, and stores no energy. */
static void derive_vortex(const motes_force_def *def, int locked_axis, motes_force_row *row) {
    (void)locked_axis;
    row->has_core = def->softening < 0 && def->decay > 0;
    row->field.direction = vec3_unit(def->axis);
}

static void derive_noise(const motes_force_def *def, int locked_axis, motes_force_row *row) {
    row->noise = motes_noise_of(def, row->field.falloff, locked_axis);
}

static void derive_grid(const motes_force_def *def, int locked_axis, motes_force_row *row) {
    (void)def, (void)locked_axis;
    row->field.grid = motes_vector_grid_of(&row->force->grid->def);
}

static void derive_custom(const motes_force_def *def, int locked_axis, motes_force_row *row) {
    (void)def, (void)locked_axis;
    row->role = row->force->callback ? row->role : MOTES_ROLE_NONE;
}

static void add_field(const motes_force_row *row, const motes_field_call *call) {
    if (!row->has_core) {
        call->kernels->add_field(&row->field, call->state, call->count, call->acceleration);
        return;
    }
    motes_force_field field = row->field;
    field.core = call->core;
    call->kernels->add_field(&field, call->state, call->count, call->acceleration);
}

static void add_noise(const motes_force_row *row, const motes_field_call *call) {
    motes_noise_layer layers[MOTES_MAX_NOISE_LAYERS];
    const uint32_t count = motes_noise_layers_at(
        &row->noise, motes_force_phase(row->force, call->time, call->prewarm), layers);
    for (uint32_t layer = 0; layer < count; layer++) {
        call->kernels->add_noise(&layers[layer], call->state, call->count, call->acceleration);
    }
}

static void add_custom(const motes_force_row *row, const motes_field_call *call) {
    float written[3][MOTES_BATCH];
    motes_force_tile tile = {
        .size = sizeof tile, .count = call->count, .emitter = call->emitter, .time = call->time};
    motes_force_field field = row->field;
    for (int axis = 0; axis < 3; axis++) {
        motes_fill(written[axis], 0, call->count);
        tile.position[axis] = call->state->x[axis];
        tile.velocity[axis] = call->state->v[axis];
        field.custom[axis] = tile.acceleration[axis] = written[axis];
    }
    row->force->callback(row->force->user, &tile);
    call->kernels->add_field(&field, call->state, call->count, call->acceleration);
}

static const struct force_type {
    motes_force_role role, fading_role; /* without a falloff, and with one */
    /* For the role of a field. The others go through the kernels `kick` and `drag`. */
    void (*add)(const motes_force_row *row, const motes_field_call *call);
    /* Adds the constants that only this type has. May be null. */
    void (*derive)(const motes_force_def *def, int locked_axis, motes_force_row *row);
    bool needs_axis, needs_grid;
    bool has_place;       /* even without a falloff */
    bool keeps_direction; /* however an instance is turned */
} types[] = {[MOTES_FORCE_GRAVITY] = {MOTES_ROLE_UNIFORM, MOTES_ROLE_FIELD, .add = add_field,
                                      .keeps_direction = true},
             [MOTES_FORCE_DRAG] = {MOTES_ROLE_UNIFORM, .fading_role = MOTES_ROLE_DRAG},
             [MOTES_FORCE_SPRING] = {MOTES_ROLE_FIELD, MOTES_ROLE_FIELD, .add = add_field,
                                     .has_place = true},
             [MOTES_FORCE_ATTRACTOR] = {MOTES_ROLE_FIELD, MOTES_ROLE_FIELD, add_field,
                                        .derive = derive_attractor, .has_place = true},
             [MOTES_FORCE_VORTEX] = {MOTES_ROLE_FIELD, MOTES_ROLE_FIELD, add_field, derive_vortex,
                                     .needs_axis = true, .has_place = true},
             [MOTES_FORCE_CURL_NOISE] = {MOTES_ROLE_FIELD, MOTES_ROLE_FIELD, add_noise,
                                         .derive = derive_noise},
             [MOTES_FORCE_QUADRATIC_DRAG] = {MOTES_ROLE_DRAG, .fading_role = MOTES_ROLE_DRAG},
             [MOTES_FORCE_SPEED_LIMIT] = {MOTES_ROLE_LIMIT, .fading_role = MOTES_ROLE_LIMIT},
             [MOTES_FORCE_VECTOR_GRID] = {MOTES_ROLE_FIELD, MOTES_ROLE_FIELD, add_field,
                                          derive_grid, .needs_grid = true, .has_place = true},
             [MOTES_FORCE_CUSTOM] = {MOTES_ROLE_FIELD, MOTES_ROLE_FIELD, add_custom,
                                     .derive = derive_custom, .has_place = true}};

_Static_assert(sizeof types / sizeof *types == MOTES_LAST_FORCE_TYPE + 1, "each type has a row");

motes_status motes_check_force_def(const motes_object_list *geometries, const motes_force_def *def,
                                   const motes_geometry_record **grid) {
    if (types[def->type].needs_axis && vec3_length(vec3_unit(def->axis)) == 0) {
        return motes_refuse("force", "axis", "must not be zero");
    }
    if (def->softening < 0 && def->softening != MOTES_SOFTENING_AUTO) {
        return motes_refuse("force", "softening", "must be at least 0, or -1 for automatic, not %g",
                            def->softening);
    }
    if (def->inner_radius > def->outer_radius) {
        return motes_refuse("force", "inner_radius", "is %g, beyond the outer_radius of %g",
                            def->inner_radius, def->outer_radius);
    }
    *grid = NULL;
    return types[def->type].needs_grid || def->geometry.id != 0
               ? motes_geometry_require(geometries, "force", def->geometry,
                                        1u << MOTES_GEOMETRY_VECTOR_GRID, "a vector grid", grid)
               : MOTES_OK;
}

void motes_force_row_of(motes_force_record *force, const motes_step_clock *clock, uint64_t step,
                        int locked_axis, motes_force_row *row) {
    const double from = motes_clock_time(clock, step);
    const motes_force_def def =
        motes_force_def_over(force, from, motes_clock_time(clock, step + 1));
    const struct force_type *type = &types[def.type];
    const motes_falloff falloff = falloff_of(&def);
    const float softening =
        def.softening < 0 ? LEAST_AUTO_SOFTENING : motes_max(def.softening, MOTES_LEAST_DISTANCE);
    const bool in_effect = def.effect.id != 0, is_timed = in_effect && force->object.tracks;
    const bool is_placed = in_effect && (type->has_place || def.outer_radius > 0);
    *row =
        (motes_force_row){.effect = def.effect.id,
                          .effect_emitters = def.effect_emitters,
                          .is_placed = is_placed,
                          .turns = is_placed && !type->keeps_direction,
                          .is_timed = is_timed,
                          .layers = def.layers,
                          .type = (motes_force_type)def.type,
                          .role = def.outer_radius > 0 || is_timed ? type->fading_role : type->role,
                          .changing = !in_effect && motes_tracks_go_on(&force->object, from),
                          .field = {.type = (motes_force_type)def.type,
                                    .position = def.position,
                                    .strength = def.strength,
                                    .falloff = falloff,
                                    .direction = vec3_without(def.acceleration, locked_axis),
                                    .decay = def.decay,
                                    .softening_squared = softening * softening},
                          .drag = {(motes_force_type)def.type, vec3_without(def.wind, locked_axis),
                                   motes_max(def.rate, 0), motes_max(def.max_speed, 0), falloff},
                          .force = force};
    if (type->derive) {
        type->derive(&def, locked_axis, row);
    }
}

motes_force_role motes_varying_role(motes_force_type type) {
    return types[type].fading_role;
}

void motes_add_force_field(const motes_force_row *row, const motes_field_call *call) {
    types[row->type].add(row, call);
}
