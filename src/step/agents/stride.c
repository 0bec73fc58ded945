#include "step/agents/stride.h"

#include "geometry/navmesh/locate.h"
#include "geometry/navmesh/trace.h"
#include "step/agents/ground.h"

/* The sphere that finds the walker's height is thinner than it, to keep clear of walls. */
#define RESTING_SHARE 0.9f
/* One that is born inside a solid moves to the walkable surface, if that is within so many radii.
 */
#define WAY_OUT 200.0f

enum {
    MOST_LISTED = 32,
    MOST_PIECES = 64 /* of one stride, each up to a radius long */
};

typedef struct nearby_ground {
    motes_ground ground;
    uint32_t rows[MOST_LISTED];
} nearby_ground;

static void list_ground(nearby_ground *near, const motes_striding *s, motes_vec3 from,
                        motes_vec3 to) {
    const motes_plan *plan = s->plan;
    const float way = xz_distance(xz_of(from), xz_of(to)), side = way + s->stature->radius;
    const motes_vec3 half = {
        side, s->stature->gait.height + s->stature->step_height + side * (1 + s->stature->rise),
        side};
    const motes_box box = {vec3_sub(vec3_min(from, to), half), vec3_add(vec3_max(from, to), half)};
    uint32_t count = 0;
    for (uint32_t c = 0; c < plan->collider_count && count < MOST_LISTED; c++) {
        near->rows[count] = c;
        count += motes_boxes_meet(&box, &plan->colliders[c].placed.surface.bounds, 0);
    }
    const bool fits = count < MOST_LISTED;
    near->ground = (motes_ground){plan, s->stature, s->batch->walkers->def.layers,
                                  fits ? near->rows : NULL, fits ? count : plan->collider_count};
}

/* A foothold within a step of `foot`. With a `headroom`, anything higher up to that bars the way.
 */
static motes_foothold step_to(const motes_ground *ground, motes_vec3 foot, motes_xz to,
                              float headroom) {
    const motes_stature *stature = ground->stature;
    const float step = motes_max(
        stature->step_height, xz_distance(xz_of(foot), to) * stature->rise + stature->radius / 50);
    motes_foothold hold = motes_find_foothold(
        ground, to, foot.y + motes_max(headroom, step + stature->radius), foot.y - step);
    hold.is_walkable = hold.is_walkable && hold.y <= foot.y + step;
    return hold;
}

/* Where the way is barred, it tries those to each side, as far as they lead onward. */
static motes_foothold step_along(const motes_ground *ground, motes_vec3 *foot, motes_xz way,
                                 float headroom) {
    static const motes_xz turns[] = {{1, 0},         {0.75f, 0.43f},  {0.75f, -0.43f},
                                     {0.25f, 0.43f}, {0.25f, -0.43f}, {0, 0}};
    const bool stays_in_line = ground->plan->locked_axis >= 0 || (way.x == 0 && way.z == 0);
    motes_foothold hold = {0};
    for (size_t t = 0; t < sizeof turns / sizeof *turns && !hold.is_walkable; t++) {
        if (turns[t].z == 0 || !stays_in_line) {
            const motes_xz to =
                xz_along(xz_along(xz_of(*foot), way, turns[t].x), xz_right(way), turns[t].z);
            hold = step_to(ground, *foot, to, headroom);
            *foot = hold.is_walkable ? xz_at_height(to, hold.y) : *foot;
        }
    }
    return hold;
}

/* Moves `foot` as far toward `to` as the ground lets it. Returns what it then stands on, or null.
 */
static const motes_collider_row *walk_to(const motes_ground *ground, motes_vec3 *foot,
                                         motes_xz to) {
    const motes_xz way = xz_sub(to, xz_of(*foot));
    const int pieces =
        (int)motes_min(xz_length(way) / ground->stature->radius, MOST_PIECES - 1) + 1;
    motes_foothold hold = {.is_walkable = true};
    for (int piece = 0; piece < pieces && hold.is_walkable; piece++) {
        const motes_xz part = xz_scale(way, 1 / (float)pieces);
        hold = step_along(ground, foot, part, ground->stature->gait.height);
        if (!hold.is_walkable &&
            hold.collider) { /* it is under something already, and may get out */
            hold = step_along(ground, foot, part, 0);
        }
    }
    return hold.is_walkable ? hold.collider : NULL;
}

