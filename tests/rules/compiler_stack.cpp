// The compiler of rules recurses. This is built only where stack_test.cpp is, in optimised builds.
#include "rules/language.hpp"

#include <algorithm>
#include <memory>
#include <pthread.h>

using namespace language;

namespace {

struct Compilation {
    Desk desk;
    std::string text;
    motes_status status = MOTES_OK;
    uintptr_t top = 0;
};

size_t stack_to_compile(const std::string &text, motes_status expected) {
    constexpr size_t size = 1 << 20, page = 1 << 16;
    constexpr char paint = 0x5a;
    std::vector<char> stack(size + page, paint);
    void *base = stack.data();
    size_t room = stack.size();
    Compilation job;
    job.text = text;
    const auto work = [](void *argument) -> void * {
        auto &given = *static_cast<Compilation *>(argument);
        given.top = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
        given.status = given.desk.compile(given.text);
        return nullptr;
    };
    pthread_attr_t attributes;
    pthread_t thread{};
    REQUIRE(pthread_attr_init(&attributes) == 0);
    REQUIRE(pthread_attr_setstack(&attributes, std::align(page, size, base, room), size) == 0);
    REQUIRE(pthread_create(&thread, &attributes, work, &job) == 0);
    pthread_join(thread, nullptr);
    pthread_attr_destroy(&attributes);
    CHECK(job.status == expected);
    const auto lowest = std::find_if(stack.begin(), stack.end(), [](char c) { return c != paint; });
    return job.top - reinterpret_cast<uintptr_t>(&*lowest);
}

} // namespace

TEST_CASE("the deepest rules compile within 256 KiB of stack") {
    constexpr size_t promised = 256 << 10;
    const std::string core = "curl_noise(position, x).x + noise(position, x)";
    const auto nested = [](const char *opening, int count, const std::string &inner) {
        return "y = " + repeated(opening, count) + inner + repeated(")", count);
    };
    CHECK(stack_to_compile(nested("sin(", 59, core), MOTES_OK) < promised);
    CHECK(stack_to_compile(nested("sin(", 61, "lenght"), MOTES_ERROR_ARGUMENT) < promised);
    // Each operator binds more tightly than the last, so all of them wait for the call.
    const char *ladder = "1 || 1 ^^ 1 && 1 | 1 ^ 1 & 1 == 1 < 1 << 1 + 1 * sin(";
    CHECK(stack_to_compile(nested(ladder, 61, core), MOTES_ERROR_ARGUMENT) < promised);
    std::string chain = "float f0() { return " + core + "; }";
    for (int i = 0; i < 28; i++) {
        chain += "float f" + std::to_string(i + 1) + "() { return f" + std::to_string(i) + "(); }";
    }
    CHECK(stack_to_compile(chain + "y = f28()", MOTES_OK) < promised);
    CHECK(stack_to_compile(repeated("for (int i = 0; i < 1; i++)", 59) + "y = " + core, MOTES_OK) <
          promised);
}
