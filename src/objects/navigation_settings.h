/* The def of a world's navigation. */
#ifndef MOTES_OBJECTS_NAVIGATION_SETTINGS_H
#define MOTES_OBJECTS_NAVIGATION_SETTINGS_H

#include "objects/object.h"

#include <motes/navigation.h>

struct motes_navmesh;

extern const motes_property motes_navigation_properties[];

/* Checks the def, and finds its surface. */
motes_status motes_check_navigation_def(const motes_object_list *geometries,
                                        const motes_navigation_def *def,
                                        const struct motes_navmesh **mesh);

#endif
