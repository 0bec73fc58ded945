// Fails each allocation in turn, in worlds that use every feature.
#include "support/bytes.hpp"
#include "support/heap.hpp"
#include "support/rules.hpp"
#include "support/shapes.hpp"

namespace {

class Story {
  public:
    // A host that gives up goes on without the call that failed, and so may meet other errors.
    Story(Heap &heap, bool gives_up) : heap_(heap), gives_up_(gives_up) {}

    uint64_t tell() {
        motes_world_def host = heap_.world();
        host.event_capacity = 8;
        host.record = {append, &log_};
        insist([&] { return motes_world_create(&host, &world_); });
        add_scenery();
        add_bodies();
        add_agents();
        add_ruled_effect();
        search();
        roll_back();
        const uint64_t hash = motes_world_hash(world_);
        motes_world_destroy(world_);
        if (!gives_up_ && (heap_.allowed < 0 || heap_.calls <= heap_.allowed)) { // none failed yet
            CHECK(replayed() == hash);
        }
        CHECK(heap_.held == 0);
        return hash;
    }

  private:
    bool is_starved(motes_status status) const {
        if (status == MOTES_ERROR_MEMORY) {
            CHECK_THAT(motes_error_message(), ContainsSubstring("out of memory"));
            CHECK(heap_.calls > heap_.allowed);
        }
        return status == MOTES_ERROR_MEMORY;
    }
    void insist(const std::function<motes_status()> &call) const {
        const motes_status status = call();
        ok(is_starved(status) ? call() : status);
    }
    void attempt(const std::function<motes_status()> &call) const {
        if (!gives_up_) {
            insist(call);
        } else if (const uint64_t hash = motes_world_hash(world_); is_starved(call())) {
            CHECK(motes_world_hash(world_) == hash);
        }
        ok(motes_world_step(world_, 1));
    }
    motes_emitter add(const motes_emitter_def &def) const {
        motes_emitter emitter{};
        attempt([&] { return motes_emitter_add(world_, &def, &emitter); });
        return emitter;
    }

    void add_scenery() {
        motes_emitter_def def = fountain_def(100);
        def.events = MOTES_EVENT_COLLISION;
        def.prewarm = 0.1;
        def.contact_group = 0;
        const motes_emitter parent = def.parent = add(def);
        def.prewarm = 0;
        def.rate = 1;
        def.triggers = MOTES_EVENT_COLLISION;
        def.count = 1;
        def.capacity = 30;
        add(def);
        const motes_key keys[] = {{0, {100}, 0}, {1, {400}, 0}};
        attempt([&] { return motes_animate(world_, parent.id, "rate", keys, 2); });
        for (const Shape &shape : {cube(1), cube(1).as(MOTES_GEOMETRY_HULL)}) {
            const motes_geometry_def geometry = shape.def();
            motes_collider_def collider = collider_def(MOTES_COLLIDER_GEOMETRY);
            collider.response = MOTES_RESPONSE_STICK;
            attempt([&] { return motes_geometry_add(world_, &geometry, &collider.geometry); });
            attempt([&] { return motes_collider_add(world_, &collider, nullptr); });
        }
    }

    void add_bodies() {
        motes_emitter_def def = emitter_def();
        def.radius = {0.1F, 0.1F};
        motes_cloth_def cloth = made_by(motes_cloth_def_init);
        cloth.emitter = add(def);
        cloth.columns = 9;
        cloth.rows = 8;
        cloth.position.y = 5;
        cloth.pins = MOTES_PIN_TOP;
        motes_link_def link = made_by(motes_link_def_init);
        attempt([&] { return motes_cloth_add(world_, &cloth, &link.a, nullptr); });
        attempt([&] { return motes_links_add(world_, &link, 1, nullptr); });
        const motes_contacts_def contacts = made_by(motes_contacts_def_init);
        attempt([&] { return motes_world_set_contacts(world_, &contacts); });
        def.shape = MOTES_SHAPE_BOX;
        def.count = 20;
        add(def);
    }

