/* The names of the times in a particle's life at which rules run. */
#include "base/rounding.h"

#include <motes/rules.h>

const char *motes_rule_block_name(motes_rule_block block) {
    static const char *const names[] = {"birth", "force", "step", "collision", "draw"};
    return (size_t)block < MOTES_RULE_BLOCKS ? names[block] : NULL;
}
