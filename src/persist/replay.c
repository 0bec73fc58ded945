/* Reading a replay log, and making its calls again. */
#include "base/float_mode.h"
#include "base/memory.h"
#include "base/sized.h"
#include "objects/kinds.h"
#include "world/advance.h"
#include "world/governor/throttle.h"
#include "world/links.h"
#include "world/log/packed_geometry.h"
#include "world/moves.h"
#include "world/objects.h"
#include "world/particles/columns.h"
#include "world/state.h"

#include <motes/replay.h>
#include <motes/snapshot.h>

typedef struct bytes {
    const char *at;
    size_t left;
} bytes;

struct motes_replay {
    motes_world *world;
    bytes rest;
    size_t size;
    bool finished;
};

typedef struct record {
    motes_log_header header;
    bytes body;
} record;

static motes_status malformed(const char *what) {
    return motes_error_set(MOTES_ERROR_FORMAT, "the replay log %s", what);
}

/* Copies the bytes to `out` unless that is null. */
static motes_status take(bytes *from, void *out, uint64_t size) {
    if (size > from->left) {
        return malformed("has a record that is too short");
    }
    if (out) {
        memcpy(out, from->at, (size_t)size);
    }
    from->at += size;
    from->left -= (size_t)size;
    return MOTES_OK;
}

/* A size-prefixed struct that fills the rest of a record. */
static motes_status take_sized(bytes *from, void *out, size_t room) {
    uint32_t size = 0;
    memcpy(&size, from->at, from->left < sizeof size ? 0 : sizeof size);
    if (size != from->left || size == 0) {
        return malformed("has a struct of the wrong size");
    }
    if (size > room) {
        return motes_error_set(MOTES_ERROR_UNSUPPORTED, "the replay log is from a later release");
    }
    return take(from, out, size);
}

static motes_status peek(const motes_replay *replay, record *next) {
    bytes rest = replay->rest;
    size_t offset = replay->size - rest.left;
    uint32_t checksum = 0;
    if (take(&rest, &next->header, sizeof next->header) != MOTES_OK ||
        take(&rest, NULL, next->header.size) != MOTES_OK ||
        take(&rest, &checksum, sizeof checksum) != MOTES_OK) {
        return motes_error_set(MOTES_ERROR_FORMAT,
                               "the replay log is cut short or damaged at byte %zu", offset);
    }
    next->body = (bytes){replay->rest.at + sizeof next->header, (size_t)next->header.size};
    if (checksum != motes_log_checksum(MOTES_LOG_CHECKSUM_START, replay->rest.at,
                                       sizeof next->header + next->body.left)) {
        return motes_error_set(MOTES_ERROR_FORMAT, "the replay log is damaged at byte %zu", offset);
    }
    return MOTES_OK;
}

static void consume(motes_replay *replay, const record *played) {
    (void)take(&replay->rest, NULL, sizeof played->header + played->header.size + sizeof(uint32_t));
}

static motes_status take_columns(record *r, uint64_t rows, motes_column *columns) {
    if (r->header.detail > MOTES_MAX_COLUMNS) {
        return malformed("has too many columns");
    }
    for (uint32_t c = 0; c < r->header.detail; c++) {
        columns[c] = (motes_column){0};
        MOTES_TRY(take(&r->body, &columns[c].attribute, sizeof columns[c].attribute));
        const motes_attribute_info *info = motes_attribute_info_of(columns[c].attribute);
        if (!info || rows > r->body.left) {
            return malformed("has a bad column");
        }
        columns[c].data = (void *)r->body.at;
        MOTES_TRY(take(&r->body, NULL, rows * info->words * sizeof(float)));
    }
    return MOTES_OK;
}

static motes_status change_particles(motes_world *world, record *r, const motes_query *query) {
    motes_column columns[MOTES_MAX_COLUMNS];
    MOTES_TRY(take_columns(r, query->count, columns));
    if (r->header.type == MOTES_LOG_ADD) {
        return motes_particles_add(world, query->emitter, query->count, columns, r->header.detail,
                                   NULL);
    }
    return r->header.type == MOTES_LOG_KILL
               ? motes_particles_remove(world, query)
               : motes_particles_write(world, query, columns, r->header.detail);
}

