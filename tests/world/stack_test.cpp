// Tasks keep to the stack that base.h promises, which is all that an engine's fibers may have.
#include "support/rules.hpp"
#include "support/scenes.hpp"

#include <algorithm>
#include <memory>
#include <pthread.h>

namespace {

constexpr size_t kib = 1024, promised = 128 * kib;

// Runs tasks on a painted stack, to see how much of the paint they wear off.
class PaintedStack {
  public:
    motes_parallel_for hook() {
        return {run, this};
    }
    size_t peak() const {
        const auto lowest =
            std::find_if(words_.begin(), words_.end(), [](uint64_t word) { return word != paint; });
        return top_ == 0 ? 0 : top_ - reinterpret_cast<uintptr_t>(&*lowest);
    }

  private:
    static constexpr uint64_t paint = 0xa5c3a5c3a5c3a5c3;

    struct Job {
        PaintedStack *stack;
        motes_task *task;
        void *context;
        uint32_t count;
    };

    static void *work(void *argument) {
        const Job job = *static_cast<Job *>(argument);
        job.stack->top_ = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
        for (uint32_t i = 0; i < job.count; i++) {
            job.task(job.context, i);
        }
        return nullptr;
    }
    static void run(void *user, motes_task *task, void *context, uint32_t count) {
        Job job = {static_cast<PaintedStack *>(user), task, context, count};
        // Some systems want whole pages.
        constexpr size_t size = 512 * kib;
        void *base = job.stack->words_.data();
        size_t room = job.stack->words_.size() * sizeof paint;
        pthread_attr_t attributes;
        pthread_t thread{};
        REQUIRE(pthread_attr_init(&attributes) == 0);
        REQUIRE(pthread_attr_setstack(&attributes, std::align(64 * kib, size, base, room), size) ==
                0);
        REQUIRE(pthread_create(&thread, &attributes, work, &job) == 0);
        pthread_join(thread, nullptr);
        pthread_attr_destroy(&attributes);
    }

