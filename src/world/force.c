#include "world/force.h"

#include "kernels/vec3.h"
#include "platform/error.h"
#include "platform/sized.h"
#include "world/geometry.h"
#include "world/journal.h"
#include "world/track.h"

#define LEAST_AUTO_SOFTENING 0.01f

static const motes_force_def defaults = {.size = sizeof defaults,
                                         .acceleration = {0, -9.81f, 0},
                                         .strength = 1,
                                         .axis = {0, 1, 0},
                                         .softening = MOTES_SOFTENING_AUTO,
                                         .scale = 1,
                                         .octaves = 1,
                                         .roughness = 0.5f,
                                         .max_speed = 1,
                                         .layers = UINT64_MAX};

static const motes_property properties[] = {
    MOTES_PROPERTY(motes_force_def, type, MOTES_P_CHOICE, 0, MOTES_FORCE_CUSTOM),
    MOTES_PROPERTY(motes_force_def, acceleration, MOTES_P_FLOATS, -MOTES_HUGE, MOTES_HUGE),
    MOTES_PROPERTY(motes_force_def, rate, MOTES_P_FLOATS, 0, MOTES_HUGE),
    MOTES_PROPERTY(motes_force_def, wind, MOTES_P_FLOATS, -MOTES_HUGE, MOTES_HUGE),
    MOTES_PROPERTY(motes_force_def, position, MOTES_P_FLOATS, -MOTES_HUGE, MOTES_HUGE),
    MOTES_PROPERTY(motes_force_def, strength, MOTES_P_FLOATS, -MOTES_HUGE, MOTES_HUGE),
    MOTES_PROPERTY(motes_force_def, axis, MOTES_P_FLOATS, -MOTES_HUGE, MOTES_HUGE),
    MOTES_PROPERTY(motes_force_def, decay, MOTES_P_CHOICE, 0, 2),
    MOTES_PROPERTY(motes_force_def, softening, MOTES_P_FLOATS, MOTES_SOFTENING_AUTO, MOTES_HUGE),
    MOTES_PROPERTY(motes_force_def, scale, MOTES_P_FLOATS, MOTES_MIN_SCALE, MOTES_HUGE),
    MOTES_PROPERTY(motes_force_def, octaves, MOTES_P_CHOICE, 1, MOTES_MAX_OCTAVES),
    MOTES_PROPERTY(motes_force_def, roughness, MOTES_P_FLOATS, 0, 1),
    MOTES_PROPERTY(motes_force_def, evolution, MOTES_P_FLOATS, 0, MOTES_HUGE),
    MOTES_PROPERTY(motes_force_def, max_speed, MOTES_P_FLOATS, 0, MOTES_HUGE),
    MOTES_PROPERTY(motes_force_def, inner_radius, MOTES_P_FLOATS, 0, MOTES_HUGE),
    MOTES_PROPERTY(motes_force_def, outer_radius, MOTES_P_FLOATS, 0, MOTES_HUGE),
    {0}};

static motes_force_role role_of(const motes_force_record *force, bool fades) {
    switch (force->def.type) {
    case MOTES_FORCE_GRAVITY:
        return fades ? MOTES_ROLE_FIELD : MOTES_ROLE_EVEN;
    case MOTES_FORCE_DRAG:
        return fades ? MOTES_ROLE_DRAG : MOTES_ROLE_EVEN;
    case MOTES_FORCE_QUADRATIC_DRAG:
        return MOTES_ROLE_DRAG;
    case MOTES_FORCE_SPEED_LIMIT:
        return MOTES_ROLE_LIMIT;
    case MOTES_FORCE_CUSTOM:
        return force->callback ? MOTES_ROLE_FIELD : MOTES_ROLE_NONE;
    default:
        return MOTES_ROLE_FIELD;
    }
}