    void add_agents() {
        motes_emitter_def def = emitter_def();
        def.shape = MOTES_SHAPE_DISC;
        def.outer_radius = 9;
        def.count = 5;
        def.contact_group = 0;
        def.radius = {0.1F, 0.1F};
        for (def.agent.type = MOTES_AGENT_WALKER; def.agent.type <= MOTES_AGENT_FLOCK;
             def.agent.type++) {
            const motes_emitter emitter = add(def);
            attempt([&] { return motes_particles_add(world_, emitter, 70, nullptr, 0, nullptr); });
        }
    }

    void add_ruled_effect() const {
        motes_emitter_def def = fountain_def(50);
        def.contact_group = 0;
        insist([&] { return motes_effect_add(world_, nullptr, &def.effect); });
        const motes_parameter_def gain = parameter_def("gain", 2, def.effect);
        motes_parameter_value own = {{}, {3, 0, 0}, 0};
        attempt([&] { return motes_parameter_add(world_, &gain, &own.parameter); });
        const motes_emitter emitter = add(def);
        motes_instance_def instance = made_by(motes_instance_def_init);
        instance.parameters = &own;
        instance.parameter_count = 1;
        attempt([&] { return motes_effect_spawn(world_, def.effect, &instance, nullptr); });
        const RuleTexts texts = {{MOTES_RULE_FORCE, "acceleration = gain * rand3(0);"},
                                 {MOTES_RULE_COLLISION, "mass += 1;"}};
        const motes_rules_def rules = rules_def(texts, def.effect);
        attempt([&] { return motes_rules_add(world_, &rules, &def.rules); });
        attempt([&] { return motes_emitter_set(world_, emitter, &def); });
    }

    void search() const {
        motes_neighbors *neighbors = nullptr;
        insist([&] { return motes_neighbors_create(world_, &neighbors); });
        attempt([&] { return motes_neighbors_update(neighbors, {}, 1); });
        const motes_vec3 point{};
        motes_neighbor nearest{};
        uint32_t count = 0;
        ok(motes_neighbors_nearest(neighbors, &point, 1, INFINITY, 1, &count, &nearest));
        CHECK((gives_up_ || count == 1));
        motes_neighbors_destroy(neighbors);
    }

    void roll_back() {
        std::string bytes;
        ok(motes_snapshot_write(world_, {append, &bytes}));
        motes_world_def host = heap_.world();
        host.event_capacity = 8;
        motes_world *copy = nullptr;
        insist(
            [&] { return motes_snapshot_create_world(bytes.data(), bytes.size(), &host, &copy); });
        CHECK(motes_world_hash(copy) == motes_world_hash(world_));
        motes_world_destroy(copy);
        for (int i = 0; i < 3; i++) {
            ok(motes_emitter_remove(world_, motes_world_emitter(world_, 1)));
        }
        attempt([&] { return motes_snapshot_restore(world_, bytes.data(), bytes.size()); });
    }

    uint64_t replayed() const {
        const motes_world_def host = heap_.world();
        motes_replay *replay = nullptr;
        insist([&] { return motes_replay_create(log_.data(), log_.size(), &host, &replay); });
        while (!motes_replay_finished(replay)) {
            insist([&] { return motes_replay_next(replay, nullptr, nullptr); });
        }
        const uint64_t hash = motes_world_hash(motes_replay_world(replay));
        motes_replay_destroy(replay);
        return hash;
    }

    Heap &heap_;
    bool gives_up_;
    motes_world *world_ = nullptr;
    std::string log_;
};

} // namespace

TEST_CASE("each allocation can fail with links, contacts, agents, rules, snapshots and a replay") {
    Heap roomy;
    const uint64_t expected = Story(roomy, false).tell();
    CHECK(roomy.calls > 100);
    Heap unreplayed;
    Story(unreplayed, true).tell();
    for (long allowed = 0; allowed < roomy.calls; allowed++) {
        CAPTURE(allowed);
        Heap heap{allowed};
        CHECK(Story(heap, false).tell() == expected);
        if (allowed < unreplayed.calls) {
            heap = Heap{allowed};
            Story(heap, true).tell();
        }
    }
}
