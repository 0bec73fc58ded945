// Writing one frame in each uncompressed format, against a plain write of the same bytes from
// memory. Both make a new file in the temporary folder, and neither waits for the disk.
#include "workloads.hpp"

#include <motes/io/writer.h>

#include <benchmark/benchmark.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <vector>

namespace {

namespace fs = std::filesystem;

constexpr bench::Workload cache{"cache", 2000000, 2, nullptr, nullptr};

struct Content {
    const char *name, *attributes;
    motes_up_axis up;
    double unit;
    int threads;
};
constexpr Content contents[] = {{"basic", "velocity,id", MOTES_UP_Y, 1, 2},
                                {"full", nullptr, MOTES_UP_Z, 0.01, 2},
                                {"basic/threads:1", "velocity,id", MOTES_UP_Y, 1, 1},
                                {"full/threads:1", nullptr, MOTES_UP_Z, 0.01, 1}};

class Frame {
  public:
    Frame(const std::string &format, const Content &content)
        : path(fs::temp_directory_path() /
               ("motes-bench-" + std::to_string(getpid()) + "." + format)),
          world(cache, content.threads, "") {
        motes_writer_def def;
        motes_writer_def_init(&def, sizeof def);
        def.pattern = path.c_str();
        def.attributes = content.attributes;
        def.up = content.up;
        def.unit = content.unit;
        bench::require(motes_writer_create(&def, &writer));
    }
    Frame(const Frame &) = delete;
    ~Frame() {
        motes_writer_destroy(writer);
        unlink(path.c_str());
    }

    void write() const {
        bench::require(motes_writer_write(writer, world.get(), 1, 0.5));
    }

    fs::path path;

  private:
    bench::World world;
    motes_writer *writer = nullptr;
};

void write_plainly(const fs::path &path, const std::vector<char> &bytes) {
    const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL, 0600);
#ifdef __linux__ // the hint that motes gives too
    (void)fallocate(file, FALLOC_FL_KEEP_SIZE, 0, static_cast<off_t>(bytes.size()));
#endif
    constexpr size_t piece = 256 * 1024; // one huge write is slower
    bool written = true;
    for (size_t done = 0; written && done < bytes.size(); done += piece) {
        const size_t size = std::min(piece, bytes.size() - done);
        written = write(file, bytes.data() + done, size) == static_cast<ssize_t>(size);
    }
    if (close(file) != 0 || !written) {
        throw std::runtime_error("cannot write " + path.string());
    }
}

void time_writing(benchmark::State &state, const std::string &format, const Content &content,
                  bool plainly) {
    const Frame frame(format, content);
    frame.write();
    std::vector<char> bytes(fs::file_size(frame.path));
    std::ifstream(frame.path, std::ios::binary)
        .read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    for ([[maybe_unused]] auto iteration : state) {
        state.PauseTiming();
        fs::remove(frame.path);
        state.ResumeTiming();
        plainly ? write_plainly(frame.path, bytes) : frame.write();
    }
    state.SetItemsProcessed(state.iterations() * static_cast<int64_t>(bytes.size()));
}

bool add_all() {
    for (const std::string format : {"usdc", "bgeo", "vtu", "npy", "ply"}) {
        for (const Content &content : contents) {
            for (const bool plainly : {false, true}) {
                const std::string name =
                    "write/" + format + "/" + content.name + (plainly ? "/plain" : "/motes");
                benchmark::RegisterBenchmark(name.c_str(), time_writing, format, content, plainly)
                    ->UseRealTime()
                    ->Unit(benchmark::kMillisecond);
            }
        }
    }
    return true;
}

[[maybe_unused]] const bool added = add_all();

} // namespace
