#include "base/vec3.h"
#include "kernels/kernels.h"

/* `point` is within the footprint. */
static float height_under(const motes_heights *field, motes_vec3 point) {
    const float x = (point.x + field->half[0]) * field->cells_per_metre[0];
    const float z = (point.z + field->half[1]) * field->cells_per_metre[1];
    const float column = floorf(motes_min(x, field->last[0]));
    const float line = floorf(motes_min(z, field->last[1]));
    const size_t row = (size_t)field->last[0] + 2;
    const float *cell = field->heights + (size_t)line * row + (size_t)column;
    const float u = x - column, w = z - line, side = cell[w < u ? 1 : row];
    return cell[0] + (side - cell[0]) * motes_max(u, w) + (cell[row + 1] - side) * motes_min(u, w);
}

static void kernel_find_above(const motes_heights *field, const motes_paths *paths, uint64_t *above,
                              uint64_t *clear) {
    for (uint32_t i = 0; i < paths->count; i++) {
        if (!(paths->fraction[i] > 0)) {
            continue;
        }
        const motes_vec3 from = VEC3_AT(paths->from, i);
        if (!(fabsf(from.x) <= field->half[0] && fabsf(from.z) <= field->half[1])) {
            continue;
        }
        const float height = from.y - height_under(field, from) - field->error;
        if (!(height > 0)) {
            continue;
        }
        motes_set_bit(above, i);
        if (paths->beneath) {
            motes_set_word(paths->beneath, i,
                           motes_word_at(paths->beneath, i) & ~paths->beneath_bit);
        }
        const motes_vec3 travel = vec3_sub(VEC3_AT(paths->to, i), from);
        const float pad = motes_lane(paths->radius, i) +
                          (paths->tolerance[i] + field->least_tolerance) * MOTES_MESH_MARGIN;
        const float climb = (fabsf(travel.x) + fabsf(travel.z)) * field->slope;
        if (pad * field->secant + motes_max(0, climb - travel.y) < height) {
            motes_set_bit(clear, i);
        }
    }
}

static float in_cells(const motes_clearance *grid, int axis, float metres) {
    float cells = (metres - grid->origin[axis]) * grid->cells_per_metre;
    return motes_min(motes_max(cells, 0), grid->last[axis] + 1);
}

static bool is_near(const motes_clearance *grid, const motes_paths *paths, uint32_t i) {
    float pad = motes_lane(paths->radius, i) +
                (paths->tolerance[i] + grid->least_tolerance) * MOTES_MESH_MARGIN;
    float reach = 0;
    size_t place = 0;
    for (int axis = 0; axis < 3; axis++) {
        float low = motes_min(paths->from[axis][i], paths->to[axis][i]) - pad;
        float high = motes_max(paths->from[axis][i], paths->to[axis][i]) + pad;
        if (!(low <= grid->max[axis] && high >= grid->min[axis])) {
            return false;
        }
        low = in_cells(grid, axis, low);
        high = in_cells(grid, axis, high);
        float cell = floorf(motes_min((low + high) / 2, grid->last[axis]));
        reach = motes_max(reach, motes_max(cell + 0.5f - low, high - (cell + 0.5f)));
        place += (size_t)cell * (size_t)grid->strides[axis];
    }
    return reach + MOTES_CELL_MARGIN >= (float)grid->cells[place];
}

static void kernel_find_near(const motes_clearance *grid, const motes_paths *paths,
                             const uint64_t *skipped, uint64_t *found) {
    for (uint32_t i = 0; i < paths->count; i++) {
        if (paths->fraction[i] > 0 && !motes_bit(skipped, i) && is_near(grid, paths, i)) {
            motes_set_bit(found, i);
        }
    }
}

static uint32_t kernel_cross_boxes(const motes_boxes *boxes, const motes_ray *ray, float *entries) {
    uint32_t crossed = 0;
    for (uint32_t box = 0; box < MOTES_BRANCHES; box++) {
        float leave = ray->limit;
        entries[box] = 0;
        for (int axis = 0; axis < 3; axis++) {
            float to_front = boxes->planes[ray->front[axis]][box] - ray->front_origin[axis];
            float to_back = boxes->planes[ray->back[axis]][box] - ray->back_origin[axis];
            entries[box] = motes_max(to_front * ray->inverse[axis], entries[box]);
            leave = motes_min(to_back * ray->inverse[axis], leave);
        }
        crossed |= (uint32_t)(entries[box] <= leave) << box;
    }
    return crossed;
}
