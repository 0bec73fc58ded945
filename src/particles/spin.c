#include "particles/spin.h"

static double age_of(const motes_pool *pool, size_t slot, uint32_t now_ticks) {
    uint32_t ticks = now_ticks - motes_pool_word(pool, MOTES_C_BIRTH, slot);
    bool unborn = ticks > UINT32_MAX - MOTES_MAX_PASS_TICKS;
    return unborn
               ? 0
               : (ticks < MOTES_MAX_AGE ? ticks : MOTES_MAX_AGE) / (double)MOTES_TICKS_PER_SECOND;
}

static void rebase(motes_pool *pool, size_t slot, double age, motes_quat present) {
    motes_quat base =
        quat_unit(quat_mul(quat_spun(motes_pool_vec3(pool, MOTES_C_SPIN, slot), -age), present));
    VEC3_PUT(pool->column + MOTES_C_ORIENTATION, slot, vec3(base.x, base.y, base.z));
    pool->column[MOTES_C_ORIENTATION + 3][slot] = base.w;
}

void motes_change_spin(motes_pool *pool, size_t slot, uint32_t now_ticks, motes_vec3 spin) {
    double age = age_of(pool, slot, now_ticks);
    motes_vec3 part = motes_pool_vec3(pool, MOTES_C_ORIENTATION, slot);
    motes_quat base = quat(part.x, part.y, part.z, pool->column[MOTES_C_ORIENTATION + 3][slot]);
    motes_quat present = quat_mul(quat_spun(motes_pool_vec3(pool, MOTES_C_SPIN, slot), age), base);
    VEC3_PUT(pool->column + MOTES_C_SPIN, slot, spin);
    rebase(pool, slot, age, present);
}

void motes_change_orientation(motes_pool *pool, size_t slot, uint32_t now_ticks,
                              motes_quat orientation) {
    rebase(pool, slot, age_of(pool, slot, now_ticks), quat_unit(orientation));
}