static void stand_on_collider(const motes_striding *s, const motes_ground *ground, uint32_t i,
                              motes_vec3 foot) {
    const float radius = motes_lane(s->batch->radius, i), thin = radius * RESTING_SHARE;
    const float y = motes_resting_height(ground, foot, thin, foot.y + radius + s->stature->lift);
    /* On a plane, this puts the whole sphere in touch. */
    const float above = motes_max(y - foot.y, thin);
    const float centre =
        foot.y + motes_min(above / RESTING_SHARE, above + (radius - thin) / s->stature->level);
    VEC3_PUT(s->batch->state.x, i, vec3(foot.x, centre, foot.z));
    s->pool->column[MOTES_C_FOOT][s->batch->first_slot + i] = centre - foot.y;
}

static motes_vec3 stand_on_surface(const motes_striding *s, uint32_t i, motes_nav_spot spot,
                                   motes_vec3 position) {
    const motes_navigation *navigation = s->plan->navigation;
    position.y = motes_nav_point(navigation->navigator.mesh, spot).y + navigation->def.position.y;
    motes_set_word(s->pool->column[MOTES_C_TRIANGLE], s->batch->first_slot + i, spot.triangle);
    VEC3_PUT(s->batch->state.x, i,
             vec3(position.x, position.y + motes_lane(s->batch->radius, i), position.z));
    return position;
}

/* Returns where its feet end. */
static motes_vec3 slide_on_surface(const motes_striding *s, uint32_t i, motes_nav_spot spot,
                                   motes_vec3 to) {
    const motes_navigation *navigation = s->plan->navigation;
    const motes_navmesh *mesh = navigation->navigator.mesh;
    const motes_xz origin = xz_of(navigation->def.position), target = xz_sub(xz_of(to), origin);
    float *clearance = &s->pool->column[MOTES_C_CLEARANCE][s->batch->first_slot + i];
    *clearance = motes_max(*clearance - xz_distance(spot.at, target), 0);
    spot = motes_nav_slide(mesh, spot, target);
    to = spot.at.x == target.x && spot.at.z == target.z ? to
                                                        : xz_at_height(xz_add(spot.at, origin), 0);
    return stand_on_surface(s, i, spot, to);
}

/* The heights at which the ground would stop a walker that is not rising. Where nothing pulls it
 * down, it reaches for the ground. */
static motes_range landing_heights(const motes_striding *s, uint32_t i, float reach) {
    const motes_state *state = &s->batch->state;
    const float below = state->v[1][i] == 0 ? reach : s->stature->radius / 50;
    return (motes_range){state->x[1][i] - motes_lane(s->batch->radius, i) - below,
                         motes_max(state->start[1][i], state->x[1][i]) + s->stature->radius};
}

static bool land_on_surface(const motes_striding *s, uint32_t i, motes_range heights,
                            float within) {
    const motes_navigation *navigation = s->plan->navigation;
    const motes_vec3 origin = navigation->def.position;
    motes_nav_query query = {.at = xz_of(vec3_sub(VEC3_AT(s->batch->state.x, i), origin)),
                             .heights = {heights.min - origin.y, heights.max - origin.y},
                             .limit = within,
                             .is_strict = true};
    motes_nav_locate(navigation->navigator.mesh, &query, UINT32_MAX);
    if (query.found.triangle == MOTES_NAV_NONE) {
        return false;
    }
    s->pool->column[MOTES_C_CLEARANCE][s->batch->first_slot + i] = 0;
    stand_on_surface(s, i, query.found, xz_at_height(xz_add(query.found.at, xz_of(origin)), 0));
    return true;
}

/* One whose head is in a part of the level moves out onto the surface. */
static bool leave_solid(const motes_striding *s, const motes_ground *ground, uint32_t i) {
    const motes_stature *stature = s->stature;
    const motes_vec3 at = VEC3_AT(s->batch->state.start, i),
                     head = {at.x, at.y + stature->lift, at.z};
    for (uint32_t k = 0; k < ground->count; k++) {
        const motes_collider_row *row = &s->plan->colliders[ground->rows ? ground->rows[k] : k];
        if ((row->traits & MOTES_IS_BAKED) && (row->layers & ground->layers) &&
            motes_is_within(row, s->plan->kernels, head, 0)) {
            const motes_range heights = {at.y - stature->gait.height, at.y + stature->step_height};
            return land_on_surface(s, i, heights, WAY_OUT * stature->radius);
        }
    }
    return false;
}

