#include "rules/assemble.h"

#include "base/error.h"
#include "base/memory.h"

enum {
    UNPLACED = UINT16_MAX
};

typedef struct usage {
    uint32_t uses;  /* that are still to come. An output has one that never comes */
    uint16_t place; /* its register, or its constant with MOTES_CONSTANT */
} usage;

typedef struct assembler {
    motes_graph *graph;
    motes_program *program;
    usage *of;
    uint16_t spare[MOTES_MAX_REGISTERS]; /* the latest to be freed is still in the cache */
    uint32_t spare_count, constant_count;
} assembler;

/* An `inner` operation whose only use is as an operand of `outer` is merged with it. The merged one
 * takes the inner operands, and then the other outer ones. */
static const struct merger {
    uint16_t outer, operand, inner, merged;
} mergers[] = {
#define MERGE(outer, operand, inner, merged)                                                       \
    { MOTES_OP_##outer, operand, MOTES_OP_##inner, MOTES_OP_##merged }
#define MERGE_EITHER(outer, inner, merged)                                                         \
    MERGE(outer, 1, inner, merged), MERGE(outer, 0, inner, merged)
    MERGE_EITHER(ADD, MUL, MUL_ADD),
    MERGE(SUB, 1, MUL, MUL_FROM),
    MERGE(SUB, 0, MUL, MUL_SUB),
    MERGE(MUL_ADD, 2, MUL, DOT2),
    MERGE(MUL_ADD, 2, DOT2, DOT3),
    MERGE(MUL_FROM, 2, MUL, CROSS),
    MERGE_EITHER(MUL, SUB, SUB_MUL),
    MERGE_EITHER(MUL, ADD, ADD_MUL),
    MERGE_EITHER(MUL, MUL, MUL_MUL),
    MERGE_EITHER(ADD, ADD, ADD_ADD),
    MERGE_EITHER(ADD, SUB, SUB_ADD),
    MERGE(MIN, 1, MAX, CLAMP),
    MERGE(SELECT, 0, LESS, IF_LESS),
    MERGE(SQRT, 0, SQUARES, LENGTH),
    MERGE(INVERSE_ROOT, 0, SQUARES, INVERSE_LENGTH),
    MERGE(DIV, 1, SQRT, OVER_ROOT),
    MERGE_EITHER(ADD, SQUARES, SQUARES_ADD)};

static void count_uses(const assembler *a) {
    for (motes_term term = a->graph->count; term-- > 0;) {
        const motes_graph_node *node = &a->graph->nodes[term];
        for (int k = 0; a->of[term].uses > 0 && k < motes_operand_count(node->operation); k++) {
            a->of[node->from[k]].uses++;
        }
    }
}

static void merge(const assembler *a, motes_graph_node *node) {
    for (const struct merger *m = mergers; m < mergers + sizeof mergers / sizeof *m; m++) {
        const motes_term inner = node->from[m->operand];
        if (node->operation != m->outer || a->graph->nodes[inner].operation != m->inner ||
            a->of[inner].uses != 1) {
            continue;
        }
        motes_graph_node merged = a->graph->nodes[inner];
        for (int k = 0, next = motes_operand_count(m->inner); k < motes_operand_count(m->outer);
             k++) {
            if (k != m->operand) {
                merged.from[next++] = node->from[k];
            }
        }
        merged.operation = m->merged;
        *node = merged;
        a->of[inner].uses = 0;
    }
    const motes_term *from = node->from;
    if (node->operation == MOTES_OP_DOT3 && from[0] == from[1] && from[2] == from[3] &&
        from[4] == from[5]) {
        *node = (motes_graph_node){MOTES_OP_SQUARES, 0, {from[0], from[2], from[4]}};
        for (int k = 0; k < 3; k++) {
            a->of[from[k]].uses--;
        }
    }
}

static void lay_out(motes_program *program, char *block, const assembler *a, uint32_t most) {
    size_t used = 0;
    program->constants =
        motes_carve(block, &used, (size_t)a->constant_count * MOTES_GROUP * sizeof(float));
    program->instructions = motes_carve(block, &used, most * sizeof(motes_instruction));
    program->ports = motes_carve(
        block, &used, ((size_t)program->input_count + program->output_count) * sizeof(uint16_t));
    program->tables = motes_carve(block, &used, program->table_count * sizeof(motes_table_source));
    program->block = block;
    program->block_size = used;
}

static motes_status make_room(assembler *a) {
    motes_program *program = a->program;
    uint32_t most = program->output_count;
    for (motes_term term = 0; term < a->graph->count; term++) {
        const uint32_t operation = a->graph->nodes[term].operation, is_used = a->of[term].uses > 0;
        most += is_used && operation < MOTES_OPERATIONS;
        a->constant_count += is_used && operation == MOTES_NODE_CONSTANT;
        program->input_count += is_used && operation == MOTES_NODE_INPUT;
    }
    program->register_count = program->input_count + program->output_count;
    if (program->register_count > MOTES_MAX_REGISTERS || a->constant_count >= MOTES_CONSTANT) {
        return MOTES_ERROR_CAPACITY;
    }
    lay_out(program, NULL, a, most);
    char *block = motes_allocate(a->graph->allocator, program->block_size, 1, "a rule");
    lay_out(program, block, a, most);
    return block ? MOTES_OK : MOTES_ERROR_MEMORY;
}

/* Inputs are in order of port, so that the parts of a vector are neighbours. */
static void place_leaves(const assembler *a) {
    motes_program *program = a->program;
    uint32_t constants = 0, inputs = 0;
    for (motes_term term = 0; term < a->graph->count; term++) {
        const motes_graph_node *node = &a->graph->nodes[term];
        if (a->of[term].uses > 0 && node->operation == MOTES_NODE_CONSTANT) {
            for (size_t lane = 0; lane < MOTES_GROUP; lane++) {
                motes_set_word(program->constants, constants * MOTES_GROUP + lane, node->from[0]);
            }
            a->of[term].place = (uint16_t)(MOTES_CONSTANT + constants++);
        } else if (a->of[term].uses > 0 && node->operation == MOTES_NODE_INPUT) {
            uint32_t place = inputs++;
            for (; place > 0 && program->ports[place - 1] > node->from[0]; place--) {
                program->ports[place] = program->ports[place - 1];
            }
            program->ports[place] = (uint16_t)node->from[0];
        }
    }
    for (uint32_t place = 0; place < inputs; place++) {
        a->of[motes_graph_input(a->graph, program->ports[place])].place = (uint16_t)place;
        if (program->ports[place] < MOTES_PORT_PARAMETER) {
            motes_set_bit(program->reads, program->ports[place]);
        }
    }
}

static uint16_t take_register(assembler *a, motes_term term) {
    uint16_t *place = &a->of[term].place;
    if (*place == UNPLACED) {
        *place = a->spare_count > 0 ? a->spare[--a->spare_count]
                                    : (uint16_t)a->program->register_count++;
    }
    return *place;
}

static void free_if_done(assembler *a, motes_term term) {
    if (a->of[term].uses == 0 && a->of[term].place < MOTES_MAX_REGISTERS) {
        a->spare[a->spare_count++] = a->of[term].place;
    }
}

#define OPERATION_COST(name, operands, cost) cost,

static void append(motes_program *program, motes_instruction instruction) {
    static const uint8_t costs[] = {MOTES_EACH_OPERATION(OPERATION_COST)};
    program->instructions[program->instruction_count++] = instruction;
    program->cost += costs[instruction.operation];
}

static void emit(assembler *a, motes_term term) {
    const motes_graph_node *node = &a->graph->nodes[term];
    motes_instruction instruction = {
        (uint8_t)node->operation, (uint8_t)node->table, take_register(a, term), {0}};
    const uint32_t parts = motes_gives_vector(node->operation) ? 3 : 1;
    for (uint32_t part = 1; part < parts; part++) {
        instruction.from[MOTES_MORE_RESULTS + part - 1] = take_register(a, term + part);
        a->of[term].uses -= a->of[term + part].uses > 0;
    }
    for (int k = 0; k < motes_operand_count(node->operation); k++) {
        instruction.from[k] = a->of[node->from[k]].place;
        a->of[node->from[k]].uses--;
        free_if_done(a, node->from[k]);
    }
    for (uint32_t part = 0; part < parts; part++) {
        free_if_done(a, term + part);
    }
    append(a->program, instruction);
}

static motes_status assemble(assembler *a, const motes_rule_output *outputs) {
    motes_program *program = a->program;
    for (uint32_t k = 0; k < program->output_count; k++) {
        a->of[outputs[k].term].uses++;
    }
    count_uses(a);
    for (motes_term term = 0; term < a->graph->count; term++) {
        if (a->of[term].uses > 0 && a->graph->nodes[term].operation < MOTES_OPERATIONS) {
            merge(a, &a->graph->nodes[term]);
        }
    }
    MOTES_TRY(make_room(a));
    place_leaves(a);
    for (uint32_t k = 0, place = program->input_count; k < program->output_count; k++, place++) {
        usage *output = &a->of[outputs[k].term];
        output->place = output->place == UNPLACED ? (uint16_t)place : output->place;
        program->ports[place] = (uint16_t)outputs[k].port;
        motes_set_bit(program->writes, outputs[k].port);
    }
    for (motes_term term = 0; term < a->graph->count; term++) {
        if (a->of[term].uses > 0 && a->graph->nodes[term].operation < MOTES_OPERATIONS) {
            emit(a, term);
        }
        if (program->register_count > MOTES_MAX_REGISTERS) {
            return MOTES_ERROR_CAPACITY;
        }
    }
    for (uint32_t k = 0, place = program->input_count; k < program->output_count; k++, place++) {
        const uint16_t made_in = a->of[outputs[k].term].place;
        if (made_in != place) {
            append(program, (motes_instruction){MOTES_OP_COPY, 0, (uint16_t)place, {made_in}});
        }
    }
    for (program->lanes = MOTES_BATCH;
         program->lanes * program->register_count > MOTES_REGISTER_FLOATS;) {
        program->lanes /= 2;
    }
    program->cost += program->input_count + 2 * program->output_count;
    return MOTES_OK;
}

motes_status motes_assemble(motes_graph *graph, const motes_rule_output *outputs, uint32_t count,
                            motes_program *program) {
    const uint32_t terms = graph->count;
    assembler a = {.graph = graph,
                   .program = program,
                   .of = motes_allocate(graph->allocator, terms, sizeof *a.of, "a rule")};
    if (!a.of) {
        return MOTES_ERROR_MEMORY;
    }
    for (motes_term term = 0; term < terms; term++) {
        a.of[term] = (usage){0, UNPLACED};
    }
    program->output_count = count;
    const motes_status status = assemble(&a, outputs);
    motes_release(graph->allocator, a.of, terms, sizeof *a.of);
    return status;
}
