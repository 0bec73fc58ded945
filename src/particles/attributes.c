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
#define SHARED .is_shared = true
#define PRIVATE(n) (MOTES_PRIVATE_ATTRIBUTE + (n))
#define CHANNEL(n)                                                                                 \
    [MOTES_CHANNEL + (n)] = {"channel",                                                            \
                             1,                                                                    \
                             MOTES_C_CHANNEL + (n),                                                \
                             WRITE(-LARGE, LARGE),                                                 \
                             FLOATS(64 + (n), -ROUNDED(LARGE), ROUNDED(LARGE)),                    \
                             RANDOM(channels[n], MOTES_RANDOM_CHANNEL + (n)),                      \
                             SHARED}

const motes_attribute_info motes_attributes[MOTES_ATTRIBUTE_ROWS] = {
    [MOTES_ID] = {"id", 2, MOTES_C_ID, READ, INTEGERS(0)},
    [MOTES_POSITION] = {"position", 3, MOTES_C_X, WRITE(-LARGE, LARGE),
                        FLOATS(1, -FLT_MAX, FLT_MAX)},
    [MOTES_VELOCITY] = {"velocity", 3, MOTES_C_V, WRITE(-LARGE, LARGE),
                        FLOATS(2, -FLT_MAX, FLT_MAX)},
    [MOTES_AGE] = {"age", 1, MOTES_C_BIRTH, READ, INTEGERS(3)},
    [MOTES_LIFE] = {"life", 1, MOTES_C_EXPIRY, WRITE(0, MOTES_MAX_LIFE), INTEGERS(4)},
    [MOTES_RADIUS] = {"radius", 1, MOTES_C_RADIUS, WRITE(0, LARGE), FLOATS(5, 0, ROUNDED(LARGE)),
                      RANGE(radius, MOTES_RANDOM_RADIUS), SHARED},
    [MOTES_MASS] = {"mass", 1, MOTES_C_MASS, WRITE((float)MOTES_MIN_MASS, LARGE),
                    FLOATS(6, (float)MOTES_MIN_MASS, ROUNDED(LARGE)), .initial = {1},
                    RANDOM(mass, MOTES_RANDOM_MASS), SHARED},
    [MOTES_TIME_SCALE] = {"time scale", 1, MOTES_C_TIME_SCALE, WRITE(0, MOTES_MAX_TIME_SCALE),
                          .needs = MOTES_COMPONENT_BIT(MOTES_C_AGE_CARRY) |
                                   MOTES_COMPONENT_BIT(MOTES_C_BIRTH) |
                                   MOTES_COMPONENT_BIT(MOTES_C_EXPIRY),
                          FLOATS(7, 0, MOTES_MAX_TIME_SCALE), .initial = {1}, DEFAULT},
    [MOTES_FORCE] = {"force", 3, MOTES_C_FORCE, WRITE(-LARGE, LARGE),
                     FLOATS(10, -ROUNDED(LARGE), ROUNDED(LARGE)), DEFAULT},
    [MOTES_COLOR] = {"color", 3, MOTES_C_COLOR, WRITE(0, LARGE), FLOATS(12, 0, ROUNDED(LARGE)),
                     .initial = {1, 1, 1}, RANGE(color, MOTES_RANDOM_COLOR), SHARED},
    [MOTES_OPACITY] = {"opacity", 1, MOTES_C_OPACITY, WRITE(0, 1), FLOATS(13, 0, ROUNDED(1)),
                       .initial = {1}, RANDOM(opacity, MOTES_RANDOM_OPACITY), SHARED},
    [MOTES_ORIENTATION] = {"orientation", 4, MOTES_C_ORIENTATION, WRITE(-LARGE, LARGE),
                           FLOATS(14, -ROUNDED(1), ROUNDED(1)), .initial = {0, 0, 0, 1}},
    [MOTES_SPIN] = {"spin", 3, MOTES_C_SPIN, WRITE(-LARGE, LARGE),
                    .needs = MOTES_COMPONENT_BITS(MOTES_C_ORIENTATION, 4),
                    FLOATS(15, -ROUNDED(LARGE), ROUNDED(LARGE)), RANDOM(spin, MOTES_RANDOM_SPIN)},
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
                    DEFAULT},
    [MOTES_PREFERRED_VELOCITY] = {"preferred velocity", 3, MOTES_C_PREFERRED_VELOCITY,
                                  WRITE(-MOTES_AGENT_LIMIT, MOTES_AGENT_LIMIT),
                                  FLOATS(49, -MOTES_AGENT_LIMIT, MOTES_AGENT_LIMIT), DEFAULT},
    [MOTES_HEADING] = {"heading", 3, MOTES_C_HEADING, READ, FLOATS(50, -ROUNDED(1), ROUNDED(1)),
                       DEFAULT},
    [MOTES_PREFERRED_SPEED] = {"preferred speed", 1, MOTES_C_PREFERRED_SPEED,
                               WRITE(0, MOTES_AGENT_LIMIT),
                               FLOATS(51, 0, ROUNDED(MOTES_AGENT_LIMIT)), DEFAULT},

    /* Not stored, but worked out from the rows above. */
    [MOTES_IMPULSE] = {"impulse", 3, MOTES_C_V, .access = MOTES_WRITABLE, .write = {-LARGE, LARGE}},
    [MOTES_DRAW_POSITION] = {"draw position", 3, MOTES_C_X, READ},
    [MOTES_DRAW_VELOCITY] = {"draw velocity", 3, MOTES_C_V, READ},
    [MOTES_DRAW_RADIUS] = {"draw radius", 1, MOTES_C_RADIUS, READ},
    [MOTES_DRAW_COLOR] = {"draw color", 3, MOTES_C_COLOR, READ},
    [MOTES_DRAW_OPACITY] = {"draw opacity", 1, MOTES_C_OPACITY, READ},
    [MOTES_DRAW_RGBA8] = {"draw rgba8", 1, MOTES_C_COLOR, READ},

    [PRIVATE(0)] = {"age carry", 1, MOTES_C_AGE_CARRY, FLOATS(8, 0, 1), DEFAULT},
    [PRIVATE(1)] = {"last dt", 1, MOTES_C_LAST_DT,
                    FLOATS(9, 0, MOTES_LONGEST_STEP *MOTES_MAX_TIME_SCALE)},
    [PRIVATE(2)] = {"stuck to", 1, MOTES_C_STUCK_TO, INTEGERS(11)},
    [PRIVATE(3)] = {"last body", 1, MOTES_C_LAST_BODY, INTEGERS(32), DEFAULT},
    [PRIVATE(4)] = {"waypoint", 1, MOTES_C_WAYPOINT, INTEGERS(52), DEFAULT},
    [PRIVATE(5)] = {"beneath", 1, MOTES_C_BENEATH, INTEGERS(53)},
    [PRIVATE(6)] = {"odometer", 1, MOTES_C_ODOMETER, FLOATS(54, 0, ROUNDED(LARGE)), DEFAULT},
    [PRIVATE(7)] = {"last leg", 3, MOTES_C_LAST_LEG, FLOATS(55, -INFINITY, INFINITY), DEFAULT}};
