#include "kernels/harness.hpp"

#include <algorithm>

TEST_KERNEL(cell_keys) {
    compare_with_reference([](Bench &b) {
        const float *position[3] = {b.floats(-9, 9), b.floats(-9, 9), b.floats(-9, 9)};
        motes_lattice lattice = {1.7F, {1, 37, 1201}, b.word(), 0xffff};
        std::vector<uint32_t> words(b.count + MOTES_GROUP);
        b.kernels->cell_keys(&lattice, position, b.count, words.data());
        std::for_each_n(words.begin(), b.count, [&](uint32_t key) { b.note(key); });

        motes_ball ball = {{1, 2, -1}, 70};
        std::vector<float> squares(words.size());
        uint32_t found =
            b.kernels->within_ball(&ball, position, {0, b.count}, words.data(), squares.data());
        std::for_each_n(words.begin(), found, [&](uint32_t place) { b.note(place); });
        b.note(squares.data(), found);
    });
}
TEST_KERNEL_LIKE(within_ball, cell_keys)
