#include "io/cache/shot.h"
#include "io/util/names.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

static motes_file_attribute by_slot[MOTES_FILE_SLOTS];
static uint32_t slot_count;

static void list_attributes(void) {
    for (uint32_t number = 0; number < MOTES_CHANNEL + MOTES_MAX_CHANNELS; number++) {
        motes_attribute_description about;
        if (motes_attribute_describe(number, &about) && about.file_slot >= 0 &&
            about.file_slot < MOTES_FILE_SLOTS) {
            by_slot[about.file_slot] = (motes_file_attribute){number, about};
            slot_count++;
        }
    }
}

const motes_file_attribute *motes_attribute_in_slot(uint32_t slot) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)pthread_once(&once, list_attributes);
    return slot < slot_count ? &by_slot[slot] : NULL;
}

#define FOR_EACH_ATTRIBUTE(a)                                                                      \
    for (const motes_file_attribute *(a) = motes_attribute_in_slot(0); (a);                        \
         (a) = motes_attribute_in_slot((uint32_t)(a)->about.file_slot + 1))

static bool is_channel(const motes_file_attribute *attribute) {
    return attribute->number >= MOTES_CHANNEL;
}

static uint32_t bit_of(const motes_file_attribute *attribute) {
    return 1U << attribute->about.file_slot;
}

bool motes_shot_has(const motes_shot *shot, uint32_t attribute) {
    motes_attribute_description about;
    return motes_attribute_describe(attribute, &about) && about.file_slot >= 0 &&
           shot->slots >> about.file_slot & 1;
}

bool motes_shot_slots_are_known(const motes_shot *shot) {
    uint32_t unknown = shot->slots;
    FOR_EACH_ATTRIBUTE(attribute) {
        unknown &= ~bit_of(attribute);
    }
    return unknown == 0;
}

const char *motes_shot_name_of(const motes_shot *shot, motes_naming naming,
                               const motes_file_attribute *attribute) {
    return is_channel(attribute) ? shot->channel_names[attribute->number - MOTES_CHANNEL]
                                 : attribute->about.file_names[naming];
}

void motes_shot_list_attributes(const motes_shot *shot, char *list, size_t size) {
    list[0] = '\0';
    FOR_EACH_ATTRIBUTE(attribute) {
        const size_t used = strlen(list);
        if (shot->slots & bit_of(attribute)) {
            (void)snprintf(list + used, size - used, "%s%s", used ? "," : "",
                           is_channel(attribute)
                               ? shot->channel_names[attribute->number - MOTES_CHANNEL]
                               : attribute->about.name);
        }
    }
}

/* Its name in a list of attributes. Null for a channel that the world lacks. */
static const char *listed_name(const motes_world *world, const motes_file_attribute *attribute) {
    return is_channel(attribute)
               ? motes_world_channel_name(world, attribute->number - MOTES_CHANNEL)
               : attribute->about.name;
}

static bool is_in_use(const motes_world *world, const motes_file_attribute *attribute) {
    const uint32_t number = attribute->number;
    if (is_channel(attribute)) {
        return listed_name(world, attribute) != NULL;
    }
    if (number == MOTES_INSTANCE) {
        return false; /* it is written only when asked for */
    }
    /* An age matters to those who draw it as a share of a life. */
    return number == MOTES_POSITION || number == MOTES_VELOCITY || number == MOTES_ID ||
           motes_world_uses(world, number == MOTES_AGE ? MOTES_LIFE : attribute->about.drawn);
}

static motes_status add_by_name(const motes_world *world, const char *typed, uint32_t *slots) {
    motes_names names = {.typed = typed};
    FOR_EACH_ATTRIBUTE(attribute) {
        const char *name = listed_name(world, attribute);
        if (name && strcmp(name, typed) == 0) {
            *slots |= bit_of(attribute);
            return MOTES_OK;
        }
        if (name) {
            motes_names_add(&names, name);
        }
    }
    return MOTES_FAIL(MOTES_ERROR_ARGUMENT,
                      "unknown attribute '%s'; did you mean '%s'? (valid: %s)", typed,
                      names.nearest, names.list);
}

static bool has_word(const char *words, const char *word) {
    while (words && *words) {
        size_t length = strcspn(words, " ");
        if (length == strlen(word) && strncmp(words, word, length) == 0) {
            return true;
        }
        words += length + strspn(words + length, " ");
    }
    return false;
}

static motes_status check_channel_name(const char *name, const motes_format_names *names,
                                       uint32_t slots) {
    bool taken = has_word(names->reserved, name);
    FOR_EACH_ATTRIBUTE(attribute) {
        if (attribute->number == MOTES_INSTANCE && !(slots & bit_of(attribute))) {
            continue; /* its name is free for a channel unless it is written too */
        }
        taken = taken || has_word(attribute->about.file_names[names->naming], name) ||
                (!is_channel(attribute) && strcmp(attribute->about.name, name) == 0);
    }
    return taken ? MOTES_FAIL(MOTES_ERROR_ARGUMENT,
                              "the channel '%s' has a name that means something else in this "
                              "format; rename it, or list the attributes without it",
                              name)
                 : MOTES_OK;
}

motes_status motes_shot_choose(motes_shot *shot, const motes_world *world, const char *list,
                               const motes_format_names *names) {
    uint32_t slots = 0;
    FOR_EACH_ATTRIBUTE(attribute) {
        const bool is_needed = attribute->number == MOTES_POSITION ||
                               (attribute->number == MOTES_ID && shot->shard_count > 1);
        /* What earlier frames hold stays, so that one index describes them all. */
        const bool stays = shot->slots & bit_of(attribute) && listed_name(world, attribute);
        slots |=
            is_needed || stays || (!list && is_in_use(world, attribute)) ? bit_of(attribute) : 0;
    }
    for (list = list ? list + strspn(list, ", ") : ""; *list; list += strspn(list, ", ")) {
        char name[64];
        size_t length = strcspn(list, ", ");
        (void)snprintf(name, sizeof name, "%.*s", (int)length, list);
        MOTES_TRY(add_by_name(world, name, &slots));
        list += length;
    }
    memset(shot->channel_names, 0, sizeof shot->channel_names);
    FOR_EACH_ATTRIBUTE(attribute) {
        if (names && is_channel(attribute) && slots & bit_of(attribute)) {
            const char *name = listed_name(world, attribute);
            MOTES_TRY(check_channel_name(name, names, slots));
            (void)snprintf(shot->channel_names[attribute->number - MOTES_CHANNEL],
                           sizeof *shot->channel_names, "%s", name);
        }
    }
    shot->slots = slots;
    return MOTES_OK;
}
