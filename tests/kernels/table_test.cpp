// The table as a whole. A kernel with no TEST_KERNEL fails to link here.
#include "kernels/harness.hpp"

#include <set>

namespace {

// Runs a kernel's test with tables in which only that entry differs from the reference, and checks
// that it was called for every instruction set.
template <auto entry>
void test_alone(void (*test)()) {
    static const motes_kernels *real;
    static std::set<motes_isa> called;
    table_under_test = [](motes_isa isa) {
        real = motes_kernels_for(isa);
        motes_kernels table = *motes_kernels_for(MOTES_ISA_SCALAR);
        table.*entry = [](auto... arguments) {
            called.insert(real->isa);
            return (real->*entry)(arguments...);
        };
        return table;
    };
    const struct Restore {
        ~Restore() {
            table_under_test = whole_table;
        }
    } restore;
    test();
    for (motes_isa isa : vector_isas) {
        CHECK(called.count(isa) == (motes_kernels_for(isa) ? 1 : 0));
    }
}

#define COUNT_ENTRY(name) sizeof motes_kernels::name,
constexpr size_t entries[] = {MOTES_EACH_KERNEL(COUNT_ENTRY)};
static_assert(sizeof(motes_kernels) ==
                  offsetof(motes_kernels, fly) + std::size(entries) * entries[0],
              "MOTES_EACH_KERNEL must list every entry of motes_kernels");

} // namespace

#define RUN_KERNEL_TEST(name)                                                                      \
    TEST_CASE("the kernel " #name " matches the reference") {                                      \
        test_alone<&motes_kernels::name>(test_##name);                                             \
    }
MOTES_EACH_KERNEL(RUN_KERNEL_TEST)

TEST_CASE("dispatch offers the reference, picks the best, and refuses the rest") {
    CHECK(motes_isa_available(MOTES_ISA_SCALAR));
    CHECK(motes_kernels_for(MOTES_ISA_AUTO)->isa == motes_isa_best());
#ifdef __x86_64__
    const bool has_avx2 = __builtin_cpu_supports("avx2");
    const bool has_avx512 = __builtin_cpu_supports("avx512vbmi2");
    CHECK(motes_isa_available(MOTES_ISA_AVX2) == has_avx2);
    CHECK(motes_isa_best() == (has_avx512 ? MOTES_ISA_AVX512
                               : has_avx2 ? MOTES_ISA_AVX2
                                          : MOTES_ISA_SSE2));
    CHECK(!motes_isa_available(MOTES_ISA_NEON));
#elif defined(__aarch64__)
    CHECK(motes_isa_best() == MOTES_ISA_NEON);
    CHECK(!motes_isa_available(MOTES_ISA_AVX2));
#endif
}

TEST_CASE("no table fuses a multiply and an add") {
    compare_with_reference([](Bench &b) {
        const float a = 1 + 0x1p-12F;
        motes_state state = b.state();
        std::fill_n(state.x[0], b.count, -(1 + 0x1p-11F));
        std::fill_n(state.v[0], b.count, a);
        b.kernels->drift(&state, {&a, false}, b.count);
        REQUIRE(std::count(state.x[0], state.x[0] + b.count, 0.0F) == b.count);
    });
}
