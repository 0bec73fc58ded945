#include "base/properties.h"

#include "base/error.h"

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
    if (property->type == MOTES_P_FLOATS || property->type == MOTES_P_RANGE) {
        return check_floats(owner, property, field);
    }
    size_t each = property->type == MOTES_P_CHOICE ? sizeof(uint32_t) : sizeof(double);
    for (size_t i = 0; i < property->size / each; i++) {
        double value = property->type == MOTES_P_CHOICE  ? ((const uint32_t *)field)[i]
                       : property->type == MOTES_P_COUNT ? (double)((const uint64_t *)field)[i]
                                                         : ((const double *)field)[i];
        MOTES_TRY(motes_check_range(owner, property->name, value, property->min, property->max));
    }
    return MOTES_OK;
}

motes_status motes_check_properties(const char *owner, const motes_property *table,
                                    const void *def) {
    for (const motes_property *property = table; property->name; property++) {
        if (property->type != MOTES_P_UNCHECKED) {
            MOTES_TRY(check_property(owner, property, (const char *)def + property->offset));
        }
    }
    return MOTES_OK;
}
