#include "world/properties.h"

#include "platform/error.h"

static motes_status check_floats(const char *owner, const motes_property *property,
                                 const float *values) {
    size_t count = property->size / sizeof(float);
    for (size_t i = 0; i < count; i++) {
        /* The limits as floats, so that a value given as the limit itself passes. */
        MOTES_TRY(motes_check_range(owner, property->name, values[i], (float)property->min,
                                    (float)property->max));
    }
    for (size_t i = 0; property->type == MOTES_P_RANGE && i < count / 2; i++) {
        if (values[i] > values[i + count / 2]) {
            return motes_refuse(owner, property->name, "has a min of %g above its max of %g",
                                values[i], values[i + count / 2]);
        }
    }
    return MOTES_OK;
}

static motes_status check_property(const char *owner, const motes_property *property,
                                   const void *field) {
    double value;
    if (property->type == MOTES_P_CHOICE) {
        value = *(const uint32_t *)field;
    } else if (property->type == MOTES_P_COUNT) {
        value = (double)*(const uint64_t *)field;
    } else if (property->type == MOTES_P_DOUBLE) {
        value = *(const double *)field;
    } else {
        return check_floats(owner, property, field);
    }
    return motes_check_range(owner, property->name, value, property->min, property->max);
}

motes_status motes_check_properties(const char *owner, const motes_property *table,
                                    const void *def) {
    for (const motes_property *property = table; property->name; property++) {
        MOTES_TRY(check_property(owner, property, (const char *)def + property->offset));
    }
    return MOTES_OK;
}