static motes_falloff falloff_of(const motes_force_def *def) {
    float width = def->outer_radius - motes_max(def->inner_radius, 0);
    return (motes_falloff){def->position, motes_max(def->outer_radius, 0),
                           1 / motes_max(width, MOTES_LEAST_DISTANCE)};
}

static motes_vec3 unlocked(const motes_world *world, motes_vec3 a) {
    int axis = world->locked_axis;
    return vec3(axis == 0 ? 0 : a.x, axis == 1 ? 0 : a.y, axis == 2 ? 0 : a.z);
}

static motes_vector_grid grid_of(const motes_world *world, motes_geometry geometry) {
    const motes_geometry_def *def =
        &((const motes_geometry_record *)motes_object_find(world, MOTES_GEOMETRIES, geometry.id))
             ->def;
    return motes_vector_grid_of(def);
}

static const motes_track *evolution_keys(const motes_force_record *force) {
    return motes_track_of(&force->object, offsetof(motes_force_def, evolution));
}

double motes_force_phase(const motes_force_record *force, double time, double lead) {
    const motes_track *track = evolution_keys(force);
    if (!track) {
        return force->phase + (time + lead - force->phase_time) * force->def.evolution;
    }
    return time < force->phase_time
               ? force->phase - motes_track_integrate(track, 0, time, force->phase_time, 0)
               : motes_track_integrate(track, 0, force->phase_time, time, force->phase);
}

void motes_force_rebase(motes_force_record *force, double time) {
    force->phase = motes_force_phase(force, time, 0);
    force->phase_time = time;
}

/* What adds up over a step takes the mean of its keys, so that a short pulse gives its whole push
 * wherever the steps fall. Places and sizes are those of the step's start. */
static motes_force_def def_in_step(const motes_world *world, const motes_force_record *force,
                                   uint64_t step) {
    const double from = motes_clock_time(&world->clock, step),
                 to = motes_clock_time(&world->clock, step + 1);
    motes_force_def def = force->def;
    for (const motes_track *track = force->object.tracks; track; track = track->next) {
        const size_t offset = track->property->offset;
        const bool adds_up = offset == offsetof(motes_force_def, acceleration) ||
                             offset == offsetof(motes_force_def, strength) ||
                             offset == offsetof(motes_force_def, rate) ||
                             offset == offsetof(motes_force_def, wind);
        float value[7];
        motes_track_value(track, from, value);
        for (uint32_t part = 0; adds_up && part < motes_track_width(track->property); part++) {
            value[part] = (float)motes_track_mean(track, part, from, to);
        }
        motes_track_store(track->property, value, &def);
    }
    return def;
}

/* Keys may have left values that `apply` refuses. A zero axis turns nothing, and an inner radius
 * past the outer makes a hard edge. */
static void derive(const motes_world *world, motes_force_record *force, uint64_t step) {
    const motes_force_def present = def_in_step(world, force, step), *def = &present;
    motes_force_type type = (motes_force_type)def->type;
    motes_falloff falloff = falloff_of(def);
    bool automatic = def->softening < 0;
    float softening =
        automatic ? LEAST_AUTO_SOFTENING : motes_max(def->softening, MOTES_LEAST_DISTANCE);
    /* A vortex that does not decay is nowhere stronger than `strength`, and stores no energy. */
    force->has_core = automatic && (type == MOTES_FORCE_ATTRACTOR ||
                                    (type == MOTES_FORCE_VORTEX && def->decay > 0));
    force->role = role_of(force, def->outer_radius > 0);
    force->field = (motes_field){.type = type,
                                 .position = def->position,
                                 .strength = def->strength,
                                 .falloff = falloff,
                                 .direction = unlocked(world, def->acceleration),
                                 .decay = def->decay,
                                 .softening_squared = softening * softening};
    force->brake = (motes_brake){type, unlocked(world, def->wind), motes_max(def->rate, 0),
                                 motes_max(def->max_speed, 0), falloff};
    if (type == MOTES_FORCE_VORTEX) {
        force->field.direction = vec3_unit(def->axis);
    } else if (type == MOTES_FORCE_VECTOR_GRID) {
        force->field.grid = grid_of(world, def->geometry);
    } else if (type == MOTES_FORCE_CURL_NOISE) {
        force->swirls = motes_swirls_of(def, falloff, world->locked_axis);
    }
}

