/* A set of rules as the world keeps it, and what it asks of the rest of a step. */
#ifndef MOTES_STEP_RULES_RECORD_H
#define MOTES_STEP_RULES_RECORD_H

#include "objects/parameter.h"
#include "rules/program.h"

typedef struct motes_rules_record {
    motes_object object;
    motes_rules_def def; /* its texts lie in `texts` */
    /* It sees this many of the world's channels, and the parameters that were added before it. So
     * its names mean the same when a snapshot has it compiled again. */
    uint32_t channel_count;
    char *texts;
    size_t texts_size;
    const motes_parameter_record *
        *parameters; /* those that it sees; null for any that it ignores */
    uint32_t parameter_count;
    motes_program programs[MOTES_RULE_BLOCKS];

    uint64_t components;    /* that a pool needs for it, as for motes_pool_grow */
    uint64_t stored_writes; /* the components that some block but `draw` may change */
    bool follows_steps;     /* it has a `step` or `collision` block */
    bool kills;
} motes_rules_record;

/* Null if `rules` is, or if that block does nothing. */
static inline const motes_program *motes_program_of(const motes_rules_record *rules,
                                                    motes_rule_block block) {
    return rules && rules->programs[block].instruction_count > 0 ? &rules->programs[block] : NULL;
}

/* Whether the block may change any of `count` ports. `rules` may be null. */
static inline bool motes_rule_writes(const motes_rules_record *rules, motes_rule_block block,
                                     int port, int count) {
    return rules && motes_any_port(rules->programs[block].writes, port, count);
}

/* The same for the blocks that follow a step. */
static inline bool motes_steps_write(const motes_rules_record *rules, int port, int count) {
    return motes_rule_writes(rules, MOTES_RULE_STEP, port, count) ||
           motes_rule_writes(rules, MOTES_RULE_COLLISION, port, count);
}

#endif
