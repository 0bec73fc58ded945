/* Reading a replay log, and making its calls again. */
#include "base/float_mode.h"
#include "base/memory.h"
#include "base/sized.h"
#include "objects/kinds.h"
#include "objects/rules_def.h"
#include "persist/migrate/migrate.h"
#include "world/advance.h"
#include "world/governor/throttle.h"
#include "world/log/packed_geometry.h"
#include "world/moves.h"
#include "world/objects.h"
#include "world/particles/columns.h"
#include "world/state.h"

#include <motes/links.h>
#include <motes/navigation.h>
#include <motes/replay.h>
#include <motes/snapshot.h>

struct motes_replay {
    motes_world *world;
    motes_bytes rest;
    motes_migrated migrated; /* holds `rest`, if the log is of an earlier version */
    size_t size;             /* of the log as it was given */
    bool finished;
};

typedef struct record {
    motes_log_header header;
    motes_bytes body;
    motes_bytes after; /* the rest of the log */
    /* Items of the body in memory of the world's, because the log need not be aligned. */
    void *items;
    size_t count, item_size;
} record;

static motes_status malformed(const char *what) {
    return motes_error_set(MOTES_ERROR_FORMAT, "the replay log %s", what);
}

static motes_status peek(const motes_replay *replay, record *next) {
    *next = (record){.after = replay->rest};
    if (motes_take_log_record(&next->after, &next->header, &next->body) != MOTES_OK) {
        return motes_error_set(MOTES_ERROR_FORMAT, "the replay log is %s at byte %zu",
                               motes_error_message(), replay->size - replay->rest.left);
    }
    return MOTES_OK;
}

/* The struct that a record's body begins with. */
static motes_status take_struct(record *r, void *out) {
    return motes_take_fields(&r->body, motes_log_fields[r->header.type], out);
}

static motes_status allocate_items(motes_world *world, record *r, size_t count, size_t item_size,
                                   const char *purpose) {
    r->items = motes_allocate(&world->context.allocator, count, item_size, purpose);
    r->count = count;
    r->item_size = item_size;
    return r->items ? MOTES_OK : MOTES_ERROR_MEMORY;
}

/* Makes items of the rows that end a record. */
static motes_status take_array(motes_world *world, record *r, const motes_property *table,
                               size_t item_size) {
    motes_layout layout;
    size_t count;
    MOTES_TRY(motes_take_layout(&r->body, table, &layout));
    MOTES_TRY(motes_count_rows(&layout, r->body, &count));
    MOTES_TRY(allocate_items(world, r, count, item_size, "a record"));
    for (size_t i = 0; i < count; i++) {
        motes_read_row(&layout, r->body.at, i, (char *)r->items + i * item_size);
    }
    return MOTES_OK;
}

static motes_status take_columns(record *r, uint64_t rows, motes_column *columns) {
    if (r->header.detail > MOTES_MAX_COLUMNS) {
        return malformed("has too many columns");
    }
    for (uint32_t c = 0; c < r->header.detail; c++) {
        columns[c] = (motes_column){0};
        MOTES_TRY(motes_take(&r->body, &columns[c].attribute, sizeof columns[c].attribute));
        const motes_attribute_info *info = motes_attribute_info_of(columns[c].attribute);
        if (!info || rows > r->body.left) {
            return malformed("has a bad column");
        }
        motes_bytes values;
        MOTES_TRY(motes_take_span(&r->body, rows * info->words * sizeof(float), &values));
        columns[c].data = (void *)values.at;
    }
    return MOTES_OK;
}

static motes_status play_particles(motes_world *world, record *r) {
    motes_log_rows rows;
    MOTES_TRY(take_struct(r, &rows));
    motes_query query;
    motes_query_init(&query, sizeof query);
    query.emitter.id = r->header.subject;
    query.first = rows.first;
    query.count = rows.count;
    if (rows.by_id) {
        if (rows.count > r->body.left / sizeof(uint64_t)) {
            return malformed("promises more ids than it holds");
        }
        MOTES_TRY(allocate_items(world, r, (size_t)rows.count, sizeof(uint64_t), "ids"));
        MOTES_TRY(motes_take(&r->body, r->items, r->count * r->item_size));
        query.ids = r->items;
    }
    motes_column columns[MOTES_MAX_COLUMNS];
    MOTES_TRY(take_columns(r, query.count, columns));
    if (r->header.type == MOTES_LOG_ADD) {
        return motes_particles_add(world, query.emitter, query.count, columns, r->header.detail,
                                   NULL);
    }
    return r->header.type == MOTES_LOG_KILL
               ? motes_particles_remove(world, &query)
               : motes_particles_write(world, &query, columns, r->header.detail);
}

