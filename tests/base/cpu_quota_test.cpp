#include "support/catch.hpp"

#ifdef __linux__

extern "C" {
#include "base/host/cpu_quota.h"
}

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

namespace {

// A folder that stands for the root of a machine with 16 CPUs.
class MockSystem {
  public:
    MockSystem(const std::string &groups, const std::string &mounts) {
        REQUIRE(mkdtemp(root.data()) != nullptr);
        write("/proc/self/cgroup", groups);
        write("/proc/self/mountinfo", "22 1 8:1 / / rw shared:1 - ext4 /dev/sda1 rw\n" + mounts);
    }
    MockSystem(const MockSystem &) = delete;
    ~MockSystem() {
        std::error_code ignored;
        std::filesystem::remove_all(root, ignored);
    }

    void write(const std::string &path, const std::string &text) const {
        std::filesystem::create_directories(std::filesystem::path(root + path).parent_path());
        std::ofstream(root + path) << text;
    }
    void write_v1_quota(const std::string &folder, const std::string &quota) const {
        write(folder + "/cpu.cfs_quota_us", quota + "\n");
        write(folder + "/cpu.cfs_period_us", "100000\n");
    }
    uint32_t cpus() const {
        return motes_cpus_within_quota(root.c_str(), 16);
    }

  private:
    std::string root = std::filesystem::temp_directory_path() / "motes-cgroup-XXXXXX";
};

const char *const v2_mount = "30 22 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw\n";

} // namespace

TEST_CASE("cpu.max caps the CPUs, rounded up") {
    auto [text, expected] = GENERATE(table<std::string, uint32_t>({
        {"200000 100000\n", 2},
        {"200001 100000\n", 3},
        {"1000 100000\n", 1},
        {"200000 50000\n", 4},
        {"6400000 100000\n", 16},
        {"99999999999999999999999 1\n", 16},
        {"max 100000\n", 16},
        {"200000 0\n", 16},
        {"200000\n", 16},
        {"", 16},
    }));
    CAPTURE(text);
    MockSystem system("0::/\n", v2_mount);
    system.write("/sys/fs/cgroup/cpu.max", text);
    CHECK(system.cpus() == expected);
}

TEST_CASE("the smallest quota of a group and its parents applies") {
    MockSystem system("0::/farm/job:7/task\n", v2_mount);
    system.write("/sys/fs/cpu.max", "100000 100000\n");
    system.write("/sys/fs/cgroup/other/cpu.max", "100000 100000\n");
    CHECK(system.cpus() == 16);
    system.write("/sys/fs/cgroup/farm/job:7/task/cpu.max", "800000 100000\n");
    CHECK(system.cpus() == 8);
    system.write("/sys/fs/cgroup/farm/job:7/cpu.max", "max 100000\n");
    system.write("/sys/fs/cgroup/farm/cpu.max", "300000 100000\n");
    CHECK(system.cpus() == 3);
}

TEST_CASE("version 1 is read from the cpu controller alone") {
    MockSystem system("5:cpuset:/pinned\n4:cpu,cpuacct:/farm/job\n0::/\n",
                      "31 22 0:27 / /cg/cpuset rw - cgroup cgroup rw,cpuset\n"
                      "32 22 0:28 / /cg/cpu,cpuacct rw - cgroup cgroup rw,cpuacct,cpu\n"
                      "33 22 0:29 / /cg/unified rw - cgroup2 cgroup2 rw\n");
    system.write_v1_quota("/cg/cpuset/farm/job", "100000");
    system.write_v1_quota("/cg/cpu,cpuacct/pinned", "100000");
    system.write_v1_quota("/cg/cpu,cpuacct/farm/job", "-1");
    CHECK(system.cpus() == 16);
    system.write_v1_quota("/cg/cpu,cpuacct/farm", "250000");
    CHECK(system.cpus() == 3);
}

TEST_CASE("a container may mount only its own group, at a path with a space") {
    MockSystem system("4:cpu:/docker/abc/job\n",
                      "31 22 0:28 /docker/ab /other ro - cgroup cgroup rw,cpu\n"
                      "32 22 0:28 /docker/abc /control\\040groups ro - cgroup cgroup rw,cpu\n");
    system.write_v1_quota("/other", "100000");
    system.write_v1_quota("/control groups", "400000");
    CHECK(system.cpus() == 4);
    system.write_v1_quota("/control groups/job", "200000");
    CHECK(system.cpus() == 2);
}

TEST_CASE("missing or malformed lists leave the count alone") {
    CHECK(motes_cpus_within_quota("/no/such/root", 16) == 16);
    MockSystem system("\n:\n0::/\n", " - \n1 - cgroup\n1 2 - cgroup2\n" + std::string(9000, 'x'));
    CHECK(system.cpus() == 16);
}

#endif
