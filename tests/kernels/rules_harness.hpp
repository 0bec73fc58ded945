// The operations of rules, and a compiled rule that runs on plain arrays. No world stands between,
// which would flush tiny results and remove infinite ones.
#ifndef MOTES_TESTS_KERNELS_RULES_HARNESS_HPP
#define MOTES_TESTS_KERNELS_RULES_HARNESS_HPP

#include "kernels/harness.hpp"

extern "C" {
#include "base/memory.h"
#include "rules/compile.h"
}

#include <cstring>
#include <string>

struct RuleOperation {
    const char *name;
    motes_operation code;
    int operands;
};
#define LIST_OPERATION(name, operands, cost) {#name, MOTES_OP_##name, operands},
constexpr RuleOperation rule_operations[] = {MOTES_EACH_OPERATION(LIST_OPERATION)};

// The values of an expression in x, y, z and t, whose columns are of one length.
inline std::vector<float> evaluate_rule(const std::string &expression,
                                        const std::vector<std::vector<float>> &columns) {
    const motes_rule_scope scope = {nullptr, nullptr, 0, 5, {"x", "y", "z", "t", "result"}};
    motes_allocator allocator;
    REQUIRE(motes_allocator_choose(nullptr, &allocator) == MOTES_OK);
    motes_program program{};
    INFO(expression);
    REQUIRE(motes_compile(("result = " + expression).c_str(), MOTES_RULE_STEP, &scope, &allocator,
                          &program) == MOTES_OK);
    std::vector<float> memory(program.register_count * size_t{MOTES_BATCH});
    std::vector<float *> homes(program.register_count);
    std::vector<motes_register> registers(program.register_count);
    for (size_t r = 0; r < homes.size(); r++) {
        homes[r] = &memory[r * MOTES_BATCH];
        registers[r] = {homes[r], true};
    }
    const motes_rule_call call = {program.instructions, program.instruction_count,
                                  program.constants,    nullptr,
                                  registers.data(),     homes.data()};
    std::vector<float> results(columns.at(0).size());
    for (size_t first = 0; first < results.size(); first += MOTES_BATCH) {
        const auto count =
            static_cast<uint32_t>(std::min<size_t>(MOTES_BATCH, results.size() - first));
        for (uint32_t r = 0; r < program.input_count; r++) {
            std::memcpy(homes[r], &columns.at(program.ports[r] - MOTES_C_CHANNEL)[first],
                        count * sizeof(float));
        }
        motes_kernels_for(MOTES_ISA_AUTO)->run_rule(&call, count);
        for (uint32_t i = 0; i < count; i++) {
            results[first + i] = motes_lane(registers[program.input_count], i);
        }
    }
    motes_program_release(&program, &allocator);
    return results;
}

#endif
