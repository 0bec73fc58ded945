#include "kernels/harness.hpp"
#include "kernels/rules_harness.hpp"

#include <algorithm>

namespace {

bool takes_int(motes_operation code, int operand) {
    return (code >= MOTES_OP_AND && code <= MOTES_OP_XOR) ||
           (code >= MOTES_OP_INT_ADD && code <= MOTES_OP_TO_FLOAT) || code == MOTES_OP_HASH ||
           code == MOTES_OP_RANDOM ||
           (operand == 3 && (code == MOTES_OP_NOISE || code == MOTES_OP_CURL));
}

// Those whose every bit counts, even if it looks like a NaN.
bool gives_bits(motes_operation code) {
    return code == MOTES_OP_COPY || code == MOTES_OP_IF_LESS ||
           (code >= MOTES_OP_LESS && code <= MOTES_OP_HASH);
}

uint32_t draw_operand(Bench &b, motes_operation code, int operand) {
    static const uint32_t ints[] = {0, 1, 31, 32, 0x1000001, INT32_MAX, 0x80000000, UINT32_MAX};
    static const float floats[] = {
        0,      1e-45F,  1e-40F,     FLT_MIN, 0.5F,    1,     1.5707964F, 88.7F,    103.9F, 127.5F,
        149.5F, 0x1p23F, 8388607.5F, 1.4e7F,  0x1p31F, 2e38F, FLT_MAX,    INFINITY, NAN};
    const uint32_t choice = b.word();
    const bool is_special = b.edges && choice % 2 == 0;
    if (code == MOTES_OP_SELECT && operand == 0) {
        return 0 - (choice & 1);
    }
    if (takes_int(code, operand)) {
        return is_special ? ints[b.word() % std::size(ints)]
                          : (b.word() >> choice / 4 % 32) ^ (0 - (choice >> 31));
    }
    if (b.edges && choice % 4 == 1) {
        return b.word();
    }
    const float reach = choice % 8 == 3 ? 200 : 2;
    const float value = is_special ? floats[b.word() % std::size(floats)] : b.between(0, reach);
    return motes_word_at(&value, 0) ^ (choice & 0x80000000);
}

// Each operand is a constant, a uniform register or a varying one. A copy then reads the result.
void run_operation(Bench &b, const RuleOperation &operation, const motes_rule_table *tables) {
    constexpr uint16_t first_result = MOTES_MOST_OPERANDS, copy = first_result + 3;
    constexpr float untouched = 77;
    const uint32_t room = std::max<uint32_t>(motes_padded(b.count), MOTES_GROUP);
    std::vector<float> memory((copy + 1) * (room + 1), untouched);
    float constants[MOTES_MOST_OPERANDS * MOTES_GROUP] = {}, *homes[copy + 1];
    motes_register registers[copy + 1] = {};
    for (size_t r = 0; r <= copy; r++) {
        homes[r] = &memory[r * (room + 1)];
    }
    motes_instruction program[2] = {{static_cast<uint8_t>(operation.code),
                                     operation.code == MOTES_OP_GRID,
                                     first_result,
                                     {0, 0, 0, 0, first_result + 1, first_result + 2}},
                                    {MOTES_OP_COPY, 0, copy, {first_result}}};
    bool varies = false;
    for (int k = 0; k < operation.operands; k++) {
        const uint32_t kind = b.count > 100 ? 2 : b.word() % 4;
        float *values = kind == 0 ? constants + k * MOTES_GROUP : homes[k];
        const uint32_t shared = draw_operand(b, operation.code, k);
        for (uint32_t i = 0; i < (kind < 2 ? uint32_t{MOTES_GROUP} : room); i++) {
            motes_set_word(values, i, kind < 2 ? shared : draw_operand(b, operation.code, k));
        }
        program[0].from[k] = static_cast<uint16_t>(kind == 0 ? MOTES_CONSTANT + k : k);
        registers[k] = {homes[k], kind >= 2};
        varies = varies || kind >= 2;
    }
    const motes_rule_call call = {program, 2, constants, tables, registers, homes};
    b.kernels->run_rule(&call, b.count);
    const bool is_vector = operation.code == MOTES_OP_CURL || operation.code == MOTES_OP_GRID;
    bool is_sound = true;
    for (size_t r = first_result; r <= copy; r += is_vector ? 1 : 3) {
        is_sound = is_sound && registers[r].at == homes[r] && registers[r].varies == varies &&
                   homes[r][room] == untouched;
        b.note(homes[r], varies ? b.count : uint32_t{MOTES_GROUP}, gives_bits(operation.code));
    }
    REQUIRE(is_sound);
}

} // namespace

TEST_KERNEL(run_rule) {
    const motes_curve curve = {4, {-1, 0.5F, 0.5F, 1.5F}, {3, -2, 1, 7}};
    float vectors[3 * 2 * 3 * 4 + 4];
    for (size_t i = 0; i < std::size(vectors); i++) {
        vectors[i] = static_cast<float>(i * i % 17) / 3 - 2;
    }
    const motes_vector_grid grid = {vectors, {2, 3, 4}, {0.25F, 0.5F, 1}};
    motes_rule_table tables[2];
    tables[0].curve = &curve;
    tables[1].grid = &grid;
    for (const RuleOperation &operation : rule_operations) {
        INFO(operation.name);
        compare_with_reference([&](Bench &b) { run_operation(b, operation, tables); });
    }
}

TEST_KERNEL(keep_result) {
    for (int kind = 0; kind < 4; kind++) {
        compare_with_reference([&](Bench &b) {
            const motes_range ranges[] = {{0, 1}, {-FLT_MAX, FLT_MAX}, {1e-9F, INFINITY}};
            const motes_range range = ranges[b.word() % 3];
            const float reach = b.count % 4 == 3 ? 2 * MOTES_LEAST_RESULT : 2;
            const motes_rule_result result = {
                b.lanes(-reach, reach),        range.min, range.max,
                kind & 1 ? b.mask() : nullptr, b.mask(),  kind & 2 ? b.mask() : nullptr};
            float *column = b.floats(-2, 2);
            for (uint32_t i = 0; i < b.count; i += 2) {
                column[i] = motes_lane(result.value, i);
            }
            b.kernels->keep_result(&result, b.count, column);
        });
    }
}

TEST_KERNEL(kick_and_drift) {
    for (int kind = 0; kind < 4; kind++) {
        compare_with_reference([&](Bench &b) {
            const motes_state state = b.state();
            const std::array<float *, 3> pull = b.vectors(9);
            const motes_kick_drift stride = {0.98F,         0.015F,     0.02F,
                                             b.point(3),    b.point(9), {pull[0], pull[1], pull[2]},
                                             kind % 2 == 0, 4096};
            // A lone fault, in any of the columns, must not hide among sound lanes.
            const bool is_spoilt = kind >= 2 && b.count > 0;
            if (is_spoilt) {
                float *const *columns[] = {state.x, state.v, pull.data()};
                float *column = columns[b.word() % 3][b.count % 3];
                column[kind == 2 ? b.count - 1 : b.word() % b.count] = kind == 2 ? NAN : -INFINITY;
            }
            const bool is_sure = b.kernels->kick_and_drift(&stride, &state, b.count);
            bool is_finite = true;
            for (uint32_t i = 0; i < 3 * b.count; i++) {
                is_finite = is_finite && std::isfinite(state.x[i % 3][i / 3]) &&
                            std::isfinite(state.v[i % 3][i / 3]);
            }
            REQUIRE((b.edges ? is_finite || !is_sure : is_sure == !is_spoilt));
        });
    }
}
