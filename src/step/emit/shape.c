#include "step/emit/shape.h"

#include "geometry/mesh.h"
#include "step/emit/shape_2d.h"

static uint64_t point_count(const motes_emitter_def *def, const motes_geometry_record *geometry) {
    if (def->shape == MOTES_SHAPE_GRID) {
        return (uint64_t)fmin((double)def->counts[0] * def->counts[1] * def->counts[2], 1e18);
    }
    return def->shape == MOTES_SHAPE_POINTS ? geometry->def.point_count : 0;
}

static motes_vec3 grid_point(const motes_emitter_def *def, uint64_t number, const float random[3]) {
    float point[3];
    for (int axis = 0; axis < 3; axis++) {
        uint32_t count = def->counts[axis];
        double place = (double)(number % count) - (count - 1) / 2.0;
        point[axis] = (float)(place * vec3_axis(def->spacing, axis)) +
                      (count > 1 ? (2 * random[axis] - 1) * def->jitter : 0);
        number /= count;
    }
    return vec3(point[0], point[1], point[2]);
}

static void pick_point(const motes_emitter_def *def, const motes_geometry_record *geometry,
                       const float random[5], const uint64_t *point_number, double which,
                       motes_site *site) {
    uint64_t count = point_count(def, geometry);
    if (count == 0) {
        return;
    }
    uint64_t number = (point_number ? *point_number : (uint64_t)(which * (double)count)) % count;
    if (def->shape == MOTES_SHAPE_GRID) {
        site->point = grid_point(def, number, random);
        return;
    }
    site->point = geometry->def.points[number];
    site->velocity = geometry->def.vectors ? geometry->def.vectors[number] : site->velocity;
}

/* False for a shape that no kernel has a law for. */
static bool find_law(const motes_emitter_def *def, bool is_flat, motes_site_law *law,
                     motes_vec3 *size) {
    *size = vec3(def->outer_radius, def->inner_radius, def->height);
    switch ((motes_shape)def->shape) {
    case MOTES_SHAPE_BOX:
        *law = MOTES_SITES_BOX;
        *size = def->extent;
        return true;
    case MOTES_SHAPE_LINE:
        *law = MOTES_SITES_LINE;
        *size = def->reach;
        return true;
    case MOTES_SHAPE_SPHERE:
        *law = is_flat ? MOTES_SITES_ANNULUS : MOTES_SITES_BALL;
        return true;
    case MOTES_SHAPE_DISC:
        *law = MOTES_SITES_DISC;
        return true;
    case MOTES_SHAPE_CONE:
        *law = MOTES_SITES_CONE;
        return true;
    case MOTES_SHAPE_POINT:
    case MOTES_SHAPE_MESH:
    case MOTES_SHAPE_GRID:
    case MOTES_SHAPE_POINTS:
        break;
    }
    return false;
}

void motes_sites_begin(motes_sites *sites, const motes_spawn_batch *spawn, bool is_keyed) {
    const uint32_t shape = spawn->def->shape;
    sites->spawn = spawn;
    sites->is_keyed = is_keyed;
    sites->has_law = false;
    /* The last two choose from a list. Sampling in a plane is seeded by all five. */
    const int wanted = shape == MOTES_SHAPE_POINT                                   ? 0
                       : shape >= MOTES_SHAPE_GRID || spawn->plan->locked_axis >= 0 ? 5
                                                                                    : 3;
    for (int r = 0; r < wanted; r++) {
        motes_spawn_batch_random(
            spawn, r < 3 ? MOTES_RANDOM_POSITION + r : MOTES_RANDOM_CHOICE + r - 3, 0,
            r < 3 || shape >= MOTES_SHAPE_GRID ? 1.0f : 0.0f, sites->random[r]);
    }
}

/* The locked axis in the shape's frame. */
static motes_vec3 axis_in(const motes_basis *basis, int locked_axis) {
    return basis_undo(basis, vec3_sub(vec3_all(1), vec3_without(vec3_all(1), locked_axis)));
}

