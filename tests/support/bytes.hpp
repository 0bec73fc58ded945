// Snapshots and logs, kept in memory.
#ifndef MOTES_TESTS_SUPPORT_BYTES_HPP
#define MOTES_TESTS_SUPPORT_BYTES_HPP

#include "support/sim.hpp"

#include <fstream>
#include <string>

// A motes_sink's function, for a std::string.
inline int append(void *user, const void *bytes, size_t size) {
    static_cast<std::string *>(user)->append(static_cast<const char *>(bytes), size);
    return 0;
}

inline std::string saved(const motes_world *world) {
    std::string bytes(motes_snapshot_size(world), '?');
    ok(motes_snapshot_save(world, bytes.data(), bytes.size(), nullptr));
    return bytes;
}

inline std::string data_file(const std::string &name) {
    std::ifstream file(MOTES_SOURCE_DIR "/tests/data/" + name, std::ios::binary);
    REQUIRE(file.is_open());
    return {std::istreambuf_iterator<char>(file), {}};
}

#endif
