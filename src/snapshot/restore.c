/* Restoring in two readings, so that a failure changes nothing.
 *
 * The first checks everything, and lists a record for each object in a copy of the world: the live
 * one where that has the room, and else a new one. The second fills those records in. */
#include "snapshot/load.h"

#include "platform/error.h"
#include "platform/float_mode.h"
#include "platform/memory.h"
#include "snapshot/contacts.h"
#include "snapshot/links.h"
#include "time/scheduler_state.h"
#include "world/bodies.h"
#include "world/journal.h"
#include "world/links.h"
#include "world/packed_geometry.h"
#include "world/steer.h"

#include <motes/snapshot.h>

typedef struct restoring {
    motes_world *live;
    motes_world view; /* shares a list's items with `live` for as long as they are the same */
    motes_scheduler scheduler;
    uint64_t particles, body_slots, agent_slots;
    uint64_t sticky_layers; /* of the saved colliders; those in `view` are not filled in yet */
    bool has_new_emitters;
    motes_bytes ledger;
    motes_saved_object saved;
    motes_bytes links;
} restoring;

static motes_status enlist(restoring *r, motes_kind_number kind, motes_object *object) {
    motes_object_list *list = &r->view.objects[kind];
    const motes_object_list *live = &r->live->objects[kind];
    bool shared = list->items == live->items;
    if (!shared || list->count == live->count || live->items[list->count] != object) {
        if (shared || list->count == list->room) {
            motes_object_list before = *list;
            MOTES_TRY(motes_object_list_copy(&r->view, kind, list));
            before.items = shared ? NULL : before.items;
            motes_object_list_release(&r->view, &before);
        }
        list->items[list->count] = object;
    }
    list->count++;
    return MOTES_OK;
}

/* It is listed at once, so that it is released with the others if anything fails. */
static motes_status enlist_new(restoring *r, motes_kind_number kind, uint64_t id,
                               motes_object **object) {
    *object = motes_object_new(&r->view, kind);
    if (!*object) {
        return MOTES_ERROR_MEMORY;
    }
    (*object)->id = id;
    motes_status status = enlist(r, kind, *object);
    if (status != MOTES_OK) {
        motes_release(&r->view.allocator, *object, 1, motes_object_size(kind));
    }
    return status;
}

static bool is_same_geometry(const motes_geometry_record *live, motes_bytes body) {
    motes_packed_geometry head = motes_geometry_pack(live);
    const char *packed = (const char *)&head;
    return body.left == sizeof head + live->block_size &&
           memcmp(body.at, packed, sizeof head) == 0 &&
           memcmp(body.at + sizeof head, live->block, live->block_size) == 0;
}

static motes_status stage_geometry(restoring *r, motes_bytes body) {
    const motes_kind *kind = &motes_geometry_kind;
    uint64_t id;
    MOTES_TRY(motes_take(&body, &id, sizeof id));
    motes_object *object = motes_object_lookup(r->live, MOTES_GEOMETRIES, id);
    if (object && is_same_geometry((motes_geometry_record *)object, body)) {
        return enlist(r, MOTES_GEOMETRIES, object);
    }
    MOTES_TRY(enlist_new(r, MOTES_GEOMETRIES, id, &object));
    motes_unpacked_geometry unpacked;
    MOTES_TRY(motes_geometry_unpack(body.at, body.left, &r->view.allocator, &unpacked));
    motes_status status = motes_check_properties(kind->name, kind->properties, &unpacked.def);
    status = status == MOTES_OK ? kind->apply(&r->view, object, &unpacked.def) : status;
    motes_unpacked_geometry_release(&unpacked, &r->view.allocator);
    return status;
}

static motes_status admit_source(restoring *r) {
    const motes_source *source = &r->saved.record.source;
    MOTES_TRY(motes_check_particles(&r->view, &r->saved.particles));
    r->particles += r->saved.particles.count - r->saved.particles.departures.count;
    if (r->particles > r->view.capacity) {
        return motes_refuse("world", "capacity", "is less than its particles");
    }
    if ((source->def.layers & r->sticky_layers) && !r->saved.particles.column[MOTES_C_ANCHOR]) {
        return motes_refuse("emitter", "components", "lack the anchors that a collider needs");
    }
    /* `marked` stands for the impacts that the parent's pool will have once it is filled. */
    if (source->parent && (source->def.triggers & MOTES_EVENT_COLLISION) &&
        !source->parent->marked) {
        return motes_refuse("emitter", "triggers", "need impacts that its parent does not keep");
    }
    return source->def.events ? motes_events_provide(&r->view) : MOTES_OK;
}

