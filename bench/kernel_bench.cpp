// Each kernel on each instruction set, over one batch in L1. Items are lanes.
//
// `flight`, `ground_bounce` and the kernels of contacts between particles take their time from what
// a world feeds them, so scene/ballistic, scene/fountain and scene/pile stand for them.
#include "suite.hpp"

extern "C" {
#include "kernels/kernels.h"
#include "step/plan/force_law.h"
}

#include <algorithm>
#include <cstring>
#include <numeric>
#include <random>

namespace bench {
namespace {

constexpr uint32_t n = MOTES_BATCH;
constexpr float step = 1.0F / 60, radius = 0.01F, one = 1;
constexpr motes_lanes each_step{&step, false}, each_radius{&radius, false}, each_one{&one, false};
constexpr motes_solid box{MOTES_COLLIDER_BOX, {}, {0.5F, 0.5F, 0.5F}, 0, nullptr, false, false};
constexpr motes_solid tube{MOTES_COLLIDER_CAPSULE, {}, {0, 1, 0}, 1.5F, nullptr, false, false};
constexpr uint32_t row_words = 1U << MOTES_ROW_SHIFT;

// Arguments for every kernel: particles in a 2 m cube, a floor through it, and a crowd.
struct Rig {
    explicit Rig(motes_isa isa) : k(*motes_kernels_for(isa)) {
        for (auto &column : columns) {
            std::generate(std::begin(column), std::end(column), [&] { return between(-1, 1); });
        }
        for (uint32_t i = 0; i < n; i++) {
            shares[i] = between(0, 1);
            motes_set_word(births, i, random() % 100000);
            motes_set_word(expiries, i, 100000 + random() % 200000);
            sparse[i / 64] |= uint64_t{random() % 8 == 0} << i % 64;
        }
        std::iota(std::begin(order), std::end(order), 0);
        std::shuffle(std::begin(order), std::end(order), random);
        for (int axis = 0; axis < 3; axis++) {
            for (uint32_t i = 0; i < n; i++) {
                state.start[axis][i] += axis == 1 ? 1.05F : 0;
                state.v[axis][i] *= 20;
                state.x[axis][i] = state.start[axis][i] + state.v[axis][i] * step;
            }
        }
        std::memcpy(saved, columns, sizeof saved);
        set_up_collisions();
        set_up_crowd();
        set_up_distances();
    }

    float between(float low, float high) {
        return std::uniform_real_distribution<float>(low, high)(random);
    }

    void set_up_collisions() {
        contacts.count = paths.count = n;
        contacts.state = state;
        contacts.radius = paths.radius = each_radius;
        contacts.dt = contacts.whole_dt = each_step;
        std::fill_n(contacts.acceleration, 3, each_radius);
        floor = {0.5F, 0.2F, {{0, 1, 0}, 0}, {{-9, -9, -9}, {9, 9, 9}}, false, 1, {}, {}};
        floor.pose = floor.start_pose = {{0, 1, 0}, quat_basis({0, 0, 0, 1})};
        begin();
        k.enter_frame(&floor, &contacts, all, &paths);
        k.sweep_solid(&box, &paths);
        for (size_t i = 0; i < std::size(slices); i++) {
            motes_set_word(slices, i, 1U << random() % MOTES_SLICES);
        }
        for (int axis = 0; axis < 3; axis++) {
            for (int b = 0; b < MOTES_BRANCHES; b++) {
                boxes.planes[axis][b] = between(-1, 0.5F);
                boxes.planes[axis + 3][b] = boxes.planes[axis][b] + 0.5F;
            }
        }
    }