static motes_status play_particles(motes_world *world, record *r) {
    motes_log_rows rows;
    MOTES_TRY(take(&r->body, &rows, sizeof rows));
    motes_query query;
    motes_query_init(&query, sizeof query);
    query.emitter.id = r->header.subject;
    query.first = rows.first;
    query.count = rows.count;
    if (!rows.by_id) {
        return change_particles(world, r, &query);
    }
    if (rows.count > r->body.left / sizeof(uint64_t)) {
        return malformed("promises more ids than it holds");
    }
    /* A copy, because the log need not be aligned. */
    uint64_t *ids =
        motes_allocate(&world->context.allocator, (size_t)rows.count, sizeof *ids, "ids");
    if (!ids) {
        return MOTES_ERROR_MEMORY;
    }
    (void)take(&r->body, ids, rows.count * sizeof *ids);
    query.ids = ids;
    motes_status status = change_particles(world, r, &query);
    motes_release(&world->context.allocator, ids, (size_t)rows.count, sizeof *ids);
    return status;
}

static motes_status play_object(motes_world *world, record *r) {
    if (r->header.detail >= MOTES_KINDS) {
        return malformed("names an unknown kind of object");
    }
    motes_kind_number kind = (motes_kind_number)r->header.detail;
    if (r->header.type == MOTES_LOG_REMOVE) {
        return kind == MOTES_GEOMETRIES
                   ? motes_geometry_remove(world, (motes_geometry){r->header.subject})
                   : motes_object_remove(world, kind, r->header.subject);
    }
    if (kind == MOTES_GEOMETRIES) {
        return malformed("has a geometry without its arrays");
    }
    motes_any_def def;
    MOTES_TRY(take_sized(&r->body, &def, sizeof def));
    return r->header.subject ? motes_object_set(world, kind, r->header.subject, &def)
                             : motes_object_add(world, kind, &def, NULL);
}

static motes_status play_geometry(motes_world *world, const record *r) {
    motes_unpacked_geometry unpacked;
    MOTES_TRY(
        motes_geometry_unpack(r->body.at, r->body.left, &world->context.allocator, &unpacked));
    motes_status status = motes_object_add(world, MOTES_GEOMETRIES, &unpacked.def, NULL);
    motes_unpacked_geometry_release(&unpacked, &world->context.allocator);
    return status;
}

static motes_status play_contacts(motes_world *world, record *r) {
    motes_contacts_def def;
    if (r->body.left == 0) {
        return motes_world_set_contacts(world, NULL);
    }
    motes_contacts_def_init(&def, sizeof def);
    MOTES_TRY(take_sized(&r->body, &def, sizeof def));
    return motes_world_set_contacts(world, &def);
}

static motes_status play_channel(motes_world *world, record *r) {
    char name[MOTES_CHANNEL_NAME_SIZE + 1] = "";
    uint32_t channel;
    MOTES_TRY(take(&r->body, name, MOTES_CHANNEL_NAME_SIZE));
    return motes_world_channel(world, name, &channel);
}

static motes_status play_keys(motes_world *world, record *r) {
    char field[33] = "";
    size_t count = r->header.detail;
    MOTES_TRY(take(&r->body, field, sizeof field - 1));
    if (r->body.left != count * sizeof(motes_key)) {
        return malformed("has keys of the wrong size");
    }
    motes_key *keys = motes_allocate(&world->context.allocator, count, sizeof *keys, "keys");
    if (!keys) {
        return MOTES_ERROR_MEMORY;
    }
    (void)take(&r->body, keys, r->body.left);
    motes_status status = motes_animate(world, r->header.subject, field, keys, count);
    motes_release(&world->context.allocator, keys, count, sizeof *keys);
    return status;
}

static motes_status play_prewarm(motes_world *world, record *r) {
    const size_t count = r->body.left / sizeof(motes_prewarm);
    motes_prewarm *items =
        motes_allocate(&world->context.allocator, count, sizeof *items, "a prewarm");
    if (!items) {
        return MOTES_ERROR_MEMORY;
    }
    (void)take(&r->body, items, count * sizeof *items);
    motes_status status = motes_emitters_prewarm(world, items, count);
    motes_release(&world->context.allocator, items, count, sizeof *items);
    return status;
}

static motes_status play_throttle(motes_world *world, record *r) {
    float throttle;
    MOTES_TRY(take(&r->body, &throttle, sizeof throttle));
    MOTES_TRY(motes_check_range("emitter", "throttle", throttle, 0, 1));
    motes_emitter_state *emitter =
        motes_emitter_find(&world->context, (motes_emitter){r->header.subject});
    if (!emitter) {
        return MOTES_ERROR_NOT_FOUND;
    }
    motes_float_mode host_mode = motes_float_mode_enter();
    motes_set_throttle(world, emitter, throttle);
    motes_float_mode_leave(host_mode);
    return MOTES_OK;
}

