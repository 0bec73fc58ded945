#include "objects/contact_settings.h"

#include "base/properties.h"
#include "base/sized.h"
#include "kernels/body.h"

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

motes_status motes_check_contacts_def(const motes_contacts_def *def) {
    return motes_check_properties("contacts", properties, def);
}