static void refresh(motes_world *world, motes_object *object) {
    motes_force_record *force = (motes_force_record *)object;
    /* From the latest key, so that the integral does not get longer as time goes on. */
    const motes_track *track = evolution_keys(force);
    const double now = motes_world_time(world);
    const double passed = track ? track->keys[motes_track_place(track, now)].time : 0;
    if (passed > force->phase_time && passed <= now) {
        motes_force_rebase(force, passed);
    }
    derive(world, force, world->steps);
}

const motes_force_record *motes_force_in_step(const motes_world *world, uint32_t place,
                                              uint64_t step, motes_force_record *scratch) {
    const motes_force_record *force = motes_force_at(world, place);
    if (!force->object.tracks || step == world->steps ||
        !motes_tracks_go_on(&force->object, motes_world_time(world))) {
        return force;
    }
    *scratch = *force;
    derive(world, scratch, step);
    return scratch;
}

static motes_status apply(motes_world *world, motes_object *object, const void *given) {
    const motes_force_def *def = given;
    if (def->type == MOTES_FORCE_VORTEX && vec3_length(vec3_unit(def->axis)) == 0) {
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
    if (def->type == MOTES_FORCE_VECTOR_GRID || def->geometry.id != 0) {
        const motes_geometry_record *grid;
        MOTES_TRY(motes_geometry_require(world, "force", def->geometry,
                                         1u << MOTES_GEOMETRY_VECTOR_GRID, "a vector grid", &grid));
    }
    motes_force_record *force = (motes_force_record *)object;
    if (object->id != 0 && def->evolution != force->def.evolution) {
        motes_force_rebase(force, motes_world_time(world));
    }
    force->def = *def;
    refresh(world, object);
    return MOTES_OK;
}

const motes_kind motes_force_kind = {.name = "force",
                                     .def_name = "motes_force_def",
                                     .def_size = sizeof defaults,
                                     .record_size = sizeof(motes_force_record),
                                     .defaults = &defaults,
                                     .properties = properties,
                                     .apply = apply,
                                     .refresh = refresh};

void motes_force_def_init(motes_force_def *def, size_t size) {
    motes_sized_init(def, size, &defaults, sizeof defaults);
}

motes_status motes_force_add(motes_world *world, const motes_force_def *def, motes_force *force) {
    return motes_object_add(world, MOTES_FORCES, def, force ? &force->id : NULL);
}

motes_status motes_force_get(const motes_world *world, motes_force force, motes_force_def *def) {
    return motes_object_get(world, MOTES_FORCES, force.id, def);
}

motes_status motes_force_set(motes_world *world, motes_force force, const motes_force_def *def) {
    return motes_object_set(world, MOTES_FORCES, force.id, def);
}

motes_status motes_force_remove(motes_world *world, motes_force force) {
    return motes_object_remove(world, MOTES_FORCES, force.id);
}

motes_status motes_force_set_callback(motes_world *world, motes_force force,
                                      motes_force_callback *callback, void *user) {
    MOTES_REQUIRE(world);
    motes_force_record *record =
        (motes_force_record *)motes_object_find(world, MOTES_FORCES, force.id);
    if (!record) {
        return MOTES_ERROR_NOT_FOUND;
    }
    if (record->def.type != MOTES_FORCE_CUSTOM) {
        return motes_refuse("force", "type", "must be MOTES_FORCE_CUSTOM to take a callback");
    }
    record->callback = callback;
    record->user = user;
    record->role = role_of(record, record->def.outer_radius > 0);
    world->revision++;
    if (callback) {
        motes_journal_callback(world, force.id);
    }
    return MOTES_OK;
}
