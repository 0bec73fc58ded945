// The golden hashes, on every ISA and on threads. Without Catch2, which MinGW takes minutes to
// link.
#include <cstdio>
#include <cstdlib>
#include <iostream>

#define MOTES_TESTS_WITHOUT_CATCH
// NOLINTNEXTLINE(bugprone-macro-parentheses): it is a chain of <<
#define FAIL(message) (std::cout << message << std::endl, std::exit(EXIT_FAILURE))
#include "support/scenes.hpp"

namespace {

void check(const Scene &scene, motes_isa isa, uint32_t threads) {
    motes_world_def def = scene.world();
    def.isa = isa;
    def.threads = threads;
    Sim sim(def);
    scene.build(sim);
    sim.step(3);
    const uint64_t early = sim.hash();
    sim.step(scene.last_step - 3);
    if (std::vector{early, sim.hash()} != scene.hashes) {
        FAIL(scene.name << " has other hashes on " << motes_isa_name(isa) << ", " << threads
                        << " threads: " << std::hex << early << ", " << sim.hash());
    }
}

} // namespace

int main() {
    for (motes_isa isa : available_isas()) {
        for (const Scene &scene : golden_scenes()) {
            check(scene, isa, 1);
            check(scene, isa, 3);
        }
        std::printf("%s: %u scenes have their hashes, %s OpenMP\n", motes_isa_name(isa),
                    static_cast<unsigned>(golden_scenes().size()),
                    motes_has_openmp() != 0 ? "with" : "without");
    }
}