/* By the public calls, where those check that nothing still uses the object. */
static motes_status play_removal(motes_world *world, motes_kind_number kind, uint64_t id) {
    return kind == MOTES_EFFECTS      ? motes_effect_remove(world, (motes_effect){id})
           : kind == MOTES_GEOMETRIES ? motes_geometry_remove(world, (motes_geometry){id})
           : kind == MOTES_PARAMETERS ? motes_parameter_remove(world, (motes_parameter){id})
           : kind == MOTES_RULES      ? motes_rules_remove(world, (motes_rules){id})
                                      : motes_object_remove(world, kind, id);
}

static motes_status play_rules(motes_world *world, const record *r) {
    motes_rules_def def;
    MOTES_TRY(motes_take_rules_def(r->body, &def));
    return motes_object_add(world, MOTES_RULES, &def, NULL);
}

static motes_status play_object(motes_world *world, record *r) {
    if (r->header.detail >= MOTES_KINDS) {
        return motes_refuse_later("kind of object", r->header.detail);
    }
    motes_kind_number kind = (motes_kind_number)r->header.detail;
    if (r->header.type == MOTES_LOG_REMOVE) {
        return play_removal(world, kind, r->header.subject);
    }
    if (kind == MOTES_GEOMETRIES || kind == MOTES_RULES) {
        return malformed("has a geometry without its arrays, or rules without their text");
    }
    motes_any_def def;
    MOTES_TRY(motes_take_def(&r->body, motes_kind_of(kind)->properties, &def,
                             motes_kind_of(kind)->def_size));
    return r->header.subject ? motes_object_set(world, kind, r->header.subject, &def)
                             : motes_object_add(world, kind, &def, NULL);
}

static motes_status play_geometry(motes_world *world, const record *r) {
    motes_unpacked_geometry unpacked;
    MOTES_TRY(motes_geometry_unpack(r->body, &world->context.allocator, &unpacked));
    motes_status status = motes_object_add(world, MOTES_GEOMETRIES, &unpacked.def, NULL);
    motes_unpacked_geometry_release(&unpacked, &world->context.allocator);
    return status;
}

static motes_status play_navigation(motes_world *world, record *r) {
    motes_navigation_def def = {.size = sizeof def};
    const bool is_on = r->body.left > 0;
    MOTES_TRY(is_on ? take_struct(r, &def) : MOTES_OK);
    return motes_world_set_navigation(world, is_on ? &def : NULL);
}

static motes_status play_contacts(motes_world *world, record *r) {
    motes_contacts_def def = {.size = sizeof def};
    if (r->body.left == 0) {
        return motes_world_set_contacts(world, NULL);
    }
    MOTES_TRY(take_struct(r, &def));
    return motes_world_set_contacts(world, &def);
}

static motes_status play_channel(motes_world *world, record *r) {
    char name[MOTES_CHANNEL_NAME_SIZE + 1] = "";
    uint32_t channel;
    MOTES_TRY(motes_take(&r->body, name, MOTES_CHANNEL_NAME_SIZE));
    return motes_world_channel(world, name, &channel);
}

static motes_status play_keys(motes_world *world, record *r) {
    char field[MOTES_FIELD_NAME_SIZE + 1] = "";
    MOTES_TRY(motes_take(&r->body, field, MOTES_FIELD_NAME_SIZE));
    MOTES_TRY(take_array(world, r, motes_key_properties, sizeof(motes_key)));
    return motes_animate(world, r->header.subject, field, r->items, r->count);
}

static motes_status play_new_links(motes_world *world, record *r) {
    MOTES_TRY(take_array(world, r, motes_link_properties, sizeof(motes_link_def)));
    motes_link_def *defs = r->items;
    for (size_t i = 0; i < r->count; i++) {
        defs[i].size = sizeof *defs;
    }
    return motes_links_add(world, defs, r->count, NULL);
}

