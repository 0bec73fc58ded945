/* Where on an emitter's shape a particle is born. */
#ifndef MOTES_STEP_EMIT_SITE_H
#define MOTES_STEP_EMIT_SITE_H

#include <motes/base.h>

/* In the shape's own frame. */
typedef struct motes_site {
    motes_vec3 point, normal;
    motes_vec3 velocity; /* that a point file gives it */
} motes_site;

#endif
