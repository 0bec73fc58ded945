#include "io/scene/render_settings.h"

const motes_render_settings motes_default_render_settings = {
    .width = 1280,
    .height = 720,
    .exposure = 1,
    .shutter = 0.02F,
    .bloom = 0.2F,
    .focal_length = 45,
    .background = {0.004F, 0.006F, 0.012F},
    .horizon = {0.004F, 0.006F, 0.012F},
    .sun = {-1, 1.5F, 0.8F},
    .sunlight = {1.5F, 1.4F, 1.25F},
    .ambient = {0.2F, 0.24F, 0.32F},
    .ground = {.color = {0.02F, 0.021F, 0.025F}}};