static motes_status play_link_change(motes_world *world, record *r) {
    const bool removes = r->header.type == MOTES_LOG_UNLINK;
    const size_t each = sizeof(motes_link) + (removes ? 0 : sizeof(motes_vec3)),
                 count = r->body.left / each;
    if (count == 0 || count != r->header.subject || r->body.left % each != 0) {
        return malformed("has the wrong number of links in a record");
    }
    MOTES_TRY(allocate_items(world, r, count, each, "links"));
    const motes_link *links = memcpy(r->items, r->body.at, r->body.left);
    const motes_vec3 *anchors = (const void *)(links + count);
    return removes                             ? motes_links_remove(world, links, count)
           : r->header.type == MOTES_LOG_PLACE ? motes_links_place(world, links, anchors, count)
                                               : motes_links_move(world, links, anchors, count);
}

static motes_status play_throttle(motes_world *world, record *r) {
    float throttle;
    MOTES_TRY(motes_take(&r->body, &throttle, sizeof throttle));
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
    MOTES_TRY(motes_take(&r->body, &recorded, sizeof recorded));
    if (hash != recorded) {
        return motes_error_set(
            MOTES_ERROR_STATE, "the replay ends with hash %016llx, but the recording had %016llx%s",
            (unsigned long long)hash, (unsigned long long)recorded,
            replay->migrated.memory
                ? ": release 0.1.0 recorded it, and results have been corrected since"
                : "");
    }
    replay->finished = true;
    return MOTES_OK;
}

static motes_status play_instance(motes_world *world, record *r) {
    motes_instance_def def = {.size = sizeof def};
    MOTES_TRY(take_struct(r, &def));
    if (r->body.left > 0) {
        MOTES_TRY(take_array(world, r, motes_parameter_value_properties, sizeof *def.parameters));
        def.parameters = r->items;
        def.parameter_count = r->count;
    }
    return r->header.type == MOTES_LOG_SPAWN
               ? motes_effect_spawn(world, (motes_effect){r->header.subject}, &def, NULL)
               : motes_instance_set(world, (motes_instance){r->header.subject}, &def);
}

static motes_status play_change(motes_replay *replay, record *r) {
    motes_time_def time = {.size = sizeof time};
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
        MOTES_TRY(take_struct(r, &move));
        return motes_moves_replay(replay->world, r->header.subject, &move);
    case MOTES_LOG_RETIME:
        MOTES_TRY(take_struct(r, &retime));
        return motes_moves_retime(replay->world, &retime);
    case MOTES_LOG_ANCHOR_TIME:
        MOTES_TRY(take_struct(r, &timing));
        return motes_time_anchors(replay->world, timing);
    case MOTES_LOG_THINNING:
        MOTES_TRY(take_struct(r, &thinning));
        MOTES_TRY(motes_check_range("world", "thinning", thinning.cut, 0, 1));
        motes_set_thinning(replay->world, thinning.priority, 1 - thinning.cut);
        return MOTES_OK;
    case MOTES_LOG_TIME:
        MOTES_TRY(take_struct(r, &time));
        return motes_world_set_time(replay->world, &time);
    case MOTES_LOG_CONTACTS:
        return play_contacts(replay->world, r);
    case MOTES_LOG_NAVIGATION:
        return play_navigation(replay->world, r);
    case MOTES_LOG_RESERVE:
        MOTES_TRY(motes_take(&r->body, &seconds, sizeof seconds));
        return motes_world_reserve(replay->world, seconds);
    case MOTES_LOG_GEOMETRY:
        return play_geometry(replay->world, r);
    case MOTES_LOG_RULES:
        return play_rules(replay->world, r);
    case MOTES_LOG_SHIFT:
        MOTES_TRY(motes_take(&r->body, &offset, sizeof offset));
        return motes_world_shift_origin(replay->world, offset);
    case MOTES_LOG_RESTORE:
        return motes_snapshot_restore(replay->world, r->body.at, r->body.left);
    case MOTES_LOG_CHANNEL:
        return play_channel(replay->world, r);
    case MOTES_LOG_KEYS:
        return play_keys(replay->world, r);
    case MOTES_LOG_LINK:
        return play_new_links(replay->world, r);
    case MOTES_LOG_UNLINK:
    case MOTES_LOG_ANCHOR:
    case MOTES_LOG_PLACE:
        return play_link_change(replay->world, r);
    case MOTES_LOG_PREWARM:
        MOTES_TRY(take_array(replay->world, r, motes_prewarm_properties, sizeof(motes_prewarm)));
        return motes_emitters_prewarm(replay->world, r->items, r->count);
    case MOTES_LOG_THROTTLE:
        return play_throttle(replay->world, r);
    case MOTES_LOG_DEFINE:
    case MOTES_LOG_REMOVE:
        return play_object(replay->world, r);
    case MOTES_LOG_WRITE:
    case MOTES_LOG_ADD:
    case MOTES_LOG_KILL:
        return play_particles(replay->world, r);
    case MOTES_LOG_SPAWN:
    case MOTES_LOG_INSTANCE:
        return play_instance(replay->world, r);
    case MOTES_LOG_STOP:
        return motes_instance_stop(replay->world, (motes_instance){r->header.subject});
    case MOTES_LOG_KILL_INSTANCE:
        return motes_instance_kill(replay->world, (motes_instance){r->header.subject});
    case MOTES_LOG_CALLBACK:
        return motes_error_set(MOTES_ERROR_UNSUPPORTED,
                               "the recorded world gave a custom force a callback, which a replay "
                               "log cannot hold");
    default:
        return r->header.type < MOTES_LOG_TYPES ? malformed("has a record out of place")
                                                : motes_refuse_later("record", r->header.type);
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
        motes_release(&replay->world->context.allocator, next->items, next->count, next->item_size);
        if (status == MOTES_ERROR_ARGUMENT || status == MOTES_ERROR_NOT_FOUND ||
            status == MOTES_ERROR_CAPACITY) {
            return motes_error_set(MOTES_ERROR_FORMAT, "the replay log holds a call that fails: %s",
                                   motes_error_message());
        }
        MOTES_TRY(status);
        replay->rest = next->after;
    }
    return MOTES_OK;
}

