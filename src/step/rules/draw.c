#include "step/rules/draw.h"

static void keep_looks(void *context, const motes_rule_part *part) {
    motes_looks *looks = context;
    const motes_kernels *kernels = part->view->plan->kernels;
    for (uint32_t k = 0; k < part->program->output_count; k++) {
        const int port = part->ports[k];
        float *column =
            (port == MOTES_C_RADIUS ? looks->radius : looks->rgba[port - MOTES_C_COLOR]) +
            part->first;
        float kept[MOTES_BATCH];
        uint64_t faults[MOTES_BATCH_WORDS] = {0};
        kernels->keep_result(&(motes_rule_result){part->outputs[k], 0,
                                                  port == MOTES_C_OPACITY ? 1 : (float)MOTES_HUGE,
                                                  NULL, faults, NULL},
                             part->count, kept);
        MOTES_FOR_LANES(i, faults[word]) {
            kept[i] = column[i];
        }
        memcpy(column, kept, part->count * sizeof(float));
    }
}

static const float *over_life(const motes_rule_view *view, int component, const motes_curve *curve,
                              const float *shares, float *values) {
    const motes_lanes own = motes_pool_lanes(&view->emitter->pool, component, view->slot);
    motes_fill(values + motes_padded(view->count) - MOTES_GROUP, 0, 1);
    if (own.varies) {
        memcpy(values, own.at, view->count * sizeof(float));
    } else {
        motes_fill(values, *own.at, view->count);
    }
    if (curve->count > 0) {
        view->plan->kernels->curve(curve, shares, (motes_lanes){values, true}, view->count, values);
    }
    return values;
}

void motes_find_looks(motes_rule_view view, const float *shares, motes_looks *looks) {
    const motes_emitter_def *def = &view.emitter->def;
    view.block = MOTES_RULE_DRAW;
    view.radius = over_life(&view, MOTES_C_RADIUS, &def->radius_over_life, shares, looks->radius);
    view.opacity =
        over_life(&view, MOTES_C_OPACITY, &def->opacity_over_life, shares, looks->rgba[3]);
    for (int part = 0; part < 3; part++) {
        view.color[part] = over_life(&view, MOTES_C_COLOR + part, &def->color_over_life[part],
                                     shares, looks->rgba[part]);
    }
    motes_run_rule(&view, keep_looks, looks);
}

motes_vec3 motes_shown_color(const motes_plan *plan, const motes_emitter_state *emitter,
                             size_t slot, uint64_t step) {
    float birth = motes_pool_value(&emitter->pool, MOTES_C_BIRTH, slot),
          expiry = motes_pool_value(&emitter->pool, MOTES_C_EXPIRY, slot), shares[MOTES_GROUP];
    plan->kernels->lifetimes(
        &(motes_lifetimes){.birth = {&birth, false},
                           .expiry = {&expiry, false},
                           .time_scale = {&emitter->pool.uniform[MOTES_C_TIME_SCALE], false},
                           .now = (uint32_t)motes_clock_ticks(&emitter->emission.clock, step),
                           .share = shares},
        MOTES_GROUP);
    motes_looks looks;
    motes_find_looks((motes_rule_view){.plan = plan,
                                       .emitter = emitter,
                                       .slot = slot,
                                       .count = 1,
                                       .reads_exactly = true,
                                       .step = step},
                     shares, &looks);
    return VEC3_AT(looks.rgba, 0);
}
