#include "step/plan/route.h"

#include "step/plan/free_region.h"

enum {
    FEW_PARTICLES = 128,
    FEW_COLLIDERS = 8
};

/* All that depends on the colliders. */
static void choose_route(motes_step_constants *constants, const motes_plan *plan, float max_radius,
                         motes_vec3 position) {
    constants->collider_revision = plan->collider_revision;
    constants->calm_steps = 0;
    motes_derive_free_region(constants, plan, max_radius, position);
    const motes_emitter_state *ruled = constants->audience.ruled;
    const bool outgrows =
        ruled && constants->collides && motes_steps_write(ruled->rules, MOTES_C_RADIUS, 1);
    constants->flies = constants->has_free_region && !constants->has_fields &&
                       !constants->has_rule_force && !constants->has_drags && !outgrows;
    constants->bounces_on_ground &=
        constants->has_free_region && plan->kernels->bounce_on_ground &&
        constants->method->scheme == MOTES_KICK_DRIFT && plan->locked_axis < 0 &&
        constants->dt >= (float)motes_clock_dt(&plan->clock) * MOTES_CRAWL;
}

void motes_derive_constants(motes_step_constants *constants, const motes_plan *plan,
                            motes_audience audience, float dt, float max_radius,
                            motes_vec3 position) {
    *constants = (motes_step_constants){.revision = plan->revision,
                                        .method = motes_method_of(plan->integrator),
                                        .audience = audience,
                                        .dt = dt};
    if (audience.ruled) {
        const motes_rules_record *rules = audience.ruled->rules;
        constants->has_rule_force = motes_program_of(rules, MOTES_RULE_FORCE) != NULL;
        constants->resizes = (rules->stored_writes & MOTES_COMPONENT_BIT(MOTES_C_RADIUS)) != 0;
    }
    motes_derive_force_constants(constants, plan, plan->step);
    choose_route(constants, plan, max_radius, position);
}

void motes_route_emitter(const motes_plan *plan, motes_emitter_state *emitter) {
    if (emitter->constants.revision != plan->revision) {
        float dt = emitter->idle ? 0 : (float)motes_clock_dt(&emitter->emission.clock);
        motes_derive_constants(&emitter->constants, plan,
                               (motes_audience){{emitter->object.id},
                                                emitter->def.layers,
                                                emitter->def.effect.id,
                                                (uint64_t)1 << emitter->effect_ordinal,
                                                emitter->rules ? emitter : NULL},
                               dt, emitter->max_radius, emitter->def.position);
    } else if (emitter->constants.collider_revision != plan->collider_revision ||
               (emitter->constants.is_hasty && emitter->pool.live >= FEW_PARTICLES)) {
        emitter->constants.is_hasty =
            emitter->pool.live < FEW_PARTICLES && plan->collider_count > FEW_COLLIDERS;
        choose_route(&emitter->constants, plan, emitter->max_radius, emitter->def.position);
    }
}
