// Plays random calls on worlds that must agree. MOTES_RANDOM_SEEDS="first count" plays other seeds.
#include "support/bytes.hpp"
#include "support/dice.hpp"
#include "support/heap.hpp"
#include "support/rules.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <sstream>

namespace {

using Bytes = std::string;
using World = std::unique_ptr<motes_world, decltype(&motes_world_destroy)>;
using Call = std::function<motes_status(motes_world *)>;

motes_world_stats stats_of(const motes_world *world) {
    auto stats = sized<motes_world_stats>();
    ok(motes_world_get_stats(world, &stats));
    return stats;
}

Bytes column_of(const motes_world *world, uint32_t attribute, size_t width,
                motes_alive alive = MOTES_ALIVE_AT_STEP) {
    motes_query query = query_of(UINT32_MAX, 0.375);
    query.alive = alive;
    ok(motes_particles_count(world, &query, &query.count));
    Bytes bytes(query.count * width, 0);
    motes_column column = {attribute, 0, bytes.data()};
    ok(motes_particles_read(world, &query, &column, 1, nullptr));
    // A call that failed may have left an array of zero spins, which turns -0 into 0.
    for (size_t at = 0; attribute == MOTES_ORIENTATION && at < bytes.size(); at += sizeof(float)) {
        float part = 0;
        std::memcpy(&part, &bytes[at], sizeof part);
        part += 0.0F;
        std::memcpy(&bytes[at], &part, sizeof part);
    }
    return bytes;
}

// A step may allocate only when this grows.
uint64_t room_of(const motes_world *world) {
    uint64_t room = 0;
    auto stats = sized<motes_emitter_stats>();
    for (uint32_t place = 0; motes_world_emitter(world, place).id != 0; place++) {
        ok(motes_emitter_get_stats(world, motes_world_emitter(world, place), &stats));
        room += stats.capacity;
    }
    return room;
}

Bytes events_of(motes_world *world) {
    std::array<motes_event, 256> events;
    uint64_t count = 0;
    uint64_t lost = 0;
    ok(motes_events_take(world, events.data(), sizeof events[0], events.size(), &count, &lost));
    Bytes bytes;
    append(&bytes, &lost, sizeof lost);
    append(&bytes, events.data(), count * sizeof events[0]);
    return bytes;
}

void expect(bool holds, const char *what, uint32_t detail = 0) {
    if (!holds) {
        FAIL(what << " " << detail);
    }
}

void expect_same(const motes_world *a, const motes_world *b) {
    auto counts = [](const motes_world *world) {
        motes_world_stats s = stats_of(world);
        return std::make_tuple(s.steps, s.time, s.particles, s.born, s.refused, s.non_finite);
    };
    expect(counts(a) == counts(b), "the counts differ");
    const std::pair<uint32_t, size_t> columns[] = {{MOTES_ID, 8},         {MOTES_POSITION, 12},
                                                   {MOTES_VELOCITY, 12},  {MOTES_DRAW_POSITION, 12},
                                                   {MOTES_AGE, 4},        {MOTES_LIFE, 4},
                                                   {MOTES_RADIUS, 4},     {MOTES_ORIENTATION, 16},
                                                   {MOTES_DRAW_RGBA8, 4}, {MOTES_SPIN, 12}};
    for (auto [attribute, width] : columns) {
        expect(column_of(a, attribute, width) == column_of(b, attribute, width),
               "the worlds differ in attribute", attribute);
        expect(column_of(a, attribute, width, MOTES_ALIVE_AT_ALPHA) ==
                   column_of(b, attribute, width, MOTES_ALIVE_AT_ALPHA),
               "those alive between two steps differ in attribute", attribute);
    }
    expect(motes_links_count(a) == motes_links_count(b), "the numbers of links differ");
    expect(motes_world_hash(a) == motes_world_hash(b), "the hashes differ");
}

// Three worlds get the same calls. The first also meets every call that fails, and keeps a log.
// The second takes single steps in plain C. The third is often replaced by a snapshot of another.
class Trial {
  public:
    explicit Trial(uint64_t seed) : seed_(seed), dice_(seed) {
        motes_world_def def = dice_.world(heap_.world());
        for (size_t w = 0; w < worlds_.size(); w++) {
            def.isa = w == 1 ? MOTES_ISA_SCALAR : dice_.among(available_isas());
            def.threads = w == 1 ? 1 : 1 + dice_.below(4);
            def.record = w == 0 ? motes_sink{append, &log_} : motes_sink{};
            motes_world *world = nullptr;
            ok(motes_world_create(&def, &world));
            worlds_[w].reset(world);
        }
        host_ = def;
        dice_.geometries([&](const motes_geometry_def &geometry) {
            motes_geometry made{};
            play("geometry",
                 [&](motes_world *w) { return motes_geometry_add(w, &geometry, &made); });
            return made;
        });
    }

