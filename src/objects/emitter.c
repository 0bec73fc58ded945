#include "objects/emitter.h"

#include "base/sized.h"
#include "objects/agent.h"
#include "objects/material.h"
#include "particles/attributes.h"

static const motes_emitter_def defaults = {
    .size = sizeof defaults,
    .extent = {1, 1, 1},
    .life = {INFINITY, INFINITY},
    .mass = {1, 1},
    .rotation = {0, 0, 0, 1},
    .outer_radius = 1,
    .height = 1,
    .reach = {1, 0, 0},
    .counts = {1, 1, 1},
    .spacing = {1, 1, 1},
    .stop = INFINITY,
    .opacity = {1, 1},
    .color = {{1, 1, 1}, {1, 1, 1}},
    .time_scale = 1,
    .layers = 1,
    .agent = {.reach = 1,
              .speed = {MOTES_AGENT_DEFAULT, MOTES_AGENT_DEFAULT},
              .max_acceleration = INFINITY,
              .response_time = 0.5f,
              .neighbors = 10,
              .range = 15,
              .horizon = 5,
              .spacing = 1,
              .separation = 10,
              .alignment = 2,
              .cohesion = 1,
              .seeking = 0.5f,
              .step_height = MOTES_AGENT_DEFAULT,
              .height = MOTES_AGENT_DEFAULT,
              .max_slope = (float)(MOTES_PI / 4),
              .personal_space = 1},
    .contact_group = 1,
    .contact_mask = UINT32_MAX,
    .material = {.restitution = MOTES_FROM_CONTACTS, .friction = MOTES_FROM_CONTACTS}};

#define FIELD(number, name, type, min, max)                                                        \
    MOTES_STORED(number, motes_emitter_def, name, type, min, max)
#define FIXED(number, name, type, min, max)                                                        \
    MOTES_STORED_FIXED(number, motes_emitter_def, name, type, min, max)
#define UNCHECKED(number, name) MOTES_UNCHECKED(number, motes_emitter_def, name)
/* These take four numbers and three. check_bursts and check_curve check their values. */
#define BURST(first, b)                                                                            \
    UNCHECKED(first, bursts[b].time), UNCHECKED((first) + 1, bursts[b].interval),                  \
        UNCHECKED((first) + 2, bursts[b].count), UNCHECKED((first) + 3, bursts[b].times)
/* NOLINTBEGIN(bugprone-macro-parentheses): a member's name cannot be in parentheses */
#define CURVE(first, name)                                                                         \
    UNCHECKED(first, name.count), UNCHECKED((first) + 1, name.at),                                 \
        UNCHECKED((first) + 2, name.value)
/* NOLINTEND(bugprone-macro-parentheses) */
/* A file from before materials leaves these to the settings of contacts. */
#define FROM_CONTACTS(number, name)                                                                \
    {                                                                                              \
        MOTES_ROW(number, motes_emitter_def, name, MOTES_P_UNCHECKED, 0, 0),                       \
            .absent = &from_contacts                                                               \
    }
static const float from_contacts = MOTES_FROM_CONTACTS;
/* A file from before walkers followed the ground means these. */
#define WALKER(number, name, min, max, old)                                                        \
    {                                                                                              \
        MOTES_ROW(number, motes_emitter_def, name, MOTES_P_FLOATS, min, max), .fixed = true,       \
                                                                              .absent = &(old)     \
    }
static const float by_size = MOTES_AGENT_DEFAULT, half_right_angle = (float)(MOTES_PI / 4), one = 1;
#define ALL_EVENTS                                                                                 \
    (MOTES_EVENT_BIRTH | MOTES_EVENT_COLLISION | MOTES_EVENT_DEATH | MOTES_EVENT_CONTACT |         \
     MOTES_EVENT_ARRIVAL | MOTES_EVENT_UNREACHABLE)

