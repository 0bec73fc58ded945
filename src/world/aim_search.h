/* Aiming through forces that are far from linear, such as quadratic drag. */
#ifndef MOTES_WORLD_AIM_SEARCH_H
#define MOTES_WORLD_AIM_SEARCH_H

#include "world/flight.h"

/* The quickest and the slowest shot that it can find. */
motes_aim motes_aim_search(motes_flight *flight, motes_vec3 origin, motes_vec3 target, float speed);

#endif
