// Opening what release 0.1.0 stored, for every scene of its gallery.
//
// make_fixtures, beside this file, wrote tests/data/gallery_v1 with that release's own command and
// scenes. For each there is the snapshot from a checkpoint, a replay log, and the text of
// report.hpp that 0.1.0 gives for the snapshot and for the log before its first frame.
#include "persist/report.hpp"
#include "support/bytes.hpp"
#include "support/heap.hpp"

#include <cstring>
#include <iomanip>

namespace {

std::string gallery_scene() {
    return std::string("gallery_v1/") + GENERATE("cloth", "debris", "doorway", "fireworks", "flock",
                                                 "fountain", "rain", "sand", "smoke", "sparks");
}

// The lines of a report that are about defs, without the counts of particles.
std::string defs_in(const std::string &report) {
    std::istringstream lines(report.substr(report.find("time ")));
    std::string defs;
    for (std::string line; std::getline(lines, line);) {
        defs += line.substr(0, line.find(" particles")) + '\n';
    }
    return defs;
}

// Plays until the end or an error, and returns the number of frames that were begun.
int play_log(motes_replay *replay, motes_status &status) {
    int frames = 0;
    for (status = MOTES_OK; status == MOTES_OK && !motes_replay_finished(replay); frames++) {
        status = motes_replay_next(replay, nullptr, nullptr);
    }
    return frames;
}

} // namespace

TEST_CASE("a gallery snapshot of 0.1.0 opens whole, and steps on") {
    const std::string scene = gallery_scene(), bytes = data_file(scene + ".snapshot");
    CAPTURE(scene);
    Sim sim, copy;
    ok(motes_snapshot_restore(sim, bytes.data(), bytes.size()));
    CHECK(report(sim) == data_file(scene + ".snapshot.txt"));

    const std::string resaved = saved(sim);
    const uint64_t hash = sim.hash();
    ok(motes_snapshot_restore(copy, resaved.data(), resaved.size()));
    sim.step(10);
    copy.step(10);
    CHECK(sim.hash() != hash);
    CHECK(sim.stats().particles > 0);
    CHECK((saved(copy) == saved(sim)));
}

TEST_CASE("a gallery log of 0.1.0 gives its defs, and plays to its end", "[bits]") {
    const std::string scene = gallery_scene(), log = data_file(scene + ".log");
    CAPTURE(scene);
    motes_replay *replay = nullptr;
    ok(motes_replay_create(log.data(), log.size(), nullptr, &replay));
    CHECK(defs_in(report(motes_replay_world(replay))) == defs_in(data_file(scene + ".log.txt")));
    motes_status status = MOTES_OK;
    CHECK(play_log(replay, status) == 12);

    // The changelog lists the corrections that these scenes meet.
    const std::string corrected = "cloth debris doorway flock rain sand";
    if (corrected.find(scene.substr(scene.find('/') + 1)) == std::string::npos) {
        CHECK(status == MOTES_OK);
    } else {
        uint64_t recorded = 0;
        std::memcpy(&recorded, &log[log.size() - 12], sizeof recorded);
        std::ostringstream words;
        words << "the recording had " << std::hex << std::setw(16) << std::setfill('0') << recorded;
        CHECK(status == MOTES_ERROR_STATE);
        CHECK_THAT(motes_error_message(), ContainsSubstring(words.str()));
    }
    motes_replay_destroy(replay);
}

TEST_CASE("a parent from 0.1.0 gets the odometer that its child's density needs") {
    const std::string bytes = data_file("trail_v1.snapshot");
    Sim sim;
    ok(motes_snapshot_restore(sim, bytes.data(), bytes.size()));
    const uint64_t born = sim.stats().born;
    sim.step(60);
    // Two parents go 5 m each, and leave 10 children a metre.
    CHECK(static_cast<double>(sim.stats().born - born) == Approx(100).margin(2));
}

TEST_CASE("a cut log of 0.1.0 plays up to the cut, and says where that is") {
    const std::string log = data_file("gallery_v1/fountain.log");
    const size_t last_record = log.size() - 36;
    motes_replay *replay = nullptr;
    ok(motes_replay_create(log.data(), log.size() - 1, nullptr, &replay));
    motes_status status = MOTES_OK;
    CHECK(play_log(replay, status) == 12);
    CHECK(status == MOTES_ERROR_FORMAT);
    CHECK_THAT(motes_error_message(), ContainsSubstring("at byte " + std::to_string(last_record)));
    motes_replay_destroy(replay);
}

TEST_CASE("a migration that runs out of memory changes nothing") {
    const std::string bytes = data_file("snapshot_v1.bin");
    Heap heap;
    Sim sim(heap.world());
    const std::string before = saved(sim);
    const size_t held = heap.held;
    long failures = 0;
    for (heap.allowed = heap.calls;
         motes_snapshot_restore(sim, bytes.data(), bytes.size()) == MOTES_ERROR_MEMORY;
         heap.allowed = heap.calls + ++failures) {
        REQUIRE((saved(sim) == before));
        REQUIRE(heap.held == held);
    }
    CHECK(failures > 5);
    CHECK(sim.stats().time == 0.5);
}
