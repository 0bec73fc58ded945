#include "kernels/harness.hpp"

#include <algorithm>

TEST_CASE("recalling impulses") {
    compare_with_reference([](Bench &b) {
        constexpr uint32_t bodies = 12, most_each = 20;
        const auto any_partner = [&] {
            return b.word() % 4 == 0 ? MOTES_WALL_BIT | b.word() % 3 : b.word() % bodies;
        };
        std::vector<motes_memo> memos(bodies);
        std::vector<uint32_t> names(bodies * most_each + MOTES_GROUP), memo_of(bodies);
        std::vector<motes_vec3> impulses(names.size());
        std::generate(names.begin(), names.end(), any_partner);
        std::generate(impulses.begin(), impulses.end(), [&] { return b.point(5); });
        for (uint32_t body = 0; body < bodies; body++) {
            memos[body].first = body * most_each;
            memos[body].count = b.word() % (most_each + 1);
            memo_of[body] = b.word() % 5 == 0 ? 0 : 1 + (body * 7 + 3) % bodies; // 0 is a newborn
        }

        const motes_run entries = {3, 3 + b.count};
        std::vector<uint32_t> owners(entries.end + MOTES_BUNDLE), partners(owners.size());
        std::generate(owners.begin(), owners.end(), [&] { return b.word() % bodies; });
        std::generate(partners.begin(), partners.end(), any_partner);
        std::vector<motes_vec3> recalled(owners.size(), {9, 9, 9});
        const motes_ledger past = {bodies, 0, memos.data(), names.data(), impulses.data()};
        const motes_ledger now = {bodies, 0, nullptr, partners.data(), recalled.data()};
        b.kernels->recall_impulses(&now, &past, memo_of.data(), owners.data(), entries);
        for (uint32_t entry = 0; entry < entries.end; entry++) {
            b.note(&recalled[entry].x, 3);
        }
        b.note(&recalled.back().x, 3); // past those that it may overwrite
    });
}
