// Triangle meshes whose true shapes are known.
#ifndef MOTES_TESTS_SUPPORT_SHAPES_HPP
#define MOTES_TESTS_SUPPORT_SHAPES_HPP

#include <motes/geometry.h>

#include <cmath>
#include <functional>
#include <vector>

struct Shape {
    motes_geometry_type type = MOTES_GEOMETRY_MESH;
    std::vector<motes_vec3> points;
    std::vector<uint32_t> triangles;
    std::vector<float> heights;
    uint32_t side = 0;
    float width = 1;

    motes_geometry_def def() const {
        motes_geometry_def made;
        motes_geometry_def_init(&made, sizeof made);
        made.type = type;
        made.points = points.data();
        made.point_count = points.size();
        made.triangles = triangles.data();
        made.triangle_count = triangles.size() / 3;
        made.heights = heights.data();
        made.counts[0] = made.counts[2] = side;
        made.extent = {width, 1, width};
        return made;
    }
    void add(motes_vec3 a, motes_vec3 b, motes_vec3 c) {
        for (motes_vec3 corner : {a, b, c}) {
            triangles.push_back(static_cast<uint32_t>(points.size()));
            points.push_back(corner);
        }
    }
    Shape as(motes_geometry_type other) const {
        Shape copy = *this;
        copy.type = other;
        return copy;
    }
    Shape mapped(const std::function<motes_vec3(motes_vec3)> &map) const {
        Shape copy = *this;
        for (motes_vec3 &point : copy.points) {
            point = map(point);
        }
        return copy;
    }
};

// A square of `cells` by `cells` that faces up. It serves as a MESH or as a HEIGHTFIELD.
inline Shape terrain(uint32_t cells, float width,
                     const std::function<float(float, float)> &height) {
    Shape shape;
    shape.side = cells + 1;
    shape.width = width;
    auto line = [&](uint32_t i) { return static_cast<float>((1.0 * i / cells - 0.5) * width); };
    for (uint32_t z = 0; z <= cells; z++) {
        for (uint32_t x = 0; x <= cells; x++) {
            shape.heights.push_back(height(line(x), line(z)));
            shape.points.push_back({line(x), shape.heights.back(), line(z)});
            uint32_t low = z * shape.side + x, high = low + shape.side + 1;
            if (x < cells && z < cells) {
                shape.triangles.insert(shape.triangles.end(),
                                       {low, high - 1, high, low, high, low + 1});
            }
        }
    }
    return shape;
}

inline Shape flat_floor(uint32_t cells, float width) {
    return terrain(cells, width, [](float, float) { return 0.0F; });
}

// From -1 to 1, facing outward.
inline Shape cube(uint32_t cells = 1) {
    Shape shape, top = flat_floor(cells, 2);
    for (size_t face = 0; face < 6; face++) {
        float sign = face < 3 ? 1 : -1;
        for (uint32_t index : top.triangles) {
            const float p[3] = {top.points[index].x * sign, sign, top.points[index].z};
            shape.triangles.push_back(static_cast<uint32_t>(shape.points.size()));
            shape.points.push_back({p[face % 3], p[(face + 1) % 3], p[(face + 2) % 3]});
        }
    }
    return shape;
}

// Its corners are on the unit sphere.
inline Shape ball(uint32_t cells) {
    return cube(cells).mapped([](motes_vec3 p) {
        float length = std::sqrt(p.x * p.x + p.y * p.y + p.z * p.z);
        return motes_vec3{p.x / length, p.y / length, p.z / length};
    });
}

// A rotation that leaves nothing along an axis.
inline motes_vec3 tilted(motes_vec3 p) {
    return {(2 * p.x - p.y + 2 * p.z) / 3, (2 * p.x + 2 * p.y - p.z) / 3,
            (2 * p.y + 2 * p.z - p.x) / 3};
}

#endif
