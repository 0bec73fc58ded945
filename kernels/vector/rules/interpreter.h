/* Running a rule's instructions over a batch, and storing its results. */
#include "kernels/vector/columns/drawing.h"
#include "kernels/vector/forces/field.h"
#include "kernels/vector/rules/operations.h"

/* An operand as a loop walks it. One that does not vary has a stride of 0. */
typedef struct rule_walk {
    const float *at[MOTES_MOST_OPERANDS];
    size_t stride[MOTES_MOST_OPERANDS];
    bool varies;
} rule_walk;

VECTOR rule_walk begin_walk(const motes_rule_call *call, const motes_instruction *instruction,
                            int operands) {
    rule_walk walk = {.varies = false};
    for (int k = 0; k < operands; k++) {
        const size_t from = instruction->from[k];
        const motes_register operand =
            from >= MOTES_CONSTANT
                ? (motes_register){call->constants + (from - MOTES_CONSTANT) * MOTES_GROUP, false}
                : call->registers[from];
        walk.at[k] = operand.at;
        walk.stride[k] = (size_t)operand.varies * MOTES_GROUP;
        walk.varies |= operand.varies;
    }
    return walk;
}

VECTOR rule_operands operands_at(const rule_walk *walk, int operands, size_t lane) {
    vf loaded[MOTES_MOST_OPERANDS];
    for (int k = 0; k < MOTES_MOST_OPERANDS; k++) {
        loaded[k] = k < operands ? v_load(walk->at[k] + lane) : v_zero();
    }
    return (rule_operands){loaded[0], loaded[1], loaded[2], loaded[3], loaded[4], loaded[5]};
}

VECTOR void walk_on(rule_walk *walk, int operands) {
    for (int k = 0; k < operands; k++) {
        walk->at[k] += walk->stride[k];
    }
}

VECTOR float *begin_result(const motes_rule_call *call, size_t to, bool varies) {
    call->registers[to] = (motes_register){call->homes[to], varies};
    return call->homes[to];
}

