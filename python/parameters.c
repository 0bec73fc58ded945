/* Gives a running world a parameter that the scene reader has read, so that a value has the same
 * forms and the same checks there as in a scene. */
#include "glue.h"

#include "io/scene/passes.h"

const motes_parameter_def *motes_python_parameter_def(const motes_scene *scene) {
    const motes_scene_parameter *parameter = scene->parameters.items;
    return scene->parameters.count > 0 ? &parameter->def : NULL;
}

static motes_status replace(motes_world *world, motes_parameter handle,
                            const motes_scene_parameter *parameter, motes_geometry geometry) {
    motes_parameter_def old = {.size = sizeof old};
    MOTES_TRY(motes_parameter_get(world, handle, &old));
    motes_parameter_def def = parameter->def;
    def.effect = old.effect;
    def.geometry = geometry;
    MOTES_TRY(motes_parameter_set(world, handle, &def));
    if (old.geometry.id != 0) {
        (void)motes_geometry_remove(world, old.geometry); /* it stays if a force shares it */
    }
    MOTES_TRY(motes_animate(world, handle.id, "value", NULL, 0));
    return motes_scene_animate(world, handle.id, &parameter->object.item);
}

motes_status motes_python_put_parameter(motes_world *world, uint64_t effect, uint64_t handle,
                                        const motes_scene *scene) {
    const motes_scene_parameter *parameter = scene->parameters.items;
    motes_geometry geometry = {0};
    if (parameter->object.geometry) {
        MOTES_TRY(motes_scene_add_geometry(world, parameter->object.geometry, false, &geometry));
    }
    const motes_status status =
        handle != 0 ? replace(world, (motes_parameter){handle}, parameter, geometry)
                    : motes_scene_add_parameter(world, parameter, (motes_effect){effect}, geometry);
    if (status != MOTES_OK && geometry.id != 0) {
        (void)motes_geometry_remove(world, geometry);
    }
    return status;
}
