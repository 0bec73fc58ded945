/* Restoring in two passes, so that a failure changes nothing.
 *
 * The first checks everything, and lists a record for each object in a copy of the world: the live
 * one where that has the room, and else a new one. The second fills those records in. */
#include "base/float_mode.h"
#include "base/memory.h"
#include "objects/kinds.h"
#include "persist/contacts.h"
#include "persist/links.h"
#include "persist/load.h"
#include "persist/migrate/migrate.h"
#include "persist/navigation.h"
#include "solver/links.h"
#include "step/emit/owners.h"
#include "step/workspace.h"
#include "time/scheduler_state.h"
#include "world/log/packed_geometry.h"
#include "world/log/writer.h"
#include "world/navigation.h"
#include "world/objects.h"
#include "world/state.h"

#include <motes/snapshot.h>

typedef struct restoring {
    motes_world *live;
    motes_world view; /* shares a list's items with `live` for as long as they are the same */
    motes_scheduler scheduler;
    uint64_t particles, body_slots, liquid_slots, agent_slots;
    uint64_t sticky_layers; /* of the saved colliders; those in `view` are not filled in yet */
    bool has_new_emitters, has_new_parameters;
    motes_saved_contacts contacts;
    motes_saved_navigation navigation;
    motes_saved_object saved;
    motes_saved_links links;
    motes_bytes instances;
    uint32_t instance_slots; /* that the particles name */
} restoring;

