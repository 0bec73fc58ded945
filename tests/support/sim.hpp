// A thin C++ skin over the public API, in which any failure fails the test.
#ifndef MOTES_TESTS_SUPPORT_SIM_HPP
#define MOTES_TESTS_SUPPORT_SIM_HPP

#ifndef MOTES_TESTS_WITHOUT_CATCH
#include "support/catch.hpp"
#endif

#include <motes/motes.h>

#include <cmath>
#include <cstring>
#include <functional>
#include <vector>

inline void ok(motes_status status) {
    if (status != MOTES_OK) {
        FAIL(motes_status_name(status) << ": " << motes_error_message());
    }
}

template <typename Def>
Def made_by(void (*init)(Def *, size_t)) {
    Def def;
    init(&def, sizeof def);
    return def;
}

template <typename Output>
Output sized() {
    Output output{};
    output.size = sizeof output;
    return output;
}

inline bool operator==(const motes_vec3 &a, const motes_vec3 &b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

inline std::ostream &operator<<(std::ostream &out, const motes_vec3 &a) {
    return out << "(" << a.x << ", " << a.y << ", " << a.z << ")";
}

inline double distance(motes_vec3 a, motes_vec3 b = {}) {
    return std::hypot(double{a.x} - b.x, double{a.y} - b.y, double{a.z} - b.z);
}

inline std::vector<motes_isa> available_isas() {
    std::vector<motes_isa> isas;
    for (motes_isa isa :
         {MOTES_ISA_SCALAR, MOTES_ISA_SSE2, MOTES_ISA_AVX2, MOTES_ISA_AVX512, MOTES_ISA_NEON}) {
        if (motes_isa_available(isa)) {
            isas.push_back(isa);
        }
    }
    return isas;
}

inline const std::vector<motes_integrator> &all_integrators() {
    static const std::vector<motes_integrator> integrators = {
        MOTES_SEMI_IMPLICIT, MOTES_EXPLICIT_EULER, MOTES_VELOCITY_VERLET, MOTES_POSITION_VERLET};
    return integrators;
}

// Its timer stands still, so that no budget drops a step because the machine is busy.
inline motes_world_def world_def() {
    motes_world_def def = made_by(motes_world_def_init);
    def.timer.now = [](void *) { return uint64_t{0}; };
    return def;
}

inline motes_emitter_def emitter_def() {
    return made_by(motes_emitter_def_init);
}

inline motes_force_def force_def(motes_force_type type) {
    motes_force_def def = made_by(motes_force_def_init);
    def.type = type;
    return def;
}

inline motes_collider_def collider_def(motes_collider_type type) {
    motes_collider_def def = made_by(motes_collider_def_init);
    def.type = type;
    return def;
}

inline motes_emitter_def fountain_def(double rate) {
    motes_emitter_def def = emitter_def();
    def.position = {0, 1, 0};
    def.rate = rate;
    def.velocity = {{-2, 1, -2}, {2, 4, 2}};
    def.life = {0.3F, 1.5F};
    return def;
}

inline motes_query query_of(uint64_t count, double alpha = -1) {
    motes_query query = made_by(motes_query_init);
    query.count = count;
    query.alpha = alpha;
    return query;
}

class Sim {
  public:
    explicit Sim(const motes_world_def &def = world_def()) {
        ok(motes_world_create(&def, &world_));
    }
    explicit Sim(motes_integrator integrator, uint32_t hertz = 60) {
        motes_time_def time = made_by(motes_time_def_init);
        time.step_rate = {hertz, 1};
        motes_world_def def = world_def();
        def.integrator = integrator;
        def.time = &time;
        ok(motes_world_create(&def, &world_));
    }
    Sim(const Sim &) = delete;
    Sim &operator=(const Sim &) = delete;
    ~Sim() {
        motes_world_destroy(world_);
    }
    operator motes_world *() const {
        return world_;
    }

    motes_emitter add(const motes_emitter_def &def) {
        motes_emitter emitter{};
        ok(motes_emitter_add(world_, &def, &emitter));
        return emitter;
    }
    motes_force add(const motes_force_def &def) {
        motes_force force{};
        ok(motes_force_add(world_, &def, &force));
        return force;
    }
    motes_collider add(const motes_collider_def &def) {
        motes_collider collider{};
        ok(motes_collider_add(world_, &def, &collider));
        return collider;
    }

    motes_emitter particle(motes_vec3 position, motes_vec3 velocity = {}, float radius = 0) {
        motes_emitter_def def = emitter_def();
        def.count = 1;
        def.position = position;
        def.velocity = {velocity, velocity};
        def.radius = {radius, radius};
        return add(def);
    }
    motes_force gravity(float g = 9.8F) {
        motes_force_def def = force_def(MOTES_FORCE_GRAVITY);
        def.acceleration = {0, -g, 0};
        return add(def);
    }
    motes_force drag(float rate, motes_vec3 wind = {}) {
        motes_force_def def = force_def(MOTES_FORCE_DRAG);
        def.rate = rate;
        def.wind = wind;
        return add(def);
    }
    motes_force spring(float strength) {
        motes_force_def def = force_def(MOTES_FORCE_SPRING);
        def.strength = strength;
        return add(def);
    }
    motes_collider plane(float restitution = 0, float friction = 0, motes_vec3 position = {},
                         motes_vec3 normal = {0, 1, 0}) {
        motes_collider_def def = collider_def(MOTES_COLLIDER_PLANE);
        def.position = position;
        def.normal = normal;
        def.restitution = restitution;
        def.friction = friction;
        return add(def);
    }

    void change(motes_emitter emitter, const std::function<void(motes_emitter_def &)> &edit) {
        motes_emitter_def def = emitter_def();
        ok(motes_emitter_get(world_, emitter, &def));
        edit(def);
        ok(motes_emitter_set(world_, emitter, &def));
    }
    void change_time(const std::function<void(motes_time_def &)> &edit) {
        motes_time_def def = made_by(motes_time_def_init);
        ok(motes_world_get_time(world_, &def));
        edit(def);
        ok(motes_world_set_time(world_, &def));
    }

    void step(uint64_t steps = 1) {
        ok(motes_world_step(world_, steps));
    }
    motes_frame advance(double seconds) {
        auto frame = sized<motes_frame>();
        ok(motes_world_advance(world_, seconds, &frame));
        return frame;
    }

    motes_world_stats stats() const {
        auto stats = sized<motes_world_stats>();
        ok(motes_world_get_stats(world_, &stats));
        return stats;
    }
    motes_emitter_stats stats(motes_emitter emitter) const {
        auto stats = sized<motes_emitter_stats>();
        ok(motes_emitter_get_stats(world_, emitter, &stats));
        return stats;
    }
    uint64_t hash() const {
        return motes_world_hash(world_);
    }

    template <typename Value>
    std::vector<Value> read(uint32_t attribute, const motes_query &query) const {
        std::vector<Value> values(query.count);
        motes_column column = {attribute, 0, values.data()};
        uint64_t count = 0;
        ok(motes_particles_read(world_, &query, &column, 1, &count));
        values.resize(count);
        return values;
    }
    template <typename Value = motes_vec3>
    std::vector<Value> read(uint32_t attribute, double alpha = -1) const {
        return read<Value>(attribute, query_of(stats().particles, alpha));
    }
    motes_vec3 x() const {
        return read(MOTES_POSITION).at(0);
    }
    motes_vec3 v() const {
        return read(MOTES_VELOCITY).at(0);
    }
    motes_vec3 drawn(double alpha = -1) const {
        return read(MOTES_DRAW_POSITION, alpha).at(0);
    }

    template <typename Value>
    void write(uint64_t id, uint32_t attribute, Value value) {
        motes_query query = query_of(1);
        query.ids = &id;
        motes_column column = {attribute, 0, &value};
        ok(motes_particles_write(world_, &query, &column, 1));
    }

  private:
    motes_world *world_ = nullptr;
};

#endif
