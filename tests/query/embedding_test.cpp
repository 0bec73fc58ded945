// What an engine needs: vertices for its renderer, and an origin that follows its player.
#include "support/sim.hpp"

#include <algorithm>
#include <cfloat>
#include <numeric>
#include <string>

static bool operator==(const motes_bounds &a, const motes_bounds &b) {
    return a.min == b.min && a.max == b.max;
}

namespace {

const std::vector<motes_vertex_field> &mixed_fields() {
    static const std::vector<motes_vertex_field> fields = {{MOTES_DRAW_RGBA8, 13},
                                                           {MOTES_DRAW_POSITION, 0},
                                                           {MOTES_ID, 20},
                                                           {MOTES_DRAW_RADIUS, 28},
                                                           {MOTES_ORIENTATION, 32}};
    return fields;
}

motes_export_def layout_of(const std::vector<motes_vertex_field> &fields, uint32_t stride) {
    motes_export_def def = made_by(motes_export_def_init);
    def.fields = fields.data();
    def.field_count = static_cast<uint32_t>(fields.size());
    def.stride = stride;
    return def;
}

struct Exported {
    std::string bytes;
    motes_bounds bounds;
};

// Into a buffer at an odd address, with guard bytes on both sides.
Exported exported(const Sim &sim, motes_export_def def, const motes_query &query) {
    ok(motes_export_scratch_size(&def, query.count, &def.scratch_size));
    std::vector<char> scratch(def.scratch_size + 1);
    def.scratch = scratch.data() + 1;
    std::string buffer(query.count * def.stride + 3 + 64, '#');
    Exported result{};
    uint64_t count = 0;
    ok(motes_particles_export(sim, &query, &def, &buffer[3], &count, &result.bounds));
    result.bytes = buffer.substr(3, count * def.stride);
    buffer.erase(3, result.bytes.size());
    CHECK(buffer.find_first_not_of('#') == std::string::npos);
    return result;
}

std::string read_as(const Sim &sim, const motes_export_def &def, const motes_query &query) {
    std::string bytes(query.count * def.stride, 0);
    uint64_t count = 0;
    for (uint32_t f = 0; f < def.field_count; f++) {
        motes_column column = {def.fields[f].attribute, def.stride, &bytes[def.fields[f].offset]};
        ok(motes_particles_read(sim, &query, &column, 1, &count));
    }
    return bytes.substr(0, count * def.stride);
}

void build_sparks(Sim &sim, uint64_t count) {
    motes_emitter_def def = fountain_def(3000);
    def.count = count;
    def.radius = {0, 0.5F};
    def.radius_over_life = def.opacity_over_life = {2, {0, 1}, {1, 0.2F}};
    sim.add(def);
    sim.add(fountain_def(500));
    sim.gravity();
    sim.plane(0.5F);
    sim.write(5, MOTES_SPIN, motes_vec3{1, 2, 3});
    sim.write(5, MOTES_LIFE, 9.0F);
    sim.step(25);
}

} // namespace

TEST_CASE("export writes what read gives, with zeros between, at any count") {
    Sim sim;
    build_sparks(sim, 5000);
    const std::vector<motes_vertex_field> position = {{MOTES_DRAW_POSITION, 0}};
    for (motes_export_def def : {layout_of(position, 12), layout_of(mixed_fields(), 51),
                                 layout_of(mixed_fields(), MOTES_MAX_VERTEX_SIZE)}) {
        for (uint64_t count : {1, 2, 5, 6, 11, 255, 257, 9000}) {
            motes_query query = query_of(count, 0.4);
            query.first = count % 7;
            INFO(count << " of " << def.stride << " bytes");
            CHECK((exported(sim, def, query).bytes == read_as(sim, def, query)));
        }
    }
    std::vector<uint64_t> ids = sim.read<uint64_t>(MOTES_ID);
    std::reverse(ids.begin(), ids.end());
    motes_query by_id = query_of(100);
    by_id.ids = ids.data();
    motes_export_def def = layout_of(mixed_fields(), 48);
    CHECK((exported(sim, def, by_id).bytes == read_as(sim, def, by_id)));
}

