#include "world/contacts.h"

#include "platform/error.h"
#include "platform/float_mode.h"
#include "platform/sized.h"
#include "world/bodies.h"
#include "world/capacity.h"
#include "world/journal.h"

const motes_contacts_def motes_default_contacts = {.size = sizeof motes_default_contacts,
                                                   .friction = 0.5f,
                                                   .rolling = 1,
                                                   .slump = 1,
                                                   .lookahead = 0.25f,
                                                   .bounce_speed = 0.2f,
                                                   .parting_speed = 3,
                                                   .sleep_speed = 0.05f,
                                                   .sleep_time = 0.5f};

#define FIELD(name, type, min, max)                                                                \
    MOTES_PROPERTY(motes_contacts_def, name, MOTES_P_##type, min, max)

static const motes_property properties[] = {FIELD(restitution, FLOATS, 0, 1),
                                            FIELD(friction, FLOATS, 0, MOTES_MOST_FRICTION),
                                            FIELD(rolling, CHOICE, 0, 1),
                                            FIELD(slump, FLOATS, 0, 100),
                                            FIELD(substeps, CHOICE, 0, 64),
                                            FIELD(lookahead, FLOATS, 0, 4),
                                            FIELD(bounce_speed, FLOATS, 0, MOTES_HUGE),
                                            FIELD(parting_speed, FLOATS, 0, MOTES_HUGE),
                                            FIELD(sleep_speed, FLOATS, 0, MOTES_HUGE),
                                            FIELD(sleep_time, FLOATS, 1e-3, 1000),
                                            {0}};

void motes_contacts_def_init(motes_contacts_def *def, size_t size) {
    motes_sized_init(def, size, &motes_default_contacts, sizeof motes_default_contacts);
}

motes_status motes_check_contacts(const motes_world *world, const motes_contacts_def *def) {
    MOTES_TRY(motes_check_properties("contacts", properties, def));
    return motes_refuse_shard(world, "contacts");
}

static motes_status turn_on(motes_world *world, const motes_contacts_def *given) {
    motes_contacts_def def = motes_default_contacts;
    MOTES_TRY(motes_sized_read("motes_contacts_def", &def, sizeof def, given));
    MOTES_TRY(motes_check_contacts(world, &def));
    for (uint32_t e = 0; e < motes_count_of(world, MOTES_EMITTERS); e++) {
        motes_source *source = motes_source_at(world, e);
        if (source->def.contact_group != 0) {
            MOTES_TRY(motes_provide(world, source, &source->def, source->capacity,
                                    MOTES_BODY_COMPONENTS));
        }
    }
    world->contacts = def;
    return MOTES_OK;
}

void motes_wake_all(motes_world *world) {
    motes_solver *solver = world->solver;
    for (uint32_t body = 0; solver && body < solver->past.count; body++) {
        solver->past.memos[body].rest = 0;
    }
}

motes_status motes_world_set_contacts(motes_world *world, const motes_contacts_def *def) {
    MOTES_REQUIRE(world);
    if (def) {
        motes_float_mode host_mode = motes_float_mode_enter();
        motes_status status = turn_on(world, def);
        motes_float_mode_leave(host_mode);
        MOTES_TRY(status);
    }
    world->has_contacts = def != NULL;
    motes_wake_all(world);
    motes_journal_contacts(world);
    return MOTES_OK;
}

motes_status motes_world_get_contacts(const motes_world *world, motes_contacts_def *def) {
    MOTES_REQUIRE(world);
    if (!world->has_contacts) {
        return motes_error_set(MOTES_ERROR_NOT_FOUND, "this world's contacts are off");
    }
    return motes_sized_write("motes_contacts_def", def, &world->contacts, sizeof world->contacts);
}

motes_status motes_world_get_contact_stats(const motes_world *world, motes_contact_stats *stats) {
    MOTES_REQUIRE(world);
    motes_contact_stats ours = world->solver ? world->solver->stats : (motes_contact_stats){0};
    return motes_sized_write("motes_contact_stats", stats, &ours, sizeof ours);
}