static motes_status enlist(restoring *r, motes_kind_number kind, motes_object *object) {
    motes_object_list *list = &r->view.context.objects[kind];
    const motes_object_list *live = &r->live->context.objects[kind];
    bool shared = list->items == live->items;
    if (!shared || list->count == live->count || live->items[list->count] != object) {
        if (shared || list->count == list->capacity) {
            motes_object_list before = *list;
            MOTES_TRY(motes_object_list_copy(list, &r->view.context.allocator,
                                             motes_kind_of(kind)->name));
            before.items = shared ? NULL : before.items;
            motes_object_list_release(&before, &r->view.context.allocator);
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
        motes_release(&r->view.context.allocator, *object, 1, motes_object_size(kind));
    }
    return status;
}

static bool is_same_geometry(const motes_geometry_record *live, motes_bytes body) {
    char head[MOTES_MOST_ENCODED];
    const size_t size = motes_geometry_pack(live, head);
    return body.left == size + live->block_size && memcmp(body.at, head, size) == 0 &&
           memcmp(body.at + size, live->block, live->block_size) == 0;
}

static motes_status stage_geometry(restoring *r, motes_bytes body) {
    const motes_kind *kind = &motes_geometry_kind;
    uint64_t id;
    MOTES_TRY(motes_take(&body, &id, sizeof id));
    motes_object *object = motes_object_lookup(&r->live->context, MOTES_GEOMETRIES, id);
    if (object && is_same_geometry((motes_geometry_record *)object, body)) {
        return enlist(r, MOTES_GEOMETRIES, object);
    }
    MOTES_TRY(enlist_new(r, MOTES_GEOMETRIES, id, &object));
    motes_unpacked_geometry unpacked;
    MOTES_TRY(motes_geometry_unpack(body, &r->view.context.allocator, &unpacked));
    motes_status status = motes_check_properties(kind->name, kind->properties, &unpacked.def);
    status = status == MOTES_OK ? motes_geometry_build((motes_geometry_record *)object,
                                                       &unpacked.def, &r->view.context.allocator)
                                : status;
    motes_unpacked_geometry_release(&unpacked, &r->view.context.allocator);
    return status;
}

static motes_status stage_rules(restoring *r, motes_bytes body) {
    uint64_t id;
    MOTES_TRY(motes_take(&body, &id, sizeof id));
    motes_object *object = motes_object_lookup(&r->live->context, MOTES_RULES, id);
    if (object && !r->has_new_parameters &&
        motes_rules_fit((motes_rules_record *)object, body, r->live, &r->view)) {
        return enlist(r, MOTES_RULES, object);
    }
    MOTES_TRY(enlist_new(r, MOTES_RULES, id, &object));
    return motes_take_rules(body, &r->view, (motes_rules_record *)object);
}

static motes_status admit_emitter(restoring *r) {
    const motes_emitter_state *emitter = &r->saved.record.emitter;
    MOTES_TRY(motes_check_particles(&r->view, &r->saved.particles));
    r->particles += r->saved.particles.count - r->saved.particles.departures.count;
    const uint32_t slots = motes_slots_named_by(&r->saved.particles);
    r->instance_slots = slots > r->instance_slots ? slots : r->instance_slots;
    if (r->particles > r->view.context.capacity) {
        return motes_refuse("world", "capacity", "is less than its particles");
    }
    if ((emitter->def.layers & r->sticky_layers) && !r->saved.particles.column[MOTES_C_STUCK_TO]) {
        return motes_refuse("emitter", "components", "lack the anchors that a collider needs");
    }
    /* `marked` stands for the impacts that the parent's pool will have once it is filled. */
    if (emitter->parent && !emitter->parent->marked) {
        return motes_refuse("emitter", "parent", "does not keep the impacts that a child needs");
    }
    MOTES_TRY(motes_contact_events_provide(&r->view.context, &emitter->def));
    return emitter->def.events
               ? motes_events_provide(&r->view.context.events, &r->view.context.allocator)
               : MOTES_OK;
}

static motes_status stage_object(restoring *r, const motes_stored_kind *stored, motes_bytes body) {
    MOTES_TRY(motes_take_object(&body, &r->view, stored, &r->saved));
    if (stored->kind == MOTES_EMITTERS) {
        MOTES_TRY(admit_emitter(r));
    } else if (stored->kind == MOTES_COLLIDERS) {
        const motes_collider_def *def = &r->saved.record.collider.def;
        r->sticky_layers |= def->response == MOTES_RESPONSE_STICK ? def->layers : 0;
    }
    uint64_t id = r->saved.record.object.id;
    motes_object *live = motes_object_lookup(&r->live->context, stored->kind, id), *object = live;
    if (live && motes_object_fits(&r->saved, live)) {
        MOTES_TRY(enlist(r, stored->kind, live));
    } else {
        MOTES_TRY(enlist_new(r, stored->kind, id, &object));
        r->has_new_emitters |= stored->kind == MOTES_EMITTERS;
        r->has_new_parameters |= stored->kind == MOTES_PARAMETERS;
        MOTES_TRY(motes_object_provide(&r->view, &r->saved, object));
    }
    if (stored->kind == MOTES_EMITTERS) {
        ((motes_emitter_state *)object)->marked =
            (r->saved.particles.components & MOTES_WITH_IMPACTS) != 0;
        if (r->saved.record.emitter.def.agent.type != MOTES_AGENT_NONE) {
            r->agent_slots += motes_pool_slots(&((motes_emitter_state *)object)->pool);
            MOTES_TRY(motes_steering_reserve(&r->view.context, r->agent_slots));
        }
        const motes_pool *pool = &((motes_emitter_state *)object)->pool;
        if (r->saved.particles.column[MOTES_C_LAST_BODY]) {
            r->body_slots += motes_pool_slots(pool);
            MOTES_TRY(motes_bodies_reserve(&r->view.context, r->body_slots));
        }
        if (r->saved.particles.column[MOTES_C_LOAD]) {
            r->liquid_slots += motes_pool_slots(pool);
            MOTES_TRY(motes_liquid_reserve(&r->view.context, r->liquid_slots));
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
        if (id <= previous ||
            (stored->kind == MOTES_EMITTERS ? id & ~MOTES_LISTED_LAST : id) > r->view.last_handle) {
            return motes_refuse(motes_kind_of(stored->kind)->name, "handle", "%llu is out of order",
                                (unsigned long long)id);
        }
        MOTES_TRY(stored->kind == MOTES_GEOMETRIES ? stage_geometry(r, body)
                  : stored->kind == MOTES_RULES    ? stage_rules(r, body)
                                                   : stage_object(r, stored, body));
    }
    return MOTES_OK;
}

/* Releases whatever `old` has and `kept` has not. */
static void release_unshared(motes_world *old, const motes_world *kept) {
    motes_world empty = {
        .context.allocator =
            old->context.allocator}; /* so that no release touches another record */
    for (int k = MOTES_KINDS; k-- > 0;) {
        motes_kind_number kind = motes_stored_kinds[k].kind;
        motes_object_list *list = &old->context.objects[kind];
        for (uint32_t i = 0; i < list->count; i++) {
            if (motes_object_lookup(&kept->context, kind, list->items[i]->id) != list->items[i]) {
                motes_object_release(&empty, kind, list->items[i]);
            }
        }
        if (list->items != kept->context.objects[kind].items) {
            motes_object_list_release(list, &old->context.allocator);
        }
    }
    if (old->context.instances.at != kept->context.instances.at) {
        motes_instances_release(&old->context.instances, &old->context.allocator);
    }
    if (old->context.solver != kept->context.solver) {
        motes_bodies_release(&old->context);
    }
    if (old->context.links != kept->context.links) {
        motes_links_release(old->context.links, &old->context.allocator);
    }
    if (old->context.navigation != kept->context.navigation) {
        motes_navigation_release(old->context.navigation, &old->context.allocator);
    }
    if (old->context.steering != kept->context.steering) {
        motes_steering_release(&old->context);
    }
    if (old->context.events.events != kept->context.events.events) {
        motes_events_release(&old->context.events, &old->context.allocator);
    }
}

static void empty_lists(motes_world *view) {
    for (int kind = 0; kind < MOTES_KINDS; kind++) {
        view->context.objects[kind].count = 0;
    }
}

static void commit(restoring *r, motes_bytes objects) {
    motes_world *view = &r->view;
    const uint32_t geometries = motes_count_of(&view->context, MOTES_GEOMETRIES);
    release_unshared(r->live, view);
    empty_lists(view);
    motes_tables *tables = &view->context.tables;
    *tables = r->live->context.tables;
    tables->forces.count = tables->forces.vacant = tables->colliders.count =
        tables->colliders.vacant = 0;
    view->context.objects[MOTES_GEOMETRIES].count = geometries;
    for (int k = 1; k < MOTES_KINDS; k++) {
        const motes_stored_kind *stored = &motes_stored_kinds[k];
        motes_object_list *list = &view->context.objects[stored->kind];
        for (motes_bytes body; motes_next_is(&objects, stored->tag); list->count++) {
            if (motes_take_section(&objects, stored->tag, &body) == MOTES_OK &&
                stored->kind != MOTES_RULES &&
                motes_take_object(&body, view, stored, &r->saved) == MOTES_OK) {
                motes_fill_object(view, &r->saved, list->items[list->count]);
            }
        }
    }
    motes_fill_instances(view, r->instances, &r->saved);
    motes_fill_navigation(view, &r->navigation);
    motes_fill_links(view, &r->links);
    motes_fill_contacts(view, r->contacts);
    view->context.revision++;
    view->context.spare_agents = view->context.spare_bodies = view->context.spare_liquid = 0;
    view->context.events = (motes_event_ring){.events = view->context.events.events,
                                              .capacity = view->context.events.capacity};
    view->log_sink = r->live->log_sink;
    view->scheduler = r->live->scheduler;
    *view->scheduler = r->scheduler;
    *r->live = *view;
    if (r->has_new_emitters) {
        motes_owners_provide(&r->live->context, true);
    }
}

/* The first pass. `objects` gets the bytes from the first object after the geometries on. */
static motes_status stage(restoring *r, motes_bytes rest, motes_bytes *objects) {
    MOTES_TRY(motes_take_world(&rest, &r->view));
    MOTES_TRY(motes_take_contacts(&rest, &r->view, &r->contacts));
    MOTES_TRY(stage_kind(r, &motes_stored_kinds[0], &rest));
    MOTES_TRY(motes_take_navigation(&rest, &r->view, r->live, &r->navigation));
    *objects = rest;
    for (int k = 1; k < MOTES_KINDS; k++) {
        MOTES_TRY(stage_kind(r, &motes_stored_kinds[k], &rest));
    }
    MOTES_TRY(motes_take_instances(&rest, &r->view, r->instance_slots, &r->saved, &r->instances));
    MOTES_TRY(motes_take_links(&rest, &r->view, &r->links));
    MOTES_TRY(motes_take_end(&rest));
    return motes_tables_reserve(&r->live->context.tables, &r->live->context.allocator,
                                r->view.context.objects[MOTES_FORCES].count,
                                r->view.context.objects[MOTES_COLLIDERS].count);
}

static motes_status restore(motes_world *world, motes_bytes body) {
    restoring r = {.live = world, .view = *world, .scheduler = *world->scheduler};
    r.view.scheduler = &r.scheduler;
    r.view.log_sink = (motes_sink){0};
    r.view.context.animated = false;
    empty_lists(&r.view);
    motes_bytes objects;
    const motes_status status = stage(&r, body, &objects);
    for (uint32_t e = 0; e < motes_count_of(&r.view.context, MOTES_EMITTERS); e++) {
        motes_emitter_at(&r.view.context, e)->marked = false;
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
    uint64_t version;
    MOTES_TRY(motes_unseal(bytes, size, &body, &version));
    motes_migrated migrated = {.allocator = world->context.allocator};
    motes_float_mode host_mode = motes_float_mode_enter();
    motes_status status = motes_migrate_snapshot(version, &body, &migrated);
    status = status == MOTES_OK ? restore(world, body) : status;
    motes_float_mode_leave(host_mode);
    motes_migrated_release(&migrated);
    if (status == MOTES_OK) {
        motes_log_bytes(world, MOTES_LOG_RESTORE, 0, bytes, size);
    } else if (status != MOTES_ERROR_MEMORY && status != MOTES_ERROR_UNSUPPORTED) {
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
