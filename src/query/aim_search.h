/* Aiming through forces that are far from linear, such as quadratic drag. */
#ifndef MOTES_QUERY_AIM_SEARCH_H
#define MOTES_QUERY_AIM_SEARCH_H

#include "query/throws.h"

/* The quickest and the slowest shot that a search can find. `throws` must have been prepared. */
motes_aim motes_aim_search(motes_throws *throws, motes_vec3 origin, motes_vec3 target, float speed);

#endif
