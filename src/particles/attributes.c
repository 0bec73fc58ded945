#include "particles/attributes.h"

#include "base/error.h"

#define LARGE ((float)MOTES_HUGE)
/* A random value can round a little past the end of its range. */
#define ROUNDED(limit) (1.01f * (limit))

#define READ .access = MOTES_READABLE
#define WRITE(min, max) .access = MOTES_READABLE | MOTES_WRITABLE, .write = {min, max}
#define FLOATS(number, min, max) .is_stored = true, .tag = (number), .stored = {min, max}
#define INTEGERS(number) FLOATS(number, 0, 0)
#define DEFAULT .birth = MOTES_BORN_AT_DEFAULT
#define RANGE(field, first) .range = offsetof(motes_emitter_def, field), .stream = (first)
#define RANDOM(field, first) RANGE(field, first), .birth = MOTES_BORN_IN_RANGE
/* MOTES_COMPONENT_BITS as a constant, for components that have a bit each. */
#define BITS(first, count) ((((uint64_t)1 << (count)) - 1) << ((first) + 1 - MOTES_C_BIRTH))
#define SHARED .is_shared = true
#define TYPE(name) .type = MOTES_VALUE_##name
#define IS(name) .quantity = MOTES_QUANTITY_##name
#define DRAWN(name) .drawn = MOTES_DRAW_##name
#define SLOT(slot) .is_cached = true, .file_slot = (slot)
#define CACHED(slot, plain, usd, bgeo, ply) SLOT(slot), .file_names = {plain, usd, bgeo, ply}
#define CACHED_AS(slot, name) CACHED(slot, name, name, name, name)
#define PRIVATE(n) (MOTES_PRIVATE_ATTRIBUTE + (n))
#define CORNER(n)                                                                                  \
    [PRIVATE(17 + (n))] = {"corner", 3, MOTES_C_CORNERS + 3 * (n),                                 \
                           FLOATS(89 + (n), -FLT_MAX, FLT_MAX), DEFAULT}
#define CHANNEL(n)                                                                                 \
    [MOTES_CHANNEL + (n)] = {"channel",                                                            \
                             1,                                                                    \
                             MOTES_C_CHANNEL + (n),                                                \
                             WRITE(-LARGE, LARGE),                                                 \
                             FLOATS(64 + (n), -ROUNDED(LARGE), ROUNDED(LARGE)),                    \
                             RANDOM(channels[n], MOTES_RANDOM_CHANNEL + (n)),                      \
                             SHARED,                                                               \
                             SLOT(7 + (n))}

