#include "io/cache/shot.h"
#include "io/util/names.h"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *name; /* in a list of attributes */
    uint32_t attribute, components;
} built_in[MOTES_ROLES] = {
    [MOTES_ROLE_POSITION] = {"position", MOTES_DRAW_POSITION, 3},
    [MOTES_ROLE_VELOCITY] = {"velocity", MOTES_DRAW_VELOCITY, 3},
    [MOTES_ROLE_ID] = {"id", MOTES_ID, 1},
    [MOTES_ROLE_AGE] = {"age", MOTES_AGE, 1},
    [MOTES_ROLE_LIFE] = {"life", MOTES_LIFE, 1},
    [MOTES_ROLE_RADIUS] = {"radius", MOTES_DRAW_RADIUS, 1},
    [MOTES_ROLE_MASS] = {"mass", MOTES_MASS, 1},
    [MOTES_ROLE_HEADING] = {"heading", MOTES_HEADING, 3},
    [MOTES_ROLE_ORIENTATION] = {"orientation", MOTES_ORIENTATION, 4},
    [MOTES_ROLE_COLOR] = {"color", MOTES_DRAW_COLOR, 3},
    [MOTES_ROLE_OPACITY] = {"opacity", MOTES_DRAW_OPACITY, 1},
};

const motes_naming motes_plain_naming = {{"position", "velocity", "id", "age", "life", "radius",
                                          "mass", [MOTES_ROLE_HEADING] = "heading", "orient",
                                          "color", "alpha"},
                                         "vtkGhostType vtkOriginalPointIds"};

static bool is_channel(motes_role role) {
    return !built_in[role].name;
}

const char *motes_role_name(const motes_shot *shot, const motes_naming *naming, motes_role role) {
    return is_channel(role) ? shot->channel_names[role - MOTES_ROLE_CHANNEL]
                            : naming->of_role[role];
}

void motes_shot_list_attributes(const motes_shot *shot, char *list, size_t size) {
    list[0] = '\0';
    for (motes_role role = 0; role < MOTES_ROLES; role++) {
        const size_t used = strlen(list);
        if (motes_shot_has(shot, role)) {
            (void)snprintf(list + used, size - used, "%s%s", used ? "," : "",
                           is_channel(role) ? shot->channel_names[role - MOTES_ROLE_CHANNEL]
                                            : built_in[role].name);
        }
    }
}

uint32_t motes_role_attribute(motes_role role) {
    return is_channel(role) ? MOTES_CHANNEL + (uint32_t)(role - MOTES_ROLE_CHANNEL)
                            : built_in[role].attribute;
}

uint32_t motes_role_components(motes_role role) {
    return is_channel(role) ? 1 : built_in[role].components;
}

/* Null for a channel that the world lacks. */
static const char *listed_name(const motes_world *world, motes_role role) {
    return is_channel(role) ? motes_world_channel_name(world, (uint32_t)(role - MOTES_ROLE_CHANNEL))
                            : built_in[role].name;
}

static uint32_t roles_in_use(const motes_world *world) {
    uint32_t roles = 0;
    for (motes_role role = 0; role < MOTES_ROLES; role++) {
        /* An age matters to those who draw it as a share of a life. */
        uint32_t telling = role == MOTES_ROLE_AGE ? MOTES_LIFE : motes_role_attribute(role);
        bool used = is_channel(role) ? listed_name(world, role) != NULL
                                     : role <= MOTES_ROLE_ID || motes_world_uses(world, telling);
        roles |= (uint32_t)used << role;
    }
    return roles;
}

static motes_status add_role(const motes_world *world, const char *typed, uint32_t *roles) {
    motes_names names = {.typed = typed};
    for (motes_role role = 0; role < MOTES_ROLES; role++) {
        const char *name = listed_name(world, role);
        if (name && strcmp(name, typed) == 0) {
            *roles |= 1U << role;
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

static motes_status check_channel_name(const char *name, const motes_naming *naming) {
    bool taken = has_word(naming->reserved, name);
    for (motes_role role = 0; role < MOTES_ROLES; role++) {
        taken =
            taken || has_word(naming->of_role[role], name) || has_word(built_in[role].name, name);
    }
    return taken ? MOTES_FAIL(MOTES_ERROR_ARGUMENT,
                              "the channel '%s' has a name that means something else in this "
                              "format; rename it, or list the attributes without it",
                              name)
                 : MOTES_OK;
}

motes_status motes_shot_choose(motes_shot *shot, const motes_world *world, const char *list,
                               const motes_naming *naming) {
    uint32_t roles = list ? 1U << MOTES_ROLE_POSITION : roles_in_use(world);
    /* What earlier frames hold stays, so that one index describes them all. */
    for (motes_role role = 0; role < MOTES_ROLES; role++) {
        roles |= listed_name(world, role) ? shot->roles & 1U << role : 0;
    }
    roles |= shot->shard_count > 1 ? 1U << MOTES_ROLE_ID : 0;
    for (list = list ? list + strspn(list, ", ") : ""; *list; list += strspn(list, ", ")) {
        char name[64];
        size_t length = strcspn(list, ", ");
        (void)snprintf(name, sizeof name, "%.*s", (int)length, list);
        MOTES_TRY(add_role(world, name, &roles));
        list += length;
    }
    memset(shot->channel_names, 0, sizeof shot->channel_names);
    for (uint32_t channel = 0; naming && channel < MOTES_MAX_CHANNELS; channel++) {
        if (roles >> (MOTES_ROLE_CHANNEL + channel) & 1) {
            const char *name = motes_world_channel_name(world, channel);
            MOTES_TRY(check_channel_name(name, naming));
            (void)snprintf(shot->channel_names[channel], sizeof *shot->channel_names, "%s", name);
        }
    }
    shot->roles = roles;
    return MOTES_OK;
}