static motes_status create_world(motes_replay *replay, motes_world_def *def) {
    if (replay->size < MOTES_LOG_MAGIC_SIZE ||
        memcmp(replay->rest.at, MOTES_LOG_MAGIC, MOTES_LOG_MAGIC_SIZE) != 0) {
        return motes_error_set(MOTES_ERROR_FORMAT, "this is not a motes replay log");
    }
    replay->rest =
        (motes_bytes){replay->rest.at + MOTES_LOG_MAGIC_SIZE, replay->size - MOTES_LOG_MAGIC_SIZE};
    MOTES_TRY(motes_allocator_choose(&def->allocator, &replay->migrated.allocator));
    MOTES_TRY(motes_migrate_log(&replay->rest, &replay->migrated));
    record first;
    MOTES_TRY(peek(replay, &first));
    if (first.header.type != MOTES_LOG_WORLD || first.header.detail == 0) {
        return malformed("does not begin with a world");
    }
    if (first.header.detail > MOTES_LOG_VERSION) {
        return motes_error_set(MOTES_ERROR_UNSUPPORTED,
                               "the replay log has version %u, and motes %s reads up to %d",
                               (unsigned)first.header.detail, motes_version(), MOTES_LOG_VERSION);
    }
    replay->rest = first.after;
    motes_world_def recorded = *def;
    motes_time_def time;
    MOTES_TRY(motes_take_fields(&first.body, motes_world_properties, &recorded));
    MOTES_TRY(motes_take_def(&first.body, motes_time_properties, &time, sizeof time));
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
    record next;
    motes_status status = create_world(&begun, &def);
    status = status == MOTES_OK ? play_until(&begun, false, &next) : status;
    motes_replay *made = status == MOTES_OK ? motes_allocate(&begun.world->context.allocator, 1,
                                                             sizeof *made, "a replay")
                                            : NULL;
    if (!made) {
        motes_migrated_release(&begun.migrated);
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
        motes_migrated_release(&replay->migrated);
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
    motes_logged_frame logged = {.frame.size = sizeof logged.frame};
    MOTES_TRY(take_struct(&next, &logged));
    const motes_frame recorded = logged.frame;
    if (!(recorded.alpha >= 0 && recorded.alpha <= 1)) {
        return malformed("has a frame with a bad alpha");
    }
    replay->rest = next.after;
    replay->world->alpha = recorded.alpha;
    if (frame_time) {
        *frame_time = logged.frame_time;
    }
    if (frame) {
        *frame = recorded;
    }
    return play_until(replay, false, &next);
}