    void run(int calls) {
        for (int call = 0; call < calls; call++) {
            uint32_t choice = dice_.below(call < 6 ? 4 : dice_.social ? 26 : 20);
            INFO("call " << call << " of" << story_);
            act(choice);
            if (seed_ % 2 == 1 && dice_.one_in(4)) {
                change_rules();
            }
            expect_same(worlds_[0].get(), worlds_[1].get());
            expect_same(worlds_[0].get(), worlds_[2].get());
        }
        INFO("the replay of" << story_);
        worlds_[0].reset();
        replay();
    }

  private:
    motes_world *first() const {
        return worlds_[0].get();
    }

    bool play(const std::string &name, const Call &call) {
        heap_.largest = 1 << 21;
        heap_.allowed = dice_.one_in(16) ? heap_.calls + dice_.below(3) : -1;
        motes_status status = call(first());
        bool done = status == MOTES_OK;
        starved_ = starved_ || status == MOTES_ERROR_MEMORY || status == MOTES_ERROR_CAPACITY;
        heap_.largest = SIZE_MAX;
        heap_.allowed = -1;
        story_ += (done ? " " : " !") + name;
        for (size_t w = 1; done && w < worlds_.size(); w++) {
            ok(call(worlds_[w].get()));
        }
        return done;
    }

    // Adds an object, or changes or removes one that may be gone already.
    template <typename Handle, typename Def, typename Edit>
    void object(const std::string &name, bool adds, std::vector<uint64_t> &handles, Def def,
                Edit edit, motes_status (*add)(motes_world *, const Def *, Handle *),
                motes_status (*get)(const motes_world *, Handle, Def *),
                motes_status (*set)(motes_world *, Handle, const Def *),
                motes_status (*remove)(motes_world *, Handle)) {
        Handle handle{dice_.among(handles)};
        if (adds) {
            (dice_.*edit)(def, 3);
            if (play("add_" + name, [&](motes_world *w) { return add(w, &def, &handle); })) {
                handles.push_back(handle.id);
            }
        } else if (dice_.one_in(4) || get(first(), handle, &def) != MOTES_OK) {
            play("remove_" + name, [&](motes_world *w) { return remove(w, handle); });
        } else {
            (dice_.*edit)(def, 10);
            play("set_" + name, [&](motes_world *w) { return set(w, handle, &def); });
        }
    }

    void act(uint32_t choice) {
        if (choice < 2 || choice == 4) {
            object("emitter", choice < 2, dice_.emitters, emitter_def(), &Dice::edit_emitter,
                   motes_emitter_add, motes_emitter_get, motes_emitter_set, motes_emitter_remove);
        } else if (choice == 2 || choice == 5) {
            object("force", choice == 2, forces_, force_def(MOTES_FORCE_GRAVITY), &Dice::edit_force,
                   motes_force_add, motes_force_get, motes_force_set, motes_force_remove);
        } else if (choice == 3 || choice == 6) {
            object("collider", choice == 3, colliders_, collider_def(MOTES_COLLIDER_PLANE),
                   &Dice::edit_collider, motes_collider_add, motes_collider_get, motes_collider_set,
                   motes_collider_remove);
        } else if (choice < 9) {
            animate();
        } else if (choice < 11) {
            touch_particles();
        } else if (choice == 11) {
            change_world();
        } else if (choice == 12) {
            restore();
        } else if (choice < 20) {
            step();
        } else if (choice < 22) {
            motes_contacts_def def = dice_.contacts();
            const motes_contacts_def *wanted = dice_.one_in(5) ? nullptr : &def;
            play("contacts", [&](motes_world *w) { return motes_world_set_contacts(w, wanted); });
        } else {
            change_links();
        }
    }