TEST_CASE("bare positions are the same into a buffer at any alignment") {
    Sim sim;
    motes_emitter_def def = fountain_def(3000);
    def.count = 1500;
    sim.add(def);
    sim.add(def);
    sim.step(3);
    motes_query query = query_of(sim.stats().particles, 0.4);
    motes_export_def layout = made_by(motes_export_def_init);
    layout.stride = sizeof(motes_vec3);
    std::string expected = read_as(sim, layout, query);
    for (size_t offset = 0; offset < 64; offset += 2) {
        std::string buffer(offset + expected.size() + 1, '#');
        ok(motes_particles_export(sim, &query, &layout, &buffer[offset], nullptr, nullptr));
        CHECK((buffer == std::string(offset, '#') + expected + '#'));
    }
}

TEST_CASE("bounds are those of the drawn spheres") {
    Sim sim;
    motes_bounds bounds = {{1, 1, 1}, {1, 1, 1}};
    ok(motes_particles_bounds(sim, nullptr, &bounds));
    CHECK(bounds == motes_bounds{});

    build_sparks(sim, 700);
    sim.advance(0.01);
    std::vector<motes_vec3> at = sim.read(MOTES_DRAW_POSITION);
    std::vector<float> r = sim.read<float>(MOTES_DRAW_RADIUS);
    motes_vec3 min = {FLT_MAX, FLT_MAX, FLT_MAX}, max = {-FLT_MAX, -FLT_MAX, -FLT_MAX};
    for (size_t i = 0; i < at.size(); i++) {
        min = {std::min(min.x, at[i].x - r[i]), std::min(min.y, at[i].y - r[i]),
               std::min(min.z, at[i].z - r[i])};
        max = {std::max(max.x, at[i].x + r[i]), std::max(max.y, at[i].y + r[i]),
               std::max(max.z, at[i].z + r[i])};
    }
    ok(motes_particles_bounds(sim, nullptr, &bounds));
    CHECK(bounds == motes_bounds{min, max});
    CHECK(exported(sim, layout_of(mixed_fields(), 48), query_of(9000)).bounds == bounds);
}

TEST_CASE("bounds stay finite while a particle runs away") {
    Sim sim;
    sim.particle({1, 0, 0});
    sim.spring(1e6F);
    motes_query ahead = query_of(1, 1);
    ahead.draw_mode = MOTES_DRAW_EXTRAPOLATE;
    float widest = 0;
    for (; sim.stats().particles > 0; sim.step()) {
        motes_bounds bounds;
        ok(motes_particles_bounds(sim, &ahead, &bounds));
        REQUIRE(std::isfinite(distance(bounds.min, bounds.max)));
        widest = std::max(widest, std::abs(bounds.max.x));
    }
    CHECK(widest > 1e30F);
}

TEST_CASE("back to front is a stable sort by distance, on any ISA and thread count") {
    motes_export_def def = layout_of(mixed_fields(), 48);
    def.eye = {1, 2, -3};
    motes_query query = query_of(90000, 0.7);
    std::string expected;
    uint32_t threads = 1;
    for (motes_isa isa : available_isas()) {
        motes_world_def host = world_def();
        host.isa = isa;
        host.threads = threads++;
        Sim sim(host);
        motes_emitter_def ties = emitter_def();
        ties.count = 300;
        ties.position = {0, 1, 0};
        sim.add(ties);
        build_sparks(sim, 80000);
        if (expected.empty()) {
            std::vector<float> squares;
            for (motes_vec3 at : sim.read<motes_vec3>(MOTES_DRAW_POSITION, query)) {
                motes_vec3 d = {at.x - def.eye.x, at.y - def.eye.y, at.z - def.eye.z};
                squares.push_back(d.x * d.x + d.y * d.y + d.z * d.z);
            }
            std::vector<size_t> order(squares.size());
            std::iota(order.begin(), order.end(), 0);
            std::stable_sort(order.begin(), order.end(),
                             [&](size_t a, size_t b) { return squares[a] > squares[b]; });
            std::string listed = read_as(sim, def, query);
            for (size_t row : order) {
                expected.append(listed, row * def.stride, def.stride);
            }
        }
        def.order = MOTES_ORDER_BACK_TO_FRONT;
        CHECK((exported(sim, def, query).bytes == expected));
    }
}

