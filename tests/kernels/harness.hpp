// Runs a kernel from every table on the same input, and compares it with the reference bit for bit.
#ifndef MOTES_TESTS_KERNELS_HARNESS_HPP
#define MOTES_TESTS_KERNELS_HARNESS_HPP

#include "support/catch.hpp"

extern "C" {
#include "kernels/table.h"
}

#include <array>
#include <cfloat>
#include <cmath>
#include <deque>
#include <functional>
#include <random>
#include <vector>

// Seeded inputs for one run of a kernel, and everything that it should have written.
class Bench {
  public:
    Bench(const motes_kernels *table, uint32_t lanes, bool with_edges)
        : kernels(table), count(lanes), edges(with_edges), random_(lanes * 2 + with_edges + 1) {}

    const motes_kernels *const kernels;
    const uint32_t count;
    const bool edges; // mix in zeros, subnormals, infinities and NaN

    uint32_t word() {
        return static_cast<uint32_t>(random_());
    }
    float between(float min, float max) {
        return min + (max - min) * static_cast<float>(word() >> 8) / 16777216.0F;
    }
    motes_vec3 point(float reach) {
        return {between(-reach, reach), between(-reach, reach), between(-reach, reach)};
    }
    motes_vec3 direction() {
        motes_vec3 v = point(1);
        float length = std::sqrt(v.x * v.x + v.y * v.y + v.z * v.z);
        return {v.x / length, v.y / length, v.z / length};
    }

    // A padded column. Values that the world never lets through are left out of a `tame` one.
    float *floats(float min, float max, bool tame = false) {
        static const float odd[] = {0.0F, -0.0F, 1e-42F, -FLT_MIN, 1e-13F, 3e38F, -INFINITY, NAN};
        Column &column = add(false);
        for (uint32_t i = 0; i < motes_padded(count); i++) {
            bool special = edges && word() % 6 == 0;
            column.values[i] = !special ? between(min, max) : tame ? min : odd[word() % 8];
        }
        return column.values.data();
    }
    float *words(const std::function<uint32_t()> &next) {
        Column &column = add(true);
        for (uint32_t i = 0; i < motes_padded(count); i++) {
            motes_set_word(column.values.data(), i, next());
        }
        return column.values.data();
    }
    motes_lanes lanes(float min, float max, bool tame = false) {
        return {floats(min, max, tame), count % 3 != 1};
    }
    std::array<float *, 3> vectors(float reach) {
        return {floats(-reach, reach), floats(-reach, reach), floats(-reach, reach)};
    }
    motes_state state(float reach = 4, float speed = 20) {
        motes_state made;
        for (int axis = 0; axis < 3; axis++) {
            made.x[axis] = floats(-reach, reach);
            made.v[axis] = floats(-speed, speed);
            made.start[axis] = floats(-reach, reach);
        }
        return made;
    }
    // One bit in four is set, or none.
    uint64_t *mask(bool clear = false) {
        std::vector<uint64_t> &mask = masks_.emplace_back(motes_mask_words(count) + 1);
        for (uint32_t i = 0; !clear && i < count; i++) {
            mask[i / 64] |= static_cast<uint64_t>(word() % 4 == 0) << (i % 64);
        }
        return mask.data();
    }

    void note(uint64_t value) {
        noted_.push_back(value);
    }
    void note(const float *values, uint32_t length, bool integers = false) {
        for (uint32_t i = 0; i < length; i++) {
            note(!integers && std::isnan(values[i]) ? 0x7fc00000U : motes_word_at(values, i));
        }
    }
    // For lanes whose contents a kernel leaves open.
    void ignore_from(float *column, uint32_t first) const {
        std::fill(column + first, column + count, 0.0F);
    }

    std::vector<uint64_t> results() {
        for (const Column &column : columns_) {
            note(column.values.data(), count, column.integers);
            REQUIRE(column.values[motes_padded(count)] == guard);
        }
        for (const std::vector<uint64_t> &mask : masks_) {
            noted_.insert(noted_.end(), mask.begin(), mask.end());
        }
        return noted_;
    }

  private:
    static constexpr float guard = 12345.5F;
    struct Column {
        std::vector<float> values;
        bool integers;
    };
    Column &add(bool integers) {
        return columns_.emplace_back(
            Column{std::vector<float>(motes_padded(count) + 1, guard), integers});
    }

    std::mt19937 random_;
    std::deque<Column> columns_;
    std::deque<std::vector<uint64_t>> masks_;
    std::vector<uint64_t> noted_;
};

// Each entry of the table has one of these, which table_test.cpp runs.
#define TEST_KERNEL(name) void test_##name()
#define DECLARE_KERNEL_TEST(name) TEST_KERNEL(name);
MOTES_EACH_KERNEL(DECLARE_KERNEL_TEST)

// For a kernel that needs the inputs of another's test. It is still the only one that varies.
#define TEST_KERNEL_LIKE(name, other)                                                              \
    TEST_KERNEL(name) {                                                                            \
        test_##other();                                                                            \
    }

constexpr motes_isa vector_isas[] = {MOTES_ISA_SSE2, MOTES_ISA_AVX2, MOTES_ISA_AVX512,
                                     MOTES_ISA_NEON};

inline motes_kernels whole_table(motes_isa isa) {
    return *motes_kernels_for(isa);
}
inline motes_kernels (*table_under_test)(motes_isa) = whole_table;

inline void compare_with_reference(const std::function<void(Bench &)> &run) {
    std::vector<uint32_t> counts = {63, 64, 65, 131, 255, 256};
    for (uint32_t count = 0; count <= 3 * 8 + 1; count++) {
        counts.push_back(count);
    }
    for (uint32_t count : counts) {
        for (bool edges : {false, true}) {
            Bench reference(motes_kernels_for(MOTES_ISA_SCALAR), count, edges);
            run(reference);
            std::vector<uint64_t> expected = reference.results();
            for (motes_isa isa : vector_isas) {
                if (!motes_kernels_for(isa)) {
                    continue;
                }
                const motes_kernels table = table_under_test(isa);
                Bench bench(&table, count, edges);
                run(bench);
                std::vector<uint64_t> found = bench.results();
                INFO(motes_isa_name(isa)
                     << ", " << count << " lanes" << (edges ? " with edge values" : ""));
                REQUIRE(found.size() == expected.size());
                auto differs = std::mismatch(found.begin(), found.end(), expected.begin()).first;
                REQUIRE(differs - found.begin() == found.end() - found.begin());
            }
        }
    }
}

#endif
