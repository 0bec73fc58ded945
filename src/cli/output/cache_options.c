#include "cli/output/cache_options.h"
#include "io/util/names.h"
#include "io/util/number.h"

#include <strings.h>

static motes_status parse_unit(const char *text, double *metres) {
    static const struct {
        const char *name;
        double metres;
    } units[] = {{"m", 1},     {"cm", 0.01},   {"mm", 0.001},
                 {"km", 1000}, {"in", 0.0254}, {"ft", 0.3048}};
    motes_names names = {.typed = text};
    for (size_t i = 0; i < MOTES_COUNT_OF(units); i++) {
        if (strcasecmp(text, units[i].name) == 0) {
            *metres = units[i].metres;
            return MOTES_OK;
        }
        motes_names_add(&names, units[i].name);
    }
    if (!motes_parse_real(text, metres) || *metres <= 0) {
        return MOTES_FAIL(MOTES_ERROR_ARGUMENT,
                          "--unit must be one of %s, or the metres in a unit, not '%s'", names.list,
                          text);
    }
    return MOTES_OK;
}

motes_status motes_parse_space(const char *up, const char *unit, motes_writer_def *def) {
    if (up && strcasecmp(up, "y") != 0 && strcasecmp(up, "z") != 0) {
        return MOTES_FAIL(MOTES_ERROR_ARGUMENT, "--up must be y or z, not '%s'", up);
    }
    def->up = up && strcasecmp(up, "z") == 0 ? MOTES_UP_Z : MOTES_UP_Y;
    return unit ? parse_unit(unit, &def->unit) : MOTES_OK;
}