static motes_status stage_object(restoring *r, const motes_stored_kind *stored, motes_bytes body) {
    MOTES_TRY(motes_take_object(&body, &r->view, stored, &r->saved));
    if (stored->kind == MOTES_EMITTERS) {
        MOTES_TRY(admit_source(r));
    } else if (stored->kind == MOTES_COLLIDERS) {
        const motes_collider_def *def = &r->saved.record.collider.def;
        r->sticky_layers |= def->response == MOTES_RESPONSE_STICK ? def->layers : 0;
    }
    uint64_t id = r->saved.record.object.id;
    motes_object *live = motes_object_lookup(r->live, stored->kind, id), *object = live;
    if (live && motes_object_fits(&r->saved, live)) {
        MOTES_TRY(enlist(r, stored->kind, live));
    } else {
        MOTES_TRY(enlist_new(r, stored->kind, id, &object));
        r->has_new_emitters |= stored->kind == MOTES_EMITTERS;
        MOTES_TRY(motes_object_provide(&r->view, &r->saved, object));
    }
    if (stored->kind == MOTES_EMITTERS) {
        ((motes_source *)object)->marked =
            (r->saved.particles.components & MOTES_WITH_IMPACTS) != 0;
        if (r->saved.record.source.def.agent.type != MOTES_AGENT_NONE) {
            r->agent_slots += motes_pool_slots(&((motes_source *)object)->pool);
            MOTES_TRY(motes_steering_reserve(&r->view, r->agent_slots));
        }
        const motes_pool *pool = &((motes_source *)object)->pool;
        if (r->saved.particles.column[MOTES_C_MEMO]) {
            r->body_slots += motes_pool_slots(pool);
            MOTES_TRY(motes_bodies_reserve(&r->view, r->body_slots));
        }
    } else if (stored->kind == MOTES_FORCES && live) {
        ((motes_force_record *)object)->callback = ((motes_force_record *)live)->callback;
        ((motes_force_record *)object)->user = ((motes_force_record *)live)->user;
    }
    return MOTES_OK;
}

static motes_status stage_kind(restoring *r, const motes_stored_kind *stored, motes_bytes *from) {
    for (uint64_t previous = 0, id; motes_next_is(from, stored->tag); previous = id) {
        motes_bytes body;
        MOTES_TRY(motes_take_section(from, stored->tag, &body));
        MOTES_TRY(motes_take(&(motes_bytes){body.at, body.left}, &id, sizeof id));
        if (id <= previous || id > r->view.last_handle) {
            return motes_refuse(motes_kind_of(stored->kind)->name, "handle", "%llu is out of order",
                                (unsigned long long)id);
        }
        MOTES_TRY(stored->kind == MOTES_GEOMETRIES ? stage_geometry(r, body)
                                                   : stage_object(r, stored, body));
    }
    return MOTES_OK;
}

/* Releases whatever `loser` has and `winner` has not. */
static void release_unshared(motes_world *loser, const motes_world *winner) {
    motes_world empty = {.allocator =
                             loser->allocator}; /* so that no release touches another record */
    for (int k = MOTES_KINDS; k-- > 0;) {
        motes_kind_number kind = motes_stored_kinds[k].kind;
        motes_object_list *list = &loser->objects[kind];
        for (uint32_t i = 0; i < list->count; i++) {
            if (motes_object_lookup(winner, kind, list->items[i]->id) != list->items[i]) {
                motes_object_release(&empty, kind, list->items[i]);
            }
        }
        if (list->items != winner->objects[kind].items) {
            motes_object_list_release(loser, list);
        }
    }
    if (loser->solver != winner->solver) {
        motes_bodies_release(loser);
    }
    if (loser->links != winner->links) {
        motes_links_release(loser->links, &loser->allocator);
    }
    if (loser->steering != winner->steering) {
        motes_steering_release(loser);
    }
    if (loser->events.events != winner->events.events) {
        motes_events_release(loser);
    }
}

