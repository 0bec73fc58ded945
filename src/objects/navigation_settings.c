#include "objects/navigation_settings.h"

#include "base/sized.h"
#include "objects/geometry.h"

static const motes_navigation_def defaults = {.size = sizeof defaults, .work = 16384, .layers = 1};

const motes_property motes_navigation_properties[] = {
    MOTES_STORED(1, motes_navigation_def, work, CHOICE, 1, 1e9),
    MOTES_UNCHECKED(2, motes_navigation_def, surface),
    MOTES_UNCHECKED(3, motes_navigation_def, layers),
    MOTES_STORED(4, motes_navigation_def, position, FLOATS, -MOTES_HUGE, MOTES_HUGE),
    {0}};

void motes_navigation_def_init(motes_navigation_def *def, size_t size) {
    motes_sized_init(def, size, &defaults, sizeof defaults);
}

motes_status motes_check_navigation_def(const motes_object_list *geometries,
                                        const motes_navigation_def *def,
                                        const struct motes_navmesh **mesh) {
    MOTES_TRY(motes_check_properties("navigation", motes_navigation_properties, def));
    const motes_geometry_record *surface =
        (const motes_geometry_record *)motes_list_lookup(geometries, def->surface.id);
    *mesh = surface ? surface->navmesh : NULL;
    if (!*mesh) {
        return motes_refuse("navigation", "surface", "must be a walkable geometry of this world");
    }
    return def->layers != 0 ? MOTES_OK : motes_refuse("navigation", "layers", "must not be 0");
}