TEST_CASE("a bad vertex layout is refused with its cause") {
    Sim sim;
    sim.particle({});
    motes_query query = query_of(1);
    char vertex[MOTES_MAX_VERTEX_SIZE];
    auto refusal = [&](const std::vector<motes_vertex_field> &fields, uint32_t stride,
                       uint32_t order = MOTES_ORDER_LISTED) {
        motes_export_def def = layout_of(fields, stride);
        def.order = order;
        CHECK(motes_particles_export(sim, &query, &def, vertex, nullptr, nullptr) ==
              MOTES_ERROR_ARGUMENT);
        return std::string(motes_error_message());
    };
    CHECK_THAT(refusal({{MOTES_POSITION, 8}}, 16), ContainsSubstring("in a vertex of 16"));
    CHECK_THAT(refusal({{MOTES_AGE, UINT32_MAX}}, 0), ContainsSubstring("in a vertex of 256"));
    CHECK_THAT(refusal({{MOTES_ID, 0}, {MOTES_AGE, 4}}, 16), ContainsSubstring("over another"));
    CHECK_THAT(refusal({{MOTES_IMPULSE, 0}}, 0), ContainsSubstring("cannot be read"));
    CHECK_THAT(refusal({{MOTES_AGE, 0}}, 257), ContainsSubstring("stride"));
    CHECK_THAT(refusal({}, 4), ContainsSubstring("field_count"));
    CHECK_THAT(refusal({{MOTES_AGE, 0}}, 4, MOTES_ORDER_BACK_TO_FRONT),
               ContainsSubstring("scratch has 0 bytes"));
}

TEST_CASE("far from zero, a particle at 0.1 m/s still moves 1 m in 10 s") {
    motes_world_def def = world_def();
    def.origin[0] = 1e5;
    Sim placed(def);
    placed.particle({}, {0.1F, 0, 0});
    Sim shifted;
    shifted.particle({1e5F, 0, 0}, {0.1F, 0, 0});
    ok(motes_world_shift_origin(shifted, {1e5F, 0, 0}));
    for (Sim *sim : {&placed, &shifted}) {
        sim->step(600);
        CHECK(sim->stats().origin[0] + sim->x().x == Approx(100001).epsilon(0).margin(1e-4));
    }
}

TEST_CASE("a shift of the origin moves nothing in the larger world, now or later") {
    const motes_vec3 offset = {8, -4, 2};
    Sim plain;
    Sim sim;
    for (Sim *world : {&plain, &sim}) {
        motes_emitter_def def = fountain_def(300);
        def.events = MOTES_EVENT_BIRTH;
        motes_emitter parent = world->add(def);
        ok(motes_move(*world, parent.id, {2, 1, 0}, nullptr, 1));
        def = fountain_def(0);
        def.parent = parent;
        def.triggers = MOTES_EVENT_DEATH;
        def.count = 1;
        world->add(def);
        world->gravity();
        world->spring(2);
        motes_collider_def lift = collider_def(MOTES_COLLIDER_PLANE);
        lift.velocity = {0, 0.5F, 0};
        world->add(lift);
        world->step(40);
    }
    ok(motes_world_shift_origin(sim, offset));
    auto gap = [&](motes_vec3 moved, motes_vec3 kept) {
        return distance({moved.x + offset.x, moved.y + offset.y, moved.z + offset.z}, kept);
    };
    auto widest_gap = [&] {
        std::vector<motes_vec3> moved = sim.read(MOTES_DRAW_POSITION, 0.25),
                                kept = plain.read(MOTES_DRAW_POSITION, 0.25);
        REQUIRE(moved.size() == kept.size());
        double widest = 0;
        for (size_t i = 0; i < kept.size(); i++) {
            widest = std::max(widest, gap(moved[i], kept[i]));
        }
        return widest;
    };
    CHECK(widest_gap() < 3e-6);
    motes_event events[2];
    uint64_t count = 0;
    ok(motes_events_take(sim, &events[0], sizeof *events, 1, &count, nullptr));
    ok(motes_events_take(plain, &events[1], sizeof *events, 1, &count, nullptr));
    CHECK(gap(events[0].position, events[1].position) < 3e-6);
    sim.step(30);
    plain.step(30);
    CHECK(widest_gap() < 1e-3);
}

TEST_CASE("a shift that is not finite, or goes too far, is refused and moves nothing") {
    Sim sim;
    sim.particle({-9e17F, 0, 0});
    for (float x : {NAN, INFINITY, 9e17F}) {
        CHECK(motes_world_shift_origin(sim, {x, 1, 0}) == MOTES_ERROR_ARGUMENT);
    }
    CHECK(sim.x() == motes_vec3{-9e17F, 0, 0});
    CHECK(sim.stats().origin[1] == 0);
}
