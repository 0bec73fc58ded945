#include "rules/graph.h"

#include "base/memory.h"
#include "kernels/kernels.h"

enum {
    FIRST_CAPACITY = 256,
    ONE = 0x3f800000 /* the bits of 1.0f */
};

static const size_t bytes_each = sizeof(motes_graph_node) + 2 * sizeof(motes_term);

#define OPERAND_COUNT(name, operands, cost) operands,

int motes_operand_count(uint32_t operation) {
    static const uint8_t counts[] = {MOTES_EACH_OPERATION(OPERAND_COUNT) 0, 0, 1};
    return counts[operation];
}

/* The node's own bucket, or else the empty one that it would take. */
static motes_term *bucket_of(const motes_graph *graph, const motes_graph_node *node) {
    uint32_t hash = node->operation + 256u * node->table;
    for (int k = 0; k < MOTES_MOST_OPERANDS; k++) {
        hash = (hash ^ hash >> 15 ^ node->from[k]) * 0x9e3779b1u;
    }
    for (hash ^= hash >> 16;; hash++) {
        motes_term *bucket = &graph->buckets[hash % (2 * graph->capacity)];
        if (*bucket == 0 || memcmp(&graph->nodes[*bucket - 1], node, sizeof *node) == 0) {
            return bucket;
        }
    }
}

static void grow(motes_graph *graph) {
    motes_graph grown = *graph;
    grown.capacity = graph->capacity ? 4 * graph->capacity : FIRST_CAPACITY;
    grown.nodes = motes_allocate(graph->allocator, grown.capacity, bytes_each, "a rule");
    if (!grown.nodes) {
        graph->status = MOTES_ERROR_MEMORY;
        return;
    }
    grown.buckets =
        memset(grown.nodes + grown.capacity, 0, grown.capacity * 2 * sizeof(motes_term));
    for (motes_term term = 0; term < graph->count; term++) {
        grown.nodes[term] = graph->nodes[term];
        *bucket_of(&grown, &grown.nodes[term]) = term + 1;
    }
    motes_graph_release(graph);
    *graph = grown;
}

static motes_term intern(motes_graph *graph, motes_graph_node node) {
    /* Finding a node that is there already must not allocate, since no one then expects to fail. */
    if (graph->status == MOTES_OK && graph->count == graph->capacity &&
        (graph->count == 0 || *bucket_of(graph, &node) == 0)) {
        grow(graph);
    }
    if (graph->status != MOTES_OK) {
        return MOTES_TERM_ZERO;
    }
    motes_term *bucket = bucket_of(graph, &node);
    if (*bucket == 0) {
        graph->nodes[graph->count] = node;
        *bucket = ++graph->count;
        graph->status = graph->count > MOTES_MAX_TERMS ? MOTES_ERROR_CAPACITY : MOTES_OK;
    }
    return *bucket - 1;
}

void motes_graph_init(motes_graph *graph, const motes_allocator *allocator) {
    *graph = (motes_graph){.allocator = allocator};
    motes_graph_bits(graph, 0);
    motes_graph_bits(graph, UINT32_MAX);
}

void motes_graph_release(motes_graph *graph) {
    motes_release(graph->allocator, graph->nodes, graph->capacity, bytes_each);
}

motes_term motes_graph_bits(motes_graph *graph, uint32_t bits) {
    return intern(graph, (motes_graph_node){MOTES_NODE_CONSTANT, 0, {bits}});
}

motes_term motes_graph_float(motes_graph *graph, float value) {
    return motes_graph_bits(graph, motes_word_at(&value, 0));
}

motes_term motes_graph_input(motes_graph *graph, uint32_t port) {
    return intern(graph, (motes_graph_node){MOTES_NODE_INPUT, 0, {port}});
}

static bool has_bits(const motes_graph *graph, motes_term term, uint32_t bits) {
    return motes_is_constant(graph, term) && graph->nodes[term].from[0] == bits;
}

/* By the kernels themselves, so that folding changes no bit. */
static motes_term fold(motes_graph *graph, const motes_graph_node *node) {
    float constants[MOTES_MOST_OPERANDS * MOTES_GROUP], result[MOTES_GROUP];
    motes_instruction instruction = {.operation = (uint8_t)node->operation};
    for (size_t k = 0; k < MOTES_MOST_OPERANDS; k++) {
        motes_set_word(constants, k * MOTES_GROUP, graph->nodes[node->from[k]].from[0]);
        instruction.from[k] = (uint16_t)(MOTES_CONSTANT + k);
    }
    motes_register value;
    motes_kernels_for(MOTES_ISA_SCALAR)
        ->run_rule(
            &(motes_rule_call){&instruction, 1, constants, NULL, &value, (float *[1]){result}}, 1);
    return motes_graph_bits(graph, motes_word_at(result, 0));
}

