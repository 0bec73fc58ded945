#include "world/attributes.h"

#include "platform/error.h"
#include "world/properties.h"

#define BOTH (MOTES_READABLE | MOTES_WRITABLE)
#define HUGE_FLOAT ((float)MOTES_HUGE)
#define BIT MOTES_COMPONENT_BIT
#define BITS MOTES_COMPONENT_BITS
#define CHANNEL(n)                                                                                 \
    {                                                                                              \
        "channel", 1, BOTH, MOTES_C_CHANNEL + (n), BIT(MOTES_C_CHANNEL + (n)), -HUGE_FLOAT,        \
            HUGE_FLOAT                                                                             \
    }

static const motes_attribute_info attributes[] = {
    [MOTES_ID] = {"id", 2, MOTES_READABLE, MOTES_C_ID, 0, 0, 0},
    [MOTES_POSITION] = {"position", 3, BOTH, MOTES_C_X, 0, -HUGE_FLOAT, HUGE_FLOAT},
    [MOTES_VELOCITY] = {"velocity", 3, BOTH, MOTES_C_V, 0, -HUGE_FLOAT, HUGE_FLOAT},
    [MOTES_DRAW_POSITION] = {"draw position", 3, MOTES_READABLE, MOTES_C_X, 0, 0, 0},
    [MOTES_AGE] = {"age", 1, MOTES_READABLE, MOTES_C_BIRTH, 0, 0, 0},
    [MOTES_LIFE] = {"life", 1, BOTH, MOTES_C_EXPIRY, BIT(MOTES_C_EXPIRY), 0, MOTES_MAX_LIFE},
    [MOTES_RADIUS] = {"radius", 1, BOTH, MOTES_C_RADIUS, BIT(MOTES_C_RADIUS), 0, HUGE_FLOAT},
    [MOTES_MASS] = {"mass", 1, BOTH, MOTES_C_MASS, BIT(MOTES_C_MASS), (float)MOTES_MIN_MASS,
                    HUGE_FLOAT},
    [MOTES_TIME_SCALE] = {"time scale", 1, BOTH, MOTES_C_TIME_SCALE,
                          BIT(MOTES_C_TIME_SCALE) | BIT(MOTES_C_AGE_CARRY) | BIT(MOTES_C_BIRTH) |
                              BIT(MOTES_C_EXPIRY),
                          0, MOTES_MAX_TIME_SCALE},
    [MOTES_FORCE] = {"force", 3, BOTH, MOTES_C_FORCE, BITS(MOTES_C_FORCE, 3), -HUGE_FLOAT,
                     HUGE_FLOAT},
    [MOTES_IMPULSE] = {"impulse", 3, MOTES_WRITABLE, MOTES_C_V, 0, -HUGE_FLOAT, HUGE_FLOAT},
    [MOTES_COLOR] = {"color", 3, BOTH, MOTES_C_COLOR, BITS(MOTES_C_COLOR, 3), 0, HUGE_FLOAT},
    [MOTES_OPACITY] = {"opacity", 1, BOTH, MOTES_C_OPACITY, BIT(MOTES_C_OPACITY), 0, 1},
    [MOTES_ORIENTATION] = {"orientation", 4, BOTH, MOTES_C_ORIENTATION,
                           BITS(MOTES_C_ORIENTATION, 4), -HUGE_FLOAT, HUGE_FLOAT},
    [MOTES_SPIN] = {"spin", 3, BOTH, MOTES_C_SPIN,
                    BITS(MOTES_C_ORIENTATION, 4) | BITS(MOTES_C_SPIN, 3), -HUGE_FLOAT, HUGE_FLOAT},
    [MOTES_DRAW_RADIUS] = {"draw radius", 1, MOTES_READABLE, MOTES_C_RADIUS, 0, 0, 0},
    [MOTES_DRAW_COLOR] = {"draw color", 3, MOTES_READABLE, MOTES_C_COLOR, 0, 0, 0},
    [MOTES_DRAW_OPACITY] = {"draw opacity", 1, MOTES_READABLE, MOTES_C_OPACITY, 0, 0, 0},
    [MOTES_DRAW_RGBA8] = {"draw rgba8", 1, MOTES_READABLE, MOTES_C_COLOR, 0, 0, 0},
    [MOTES_DRAW_VELOCITY] = {"draw velocity", 3, MOTES_READABLE, MOTES_C_V, 0, 0, 0},
    [MOTES_GOAL] = {"goal", 3, BOTH, MOTES_C_GOAL, BITS(MOTES_C_GOAL, 3), -HUGE_FLOAT, HUGE_FLOAT},
    [MOTES_PREFERRED_VELOCITY] = {"preferred velocity", 3, BOTH, MOTES_C_PREFERRED,
                                  BITS(MOTES_C_PREFERRED, 3), -MOTES_AGENT_LIMIT,
                                  MOTES_AGENT_LIMIT},
    [MOTES_PREFERRED_SPEED] = {"preferred speed", 1, BOTH, MOTES_C_PACE, BIT(MOTES_C_PACE), 0,
                               MOTES_AGENT_LIMIT},
    [MOTES_HEADING] = {"heading", 3, MOTES_READABLE, MOTES_C_HEADING, 0, 0, 0}};

static const motes_attribute_info channels[MOTES_MAX_CHANNELS] = {
    CHANNEL(0), CHANNEL(1), CHANNEL(2), CHANNEL(3), CHANNEL(4), CHANNEL(5), CHANNEL(6), CHANNEL(7)};

const motes_attribute_info *motes_attribute_info_of(uint32_t attribute) {
    if (attribute >= MOTES_CHANNEL && attribute < MOTES_CHANNEL + MOTES_MAX_CHANNELS) {
        return &channels[attribute - MOTES_CHANNEL];
    }
    bool known = attribute < sizeof attributes / sizeof *attributes && attributes[attribute].name;
    return known ? &attributes[attribute] : NULL;
}

static motes_status check_column(motes_column *column, uint64_t rows, motes_access access) {
    const motes_attribute_info *info = motes_attribute_info_of(column->attribute);
    if (!info) {
        return motes_refuse("column", "attribute", "%u is unknown", (unsigned)column->attribute);
    }
    if (!(info->access & access)) {
        return motes_refuse("column", "attribute", "'%s' cannot be %s", info->name,
                            access == MOTES_READABLE ? "read" : "written");
    }
    uint32_t size = info->words * (uint32_t)sizeof(float);
    column->stride = column->stride ? column->stride : size;
    if (column->stride < size) {
        return motes_refuse("column", "stride", "of %u is less than the %u bytes of '%s'",
                            (unsigned)column->stride, (unsigned)size, info->name);
    }
    return column->data || rows == 0
               ? MOTES_OK
               : motes_refuse("column", "data", "is null for '%s'", info->name);
}

motes_status motes_check_columns(const motes_column *given, size_t count, uint64_t rows,
                                 motes_access access, motes_column checked[MOTES_MAX_COLUMNS]) {
    if (count > 0 && !given) {
        return motes_refuse("particles", "columns", "is null");
    }
    MOTES_TRY(motes_check_range("particles", "column_count", (double)count, 0, MOTES_MAX_COLUMNS));
    for (size_t c = 0; c < count; c++) {
        checked[c] = given[c];
        MOTES_TRY(check_column(&checked[c], rows, access));
    }
    return MOTES_OK;
}