    void set_up_crowd() {
        for (uint32_t i = 0; i < n; i++) {
            float *row = rows + i * row_words;
            for (int axis = 0; axis < 3; axis++) {
                row[MOTES_ROW_X + axis] = axis == 1 ? 0 : 4 * state.x[axis][i];
                row[MOTES_ROW_V + axis] = axis == 1 ? 0 : between(-1, 1);
            }
            row[MOTES_ROW_RADIUS] = 0.1F;
            numbers[i] = i;
        }
        agents.rows = rows;
        agents.count = MOTES_AGENT_BATCH;
        agents.neighbor_count = 10;
        agents.dt = 0.25F;
        std::copy_n(state.x, 3, search.position);
        search.row = numbers;
        for (uint32_t i = 0; i < MOTES_AGENT_BATCH; i++) {
            agents.self[i] = search.place[i] = i;
            agents.preferred_velocity[0][i] = agents.spacing[i] = 1;
            agents.separation[i] = agents.alignment[i] = agents.cohesion[i] = agents.response[i] =
                0.1F;
            agents.max_speed[i] = agents.max_change[i] = 2;
            search.wanted[i] = agents.neighbor_count;
            search.range_squared[i] = 1.5F;
            search.run_count[i] = 3;
            for (uint32_t r = 0; r < 3; r++) {
                search.runs[i][r] = {i + 64 * r, i + 64 * r + 14};
            }
        }
        k.k_nearest(&search, &agents);
        set_up_walkers();
    }

    void set_up_walkers() {
        party.rows = walkers;
        party.choices = choices;
        party.count = MOTES_AGENT_BATCH;
        party.dt = step;
        view = {true, 1, {0xff}, {41}, {}};
        for (uint32_t i = 0; i < MOTES_AGENT_BATCH; i++) {
            walkers[i] = {{between(-4, 4), 0, between(-4, 4)},
                          0.25F,
                          {between(-1, 1), 0},
                          {between(-1, 1), 1},
                          0,
                          1,
                          0,
                          2,
                          1,
                          0,
                          {}};
            party.self[i] = view.others[i] = i;
            party.gaits[i] = {2.6F, 1.3F, INFINITY, 5, 1.8F, 10, 15, 1};
            party.sight[i] = 2;
        }
    }

    void set_up_distances() {
        for (uint32_t i = 0; i < n; i++) {
            motes_distance_bundle &bundle = distances[i / MOTES_LINK_LANES];
            const uint32_t lane = i % MOTES_LINK_LANES;
            distance_parts[i / MOTES_LINK_LANES] = MOTES_HAS_LIMITS;
            bundle.a[lane] = i;
            bundle.b[lane] = n + i;
            bundle.shortest[lane] = bundle.longest[lane] = bundle.length[lane] = 1;
            link_bodies[i] = {{}, 0, {}, 1};
            link_bodies[n + i] = {{between(0.99F, 1.01F), 0, 0}, 0, {0, between(-1, 1), 0}, 1};
        }
    }

    void begin() {
        std::fill_n(contacts.hit, MOTES_BATCH_WORDS, 0);
        k.begin_hits(&contacts, none);
    }
    motes_paths *fresh_paths() {
        motes_fill(paths.fraction, INFINITY, n);
        return &paths;
    }
    char *bytes() {
        return reinterpret_cast<char *>(rows);
    }