/* A new field takes the number after the highest here. */
static const motes_property properties[] = {
    FIELD(1, shape, CHOICE, 0, MOTES_SHAPE_POINTS),
    FIELD(2, position, FLOATS, -MOTES_HUGE, MOTES_HUGE),
    FIELD(3, rotation, FLOATS, -1e6, 1e6),
    FIELD(4, extent, FLOATS, 0, MOTES_HUGE),
    FIELD(5, inner_radius, FLOATS, 0, MOTES_HUGE),
    FIELD(6, outer_radius, FLOATS, 0, MOTES_HUGE),
    FIELD(7, height, FLOATS, 0, MOTES_HUGE),
    FIELD(8, reach, FLOATS, -MOTES_HUGE, MOTES_HUGE),
    FIELD(9, counts, CHOICE, 1, MOTES_MAX_CAPACITY),
    FIELD(10, spacing, FLOATS, 0, MOTES_HUGE),
    FIELD(11, jitter, FLOATS, 0, MOTES_HUGE),
    FIELD(12, density, FLOATS, 0, 1e12),
    FIELD(14, count, COUNT, 0, MOTES_MAX_CAPACITY),
    FIELD(15, rate, DOUBLE, 0, 1e12),
    FIXED(16, start, DOUBLE, 0, MOTES_HUGE),
    FIXED(17, stop, DOUBLE, 0, INFINITY),
    FIXED(18, prewarm, DOUBLE, 0, MOTES_MAX_PREWARM),
    FIELD(51, capacity, COUNT, 0, MOTES_MAX_CAPACITY),
    FIELD(53, triggers, CHOICE, 0, ALL_EVENTS),
    FIELD(54, inherit_color, CHOICE, 0, 1),
    FIELD(55, velocity, RANGE, -MOTES_HUGE, MOTES_HUGE),
    FIELD(56, speed, RANGE, -MOTES_HUGE, MOTES_HUGE),
    FIELD(57, direction, FLOATS, -MOTES_HUGE, MOTES_HUGE),
    FIELD(58, spread, FLOATS, 0, MOTES_PI),
    FIELD(59, inherit_velocity, FLOATS, -1000, 1000),
    FIELD(60, tumble, FLOATS, 0, MOTES_PI),
    FIELD(61, spin, RANGE, -1e6, 1e6),
    FIELD(62, life, RANGE, 0, INFINITY),
    FIELD(63, radius, RANGE, 0, MOTES_HUGE),
    FIELD(64, mass, RANGE, MOTES_MIN_MASS, MOTES_HUGE),
    FIELD(65, opacity, RANGE, 0, 1),
    FIELD(66, color, FLOATS, 0, MOTES_HUGE),
    FIXED(67, channels, FLOATS, -MOTES_HUGE, MOTES_HUGE),
    FIELD(83, time_scale, FLOATS, 0, MOTES_MAX_TIME_SCALE),
    FIELD(85, events, CHOICE, 0, ALL_EVENTS),
    FIELD(87, agent.type, CHOICE, 0, MOTES_AGENT_FLOCK),
    FIELD(88, agent.goal_type, CHOICE, 0, MOTES_GOAL_FLOW),
    FIXED(89, agent.goal, FLOATS, -MOTES_HUGE, MOTES_HUGE),
    FIXED(90, agent.reach, FLOATS, 1e-6, MOTES_AGENT_LIMIT),
    FIELD(92, agent.loop, CHOICE, 0, 1),
    FIXED(93, agent.speed, FLOATS, MOTES_AGENT_DEFAULT, MOTES_AGENT_LIMIT),
    FIXED(94, agent.max_speed, FLOATS, 0, MOTES_AGENT_LIMIT),
    FIXED(95, agent.max_acceleration, FLOATS, 1e-6, INFINITY),
    FIXED(96, agent.response_time, FLOATS, 1e-6, MOTES_AGENT_LIMIT),
    FIELD(97, agent.neighbors, CHOICE, 0, MOTES_MAX_AGENT_NEIGHBORS),
    FIXED(98, agent.range, FLOATS, 1e-6, MOTES_AGENT_LIMIT),
    FIXED(99, agent.horizon, FLOATS, 1e-6, MOTES_AGENT_LIMIT),
    FIXED(100, agent.spacing, FLOATS, 1e-6, MOTES_AGENT_LIMIT),
    FIXED(101, agent.separation, FLOATS, 0, MOTES_AGENT_LIMIT),
    FIXED(102, agent.alignment, FLOATS, 0, MOTES_AGENT_LIMIT),
    FIXED(103, agent.cohesion, FLOATS, 0, MOTES_AGENT_LIMIT),
    FIXED(104, agent.seeking, FLOATS, 0, MOTES_AGENT_LIMIT),
    UNCHECKED(13, geometry),
    BURST(19, 0),
    BURST(23, 1),
    BURST(27, 2),
    BURST(31, 3),
    BURST(35, 4),
    BURST(39, 5),
    BURST(43, 6),
    BURST(47, 7),
    UNCHECKED(52, parent),
    CURVE(68, radius_over_life),
    CURVE(71, opacity_over_life),
    CURVE(74, color_over_life[0]),
    CURVE(77, color_over_life[1]),
    CURVE(80, color_over_life[2]),
    UNCHECKED(84, priority),
    UNCHECKED(86, layers),
    UNCHECKED(91, agent.geometry),
    UNCHECKED(105, contact_group),
    UNCHECKED(106, contact_mask),
    UNCHECKED(107, effect),
    UNCHECKED(118, rules),
    FROM_CONTACTS(108, material.restitution),
    FROM_CONTACTS(109, material.friction),
    FIXED(110, material.rolling_resistance, FLOATS, 0, 10),
    FIXED(111, material.cohesion, FLOATS, 0, 1e4),
    FIELD(112, material.liquid, CHOICE, 0, 1),
    FIXED(113, material.viscosity, FLOATS, 0, 1000),
    WALKER(114, agent.step_height, MOTES_AGENT_DEFAULT, MOTES_AGENT_LIMIT, by_size),
    WALKER(115, agent.height, MOTES_AGENT_DEFAULT, MOTES_AGENT_LIMIT, by_size),
    WALKER(116, agent.max_slope, 0, MOTES_PI * 85.001 / 180, half_right_angle),
    WALKER(117, agent.personal_space, 0, 100, one),
    {0}};