#define RUN(name, operands, cost)                                                                  \
    static void run_##name(const motes_rule_call *call, const motes_instruction *instruction,      \
                           uint32_t count) {                                                       \
        rule_walk walk = begin_walk(call, instruction, operands);                                  \
        float *to = begin_result(call, instruction->to, walk.varies);                              \
        for (const float *end = to + (walk.varies ? count : 1); to < end; to += MOTES_GROUP) {     \
            for (size_t lane = 0; lane < MOTES_GROUP; lane += LANES) {                             \
                v_store(to + lane, law_##name(operands_at(&walk, operands, lane)));                \
            }                                                                                      \
            walk_on(&walk, operands);                                                              \
        }                                                                                          \
    }
MOTES_EACH_LANE_OPERATION(RUN)

/* An instruction that gives a vector. */
typedef struct rule_vectors {
    rule_walk walk;
    float *to[3];
    uint32_t count;
} rule_vectors;

VECTOR rule_vectors begin_vectors(const motes_rule_call *call, const motes_instruction *instruction,
                                  int operands, uint32_t count) {
    const rule_walk walk = begin_walk(call, instruction, operands);
    const uint16_t *more = instruction->from + MOTES_MORE_RESULTS;
    return (rule_vectors){walk,
                          {begin_result(call, instruction->to, walk.varies),
                           begin_result(call, more[0], walk.varies),
                           begin_result(call, more[1], walk.varies)},
                          walk.varies ? motes_padded(count) : MOTES_GROUP};
}

VECTOR vf operand_at(const rule_walk *walk, int k, uint32_t i) {
    return v_load(walk->at[k] + (walk->stride[k] ? i : 0));
}

VECTOR v3 point_at(const rule_walk *walk, uint32_t i) {
    return (v3){operand_at(walk, 0, i), operand_at(walk, 1, i), operand_at(walk, 2, i)};
}

/* In short loops, as in forces/noise.h. */
static void run_CURL(const motes_rule_call *call, const motes_instruction *instruction,
                     uint32_t count) {
    const rule_vectors out = begin_vectors(call, instruction, 4, count);
    for (uint32_t first = 0; first < out.count; first += NOISE_RUN * LANES) {
        const uint32_t left = (out.count - first) / LANES,
                       run = left < NOISE_RUN ? left : NOISE_RUN;
        noise_cell cells[NOISE_RUN];
        noise_simplex simplices[NOISE_RUN];
        for (uint32_t k = 0, i = first; k < run; k++, i += LANES) {
            cells[k] = seeded_cell(point_at(&out.walk, i), vi_of(operand_at(&out.walk, 3, i)));
        }
        for (uint32_t k = 0; k < run; k++) {
            noise_simplex_of(cells[k], &simplices[k]);
        }
        for (uint32_t k = 0, i = first; k < run; k++, i += LANES) {
            V3_PUT(out.to, i, v3_add(noise_in_space(&simplices[k]).curl, v3_zero()));
        }
    }
}

static void run_GRID(const motes_rule_call *call, const motes_instruction *instruction,
                     uint32_t count) {
    const rule_vectors out = begin_vectors(call, instruction, 3, count);
    const motes_vector_grid grid = *call->tables[instruction->table].grid;
    for (uint32_t i = 0; i < out.count; i += LANES) {
        V3_PUT(out.to, i, grid_sample(&grid, point_at(&out.walk, i)));
    }
}

static void run_CURVE(const motes_rule_call *call, const motes_instruction *instruction,
                      uint32_t count) {
    static const float one = 1;
    const rule_walk walk = begin_walk(call, instruction, 1);
    kernel_curve(call->tables[instruction->table].curve, walk.at[0], (motes_lanes){&one, false},
                 walk.varies ? motes_padded(count) : MOTES_GROUP,
                 begin_result(call, instruction->to, walk.varies));
}

#define RUNNER(name, operands, cost) run_##name,

WIDE_KERNEL void kernel_run_rule(const motes_rule_call *call, uint32_t count) {
    static void (*const runners[])(const motes_rule_call *, const motes_instruction *,
                                   uint32_t) = {MOTES_EACH_OPERATION(RUNNER)};
    const motes_instruction *instruction = call->instructions;
    for (uint32_t left = call->instruction_count; left > 0; left--, instruction++) {
        runners[instruction->operation](call, instruction, count);
    }
}

VECTOR void keep_lanes(const motes_rule_result *result, bool is_masked, bool compares,
                       uint32_t count, float *column) {
    const vf min = v_set(result->min), max = v_set(result->max);
    for (uint32_t i = 0; i < count; i += LANES) {
        const vf given = v_lanes(result->value, i);
        vf value = v_unless(v_less(v_abs(given), v_set(MOTES_LEAST_RESULT)), given);
        value = v_min(v_max(value, min), max);
        const uint32_t finite = v_bits(v_less(v_abs(given), v_set(INFINITY)));
        if (finite != ALL_LANES) {
            mask_add(result->faults, i, ~finite & lanes_below(count, i));
        }
        if (compares) {
            mask_add(result->changed, i,
                     ~v_bits(v_equal(given, v_load(column + i))) & lanes_below(count, i));
        }
        if (is_masked) {
            v_store_where(v_mask(mask_part(result->lanes, i)), column + i, value);
        } else {
            v_store(column + i, value);
        }
    }
}

WIDE_KERNEL void kernel_keep_result(const motes_rule_result *given, uint32_t count, float *column) {
    const motes_rule_result result = *given;
    if (result.changed) {
        keep_lanes(&result, result.lanes != NULL, true, count, column);
    } else if (result.lanes) {
        keep_lanes(&result, true, false, count, column);
    } else {
        keep_lanes(&result, false, false, count, column);
    }
}