    const motes_kernels &k;
    std::mt19937 random{1};
    alignas(64) float columns[13][n + MOTES_GROUP]{}, saved[6][n + MOTES_GROUP]{};
    alignas(64) float rows[n * row_words]{}, shares[n]{}, births[n]{}, expiries[n]{};
    alignas(64) uint32_t numbers[n + MOTES_GROUP]{};
    float *in[9] = {columns[0], columns[1], columns[2], columns[3], columns[4],
                    columns[5], columns[6], columns[7], columns[8]};
    float *out[4] = {columns[9], columns[10], columns[11], columns[12]};
    motes_state state{{in[0], in[1], in[2]}, {in[3], in[4], in[5]}, {in[6], in[7], in[8]}};
    motes_rewind rewind{{in[0], in[1], in[2]},
                        {in[3], in[4], in[5]},
                        {in[6], in[7], in[8]},
                        sparse,
                        each_one,
                        step,
                        0.5F,
                        nullptr,
                        nullptr};
    uint64_t all[MOTES_BATCH_WORDS] = {UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX};
    uint64_t none[MOTES_BATCH_WORDS]{}, sparse[MOTES_BATCH_WORDS]{}, found[MOTES_BATCH_WORDS]{};
    uint64_t order[n]{};
    motes_reach reach{};
    motes_hits contacts{};
    motes_paths paths{};
    motes_surface floor{};
    float slices[64 * 16]{}; // every level of a clearance grid of 16 by 16
    motes_boxes boxes{};
    motes_agent_batch agents{};
    motes_k_nearest_search search{};
    motes_walker walkers[MOTES_AGENT_BATCH]{};
    motes_walker_choice choices[MOTES_AGENT_BATCH]{};
    motes_walker_batch party{};
    motes_party_view view{};
    motes_distance_bundle distances[n / MOTES_LINK_LANES]{};
    uint8_t distance_parts[n / MOTES_LINK_LANES]{};
    motes_link_body link_bodies[2 * n]{};
};

struct Kernel {
    const char *name;
    double bytes; // read and written for each item
    double flops; // for each item; 0 where there is little arithmetic, or it depends on the data
    void (*call)(Rig &r);
    uint32_t items = n;
};

void field(Rig &r, motes_force_type type) {
    const motes_force_field field{{0, 3, 0},
                                  1,
                                  {},
                                  {0, 1, 0},
                                  2,
                                  0.01F,
                                  {r.rows, {8, 8, 8}, {1, 1, 1}},
                                  {},
                                  {step, {&step, false}, false}};
    motes_force_laws[type].field[r.k.isa](&field, &r.state, n, r.out);
}

// A response moves the particles, so each call starts by putting them back.
void respond(Rig &r) {
    std::memcpy(r.columns, r.saved, sizeof r.saved);
    r.begin();
    r.k.sweep_plane(&r.floor, &r.contacts);
    r.k.respond(&r.contacts);
}

const Kernel kernels[] = {
    {"kick_factors", 12, 0,
     [](Rig &r) {
         const motes_kick_span span{each_step, {r.shares, true}, 0.5F, 0.5F, 0.1F};
         r.k.kick_factors(&span, n, r.out[0], r.out[1]);
     }},
    {"kick", 36, 12,
     [](Rig &r) {
         const motes_kick kick{each_radius,
                               each_step,
                               {{r.in[0], true}, {r.in[1], true}, {r.in[2], true}},
                               {1, 0, 0}};
         r.k.kick(&kick, r.state.v, n);
     }},
    {"drift", 48, 6, [](Rig &r) { r.k.drift(&r.state, each_step, n); }},
    {"add_field:attractor", 36, 0, [](Rig &r) { field(r, MOTES_FORCE_ATTRACTOR); }},
    {"add_field:vortex", 36, 0, [](Rig &r) { field(r, MOTES_FORCE_VORTEX); }},
    {"add_field:grid", 132, 0, [](Rig &r) { field(r, MOTES_FORCE_VECTOR_GRID); }},
    {"add_noise", 36, noise_flops,
     [](Rig &r) {
         static const motes_noise_field noise{{}, -1, {}, 1, {{3, {}, 1, 1e-9F}}};
         motes_force_laws[MOTES_FORCE_CURL_NOISE].noise[r.k.isa](&noise, &r.state, n, r.out);
     }},
    {"drag", 24, 0,
     [](Rig &r) {
         const motes_drag drag{{1, 2, 3}, 0.1F, 0, {}};
         const motes_drag_span span{each_step, each_step, 1};
         motes_force_laws[MOTES_FORCE_QUADRATIC_DRAG].drag[r.k.isa](&drag, &span, &r.state, n);
     }},
    {"add_force", 36, 0,
     [](Rig &r) {
         const motes_lanes force[] = {{r.in[0], true}, {r.in[1], true}, {r.in[2], true}};
         r.k.add_force(force, each_one, n, r.out);
     }},
    {"snap", 24, 0, [](Rig &r) { r.k.snap(r.state.v, n); }},
    {"find_non_finite", 24, 0, [](Rig &r) { r.k.find_non_finite(&r.state, n, r.found); }},

    {"begin_hits", 48, 0, [](Rig &r) { r.begin(); }},
    {"bound_paths", 28, 0,
     [](Rig &r) {
         motes_box bounds;
         const motes_segments segments = motes_segments_of(&r.contacts);
         r.k.bound_paths(&segments, &bounds);
     }},
    {"begin_hits+sweep_plane", 76, 0,
     [](Rig &r) {
         r.begin();
         r.k.sweep_plane(&r.floor, &r.contacts);
     }},
    {"begin_hits+sweep_plane+respond", 0, 0, respond},
    {"find_near", 33, 0,
     [](Rig &r) {
         const motes_clearance grid{{0, 2, 1}, {-2, -2, -2}, {2, 2, 2}, {-2, -2, -2},
                                    {4, 4, 7}, {15, 15, 29}, 1e-6F,     r.slices};
         r.k.find_near(&grid, &r.paths, r.none, r.found);
     }},
    {"cross_boxes", 28, 18,
     [](Rig &r) {
         const motes_ray ray{{0, 1, 2},    {3, 4, 5},          {-1, -1, -1},
                             {-1, -1, -1}, {0.5F, 0.6F, 0.7F}, 1};
         r.k.cross_boxes(&r.boxes, &ray, r.out[0]);
     },
     MOTES_BRANCHES},
    {"enter_frame", 60, 0, [](Rig &r) { r.k.enter_frame(&r.floor, &r.contacts, r.all, &r.paths); }},
    {"sweep_solid", 36, 0, [](Rig &r) { r.k.sweep_solid(&box, r.fresh_paths()); }},
    {"sweep_hollow", 36, 0, [](Rig &r) { r.k.sweep_hollow(&tube, r.fresh_paths()); }},
    {"leave_frame", 0, 0, [](Rig &r) { r.k.leave_frame(&r.floor, &r.paths, &r.contacts); }},

    {"k_nearest", 42 * 12, 0, [](Rig &r) { r.k.k_nearest(&r.search, &r.agents); },
     MOTES_AGENT_BATCH},
    {"walk", 41.0 * 64 / MOTES_PARTY, 32,
     [](Rig &r) {
         for (uint32_t first = 0; first < MOTES_AGENT_BATCH; first += MOTES_PARTY) {
             r.k.walk(&r.party, first, &r.view);
         }
     },
     MOTES_AGENT_BATCH},
    {"flock", 11 * 32, 0, [](Rig &r) { r.k.flock(&r.agents); }, MOTES_AGENT_BATCH},
    {"solve_distances+relax_distances", 0, 0,
     [](Rig &r) {
         const motes_distance_pass pass = {r.distances,
                                           r.distance_parts,
                                           std::size(r.distances),
                                           nullptr,
                                           nullptr,
                                           r.link_bodies,
                                           step,
                                           false,
                                           false};
         r.k.solve_distances(&pass);
         r.k.relax_distances(&pass);
     }},
    {"cell_keys", 16, 0,
     [](Rig &r) {
         const motes_lattice lattice{8, {1, 32, 1024}, 0, 0x7fff};
         r.k.cell_keys(&lattice, r.state.x, n, r.numbers);
     }},
    {"within_ball", 12, 8,
     [](Rig &r) {
         const motes_ball ball{{0, 1, 0}, 0.5F};
         r.k.within_ball(&ball, r.state.x, {0, n}, r.numbers, r.out[0]);
     }},

    {"expire", 4, 0, [](Rig &r) { r.k.expire(r.expiries, n, 100000, 1200, r.found); }},
    {"age", 28, 0,
     [](Rig &r) {
         const motes_ageing ageing{r.births, r.expiries, r.out[0], r.shares, 100000, 1200};
         r.k.age(&ageing, n);
     }},
    {"random", 4, 0,
     [](Rig &r) {
         const motes_random_range draw{{1, 2}, 0, 1, -1, 2, nullptr};
         r.k.random(&draw, n, r.out[0]);
     }},
    {"pack", 32, 0, [](Rig &r) { r.k.pack(r.out, r.in, 4, n, r.sparse); }},
    {"hash", 32, 0, [](Rig &r) { r.k.hash(r.in, n, r.sparse); }},

    {"rewind", 48, 12, [](Rig &r) { r.k.rewind(&r.rewind, n, r.out); }},
    {"interleave", 24, 0, [](Rig &r) { r.k.interleave(r.in, 3, n, r.bytes(), 12); }},
    {"deinterleave", 24, 0, [](Rig &r) { r.k.deinterleave(r.bytes(), 12, 3, n, r.out); }},
    {"all_within", 4, 0, [](Rig &r) { r.k.all_within(r.bytes(), n, -99, 99); }},
    {"lifetimes", 20, 0,
     [](Rig &r) {
         const motes_lifetimes lives{{r.births, true}, {r.expiries, true}, each_one, 100000, 0,
                                     r.out[0],         r.out[1],           r.out[2]};
         r.k.lifetimes(&lives, n);
     }},
    {"curve", 8, 0,
     [](Rig &r) {
         static const motes_curve curve{4, {0, 0.2F, 0.7F, 1}, {0, 1, 0.8F, 0}};
         r.k.curve(&curve, r.shares, each_one, n, r.out[0]);
     }},
    {"orient", 32, 0,
     [](Rig &r) {
         const motes_spinning spinning{{each_radius, each_radius, each_radius, each_one},
                                       {{r.in[3], true}, {r.in[4], true}, {r.in[5], true}},
                                       r.shares};
         r.k.orient(&spinning, n, r.out);
     }},
    {"rgba8", 20, 0, [](Rig &r) { r.k.rgba8(r.in, n, r.out[0]); }},
    {"widen", 12, 12, [](Rig &r) { r.k.widen(&r.reach, r.state.x, each_radius, n); }},
    {"depth_keys", 16, 9,
     [](Rig &r) {
         r.k.depth_keys(r.state.x, {5, 5, 5}, n, r.out[0]);
     }},
    {"pick_rows", 40, 0,
     [](Rig &r) { r.k.pick_rows(r.bytes(), 16, r.order, n, r.bytes() + 16 * n); }},
    {"stream", 32, 0,
     [](Rig &r) {
         r.k.stream(r.bytes() + 16 * n, r.bytes(), 16 * n / MOTES_STREAM_LINE);
         r.k.end_stream();
     }},
    {"stream_points", 48, 12,
     [](Rig &r) {
         r.k.stream_points(&r.rewind, n, r.bytes());
         r.k.end_stream();
     }},
    {"translate", 24, 3,
     [](Rig &r) {
         r.k.translate(r.state.x, {step, step, step}, n);
     }},
    {"ease", 20, 0,
     [](Rig &r) {
         const motes_ease_batch batch{r.in[0],      r.in[1], r.in[2], {0.3F, 0.2F},
                                      {0.5F, 0.1F}, 0,       false};
         r.k.ease(&batch, n, r.out[0], r.out[1]);
     }},
};

void time_kernel(benchmark::State &state, const Kernel &kernel, Rig &rig) {
    for ([[maybe_unused]] auto iteration : state) {
        kernel.call(rig);
    }
    const int64_t items = state.iterations() * kernel.items;
    state.SetItemsProcessed(items);
    report_work(state, double(items) * kernel.bytes, double(items) * kernel.flops, 1);
    state.counters.erase("of_memory_limit"); // a batch stays in the cache
}

} // namespace

void add_kernels() {
    for (const Kernel &kernel : kernels) {
        for (motes_isa isa : isas()) {
            add(std::string("kernel/") + kernel.name + "/" + motes_isa_name(isa),
                [=](benchmark::State &state) { time_kernel(state, kernel, kept<Rig>(isa)); })
                ->Unit(benchmark::kNanosecond);
        }
    }
}

} // namespace bench