static void empty_lists(motes_world *view) {
    for (int kind = 0; kind < MOTES_KINDS; kind++) {
        view->objects[kind].count = 0;
    }
}

static void commit(restoring *r, motes_bytes objects) {
    motes_world *view = &r->view;
    release_unshared(r->live, view);
    empty_lists(view);
    for (int k = 0; k < MOTES_KINDS; k++) {
        const motes_stored_kind *stored = &motes_stored_kinds[k];
        motes_object_list *list = &view->objects[stored->kind];
        for (motes_bytes body; motes_next_is(&objects, stored->tag); list->count++) {
            if (motes_take_section(&objects, stored->tag, &body) == MOTES_OK &&
                stored->kind != MOTES_GEOMETRIES &&
                motes_take_object(&body, view, stored, &r->saved) == MOTES_OK) {
                motes_fill_object(view, &r->saved, list->items[list->count]);
            }
        }
    }
    motes_fill_links(view, r->links);
    motes_fill_contacts(view, r->ledger);
    view->revision++;
    view->spare_agents = view->spare_bodies = 0;
    view->events =
        (motes_event_ring){.events = view->events.events, .capacity = view->events.capacity};
    view->journal = r->live->journal;
    view->scheduler = r->live->scheduler;
    *view->scheduler = r->scheduler;
    *r->live = *view;
    if (r->has_new_emitters) {
        motes_owners_provide(r->live, true);
    }
}

static motes_status restore(motes_world *world, motes_bytes rest) {
    restoring r = {.live = world, .view = *world, .scheduler = *world->scheduler};
    r.view.scheduler = &r.scheduler;
    r.view.journal = (motes_sink){0};
    r.view.animated = false;
    empty_lists(&r.view);
    MOTES_TRY(motes_take_world(&rest, &r.view));
    motes_status status = motes_take_contacts(&rest, &r.view, &r.ledger);
    motes_bytes objects = rest;
    for (int k = 0; k < MOTES_KINDS && status == MOTES_OK; k++) {
        status = stage_kind(&r, &motes_stored_kinds[k], &rest);
    }
    status = status == MOTES_OK ? motes_take_links(&rest, &r.view, &r.links) : status;
    status = status == MOTES_OK ? motes_take_end(&rest) : status;
    for (uint32_t e = 0; e < motes_count_of(&r.view, MOTES_EMITTERS); e++) {
        motes_source_at(&r.view, e)->marked = false;
    }
    if (status == MOTES_OK) {
        commit(&r, objects);
    } else {
        release_unshared(&r.view, world);
    }
    return status;
}

motes_status motes_snapshot_restore(motes_world *world, const void *bytes, size_t size) {
    MOTES_REQUIRE(world);
    MOTES_REQUIRE(bytes);
    if (world->stepping) {
        return motes_error_set(MOTES_ERROR_STATE, "a step callback cannot restore its own world");
    }
    motes_bytes body;
    MOTES_TRY(motes_unseal(bytes, size, &body));
    motes_float_mode host_mode = motes_float_mode_enter();
    motes_status status = restore(world, body);
    motes_float_mode_leave(host_mode);
    if (status == MOTES_OK) {
        motes_journal_restore(world, bytes, size);
    } else if (status != MOTES_ERROR_MEMORY) {
        return motes_error_set(MOTES_ERROR_FORMAT, "the snapshot is malformed: %s",
                               motes_error_message());
    }
    return status;
}

motes_status motes_snapshot_create_world(const void *bytes, size_t size,
                                         const motes_world_def *host, motes_world **world) {
    MOTES_REQUIRE(world);
    motes_world *made;
    MOTES_TRY(motes_world_create(host, &made));
    motes_status status = motes_snapshot_restore(made, bytes, size);
    if (status != MOTES_OK) {
        motes_world_destroy(made);
        return status;
    }
    *world = made;
    return MOTES_OK;
}