static motes_status play_end(motes_replay *replay, record *r) {
    uint64_t recorded = 0, hash = motes_world_hash(replay->world);
    MOTES_TRY(take(&r->body, &recorded, sizeof recorded));
    if (hash != recorded) {
        return motes_error_set(MOTES_ERROR_STATE,
                               "the replay ends with hash %016llx, but the recording had %016llx",
                               (unsigned long long)hash, (unsigned long long)recorded);
    }
    replay->finished = true;
    return MOTES_OK;
}

static motes_status play_change(motes_replay *replay, record *r) {
    motes_time_def time;
    double seconds;
    motes_vec3 offset;
    motes_log_move move;
    motes_log_retime retime;
    motes_anchor_timing timing;
    motes_thinning thinning;
    switch (r->header.type) {
    case MOTES_LOG_END:
        return play_end(replay, r);
    case MOTES_LOG_STEPS:
        if (r->header.subject > MOTES_MAX_FUSED) {
            return malformed("has too many steps in one record");
        }
        return motes_run_steps(replay->world, r->header.subject);
    case MOTES_LOG_MOVE:
        MOTES_TRY(take(&r->body, &move, sizeof move));
        return motes_moves_replay(replay->world, r->header.subject, &move);
    case MOTES_LOG_RETIME:
        MOTES_TRY(take(&r->body, &retime, sizeof retime));
        return motes_moves_retime(replay->world, &retime);
    case MOTES_LOG_ANCHOR_TIME:
        MOTES_TRY(take(&r->body, &timing, sizeof timing));
        return motes_time_anchors(replay->world, timing);
    case MOTES_LOG_THINNING:
        MOTES_TRY(take(&r->body, &thinning, sizeof thinning));
        MOTES_TRY(motes_check_range("world", "thinning", thinning.cut, 0, 1));
        motes_set_thinning(replay->world, thinning.priority, 1 - thinning.cut);
        return MOTES_OK;
    case MOTES_LOG_TIME:
        MOTES_TRY(take_sized(&r->body, &time, sizeof time));
        return motes_world_set_time(replay->world, &time);
    case MOTES_LOG_CONTACTS:
        return play_contacts(replay->world, r);
    case MOTES_LOG_RESERVE:
        MOTES_TRY(take(&r->body, &seconds, sizeof seconds));
        return motes_world_reserve(replay->world, seconds);
    case MOTES_LOG_GEOMETRY:
        return play_geometry(replay->world, r);
    case MOTES_LOG_SHIFT:
        MOTES_TRY(take(&r->body, &offset, sizeof offset));
        return motes_world_shift_origin(replay->world, offset);
    case MOTES_LOG_RESTORE:
        return motes_snapshot_restore(replay->world, r->body.at, r->body.left);
    case MOTES_LOG_CHANNEL:
        return play_channel(replay->world, r);
    case MOTES_LOG_KEYS:
        return play_keys(replay->world, r);
    case MOTES_LOG_LINK:
    case MOTES_LOG_UNLINK:
    case MOTES_LOG_ANCHOR:
    case MOTES_LOG_PLACE:
        return motes_links_replay(replay->world, r->header, r->body.at);
    case MOTES_LOG_PREWARM:
        return play_prewarm(replay->world, r);
    case MOTES_LOG_THROTTLE:
        return play_throttle(replay->world, r);
    case MOTES_LOG_DEFINE:
    case MOTES_LOG_REMOVE:
        return play_object(replay->world, r);
    case MOTES_LOG_WRITE:
    case MOTES_LOG_ADD:
    case MOTES_LOG_KILL:
        return play_particles(replay->world, r);
    case MOTES_LOG_CALLBACK:
        return motes_error_set(MOTES_ERROR_UNSUPPORTED,
                               "the recorded world gave a custom force a callback, which a replay "
                               "log cannot hold");
    default:
        return malformed("has a record of an unknown type");
    }
}

/* Plays records until the next frame's first step, or with `through_steps` until its end. */
static motes_status play_until(motes_replay *replay, bool through_steps, record *next) {
    while (!replay->finished) {
        MOTES_TRY(peek(replay, next));
        if (next->header.type == MOTES_LOG_FRAME ||
            (next->header.type == MOTES_LOG_STEPS && !through_steps)) {
            break;
        }
        motes_status status = play_change(replay, next);
        if (status == MOTES_ERROR_ARGUMENT || status == MOTES_ERROR_NOT_FOUND ||
            status == MOTES_ERROR_CAPACITY) {
            return motes_error_set(MOTES_ERROR_FORMAT, "the replay log holds a call that fails: %s",
                                   motes_error_message());
        }
        MOTES_TRY(status);
        consume(replay, next);
    }
    return MOTES_OK;
}

