// Writing one frame in each uncompressed format, against a plain write of the same bytes from
// memory. Both make a new file in the temporary folder, and neither waits for the disk.
#include "suite.hpp"

#include <motes/io/writer.h>

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <vector>

namespace {

namespace fs = std::filesystem;

struct Content {
    const char *name, *attributes;
    motes_up_axis up;
    double unit;
};
constexpr Content contents[] = {{"basic", "velocity,id", MOTES_UP_Y, 1},
                                {"full", nullptr, MOTES_UP_Z, 0.01}};

class Frame {
  public:
    Frame(const std::string &format, const Content &content, int threads)
        : path(fs::temp_directory_path() /
               ("motes-bench-" + std::to_string(getpid()) + "." + format)),
          world(bench::cache, threads) {
        motes_writer_def def;
        motes_writer_def_init(&def, sizeof def);
        def.pattern = path.c_str();
        def.attributes = content.attributes;
        def.up = content.up;
        def.unit = content.unit;
        bench::require(motes_writer_create(&def, &writer));
        write();
        size = fs::file_size(path);
    }
    Frame(const Frame &) = delete;
    ~Frame() {
        motes_writer_destroy(writer);
        unlink(path.c_str());
    }

    void write() const {
        bench::require(motes_writer_write(writer, world.get(), 1, 0.5));
    }

    const std::vector<char> &bytes() {
        if (copy.empty()) {
            copy.resize(size);
            std::ifstream(path, std::ios::binary)
                .read(copy.data(), static_cast<std::streamsize>(size));
        }
        return copy;
    }

    fs::path path;
    size_t size = 0;

  private:
    bench::World world;
    motes_writer *writer = nullptr;
    std::vector<char> copy;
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

template <typename Write>
void time_writing(benchmark::State &state, const Frame &frame, int threads, Write write) {
    for ([[maybe_unused]] auto iteration : state) {
        state.PauseTiming();
        fs::remove(frame.path);
        state.ResumeTiming();
        write();
    }
    state.SetItemsProcessed(state.iterations() * static_cast<int64_t>(bench::cache.particles()));
    bench::report_work(state, double(state.iterations()) * double(frame.size), 0, threads);
}

void add_format(const std::string &format, const Content &content) {
    const std::string name = "write/" + format + "/" + content.name;
    bench::add(name + "/plain", [=](benchmark::State &state) {
        auto &frame = bench::kept<Frame>(format, content, 1);
        const std::vector<char> &bytes = frame.bytes();
        time_writing(state, frame, 1, [&] { write_plainly(frame.path, bytes); });
    });
    for (int threads : bench::thread_counts()) {
        bench::add(name + "/motes" + bench::on(threads), [=](benchmark::State &state) {
            const auto &frame = bench::kept<Frame>(format, content, threads);
            time_writing(state, frame, threads, [&] { frame.write(); });
        });
    }
}

} // namespace

void bench::add_writers() {
    for (const char *format : {"usdc", "bgeo", "vtu", "npy", "ply"}) {
        for (const Content &content : contents) {
            add_format(format, content);
        }
    }
}