static uint32_t land(const motes_striding *s, uint32_t i) {
    if (s->plan->navigation && land_on_surface(s, i, landing_heights(s, i, s->stature->gait.height),
                                               motes_surface_margin(s->stature))) {
        return MOTES_ON_SURFACE;
    }
    const motes_vec3 end = VEC3_AT(s->batch->state.x, i);
    const motes_range heights = landing_heights(s, i, s->stature->step_height);
    nearby_ground near;
    list_ground(&near, s, VEC3_AT(s->batch->state.start, i), end);
    if (s->plan->navigation && leave_solid(s, &near.ground, i)) {
        return MOTES_ON_SURFACE;
    }
    const motes_foothold hold =
        motes_find_foothold(&near.ground, xz_of(end), heights.max, heights.min);
    if (!hold.is_walkable) {
        return 0;
    }
    stand_on_collider(s, &near.ground, i, vec3(end.x, hold.y, end.z));
    return MOTES_ON_COLLIDER;
}

/* Gives `own` the end of its way without what moving ground adds. */
static uint32_t stride_on_colliders(const motes_striding *s, uint32_t i, motes_vec3 *own) {
    const motes_vec3 start = VEC3_AT(s->batch->state.start, i), end = VEC3_AT(s->batch->state.x, i);
    motes_vec3 foot = {start.x, start.y - s->pool->column[MOTES_C_FOOT][s->batch->first_slot + i],
                       start.z};
    nearby_ground near;
    list_ground(&near, s, start, end);
    const motes_collider_row *floor = walk_to(&near.ground, &foot, xz_of(end));
    if (!floor) {
        return 0;
    }
    *own = foot;
    if (floor->placed.surface.moving) {
        const motes_vec3 shift = motes_shift_with(&floor->placed, foot, 0);
        foot = vec3(foot.x + shift.x, foot.y, foot.z + shift.z);
    }
    stand_on_collider(s, &near.ground, i, foot);
    const motes_range heights = {foot.y - s->stature->step_height,
                                 foot.y + s->stature->step_height};
    return s->plan->navigation && !floor->placed.surface.moving &&
                   land_on_surface(s, i, heights, motes_surface_margin(s->stature))

               ? MOTES_ON_SURFACE
               : MOTES_ON_COLLIDER;
}

uint32_t motes_stride(const motes_striding *s, uint32_t i, uint32_t footing) {
    const motes_state *state = &s->batch->state;
    const motes_vec3 start = VEC3_AT(state->start, i), end = VEC3_AT(state->x, i);
    if (!(vec3_largest(vec3_sub(end, start)) < INFINITY) || isnan(end.x + end.y + end.z)) {
        return 0;
    }
    const motes_nav_spot spot =
        motes_spot_of(s->plan->navigation, s->pool, s->batch->first_slot + i, start);
    motes_vec3 own = end;
    if (spot.triangle != MOTES_NAV_NONE) {
        own = slide_on_surface(s, i, spot, end);
        footing = MOTES_ON_SURFACE;
    } else if (footing == MOTES_ON_COLLIDER) {
        footing = stride_on_colliders(s, i, &own);
    } else {
        footing = land(s, i);
        state->v[1][i] = footing ? 0 : state->v[1][i];
        return footing;
    }
    const float rate = 1 / motes_lane(s->batch->dt, i);
    if (xz_distance(xz_of(own), xz_of(end)) > 1e-6f * vec3_largest(end)) {
        state->v[0][i] = (own.x - start.x) * rate;
        state->v[2][i] = (own.z - start.z) * rate;
    }
    state->v[1][i] = footing ? (state->x[1][i] - start.y) * rate : state->v[1][i];
    return footing;
}

void motes_correct_stride(const motes_striding *s, uint32_t i, motes_vec3 end) {
    const motes_vec3 to = VEC3_AT(s->batch->state.x, i);
    motes_vec3 foot = {end.x, end.y - s->pool->column[MOTES_C_FOOT][s->batch->first_slot + i],
                       end.z};
    const motes_nav_spot spot =
        motes_spot_of(s->plan->navigation, s->pool, s->batch->first_slot + i, foot);
    if (spot.triangle != MOTES_NAV_NONE) {
        slide_on_surface(s, i, spot, to);
    } else {
        nearby_ground near;
        list_ground(&near, s, foot, to);
        /* A wall may push it over a ledge. */
        const motes_foothold hold = step_to(&near.ground, foot, xz_of(to), 0);
        foot = xz_at_height(xz_of(to), hold.is_walkable ? hold.y : foot.y);
        stand_on_collider(s, &near.ground, i, foot);
    }
    s->batch->state.v[1][i] = 0;
}