    std::vector<uint64_t> words_ = std::vector<uint64_t>(576 * kib / sizeof paint, paint);
    uintptr_t top_ = 0;
};

void draw(const Sim &sim) {
    const motes_query query = query_of(sim.stats().particles, 0.5);
    motes_export_def def = made_by(motes_export_def_init);
    def.order = MOTES_ORDER_BACK_TO_FRONT;
    ok(motes_export_scratch_size(&def, query.count, &def.scratch_size));
    std::vector<char> scratch(def.scratch_size);
    def.scratch = scratch.data();
    std::vector<motes_vec3> vertices(query.count);
    ok(motes_particles_export(sim, &query, &def, vertices.data(), nullptr, nullptr));
    sim.read(MOTES_DRAW_POSITION, 0.5);
    sim.read(MOTES_DRAW_COLOR, 0.5);
    sim.hash();
}

size_t peak_of(motes_world_def def, const std::function<void(Sim &)> &build, int calls) {
    PaintedStack stack;
    def.threads = 2;
    def.parallel_for = stack.hook();
    Sim sim(def);
    // A job of one tile would stay on the calling thread.
    sim.particle({0, 50, 0});
    build(sim);
    for (int call = 0; call < calls; call++) {
        sim.step(call % 2 == 0 ? 1 : 7);
    }
    draw(sim);
    return stack.peak();
}

// Meshes that turn and move in pieces, and that bounce, stick and kill, over a heightfield.
void build_mill(Sim &sim, bool sticks = true) {
    const Shape ground = terrain(16, 8, [](float x, float z) { return x * z / 16; });
    float x = -1.5F;
    for (const Shape &shape : {ball(3), cube(3), ball(2).as(MOTES_GEOMETRY_HULL),
                               ground.as(MOTES_GEOMETRY_HEIGHTFIELD)}) {
        const motes_geometry_def geometry = shape.def();
        motes_collider_def collider = collider_def(MOTES_COLLIDER_GEOMETRY);
        ok(motes_geometry_add(sim, &geometry, &collider.geometry));
        if (shape.type != MOTES_GEOMETRY_HEIGHTFIELD) {
            collider.position = {x, 1, 0};
            collider.velocity = {-x, 0, 0};
            collider.angular_velocity = {3, 5, 20};
            collider.response = x > 0             ? MOTES_RESPONSE_KILL
                                : x < 0 && sticks ? MOTES_RESPONSE_STICK
                                                  : MOTES_RESPONSE_BOUNCE;
            x += 1.5F;
        }
        sim.add(collider);
    }
    sim.gravity();
}

motes_emitter_def dust(uint64_t count, double rate) {
    motes_emitter_def def = fountain_def(rate);
    def.shape = MOTES_SHAPE_BOX;
    def.position = {0, 1.5F, 0};
    def.extent = {6, 3, 3};
    def.count = count;
    def.radius = {0.01F, 0.03F};
    def.spin = {{-3, -3, -3}, {3, 3, 3}};
    def.events = MOTES_EVENT_COLLISION | MOTES_EVENT_DEATH;
    return def;
}

void add_noise(Sim &sim, motes_effect effect = {}) {
    motes_force_def force = force_def(MOTES_FORCE_GRAVITY);
    force.effect = effect;
    force.outer_radius = 3;
    force.octaves = 2;
    for (motes_force_type type : {MOTES_FORCE_CURL_NOISE, MOTES_FORCE_VORTEX, MOTES_FORCE_DRAG}) {
        force.type = type;
        sim.add(force);
    }
}

const std::vector<std::pair<const char *, void (*)(Sim &)>> grist = {
    {"births", [](Sim &sim) { sim.add(dust(0, 6000)); }},
    {"leading tiles", [](Sim &sim) { sim.add(dust(1000, 0)); }},
    {"noise",
     [](Sim &sim) {
         sim.add(dust(300, 2000));
         add_noise(sim);
     }},
    {"children",
     [](Sim &sim) {
         motes_emitter_def def = dust(2, 0);
         def.parent = sim.add(dust(300, 0));
         def.triggers = MOTES_EVENT_COLLISION;
         def.capacity = 500;
         sim.add(def);
     }},
    {"instances",
     [](Sim &sim) {
         motes_emitter_def def = dust(300, 1000);
         ok(motes_effect_add(sim, nullptr, &def.effect));
         sim.add(def);
         add_noise(sim, def.effect);
         const motes_instance_def where = made_by(motes_instance_def_init);
         motes_instance instance{};
         ok(motes_effect_spawn(sim, def.effect, &where, &instance));
     }},
    {"bodies",
     [](Sim &sim) {
         const motes_contacts_def contacts = made_by(motes_contacts_def_init);
         ok(motes_world_set_contacts(sim, &contacts));
         sim.add(dust(300, 300));
         sim.add(dust(300, 0));
     }},
    {"rules",
     [](Sim &sim) {
         motes_emitter_def def = dust(2, 0);
         def.parent = add_ruled(sim, dust(300, 2000), busy_rules());
         def.triggers = MOTES_EVENT_COLLISION;
         def.inherit_color = 1;
         def.capacity = 500;
         add_ruled(sim, def, busy_rules());
         add_ruled(sim, dust(500, 0), busy_rules());
     }},
    {"bodies with rules",
     [](Sim &sim) {
         const motes_contacts_def contacts = made_by(motes_contacts_def_init);
         ok(motes_world_set_contacts(sim, &contacts));
         add_ruled(sim, dust(200, 300), busy_rules());
         add_ruled(sim, dust(200, 0), busy_rules());
     }},
    {"agents", build_agents}};

} // namespace

TEST_CASE("the golden scenes' tasks keep to the promised stack") {
    for (const Scene &scene : golden_scenes()) {
        INFO(scene.name);
        const size_t peak = peak_of(scene.world(), scene.build, 12);
        CHECK(peak > 0);
        CHECK(peak <= promised);
    }
}

TEST_CASE("tasks keep to the promised stack among moving meshes") {
    for (motes_isa isa : available_isas()) {
        for (const auto &kind : grist) {
            INFO(kind.first << ", " << motes_isa_name(isa));
            motes_world_def def = world_def();
            def.isa = isa;
            const auto build = [&](Sim &sim) {
                build_mill(sim);
                kind.second(sim);
            };
            const size_t peak = peak_of(def, build, 4);
            // A sweep of a mesh takes more than this, so it did run in a task.
            CHECK(peak > promised / 2);
            CHECK(peak <= promised);
        }
    }
}

TEST_CASE("tasks keep to the promised stack when leading tiles fly into moving meshes") {
    const auto build = [](Sim &sim) {
        build_mill(sim, false); // nothing flies if it can stick
        motes_emitter_def def = dust(2000, 0);
        def.extent = {6, 40, 3};
        def.position.y = 20;
        sim.add(def);
    };
    const size_t peak = peak_of(world_def(), build, 12);
    CHECK(peak > promised / 2);
    CHECK(peak <= promised);
}
