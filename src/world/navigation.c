#include "world/navigation.h"

#include "base/float_mode.h"
#include "base/memory.h"
#include "base/sized.h"
#include "objects/agent.h"
#include "objects/navigation_settings.h"
#include "step/emit/capacity.h"
#include "step/plan/keyframes.h"
#include "world/log/writer.h"
#include "world/state.h"

enum {
    MOST_POSES = 64 /* of one collider's keyframes that a builder is given */
};

motes_status motes_check_navigation(const motes_context *ctx, const motes_navigation_def *def,
                                    const motes_navmesh **mesh) {
    MOTES_TRY(motes_check_navigation_def(&ctx->objects[MOTES_GEOMETRIES], def, mesh));
    return ctx->locked_axis < 0
               ? MOTES_OK
               : motes_error_set(MOTES_ERROR_UNSUPPORTED,
                                 "navigation needs three dimensions, and this world has a lock");
}

motes_navigation *motes_navigation_new(const motes_allocator *allocator,
                                       const motes_navmesh *mesh) {
    size_t head = 0;
    (void)motes_carve(NULL, &head, sizeof(motes_navigation));
    const size_t size = head + motes_navigator_size(mesh->count);
    motes_navigation *made = motes_allocate(allocator, size, 1, "navigation");
    if (made) {
        *made = (motes_navigation){.block_size = size};
        motes_navigator_begin(&made->navigator, mesh, (char *)made + head);
    }
    return made;
}

void motes_navigation_release(motes_navigation *navigation, const motes_allocator *allocator) {
    if (navigation) {
        motes_release(allocator, navigation, navigation->block_size, 1);
    }
}

static bool is_still(const motes_collider_record *collider) {
    return !collider->def.movable && !collider->object.tracks &&
           !motes_collider_drifts(&collider->def);
}

static bool bars_routes(const motes_collider_def *def, uint64_t layers) {
    return (def->layers & layers) != 0 && def->response != MOTES_RESPONSE_KILL;
}

static void leave_surface(void *context, const motes_block *block) {
    (void)context;
    for (size_t slot = block->slot; slot < block->slot + block->count; slot++) {
        /* A walker that is left with its climbing speed would take off. */
        if (motes_progress(block->pool, slot) & MOTES_ON_SURFACE) {
            block->pool->column[MOTES_C_FOOT][slot] =
                motes_pool_value(block->pool, MOTES_C_RADIUS, slot);
            motes_change_progress(block->pool, slot, MOTES_FOOTING | MOTES_ROUTE,
                                  MOTES_ON_COLLIDER);
        }
    }
}

static void replace(motes_context *ctx, motes_navigation *navigation) {
    motes_navigation_release(ctx->navigation, &ctx->allocator);
    ctx->navigation = navigation;
    for (uint32_t c = 0; c < motes_count_of(ctx, MOTES_COLLIDERS); c++) {
        motes_collider_record *collider = motes_collider_at(ctx, c);
        collider->baked =
            navigation && is_still(collider) && bars_routes(&collider->def, navigation->def.layers);
        motes_refresh(ctx, MOTES_COLLIDERS, &collider->object);
    }
    for (uint32_t e = 0; e < motes_count_of(ctx, MOTES_EMITTERS); e++) {
        motes_pool *pool = &motes_emitter_at(ctx, e)->pool;
        if (motes_emitter_at(ctx, e)->def.agent.type == MOTES_AGENT_WALKER) {
            motes_pool_visit(pool, 0, pool->live, leave_surface, NULL);
        }
    }
}

static motes_status turn_on(motes_context *ctx, const motes_navigation_def *given) {
    motes_navigation_def def;
    const motes_navmesh *mesh;
    MOTES_TRY(motes_sized_read("motes_navigation_def", &def, sizeof def, given));
    MOTES_TRY(motes_check_navigation(ctx, &def, &mesh));
    for (uint32_t e = 0; e < motes_count_of(ctx, MOTES_EMITTERS); e++) {
        motes_emitter_state *emitter = motes_emitter_at(ctx, e);
        if (emitter->def.agent.type == MOTES_AGENT_WALKER) {
            MOTES_TRY(motes_provide(ctx, emitter, &emitter->def, emitter->capacity,
                                    motes_progress_components(&emitter->def.agent, true)));
        }
    }
    motes_navigation *navigation = motes_navigation_new(&ctx->allocator, mesh);
    if (!navigation) {
        return MOTES_ERROR_MEMORY;
    }
    navigation->def = def;
    replace(ctx, navigation);
    return MOTES_OK;
}

motes_status motes_world_set_navigation(motes_world *world, const motes_navigation_def *def) {
    MOTES_REQUIRE(world);
    const motes_float_mode host_mode = motes_float_mode_enter();
    if (!def) {
        replace(&world->context, NULL);
        motes_float_mode_leave(host_mode);
        motes_log_bytes(world, MOTES_LOG_NAVIGATION, 0, NULL, 0);
        return MOTES_OK;
    }
    MOTES_TRY(motes_float_mode_end(host_mode, turn_on(&world->context, def)));
    motes_log_record(world, MOTES_LOG_NAVIGATION, 0, &world->context.navigation->def);
    return MOTES_OK;
}

motes_status motes_world_get_navigation(const motes_world *world, motes_navigation_def *def) {
    MOTES_REQUIRE(world);
    const motes_navigation *navigation = world->context.navigation;
    return navigation
               ? motes_sized_write("motes_navigation_def", def, &navigation->def, sizeof *def)
               : motes_error_set(MOTES_ERROR_NOT_FOUND, "this world's navigation is off");
}

motes_status motes_world_get_navigation_stats(const motes_world *world,
                                              motes_navigation_stats *stats) {
    MOTES_REQUIRE(world);
    motes_navigation_stats ours = {.size = sizeof ours};
    const motes_navigation *navigation = world->context.navigation;
    if (navigation) {
        const motes_navigator *nav = &navigation->navigator;
        ours = (motes_navigation_stats){sizeof ours, nav->mesh->count,   nav->closed_count,
                                        0,           navigation->routes, nav->work};
        for (uint32_t field = 0; field < nav->field_count; field++) {
            ours.fields += nav->owners[field] != MOTES_NAV_NONE;
        }
    }
    return motes_sized_write("motes_navigation_stats", stats, &ours, sizeof ours);
}

void motes_navigation_colliders(const motes_world *world, uint64_t layers,
                                motes_collider_callback *callback, void *user) {
    for (uint32_t c = 0; world && callback && c < motes_count_of(&world->context, MOTES_COLLIDERS);
         c++) {
        const motes_collider_record *collider = motes_collider_at(&world->context, c);
        if (!bars_routes(&collider->def, layers)) {
            continue;
        }
        double time = motes_world_time(&world->context);
        for (int pose = 0; pose < MOST_POSES && time < INFINITY; pose++) {
            const motes_float_mode host_mode = motes_float_mode_enter();
            motes_collider_def def = motes_collider_def_at(collider, time);
            motes_float_mode_leave(host_mode);
            def.movable = !is_still(collider);
            callback(user, &def, collider->mesh && motes_mesh_is_two_sided(collider->mesh));
            const double before = time;
            time = INFINITY;
            for (const motes_track *track = collider->object.tracks; track; track = track->next) {
                uint32_t k = motes_track_place(track, before);
                k += track->keys[k].time <= before;
                time = k < track->count ? fmin(track->keys[k].time, time) : time;
            }
        }
    }
}
