/* The settings of contacts between particles. */
#ifndef MOTES_OBJECTS_CONTACT_SETTINGS_H
#define MOTES_OBJECTS_CONTACT_SETTINGS_H

#include "base/properties.h"

#include <motes/contacts.h>

extern const motes_contacts_def motes_default_contacts;
extern const motes_property motes_contacts_properties[];

motes_status motes_check_contacts_def(const motes_contacts_def *def);

#endif
