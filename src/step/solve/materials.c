#include "step/solve/materials.h"

#include "solver/solver.h"
#include "step/solve/members.h"

static float own_or(float value, float fallback) {
    return value == MOTES_FROM_CONTACTS ? fallback : value;
}

static void set_grips_of(motes_solver *solver, const motes_emitter_state *emitter) {
    const motes_material *material = &emitter->def.material;
    motes_grip grip = {sqrtf(own_or(material->friction, solver->settings.friction)), 0,
                       own_or(material->restitution, solver->settings.restitution),
                       material->rolling_resistance};
    const float weights = material->cohesion * MOTES_EARTH_GRAVITY * solver->substep;
    solver->bouncy |= grip.restitution > 0;
    const motes_pool *pool = &emitter->pool;
    const uint32_t *body = solver->body_of + emitter->first_member;
    for (uint32_t ordinal = 0; ordinal < pool->span; ordinal++) {
        const uint32_t tile_index = motes_pool_tile_index(pool, ordinal);
        const motes_lanes mass =
            motes_pool_lanes(pool, MOTES_C_MASS, motes_pool_first_slot(pool, tile_index));
        for (uint32_t i = 0; i < pool->tiles[tile_index].used; i++) {
            grip.cohesion = weights * motes_lane(mass, i);
            solver->grips[*body++] = grip;
        }
    }
}

static void set_grips(const void *context, motes_solver *solver) {
    const motes_context *ctx = context;
    solver->bouncy = false;
    for (uint32_t e = 0; e < motes_count_of(ctx, MOTES_EMITTERS); e++) {
        if (motes_emitter_at(ctx, e)->solved) {
            set_grips_of(solver, motes_emitter_at(ctx, e));
        }
    }
}

void motes_offer_grips(const motes_context *ctx) {
    bool any = false;
    for (uint32_t e = 0; ctx->has_contacts && e < motes_count_of(ctx, MOTES_EMITTERS); e++) {
        const motes_emitter_state *emitter = motes_emitter_at(ctx, e);
        const motes_material *m = &emitter->def.material;
        any |= emitter->solved &&
               (m->friction != MOTES_FROM_CONTACTS || m->restitution != MOTES_FROM_CONTACTS ||
                m->rolling_resistance > 0 || m->cohesion > 0);
    }
    ctx->solver->set_grips = any ? set_grips : NULL;
    ctx->solver->grips_context = ctx;
}

static void widen_by_pool(const motes_pool *pool, motes_range *masses) {
    for (uint32_t ordinal = 0; pool->column[MOTES_C_MASS] && ordinal < pool->span; ordinal++) {
        const uint32_t tile_index = motes_pool_tile_index(pool, ordinal);
        const float *mass = pool->column[MOTES_C_MASS] + motes_pool_first_slot(pool, tile_index);
        for (uint32_t i = 0; i < pool->tiles[tile_index].used; i++) {
            *masses =
                (motes_range){motes_min(masses->min, mass[i]), motes_max(masses->max, mass[i])};
        }
    }
}

float motes_mass_ratio(const motes_context *ctx) {
    motes_range masses = {INFINITY, 0};
    for (uint32_t e = 0; e < motes_count_of(ctx, MOTES_EMITTERS); e++) {
        const motes_emitter_state *emitter = motes_emitter_at(ctx, e);
        if (motes_has_contacts(ctx->has_contacts, &emitter->def) &&
            !motes_is_liquid(ctx->has_contacts, emitter)) {
            masses.min = motes_min(masses.min, emitter->def.mass.min);
            masses.max = motes_max(masses.max, emitter->def.mass.max);
            widen_by_pool(&emitter->pool, &masses);
        }
    }
    return masses.max > masses.min ? masses.max / masses.min : 1;
}
