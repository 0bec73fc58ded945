#include "support/shapes.hpp"
#include "support/sim.hpp"

extern "C" {
#include "base/memory.h"
#include "geometry/mesh.h"
}

#include <algorithm>
#include <array>
#include <memory>
#include <random>

namespace {

struct Point {
    double x, y, z;
    Point(double a, double b, double c) : x(a), y(b), z(c) {}
    Point(motes_vec3 p) : x(p.x), y(p.y), z(p.z) {}
};
Point operator-(Point a, Point b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
}
double dot(Point a, Point b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
Point mix(Point a, Point b, double t) {
    return {a.x + (b.x - a.x) * t, a.y + (b.y - a.y) * t, a.z + (b.z - a.z) * t};
}
double length(Point a) {
    return std::sqrt(dot(a, a));
}

double segment_distance(Point p, Point a, Point b) {
    return length(p - mix(a, b, std::clamp(dot(p - a, b - a) / dot(b - a, b - a), 0.0, 1.0)));
}

// By least squares, which the library does not use.
double triangle_distance(Point p, Point a, Point b, Point c) {
    Point e = b - a, f = c - a, w = p - a;
    double det = dot(e, e) * dot(f, f) - dot(e, f) * dot(e, f);
    double u = (dot(w, e) * dot(f, f) - dot(w, f) * dot(e, f)) / det;
    double v = (dot(w, f) * dot(e, e) - dot(w, e) * dot(e, f)) / det;
    if (u >= 0 && v >= 0 && u + v <= 1) {
        return length(p - mix(a, b, u) - mix({0, 0, 0}, f, v));
    }
    return std::min(
        {segment_distance(p, a, b), segment_distance(p, b, c), segment_distance(p, c, a)});
}

double mesh_distance(const Shape &shape, Point p) {
    double least = INFINITY;
    for (size_t i = 0; i < shape.triangles.size(); i += 3) {
        const uint32_t *t = &shape.triangles[i];
        least = std::min(least, triangle_distance(p, shape.points[t[0]], shape.points[t[1]],
                                                  shape.points[t[2]]));
    }
    return least;
}

struct Random {
    std::mt19937 engine{7};
    float unit() {
        return static_cast<float>(engine() >> 8) / 16777216.0F;
    }
    motes_vec3 around(motes_vec3 p, float reach) {
        return {p.x + reach * (2 * unit() - 1), p.y + reach * (2 * unit() - 1),
                p.z + reach * (2 * unit() - 1)};
    }
};

struct Path {
    motes_vec3 from, to;
    float radius;
    float tolerance() const {
        return static_cast<float>(0x1p-20 * (length(from) + length(to) + radius) + 1e-8);
    }
};

struct Hit {
    bool hit;
    float fraction, gap;
    motes_vec3 normal;
    bool operator==(const Hit &o) const {
        return hit == o.hit && fraction == o.fraction && gap == o.gap && normal == o.normal;
    }
};

class Mesh {
  public:
    explicit Mesh(Shape shape) : shape_(std::move(shape)) {
        ok(motes_allocator_choose(nullptr, &allocator_));
        motes_geometry_def def = shape_.def();
        status = motes_mesh_create(&def, &allocator_, &mesh_);
    }
    Mesh(const Mesh &) = delete;
    Mesh &operator=(const Mesh &) = delete;
    ~Mesh() {
        if (mesh_) {
            motes_mesh_destroy(mesh_, &allocator_);
        }
    }
    operator const motes_mesh *() const {
        ok(status);
        return mesh_;
    }
    motes_status status;

    std::vector<motes_half_space> walls() const {
        const motes_half_space *first = nullptr;
        uint32_t count = motes_mesh_walls(*this, &first);
        return {first, first + count};
    }

    // Every instruction set must agree.
    std::vector<Hit> sweep(const std::vector<Path> &paths) const {
        std::vector<Hit> hits = sweep(paths, MOTES_ISA_SCALAR);
        for (motes_isa isa : available_isas()) {
            REQUIRE((sweep(paths, isa) == hits));
        }
        return hits;
    }
    Hit sweep(motes_vec3 from, motes_vec3 to, float radius) const {
        return sweep({{from, to, radius}})[0];
    }

  private:
    std::vector<Hit> sweep(const std::vector<Path> &all, motes_isa isa) const {
        std::vector<Hit> hits;
        while (hits.size() < all.size()) {
            auto paths = std::make_unique<motes_paths>();
            std::array<float, MOTES_BATCH> radii{};
            paths->radius = {radii.data(), true};
            paths->count = static_cast<uint32_t>(std::min(all.size() - hits.size(), radii.size()));
            for (uint32_t i = 0; i < paths->count; i++) {
                const Path &path = all[hits.size() + i];
                const float ends[2][3] = {{path.from.x, path.from.y, path.from.z},
                                          {path.to.x, path.to.y, path.to.z}};
                for (int axis = 0; axis < 3; axis++) {
                    paths->from[axis][i] = ends[0][axis];
                    paths->to[axis][i] = ends[1][axis];
                }
                radii[i] = path.radius;
                paths->tolerance[i] = path.tolerance();
                paths->fraction[i] = INFINITY;
            }
            motes_mesh_sweep(*this, motes_kernels_for(isa), paths.get());
            for (uint32_t i = 0; i < paths->count; i++) {
                hits.push_back({motes_bit(paths->hit, i),
                                paths->fraction[i],
                                paths->gap[i],
                                {paths->normal[0][i], paths->normal[1][i], paths->normal[2][i]}});
            }
        }
        return hits;
    }

    Shape shape_;
    motes_allocator allocator_{};
    motes_mesh *mesh_ = nullptr;
};

Shape soup(Random &random, int count, float size) {
    Shape shape;
    for (int i = 0; i < count; i++) {
        motes_vec3 middle = random.around({}, 1);
        motes_vec3 a = random.around(middle, size), b = random.around(middle, size);
        shape.add(a, b, random.around(middle, size));
    }
    return shape;
}

// Stepping by the clearance can never pass the first contact, and closes in on it.
double first_contact(const Shape &shape, const Path &path, double radius) {
    double t = 0;
    while (t <= 1) {
        double clearance = mesh_distance(shape, mix(path.from, path.to, t)) - radius;
        if (clearance < path.tolerance() / 8) {
            return t;
        }
        t += clearance / length(Point(path.to) - path.from);
    }
    return INFINITY;
}

float hills(float x, float z) {
    return 0.4F * std::sin(3 * x) * std::cos(2 * z);
}

} // namespace

TEST_CASE("sweeps find the contacts that brute force finds, at any size and place") {
    auto [scale, offset] =
        GENERATE(table<float, float>({{1, 0}, {1e-3F, 0}, {1e12F, 0}, {10, 1000}}));
    auto place = [scale = scale, offset = offset](motes_vec3 p) {
        return motes_vec3{p.x * scale + offset, p.y * scale, p.z * scale - offset};
    };
    Random random;
    Shape shape = soup(random, 70, 0.35F).mapped(place);
    std::vector<Path> paths;
    while (paths.size() < 300) {
        motes_vec3 from = random.around({}, 1.5F);
        Path path = {place(from), place(random.around(from, paths.size() % 2 ? 2 : 0.3F)),
                     paths.size() % 3 ? 0.15F * scale * random.unit() : 0};
        if (mesh_distance(shape, path.from) > path.radius + 8 * path.tolerance()) {
            paths.push_back(path);
        }
    }
    std::vector<Hit> hits = Mesh(shape).sweep(paths);
    int count = 0;
    for (size_t i = 0; i < paths.size(); i++) {
        const Path &path = paths[i];
        const Hit &hit = hits[i];
        REQUIRE(hit.fraction <= first_contact(shape, path, path.radius + 2 * path.tolerance()));
        if (!hit.hit) {
            continue;
        }
        count++;
        Point at = mix(path.from, path.to, hit.fraction);
        double clearance = mesh_distance(shape, at);
        REQUIRE(clearance == Approx(path.radius + 4 * path.tolerance()).margin(path.tolerance()));
        Point touched = at - mix({0, 0, 0}, hit.normal, clearance);
        REQUIRE(mesh_distance(shape, touched) < path.tolerance());
        REQUIRE(hit.gap == Approx(dot(hit.normal, Point(path.from) - at)).margin(path.tolerance()));
    }
    CHECK(count > 30);
    CHECK(count < 270);
}

TEST_CASE("no path through a corner or an edge of a large mesh is culled or slips through") {
    Shape shape = terrain(60, 6, hills);
    Random random;
    std::vector<Path> paths;
    for (size_t i = 0; i + 1 < shape.points.size(); i++) {
        motes_vec3 p = shape.points[i], next = shape.points[i + 1];
        float reach = i % 3 ? 0.01F : 8;
        paths.push_back({{p.x, p.y + reach, p.z}, {p.x, p.y - reach, p.z}, 0});
        if (next.z == p.z) {
            p = {(p.x + next.x) / 2, (p.y + next.y) / 2, p.z};
            paths.push_back({{p.x, p.y - reach, p.z}, {p.x, p.y + reach * random.unit(), p.z}, 0});
        }
    }
    std::vector<Hit> hits = Mesh(shape).sweep(paths);
    CHECK(std::all_of(hits.begin(), hits.end(), [](const Hit &hit) { return hit.hit; }));
}

TEST_CASE("overlaps are pushed out, but never through another sheet") {
    Shape shape = flat_floor(4, 4);
    Hit hit = Mesh(shape).sweep({0.3F, -0.1F, 0}, {0.3F, -0.1F, 0}, 0.5F);
    CHECK(hit.normal == motes_vec3{0, -1, 0});
    CHECK(hit.gap == Approx(-0.4).margin(1e-4));
    CHECK_FALSE(Mesh(shape).sweep({0.3F, 0.1F, 0}, {0.3F, 0.6F, 0}, 0.5F).hit);

    SECTION("one that is on the sheet belongs in front") {
        CHECK(Mesh(shape).sweep({1, 0, 1}, {1, -1, 1}, 0).normal == motes_vec3{0, 1, 0});
        CHECK_FALSE(Mesh(shape).sweep({1, -1e-8F, 1}, {1, 1, 1}, 0).hit);
    }
    shape.add({-2, 0.3F, -2}, {2, 0.3F, -2}, {0, 0.3F, 2});
    hit = Mesh(shape).sweep({0, 0.1F, 0}, {0, 0.1F, 0}, 0.5F);
    CHECK(hit.gap < 0);
    CHECK(0.1F - hit.gap < 0.25F);
}

TEST_CASE("solids push out whatever starts inside them") {
    Random random;
    std::vector<Path> paths;
    for (int i = 0; i < 2000; i++) {
        motes_vec3 p = random.around({}, 1.5F);
        paths.push_back({p, p, 0});
    }
    std::vector<Hit> in_cube = Mesh(cube(3).as(MOTES_GEOMETRY_HULL)).sweep(paths);
    Shape slope = terrain(9, 2, [](float x, float z) { return 0.3F * x - 0.2F * z; });
    std::vector<Hit> in_slope = Mesh(slope.as(MOTES_GEOMETRY_HEIGHTFIELD)).sweep(paths);
    Shape rough = terrain(5, 4, hills);
    std::vector<Hit> in_rough = Mesh(rough.as(MOTES_GEOMETRY_HEIGHTFIELD)).sweep(paths);
    for (size_t i = 0; i < paths.size(); i++) {
        motes_vec3 p = paths[i].from;
        float across = std::max(std::abs(p.x), std::abs(p.z));
        REQUIRE(in_cube[i].gap ==
                Approx(std::min(std::max(across, std::abs(p.y)) - 1, 0.0F)).margin(1e-4));
        float height = across < 1 ? p.y - (0.3F * p.x - 0.2F * p.z) : 0;
        REQUIRE(in_slope[i].gap == Approx(std::min(height, 0.0F)).margin(1e-4));
        if (in_rough[i].hit) {
            REQUIRE(mesh_distance(rough, {p.x, p.y - in_rough[i].gap, p.z}) < 1e-4);
        }
    }
}

TEST_CASE("a hull has one wall for each face, however many points lie in it") {
    Shape shape = cube(GENERATE(1, 7)).as(MOTES_GEOMETRY_HULL);
    shape.points.push_back({0.5F, 0.25F, 0});
    for (const Shape &turned : {shape, shape.mapped(tilted)}) {
        std::vector<motes_half_space> walls = Mesh(turned).walls();
        REQUIRE(walls.size() == 6);
        for (const motes_half_space &wall : walls) {
            CHECK(wall.level == Approx(-1));
        }
    }
    CHECK(Mesh(cube()).walls().empty());
}

TEST_CASE("a hull holds all its points, and is closed") {
    Random random;
    Shape cloud = soup(random, 200, 0.1F), lattice;
    for (int i = 0; i < 400; i++) {
        motes_vec3 p = random.around({}, 2);
        lattice.points.push_back(tilted({std::round(p.x), std::round(p.y), std::round(p.z)}));
    }
    for (const Shape &shape : {cloud, lattice, ball(5)}) {
        Mesh hull(shape.as(MOTES_GEOMETRY_HULL));
        for (const motes_half_space &wall : hull.walls()) {
            double least = INFINITY;
            for (motes_vec3 p : shape.points) {
                least = std::min(least, dot(wall.normal, p) - wall.level);
            }
            REQUIRE(least == Approx(0).margin(1e-5));
        }
        std::vector<Path> inward(500);
        for (Path &path : inward) {
            path.from = random.around({}, 1000);
        }
        for (const Hit &hit : hull.sweep(inward)) {
            REQUIRE(hit.hit);
        }
    }
}

TEST_CASE("samples are even by area, and carry the outward normal") {
    Shape box = cube(2).mapped([](motes_vec3 p) { return motes_vec3{p.x, 2 * p.y, 4 * p.z}; });
    box.add({0, 0, 0}, {1, 1, 1}, {0.5F, 0.5F, 0.5F});
    Mesh mesh(box.as(GENERATE(MOTES_GEOMETRY_MESH, MOTES_GEOMETRY_HULL)));
    Random random;
    const int count = 28000;
    double on_x = 0, on_y = 0, central = 0, heights = 0;
    for (int i = 0; i < count; i++) {
        motes_vec3 p, normal;
        float u = random.unit();
        motes_mesh_sample(mesh, (i + 0.5) / count, u, random.unit(), &p, &normal);
        on_x += std::abs(normal.x);
        on_y += std::abs(normal.y);
        central += std::abs(p.x) == 1 && std::abs(p.y) < 1 && std::abs(p.z) < 2;
        heights += dot(p, normal);
    }
    CHECK(on_x / count == Approx(8.0 / 14).margin(1e-3));
    CHECK(on_y / count == Approx(4.0 / 14).margin(1e-3));
    CHECK(central / on_x == Approx(0.25).margin(0.015));
    // By the divergence theorem this is the volume. The area is 112.
    CHECK(heights / count * 112 / 3 == Approx(64).epsilon(1e-3));
}

TEST_CASE("shapes with no surface or no volume are refused") {
    Shape line;
    line.add({0, 0, 0}, {1, 2, 3}, {2, 4, 6});
    CHECK(Mesh(line).status == MOTES_ERROR_ARGUMENT);
    CHECK_THAT(motes_error_message(), ContainsSubstring("area"));
    CHECK(Mesh(Shape{}).status == MOTES_ERROR_ARGUMENT);
    for (const Shape &flat : {Shape{}, line, flat_floor(3, 2).mapped(tilted)}) {
        CHECK(Mesh(flat.as(MOTES_GEOMETRY_HULL)).status == MOTES_ERROR_ARGUMENT);
        CHECK_THAT(motes_error_message(), ContainsSubstring("one plane"));
    }
}

TEST_CASE("triangles that defeat the tree's heuristic are all still found") {
    Shape shape;
    std::vector<Path> paths;
    for (int i = 0; i < 3000; i++) {
        shape.add({0, 0, 0}, {0, 1, 0}, {0, 0, 1});
    }
    for (int power = -100; power < 55; power++) {
        float x = std::ldexp(1.0F, power);
        shape.add({x, 0, -x}, {x, 0, x}, {1.5F * x, 0, 0});
        paths.push_back({{1.2F * x, x, 0}, {1.2F * x, -x, 0}, 0});
    }
    for (const Hit &hit : Mesh(shape).sweep(paths)) {
        REQUIRE(hit.hit);
    }
}

TEST_CASE("each allocation of a mesh can fail, and nothing is lost") {
    struct Budget {
        motes_allocator system;
        int left;
        size_t held;
    } budget{};
    ok(motes_allocator_choose(nullptr, &budget.system));
    motes_allocator allocator = {[](void *user, size_t size, size_t alignment) -> void * {
                                     auto *b = static_cast<Budget *>(user);
                                     if (b->left-- == 0) {
                                         return nullptr;
                                     }
                                     b->held += size;
                                     return b->system.allocate(nullptr, size, alignment);
                                 },
                                 [](void *user, void *memory, size_t size) {
                                     auto *b = static_cast<Budget *>(user);
                                     b->held -= size;
                                     b->system.release(nullptr, memory, size);
                                 },
                                 &budget};
    Shape shape =
        terrain(17, 4, hills)
            .as(GENERATE(MOTES_GEOMETRY_MESH, MOTES_GEOMETRY_HULL, MOTES_GEOMETRY_HEIGHTFIELD));
    motes_geometry_def def = shape.def();
    motes_mesh *mesh = nullptr;
    int failures = 0;
    for (; motes_mesh_create(&def, &allocator, &mesh) != MOTES_OK; budget.left = ++failures) {
        REQUIRE_THAT(motes_error_message(), ContainsSubstring("out of memory"));
        REQUIRE(budget.held == 0);
    }
    motes_mesh_destroy(mesh, &allocator);
    CHECK(budget.held == 0);
    CHECK(failures >= 6);
}
