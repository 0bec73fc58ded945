// motes::io inside a host that is short of memory, or has set a locale.
#include "io/scratch.hpp"

#include <motes/io/checkpoint.h>
#include <motes/io/mesh.h>
#include <motes/io/writer.h>

#include <cerrno>
#include <clocale>
#include <functional>
#include <map>
#include <set>

namespace {

// The linker sends motes' own calls here, but not those inside libyaml, libpng or zlib.
struct Ledger {
    long allowed = -1; // allocations until one fails
    long calls = 0;
    std::set<void *> held;
};
thread_local Ledger *ledger;

bool is_refused() {
    return ledger && ledger->calls++ == ledger->allowed;
}

void *note(void *gone, void *given) {
    if (ledger) {
        ledger->held.erase(gone);
        ledger->held.insert(given);
        ledger->held.erase(nullptr);
    }
    return given;
}

} // namespace

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names
extern "C" {
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t size);
int __real_posix_memalign(void **memory, size_t alignment, size_t size);
void __real_free(void *memory);

void *__wrap_malloc(size_t size) {
    return is_refused() ? nullptr : note(nullptr, __real_malloc(size));
}
void *__wrap_calloc(size_t count, size_t size) {
    return is_refused() ? nullptr : note(nullptr, __real_calloc(count, size));
}
void *__wrap_realloc(void *memory, size_t size) {
    return is_refused() ? nullptr : note(memory, __real_realloc(memory, size));
}
int __wrap_posix_memalign(void **memory, size_t alignment, size_t size) {
    const int error = is_refused() ? ENOMEM : __real_posix_memalign(memory, alignment, size);
    note(nullptr, error ? nullptr : *memory);
    return error;
}
void __wrap_free(void *memory) {
    note(memory, nullptr);
    __real_free(memory);
}
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

namespace {

using Files = std::map<std::string, std::string>;

const Files &inputs() {
    static const Files files = {
        {"l.obj", "v 2.5 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2.5 0 0\nf 1 2 3 4 5 6\n"},
        {"p.ply", "ply\nformat ASCII 1.0\nelement VERTICES 2\nproperty float x\nproperty float y\n"
                  "property float z\nproperty INT radius\nend_header\n0.5 1 0 1\n1.5 2 1 1\n"},
        {"f.fga",
         "2,2,2, -1,-1,-1, 1,1,1, 0.5,0,0, 0,0,0, 0,0,0, 0,0,0, 0,0,0, 0,0,0, 0,0,0, 0,0,0"},
        {"s.yaml", "motes: 1\ntime: {step_rate: 2.5}\n"
                   "origin: [0.5, 0, 0]\npreview: {width: 8, height: 8}\n"
                   "camera: {position: [0, 1, 9], target: [0, 0, 0]}\n"
                   "emitters: [{name: e, shape: {type: points, file: p.ply}, life: .Inf}]\n"
                   "forces: [{type: vector_grid, file: f.fga, strength: 1.5e1}]\n"
                   "colliders: [{type: mesh, file: l.obj,\n"
                   "  rotation: {keys: [[0, [0, 0, 0]], [0.5, [0, 200.5, 0]]]}}]\n"
                   "links: [{type: chain, emitter: e, count: 3}]\n"}};
    return files;
}

void insist(const std::function<motes_status()> &call) {
    motes_status status = call();
    if (status == MOTES_ERROR_MEMORY) {
        CHECK_THAT(motes_error_message(), ContainsSubstring("out of memory"));
        status = call();
    }
    INFO(motes_error_message());
    REQUIRE(status == MOTES_OK);
}

void write_and_read(const Scratch &scratch, const motes_scene *scene, const motes_world *world,
                    const std::string &extension) {
    const std::string pattern = scratch / ("f.#." + extension);
    motes_writer_def def;
    motes_writer_def_init(&def, sizeof def);
    def.pattern = pattern.c_str();
    def.scene = scene;
    def.unit = 0.01;
    def.fps = {24000, 1001};
    motes_writer *writer = nullptr;
    insist([&] { return motes_writer_create(&def, &writer); });
    insist([&] { return motes_writer_write(writer, world, 1, 0.5); });
    insist([&] { return motes_writer_write_index(writer); });
    motes_writer_destroy(writer);
    if (extension == "ply" || extension == "npy" || extension == "bgeo.gz") {
        motes_mesh_file *file = nullptr;
        insist(
            [&] { return motes_mesh_file_load((scratch / ("f.1." + extension)).c_str(), &file); });
        CHECK(file->point_count == 5);
        motes_mesh_file_destroy(file);
    }
}

// Gives every file that is left, so a temporary one would show too.
Files use_everything() {
    const Scratch scratch;
    for (const auto &[name, text] : inputs()) {
        std::ofstream(scratch / name) << text;
    }
    const char *override = "emitters.e.speed=0.25";
    motes_scene *scene = nullptr;
    insist([&] { return motes_scene_load((scratch / "s.yaml").c_str(), &override, 1, &scene); });
    motes_world_def host;
    motes_world_def_init(&host, sizeof host);
    host.threads = 1;
    motes_world *world = nullptr;
    insist([&] { return motes_scene_create_world(scene, &host, &world); });
    const std::string checkpoint = scratch / "state";
    insist([&] { return motes_checkpoint_save(checkpoint.c_str(), scene, &host, world); });
    motes_world_destroy(world);
    insist([&] { return motes_checkpoint_load(checkpoint.c_str(), scene, &host, &world); });
    REQUIRE(motes_world_step(world, 3) == MOTES_OK);
    for (const char *extension : {"usdc", "bgeo.gz", "vtu", "npy", "ply", "png"}) {
        write_and_read(scratch, scene, world, extension);
    }
    motes_world_destroy(world);
    motes_scene_destroy(scene);

    Files files;
    for (const auto &entry : std::filesystem::directory_iterator(scratch.folder)) {
        files[entry.path().filename()] = read_file(entry.path());
    }
    return files;
}

Files use_everything(Ledger &counted) {
    const std::unique_ptr<Ledger, void (*)(Ledger *)> scope(ledger = &counted,
                                                            [](Ledger *) { ledger = nullptr; });
    return use_everything();
}

} // namespace

TEST_CASE("each allocation of motes::io can fail: an error, no leak, and the same files after") {
    Ledger roomy;
    const Files expected = use_everything(roomy);
    CHECK(roomy.calls > 50);
    for (long allowed = 0; allowed < roomy.calls; allowed++) {
        CAPTURE(allowed);
        Ledger tight{allowed, 0, {}};
        for (const auto &[name, bytes] : use_everything(tight)) {
            CAPTURE(name);
            CHECK((expected.count(name) && expected.at(name) == bytes));
        }
        CHECK(tight.held.empty());
    }
}

TEST_CASE("a host's locale changes nothing that is read or written") {
    const Files expected = use_everything();
    setenv("LOCPATH", MOTES_LOCALES, 1);
    const std::unique_ptr<char, void (*)(char *)> scope(
        std::setlocale(LC_ALL, "tr_TR"), [](char *) { (void)std::setlocale(LC_ALL, "C"); });
    unsetenv("LOCPATH");
    if (!scope) {
        WARN("Skipped: localedef could not make the Turkish locale");
        return;
    }
    REQUIRE(std::to_string(0.5).at(1) == ',');
    CHECK((use_everything() == expected));
}
