// Finding particles by id, and removing things, among many emitters.
#include "support/bytes.hpp"
#include "support/heap.hpp"

#include <algorithm>
#include <random>

namespace {

void check_every_id(const Sim &sim, std::mt19937 &random) {
    const auto ids = sim.read<uint64_t>(MOTES_ID);
    const auto places = sim.read(MOTES_POSITION);
    std::vector<size_t> order(ids.size());
    for (size_t n = 0; n < order.size(); n++) {
        order[n] = n;
    }
    std::shuffle(order.begin(), order.end(), random);
    std::vector<uint64_t> asked;
    std::vector<motes_vec3> expected;
    for (size_t n : order) {
        asked.push_back(ids[n]);
        expected.push_back(places[n]);
    }
    motes_query query = query_of(asked.size());
    query.ids = asked.data();
    REQUIRE(asked.size() > 100);
    CHECK((sim.read<motes_vec3>(MOTES_POSITION, query) == expected));
}

} // namespace

TEST_CASE("ids are found among many emitters, as those come and go and across a restore") {
    std::mt19937 random(5);
    Heap heap;
    {
        Sim sim(heap.world());
        std::vector<motes_emitter> emitters;
        std::string bytes;
        for (int round = 0; round < 12; round++) {
            while (emitters.size() < 60) {
                motes_emitter_def def = fountain_def(20 + static_cast<double>(random() % 80));
                def.count = random() % 3;
                def.prewarm = random() % 9 == 0 ? 0.2 : 0;
                emitters.push_back(sim.add(def));
            }
            const long calls = heap.calls;
            sim.step(50);
            CHECK(heap.calls == calls);
            check_every_id(sim, random);
            for (int n = 0; n < 15; n++) {
                const auto place = static_cast<long>(n % 2 ? 0 : random() % emitters.size());
                ok(motes_emitter_remove(sim, emitters[static_cast<size_t>(place)]));
                emitters.erase(emitters.begin() + place);
            }
            for (uint32_t place = 0; place < emitters.size(); place++) {
                REQUIRE(motes_world_emitter(sim, place).id == emitters[place].id);
            }
            bytes = round == 5 ? saved(sim) : bytes;
        }
        ok(motes_snapshot_restore(sim, bytes.data(), bytes.size()));
        check_every_id(sim, random);
        sim.step(30);
        check_every_id(sim, random);
    }
    CHECK(heap.held == 0);
}

TEST_CASE("removing particles one at a time leaves the rest in order") {
    std::mt19937 random(6);
    Sim sim;
    motes_emitter_def def = emitter_def();
    def.count = 20000;
    sim.add(def);
    std::vector<uint64_t> left = sim.read<uint64_t>(MOTES_ID);
    for (int round = 0; round < 3; round++) {
        for (int n = 0; n < 5000; n++) { // a whole tile from the middle, and then at random
            const auto place = static_cast<long>(round == 0 ? 8000 : random() % left.size());
            const uint64_t twice[] = {left[static_cast<size_t>(place)],
                                      left[static_cast<size_t>(place)]};
            motes_query query = query_of(2);
            query.ids = twice;
            ok(motes_particles_remove(sim, &query));
            left.erase(left.begin() + place);
        }
        CHECK((sim.read<uint64_t>(MOTES_ID) == left));
        sim.step();
        check_every_id(sim, random);
    }
}

TEST_CASE("sub-emitters outlive their parent and their siblings, in any order") {
    Sim sim;
    motes_emitter_def def = fountain_def(60);
    const motes_emitter parent = sim.add(def);
    def.parent = parent;
    const motes_emitter children[] = {sim.add(def), sim.add(def), sim.add(def)};
    sim.step(10);
    ok(motes_emitter_remove(sim, children[1]));
    const uint64_t before = sim.stats(children[0]).born;
    sim.step(5);
    const uint64_t born = sim.stats(children[0]).born;
    CHECK(born > before);
    ok(motes_emitter_remove(sim, parent));
    sim.step(5);
    CHECK(sim.stats(children[0]).born == born);
    ok(motes_emitter_remove(sim, children[2]));
}