static motes_status check_curve(const char *name, const motes_curve *curve, double max) {
    if (curve->count > MOTES_MAX_CURVE_KEYS) {
        return motes_refuse("emitter", name, "has %u keys, and the most is %d",
                            (unsigned)curve->count, MOTES_MAX_CURVE_KEYS);
    }
    for (uint32_t k = 0; k < curve->count; k++) {
        if (!(curve->at[k] >= (k > 0 ? curve->at[k - 1] : 0) && curve->at[k] <= 1)) {
            return motes_refuse("emitter", name, "has a key at %g: keys must rise from 0 to 1",
                                curve->at[k]);
        }
        MOTES_TRY(motes_check_range("emitter", name, curve->value[k], 0, max));
    }
    return MOTES_OK;
}

static motes_status check_bursts(const motes_emitter_def *def) {
    for (int b = 0; b < MOTES_MAX_BURSTS; b++) {
        const motes_burst *burst = &def->bursts[b];
        if (!(burst->time >= 0 && burst->time <= MOTES_HUGE)) {
            return motes_refuse("emitter", "bursts", "need a finite time from 0 on, not %g",
                                burst->time);
        }
        if (burst->interval != 0 && !(burst->interval >= 1e-4 && burst->interval <= MOTES_HUGE)) {
            return motes_refuse("emitter", "bursts",
                                "need an interval of 0, or at least 0.0001 s, not %g",
                                burst->interval);
        }
        if (burst->count > 0 && def->parent.id != 0) {
            return motes_refuse("emitter", "bursts", "are not for a sub-emitter: give it a count");
        }
        MOTES_TRY(motes_check_range("emitter", "bursts", burst->count, 0, MOTES_MAX_CAPACITY));
    }
    return MOTES_OK;
}