static motes_status create_world(motes_replay *replay, motes_world_def *def) {
    if (replay->size < MOTES_LOG_MAGIC_SIZE ||
        memcmp(replay->rest.at, MOTES_LOG_MAGIC, MOTES_LOG_MAGIC_SIZE) != 0) {
        return motes_error_set(MOTES_ERROR_FORMAT, "this is not a motes replay log");
    }
    (void)take(&replay->rest, NULL, MOTES_LOG_MAGIC_SIZE);
    record first;
    MOTES_TRY(peek(replay, &first));
    if (first.header.type != MOTES_LOG_WORLD) {
        return malformed("does not begin with a world");
    }
    if (first.header.detail > MOTES_LOG_VERSION) {
        return motes_error_set(MOTES_ERROR_UNSUPPORTED,
                               "the replay log has version %u, and motes %s reads up to %d",
                               (unsigned)first.header.detail, motes_version(), MOTES_LOG_VERSION);
    }
    consume(replay, &first);
    motes_log_world world;
    motes_time_def time;
    MOTES_TRY(take(&first.body, &world, sizeof world));
    MOTES_TRY(take_sized(&first.body, &time, sizeof time));
    motes_world_def recorded = *def;
    recorded.seed = world.seed;
    recorded.capacity = world.capacity;
    recorded.integrator = (uint32_t)world.integrator;
    memcpy(recorded.origin, world.origin, sizeof world.origin);
    recorded.lock = world.lock;
    recorded.event_capacity = world.event_capacity;
    recorded.shard_index = world.shard_index;
    recorded.shard_count = world.shard_count;
    recorded.time = &time;
    recorded.record = (motes_sink){0};
    return motes_world_create(&recorded, &replay->world);
}

motes_status motes_replay_create(const void *log, size_t size, const motes_world_def *host,
                                 motes_replay **replay) {
    MOTES_REQUIRE(log);
    MOTES_REQUIRE(replay);
    motes_world_def def;
    motes_world_def_init(&def, sizeof def);
    if (host) {
        MOTES_TRY(motes_sized_read("motes_world_def", &def, sizeof def, host));
    }
    motes_replay begun = {.rest = {log, size}, .size = size};
    MOTES_TRY(create_world(&begun, &def));
    record next;
    motes_status status = play_until(&begun, false, &next);
    motes_replay *made = status == MOTES_OK ? motes_allocate(&begun.world->context.allocator, 1,
                                                             sizeof *made, "a replay")
                                            : NULL;
    if (!made) {
        motes_world_destroy(begun.world);
        return status == MOTES_OK ? MOTES_ERROR_MEMORY : status;
    }
    *made = begun;
    *replay = made;
    return MOTES_OK;
}

void motes_replay_destroy(motes_replay *replay) {
    if (replay) {
        motes_world *world = replay->world;
        motes_release(&world->context.allocator, replay, 1, sizeof *replay);
        motes_world_destroy(world);
    }
}

const motes_world *motes_replay_world(const motes_replay *replay) {
    return replay ? replay->world : NULL;
}

int motes_replay_finished(const motes_replay *replay) {
    return replay && replay->finished;
}

motes_status motes_replay_next(motes_replay *replay, double *frame_time, motes_frame *frame) {
    MOTES_REQUIRE(replay);
    if (frame) {
        MOTES_TRY(motes_sized_check("motes_frame", frame, sizeof *frame));
    }
    record next;
    MOTES_TRY(play_until(replay, true, &next));
    if (replay->finished) {
        return motes_error_set(MOTES_ERROR_STATE, "the replay has no more frames");
    }
    double time;
    motes_frame recorded = {0};
    MOTES_TRY(take(&next.body, &time, sizeof time));
    MOTES_TRY(take_sized(&next.body, &recorded, sizeof recorded));
    if (!(recorded.alpha >= 0 && recorded.alpha <= 1)) {
        return malformed("has a frame with a bad alpha");
    }
    consume(replay, &next);
    replay->world->alpha = recorded.alpha;
    if (frame_time) {
        *frame_time = time;
    }
    if (frame) {
        (void)motes_sized_write("motes_frame", frame, &recorded, sizeof recorded);
    }
    return play_until(replay, false, &next);
}
