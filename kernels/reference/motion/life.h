#include "base/vec3.h"
#include "kernels/kernels.h"

static uint32_t kernel_expire(const float *expiry, uint32_t count, uint32_t since, uint32_t ticks,
                              uint64_t *dead) {
    int32_t soonest = INT32_MAX;
    for (uint32_t i = 0; i < count; i++) {
        if (motes_word_at(expiry, i) == MOTES_NEVER) {
            continue;
        }
        int32_t left = (int32_t)(motes_word_at(expiry, i) - since);
        if (left <= (int32_t)ticks) {
            motes_set_bit(dead, i);
        } else if (left < soonest) {
            soonest = left;
        }
    }
    return (uint32_t)soonest;
}

static void kernel_age(const motes_ageing *ageing, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        float exact = (float)ageing->ticks * ageing->scale[i] + ageing->carry[i];
        exact = motes_max(motes_min(exact, (float)MOTES_MAX_PASS_TICKS), 0);
        ageing->carry[i] = exact - (float)(uint32_t)exact;
        /* A float cannot hold every tick count, and a scale of 1 must change nothing. */
        uint32_t whole = ageing->scale[i] == 1 ? ageing->ticks : (uint32_t)exact;

        uint32_t age = ageing->now - motes_word_at(ageing->birth, i) + whole;
        age = (int32_t)age < MOTES_MAX_AGE ? age : MOTES_MAX_AGE;
        motes_set_word(ageing->birth, i, ageing->now + ageing->ticks - age);
        uint32_t expiry = motes_word_at(ageing->expiry, i);
        if (expiry != MOTES_NEVER) {
            expiry += ageing->ticks - whole;
            motes_set_word(ageing->expiry, i, expiry == MOTES_NEVER ? expiry - 1 : expiry);
        }
    }
}