    // Gives an emitter new rules or none, and tries to remove some that may still be in use.
    void change_rules() {
        RuleTexts texts = busy_rules();
        for (auto &block : texts) {
            block.second.resize(dice_.one_in(2) ? block.second.size() : 0);
        }
        const motes_rules_def rules = rules_def(texts);
        const motes_emitter emitter{dice_.among(dice_.emitters)};
        motes_emitter_def def = emitter_def();
        if (motes_emitter_get(first(), emitter, &def) != MOTES_OK) {
            return;
        }
        def.rules = {};
        if (!dice_.one_in(4)) {
            play("rules", [&](motes_world *w) { return motes_rules_add(w, &rules, &def.rules); });
            rules_.push_back(def.rules.id);
        }
        play("set_rules", [&](motes_world *w) { return motes_emitter_set(w, emitter, &def); });
        const motes_rules old{dice_.among(rules_)};
        play("remove_rules", [&](motes_world *w) { return motes_rules_remove(w, old); });
    }

    // The particles and links that it names may be gone already.
    void change_links() {
        Bytes alive = column_of(first(), MOTES_ID, sizeof(uint64_t));
        std::vector<uint64_t> ids(alive.size() / sizeof(uint64_t) + 1, dice_.below(200));
        std::copy(alive.begin(), alive.end(), reinterpret_cast<char *>(ids.data()));
        const motes_link_def defs[] = {dice_.link(ids), dice_.link(ids)};
        motes_cloth_def cloth = dice_.cloth();
        motes_vec3 anchor = dice_.point();
        motes_link link{dice_.among(links_)};
        uint32_t action = dice_.below(6);
        bool done = play("links_" + std::to_string(action), [&](motes_world *w) {
            if (action < 3) {
                return motes_links_add(w, defs, 1 + action % 2, &link);
            }
            return action == 3 ? motes_cloth_add(w, &cloth, nullptr, &link)
                   : action == 4
                       ? (anchor.x < 0 ? motes_links_place : motes_links_move)(w, &link, &anchor, 1)
                       : motes_links_remove(w, &link, 1);
        });
        if (done) {
            links_.push_back(link.id);
        }
    }

    void animate() {
        static const std::vector<std::string> fields[] = {
            {"position", "rotation", "rate", "density", "time_scale", "life", "radius", "speed",
             "color", "spin", "outer_radius"},
            {"position", "acceleration", "rate", "strength", "outer_radius", "axis", "wind"},
            {"position", "rotation", "radius", "extent", "normal", "friction"}};
        uint32_t kind = dice_.below(3);
        uint64_t handle = dice_.among(kind == 0   ? dice_.emitters
                                      : kind == 1 ? forces_
                                                  : colliders_);
        if (dice_.one_in(3)) {
            motes_vec3 to = dice_.point();
            motes_quat turn = dice_.rotation();
            double seconds = dice_.size(1);
            play("move", [&](motes_world *w) {
                return motes_move(w, handle, to, kind == 1 ? nullptr : &turn, seconds);
            });
            return;
        }
        std::string field = dice_.among(fields[kind]);
        std::vector<motes_key> keys = dice_.keys(stats_of(first()).time, field == "rate" ? 200 : 2);
        play("key_" + std::to_string(kind) + field, [&](motes_world *w) {
            return motes_animate(w, handle, field.c_str(), keys.data(), keys.size());
        });
    }

    void touch_particles() {
        motes_query query = query_of(1 + dice_.below(100));
        query.emitter = {dice_.among(dice_.emitters)};
        query.first = dice_.below(20);
        auto attribute = dice_.among<uint32_t>({MOTES_POSITION, MOTES_VELOCITY, MOTES_LIFE,
                                                MOTES_RADIUS, MOTES_MASS, MOTES_TIME_SCALE,
                                                MOTES_FORCE, MOTES_IMPULSE, MOTES_SPIN});
        std::vector<float> values(3 * query.count);
        std::generate(values.begin(), values.end(), [&] { return dice_.size(2); });
        motes_column column = {attribute, 0, values.data()};
        uint32_t action = dice_.below(4);
        play("particles_" + std::to_string(action) + "_" + std::to_string(attribute),
             [&](motes_world *w) {
                 if (action == 0) {
                     return motes_particles_add(w, query.emitter, query.count, &column, 1, nullptr);
                 }
                 return action == 1 ? motes_particles_remove(w, &query)
                                    : motes_particles_write(w, &query, &column, 1);
             });
    }

