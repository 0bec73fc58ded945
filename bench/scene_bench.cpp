// Whole worlds, and the hand-written loops that do the same.
#include "crowded.hpp"
#include "export.hpp"
#include "suite.hpp"

namespace bench {
namespace {

// Uneven frames, a budget that applies and a changing cost keep every part of the scheduler busy.
void time_scheduler(benchmark::State &state) {
    motes_time_def def;
    motes_time_def_init(&def, sizeof def);
    def.step_rate = {240, 1};
    def.budget = 0.008;
    motes_scheduler *scheduler = nullptr;
    require(motes_scheduler_create(&def, nullptr, &scheduler));
    motes_frame frame{};
    frame.size = sizeof frame;
    uint32_t index = 0;
    for ([[maybe_unused]] auto iteration : state) {
        double wobble = 1 + 0.01 * (index++ * 7 % 23);
        require(motes_scheduler_plan(scheduler, wobble / 60, 1e6, &frame));
        double cost = (0.002 + 0.0015 * static_cast<double>(frame.steps_run)) * wobble;
        require(motes_scheduler_report(scheduler, cost));
    }
    motes_scheduler_destroy(scheduler);
    state.SetItemsProcessed(static_cast<int64_t>(state.iterations()));
}

std::string fusing(uint32_t substeps, int threads) {
    return "/substeps:" + std::to_string(substeps) + on(threads);
}

void add_loop(const Loop &loop, uint32_t substeps, int threads) {
    const Workload &workload = *loop.workload;
    add(std::string(workload.name) + "/" + loop.name + fusing(substeps, threads),
        [=](benchmark::State &state) {
            auto &peer = kept<Peer>(loop, threads, workload.particles());
            time_steps(state, peer, {substeps, threads, workload.flops});
            report_means(state, peer.means());
            state.counters["steps"] = peer.arrays().step;
        });
}

void add_world(const std::string &name, const Workload &workload, const Settings &changes,
               uint32_t substeps, int threads) {
    add(workload.name + name, [=](benchmark::State &state) {
        time_steps(state, kept<World>(workload, threads, changes),
                   {substeps, threads, workload.flops});
    });
}

void add_sweeps(const Workload &workload, size_t most_particles, int threads) {
    for (uint32_t substeps = 1; substeps <= 64; substeps *= 2) {
        add_world("/motes" + fusing(substeps, threads), workload, {}, substeps, threads);
    }
    for (size_t particles = 100; particles <= most_particles; particles *= 10) {
        add_world("/particles:" + std::to_string(particles) + on(threads), workload,
                  workload.sized(std::max<size_t>(particles / shrink, 100)), 1, threads);
    }
}

// Each instruction set takes the same steps from the same state, which the best of them reached.
void add_scene(const Workload &workload, int steps) {
    auto add_one = [&](motes_isa isa, int threads) {
        add(std::string("scene/") + workload.name + "/" + motes_isa_name(isa) + on(threads),
            [=](benchmark::State &state) {
                static std::string name;
                static std::vector<char> snapshot;
                if (name != workload.name) {
                    snapshot = World(workload, thread_counts().back()).snapshot();
                    name = workload.name;
                }
                World world(snapshot, threads, isa);
                world.step(1); // touches the working memory
                time_steps(state, world, {1, threads, workload.flops});
            })
            ->Iterations(shrink > 1 ? 1 : steps);
    };
    for (motes_isa isa : isas()) {
        for (int threads : thread_counts()) {
            if (threads == 1 || isa == motes_isa_best()) {
                add_one(isa, threads);
            }
        }
    }
}

template <typename Simulation>
void add_simulation(const std::string &name, double bytes = state_bytes) {
    add(name, [=](benchmark::State &state) {
        time_steps(state, kept<Simulation>(), {1, 1, flight_flops, bytes});
    });
}

} // namespace

void add_scenes() {
    add_scene(ballistic, 20);
    add_scene(fountain, 100);
    add_scene(smoke, 10);
    add_scene(pile, 5);
    add_scene(crossing, 5);
    add_scene(circle, 400);
    add_scene(cloth, 10);
    for (int threads : thread_counts()) {
        add_sweeps(ballistic, 100000000, threads);
        add_sweeps(fountain, 10000000, threads);
        for (const Loop &loop : loops) {
            for (uint32_t substeps : {1U, 4U, 8U}) {
                if (substeps == 1 || loop.fuses) {
                    add_loop(loop, substeps, threads);
                }
            }
        }
    }
    for (std::string integrator : {"explicit_euler", "velocity_verlet", "position_verlet"}) {
        for (uint32_t substeps : {1U, 8U}) {
            add_world("/" + integrator + fusing(substeps, 1), ballistic,
                      {"integrator=" + integrator}, substeps, 1);
        }
    }
    add_simulation<ExportingPeer>("export/plain", state_bytes + sizeof(motes_vec3));
    add_simulation<ExportingWorld>("export/motes", state_bytes + sizeof(motes_vec3));
    add_simulation<SurroundedFountain>("fountain/surrounded");
    add_simulation<SharedParticles<1, false>>("emitters/flying/1");
    add_simulation<SharedParticles<1000, false>>("emitters/flying/1000");
    add_simulation<SharedParticles<1, true>>("emitters/flowing/1");
    add_simulation<SharedParticles<1000, true>>("emitters/flowing/1000");
    for (int threads : thread_counts()) {
        add("settled/motes" + on(threads), [=](benchmark::State &state) {
            auto &world = kept<SettledPile>(threads);
            time_steps(state, world, {1, threads});
            report_means(state, world.means());
        });
    }
    add("scheduler/frame", time_scheduler)->Unit(benchmark::kNanosecond);
}

} // namespace bench