const motes_attribute_info motes_attributes[MOTES_ATTRIBUTE_ROWS] = {
    [MOTES_ID] = {"id", 2, MOTES_C_ID, READ, INTEGERS(0), TYPE(UINT64),
                  CACHED(2, "id", "ids", "id", "id")},
    [MOTES_POSITION] = {"position", 3, MOTES_C_X, WRITE(-LARGE, LARGE),
                        FLOATS(1, -FLT_MAX, FLT_MAX), IS(POINT), DRAWN(POSITION),
                        CACHED(0, "position", "points", "P", "x y z")},
    [MOTES_VELOCITY] = {"velocity", 3, MOTES_C_V, WRITE(-LARGE, LARGE),
                        FLOATS(2, -FLT_MAX, FLT_MAX), IS(VECTOR), DRAWN(VELOCITY),
                        CACHED(1, "velocity", "velocities", "v", "vx vy vz")},
    [MOTES_AGE] = {"age", 1, MOTES_C_BIRTH, READ, INTEGERS(3), CACHED_AS(3, "age")},
    [MOTES_LIFE] = {"life", 1, MOTES_C_EXPIRY, WRITE(0, MOTES_MAX_LIFE), INTEGERS(4),
                    CACHED_AS(4, "life")},
    [MOTES_RADIUS] = {"radius", 1, MOTES_C_RADIUS, WRITE(0, LARGE), FLOATS(5, 0, ROUNDED(LARGE)),
                      RANGE(radius, MOTES_RANDOM_RADIUS), SHARED, IS(LENGTH), DRAWN(RADIUS),
                      CACHED(5, "radius", "widths", "pscale", "radius")},
    [MOTES_MASS] = {"mass", 1, MOTES_C_MASS, WRITE((float)MOTES_MIN_MASS, LARGE),
                    FLOATS(6, (float)MOTES_MIN_MASS, ROUNDED(LARGE)), .initial = {1},
                    RANDOM(mass, MOTES_RANDOM_MASS), SHARED, CACHED_AS(6, "mass")},
    [MOTES_TIME_SCALE] = {"time scale", 1, MOTES_C_TIME_SCALE, WRITE(0, MOTES_MAX_TIME_SCALE),
                          .needs = BITS(MOTES_C_AGE_CARRY, 1) | BITS(MOTES_C_BIRTH, 1) |
                                   BITS(MOTES_C_EXPIRY, 1),
                          FLOATS(7, 0, MOTES_MAX_TIME_SCALE), .initial = {1}, DEFAULT},
    [MOTES_FORCE] = {"force", 3, MOTES_C_FORCE, WRITE(-LARGE, LARGE),
                     FLOATS(10, -ROUNDED(LARGE), ROUNDED(LARGE)), DEFAULT, IS(VECTOR)},
    [MOTES_COLOR] = {"color", 3, MOTES_C_COLOR, WRITE(0, LARGE), FLOATS(12, 0, ROUNDED(LARGE)),
                     .initial = {1, 1, 1}, RANGE(color, MOTES_RANDOM_COLOR), SHARED, IS(COLOR),
                     DRAWN(COLOR), CACHED(17, "color", "displayColor", "Cd", "red green blue")},
    [MOTES_OPACITY] = {"opacity", 1, MOTES_C_OPACITY, WRITE(0, 1), FLOATS(13, 0, ROUNDED(1)),
                       .initial = {1}, RANDOM(opacity, MOTES_RANDOM_OPACITY), SHARED,
                       DRAWN(OPACITY), CACHED(18, "alpha", "displayOpacity", "Alpha", "alpha")},
    [MOTES_ORIENTATION] = {"orientation", 4, MOTES_C_ORIENTATION, WRITE(-LARGE, LARGE),
                           FLOATS(14, -ROUNDED(1), ROUNDED(1)), .initial = {0, 0, 0, 1},
                           IS(ROTATION), CACHED(16, "orient", "orient", "orient", "qx qy qz qw")},
    [MOTES_SPIN] = {"spin", 3, MOTES_C_SPIN, WRITE(-LARGE, LARGE),
                    .needs = BITS(MOTES_C_ORIENTATION, 4),
                    FLOATS(15, -ROUNDED(LARGE), ROUNDED(LARGE)), RANDOM(spin, MOTES_RANDOM_SPIN),
                    IS(DIRECTION)},
    CHANNEL(0),
    CHANNEL(1),
    CHANNEL(2),
    CHANNEL(3),
    CHANNEL(4),
    CHANNEL(5),
    CHANNEL(6),
    CHANNEL(7),

    /* Agents replace these defaults once they have their birthplace. */
    [MOTES_GOAL] = {"goal", 3, MOTES_C_GOAL, WRITE(-LARGE, LARGE), FLOATS(48, -FLT_MAX, FLT_MAX),
                    DEFAULT, IS(POINT)},
    [MOTES_PREFERRED_VELOCITY] = {"preferred velocity", 3, MOTES_C_PREFERRED_VELOCITY,
                                  WRITE(-MOTES_AGENT_LIMIT, MOTES_AGENT_LIMIT),
                                  FLOATS(49, -MOTES_AGENT_LIMIT, MOTES_AGENT_LIMIT), DEFAULT,
                                  IS(VECTOR)},
    [MOTES_HEADING] = {"heading", 3, MOTES_C_HEADING, READ, FLOATS(50, -ROUNDED(1), ROUNDED(1)),
                       DEFAULT, IS(DIRECTION),
                       CACHED(15, "heading", "heading", "heading", "hx hy hz")},
    [MOTES_PREFERRED_SPEED] = {"preferred speed", 1, MOTES_C_PREFERRED_SPEED,
                               WRITE(0, MOTES_AGENT_LIMIT),
                               FLOATS(51, 0, ROUNDED(MOTES_AGENT_LIMIT)), DEFAULT, IS(LENGTH)},
    [MOTES_GOAL_STATE] = {"goal state", 1, MOTES_C_GOAL_STATE, READ,
                          FLOATS(80, 0, MOTES_UNREACHABLE), DEFAULT, CACHED_AS(22, "goal_state")},
    [MOTES_GROUND_SPEED] = {"ground speed", 1, MOTES_C_GROUND_SPEED, READ, FLOATS(81, 0, INFINITY),
                            DEFAULT, IS(LENGTH), CACHED_AS(20, "ground_speed")},
    [MOTES_DISTANCE_WALKED] = {"distance walked", 1, MOTES_C_WALKED, READ, FLOATS(82, 0, INFINITY),
                               DEFAULT, IS(LENGTH), CACHED_AS(21, "distance_walked")},

    /* Not stored, but worked out from the rows above. */
    [MOTES_IMPULSE] = {"impulse", 3, MOTES_C_V, .access = MOTES_WRITABLE, .write = {-LARGE, LARGE},
                       IS(VECTOR)},
    [MOTES_INSTANCE] = {"instance", 2, MOTES_C_INSTANCE, READ, TYPE(UINT64),
                        CACHED(19, "instance", "instance", "instance_id", "instance")},
    [MOTES_DRAW_POSITION] = {"draw position", 3, MOTES_C_X, READ, IS(POINT)},
    [MOTES_DRAW_VELOCITY] = {"draw velocity", 3, MOTES_C_V, READ, IS(VECTOR)},
    [MOTES_DRAW_RADIUS] = {"draw radius", 1, MOTES_C_RADIUS, READ, IS(LENGTH)},
    [MOTES_DRAW_COLOR] = {"draw color", 3, MOTES_C_COLOR, READ, IS(COLOR)},
    [MOTES_DRAW_OPACITY] = {"draw opacity", 1, MOTES_C_OPACITY, READ},
    [MOTES_DRAW_RGBA8] = {"draw rgba8", 1, MOTES_C_COLOR, READ, TYPE(UINT8)},

    [PRIVATE(0)] = {"age carry", 1, MOTES_C_AGE_CARRY, FLOATS(8, 0, 1), DEFAULT},
    [PRIVATE(1)] = {"last dt", 1, MOTES_C_LAST_DT,
                    FLOATS(9, 0, MOTES_LONGEST_STEP *MOTES_MAX_TIME_SCALE)},
    [PRIVATE(2)] = {"stuck to", 1, MOTES_C_STUCK_TO, INTEGERS(11)},
    [PRIVATE(3)] = {"last body", 1, MOTES_C_LAST_BODY, INTEGERS(32), DEFAULT},
    [PRIVATE(4)] = {"waypoint", 1, MOTES_C_WAYPOINT, INTEGERS(52), DEFAULT},
    [PRIVATE(5)] = {"beneath", 1, MOTES_C_BENEATH, INTEGERS(53)},
    [PRIVATE(6)] = {"odometer", 1, MOTES_C_ODOMETER, FLOATS(54, 0, ROUNDED(LARGE)), DEFAULT},
    [PRIVATE(7)] = {"last leg", 3, MOTES_C_LAST_LEG, FLOATS(55, -INFINITY, INFINITY), DEFAULT},
    [PRIVATE(8)] = {"instance slot", 1, MOTES_C_INSTANCE, INTEGERS(56)},
    [PRIVATE(9)] = {"seed", 1, MOTES_C_SEED, INTEGERS(57)},
    [PRIVATE(10)] = {"load", 1, MOTES_C_LOAD, INTEGERS(33), DEFAULT},
    [PRIVATE(11)] = {"progress", 1, MOTES_C_PROGRESS, INTEGERS(83), DEFAULT},
    [PRIVATE(12)] = {"outlook", 3, MOTES_C_SIGHT, FLOATS(84, -FLT_MAX, INFINITY), DEFAULT},
    [PRIVATE(13)] = {"impatience", 1, MOTES_C_IMPATIENCE, FLOATS(85, 0, MOTES_MOST_IMPATIENCE),
                     DEFAULT},
    [PRIVATE(14)] = {"foot", 1, MOTES_C_FOOT, FLOATS(86, -INFINITY, INFINITY), DEFAULT},
    [PRIVATE(15)] = {"triangle", 1, MOTES_C_TRIANGLE, INTEGERS(87), DEFAULT},
    [PRIVATE(16)] = {"clearance", 1, MOTES_C_CLEARANCE, FLOATS(88, 0, INFINITY), DEFAULT},
    CORNER(0),
    CORNER(1),
    CORNER(2),
    CORNER(3),
    [PRIVATE(21)] = {"last scale", 1, MOTES_C_LAST_SCALE, FLOATS(58, 0, MOTES_MAX_TIME_SCALE),
                     .initial = {1}, DEFAULT}};

int motes_attribute_describe(uint32_t attribute, motes_attribute_description *description) {
    static const uint32_t sizes[] = {
        [MOTES_VALUE_FLOAT] = 4, [MOTES_VALUE_UINT64] = 8, [MOTES_VALUE_UINT8] = 1};
    const motes_attribute_info *info = motes_attribute_info_of(attribute);
    if (!info || !description) {
        return 0;
    }
    *description =
        (motes_attribute_description){.type = info->type,
                                      .width = 4 * info->words / sizes[info->type],
                                      .access = info->access,
                                      .quantity = info->quantity,
                                      .drawn = info->drawn ? (uint32_t)info->drawn : attribute,
                                      .file_slot = info->is_cached ? info->file_slot : -1};
    memcpy(description->file_names, info->file_names, sizeof info->file_names);
    for (size_t i = 0; info->name[i] && i + 1 < sizeof description->name; i++) {
        description->name[i] = (char)(info->name[i] == ' ' ? '_' : info->name[i]);
    }
    return 1;
}