    void change_world() {
        motes_time_def time = dice_.time();
        motes_vec3 offset = dice_.point();
        double seconds = dice_.size(20);
        const motes_prewarm warmed[] = {{{dice_.among(dice_.emitters)}, dice_.below(30) / 60.0},
                                        {{dice_.among(dice_.emitters)}, dice_.below(30) / 60.0}};
        uint32_t action = dice_.below(5);
        play("world_" + std::to_string(action), [&](motes_world *w) {
            if (action == 0) {
                return motes_world_set_time(w, &time);
            }
            if (action > 2) {
                return motes_emitters_prewarm(w, warmed, action - 2);
            }
            return action == 1 ? motes_world_shift_origin(w, offset)
                               : motes_world_reserve(w, seconds);
        });
    }

    void take_events() {
        Bytes events = events_of(first());
        expect(events == events_of(worlds_[1].get()), "the events differ in world", 1);
        expect(events == events_of(worlds_[2].get()), "the events differ in world", 2);
    }

    void restore() {
        story_ += " restore";
        take_events(); // a restore drops those of first births
        Bytes bytes = saved(first());
        expect(starved_ || bytes == saved(worlds_[1].get()), "the snapshots differ");
        if (dice_.one_in(2)) {
            ok(motes_world_step(worlds_[2].get(), dice_.below(5)));
            ok(motes_snapshot_restore(worlds_[2].get(), bytes.data(), bytes.size()));
        } else {
            motes_world *world = nullptr;
            ok(motes_snapshot_create_world(bytes.data(), bytes.size(), &host_, &world));
            worlds_[2].reset(world);
        }
    }

    void step() {
        uint32_t steps = 1 + dice_.below(dice_.one_in(8) ? 100 : 12);
        uint32_t part = dice_.below(steps);
        long allocations = heap_.calls;
        const uint64_t room = room_of(first());
        story_ += " step" + std::to_string(steps);
        ok(motes_world_step(first(), steps));
        for (uint32_t done = 0; done < steps; done++) {
            ok(motes_world_step(worlds_[1].get(), 1));
        }
        ok(motes_world_step(worlds_[2].get(), part));
        ok(motes_world_step(worlds_[2].get(), steps - part));
        expect(heap_.calls == allocations || room_of(first()) > room, "a step allocated");
        take_events();
        motes_bounds bounds{};
        ok(motes_particles_bounds(first(), nullptr, &bounds));
        expect(std::isfinite(distance(bounds.min, bounds.max)), "the bounds are not finite");
    }

    void replay() {
        motes_replay *made = nullptr;
        ok(motes_replay_create(log_.data(), log_.size(), &host_, &made));
        std::unique_ptr<motes_replay, decltype(&motes_replay_destroy)> replay(made,
                                                                              motes_replay_destroy);
        while (!motes_replay_finished(made)) {
            ok(motes_replay_next(made, nullptr, nullptr));
        }
        expect_same(motes_replay_world(made), worlds_[1].get());
    }

    uint64_t seed_;
    Dice dice_;
    Heap heap_;
    Bytes log_;
    std::string story_;
    bool starved_ = false; // a call that ran out of room may have left a pool with a spare array
    motes_world_def host_{};
    std::vector<uint64_t> forces_, colliders_, links_, rules_;
    std::array<World, 3> worlds_ = {World(nullptr, motes_world_destroy),
                                    World(nullptr, motes_world_destroy),
                                    World(nullptr, motes_world_destroy)};
};

} // namespace

TEST_CASE("random calls give one result on any ISA, threads and grouping, restored or replayed") {
    uint64_t first = 0;
    uint64_t count = 16;
    if (const char *wanted = std::getenv("MOTES_RANDOM_SEEDS")) {
        std::istringstream(wanted) >> first >> count;
    }
    uint64_t seed = GENERATE_COPY(range(first, first + count));
    CAPTURE(seed);
    Trial(seed).run(40);
    SUCCEED();
}
