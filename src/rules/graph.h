/* A rule as a graph of operations, in which each value is made once and never changed.
 *
 * Building it folds constants, drops operations that do nothing, and finds the ones that are there
 * already. It never reorders arithmetic, so a rule rounds as it is written. */
#ifndef MOTES_RULES_GRAPH_H
#define MOTES_RULES_GRAPH_H

#include "kernels/rules/instructions.h"

typedef uint32_t motes_term; /* a node's place, which is after those of its operands */

enum {
    MOTES_MAX_TERMS = 50000,
    /* The first two nodes. Zero is also the float and the integer. */
    MOTES_TERM_ZERO = 0,
    MOTES_TERM_FALSE = 0,
    MOTES_TERM_TRUE = 1,
    /* Nodes that are not operations. Their bits or their port are in from[0]. */
    MOTES_NODE_CONSTANT = MOTES_OPERATIONS,
    MOTES_NODE_INPUT,
    MOTES_NODE_PART /* the y or z of the CURL or GRID from[0], which these two directly follow */
};

typedef struct motes_graph_node {
    uint16_t operation, table;
    motes_term from[MOTES_MOST_OPERANDS];
} motes_graph_node;

typedef struct motes_graph {
    const motes_allocator *allocator;
    motes_graph_node *nodes;
    motes_term *buckets; /* twice `capacity` of them, each a node's place plus 1, or 0 */
    uint32_t count, capacity;
    /* MEMORY, or CAPACITY beyond MOTES_MAX_TERMS. Every new term is then zero. */
    motes_status status;
} motes_graph;

void motes_graph_init(motes_graph *graph, const motes_allocator *allocator);
void motes_graph_release(motes_graph *graph);

motes_term motes_graph_bits(motes_graph *graph, uint32_t bits);
motes_term motes_graph_float(motes_graph *graph, float value);
motes_term motes_graph_input(motes_graph *graph, uint32_t port);

/* The operands that the operation lacks must be zero. For a vector, this gives its x, and y and z
 * are the next two terms. */
motes_term motes_graph_add(motes_graph *graph, motes_graph_node node);

static inline motes_term motes_graph_apply(motes_graph *graph, motes_operation operation,
                                           motes_term a, motes_term b) {
    const motes_graph_node node = {(uint16_t)operation, 0, {a, b}};
    return motes_graph_add(graph, node);
}

static inline motes_term motes_graph_select(motes_graph *graph, motes_term mask, motes_term yes,
                                            motes_term no) {
    const motes_graph_node node = {MOTES_OP_SELECT, 0, {mask, yes, no}};
    return motes_graph_add(graph, node);
}

static inline motes_term motes_graph_not(motes_graph *graph, motes_term mask) {
    return motes_graph_apply(graph, MOTES_OP_XOR, MOTES_TERM_TRUE, mask);
}

static inline bool motes_is_constant(const motes_graph *graph, motes_term term) {
    return graph->nodes[term].operation == MOTES_NODE_CONSTANT;
}

static inline bool motes_gives_vector(uint32_t operation) {
    return operation == MOTES_OP_CURL || operation == MOTES_OP_GRID;
}

/* How many of a node's `from` are terms. */
int motes_operand_count(uint32_t operation);

#endif
