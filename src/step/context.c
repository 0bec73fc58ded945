#include "step/context.h"

#include "objects/kinds.h"

motes_object *motes_object_find(const motes_context *ctx, motes_kind_number kind, uint64_t id) {
    motes_object *object = motes_object_lookup(ctx, kind, id);
    if (object) {
        return object;
    }
    motes_error_set(MOTES_ERROR_NOT_FOUND, "this world has no %s with handle %llu",
                    motes_kind_of(kind)->name, (unsigned long long)id);
    return NULL;
}

motes_status motes_refuse_shard(const motes_context *ctx, const char *feature) {
    if (ctx->shard_count == 1) {
        return MOTES_OK;
    }
    return motes_error_set(
        MOTES_ERROR_UNSUPPORTED,
        "a world with %s cannot be split into shards: its particles depend on each other", feature);
}

motes_emitter_state *motes_emitter_find(const motes_context *ctx, motes_emitter handle) {
    return (motes_emitter_state *)motes_object_find(ctx, MOTES_EMITTERS, handle.id);
}