static motes_status check_values(const motes_emitter_def *def) {
    if (!(def->life.max > 0 && (def->life.max <= MOTES_MAX_LIFE || isinf(def->life.min)))) {
        return motes_refuse("emitter", "life",
                            "must be above 0 and at most %g s, or endless, not %g", MOTES_MAX_LIFE,
                            def->life.max);
    }
    if (quat_dot(def->rotation, def->rotation) == 0) {
        return motes_refuse("emitter", "rotation", "must not be zero");
    }
    MOTES_TRY(motes_check_range("emitter", "stop", def->stop, def->start, INFINITY));
    MOTES_TRY(
        motes_check_range("emitter", "inner_radius", def->inner_radius, 0, def->outer_radius));
    for (int c = 0; c < MOTES_MAX_CHANNELS; c++) {
        MOTES_TRY(motes_check_range("emitter", "channels", def->channels[c].max,
                                    def->channels[c].min, INFINITY));
    }
    MOTES_TRY(check_curve("radius_over_life", &def->radius_over_life, 1e6));
    MOTES_TRY(check_curve("opacity_over_life", &def->opacity_over_life, 1));
    for (int part = 0; part < 3; part++) {
        MOTES_TRY(check_curve("color_over_life", &def->color_over_life[part], 1e6));
    }
    return check_bursts(def);
}

static motes_status check_shape(const motes_object_list *geometries, const motes_emitter_def *def,
                                const motes_geometry_record **geometry) {
    const uint32_t with_points =
        1 << MOTES_GEOMETRY_POINTS | 1 << MOTES_GEOMETRY_MESH | 1 << MOTES_GEOMETRY_HULL;
    double grid_points = (double)def->counts[0] * def->counts[1] * def->counts[2];
    if (def->shape == MOTES_SHAPE_GRID && grid_points > MOTES_MAX_CAPACITY) {
        return motes_refuse("emitter", "counts", "make %.0f points, and the most is %u",
                            grid_points, MOTES_MAX_CAPACITY);
    }
    if (def->shape == MOTES_SHAPE_MESH) {
        return motes_geometry_require(geometries, "emitter", def->geometry, MOTES_SURFACE_TYPES,
                                      "a mesh, hull or heightfield", geometry);
    }
    if (def->shape == MOTES_SHAPE_POINTS) {
        return motes_geometry_require(geometries, "emitter", def->geometry, with_points,
                                      "points, a mesh or a hull", geometry);
    }
    return MOTES_OK;
}

void motes_emitter_def_init(motes_emitter_def *def, size_t size) {
    motes_sized_init(def, size, &defaults, sizeof defaults);
}

const motes_kind motes_emitter_kind = {"emitter", "motes_emitter_def", sizeof defaults, &defaults,
                                       properties};

/* These would count for all the instances together. */
static motes_status check_for_effect(const motes_emitter_def *def) {
    const char *field = def->capacity != 0                    ? "capacity"
                        : def->prewarm > 0                    ? "prewarm"
                        : def->agent.type != MOTES_AGENT_NONE ? "agent.type"
                                                              : NULL;
    return def->effect.id != 0 && field
               ? motes_refuse("emitter", field, "cannot be used in an effect")
               : MOTES_OK;
}

motes_status motes_check_emitter_def(const motes_object_list *geometries,
                                     const motes_emitter_def *def,
                                     const motes_geometry_record **geometry) {
    *geometry = NULL;
    MOTES_TRY(check_values(def));
    MOTES_TRY(motes_check_material(&def->material));
    MOTES_TRY(check_for_effect(def));
    if (def->triggers != 0 && def->parent.id == 0) {
        return motes_refuse("emitter", "triggers", "need a parent");
    }
    MOTES_TRY(check_shape(geometries, def, geometry));
    return motes_check_agent_def(geometries, &def->agent);
}