void motes_sites_note(motes_sites *sites, uint32_t first, uint32_t end, const motes_basis *basis) {
    const int locked_axis = sites->spawn->plan->locked_axis;
    if (first == 0 || sites->is_keyed) {
        motes_vec3 size;
        sites->has_law = find_law(sites->spawn->def, locked_axis >= 0, &sites->law, &size);
        for (uint32_t i = first; i < (sites->is_keyed ? end : 1); i++) {
            VEC3_PUT(sites->size, i, size);
        }
    }
    if (sites->has_law && sites->law == MOTES_SITES_ANNULUS) {
        motes_vec3 up, across;
        motes_plane_axes(axis_in(basis, locked_axis), &up, &across);
        for (uint32_t i = first; i < end; i++) {
            VEC3_PUT(sites->up, i, up);
            VEC3_PUT(sites->across, i, across);
        }
    }
}

static void pick_by_law(motes_sites *sites) {
    motes_site_request request = {.law = sites->law};
    float *points[3], *normals[3];
    for (int axis = 0; axis < 3; axis++) {
        request.size[axis] = (motes_lanes){sites->size[axis], sites->is_keyed};
        request.up[axis] = (motes_lanes){sites->up[axis], true};
        request.across[axis] = (motes_lanes){sites->across[axis], true};
        request.random[axis] = sites->random[axis];
        points[axis] = sites->point[axis];
        normals[axis] = sites->normal[axis];
    }
    sites->spawn->plan->kernels->sites(&request, sites->spawn->count, points, normals);
}

bool motes_sites_pick(motes_sites *sites, motes_placement *placement) {
    static const float zero = 0, up[3] = {0, 1, 0};
    const motes_spawn_batch *spawn = sites->spawn;
    const bool varies = spawn->def->shape != MOTES_SHAPE_POINT,
               is_listed = varies && !sites->has_law;
    const uint32_t last_group = motes_padded(spawn->count) - MOTES_GROUP;
    for (int axis = 0; axis < 3; axis++) {
        placement->point[axis] = (motes_lanes){varies ? sites->point[axis] : &zero, varies};
        placement->normal[axis] = (motes_lanes){varies ? sites->normal[axis] : &up[axis], varies};
        placement->site_velocity[axis] =
            (motes_lanes){is_listed ? sites->velocity[axis] : &zero, is_listed};
        if (is_listed) {
            motes_fill(sites->point[axis] + last_group, 0, MOTES_GROUP);
            motes_fill(sites->normal[axis] + last_group, 0, MOTES_GROUP);
            motes_fill(sites->velocity[axis] + last_group, 0, MOTES_GROUP);
        }
    }
    if (sites->has_law) {
        pick_by_law(sites);
    }
    return is_listed || (varies && spawn->plan->locked_axis >= 0);
}

/* A site of a mesh, a grid or a set of points. */
static motes_site listed_site(const motes_spawn_batch *spawn, uint32_t i, const float random[5]) {
    const motes_geometry_record *geometry = spawn->emitter->geometry;
    motes_site site = {.normal = {0, 1, 0}};
    /* One float cannot tell millions of things apart. */
    const double which = random[3] + random[4] * 0x1p-24;
    if (spawn->def->shape == MOTES_SHAPE_MESH) {
        motes_mesh_sample(geometry->mesh, which, random[0], random[1], &site.point, &site.normal);
        return site;
    }
    const uint64_t number = spawn->emitter->effect
                                ? spawn->parent_samples[i].point
                                : spawn->first_counter + (uint64_t)i * spawn->plan->shard_count;
    pick_point(spawn->def, geometry, random, spawn->in_order ? &number : NULL, which, &site);
    return site;
}

void motes_sites_finish(motes_sites *sites, uint32_t first, uint32_t end,
                        const motes_basis *basis) {
    const motes_spawn_batch *spawn = sites->spawn;
    const int locked_axis = spawn->plan->locked_axis;
    const motes_vec3 axis = axis_in(basis, locked_axis);
    const bool bunches = locked_axis >= 0 && motes_bunches_in_plane(spawn->def, axis);
    for (uint32_t i = first; i < end && (bunches || !sites->has_law); i++) {
        const float random[5] = {sites->random[0][i], sites->random[1][i], sites->random[2][i],
                                 sites->random[3][i], sites->random[4][i]};
        motes_site site = sites->has_law ? (motes_site){.point = VEC3_AT(sites->point, i),
                                                        .normal = VEC3_AT(sites->normal, i)}
                                         : listed_site(spawn, i, random);
        if (bunches) {
            motes_uniform_in_plane(spawn->def, spawn->emitter->geometry, random, axis, &site);
        }
        VEC3_PUT(sites->point, i, site.point);
        VEC3_PUT(sites->normal, i, site.normal);
        VEC3_PUT(sites->velocity, i, site.velocity);
    }
}
