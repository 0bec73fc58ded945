#include "step/plan/keyframes.h"

#include "solver/solver.h"
#include "step/emit/flow.h"

static void refresh_emitter(const motes_context *ctx, motes_emitter_state *emitter) {
    motes_emission_retime(emitter, &ctx->clock, ctx->step_rate, ctx->steps);
    if (emitter->constants.has_bounded) {
        emitter->constants.revision = 0; /* its free region follows it */
    }
}

static void refresh_force(motes_context *ctx, motes_force_record *force) {
    if (force->def.effect.id == 0) {
        motes_force_rebase_at_keyframe(force, motes_world_time(ctx));
    }
    motes_force_row_of(force, &ctx->clock, ctx->steps, ctx->locked_axis,
                       &motes_force_rows(&ctx->tables)[force->row]);
    ctx->revision++;
}

static void refresh_collider(motes_context *ctx, motes_collider_record *collider) {
    motes_collider_row *row = &motes_collider_rows(&ctx->tables)[collider->row];
    const float friction = row->placed.surface.friction;
    collider->baked = collider->baked && !collider->object.tracks;
    motes_collider_row_of(collider, &ctx->clock, ctx->steps, row);
    ctx->animated |= row->changing;
    ctx->collider_revision++;
    if (row->placed.surface.friction < friction) {
        motes_solver_wake_all(ctx->solver);
    }
}

void motes_refresh(motes_context *ctx, motes_kind_number kind, motes_object *object) {
    switch (kind) {
    case MOTES_EMITTERS:
        refresh_emitter(ctx, (motes_emitter_state *)object);
        break;
    case MOTES_FORCES:
        refresh_force(ctx, (motes_force_record *)object);
        break;
    case MOTES_COLLIDERS:
        refresh_collider(ctx, (motes_collider_record *)object);
        break;
    case MOTES_GEOMETRIES: /* nothing follows from these ahead of need */
    case MOTES_EFFECTS:
    case MOTES_PARAMETERS:
    case MOTES_RULES:
    case MOTES_INSTANCES:
        break;
    }
}

void motes_animation_rebase(motes_context *ctx, motes_kind_number kind, motes_object *object) {
    if (kind == MOTES_COLLIDERS) {
        motes_collider_rebase((motes_collider_record *)object, motes_world_time(ctx));
    } else if (kind == MOTES_FORCES && ((motes_force_record *)object)->def.effect.id == 0) {
        motes_force_rebase((motes_force_record *)object, motes_world_time(ctx));
    }
}

void motes_animation_apply(motes_context *ctx, motes_kind_number kind, motes_object *object) {
    motes_tracks_write(object, motes_world_time(ctx), motes_def_of(object));
    motes_refresh(ctx, kind, object);
}

void motes_animation_catch_up(motes_context *ctx, double since) {
    for (int kind = 0; ctx->animated && kind < MOTES_GEOMETRIES; kind++) {
        for (uint32_t i = 0; i < motes_count_of(ctx, (motes_kind_number)kind); i++) {
            motes_object *object = ctx->objects[kind].items[i];
            if (motes_tracks_go_on(object, since) ||
                (kind == MOTES_COLLIDERS &&
                 motes_collider_drifts(&motes_collider_at(ctx, i)->def))) {
                motes_animation_apply(ctx, (motes_kind_number)kind, object);
            }
        }
    }
}

bool motes_changes_pace(const motes_context *ctx, const motes_emitter_state *emitter) {
    const motes_track *scale =
        motes_track_of(&emitter->object, offsetof(motes_emitter_def, time_scale));
    return scale && scale->keys[scale->count - 1].time > motes_world_time(ctx);
}

bool motes_animation_under_way(const motes_context *ctx) {
    if (!ctx->animated) {
        return false;
    }
    bool changing = false;
    for (uint32_t c = 0; c < ctx->tables.colliders.count; c++) {
        changing = changing || motes_collider_rows(&ctx->tables)[c].changing;
    }
    for (uint32_t f = 0; f < ctx->tables.forces.count; f++) {
        changing = changing || motes_force_rows(&ctx->tables)[f].changing;
    }
    /* An emitter's other keyframes matter only to its births, which look them up themselves. */
    for (uint32_t e = 0; e < motes_count_of(ctx, MOTES_EMITTERS); e++) {
        changing = changing || motes_changes_pace(ctx, motes_emitter_at(ctx, e));
    }
    return changing;
}
