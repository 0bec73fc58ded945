#include "objects/rules_def.h"

#include "base/sized.h"

static const motes_rules_def defaults = {.size = sizeof defaults};

static const motes_property properties[] = {MOTES_UNCHECKED(1, motes_rules_def, effect), {0}};

const motes_kind motes_rules_kind = {"rules", "motes_rules_def", sizeof defaults, &defaults,
                                     properties};

void motes_rules_def_init(motes_rules_def *def, size_t size) {
    motes_sized_init(def, size, &defaults, sizeof defaults);
}

const char **motes_text_of(motes_rules_def *def, motes_rule_block block) {
    const char **const texts[] = {&def->birth, &def->force, &def->step, &def->collision,
                                  &def->draw};
    return texts[block];
}

motes_status motes_measure_texts(motes_rules_def def, size_t *size) {
    *size = 0;
    for (int block = 0; block < MOTES_RULE_BLOCKS; block++) {
        const char *text = *motes_text_of(&def, (motes_rule_block)block);
        const size_t length = text ? strlen(text) : 0;
        if (length > MOTES_MAX_RULE_LENGTH) {
            return motes_refuse("rules", motes_rule_block_name((motes_rule_block)block),
                                "is over the limit of %d bytes", MOTES_MAX_RULE_LENGTH);
        }
        *size += length + 1;
    }
    *size = (*size + 3) / 4 * 4;
    return MOTES_OK;
}

void motes_pack_texts(motes_rules_def *def, char *packed, size_t size) {
    memset(packed, 0, size);
    for (int block = 0; block < MOTES_RULE_BLOCKS; block++) {
        const char **text = motes_text_of(def, (motes_rule_block)block);
        const size_t length = *text ? strlen(*text) : 0;
        *text = length > 0 ? memcpy(packed, *text, length) : NULL;
        packed += length + 1;
    }
}

motes_status motes_take_rules_def(motes_bytes from, motes_rules_def *def) {
    MOTES_TRY(motes_take_def(&from, properties, def, sizeof *def));
    for (int block = 0; block < MOTES_RULE_BLOCKS; block++) {
        const char *end = memchr(from.at, 0, from.left);
        motes_bytes text;
        MOTES_TRY(motes_take_span(&from, end ? (uint64_t)(end - from.at) + 1 : UINT64_MAX, &text));
        *motes_text_of(def, (motes_rule_block)block) = text.at;
    }
    return MOTES_OK;
}