static bool is_commutative(uint32_t operation) {
    return operation == MOTES_OP_ADD || operation == MOTES_OP_MUL || operation == MOTES_OP_AND ||
           operation == MOTES_OP_OR || operation == MOTES_OP_XOR || operation == MOTES_OP_INT_ADD;
}

static bool is_negation(const motes_graph *graph, motes_term term) {
    const motes_graph_node *node = &graph->nodes[term];
    return node->operation == MOTES_OP_XOR && node->from[0] == MOTES_TERM_TRUE;
}

/* The two branches of an `if` leave selections by one mask inside each other. */
static void tidy_selection(const motes_graph *graph, motes_term from[3]) {
    if (is_negation(graph, from[0])) {
        const motes_term yes = from[2];
        from[0] = graph->nodes[from[0]].from[1];
        from[2] = from[1];
        from[1] = yes;
    }
    for (int arm = 1; arm < 3; arm++) {
        const motes_graph_node *inner = &graph->nodes[from[arm]];
        if (inner->operation == MOTES_OP_SELECT && inner->from[0] == from[0]) {
            from[arm] = inner->from[arm];
        }
    }
}

/* Whether the node is a term that there is already. Of commutative operands, `a` is the earlier. */
static bool is_idle(const motes_graph *graph, const motes_graph_node *node, motes_term *term) {
    const motes_term a = node->from[0], b = node->from[1], c = node->from[2];
    const uint32_t is = node->operation;
    const struct {
        bool holds;
        motes_term gives;
    } identities[] = {
        {is_commutative(is) && is != MOTES_OP_MUL && is != MOTES_OP_AND && a == MOTES_TERM_ZERO, b},
        {(is == MOTES_OP_SUB || is == MOTES_OP_INT_SUB) && b == MOTES_TERM_ZERO, a},
        {(is == MOTES_OP_MUL || is == MOTES_OP_DIV) && has_bits(graph, b, ONE), a},
        {is == MOTES_OP_MUL && has_bits(graph, a, ONE), b},
        {is == MOTES_OP_AND && (a == MOTES_TERM_FALSE || a == b), a},
        {is == MOTES_OP_AND && a == MOTES_TERM_TRUE, b},
        {is == MOTES_OP_OR && (a == MOTES_TERM_TRUE || a == b), a},
        {is == MOTES_OP_XOR && a == MOTES_TERM_TRUE && is_negation(graph, b),
         graph->nodes[b].from[1]},
        {is == MOTES_OP_SELECT && (a == MOTES_TERM_TRUE || b == c), b},
        {is == MOTES_OP_SELECT && a == MOTES_TERM_FALSE, c}};
    for (size_t i = 0; i < sizeof identities / sizeof *identities; i++) {
        if (identities[i].holds) {
            *term = identities[i].gives;
            return true;
        }
    }
    return false;
}

motes_term motes_graph_add(motes_graph *graph, motes_graph_node node) {
    if (graph->status != MOTES_OK) {
        return MOTES_TERM_ZERO;
    }
    bool is_known = node.operation < MOTES_OP_CURL;
    for (int k = 0; k < MOTES_MOST_OPERANDS; k++) {
        is_known = is_known && motes_is_constant(graph, node.from[k]);
    }
    if (is_known) {
        return fold(graph, &node);
    }
    if (is_commutative(node.operation) && node.from[0] > node.from[1]) {
        node = (motes_graph_node){node.operation, 0, {node.from[1], node.from[0]}};
    } else if (node.operation == MOTES_OP_SELECT) {
        tidy_selection(graph, node.from);
    }
    motes_term term;
    if (is_idle(graph, &node, &term)) {
        return term;
    }
    term = intern(graph, node);
    for (uint16_t part = 1; motes_gives_vector(node.operation) && part < 3; part++) {
        intern(graph, (motes_graph_node){MOTES_NODE_PART, part, {term}});
    }
    return graph->status == MOTES_OK ? term : MOTES_TERM_ZERO;
}
