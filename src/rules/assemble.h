/* Turning a rule's graph into a program: dropping what no output needs, merging common runs of
 * operations, and giving each value a register for as long as it is needed. */
#ifndef MOTES_RULES_ASSEMBLE_H
#define MOTES_RULES_ASSEMBLE_H

#include "rules/graph.h"
#include "rules/program.h"

typedef struct motes_rule_output {
    uint32_t port;
    motes_term term;
} motes_rule_output;

/* The graph is of no more use afterwards. `program` must hold its `table_count`, and is given room
 * for those tables. Errors: MEMORY, CAPACITY for too many registers or constants. */
motes_status motes_assemble(motes_graph *graph, const motes_rule_output *outputs, uint32_t count,
                            motes_program *program);

#endif
